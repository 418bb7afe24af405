import type { Task } from '../analyses/analysis';
import type { Answer, QueryKey } from '../protocol';
import { Unread } from '../study/examples';
import { errorMessage } from '../text/phrases';
import { DATA_SENT, ORDERS_SENT, type FromWorker } from './workerMessages';

const QUIET_MS = 400;
const REPORT_EVERY_MS = 150;

/** How long a query may spend on work that was just cancelled. One that finds it all done needs far less. */
const GRACE_MS = 50;

/** The shortest turn that a query gets while a quicker one waits. */
const TURN_MS = 50;

/** What is on screen gets this long before a look at the whole study begins. */
const HEAD_START_MS = 1500;

class Stale extends Error {}
class Cancelled extends Error {}

interface Watched {
  due: boolean;
  cancelled: boolean;
  /** Set when new data interrupted it. It is not interrupted twice, or a busy writer would starve it. */
  mustFinish: boolean;
  /** Time spent on its last answer and on attempts since. Quick queries go first. */
  costMs: number;
  lastSent?: string;
}

export interface SchedulerHost {
  evaluate(key: QueryKey, task: Task): unknown;
  /** Whether messages of this kind (DATA_SENT or ORDERS_SENT) are waiting. */
  isWaiting(counter: number): boolean;
  send(message: FromWorker): void;
  /** Whether the query needs every analysis of every run. */
  isAboutEverything?(key: QueryKey): boolean;
}

/** Decides which query the worker answers next, and drops work that has gone stale. */
export class Scheduler {
  private watched = new Map<QueryKey, Watched>();
  private lastInterrupted: QueryKey | null = null;
  private lastLabel: string | null = null;
  /** The label of the work that was cancelled, until the worker rests. */
  private cancelledLabel: string | null = null;
  private showingActivity = false;

  constructor(private readonly host: SchedulerHost) {}

  watch(keys: readonly QueryKey[]): void {
    const fresh = (key: QueryKey): Watched => ({
      due: true,
      cancelled: false,
      mustFinish: false,
      costMs: this.leastCostOf(key),
    });
    this.watched = new Map(keys.map((key) => [key, this.watched.get(key) ?? fresh(key)]));
  }

  /** `sparesOverall` leaves the answers about everything as they are, until a later call. */
  dataChanged(sparesOverall = false): void {
    for (const [key, query] of this.watched)
      query.due ||= !(sparesOverall && this.host.isAboutEverything?.(key));
  }

  /** Stops the long work in hand, and then each other query that would take it up. */
  cancel(): void {
    this.cancelledLabel = this.lastLabel;
    const query = this.lastInterrupted === null ? undefined : this.watched.get(this.lastInterrupted);
    if (!query || this.lastInterrupted === null) return;
    query.cancelled = true;
    this.publish(this.lastInterrupted, query, { state: 'cancelled' });
  }

  resume(): void {
    this.cancelledLabel = null;
    for (const query of this.watched.values()) {
      if (query.cancelled) Object.assign(query, { cancelled: false, due: true });
    }
  }

  /** Works on one query. Returns false when none is due. */
  step(): boolean {
    const [next, runnerUp] = [...this.watched]
      .filter(([, query]) => query.due && !query.cancelled)
      .sort(([, first], [, second]) => first.costMs - second.costMs);
    this.host.send({ kind: 'working', key: next?.[0] ?? null });
    if (next) this.answer(...next, runnerUp?.[1].costMs ?? Infinity);
    else this.cancelledLabel = null;
    if (!next && this.showingActivity) {
      this.showingActivity = false;
      this.host.send({ kind: 'activity', activity: null });
    }
    return next !== undefined;
  }

  /** `rivalMs` is the cost of the quickest query that waits. */
  private answer(key: QueryKey, query: Watched, rivalMs: number): void {
    const started = performance.now();
    let answer: Answer;
    try {
      answer = { state: 'ready', result: this.host.evaluate(key, this.taskFor(query, started, rivalMs)) };
    } catch (error) {
      if (error instanceof Stale) {
        query.costMs += performance.now() - started;
        this.lastInterrupted = key;
        return;
      }
      if (error instanceof Unread) {
        query.due = false;
        return this.host.send({ kind: 'want', wanted: error.wanted });
      }
      query.cancelled = error instanceof Cancelled;
      answer = query.cancelled ? { state: 'cancelled' } : { state: 'failed', message: errorMessage(error) };
    }
    Object.assign(query, {
      due: false,
      mustFinish: false,
      costMs: this.leastCostOf(key) + performance.now() - started,
    });
    if (this.lastInterrupted === key) this.lastInterrupted = null;
    this.publish(key, query, answer);
  }

  private leastCostOf(key: QueryKey): number {
    return this.host.isAboutEverything?.(key) ? HEAD_START_MS : 0;
  }

  private taskFor(query: Watched, started: number, rivalMs: number): Task {
    // A turn is as long as all the earlier ones together, so even work that keeps nothing between turns gets done.
    const turnEnds = started + Math.max(TURN_MS, query.costMs, 2 * rivalMs);
    let nextReport = started + (this.showingActivity ? 0 : QUIET_MS);
    return {
      progress: (label, done, total) => {
        this.lastLabel = label;
        if (this.host.isWaiting(ORDERS_SENT)) throw new Stale();
        if (!query.mustFinish && this.host.isWaiting(DATA_SENT)) {
          query.mustFinish = true;
          throw new Stale();
        }
        const now = performance.now();
        if (label === this.cancelledLabel && now > started + GRACE_MS) throw new Cancelled();
        if (now > turnEnds) throw new Stale();
        if (now < nextReport) return;
        nextReport = now + REPORT_EVERY_MS;
        this.showingActivity = true;
        this.host.send({ kind: 'activity', activity: { label, done, total, cancellable: true } });
      },
    };
  }

  private publish(key: QueryKey, query: Watched, answer: Answer): void {
    const text = JSON.stringify(answer);
    if (text === query.lastSent) return;
    query.lastSent = text;
    this.host.send({ kind: 'answer', key, answer });
  }
}
