/** Names that read differently beside other keys. */

import type { Catalogue } from '../../benchmarks/catalogue';
import { bucketsOf } from '../../buckets';
import { plainWordsOf, wordsOf } from '../../text/words';
import { isOnlyNumbered } from '../lexicon/metrics';
import { LANGUAGE, namesSplit } from '../lexicon/sets';
import { countSets, ruleOut, setOf, type KeyDraft } from './draft';
import { parseKey, parseWords, wordsWithNames } from './parseKey';
import {
  givenSetName,
  identityOf,
  isBenchmark,
  isCutDown,
  isPlain,
  isRecognised,
  setNameOf,
} from './setNames';
import type { SetName } from './setNames';

/** `id`, `tr` and `ar` are languages among keys that differ only by languages' codes: three keys, or translations. */
export function readLanguages(drafts: readonly KeyDraft[]): void {
  const codesOf = ({ key }: KeyDraft): string[] => plainWordsOf(key).filter((word) => LANGUAGE.test(word));
  const outlineOf = ({ key }: KeyDraft): string =>
    plainWordsOf(key)
      .map((word) => word.replace(LANGUAGE, '*'))
      .join(' ');
  for (const alike of bucketsOf(drafts, outlineOf).values()) {
    const codes = alike.map(codesOf);
    const isTranslation = alike.length === 1 && /(^|[-_/])(id[-_]en|en[-_]id)($|[-_/])/.test(alike[0].key);
    if (codes.flat().length < 3 && !isTranslation) continue;
    // In `id_de` beside `id_fr`, only the second word is a language.
    const varies = codes[0].map((first, at) => isTranslation || codes.some((each) => each[at] !== first));
    for (const draft of alike) {
      const { key, set, isDescribed } = draft;
      const names = codesOf(draft).filter((_, at) => varies[at]);
      if (isDescribed) draft.rename({ ...setNameOf(set, wordsWithNames(set, names)), label: set });
      else {
        const { name, metric, isPart } = parseWords(key, wordsWithNames(key, names));
        Object.assign(draft, { metric, isPart }).rename(name);
      }
    }
  }
}

/** The Trainer files a key with a prefix of the user's own under `train/`. Only an evaluation has a runtime. */
export function readEvaluationsUnderTrain(drafts: readonly KeyDraft[], all: readonly KeyDraft[]): void {
  const runtime = /^(train\/(?!train_).+_)(runtime|samples_per_second)$/;
  const timed = all.flatMap(({ key }) => runtime.exec(key)?.[1] ?? []);
  for (const draft of drafts)
    if (draft.split === 'train' && timed.some((prefix) => draft.key.startsWith(prefix))) draft.split = 'eval';
}

/** Where a field names the set, `val_acc` and `test_acc` are two of its metrics. So is a table's `train_acc`. */
export function readSplitsInMetrics(drafts: readonly KeyDraft[], isTable: boolean): void {
  for (const draft of drafts.filter(({ isDescribed, metric }) => isDescribed && namesSplit(metric ?? '')))
    if (isTable || draft.split !== 'train') draft.split = givenSetName(draft.set).split;
}

/** Sets that go by a number on the metric: MMCV's `0_word_acc` and `1_word_acc`, or `ood_acc1` and `ood_acc2`. */
export function readNumberedSets(drafts: readonly KeyDraft[]): void {
  const counts = drafts.some(({ key }) => /^ood.acc(uracy)?2$/i.test(key));
  const numbered = drafts.flatMap((draft) => {
    const before = isPlain(draft) && /^(\d+)_(.+)/.exec(draft.metric ?? '');
    const after = counts && /^(ood).(acc|accuracy)(\d)$/i.exec(draft.key);
    if (before) return { draft, set: before[1], metric: before[2] };
    return after ? { draft, set: `${after[1]}_${after[3]}`, metric: after[2] } : [];
  });
  if (new Set(numbered.map(({ set }) => set)).size < 2) return;
  for (const { draft, set, metric } of numbered)
    Object.assign(draft, { metric }).rename({ ...givenSetName(set), split: draft.split });
}

/** `F1` beside `F2` and `F3` is one of some numbered columns, and names no metric. */
export function readNumberedColumns(drafts: readonly KeyDraft[]): void {
  const keys = drafts.map(({ key }) => key);
  for (const draft of drafts)
    if (draft.metric && !draft.isDescribed && isOnlyNumbered(draft.key, keys))
      Object.assign(draft, { metric: null }).rename(givenSetName(draft.key));
}

/** The ways to cut a key into a set and an unknown metric, the shortest metric first. */
function cutsOf(key: string) {
  const words = wordsOf(key);
  const cuts = words.slice(1).flatMap((word, at) => {
    const [name, tail] = [setNameOf(key, words.slice(0, at + 1)), setNameOf(key, words.slice(at + 1))];
    if (tail.split) return [];
    const isFolder = word.segment > words[at].segment && word.segment === words.at(-1)?.segment;
    return {
      name,
      metric: key.slice(word.start),
      isSet: isPlain(name) || (!!name.marker && name.words.length === 1) || (isFolder && isRecognised(name)),
      isFamiliar: isRecognised(tail),
      // In `kitti/rte` beside `kitti/recall`, even a benchmark's name is a metric.
      mayBeProven: isFolder && !isPlain(name) && isBenchmark(tail.words),
    };
  });
  return cuts.reverse();
}

/** An unknown word is a metric if it follows a set that has other metrics, or ends the keys of several sets. */
export function inferMetrics(drafts: readonly KeyDraft[]): void {
  const placeOf = (name: SetName): string => `${name.split}:${identityOf(name)}`;
  const scored = new Set(drafts.filter(({ metric }) => metric !== null).map(placeOf));
  const bare = drafts.filter(
    (key) => !key.metric && !key.isDescribed && !key.isSummary && !isCutDown(key.words),
  );
  const byMetric = bucketsOf(
    bare.flatMap(({ key }) => cutsOf(key)),
    ({ metric }) => metric,
  );
  for (const draft of bare) {
    const cut = cutsOf(draft.key).find(({ name, metric, isFamiliar }) => {
      if (!isFamiliar && scored.has(placeOf(name))) return true;
      const alike = byMetric.get(metric) ?? [];
      if (alike.length < 2 || metric.length < 2) return false;
      return alike.some((each) =>
        isFamiliar ? each.mayBeProven && scored.has(placeOf(each.name)) : each.isSet,
      );
    });
    if (cut) Object.assign(draft, { metric: cut.metric }).rename(cut.name);
  }
}

/** Looks each name up among the benchmarks, beside the others. */
export function recogniseBenchmarks(drafts: readonly KeyDraft[], catalogue: Catalogue): void {
  catalogue.matchAll(drafts.map(setOf)).forEach((known, at) => (drafts[at].known = known));
}

/** A set with AUROC and FPR@95 is one that a detector should reject. The accuracy beside them is the in-domain data's. */
export function readDetectionSets(drafts: readonly KeyDraft[]): void {
  for (const scores of bucketsOf(drafts, setOf).values()) {
    const has = (metric: RegExp): boolean => scores.some(({ kind }) => metric.test(kind));
    if (isPlain(scores[0]) || !has(/^auc$/) || !has(/^fpr@?95/)) continue;
    for (const draft of scores) draft.marker ??= 'ood';
    const accuracies = scores.filter(({ kind }) => kind === 'acc');
    ruleOut(accuracies, 'The accuracy on the in-domain data, repeated for each set.');
  }
}

/** In a log, a loss with no split and no other sign of a set, such as `style_loss`, is a term of the training loss. */
export function markLossTerms(drafts: readonly KeyDraft[]): void {
  const others = drafts.filter(({ kind }) => !kind.includes('loss'));
  const scored = new Set(others.flatMap(({ key, set }) => [set, parseKey(key).name.label]));
  const isUnplaced = (draft: KeyDraft): boolean => !draft.split && !isPlain(draft) && !draft.isDescribed;
  const losses = drafts.filter((draft) => isUnplaced(draft) && !scored.has(draft.set));
  // `adv_loss` and `noise_loss` are common terms, so it takes a marker or benchmarks to show that losses are named by set.
  const terms = losses.filter(({ words }) => !isBenchmark(words));
  const hasSet = losses.some(({ isStated, marker }) => isStated || marker === 'ood');
  if (hasSet || 2 * countSets(terms) <= countSets(losses)) return;
  for (const draft of terms) Object.assign(draft, { isPart: true, leftOutAs: 'terms of the training loss' });
}
