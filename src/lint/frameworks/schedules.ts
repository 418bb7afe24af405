import { AMPLE_CHECKPOINTS, FEWEST_CHECKPOINTS } from '../../analyses/configEvidence/evidence';
import { count } from '../../text/phrases';
import type { ConfigNode } from '../syntax/node';
import type { Schedule } from './framework';

interface Intervals {
  owner: ConfigNode;
  setting: string;
  /** Where the interval is set, if not under `setting`. */
  node?: ConfigNode;
  interval: number | undefined;
  total: number | undefined;
  unit: string;
  /** Evaluations beside those at each interval and at the end. */
  extra?: number;
  /** A new interval must divide this. */
  divides?: number;
  /** The unit that the setting is written with, as in `500ba`. */
  suffix?: string;
}

const ROUND_INTERVALS = Array.from({ length: 13 }, (_, power) =>
  [1, 2, 5].map((lead) => lead * 10 ** power),
).flat();
const LARGEST_FACTORED = 1e7;

function divisorsOf(number: number): number[] {
  const divisors: number[] = [];
  for (let low = 1; low * low <= Math.min(number, LARGEST_FACTORED); low++)
    if (number % low === 0) divisors.push(low, number / low);
  return divisors.sort((a, b) => a - b);
}

function every(interval: number, unit: string): string {
  return `every ${interval === 1 ? unit : count(interval, unit)}`;
}

/** An evaluation at every so many steps or epochs, and one at the end. */
export function atIntervals(intervals: Intervals): Schedule | undefined {
  const { owner, setting, interval, total, unit, extra = 0, divides, suffix } = intervals;
  const node = intervals.node ?? owner.entries?.get(setting);
  if (!node || !interval || !total || interval < 1 || total <= 0) return undefined;
  const given = (each: number): number => Math.ceil(total / each) + extra;
  const options = divides ? divisorsOf(divides) : ROUND_INTERVALS;
  const better = options.findLast((each) => given(each) >= AMPLE_CHECKPOINTS) ?? 1;
  const changes = [{ owner, name: setting, value: suffix ? better + suffix : better, after: node }];
  return {
    node,
    checkpoints: given(interval),
    pace: `${every(interval, unit)} for ${count(total, unit)}`,
    remedy:
      given(better) >= FEWEST_CHECKPOINTS
        ? { pace: every(better, unit), checkpoints: given(better), changes }
        : { pace: unit === 'epoch' ? `${perEpochFor(total)} times an epoch` : 'over a longer run' },
  };
}

/** The fewest evaluations an epoch that give ample checkpoints. */
function perEpochFor(epochs: number): number {
  return Math.ceil(AMPLE_CHECKPOINTS / epochs);
}

/** So many evaluations in each epoch. `denser` makes the changes that give another number. */
export function withinEpochs(
  node: ConfigNode,
  { times, epochs, extra = 0 }: { times: number; epochs: number; extra?: number },
  denser: (times: number) => { times: number; changes?: Schedule['remedy']['changes'] },
): Schedule | undefined {
  if (times <= 0 || epochs <= 0) return undefined;
  const better = denser(perEpochFor(epochs));
  return {
    node,
    checkpoints: Math.ceil(times * epochs) + extra,
    pace: `${times === 1 ? 'once' : `${times} times`} an epoch for ${count(epochs, 'epoch')}`,
    remedy: {
      pace: `${better.times} times an epoch`,
      checkpoints: Math.floor(better.times * epochs) + extra,
      changes: better.changes,
    },
  };
}
