import { sum } from '../vectors';

/** Examples whose confidence falls in one range: how many, how many were right, and their confidences' sum. */
interface ConfidenceBin {
  examples: number;
  correct: number;
  confidence: number;
}

/** The expected calibration error (Guo et al. 2017). */
export function calibrationError(bins: readonly ConfidenceBin[]): number {
  const gaps = bins.map(({ correct, confidence }) => Math.abs(correct - confidence));
  return sum(gaps) / sum(bins.map(({ examples }) => examples));
}

/** Past this many points, ties at the threshold would decide the estimate. */
const MOST_TIED = 0.02;

/**
 * Average thresholded confidence (Garg et al. 2022). `source` and `target` are ascending, evenly spaced samples
 * of two sets' confidences. Null when the source's confidences are too coarse to give its own accuracy back.
 */
export function thresholdedConfidence(
  source: ArrayLike<number>,
  sourceAccuracy: number,
  target: ArrayLike<number>,
): number | null {
  const threshold = source[Math.round((1 - sourceAccuracy) * source.length)] ?? Infinity;
  const shareAtOrOver = (values: ArrayLike<number>): number =>
    Array.from(values).filter((value) => value >= threshold).length / values.length;
  return shareAtOrOver(source) - sourceAccuracy > MOST_TIED ? null : shareAtOrOver(target);
}
