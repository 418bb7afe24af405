import { ALPHA, normalQuantile } from './distributions';
import { lateJitter } from './jitter';
import { mean, median } from './vectors';

/** One model's scores on one set: a series for each seed, in step order. */
export type SeedCurves = readonly Float64Array[];

/**
 * How many last checkpoints can be averaged, up to `most`: the longest window whose mean is within noise of every
 * shorter window's (Lepski's method), and lags a clear trend by no more than one checkpoint's jitter, for each model on
 * each set. So it shrinks where a run still climbs or a gain comes late. `sets` has each set's models.
 */
export function endWindow(sets: readonly (readonly SeedCurves[])[], most: number): number {
  const cells = sets.flatMap((models) => {
    const jitters = models.map(lateJitter);
    const usual = median(jitters);
    return models.map((curves, at) => ({
      jitter: Math.max(usual, jitters[at]),
      error: Math.max(usual, jitters[at]) / Math.sqrt(curves.length),
      ...tailOf(curves, 2 * most),
    }));
  });
  const bar = normalQuantile(1 - ALPHA / 2 / (cells.length * most));
  const isLevel = (window: number): boolean =>
    cells.every(({ jitter, error, scores, means }) => {
      // A steady climb shows better in a longer stretch than in the window itself.
      const { slope, spread } = slopeOf(scores, 2 * window);
      const lag = (Math.abs(slope) * (window - 1)) / 2;
      if (lag > jitter && Math.abs(slope) * spread > bar * error) return false;
      // Halving keeps this quick for a run of thousands of checkpoints.
      for (let shorter = window >> 1; shorter >= 1; shorter >>= 1) {
        const gap = Math.abs(means[window] - means[shorter]);
        if (gap > bar * error * Math.sqrt(1 / shorter - 1 / window) + 1e-12) return false;
      }
      return true;
    });
  let window = 1;
  while (window < most && isLevel(window + 1)) window++;
  return window;
}

/** The last checkpoints' means over the seeds, the latest first. Entry k of `means` is the mean of the first k. */
function tailOf(curves: SeedCurves, length: number): { scores: number[]; means: number[] } {
  const scores = Array.from({ length }, (_, back) =>
    mean(curves.map((curve) => curve[Math.max(0, curve.length - 1 - back)])),
  );
  let total = 0;
  return { scores, means: [NaN, ...scores.map((score, at) => (total += score) / (at + 1))] };
}

/** The least-squares slope of the first scores, and by how much it divides their error. */
function slopeOf(scores: readonly number[], length: number): { slope: number; spread: number } {
  const squares = (length * (length ** 2 - 1)) / 12;
  let products = 0;
  for (let at = 0; at < length; at++) products += (at - (length - 1) / 2) * scores[at];
  return { slope: products / squares, spread: Math.sqrt(squares) };
}
