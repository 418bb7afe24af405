import { varianceOf, extent, mean } from '../../stats/vectors';
import { Refusal } from '../../refusal';
import { factsOf } from '../../study/facts/runFacts';
import {
  describeMeasure,
  isGradientNorm,
  isTrainingLoss,
  setsUsedBy,
  type MeasureInfo,
} from '../../study/sweepKeys';
import { rankColumn, type Ranked } from '../../stats/measures/ranked';
import { quantile } from '../../stats/measures/signError';
import type { MeasureChoice } from '../../study/file/content';
import { compileGlob, selectKeys } from '../../study/glob';
import { finalValues } from '../../study/scores/scoreTable';
import { finalStep, scoredSeries, type Series } from '../../study/scores/scoredSeries';
import type { StudyRun } from '../../study/study';
import { percent, significant } from '../../text/numbers';
import { count } from '../../text/phrases';
import { FEWEST_MODELS, type Sweep } from './sweep';
import type { Target } from './targets';

export interface Measure extends Ranked {
  /** `reason` says why it can't be ranked against any target, and `note` how many models lack it. */
  info: MeasureInfo & { reason?: string; note?: string };
  /** Why it is no predictor of a target. */
  circular: Map<string, string | undefined>;
}

export const DERIVED_PREFIX = 'derived/';

/** A measure that is missing from more models than this would be ranked on another population than the rest. */
const LEAST_COVERAGE = 0.8;
const HEAVY_TIE = 0.9;
/** A curve of fewer points has only its end. */
const FEWEST_POINTS = 3;
/** A single batch's loss is noisy, so the final loss is the mean over this last share of the points. */
const FINAL_SHARE = 0.05;
/** The default threshold of the loss is one that this share of the runs reach. */
const REACHED_BY = 0.8;

/** A key's curve, up to the checkpoint that was scored: what came later says nothing of that model. */
function curveOf(run: StudyRun, key: string): Series & { finite: Float64Array } {
  const { steps, values: all } = scoredSeries(run, key);
  const last = finalStep(run);
  const values = all.subarray(0, steps.length === 1 ? 1 : steps.findLastIndex((step) => step <= last) + 1);
  // Mixed precision logs an infinite gradient norm at each skipped step.
  return { steps, values, finite: values.filter(Number.isFinite) };
}

function meanHeightOf({ steps, values }: Series): number {
  let area = 0;
  for (let i = 1; i < values.length; i++)
    area += ((steps[i] - steps[i - 1]) * (values[i] + values[i - 1])) / 2;
  return area / (steps[values.length - 1] - steps[0]);
}

/** Measures that any training log holds without meaning to: their labels, definitions and values. */
function derivedMeasures(runs: readonly StudyRun[], { keys, section }: Sweep): [string, string, number[]][] {
  const losses = keys.filter(({ role, kind }) => role === 'train' && kind === 'loss').map(({ key }) => key);
  // Beside the Trainer's `loss`, its `train_loss` is one mean over the whole run.
  const loss = losses.includes('loss') ? 'loss' : losses.at(0);
  const norm = keys.find(isGradientNorm)?.key;
  const [ofLoss, ofNorm] = [loss, norm].map((key) => (key ? runs.map((run) => curveOf(run, key)) : []));
  const over = (curves: typeof ofLoss, figureOf: (curve: (typeof ofLoss)[number]) => number): number[] =>
    curves.map((curve) => (curve.finite.length < FEWEST_POINTS ? NaN : figureOf(curve)));
  const least = Float64Array.from(over(ofLoss, ({ finite }) => extent(finite)[0])).filter(Number.isFinite);
  const level = section['loss-threshold'] ?? quantile(least.sort(), REACHED_BY);
  const never = extent(loss ? runs.map(finalStep) : [])[1] + 1;
  const ends = ofLoss.map(({ values }) => mean(values.subarray(-Math.ceil(FINAL_SHARE * values.length))));
  const steps = over(
    ofLoss,
    (curve) => curve.steps[curve.values.findIndex((value) => value <= level)] ?? never,
  );
  const sds = over(ofNorm, ({ finite }) => Math.sqrt(varianceOf(finite)));
  const sizes = runs.map(({ size }) => size ?? NaN);
  const until = `Steps until ${loss} first falls to ${significant(level)}. Runs that never get there tie for last.`;
  return [
    ['final_train_loss', `The mean of the last 5% of the values of ${loss}.`, ends],
    ['loss_curve_area', `The area under the curve of ${loss}, per step.`, over(ofLoss, meanHeightOf)],
    ['steps_to_loss', until, steps],
    ['grad_norm_mean', `The mean of ${norm} over training.`, over(ofNorm, ({ finite }) => mean(finite))],
    ['grad_norm_sd', `The standard deviation of ${norm} over training.`, sds],
    ['grad_norm_max', `The largest ${norm} in training.`, over(ofNorm, ({ finite }) => extent(finite)[1])],
    ['parameter_count', 'The number of parameters, from the hyperparameters or the name.', sizes],
  ];
}

function fitness({ order, values, ties }: Ranked, skipped?: string): { reason?: string; note?: string } {
  const [present, models] = [order.length, values.length];
  const cause = skipped === undefined ? '' : ` The probe skipped it: ${skipped}`;
  const lack = `At the checkpoint that was scored, it is missing, NaN or infinite for ${models - present} of ${count(models, 'run')}.${cause}`;
  if (present < Math.max(FEWEST_MODELS, LEAST_COVERAGE * models)) return { reason: lack };
  const tied = extent(ties.map(([start, end]) => end - start))[1] / present;
  if (tied === 1) return { reason: 'It is constant: every model has the same value.' };
  if (tied >= HEAVY_TIE)
    return { reason: `It is too heavily tied: ${percent(tied)} of the models share one value.` };
  return present < models ? { note: `${lack} It is scored on the rest.` } : {};
}

/** The same numbers, but perhaps in percent or as an error rate. */
function isCopy(a: Float64Array, b: Float64Array): boolean {
  return [1, 100, 0.01].some((unit) =>
    [0, 1, 100].some((full) => {
      let compared = 0;
      for (let row = 0; row < a.length; row++) {
        const difference = Math.abs(a[row] - unit * (full === 0 ? b[row] : full - b[row]));
        if (difference > 1e-6 * Math.abs(a[row]) + 1e-12) return false;
        if (!Number.isNaN(difference)) compared++;
      }
      return compared >= FEWEST_MODELS;
    }),
  );
}

function circularity(
  info: MeasureInfo,
  values: Float64Array,
  used: unknown[],
  target: Target,
): string | undefined {
  const set = target.sets.find((each) => used.includes(each));
  if (set !== undefined) return `It uses the labels of ${set}, as the target does, so it is no predictor.`;
  const part = target.parts.find(({ info: { key, role, kind }, values: theirs }) => {
    const isTheLoss = role === 'train' && kind === 'loss' && isTrainingLoss(info);
    return key === info.key || isTheLoss || isCopy(values, theirs);
  });
  if (part) return `It repeats ${part.info.key}, which is part of the target, so it is no predictor.`;
  return isCopy(values, target.values) ? 'It repeats the target, so it is no predictor.' : undefined;
}

/** The logged measures, then those that the probe skipped, then derived ones. */
export function measuresOf(
  runs: readonly StudyRun[],
  sweep: Sweep,
  targets: Target[],
  chosen: string[],
): Measure[] {
  const { keys, section, logged } = sweep;
  const matcherOf = (name: string): ((key: string) => boolean) => {
    const [glob, selected] = [compileGlob(name), new Set(selectKeys(name, keys).items.map(({ key }) => key))];
    return (key) => selected.has(key) || glob.matches(key);
  };
  const skips = new Map<string, string>();
  for (const run of runs)
    factsOf(run).skippedMeasures?.forEach((reason, name) =>
      skips.set(name.includes('/') ? name : `measure/${name}`, reason),
    );
  const all = [
    ...[...new Set([...logged.map(({ key }) => key), ...skips.keys()])].map((key) => ({
      info: describeMeasure(key),
      values: null,
    })),
    ...derivedMeasures(runs, sweep).flatMap(([label, definition, values]) => {
      const family = label === 'parameter_count' ? 'norm' : 'optimization';
      const info: MeasureInfo = {
        key: DERIVED_PREFIX + label,
        label,
        family,
        definition,
        derived: true,
        expected: null,
        source: null,
      };
      return values.some(Number.isFinite) ? { info, values: Float64Array.from(values) } : [];
    }),
  ];
  const matchers = chosen.map(matcherOf);
  const unmatched = chosen.find((_, at) => !all.some(({ info }) => matchers[at](info.key)));
  if (unmatched !== undefined) throw new Refusal(`"${unmatched}" matches no measure of this sweep.`);

  const stated = Object.entries(section.keys ?? {}).map(([name, choice]) => ({
    matches: matcherOf(name),
    choice,
  }));
  const sets = targets.flatMap((target) => target.sets);
  const inDomain = targets.find(({ info }) => info.inDomain)?.sets ?? [];
  return all.flatMap(({ info, values }) => {
    if (chosen.length > 0 && !matchers.some((matches) => matches(info.key))) return [];
    // An exact key overrides a glob.
    const choices = stated.flatMap(({ matches, choice }) => (matches(info.key) ? choice : []));
    const choice: MeasureChoice = Object.assign({}, ...choices, section.keys?.[info.key]);
    const used =
      choice['uses-labels'] === undefined ? setsUsedBy(info, sets, inDomain) : [choice['uses-labels']];
    const ranked = rankColumn(values ?? finalValues(runs, { key: info.key, role: 'measure' }));
    return {
      ...ranked,
      info: { ...info, family: choice.family ?? info.family, ...fitness(ranked, skips.get(info.key)) },
      circular: new Map(
        targets.map((target) => [target.info.name, circularity(info, ranked.values, used, target)]),
      ),
    };
  });
}
