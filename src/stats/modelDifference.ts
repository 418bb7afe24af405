// Effective robustness: the difference in an OOD score between two sides, at equal in-domain scores.
import { type Baseline, fitBaseline, type GapError, scatterOf } from './baseline';
import { normalCdf, normalQuantile, type Test, tTest } from './distributions';
import type { Variance } from './meanDifference';
import { clamp, dot, extent, isConstant, mean, subtract } from './vectors';

/** An in-domain score x and an OOD score y, where higher is better. */
export interface ScorePair {
  x: number;
  y: number;
}

/** A finished model. */
export interface ModelPoint extends ScorePair {
  id?: number;
  /** Nested labels, which it shares with its seeds, with variants of its base model, and with its architecture. */
  family?: readonly string[];
}

/** Probit is for fractions from 0 to 1. */
export type Scale = 'linear' | 'probit';

interface Scales {
  x: Scale;
  y: Scale;
}

/** Side A's OOD score less side B's at a matched in-domain score, in the units that were passed in. */
export interface MatchedDifference extends Test {
  difference: number;
  /** The in-domain scores over which the sides were compared. */
  range: [number, number];
  baseline: ScorePair[];
  /** How far each model that took part lies above the baseline, by its id. */
  distances: ReadonlyMap<number | undefined, number>;
}

export interface NoDifference {
  reason: 'no-overlap' | 'too-few-points' | 'too-few-models' | 'poor-fit' | 'constant';
}

/** A score of exactly 0 or 1 would be infinitely far away. */
const EDGE = 1e-4;
const LINE_POINTS = 25;

function toScale(value: number, scale: Scale): number {
  return scale === 'linear' ? value : normalQuantile(clamp(value, EDGE, 1 - EDGE));
}

const MIN_BASELINE_MODELS = 5;
/** How far the curve may be followed past the models that it goes through, as a share of their range. */
const REACH = 0.1;
/** A narrow range borrows its nearest neighbours until the curve and its scatter rest on this many models, and base models. */
const NEIGHBOURS = 30;
const NEIGHBOUR_BASES = 6;

type Range = [low: number, high: number];

/** A model with its in-domain score on the scale of the fit. */
interface Placed extends ModelPoint {
  at: number;
}

/**
 * The difference in effective robustness between two sides of single-checkpoint models: how much further A lies
 * above one curve through the models than B does, in the in-domain range where both have some.
 */
export function compareModels(
  a: ModelPoint[],
  b: ModelPoint[],
  others: ModelPoint[],
  scales: Scales,
): MatchedDifference | NoDifference {
  if (a.length === 0 || b.length === 0) return { reason: 'too-few-points' };
  const [allA, allB, allOthers] = [a, b, others].map((side) =>
    side.map((point): Placed => ({ ...point, at: toScale(point.x, scales.x) })),
  );
  const sides = match(allA, allB, allOthers);
  if ('reason' in sides) return sides;
  const models = sides.flat();
  const y = Float64Array.from(models, (model) => model.y);
  if (isConstant(y)) return { reason: 'constant' };

  const x = Float64Array.from(models, ({ at }) => at);
  const sizes = sides.map((side) => side.length);
  const sideOf = sides.flatMap((side, at) => side.map(() => at));
  // Two knots make a straight line.
  const knots = clamp(Math.round(Math.sqrt(distinctModels(models) / 2.5)), 2, 10);
  const fit = fitBaseline(x, y, sideOf, knots);
  const gap = dot(fit.weights, y);
  if (fit.df < 2) return { reason: 'too-few-models' };
  const scatter = (of: Baseline): GapError => scatterOf(of, x, models, sideOf, scales.y !== 'linear');
  const { error, df } = scatter(fit);

  // A curve that is too stiff leaves its bends in the gap. A suppler one shows how much, less its own noise.
  const supple = fitBaseline(x, y, sideOf, 2 * knots);
  const weights = subtract(supple.weights, fit.weights);
  const noise = supple.df < MIN_BASELINE_MODELS ? Infinity : scatter({ ...supple, weights }).error;
  const bias = Math.sqrt(Math.max(0, dot(weights, y) ** 2 - noise ** 2));
  if (bias > 2 * error && bias > Math.abs(gap) / 2) return { reason: 'poor-fit' };
  const rounding = 1e-9 * (extent(y)[1] - extent(y)[0]);

  const [low, high] = extent(x);
  const grid = Float64Array.from(
    { length: LINE_POINTS },
    (_, i) => low + ((high - low) * i) / (LINE_POINTS - 1),
  );
  const curve = fit.curveAt(grid);
  const level = fit.heights[sizes[2] > 0 ? 2 : sizes[0] > sizes[1] ? 0 : 1];
  const baseline = Array.from(grid, (at, i) => ({
    x: scales.x === 'linear' ? at : normalCdf(at),
    y: scales.y === 'linear' ? curve[i] + level : clamp(curve[i] + level, 0, 1),
  }));
  const fitted = fit.curveAt(x);
  return {
    difference: gap,
    ...tTest(gap, Math.max(Math.hypot(error, bias), rounding), df),
    range: extent([...sides[0], ...sides[1]].map((model) => model.x)),
    baseline,
    distances: new Map(models.map(({ id }, i) => [id, y[i] - fitted[i] - level])),
  };
}

/** Seeds of one configuration tell nothing of the curve's shape. */
export function distinctModels(models: readonly ModelPoint[]): number {
  return new Set(models.map((model) => model.family?.[0] ?? model)).size;
}

function rangeOf(models: readonly Placed[]): Range {
  return extent(models.map(({ at }) => at));
}

function outside({ at }: Pick<Placed, 'at'>, [low, high]: Range): number {
  return Math.max(0, low - at, at - high);
}

function widened([low, high]: Range, margin: number): Range {
  return [low - margin, high + margin];
}

/** The models of A, of B and of the others that take part. */
function match(a: Placed[], b: Placed[], others: Placed[]): Placed[][] | NoDifference {
  const [[lowA, highA], [lowB, highB]] = [a, b].map(rangeOf);
  const shared: Range = [Math.max(lowA, lowB), Math.min(highA, highB)];
  const hasOthers = distinctModels(others) >= MIN_BASELINE_MODELS && !isConstant(others.map(({ at }) => at));
  const within = (side: Placed[], range: Range): Placed[] => side.filter((model) => !outside(model, range));
  const larger = distinctModels(a) > distinctModels(b) ? 0 : 1;

  if (hasOthers) {
    const covered = rangeOf(others);
    const reach = REACH * (covered[1] - covered[0]);
    // One model has no range to share, so the others carry it to its rival, as far as they go.
    const areSingle = distinctModels(a) === 1 && distinctModels(b) === 1;
    const near = areSingle
      ? [a, b]
      : [within(a, widened([lowB, highB], reach)), within(b, widened([lowA, highA], reach))];
    const range = rangeOf(near.flat());
    if (near.some((side) => side.length === 0)) return { reason: 'no-overlap' };
    const [centreA, centreB] = near.map((side) => mean(side.map(({ at }) => at)));
    const carried = Math.abs(clamp(centreA, ...covered) - clamp(centreB, ...covered));
    if (Math.abs(centreA - centreB) - carried <= reach) return [...near, nearest(others, range)];
  }
  if (shared[0] > shared[1] || distinctModels([...a, ...b]) <= MIN_BASELINE_MODELS) {
    const areFew = !hasOthers && Math.max(distinctModels(a), distinctModels(b)) < MIN_BASELINE_MODELS;
    return { reason: areFew ? 'too-few-models' : 'no-overlap' };
  }
  const smaller = within(larger === 0 ? b : a, shared);
  if (smaller.length === 0) return { reason: 'no-overlap' };
  const around = nearest(larger === 0 ? a : b, rangeOf(smaller));
  return larger === 0 ? [around, smaller, []] : [smaller, around, []];
}

/** The models in the range, and as many of the nearest outside it as make NEIGHBOURS. */
function nearest(models: readonly Placed[], range: Range): Placed[] {
  const [configurations, bases] = [new Set<unknown>(), new Set<unknown>()];
  let furthest = 0;
  for (const model of models.toSorted((p, q) => outside(p, range) - outside(q, range))) {
    furthest = outside(model, range);
    configurations.add(model.family?.[0] ?? model);
    bases.add(model.family?.[1] ?? model);
    if (configurations.size >= NEIGHBOURS && bases.size >= NEIGHBOUR_BASES) break;
  }
  return models.filter((model) => outside(model, range) <= furthest);
}

/** Between models, OOD scores rise about as fast as in-domain ones on probit axes (Miller et al. 2021). This is twice that. */
const STEEPEST = 2;

/** The steepest likely rise of y with x near these models. A score with no fixed range is taken to move in proportion. */
export function steepestTrend(models: readonly ScorePair[], scales: Scales): number {
  const [x, y] = (['x', 'y'] as const).map((axis) => {
    const level = mean(models.map((model) => model[axis]));
    if (scales[axis] === 'linear') return Math.abs(level);
    return Math.exp(-(toScale(level, 'probit') ** 2) / 2) / Math.sqrt(2 * Math.PI);
  });
  return STEEPEST * (x > 0 && y > 0 ? y / x : 1);
}

/**
 * The interval and test of a difference, of which anything from none to `explained` may come from an in-domain lead.
 * A few seeds can't show the trend's slope: noise flattens a line through them, and a better model would pass for robust.
 */
export function allowingForTrend(difference: number, { variance, df }: Variance, explained: number): Test {
  const [low, high] = extent([difference, difference - explained]);
  const [below, above] = [low, high].map((end) => tTest(end, Math.sqrt(variance), df));
  return { ci: [below.ci[0], above.ci[1]], p: low > 0 ? below.p : high < 0 ? above.p : 1 };
}
