import { cellOf } from '../../logs/rows';
import { valueAt, firstFrom, lastValueAt, positionOf, seriesOf, type Series } from '../../logs/seriesTable';
import { memo } from '../../memo';
import { mean } from '../../stats/vectors';
import { isRow } from '../facts/steps';
import { testedIn, isTested, type KeyInfo, type StudyRun } from '../study';

export type { Series };

/** An in-domain accuracy under this is a failure, on whichever scale it is logged. */
export const POOREST_FRACTION = 0.15;
/** Where a log changes its unit, the scores on both sides are this close once they share one. */
const CONTINUOUS_WITHIN = 1.25;
const FEWEST_IN_FRACTIONS = 3;

/** All that takes a pass over a run's curves. It is kept for each run, or an append to one would scan those of all. */
interface RunScores {
  /** The keys that needed repair, and the families that are averaged. */
  repaired: ReadonlyMap<string, Series>;
  /** Keys in which 0 or -1 stood for "not scored". */
  filledIn: string[];
  changesUnit: boolean;
  finalStep: number;
  /** The highest score of each tested rate. */
  peaks: ReadonlyMap<string, number>;
  /** Equal for runs that have the same test scores. */
  fingerprint: number;
}

export function isScore({ role }: KeyInfo): boolean {
  return role === 'in-domain' || role === 'ood' || role === 'train';
}

/** A key's series with no placeholders, and in one unit throughout. */
export function scoredSeries(run: StudyRun, key: string): Series {
  return runScores(run)?.repaired.get(key) ?? seriesOf(run.series, key);
}

/** The step of the checkpoint that stands for the run. */
export function finalStep(run: StudyRun): number {
  return isRow(run) ? 0 : scanScores(run).finalStep;
}

/** One figure of each run for a key: `fromSeries` gives it, except for a table's rows, whose value it is. */
export function overRuns(
  runs: readonly StudyRun[],
  key: string,
  fromSeries: (run: StudyRun) => number,
): Float64Array {
  const values = new Float64Array(runs.length);
  let keys: readonly string[] | undefined;
  let position: number | undefined;
  for (let at = 0; at < values.length; at++) {
    const { inTable, row = 0 } = runs[at];
    const columns = inTable ?? (isRow(runs[at]) && runs[at].series);
    if (columns && columns.keys !== keys) [keys, position] = [columns.keys, positionOf(columns, key)];
    if (!columns || position === undefined) values[at] = fromSeries(runs[at]);
    else if (inTable) values[at] = inTable.values[cellOf(inTable, position, row)] ?? NaN;
    else values[at] = lastValueAt(columns, position) ?? NaN;
  }
  return values;
}

/** Null for a table's row, unless it has a family to average. */
export function runScores(run: StudyRun): RunScores | null {
  return isRow(run) && !run.comparison.ood.some(({ isAveraged }) => isAveraged) ? null : scanScores(run);
}

const scanScores = memo(({ series, keys, comparison }: StudyRun): RunScores => {
  const repaired = new Map<string, Series>();
  const current = (key: string): Series => repaired.get(key) ?? seriesOf(series, key);
  const filledIn: string[] = [];
  for (const { key } of keys.filter(isScore)) {
    const { steps, values } = current(key);
    const isPlaceholder = placeholderIn(values);
    if (!isPlaceholder) continue;
    if (values.some((value) => value <= 0 && isPlaceholder(value))) filledIn.push(key);
    const isReal = (_: number, at: number): boolean => !isPlaceholder(values[at]);
    repaired.set(key, { steps: steps.filter(isReal), values: values.filter(isReal) });
  }
  const rates = keys.filter((info) => isScore(info) && info.isRate);
  const lead = rates.find(({ role }) => role === 'in-domain') ?? rates.at(0);
  const isInFractions = lead && stepsInFractions(current(lead.key));
  for (const { key } of isInFractions ? rates : []) {
    const { steps, values } = current(key);
    const raised = values.map((value, at) =>
      value <= 1 && isInFractions?.(steps[at]) ? 100 * value : value,
    );
    if (values.some((value) => value > 1)) repaired.set(key, { steps, values: raised });
  }
  for (const { key, members = [], isAveraged } of comparison.ood)
    if (isAveraged) repaired.set(key, meanOf(members.map((member) => current(member.key))));

  const tested = testedIn(comparison);
  const sortedKeys = tested.map(({ key }) => key).sort();
  return {
    repaired,
    filledIn,
    changesUnit: !!isInFractions,
    finalStep: findFinalStep({ keys, comparison }, current),
    peaks: new Map(tested.flatMap(({ key, isRate }) => (isRate ? [[key, peakOf(current(key).values)]] : []))),
    fingerprint: fingerprint(sortedKeys.map((key) => current(key).values)),
  };
});

/** Only at the steps that all have, because the mean of the rest would jump. */
function meanOf(all: readonly Series[]): Series {
  const steps = all[0].steps.filter((step) => all.every((series) => valueAt(series, step) !== undefined));
  const values = steps.map((step) => mean(all.map((series) => valueAt(series, step) ?? NaN)));
  return { steps, values };
}

/**
 * A run that was resumed with another script may change between fractions and percent. A start from chance or a
 * collapse also crosses 1, but not by a clean hundredfold step.
 */
function stepsInFractions({ steps, values }: Series): ((step: number) => boolean) | null {
  let crossings = 0;
  for (let at = 1; at < values.length; at++) {
    const [low, high] = [Math.min(values[at - 1], values[at]), Math.max(values[at - 1], values[at])];
    if (!(low <= 1 && high > 1)) continue;
    if (low < POOREST_FRACTION || Math.abs(Math.log((100 * low) / high)) > Math.log(CONTINUOUS_WITHIN))
      return null;
    crossings++;
  }
  if (crossings === 0 || new Set(values.filter((value) => value <= 1)).size < FEWEST_IN_FRACTIONS)
    return null;
  return (step) => values[Math.min(firstFrom(steps, step), steps.length - 1)] <= 1;
}

/** NaN with no score. -1 is none. */
export function peakOf(values: Float64Array): number {
  let peak = NaN;
  for (const value of values) {
    if (value < 0 && value !== -1 && value > -Infinity) return Infinity;
    if (value >= 0 && value < Infinity && !(value <= peak)) peak = value;
  }
  return peak;
}

export function fingerprint(columns: readonly ArrayLike<number>[]): number {
  let sum = 0;
  for (const values of columns)
    for (let at = 0; at < values.length; at++) sum += (values[at] || 0) * (at + 1);
  return sum;
}

/** With fewer real scores than this, an even spacing could be chance. */
const FEWEST_SPACED = 4;

/**
 * Scripts that score a set only now and then often write -1, 0 or NaN at the other steps. Sets would then rise and
 * fall together, and seem to agree. Gives the test for such a value, or null if the series holds none.
 */
export function placeholderIn(values: Float64Array): ((value: number) => boolean) | null {
  let [hasMinusOne, hasZero, hasNegative, gaps] = [false, false, false, 0];
  for (let at = 0; at < values.length; at++) {
    const value = values[at];
    if (value > 0) continue;
    if (value === -1) hasMinusOne = true;
    else if (value === 0) hasZero = true;
    else if (value < 0) hasNegative = true;
    else if (Number.isFinite(values[at + 1])) gaps++;
  }
  const filler = hasNegative ? null : hasMinusOne ? -1 : hasZero && isSpaced(values) ? 0 : null;
  // A run that diverges stays NaN, and that is a fact about its last checkpoint.
  const skipsNaN = gaps > 1;
  if (filler === null && !skipsNaN) return null;
  return (value) => value === filler || (skipsNaN && Number.isNaN(value));
}

/**
 * A score can be a true 0, so zeros count only around scores that come at a fixed interval. The first and the last
 * checkpoint are often scored out of turn.
 */
function isSpaced(values: Float64Array): boolean {
  const inner = [...values.keys()].filter((row) => values[row] > 0).slice(1, -1);
  const interval = inner[1] - inner[0];
  const isEven = inner.every((row, at) => row === inner[0] + at * interval);
  return inner.length >= FEWEST_SPACED && interval > 1 && isEven;
}

/** A checkpoint with more sets is preferred to a later one only if it is this far along beside it. */
const NEARLY_AS_LATE = 0.75;
/** A step that both kinds of score share earlier than this is a coincidence, such as step 0. */
const HALFWAY = 0.5;
/** A value logged further than this share of the run from its final step describes some other model. */
const FARTHEST = 0.1;

/** The step of the checkpoint that stands for the run: the last one that was scored in and out of domain. */
function findFinalStep(
  run: Pick<StudyRun, 'keys' | 'comparison'>,
  seriesOf: (key: string) => Series,
): number {
  const stepsOf = (keys: readonly KeyInfo[]): Float64Array[] =>
    keys.map(({ key }) => seriesOf(key).steps).filter(({ length }) => length > 0);
  const [inDomain, ood] = [stepsOf(run.comparison.inDomain), stepsOf(run.comparison.ood)];
  const lastOf = (all: readonly Float64Array[]): number =>
    all.reduce((last, steps) => Math.max(last, steps[steps.length - 1]), -Infinity);
  const ends = [inDomain, ood].filter(({ length }) => length > 0).map(lastOf);
  if (ends.length === 0) return Math.max(0, lastOf(stepsOf(run.keys)));

  const end = Math.min(...ends);
  const holds = (steps: Float64Array, step: number): boolean => steps[firstFrom(steps, step)] === step;
  const setsAt = (step: number): number =>
    inDomain.every((steps) => holds(steps, step)) ? ood.filter((steps) => holds(steps, step)).length : 0;
  if (setsAt(end) === ood.length) return end;
  const late = new Set(ood.flatMap((steps) => [...steps.subarray(firstFrom(steps, HALFWAY * end))]));
  const shared = [...late].filter((step) => setsAt(step) > 0).sort((a, b) => b - a);
  return shared
    .filter((step) => step >= NEARLY_AS_LATE * shared[0])
    .reduce((best, step) => (setsAt(step) > setsAt(best) ? step : best), shared[0] ?? end);
}

/**
 * The position of the value that describes the checkpoint at `step`, or -1. What is logged once counts wherever that
 * is, as a test after training does, unless it is a test score from earlier on.
 */
export function finalPosition({ steps }: Series, step: number, info: Pick<KeyInfo, 'role'>): number {
  if (steps.length === 0) return -1;

  if (steps.length === 1) return isTested(info) && step - steps[0] > FARTHEST * step ? -1 : 0;
  const after = Math.min(firstFrom(steps, step), steps.length - 1);
  const nearest = after > 0 && step - steps[after - 1] <= steps[after] - step ? after - 1 : after;
  const spacing = (steps[steps.length - 1] - steps[0]) / (steps.length - 1);
  return Math.abs(steps[nearest] - step) <= Math.max(FARTHEST * step, spacing) ? nearest : -1;
}
