import { hasShiftWord, isBenchmark, isShift, isShiftOf } from '../keys/knownSets';
import type { SetName } from '../keys/setNames';
import { wordsOf } from '../keys/words';
import type { Draft } from './draft';
import { SPLIT_ORDER } from './nameSets';

/** The keys of one held-out set. */
export interface TestSet extends SetName {
  drafts: readonly Draft[];
  /** The kinds of metric that it is scored on. */
  kinds: ReadonlySet<string>;
  /** Its name, the log or the user says so. */
  isOod: boolean;
}

export interface TrainingEvidence {
  /** The names of the sets that have a training split. */
  trainSplits: ReadonlySet<string>;
  /** The values of hyperparameters such as `dataset`. */
  trainedOn: readonly string[];
}

export const identityOf = ({ words }: SetName): string => words.join('');
export const isPlain = ({ words }: SetName): boolean => words.length === 0;

export function isInDomainByName(set: SetName): boolean {
  return isPlain(set) || set.marker === 'in-domain';
}

/** The in-domain sets and why, or null when the names leave it open. */
export function guessInDomain(
  sets: readonly TestSet[],
  evidence: TrainingEvidence,
): { sets: TestSet[]; reason: string } | null {
  const open = sets.filter(({ isOod }) => !isOod);
  const named = open.filter((set) => !isPlain(set));
  const others = sets.filter((set) => !isPlain(set) && set.marker !== 'in-domain');
  const sharesMetric = (set: TestSet): boolean =>
    others.some(({ kinds }) => [...kinds].some((kind) => set.kinds.has(kind)));
  const preferred = (alike: readonly TestSet[]): TestSet[] =>
    alike.toSorted(
      (a, b) =>
        Number(sharesMetric(b)) - Number(sharesMetric(a)) ||
        SPLIT_ORDER.indexOf(a.split) - SPLIT_ORDER.indexOf(b.split),
    );

  const marked = preferred(named.filter(({ marker }) => marker === 'in-domain'));
  if (marked.length > 0) {
    return {
      sets: marked.filter(({ split }) => split === marked[0].split),
      reason: 'Its name marks it as in-domain.',
    };
  }

  const [plain] = preferred(open.filter(isPlain));
  // `eval_loss` beside `eval_a_f1` and `eval_b_f1` may be the loss over both.
  const mayCoverOthers =
    plain && !sharesMetric(plain) && named.filter(({ split }) => split === plain.split).length > 1;
  if (plain && !mayCoverOthers) return { sets: [plain], reason: 'The held-out split of the training data.' };

  const trainedOn = new Set(
    evidence.trainedOn.map((value) =>
      wordsOf(value)
        .map(({ text }) => text)
        .join(''),
    ),
  );
  const rules: [string, (set: TestSet) => boolean][] = [
    ['The run has a training split of it.', (set) => evidence.trainSplits.has(identityOf(set))],
    ['The hyperparameters name it as the training data.', (set) => trainedOn.has(identityOf(set))],
    ['The only test set.', () => sets.length === 1],
  ];
  for (const [reason, holds] of rules) {
    const found = named.filter(holds);
    if (found.length > 0) return { sets: found, reason };
  }

  const unshifted = named.filter(({ words }) => !isShift(words));
  const validated = named.filter(({ split, words }) => split === 'val' && !isShift(words));
  if (validated.length === 1 && named.every((set) => set === validated[0] || set.split !== 'val')) {
    return { sets: validated, reason: 'The only validation set.' };
  }
  const [source] = unshifted.toSorted((a, b) => a.words.length - b.words.length);
  const isShiftOfSource = (set: TestSet): boolean =>
    set.isOod || isShiftOf(set.words, source.words) || (hasShiftWord(set.words) && !isBenchmark(set.words));
  if (source && others.every((set) => set === source || isShiftOfSource(set))) {
    return { sets: [source], reason: 'The other sets are shifts of it.' };
  }
  return null;
}

/** Comparing each set with every other is worth it only up to here. */
const MOST_SETS_RANKED = 300;

/** The likeliest in-domain sets first; the order of the log settles ties. */
export function rankCandidates(sets: readonly TestSet[]): TestSet[] {
  const compared = sets.slice(0, MOST_SETS_RANKED);
  const likelihood = (set: TestSet, index: number): number => {
    if (isInDomainByName(set)) return 2 * MOST_SETS_RANKED;
    if (isShift(set.words)) return -1;
    const shifts =
      index < MOST_SETS_RANKED ? compared.filter(({ words }) => isShiftOf(words, set.words)) : [];
    const isFamiliar = isBenchmark(set.words);
    return (
      shifts.length +
      (isFamiliar ? 0.1 : 0) +
      (set.split === 'val' ? 0.5 : 0) +
      (/(^|\D)0$/.test(identityOf(set)) ? 0.25 : 0)
    );
  };
  return sets
    .filter(({ isOod }) => !isOod)
    .map((set, index) => ({ set, likelihood: likelihood(set, index) }))
    .sort((a, b) => b.likelihood - a.likelihood)
    .map(({ set }) => set);
}
