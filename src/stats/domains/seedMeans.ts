import { criticalT, tTest, twoSidedP } from '../distributions';
import { isConstant, mean, varianceOfMean } from '../vectors';

export interface SeedMean {
  mean: number;
  /** Student's 95% interval. Null for one seed, or seeds that all score the same: that is no sign of certainty. */
  ci: [number, number] | null;
  seeds: number;
}

export interface SeedDifference {
  difference: number;
  /** Null unless both sides have two seeds or more, and some spread. */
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
export function differenceOverSeeds(a: readonly number[], b: readonly number[]): SeedDifference {
  const difference = mean(a) - mean(b);
  if (a.length < 2 || b.length < 2 || (isConstant(a) && isConstant(b)))
    return { difference, ci: null, p: null };
  const [ofA, ofB] = [varianceOfMean(a), varianceOfMean(b)];
  const error = Math.sqrt(ofA + ofB);
  const df = (ofA + ofB) ** 2 / (ofA ** 2 / (a.length - 1) + ofB ** 2 / (b.length - 1));
  const margin = criticalT(df) * error;
  return { difference, ci: [difference - margin, difference + margin], p: twoSidedP(difference / error, df) };
}
