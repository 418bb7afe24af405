// The fit that the test is made on. It takes out all that could fake a correlation between two sets.
import { adaptiveKnots, evenKnots, naturalSpline } from '../naturalSpline';
import { combined, constantBasis, extendBasis, residualsOn, type Basis } from '../projection';
import { cholesky, solveLower, solveUpper } from '../triangular';
import {
  addScaled,
  affine,
  clamp,
  dot,
  extent,
  squaresAboutMean,
  subtract,
  unitRange,
  laggedDot,
} from '../vectors';

/** In local standard deviations. It costs about 1% of efficiency on normal noise. */
const CLIP = 2.5;
/** Keeps a flat stretch, whose residuals are only the fit's error, from being blown up. */
const VARIANCE_FLOOR = 0.1;
/** The long-run curve's slope is itself off by about a tenth, so following this share counts as all. */
const FULLY_RELIABLE = 0.9;
/** The leak is an estimate, and one too small gives false verdicts. */
const LEAK_MARGIN = 1.25;
/** The variance that progress needs, as a share of the wobbles', to serve as an instrument. */
const LEAST_CLIMB = 0.25;

interface SerialFit {
  phi: number;
  /** The residuals, each less what the one before predicts. They are independent if phi is right. */
  innovations: Float64Array;
}

interface Innovations extends SerialFit {
  /**
   * The part of them that may be an in-domain change which the logged score missed through noise,
   * scaled so that the dot product of two sets' is the correlation that this would give them.
   */
  leak: Float64Array | null;
}

export interface SecondFit {
  /** A spline in the in-domain score alone, with knots that follow the data. */
  curve: Basis;
  /** The number of coefficients behind the innovations. */
  size: number;
  innovations(y: Float64Array): Innovations;
}

const PHIS = [-0.4, 0, 0.2, 0.4, 0.6, 0.75, 0.87, 0.97];

/** `mostNoise` bounds the variance that measuring gives x. */
export function prepareSecondFit(x: Float64Array, serial: boolean, mostNoise = Infinity): SecondFit {
  const n = x.length;
  const unit = unitRange(x);
  const knots = clamp(Math.round(Math.sqrt(n)), 2, 12);
  const curve = extendBasis(constantBasis(n), naturalSpline(unit, adaptiveKnots(unit, knots)));
  if (!serial) {
    const line = curve.slice(0, 2);
    const innovations = (y: Float64Array): Innovations => {
      const residuals = residualsOn(curve, y);
      return { innovations: steadied(residuals, varianceAlong(line, residuals)), phi: 0, leak: null };
    };
    return { curve, size: curve.length, innovations };
  }

  const [low, high] = extent(x);
  const progress = prepareProgress(unit, clamp(knots - 2, 2, 6), mostNoise / (high - low) / (high - low));
  const basis = extendBasis(curve, progress?.columns ?? []);
  const regress = prepareSerialRegression(basis, PHIS);
  return {
    curve,
    size: basis.length,
    innovations(y) {
      const { phi, innovations } = regress(y);
      const leak = progress && leakInto(innovations, phi, y, progress);
      return { innovations: steadied(innovations, varianceOverTime(innovations)), phi, leak };
    },
  };
}

/** The variance near each checkpoint: the moving mean of squares over a quarter of the run. */
function varianceOverTime(residuals: Float64Array): Float64Array {
  const n = residuals.length;
  const reach = Math.max(3, n >> 3);
  const running = new Float64Array(n + 1);
  for (let i = 0; i < n; i++) running[i + 1] = running[i] + residuals[i] * residuals[i];
  const variance = new Float64Array(n);
  for (let i = 0; i < n; i++) {
    const from = Math.max(0, i - reach);
    const to = Math.min(n, i + reach + 1);
    variance[i] = (running[to] - running[from]) / (to - from);
  }
  return variance;
}

/** The variance at each point, from a fit of the residuals' sizes on `basis`. */
function varianceAlong(basis: Basis, residuals: Float64Array): Float64Array {
  const sizes = residuals.slice();
  for (let i = 0; i < sizes.length; i++) sizes[i] = Math.abs(sizes[i]);
  const rest = residualsOn(basis, sizes);
  for (let i = 0; i < sizes.length; i++) sizes[i] = (Math.PI / 2) * Math.max(0, sizes[i] - rest[i]) ** 2;
  return sizes;
}

/** Residuals brought to a like size and clipped, so that no noisy stretch or wild point decides a test. */
function steadied(residuals: Float64Array, variance: Float64Array): Float64Array {
  const n = residuals.length;
  const floor = (VARIANCE_FLOOR * dot(residuals, residuals)) / n || 1;
  const result = new Float64Array(n);
  for (let i = 0; i < n; i++) result[i] = clamp(residuals[i] / Math.sqrt(variance[i] + floor), -CLIP, CLIP);
  return result;
}

/** Training progress: the in-domain score smoothed over checkpoints. */
interface Progress {
  columns: Float64Array[];
  /** A basis for a stiff curve in progress, and how far each column moves when given the logged score. */
  trend: Basis;
  moves: Basis;
  /** The score's departures from progress, and the most variance that measuring can give them. */
  wobble: Float64Array;
  mostNoise: number;
}

function prepareProgress(unit: Float64Array, knots: number, mostNoise: number): Progress | null {
  const n = unit.length;
  // Scores move fastest at the start, so time runs on a square-root scale.
  const time = unit.map((_, i) => Math.sqrt((i + 1) / n));
  const overTime = extendBasis(constantBasis(n), naturalSpline(unitRange(time), evenKnots(knots + 1)));
  const wobble = residualsOn(overTime, unit);
  const smoothed = subtract(unit, wobble);
  const [low, high] = extent(smoothed);
  if (high - low < 1e-6) return null;
  const progress = unitRange(smoothed);
  const logged = affine(unit, 1 / (high - low), -low / (high - low));

  const stiff = evenKnots(Math.min(knots, 4));
  const atLogged = naturalSpline(logged, stiff);
  const trend = constantBasis(n);
  const moves: Basis = [new Float64Array(n)];
  naturalSpline(progress, stiff).forEach((column, j) => {
    const extended = extendBasis(trend, [column]);
    if (extended.length === trend.length) return;
    // The same steps that made the column orthonormal, applied to its move.
    const move = subtract(atLogged[j], column);
    trend.forEach((earlier, k) => addScaled(move, moves[k], -dot(earlier, column)));
    const added = extended[trend.length];
    trend.push(added);
    moves.push(affine(move, 1 / dot(added, column)));
  });
  // A score that only wobbles has no long-run curve, and so nothing to tell its noise by.
  const climbs = squaresAboutMean(smoothed) > LEAST_CLIMB * dot(wobble, wobble);
  const columns = naturalSpline(progress, adaptiveKnots(progress, knots));
  return { columns, trend, moves, wobble, mostNoise: climbs ? mostNoise : 0 };
}

/**
 * Errors in variables, with progress as the instrument. The long-run curve says how a set would follow
 * the in-domain score's wobbles if they were all real. The share that it does follow is their
 * reliability, and a regression on wobbles of reliability R leaves R(1 - R) of their variance behind.
 */
function leakInto(
  values: Float64Array,
  phi: number,
  y: Float64Array,
  progress: Progress,
): Float64Array | null {
  if (progress.mostNoise === 0) return null;
  const shares = progress.trend.map((column) => dot(column, y));
  const wobble = whiten(combined(progress.moves, shares), phi);
  const squares = dot(wobble, wobble);
  const left = dot(values, values);
  if (!(squares > 1e-12 * left)) return null;
  const followed = dot(wobble, whiten(residualsOn(progress.trend, y), phi)) / squares;
  const reliability = clamp(followed / FULLY_RELIABLE, leastReliability(progress, phi), 1);
  const share = Math.min(1, (LEAK_MARGIN * reliability * (1 - reliability) * squares) / left);
  return affine(wobble, Math.sqrt(share / squares));
}

/** What is left of the wobbles if measuring is as noisy as the set's size allows. */
function leastReliability({ wobble, mostNoise }: Progress, phi: number): number {
  if (mostNoise === Infinity) return 0;
  const whitened = whiten(wobble, phi);
  return Math.max(0, 1 - (mostNoise * (1 + phi * phi) * wobble.length) / dot(whitened, whitened));
}

/**
 * Prepares generalised least squares on `basis` with AR(1) errors. Each series gets the best of `phis` by
 * restricted likelihood, which unlike the plain one allows for what the fit takes from the noise.
 *
 * The errors' inverse covariance is I - phi·N + phi²·J, where N sums a row's neighbours and J drops the
 * two ends. So a few products, taken once, serve every phi, and nothing is n × n.
 */
export function prepareSerialRegression(basis: Basis, phis: number[]): (y: Float64Array) => SerialFit {
  const n = basis[0].length;
  // The basis's products with v under that matrix, less a multiple of those under I, for any phi.
  const momentsOf = (v: Float64Array): ((phi: number) => number[]) => {
    const summed = new Float64Array(n);
    summed.set(v.subarray(1));
    addScaled(summed.subarray(1), v, 1);
    const neighbours = basis.map((column) => dot(column, summed));
    const atEnds = basis.map((column) => column[0] * v[0] + column[n - 1] * v[n - 1]);
    return (phi) => neighbours.map((product, j) => -phi * (product + phi * atEnds[j]));
  };
  const columns = basis.map(momentsOf);
  const models = phis.map((phi) => {
    const system = columns.map((moments) => moments(phi));
    system.forEach((row, j) => (row[j] += 1 + phi * phi));
    const lower = cholesky(system);
    const logScale = lower.reduce((total, row, j) => total - Math.log(row[j]), Math.log(1 - phi * phi) / 2);
    return { phi, lower, logScale };
  });

  return (y) => {
    const residuals = residualsOn(basis, y);
    const moments = momentsOf(residuals);
    const [squares, lagged] = [dot(residuals, residuals), laggedDot(residuals, 1)];
    const innerSquares = squares - residuals[0] ** 2 - residuals[n - 1] ** 2;
    const fits = models.map(({ phi, lower, logScale }) => {
      const half = solveLower(lower, moments(phi));
      const whitened = squares - 2 * phi * lagged + phi * phi * innerSquares;
      const left = half.reduce((rest, share) => rest - share * share, whitened);
      const logLikelihood = logScale - ((n - basis.length) / 2) * Math.log(Math.max(left, 1e-300));
      return { phi, lower, half, logLikelihood };
    });
    const { phi, lower, half } = fits.reduce((a, b) => (b.logLikelihood > a.logLikelihood ? b : a));
    solveUpper(lower, half).forEach((shift, j) => addScaled(residuals, basis[j], -shift));
    return { phi, innovations: whiten(residuals, phi) };
  };
}

/** The Prais-Winsten transform, which turns AR(1) noise into independent noise of one variance. */
function whiten(values: Float64Array, phi: number): Float64Array {
  const result = new Float64Array(values.length);
  for (let i = 1; i < values.length; i++) result[i] = values[i] - phi * values[i - 1];
  result[0] = Math.sqrt(1 - phi * phi) * values[0];
  return result;
}
