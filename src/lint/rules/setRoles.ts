import type { LoggedKey, LoggedRuns } from '../../analyses/configEvidence/evidence';
import { isShift, isShiftOf } from '../../study/keys/knownSets';
import { givenSetName, type SetName } from '../../study/keys/setNames';
import type { DeclaredSet, Evaluation } from '../frameworks/framework';
import { identityOf, loggedSetOf } from '../keyFacts';

interface JudgedSet extends DeclaredSet {
  parsed: SetName;
  logged: LoggedKey | undefined;
}

/** Comparing each set with every other is worth it only up to here. */
const MOST_SOURCES = 50;

const known = new WeakMap<Evaluation, { logged: LoggedRuns; sets: JudgedSet[] }>();

/**
 * Gives a role to each set whose role is plain. A word such as "hard" does not make a set OOD: its name must say
 * so, or it must be a known shift of a set beside it.
 */
export function judgeSets(evaluation: Evaluation | undefined, logged: LoggedRuns): JudgedSet[] {
  if (!evaluation) return [];
  const last = known.get(evaluation);
  if (last?.logged === logged) return last.sets;
  const trained = (evaluation.trainedOn ?? []).map(givenSetName).filter(({ words }) => words.length > 0);
  const unique = [...new Map(evaluation.sets.map((set) => [set.name, set])).values()];
  const sources = [...trained, ...unique.map(({ name }) => givenSetName(name))].slice(0, MOST_SOURCES);
  const sets = unique.map((set, index): JudgedSet => {
    const parsed = givenSetName(set.name);
    const key = index < MOST_SOURCES ? loggedSetOf(set.name, logged) : undefined;
    const roleByName = (): DeclaredSet['role'] => {
      if (parsed.marker === 'ood') return 'ood';
      if (parsed.marker === 'in-domain' || parsed.words.length === 0) return 'in-domain';
      if (trained.some((source) => identityOf(source) === identityOf(parsed))) return 'in-domain';
      // Outside the known benchmarks, a second version is a revision.
      if (parsed.words.at(-1) === 'v2' && !isShift(parsed.words)) return undefined;
      return sources.some(({ words }) => isShiftOf(parsed.words, words)) ? 'ood' : undefined;
    };
    const role = key?.role === 'in-domain' ? key.role : (set.role ?? roleByName());
    return { ...set, parsed, logged: key, role: role ?? (key?.role === 'ood' ? 'ood' : undefined) };
  });
  known.set(evaluation, { logged, sets });
  return sets;
}

export function loggedOodSets({ keys }: LoggedRuns): LoggedKey[] {
  return keys.filter(({ role, compared }) => compared && role === 'ood');
}
