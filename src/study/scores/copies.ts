import { bucketsOf } from '../../buckets';
import { isRow } from '../facts/steps';
import { testedIn, type StudyRun } from '../study';
import { fingerprint, runScores, scoredSeries } from './scoredSeries';
import { checkpointTable, finalValue, type ScoreTable } from './scoreTable';

/** Fewer distinct scores than this can be equal by chance. */
const FEWEST_DISTINCT = 8;

/** Each copy with its original, which is the first of them in the order given. */
function copiesAmong<Item>(
  items: readonly Item[],
  valuesOf: (item: Item) => ArrayLike<number>[],
  printOf: (item: Item) => number,
  fewest = FEWEST_DISTINCT,
): Map<Item, Item> {
  const copies = new Map<Item, Item>();
  for (const alike of bucketsOf(items, printOf).values()) {
    if (alike.length === 1) continue;
    const flat = (item: Item): number[] => valuesOf(item).flatMap((values) => Array.from(values));
    if (new Set(flat(alike[0])).size < fewest) continue;
    for (const [original, ...rest] of bucketsOf(alike, (item) => flat(item).join()).values())
      for (const copy of rest) copies.set(copy, original);
  }
  return copies;
}

/**
 * The OOD keys whose column repeats the in-domain one or another set's, each with the key that it repeats. Where the
 * rows are too few to show that, the first run's checkpoints must repeat too.
 */
export function copiedSets(table: ScoreTable, fewest = FEWEST_DISTINCT): ReadonlyMap<string, string> {
  const { inDomain, sets, rows, runs } = table;
  // Where models were trained on different domains, one's in-domain set is another's OOD set.
  const others = [...sets.values()].filter(({ info }) => info.key !== inDomain?.info.key);
  const byKey = others.sort((a, b) => (a.info.key < b.info.key ? -1 : 1));
  const trained = rows < FEWEST_DISTINCT && runs.find(({ checkpoints }) => checkpoints > 1);
  const copies = copiesAmong(
    [...(inDomain ? [inDomain] : []), ...byKey],
    ({ values, info }) => (trained ? [values, checkpointTable(trained).column(info).values] : [values]),
    ({ values }) => fingerprint([values]),
    fewest,
  );
  return new Map([...copies].map(([copy, original]) => [copy.info.key, original.info.key]));
}

function testScoresOf(run: StudyRun): ArrayLike<number>[] {
  const keys = testedIn(run.comparison).sort((a, b) => (a.key < b.key ? -1 : 1));
  return isRow(run)
    ? [keys.map((info) => finalValue(run, info))]
    : keys.map(({ key }) => scoredSeries(run, key).values);
}

const printOfRun = (run: StudyRun): number =>
  (isRow(run) ? undefined : runScores(run)?.fingerprint) ?? fingerprint(testScoresOf(run));

/** A seed that was never set gives the same scores again, and is no second piece of evidence. */
export function distinctRuns(all: readonly StudyRun[]): {
  runs: readonly StudyRun[];
  /** Each run that was left out, with the one that it repeats. */
  copies: ReadonlyMap<StudyRun, StudyRun>;
} {
  const byId = all.length > 1 ? all.toSorted((a, b) => (a.id < b.id ? -1 : 1)) : [];
  const copies = copiesAmong(byId, testScoresOf, printOfRun);
  return { runs: copies.size === 0 ? all : all.filter((run) => !copies.has(run)), copies };
}
