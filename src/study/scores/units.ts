/** Decides between percent and fractions, by the scores alone: it makes no difference which file holds a run. */

import { lazy, memo } from '../../memo';
import type { KeyInfo, StudyRun } from '../study';
import { signOf, type ScoreColumn } from './columns';
import { overRuns, peakOf, POOREST_FRACTION, runScores, scoredSeries } from './scoredSeries';

/** The unit of one key over some runs. */
interface Unit {
  fullScale: ScoreColumn['fullScale'];
  /** The positions of the runs that log fractions where the others log percent. */
  raised?: ReadonlySet<number>;
  /** It never passes 1 though other sets are in percent, so its unit is a guess. */
  isGuess?: true;
  /** Some single scores are under 1 among far higher ones, and were left as very poor percentages. */
  hasStrays?: boolean;
}

export type Units = { of(info: KeyInfo): Unit };

/** A key's highest value in each run, and over them all. A negative value is past every scale. */
interface Rate {
  info: KeyInfo;
  peaks: Float64Array;
  peak: number;
  /** Its scores are in-domain, and higher is better. */
  isAtHome: boolean;
}

/** So many scores that all stay under 1 are more likely fractions than very poor percentages. */
const FEWEST_TO_TELL = 8;
/** With so many scores, all of 10% or more, one under 1 stands out. */
const FEWEST_BESIDE_A_STRAY = 5;
const IN_KEEPING = 1.25;
/** A shifted set that is this much easier than the in-domain one would be no shift. */
const MOST_OUTDONE = 1.5;
/** The top of a judge's usual scale. */
const TOP_RATING = 10;

const median = (values: Float64Array): number => values.toSorted()[values.length >> 1];

/** `tested` are the test sets, in-domain first. */
export function unitsOf(runs: readonly StudyRun[], tested: readonly KeyInfo[]): Units {
  const rateOf = (info: KeyInfo): Rate => {
    const peakIn = (run: StudyRun): number =>
      runScores(run)?.peaks.get(info.key) ?? peakOf(scoredSeries(run, info.key).values);
    const logged = overRuns(runs, info.key, peakIn);
    const peaks = logged.map((peak) => (peak === -1 ? NaN : peak < 0 ? Infinity : peak));
    const peak = peaks.reduce((most, each) => (each > most ? each : most), -Infinity);
    return { info, peaks, peak, isAtHome: info.role !== 'ood' && signOf(info) > 0 };
  };
  const testedRates = lazy(() => tested.filter(({ isRate }) => isRate).map(rateOf));
  const wholeRuns = lazy(() => runsInFractions(testedRates()));

  const unitOf: Units['of'] = memo((info: KeyInfo): Unit => {
    if (!info.isRate) return { fullScale: null };
    const rates = testedRates();
    const rate = rates.find((each) => each.info === info) ?? rateOf(info);
    // With no metric, returns that stay under 100 are no percentages beside those that pass it.
    const isUnbounded =
      info.isBare && rates.some((other) => other.info.isBare && other.peak > 100 && other.peak < Infinity);
    if (isUnbounded || rate.peak > 100 || (rate.peak > 1 && isRating(rate, rates)))
      return { fullScale: null };
    const small = rate.peak > 1 && [...runs.keys()].filter((at) => rate.peaks[at] <= 1);
    if (small)
      return small.length > 0 ? inPercent(rate, small, rates, wholeRuns(), runs) : { fullScale: 100 };
    const beside = rates.find((other) => other.peak > 1 && unitOf(other.info).fullScale);
    // No model is 0.9% right at home and 60% right abroad, but it may well be the other way round.
    if (!beside || rate.isAtHome || rate.peak <= 0) return { fullScale: 1 };
    const raised = wholeRuns();
    const scores = runs.flatMap((run, at) => (raised.has(at) ? [] : [...scoredSeries(run, info.key).values]));
    const areFractions = looksLikeFractions(info, Float64Array.from(scores.filter(Number.isFinite)), beside);
    return areFractions ? { fullScale: 1, isGuess: true } : { fullScale: 100, raised, isGuess: true };
  });
  return { of: unitOf };
}

/** A mere "score" is in percent only if it, or one like it, passes 10. A key with no metric may be like any rate. */
function isRating(rate: Rate, rates: readonly Rate[]): boolean {
  const { kind, isBare } = rate.info;
  const isUnlike = ({ info }: Rate): boolean => info.kind !== kind && !isBare;
  return kind === 'score' && [rate, ...rates].every((each) => each.peak <= TOP_RATING || isUnlike(each));
}

function looksLikeFractions(info: KeyInfo, scores: Float64Array, beside: Rate): boolean {
  // An error under 1% goes only with a task that is nearly solved.
  if (signOf(info) < 0 && info.role === 'ood')
    return signOf(beside.info) > 0 ? beside.peak < 95 : beside.peak > 5;
  if (scores.length < FEWEST_TO_TELL) return false;
  if (signOf(info) < 0) return median(scores) >= 0.05 && peakOf(scores) < 0.6;
  return median(scores) >= 0.1 && !(beside.isAtHome && 100 * peakOf(scores) > MOST_OUTDONE * beside.peak);
}

/** Runs with no score above 1, beside runs in percent. One that fails outright has none either, and is left alone. */
function runsInFractions(rates: readonly Rate[]): ReadonlySet<number> {
  const columns = rates.filter(({ peak }) => peak <= 100);
  const usual = columns.map(({ peaks }) => median(peaks.filter((peak) => peak > 1)));
  const isInFractions = (at: number): boolean => {
    if (columns.some(({ peaks }) => peaks[at] > 1)) return false;
    const low = columns.filter(({ peaks }, column) => 10 * peaks[at] < usual[column]);
    const telling = low.filter(({ info, peaks }) => signOf(info) < 0 || peaks[at] >= POOREST_FRACTION);
    // One shifted score alone may be a very poor percentage.
    return telling.length > 1 || telling.some(({ info }) => info.role !== 'ood');
  };
  return new Set([...(columns[0]?.peaks.keys() ?? [])].filter(isInFractions));
}

/**
 * A run may also log one key alone as a fraction. A single such score could as well be a very poor percentage, as
 * on ImageNet-A, so it must be in keeping with the others a hundredfold, and be a curve, a score at home, or a
 * stray of a model that is not the weakest on its other sets. `small` are the runs in which the key never passes 1.
 */
function inPercent(
  rate: Rate,
  small: number[],
  rates: readonly Rate[],
  wholeRuns: ReadonlySet<number>,
  runs: readonly StudyRun[],
): Unit {
  const { info, peaks, peak: top, isAtHome } = rate;
  const percents = peaks.filter((peak) => peak > 1).sort();
  const [lowest] = percents;
  const fits = (at: number): boolean =>
    10 * peaks[at] < lowest &&
    200 * peaks[at] >= lowest &&
    50 * peaks[at] <= top &&
    (isAtHome ? peaks[at] >= POOREST_FRACTION : scoredSeries(runs[at], info.key).values.length > 1);
  const mayStray = percents.length >= FEWEST_BESIDE_A_STRAY && lowest >= 10;
  const isStray = (at: number): boolean =>
    mayStray && 100 * peaks[at] >= lowest / IN_KEEPING && 100 * peaks[at] <= top * IN_KEEPING;
  const beatsOne = ({ info: other, peaks: own }: Rate, at: number): boolean =>
    own[at] > 1 &&
    own.some((peak, run) => peaks[run] > 1 && peak > 1 && signOf(other) * (own[at] - peak) >= 0);
  const isOrdinary = (at: number): boolean => rates.some((other) => beatsOne(other, at));
  const raised = new Set(
    small.filter((at) => wholeRuns.has(at) || fits(at) || (isStray(at) && isOrdinary(at))),
  );
  return { fullScale: 100, raised, hasStrays: small.some((at) => !raised.has(at) && isStray(at)) };
}
