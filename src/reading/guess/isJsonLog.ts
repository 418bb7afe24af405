/** What the first members of a JSON file show it to be, so that settings and data are never parsed. */

import type { LogFile } from '../../logs/format';
import { isOneObject } from '../../logs/json/document';
import { objectOf, parseJson, visitLeaves } from '../../logs/json/parseJson';
import { headText } from '../../logs/lines/encoding';
import { fileStem } from '../../logs/paths';
import * as words from '../lexicon/columns';
import { CURVE, HOLDER, NO_RESULTS, RESULTS_FOLDER, stepNamed, TELLING_NAME } from '../lexicon/json';
import { isBareMetric, MEAN_WORD, namesMetric } from '../lexicon/metrics';
import type { Statement } from '../reading';
import { about, firstMatch } from '../template';
import { namesCheckpoint } from './outline';
import { isSetName, kindOfNames } from './siblings';

const PREAMBLE = /^(?:\s*(?:```|\/\/).*\n)?\s*/;
const MEMBER = /"([^"\n]{1,200})"\s*:\s*(\[\s*\{|\[\s*|\{\s*"\d+"\s*:\s*(?=[^\s{[]))?"?(-?\d+(\.\d)?|NaN)?/g;

/** A document that goes on past its head may. */
function fitsKeys(templates: readonly Statement[], head: string): boolean {
  const { value, error } = parseJson(head);
  let fits = error !== undefined;
  visitLeaves(objectOf(value), '/', (key) => (fits ||= firstMatch(templates, key) !== undefined));
  return fits;
}

export function kindOfJson(file: LogFile): 'lists' | 'object' | undefined {
  const { path, stated } = file;
  const text = headText(file).replace(PREAMBLE, '');
  const isList = /^\[\s*\{/.test(text);
  if (!isList && !(/\.(json|txt)$/i.test(path) && isOneObject(text))) return undefined;
  // A printed log may begin with its settings.
  if (!isList && /\.txt$/i.test(path) && parseJson(text).error) return undefined;
  const isNamed = about('column', stated).some(({ column }) => text.includes(JSON.stringify(column)));
  if (isNamed || firstMatch(about('path', stated), path)) return 'lists';
  const members = [...text.matchAll(MEMBER)].map((match) => {
    const [, name, opening = '', number, fraction] = match;
    return { name: words.plainName(name), opening, number, fraction, index: match.index };
  });
  const start = members.find(({ name, opening }) => HOLDER.test(name) && opening.endsWith('{'))?.index ?? 0;
  const first = members.filter(({ index }) => index >= start && index < start + 8192);
  const hasModels = first.some(({ name }) => /^(model(_name|_id)?|method|algorithm)$/.test(name));
  if (first.some(({ name }) => words.PER_EXAMPLE.test(name)) && !(isList && hasModels)) return undefined;
  const numbers = first.filter(({ number }) => number).map(({ name }) => name);
  // In `"acc": {"mean": 0.8}` the score has its object's name.
  const fractions = first
    .flatMap(({ name, fraction }, at) =>
      fraction ? (MEAN_WORD.test(name) ? (first[at - 1]?.name ?? name) : name) : [],
    )
    .filter((name) => !words.SETTING.test(name));
  const namesScore = (name: string): boolean => namesMetric(name) || words.isKnownSet(name);
  if (isList)
    return numbers.some((name) => stepNamed(name) || namesScore(name)) || (hasModels && fractions.length > 1)
      ? 'lists'
      : undefined;
  const lists = members.filter(({ opening }) => opening !== '');
  const isDataFrame = lists.some(({ name, opening }) => opening[0] === '{' && words.isLeadingName(name));
  const hasAxis = lists.some(({ name }) => stepNamed(name)) || /"(train|val\w*)"\s*:\s*\{/.test(text);
  const hasRecords = start > 0 && (hasModels || numbers.some(words.isStepName)) && numbers.some(namesScore);
  const hasCurves = lists.some(
    ({ name, number }) => number && (CURVE.test(name) || (hasAxis && namesScore(name))),
  );
  if (hasRecords || hasCurves || isDataFrame) return 'lists';
  const stem = fileStem(path);
  if (words.SETTINGS_FILE.test(stem) || NO_RESULTS.test(stem)) return undefined;
  const templates = about('key', stated);
  if (fractions.length > 0 && templates.length > 0 && fitsKeys(templates, text)) return 'object';
  const names = [...new Set(first.map(({ name }) => name))];
  const tells = (name: string): boolean =>
    words.isScoreName(name) || isSetName(name) || (isBareMetric(name) && !/loss/.test(name));
  const holdsScores =
    fractions.some(tells) ||
    (hasModels && fractions.some(namesMetric)) ||
    (fractions.length > 1 &&
      (hasModels || names.some(words.isScoreName) || kindOfNames(names) !== undefined));
  // With a step it is the last line of a log, as DVCLive's `metrics.json` is.
  const mayListSets = fractions.length > 2 && !numbers.some(words.isStepName);
  if (TELLING_NAME.test(stem)) return holdsScores || mayListSets ? 'object' : undefined;
  const hasNoData = lists.every(({ fraction }) => fraction) || kindOfNames(names) === 'set';
  const folders = path.split('/').slice(-3, -1);
  if (holdsScores && (isSetName(stem) || (hasNoData && folders.some((each) => RESULTS_FOLDER.test(each)))))
    return 'object';
  // A configuration may hold one score among its settings, and a data file lists.
  const isMostlyScores = 2 * fractions.filter(namesMetric).length > fractions.length || namesCheckpoint(path);
  return fractions.some(words.isScoreName) && isMostlyScores && hasNoData ? 'object' : undefined;
}
