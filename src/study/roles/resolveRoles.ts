import type { Catalogue } from '../../benchmarks/catalogue';
import type { RunHints, SetFacts } from '../../logs/run';
import { chooseKeys, metricOf, type ChosenKeys } from '../../reading/keys/chooseKeys';
import { KeyDraft, setOf } from '../../reading/keys/draft';
import { findDirections, unknownSets } from '../../reading/keys/evidence';
import { findFamilies } from '../../reading/keys/families';
import { findScores, OTHER_METRICS } from '../../reading/keys/findScores';
import { guessRoles } from '../../reading/keys/guessRoles';
import { bearingOn, type TrainingData } from '../../reading/keys/inDomain';
import { findMeasures } from '../../reading/keys/measures';
import { UNNAMED_METRIC } from '../../reading/keys/metrics';
import { isRecognised } from '../../reading/keys/setNames';
import { spreadFinder, type SpreadKey } from '../../reading/keys/spreads';
import type { ValueFacts } from '../../reading/keys/values';
import { asList } from '../file/content';
import { compileGlob } from '../glob';
import type { Comparison, ControlledFor, KeyInfo } from '../study';
import { applyChoices, applyOodList, describeKeys, markHparams, statedFamilies, type Layer } from './choices';
import { foldFamilies, type ComparedSet } from './foldFamilies';
import { setFactsOf } from './setFacts';

/** All that roles depend on in a log. */
export interface LoggedKeys {
  keys: readonly string[];
  hints: RunHints;
  isTable: boolean;
  values: ReadonlyMap<string, ValueFacts>;
}

export interface Roles {
  keys: readonly KeyInfo[];
  comparison: Comparison;
  /** The facts of the sets, for a run whose log states none. */
  sets: ReadonlyMap<string, SetFacts>;
  /** Keys that hold hyperparameters, and whether the user said so or their names suggest it. */
  hparamKeys: readonly { key: string; isChosen?: true }[];
  bearing(data: TrainingData): TrainingData;
}

/** More sets than this make more pairs than memory holds. */
export const MOST_SETS = 500;
/** With fewer sets, a pair's level is one other set, which is too noisy to stand for progress. */
const FEWEST_FOR_LEVEL = 4;

/** At each step, what is stated comes first, and the guesses fill in the rest. */
export function resolveRoles(
  { keys, hints, isTable, values }: LoggedKeys,
  { layers, catalogue }: { layers: readonly Layer[]; catalogue: Catalogue },
  trainedOn: TrainingData,
): Roles {
  // Which keys are scores, and on which sets?
  const drafts = keys.map((key) => new KeyDraft(key, values.get(key)));
  describeKeys(drafts, hints, layers);
  markHparams(drafts, layers);
  const scores = findScores(drafts, isTable, catalogue);
  const families = findFamilies(scores, statedFamilies(scores, hints, layers));

  // Which role has each, and which way is better? A later list of in-domain keys overrides a choice of control.
  const lists = applyChoices(drafts, layers);
  const isListed = lists['in-domain'] !== undefined;
  const asked = layers.findLast((layer) => layer.control ?? (isListed && layer['in-domain']))?.control;
  const guesses = guessRoles(drafts, { isTable, trainedOn, catalogue, isListed, control: asked });
  applyOodList(drafts, lists);
  const used = drafts.filter(({ role }) => role !== 'ignored' && role !== 'measure');
  findDirections(used, layers.findLast(({ direction }) => direction)?.direction);

  // Which of them are compared? A table with no in-domain set needs a third set to control for.
  const metrics = layers.flatMap(({ metric, source }) => (metric === undefined ? [] : { metric, source }));
  const chosen = chooseKeys(drafts, guesses.candidates, metrics.at(-1));
  const hasInDomain = chosen.inDomain.length > 0;
  const open = layers.flatMap((layer) => asList(layer.open)).map(compileGlob);
  const fewestSets = isTable && !hasInDomain ? 3 : 2;
  const sets = foldFamilies(chosen.ood, { families, scores, open, fewestSets });
  let control: ControlledFor = { kind: 'in-domain', isAssumed: guesses.isAssumed };
  if (asked === 'level' || asked === 'step') control = { kind: asked, isAssumed: false };
  else if (!hasInDomain && sets.length > 1)
    control = { kind: isTable || sets.length >= FEWEST_FOR_LEVEL ? 'level' : 'step', isAssumed: true };
  const roles = rolesFrom(drafts, chosen, sets, control, isTable);
  return {
    ...roles,
    sets: setFactsOf(roles.keys, { layers, catalogue }),
    bearing: bearingOn(scores, catalogue),
  };
}

/** Turns the drafts, once all is decided, into what the analyses read. */
function rolesFrom(
  drafts: readonly KeyDraft[],
  chosen: ChosenKeys,
  sets: readonly ComparedSet[],
  control: ControlledFor,
  isTable: boolean,
): Omit<Roles, 'sets' | 'bearing'> {
  const { kind } = chosen;
  const shown = [...chosen.ood, ...chosen.inDomain].find((draft) => draft.kind === kind);
  const withoutMetric = explainUnused(drafts, chosen.ood, sets, shown);
  const spreadOf = spreadFinder(drafts.map(({ key }) => key));
  const infos = new Map(drafts.map((draft) => [draft, infoOf(draft, spreadOf(draft.key))]));
  const resolved = (some: readonly KeyDraft[]): KeyInfo[] => some.map((draft) => infos.get(draft) as KeyInfo);
  for (const info of findMeasures([...infos.values()]).measures) info.isMeasure = true;
  if (isLoneAndUnsure(chosen, drafts)) resolved(chosen.ood)[0].isUnsure = true;
  for (const info of resolved(unknownSets(chosen.ood))) info.isUnknown = true;
  const ood = sets.map(({ name, logged, members }) => {
    if (!logged) return averageOf(name, resolved(members), drafts);
    return Object.assign(resolved([logged])[0], members.length > 0 && { members: resolved(members) });
  });
  const bySet = new Map(ood.map((info) => [info.set, info]));
  const candidates = resolved(chosen.candidates).map(
    (info) => [info.set, ...(info.families ?? [])].flatMap((name) => bySet.get(name) ?? []).at(0) ?? info,
  );
  const guessed = drafts.filter(({ source }) => source === 'guess');
  const isAlike = (draft: KeyDraft): boolean =>
    !draft.metric || draft.kind === kind || (kind ?? UNNAMED_METRIC) === UNNAMED_METRIC;
  const isTooMany = ood.length > MOST_SETS;
  const comparison: Comparison = {
    metric: shown ? metricOf(shown) : null,
    kind,
    otherMetrics: chosen.others.map(metricOf),
    control,
    inDomain: resolved(chosen.inDomain),
    inDomainCandidates: isTooMany ? [] : [...new Set(candidates)],
    ood: isTooMany ? [] : ood,
    tooManySets: isTooMany ? ood.length : undefined,
    withoutMetric,
    train: resolved(chosen.train),
    leftOut: resolved(
      guessed.filter((draft) => draft.leftOutAs && (isAlike(draft) || draft.leftOutAs === OTHER_METRICS)),
    ),
    unread:
      isTable && !ood[0] ? resolved(guessed.filter(({ nonScore }) => nonScore?.kind === 'unknown')) : [],
  };
  const hparamKeys = drafts.flatMap(({ key, nonScore, role }) =>
    nonScore?.kind === 'hparam' && role === 'ignored' ? { key, isChosen: nonScore.isChosen } : [],
  );
  return { keys: [...infos.values()], comparison, hparamKeys };
}

/** Adds to the reason of each OOD key whose set is not compared. Returns the sets and families that lack the metric. */
function explainUnused(
  drafts: readonly KeyDraft[],
  ood: readonly KeyDraft[],
  compared: readonly ComparedSet[],
  shown?: KeyDraft,
): string[] {
  const names = new Set(compared.map(({ name }) => name));
  const picked = new Set(ood.map(setOf));
  const benchmarks = new Set(ood.flatMap(({ known }) => known?.benchmark ?? []));
  const lacking = new Set<string>();
  for (const draft of drafts.filter(({ role, set }) => role === 'ood' && !names.has(set))) {
    const { set, families, known, kind } = draft;
    const family = families?.find((each) => names.has(each));
    if (picked.has(set) && family) draft.reason += ` It is folded into ${family}.`;
    else if (picked.has(set)) draft.reason += ' It is left out, because it overlaps another set.';
    else if (kind === (shown?.kind ?? UNNAMED_METRIC) || (known && benchmarks.has(known.benchmark)))
      draft.reason += ' It is left out, as another form of a compared set.';
    else if (shown) {
      draft.reason += ` It is left out, because it has no ${metricOf(shown)} to compare.`;
      if (draft.source === 'guess') lacking.add(families?.[0] ?? set);
    }
  }
  return [...lacking].sort();
}

/** A family whose score was not logged. Its name serves as its key, so that flags can name it. */
function averageOf(name: string, members: readonly KeyInfo[], drafts: readonly KeyDraft[]): KeyInfo {
  const { families = [], copyOf } = members[0];
  return {
    ...members[0],
    spread: undefined,
    key: drafts.some(({ key }) => key === name) ? `${name} (mean)` : name,
    set: name,
    reason: `The mean of its ${members.length} parts.`,
    families: families.slice(0, families.indexOf(name)),
    copyOf: members.every((member) => member.copyOf === copyOf) ? copyOf : undefined,
    members,
    isAveraged: true,
  };
}

/** A real set shows itself by its name, by scores of several kinds, or by an in-domain set that is marked as one. */
function isLoneAndUnsure(
  { ood: [lone, second], inDomain }: ChosenKeys,
  drafts: readonly KeyDraft[],
): boolean {
  if (!lone || second || lone.isDescribed || isRecognised(lone)) return false;
  const isUnmarked = [lone, ...inDomain].every(({ source, marker }) => source === 'guess' && marker === null);
  return isUnmarked && drafts.every((draft) => draft === lone || draft.set !== lone.set);
}

/** Every field is named, since spreading objects into thousands of these is many times slower. */
function infoOf(draft: KeyDraft, spread: SpreadKey | undefined): KeyInfo {
  const { key, set, source, reason, families, copyOf, leftOutAs, directionGround, marker } = draft;
  const { kind, isRate, isShare, isTopOne, isBalanced } = draft.traits;
  const direction = draft.direction ?? draft.traits.direction;
  return {
    key,
    set,
    source,
    reason,
    families,
    copyOf,
    leftOutAs,
    directionGround,
    spread,
    kind,
    isRate,
    isShare,
    isTopOne,
    isBalanced,
    marker,
    metric: metricOf(draft),
    isBare: draft.metric === null,
    role: draft.role ?? 'ignored',
    isAssumed: draft.chosenBy ? undefined : draft.isAssumed,
    direction: direction ?? 'higher',
    isUndirected: !direction,
  };
}
