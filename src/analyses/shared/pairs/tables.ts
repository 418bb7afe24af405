// Which runs make one table of pairs, and which table an answer is about.
import { memo } from '../../../memo';
import { choice } from '../../../page/build';
import type { Control } from '../../../page/controls';
import { ALPHA, benjaminiHochberg } from '../../../stats/distributions';
import { MIN_POINTS } from '../../../stats/partial/fit';
import { bucketsOf } from '../../../buckets';
import { factsOf } from '../../../study/facts/runFacts';
import { partition, partitionGroups, type Trait } from '../../../study/partition';
import { scoredSeries } from '../../../study/scores/scoredSeries';
import type { Group, Study, StudyRun } from '../../../study/study';
import { uniqueNames } from '../../../text/uniqueNames';
import type { Request, Task } from '../../analysis';
import { type Across, type PairTable, pairTableOf, pooledTable } from './pairTable';

export interface PartAcross extends Group {
  across: Across;
}

function hasOodSets({ comparison: { ood, inDomainCandidates, tooManySets } }: StudyRun): boolean {
  return ood.length + inDomainCandidates.length > 0 || tooManySets !== undefined;
}

/** A zero-shot or partial-input run is a yardstick for the others, not one of the models under study. */
const isUnderStudy = (run: StudyRun): boolean => !factsOf(run).origin.baseline;

/** A run that is validated often but scored on its OOD sets once, at the end, is one model. */
export function isLong(run: StudyRun): boolean {
  const { ood, inDomainCandidates } = run.comparison;
  return [ood, inDomainCandidates].some((keys) =>
    keys.some(({ key }) => scoredSeries(run, key).steps.length >= MIN_POINTS),
  );
}

/** It can only be one model: the user says so, or it has no checkpoints to go across. */
function isOneModel(run: StudyRun): boolean {
  const { across } = run.settings;
  return across ? across === 'models' : !factsOf(run).hasSteps;
}

/** The runs that count as one model each. A seed that has only just started stays with those that are further on. */
function modelsAmong(seeds: readonly StudyRun[]): StudyRun[] {
  const anyLong = seeds.some(isLong);
  return seeds.filter((run) => isOneModel(run) || !(run.settings.across || anyLong || run.settings.perRun));
}

function sweepsOf(study: Study, models: readonly StudyRun[]): Group[] {
  return partition(study, ['experiment'], models).flatMap(({ runs }) => {
    const settings = runs[0].settings.groupBy.map((setting) => ({ setting }));
    const by: Trait[] = settings.length > 0 ? settings : ['experiment'];
    const scored = runs.filter(({ comparison }) => comparison.inDomain.length > 0);
    // Rows with a blank in-domain cell stay with their table, to be counted as left out.
    const hasSeveral = partition(study, ['in-domain'], scored).length > 1;
    return partition(study, hasSeveral ? [...by, 'in-domain'] : by, runs);
  });
}

/** Seeds of a long run go across checkpoints. Tables and sweeps of short runs go across models. */
export const partsOf = memo((study: Study): readonly PartAcross[] => {
  const groups = study.groups.map(({ runs }) => runs.filter(hasOodSets));
  // A few short runs are more likely young than a sweep, and more checkpoints are what they need.
  const sweeps = sweepsOf(study, groups.flatMap(modelsAmong))
    .filter(({ runs }) => runs.some(isUnderStudy))
    .filter(({ runs }) => runs.length >= MIN_POINTS || runs.every(isOneModel));
  const swept = new Set(sweeps.flatMap(({ runs }) => runs));
  const long = groups.flat().filter((run) => isUnderStudy(run) && !swept.has(run));
  const unique = uniqueNames();
  const going = (across: Across) => (part: Group) => ({
    name: unique(part.name || 'other'),
    runs: part.runs,
    across,
  });
  return [...partition(study, ['group'], long).map(going('checkpoints')), ...sweeps.map(going('models'))];
});

/** Reports progress over all the parts. */
export function pairTablesOf(parts: readonly PartAcross[], task: Task): PairTable[] {
  const total = parts.reduce((all, { runs }) => all + runs.length, 0);
  let before = 0;
  return parts.map((part) => {
    const progress: Task['progress'] = (label, done) => task.progress(label, before + done, total);
    const table = pairTableOf(part, part.across, { progress });
    before += part.runs.length;
    return table;
  });
}

/** Every group or table of models. Those that have not changed keep their fits. */
export const allTables = (study: Study, task: Task): readonly PairTable[] =>
  pairTablesOf(partsOf(study), task);

/** The tables that have a tested pair, sorted as their first runs are. The smallest model is first. */
export function tablesBy(study: Study, by: readonly Trait[], tables: readonly PairTable[]): PairTable[][] {
  const sizeOf = ({ runs }: PairTable): number => runs[0].size ?? Number.MAX_VALUE;
  const tested = tables.filter(({ pairs }) => pairs.length > 0);
  return partitionGroups(
    study,
    by,
    tested.sort((a, b) => sizeOf(a) - sizeOf(b)),
  );
}

/** Groups of long runs in one experiment and with the same control, pooled. The largest pool is first. */
export function poolsOf(study: Study, tables: readonly PairTable[]): PairTable[] {
  const long = tables.filter(({ across }) => across === 'checkpoints');
  return tablesBy(study, ['experiment', 'in-domain'], long)
    .flatMap((alike) => [...bucketsOf(alike, ({ control }) => control).values()])
    .filter(({ length }) => length > 1)
    .map((members) => pooledTable(members))
    .sort((a, b) => b.members.length - a.members.length);
}

/** A table of this many models says more than one run does. */
const MANY_MODELS = 30;

/** The pools, and the tables that are in none. What is training comes first, then what has the most runs behind it. */
export function mainTables(study: Study, tables: readonly PairTable[]): PairTable[] {
  const pools = poolsOf(study, tables);
  const pooled = new Set(pools.flatMap(({ runs }) => runs));
  const rank = ({ pairs, provisional, across, runs }: PairTable): number => {
    if (pairs.length === 0) return 5;
    if (provisional) return 0;
    if (across === 'checkpoints') return runs.length > 1 ? 1 : 3;
    return runs.length >= MANY_MODELS ? 2 : 4;
  };
  return [...pools, ...tables.filter(({ runs }) => !pooled.has(runs[0]))].sort((a, b) => rank(a) - rank(b));
}

/** Names. `of` is that of a main table, and a group or a run goes before it. */
export type TableChoice = Record<'group' | 'run' | 'of', string>;

/** Only what is asked for is fitted. A name that no longer exists gives the first, and no OOD set gives undefined. */
export function chosenTable(
  request: Request<TableChoice>,
  parts = partsOf(request.study),
): PairTable | undefined {
  const { study, task } = request;
  const { group, run, of } = request.params;
  const alone = study.runs.find((each) => each.id === run);
  const member = alone ?? study.groups.find(({ name }) => name === group)?.runs[0];
  const named = alone ? undefined : partsOf(study).find(({ name }) => name === (group ?? of));
  const home = named ?? (member && partsOf(study).find(({ runs }) => runs.includes(member)));
  if (alone && (!home || (home.across === 'checkpoints' && home.runs.length > 1)))
    return pairTableOf({ name: alone.id, runs: [alone] }, 'checkpoints', task);
  if (home) return pairTableOf(home, home.across, task);
  const main = mainTables(study, pairTablesOf(parts, task));
  return main.find(({ name }) => name === of) ?? main.at(0);
}

/** The choice of the runs that a page is about. An empty name is the main answer, which pools what it can. */
export function runsControl(study: Study, shown: PairTable | undefined): Control[] {
  const names = partsOf(study).map(({ name }) => name);
  if (!shown || names.length < 2) return [];
  const [value, main] = shown.isPool ? ['', `${shown.name}, pooled`] : [shown.name, 'Automatic'];
  const options = [...new Set(['', ...names, value])].map((name) => ({ value: name, label: name || main }));
  return choice('Runs', 'of', value, options, ['group', 'run', 'a', 'b']);
}

/** A verdict allows for the pairs of its own table. A warning must also allow for the number of tables. */
export function isConflictClear(tables: readonly PairTable[]): boolean {
  const qs = tables
    .filter(({ pairs }) => pairs.length > 0)
    .map(({ pairs }) =>
      pairs.reduce((least, { verdict, q }) => (verdict === 'conflict' ? Math.min(least, q) : least), 1),
    );
  return benjaminiHochberg(qs).some((q) => q < ALPHA);
}
