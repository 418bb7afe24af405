import { execFileSync, fork, type ChildProcess } from 'node:child_process';
import { EventEmitter } from 'node:events';
import { readFileSync } from 'node:fs';
import {
  createMessageConnection,
  IPCMessageReader,
  IPCMessageWriter,
  type MessageConnection,
} from 'vscode-languageserver/node';
import type { Answer, QueryKey, ServerSettings } from '../../src/protocol';

/** The built language server, driven as the extension drives it, but with no watcher events. It emits each notification. */
export class Server extends EventEmitter {
  readonly child: ChildProcess;
  readonly connection: MessageConnection;
  answers = 0;

  constructor(bundle: string) {
    super();
    this.child = fork(bundle, ['--node-ipc'], { execArgv: [] });
    this.connection = createMessageConnection(
      new IPCMessageReader(this.child),
      new IPCMessageWriter(this.child),
    );
    this.connection.onNotification((method, params) => void this.emit(method, params));
    this.on('oodLens/answer', () => this.answers++);
    this.connection.listen();
  }

  async follow(root: string, keys: QueryKey[]) {
    const settings: ServerSettings = { roots: [root], exclude: [], docsUri: 'file:///docs', severities: {} };
    await this.connection.sendRequest('initialize', {
      processId: process.pid,
      rootUri: null,
      capabilities: {},
    });
    await this.connection.sendNotification('initialized', {});
    await this.connection.sendNotification('oodLens/configure', settings);
    await this.connection.sendNotification('oodLens/watch', { keys });
    return this;
  }

  ask(key: QueryKey) {
    return this.connection.sendRequest<Answer>('oodLens/ask', { key });
  }

  residentMegabytes() {
    const pid = String(this.child.pid);
    const bytes =
      process.platform === 'linux'
        ? 1024 * Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1])
        : process.platform === 'win32'
          ? Number(execFileSync('powershell', ['-Command', `(Get-Process -Id ${pid}).WorkingSet64`]))
          : 1024 * Number(execFileSync('ps', ['-o', 'rss=', '-p', pid]));
    return bytes / 1e6;
  }

  kill() {
    this.connection.dispose();
    this.child.kill('SIGKILL');
  }
}
