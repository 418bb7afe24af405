/** Joins runs that resumed into a new folder or file, as MMEngine's, Lightning's and Hydra's do. */

import { bucketsOf } from '../../buckets';
import { memo } from '../../memo';
import { OF_THE_LAUNCH, resumedFrom, withoutLaunch } from '../../reading/guess/sameRun';
import { childOf, parentOf } from '../paths';
import { firstStep, lastStep } from '../seriesTable';
import { mergeAttempts } from './attempts';
import { hasSteps, joined, settingsDiffer, type Draft } from './draft';
import { resultsOf } from './restarts';

/** `family` is the same for the launches of one script in one place. `origins` are folders that it may resume from. */
const launchOf = memo(({ folder, name, format, hparams, series }: Draft) => ({
  family: `${withoutLaunch(name === undefined ? folder : `${folder}/${name}`)}\0${format}`,
  origins: resumedFrom(hparams).map((beside) => childOf(parentOf(folder), beside)),
  start: firstStep(series),
  end: lastStep(series),
}));

/** Whether it goes on from the earlier run's end, or from a checkpoint on the way, and gets further. */
function continues(later: Draft, earlier: Draft): boolean {
  if (launchOf(later).start <= launchOf(earlier).start || launchOf(later).end <= launchOf(earlier).end)
    return false;
  if (settingsDiffer(earlier, later, OF_THE_LAUNCH)) return false;
  const before = resultsOf(earlier.series);
  const joins = [...resultsOf(later.series)].flatMap(([key, { steps }]) => {
    const known = before.get(key)?.steps ?? [];
    if (known.length < 2) return [];
    const [end, interval] = [known[known.length - 1], known[known.length - 1] - known[known.length - 2]];
    // A run that is only scored less often also has a later first step.
    const startsLate =
      steps[0] > known[0] && steps[0] > 1.5 * (steps.length > 1 ? steps[1] - steps[0] : interval);
    return startsLate && steps[0] <= end + 2 * interval;
  });
  return 2 * joins.filter(Boolean).length > joins.length;
}

/** It keeps the name and the hyperparameters of its first launch. */
const resumed = memo(
  (earlier: Draft, later: Draft): Draft => {
    const { series, notes } = mergeAttempts([{ series: earlier.series }, { series: later.series }]);
    const { folder, name, nameParts, label, restart, hparams, hints } = earlier;
    const problems = notes.map((note) => ({ ...note, file: later.files[0] }));
    const run = joined([{ ...earlier, hints: { ...hints, finished: undefined } }, later], series, problems);
    return {
      ...run,
      folder,
      name,
      nameParts,
      label,
      restart,
      hparams: new Map([...run.hparams, ...hparams]),
    };
  },
  (earlier, later) => ({ owner: later, inputs: [earlier] }),
);

/** A launch joins another only if neither could as well go with a third, as with seeds or branches. */
function joinFamily(family: Draft[]): Draft[] {
  const { start } = launchOf(family.sort((a, b) => launchOf(a).start - launchOf(b).start)[0]);
  const late = family.filter((draft) => launchOf(draft).start > start);
  const runs = family.slice(0, family.length - late.length);
  for (const draft of late) {
    const earlier = runs.filter((run) => continues(draft, run));
    const isRival = (other: Draft): boolean =>
      other !== draft && continues(other, earlier[0]) && !continues(other, draft);
    if (earlier.length !== 1 || late.some(isRival)) runs.push(draft);
    else runs[runs.indexOf(earlier[0])] = resumed(earlier[0], draft);
  }
  return runs;
}

export function joinRelaunches(drafts: readonly Draft[]): Draft[] {
  const logs = drafts.filter(hasSteps);
  const byFolder = new Map(logs.map((draft) => [draft.folder, draft]));
  // A run belongs with the one that its settings say it resumed from, whatever their names.
  const familyOf = (draft: Draft, seen: readonly Draft[] = []): string => {
    const { family, origins } = launchOf(draft);
    const origin = byFolder.get(origins.findLast((folder) => byFolder.has(folder)) ?? '');
    return origin && !seen.includes(origin) ? familyOf(origin, [...seen, draft]) : family;
  };
  return [...bucketsOf(logs, familyOf).values()]
    .flatMap(joinFamily)
    .concat(drafts.filter((draft) => !hasSteps(draft)));
}
