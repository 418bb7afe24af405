import { criticalT, twoSidedP, type Test } from '../distributions';
import { clamp, mean, squaresAboutMean, varianceOfMean } from '../vectors';

/** Side A's accuracy less side B's on the same examples, as a fraction. */
export interface PairedDifference extends Test {
  difference: number;
  /** The standard error from drawing the examples alone. */
  exampleError: number;
  /** With the seeds' scatter too, where both sides have several. */
  error: number;
  df: number;
}

/** Example i is right if bit i % 8 of byte ⌊i / 8⌋ is set. */
type Outcomes = Uint8Array;

const LARGE_DF = 1000;

export function exampleDf(examples: number): number {
  return clamp(examples - 1, 1, LARGE_DF);
}

/** Adds each example's mean outcome, times `sign`, to `gaps`. Returns each run's accuracy. */
function tally(runs: readonly Outcomes[], sign: number, gaps: Float64Array): number[] {
  return runs.map((outcomes) => {
    let right = 0;
    for (let i = 0; i < gaps.length; i++) {
      const hit = (outcomes[i >> 3] >> (i & 7)) & 1;
      gaps[i] += (sign * hit) / runs.length;
      right += hit;
    }
    return right / gaps.length;
  });
}

/** The difference's interval and test, allowing that up to `slack` of it may have another cause. */
export function pairedTest(difference: number, error: number, df: number, slack = 0): Test {
  const margin = criticalT(df) * error + slack;
  const beyond = Math.abs(difference) - slack;
  return {
    ci: [difference - margin, difference + margin],
    p: beyond > 0 ? twoSidedP(beyond / error, df) : 1,
  };
}

/** A paired t interval over examples. One made-up disagreement each way keeps it honest when there are few. */
export function pairedDifference(
  a: readonly Outcomes[],
  b: readonly Outcomes[],
  examples: number,
): PairedDifference {
  const gaps = new Float64Array(examples);
  const sides = [tally(a, 1, gaps), tally(b, -1, gaps)];
  const difference = mean(sides[0]) - mean(sides[1]);
  const exampleVariance = (squaresAboutMean(gaps) + 2) / examples ** 2;
  const parts = [{ variance: exampleVariance, df: exampleDf(examples) }];
  if (a.length > 1 && b.length > 1) {
    for (const scores of sides) parts.push({ variance: varianceOfMean(scores), df: scores.length - 1 });
  }
  const variance = parts.reduce((total, part) => total + part.variance, 0);
  // Satterthwaite's degrees of freedom.
  const spread = parts.reduce((total, part) => total + part.variance ** 2 / part.df, 0);
  const df = clamp(Math.floor(variance ** 2 / spread + 1e-9), 1, LARGE_DF);
  const error = Math.sqrt(variance);
  return {
    difference,
    exampleError: Math.sqrt(exampleVariance),
    error,
    df,
    ...pairedTest(difference, error, df),
  };
}
