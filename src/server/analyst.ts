import { Worker } from 'node:worker_threads';
import {
  queryKey,
  type Activity,
  type Answer,
  type QueryKey,
  type QueryName,
  type QueryParams,
  type QueryResult,
} from '../protocol';
import { errorMessage } from '../text/phrases';
import type { LogSnapshot } from '../workspace/snapshot';
import { changeBetween, EMPTY_SNAPSHOT, isEmpty } from './snapshotChange';
import { counterOf, type FromWorker, type ToWorker } from './workerMessages';

const RESTART_AFTER_MS = 5000;

type Listener = (answer: Answer) => void;

/** The server's handle on the worker thread: data and queries in, answers out. It outlives a worker's crash. */
export class Analyst {
  private worker: { thread: Worker; sent: Int32Array } | null = null;
  private snapshot: LogSnapshot | null = null;
  private readonly watched = new Map<QueryKey, { listeners: Set<Listener>; answer?: Answer }>();
  private listIsStale = false;

  constructor(
    private readonly workerFile: string,
    private readonly onActivity: (activity: Activity | null) => void,
  ) {
    this.startWorker();
  }

  update(snapshot: LogSnapshot): void {
    const change = changeBetween(this.snapshot ?? EMPTY_SNAPSHOT, snapshot);
    if (!this.snapshot || !isEmpty(change)) this.send({ kind: 'data', change });
    this.snapshot = snapshot;
  }

  /** Calls `listener` with each new answer, until the returned function is called. */
  watch(key: QueryKey, listener: Listener): () => void {
    const query = this.watched.get(key) ?? { listeners: new Set() };
    if (!this.watched.has(key)) {
      this.watched.set(key, query);
      this.sendListSoon();
    }
    query.listeners.add(listener);
    queueMicrotask(() => {
      if (query.answer && query.listeners.has(listener)) listener(query.answer);
    });
    return () => {
      if (query.listeners.delete(listener) && query.listeners.size === 0) this.sendListSoon();
    };
  }

  watchResult<Name extends QueryName>(
    name: Name,
    params: QueryParams<Name>,
    listener: (result: QueryResult<Name>) => void,
  ): () => void {
    return this.watch(queryKey(name, params), (answer) => {
      if (answer.state === 'ready') listener(answer.result as QueryResult<Name>);
    });
  }

  ask(key: QueryKey): Promise<Answer> {
    return new Promise((resolve) => {
      const stop = this.watch(key, (answer) => {
        stop();
        resolve(answer);
      });
    });
  }

  cancel(): void {
    this.send({ kind: 'cancel' });
  }

  resume(): void {
    this.send({ kind: 'resume' });
  }

  /** Queries are dropped only here, with the worker told: it never repeats an answer for a key that it kept. */
  private sendListSoon(): void {
    if (this.listIsStale) return;
    this.listIsStale = true;
    queueMicrotask(() => {
      this.listIsStale = false;
      for (const [key, { listeners }] of this.watched) if (listeners.size === 0) this.watched.delete(key);
      this.send({ kind: 'watch', keys: [...this.watched.keys()] });
    });
  }

  private send(message: ToWorker): void {
    if (!this.worker) return;
    this.worker.thread.postMessage(message);
    Atomics.add(this.worker.sent, counterOf(message), 1);
  }

  private deliver(key: QueryKey, answer: Answer): void {
    const query = this.watched.get(key);
    if (!query) return;
    query.answer = answer;
    for (const listener of [...query.listeners]) listener(answer);
  }

  private startWorker(): void {
    const sent = new Int32Array(new SharedArrayBuffer(2 * Int32Array.BYTES_PER_ELEMENT));
    const thread = new Worker(this.workerFile, { workerData: sent });
    this.worker = { thread, sent };
    thread.on('message', (message: FromWorker) => {
      if (message.kind === 'answer') this.deliver(message.key, message.answer);
      else this.onActivity(message.activity);
    });
    thread.on('error', (error) => {
      this.worker = null;
      this.onActivity(null);
      const message = `The analysis stopped (${errorMessage(error)}) and will be tried again.`;
      for (const key of this.watched.keys()) this.deliver(key, { state: 'failed', message });
      setTimeout(() => this.startWorker(), RESTART_AFTER_MS).unref();
    });
    if (this.snapshot) this.send({ kind: 'data', change: changeBetween(EMPTY_SNAPSHOT, this.snapshot) });
    this.sendListSoon();
  }
}
