/** Reads runs from a sheet: guesses what was not stated, and applies the result. */

import type { LogContent, RunPart } from '../logs/format';
import { runNameOfFile } from '../logs/paths';
import { contentOf } from '../logs/problemList';
import { partsOfRows } from '../logs/rows';
import { decimalMarkProblems } from '../logs/sheet/cells';
import { Spelling, type Dialect, type Sheet } from '../logs/sheet/sheet';
import { listOf, quoted } from '../text/phrases';
import { Grouping } from './apply/grouping';
import type { Layout } from './apply/layout';
import { runsOf } from './apply/runs';
import { splitByCells, splitByKeys, type SplitSheet } from './apply/split';
import { Values } from './apply/values';
import { guessCells, guessRowOrder, ROW_NUMBER } from './guess/checkpoints';
import { guessColumns } from './guess/columns';
import { whyNotALog, whyNoTable, type Skip } from './guess/isLog';
import { guessFolds } from './guess/folds';
import { guessKeys } from './guess/keys';
import { besideTable, type KeyGuess } from './guess/levels';
import { listsOneSet } from './guess/paths';
import { marksSummary, settleClash } from './guess/rows';
import { SheetProfile } from './guess/table';
import { isLeadingName } from './lexicon/columns';
import { isMeaning, isStated, sharedReading, type Decision, type Source, type Statement } from './reading';
import { about, aboutColumn, decisionsOf, firstMatch, slotNames } from './template';

/** A sheet in which every field is a column with a meaning. */
interface Guessed {
  table: SheetProfile;
  layout: Layout;
  splits: SplitSheet[];
  /** Those about fields that were no columns at first. */
  decisions: Decision[];
  /** The columns that no split kept. */
  ignored: Sheet['columns'];
  format: string;
  sections?: string[];
}

let lastKeys: { shape: string; found: ReturnType<typeof guessKeys> } | undefined;

/** In a sheet of numbers alone, only the names can show fields. A sweep's many small files all have the same. */
function keysOf(table: SheetProfile): ReturnType<typeof guessKeys> {
  const { sheet, dialect, given } = table;
  if (dialect.plainRecords) return undefined;
  if (given.length > 0 || sheet.spellingCounts[Spelling.text] > 0) return guessKeys(table);
  const shape = JSON.stringify([dialect.isObject, table.open(), sheet.columns.map(({ name }) => name)]);
  if (lastKeys?.shape !== shape) lastKeys = { shape, found: guessKeys(table) };
  return lastKeys.found;
}

function guess(sheet: Sheet, source: Source, dialect: Dialect): Guessed {
  let given = [...(dialect.stated ?? []), ...(source.stated ?? [])];
  let table = new SheetProfile(sheet, source, dialect, given);
  const splits: SplitSheet[] = [];
  const decisions: Decision[] = [];
  const apply = (split: SplitSheet): void => {
    splits.push(split);
    decisions.push(...[...split.used].flatMap(decisionsOf));
    given = [...given, ...split.given];
    table = new SheetProfile(split.sheet, source, dialect, given);
  };

  const templates = about('key', given);
  const fits = (name: string): unknown => !isLeadingName(name) && firstMatch(templates, name);
  const columns = templates.length > 0 ? table.open().filter((at) => fits(table.nameOf(at))) : [];
  // `test/{metric}` has no field but the metric, so all that it can say is which keys are the scores.
  const picks = templates.every(({ text }) =>
    slotNames(text).every((slot) => /^(metric|score|\*+)$/.test(slot)),
  );
  const others = picks ? table.scores().filter((at) => !columns.includes(at)) : [];
  const keys: KeyGuess | undefined =
    columns.length > 0
      ? { statements: [...templates, ...besideTable(table, others)], columns }
      : keysOf(table);
  let leftOut: number[] = [];
  if (keys) {
    given = [...keys.statements.filter(({ place }) => place === 'column'), ...given];
    table = new SheetProfile(sheet, source, dialect, given);
    leftOut = table.meaning('ignore');
    decisions.push(...leftOut.flatMap((at) => table.decided.get(at) ?? []).map(asDecision));
    const statements = keys.statements.filter(({ place }) => place === 'key');
    apply(splitByKeys(sheet, statements, new Set(keys.columns), new Set(leftOut)));
  }

  const guessedCells = [...guessCells(table), ...guessFolds(table)];
  const cells = new Map<number, Statement[]>();
  for (const at of guessedCells.length + given.length > 0 ? table.all : []) {
    const stated = aboutColumn(table.nameOf(at), given).filter(({ text }) => !isMeaning(text));
    const own = stated.length > 0 ? stated : aboutColumn(table.nameOf(at), guessedCells);
    if (own.length > 0) cells.set(at, own);
  }
  if (cells.size > 0) {
    const names = [...cells.keys()].map(table.nameOf);
    given = given.filter(({ column = '' }) => !names.includes(column));
    apply(splitByCells(table.sheet, cells));
  }

  const stated = !table.names.includes(ROW_NUMBER) && given.findLast(({ column }) => column === ROW_NUMBER);
  const order = stated || guessRowOrder(table);
  if (order && order.text !== 'model')
    table = new SheetProfile(table.sheet.select(table.sheet.lines.keys(), ROW_NUMBER), source, dialect, [
      ...given,
      order,
    ]);
  else if (order) decisions.push(...decisionsOf(order));

  let format = keys?.format ?? dialect.format;
  const layout = guessColumns(table, () => {
    if (firstMatch(about('path', given), source.path)?.slots.some(({ name }) => name === 'set')) return true;
    const isOneSet = !dialect.certain && listsOneSet(table);
    if (isOneSet && format === 'csv') format = 'results-table';
    return isOneSet;
  });
  const ignored = leftOut.map((at) => sheet.columns[at]);
  return { table, layout, splits, decisions, ignored, format, sections: keys?.sections };
}

/** Why a sheet is left alone, if it is. */
export function whySkipped(
  sheet: Sheet,
  source: Source,
  dialect: Dialect,
  { table, layout, decisions, sections } = guess(sheet, source, dialect),
): Skip | undefined {
  if (sections) return whyNoTable(table, sections);
  if (dialect.certain || firstMatch(about('path', source.stated), source.path)) return undefined;
  const isMeant = [...decisions, ...layout.decisions].some(
    (each) => isStated(each) && each.meaning !== 'ignore',
  );
  return isMeant ? undefined : whyNotALog(table, layout);
}

/** Sorts the rows into runs, and starts afresh where they show that a column means something else. */
function grouped(table: SheetProfile, layout: Layout): Grouping {
  const grouping = new Grouping(table.sheet, layout, {
    marksSummary: (...cell) => marksSummary(table, layout, ...cell),
    settleClash: (clash) => settleClash(table, layout, clash),
  });
  const better = grouping.sort();
  return better ? grouped(table, better) : grouping;
}

/** `isJudged` holds once the first rows have shown it to be a log. */
export function readSheet(sheet: Sheet, source: Source, dialect: Dialect, isJudged = false): LogContent {
  const guessed = guess(sheet, source, dialect);
  const { table, splits, format } = guessed;
  const skipped = isJudged ? undefined : whySkipped(sheet, source, dialect, guessed);
  if (skipped) return { format, parts: [], problems: [], ...skipped };

  const grouping = grouped(table, guessed.layout);
  const { layout } = grouping;
  const ownName = dialect.place ? dialect.place.name : runNameOfFile(source.path);
  const values = new Values(table.sheet, layout, dialect, splits.at(0)?.hints, source.shown);
  const runs = runsOf(grouping, values, { ...dialect, format }, ownName);
  const { models, problems } = grouping.sortStepless();
  const ignored = [
    ...guessed.ignored,
    ...layout.meaning('ignore').map((at) => table.sheet.columns[at]),
  ].filter(({ numbers }) => numbers > 0);
  const whyIgnored =
    dialect.whyIgnored ?? `under ${listOf(ignored.map(({ name }) => quoted(name)))}, which are no scores`;
  const content = contentOf(format, [
    { problems: splits.flatMap((split) => split.problems.list()) },
    {
      omitted: [
        ...ignored.map(({ numbers }) => [whyIgnored, numbers] as const),
        ...(dialect.passedOver ?? []),
      ],
    },
    runs,
    { parts: modelsAmong(table, models, runs, layout.identity.length === 0), problems },
    { problems: decimalMarkProblems(sheet) },
  ]);
  const derived = splits.flatMap(({ given }) => given.map(({ column }) => column));
  const columns = layout.columns.filter(({ column }) => column !== '' && !derived.includes(column));
  content.reading = sharedReading(dialect.decisions ?? [...guessed.decisions, ...columns.map(asDecision)]);
  return content;
}

/** Reads rows with no step as a table of their own. Under the name of a run, they are its final scores. */
function modelsAmong(
  { sheet, source, dialect, given }: SheetProfile,
  rows: readonly number[],
  { parts: runs }: LogContent,
  namesNone: boolean,
): RunPart[] {
  if (rows.length === 0) return [];
  const stated = given.filter(({ place, text }) => place === 'column' && isMeaning(text));
  const content = readSheet(sheet.select(rows), { path: source.path }, { ...dialect, stated }, true);
  const parts = content.parts.flatMap(partsOfRows);
  const names = [...new Set(runs.map(({ name }) => name))];
  if (parts.length === 1 && names.length === 1 && namesNone)
    return [{ ...parts[0], isFinal: true, name: names[0], nameParts: runs[0].nameParts }];
  return parts.map((part) => (names.includes(part.name) ? { ...part, isFinal: true } : part));
}

function asDecision({ place, column, text, meaning, by, why, otherwise, tellsRuns }: Decision): Decision {
  return { place, column, text, meaning, by, why, otherwise, tellsRuns };
}
