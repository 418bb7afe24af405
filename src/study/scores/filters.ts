import { attempt, Refusal } from '../../refusal';
import type { Problem, Scalar } from '../../logs/run';
import { firstFrom, packSeries, seriesOf } from '../../logs/seriesTable';
import { memo } from '../../memo';
import { listOf } from '../../text/phrases';
import { countCheckpoints, isRow } from '../facts/steps';
import { asList } from '../file/content';
import type { CheckedFile } from '../file/readStudyFile';
import { escapeGlob } from '../glob';
import { groupOf, withGroups } from '../groups';
import { hparamNamed } from '../hparams';
import { isMatched } from '../rules';
import type { Filters, Study, StudyRun } from '../study';
import { withValues } from '../studyRun';
import { checksFor } from '../unmatchedChoices';
import { modelTable } from './scoreTable';

const CONDITION = /^(.+?)\s*(<=|>=|!=|==|=|<|>)\s*(.*)$/s;

/** Reads `KEY=VALUE`, or another comparison. */
function parseCondition(text: string): Record<'name' | 'operator' | 'wanted', string> {
  const [, name, operator, wanted] = CONDITION.exec(text.trim()) ?? [];
  if (name === undefined)
    throw new Refusal(`"${text}" is not a condition. Write KEY=VALUE, or use !=, <, <=, > or >=.`);
  if (/[<>]/.test(operator) && Number.isNaN(numeric(wanted)))
    throw new Refusal(`In the condition "${text}", ${operator} needs a number.`);
  return { name, operator, wanted };
}

function numeric(value: Scalar | undefined): number {
  return value === '' || typeof value === 'boolean' ? NaN : Number(value);
}

/** Whether each run meets a condition on a hyperparameter, or on a key's value at its final checkpoint. */
export function meetCondition(runs: readonly StudyRun[], text: string): boolean[] {
  const { name, operator, wanted } = parseCondition(text);
  const number = numeric(wanted);
  const equals = (value: Scalar | undefined): boolean =>
    value !== undefined &&
    (String(value).toLowerCase() === wanted.toLowerCase() || numeric(value) === number);
  return valuesOf(runs, name, text).map((value) => {
    if (operator[0] === '<') return numeric(value) < number || (operator === '<=' && equals(value));
    if (operator[0] === '>') return numeric(value) > number || (operator === '>=' && equals(value));
    return equals(value) !== (operator === '!=');
  });
}

function valuesOf(runs: readonly StudyRun[], name: string, text: string): (Scalar | undefined)[] {
  const hparams = runs.map((run) => hparamNamed(run, name));
  if (hparams.some((value) => value !== undefined)) return hparams;
  const info = [...new Set(runs.map(({ keys }) => keys))].flat().find(({ key }) => key === name);
  if (info) return [...modelTable(runs).column(info).values];
  const fault = checksFor(runs).hparam(name)?.fault ?? 'is not one key or hyperparameter.';
  throw new Refusal(`In the condition "${text}", "${name}" ${fault}`);
}

function hasFilters({ where = [], runs = [], fromStep, toStep }: Filters = {}): boolean {
  return where.length + runs.length > 0 || fromStep !== undefined || toStep !== undefined;
}

/** What each run that passes becomes: itself, or itself cut to the steps. Conditions see the cut run. */
function filterRuns(all: readonly StudyRun[], filters: Filters): Map<StudyRun, StudyRun> {
  const { where = [], runs: names = [], fromStep = -Infinity, toStep = Infinity } = filters;
  const unmatched = names.find((name) => !all.some((run) => isNamed(run, name)));
  if (unmatched !== undefined)
    throw new Refusal(`"${unmatched}" matches no run. The runs are ${listOf(all.map(({ id }) => id))}.`);
  const runs = all.filter((run) => names.length === 0 || names.some((name) => isNamed(run, name)));
  const ends = [fromStep > -Infinity && `from step ${fromStep}`, toStep < Infinity && `up to step ${toStep}`];
  const span = ends.filter(Boolean).join(' ');
  if (span && runs.every(isRow))
    throw new Refusal(`The rows of a results table have no steps, so none can be kept ${span}.`);
  const pairs = runs.map((run) => [run, span ? between(run, fromStep, toStep) : run] as const);
  const inSpan = pairs.filter(([, run]) => !span || run.checkpoints > 0);
  const cut = inSpan.map(([, run]) => run);
  if (span && cut.every(isRow)) throw new Refusal(`No run has a checkpoint ${span}.`);
  const met = where.map((text) => meetCondition(cut, text));
  const kept = inSpan.filter((_, at) => met.every((each) => each[at]));
  if (kept.length > 0) return new Map(kept);
  const culprit = where.find((_, at) => !met[at].includes(true));
  if (culprit === undefined) throw new Refusal(`No run meets all of ${listOf(where)}.`);
  const { name } = parseCondition(culprit);
  const values = new Set(valuesOf(cut, name, culprit).flatMap((value) => value?.toString() ?? []));
  throw new Refusal(`No run meets ${culprit}. The values of ${name} are ${listOf([...values], 5)}.`);
}

/** Applies each study file's filters, bar those that a flag replaces. Bad ones are reported, and keep every run. */
export function filterByFiles(
  all: readonly StudyRun[],
  files: readonly CheckedFile[],
  flags: Filters = {},
): { runs: readonly StudyRun[]; problems: Problem[] } {
  let runs = all;
  const problems: Problem[] = [];
  for (const { file, problemAt } of files) {
    const stated = file.content.filters ?? {};
    const filters = {
      where: flags.where?.length ? [] : asList(stated.where),
      runs: flags.runs?.length ? [] : asList(stated.runs),
      fromStep: flags.fromStep === undefined ? stated['from-step'] : undefined,
      toStep: flags.toStep === undefined ? stated['to-step'] : undefined,
    };
    const governed = hasFilters(filters) ? runs.filter(({ studyFile }) => studyFile === file) : [];
    if (governed.length === 0) continue;
    const kept = attempt(() => filterRuns(governed, filters));
    if (kept instanceof Refusal)
      problems.push(problemAt(['filters'], `${kept.message} The filters are not applied.`));
    else runs = runs.flatMap((run) => (run.studyFile === file ? (kept.get(run) ?? []) : run));
  }
  return { runs, problems };
}

/** A glob matches a run's id, its place beside the study file, or a folder that holds it. */
function isNamed(run: StudyRun, name: string): boolean {
  return isMatched(run, [name, escapeGlob(name), `${name.replace(/\/$/, '')}/*`], run.studyFile);
}

/** A table's row has no steps, and stays as it is. */
const between = memo(
  (studyRun: StudyRun, from: number, to: number): StudyRun => {
    const { series, log, keys } = studyRun;
    if (isRow(studyRun)) return studyRun;
    const parts = series.keys.map((key) => {
      const { steps, values } = seriesOf(series, key);
      const [start, end] = [firstFrom(steps, from), firstFrom(steps, to)];
      const stop = end + Number(steps[end] === to);
      return [key, { steps: steps.subarray(start, stop), values: values.subarray(start, stop) }] as const;
    });
    const isInside = (step: number | null): boolean =>
      step === null ? to === Infinity : step >= from && step <= to;
    const examples = log.examples?.filter(({ step }) => isInside(step));
    const cut = {
      log: { ...log, examples: examples?.length ? examples : undefined },
      series: packSeries(new Map(parts)),
    };
    return withValues(studyRun, { ...cut, checkpoints: countCheckpoints(cut, keys) });
  },
  (run, from, to) => ({ owner: run, inputs: [from, to] }),
);

/** The part of a study that passes. */
export const filterStudy = memo(
  (study: Study, filters: Filters = {}): Study =>
    hasFilters(filters) && study.runs.length > 0
      ? partOfStudy(study, filterRuns(study.runs, filters))
      : study,
  (study, filters) => ({ owner: study, name: JSON.stringify(filters) }),
);

/** `kept` has what each run that stays becomes. Groups keep their names, and one that stays whole keeps its results. */
function partOfStudy(study: Study, kept: ReadonlyMap<StudyRun, StudyRun>): Study {
  const { studyFiles, problems, experiment, whole } = study;
  const filteredOut = (study.filteredOut ?? 0) + study.runs.length - kept.size;
  return withGroups({ runs: [...kept.values()], studyFiles, problems, filteredOut, experiment, whole }, () =>
    study.groups.flatMap((group) => {
      const runs = group.runs.flatMap((run) => kept.get(run) ?? []);
      return runs.length > 0 ? groupOf(runs, group.name) : [];
    }),
  );
}

/** A study of these runs alone, so that no analysis pools them with others. */
export function onlyRuns(study: Study, runs: readonly StudyRun[]): Study {
  return partOfStudy(study, new Map(runs.map((run) => [run, run])));
}
