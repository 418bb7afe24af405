import { cholesky, solveLower, solveUpper } from './triangular';
import { affine, clamp, dot, mean, squaresAboutMean, standardised, unitRange } from './vectors';

export interface RegressorOptions {
  regressor: 'gam' | 'linear' | 'ridge';
  /** The penalty of the GAM or of ridge. With "gcv" each series gets the one that predicts it best. */
  lambda?: number | 'gcv';
}

export interface Smooth {
  /** Worked out at each call, as many fits are wanted only for their sum of squares. */
  fitted(): Float64Array;
  /** The sum of the squared residuals. */
  squaresLeft: number;
  /** The trace of the hat matrix. */
  edf: number;
}

/** Fits any number of series against one x, sharing the factorisation. */
export type Smoother = (y: Float64Array) => Smooth;

// pyGAM's LinearGAM(s(0)): 20 cubic B-splines on uniform knots, and a second-difference penalty.
const SPLINES = 20;
const INTERVALS = SPLINES - 3;
const DEFAULT_LAMBDA = 0.6;
/** Beyond these the system is singular in floating point, and the fit has long stopped changing. */
const SOLVABLE_LAMBDAS = [1e-8, 1e10] as const;
/** The grid of pyGAM's gridsearch(), and its weight on degrees of freedom in the GCV score. */
const GCV_LAMBDAS = Array.from({ length: 11 }, (_, i) => 10 ** (-3 + 0.6 * i));
const GCV_GAMMA = 1.4;
/** scikit-learn's Ridge(alpha=1) after a StandardScaler. */
const RIDGE_PENALTY = 1;

export function prepareSmoother(x: Float64Array, { regressor, lambda }: RegressorOptions): Smoother {
  const unit = unitRange(x);
  if (!unit.includes(1)) return lineSmoother(unit, Infinity);
  if (regressor === 'linear') return lineSmoother(unit, 0);
  const basis = regressor === 'gam' ? splineBasis(unit) : null;
  const withPenalty = (penalty?: number): Smoother =>
    basis
      ? splineSmoother(basis, clamp(penalty ?? DEFAULT_LAMBDA, ...SOLVABLE_LAMBDAS))
      : lineSmoother(unit, penalty ?? RIDGE_PENALTY);
  if (lambda !== 'gcv') return withPenalty(lambda);
  const candidates = GCV_LAMBDAS.map((penalty) => withPenalty(penalty));
  return (y) => bestByGcv(y, candidates);
}

function lineSmoother(x: Float64Array, penalty: number): Smoother {
  const direction = standardised(x);
  const shrinkage = x.length / (x.length + penalty);
  return (y) => {
    const along = dot(direction, y);
    return {
      fitted: () => affine(direction, shrinkage * along, mean(y)),
      squaresLeft: Math.max(0, squaresAboutMean(y) - shrinkage * (2 - shrinkage) * along ** 2),
      edf: 1 + shrinkage,
    };
  };
}

function bestByGcv(y: Float64Array, candidates: Smoother[]): Smooth {
  const fits = candidates.map((smoother) => smoother(y));
  const scores = fits.map(({ squaresLeft, edf }) => {
    const spare = y.length - GCV_GAMMA * edf;
    return spare > 0 ? squaresLeft / spare ** 2 : Infinity;
  });
  return fits[scores.lastIndexOf(Math.min(...scores))];
}

/** Only four splines touch a point, so a row is the index of the first and the four weights. */
interface SplineBasis {
  first: Uint8Array;
  weights: Float64Array;
  gram: number[][];
}

function splineBasis(unit: Float64Array): SplineBasis {
  const first = new Uint8Array(unit.length);
  const weights = new Float64Array(4 * unit.length);
  const gram = Array.from({ length: SPLINES }, () => new Array<number>(SPLINES).fill(0));
  for (let i = 0; i < unit.length; i++) {
    const start = (first[i] = Math.min(INTERVALS - 1, Math.floor(unit[i] * INTERVALS)));
    const t = unit[i] * INTERVALS - start;
    const s = 1 - t;
    weights[4 * i] = (s * s * s) / 6;
    weights[4 * i + 1] = (4 - 3 * t * t * (1 + s)) / 6;
    weights[4 * i + 2] = (4 - 3 * s * s * (1 + t)) / 6;
    weights[4 * i + 3] = (t * t * t) / 6;
    for (let j = 0; j < 4; j++) {
      for (let k = 0; k < 4; k++) gram[start + j][start + k] += weights[4 * i + j] * weights[4 * i + k];
    }
  }
  return { first, weights, gram };
}

function splineSmoother({ first, weights, gram }: SplineBasis, lambda: number): Smoother {
  const system = gram.map((row) => row.slice());
  const stencil = [1, -2, 1];
  for (let start = 0; start < SPLINES - 2; start++) {
    for (let j = 0; j < 3; j++)
      for (let k = 0; k < 3; k++) system[start + j][start + k] += lambda * stencil[j] * stencil[k];
  }
  const lower = cholesky(system);
  const solve = (b: number[]): number[] => solveUpper(lower, solveLower(lower, b));
  const edf = gram.reduce((trace, column, j) => trace + solve(column)[j], 0);
  return (y) => {
    const moments = new Array<number>(SPLINES).fill(0);
    for (let i = 0; i < y.length; i++) {
      const start = first[i];
      const value = y[i];
      moments[start] += weights[4 * i] * value;
      moments[start + 1] += weights[4 * i + 1] * value;
      moments[start + 2] += weights[4 * i + 2] * value;
      moments[start + 3] += weights[4 * i + 3] * value;
    }
    const coefficients = solve(moments);
    // |y - Bc|² = y'y - 2c'B'y + c'B'Bc, which needs no second pass over the rows.
    let squares = dot(y, y);
    for (let j = 0; j < SPLINES; j++) {
      let product = gram[j][j] * coefficients[j] - 2 * moments[j];
      for (let k = Math.max(0, j - 3); k < j; k++) product += 2 * gram[j][k] * coefficients[k];
      squares += coefficients[j] * product;
    }
    const curve = (): Float64Array => {
      const fitted = new Float64Array(first.length);
      for (let i = 0; i < first.length; i++) {
        const start = first[i];
        fitted[i] =
          weights[4 * i] * coefficients[start] +
          weights[4 * i + 1] * coefficients[start + 1] +
          weights[4 * i + 2] * coefficients[start + 2] +
          weights[4 * i + 3] * coefficients[start + 3];
      }
      return fitted;
    };
    return { fitted: curve, squaresLeft: Math.max(0, squares), edf };
  };
}
