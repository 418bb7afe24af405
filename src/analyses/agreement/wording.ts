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

/** Whether the allowance for a noisy in-domain score, not the number of checkpoints, keeps many pairs open. */
export function isLimitedByInDomainNoise(estimates: Iterable<PairEstimate>): boolean {
  const all = [...estimates];
  const limited = all.filter(
    ({ widenedBy, evidence }) =>
      widenedBy === 'noisy-in-domain' || Math.abs(evidence.leak) > 2 * evidence.testError,
  );
  return limited.length >= all.length / 3;
}

/** More points don't help where the doubt comes from noise in the in-domain score. */
export function whatWouldSettle(estimates: Iterable<PairEstimate>, { across }: Terms): string {
  if (isLimitedByInDomainNoise(estimates)) {
    return 'Score on a larger in-domain set: its noise is part of the doubt, and more checkpoints will not remove that.';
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
