import { adaptiveKnots, evenKnots, naturalSpline, splineRange } from './naturalSpline';
import { varianceAlong, varianceOverTime, steadied } from './noise';
import { type Basis, constantBasis, extendBasis, residualsOn } from './projection';
import { prepareSerialRegression, whiten } from './serialRegression';
import { addScaled, affine, clamp, dot, extent, subtract, unitRange } from './vectors';

/** A series with everything taken out that could fake a correlation. The test is made on this. */
export interface Innovations {
  values: Float64Array;
  phi: number;
  /**
   * The part of the values that may be an in-domain change which the logged score missed through noise,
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

export function prepareSecondFit(x: Float64Array, serial: boolean): SecondFit {
  const n = x.length;
  const unit = splineRange(x);
  const knots = clamp(Math.round(Math.sqrt(n)), 2, 12);
  const curve = extendBasis(constantBasis(n), naturalSpline(unit, adaptiveKnots(unit, knots)));
  if (!serial) {
    const line = curve.slice(0, 2);
    const innovations = (y: Float64Array): Innovations => {
      const residuals = residualsOn(curve, y);
      return { values: steadied(residuals, varianceAlong(line, residuals)), phi: 0, leak: null };
    };
    return { curve, size: curve.length, innovations };
  }

  const progress = prepareProgress(unit, clamp(knots - 2, 2, 6));
  const basis = extendBasis(curve, progress?.columns ?? []);
  const regress = prepareSerialRegression(basis, PHIS);
  return {
    curve,
    size: basis.length,
    innovations(y) {
      const { phi, innovations } = regress(y);
      const leak = progress && leakInto(innovations, phi, y, progress);
      return { values: steadied(innovations, varianceOverTime(innovations)), phi, leak };
    },
  };
}

/** Training progress: the in-domain score smoothed over checkpoints. */
interface Progress {
  columns: Float64Array[];
  /** A basis for a stiff curve in progress, and how far each column moves when given the logged score. */
  trend: Basis;
  moves: Basis;
}

function prepareProgress(unit: Float64Array, knots: number): Progress | null {
  const n = unit.length;
  // Scores move fastest at the start, so time runs on a square-root scale.
  const time = unit.map((_, i) => Math.sqrt((i + 1) / n));
  const overTime = extendBasis(constantBasis(n), naturalSpline(unitRange(time), evenKnots(knots + 1)));
  const smoothed = subtract(unit, residualsOn(overTime, unit));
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
  return { columns: naturalSpline(progress, adaptiveKnots(progress, knots)), trend, moves };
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
  const expected = new Float64Array(y.length);
  progress.trend.forEach((column, j) => addScaled(expected, progress.moves[j], dot(column, y)));
  const wobble = whiten(expected, phi);
  const squares = dot(wobble, wobble);
  const left = dot(values, values);
  if (!(squares > 1e-12 * left)) return null;
  const reliability = clamp(dot(wobble, whiten(residualsOn(progress.trend, y), phi)) / squares, 0, 1);
  const share = Math.min(1, (reliability * (1 - reliability) * squares) / left);
  return affine(wobble, Math.sqrt(share / squares));
}
