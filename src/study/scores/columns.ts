import { atRows } from '../../stats/vectors';
import type { KeyInfo } from '../study';

/** One key's score in each row of a table. All its rows are in one unit. */
export interface ScoreColumn {
  info: KeyInfo;
  /** Not finite where a row has no score. It may be a view of the run's own values: never write to it. */
  values: Float64Array;
  /** The value that stands for 100%. Null for a metric that is no rate. */
  fullScale: 1 | 100 | null;
}

/** 1 where higher is better, else -1. */
export function signOf({ direction }: Pick<KeyInfo, 'direction'>): 1 | -1 {
  return direction === 'higher' ? 1 : -1;
}

/** A rate as the share that is right, from 0 to 1, be it logged as an error or in percent. NaN for other metrics. */
export function asAccuracy({ info, fullScale }: ScoreColumn, value: number): number {
  const share = value / (fullScale ?? NaN);
  return signOf(info) > 0 ? share : 1 - share;
}

/** The rows at which every one of these columns has a value. */
export function rowsWith(...columns: readonly Pick<ScoreColumn, 'values'>[]): number[] {
  const rows: number[] = [];
  const [{ values: first }, ...others] = columns;
  for (let row = 0; row < first.length; row++) if (Number.isFinite(first[row])) rows.push(row);
  return others.reduce((kept, { values }) => kept.filter((row) => Number.isFinite(values[row])), rows);
}

/** The column's values at these rows, turned so that higher is better. */
export function oriented(column: ScoreColumn, rows: readonly number[]): Float64Array {
  const sign = signOf(column.info);
  return atRows(column.values, rows).map((value) => sign * value);
}

/** The values in the unit and the direction of another column, where both are rates. */
export function inUnitOf(target: ScoreColumn, { info, values, fullScale }: ScoreColumn): Float64Array {
  const [factor, full] =
    fullScale && target.fullScale ? [target.fullScale / fullScale, target.fullScale] : [1, 0];
  const turned = info.direction !== target.info.direction;
  return values.map((value) => (turned ? full - factor * value : factor * value));
}

/** In the first one's unit. A row that lacks a column has no average, because the average of the rest would jump. */
export function averaged(columns: readonly ScoreColumn[]): ScoreColumn {
  const [first] = columns;
  if (columns.length === 1) return first;
  const values = new Float64Array(first.values.length);
  for (const column of columns)
    inUnitOf(first, column).forEach((value, row) => (values[row] += value / columns.length));
  return { ...first, values };
}

/** The row with the highest merit. The earliest wins a tie, as in trainers that save on improvement. */
export function bestRow(rows: readonly number[], merit: (row: number) => number): number | undefined {
  let best: number | undefined;
  let highest = -Infinity;
  for (const row of rows) {
    const value = merit(row);
    if (value > highest && value < Infinity) [best, highest] = [row, value];
  }
  return best;
}

export function bestRowOn({ info, values }: ScoreColumn, rows: readonly number[]): number | undefined {
  return bestRow(rows, (row) => signOf(info) * values[row]);
}
