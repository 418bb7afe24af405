/**
 * Which runs can stand in one table. A table's rows always can. Files join if they are of one kind, name no model
 * twice, and score the same things.
 */

import { basename } from 'node:path';
import { bucketsOf, splitBy } from '../buckets';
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
  /** Each with a file that names it. */
  models: Map<string, string>;
  isTable: boolean;
}

function shapeOf(runs: StudyRun[], isTable: boolean): Shape {
  const comparisons = [...bucketsOf(runs, ({ comparison }) => comparison).values()].map(([first]) => first);
  return {
    first: runs[0],
    runs,
    scored: new Set(comparisons.flatMap(({ comparison }) => scoredIn(comparison))),
    keys: new Set(comparisons.flatMap(({ series }) => series.keys)),
    models: new Map(runs.map((run) => [modelOf(run), run.log.files[0]])),
    isTable,
  };
}

const isPrinted = ({ log }: StudyRun): boolean => log.format === 'console';

/** A few scored models may be a training's baselines, unless they are named for the runs and so sum them up. */
function areBaselines(rows: Shape, logs: Shape): boolean {
  const isOfRun = (row: StudyRun): boolean =>
    logs.runs.some(({ id }) => id.includes(factsOf(row).ownName || '\0'));
  return rows.runs.length < A_SWEEP && !isPrinted(logs.first) && !(rows.isTable && rows.runs.every(isOfRun));
}

/** Trainings are one kind. Printed scores, tables of means with their spreads, and side tables are each another. */
function areOfOneKind(a: Shape, b: Shape): boolean {
  const agree = (trait: (first: StudyRun) => unknown): boolean => trait(a.first) === trait(b.first);
  if (!agree(({ studyFile }) => studyFile)) return false;
  if (!agree(isRow)) return isRow(a.first) ? areBaselines(a, b) : areBaselines(b, a);
  const tables = Number(a.isTable) + Number(b.isTable);
  return (
    (tables < 2 || agree(({ log }) => isAside(log.files[0]))) &&
    (!isRow(a.first) || (agree(isPrinted) && (tables < 1 || agree(({ series }) => holdSpreads(series.keys)))))
  );
}

/** A second table of the same models is another version of the first, or scores them another way. */
function repeatsAModel(a: Shape, b: Shape): boolean {
  if (!a.isTable && !b.isTable) return false;
  const [file, models] = [a.first.log.files[0], [...a.models.keys()]];
  const naming = new Set(models.flatMap((model) => b.models.get(model) ?? []));
  const isVersionOf = (other: string): boolean =>
    !areReplicates(file, other) && !(areSiblings(file, other) && !differAsModels(models));
  return naming.size > 0 && [b.first.log.files[0], ...(a.isTable ? naming : [])].some(isVersionOf);
}

/** The columns that name the set of a row. In such files the sets are data, and no part of the shape. */
const setColumns = ({ first }: Shape): string =>
  (first.log.reading ?? []).flatMap(({ meaning, column }) => (meaning === 'set' && column) || []).join();

/** What a file's columns call its model. */
const namedIn = ({ first: { log, hparams } }: Shape): string =>
  (log.reading ?? [])
    .flatMap(({ meaning, column = '' }) => (meaning === 'model' && hparams.get(column)) || [])
    .join();

/** Any script may write CSV or JSON, so there the file's name stands for the tool. */
const writerOf = ({ first: { log } }: Shape): string =>
  /^(csv|json)/.test(log.format) ? `${log.format} ${basename(log.files[0])}` : log.format;

/** `shape` has no more sets than `whole`. They share most of them, or one tool wrote both and `shape` lacks some so far. */
function scoresTheSame(shape: Shape, whole: Shape, isOneModel: boolean): boolean {
  const { first, scored, keys } = shape;
  const shared = [...scored].filter((each) => whole.scored.has(each)).length;
  // Where the sets are data, a model may have run on a few only. With no other model, the files are two benchmarks.
  if (!isOneModel && setColumns(shape) && setColumns(shape) === setColumns(whole))
    return 2 * shared > scored.size;
  const sharesMost = 2 * shared > whole.scored.size;
  // A table is finished, so a column of its own shows that it is about something else.
  if ((shape.isTable || whole.isTable) && isRow(first) && isRow(whole.first))
    return sharesMost && testedKeys(first.comparison).every(({ key }) => whole.keys.has(key));
  if (sharesMost || writerOf(shape) !== writerOf(whole)) return sharesMost;
  const inDomain = first.comparison.inDomain.length;
  // A lone set passes for in-domain, which it is not in a suite.
  if (scored.size === 1 && inDomain > whole.first.comparison.inDomain.length) return false;
  // Unrelated trainings all have a `val`.
  const sharedByChance = first.log.files[0] === whole.first.log.files[0] ? 0 : inDomain;
  return shared > sharedByChance || [...keys].every((key) => whole.keys.has(key));
}

/** Whether a column or a key, and not only the file's name, tells several models apart. */
const listsModels = (runs: readonly StudyRun[]): boolean =>
  runs[0].log.reading?.some(({ meaning, place }) => meaning === 'model' && place !== 'path') === true &&
  runs.some((run) => run !== runs[0] && modelOf(run) !== modelOf(runs[0]));

/** Runs that surely join, so that thousands of files need not be tried in pairs. */
function alikeAmong(runs: readonly StudyRun[]): StudyRun[][] {
  const byRoles = splitBy([runs], ({ comparison }) => comparison);
  const parts = splitBy(byRoles, (run) => `${isRow(run) && isPrinted(run)} ${run.studyFile?.path}`);
  const alike = bucketsOf(parts, ([first]) => {
    const { comparison, series, studyFile } = first;
    const kind = isRow(first) && [holdSpreads(series.keys), isPrinted(first)];
    return JSON.stringify([studyFile?.path, kind, scoredIn(comparison).sort().join('\n') || series.keys]);
  });
  return [...alike.values()].map((some) => some.flat());
}

export function byShape(runs: readonly StudyRun[]): StudyRun[][] {
  const byFile = splitBy([runs], ({ log }) => log.files[0]);
  const byKind = bucketsOf(splitBy(byFile, isRow), listsModels);
  const [tables = [], others = []] = [byKind.get(true), byKind.get(false)];
  if (tables.length === 1 && others.length === 0) return tables;
  const shapes = [
    ...tables.map((table) => shapeOf(table, true)),
    ...alikeAmong(others.flat()).map((some) => shapeOf(some, false)),
  ];
  const named = new Set(shapes.filter(setColumns).map((shape) => !shape.isTable && namedIn(shape)));
  const isOneModel = named.size === 1 && [...named].every(Boolean);
  const homes: Shape[] = [];
  for (const shape of shapes.sort((a, b) => b.scored.size - a.scored.size || b.runs.length - a.runs.length)) {
    const home = homes.find(
      (other) =>
        areOfOneKind(shape, other) && !repeatsAModel(shape, other) && scoresTheSame(shape, other, isOneModel),
    );
    if (home) {
      home.runs = home.runs.concat(shape.runs);
      home.isTable ||= shape.isTable;
      for (const [model, file] of shape.models) home.models.set(model, file);
    } else homes.push(shape);
  }
  return homes.map((home) => home.runs);
}
