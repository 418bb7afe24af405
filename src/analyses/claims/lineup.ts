import { bucketsOf } from '../../buckets';
import type { Option } from '../../page/controls';
import { selectKeys } from '../../study/glob';
import { isIncidental, isSeed } from '../../study/hparams';
import { factsOf } from '../../study/facts/runFacts';
import { guessBaseline } from '../../study/groups';
import { partition } from '../../study/partition';
import { inDomainKeys, keysOf, labelsOf } from '../../study/setLabels';
import type { Group, KeyInfo, SavedClaim, Study, StudyRun } from '../../study/study';
import { count, listOf } from '../../text/phrases';
import { attempt, Refusal } from '../../refusal';
import type { CheckpointRule, Model } from '../shared/checkpointRule';
import { nearestSentence } from '../../study/nearestNames';
import { findSide, noneNamed, type Side } from '../shared/sides';
import { tablesOf } from '../shared/tables';
import { runNoun } from '../shared/runNoun';

export const REST = 'rest';

/** The two sides of a claim, looked up among these groups. */
export function sidesOf(study: Study, groups: readonly Group[], claim: SavedClaim, isSaved: boolean): Side[] {
  const isTaken = groups.some((group) => group.name === REST || group.runs.some(({ id }) => id === REST));
  const names = [claim.better, claim.than];
  const named = names.map((name) => (name === REST && !isTaken ? null : findSide(name, groups)));
  // Saved beside a full name, "resnet50" meant a row that has gone, and not the "resnet50d" that is left.
  const moved = named.findIndex((side, at) => side?.isStartOfRow && !named[1 - at]?.isStartOfRow);
  if (isSaved && moved >= 0) throw noneNamed(names[moved], groups);

  const first = named[0] ?? named[1];
  if (!first) throw new Refusal(`Only one side of a claim can be "${REST}".`);
  const inScope = new Set(groups.flatMap(({ runs }) => runs));
  const rest = (): StudyRun[] => otherRuns(study, first).filter((run) => inScope.has(run));
  const [better, than] = named.map(
    (side): Side => side ?? { name: 'the rest', runs: rest(), isPattern: true },
  );
  if (better.runs.length === 0 || than.runs.length === 0)
    throw new Refusal(`No model is left to compare ${first.name} with.`);
  const members = new Set(than.runs);
  const shared = better.rule === than.rule && better.runs.find((run) => members.has(run));
  if (shared) throw new Refusal(`Both sides of the claim hold the run "${shared.id}".`);
  return [better, than];
}

/** A key, a set's name or a glob. A key that has no role yet is taken as OOD, since the claim says that it is. */
export function findSet(name: string, runs: readonly StudyRun[]): KeyInfo {
  const ood = keysOf(runs, 'ood');
  const logged = [...new Set(runs.map(({ keys }) => keys))].flat();
  const respelled = logged.find(({ loggedAs }) => loggedAs?.key === name || loggedAs?.set === name);
  const exact = [...ood, ...logged].find(({ key }) => key === (respelled?.key ?? name));
  const inDomain = [exact, ...keysOf(runs, 'inDomain').filter(({ set }) => set === name)].find(
    (info) => info?.role === 'in-domain' || info?.role === 'train',
  );
  if (inDomain) throw new Refusal(`"${name}" is the ${inDomain.role} score, not an OOD set.`);
  if (exact) return exact;
  const found = [
    ood.filter(({ set }) => set === name),
    ood.flatMap(({ members = [] }) => members).filter(({ set }) => set === name),
    ood.filter(({ set }) => set.toLowerCase() === name.toLowerCase()),
    selectKeys(name, ood).items,
  ].find(({ length }) => length > 0);
  if (found?.length === 1) return found[0];
  if (found)
    throw new Refusal(`"${name}" matches several OOD keys: ${listOf(found.map(({ key }) => `"${key}"`))}.`);
  const keys = (ood.length > 0 ? ood : logged).map(({ key }) => key);
  throw new Refusal(`No OOD set of these runs is named "${name}".${nearestSentence(name, keys)}`);
}

/** Each side's runs, sorted into their models, and the rest of their table. */
export type Lineup = Record<'better' | 'than' | 'others', Model[]>;

export function lineupOf(study: Study, better: Side, than: Side, usual: CheckpointRule = 'last'): Lineup {
  const modelsOf = ({ name, runs, rule = usual }: Side): Model[] =>
    partition(study, ['group'], runs).map((group) => ({ name, runs: group.runs, rule }));
  const others = modelsOf({ name: '', runs: otherRuns(study, better, than) });
  return { better: modelsOf(better), than: modelsOf(than), others };
}

/** A zero-shot or partial-input run is a yardstick, and not one of the models. */
function otherRuns(study: Study, ...sides: Side[]): StudyRun[] {
  const members = new Set(sides.flatMap(({ runs }) => runs));
  const inDomain = inDomainKeys(sides[0].runs[0]);
  return tablesOf(study)
    .map(({ groups }) => groups.flatMap(({ runs }) => runs))
    .filter((runs) => runs.some((run) => members.has(run)))
    .flat()
    .filter((run) => !members.has(run) && !factsOf(run).origin.baseline && inDomainKeys(run) === inDomain);
}

/** A column with more values than this is a measurement or a name, and does not sort models into sides. */
const MOST_VALUES = 40;

const hasSets = ({ comparison }: StudyRun): boolean => comparison.ood.length > 0;
const longFirst = (a: StudyRun, b: StudyRun): number => Number(b.checkpoints > 1) - Number(a.checkpoints > 1);

/** What can stand on a side: groups of several seeds, then columns' values, then single runs. */
export function sideOptions(study: Study): Option[] {
  const runs = study.runs.filter(hasSets).sort(longFirst);
  const groups = study.groups.filter((group) => group.runs.length > 1 && hasSets(group.runs[0]));
  const labels = new Map<string, string>();
  const offer = (value: string, size?: string): void => {
    if (!labels.has(value)) labels.set(value, size ? `${value} (${size})` : value);
  };
  for (const group of groups.sort((a, b) => longFirst(a.runs[0], b.runs[0])))
    offer(group.name, count(group.runs.length, 'seed'));
  for (const name of new Set(runs.flatMap(({ hparams }) => [...hparams.keys()]))) {
    const parts = bucketsOf(runs, ({ hparams }) => hparams.get(name));
    parts.delete(undefined);
    if (isSeed(name) || isIncidental(name) || parts.size < 2 || parts.size > MOST_VALUES) continue;
    for (const [value, some] of parts)
      if (some.length > 1 && !/[,=<>*?{]/.test(String(value)))
        offer(`${name}=${value}`, count(some.length, runNoun(some)));
  }
  for (const { id } of runs) offer(id);
  return [...labels].map(([value, label]) => ({ value, label }));
}

export function setOptions(study: Study, side: string): Option[] {
  const found = attempt(() => findSide(side, study.groups));
  const keys = keysOf(found instanceof Refusal ? study.runs : found.runs, 'ood');
  return labelsOf(keys).map((label, at) => ({ value: keys[at].key, label }));
}

/** Fills in what a reader has yet to choose. Null when there are not two models to compare. */
export function fullClaim(study: Study, asked: Partial<SavedClaim>): SavedClaim | null {
  const options = sideOptions(study);
  if (options.length < 2) return null;
  const trained = study.groups.filter(({ runs: [first] }) => hasSets(first) && first.checkpoints > 1);
  const usual = trained.find(({ runs }) => runs.length > 1) ?? trained.at(0);
  const { better = usual?.name ?? options[0].value, at } = asked;
  const side = attempt(() => findSide(better, study.groups));
  const isTrained = !(side instanceof Refusal) && !side.isPattern && side.runs[0].checkpoints > 1;
  const rivals = trained.filter(({ runs }) => isTrained && !runs.some((run) => side.runs.includes(run)));
  // Only models with one in-domain set have the same OOD sets.
  const alike = rivals.filter(
    ({ runs }) => isTrained && inDomainKeys(runs[0]) === inDomainKeys(side.runs[0]),
  );
  const rival = alike.at(Math.max(0, guessBaseline(alike.map(({ name }) => name)))) ?? rivals.at(0);
  const { than = rival?.name ?? REST, on = setOptions(study, better).at(0)?.value ?? '' } = asked;
  return { better, than, on, at };
}
