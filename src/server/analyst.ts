import { Worker, type ResourceLimits } from 'node:worker_threads';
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
import type { Wanted } from '../study/examples';
import type { LogSnapshot } from '../workspace/logIndex';
import { changeBetween, EMPTY_SNAPSHOT, isEmpty } from './snapshotChange';
import { counterOf, type FromWorker, type ToWorker } from './workerMessages';

const RESTART_AFTER_MS = 1000;
/** After this many deaths, only the user's Refresh starts another worker. */
const MOST_DEATHS = 4;
/** The worker shares its machine with a training job, whose memory it must not take. */
const MEMORY = { maxOldGenerationSizeMb: 2048, maxYoungGenerationSizeMb: 24 };

const NARROW_DOWN =
  'Filter the runs, compare fewer sets or name old folders in oodLens.exclude, then Refresh.';
const GIVEN_UP: Answer = {
  state: 'failed',
  message: `The analyses stopped ${MOST_DEATHS} times, most likely for want of memory. ${NARROW_DOWN}`,
};

type Listener = (answer: Answer) => void;

/** The server's handle on the worker thread: data and queries in, answers out. It outlives a worker's crash. */
export class Analyst {
  onWanted?: (wanted: readonly Wanted[]) => void;
  private worker: { thread: Worker; sent: Int32Array } | null = null;
  private snapshot: LogSnapshot | null = null;
  private readonly watched = new Map<QueryKey, { listeners: Set<Listener>; answer?: Answer }>();
  private listIsStale = false;
  /** The queries that a worker died on, with what they are answered instead. */
  private readonly fatal = new Map<QueryKey, Answer>();
  private deaths = 0;

  constructor(
    private readonly workerFile: string,
    private readonly onActivity: (activity: Activity | null) => void,
    private readonly memory: ResourceLimits = MEMORY,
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
    const hasGivenUp = this.deaths >= MOST_DEATHS;
    this.deaths = 0;
    this.fatal.clear();
    if (hasGivenUp) this.startWorker();
    this.send({ kind: 'resume' });
    this.sendListSoon();
  }

  /** Queries are dropped only here, with the worker told: it never repeats an answer for a key that it kept. */
  private sendListSoon(): void {
    if (this.listIsStale) return;
    this.listIsStale = true;
    queueMicrotask(() => {
      this.listIsStale = false;
      for (const [key, { listeners }] of this.watched) if (listeners.size === 0) this.watched.delete(key);
      const keys = [...this.watched.keys()];
      for (const key of keys) {
        const failure = this.fatal.get(key) ?? (this.deaths >= MOST_DEATHS ? GIVEN_UP : undefined);
        if (failure && this.watched.get(key)?.answer !== failure) this.deliver(key, failure);
      }
      this.send({ kind: 'watch', keys: keys.filter((key) => !this.fatal.has(key)) });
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

  private causeOf(error: NodeJS.ErrnoException): string {
    return error.code === 'ERR_WORKER_OUT_OF_MEMORY'
      ? `This analysis needs more than ${this.memory.maxOldGenerationSizeMb} MB of memory. ${NARROW_DOWN}`
      : `This analysis stopped: ${errorMessage(error)}. Refresh tries it again.`;
  }

  private startWorker(): void {
    const sent = new Int32Array(new SharedArrayBuffer(2 * Int32Array.BYTES_PER_ELEMENT));
    const thread = new Worker(this.workerFile, { workerData: sent, resourceLimits: this.memory });
    this.worker = { thread, sent };
    let inHand: QueryKey | null = null;
    thread.on('message', (message: FromWorker) => {
      if (message.kind === 'answer') this.deliver(message.key, message.answer);
      else if (message.kind === 'working') inHand = message.key;
      else if (message.kind === 'want') this.onWanted?.(message.wanted);
      else this.onActivity(message.activity);
    });
    thread.on('error', (error) => {
      this.worker = null;
      this.onActivity(null);
      if (inHand !== null) this.fatal.set(inHand, { state: 'failed', message: this.causeOf(error) });
      if (++this.deaths < MOST_DEATHS) setTimeout(() => this.startWorker(), RESTART_AFTER_MS).unref();
      this.sendListSoon();
    });
    if (this.snapshot) this.send({ kind: 'data', change: changeBetween(EMPTY_SNAPSHOT, this.snapshot) });
    this.sendListSoon();
  }
}
