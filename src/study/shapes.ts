/** Which runs can stand in one table. A table's rows always can, and files join where they score the same things. */

import { basename } from 'node:path';
import { bucketsOf } from '../buckets';
import { areReplicates, areSiblings, holdSpreads, isAside } from '../reading/guess/places';
import { differAsModels } from '../reading/guess/siblings';
import { modelOf } from '../reading/names/model';
import { factsOf } from './facts/runFacts';
import { isRow } from './facts/steps';
import type { Comparison, KeyInfo, StudyRun } from './study';

/** A folder with this many models is a sweep by itself. */
export const A_SWEEP = 8;

export function testedKeys({ inDomain, ood, unread }: Comparison): readonly KeyInfo[] {
  return inDomain.length + ood.length > 0 ? [...inDomain, ...ood] : unread;
}

/** What is scored, in whichever role: models that were trained on different domains have one shape. */
const scoredIn = (comparison: Comparison): string[] =>
  testedKeys(comparison).map(({ set, kind }) => `${set}\t${kind}`);

/** One table of several models, or the files of single ones that score the same things. */
interface Shape {
  first: StudyRun;
  runs: StudyRun[];
  scored: Set<string>;
  keys: Set<string>;
  models: Set<string>;
  isTable: boolean;
}

function shapeOf(runs: StudyRun[], isTable: boolean): Shape {
  const comparisons = [...bucketsOf(runs, ({ comparison }) => comparison).values()].map(([first]) => first);
  return {
    first: runs[0],
    runs,
    scored: new Set(comparisons.flatMap(({ comparison }) => scoredIn(comparison))),
    keys: new Set(comparisons.flatMap(({ series }) => series.keys)),
    models: new Set(runs.map(modelOf)),
    isTable,
  };
}

/** A second table of the same models is another version of the first, or scores them another way. */
function repeats(shape: Shape, other: Shape): boolean {
  const files = [shape.first.log.files[0], other.first.log.files[0]] as const;
  return (
    (shape.isTable || other.isTable) &&
    [...shape.models].some((model) => other.models.has(model)) &&
    !areReplicates(...files) &&
    !(areSiblings(...files) && !differAsModels([...shape.models]))
  );
}

/** A few scored models may be a training's baselines, but a training is no row of a leaderboard. */
function areBaselines(rows: Shape, logs: Shape): boolean {
  const isOfRun = (row: StudyRun): boolean =>
    logs.runs.some(({ id }) => id.includes(factsOf(row).ownName || '\0'));
  // Rows that are named for the runs sum them up.
  const sumsUp = rows.isTable && rows.runs.every(isOfRun);
  return rows.runs.length < A_SWEEP && logs.first.log.format !== 'console' && !sumsUp;
}

/** Scores in a text file beside the results may be a note of the best ones, or of a paper's. */
const isPrintedRow = (run: StudyRun): boolean => isRow(run) && run.log.format === 'console';

/** The columns that name the set of a row. In such files the sets are data, and no part of the shape. */
const setColumns = ({ first }: Shape): string =>
  (first.log.reading ?? []).flatMap(({ meaning, column }) => (meaning === 'set' && column) || []).join();

/** A model that lacks some sets, as a run that has just begun does, joins those that have them. */
function fits(shape: Shape, other: Shape): boolean {
  const { first, scored, keys } = shape;
  const [own, theirs] = [first.log, other.first.log];
  const [rows, logs] = isRow(first) ? [shape, other] : [other, shape];
  const areRows = isRow(rows.first) && isRow(logs.first);
  if (first.studyFile !== other.first.studyFile || repeats(shape, other)) return false;
  if (shape.isTable && other.isTable && isAside(own.files[0]) !== isAside(theirs.files[0])) return false;
  if (areRows && isPrintedRow(first) !== isPrintedRow(other.first)) return false;
  if (isRow(rows.first) && !areRows && !areBaselines(rows, logs)) return false;
  // A table of means with their spreads sums up the runs that may stand beside it.
  const hasTable = areRows && (shape.isTable || other.isTable);
  if (hasTable && holdSpreads(first.series.keys) !== holdSpreads(other.first.series.keys)) return false;

  const shared = [...scored].filter((each) => other.scored.has(each)).length;
  if (setColumns(shape) && setColumns(shape) === setColumns(other)) return 2 * shared > scored.size;
  if (hasTable)
    return (
      testedKeys(first.comparison).every(({ key }) => other.keys.has(key)) &&
      2 * scored.size > other.scored.size
    );
  if (2 * shared > Math.max(scored.size, other.scored.size)) return true;
  if (own.format !== theirs.format) return false;
  // A lone set passes for in-domain, which it is not in a suite.
  if (scored.size === 1 && first.comparison.inDomain.length > other.first.comparison.inDomain.length)
    return false;
  const isPart = [...keys].every((key) => other.keys.has(key));
  if (own.files[0] === theirs.files[0]) return isPart || shared > 0;
  const hasOodSet = shared > first.comparison.inDomain.length;
  const isOfOneTool = !/^(csv|json)/.test(own.format) || basename(own.files[0]) === basename(theirs.files[0]);
  return isOfOneTool && (isPart || hasOodSet);
}

/** Whether a column or a key, and not only the file's name, tells several models apart. */
const listsModels = (runs: readonly StudyRun[]): boolean =>
  runs[0].log.reading?.some(({ meaning, place }) => meaning === 'model' && place !== 'path') === true &&
  runs.some((run) => run !== runs[0] && modelOf(run) !== modelOf(runs[0]));

export function byShape(runs: readonly StudyRun[]): StudyRun[][] {
  const files = [...bucketsOf(runs, ({ log }) => log.files[0]).values()].flatMap((some) => [
    ...bucketsOf(some, isRow).values(),
  ]);
  const byKind = bucketsOf(files, listsModels);
  const [tables = [], others = []] = [byKind.get(true), byKind.get(false)];
  if (files.length === 1 && tables.length === 1) return tables;
  const alike = bucketsOf(
    [...bucketsOf(others.flat(), ({ comparison }) => comparison).values()].flatMap((some) => [
      ...bucketsOf(some, (run) => `${isPrintedRow(run)} ${run.studyFile?.path}`).values(),
    ]),
    ([first]) => {
      const { comparison, series, studyFile } = first;
      const kind = isRow(first) && [holdSpreads(series.keys), isPrintedRow(first)];
      return JSON.stringify([studyFile?.path, kind, scoredIn(comparison).sort().join('\n') || series.keys]);
    },
  );
  const shapes = [
    ...tables.map((table) => shapeOf(table, true)),
    ...[...alike.values()].map((some) => shapeOf(some.flat(), false)),
  ];
  const homes: Shape[] = [];
  for (const shape of shapes.sort((a, b) => b.scored.size - a.scored.size || b.runs.length - a.runs.length)) {
    const home = homes.find((other) => fits(shape, other));
    if (home) {
      home.runs = home.runs.concat(shape.runs);
      home.isTable ||= shape.isTable;
      for (const model of shape.models) home.models.add(model);
    } else homes.push(shape);
  }
  return homes.map((home) => home.runs);
}
