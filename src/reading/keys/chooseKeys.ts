import { bucketsOf } from '../../buckets';
import { SHARE_RIGHT } from '../lexicon/metrics';
import { countSets, kindOf, setOf, type KeyDraft } from './draft';
import { metricTraits, unfilteredKind, UNNAMED_METRIC } from './metrics';

export const metricOf = ({ metric }: KeyDraft): string => metric ?? UNNAMED_METRIC;
const byPreference = (all: readonly KeyDraft[]): KeyDraft[] =>
  all.toSorted((a, b) => Number(b.isStated) - Number(a.isStated) || a.traits.rank - b.traits.rank);
const setsOf = (drafts: readonly KeyDraft[]): KeyDraft[][] => [...bucketsOf(drafts, setOf).values()];

/** The keys to compare, and the kind of metric that they were chosen by. `others` has a key of each other kind. */
export interface ChosenKeys extends Record<
  'inDomain' | 'candidates' | 'ood' | 'train' | 'others',
  KeyDraft[]
> {
  kind: string | null;
}

/** Picks one key for each set, on like metrics. A key that the user named is used whatever its metric. */
export function chooseKeys(
  drafts: readonly KeyDraft[],
  candidates: readonly (readonly KeyDraft[])[],
  asked: { metric: string; source: KeyDraft['source'] } | undefined,
): ChosenKeys {
  const isPinned = ({ chosenBy, source }: KeyDraft): boolean =>
    chosenBy === 'key' && !(source === 'file' && asked?.source === 'flag');
  const withRole = (wanted: string): KeyDraft[] => drafts.filter(({ role }) => role === wanted);
  const [inDomain, ood, train] = ['in-domain', 'ood', 'train'].map(withRole);
  const tested = [...ood, ...inDomain];
  // Ignoring a set's accuracy must drop the set, and not bring in its loss instead.
  const struck = drafts.filter(({ role, chosenBy, nonScore }) => role === 'ignored' && chosenBy && !nonScore);
  const askedKind = asked && metricTraits(asked.metric).kind;
  const bestOf = (some: readonly KeyDraft[], fits: (unfiltered: string) => boolean): KeyDraft | undefined =>
    byPreference(some.filter((draft) => fits(unfilteredKind(metricOf(draft))))).at(0);
  const bestAsked = (some: readonly KeyDraft[]): KeyDraft | undefined =>
    asked && bestOf(some, (kind) => kind === askedKind);
  const lead =
    tested.find((draft) => draft.kind === askedKind) ??
    bestAsked(tested) ??
    likeliest(inDomain, withoutSecondFormats(ood), struck, isPinned);
  const kind = lead?.kind ?? null;
  const struckSets = new Set(struck.filter((draft) => draft.kind === kind).map(setOf));
  const isSuite = ood.some(({ known, isDescribed }) => known ?? isDescribed);

  // As in MTEB, each kind of task has a metric of its own, and no one metric has two thirds of the sets.
  const hasOwnMetrics =
    inDomain.length === 0 &&
    ood.every(({ key }) => key.includes('/')) &&
    3 * countSets(ood.filter((draft) => draft.kind === kind)) < 2 * countSets(ood);
  const like = (set: readonly KeyDraft[]): KeyDraft | undefined => {
    const alike = byPreference(set.filter((draft) => draft.kind === kind));
    const same =
      alike.find(({ metric }) => metric === asked?.metric) ?? alike[0] ?? set.find(({ metric }) => !metric);
    if (same || struckSets.has(set[0].set)) return same;
    if (asked) return bestAsked(set);
    if (hasOwnMetrics) return byPreference(set.filter(({ direction }) => direction === 'higher')).at(0);
    // In a suite, each benchmark has its own way of counting right answers. To leave out GSM8K for that would mislead.
    const isBenchmark = set[0].known ?? (isSuite && set[0].role === 'ood');
    const countsRight = kind === UNNAMED_METRIC || SHARE_RIGHT.test(kind ?? '');
    return isBenchmark && countsRight ? bestOf(set, (each) => SHARE_RIGHT.test(each)) : undefined;
  };
  const likeOrBest = (set: readonly KeyDraft[]): KeyDraft => like(set) ?? byPreference(set)[0];
  const pick = (some: readonly KeyDraft[], isNeeded: (set: KeyDraft[]) => boolean): KeyDraft[] =>
    setsOf(some).flatMap((set) =>
      set.some(isPinned) ? set.filter(isPinned) : isNeeded(set) ? likeOrBest(set) : (like(set) ?? []),
    );

  const alike = pick(inDomain, (set) => set.some(({ chosenBy }) => chosenBy));
  const home = alike.length > 0 ? alike : pick(inDomain, () => true);
  const isNamed = ({ chosenBy }: KeyDraft, _: number, set: KeyDraft[]): boolean =>
    chosenBy === 'key' || chosenBy === 'set' || (chosenBy === 'glob' && set.length === 1);
  const abroad = pick(ood, (set) => set.some(isNamed) && !struckSets.has(set[0].set));
  const offered = new Set((ood.length > 0 ? ood : inDomain).map(kindOf));
  const trainKinds = new Set([kind, ...home.map(kindOf)]);
  const trainScores = train.filter((draft) => isPinned(draft) || trainKinds.has(draft.kind));
  return {
    kind,
    inDomain: home,
    candidates: abroad.length > 0 ? candidates.map(likeOrBest) : [],
    ood: withoutSecondFormats(abroad),
    train: pick(trainScores, () => true),
    others: [...bucketsOf(byPreference(tested), kindOf)].flatMap(([each, [first]]) =>
      each !== kind && offered.has(each) ? first : [],
    ),
  };
}

/**
 * OLMo scores a benchmark by ranking its answers (`rc`) and by their letters (`mc`). These are one set, and small models
 * are at chance on the letters.
 */
function withoutSecondFormats(drafts: readonly KeyDraft[]): KeyDraft[] {
  const sets = new Set(drafts.map(setOf));
  return drafts.filter(({ set, chosenBy }) => {
    const ranked = set.replace(/(?<=[_:])mc(?=[_:]|$)/, 'rc');
    return chosenBy || ranked === set || !sets.has(ranked);
  });
}

/** A key of the most telling metric among those that the in-domain set shares with a fair part of the OOD sets. */
function likeliest(
  inDomain: readonly KeyDraft[],
  ood: readonly KeyDraft[],
  struck: readonly KeyDraft[],
  isPinned: (draft: KeyDraft) => boolean,
): KeyDraft | undefined {
  const [home, abroad] = [inDomain, ood].map((some) => (some.some(isPinned) ? some.filter(isPinned) : some));
  const offered = new Set([...(inDomain.some(isPinned) ? ood : abroad), ...struck].map(kindOf));
  const shared = home.filter(({ kind }) => offered.has(kind));
  const options = [shared, abroad, home].find(({ length }) => length > 0) ?? [];
  const byKind = bucketsOf([...ood, ...struck], kindOf);
  const coverage = new Map([...byKind].map(([kind, all]) => [kind, countSets(all)]));
  const covered = ({ kind }: KeyDraft): number => coverage.get(kind) ?? 0;
  const widest = options.reduce((most, draft) => Math.max(most, covered(draft)), 0);
  // One set makes no pair.
  const fewest = Math.max(widest / 2, Math.min(widest, 2));
  const ranked = byPreference(options.filter((draft) => covered(draft) >= fewest));
  const fillers = [...bucketsOf([...inDomain, ...ood], kindOf).values()].filter(isFiller);
  const standsIn = ({ kind, traits }: KeyDraft): boolean =>
    traits.direction === ranked[0].traits.direction && !fillers.some(([first]) => first.kind === kind);
  return ranked.find(standsIn) ?? ranked.at(0);
}

/** A script logs a success of 0 on tasks that have no such thing. On a benchmark, or beside a real in-domain score, zeros are a result. */
function isFiller(alike: readonly KeyDraft[]): boolean {
  const moving = alike.filter(({ values, known }) => known ?? !values.isZero);
  return (
    alike.length > 1 && 2 * moving.length < alike.length && !moving.some(({ role }) => role === 'in-domain')
  );
}
