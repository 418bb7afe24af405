// A general level is a mean of a few noisy sets. Where it happens to read low, every set seems to beat it,
// so controlling for it makes unrelated sets agree.
import { risingRows } from '../risingRows';
import type { Smooth, Smoother } from '../smoother';
import { clamp, dot, squaresAboutMean } from '../vectors';

/** The correlation of a set's residuals with the level's noise. Two sets' product is what they owe to it. */
export type Loading = (curve: Smooth, residuals: Float64Array) => number;

/** The level is never taken to be more than half noise, nor a set's residuals more than this much. */
const LEAST_RELIABILITY = 0.5;
const MOST_LOADING = Math.sqrt(0.7);

/** The scatter of the parts about their own mean gives that mean's error. A lone part is taken to be as noisy as the set. */
export function measureLevelNoise(
  level: Float64Array,
  parts: readonly Float64Array[],
  rows: Int32Array,
  smoother: Smoother,
): Loading {
  const n = level.length;
  let scatter = 0;
  const values = new Float64Array(n);
  for (const part of parts) {
    // The level stands in where a part is blank.
    for (let at = 0; at < n; at++) values[at] = Number.isFinite(part[rows[at]]) ? part[rows[at]] : level[at];
    const { squaresLeft, edf } = smoother(values);
    scatter += squaresLeft / Math.max(1, n - edf);
  }
  const spread = squaresAboutMean(level) / (n - 1);
  const isLone = parts.length === 1;
  const seen = isLone ? Infinity : scatter / (parts.length * (parts.length - 1));
  const noise = Math.min(seen, (1 - LEAST_RELIABILITY) * spread);
  const most = isLone ? Math.SQRT1_2 : MOST_LOADING;
  // Noise also flattens the fitted slope, by the level's reliability.
  const size = noise > 0 ? Math.sqrt(noise / (1 - noise / spread)) : 0;
  const rising = risingRows(level);
  return ({ fitted, edf }, residuals) => {
    const own = Math.sqrt(dot(residuals, residuals) / Math.max(1, n - edf));
    return own > 0 ? clamp((size * meanSlope(level, fitted(), rising)) / own, -most, most) : 0;
  };
}

/** The curve's slope where the rows lie: each row's is taken over the half of the rows around it. */
function meanSlope(x: Float64Array, fitted: Float64Array, rising: Int32Array): number {
  const reach = Math.ceil(rising.length / 4);
  let total = 0;
  for (let at = 0; at < rising.length; at++) {
    const from = rising[Math.max(0, at - reach)];
    const to = rising[Math.min(rising.length - 1, at + reach)];
    if (x[to] > x[from]) total += (fitted[to] - fitted[from]) / (x[to] - x[from]);
  }
  return total / rising.length;
}
