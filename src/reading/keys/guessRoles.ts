import { bucketsOf } from '../../buckets';
import type { Role } from '../../logs/run';
import { isOnlyHinted } from '../lexicon/sets';
import { kindOf, setOf, type KeyDraft } from './draft';
import { guessInDomain, isInDomainByName, rankCandidates, type Clues, type HeldOutSet } from './inDomain';
import { identityOf, isCutDown, isPlain, SPLIT_ORDER } from './setNames';

export const OTHER_SPLIT = 'another split of the same data';

/**
 * Gives every key that still lacks one a role. Says whether the in-domain set is only the likeliest one, and where
 * there is none, gives the keys of each set that might be, the likeliest first.
 */
export function guessRoles(
  drafts: readonly KeyDraft[],
  clues: Clues,
): { isAssumed: boolean; candidates: (readonly KeyDraft[])[] } {
  drafts.forEach(guessFromOwnName);
  const sets = testSetsOf(drafts);
  const trained = new Set(drafts.filter(({ role }) => role === 'train').map(identityOf));
  const given = drafts.filter(({ role }) => role === 'in-domain');
  const logged = given.filter(({ source }) => source === 'log');
  const likeliest = logged.length > 0 ? null : guessInDomain(sets, trained, clues);
  // Nothing is assumed beside a set that the user marked, or where they chose another control.
  const mayAssume = given.length === 0 && (clues.control ?? 'in-domain') === 'in-domain';
  const guessed = likeliest?.isAssumed && !mayAssume ? null : likeliest;
  const home = guessed?.sets.flatMap((set) => set.drafts) ?? [];

  if (clues.isListed) displace([...logged, ...home], given);
  else if (guessed) {
    // A glob such as `eval_*` for OOD leaves the in-domain set as it is, unless another was chosen.
    for (const draft of home.filter(({ role }) => role !== 'ood' || given.length === 0)) {
      draft.decide('in-domain', guessed.reason);
      draft.chosenBy = undefined;
    }
  }

  const hasInDomain = drafts.some(({ role }) => role === 'in-domain');
  const wildsSplits = wildsShifts(drafts);
  for (const set of sets) {
    const { drafts: own, words, split } = set;
    const isHinted = !isPlain(set) && isOnlyHinted(words);
    if (isPlain(set) && wildsSplits.includes(split))
      guess(own, 'ood', 'Beside an in-domain split, a plain one is shifted.');
    else if (isInDomainByName(set))
      guess(
        own,
        'ignored',
        'Another split of the in-domain data.',
        isHinted ? 'more in-domain data' : clues.isTable && sets.every(isPlain) && OTHER_SPLIT,
      );
    else if (set.isOod) guess(own, 'ood', 'Its name marks it as OOD.');
    else if (!clues.isListed && trained.has(identityOf(set)))
      guess(own, 'ignored', 'The run trains on it too, so it is not OOD.', 'sets that the run trains on');
    else guess(own, 'ood', 'A test set that does not look in-domain.');
  }
  return {
    isAssumed: !clues.isListed && guessed?.isAssumed === true,
    candidates: hasInDomain ? [] : rankCandidates(sets).map((set) => set.drafts),
  };
}

function guess(drafts: readonly KeyDraft[], role: Role, reason: string, leftOutAs?: string | false): void {
  for (const draft of drafts.filter((each) => each.role === null)) {
    draft.decide(role, reason);
    if (leftOutAs) draft.leftOutAs = leftOutAs;
  }
}

function guessFromOwnName(draft: KeyDraft): void {
  const { nonScore, marker, split, words } = draft;
  if (nonScore) guess([draft], nonScore.kind === 'measure' ? 'measure' : 'ignored', nonScore.reason);
  else if (marker === 'baseline' && !(draft.isDescribed && isOnlyHinted(words)))
    guess(
      [draft],
      'baseline',
      'Its name marks it as a baseline.',
      (draft.isDescribed || isOnlyHinted(words)) && 'baselines',
    );
  else if (split === 'train') guess([draft], 'train', 'A score on the training data.');
  else if (isCutDown(words))
    guess(
      [draft],
      'ignored',
      'A subset or relabelling of another set.',
      'subsets or relabellings of another set',
    );
}

/** The held-out sets, with one split of each: two splits of a set would pass for two sets that agree. */
function testSetsOf(drafts: readonly KeyDraft[]): HeldOutSet[] {
  const heldOut = drafts.filter(({ role }) => role === null || role === 'ood');
  const bySet = [...bucketsOf(heldOut, setOf).values()];
  // A glob that takes in every set says nothing about which of them is in-domain.
  const isAllGlobbed = bySet.every((alike) => alike.some(({ role }) => role === 'ood'));
  const sets = bySet.map((alike): HeldOutSet => {
    const [{ label, words, split, marker, known }] = alike;
    const heedsGlob = !isAllGlobbed && !isInDomainByName(alike[0]);
    const isChosen = alike.some(({ role, chosenBy }) => role === 'ood' && (chosenBy !== 'glob' || heedsGlob));
    const isOod = marker === 'ood' || isChosen;
    return { label, words, split, marker, known, drafts: alike, kinds: alike.map(kindOf), isOod };
  });
  const inDomain = drafts.filter((draft) => draft.role === 'in-domain' && !isPlain(draft));
  const inDomainSplits = new Map(inDomain.map((draft) => [identityOf(draft), draft.split]));
  const splitsOfSets = bucketsOf(sets, identityOf);
  return sets.filter((set) => {
    if (isPlain(set) || (set.marker !== null && set.words.length === 1)) return true;
    const splits = (splitsOfSets.get(identityOf(set)) ?? []).map(({ split }) => split);
    const used = inDomainSplits.get(identityOf(set)) ?? SPLIT_ORDER.find((split) => splits.includes(split));
    if (set.split === used) return true;
    guess(set.drafts, 'ignored', 'Another split of a set that is already used.', 'second splits');
    return false;
  });
}

/** The user listed the in-domain keys. A former one is OOD, unless the new one comes from the same domain. */
function displace(former: readonly KeyDraft[], given: readonly KeyDraft[]): void {
  const isAtHome = (draft: KeyDraft): boolean =>
    isInDomainByName(draft) || draft.split === 'train' || draft.loggedRole === 'in-domain';
  const staysInDomain = given.filter(({ chosenBy }) => chosenBy).every(isAtHome);
  for (const draft of former.filter(({ chosenBy }) => !chosenBy)) {
    if (!staysInDomain) draft.decide('ood', 'Another set is in-domain.');
    else if (draft.source === 'log') draft.decide('ignored', 'Another in-domain key was chosen.');
  }
}

/** WILDS calls its shifted splits `val` and `test`, and the in-domain ones `id_val` and `id_test`. */
function wildsShifts(drafts: readonly KeyDraft[]): KeyDraft['split'][] {
  const names = drafts.filter(({ nonScore, words }) => !nonScore && words.length === 1);
  if (names.some(({ marker }) => marker === 'ood')) return [];
  const splits = names.filter(({ words }) => words[0] === 'id').map(({ split }) => split);
  return splits.includes('val') ? ['val', 'test'] : splits.filter((split) => split === 'test');
}
