import { centredRanks, rankColumn, type Ranked, sharedWith } from './measures/ranked';
import { concordance } from './measures/tau';
import { clamp, dot, isConstant, standardised, typed } from './vectors';

export type Method = 'pearson' | 'spearman' | 'kendall';

/** A series with the costly half of a correlation done. */
export type Scores = Float64Array | Ranked;

/** Values that are equal on paper differ in their last bits, which must not decide their ranks. */
const TIED_WITHIN = 1e-13;

export function rankRounded(values: Float64Array): Ranked {
  const ranked = rankColumn(values);
  const { order } = ranked;
  const tolerance = TIED_WITHIN * (values[order[order.length - 1]] - values[order[0]]);
  let rounded: Float64Array | undefined;
  for (let at = 1; at < order.length; at++) {
    const gap = values[order[at]] - values[order[at - 1]];
    if (gap <= tolerance && (gap > 0 || rounded))
      (rounded ??= values.slice())[order[at]] = rounded[order[at - 1]];
  }
  return rounded ? rankColumn(rounded) : ranked;
}

/** Kendall's tau-b over the rows that both have. Null when either is constant on those. */
export function tauB(first: Ranked, second: Ranked): number | null {
  const [a, b] = [sharedWith(first, second), sharedWith(second, first)];
  if (a.untiedPairs === 0 || b.untiedPairs === 0) return null;
  return concordance(a, b) / Math.sqrt(a.untiedPairs * b.untiedPairs);
}

export function prepareScores(method: Method, values: Float64Array): Scores {
  if (method === 'pearson') return standardised(values);
  return method === 'spearman' ? standardised(centredRanks(rankRounded(values))) : rankRounded(values);
}

/** Both must come from one method. A constant series gives 0. */
export function correlateScores(a: Scores, b: Scores): number {
  return clamp(a instanceof Float64Array ? dot(a, b as Float64Array) : (tauB(a, b as Ranked) ?? 0), -1, 1);
}

/** Pearson's r, Spearman's rho or Kendall's tau-b. Null when either series is constant. */
export function correlation(method: Method, a: ArrayLike<number>, b: ArrayLike<number>): number | null {
  if (isConstant(a) || isConstant(b)) return null;
  return correlateScores(prepareScores(method, typed(a)), prepareScores(method, typed(b)));
}

/** The error of Fisher's z from residuals with `df` degrees of freedom (Fieller, Hartley and Pearson 1957). */
export function zError(method: Method, df: number): number {
  const variance = { pearson: 1, spearman: 1.06, kendall: 0.437 }[method];
  return Math.sqrt(variance / Math.max(df - (method === 'kendall' ? 3 : 2), 0.5));
}

/** Fisher's z, kept finite for identical series. */
export function fisherZ(r: number): number {
  return Math.atanh(clamp(r, -1 + 1e-9, 1 - 1e-9));
}
