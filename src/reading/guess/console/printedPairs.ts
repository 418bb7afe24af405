import { isStepName } from '../../lexicon/columns';
import { isBareMetric, namesMetric } from '../../lexicon/metrics';
import { namesSplit } from '../../lexicon/sets';
import type { JsonObject } from '../../../logs/json/parseJson';

export const WORD = String.raw`[a-z_][\w./@-]{0,80}`;
const LOGGER_NAME = /^(info|debug|warn\w*|root|_*main_*|log\w*|trainer|(rank|gpu|worker)\w*)$|\.\D/i;
const QUALIFIER =
  /^(avg|average|averaged|mean|total|overall|running|current|cur|max|min|last|final|new|previous|prev|and|with|the|its|got|model|batch|epoch|step|iter|done|finished|results?|metrics|stats|summary|scores)$/i;
const NUMBER = String.raw`[-+]?(?:\d+(?:\.\d+)?(?:e[-+]?\d+)?|\.\d+|nan|inf)`;
/** It belongs to the metric, and names no set. */
const OF_THE_METRIC = String.raw`(?:top-?\d|macro|micro|weighted|balanced|token|pixel|class|exact|grad) `;
/** "loss=0.5", "val acc: 81%", "valid ppl 27.6". A following "/", ":" or letter makes it a time or a ratio. */
const PAIR = new RegExp(
  String.raw`(?<![\w./@-])(?:(?!${OF_THE_METRIC})(${WORD}) )?((?:${OF_THE_METRIC})?${WORD})( ?[=:] {0,20}| {1,20})(${NUMBER})(?=%?(?:$|[\s,;|)\]}]|\.(?!\d)))`,
  'gi',
);
/** "acc (sketch):", "acc[sketch] =" or "accuracy on the test set:". "acc (%):" names none. */
const SET_AFTER_METRIC = new RegExp(
  String.raw`(?<![\w./@-])(${WORD})(?: ?[([](?:(${WORD})|%)[)\]]| on (?:the )?(${WORD})(?: (?:test ?|data ?)?set)?)(?= ?[=:])`,
  'gi',
);
/** "dataset=sketch", "Test set:", "[sketch] acc", "Results on sketch: acc" or, at the line's start, "sketch: acc". */
const LINE_LABEL = new RegExp(
  String.raw`\b(?:dataset|split|domain)(?:=|: ?)(${WORD})|\b(train|val|validation|test) set:|(?:\[(${WORD})\]|(?:^ *|\bon )(${WORD}):) (${WORD})`,
  'gi',
);
const CELL_START = /(^|[|,;:\]*>]|\s-|\d%?\s|\b(INFO|DEBUG)) *$/;
/** "Accuracy: 9812/10000 (98.1%)" */
const RATIO_WITH_PERCENT = /(?<=[Aa]cc(?:uracy)?: )\d{1,12}\/\d{1,12} \((\d+(?:\.\d+)?%)\)/g;
const BAR_COUNT = /\| {1,12}(\d+)\/\d+ \[/;
const PROGRESS = /(?<![\w/])(epoch|step|iter|iteration)[ :=[(]{1,12}(\d+) ?(?:[/\]:]|(?:\w+: ?)?$)/gi;

/** fairseq's "valid on 'law' subset", and Megatron's "validation loss at iteration 100 on test set". */
const FRAMEWORKS_LABEL = new RegExp(
  String.raw`valid on ['"](${WORD})['"] subset|(validation) (?:loss|results) at (?:iteration \d+|the end of training)(?: on (${WORD}))?`,
  'i',
);

export function mayNameSet(word: string): boolean {
  return word !== '' && !LOGGER_NAME.test(word) && !QUALIFIER.test(word) && !isBareMetric(word);
}

/** The set that a whole line is about, with a space after it, or "". */
function lineLabel(text: string): string {
  const known = FRAMEWORKS_LABEL.exec(text)?.findLast(Boolean);
  if (known) return `${known} `;
  for (const [, named, split, bracketed, heading, next = ''] of text.matchAll(LINE_LABEL)) {
    const word = bracketed ?? heading;
    const label = named ?? split ?? (namesMetric(next) && mayNameSet(word) ? word : undefined);
    if (label) return `${label} `;
  }
  return '';
}

/** Other ways to print what the patterns above read. */
const RESPELLINGS: readonly [RegExp, string][] = [
  [/(?<=\baccurac)ies\b/gi, 'y'],
  // Megatron
  [/\blm[ _]loss value(?=:)/g, 'loss'],
  [/\blm[ _]loss PPL(?=:)/g, 'PPL'],
  // Loguru's module, function and line
  [/[\w.]+:[\w<>]+:\d+ - /, ''],
  // InsightFace's "[lfw][2000]Accuracy-Flip: 0.99+-0.01"
  [/\[([a-z]\w*)\]\[(\d+)\]Accuracy-Flip: ([\d.]+)\+-.*/, 'step=$2 $1/accuracy=$3'],
  [/:\s*\t\s*/g, ': '],
  // Swin
  [/\bTrain: (?=\[\d+\/\d+\]\[)/, 'Epoch: '],
  // "Test on sketch: 35.2%" names no metric.
  [
    new RegExp(String.raw`\b(?:test|eval(?:uation)?|result|score) on (${WORD})(?=: ?\d+\.\d)`, 'gi'),
    'test/$1',
  ],
];

/** Spells each as "acc/sketch". */
function withSetsJoined(text: string): string {
  return text.replace(SET_AFTER_METRIC, (whole, metric: string, inBrackets?: string, after?: string) => {
    const set = inBrackets ?? after;
    return !namesMetric(metric) ? whole : set && mayNameSet(set) ? `${metric}/${set}` : metric;
  });
}

/** "Epoch [2/10]" or "epoch 2:". */
export function progressIn(text: string): Map<string, string> {
  return new Map(Array.from(text.matchAll(PROGRESS), ([, name, count]) => [name.toLowerCase(), count]));
}

/** The names and numbers in a line of prose, each name with its set where the line gives one. */
export function pairsIn(line: string): JsonObject {
  const text = withSetsJoined(RESPELLINGS.reduce((spelt, [from, to]) => spelt.replace(from, to), line));
  const pairs = progressIn(text);
  const hasBars = text.includes(' | ');
  const label = lineLabel(text);
  const matches = [...text.replace(RATIO_WITH_PERCENT, '$1').matchAll(PAIR)];
  // In "val acc 0.8, sketch acc 0.4" the word before each must name its set.
  const seen = new Set<string>();
  const repeated = new Set(
    matches.map((match) => match[2]).filter((name) => seen.size === seen.add(name).size),
  );
  const hasBareScore = matches.some(
    ({ 1: before, 2: name }) => !before && namesMetric(name) && !/loss/i.test(name),
  );
  let split = '';
  for (const { 1: before = '', 2: name, 3: link, 4: value, index, input } of matches) {
    if (/\bbest\W*$/i.test(input.slice(Math.max(0, index - 8), index)) || /^best$/i.test(before)) continue;
    const isStep = isStepName(name);
    const lead = input.slice(Math.max(0, index - 12), index);
    // Only a split holds beyond its cell.
    if ((before !== '' || /[|;] *$/.test(lead)) && !namesSplit(split)) split = '';
    const isSplit = namesSplit(before.split(/[_@-]/)[0]) && !/[./]/.test(before);
    // A word before a loss more often names one of its terms, unless it opens a line of scores.
    const opensCell =
      namesMetric(name) && (!/loss/i.test(name) || (index === 0 && hasBareScore)) && CELL_START.test(lead);
    if (isSplit || (((repeated.has(name) && namesMetric(name)) || opensCell) && mayNameSet(before)))
      split = `${before} `;
    if (link.trim() === '' && !hasBars && !isStep && !namesMetric(name)) continue;
    if (link.trim() === '' && namesSplit(name) && /^[a-z]+ \d+$/i.test(`${name} ${value}`)) continue;
    // In "train loss 0.3 acc 0.9, val loss 0.5 acc 0.8" each split holds until the next.
    const set = split === '' && namesMetric(name) ? label : split;
    // A name that holds a split takes no set but the word just before it, as in "OOD test: 0.4".
    const takesSet = isSplit || !namesSplit(name);
    const key = isStep ? name.toLowerCase() : (takesSet ? set : '') + name;
    if (!pairs.has(key)) pairs.set(key, value);
  }
  // A fractional epoch is rounded, but the progress bar beside it counts each step.
  const bar = pairs.get('epoch')?.includes('.') && !pairs.has('step') ? BAR_COUNT.exec(text) : null;
  if (bar) pairs.set('step', bar[1]);
  return Object.fromEntries(pairs);
}
