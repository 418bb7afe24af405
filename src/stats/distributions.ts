import jStat from 'jstat';
import { risingRows } from './risingRows';

/** The level of every test, and one less the confidence of every interval. */
export const ALPHA = 0.05;

export function normalCdf(z: number): number {
  return jStat.normal.cdf(z, 0, 1);
}

export function normalQuantile(p: number): number {
  return jStat.normal.inv(p, 0, 1);
}

export function chiSquareTail(value: number, df: number): number {
  return Math.max(0, 1 - jStat.chisquare.cdf(value, df));
}

/** P(|T| > |t|), straight from the incomplete beta function, which keeps its precision far out in the tail. */
export function twoSidedP(t: number, df: number): number {
  return jStat.ibeta(df / (df + t * t), df / 2, 0.5);
}

const criticalValues = new Map<number, number>();

/** The t at which `twoSidedP` is ALPHA. It is slow, so it is remembered for whole degrees of freedom, which recur. */
export function criticalT(df: number): number {
  const value = criticalValues.get(df) ?? jStat.studentt.inv(1 - ALPHA / 2, df);
  if (Number.isInteger(df)) criticalValues.set(df, value);
  return value;
}

export interface Test {
  ci: [number, number];
  p: number;
}

/** The interval of an estimate, and its test against zero. */
export function tTest(estimate: number, error: number, df: number): Test {
  const margin = criticalT(df) * error;
  return {
    ci: [estimate - margin, estimate + margin],
    p: estimate === 0 ? 1 : twoSidedP(estimate / error, df),
  };
}

/**
 * q-values, in the order given. Keeping those under a level holds the false discovery rate to it. `tests` is more than
 * their number where these were picked from a larger family.
 */
export function benjaminiHochberg(ps: readonly number[], tests = ps.length): number[] {
  const order = risingRows(ps);
  const adjusted = new Array<number>(ps.length).fill(NaN);
  let least = 1;
  for (let rank = order.length; rank >= 1; rank--) {
    const index = order[rank - 1];
    adjusted[index] = least = Math.min(least, ps[index] * (tests / rank));
  }
  return adjusted;
}

/** Holm's adjusted p-values, in the order given. They bound the chance of even one false rejection. */
export function holm(ps: readonly number[]): number[] {
  const adjusted = new Array<number>(ps.length).fill(NaN);
  let most = 0;
  risingRows(ps).forEach((index, before) => {
    adjusted[index] = most = Math.min(1, Math.max(most, ps[index] * (ps.length - before)));
  });
  return adjusted;
}
