import { pointsIn, scoreName } from '../shared/axes';
import type { FallingSet } from '../../study/facts/falling';
import { factsOf } from '../../study/facts/runFacts';
import type { ScoreColumn } from '../../study/scores/columns';
import { checkpointTable } from '../../study/scores/scoreTable';
import { inDomainLabelOf, labelsOf } from '../../study/setLabels';
import type { Group, StudyRun } from '../../study/study';
import { scoreText } from '../../text/numbers';
import { count, listOf, sentences } from '../../text/phrases';
import { backedBy, type Finding } from '../finding';
import { moreCheckpoints, stepText } from '../shared/checkpointRule';
import { nameOf, nounFor } from '../shared/subject';

export function setLabel(run: StudyRun, { info }: ScoreColumn): string {
  const { ood } = run.comparison;
  return labelsOf(ood)[ood.findIndex(({ key }) => key === info.key)] ?? inDomainLabelOf([run]);
}

/** The runs in which this set has fallen. */
export function fallingIn(runs: readonly StudyRun[], key: string): FallingSet[] {
  return runs.flatMap((run) => factsOf(run).falls.sets.filter(({ column }) => column.info.key === key));
}

function describeFall(run: StudyRun, { column, fall, peak, latest, peakStep, window }: FallingSet): string {
  const score = (value: number): string => scoreText(value, pointsIn(column));
  const verb = peak > latest ? 'fallen' : 'worsened by';
  return `${scoreName(column, setLabel(run, column))} has ${verb} ${score(fall)}${column.fullScale ? ' points' : ''} since its peak at ${stepText(run, peakStep)} (from ${score(peak)} to ${score(latest)}, as means of ${window} checkpoints)`;
}

type Health = Record<'summary' | 'nextStep', string>;

/** What has gone wrong in a run, or that nothing has. `seeds` are its group's runs. */
export function healthOf(run: StudyRun, seeds: readonly StudyRun[]): Health {
  const [worst, ...others] = factsOf(run).falls.sets;
  if (!worst) return withoutFallingSet(run);
  const steady = run.comparison.inDomain.length > 0 ? `, while ${inDomainLabelOf([run])} has held` : '';
  const agreeing = fallingIn(seeds, worst.column.info.key).length;
  const rest = others.map(({ column }) => setLabel(run, column));
  const summary = sentences(
    `${describeFall(run, worst)}${steady}.`,
    seeds.length > 1 && `It falls in ${agreeing} of ${count(seeds.length, nounFor(seeds))}.`,
    rest.length > 0 && `${listOf(rest)} ${rest.length > 1 ? 'have' : 'has'} fallen too.`,
  );
  const { savedPaths } = factsOf(run);
  const saved = savedPaths.get(Math.max(...[...savedPaths.keys()].filter((step) => step <= worst.peakStep)));
  const place = saved?.replace(run.run.folder, '').replace(/^[\\/]/, '');
  const kept = saved
    ? `keep ${place}, the last checkpoint saved before the fall`
    : `the best checkpoint is near ${stepText(run, worst.peakStep)}. No file that early was found here: if you have none, save one there in your next run`;
  return {
    summary,
    nextStep: `For ${setLabel(run, worst.column)} alone, ${kept}. The best checkpoint over all sets may be another.`,
  };
}

function withoutFallingSet(run: StudyRun): Health {
  const { divergence } = factsOf(run);
  if (divergence)
    return {
      summary: `It diverged at ${stepText(run, divergence.step)}: ${divergence.sign}.`,
      nextStep: 'Go back to a checkpoint from before that.',
    };
  const fall = factsOf(run).falls.inDomain;
  if (fall)
    return {
      summary: `In-domain, ${describeFall(run, fall)}.`,
      nextStep: `Keep a checkpoint from about ${stepText(run, fall.peakStep)}.`,
    };
  if (!factsOf(run).falls.canShow)
    return {
      summary: 'There are too few checkpoints to tell a fall from jitter.',
      nextStep: moreCheckpoints(run.growing),
    };
  const last = stepText(run, checkpointTable(run).steps.at(-1) ?? 0);
  const nextStep = run.growing ? 'Nothing for now. A fall will show here.' : 'Choose the checkpoint to keep.';
  return { summary: `No set has clearly fallen from its peak, up to ${last}.`, nextStep };
}

/** One for a group. A lone finished seed may have wandered, so it takes most seeds, or a run in training, to warn. */
export function fallFindings(group: Group): Finding | [] {
  const { runs } = group;
  const fallen = runs.filter((run) => factsOf(run).falls.sets.length > 0);
  const isShared = (run: StudyRun): boolean =>
    2 * fallingIn(runs, factsOf(run).falls.sets[0].column.info.key).length > runs.length;
  const grave = fallen.find(({ growing }) => growing) ?? fallen.find(isShared);
  const run = grave ?? fallen.at(0);
  if (!run) return [];
  const { summary, nextStep } = healthOf(run, runs);
  const keys = factsOf(run).falls.sets.map(({ column }) => column.info.key);
  return {
    code: 'set-falling',
    severity: grave ? 'warning' : 'info',
    message: `In ${nameOf({ group, runs: [run] })}, ${summary}`,
    nextStep,
    ...backedBy([run, ...fallen], 'curves', { groups: [group.name], keys, selection: { run: run.run.id } }),
  };
}
