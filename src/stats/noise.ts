import { clamp, dot, laggedDot } from './vectors';

const LAGS = 6;
/** In local standard deviations. It costs about 1% of efficiency on normal noise. */
const CLIP = 2.5;

/** How a series of residuals departs from independent noise of one size. */
export interface NoiseProfile {
  autocorrelations: Float64Array;
  /** The variance near each point, as a multiple of the mean variance. */
  localVariance: Float64Array;
}

export function profileNoise(residuals: Float64Array, serial: boolean): NoiseProfile {
  const squares = dot(residuals, residuals) || 1;
  const autocorrelations = new Float64Array(serial ? Math.min(LAGS, residuals.length >> 2) : 0);
  for (let lag = 1; lag <= autocorrelations.length; lag++) {
    autocorrelations[lag - 1] = laggedDot(residuals, residuals, lag) / squares;
  }
  return { autocorrelations, localVariance: localVariance(residuals, serial ? windowOf(residuals) : 0) };
}

function windowOf(residuals: Float64Array): number {
  return Math.max(3, residuals.length >> 3);
}

/** The moving mean of squares over `reach` points each way, as a multiple of the overall mean. */
function localVariance(residuals: Float64Array, reach: number): Float64Array {
  const n = residuals.length;
  const running = new Float64Array(n + 1);
  for (let i = 0; i < n; i++) running[i + 1] = running[i] + residuals[i] * residuals[i];
  const overall = running[n] / n || 1;
  const result = new Float64Array(n);
  for (let i = 0; i < n; i++) {
    const from = i > reach ? i - reach : 0;
    const to = i + reach < n ? i + reach + 1 : n;
    result[i] = (running[to] - running[from]) / (to - from) / overall;
  }
  return result;
}

/** Residuals brought to a like size and clipped, so that no noisy stretch or wild point decides a test. */
export function steadied(residuals: Float64Array, serial: boolean): Float64Array {
  const n = residuals.length;
  const variance = localVariance(residuals, serial ? windowOf(residuals) : n);
  const overall = dot(residuals, residuals) / n || 1;
  const result = new Float64Array(n);
  // The floor keeps a flat stretch, whose residuals are only the fit's error, from being blown up.
  for (let i = 0; i < n; i++) {
    result[i] = clamp(residuals[i] / Math.sqrt(overall * (variance[i] + 0.1)), -CLIP, CLIP);
  }
  return result;
}

/** How much serial correlation raises the variance of a correlation (Bartlett 1935). */
export function serialInflation(a: NoiseProfile, b: NoiseProfile): number {
  return Math.max(1, 1 + 2 * dot(a.autocorrelations, b.autocorrelations));
}

/** How much it raises that variance when both series are noisy in the same places. */
export function spreadInflation(a: NoiseProfile, b: NoiseProfile): number {
  return Math.max(1, dot(a.localVariance, b.localVariance) / a.localVariance.length);
}
