import { bucketsOf, splitBy } from '../buckets';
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

/** Sorts some of a study's runs into those that agree on every trait, and names each part by its values. */
export function partition(study: Study, by: readonly Trait[], runs = study.runs): Group[] {
  if (runs.length === 0) return [];
  // A part's labels are its first value, and each later one that set it apart.
  let parts = [{ labels: [] as string[], members: [...runs] }];
  for (const [at, labelOf] of by.map((trait) => labeller(study, trait, runs)).entries())
    parts = parts.flatMap(({ labels, members }) => {
      const buckets = [...bucketsOf(members, labelOf)];
      const tells = at === 0 || buckets.length > 1;
      return buckets.map(([label, members]) => ({
        labels: tells && label ? [...labels, label] : labels,
        members,
      }));
    });
  const unique = uniqueNames();
  return parts.map(({ labels, members }) => groupOf(members, unique(labels.join(', '))));
}

/** Sorts items into those that agree on every one of `by`, in the order of their first items. */
export function divide<Item, By>(
  items: readonly Item[],
  by: readonly By[],
  valueOf: (item: Item, by: By) => unknown,
): Item[][] {
  const whole = items.length > 0 ? [[...items]] : [];
  return by.reduce((parts, each) => splitBy(parts, (item) => valueOf(item, each)), whole);
}

/** `partition` for whole groups, or for anything else that has runs. Each goes where its first run does. */
export function partitionGroups<Item extends Pick<Group, 'runs'>>(
  study: Study,
  by: readonly Trait[],
  groups: readonly Item[],
): Item[][] {
  const firsts = groups.map(({ runs }) => runs[0]);
  const labellers = by.map((trait) => labeller(study, trait, firsts));
  return divide(groups, labellers, ({ runs }, labelOf) => labelOf(runs[0]));
}
