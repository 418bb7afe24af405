import { lastValue, seriesOf } from '../../logs/seriesTable';
import { bucketsOf } from '../../study/buckets';
import type { KeyInfo, StudyRun } from '../../study/study';
import { fullScaleOf, isRate, runsInFractions } from '../scales';
import { baselineNamedBy, plainWordsOf, type BaselineKind } from './origin';
import { identityOf, placementOf } from './placement';

/** One run's finite scores by set name, as logged. */
export interface RunScores {
  final: Map<string, number>;
  /** The step that they come from. Null for a table's row, or when each is the last of its key. */
  step: number | null;
  /** Baselines that the run holds itself, as keys of their own or as a score before the first step. */
  baselines: Record<BaselineKind, Map<string, number>>;
}

/** In other logs, step 0 is often the first step or epoch of training, already done. */
const STARTS_UNTRAINED = ['ood-lens', 'hf-trainer'];

const known = new WeakMap<StudyRun, RunScores>();

export function scoresOf(run: StudyRun): RunScores {
  let scores = known.get(run);
  if (!scores) known.set(run, (scores = read(run)));
  return scores;
}

function read(run: StudyRun): RunScores {
  const step = lastSharedStep(run);
  const startsUntrained = STARTS_UNTRAINED.includes(run.run.format) && step !== null && step > 0;
  const baselines = {
    'zero-shot': startsUntrained ? scoresAt(run, 0) : new Map<string, number>(),
    'partial-input': new Map<string, number>(),
  };
  for (const info of run.keys) {
    if (info.role !== 'baseline') continue;
    const kind = plainWordsOf(info.set).map(baselineNamedBy).find(Boolean);
    const domain = identityOf(info.set).replace('baseline', '');
    const set = placementOf(run).sets.find(
      (each) =>
        each.info.metric === info.metric && (domain ? identityOf(each.name) === domain : each.inDomain),
    );
    const value = lastValue(run.run.series, info.key) ?? NaN;
    if (kind && set && Number.isFinite(value)) baselines[kind].set(set.name, value);
  }
  return { final: scoresAt(run, step), step, baselines };
}

/** A drop compares one checkpoint with itself, so its scores come from one step where the log allows. */
function lastSharedStep(run: StudyRun): number | null {
  if (run.run.stepName === null) return null;
  const { sets } = placementOf(run);
  const stepsOf = (inDomain: boolean): Float64Array[] =>
    sets.flatMap((set) => (set.inDomain === inDomain ? [seriesOf(run.run.series, set.info.key).steps] : []));
  const own = stepsOf(true).map((steps) => new Set(steps));
  const latest = stepsOf(false).flatMap(
    (steps) => steps.findLast((step) => own.every((each) => each.has(step))) ?? [],
  );
  return latest.length > 0 ? Math.max(...latest) : null;
}

function scoresAt(run: StudyRun, step: number | null): Map<string, number> {
  const scores = new Map<string, number>();
  for (const { name, info } of placementOf(run).sets) {
    const series = step === null ? null : seriesOf(run.run.series, info.key);
    const value = series
      ? series.values[series.steps.lastIndexOf(step ?? 0)]
      : lastValue(run.run.series, info.key);
    if (value !== undefined && Number.isFinite(value)) scores.set(name, value);
  }
  return scores;
}

/** How to bring an experiment's scores to percent. */
export interface Scale {
  unit: 'points' | 'logged';
  factor: number;
  /** True when some runs log fractions and others percentages. */
  isMixed: boolean;
  factorOf(run: StudyRun, info: KeyInfo): number;
}

export function scaleOf(runs: readonly StudyRun[]): Scale {
  const tested = [...new Set(runs.map((run) => placementOf(run).sets))].flat();
  const keys = [...bucketsOf(tested, ({ info }) => info.key).values()].map(([{ info }]) => info);
  const rates = keys.filter(isRate);
  const values: number[] = [];
  for (const run of runs) {
    const { final } = scoresOf(run);
    for (const { name, info } of placementOf(run).sets) if (isRate(info)) values.push(final.get(name) ?? 0);
  }
  const full = rates.length > 0 ? fullScaleOf(rates[0], values) : null;
  if (full === null) return { unit: 'logged', factor: 1, isMixed: false, factorOf: () => 1 };
  const inFractions = new Map(
    rates.map((info) => [info.key, full === 100 ? runsInFractions(runs, info) : null]),
  );
  return {
    unit: 'points',
    factor: 100 / full,
    isMixed: [...inFractions.values()].some((some) => some?.size),
    factorOf: (run, { key }) =>
      !inFractions.has(key) ? 1 : inFractions.get(key)?.has(run) ? 100 : 100 / full,
  };
}
