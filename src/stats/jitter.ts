// How much a score varies from one checkpoint to the next for no reason, and what stands out from that.
import { chiSquareTail } from './distributions';
import { isConstant, mean, squaresAboutMean } from './vectors';

/** The variance about a smooth trend, from second differences (Gasser, Sroka and Jennen-Steinmetz 1986). */
export function jitterVariance(scores: Float64Array): number {
  let squares = 0;
  for (let i = 2; i < scores.length; i++) squares += (scores[i] - 2 * scores[i - 1] + scores[i - 2]) ** 2;
  return squares / (scores.length - 2) / 6;
}

/** A checkpoint is picked late in a run, so noise is taken from there. */
export const laterHalf = (scores: Float64Array): Float64Array =>
  scores.subarray(-Math.max(4, scores.length >> 1));

/** The standard deviation of a late checkpoint about its run's trend, over some seeds. 0 if they are too short. */
export function lateJitter(seeds: readonly Float64Array[]): number {
  const known = seeds.filter(({ length }) => length > 2);
  return Math.sqrt(mean(known.map((scores) => jitterVariance(laterHalf(scores))))) || 0;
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
