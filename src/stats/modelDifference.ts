import {
  type Difference,
  gapInScores,
  lineGrid,
  lineInScores,
  type NoDifference,
  type Point,
  type Scales,
  toScale,
} from './difference';
import { tTest } from './distributions';
import { fitLine } from './line';
import { affine, clamp, extent, isConstant, mean, squaresAboutMean } from './vectors';

const MIN_BASELINE_MODELS = 5;
/** How far the line may be followed past the other models, as a share of their range. */
const REACH = 0.1;

/**
 * The difference in effective robustness between two sides of single-checkpoint models: how much further
 * A lies above the line through the other models than B does, against those models' scatter about it.
 */
export function compareModels(
  a: Point[],
  b: Point[],
  others: Point[],
  scales: Scales,
): Difference | NoDifference {
  if (a.length === 0 || b.length === 0) return { reason: 'too-few-points' };
  const xs = (points: Point[]): number[] => points.map(({ x }) => toScale(x, scales.x));
  const ys = (points: Point[]): number[] => points.map(({ y }) => toScale(y, scales.y));
  const [x, y] = [xs(others), ys(others)];
  if (others.length < MIN_BASELINE_MODELS || isConstant(x)) return { reason: 'too-few-models' };
  if (isConstant(y)) return { reason: 'constant' };

  // The line is needed only to carry one side to the other's in-domain score.
  const [low, high] = extent(x);
  const [atA, atB] = [mean(xs(a)), mean(xs(b))];
  const uncovered = Math.abs(atA - atB) - Math.abs(clamp(atA, low, high) - clamp(atB, low, high));
  if (uncovered > REACH * (high - low)) return { reason: 'no-overlap' };

  const line = fitLine(x, y);
  const above = (points: Point[]): number[] => {
    const at = xs(points);
    return ys(points).map((value, i) => value - line.intercept - line.slope * at[i]);
  };
  const [aboveA, aboveB] = [above(a), above(b)];
  const gap = mean(aboveA) - mean(aboveB);
  const rounding = (1e-9 * (extent(y)[1] - extent(y)[0])) ** 2;
  const meanVariance = (side: number[]): number => {
    const own = squaresAboutMean(side) / Math.max(1, side.length - 1);
    return Math.max(line.variance, own, rounding) / side.length;
  };
  const variance = meanVariance(aboveA) + meanVariance(aboveB) + line.slopeVariance * (atA - atB) ** 2;

  const grid = lineGrid(...extent([low, high, atA, atB]));
  const baseline = affine(grid, line.slope, line.intercept);
  const midpoint = (mean(ys(a)) + mean(ys(b))) / 2;
  return {
    ...gapInScores(gap, tTest(gap, Math.sqrt(variance), line.df), [midpoint], scales.y),
    range: extent([...a, ...b].map((point) => point.x)),
    points: [a.length, b.length],
    scope: 'models',
    lines: {
      a: lineInScores(grid, baseline, mean(aboveA), scales),
      b: lineInScores(grid, baseline, mean(aboveB), scales),
      baseline: lineInScores(grid, baseline, 0, scales),
    },
  };
}
