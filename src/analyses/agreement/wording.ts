import type { PairEstimate } from '../../stats/estimate';
import { interval, signed } from '../../text/numbers';
import { count } from '../../text/phrases';
import type { GroupResult, PairResult } from './result';

/** What a sentence about a group needs to know. */
export interface Terms {
  across: GroupResult['across'];
  inDomain: string;
  labelOf(key: string): string;
}

/** "60 checkpoints" or "100 models". */
export function countRows(rows: number, { across }: Pick<Terms, 'across'>): string {
  return count(rows, across === 'models' ? 'model' : 'checkpoint');
}

/** In alphabetical order, so that a sentence reads the same whatever the order of the flags. */
export function pairName({ a, b }: Pick<PairResult, 'a' | 'b'>, { labelOf }: Pick<Terms, 'labelOf'>): string {
  return [labelOf(a), labelOf(b)].sort().join(' and ');
}

export function pairFigures({ partial, ci }: Pick<PairResult, 'partial' | 'ci'>): string {
  return `partial correlation ${signed(partial)}, 95% interval ${interval(ci)}`;
}

/** More points don't help where the doubt comes from noise in the in-domain score. */
export function whatWouldSettle(estimates: Iterable<PairEstimate>, { across }: Terms): string {
  const causes = [...estimates].map(({ widenedBy }) => widenedBy);
  if (causes.filter((cause) => cause === 'noisy-in-domain').length >= causes.length / 3) {
    return 'Score on a larger in-domain set: its noise is part of the doubt.';
  }
  return across === 'models' ? 'Add more models.' : 'Add seeds, or evaluate more often.';
}

/** The pair with the highest score. Ties, which rounding must not break, go by the pair's keys. */
export function foremost<Pair extends Pick<PairResult, 'a' | 'b'>>(
  pairs: readonly Pair[],
  score: (pair: Pair) => number,
): Pair {
  const keysOf = ({ a, b }: Pair): string => [a, b].sort().join();
  return pairs.reduce((best, pair) => {
    const lead = score(pair) - score(best);
    return lead > 1e-9 || (lead > -1e-9 && keysOf(pair) < keysOf(best)) ? pair : best;
  });
}
