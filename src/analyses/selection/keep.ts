import { memo } from '../../memo';
import { ALPHA, normalQuantile } from '../../stats/distributions';
import { movementP } from '../../stats/jitter';
import { mean, sum } from '../../stats/vectors';
import { factsOf } from '../../study/facts/runFacts';
import { partition } from '../../study/partition';
import { asAccuracy, bestRowOn, signOf, type ScoreColumn } from '../../study/scores/columns';
import { checkpointTable } from '../../study/scores/scoreTable';
import { finalStep } from '../../study/scores/scoredSeries';
import { labelsOf } from '../../study/setLabels';
import type { Group, Study, StudyRun } from '../../study/study';
import { listOf } from '../../text/phrases';
import type { Task } from '../analysis';
import { toPercent } from '../shared/axes';
import { candidatesOf, lacksDirection, amountOf, type Candidates } from '../shared/candidates';
import { RuleTable, stepText } from '../shared/checkpointRule';
import { needExamples } from '../shared/pairing';
import { contrasterOf, sampleOf } from '../shared/samples';
import { domainBedScores } from './domainBed';
import { BEST_IN_DOMAIN, BEST_MEAN, chooseRule, LAST, sharesAt } from './rules';
import type { RuleScores, SelectionRule } from './rules';

/** The checkpoint that is recommended for one run. */
export interface Keep {
  run: StudyRun;
  /** Null, with a reason, where no checkpoint is fit to keep. */
  step: number | null;
  rule: string | null;
  reason?: string;
  /** Null unless that checkpoint is on disk. */
  path: string | null;
  /** The rule's pick among the checkpoints on disk, where its first choice is not one of them. */
  bestSaved?: { step: number; path: string };
  /** In points: the pick's lead over the last checkpoint, and the lead that the sets' sizes could explain. */
  lead?: { points: number; noise: number };
  /** Its mean OOD score, or else its in-domain one. Higher is better. */
  merit: number;
}

/** The sets' mean accuracy at each candidate, and its sampling variance. That is NaN without every set's size. */
function meanSampleOf({ run, rows }: Candidates, columns: readonly ScoreColumn[]): [number[], number] {
  const curves = columns.map((column) => rows.map((row) => asAccuracy(column, column.values[row])));
  const variances = columns.map(({ info }, at) => {
    const size = (info.isShare && run.sets.get(info.set)?.size) || NaN;
    return (mean(curves[at]) * (1 - mean(curves[at]))) / size;
  });
  return [rows.map((_, at) => mean(curves.map((curve) => curve[at]))), sum(variances) / columns.length ** 2];
}

/** Neither a set nor their mean moves by more than sampling explains. It takes every set's size to say so. */
export function isFlat(run: Candidates): boolean {
  const columns = [run.inDomain ?? [], run.ood].flat();
  const tested = [...columns.map((column) => [column]), ...(columns.length > 1 ? [columns] : [])];
  const staysPut = (some: ScoreColumn[]): boolean => {
    const [shares, variance] = meanSampleOf(run, some);
    return variance >= 0 && movementP(Float64Array.from(shares), variance) >= ALPHA / tested.length;
  };
  return run.rows.length > 1 && tested.every(staysPut);
}

function leadOf(run: Candidates, rule: SelectionRule, row: number): Keep['lead'] {
  const at = run.rows.indexOf(row);
  if (at === run.rows.length - 1) return undefined;
  const [shares, variance] = meanSampleOf(run, rule === BEST_MEAN ? run.pooled : [run.inDomain ?? []].flat());
  const noise = 100 * normalQuantile(1 - ALPHA / 2) * Math.sqrt(2 * variance);
  return noise > 0 ? { points: 100 * (shares[at] - shares[shares.length - 1]), noise } : undefined;
}

/** The run must have a scored checkpoint. A rule that does not apply to it gives way to a plainer one. */
function findKeep(run: StudyRun, preferred: SelectionRule): Keep {
  const { divergence, untrainedCheckpoints, savedPaths } = factsOf(run);
  const pathAt = (step: number): string | null => savedPaths.get(step) ?? null;
  const candidates = candidatesOf(run);
  if (!candidates) {
    const none = { run, step: null, rule: null, path: null, merit: -Infinity };
    if (lacksDirection(run))
      return { ...none, reason: 'Nothing shows whether higher or lower is better. Give --direction.' };
    if (untrainedCheckpoints >= checkpointTable(run).rows)
      return { ...none, reason: 'No checkpoint scores above an untrained model.' };
    if (divergence && divergence.step <= finalStep(run))
      return { ...none, reason: 'It diverged before its first scored checkpoint.' };
    return { ...none, step: finalStep(run), path: pathAt(finalStep(run)), rule: LAST.name };
  }

  const { table, rows, pooled, inDomain } = candidates;
  const rule = [preferred, BEST_IN_DOMAIN].find(({ pick }) => pick(candidates) !== undefined) ?? LAST;
  const row = rule.pick(candidates) ?? -1;
  const saved = rows.filter((each) => savedPaths.has(table.steps[each]));
  const step = table.steps[rule.pick({ ...candidates, rows: saved }) ?? -1];
  const path = saved.includes(row) ? undefined : savedPaths.get(step);
  return {
    ...{ run, step: table.steps[row], rule: rule.name, path: pathAt(table.steps[row]) },
    bestSaved: path === undefined ? undefined : { step, path },
    lead: leadOf(candidates, rule, row),
    merit: mean(sharesAt(pooled.length > 0 ? pooled : [inDomain ?? []].flat(), row)) || 0,
  };
}

const keepOf = memo(findKeep, (run, rule) => ({ owner: run, name: rule.name }));

/** The seeds of one model that has checkpoints to choose between. */
export interface Arm {
  group: Group;
  runs: Candidates[];
  keep: Keep[];
}

/** What to keep in one experiment. */
export interface Picks {
  name: string;
  /** One for all its arms: a model that was picked by a better rule would look like a better model. */
  rule: SelectionRule;
  arms: Arm[];
  /** They take the place of DomainBed's arms, unless runs are analysed alone. */
  domainBed: RuleScores[];
  /** For each run that has a scored checkpoint. */
  keep: Keep[];
}

function selectIn(experiment: Group, study: Study, task: Task): Picks {
  const scored = experiment.runs.filter((run) => factsOf(run).steps.length > 0);
  const domainBed = domainBedScores(scored);
  const own = new Set(
    scored.filter((run) => domainBed.length === 0 || run.settings.perRun || !factsOf(run).search),
  );
  const candidates = [...own].flatMap((run, done) => {
    task.progress('Comparing selection rules', done, own.size);
    return candidatesOf(run) ?? [];
  });
  const models = candidates.filter(({ run }) => !factsOf(run).origin.baseline);
  const rule = candidates.every(isFlat) ? LAST : chooseRule(models.length > 0 ? models : candidates);
  const arms = partition(study, ['group'], [...own]).flatMap((group) => {
    const runs = group.runs.flatMap((run) => candidatesOf(run) ?? []);
    return runs.length > 0 ? { group, runs, keep: group.runs.map((run) => keepOf(run, rule)) } : [];
  });
  const keep = scored.map((run) => keepOf(run, own.has(run) ? rule : BEST_IN_DOMAIN));
  return { name: experiment.name, rule, arms, domainBed, keep };
}

/** Which checkpoint of each run to keep, for each experiment. */
export function selectionsOf(study: Study, task: Task): Picks[] {
  return partition(study, ['experiment']).map((experiment) => selectIn(experiment, study, task));
}

/** A set on which the checkpoint to keep is clearly behind another of its run, example by example. */
interface Loss {
  set: string;
  /** The set's best step. */
  behind: number;
  amount: number;
  unit: 'points' | 'logged';
  p: number;
}

/** The largest first. Each set's rival is the best of many, so the level is shared among all sets and steps. */
export function lossesOf({ run, step, bestSaved }: Keep): Loss[] {
  const kept = bestSaved?.step ?? step;
  if (kept === null || !run.log.examples) return [];
  const table = checkpointTable(run);
  // A classifier's predictions are many files, which would slow every answer.
  const withExamples = new Set(run.log.examples.flatMap((each) => (each.holdsClasses ? [] : each.step)));
  const rows = [...table.steps.keys()].filter((row) => withExamples.has(table.steps[row]));
  const columns = [table.inDomain ?? [], ...table.sets.values()].flat();
  const labels = labelsOf(columns.map(({ info }) => info));
  const pairs = columns.flatMap((column, at) => {
    const scored = rows.filter((row) => Number.isFinite(column.values[row]));
    const behind = table.steps[bestRowOn(column, scored) ?? -1] ?? kept;
    if (behind === kept) return [];
    const both = new RuleTable([behind, kept].map((rule) => ({ name: '', runs: [run], rule })));
    const samples = [0, 1].flatMap((row) => sampleOf(both, [row], both.column(column.info)) ?? []);
    return samples.length < 2 ? [] : { set: labels[at], behind, column, samples };
  });
  needExamples(pairs.map(({ samples }) => samples));
  const level = ALPHA / (columns.length * Math.max(1, rows.length - 1));
  return pairs
    .flatMap(({ set, behind, column, samples }): Loss[] => {
      const { difference, p, source } = contrasterOf(samples)(samples[0], samples[1]);
      const amount = signOf(column.info) * difference * toPercent(column);
      if (source !== 'examples' || p === null || p >= level || amount <= 0) return [];
      return [{ set, behind, amount, unit: column.fullScale ? 'points' : 'logged', p }];
    })
    .sort((a, b) => b.amount - a.amount);
}

/** To follow the advice. It speaks of the first seed that has a loss, and is empty with none. */
export function lossText(keep: readonly Keep[]): string {
  for (const each of keep) {
    const losses = lossesOf(each).map(
      ({ set, behind, amount, unit }) =>
        `${set} (${amountOf(amount, unit === 'points' ? 1 : null)} behind ${stepText(each.run, behind)})`,
    );
    const whose = keep.length > 1 ? `that of ${each.run.id}` : 'it';
    if (losses.length > 0) return `But paired by example, ${whose} is clearly worse on ${listOf(losses)}.`;
  }
  return '';
}
