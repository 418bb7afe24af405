import { lazy, memo } from '../memo';
import { isDeepStrictEqual } from 'node:util';
import { bucketsOf } from '../buckets';
import { nameGroups } from '../reading/names/groupNames';
import { runNameOf, splitBySeed } from '../reading/names/runName';
import { uniqueNames } from '../text/uniqueNames';
import { settingLabel } from './hparams';
import type { Group, Study, StudyRun } from './study';

export { groupsCalled } from '../reading/names/groupNames';
export { labelsInTable } from '../reading/names/labels';
export { guessBaseline } from '../reading/names/model';

/** The same object while its runs and its name are, so that results about it stay cached. */
export const groupOf = memo(
  (runs: readonly StudyRun[], name: string): Group => ({ name, runs }),
  (runs, name) => ({ owner: runs[0], name: `${runs.length} ${name}`, inputs: runs }),
);

/** Empty for a run that has none of the hyperparameters: lacking them is no reason to be pooled. */
function labelOf(run: StudyRun): string {
  const { perRun, groupBy } = run.settings;
  return (perRun ? [] : groupBy).flatMap((name) => settingLabel(run, name) || []).join(', ');
}

function groupRuns(runs: readonly StudyRun[]): Group[] {
  const alike = bucketsOf(
    runs,
    (run) => (!run.settings.perRun && (labelOf(run) || runNameOf(run).configuration)) || run,
  );
  const pools = [...alike.values()].flatMap((some) =>
    some.length === 1 || labelOf(some[0]) ? [some] : splitBySeed(some),
  );
  const names = nameGroups(pools.filter(([first]) => !labelOf(first))).values();
  const unique = uniqueNames();
  return pools.map((pool) => groupOf(pool, unique(labelOf(pool[0]) || (names.next().value as string))));
}

/** All that pooling and naming look at. */
function groupedBy({ id, log, hparams, size, settings }: StudyRun): unknown[] {
  return [id, log.format, log.files, log.folder, log.stepName, [...hparams], size, settings];
}

/** The usual change, a run with more values, leaves every group its members and its name. */
export function grouper(): (runs: readonly StudyRun[]) => Group[] {
  let last: Pick<Study, 'runs'> & { groups: Group[] } = { runs: [], groups: [] };
  return (runs) => {
    const next = new Map(last.runs.flatMap((run, at) => (run === runs[at] ? [] : [[run, runs[at]]])));
    const isAlike = ([old, run]: StudyRun[]): boolean => isDeepStrictEqual(groupedBy(old), groupedBy(run));
    const current = (run: StudyRun): StudyRun => next.get(run) ?? run;
    const renewed = (group: Group): Group => groupOf(group.runs.map(current), group.name);
    const isAsBefore = runs.length === last.runs.length && [...next].every(isAlike);
    last = { runs, groups: isAsBefore ? last.groups.map(renewed) : groupRuns(runs) };
    return last.groups;
  };
}

/** Groups are found when first asked for, as pooling a large table's rows is slow, and ranking measures needs none. */
export function withGroups(study: Omit<Study, 'groups'>, find: () => Group[]): Study {
  return Object.defineProperty({ ...study }, 'groups', { enumerable: true, get: lazy(find) }) as Study;
}
