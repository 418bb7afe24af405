import { interned, memo } from '../memo';

/**
 * All series of a run, end to end: key i owns positions offsets[i] up to offsets[i + 1], sorted by step with
 * no step twice. A few arrays a run, not two a key, keep a table of 10,000 models small and quick to send to
 * the worker. A logged NaN or infinity is kept; a blank cell is no point at all.
 */
export interface SeriesTable {
  /** Runs with the same keys should share this array, because look-ups are cached by its identity. */
  keys: readonly string[];
  offsets: Uint32Array;
  values: Float64Array;
  /** Keys that are logged at the same steps share one list of them. Key i's begins at stepStarts[i]. */
  stepLists: Float64Array;
  stepStarts: Uint32Array;
}

export interface Series {
  steps: Float64Array;
  values: Float64Array;
}

const positionsOf = memo((keys: readonly string[]) => new Map(keys.map((key, position) => [key, position])));

export function positionOf(table: SeriesTable, key: string): number | undefined {
  return positionsOf(table.keys).get(key);
}

/** The one array that tables with these keys share. */
export const sharedKeys = interned<readonly string[]>();

export function seriesAt({ offsets, values, stepLists, stepStarts }: SeriesTable, position: number): Series {
  const start = offsets[position];
  const end = offsets[position + 1];
  const first = stepStarts[position];
  return { steps: stepLists.subarray(first, first + end - start), values: values.subarray(start, end) };
}

/** The position of the first step that is not below `step`. */
export function firstFrom(steps: ArrayLike<number>, step: number): number {
  let [low, high] = [0, steps.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (steps[middle] < step) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** A series in any kind of array. */
type Points = Record<keyof Series, ArrayLike<number>>;

export function valueAt(series: Points | undefined, step: number): number | undefined {
  const at = firstFrom(series?.steps ?? [], step);
  return series?.steps[at] === step ? series.values[at] : undefined;
}

const NO_SERIES: Series = { steps: new Float64Array(), values: new Float64Array() };

/** A view into the table, not a copy. It is empty for a key that the run lacks. */
export function seriesOf(table: SeriesTable, key: string): Series {
  const position = positionOf(table, key);
  return position === undefined ? NO_SERIES : seriesAt(table, position);
}

export function pointCount(table: SeriesTable, key: string): number {
  return seriesOf(table, key).values.length;
}

export function lastValue(table: SeriesTable, key: string): number | undefined {
  return seriesOf(table, key).values.at(-1);
}

export function lastValueAt({ offsets, values }: SeriesTable, position: number): number | undefined {
  return offsets[position] === offsets[position + 1] ? undefined : values[offsets[position + 1] - 1];
}

/** A key's steps are compared with this many earlier lists, as a log seldom has more schedules. */
const MOST_SCHEDULES = 8;

export function sameSteps(a: ArrayLike<number>, b: ArrayLike<number>): boolean {
  if (a.length !== b.length) return false;
  const areViews = a instanceof Float64Array && b instanceof Float64Array;
  if (areViews && a.buffer === b.buffer && a.byteOffset === b.byteOffset) return true;
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) return false;
  return true;
}

/** Packs series that are already sorted by step. */
export function packSeries(series: ReadonlyMap<string, Points>): SeriesTable {
  const columns = [...series.values()];
  const [offsets, stepStarts] = [new Uint32Array(columns.length + 1), new Uint32Array(columns.length)];
  const lists: { steps: ArrayLike<number>; start: number }[] = [];
  let stepCount = 0;
  columns.forEach(({ steps }, key) => {
    const known = lists.slice(-MOST_SCHEDULES).find((list) => sameSteps(list.steps, steps));
    stepStarts[key] = known?.start ?? stepCount;
    offsets[key + 1] = offsets[key] + steps.length;
    if (known) return;
    lists.push({ steps, start: stepCount });
    stepCount += steps.length;
  });
  const [values, stepLists] = [new Float64Array(offsets[columns.length]), new Float64Array(stepCount)];
  columns.forEach((column, key) => values.set(column.values, offsets[key]));
  for (const { steps, start } of lists) stepLists.set(steps, start);
  return { keys: sharedKeys([...series.keys()]), offsets, values, stepLists, stepStarts };
}

/** One score a key, all at one step. */
export function packScores(scores: Iterable<readonly [string, number]>, step = 0): SeriesTable {
  return packSeries(new Map(Array.from(scores, ([key, value]) => [key, { steps: [step], values: [value] }])));
}

export const NO_SCORES = packScores([]);

export function firstStep({ stepLists, stepStarts }: SeriesTable): number {
  return stepStarts.reduce((first, start) => Math.min(first, stepLists[start] ?? Infinity), Infinity);
}

export function lastStep({ offsets, stepLists, stepStarts }: SeriesTable): number {
  return stepStarts.reduce((last, start, key) => {
    const points = offsets[key + 1] - offsets[key];
    return points > 0 ? Math.max(last, stepLists[start + points - 1]) : last;
  }, -Infinity);
}

/** The series that hold a point, by key. */
export function unpackSeries(table: SeriesTable): Map<string, Series> {
  const all = table.keys.map((key, position) => [key, seriesAt(table, position)] as const);
  return new Map(all.filter(([, { values }]) => values.length > 0));
}
