import { risingRows } from './risingRows';
import { atRows } from './vectors';

const MIN_KNOT_GAP = 1e-7;

/**
 * The columns of a natural cubic spline, without the constant: one fewer than there are knots. It is
 * straight beyond the outer knots (Hastie, Tibshirani and Friedman, equations 5.4 and 5.5).
 */
export function naturalSpline(x: Float64Array, knots: number[]): Float64Array[] {
  const columns: Float64Array[] = [x];
  const last = knots[knots.length - 1];
  const nextToLast = knots[knots.length - 2];
  for (const knot of knots.slice(0, -2)) {
    const column = new Float64Array(x.length);
    for (let i = 0; i < x.length; i++) {
      const beyond = positiveCube(x[i] - last);
      column[i] =
        (positiveCube(x[i] - knot) - beyond) / (last - knot) -
        (positiveCube(x[i] - nextToLast) - beyond) / (last - nextToLast);
    }
    columns.push(column);
  }
  return columns;
}

function positiveCube(value: number): number {
  return value > 0 ? value * value * value : 0;
}

export function evenKnots(count: number): number[] {
  return Array.from({ length: count }, (_, k) => k / (count - 1));
}

/**
 * Knots for values from 0 to 1, spaced evenly by a blend of distance and of points passed. Training
 * crowds most checkpoints into a plateau: even knots would miss its shape, and quantiles that of the climb.
 */
export function adaptiveKnots(unit: Float64Array, count: number): number[] {
  const sorted = atRows(unit, risingRows(unit));
  const last = sorted.length - 1;
  const position = (i: number): number => (sorted[i] + i / last) / 2;
  const knots = [0];
  let i = 0;
  for (const target of evenKnots(count).slice(1, -1)) {
    while (position(i + 1) < target) i++;
    const share = (target - position(i)) / (position(i + 1) - position(i));
    const knot = sorted[i] + share * (sorted[i + 1] - sorted[i]);
    if (knot - knots[knots.length - 1] > MIN_KNOT_GAP && knot < 1 - MIN_KNOT_GAP) knots.push(knot);
  }
  return [...knots, 1];
}
