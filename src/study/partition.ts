import { bucketsOf } from '../buckets';
import { sizeLabel } from '../text/numbers';
import { uniqueNames } from '../text/uniqueNames';
import { experimentsOf } from './experiments';
import { factsOf } from './facts/runFacts';
import { groupOf } from './groups';
import { settingLabel } from './hparams';
import { inDomainLabelOf } from './setLabels';
import type { Group as Part, Study, StudyRun } from './study';

export type { Part };

/** What runs can be sorted by. A group is the runs that differ only by seed. */
export type Trait =
  'experiment' | 'group' | 'in-domain' | 'trained-on' | 'baseline' | 'size' | { setting: string };

function namesIn(parts: readonly Part[]): (run: StudyRun) => string {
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
    const examples = [...new Map(runs.map((run) => [run.comparison, run])).values()];
    const labels = new Map(examples.map((run) => [run.comparison, inDomainLabelOf([run]) || 'unknown']));
    return ({ comparison }) => `in-domain ${labels.get(comparison)}`;
  }
  if (trait === 'trained-on') return (run) => factsOf(run).origin.domains.join('+');
  if (trait === 'baseline') return (run) => factsOf(run).origin.baseline ?? '';
  if (trait === 'size') return ({ size }) => (size === null ? '' : sizeLabel(size, 3));
  return (run) => settingLabel(run, trait.setting);
}

/**
 * Sorts some of a study's runs into those that agree on every field, in the order of their first runs. A part is named
 * by the first field, and by each later one that divides it further.
 */
export function partition(study: Study, by: readonly Trait[], runs = study.runs): Part[] {
  if (runs.length === 0) return [];
  let parts = [{ labels: [] as string[], runs }];
  for (const [at, trait] of by.entries()) {
    const labelOf = labeller(study, trait, runs);
    parts = parts.flatMap(({ labels, runs: some }) => {
      const buckets = [...bucketsOf(some, labelOf)];
      const tells = at === 0 || buckets.length > 1;
      return buckets.map(([label, runs]) => ({ labels: tells && label ? [...labels, label] : labels, runs }));
    });
  }
  const unique = uniqueNames();
  return parts.map((part) => groupOf(part.runs, unique(part.labels.join(', '))));
}
