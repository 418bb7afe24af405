import { lazily } from '../memo';
import type { RunPart } from './format';
import type { Run, Scalar } from './run';
import { firstFrom, seriesAt, sharedKeys, type SeriesTable } from './seriesTable';

export interface LabelColumn {
  name: string;
  cells: readonly (Scalar | undefined)[];
}

/** The models of a results table. Its scores are a `SeriesTable` in which a model's position stands for the step. */
export interface Rows {
  names: readonly (string | undefined)[];
  /** Their hyperparameters. */
  labels: readonly LabelColumn[];
  /** See `RunPart.settings`. */
  settings: readonly LabelColumn[];
  /** Whether a model has the keys that its row leaves blank, with no value. */
  keepsBlanks: boolean;
}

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
function cellOf(table: SeriesTable, key: number, row: number): number {
  const start = table.offsets[key];
  if (start + row < table.offsets[key + 1] && table.stepLists[table.stepStarts[key] + row] === row)
    return start + row;
  const { steps } = seriesAt(table, key);
  const at = firstFrom(steps, row);
  return steps[at] === row ? start + at : -1;
}

/** The layout of a row that has no blank. */
const fullRow = (keys: readonly string[]): Omit<SeriesTable, 'values'> => ({
  keys,
  offsets: new Uint32Array(keys.length + 1).map((_, key) => key),
  stepLists: Float64Array.of(0),
  stepStarts: new Uint32Array(keys.length),
});

/** One model's scores, each at step 0. */
function seriesOfRow(table: SeriesTable, row: number, keepsBlanks: boolean): SeriesTable {
  const cells = table.keys.map((_, key) => cellOf(table, key, row));
  const filled = cells.filter((cell) => cell >= 0);
  const values = new Float64Array(filled.map((cell) => table.values[cell]));
  if (filled.length === cells.length) return { ...fullRow(table.keys), values };
  if (!keepsBlanks) return { ...fullRow(sharedKeys(table.keys.filter((_, key) => cells[key] >= 0))), values };
  const offsets = new Uint32Array(cells.length + 1);
  cells.forEach((cell, key) => (offsets[key + 1] = offsets[key] + Number(cell >= 0)));
  return { ...fullRow(table.keys), offsets, values };
}

/** A part for each model of a table, for where they have to join the parts of other files. */
export function partsOfRows(whole: RunPart): RunPart[] {
  const { rows, ...part } = whole;
  if (!rows) return [whole];
  return rows.names.map((name, row) => ({
    ...part,
    name,
    hparams: labelsAt(rows.labels, row, part.hparams),
    settings: labelsAt(rows.settings, row),
    series: seriesOfRow(part.series, row, rows.keepsBlanks),
  }));
}

/** A results table as it is sent to the worker: what its models share, and their ids. */
export interface TableOfRuns extends Omit<Run, 'id'> {
  rows: Rows;
  ids: readonly string[];
}

/** A model's scores, read from its table's columns. They are copied out only for a caller that wants arrays. */
class RowSeries implements SeriesTable {
  private copy?: SeriesTable;

  constructor(
    readonly table: TableOfRuns,
    readonly row: number,
  ) {}

  private get built(): SeriesTable {
    return (this.copy ??= seriesOfRow(this.table.series, this.row, this.table.rows.keepsBlanks));
  }

  private get hasAllKeys(): boolean {
    const { rows, series, ids } = this.table;
    return rows.keepsBlanks || series.values.length === series.keys.length * ids.length;
  }

  get keys(): readonly string[] {
    return this.hasAllKeys ? this.table.series.keys : this.built.keys;
  }
  get offsets(): Uint32Array {
    return this.built.offsets;
  }
  get values(): Float64Array {
    return this.built.values;
  }
  get stepLists(): Float64Array {
    return this.built.stepLists;
  }
  get stepStarts(): Uint32Array {
    return this.built.stepStarts;
  }

  valueAt(position: number): number | undefined {
    if (!this.hasAllKeys) return this.built.values[position];
    const cell = cellOf(this.table.series, position, this.row);
    return cell < 0 ? undefined : this.table.series.values[cell];
  }
}

const withHparams = lazily('hparams', ({ series: { table, row } }: { series: RowSeries }) =>
  labelsAt(table.rows.labels, row, table.hparams),
);

/** A light handle for each model. */
export function runsOfTable(table: TableOfRuns): Run[] {
  const { format, files, folder, hints, reading, modifiedAt } = table;
  return table.ids.map((id, row) =>
    withHparams({
      id,
      format,
      files,
      folder,
      stepName: null,
      series: new RowSeries(table, row),
      hints,
      reading,
      modifiedAt,
    }),
  );
}

export function homeTable({ series }: Run): TableOfRuns | undefined {
  return series instanceof RowSeries ? series.table : undefined;
}
