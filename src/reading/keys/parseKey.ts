import { memoByName } from '../../memo';
import { spell, wordsOf, type Word } from '../../text/words';
import { isMetricWord, spreadNamed } from '../lexicon/metrics';
import * as lexicon from '../lexicon/otherKeys';
import { REPEAT_WORD, splitNamed } from '../lexicon/sets';
import { metricWordsOf } from './metrics';
import { isBenchmark, isRecognised, isShift, setNameOf, type SetName } from './setNames';

/** What a key says on its own. The keys beside it settle the rest. */
export interface ParsedKey {
  name: SetName;
  /** As logged. Null when no known metric is named. */
  metric: string | null;
  nonScore: NonScore | null;
  /** It has a word such as "mean": over examples, classes or sets. */
  isSummary: boolean;
  /** It scores one term of the loss or one part of the model. */
  isPart: boolean;
  /** The name comes after the metric, as in `val/iou_road`. */
  followsMetric: boolean;
}

/** Why a key is not a score on a test set. */
export interface NonScore {
  kind: 'measure' | 'hparam' | 'gap' | 'bookkeeping' | 'unknown' | 'other';
  reason: string;
  isChosen?: true;
}

const MEASURE: NonScore = { kind: 'measure', reason: 'A generalization measure.' };
const HPARAM: NonScore = { kind: 'hparam', reason: 'A hyperparameter.' };
const GAP: NonScore = { kind: 'gap', reason: 'A difference between scores, not a test set.' };
export const DERIVED: NonScore = { kind: 'other', reason: 'Worked out from other keys, not a test set.' };
const SPREAD: NonScore = { kind: 'other', reason: 'The spread of a score, not a test set.' };
const EXTREME: NonScore = { kind: 'other', reason: 'A best or extreme value, not a test set.' };
const BOOKKEEPING: NonScore = { kind: 'bookkeeping', reason: 'A count, a time or a setting, not a score.' };

/** verl ends a key with a statistic over several samples of each answer: `acc/mean@4`, `acc/best@4/std`. */
const OVER_SAMPLES = /\/((?:mean|std|best|worst|maj)(?:@|_at_)\d+)(?:\/mean|\/(std))?$/;

const LAYER_NUMBER = /(?<=(?:layer|block)s?_?|[./])\d+(?=[./_]|$)/gi;

export const parseKey: (key: string) => ParsedKey = memoByName((logged) => {
  // A log may have a norm for each of thousands of layers, and the first speaks for all.
  const first = logged.replace(LAYER_NUMBER, '0');
  const like = first === logged ? undefined : parseKey(first);
  if (like?.nonScore && !like.metric) return { ...like, name: { ...like.name, label: logged } };
  const plain = logged.replace(/^val-(core|aux)\//, 'val/');
  const sampled = OVER_SAMPLES.exec(plain);
  const key = plain.slice(0, sampled?.index);
  // ANLI's second round is no coefficient of determination.
  const score = parseWords(key, /anli/i.test(key) ? wordsWithNames(key, ['r2']) : wordsOf(key));
  if (!sampled) return score;
  const [, statistic, spread] = sampled;
  return {
    ...score,
    metric: score.metric === null ? statistic : `${score.metric}/${statistic}`,
    nonScore: /^(mean|maj)/.test(statistic) && !spread ? score.nonScore : EXTREME,
  };
});

/** The key's words, with some respelled so that no list knows them: here they are only names. */
export function wordsWithNames(key: string, names: readonly string[]): Word[] {
  return wordsOf(key).map((word) => (names.includes(word.text) ? { ...word, text: `${word.text}'` } : word));
}

export function parseWords(key: string, words: readonly Word[]): ParsedKey {
  const metricWords = rewardTerm(key, words) ?? metricWordsOf(key, words);
  const rest = withoutFolders(words, metricWords).filter((word) => !metricWords.includes(word));
  const named = rest.filter(({ text }) => !lexicon.SUMMARY.test(text));
  const name = setNameOf(key, named);
  const [nonScore, isSummary] = [nonScoreOf(key, words, metricWords), named.length < rest.length];
  if (metricWords.length === 0) {
    // With nothing taken out of the key, its punctuation is kept too.
    if (named.length === words.length && key.startsWith(name.label)) name.label = key;
    return { name, metric: null, nonScore, isSummary, isPart: false, followsMetric: false };
  }

  const isTrainersOwn = lexicon.TRAINING_FOLDER.test(key) && !isRecognised(name) && name.split !== 'eval';
  const isPartWord = (word: string): boolean => isTrainersOwn || lexicon.PART.test(word);
  // `gen_loss` is a generator's, and `gen_acc` a test of generalization.
  const mayBeParts = name.marker === null || metricWords[0].text === 'loss';
  const isManner = (word: string): boolean => lexicon.MANNER.test(word);
  const isNoSet = (word: string): boolean => isPartWord(word) || isManner(word) || lexicon.TIMING.test(word);
  const isOfMetric = mayBeParts && name.words.every(isNoSet) ? isNoSet : isManner;
  const parts = named.filter(({ text }) => isOfMetric(text));
  const setWords = named.filter((word) => !parts.includes(word));
  const ofMetric = (word: Word): boolean =>
    metricWords.includes(word) || (rest.includes(word) && !setWords.includes(word));
  return {
    name: parts.length > 0 ? setNameOf(key, setWords) : name,
    metric: spell(key, words.filter(ofMetric)),
    nonScore,
    isSummary,
    isPart: parts.some(({ text }) => isPartWord(text)),
    followsMetric: setWords.some(({ start }) => start > metricWords[0].start),
  };
}

/** TRL logs each term of a reward under `rewards/`, by any name, so the folder and the name are the metric. */
function rewardTerm(key: string, words: readonly Word[]): Word[] | undefined {
  const folder = words.findIndex(({ text, end }) => text === 'rewards' && key[end] === '/');
  if (folder < 0) return undefined;
  const name = setNameOf(key, words.slice(folder + 1));
  return name.split === null && !isRecognised(name) ? words.slice(folder) : undefined;
}

/** Drops folders such as `metrics/` and `downstream_bpb/`, which say nothing of the set. */
function withoutFolders(words: readonly Word[], metricWords: readonly Word[]): Word[] {
  const isIdle = ({ text }: Word): boolean =>
    lexicon.FOLDER.test(text) || (isMetricWord(text) && metricWords.length > 0 && text.length > 2);
  // `test_metrics/` is `test/`.
  const named = new Set(
    words.filter((word) => !isIdle(word) && !splitNamed(word.text)).map(({ segment }) => segment),
  );
  return words.filter(
    (word) => word.segment === words.at(-1)?.segment || named.has(word.segment) || !isIdle(word),
  );
}

/** What a key's name rules out. `metric` is those of its words that name a metric. */
function nonScoreOf(key: string, words: readonly Word[], metric: readonly Word[]): NonScore | null {
  const texts = words.map(({ text }) => text);
  // `W→D` is no weight decay.
  const whole = texts.join(texts.every(({ length }) => length === 1) ? ' ' : '');
  if (lexicon.MEASURE_PREFIX.test(key)) return MEASURE;
  if (lexicon.GAP_PREFIX.test(key)) return GAP;
  if (lexicon.HPARAM_PREFIX.test(key) || lexicon.HPARAM_NAME.test(whole) || REPEAT_WORD.test(whole))
    return HPARAM;
  // `time/acc` is a score under a shift in time, and `time/loss_forward` a timer.
  const isScore = words.length === metric.length + 1 && metric[0] === words[1] && words[0].start === 0;
  if (lexicon.BOOKKEEPING_PREFIX.test(key) && !isScore) return BOOKKEEPING;
  if (lexicon.MEASURE_NAME.test(whole)) return MEASURE;
  if (lexicon.DERIVED_NAME.test(whole)) return DERIVED;
  if (metric.length > 0) return besideMetric(words, metric);
  return lexicon.BOOKKEEPING_FOLDER.test(key) ? BOOKKEEPING : withoutMetric(texts);
}

/** Sets have all kinds of names, so only the words at the ends and next to the metric count. */
function besideMetric(words: readonly Word[], metric: readonly Word[]): NonScore | null {
  const first = words.indexOf(metric[0]);
  const beside = (some: readonly Word[]): string[] =>
    some.filter(({ segment }) => segment === metric[0].segment).map(({ text }) => text);
  const [before, after] = [beside(words.slice(0, first)), beside(words.slice(first + metric.length))];
  const near = [...before.slice(0, 1), ...before.slice(-1), ...after];
  const ends = [words[0].text, words[words.length - 1].text];
  if (near.some((word) => lexicon.GAP_WORD.test(word))) return GAP;
  // Before a metric, "se" is more often a set.
  if (words.some(({ text }) => text.startsWith('standard') && spreadNamed(text))) return SPREAD;
  if (spreadNamed(ends[1]) || near.some((word) => word !== 'se' && spreadNamed(word))) return SPREAD;
  if ([...near, ...ends].some((word) => lexicon.EXTREME_WORD.test(word))) return EXTREME;
  if (near.some((word) => lexicon.MEASURE_WORD.test(word))) return MEASURE;
  return lexicon.AFTER_METRIC.test(after[0] ?? '') ? BOOKKEEPING : null;
}

function withoutMetric(words: readonly string[]): NonScore | null {
  const last = words.at(-1) ?? '';
  const has = (list: RegExp): boolean => words.some((word) => list.test(word));
  if (has(lexicon.GAP_WORD)) return GAP;
  if (has(lexicon.MEASURE_WORD) && !lexicon.OF_A_MEASURE.test(last)) return MEASURE;
  if (lexicon.HPARAM_END.test(last) && !isBenchmark(words)) return HPARAM;
  if (spreadNamed(last) || spreadNamed(words[0] ?? '') === 'other') return SPREAD;
  if (lexicon.BOOKKEEPING_END.test(last) || words.length === 0) return BOOKKEEPING;
  if (isBenchmark(words) || (isShift(words) && !lexicon.COUNT_WORD.test(words[0]))) return null;
  if (words.includes('best') || [last, words[0]].some((word) => lexicon.EXTREME_WORD.test(word)))
    return EXTREME;
  return has(lexicon.BOOKKEEPING_WORD) ? BOOKKEEPING : null;
}
