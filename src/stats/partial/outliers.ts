// Rows and single scores that would bend the curve for all the others.
import { solve } from 'ml-matrix';
import { type Basis, extendBasis, residualsOn } from '../projection';
import { risingRows } from '../risingRows';
import { atRows, dot, isConstant } from '../vectors';

/** The share of the range that a gap must take, and the share of the rows that may lie beyond such gaps. */
const REMOTE_GAP = 0.3;
const MOST_REMOTE = 0.2;
/** The gap that any row after the first needs, or the start of every steep climb would be peeled away. */
const FURTHER_GAP = 0.45;

/** The studentised residual beyond which a point is wild. */
const WILD = 5;
const MAX_WILD_POINTS = 3;
const ROWS_A_WILD_POINT = 7;
/** A point with this share of the squares may be one of several wild ones, which hide each other. */
const SUSPECT_SHARE = 0.25;
/** Residuals this small beside the series' range of 1 are rounding error. */
const ROUNDING = 1e-26;

/**
 * Peels rows off either end for as long as a gap near that end is wide for the range that is left. At least `fewest`
 * rows stay, bar one remote point.
 */
export function findRemoteRows(score: Float64Array, fewest: number): number[] {
  const most = Math.max(1, Math.min(Math.floor(MOST_REMOTE * score.length), score.length - fewest));
  const sorted = atRows(score, risingRows(score));
  let [first, last] = [0, sorted.length - 1];
  while (!isConstant(sorted.subarray(first, last + 1))) {
    const spare = most - first - (sorted.length - 1 - last);
    const range = sorted[last] - sorted[first];
    let widest = 0;
    let next: [number, number] | null = null;
    for (let rows = 1; rows <= spare; rows++) {
      const below = sorted[first + rows] - sorted[first + rows - 1];
      const above = sorted[last - rows + 1] - sorted[last - rows];
      const least = ((rows === 1 && spare === most ? REMOTE_GAP : FURTHER_GAP) - 1e-9) * range;
      if (Math.max(below, above) <= Math.max(least, widest * (1 + 1e-9))) continue;
      widest = Math.max(below, above);
      next = below > above ? [first + rows, last] : [first, last - rows];
    }
    if (!next) break;
    [first, last] = next;
  }
  if (last - first + 1 === score.length) return [];
  return [...score.keys()].filter((row) => score[row] < sorted[first] || score[row] > sorted[last]);
}

/** The points, such as a failed evaluation, that lie far from the curve through the others. */
export function findWildPoints(basis: Basis, residuals: Float64Array): number[] {
  const suspects: number[] = [];
  let wild = 0;
  let [span, left] = [basis, residuals];
  while (suspects.length < Math.min(MAX_WILD_POINTS, Math.floor(left.length / ROWS_A_WILD_POINT))) {
    let worst = 0;
    for (let i = 1; i < left.length; i++) if (Math.abs(left[i]) > Math.abs(left[worst])) worst = i;
    const total = dot(left, left);
    const own = left[worst] ** 2 / span.reduce((rest, column) => rest - column[worst] ** 2, 1);
    const df = left.length - span.length - 1;
    if (df < 1 || !(own > Math.min(SUSPECT_SHARE, WILD ** 2 / (df + WILD ** 2)) * total)) break;
    const indicator = new Float64Array(left.length);
    indicator[worst] = 1;
    span = extendBasis(span, [indicator]);
    left = residualsOn(span, left);
    const others = dot(left, left);
    // If nothing else is left, the point is all the noise there is.
    if (others < ROUNDING * left.length) break;
    // Each point taken out flatters the rest, so one that was hidden must stand out twice as far.
    const limit = wild === suspects.length ? WILD : 2 * WILD;
    suspects.push(worst);
    if (own * df > limit ** 2 * others) wild = suspects.length;
  }
  return suspects.slice(0, wild);
}

/**
 * Moves these points to where the others put them. Clipping their residuals is not enough: they drag the
 * curve, and give their neighbours residuals that all sets share.
 */
export function movedOntoCurve(
  basis: Basis,
  y: Float64Array,
  residuals: Float64Array,
  points: readonly number[],
): Float64Array {
  if (points.length === 0) return y;
  const freedom = points.map((i) =>
    points.map((j) => basis.reduce((rest, column) => rest - column[i] * column[j], Number(i === j))),
  );
  const misfits = points.map((i) => [residuals[i]]);
  const shifts = solve(freedom, misfits, true);
  const moved = y.slice();
  points.forEach((row, i) => (moved[row] -= shifts.get(i, 0)));
  return moved;
}
