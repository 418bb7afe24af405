import { lastValue, seriesOf, type Series } from '../logs/seriesTable';
import { seedFactsOf } from '../study/groups/seeds';
import type { KeyInfo, StudyRun } from '../study/study';
import { significant } from '../text/numbers';
import { withoutPlaceholders } from './placeholders';
import { fullScaleOf, runsInFractions } from './scales';
import { keysOf } from './setLabels';

/** One score for each row, on its logged scale. It is not finite where the row has none. */
export interface Column {
  info: KeyInfo;
  values: Float64Array;
}

/** In-domain and OOD scores side by side. A row is a checkpoint of one run, or one model. */
export interface Scores {
  rows: number;
  rowName(row: number): string;
  /** Several keys are averaged, on the first one's scale. Null when there is none. */
  inDomain: Column | null;
  sets: Map<string, Column>;
  /** True when some runs were brought from fractions to percent. */
  rescaled: boolean;
  /** The keys in which 0 or -1 was taken to mean that a checkpoint was not scored. */
  filledIn?: readonly string[];
  /** For models: rows with the same entry differ only by seed. */
  configurations?(): readonly unknown[] | undefined;
}

/** Values meet only at the very same step: nothing is interpolated. */
export function checkpointScores({ run, comparison }: StudyRun): Scores & { steps: Float64Array } {
  const keys = [...comparison.inDomain, ...comparison.ood];
  const series = keys.map(({ key }) => seriesOf(run.series, key));
  const steps = allSteps(series);
  const logged = series.map((each) => spreadOver(steps, each));
  const columns = keys.map((info, index) => ({ info, values: withoutPlaceholders(logged[index]) }));
  const filledIn = keys.filter((_, index) => columns[index].values !== logged[index]).map(({ key }) => key);
  const rowName = (row: number): string =>
    run.stepName === null ? run.id : `${run.stepName.replace(/^_/, '')} ${significant(steps[row], 12)}`;
  const facts = { rows: steps.length, rowName, rescaled: false, filledIn };
  return { ...assemble(columns, comparison.inDomain.length, facts), steps };
}

/** One row for each run: its last checkpoint. */
export function modelScores(runs: readonly StudyRun[]): Scores {
  const inDomain = keysOf(runs, 'inDomain');
  const lastSteps = runs.map(lastScoredStep);
  let rescaled = false;
  const columns = [...inDomain, ...keysOf(runs, 'ood')].map((info): Column => {
    const inFractions = runsInFractions(runs, info);
    rescaled ||= inFractions.size > 0;
    const values = new Float64Array(runs.length);
    runs.forEach((run, row) => {
      values[row] = valueAt(run, info.key, lastSteps[row]) * (inFractions.has(run) ? 100 : 1);
    });
    return { info, values };
  });
  return assemble(columns, inDomain.length, {
    rows: runs.length,
    rowName: (row) => runs[row].run.id,
    rescaled,
    configurations: () => configurationsOf(runs),
  });
}

/** Seeds of a lone configuration are simply independent draws. */
function configurationsOf(runs: readonly StudyRun[]): unknown[] | undefined {
  const configurations = runs.map((run) => seedFactsOf(run).configuration || run);
  const distinct = new Set(configurations).size;
  return distinct > 1 && distinct < runs.length ? configurations : undefined;
}

/** The rows at which every one of these columns has a value. */
export function rowsWith(...columns: readonly Column[]): number[] {
  const rows: number[] = [];
  for (let row = 0; row < columns[0].values.length; row++) {
    let present = true;
    for (const { values } of columns) present &&= Number.isFinite(values[row]);
    if (present) rows.push(row);
  }
  return rows;
}

/** 1 where higher is better, else -1. */
export function signOf({ direction }: Pick<KeyInfo, 'direction'>): 1 | -1 {
  return direction === 'higher' ? 1 : -1;
}

/** The column's values at these rows, turned so that higher is better. */
export function oriented(column: Column, rows: readonly number[]): Float64Array {
  const sign = signOf(column.info);
  const values = new Float64Array(rows.length);
  for (let i = 0; i < rows.length; i++) values[i] = sign * column.values[rows[i]];
  return values;
}

function assemble(
  columns: readonly Column[],
  inDomainCount: number,
  rest: Omit<Scores, 'inDomain' | 'sets'>,
): Scores {
  return {
    ...rest,
    inDomain: inDomainCount === 0 ? null : averaged(columns.slice(0, inDomainCount)),
    sets: new Map(columns.slice(inDomainCount).map((column) => [column.info.key, column])),
  };
}

/** A row that lacks one of the columns has no average, because the average of the rest would jump. */
function averaged(columns: readonly Column[]): Column {
  const [first] = columns;
  if (columns.length === 1) return first;
  const target = fullScaleOf(first.info, first.values);
  const values = new Float64Array(first.values.length);
  for (const column of columns) {
    const scale = fullScaleOf(column.info, column.values);
    const [factor, full] = scale && target ? [target / scale, target] : [1, 0];
    const turned = signOf(column.info) !== signOf(first.info);
    column.values.forEach((value, row) => {
      values[row] += (turned ? full - factor * value : factor * value) / columns.length;
    });
  }
  return { info: first.info, values };
}

function allSteps(series: readonly Series[]): Float64Array {
  const first = series[0]?.steps ?? new Float64Array();
  if (series.every(({ steps }) => sameSteps(steps, first))) return first;
  const union = new Set<number>();
  for (const { steps } of series) for (const step of steps) union.add(step);
  return Float64Array.from(union).sort();
}

function sameSteps(a: Float64Array, b: Float64Array): boolean {
  if (a.length !== b.length) return false;
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) return false;
  return true;
}

function spreadOver(steps: Float64Array, series: Series): Float64Array {
  if (series.steps.length === steps.length) return series.values;
  const values = new Float64Array(steps.length).fill(NaN);
  for (let row = 0, next = 0; row < steps.length; row++) {
    if (steps[row] === series.steps[next]) values[row] = series.values[next++];
  }
  return values;
}

/** The last step with both an in-domain and an OOD score. Null for a table's row, which has but one. */
function lastScoredStep({ run, comparison }: StudyRun): number | null {
  if (run.stepName === null) return null;
  const stepsOf = ({ key }: KeyInfo): Float64Array => seriesOf(run.series, key).steps;
  const ood = new Set(comparison.ood.flatMap((info) => [...stepsOf(info)]));
  const inDomain = comparison.inDomain.map(stepsOf);
  const latestFirst = [...ood].sort((a, b) => b - a);
  return latestFirst.find((step) => inDomain.every((steps) => steps.includes(step))) ?? latestFirst[0];
}

function valueAt({ run }: StudyRun, key: string, step: number | null): number {
  if (step === null) return lastValue(run.series, key) ?? NaN;
  const { steps, values } = seriesOf(run.series, key);
  return values[steps.lastIndexOf(step)] ?? NaN;
}
