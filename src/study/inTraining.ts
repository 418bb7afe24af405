import { type Log } from '../logs/rows';
import type { Run } from '../logs/run';
import { median } from '../stats/vectors';
import { isRow } from './facts/steps';

const GROWING_FOR_MS = 5 * 60_000;
const LONGEST_WAIT_MS = 6 * 60 * 60_000;
/** Logs that were written this close together were copied or cloned, since separate jobs do not keep such time. */
const TOGETHER_MS = 50;
/** A log that is read while it is being copied also grows, but not for longer than this. */
const COPYING_MS = 1000;

interface Seen {
  /** How many values it had, and when they were written. */
  values: number;
  at: number;
  /** It counts as training until then. Undefined for a run that never did. */
  until?: number;
}

/** `runs` are in the order in which they were written. */
function copiesAmong(runs: readonly Run[]): Set<Run> {
  const gapBefore = (run: Run, at: number, all: readonly Run[]): number =>
    run.modifiedAt - all[at - 1]?.modifiedAt;
  const bursts: Run[][] = [];
  runs.forEach((run, at) =>
    gapBefore(run, at, runs) <= COPYING_MS ? bursts.at(-1)?.push(run) : bursts.push([run]),
  );
  return new Set(bursts.filter((burst) => median(burst.map(gapBefore).slice(1)) <= TOGETHER_MS).flat());
}

/** Tells which runs are in training, from when their logs were written and from how they have grown since. */
export class InTraining {
  private seen = new Map<string, Seen>();
  /** The id of the run that was written last, of those that were ever found in training. */
  latest: string | undefined;

  /** A table's row has no steps, and never grows. */
  growingAmong(all: readonly Log[], now: number): Set<Log> {
    const runs = all.filter((log): log is Run => !isRow({ log })).sort((a, b) => a.modifiedAt - b.modifiedAt);
    const before = this.seen;
    this.seen = new Map();
    this.latest = undefined;
    const growing = new Set<Run>();
    let copies: Set<Run> | undefined;
    for (const run of runs) {
      const [values, at] = [run.series.values.length, run.modifiedAt];
      let seen = before.get(run.id);
      if (!seen) {
        const isIdle = now - at >= GROWING_FOR_MS || (copies ??= copiesAmong(runs)).has(run);
        seen = { values, at, until: isIdle ? undefined : at + GROWING_FOR_MS };
      } else if (values !== seen.values && at - seen.at > COPYING_MS) {
        // A run that logs seldom is given two of its own pauses.
        const pause = seen.until === undefined ? 0 : at - seen.at;
        seen = { values, at, until: at + Math.max(GROWING_FOR_MS, Math.min(2 * pause, LONGEST_WAIT_MS)) };
      } else seen = { ...seen, values };
      this.seen.set(run.id, seen);
      if (seen.until === undefined) continue;
      this.latest = run.id;
      if (now < seen.until && run.hints.finished !== true) growing.add(run);
    }
    return growing;
  }
}
