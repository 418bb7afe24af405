import { bucketsOf } from '../../buckets';
import { isBookkeeping, mayCountBatches, SELDOM_LOGGED } from '../../reading/guess/sameRun';
import { count } from '../../text/phrases';
import type { LogProblem } from '../format';
import { packSeries, unpackSeries, valueAt, type Series, type SeriesTable } from '../seriesTable';

type Results = Map<string, Series>;

/** What the current run has logged of one key. */
interface Span {
  opening: Series;
  end: number;
}

/** Its series but for counters and timings. */
export function resultsOf(table: SeriesTable): Results {
  const results = unpackSeries(table);
  for (const key of results.keys()) if (isBookkeeping(key)) results.delete(key);
  return results;
}

/** One early step alone, followed by new ones, is a second look at that checkpoint. */
function goesOverAgain({ opening, end }: Span, { steps }: Series): boolean {
  return steps[0] <= opening.steps[0] && (steps.length === 1 ? steps[0] < end : steps[1] <= end);
}

/** Runs from one model agree at step 0, so the first shared step after it is compared where there is one. */
function firstComparison(earlier: Series, later: Series): { step: number; differs: boolean } | undefined {
  let found;
  for (let at = 0; at < earlier.steps.length && !(found && found.step > 0); at++) {
    const step = earlier.steps[at];
    const twin = valueAt(later, step);
    if (twin !== undefined) found = { step, differs: !Object.is(earlier.values[at], twin) };
  }
  return found;
}

function isConstant({ values }: Series): boolean {
  return values.length > 1 && values.every((value) => value === values[0]);
}

/** The keys that start over, if the attempt as a whole does. A copy that parts from its original later does not. */
function startingOver(spans: ReadonlyMap<string, Span>, later: Results, cycling: Set<string>): string[] {
  const shared = [...later].flatMap(([key, series]) => {
    const span = cycling.has(key) ? undefined : spans.get(key);
    return span ? [{ key, series, span }] : [];
  });
  const start = shared.reduce((least, { span }) => Math.min(least, span.opening.steps[0]), Infinity);
  if (!shared.some(({ series }) => series.steps[0] <= start)) return [];
  const again = shared.filter(({ span, series }) => goesOverAgain(span, series));
  const [first] = again
    .flatMap(({ span, series }) => {
      const compared = firstComparison(span.opening, series);
      return compared && (compared.differs || (compared.step > 0 && !isConstant(series))) ? [compared] : [];
    })
    .sort((a, b) => a.step - b.step || +b.differs - +a.differs);
  return first?.differs ? again.map(({ key }) => key) : [];
}

/** How many keys next come at a later step than they had reached. */
function countGoingOn(spans: ReadonlyMap<string, Span>, all: readonly Results[], from: number): number {
  return [...spans].filter(([key, { end }]) => {
    let at = from;
    while (at < all.length && !all[at].has(key)) at++;
    return !SELDOM_LOGGED.test(key) && (all[at]?.get(key)?.steps[0] ?? -Infinity) > end;
  }).length;
}

/** The positions at which a run begins. Keys that start over while others go on are added to `cycling`. */
function findStarts(all: readonly Results[], cycling: Set<string>): number[] {
  const starts = [0];
  const spans = new Map<string, Span>();
  all.forEach((results, at) => {
    const keys = startingOver(spans, results, cycling);
    if (keys.length > 0) {
      const scores = keys.filter((key) => !mayCountBatches(key));
      if (countGoingOn(spans, all, at) > scores.length) keys.forEach((key) => cycling.add(key));
      else {
        starts.push(at);
        spans.clear();
      }
    }
    for (const [key, series] of results) {
      const { opening = series, end = -Infinity } = spans.get(key) ?? {};
      spans.set(key, {
        opening: series.steps[0] < opening.steps[0] ? series : opening,
        end: Math.max(end, series.steps[series.steps.length - 1]),
      });
    }
  });
  return starts;
}

/** A table may list all runs of one key and then all of the next. A key's nth run then belongs to the nth. */
function regroupedByKey<T extends { series: SeriesTable }>(runs: T[][]): T[][] {
  const runsOfKey = new Map<string, number[]>();
  runs.forEach((attempts, run) => {
    for (const key of new Set(attempts.flatMap(({ series }) => series.keys)))
      if (!runsOfKey.get(key)?.push(run)) runsOfKey.set(key, [run]);
  });
  const totals = new Set([...runsOfKey].filter(([key]) => !isBookkeeping(key)).map(([, its]) => its.length));
  const [total] = totals;
  if (totals.size > 1 || total === runs.length) return runs;
  const regrouped = Array.from({ length: total }, (): T[] => []);
  runs.forEach((attempts, run) => {
    for (const attempt of attempts) {
      const turnOf = ([key]: [string, Series]): number =>
        Math.min(total - 1, runsOfKey.get(key)?.indexOf(run) ?? 0);
      for (const [turn, columns] of bucketsOf(unpackSeries(attempt.series), turnOf))
        regrouped[turn].push({ ...attempt, series: packSeries(new Map(columns)) });
    }
  });
  return regrouped;
}

/** Sorts attempts, in the order written, into runs. One that starts from the first step with other values is a new run. */
export function splitAtRestarts<T extends { series: SeriesTable }>(attempts: readonly T[]): T[][] {
  if (attempts.length < 2) return [[...attempts]];
  const all = attempts.map(({ series }) => resultsOf(series));
  const cycling = new Set<string>();
  let starts = findStarts(all, cycling);
  // A count may have started over before any other key could show that it does so all the time.
  if (cycling.size > 0 && starts.length > 1) starts = findStarts(all, cycling);
  const runs = starts.map((start, run) => attempts.slice(start, starts[run + 1]));
  return runs.length > 2 ? regroupedByKey(runs) : runs;
}

export function describeRestarts(runs: number): LogProblem {
  const message = `The log starts again from its first step with other values, so it is read as ${count(runs, 'run')}.`;
  return { message, cause: 'restart' };
}
