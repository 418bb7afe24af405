import { chiSquareTail } from './distributions';
import type { PairEstimate } from './estimate';
import { sum } from './vectors';

interface Heterogeneity {
  /** Cochran's Q. */
  q: number;
  df: number;
  p: number;
  /** The share of the scatter between groups that chance does not account for. */
  iSquared: number;
}

/**
 * Whether one pair's correlation differs between groups. Groups must differ both as reported and by the
 * second fit: otherwise a curve that fits one group badly would pass for a difference.
 */
export function testHeterogeneity(
  groups: Pick<PairEstimate, 'evidence'>[],
): Heterogeneity | { reason: 'too-few-groups' } {
  if (groups.length < 2) return { reason: 'too-few-groups' };
  const weights = groups.map(({ evidence }) => evidence.testError ** -2);
  const q = Math.min(
    cochranQ(
      groups.map(({ evidence }) => evidence.z),
      weights,
    ),
    cochranQ(
      groups.map(({ evidence }) => evidence.testZ),
      weights,
    ),
    cochranQ(
      groups.map(({ evidence }) => evidence.testZ - evidence.leak),
      weights,
    ),
  );
  const df = groups.length - 1;
  return { q, df, p: chiSquareTail(q, df), iSquared: q > df ? 1 - df / q : 0 };
}

function cochranQ(values: number[], weights: number[]): number {
  const centre = sum(values.map((value, i) => value * weights[i])) / sum(weights);
  return sum(values.map((value, i) => weights[i] * (value - centre) ** 2));
}
