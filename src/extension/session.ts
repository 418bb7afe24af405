import * as vscode from 'vscode';
import { CloseAction, ErrorAction, LanguageClient, State, TransportKind } from 'vscode-languageclient/node';
import { selectedKey, type Answer, type QueryKey, type Selection } from '../protocol';
import type { QueryName, QueryParams, QueryResult } from '../protocol';
import type { NotificationsToServer, PageMessage, ServerRequests, ServerState } from '../protocol';
import { LOG_FILES } from './logFiles';
import { onSettingsChanged, serverSettings } from './settings';
import { StudyFileWriter } from './studyFileWriter';

const CONFIG_FILES = '**/*.{yaml,yml,json,jsonc,toml,py}';

type Listener = (key: QueryKey, answer: Answer) => void;

/** What the pages, commands and status bar of a window share: the server, its answers and the user's selection. */
export class Session {
  state: ServerState = 'idle';
  /** The server's activity, each change of `state`, and what came of each edit. */
  readonly messages = new vscode.EventEmitter<PageMessage>();
  readonly studyFile = new StudyFileWriter(this);
  /** Fires with the page that changed the selection, if one did. */
  readonly selected = new vscode.EventEmitter<object | undefined>();
  private client: LanguageClient | undefined;
  private readonly watched = new Map<Listener, readonly QueryKey[]>();
  private readonly answers = new Map<QueryKey, Answer>();

  constructor(readonly context: vscode.ExtensionContext) {}

  /** The experiment, runs and filters that every view and command follows. It is kept with the workspace. */
  get selection(): Selection {
    return this.context.workspaceState.get('selection', {});
  }

  select(selection: Selection, by?: object): Thenable<void> {
    const saved = this.context.workspaceState.update('selection', selection);
    this.selected.fire(by);
    return saved;
  }

  /** Replaces the list of queries whose answers a listener gets. An empty one ends that. */
  watch(listener: Listener, keys: readonly QueryKey[]): void {
    for (const key of keys) {
      const known = this.answers.get(key);
      if (known && !this.watched.get(listener)?.includes(key)) listener(key, known);
    }
    if (keys.length > 0) this.watched.set(listener, keys);
    else this.watched.delete(listener);
    this.sendWatched();
  }

  /** Watches one query, under whatever is selected. */
  follow<Name extends 'hasRuns' | 'status'>(
    name: Name,
    use: (result: QueryResult<Name>) => void,
  ): vscode.Disposable {
    const listener: Listener = (_, answer) =>
      answer.state === 'ready' && use(answer.result as QueryResult<Name>);
    const watch = (): void => {
      const { group, run } = this.selection;
      this.watch(listener, [selectedKey(name, { group, run } as QueryParams<Name>, this.selection)]);
    };
    watch();
    return vscode.Disposable.from(this.selected.event(watch), { dispose: () => this.watch(listener, []) });
  }

  async ask<Name extends QueryName>(name: Name, params: QueryParams<Name>): Promise<QueryResult<Name>> {
    const answer = await vscode.window.withProgress(
      { location: vscode.ProgressLocation.Window, title: 'OOD Lens' },
      () => this.request('oodLens/ask', { key: selectedKey(name, params, this.selection) }),
    );
    if (answer.state === 'ready') return answer.result as QueryResult<Name>;
    throw new Error(answer.state === 'failed' ? answer.message : 'The analysis was cancelled.');
  }

  /** The server takes one list for all listeners, and needs it again after a restart. */
  private sendWatched(): void {
    const wanted = new Set([...this.watched.values()].flat());
    for (const key of this.answers.keys()) if (!wanted.has(key)) this.answers.delete(key);
    this.notify('oodLens/watch', { keys: [...wanted] });
  }

  /** Starts the language server, which is started again if it dies. */
  async start(): Promise<LanguageClient> {
    this.client ??= this.createClient();
    await this.client.start();
    return this.client;
  }

  async stop(): Promise<void> {
    if (this.client?.isRunning()) await this.client.stop();
  }

  /** Dropped while the server is down: whoever sent it sends afresh when the state is "running" again. */
  notify<Method extends keyof NotificationsToServer>(
    method: Method,
    params: NotificationsToServer[Method],
  ): void {
    if (this.state === 'running') this.client?.sendNotification(method, params).catch(() => undefined);
  }

  async request<Method extends keyof ServerRequests>(
    method: Method,
    params: ServerRequests[Method]['params'],
  ): Promise<ServerRequests[Method]['result']> {
    return (await this.start()).sendRequest(method, params);
  }

  /** Tells the server of a file that the extension wrote, without waiting for a watcher. */
  async hint(uri: vscode.Uri): Promise<void> {
    const changes = [{ uri: uri.toString(), type: 2 }];
    await (await this.start()).sendNotification('workspace/didChangeWatchedFiles', { changes });
  }

  private readonly configure = (): void =>
    this.notify('oodLens/configure', serverSettings(this.context.extensionUri));

  private enter(state: ServerState): void {
    this.state = state;
    this.configure();
    this.sendWatched();
    this.messages.fire({ kind: 'activity', activity: null });
    this.messages.fire({ kind: 'server', state });
  }

  private createClient(): LanguageClient {
    const fileEvents = vscode.workspace.createFileSystemWatcher(LOG_FILES);
    const server = { module: this.context.asAbsolutePath('dist/server.js'), transport: TransportKind.ipc };
    const client: LanguageClient = new LanguageClient('oodLens', 'OOD Lens', server, {
      documentSelector: [{ scheme: 'file', pattern: CONFIG_FILES }],
      synchronize: { fileEvents },
      errorHandler: {
        error: () => ({ action: ErrorAction.Continue, handled: true }),
        closed: async () => {
          const { action } = await usual.closed();
          this.enter(action === CloseAction.Restart ? 'restarting' : 'failed');
          return { action, handled: true };
        },
      },
    });
    const usual = client.createDefaultErrorHandler();
    client.onNotification('oodLens/activity', (news) => this.messages.fire(news));
    client.onNotification('oodLens/answer', ({ key, answer }) => {
      for (const [listener, keys] of this.watched) {
        if (!keys.includes(key)) continue;
        this.answers.set(key, answer);
        listener(key, answer);
      }
    });
    // The client reports "running" before its handshake has ended; start() resolves after it.
    client.onDidChangeState(
      ({ newState }) => newState === State.Running && client.start().then(() => this.enter('running')),
    );
    this.context.subscriptions.push(fileEvents, onSettingsChanged(this.configure));
    return client;
  }
}
