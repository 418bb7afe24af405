import { pseudoInverse } from 'ml-matrix';
import { criticalT } from './distributions';
import { partitionOf } from './measures/grid';
import { adaptiveKnots, naturalSpline } from './naturalSpline';
import { combined, extendBasis, residualsOn } from './projection';
import { affine, clamp, dot, extent, sum, unitRange } from './vectors';

/** One curve through several sides of models, and a height for each side. */
export interface Baseline {
  heights: number[];
  curveAt(x: Float64Array): Float64Array;
  /** Their dot product with the scores is the first side's height less the second's. */
  weights: Float64Array;
  residuals: Float64Array;
  leverage: Float64Array;
  df: number;
}

/** Least squares on a natural cubic spline. `sideOf` has each model's side: 0, 1, or 2 for the others. */
export function fitBaseline(
  x: Float64Array,
  y: Float64Array,
  sideOf: readonly number[],
  knotCount: number,
): Baseline {
  const [low, high] = extent(x);
  const width = high - low || 1;
  const knots = adaptiveKnots(unitRange(x), knotCount);
  const splineAt = (at: Float64Array): Float64Array[] =>
    naturalSpline(affine(at, 1 / width, -low / width), knots);
  const sides = [0, 1, 2].map((side) => x.map((_, i) => Number(sideOf[i] === side)));
  const design = [...sides, ...splineAt(x)];
  // With the design as Q R, the coefficients are R⁺ Qᵀ y.
  const basis = extendBasis([], design);
  const inverse = pseudoInverse(basis.map((axis) => design.map((column) => dot(axis, column)))).to2DArray();
  const shares = basis.map((axis) => dot(axis, y));
  const coefficients = inverse.map((row) => sum(row.map((value, k) => value * shares[k])));
  const contrast = shares.map((_, k) => inverse[0][k] - inverse[1][k]);
  return {
    heights: coefficients.slice(0, sides.length),
    curveAt: (at) => combined(splineAt(at), coefficients.slice(sides.length)),
    weights: combined(basis, contrast),
    residuals: residualsOn(basis, y),
    leverage: y.map((_, i) => basis.reduce((total, axis) => total + axis[i] ** 2, 0)),
    df: y.length - basis.length,
  };
}

/** A model's scatter is judged from its neighbours in in-domain score: this many, or a fifth of all. */
const FEWEST_NEIGHBOURS = 30;
/** A model with this leverage fixes its own fitted value, so its residual says nothing. */
const FULL_LEVERAGE = 1 - 1e-6;

/** With fewer families than this, a comparison is about those families, and their members are its replicates. */
const FEWEST_FAMILIES = 4;

/** Real models stray further than a normal curve allows: one lies about the curve as Student's t with this many degrees. */
const TAIL_DF = 8;

/** A fitted rate is kept this far from 0 and 1, where it would allow no scatter at all. */
const EDGE = 0.05;

export interface GapError {
  error: number;
  df: number;
}

/**
 * The standard error of a baseline's gap. Scatter may change along the curve and differ between the sides, and a family
 * may share its distance from it. Each level of family gives an error, and the widest stands.
 */
export function scatterOf(
  fit: Baseline,
  x: Float64Array,
  models: readonly { y: number; family?: readonly string[] }[],
  sideOf: readonly number[],
  areRates: boolean,
): GapError {
  const free = fit.leverage.map((leverage) => (leverage < FULL_LEVERAGE ? 1 - leverage : 0));
  const { spread, window } = localSpread(x, fit.residuals, free);
  if (areRates) {
    // Rates scatter less near 0 and 1. In a small table a window spans too much of the curve to see that.
    const usual = fit.residuals.map((residual, i) => {
      const fitted = clamp(models[i].y - residual, EDGE, 1 - EDGE);
      return fitted * (1 - fitted);
    });
    const relative = fit.residuals.map((residual, i) => residual / usual[i]);
    localSpread(x, relative, free).spread.forEach(
      (each, i) => (spread[i] = Math.max(spread[i], each * usual[i])),
    );
  }
  const sizes = [0, 1].map((side) => sideOf.filter((each) => each === side).length);
  const levels = Array.from({ length: models[0].family?.length ?? 0 }, (_, level) =>
    partitionOf(models.map(({ family }) => family?.[level])),
  );
  const alone = { codes: Int32Array.from(models.keys()), count: models.length };
  const fitted = models.length - fit.df;

  const errors = [alone, ...levels].flatMap(({ codes, count }, level): GapError[] => {
    if (level > 0 && (count === models.length || count < FEWEST_FAMILIES)) return [];
    const totals = (term: (i: number) => number): Float64Array => {
      const result = new Float64Array(count);
      for (let i = 0; i < codes.length; i++) result[codes[i]] += term(i);
      return result;
    };
    const standard = fit.residuals.map((residual, i) => (spread[i] > 0 ? residual / spread[i] : 0));
    const members = totals((i) => Number(free[i] > 0));
    const sums = totals((i) => standard[i]);
    const squares = totals((i) => standard[i] ** 2);
    // Each family's mean product of two members counts by its size, not by its number of pairs.
    let [products, weight] = [0, 0];
    members.forEach((size, c) => {
      if (size < 2) return;
      products += (sums[c] ** 2 - squares[c]) / size;
      weight += size - 1;
    });
    const familyDf = Math.max(2, count - fitted);
    const inflation = level === 0 ? 1 : Math.max(1, count / familyDf / (models.length / fit.df));
    const shared = weight > 0 ? clamp(products / weight / (sum(squares) / sum(members)), 0, 1) : 0;

    const together = totals((i) => fit.weights[i] * spread[i]);
    const apart = totals((i) => (fit.weights[i] * spread[i]) ** 2);
    const expected = together.map((total, c) => inflation * shared * total ** 2 + (1 - shared) * apart[c]);
    const seen = totals((i) => fit.weights[i] * fit.residuals[i]);
    const share = totals((i) => (free[i] > 0 ? (sideOf[i] < 2 ? 1 / sizes[sideOf[i]] : 0) : 1));
    const own = seen.map((total, c) =>
      share[c] < FULL_LEVERAGE ? total ** 2 / (1 - share[c]) : expected[c],
    );
    // Satterthwaite's degrees of freedom, for the part that a family shares and the rest.
    const ofFamily = 1 - ((1 - shared) * sum(apart)) / sum(expected) || 0;
    const ownDf = Math.min(fit.df, window);
    const terms = sum(expected) ** 2 / dot(expected, expected) || 1;
    const df = Math.min(ownDf, TAIL_DF * terms, 1 / (ofFamily ** 2 / familyDf + (1 - ofFamily) ** 2 / ownDf));
    return [{ error: Math.sqrt(Math.max(sum(expected), sum(own))), df }];
  });
  const reach = ({ error, df }: GapError): number => error * criticalT(Math.ceil(df));
  return errors.reduce((widest, each) => (reach(each) > reach(widest) ? each : widest));
}

/** The standard deviation about the curve at each model, from a window of neighbours. */
function localSpread(
  x: Float64Array,
  residuals: Float64Array,
  free: Float64Array,
): { spread: Float64Array; window: number } {
  const order = [...x.keys()].sort((i, j) => x[i] - x[j] || residuals[i] - residuals[j]);
  const window = Math.min(x.length, Math.max(FEWEST_NEIGHBOURS, Math.round(x.length / 5)));
  const [squares, df] = [[0], [0]];
  order.forEach((i, rank) => {
    squares.push(squares[rank] + residuals[i] ** 2);
    df.push(df[rank] + free[i]);
  });
  const spread = new Float64Array(x.length);
  order.forEach((i, rank) => {
    const from = clamp(rank - (window >> 1), 0, x.length - window);
    spread[i] = Math.sqrt((squares[from + window] - squares[from]) / (df[from + window] - df[from]));
  });
  return { spread, window };
}
