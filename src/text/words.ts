import { memoByName } from '../memo';

/** A word of a key in lower case, with its place in the key. */
export interface Word {
  text: string;
  start: number;
  end: number;
  /** How many slashes come before it. */
  segment: number;
}

/** A pattern that matches any one of the space-separated alternatives, whole. */
export function anyOf(alternatives: string): RegExp {
  return new RegExp(`^(?:${alternatives.trim().split(/\s+/).join('|')})$`);
}

/** Finds the first of these lists that holds one of some words, and gives its meaning. */
export function lookUp<Meaning extends string>(lists: Readonly<Record<Meaning, string>>) {
  const patterns = (Object.keys(lists) as Meaning[]).map((each) => [each, anyOf(lists[each])] as const);
  return (words: readonly string[]): Meaning | undefined =>
    patterns.find(([, pattern]) => words.some((word) => pattern.test(word)))?.[0];
}

/** Phrases that are read as one word, however they are punctuated. */
const COMPOUND = anyOf(String.raw`
  top(\d{1,2}|k) mar\d+ m?ap(50?|75) map[sml] rouge(\d|l|lsum) bleu\d f1 map5095 exactmatch crossentropy bitsper(byte|char|dim) lennorm softlog
  standard(error|deviation) hammingloss (abs|sq)rel multiplechoicegrade
  averageprecision perclass false(negative|positive) true(negative|positive) worst(group|region|case|class|year)
  ignorecase(symbol)? \d+thpercentile aupr(in|out) (near|far)ood
  in(domain|dist|distribution) out(of)?(domain|dist|distribution) crossdomain heldout zeroshot
  (hypothesis|hyp|premise|question)only partialinput learningrate per(sec|second) fastrcnn roihead pacbayes`);

/** Words that are often run together with their neighbour, as in `valAcc` and `testloss`. */
const FUSED_START =
  /^([Tt]rain|[Vv]al(?:id(?:ation)?)?|[Tt]est|[Ee]val|ood|OOD|id|ID)(?=[A-Z][a-z]|acc|loss|err)/;
const FUSED_END = /(?<=[a-z\d]|OOD|ID)(?<!^[am])(Acc|Accuracy|Loss|Err|Error|F1)$/;

/** Longer keys are cut here, so that no name can make guessing slow. */
const LONGEST_KEY = 400;

export function wordsOf(key: string): Word[] {
  const words: Word[] = [];
  let segment = 0;
  for (const match of key.slice(0, LONGEST_KEY).matchAll(/\/|[\p{L}\p{N}]+(?:(?:@|_at_)[\d.:]*\d)?/gu)) {
    if (match[0] === '/') {
      segment += 1;
      continue;
    }
    let start = match.index;
    for (const piece of unfuse(match[0])) {
      // MLflow saves `pass@1` as `pass_at_1`.
      words.push({
        text: piece.toLowerCase().replace('_at_', '@'),
        start,
        end: start + piece.length,
        segment,
      });
      start += piece.length;
      joinCompound(words);
    }
  }
  return words;
}

export const plainWordsOf = memoByName((key): readonly string[] => wordsOf(key).map(({ text }) => text));

function unfuse(text: string): string[] {
  const head = FUSED_START.exec(text)?.[0] ?? '';
  const rest = text.slice(head.length);
  const tail = FUSED_END.exec(rest)?.[0] ?? '';
  return [head, rest.slice(0, rest.length - tail.length), tail].filter(Boolean);
}

function joinCompound(words: Word[]): void {
  const last = words[words.length - 1];
  let text = last.text;
  for (let first = words.length - 2; first >= Math.max(0, words.length - 3); first--) {
    if (words[first].segment !== last.segment) return;
    text = words[first].text + text;
    if (!COMPOUND.test(text)) continue;
    words.splice(first, Infinity, { ...words[first], text, end: last.end });
    return;
  }
}

/** Some of a key's words as they were logged, each joined to the last by the punctuation before it. */
export function spell(key: string, chosen: readonly Word[]): string {
  const text = chosen
    .map((word, index) => {
      const before = index === 0 ? '' : key.slice(chosen[index - 1].end, word.start);
      const joint = before.split(/[\p{L}\p{N}]+/u).at(-1) ?? '';
      return joint + key.slice(word.start, word.end);
    })
    .join('');
  // Brackets around the last word, as in "Lexical (entailed)", close after it.
  const opened = /[([][^)\]]*$/.exec(text)?.[0][0];
  return opened ? text + (opened === '(' ? ')' : ']') : text;
}

const SYMBOLS = String.raw`[\p{Sm}\p{Sc}\p{So}#*'′!?]+`;
/** These part a set from its metric, or say which way is better. */
const OF_THE_METRIC = /[|=↑↓]/g;
const SEPARATOR = String.raw`[-_/.:,;\s]`;
const LEADING_SYMBOLS = new RegExp(`(?<=^|${SEPARATOR})${SYMBOLS}$`, 'u');
const TRAILING_SYMBOLS = new RegExp(String.raw`^[)\]]?(${SYMBOLS})(?=$|${SEPARATOR})`, 'u');

/** As `spell`, with the symbols at either end, which alone tell `humaneval+` from `humaneval` and `c#` from `c`. */
export function spellWithSymbols(key: string, chosen: readonly Word[]): string {
  if (chosen.length === 0) return '';
  const before = LEADING_SYMBOLS.exec(key.slice(0, chosen[0].start))?.[0] ?? '';
  const { end } = chosen[chosen.length - 1];
  const after = TRAILING_SYMBOLS.exec(key.slice(end, LONGEST_KEY))?.[1] ?? '';
  // The sign in `noise 50%` belongs to the name, unlike the unit in `sketch (%)`.
  const percent = /\d%/.test(key.slice(end - 1, end + 1)) ? '%' : '';
  return before.replace(OF_THE_METRIC, '') + spell(key, chosen) + percent + after.replace(OF_THE_METRIC, '');
}
