/** What names that stand side by side are: the folders of one place, the members of an object, the cells of a column. */

import { BENCHMARKS } from '../../benchmarks/catalogue';
import { plainWordsOf } from '../../text/words';
import { GENERIC_WORD, isPlainlySet, saysInDomain } from '../lexicon/columns';
import { isMetricWord, namesMetric } from '../lexicon/metrics';
import {
  BENCHMARK_WORD,
  CORRUPTION_WORD,
  isSplitWord,
  LANGUAGE,
  markerOf,
  SHIFT_WORD,
} from '../lexicon/sets';
import {
  CONTROL_TASK,
  DATA_NAME,
  DOMAIN_NAME,
  IN_A_HEADING,
  MODEL_WORD,
  OF_A_SHIFT,
  OF_A_VARIANT,
  SET_HEADING,
} from '../lexicon/siblings';
import { fieldsIn, matchTemplate } from '../template';

const MOST_PAIRS = 200;
const NAMES_LOOKED_AT = 40;
/** Longer text is a sentence. */
const LONGEST_NAME = 80;

/** `ResNet50` and `LogisticRegression` are, and so is `bert_mnli`. */
export function isModelName(name: string): boolean {
  const words = [name, name.replace(/(?<=[a-z])(?=[A-Z])/g, ' ')].flatMap(plainWordsOf);
  // `random forest` is a model, but `forest` may be a place.
  const spellings = words.flatMap((word, at) => [
    word,
    word.replace(/\d+[a-z]?$/, ''),
    word + (words[at + 1] ?? ''),
  ]);
  return spellings.some((word) => MODEL_WORD.test(word));
}

export const isTask = (name: string): boolean => CONTROL_TASK.test(plainWordsOf(name)[0] ?? '');

/** Whether the whole name is a test set's: a benchmark, a split, a shift or a task. */
export function isSetName(name: string): boolean {
  const words = plainWordsOf(name);
  const tells = (word: string): boolean =>
    isSplitWord(word) || [BENCHMARK_WORD, CORRUPTION_WORD, SHIFT_WORD].some((list) => list.test(word));
  if (words.length === 0 || isModelName(name)) return false;
  return (
    isPlainlySet(name) ||
    DOMAIN_NAME.test(words.join('')) ||
    saysInDomain(name) ||
    words.join() === 'clean' ||
    (markerOf(words) === 'ood' && !words.some((word) => GENERIC_WORD.test(word))) ||
    isTask(name) ||
    DATA_NAME.test(words.join('')) ||
    (words.some(tells) && words.every((word) => tells(word) || OF_A_SHIFT.test(word)))
  );
}

/** The same among these names. `de` and `vi` are methods too, so languages count only beside English. */
export function knowsSetsAmong(names: readonly string[]): (name: string) => boolean {
  const areLanguages = names.some((name) => /^eng?$/.test(name));
  return (name) => isSetName(name) || (areLanguages && LANGUAGE.test(name));
}

/** Whether the names of scores hold several sets, as `clean_acc` and `robust_acc` do. Then nothing else names them. */
export function nameSeveralSets(scores: readonly string[]): boolean {
  const stems = scores.slice(0, NAMES_LOOKED_AT).map((name) =>
    plainWordsOf(name)
      .filter((word) => !isMetricWord(word))
      .join(' '),
  );
  return new Set(stems.filter(knowsSetsAmong(stems))).size > 1;
}

/** No list knows every name, so two that are known, and a third of all, speak for the rest. */
export function areMostly(names: readonly string[], isKnown: (name: string) => boolean): boolean {
  const known = names.filter((name) => isKnown(name)).length;
  return known > 1 && 3 * known >= names.length;
}

/** Whether these columns are named for models. Among dozens, a few known ones are enough, as no set is called so. */
export function headModels(names: readonly string[]): boolean {
  const known = names.filter((name) => isModelName(name) && !namesMetric(name)).length;
  return known > 1 && (3 * known >= names.length || (known > 3 && 10 * known >= names.length));
}

/** What different names that stand side by side are, where their words show it. */
export function kindOfNames(names: readonly string[]): 'model' | 'set' | undefined {
  const sample = names.slice(0, NAMES_LOOKED_AT).filter(({ length }) => length <= LONGEST_NAME);
  const [models, sets] = [isModelName, knowsSetsAmong(sample)].map((isKnown) => areMostly(sample, isKnown));
  return models === sets ? undefined : models ? 'model' : 'set';
}

/** `seed1`, `lr0.1` and `frozen` say how a model was made. */
const isOfModel = (name: string): boolean =>
  isModelName(name) || plainWordsOf(name).some((word) => OF_A_VARIANT.test(word.replace(/\d+$/, '')));

const differInLetters = (names: readonly string[]): boolean =>
  new Set(names.map((name) => name.replace(/[^\p{L}]/gu, ''))).size > 1;

export const shareOfModels = (names: readonly string[]): number =>
  names.filter((name) => isOfModel(name) && !isTask(name)).length / names.length;

/** Whether names that no list knows could be sets. */
export const mayBeSets = (names: readonly string[]): boolean =>
  differInLetters(names) && shareOfModels(names) < 1 / 5;

/** Each name without the words that all of them have. */
export function ownWords(names: readonly string[]): string[] {
  const sample = names.slice(0, NAMES_LOOKED_AT).map((name) => name.split(/[^\p{L}\p{N}]+/u));
  return sample.map((words) =>
    words.filter((word) => sample.some((other) => !other.includes(word))).join(' '),
  );
}

/** Whether what tells these names apart is known of models, and is more than a number. */
export function differAsModels(names: readonly string[]): boolean {
  const own = ownWords(names);
  return differInLetters(own) && 4 * own.filter(isOfModel).length >= own.length;
}

/** The same, or only a number tells them apart. Names that hold several benchmarks are each a model and a set. */
export function areModels(names: readonly string[]): boolean {
  const own = ownWords(names);
  const holdSets = new Set(own.flatMap((name) => BENCHMARKS.mentionedIn(name))).size > 2;
  return !holdSets && (differAsModels(names) || !differInLetters(own));
}

/** `vit_gsm8k` beside `bert_mmlu`: the template that cuts such names into a model and a known set. */
export function templateOfPairs(names: readonly string[]): string | undefined {
  if (names.length < 4 || names.length > MOST_PAIRS) return undefined;
  const templates = [...'_-/'].flatMap((joint) => [`{model}${joint}{set}`, `{set}${joint}{model}`]);
  return templates.find((template) => {
    const fields = names.map((name) => fieldsIn(name, matchTemplate(template, name, 'key') ?? []));
    const [models, sets] = ['model', 'set'].map((slot) => [
      ...new Set(fields.map((own) => own.get(slot) ?? '')),
    ]);
    const isGrid = models.length > 1 && 3 * names.length > 2 * models.length * sets.length;
    return isGrid && !sets.includes('') && kindOfNames(sets) === 'set' && !models.some(isSetName);
  });
}

/** Whether a column's name, such as `Noise Type`, says that its cells name sets. */
export function headsSets(name: string): boolean {
  const words = plainWordsOf(name);
  return (
    words.some((word) => SET_HEADING.test(word)) &&
    words.every((word) => SET_HEADING.test(word) || IN_A_HEADING.test(word))
  );
}
