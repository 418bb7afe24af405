import { isKnownSet, isStepName, plainName } from '../../lexicon/columns';
import { isBareMetric, namesMetric } from '../../lexicon/metrics';
import { namesSplit } from '../../lexicon/sets';
import { objectOf, parseJson, visitLeaves, type JsonObject } from '../../../logs/json/parseJson';
import { tidyText } from '../../../logs/sheet/cells';
import { withKeys } from '../records';
import { mayNameSet, pairsIn, progressIn, WORD } from './printedPairs';

/** Longer lines are command lines and dumps of settings. */
const LONGEST_LINE = 20_000;

/** How NumPy and PyTorch print a number. */
const WRAPPED_NUMBER = /\b(?:np\.float\d+|tensor|array)\(([-+\w.]+)(?:, [^()]{0,80})?\)/g;
/** `pprint` and `json.dumps(indent=…)` spread a dictionary over lines. */
const MEMBER = /^[\s{]*["'][^"']+["']: .*[,}\d]$/;

/** A line of such a dictionary, as prose. */
function unwrapped(text: string): string {
  const standsAlone =
    text.startsWith('{') && (!text.endsWith(',') || text.split('{').length === text.split('}').length);
  if (standsAlone || !MEMBER.test(text)) return text;
  return text.replace(WRAPPED_NUMBER, '$1').replace(/["'{}]/g, '');
}

function dictionaryIn(text: string): JsonObject | undefined {
  const start = text.search(/\{\s*["']/);
  if (start < 0) return undefined;
  const { value } = parseJson(text.slice(start, text.lastIndexOf('}') + 1).replace(WRAPPED_NUMBER, '$1'));
  const entries: [string, unknown][] = [];
  // fairseq prefixes every key of a validation record, the step too.
  visitLeaves(objectOf(value), '/', (key, leaf) =>
    entries.push([key.replace(/.*_(?=num_updates$)/, ''), leaf]),
  );
  return entries.some(([, leaf]) => leaf === null || typeof leaf === 'boolean')
    ? {}
    : Object.fromEntries(entries);
}

/** As in "hans: {'accuracy': 0.5}". */
const BEFORE_DICTIONARY = new RegExp(
  String.raw`(?<![\w./@-])(${WORD})(?: (?:set|results?|metrics|scores))?(?:: ?|\] ?| = )$`,
  'i',
);

const QUALIFIED = /^(macro|micro|avg|mean)_|_(avg|mean|wg)$/g;
const TESTED = new RegExp(`^(test|eval)_|${QUALIFIED.source}`, 'g');

/** The same object, unless it has scores that name no set. */
export function onSet(record: JsonObject, set: string | undefined): JsonObject {
  // Under "Evaluating on sketch", the "test" of "test acc" only says that it is no training score.
  const noSet = namesSplit(set ?? '') ? QUALIFIED : TESTED;
  const isBare = (key: string): boolean => isBareMetric(plainName(key).replace(noSet, ''));
  if (set === undefined || !Object.keys(record).some(isBare)) return record;
  return withKeys(record, (key) => (isBare(key) ? `${set} ${key}` : key));
}

/** What a line of console output says of the training's progress and of its scores. */
export interface PrintedLine {
  record: JsonObject;
  hasStep: boolean;
  hasScore: boolean;
  isDictionary?: boolean;
}

export const EVALUATION_KEY = /^(eval|val|valid|test|ood|id)[_/]/;

export function readPrinted(line: string): PrintedLine | undefined {
  if (line.length > LONGEST_LINE || !/\d\.\d|epoch|\bnan\b/i.test(line) || / --\w/.test(line))
    return undefined;
  const text = unwrapped(tidyText(line.slice(line.lastIndexOf('\b') + 1).replaceAll('\0', ' ')));
  // Keras redraws "12/50 [==>...] - loss: 0.9" with running means until the epoch ends.
  const [, done, total] = /^\s*(\d+)\/(\d+) [[━]/.exec(text) ?? [];
  if (done !== total) return undefined;
  const dictionary = dictionaryIn(text);
  // Hugging Face's scripts without a Trainer print "epoch 2: {'accuracy': 0.8}".
  const before = text.slice(0, text.indexOf('{'));
  const word = (dictionary && BEFORE_DICTIONARY.exec(before.slice(-200))?.[1]) ?? '';
  const record = dictionary
    ? { ...Object.fromEntries(progressIn(before)), ...onSet(dictionary, mayNameSet(word) ? word : undefined) }
    : pairsIn(text);
  // "step 3 failed with error 500" is no score: scores have decimals.
  const hasScore = Object.entries(record).some(([key, value]) => {
    const name = plainName(key);
    const isMeasured =
      typeof value === 'number' || /\d\.\d|^nan$/i.test(typeof value === 'string' ? value : '');
    return isMeasured && (namesMetric(name) || EVALUATION_KEY.test(name) || isKnownSet(key));
  });
  return {
    record,
    hasScore,
    hasStep: Object.keys(record).some(isStepName),
    isDictionary: Boolean(dictionary),
  };
}

/** llm.c writes "s:200 tel:3.9", and build-nanogpt "200 val 3.9". */
const TERSE = /^s:\d+ (trl|tel|eval):\S+( [a-z]+:\S+)*\s*$|^\d+ (train|val|hella) (\d+\.\d*|nan)\s*$/;

export function terseLine(line: string): PrintedLine | undefined {
  if (!TERSE.test(line)) return undefined;
  const pairs = Array.from(`step ${line.replace(/^s:/, '')}`.matchAll(/([a-z]+)[: ](\S+)/g), (pair) =>
    pair.slice(1),
  );
  return { record: Object.fromEntries(pairs), hasStep: true, hasScore: true };
}

/** The names in "epoch   train_loss   accuracy". Wide gaps tell a header from a sentence. */
export function printedHeader(line: string): string[] | undefined {
  if (!/\S(\t| {2})/.test(line)) return undefined;
  const names = line.trim().split(/\t\s*| {2}\s*/);
  const isHeader = names.some(isStepName) && names.every((name) => /^[a-z][\w./@-]*$/i.test(name));
  return isHeader && names.some(namesMetric) ? names : undefined;
}

export function printedRow(names: readonly string[], line: string): PrintedLine | undefined {
  const cells = line.trim().split(/\s+/, names.length + 1);
  if (cells.length !== names.length || !cells.every((cell) => /^(-?\d|nan$)/i.test(cell))) return undefined;
  const record = Object.fromEntries(names.map((name, position) => [name, cells[position]]));
  return { record, hasStep: true, hasScore: true };
}
