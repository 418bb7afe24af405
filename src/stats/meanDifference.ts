import { tTest } from './distributions';
import { isConstant, mean, median, sum, varianceOfMean } from './vectors';

/** The scores of one model's seeds. */
export interface Summary {
  n: number;
  mean: number;
  /** The sample standard deviation. Null for one seed. */
  sd: number | null;
}

/** An estimated variance, with its degrees of freedom. */
export interface Variance {
  variance: number;
  df: number;
}

/** Enough for Student's t to be the normal curve. */
export const LARGE_DF = 1000;
/** Methods differ in how their seeds scatter, so the others never count for more than five seeds of the two sides. */
const MOST_BORROWED_DF = 4;
/** One unstable method must not hide every other difference. Three seeds pass this by chance 1 time in 1,000. */
const MOST_OVER_MEDIAN = 10;
/** Scores are often logged in single precision, so scatter below this share of their size is a tie. */
const ROUNDING = 2e-7;

/** `size` is that of the scores which the values were worked out from. */
export function summarise(values: readonly number[], size?: number): Summary {
  const n = values.length;
  const centre = mean(values);
  const squares = values.reduce((total, value) => total + (value - centre) * (value - centre), 0);
  const sd = Math.sqrt(squares / (n - 1));
  return { n, mean: centre, sd: n < 2 ? null : sd < ROUNDING * Math.abs(size ?? centre) ? 0 : sd };
}

/** Gives the mean seed variance of all but the two models that are being compared. */
export function lenderOf(models: readonly Summary[]): (a: Summary, b: Summary) => Variance {
  const scattered = models.filter(({ sd }) => sd);
  const cap = MOST_OVER_MEDIAN * median(scattered.map(({ sd }) => (sd ?? 0) ** 2));
  const lenders = new Set(scattered);
  const varianceOf = (model: Summary): number =>
    lenders.has(model) ? Math.min(cap, (model.sd ?? 0) ** 2) : 0;
  const dfOf = (model: Summary): number => (lenders.has(model) ? model.n - 1 : 0);
  const [total, totalDf] = [sum(scattered.map(varianceOf)), sum(scattered.map(dfOf))];
  return (a, b) => {
    const others = lenders.size - Number(lenders.has(a)) - Number(lenders.has(b));
    if (others === 0) return { variance: 0, df: 0 };
    return {
      variance: (total - (varianceOf(a) + varianceOf(b))) / others,
      df: Math.min(MOST_BORROWED_DF, totalDf - dfOf(a) - dfOf(b)),
    };
  };
}

const squaresOf = ({ n, sd }: Summary): number => (n - 1) * (sd ?? 0) ** 2;

/**
 * The variance of a difference of two means, with the seeds' variance pooled and moderated by a borrowed one
 * (Smyth 2004). Null where nothing shows how seeds scatter.
 */
export function moderatedVariance(a: Summary, b: Summary, borrowed: Variance): Variance | null {
  const ofA = squaresOf(a);
  const ofB = squaresOf(b);
  const lent = borrowed.df * borrowed.variance;
  const df = a.n + b.n - 2 + borrowed.df;
  const pooled = ((ofA + ofB + lent) / df) * (1 / a.n + 1 / b.n);
  if (!(pooled > 0)) return null;
  // Pooling understates the error when the side with fewer seeds scatters more.
  if (Math.min(a.n, b.n) === 1 || a.n === b.n) return { variance: pooled, df };
  const own = ({ n }: Summary, squares: number): Variance => ({
    variance: (squares + lent) / (n - 1 + borrowed.df) / n,
    df: n - 1 + borrowed.df,
  });
  const separate = sumOfVariances([own(a, ofA), own(b, ofB)]);
  return separate.variance > pooled ? separate : { variance: pooled, df };
}

/** The variance of a sum of independent parts, with Satterthwaite's degrees of freedom rounded down. */
export function sumOfVariances(parts: readonly Variance[]): Variance {
  const variance = sum(parts.map((part) => part.variance));
  const df = variance ** 2 / sum(parts.map((part) => part.variance ** 2 / part.df));
  return { variance, df: Math.max(1, Math.min(LARGE_DF, Math.floor(df + 1e-9) || 1)) };
}

/** The variance of a share of `size` examples. One made-up hit and miss keep it above zero (Agresti and Caffo 2000). */
export function binomialVariance(share: number, size: number): number {
  const adjusted = (share * size + 1) / (size + 2);
  return (adjusted * (1 - adjusted)) / (size + 2);
}

export interface SeedMean {
  mean: number;
  /** Student's 95% interval. Null for one seed, or seeds that all score the same: that is no sign of certainty. */
  ci: [number, number] | null;
  seeds: number;
}

export interface MeanDifference {
  difference: number;
  /** Null where nothing shows the noise. */
  ci: [number, number] | null;
  p: number | null;
}

/** Takes one value or more. */
export function meanOverSeeds(values: readonly number[]): SeedMean {
  const [centre, seeds] = [mean(values), values.length];
  const ci = isConstant(values) ? null : tTest(centre, Math.sqrt(varianceOfMean(values)), seeds - 1).ci;
  return { mean: centre, ci, seeds };
}

/** The mean of `a` less that of `b`, by Welch's test: runs that share a seed's number are still separate runs. */
export function differenceOverSeeds(a: readonly number[], b: readonly number[]): MeanDifference {
  const difference = mean(a) - mean(b);
  if (a.length < 2 || b.length < 2 || (isConstant(a) && isConstant(b)))
    return { difference, ci: null, p: null };
  const [ofA, ofB] = [varianceOfMean(a), varianceOfMean(b)];

  const df = (ofA + ofB) ** 2 / (ofA ** 2 / (a.length - 1) + ofB ** 2 / (b.length - 1));
  return { difference, ...tTest(difference, Math.sqrt(ofA + ofB), df) };
}

/** One set's differences between two models, an entry for each question. */
interface Gaps {
  gaps: Float64Array;
  /** The set's share of the whole. The shares sum to 1. */
  weight: number;
  /** Questions with one label, in any of the sets, are one cluster. Without labels each is its own. */
  clusters?: ArrayLike<number | string>;
}

/** With fewer clusters that differ, Student's t is too sure: four wins and no loss would give p < 0.05. */
const FEWEST_DIFFERING = 10;

/**
 * The mean difference, with its variance from drawing the questions: a paired t test, with the cluster-robust error
 * where there are clusters. Where few differ, one made-up disagreement each way is added. It is as large as the
 * largest real one, or with none `fullScale`. Null where nothing shows the noise.
 */
export function pairedDifference(
  sets: readonly Gaps[],
  fullScale = 0,
): (Variance & { difference: number }) | null {
  const difference = sum(sets.map(({ gaps, weight }) => weight * mean(gaps)));
  const totals = new Map<number | string, { residual: number; differs: boolean }>();
  let [count, differing, squares, largest, questions] = [0, 0, 0, 0, 0];
  const add = (residual: number, differs: boolean): void => {
    count++;
    differing += Number(differs);
    squares += residual ** 2;
  };
  for (const { gaps, weight, clusters } of sets) {
    questions += gaps.length;
    for (let at = 0; at < gaps.length; at++) {
      const residual = (weight / gaps.length) * (gaps[at] - difference);
      largest = Math.max(largest, Math.abs(gaps[at]));
      if (!clusters) add(residual, gaps[at] !== 0);
      else {
        const total = totals.get(clusters[at]) ?? { residual: 0, differs: false };
        total.residual += residual;
        total.differs ||= gaps[at] !== 0;
        totals.set(clusters[at], total);
      }
    }
  }
  for (const { residual, differs } of totals.values()) add(residual, differs);
  const madeUp = 2 * ((largest || fullScale) / questions) ** 2;
  const isFew = differing < FEWEST_DIFFERING || squares < 1e-9 * madeUp;
  const variance = ((squares + (isFew ? madeUp : 0)) * count) / (count - 1);
  return count > 1 && variance > 0 ? { difference, variance, df: count - 1 } : null;
}
