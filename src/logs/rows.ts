import type { RunPart } from './format';
import { type IdParts, type Name } from './names';
import type { Run, Scalar } from './run';
import { firstFrom, positionOf, seriesAt, sharedKeys, type SeriesTable } from './seriesTable';

export interface LabelColumn {
  name: string;
  cells: readonly (Scalar | undefined)[];
}

/** The models of a results table. Its scores are a `SeriesTable` in which a model's position stands for the step. */
export interface Rows {
  names: readonly Name[];
  /** Their hyperparameters. */
  labels: readonly LabelColumn[];
  /** See `RunPart.settings`. */
  settings: readonly LabelColumn[];
  /** Whether a model has the keys that its row leaves blank, with no value. */
  keepsBlanks: boolean;
}

type Columns = Pick<Table, 'rows' | 'series' | 'hparams'>;

export function labelsAt(
  columns: readonly LabelColumn[],
  row: number,
  shared?: ReadonlyMap<string, Scalar>,
): Map<string, Scalar> {
  const labels = new Map<string, Scalar>();
  for (const { name, cells } of columns) if (cells[row] !== undefined) labels.set(name, cells[row]);
  shared?.forEach((value, name) => labels.set(name, value));
  return labels;
}

/** Where a model's score under a key lies in `values`, or -1. */
export function cellOf(table: SeriesTable, key: number, row: number): number {
  const start = table.offsets[key];
  if (start + row < table.offsets[key + 1] && table.stepLists[table.stepStarts[key] + row] === row)
    return start + row;
  const { steps } = seriesAt(table, key);
  const at = firstFrom(steps, row);
  return steps[at] === row ? start + at : -1;
}

/** A model's score under a key. Undefined where its cell is blank, or the table lacks the key. */
export function valueInRow(table: SeriesTable, key: string, row: number): number | undefined {
  const position = positionOf(table, key);
  return position === undefined ? undefined : table.values[cellOf(table, position, row)];
}

/** The layout of a row that has no blank. */
const fullRow = (keys: readonly string[]): Omit<SeriesTable, 'values'> => ({
  keys,
  offsets: new Uint32Array(keys.length + 1).map((_, key) => key),
  stepLists: Float64Array.of(0),
  stepStarts: new Uint32Array(keys.length),
});

/** One model's scores, each at step 0. */
export function seriesOfRow({ series: table, rows }: Columns, row: number): SeriesTable {
  const cells = table.keys.map((_, key) => cellOf(table, key, row));
  const filled = cells.filter((cell) => cell >= 0);
  const values = new Float64Array(filled.map((cell) => table.values[cell]));
  if (filled.length === cells.length) return { ...fullRow(table.keys), values };
  if (!rows.keepsBlanks)
    return { ...fullRow(sharedKeys(table.keys.filter((_, key) => cells[key] >= 0))), values };
  const offsets = new Uint32Array(cells.length + 1);
  cells.forEach((cell, key) => (offsets[key + 1] = offsets[key] + Number(cell >= 0)));
  return { ...fullRow(table.keys), offsets, values };
}

const valuesOfRow = (table: Columns, row: number): Pick<Run, 'series' | 'hparams'> => ({
  hparams: labelsAt(table.rows.labels, row, table.hparams),
  series: seriesOfRow(table, row),
});

/** A part for each model of a table, for where they have to join the parts of other files. */
export function partsOfRows(whole: RunPart): RunPart[] {
  const { rows, ...part } = whole;
  if (!rows) return [whole];
  return rows.names.map((name, row) => ({
    ...part,
    name: name.name,
    nameParts: name.nameParts,
    ...valuesOfRow({ ...part, rows }, row),
    settings: labelsAt(rows.settings, row),
  }));
}

/** A results table, in columns. */
export interface Table extends Omit<Run, 'id' | 'idParts'> {
  rows: Rows;
  ids: readonly string[];
  idParts: readonly IdParts[];
}

export type Log = Run | Table;

export const isTable = (log: Log): log is Table => 'rows' in log;

export const idsIn = (log: Log): readonly string[] => (isTable(log) ? log.ids : [log.id]);

/** The values and hyperparameters of at most `most` of the logs' runs and rows, evenly spread. */
export function someRuns(logs: readonly Log[], most: number): Pick<Run, 'series' | 'hparams'>[] {
  const stride = Math.ceil(logs.reduce((total, log) => total + idsIn(log).length, 0) / most);
  let seen = 0;
  return logs.flatMap((log) =>
    idsIn(log).flatMap((_, row) => (seen++ % stride > 0 ? [] : isTable(log) ? valuesOfRow(log, row) : log)),
  );
}
