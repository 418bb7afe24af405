// How much a score varies from one checkpoint to the next for no reason, and what stands out from that.
import { ALPHA, chiSquareTail, normalQuantile } from './distributions';
import { isConstant, mean, median, squaresAboutMean } from './vectors';

/** The variance about a smooth trend, from second differences (Gasser, Sroka and Jennen-Steinmetz 1986). */
export function jitterVariance(scores: Float64Array): number {
  let squares = 0;
  for (let i = 2; i < scores.length; i++) squares += (scores[i] - 2 * scores[i - 1] + scores[i - 2]) ** 2;
  return squares / (scores.length - 2) / 6;
}

/** Noise of over twice the curve's own jitter is not believed. */
const MOST_OVER_JITTER = 4;

/** With fewer scores, a jitter that is low by luck would pass for a change: 18% of the time with three. */
const FEWEST_FOR_SMOOTHNESS = 8;

/**
 * The p-value of "these scores are one level plus sampling noise of this variance". Checkpoints are scored on the same
 * examples, so a smooth curve can show a real change that is far smaller than that noise.
 */
export function movementP(scores: Float64Array, variance: number): number {
  if (isConstant(scores)) return 1;
  const bound = scores.length < FEWEST_FOR_SMOOTHNESS ? Infinity : MOST_OVER_JITTER * jitterVariance(scores);
  const noise = Math.min(variance, bound);
  return noise > 0 ? chiSquareTail(squaresAboutMean(scores) / noise, scores.length - 1) : 0;
}

/** A curve's latest moving mean, beside its best earlier one. */
export interface Fall {
  /** The position of the highest score under the best earlier mean. */
  peakAt: number;
  /** How many scores each mean takes. */
  window: number;
  peak: number;
  latest: number;
  /** The fall is too large for the curve's jitter. */
  isClear: boolean;
}

/** With fewer, the jitter is too poorly known. */
export const FEWEST_FOR_A_FALL = 10;
const WINDOW_SHARE = 0.2;
/** The best of many means is high by luck, and neighbouring scores err alike, so the usual two errors are too few. */
const ERRORS = 3.5;

/** Higher must be better. Null for a curve that is too short to tell. */
export function fallOf(scores: Float64Array): Fall | null {
  const { length } = scores;
  if (length < FEWEST_FOR_A_FALL) return null;
  const window = Math.round(WINDOW_SHARE * length);
  const sums = new Float64Array(length + 1);
  for (let at = 0; at < length; at++) sums[at + 1] = sums[at] + scores[at];
  const meanFrom = (start: number): number => (sums[start + window] - sums[start]) / window;
  let best = 0;
  for (let start = 1; start < length - window; start++) if (meanFrom(start) > meanFrom(best)) best = start;
  let peakAt = best;
  for (let at = best; at < best + window; at++) if (scores[at] > scores[peakAt]) peakAt = at;
  const [peak, latest] = [meanFrom(best), meanFrom(length - window)];
  // All but the first climb counts: a peak may lie where the learning rate, and so the jitter, was higher than at the end.
  const error = Math.sqrt((2 * jitterVariance(scores.subarray(Math.min(best, window)))) / window);
  return { peakAt, window, peak, latest, isClear: peak - latest > ERRORS * error };
}

/** One model's scores on one set: a series for each seed, in step order. */
export type SeedCurves = readonly Float64Array[];

/** The median absolute difference of two standard normal values. */
const MEDIAN_STEP = 0.9539;
/** This many of a run's last steps give its jitter to within an eighth, and more are slow to sort. */
const MOST_STEPS = 100;

/**
 * The standard deviation of a late checkpoint about its run's trend, from the median step. `jitterVariance` would count
 * a lone spike, and so let a window stretch back over a climb.
 */
export function robustJitter(curves: SeedCurves): number {
  const steps: number[] = [];
  for (const curve of curves) {
    const first = Math.max((curve.length >> 1) + 1, curve.length - MOST_STEPS);
    for (let at = first; at < curve.length; at++) steps.push(curve[at] - curve[at - 1]);
  }
  const trend = median(steps);
  return median(steps.map((step) => Math.abs(step - trend))) / MEDIAN_STEP || 0;
}

/**
 * How many last checkpoints can be averaged, up to `most`: the longest window whose mean is within noise of every
 * shorter window's (Lepski's method), and lags a clear trend by no more than one checkpoint's jitter, for each model on
 * each set. So it shrinks where a run still climbs or a gain comes late. `sets` has each set's models.
 */
export function endWindow(sets: readonly (readonly SeedCurves[])[], most: number): number {
  const cells = sets.flatMap((models) => {
    const jitters = models.map(robustJitter);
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
