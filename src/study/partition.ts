import { bucketsOf } from '../buckets';
import { sizeLabel } from '../text/numbers';
import { uniqueNames } from '../text/uniqueNames';
import { experimentsOf } from './experiments';
import { factsOf } from './facts/runFacts';
import { groupOf } from './groups';
import { settingLabel } from './hparams';
import { inDomainKeys, inDomainLabelOf } from './setLabels';
import type { Comparison, Group, Study, StudyRun } from './study';

/** What runs can be sorted by. A group is the runs that differ only by seed. */
export type Trait =
  | 'experiment'
  | 'group'
  | 'in-domain'
  | 'trained-on'
  | 'baseline'
  | 'size'
  | 'study-file'
  | { setting: string };

function namesIn(parts: readonly Group[]): (run: StudyRun) => string {
  const names = new Map<StudyRun, string>();
  for (const { name, runs } of parts) for (const run of runs) names.set(run, name);
  return (run) => names.get(run) ?? '';
}

function labeller(study: Study, trait: Trait, runs: readonly StudyRun[]): (run: StudyRun) => string {
  if (trait === 'experiment') {
    const all = experimentsOf(study);
    return all.length === 1 ? () => all[0].name : namesIn(all);
  }
  if (trait === 'group') return namesIn(study.groups);
  if (trait === 'in-domain') {
    // Runs that log one set on different metrics must stay apart, though the set has one name.
    const kinds = bucketsOf(new Map(runs.map((run) => [run.comparison, run])).values(), inDomainKeys);
    const unique = uniqueNames();
    const labels = new Map<Comparison, string>();
    for (const alike of kinds.values()) {
      const label = unique(`in-domain ${inDomainLabelOf(alike) || 'unknown'}`);
      for (const { comparison } of alike) labels.set(comparison, label);
    }
    return ({ comparison }) => labels.get(comparison) ?? '';
  }
  if (trait === 'study-file') return ({ studyFile }) => studyFile?.path ?? '';
  if (trait === 'trained-on') return (run) => factsOf(run).origin.domains.join('+');
  if (trait === 'baseline') return (run) => factsOf(run).origin.baseline ?? '';
  if (trait === 'size') return ({ size }) => (size === null ? '' : sizeLabel(size, 3));
  return (run) => settingLabel(run, trait.setting);
}

/** One part of some items. Its labels are its first value, and each later one that set it apart. */
interface Part<Item> {
  labels: unknown[];
  items: Item[];
}

/** Sorts items into those that agree on every value, in the order of their first items. */
export function divide<Item>(items: readonly Item[], by: readonly ((item: Item) => unknown)[]): Part<Item>[] {
  let parts: Part<Item>[] = items.length > 0 ? [{ labels: [], items: [...items] }] : [];
  for (const [at, valueOf] of by.entries())
    parts = parts.flatMap(({ labels, items: some }) => {
      const buckets = [...bucketsOf(some, valueOf)];
      const tells = at === 0 || buckets.length > 1;
      return buckets.map(([label, items]) => ({
        labels: tells && label ? [...labels, label] : labels,
        items,
      }));
    });
  return parts;
}

/** Sorts some of a study's runs into those that agree on every trait, and names each part by its values. */
export function partition(study: Study, by: readonly Trait[], runs = study.runs): Group[] {
  const unique = uniqueNames();
  const labellers = runs.length > 0 ? by.map((trait) => labeller(study, trait, runs)) : [];
  return divide(runs, labellers).map(({ labels, items }) => groupOf(items, unique(labels.join(', '))));
}

/** The same for whole groups, or for anything else that has runs. Each goes where its first run does. */
export function partitionGroups<Item extends Pick<Group, 'runs'>>(
  study: Study,
  by: readonly Trait[],
  groups: readonly Item[],
): Item[][] {
  const firsts = groups.map(({ runs }) => runs[0]);
  const labellers = by.map((trait) => labeller(study, trait, firsts));
  return divide(
    groups,
    labellers.map(
      (labelOf) =>
        ({ runs }) =>
          labelOf(runs[0]),
    ),
  ).map(({ items }) => items);
}
