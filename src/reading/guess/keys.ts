/** Fields within the names of columns, which are also the paths of a JSON document. */

import { Spelling } from '../../logs/sheet/sheet';
import * as words from '../lexicon/columns';
import { isBareMetric, namesMetric, surelyNamesMetric } from '../lexicon/metrics';
import { namesBenchmark, namesSplit } from '../lexicon/sets';
import { guessIn } from '../reading';
import { byLevels, byModelNames, countedBy, type KeyGuess } from './levels';
import { headModels, headsSets, isModelName } from './siblings';
import { guessed, SAMPLE_ROWS, type SheetProfile } from './table';

const FEWEST_EXAMPLES = 20;

/** `{"loss": {"0": 1.8, "1": 0.7, ...}}`: too many to be seeds or test sets. */
function byExamples(table: SheetProfile): KeyGuess | undefined {
  const numbers = table.dialect.isObject
    ? table.scores().flatMap((at) => /\/(\d+)$/.exec(table.nameOf(at))?.[1] ?? [])
    : [];
  const distinct = new Set(numbers);
  if (
    distinct.size < FEWEST_EXAMPLES ||
    !distinct.has('0') ||
    !distinct.has('1') ||
    2 * numbers.length < table.scores().length
  )
    return undefined;
  const why = 'each score has many numbered values';
  const depths = new Set(table.scores().map((at) => table.nameOf(at).split('/').length - 1));
  const texts = [...depths]
    .filter(Boolean)
    .sort((a, b) => b - a)
    .map((depth) => `${'{score}/'.repeat(depth)}{example}`);
  return { statements: texts.map((text) => guessIn('key', text, why, 'step')), columns: table.open() };
}

/** A word that is a field, with what stands before it and after it. */
const FIELD_WORDS = [
  { field: 'seed', pattern: /^(?:(.*?)([-_/. ]+\(?))?(seed[-_= ]?)(\d+)(?:(\)?)|(\)?[-_/. ]+)(.+))$/i },
  // The two sides of a comparison, as in `F1_A` and `F1_B`.
  { field: 'model', pattern: /^(.+)([-_ ])()([AB])()$/ },
];

/** `hans_seed0` beside `hans_seed1`. Read as they stand, the seeds would be compared as test sets. */
function byWords(table: SheetProfile): KeyGuess | undefined {
  for (const { field, pattern } of FIELD_WORDS) {
    const found = table.open().flatMap((at) => {
      const [, before, joint = '', word, value, end = '', link = '', after] =
        pattern.exec(table.nameOf(at)) ?? [];
      const text = `${before ? '{score}' : ''}${joint}${word}{${field}}${end}${link}${after ? '{score}' : ''}`;
      return before || after ? { at, value, text, rest: words.plainName(before ?? after) } : [];
    });
    const areSides =
      found.every(({ rest }) => isBareMetric(rest)) && table.names.some((name) => /^(diff|delta)/.test(name));
    if (new Set(found.map(({ value }) => value)).size < 2 || (field === 'model' && !areSides)) continue;
    const templates = [...new Set(found.map(({ text }) => text))].sort((a, b) => b.length - a.length);
    const why = `each score has a column for each ${field}`;
    return {
      statements: templates.map((text) => guessIn('key', text, why)),
      columns: found.map(({ at }) => at),
    };
  }
  return undefined;
}

/** A table as papers print it: a row for each test set, and a column for each model or checkpoint. */
function byWholeNames(table: SheetProfile): KeyGuess | undefined {
  const { sheet, names } = table;
  const namesRows = (name: string): boolean =>
    words.isLeadingName(name) || words.SETTING.test(name.replace(words.OF_THE_SET, ''));
  if (sheet.rowCount < 2 || names.some(namesRows) || table.meaning('model', 'step', 'score').length > 0)
    return undefined;
  const texts = table.open().filter((at) => sheet.columns[at].texts > sheet.columns[at].numbers);
  const areKnown = headModels(table.open().flatMap((at) => (texts.includes(at) ? [] : table.nameOf(at))));
  const header =
    table.meaning('set').at(0) ??
    texts.find((at) => words.SETS_HEADER.test(names[at])) ??
    (areKnown ? texts.toSorted((a, b) => table.variety(b) - table.variety(a)) : texts).at(0);
  if (header === undefined) return undefined;
  if (sheet.rowCount >= SAMPLE_ROWS && !areKnown && !table.decided.has(header)) return undefined;
  const labels = [...new Set([header, ...table.meaning('metric'), ...table.named(['metric'], texts)])];
  const isSure =
    table.decided.has(header) ||
    words.SETS_HEADER.test(names[header]) ||
    (areKnown &&
      !words.EXAMPLE_ID.test(names[header]) &&
      !words.CONTENT.test(names[header]) &&
      !headModels(table.valuesOf(header).map(String)));
  const isFlag = (at: number): boolean =>
    sheet.rowCount > 20 && table.valuesOf(at).every((cell) => cell === 0 || cell === 1);
  const models = table
    .open()
    .filter(
      (at) =>
        !texts.includes(at) &&
        !words.OF_THE_SET.test(names[at]) &&
        !words.SUMMARY.test(names[at]) &&
        !isFlag(at),
    );
  // Only beside a sure header is other text a remark. Elsewhere it may be what names the rows.
  if (models.length < 2 || (!isSure && labels.length < texts.length)) return undefined;

  const rows = table
    .rows()
    .filter((row) => !words.SUMMARY.test(words.plainName(String(sheet.cell(row, header)))));
  const sets = rows.map((row) =>
    words.plainName(labels.flatMap((at) => sheet.cell(row, at) ?? []).join('/')),
  );
  const namesScore = (name: string): boolean =>
    words.isPlainlySet(name) ||
    isBareMetric(name) ||
    surelyNamesMetric(name) ||
    /^(value|result)s?$/.test(name) ||
    sets.includes(name);
  // A model may be named after its data or its loss, but hardly most of them.
  const doubtful = models.filter((at) =>
    [namesMetric, namesSplit, namesBenchmark].some((test) => test(names[at])),
  );
  const areSeverities =
    /^(corruption|shift)$/.test(names[header]) && models.every((at) => /^\D*[0-5]$/.test(names[at]));
  // Among dozens of models, one may be called `high-accuracy`.
  const scores = models.filter((at) => namesScore(names[at]));
  const areModels =
    !areSeverities && 20 * scores.length < models.length && 2 * doubtful.length < models.length;
  const cells = rows.flatMap((row) => models.map((at) => Number(sheet.cell(row, at))));
  const isLikely = words.LIKELY_SETS_HEADER.test(names[header]) || headsSets(names[header]);
  const areSets =
    isSure ||
    (models.some((at) => isModelName(table.nameOf(at))) && !sets.some(isModelName)) ||
    (headsSets(names[header]) && scores.length + doubtful.length < models.length / 4 && models.length > 3) ||
    (isLikely && 3 * cells.filter((cell) => cell > 0 && cell < 1).length >= 2 * cells.length) ||
    ((isLikely || names[header] === words.ROW_LABEL) && sets.some(words.isPlainlySet));
  // JSON's numbers have no spelling, and a table's "50.0" is no count.
  const areWhole =
    2 * sheet.spellingCounts[Spelling.whole] > sheet.rowCount * names.length &&
    2 * cells.filter(Number.isInteger).length > cells.length;
  const areCounts = areWhole && !(areKnown && table.decided.has(header));
  if (!areModels || !areSets || areCounts || sets.includes('') || new Set(sets).size < sets.length)
    return undefined;

  const why = 'the rows are sets, and no column is named as a score';
  const others = table
    .open()
    .filter((at) => !models.includes(at))
    .map((at) =>
      labels.includes(at)
        ? guessed(table.nameOf(at), at === header ? 'set' : 'metric', why)
        : guessed(table.nameOf(at), 'ignore', 'it describes a set'),
    );
  const text = countedBy(models.map(table.nameOf), true) ?? '{model}';
  return { statements: [guessIn('key', text, why), ...others], columns: models, format: 'sets-in-rows' };
}

export function guessKeys(table: SheetProfile): KeyGuess | undefined {
  return byExamples(table) ?? byModelNames(table) ?? byLevels(table) ?? byWords(table) ?? byWholeNames(table);
}
