import jStat from 'jstat';
import { ALPHA, normalQuantile } from './distributions';
import { clamp, mean, sum } from './vectors';

/** The filled cells of a confusion matrix: `counts[i]` examples of class `labels[i]` were called `predicted[i]`. */
interface ConfusionCells {
  labels: ArrayLike<number>;
  predicted: ArrayLike<number>;
  counts: ArrayLike<number>;
}

/** A ratio with nothing to divide by is 0, as in scikit-learn. */
interface ClassScore {
  /** The class's number in the matrix. */
  index: number;
  support: number;
  predicted: number;
  recall: number;
  precision: number;
  f1: number;
}

interface ClassScores {
  labelled: number;
  accuracy: number;
  /** Wilson's 95% interval. */
  accuracyCi: [number, number];
  /** Over the classes that have examples: scikit-learn's `balanced_accuracy_score`. */
  balancedAccuracy: number;
  balancedCi: [number, number];
  classes: ClassScore[];
}

const Z = normalQuantile(1 - ALPHA / 2);

function wilson(share: number, n: number): [number, number] {
  const centre = (n * share + Z ** 2 / 2) / (n + Z ** 2);
  const margin = (Z * Math.sqrt(n * share * (1 - share) + Z ** 2 / 4)) / (n + Z ** 2);
  return [clamp(centre - margin, 0, 1), clamp(centre + margin, 0, 1)];
}

/** The matrix must hold at least one example. */
export function classScores({ labels, predicted, counts }: ConfusionCells, classCount: number): ClassScores {
  const [support, called, hits] = [0, 1, 2].map(() => new Float64Array(classCount));
  for (let cell = 0; cell < counts.length; cell++) {
    support[labels[cell]] += counts[cell];
    called[predicted[cell]] += counts[cell];
    if (labels[cell] === predicted[cell]) hits[labels[cell]] += counts[cell];
  }
  const classes = [...support.keys()]
    .filter((index) => support[index] + called[index] > 0)
    .map((index) => ({
      index,
      support: support[index],
      predicted: called[index],
      recall: hits[index] / Math.max(1, support[index]),
      precision: hits[index] / Math.max(1, called[index]),
      f1: (2 * hits[index]) / (support[index] + called[index]),
    }));
  const present = classes.filter((score) => score.support > 0);
  const labelled = sum(support);
  const accuracy = sum(hits) / labelled;
  const balancedAccuracy = mean(present.map(({ recall }) => recall));
  // One added hit and miss a class, or a class with one example would seem to be known exactly.
  const variances = present.map(({ index, support: n }) => {
    const recall = (hits[index] + 1) / (n + 2);
    return (recall * (1 - recall)) / n;
  });
  const margin = (Z * Math.sqrt(sum(variances))) / present.length;
  return {
    labelled,
    accuracy,
    accuracyCi: wilson(accuracy, labelled),
    balancedAccuracy,
    balancedCi: [clamp(balancedAccuracy - margin, 0, 1), clamp(balancedAccuracy + margin, 0, 1)],
    classes,
  };
}

type Reordering = { swaps: { label: number; answer: number }[]; accuracy: number };

/**
 * Each label's usual prediction, if those are the labels in another order and would make the model mostly right, by a
 * sign test at three standard errors. A hard set scatters the predictions or sends them to one class, but seldom swaps.
 */
export function otherOrder({ labels, predicted, counts }: ConfusionCells): Reordering | null {
  const cells = Array.from(counts, (n, at) => ({ label: labels[at], answer: predicted[at], n }));
  const total = (some: typeof cells): number => sum(some.map(({ n }) => n));
  const usual = new Map(cells.sort((a, b) => a.n - b.n).map((cell) => [cell.label, cell]));
  const chosen = [...usual.values()];
  const answers = new Set(chosen.map(({ answer }) => answer));
  if (!chosen.every(({ label }) => answers.has(label))) return null;
  const swaps = chosen.filter(({ label, answer }) => label !== answer);
  const lost = cells.filter((cell) => cell.label === cell.answer && usual.get(cell.label) !== cell);
  const [wins, losses, accuracy] = [total(swaps), total(lost), total(chosen) / total(cells)];
  return accuracy >= 2 / 3 && wins - losses > 3 * Math.sqrt(wins + losses) ? { swaps, accuracy } : null;
}

/** Examples whose confidence falls in one range: how many, how many were right, and their confidences' sum. */
interface ConfidenceBin {
  examples: number;
  correct: number;
  confidence: number;
}

/** The mean absolute deviation of a bin's binomial count, were its confidence right (de Moivre's formula). */
function gapByChance({ examples: n, confidence }: ConfidenceBin): number {
  const [p, k] = [confidence / n, Math.floor(confidence) + 1];
  if (k > n) return 0;
  return 2 * k * Math.exp(jStat.combinationln(n, k) + k * Math.log(p) + (n - k + 1) * Math.log1p(-p));
}

/** The expected calibration error (Guo et al. 2017), and what a perfectly calibrated model would show by chance. */
export function calibrationOf(bins: ConfidenceBin[]): Record<`calibration${'Error' | 'Floor'}`, number> {
  const n = sum(bins.map(({ examples }) => examples));
  const gaps = bins.map(({ correct, confidence }) => Math.abs(correct - confidence));
  return { calibrationError: sum(gaps) / n, calibrationFloor: sum(bins.map(gapByChance)) / n };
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
