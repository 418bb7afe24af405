import { someRuns, type Log } from '../../logs/rows';
import type { Run, RunHints } from '../../logs/run';
import { firstFrom, lastValue, seriesOf } from '../../logs/seriesTable';
import { mayBeGoal } from '../lexicon/columns';
import { metricTraits } from './metrics';
import { parseKey } from './parseKey';

/** What a key's values show, before any are seen. It is coarse, so that roles hold still while a log grows. */
export const NO_VALUES = {
  /** The value that could stand for 100%. */
  scale: null as 1 | 100 | null,
  /** Its place among the keys, by its mean final value. */
  level: NaN,
  /** The keys of a level under this one are lower by more than noise. */
  clearOf: NaN,
  /** It lies in the upper half of its scale. */
  isHigh: false,
  /** Which way training moves it, if clearly. */
  trend: 0,
  /** A table's column that looks chosen and not measured. */
  isRound: false,
  /** A table's column that repeats one value for each model, say, while the other scores change from row to row. */
  isRepeated: false,
  /** It holds one value that is no end of a scale, as a goal does, while another score varies. */
  isConstant: false,
  /** It is zero in every run, at every step. */
  isZero: false,
};
export type ValueFacts = typeof NO_VALUES;

const MOST_RUNS = 500;
const MOST_SETTINGS = 8;
const MOST_POINTS = 50;
const FEWEST_POINTS = 4;
/** Means that differ by a smaller share than this are level. */
const LEAST_GAP = 0.02;
/** The share of runs that must move one way, less those that move the other. A few do so by chance. */
const FEWEST_MOVING = 1 / 4;

/** Looks at the rows of one table, or at runs with the same keys. */
export function valuesOf(
  all: readonly Log[],
  keys: readonly string[],
  isTable: boolean,
  hints: RunHints,
): Map<string, ValueFacts> {
  const open = isTable ? keys : keys.filter((key) => !parseKey(key).nonScore);
  const isKnown = (key: string): unknown =>
    metricTraits(hints.keys?.get(key)?.metric ?? parseKey(key).metric ?? '').direction;
  const runs = someRuns(all, MOST_RUNS);
  const staysZero = (key: string): boolean =>
    runs.every(({ series }) => seriesOf(series, key).values.every((value) => value === 0));
  if (!isTable && open.every(isKnown) && !open.some(mayBeGoal))
    return new Map(open.filter(staysZero).map((key) => [key, { ...NO_VALUES, isZero: true }]));
  const labels = isTable ? labelsOf(runs) : [];
  const columns = open.map((key) => {
    const byRun = runs.map(({ series }) => lastValue(series, key) ?? NaN);
    // -1 stands for "not scored".
    const finals = byRun.filter((value) => Number.isFinite(value) && value !== -1);
    const mean = finals.reduce((sum, value) => sum + value, 0) / finals.length || 0;
    const all = mayBeGoal(key) ? runs.flatMap(({ series }) => [...seriesOf(series, key).values]) : finals;
    // Two models may tie, and a set may stall for a while.
    const fewest = isTable ? (mayBeGoal(key) ? 2 : 3) : mayBeGoal(key) ? FEWEST_POINTS : Infinity;
    const isFixed = all.length >= fewest && all.every((value) => value === all[0]);
    return { key, finals, mean, isFixed, repeats: labels.some((label) => isFixedBy(label, byRun)) };
  });
  // Where every column is short, the scores were rounded too.
  const hasMeasured = isTable && columns.some(({ finals }) => !finals.every(isShort));
  const hasVarying = columns.some(({ key, repeats }) => !repeats && !parseKey(key).nonScore);
  const areAllFixed = columns.every(({ key, isFixed }) => isFixed || parseKey(key).nonScore);
  const means = Float64Array.from(columns, ({ mean }) => mean).sort();
  return new Map(
    columns.map(({ key, finals, mean, isFixed, repeats }) => {
      const scale =
        ([1, 100] as const).find((top) => finals.every((value) => value >= 0 && value <= top)) ?? null;
      const trends = isTable ? [] : runs.map((run) => trendOf(run, key));
      const net = trends.reduce((sum, each) => sum + each, 0);
      const trend = Math.abs(net) > FEWEST_MOVING * trends.length ? Math.sign(net) : 0;
      const [level, clearOf] = [0, LEAST_GAP].map((gap) => firstFrom(means, mean - gap * Math.abs(mean)));
      const [isHigh, isRound] = [2 * mean > (scale ?? Infinity), hasMeasured && looksChosen(finals)];
      const isConstant = isFixed && !areAllFixed && ![0, 1, 100].includes(finals[0]);
      const [isRepeated, isZero] = [repeats && hasVarying, staysZero(key)];
      return [key, { scale, level, clearOf, isHigh, trend, isRound, isRepeated, isConstant, isZero }];
    }),
  );
}

const hasDigits = (value: number, digits: number): boolean => Number(value.toPrecision(digits)) === value;
const isShort = (value: number): boolean => hasDigits(value, 2) || Number.isInteger(Math.log2(value));

/** A few short values that repeat, or values of one digit. */
function looksChosen(values: readonly number[]): boolean {
  if (values.length === 0 || !values.every(isShort)) return false;
  // Two or three models may well tie.
  const mayTie =
    values.length <= 3 && !values.every((value) => hasDigits(value, 1) || Number.isInteger(Math.log2(value)));
  const repeats = !mayTie && new Set(values).size <= Math.min(MOST_SETTINGS, values.length / 2);
  return repeats || (values.length > 3 && values.every((value) => hasDigits(value, 1)));
}

/** The text columns in which each value has several rows. */
function labelsOf(rows: readonly Pick<Run, 'hparams'>[]): unknown[][] {
  return [...rows[0].hparams]
    .filter(([, value]) => typeof value === 'string')
    .map(([name]) => rows.map(({ hparams }) => hparams.get(name)))
    .filter((label) => 2 * new Set(label).size <= rows.length);
}

function isFixedBy(label: readonly unknown[], values: readonly number[]): boolean {
  const seen = new Map<unknown, number>();
  const holds = values.every(
    (value, row) => (seen.get(label[row]) ?? seen.set(label[row], value).get(label[row])) === value,
  );
  return holds && new Set(seen.values()).size > 1;
}

/** From the first value to the last third, it must move by three times its usual step. */
function trendOf({ series }: Pick<Run, 'series'>, key: string): number {
  const all = seriesOf(series, key).values;
  const stride = Math.ceil(all.length / MOST_POINTS);
  const values = all.filter((value, at) => at % stride === 0 && Number.isFinite(value));
  const median = (some: Float64Array): number => some.toSorted()[some.length >> 1];
  const step = median(values.subarray(1).map((value, at) => Math.abs(value - values[at])));
  const change = median(values.subarray(-Math.ceil(values.length / 3))) - values[0];
  return Math.abs(change) > 3 * step ? Math.sign(change) : 0;
}
