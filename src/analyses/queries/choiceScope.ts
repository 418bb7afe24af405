import { basename } from 'node:path';
import type { StudyRun } from '../../study/study';
import { inDomainKeys } from '../setLabels';

/** Whether a choice made for one run, if written for all, could upset the other. */
function couldUpset(run: StudyRun, other: StudyRun): boolean {
  const roles = new Map(run.keys.map(({ key, role }) => [key, role]));
  if (other.keys.some(({ key, role }) => (roles.get(key) ?? role) !== role)) return true;
  const { inDomain, ood } = other.comparison;
  const hasItsOwn = inDomain.length > 0 && inDomainKeys(other) !== inDomainKeys(run);
  return hasItsOwn && (inDomain[0].source === 'file' || ood.some(({ key }) => roles.has(key)));
}

/** Names these runs and no others as briefly as it can: a folder also covers the runs yet to be made there. */
function namesFor(runs: readonly StudyRun[], others: readonly StudyRun[]): string[] {
  const ids = runs.map(({ run }) => run.id);
  const folders = [...ids[0].matchAll(/\//g)].map(({ index }) => ids[0].slice(0, index + 1));
  const folder = folders.findLast((prefix) => ids.every((id) => id.startsWith(prefix)));
  if (folder && !others.some(({ run }) => run.id.startsWith(folder))) return [folder];
  const [file] = runs[0].run.files;
  const isInFile = ({ run }: StudyRun): boolean => run.files[0] === file;
  const isWholeTopFile = runs.length > 1 && !folder && runs.every(isInFile) && !others.some(isInFile);
  return isWholeTopFile ? [basename(file)] : ids;
}

/**
 * What a choice of roles for `runs` must be limited to, or undefined if it can safely hold for the whole study.
 * `all` holds the study's runs in batches with like roles.
 */
export function scopeOf(
  runs: readonly StudyRun[],
  all: readonly (readonly StudyRun[])[],
): string[] | undefined {
  const others = all.filter((batch) => batch !== runs);
  return others.some(([other]) => couldUpset(runs[0], other)) ? namesFor(runs, others.flat()) : undefined;
}
