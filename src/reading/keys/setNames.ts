import { isMadeAsShift, BENCHMARKS, squashed, type BenchmarkMatch } from '../../benchmarks/catalogue';
import { spellWithSymbols, wordsOf, type Word } from '../../text/words';
import * as lexicon from '../lexicon/sets';

/** What the part of a key that is not its metric says about the set. */
export interface SetName {
  /** As logged, without a split at either end unless too little would be left. */
  label: string;
  /** The words that tell it from other sets, without splits. None for a plain "val". */
  words: readonly string[];
  split: lexicon.Split | null;
  marker: lexicon.Marker | null;
  /** The benchmark that it names, once the names beside it have been seen. */
  known?: BenchmarkMatch;
}

/** Validation comes first because it is scored all through training, and a test split often only at the end. */
export const SPLIT_ORDER: readonly SetName['split'][] = ['val', 'eval', null, 'test', 'train'];

/** Reads some words of a key as the name of a set. */
export function setNameOf(key: string, all: readonly Word[]): SetName {
  const splitOf = ({ text }: Word): lexicon.Split | undefined =>
    lexicon.splitNamed(text) ?? (all.length === 1 ? lexicon.SHORT_SPLITS.get(text) : undefined);
  // Trainers file everything under `train/`, even `train/eval_loss`.
  const isFiledUnderTrain = all.length > 1 && splitOf(all[0]) === 'train' && all[1].segment > all[0].segment;
  const chosen = isFiledUnderTrain && all.slice(1).some(splitOf) ? all.slice(1) : all;
  const splits = chosen.map(splitOf);
  const words = chosen.filter((_, index) => !splits[index]).map(({ text }) => text);
  const split = splits.find((each) => each && each !== 'eval') ?? splits.find(Boolean) ?? null;
  const marker = lexicon.markerOf(words) ?? null;
  const isTooShort = words.length === 1 && (marker !== null || lexicon.VAGUE_NAME.test(words[0]));
  const shown =
    words.length === 0 || isTooShort
      ? chosen.filter((_, index) => splits[index] !== 'eval' || (split === 'eval' && words.length === 0))
      : chosen.slice(splits.indexOf(undefined), splits.lastIndexOf(undefined) + 1);
  return { label: spellWithSymbols(key, shown), words, split, marker };
}

/** A name that the log or the user gave, which is shown as it stands. */
export const givenSetName = (label: string): SetName => ({ ...setNameOf(label, wordsOf(label)), label });

export const identityOf = ({ words }: SetName): string => words.join('');
export const isPlain = ({ words }: SetName): boolean => words.length === 0;

/** Whether the name alone shows that this is a test set, and not a class or a part of the model. */
export function isRecognised({ words, marker, known }: SetName): boolean {
  return (
    !!(known ?? marker) || isShift(words) || isBenchmark(words) || lexicon.NUMBERED_SET.test(words.join(''))
  );
}

export const hasCorruptionWord = (words: readonly string[]): boolean =>
  words.some((word) => lexicon.CORRUPTION_WORD.test(word));

export const mayBeRestored = ({ words }: SetName): boolean => lexicon.RESTORED.test(words.join());

export const hasShiftWord = (words: readonly string[]): boolean =>
  hasCorruptionWord(words) || words.some((word) => lexicon.SHIFT_WORD.test(word));

/** Whether the name suggests a shift from some other set. */
export const isShift = (words: readonly string[]): boolean =>
  hasShiftWord(words) || isMadeAsShift(BENCHMARKS.find(words.join('_')));

export const isBenchmark = (words: readonly string[]): boolean =>
  words.some((word) => lexicon.BENCHMARK_WORD.test(word)) || BENCHMARKS.find(words.join('_')) !== undefined;

/** Whether one set is, by its name, a shifted version of another: ImageNet-R of ImageNet, HANS of MNLI. */
export function isShiftOf(words: readonly string[], sourceWords: readonly string[]): boolean {
  const [shifted, source] = BENCHMARKS.matchAll([words.join('_'), sourceWords.join('_')]).map(
    (match) => match?.benchmark,
  );
  if (shifted && source && isMadeAsShift(shifted) && BENCHMARKS.isShiftOf(shifted, source)) return true;
  const suffix = words.slice(sourceWords.length);
  const extendsSource = sourceWords.every((word, index) => words[index] === word);
  return extendsSource && (hasShiftWord(suffix) || lexicon.SHIFT_SUFFIX.test(suffix[0] ?? ''));
}

/** Another set again, most often the in-domain one, cut down to some classes or labelled anew. */
export function isCutDown(words: readonly string[]): boolean {
  const isCleanTwin = words.at(-1) === 'clean' && isShift(words.slice(0, -1));
  return isCleanTwin || lexicon.CUT_DOWN.test(words.join(' '));
}

/** The same for `far-sketch` and `Far_Sketch`. */
export const plainSpelling = (name: string): string => name.toLowerCase().replace(/[-_/.:\s]/g, '');

/** `test-other` also goes by `other`, as `test_sketch` does by `sketch`. */
export const isShortFor = (name: string, set: string): boolean =>
  set.endsWith(name) && lexicon.VAGUE_NAME.test(name);

/** `acc_norm` of `hellaswag/acc_norm`: what a file of examples calls the score. */
export const lastSegmentOf = (key: string): string => key.slice(key.lastIndexOf('/') + 1);

/** Whether a set's name, as a file of examples gives it, is the one in this key. */
export function isSetOfKey(
  name: string,
  key: string,
  { set, metric }: { set: string; metric: string },
): boolean {
  const spellings = [metric, lastSegmentOf(key)].map((rest) => squashed(name + rest));
  return squashed(name) !== '' && (squashed(set) === squashed(name) || spellings.includes(squashed(key)));
}

/** Whether the set is a validation split, as `ood_val` is, and a run's keys score its test split too. */
export function hasTestSplit({ keys }: { keys: readonly { set: string }[] }, name: string): boolean {
  const twin = name.replace(lexicon.VALIDATION_SPLIT, 'test').toLowerCase();
  return lexicon.VALIDATION_SPLIT.test(name) && keys.some(({ set }) => set.toLowerCase() === twin);
}

/** In a name, "target" or "out" is as likely to mean an output of the model as a domain. */
export const isVague = ({ marker, words }: SetName): boolean =>
  marker === 'ood' && lexicon.isOnlyHinted(words);

export const isOodWord = (word: string): boolean =>
  lexicon.markerOf([word]) === 'ood' && !lexicon.isOnlyHinted([word]);
export const isHeldOutWord = (word: string): boolean => (lexicon.splitNamed(word) ?? 'train') !== 'train';
