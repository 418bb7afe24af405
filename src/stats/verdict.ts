import { ALPHA } from './distributions';
import type { PairEstimate } from './estimate';

/** Two sets are unrelated when the whole interval lies this near zero. */
export const UNRELATED_WITHIN = 0.3;

/** `q` is the estimate's p after Benjamini-Hochberg over the pairs of its group. */
export function pairVerdict(
  { partial, ci }: Pick<PairEstimate, 'partial' | 'ci'>,
  q: number,
): 'agree' | 'conflict' | 'unrelated' | 'inconclusive' {
  if (q < ALPHA) return partial > 0 ? 'agree' : 'conflict';
  return ci[0] > -UNRELATED_WITHIN && ci[1] < UNRELATED_WITHIN ? 'unrelated' : 'inconclusive';
}
