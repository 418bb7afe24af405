import { memo } from '../../memo';
import { conditioningsOf, informationShares, MOST_CONDITIONS } from '../../stats/measures/cmi';
import { membersOf, seedMeans, type Grid } from '../../stats/measures/grid';
import { psiByAxis } from '../../stats/measures/psi';
import { bentLine, rankColumn, rankResidualiser, type Ranked } from '../../stats/measures/ranked';
import { environmentsOf, signErrorOf, type Environments } from '../../stats/measures/signError';
import { clusteredTau, FEWEST_CONFIGURATIONS, judgeStability, negated } from '../../stats/measures/tau';
import type { Stability, Tau } from '../../stats/measures/tau';
import { mean } from '../../stats/vectors';
import type { StudyRun } from '../../study/study';
import { sentences } from '../../text/phrases';
import type { Task } from '../analysis';
import type { Measure } from './measures';
import { FEWEST_MODELS, type SweptSetting } from './sweep';
import { ofKind, type Target } from './targets';

export const SCORE_NAMES: readonly string[] = ['tau', 'psi', 'controlled', 'cmi', 'sign-error', 'selection'];

/** A sweep as a table, one row a model. Scores are cached by its identity, which lasts while its runs do. */
export interface Models {
  runs: readonly StudyRun[];
  axes: SweptSetting[];
  grid: Grid;
  measures: Measure[];
  targets: Target[];
  validation?: Target;
  testSize?: number;
  notes: string[];
}

export const rowNoun = ({ runs, grid }: Models): string =>
  runs.length > grid.seeds.length ? 'run' : 'model';

/** One measure against one target, as in the JSON. Scores that were not asked for are absent. */
export interface MeasureScore extends Tau {
  key: string;
  family: string;
  /** By the size of tau, from 1. */
  rank: number | null;
  n: number;
  /** On a shift, for a measure with a clear in-domain order. */
  stability?: Stability;
  /** It uses the target's labels, or is part of the target. */
  circular?: true;
  psi?: number | null;
  psiBy?: Record<string, number>;
  /** Tau with the hyperparameters regressed out, in a sweep that has no cell for psi. */
  tauAdjusted?: number | null;
  /** Tau with in-domain performance regressed out. */
  tauControlled?: number | null;
  ciControlled?: [number, number] | null;
  cmi?: number | null;
  signError?: NonNullable<ReturnType<typeof signErrorOf>> | ReturnType<typeof noSignError>;
  /** Why each null beside it is null. */
  reason?: string;
}

type Fields = Partial<MeasureScore>;

/** Gives some fields for each of the measures, all of which can be scored against the target. */
type Scorer = (measures: Measure[], target: Target, models: Models, task: Task) => Fields[];

/** A hyperparameter with more numeric values than this is regressed out as a curve. */
const MOST_LEVELS = 8;
const NOTHING_LEFT = 'Too little is left of the measure or the target after the regression.';
const NO_ENVIRONMENTS = {
  'no-neighbours': 'The sign error needs configurations that differ in one hyperparameter alone.',
  'too-few-seeds':
    'The sign error needs 12 pairs of seeds between two configurations, so four seeds or more.',
  'too-many-pairs':
    'The sign error would compare over ten million pairs of models. Narrow the sweep with a condition.',
};

/** Why this pair gets no score at all. */
function obstacle({ info, circular }: Measure, target: Target): string | undefined {
  if (target.order.length < FEWEST_MODELS)
    return `Fewer than ${FEWEST_MODELS} models have a value for the target.`;
  return target.untiedPairs === 0
    ? 'The target is constant.'
    : (circular.get(target.info.name) ?? info.reason);
}

/** What a column needs for every pair that it is in. */
const byConfiguration = memo((column: Ranked, grid: Grid) =>
  grid.seeds.length === column.values.length ? column : rankColumn(seedMeans(column.values, grid)),
);

function covariatesOf(axis: SweptSetting): Float64Array[] {
  const isCurve = axis.count > MOST_LEVELS && axis.values.every((value) => typeof value === 'number');
  if (isCurve) return bentLine(rankColumn(Float64Array.from(axis.values, Number)));
  const commonestFirst = [...membersOf(axis).entries()].sort(([, a], [, b]) => b.length - a.length);
  return commonestFirst
    .slice(0, 4 * MOST_LEVELS)
    .map(([level]) => Float64Array.from(axis.codes, (code) => Number(code === level)));
}

/** Regresses the in-domain target or the hyperparameters out of a column. */
const without = memo((known: Target | SweptSetting[]) =>
  rankResidualiser(Array.isArray(known) ? known.flatMap(covariatesOf) : bentLine(known)),
);

const tau: Scorer = (measures, target, { grid }) =>
  measures.map((measure) => {
    const estimate = clusteredTau(measure, target, grid.configurations);
    if (!estimate || estimate.n < FEWEST_MODELS)
      return { reason: 'Too few models have both the measure and the target, with differing values.' };
    return estimate.ci
      ? estimate
      : { ...estimate, reason: `An interval needs ${FEWEST_CONFIGURATIONS} configurations.` };
  });

const psi: Scorer = (measures, target, { axes, grid }) =>
  measures.map((measure) => {
    if (axes.length === 0) return { reason: 'Ψ needs logged hyperparameters that vary.' };
    if (grid.cells.every(({ length }) => length === 0)) {
      const [a, b] = [measure, target].map(without(axes));
      const tauAdjusted = clusteredTau(a, b, grid.configurations)?.tau ?? null;
      const lack =
        'Ψ needs configurations that differ in one hyperparameter alone, and a random search has none.';
      return { tauAdjusted, reason: sentences(lack, tauAdjusted === null && NOTHING_LEFT) };
    }
    const byAxis = psiByAxis(byConfiguration(measure, grid), byConfiguration(target, grid), grid);
    const found = byAxis.flatMap((value, at) => (value === null ? [] : [[axes[at].name, value] as const]));
    if (found.length === 0) return { reason: 'Ψ has no cell in which two configurations have values.' };
    return { psi: mean(found.map(([, value]) => value)), psiBy: Object.fromEntries(found) };
  });

export const inDomainOf = ({ validation, targets }: Models): Target | undefined =>
  validation ?? targets.find(({ info }) => info.inDomain);

const controlled: Scorer = (measures, target, models) =>
  measures.map((measure) => {
    const inDomain = inDomainOf(models);
    if (target.info.inDomain) return { reason: 'The controlled τ is for shifts only.' };
    if (!inDomain) return { reason: 'The controlled τ needs an in-domain score or gap.' };
    const [a, b] = [measure, target].map(without(inDomain));
    const estimate = clusteredTau(a, b, models.grid.configurations);
    if (!estimate) return { reason: `No controlled τ. ${NOTHING_LEFT}` };
    return { tauControlled: estimate.tau, ciControlled: estimate.ci };
  });

const cmi: Scorer = (measures, target, { targets, grid }, task) => {
  const [means, ...columns] = [target, ...measures].map((column) => byConfiguration(column, grid));
  const usable = conditioningsOf(grid).filter(({ count }) => count <= MOST_CONDITIONS);
  const passes = usable.map((classes, done) => {
    task.progress('Working out CMI', targets.indexOf(target) + done / usable.length, targets.length);
    return informationShares(columns, means, classes);
  });
  return measures.map((_, at) => {
    const least = Math.min(...passes.map((pass) => pass[at]));
    return least < Infinity ? { cmi: least } : { reason: 'CMI needs configurations whose targets differ.' };
  });
};

function noSignError(reason: string): { environments: 0; mean: null; p90: null; max: null; reason: string } {
  return { environments: 0, mean: null, p90: null, max: null, reason };
}

function environmentsFor(
  { grid, runs, testSize }: Models,
  { values, fullScale, sets }: Target,
): Environments | string {
  if (fullScale === null)
    return 'The sign error is defined for rates such as accuracy, and this target is none.';
  const size = testSize ?? Math.min(...sets.flatMap((set) => runs[0].sets.get(set)?.size ?? []));
  if (size === Infinity)
    return 'The sign error needs the size of the test set: pass --test-size, or set measures.test-size in ood-lens.yaml.';
  const fractions = values.map((value) => value / fullScale);
  const environments = environmentsOf(fractions, grid, size);
  return 'reason' in environments ? NO_ENVIRONMENTS[environments.reason] : environments;
}

const signError: Scorer = (measures, target, models) => {
  const environments = environmentsFor(models, target);
  if (typeof environments === 'string') return measures.map(() => ({ signError: noSignError(environments) }));
  const tooClose = 'No two neighbouring configurations differ by more than test-set noise over enough seeds.';
  return measures.map((measure) => ({
    signError: signErrorOf(measure, environments) ?? noSignError(tooClose),
  }));
};

/** Each with its fields for a measure that it can't score. */
const SCORERS: Record<string, [Scorer, absent: (reason: string) => Fields]> = {
  tau: [tau, () => ({ n: 0, tau: null, ci: null, p: null })],
  psi: [psi, () => ({ psi: null })],
  controlled: [controlled, () => ({ tauControlled: null, ciControlled: null })],
  'sign-error': [signError, (reason) => ({ signError: noSignError(reason) })],
  cmi: [cmi, () => ({ cmi: null })],
};

/** One score of every measure against one target: the unit of work that is kept when the rest is interrupted. */
const fieldsOf = memo(
  (models: Models, target: Target, name: string, task: Task): Fields[] => {
    task.progress('Ranking measures', models.targets.indexOf(target), models.targets.length);
    const [scorer, absent] = SCORERS[name];
    const scored = models.measures.filter((measure) => !obstacle(measure, target));
    const found = scorer(scored, target, models, task);
    return models.measures.map((each) => ({
      ...absent(obstacle(each, target) ?? ''),
      ...found[scored.indexOf(each)],
    }));
  },
  (_, target, name) => ({ owner: target, name }),
);

/** Gaps are compared with the IID gap, and scores with the in-domain score. By measure, then target. */
function stabilityOf(models: Models, kind: Target['info']['kind'], task: Task): (Stability | null)[][] {
  const targets = ofKind(models.targets, kind);
  if (kind === 'score' && !targets[0].info.inDomain) return [];
  const [before, ...after] = targets.map((target) => {
    const taus = fieldsOf(models, target, 'tau', task) as Tau[];
    return target.info.higherIs === targets[0].info.higherIs ? taus : taus.map(negated);
  });
  return judgeStability(
    before.map((inDomain, row) => ({ inDomain, shifts: after.map((taus) => taus[row]) })),
  );
}

/** In the order of the measures. Tau is always given, since the ranking goes by it. */
export function scoresOn(
  models: Models,
  target: Target,
  task: Task,
  names: readonly string[] = [],
): MeasureScore[] {
  const shift = ofKind(models.targets, target.info.kind).indexOf(target) - 1;
  const stability = stabilityOf(models, target.info.kind, task);
  const asked = Object.keys(SCORERS).filter((name) => name === 'tau' || names.includes(name));
  const columns = asked.map((name) => fieldsOf(models, target, name, task));
  const sizes = columns[0].map((fields) => Math.abs(fields.tau ?? NaN));
  return models.measures.map((measure, row) => {
    const parts = columns.map((column) => column[row]);
    const { key, family } = measure.info;
    const rank = Number.isNaN(sizes[row]) ? null : 1 + sizes.filter((size) => size > sizes[row]).length;
    return Object.assign({ key, family, rank }, ...parts, {
      stability: stability[row]?.[shift] ?? undefined,
      circular: measure.circular.get(target.info.name) ? true : undefined,
      reason: sentences(obstacle(measure, target), ...parts.map(({ reason }) => reason)) || undefined,
    });
  });
}

/** A measure's τ in-domain and under each shift. */
export interface Profile {
  measure: Measure;
  /** One for each of the targets of its kind. */
  scores: MeasureScore[];
  /** It has a clear in-domain order. Only such a measure is judged under shift. */
  isClear: boolean;
  /** The places of the targets on which that order reverses, the strongest first. */
  reversals: number[];
}

/** The clearest reversals come first, and then the strongest measures in-domain. Those with no τ there are left out. */
export function profilesOf(models: Models, targets: readonly Target[], task: Task): Profile[] {
  const columns = targets.map((target) => scoresOn(models, target, task));
  const sizeOf = (score: Tau): number => Math.abs(score.tau ?? 0);
  const weightOf = ({ scores, reversals: [at] }: Profile): number =>
    at === undefined ? sizeOf(scores[0]) : 2 + Math.min(sizeOf(scores[0]), sizeOf(scores[at]));
  return models.measures
    .map((measure, row) => {
      const scores = columns.map((column) => column[row]);
      const reversals = [...scores.keys()].filter((at) => scores[at].stability === 'reverses');
      reversals.sort((a, b) => sizeOf(scores[b]) - sizeOf(scores[a]));
      return { measure, scores, reversals, isClear: scores.some(({ stability }) => stability) };
    })
    .filter(({ scores }) => scores[0].tau !== null)
    .sort((a, b) => weightOf(b) - weightOf(a));
}
