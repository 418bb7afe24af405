// Of two rows with the same in-domain score, one is ahead on set A. How often is it also ahead on B?
import { fisherZ, rankRounded, tauB } from './correlation';
import { criticalT } from './distributions';
import { centredRanks, type Ranked } from './measures/ranked';
import { clamp, dot, extent, laggedDot, sum, weightedSquares } from './vectors';

export type CarryAnswer = 'yes' | 'no' | 'unknown';

export interface CarryOver {
  chance: number;
  ci: [number, number];
  answer: CarryAnswer;
}

/** A chance on Fisher's z scale, with the variance due to having few rows and that due to having few seeds. */
export interface CarryEvidence {
  z: number;
  variance: number;
  seedVariance: number;
}

/** What the pairs of one group say of any one of them: a mean z, and the variance of true values about it. */
export interface PairsPrior {
  mean: number;
  variance: number;
}

/** One set speaks for another from this chance up, unless the user sets another bar. */
export const DEFAULT_BAR = 0.8;
/** How far a pair's true z differs between seeds, as a standard deviation. */
export const SEED_SPREAD = 0.15;
/** And between families of models in a table. */
const FAMILY_SPREAD = 0.35;
export const CRITICAL_Z = 1.96;
/** The variance of z from Kendall's tau, as a multiple of that from Pearson's r. */
export const RANK_COST = 1.21;
/** True values of z are taken to differ between pairs by at least this, as a standard deviation. */
const PAIR_SPREAD = 0.3;
/** The pairs' mean counts this many more pairs at a coin's level, as pairs that share sets err together. */
const COIN_PAIRS = 2;
/** What a general level's noise adds to z is known only to within this share of it. */
export const INDUCED_ERROR = 0.4;
/** A set rests on its floor or ceiling when this share of the rows have that very score. */
const RESTING_SHARE = 0.25;
/** Keeps z finite for residuals in the very same order. */
const MOST_RHO = 0.999;

export function chanceOfZ(z: number): number {
  return 0.5 + Math.asin(Math.tanh(z)) / Math.PI;
}

export function zOfChance(chance: number): number {
  return fisherZ(Math.sin(Math.PI * (chance - 0.5)));
}

export interface RankedResiduals {
  ranked: Ranked;
  /** The ranks' correlation with those of the checkpoint before. */
  phi: number;
  /** The share of the rows that are off the set's floor and ceiling. */
  moving: number;
}

export function rankResiduals(y: Float64Array, residuals: Float64Array, serial: boolean): RankedResiduals {
  // Where a score rests at 0% or 100%, a residual is only the curve's own error, which sets share.
  let left = residuals;
  let moving = 1;
  for (const end of extent(y)) {
    let resting = 0;
    for (let i = 0; i < y.length; i++) if (y[i] === end) resting++;
    if (resting < Math.max(4, RESTING_SHARE * y.length)) continue;
    left = left.map((residual, i) => (y[i] === end ? 0 : residual));
    moving -= resting / y.length;
  }
  const ranked = rankRounded(left);
  const ranks = serial ? centredRanks(ranked) : null;
  const phi = ranks ? laggedDot(ranks, 1) / (dot(ranks, ranks) || 1) : 0;
  return { ranked, phi, moving };
}

/** The variance of z from this many independent points, after those that the curve took. */
export function varianceFrom(points: number): number {
  return RANK_COST / Math.max(points - 2, 0.5);
}

/**
 * From one run or one table. `df` is what the rows are worth once the curve is paid for, and `induced` the z that
 * the noise of a general level gives the pair.
 */
export function carryEvidence(
  [a, b]: RankedResiduals[],
  df: number,
  induced: number,
  families: number,
): CarryEvidence {
  const rho = Math.sin((Math.PI / 2) * (tauB(a.ranked, b.ranked) ?? 0));
  // A close fit leaves residuals that alternate, and its degrees of freedom have paid for that.
  const memory = Math.max(0, a.phi) * Math.max(0, b.phi);
  const points = (df * Math.min(a.moving, b.moving) * (1 - memory)) / (1 + memory);
  // The spread between families is itself uncertain, the more so the fewer they are.
  const tails = families === Infinity ? 1 : criticalT(Math.ceil(families)) / CRITICAL_Z;
  return {
    z: fisherZ(clamp(rho, -MOST_RHO, MOST_RHO)) - induced,
    variance: varianceFrom(points) + (INDUCED_ERROR * induced) ** 2,
    seedVariance: SEED_SPREAD ** 2 + (tails * FAMILY_SPREAD) ** 2 / families,
  };
}

/** The weighted mean of several seeds or models. Where they scatter more than is assumed, the scatter counts. */
export function poolCarry(runs: readonly CarryEvidence[]): CarryEvidence {
  if (runs.length === 1) return runs[0];
  let [total, first, second, sampling, assumed] = [0, 0, 0, 0, 0];
  for (const { z, variance, seedVariance } of runs) {
    const weight = 1 / (variance + seedVariance);
    total += weight;
    first += weight * z;
    second += weight * z * z;
    sampling += weight * weight * variance;
    assumed += weight * weight * seedVariance;
  }
  const z = first / total;
  const variance = sampling / total ** 2;
  const scatter = (second / total - z * z) / (runs.length - 1);
  return { z, variance, seedVariance: Math.max(assumed / total ** 2, scatter - variance) };
}

/** How far the true z differs between these, as a standard deviation (DerSimonian and Laird's estimate). */
export function spreadBetween(models: readonly CarryEvidence[]): number {
  if (models.length < 2) return 0;
  const weights = models.map(({ variance }) => 1 / variance);
  const total = sum(weights);
  const zs = models.map(({ z }) => z);
  const q = weightedSquares(zs, weights);
  const scale = total - sum(weights.map((weight) => weight * weight)) / total;
  return Math.sqrt(Math.max(0, (q - (models.length - 1)) / scale));
}

export function priorOf(pairs: readonly CarryEvidence[]): PairsPrior {
  const zs = pairs.map(({ z }) => z);
  const mean = sum(zs) / (zs.length + COIN_PAIRS);
  const scatter = (sum(zs.map((z) => z * z)) - mean * sum(zs)) / (zs.length + COIN_PAIRS - 1);
  const noise = sum(pairs.map(({ variance }) => variance)) / Math.max(1, zs.length);
  return { mean, variance: PAIR_SPREAD ** 2 + Math.max(0, scatter - noise) };
}

/**
 * Draws a pair toward the group's mean as far as its sampling error warrants (empirical Bayes), but by one
 * standard error at most, so that a pair unlike the rest still shows. The variance narrows by less than
 * Bayes' rule allows, as the prior is an estimate too.
 */
export function shrunk({ z, variance, seedVariance }: CarryEvidence, prior: PairsPrior): CarryEvidence {
  const kept = prior.variance / (prior.variance + variance);
  const error = Math.sqrt(variance);
  const shift = clamp((1 - kept) * (prior.mean - z), -error, error);
  return { z: z + shift, variance: variance * Math.sqrt(kept), seedVariance };
}

export function marginOf({ variance, seedVariance }: CarryEvidence): number {
  return CRITICAL_Z * Math.sqrt(variance + seedVariance);
}

/** Yes or no only when the whole 95% interval lies on one side of the bar. */
export function carryOver(evidence: CarryEvidence, bar: number): CarryOver {
  const { z } = evidence;
  const margin = marginOf(evidence);
  const ci: [number, number] = [chanceOfZ(z - margin), chanceOfZ(z + margin)];
  return { chance: chanceOfZ(z), ci, answer: ci[0] >= bar ? 'yes' : ci[1] < bar ? 'no' : 'unknown' };
}
