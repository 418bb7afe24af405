/** Which columns name the test set of a row. */

import { plainWordsOf } from '../../text/words';
import * as words from '../lexicon/columns';
import { isBareMetric, MEAN_WORD, namesMetric } from '../lexicon/metrics';
import { isSplitWord, namesSplit, splitNamed } from '../lexicon/sets';
import { IN_DOMAIN_FLAG, OOD_FLAG, SETTING_HEADING, SHIFT_LEVEL } from '../lexicon/siblings';
import { headsSets, kindOfNames, shareOfModels, nameSeveralSets } from './siblings';
import { BY_NAME, ROWS_LOOKED_AT, type SheetProfile } from './table';

const splitIn = (name: string): string => plainWordsOf(name).find(isSplitWord) ?? '';

const isMetric = (name: string): boolean =>
  words.ANY_SCORE.test(name) || namesMetric(name) || words.OUTCOME.test(name) || MEAN_WORD.test(name);

const namesSetting = (name: string): boolean => plainWordsOf(name).some((word) => SETTING_HEADING.test(word));

/** A column of text whose cells are sets. Under `name`, they may be where nothing else names a model. */
function listingSets(table: SheetProfile): number | undefined {
  const { names } = table;
  // A data set's sentences are not worth reading.
  if (!table.scores().some((at) => isMetric(names[at]))) return undefined;
  const areBare = table.scores().every((score) => isBareMetric(names[score].replace(/_(in|out)$/, '')));
  const taken = table.named([...words.RUN_NAMES, ...words.METRIC_COLUMN_NAMES]);
  const holdsSets = (at: number): boolean => {
    const cells = table.valuesOf(at).slice(0, ROWS_LOOKED_AT).map(String);
    const areSets = kindOfNames(cells) === 'set' && !namesSetting(names[at]);
    if (taken.includes(at)) return names[at] === 'name' && areBare && areSets;
    // One split among the cells is enough in pandas' index, which has no heading.
    const needsOne = names[at] === words.ROW_LABEL && areBare;
    const areSplits =
      cells.map(words.plainName).some(isSplitWord) && (needsOne || cells.filter(namesSplit).length > 1);
    return areSets || areSplits || (cells.length > 1 && cells.some(words.saysInDomain));
  };
  return table
    .open()
    .filter((at) => table.isText(at) && !table.isSetting(at) && !/train|source|select/.test(names[at]))
    .find(holdsSets);
}

/** The column that a likely name, its cells or its turns within a step show to name each row's set. */
function likelySet(table: SheetProfile): [column: number, why: string] | undefined {
  const { sheet, names } = table;
  const mayBeConstant = sheet.rowCount === 1 ? table.dialect.isObject : table.meaning('example').length > 0;
  const likely = [
    ...table.named(words.LIKELY_SET_NAMES),
    ...table.open().filter((at) => headsSets(names[at])),
  ].find((at) => table.isText(at) && (mayBeConstant || sheet.columns[at].otherTexts > 0));
  if (likely !== undefined) return [likely, BY_NAME];
  const listing = listingSets(table);
  if (listing !== undefined) return [listing, 'its cells name sets'];
  const steps = table.meaning('step');
  const takesTurns = (at: number): boolean =>
    table.rows(Math.min(ROWS_LOOKED_AT, sheet.rowCount - 1)).some((row) => {
      const cells = [sheet.cell(row, at), sheet.cell(row + 1, at)];
      return cells.every(Number.isInteger) && cells[0] !== cells[1] && table.goesOn(row, steps[0]);
    });
  const numbered = steps.length > 0 ? table.named(words.NUMBERED_SET_NAMES).find(takesTurns) : undefined;
  return numbered === undefined ? undefined : [numbered, 'it changes within a step'];
}

/** Levels of a shift, and a true or false for in-domain, divide the sets. With no set to divide, they are the sets. */
function guessLevels(table: SheetProfile): void {
  const { names } = table;
  const hasSets = table.meaning('set').length > 0;
  const isFinal = table.meaning('step').length === 0;
  const isSweep =
    table.named(words.PRIVACY_NAMES).length > 0 ||
    table.named(words.SWEPT_NAMES).some((at) => table.valuesOf(at).length > 1);
  // A planner's horizon is a setting, and a forecast's is part of its test.
  const forecasts = hasSets && table.scores().some((at) => /^(r?mse|mae|s?mape|mase)$/.test(names[at]));
  for (const at of table.open()) {
    const flag = IN_DOMAIN_FLAG.test(names[at]) ? 1 : OOD_FLAG.test(names[at]) ? 0 : undefined;
    const isLevel =
      isFinal &&
      (SHIFT_LEVEL.test(names[at]) ||
        (forecasts && names[at] === 'horizon' && table.isCrossed(at, table.meaning('set')[0]))) &&
      table.isNumeric(at) &&
      table.valuesOf(at).length > 1;
    const cells = flag === undefined ? [] : table.valuesOf(at);
    if (flag !== undefined && cells.every((cell) => /^(true|false|0|1)$/i.test(String(cell)))) {
      const role = (cell: unknown): string => (Number(/^[t1]/i.test(String(cell))) === flag ? 'id' : 'ood');
      table.decide(at, 'set', 'it tells in-domain from OOD', {
        cells: cells.map((cell) => [cell, role(cell)]),
      });
    } else if (
      hasSets &&
      (isLevel || names[at] === 'severity' || (names[at] === 'key' && table.isNumeric(at)))
    )
      table.decide(at, 'set', 'it divides each set');
    else if (isLevel && !isSweep)
      table.decide(at, 'set', 'it says how far the data is shifted', { otherwise: 'setting' });
  }
}

/** `dataset,model,val_acc,test_acc`: each model was trained and tested on each data set. A sweep's rows are no such table. */
function hasSplitsOfEachSet(table: SheetProfile, splits: ReadonlySet<string>): boolean {
  return (
    [...splits].every(splitNamed) &&
    table.meaning('step').length === 0 &&
    table.named(words.SWEPT_NAMES).every((at) => table.valuesOf(at).length === 1) &&
    table.open().some((at) => headsSets(table.names[at]) && table.isText(at) && table.isCrossed(at))
  );
}

/** A few numbers that come again and again, before the first score. */
const isNumericLabel = (table: SheetProfile, at: number): boolean =>
  table.variety(at) <= 1 / 2 && at < (table.scores().find((score) => isMetric(table.names[score])) ?? 0);

/** `model,ward,acc` with every model in every ward. Nothing says whether a ward is a test set, so the user is asked. */
function doubtCrossed(table: SheetProfile): void {
  const { names } = table;
  if (table.meaning('step', 'set').length > 0) return;
  const at = table
    .open()
    .filter(
      (each) =>
        (table.isText(each) || isNumericLabel(table, each)) &&
        !words.isLeadingName(names[each]) &&
        !table.isSetting(each) &&
        !words.CLOCK.test(names[each]),
    )
    .find(
      (each) =>
        !namesSetting(names[each]) &&
        table.isCrossed(each) &&
        shareOfModels(table.valuesOf(each).map(String)) < 2 / 3,
    );
  if (at !== undefined)
    table.decide(at, 'setting', 'each model has a row for each of its cells', {
      otherwise: 'set',
      tellsRuns: true,
      isLogged: false,
    });
}

export function guessSets(table: SheetProfile): void {
  const { names } = table;
  // Domains may go by numbers, such as years.
  for (const at of table.named(words.SET_NAMES))
    if (table.isText(at) || /^(tested_on|test_domain)$/.test(names[at])) table.decide(at, 'set', BY_NAME);
  const scores = table
    .scores()
    .map((at) => names[at])
    .filter((name) => !SHIFT_LEVEL.test(name));
  const splits = new Set(
    scores
      .filter((name) => !words.CLOCK.test(name))
      .map(splitIn)
      .filter(Boolean),
  );
  const scoresNameSets =
    splits.size > 1
      ? !hasSplitsOfEachSet(table, splits) || nameSeveralSets(scores.filter((name) => !splitIn(name)))
      : nameSeveralSets(scores) ||
        (!scores.some(isMetric) && (scores.length > 1 || scores.some(words.isPlainlySet)));
  if (scoresNameSets) return table.meaning('set').length > 0 ? guessLevels(table) : undefined;
  const onlySplits = table
    .meaning('set')
    .every((at) => words.SPLIT_COLUMN.test(names[at]) && table.decided.get(at)?.why === BY_NAME);
  const likely = onlySplits ? likelySet(table) : undefined;
  if (likely) table.decide(likely[0], 'set', likely[1]);
  // In `env,shift_type` each environment comes under each shift. A column that only describes the sets does not.
  const second =
    likely &&
    table.open().find((at) => headsSets(names[at]) && table.isText(at) && table.isCrossed(at, likely[0]));
  if (second !== undefined) table.decide(second, 'set', 'it divides each set', { otherwise: 'setting' });
  guessLevels(table);
  doubtCrossed(table);
}
