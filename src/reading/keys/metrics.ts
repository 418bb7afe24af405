import type { Direction } from '../../logs/run';
import { plainWordsOf, type Word } from '../../text/words';
import * as lexicon from '../lexicon/metrics';
import { BENCHMARK_WORD, markerOf, splitNamed } from '../lexicon/sets';

/** The metric of a key that names only a set. It is compared with any other. */
export const UNNAMED_METRIC = 'score';

/** What a metric's name says, so that nothing later has to read it again. */
export interface MetricFacts {
  /** The same for metrics that can be compared, such as "acc", "Accuracy" and "top1". */
  kind: string;
  /** It runs from 0 to 1, or from 0 to 100. */
  isRate: boolean;
  /** It is the share of examples that are right or wrong, so its noise follows from the set's size. */
  isShare: boolean;
  /** One over the number of classes is its chance level, as it is not for top-5 accuracy or F1. */
  isTopOne: boolean;
  /** Each class counts alike, so always naming the commonest scores no better than chance. */
  isBalanced: boolean;
}

/** The run of words that names the metric, or none. The last one wins, because sets come first more often. */
export function metricWordsOf(key: string, words: readonly Word[]): Word[] {
  // RTE is an error in registration, but more often a benchmark. The keys beside it may show which.
  const isMetric = (text: string): boolean => lexicon.isMetricWord(text) && !BENCHMARK_WORD.test(text);
  const mayEnd = (text: string, index: number): boolean =>
    !lexicon.FINAL_METRIC.test(text) || words[index + 1]?.segment !== words[index].segment;
  let core = words.findLastIndex(({ text }) => isMetric(text) && !lexicon.WEAK_METRIC.test(text));
  if (core < 0) core = words.findLastIndex(({ text }, index) => isMetric(text) && mayEnd(text, index));
  if (core < 0) return words.length > 1 && words.at(-1)?.text === 'soft' ? words.slice(-1) : [];
  const belongs = (word: Word | undefined): boolean =>
    word?.segment === words[core].segment &&
    (lexicon.QUALIFIER.test(word.text) ||
      (isMetric(word.text) && word.text !== 'ar') ||
      // Ultralytics marks boxes and masks as in `mAP50(B)`.
      /^\([A-Z]\)$/.test(key.slice(word.start - 1, word.end + 1)));
  let [first, last] = [core, core];
  while (belongs(words[first - 1])) first -= 1;
  while (belongs(words[last + 1])) last += 1;
  const sign = words.findLastIndex(({ text }, at) => at < first && text === 'neg');
  const signed = words.slice(sign, last + 1).map(({ text }) => text);
  return words.slice(lexicon.NEGATED.test(signed.join('')) ? sign : first, last + 1);
}

export interface MetricTraits extends MetricFacts {
  /** Null where the name leaves it open. */
  direction: Direction | null;
  /** Lower is preferred. */
  rank: number;
}

/** Which way the metric in a name improves, if the name leaves no doubt. */
export function sureDirection(name: string): Direction | undefined {
  const words = plainWordsOf(name);
  if (words.some((word) => lexicon.UNSETTLING.test(word)) || /^-|neg[a-z]/i.test(name)) return undefined;
  const telling = words.filter((word, at) => at === words.length - 1 || !lexicon.WEAK_METRIC.test(word));
  const named = telling
    .flatMap((word) => lexicon.metricNamed(word) ?? [])
    .filter(({ kind }) => kind !== 'score');
  return named.every(({ direction }) => direction === named[0].direction)
    ? named.at(0)?.direction
    : undefined;
}

/** The kind without lm-eval's filter: `exact_match,strict-match` is an exact match. */
export const unfilteredKind = (metric: string): string => metricTraits(metric.split(',')[0]).kind;

/** A test or target score is preferred to a validation score, and that to one with no split, which Keras gives to training. */
const SPLIT_COSTS = { test: -0.2, val: -0.1, eval: -0.1, train: 100 };

function costOf(word: string): number {
  const split = splitNamed(word);
  if (markerOf([word]) === 'ood') return SPLIT_COSTS.test;
  return split ? SPLIT_COSTS[split] : 0.1;
}

export function metricTraits(metric: string): MetricTraits {
  const words = plainWordsOf(metric);
  const telling = words.filter((word) => !lexicon.NEUTRAL.test(word));
  const known = telling.flatMap((word) => lexicon.metricNamed(word) ?? []);
  const others = telling.filter((word) => !lexicon.isMetricWord(word));
  const kinds = new Set(telling.map((word) => lexicon.metricNamed(word)?.kind ?? word));
  if ([...kinds].some((kind) => /^top\d/.test(kind))) kinds.delete('acc');
  const kind = [...kinds].sort().join(' ') || UNNAMED_METRIC;
  const scales = telling.length > 0 ? known.map(({ scale }) => scale) : ['rate'];
  const isBounded = !scales.includes('mean') && !others.some((word) => lexicon.UNBOUNDED.test(word));
  const isLower = words[0] !== 'neg' && known.some(({ direction }) => direction === 'lower');
  const areShares = known.length > 0 && scales.every((scale) => scale === 'share');
  const rank = known.length > 0 ? Math.max(...telling.map(lexicon.metricRank)) : lexicon.METRICS.length;
  return {
    kind,
    isRate: isBounded && (scales.includes('share') || scales.includes('rate')),
    isShare: areShares && others.every((word) => lexicon.KEEPS_A_SHARE.test(word)),
    isTopOne: lexicon.TOP_ONE_KINDS.includes(kind),
    isBalanced: kinds.has('balanced'),
    direction: isLower ? 'lower' : words.some(lexicon.isMetricWord) ? 'higher' : null,
    rank: others.reduce((sum, word) => sum + costOf(word), rank),
  };
}
