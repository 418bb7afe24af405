/** Models, seeds and steps among the levels of a key, as in `erm/val_acc` or a JSON path. */

import { bucketsOf } from '../../buckets';
import { plainWordsOf, wordsOf } from '../../text/words';
import * as words from '../lexicon/columns';
import { isBareMetric, isMetricWord, namesMetric, surelyNamesMetric } from '../lexicon/metrics';
import { mentionsSet, namesSplit, splitNamed } from '../lexicon/sets';
import { SHIFT_LEVEL } from '../lexicon/siblings';
import { guessIn, type Statement } from '../reading';
import { fieldsIn, matchTemplate } from '../template';
import { FEWEST_STEPS } from './checkpoints';
import { differAsModels, headsSets, isModelName, isSetName, kindOfNames, templateOfPairs } from './siblings';
import { guessed, type SheetProfile } from './table';

/** Templates for the names of some columns, and what follows for other columns. */
export interface KeyGuess {
  statements: Statement[];
  columns: number[];
  format?: string;
  /** The members of a JSON report, where no one template fits them. */
  sections?: string[];
}

/** Up to this many numbers in a row may as well be seeds. */
const MOST_SEEDS = 10;
const NUMBERED = new RegExp(String.raw`^((seed|fold|trial|${words.COUNT_WORD})[-_= ]?)?\d+$`, 'i');

/** The field that names such as `seed_0`, `step100` or `500` are, if all are spelt alike. */
export function countedBy(names: readonly string[], isOutermost: boolean): string | undefined {
  const [, prefix = '', word] = NUMBERED.exec(names[0]) ?? [];
  if (!names.every((name) => NUMBERED.test(name) && name.replace(/\d+$/, '') === prefix)) return undefined;
  if (word)
    return `${prefix}{${/seed|fold|trial/i.test(word) ? word.toLowerCase() : words.stepNameFor(word)}}`;
  const numbers = names.map(Number).sort((a, b) => a - b);
  const gap = numbers[1] - numbers[0];
  const isEven = numbers.slice(1, -1).every((number, at) => number - numbers[at] === gap);
  const maySeed = (isEven && gap === 1) || words.USUAL_SEEDS.some((seed) => numbers.includes(seed));
  if (maySeed && numbers.length <= MOST_SEEDS) return '{seed}';
  return isOutermost || (isEven && numbers.length >= FEWEST_STEPS) ? '{step}' : undefined;
}

/** The different sets that these parts of keys name. */
function setsIn(parts: readonly string[]): string[] {
  const setOf = (part: string): string =>
    plainWordsOf(part)
      .filter((word) => !isMetricWord(word))
      .join(' ');
  return [...new Set([...new Set(parts)].filter(words.isPlainlySet).map(setOf))];
}

/** Models have the same scores under their names, and the sections of a report don't. */
function areSections(members: readonly string[][][], level: number): boolean {
  const alike = bucketsOf(members.flat(), (path) => path.slice(level + 1).join('/'));
  return members.length > 2 && [...alike.values()].every(({ length }) => 2 * length <= members.length);
}

/** In a report, the member that is named for its results and holds most of its numbers, or the only one that holds models. */
function mainMember(paths: readonly string[][]): string[][] | undefined {
  const members = [...bucketsOf(paths, ([first]) => first)];
  const named = members.find(
    ([name, own]) => words.WRAPPER.test(`${name}/`) && 2 * own.length > paths.length,
  );
  const ofModels = members.filter(
    ([, own]) => kindOfNames([...new Set(own.map((path) => path[1] ?? ''))]) === 'model',
  );
  const isAlone = ofModels.length === 1 && members.length > 2 && !isSetName(ofModels[0][0]);
  return (named ?? (isAlone ? ofModels[0] : undefined))?.[1];
}

/** `databricks/dbrx` beside `gpt-4` is one name, though its slash makes it a level deeper than the other's. */
function withoutOwners(
  paths: readonly string[][],
  level: number,
): { paths: readonly string[][]; owners: string[] } {
  const tailOf = (path: string[], from: number): string => path.slice(level + from).join('/');
  const members = [...bucketsOf(paths, (path) => path[level])];
  const tails = new Set(
    members.some(([name]) => isModelName(name ?? '')) ? paths.map((path) => tailOf(path, 1)) : [],
  );
  const owners = members
    .filter(([, own]) => own.every((path) => tails.has(tailOf(path, 2))))
    .map(([name]) => name);
  return {
    paths: paths.map((path) => (owners.includes(path[level]) ? path.toSpliced(level, 1) : path)),
    owners,
  };
}

/** The outermost level whose names are known to be models', or -1. */
function levelOfModels(paths: readonly string[][]): number {
  const depth = paths.reduce((least, { length }) => Math.min(least, length), Infinity);
  const levels = (paths[0] ?? [])
    .slice(0, depth)
    .map((_, level) => [...new Set(paths.map((path) => path[level]))]);
  return levels.findIndex((names, level) => {
    if (kindOfNames(names) !== 'model' || names.filter(isBareMetric).length > 1) return false;
    if (level === depth - 1) return level > 0 && !names.some(namesMetric);
    return !areSections([...bucketsOf(paths, (path) => path[level]).values()], level);
  });
}

/** `erm/val_acc` beside `irm/val_acc`, or `{"vit": {"seed_0": {...}}}`: each level that names no set or metric is a field. */
export function byLevels(table: SheetProfile): KeyGuess | undefined {
  const { isObject } = table.dialect;
  const scores = table.scores().map((at) => table.nameOf(at).split('/'));
  const nested = scores.filter(({ length }) => isObject || length > 1);
  // Where each record is of one set, what its scores are filed under is no set.
  const isOfOneSet =
    table.named(words.RUN_COLUMNS).length === 0 &&
    table.open().some((at) => headsSets(table.names[at]) && table.isText(at) && table.variety(at) === 1);
  const main = isObject || isOfOneSet ? mainMember(nested) : undefined;
  const { paths, owners } = withoutOwners(main ?? nested, main ? 1 : 0);
  // In a log, `loss/cnn` and `loss/mlp` are parts of one model.
  const ofModels = isObject ? levelOfModels(paths) : -1;
  const levels: string[] = [];
  const hasField = (): boolean => levels.some((each) => /\{(?!score)/.test(each));
  let doubt: Statement['otherwise'];
  for (let level = 0; paths.length > 0; level++) {
    if (level > ofModels && paths.some(({ length }) => length <= level + 1)) break;
    const byName = bucketsOf(paths, (path) => path[level]);
    const names = [...byName.keys()];
    const isOutermost = !hasField();
    if (isOutermost && names.length === 1 && ((main && level === 0) || words.WRAPPER.test(`${names[0]}/`))) {
      levels.push(names[0]);
      continue;
    }
    const isFirst = isOutermost && isObject === true;
    const counted = countedBy(names, isFirst);
    const below = [...byName.values()].map((own) => setsIn(own.flatMap((path) => path.slice(level + 1))));
    // Each data set has its own training, validation and test scores.
    const holdSets = below.every((sets) => sets.length > 1 && (isObject || !sets.every(splitNamed)));
    const pairs = isFirst && !holdSets ? templateOfPairs(names) : undefined;
    if (pairs) {
      levels.push(pairs);
      break;
    }
    if (level <= ofModels && !counted) {
      // What stands above the models is part of the key, unless each model has the sets below it.
      const isOnlyKey = ofModels === 1 && paths[0].length === 2 && !names.some(namesMetric);
      const asKey = isOnlyKey ? '{set}' : '{score}';
      levels.push(level === ofModels || (holdSets && !names.some(isSetName)) ? '{model}' : asKey);
      continue;
    }
    if (isOutermost && names.length === 1) break;
    const isOfOneModel = (name: string): boolean =>
      words.isPlainlySet(name) ||
      isBareMetric(name) ||
      words.WRAPPER.test(`${name}/`) ||
      words.saysInDomain(name) ||
      (!isObject && words.WAY_OF_SCORING.test(name));
    const mayBeModels = !names.some(isOfOneModel) && !names.every(namesSplit) && kindOfNames(names) !== 'set';
    const areKnown = names.some(isModelName);
    // Sections that hold nothing but tasks and their scores are kinds of task.
    const isScore = (name: string): boolean => namesMetric(name) || words.ANY_SCORE.test(name);
    const isOfTask = (path: string[]): boolean => path.length === level + 3 && isScore(path[level + 2]);
    if (isFirst && !counted && mayBeModels && areSections([...byName.values()], level))
      return paths.every(isOfTask) ? undefined : { statements: [], columns: [], sections: names };
    const showModels =
      holdSets || isFirst || (isObject ? differAsModels(names) : isOutermost && (areKnown || isOfOneSet));
    if (counted && (counted[0] !== '{' || holdSets || isFirst)) levels.push(counted);
    else if (mayBeModels && showModels) levels.push('{model}');
    else break;
    if (isOutermost && !areKnown && !holdSets && !counted) doubt = 'set';
    if (counted === '{seed}' && isOutermost) doubt = 'step';
  }
  if (!hasField()) return undefined;
  const endsInField = paths.every(({ length }) => length === levels.length);
  const text = [...levels, ...(endsInField ? [] : ['{score}'])].join('/');
  const texts = [...owners.map((owner) => text.replace('{model}', () => `${owner}/{model}`)), text];
  const why = 'the same scores lie under each of these names';
  const beside = main ? table.scores().filter((_, at) => scores[at][0] !== main[0][0]) : [];
  return {
    statements: [...texts.map((text) => guessIn('key', text, why, doubt)), ...besideTable(table, beside)],
    columns: table.open().filter((at) => !words.CONFIGURATION.test(table.names[at])),
  };
}

/** A report's other numbers are no scores of each of its models. */
export function besideTable(table: SheetProfile, columns: readonly number[]): Statement[] {
  return columns.map((at) => guessed(table.nameOf(at), 'ignore', 'it stands beside the table'));
}

/** `svm_f1` beside `bert_f1`, where no column names a model. `clip_score` and `dpo_loss` are one model's. */
export function byModelNames(table: SheetProfile): KeyGuess | undefined {
  const found = table.scores().flatMap((at) => {
    const name = table.nameOf(at);
    if (!surelyNamesMetric(name)) return [];
    const last = wordsOf(name).filter(({ start }) => start > name.lastIndexOf('/'));
    const first = last.findIndex((word) => /\D/.test(word.text) && isBareMetric(name.slice(word.start)));
    if (first < 0) return [];
    const start = name
      .slice(0, last[0].start)
      .replace(/[^/]+/g, (part) => (words.WRAPPER.test(`${part}/`) ? part : '{score}'));
    const model = name.slice(last[0].start, last[first - 1]?.end ?? 0);
    const joints = last.slice(first).map((word, at) => name.slice(last[first + at - 1]?.end, word.start));
    return { at, model, text: `${start}{model}${joints.map((joint) => `${joint}{score}`).join('')}` };
  });
  const models = [...new Set(found.map(({ model }) => model))];
  const isNamed =
    table.meaning('model').length > 0 ||
    table.named(words.RUN_COLUMNS).some((at) => table.sheet.columns[at].otherTexts > 0) ||
    levelOfModels(found.map(({ at }) => table.nameOf(at).split('/'))) >= 0;
  // Of two or three that have the same scores, one known name is enough.
  const areKnown =
    kindOfNames(models) === 'model' || (models.length > 1 && models.length <= 3 && models.some(isModelName));
  if (isNamed || !areKnown || models.some((name) => mentionsSet(name) || isSetName(name))) return undefined;
  // The template must cut each name where its words do.
  const fits = (text: string): boolean =>
    found.every(({ at, model }) => {
      const slots = matchTemplate(text, table.nameOf(at), 'key');
      return slots && fieldsIn(table.nameOf(at), slots).get('model') === model;
    });
  const text = [...new Set(found.map((each) => each.text))].find(fits);
  if (!text) return undefined;
  const columns = found.map(({ at }) => at);
  const others = table.scores().filter((at) => !columns.includes(at) && !SHIFT_LEVEL.test(table.names[at]));
  const why = 'each score has a column for each model';
  return { statements: [guessIn('key', text, why), ...besideTable(table, others)], columns };
}
