import { isMadeAsShift, type Catalogue } from '../../benchmarks/catalogue';
import { plainWordsOf } from '../../text/words';
import { isOnlyHinted, ORIGINS } from '../lexicon/sets';
import type { KeyDraft } from './draft';
import { hasShiftWord, identityOf, isBenchmark, isPlain, isShift, isShiftOf } from './setNames';
import { SPLIT_ORDER, type SetName } from './setNames';

/** The keys of one held-out set. */
export interface HeldOutSet extends SetName {
  drafts: readonly KeyDraft[];
  /** The kinds of metric that it is scored on. */
  kinds: readonly string[];
  /** Its name, the log or the user says so. */
  isOod: boolean;
}

/** What a run says of its training data. */
export interface TrainingData {
  /** The values of hyperparameters such as `dataset`. */
  stated: readonly string[];
  /** The benchmarks that its path mentions. */
  inPath: readonly string[];
}

/** Keeps only what could pick the in-domain set among these keys, so that runs on other data share their roles. */
export function bearingOn(
  drafts: readonly KeyDraft[],
  catalogue: Catalogue,
): (data: TrainingData) => TrainingData {
  const sets = new Set(drafts.flatMap((draft) => [identityOf(draft), draft.known?.benchmark.name]));
  return ({ stated, inPath }) => ({
    stated: stated.filter((value) => sets.has(plainWordsOf(value).join('')) || catalogue.find(value)),
    inPath: inPath.filter((name) => sets.has(name)),
  });
}

export interface Clues {
  trainedOn: TrainingData;
  catalogue: Catalogue;
  /** The user listed the in-domain keys. */
  isListed: boolean;
  /** The scores are final ones, and no training's. */
  isTable: boolean;
  /** What they asked to control for. */
  control?: string;
}

export const isInDomainByName = (set: SetName): boolean => isPlain(set) || set.marker === 'in-domain';

const only = (sets: readonly HeldOutSet[]): readonly HeldOutSet[] => (sets.length === 1 ? sets : []);
const spelt = (pattern: RegExp, sets: readonly HeldOutSet[]): HeldOutSet[] =>
  sets.filter(({ words }) => pattern.test(words.join(' ')));
const sharesMetric = (set: HeldOutSet, others: readonly HeldOutSet[]): boolean =>
  others.some((other) => !isInDomainByName(other) && other.kinds.some((kind) => set.kinds.includes(kind)));
const isOneOf = (benchmarks: readonly (string | undefined)[], { known }: HeldOutSet): boolean =>
  known?.part.length === 0 && benchmarks.includes(known.benchmark.name);

/** The in-domain sets and why, or null when none looks it. `trained` names the sets that have a training split. */
export function guessInDomain(
  all: readonly HeldOutSet[],
  trained: ReadonlySet<string>,
  { trainedOn, catalogue, control }: Clues,
): { sets: readonly HeldOutSet[]; reason: string; isAssumed: boolean } | null {
  const open = all.filter(({ isOod }) => !isOod);
  const named = open.filter((set) => !isPlain(set));
  const unshifted = named.filter(({ words, known }) => !isShift(words) && !isMadeAsShift(known?.benchmark));
  const byName = open
    .filter((set) => isInDomainByName(set) && !hasShiftWord(set.words))
    .sort((a, b) => SPLIT_ORDER.indexOf(a.split) - SPLIT_ORDER.indexOf(b.split))
    .sort((a, b) => Number(sharesMetric(b, all)) - Number(sharesMetric(a, all)));
  const plain = byName.filter(isPlain).slice(0, 1);
  // A word such as "clean" or "natural" never overrules a plain `val`.
  const hasVal = plain.some((set) => set.split === 'val' && sharesMetric(set, all));
  const marked = byName.filter((set) => !isPlain(set) && !(hasVal && isOnlyHinted(set.words)));
  // `eval_loss` beside `eval_a_f1` and `eval_b_f1` may be the loss over both.
  const coversOthers = (set: HeldOutSet): boolean =>
    !sharesMetric(set, all) && named.filter(({ split }) => split === set.split).length > 1;
  const isSuite = unshifted.filter(({ words }) => isBenchmark(words)).length > 2;
  const hasMarkedOod = all.some(({ marker }) => marker === 'ood');
  const spelled = trainedOn.stated.map((value) => plainWordsOf(value).join(''));
  const stated = trainedOn.stated.map((value) => catalogue.find(value)?.name);

  const settled = {
    'Its name marks it as in-domain.': () => marked.filter(({ split }) => split === marked[0].split),
    'The held-out split of the training data.': () => plain.filter((set) => !coversOthers(set)),
    'The run has a training split of it.': () => named.filter((set) => trained.has(identityOf(set))),
    'The hyperparameters name it as the training data.': () =>
      named.filter((set) => spelled.includes(identityOf(set)) || isOneOf(stated, set)),
    // A model that was trained on one benchmark may be tested on another alone.
    'The only test set.': () =>
      all.length === 1 ? named.filter(({ known }) => !known || !stated.some(Boolean)) : [],
  };
  const assumed = {
    // In a suite of benchmarks, a split shows only which has public labels.
    'The only validation set.': () =>
      only(named.filter(({ split }) => split === 'val')).filter((set) => unshifted.includes(set) && !isSuite),
    'The other sets are shifts of it.': () => (all.length > 1 ? sourceOfAll(all, unshifted) : []),
    "The run's path names it.": () => only(unshifted.filter((set) => isOneOf(trainedOn.inPath, set))),
    'The other sets are marked as OOD.': () =>
      hasMarkedOod && plain.length === 0 && named.length === unshifted.length ? named : [],
    // A run that states a benchmark was trained on one that is not scored here.
    'Other sets here are shifts of it.': () =>
      stated.some(Boolean) ? [] : sourceOfMost(all, unshifted, catalogue),
    'Sets like these usually start from it.': () =>
      ORIGINS.flatMap(({ origin, others }) =>
        2 * spelt(others, all).length >= all.length ? only(spelt(origin, named)) : [],
      ),
    'The plain validation score.': () => plain,
    'The likeliest set, as an in-domain one was asked for.': () =>
      control === 'in-domain' ? rankCandidates(all).slice(0, 1) : [],
  };
  for (const [reason, find] of Object.entries({ ...settled, ...assumed })) {
    const sets = find();
    if (sets.length > 0) return { sets, reason, isAssumed: reason in assumed };
  }
  return null;
}

function sourceOfAll(all: readonly HeldOutSet[], unshifted: readonly HeldOutSet[]): HeldOutSet[] {
  const [source] = unshifted.toSorted((a, b) => a.words.length - b.words.length);
  const isShifted = ({ isOod, words }: HeldOutSet): boolean =>
    isOod || isShiftOf(words, source.words) || (hasShiftWord(words) && !isBenchmark(words));
  const others = all.filter((set) => set !== source && !isInDomainByName(set));
  return source && others.every(isShifted) ? [source] : [];
}

/**
 * ImageNet among many sets of images, some of which are shifts of it. A suite of unlike tasks has no in-domain set,
 * even if it holds both MNLI and ANLI.
 */
function sourceOfMost(
  all: readonly HeldOutSet[],
  unshifted: readonly HeldOutSet[],
  catalogue: Catalogue,
): HeldOutSet[] {
  const present = [...new Set(all.flatMap(({ known }) => known?.benchmark ?? []))];
  const unknown = all.filter(({ known, words }) => !known && !hasShiftWord(words));
  const sources = unshifted.flatMap((set) => {
    if (set.known?.part.length !== 0) return [];
    const source = set.known.benchmark;
    const total = present.length + unknown.filter((other) => sharesMetric(set, [other])).length;
    const shifts = present.filter((each) => catalogue.isShiftOf(each, source));
    const isOfOneTask = 2 * present.filter(({ task }) => task === source.task).length > total;
    const hasShifts = shifts.some(isMadeAsShift) || (shifts.length > 0 && 2 * shifts.length >= total - 1);
    // A shift counts most for the benchmark that it was made for.
    const weight = shifts.reduce((sum, each) => sum + (each.of?.[0] === source.name ? 1 : 0.5), 0);
    return isOfOneTask && hasShifts ? [{ set, weight }] : [];
  });
  sources.sort((a, b) => b.weight - a.weight || byLabel(a.set, b.set));
  return sources.slice(0, 1).map(({ set }) => set);
}

/** Ties never go by the order of the columns. */
const byLabel = (a: HeldOutSet, b: HeldOutSet): number =>
  Number(a.label > b.label) - Number(a.label < b.label);

/** The likeliest in-domain sets first. */
export function rankCandidates(sets: readonly HeldOutSet[]): HeldOutSet[] {
  const likelihood = ({ words, split }: HeldOutSet): number =>
    isShift(words) ? -1 : 2 * Number(split === 'val') + Number(isBenchmark(words));
  return sets.filter(({ isOod }) => !isOod).sort((a, b) => likelihood(b) - likelihood(a) || byLabel(a, b));
}
