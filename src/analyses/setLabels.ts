import { bucketsOf } from '../study/buckets';
import type { KeyInfo, StudyRun } from '../study/study';
import { listOf } from '../text/phrases';

/** The keys that any of these runs has in a role, each once, in the order of the flags or the logs. */
export function keysOf(runs: readonly StudyRun[], role: 'inDomain' | 'ood'): KeyInfo[] {
  const keys = new Map<string, KeyInfo>();
  for (const comparison of new Set(runs.map((run) => run.comparison))) {
    for (const info of comparison[role]) if (!keys.has(info.key)) keys.set(info.key, info);
  }
  return [...keys.values()];
}

/** A short name for each key: its set's, unless another key has that too. */
export function labelsOf(keys: readonly KeyInfo[]): string[] {
  const bySet = bucketsOf(keys, ({ set }) => set);
  return keys.map(({ key, set }) => (set !== '' && bySet.get(set)?.length === 1 ? set : key));
}

export function inDomainLabelOf(runs: readonly StudyRun[]): string {
  const labels = labelsOf(keysOf(runs, 'inDomain'));
  return labels.length > 1 ? `the mean of ${listOf(labels)}` : labels.join('');
}

/** Equal for runs that have the same in-domain keys. */
export function inDomainKeys({ comparison }: StudyRun): string {
  return comparison.inDomain.map(({ key }) => key).join('\n');
}
