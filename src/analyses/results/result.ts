import type { StudyRun } from '../../study/study';
import type { CheckpointRule, RuleTable, Seeds } from '../shared/checkpointRule';
import type { Contrast, Sample } from '../shared/samples';
import type { TableModels } from '../shared/tables';

export interface Row extends Seeds {
  name: string;
  /** Its place among all the models, and so in each column's lists. */
  index: number;
  /** The runs behind its scores. */
  runs: readonly StudyRun[];
  /** A model that sees only part of each input shows what a set gives away. It is listed, but wins nothing. */
  isYardstick: boolean;
}

export interface Column {
  name: string;
  /** Empty for the mean and the worst case. */
  key: string;
  /** An unknown column is only shown as read. */
  role: 'in-domain' | 'ood' | 'unknown' | 'ood-mean' | 'ood-worst';
  /** The key of the set whose scores it repeats exactly. A copy is shown, but is no second set. */
  copyOf?: string;
  metric: string;
  /** Null where nothing shows it: the column then has no best model, and no cell is ahead or behind. */
  higherIsBetter: boolean | null;
  /** What turns a logged rate into percent. Null for a metric that is no rate. */
  toPoints: number | null;
  /** How many decimals are shown. */
  digits: number;
  /** Of every model that has a score. Those that are not shown still lend their variance. */
  samples: (Sample | undefined)[];
  contrast: (a: Sample, b: Sample) => Contrast;
  best?: Row;
  /** Each other row's, from the baseline, or with none from the best. */
  differences: (Difference | undefined)[];
}

/** `row` less `rival` on one column, with its verdict once the number of cells is allowed for. */
export interface Difference extends Contrast {
  row: Row;
  rival: Row;
  column: Column;
  q: number | null;
  outcome: 'ahead' | 'behind' | 'unclear';
}

/** One model is clearly ahead of another on some OOD sets, and clearly behind on others. The largest come first. */
export interface Flip {
  ahead: Difference[];
  behind: Difference[];
  /** One of `ahead`, on which the model is the best of all. */
  won?: Difference;
}

export interface ResultsTable extends Omit<TableModels, 'groups'> {
  /** Of every model of the experiment. */
  scores: RuleTable;
  rule: CheckpointRule;
  /** In-domain sets, OOD sets, then the mean and the worst case over those. */
  columns: readonly Column[];
  /** The baseline first, then from the best to the worst. */
  rows: readonly Row[];
  baseline?: Row;
  isBaselineGuessed: boolean;
  /** See `Study`. Naming a side is a choice too. */
  isUnchosen?: boolean;
  /** Those of every column. */
  differences: readonly Difference[];
  flip?: Flip;
  /** The winner's lead over the runner-up, if another sample of questions could well swap them. */
  closeCall?: Difference;
  provisional: boolean;
}

export const signOfColumn = ({ higherIsBetter }: Column): number => (higherIsBetter === false ? -1 : 1);

/** Higher is better. NaN with no score. */
export function meritOn(column: Column, row: Row): number {
  return signOfColumn(column) * (column.samples[row.index]?.mean ?? NaN);
}

/** In points where it is of a rate. */
export function largestFirst(a: Difference, b: Difference): number {
  return (
    Math.abs(b.difference) * (b.column.toPoints ?? 1) - Math.abs(a.difference) * (a.column.toPoints ?? 1)
  );
}

export function withRole(columns: readonly Column[], ...roles: Column['role'][]): Column[] {
  return columns.filter(({ role, copyOf }) => roles.includes(role) && !copyOf);
}

/** The OOD sets, or with none the in-domain ones. */
export function judgedSets(columns: readonly Column[]): Column[] {
  const ood = withRole(columns, 'ood');
  return ood.length > 0 ? ood : withRole(columns, 'in-domain');
}

/** The one that names the winner, if any does: the only set, or the OOD mean. */
export function decidingColumn(columns: readonly Column[]): Column | undefined {
  const sets = judgedSets(columns);
  return (sets.length === 1 ? sets : withRole(columns, 'ood-mean')).find(({ best }) => best);
}

/** Whether the models can be ranked: there are test sets, and it is known which way is better on each. */
export function isDirected(columns: readonly Column[]): boolean {
  const sets = withRole(columns, 'in-domain', 'ood');
  return sets.length > 0 && sets.every(({ higherIsBetter }) => higherIsBetter !== null);
}

/** Those that can win. An unfinished model gets no test, so it would leave the others with none. */
export function entrantsOf(rows: readonly Row[]): Row[] {
  const models = rows.filter(({ isYardstick }) => !isYardstick);
  const finished = models.filter(({ isUnfinished }) => !isUnfinished);
  return finished.length > 1 ? finished : models;
}
