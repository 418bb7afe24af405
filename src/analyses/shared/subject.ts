import { factsOf, haveOwnSeeds } from '../../study/facts/runFacts';
import type { Group, Study, StudyRun } from '../../study/study';

/** A group by name, or one run on its own. With neither, the choice is automatic. */
export type Subject = {
  group?: string;
  run?: string;
};

export interface ResolvedSubject {
  /** False where nothing was chosen, or what was chosen is not there. */
  isChosen: boolean;
  group: Group;
  runs: readonly StudyRun[];
  /** The run that stands for them, and how it was picked. */
  lead: StudyRun;
  why: string;
}

/** Of logs that were written within this of each other, as copied ones are, none is the last. */
const AT_ONCE_MS = 5000;

/** The run that was written last, of those with the most to show. Among equals, the one that has fallen furthest. */
function leadOf(runs: readonly StudyRun[], lastTrained?: string): Pick<ResolvedSubject, 'lead' | 'why'> {
  const best = (some: readonly StudyRun[], merit: (run: StudyRun) => number, leeway = 0): StudyRun[] => {
    const most = some.reduce((high, run) => Math.max(high, merit(run)), -Infinity);
    return some.filter((run) => merit(run) >= most - leeway);
  };
  const followed = runs.find(({ id, checkpoints }) => id === lastTrained && checkpoints > 1);
  const telling = best(
    runs,
    (run) => Number(run.checkpoints > 1) + 2 * Math.min(1, run.comparison.ood.length),
  );
  const latest = followed ? [followed] : best(telling, ({ log }) => log.modifiedAt, AT_ONCE_MS);
  if (latest.length === 1) return { lead: latest[0], why: 'the one that logged most recently' };
  const [lead] = best(latest, (run) => factsOf(run).falls.sets.at(0)?.fall ?? 0);
  const isFurthest = latest.length === runs.length && factsOf(lead).falls.sets.length > 0;
  return {
    lead,
    why: isFurthest ? 'the one that has fallen furthest' : 'one of those that logged most recently',
  };
}

export function resolveSubject({ runs, groups, whole }: Study, subject: Subject): ResolvedSubject | null {
  if (runs.length === 0) return null;
  const run = runs.find((each) => each.id === subject.run);
  const named = run ? undefined : groups.find(({ name }) => name === subject.group);
  const { lead, why } = leadOf(run ? [run] : (named?.runs ?? runs), whole?.lastTrained);
  const group = named ?? groups.find((each) => each.runs.includes(lead)) ?? groups[0];
  return { isChosen: Boolean(run ?? named), group, runs: named?.runs ?? [lead], lead, why };
}

/** A run that is a group by itself goes by the group's name, which is shorter. */
export function nameOf({ group, runs }: Pick<ResolvedSubject, 'group' | 'runs'>): string {
  return runs.length === group.runs.length ? group.name : runs[0].id;
}

/** Runs that were pooled by a hyperparameter may differ in more than their seeds. */
export function nounFor(runs: readonly StudyRun[]): 'seed' | 'run' {
  const { configuration } = factsOf(runs[0]);
  const areAlike = configuration !== '' && runs.every((run) => factsOf(run).configuration === configuration);
  return areAlike && haveOwnSeeds(runs) ? 'seed' : 'run';
}
