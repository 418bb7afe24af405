import type { Catalogue } from '../../benchmarks/catalogue';
import { bucketsOf } from '../../buckets';
import { plainWordsOf, wordsOf } from '../../text/words';
import * as lexicon from '../lexicon/otherKeys';
import { WHOLE_OF_SETS } from '../lexicon/sets';
import * as context from './context';
import { countSets, isHeldOut, kindOf, ruleOut, setOf, type KeyDraft } from './draft';
import { CONSTANT, isUnknown, weighColumns } from './evidence';
import { UNNAMED_METRIC } from './metrics';
import { DERIVED } from './parseKey';
import {
  givenSetName,
  hasCorruptionWord,
  identityOf,
  isPlain,
  isRecognised,
  isShift,
  SPLIT_ORDER,
} from './setNames';

/** Settles, from the keys beside it, which set each key is a score on. Returns the scores; the rest get a `nonScore`. */
export function findScores(all: readonly KeyDraft[], isTable: boolean, catalogue: Catalogue): KeyDraft[] {
  // Each step sees the keys that no earlier one ruled out.
  const open = (): KeyDraft[] => all.filter(({ nonScore }) => nonScore === null);
  ruleOutDerived(open()); // rain_drop beside rain
  context.readLanguages(open()); // xcopa_id beside xcopa_it
  context.readEvaluationsUnderTrain(open(), all); // train/hans_accuracy beside train/hans_runtime
  context.readSplitsInMetrics(open(), isTable); // harbor/test_acc beside harbor/val_acc
  context.readNumberedSets(open()); // 0_word_acc, 1_word_acc
  context.readNumberedColumns(open()); // F1, F2, F3
  context.inferMetrics(open()); // id_foo, ood_foo
  context.recogniseBenchmarks(open(), catalogue); // sketch beside imagenet
  context.readDetectionSets(open()); // svhn/AUROC beside svhn/FPR@95
  ruleOutClasses(open(), all); // val/iou_road beside val/iou
  weighColumns(open(), all, isTable); // photo, art, cartoon
  ruleOutAverages(open()); // eval_average_f1, nearood
  if (!isTable) context.markLossTerms(open()); // style_loss
  ruleOutVariants(open()); // val_force_mae beside val_energy_mae
  ruleOutOtherMetrics(open().filter(isTestScore)); // track_err beside success_rate
  ruleOutDiagnostics(open().filter(isTestScore)); // probe_acc beside test/news_acc and test/news_f1
  giveSplits(open(), isTable); // loss beside val_loss

  // Any other key stands for itself, unless it belongs to a set as `hans_acc_std` does.
  const sets = new Set(open().map(setOf));
  for (const draft of all)
    if (draft.nonScore && !draft.isDescribed && !(draft.metric && sets.has(draft.set))) draft.set = draft.key;
  return open();
}

/** A key that is another's name and a word such as "drop". `top1_err` beside `top1` is its complement or its error bar. */
function ruleOutDerived(drafts: readonly KeyDraft[]): void {
  const names = new Set(drafts.map(({ key }) => plainWordsOf(key).join(' ')));
  for (const draft of drafts.filter(({ isStated }) => !isStated)) {
    const words = plainWordsOf(draft.key);
    const endsInError = words.at(-1) === 'err';
    const rest = words
      .slice(0, endsInError ? -1 : undefined)
      .filter((word) => !lexicon.DERIVING_WORD.test(word));
    // `drop_f1` beside `f1` is a benchmark.
    const isOfSet = endsInError || rest.length > plainWordsOf(draft.metric ?? '').length;
    if (isOfSet && rest.length < words.length && names.has(rest.join(' '))) draft.nonScore = DERIVED;
  }
}

const LIKELY_CLASSES = 'likely scores on one class';
/** So many alike are classes, whatever their names. */
const SURELY_CLASSES = 10;

function ruleOutClasses(drafts: readonly KeyDraft[], all: readonly KeyDraft[]): void {
  const scores = drafts.filter(({ metric, isDescribed }) => metric !== null && !isDescribed);
  const named = scores.filter((draft) => !isPlain(draft) && draft.marker === null);
  // seqeval and scikit-learn report how many examples each class has.
  const counts = all.filter(({ words }) => lexicon.COUNT_WORD.test(words.at(-1) ?? ''));
  const counted = new Set(counts.map(({ words }) => words.slice(0, -1).join('')));
  const finerSets = new Set(named.filter(({ kind }) => !lexicon.CLASSWISE_KIND.test(kind)).map(setOf));
  const wholes = new Set(
    scores.filter(isPlain).map(({ split, kind }) => `${split}:${kind.replace(/ (m[ai]cro|weighted)/, '')}`),
  );
  const areSeveral = countSets(named) > 1;
  const looksLikeClass = (draft: KeyDraft): boolean => {
    const { set, split, kind, followsMetric, metric } = draft;
    if (lexicon.PER_CLASS.test(metric ?? '')) return true;
    if (!lexicon.CLASSWISE_KIND.test(kind)) return false;
    if (/^\d+$/.test(identityOf(draft)) && (followsMetric || metric === 'f1-score')) return true;
    const hasWhole = wholes.has(`${split}:${kind}`);
    // A set would have an accuracy too, where the whole has one.
    const lacksAccuracy = hasWhole && wholes.has(`${split}:acc`) && areSeveral;
    return (
      (hasWhole && followsMetric) ||
      (!finerSets.has(set) && (lacksAccuracy || counted.has(identityOf(draft))))
    );
  };
  const classes = named.filter(
    (draft) => lexicon.CLASS_NAME.test(identityOf(draft)) || lexicon.CLASS_FOLDER.test(draft.key),
  );
  const guessed: KeyDraft[] = [];
  for (const alike of bucketsOf(named, kindOf).values()) {
    if (alike.some(({ isStated }) => isStated)) continue;
    const likely = alike.filter(looksLikeClass);
    // Among dozens of classes, a few will be called "snow" or "target".
    if (10 * likely.filter(isRecognised).length < likely.length)
      (likely.length < SURELY_CLASSES ? guessed : classes).push(...likely);
    classes.push(...besideKnownClasses(alike));
  }
  ruleOut(classes, 'A score on one class, not a test set.', 'scores on one class');
  ruleOut(guessed, 'A score on one class, not a test set.', LIKELY_CLASSES);
}

/** `val/cat_acc` and `val/dog_acc` are classes by name, and so `val/whale_acc` is one too. So are `val_acc_c0` and `val_acc_c1`. */
function besideKnownClasses(alike: readonly KeyDraft[]): KeyDraft[] {
  const known = alike.flatMap((draft) => {
    const isClass = (text: string): boolean =>
      lexicon.COMMON_CLASS.test(text) || (draft.followsMetric && /^c\d+$/.test(text));
    const at = plainWordsOf(draft.key).findIndex(isClass);
    return at < 0 ? [] : { draft, word: wordsOf(draft.key)[at] };
  });
  if (new Set(known.map(({ word }) => word.text)).size < 2 || 8 * known.length < alike.length) return [];
  const starts = [...new Set(known.map(({ draft, word }) => draft.key.slice(0, word.start)))];
  const follows = ({ key, set }: KeyDraft, start: string): boolean =>
    key.startsWith(start) && !start.includes(set) && !isRecognised(givenSetName(key.slice(start.length)));
  const siblings = alike.filter((draft) => starts.some((start) => follows(draft, start)));
  return [...known.map(({ draft }) => draft), ...siblings];
}

/** `eval_average_f1` and `ood` sum up the sets beside them, while `val_mean_iou` on its own is the set's score. */
function ruleOutAverages(drafts: readonly KeyDraft[]): void {
  const sets = drafts.filter((draft) => !draft.isSummary && !isPlain(draft));
  const byFirstWord = bucketsOf(sets, ({ words }) => words[0]);
  const withoutSummary = (words: readonly string[]): string[] =>
    words.filter((word) => !lexicon.SUMMARY.test(word));
  const partsOf = (draft: KeyDraft): readonly KeyDraft[] => {
    const { key, split, marker, isSummary } = draft;
    // A set that the log names keeps these words, as lighteval's `all` does.
    const words = withoutSummary(draft.words);
    const alike = byFirstWord.get(words[0]) ?? [];
    if (WHOLE_OF_SETS.test(identityOf(draft)) && !(isSummary && marker === 'ood')) {
      if (/^(near|far)/.test(words[0])) return sets.filter(({ known }) => known);
      const parts = hasCorruptionWord(words) ? sets.filter((set) => hasCorruptionWord(set.words)) : alike;
      return parts.filter(({ set }) => set !== draft.set);
    }
    // `pacs/accuracy` beside `pacs/domains/sketch/accuracy`.
    const below = alike.filter((set) => lexicon.PARTS_FOLDER.test(set.set.replace(draft.set, '')));
    if (below.length > 1 && !isSummary) return below;
    // A nameless score is the whole of its breakdown, as `accuracy` is of `by_subject/anatomy/accuracy`.
    if (words.length === 0 && !split && !isSummary)
      return sets.filter((set) => /^(by|per)_\w+\//.test(set.key) && set.kind === draft.kind);
    if (!isSummary) return [];
    // `beir_avg` is named for a suite, whose members go by their own names.
    const namesSuite =
      sets.length > 2 && alike.length === 0 && /av(g|erage)/i.test(key) && !isRecognised(draft);
    const isOfAll =
      namesSuite || /^(across|over|)$/.test(words[0] ?? '') || (marker === 'ood' && words.length === 1);
    const parts = isOfAll ? sets : alike.filter((set) => words.every((word) => set.words.includes(word)));
    const kinds = [withoutSummary(draft.kind.split(' ')).join(' '), UNNAMED_METRIC];
    return parts.filter((set) => (split ?? set.split) === set.split && kinds.includes(set.kind));
  };
  const averages = drafts.filter((draft) => partsOf(draft).some(({ set }, _, [first]) => set !== first.set));
  ruleOut(averages, 'An average over sets, not a test set.');
}

/** Some names give a part of the task or a way of scoring. One such name may be a set, so most must be of this kind. */
function ruleOutVariants(drafts: readonly KeyDraft[]): void {
  const named = drafts.filter((draft) => !draft.isPart && draft.split !== 'train' && !isPlain(draft));
  const isVariant = ({ words }: KeyDraft): boolean => words.some((word) => lexicon.VARIANT.test(word));
  const isSet = (draft: KeyDraft): boolean =>
    draft.isStated || draft.isDescribed || (isRecognised(draft) && !lexicon.VARIANT.test(identityOf(draft)));
  const others = named.filter((draft) => !isVariant(draft) && draft.set !== 'real');
  if (2 * countSets(others) < countSets(named) && named.some(isVariant) && !named.some(isSet))
    ruleOut(named, 'A part or variant of a score, not a test set.', 'variants of one score');
}

export const OTHER_METRICS = 'other metrics of one set';

const isTestScore = ({ isPart, split, kind }: KeyDraft): boolean =>
  !isPart && split !== 'train' && !/loss|ppl/.test(kind);

/** Another set would be scored as the plain one is. An unknown word on another metric more likely says what is measured. */
function ruleOutOtherMetrics(scores: readonly KeyDraft[]): void {
  const plainKinds = new Set(scores.filter((draft) => isPlain(draft) && draft.metric).map(kindOf));
  const named = scores.filter((draft) => !isPlain(draft));
  const isOther = (draft: KeyDraft): unknown =>
    isUnknown(draft) && draft.metric && !plainKinds.has(draft.kind);
  if (plainKinds.size > 0 && named.every(isOther))
    ruleOut(named, 'Another metric, not a test set.', OTHER_METRICS);
}

/** Where several sets are named with their split, an unknown name with no split and fewer metrics is not one more. */
function ruleOutDiagnostics(scores: readonly KeyDraft[]): void {
  const sets = [...bucketsOf(scores, setOf).values()].filter(([first]) => !isPlain(first));
  const countKinds = (set: readonly KeyDraft[]): number => new Set(set.map(kindOf)).size;
  const placed = sets.filter((set) => set.some(isHeldOut) && !set[0].marker).map(countKinds);
  const [, second = 0] = placed.sort((a, b) => b - a);
  const others = sets.filter((set) => set.every(isUnknown) && set[0].metric && countKinds(set) < second);
  ruleOut(others.flat(), 'It is not named or scored as the test sets are.', 'unlike the test sets');
}

/** What is left out for these reasons may be a run's only OOD sets, so an answer with none names it too. */
export const DOUBTFUL_OMISSIONS: readonly unknown[] = [OTHER_METRICS, LIKELY_CLASSES, CONSTANT];

/** Gives a split to the scores that name none, and tells apart the splits of one set. */
function giveSplits(scores: readonly KeyDraft[], isTable: boolean): void {
  const twinOf = ({ words, kind }: KeyDraft): string => `${words.join(' ')}:${kind}`;
  const heldOut = scores.filter(isHeldOut);
  const twins = new Set(heldOut.map(twinOf));
  const home = heldOut.find((draft) => isPlain(draft) && draft.split !== 'test') ?? loneEvaluator(scores);
  // A detector's plain `acc` is its classifier's on the training batch, whatever set its AP is taken on.
  const hasOtherSets = scores.some(
    ({ isPart, split, set, kind }) => !isPart && split !== 'train' && set !== '' && !/\bap\b|map/.test(kind),
  );
  const isKeras = !isTable && !hasOtherSets && scores.some(({ key }) => key === 'loss');
  // Keras and Trainer put no prefix on training scores, though MMEngine's `accuracy/top1` is a validation score.
  const isOfTraining = ({ key, kind }: KeyDraft): boolean =>
    /loss|ppl/.test(kind) ||
    (hasOtherSets && /^(reward|return)/.test(kind)) ||
    (isKeras && kind === 'acc' && !/^accuracy\/top/.test(key));

  for (const draft of scores.filter(({ split, isDescribed }) => split === null && !isDescribed)) {
    // A table's `student_acc` or `knn_acc` is a final score, which no trainer logs for its batches.
    if (draft.isPart && isTable && !isOfTraining(draft))
      draft.rename(home ?? { ...draft, label: 'eval', split: 'eval', words: [] });
    else if (draft.isPart) draft.rename({ ...draft, label: 'train', split: 'train', marker: null });
    else if (
      (twins.has(twinOf(draft)) && (!isTable || isPlain(draft))) ||
      (isPlain(draft) && isOfTraining(draft))
    )
      draft.rename({ ...draft, label: draft.set || 'train', split: 'train' });
    else if (isPlain(draft)) draft.rename(home ?? { ...draft, label: 'eval', split: 'eval' });
  }
  for (const alike of bucketsOf(scores, setOf).values()) {
    const first = SPLIT_ORDER.find((wanted) => alike.some(({ split }) => split === wanted));
    for (const draft of alike)
      if (draft.split && draft.split !== first && !isPlain(draft)) draft.set = `${draft.split}/${draft.set}`;
  }
}

/** MMEngine puts a name before some of a set's metrics and not before others: `coco/AP` beside `PCK`. */
function loneEvaluator(scores: readonly KeyDraft[]): KeyDraft | undefined {
  const whole = scores.filter(({ isPart }) => !isPart);
  const plainKinds = new Set(whole.filter((draft) => isPlain(draft) && !draft.split).map(kindOf));
  const named = whole.filter((draft) => !isPlain(draft));
  const [first] = named;
  if (!first || first.split || first.marker || isShift(first.words)) return undefined;
  const isLone = named.every(
    ({ set, key, kind }) => set === first.set && key.includes('/') && !plainKinds.has(kind),
  );
  return isLone ? first : undefined;
}
