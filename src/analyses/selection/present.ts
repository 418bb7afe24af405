import { dirname, relative } from 'node:path';
import { bucketsOf } from '../../buckets';
import type { Block } from '../../page/blocks';
import { details, remarks, table, type TableColumn } from '../../page/build';
import { extent, mean } from '../../stats/vectors';
import { factsOf } from '../../study/facts/runFacts';
import { readingNotes } from '../../study/scores/scoreTable';
import { inDomainKeys, inDomainLabelOf, labelsOf } from '../../study/setLabels';
import type { Group, StudyRun } from '../../study/study';
import { scoreText, significant } from '../../text/numbers';
import { count, listOf, qualified, sentences } from '../../text/phrases';
import type { Card, Lack, PageRequest } from '../analysis';
import { amountOf, testSetsOf } from '../shared/candidates';
import { moreCheckpoints, stepText } from '../shared/checkpointRule';
import { costText, regretChart } from './costs';
import { isFlat, lossText, type Arm, type Keep, type Picks } from './keep';
import { areInPoints, BEST_MEAN, LAST, ruleScoresOf, type RuleScores } from './rules';

export type SelectionParams = Partial<Record<'group' | 'run', string>>;
type RuleScore = RuleScores['rules'][number];

export const NO_CHOICE =
  'No run has a test set scored at two checkpoints or more, so there is nothing to choose between.';

const PICKED_ON_OOD = 'Your OOD sets chose this checkpoint, so its scores on them are too good.';
const NAME_THE_RULE = 'In your report, say by which rule you picked.';
const BY_TRAINING_DOMAINS = 'Report the training-domain figures, and name that rule.';
const MOST_SETS = 12;

const isGrowing = (runs: readonly StudyRun[]): boolean => runs.some(({ growing }) => growing);
const stepNumber = (step: number | null): string => significant(step, 12);

const nextStepOf = ({ rule }: Picks): string =>
  rule === BEST_MEAN
    ? 'Before you publish, test it on an OOD set that had no part in choosing it.'
    : NAME_THE_RULE;

const isChosen = ({ name, runs }: Group, { group, run }: SelectionParams): boolean =>
  name === group || runs.some((each) => each.id === run);

/** The models of the main results table. Those with another in-domain set have other OOD sets, and no comparable mean. */
function peersIn(arms: readonly Arm[]): Arm[] {
  const parts = [...bucketsOf(arms, ({ group }) => inDomainKeys(group.runs[0])).values()];
  return parts.sort((a, b) => b.length - a.length).at(0) ?? [];
}

/** The one that was asked for; or else one that is still training, and the best of those. */
function leadingArm({ arms }: Picks, params: SelectionParams): Arm | undefined {
  const peers = new Set(peersIn(arms).map(({ group }) => group));
  const standingOf = ({ group }: Arm): number =>
    8 * Number(isChosen(group, params)) +
    4 * Number(!factsOf(group.runs[0]).origin.baseline) +
    2 * Number(isGrowing(group.runs)) +
    Number(peers.has(group));
  const meritOf = ({ keep }: Arm): number => mean(keep.map(({ merit }) => merit).filter(Number.isFinite));
  return arms.toSorted((a, b) => standingOf(b) - standingOf(a) || meritOf(b) - meritOf(a)).at(0);
}

/** The curves may be about another run, so an answer says why it is about this model. */
function whyThis({ group }: Arm, { arms }: Picks, params: SelectionParams): string | undefined {
  if (arms.length < 2 || isChosen(group, params)) return undefined;
  if (isGrowing(group.runs)) return `${group.name}, which is in training`;
  const peers = arms.filter((arm) => inDomainKeys(arm.group.runs[0]) === inDomainKeys(group.runs[0]));
  const alike = peers.length < arms.length ? ' with its in-domain set' : '';
  return `${group.name}, ${peers.length > 1 ? `whose kept checkpoint scores best of the ${peers.length} models${alike}` : `one of ${arms.length} models`}`;
}

function listSteps(all: readonly number[]): string {
  const steps = [...new Set(all)];
  return steps.length > 4 ? extent(steps).map(stepNumber).join(' to ') : listOf(steps.map(stepNumber), 4);
}

/** "step 500", or "steps 500, 700 and 900". A checkpoint that is gone can't be kept. */
function stepsText(keep: readonly Keep[]): string {
  const steps = keep.flatMap(({ step, bestSaved }) => bestSaved?.step ?? step ?? []);
  const { stepName } = factsOf(keep[0].run);
  return `${new Set(steps).size === 1 ? stepName : stepName.replace(/s?$/, 's')} ${listSteps(steps)}`;
}

function basisOf({ runs, keep }: Arm): string {
  const rule = keep.find(({ step }) => step !== null)?.rule;
  const sets = labelsOf(runs[0].pooled.map(({ info }) => info));
  if (rule === BEST_MEAN.name) return `the best mean score over ${listOf(sets)}`;
  return rule === LAST.name ? 'the last' : `the best score on ${inDomainLabelOf([runs[0].run])}`;
}

function flatText({ group, runs: [{ run, inDomain, ood }] }: Arm): string {
  const infos = [inDomain ?? [], ood].flat().map(({ info }) => info);
  const sets = labelsOf(infos).map((label, at) => `${label} (${run.sets.get(infos[at].set)?.size} examples)`);
  return `No ${factsOf(run).stepName} of ${group.name} is clearly better than another: the scores on ${listOf(sets)} move no more than sampling explains.`;
}

function answerFor(arm: Arm, selection: Picks): string {
  const { group, runs, keep } = arm;
  const steps = stepsText(keep);
  const kept =
    new Set(keep.map(({ step }) => step)).size > 1
      ? `The checkpoints of ${group.name} to keep, one for each seed, are ${steps}`
      : `The checkpoint of ${group.name} to keep is ${steps}`;
  const loss = lossText(keep);
  if (runs.every(isFlat) && !loss) return `${flatText(arm)} ${kept}: ${basisOf(arm)}.`;
  if (keep.some(({ bestSaved }) => bestSaved))
    return `${kept}: ${basisOf(arm)}, of those that are on disk. ${loss}`.trim();
  const doubtful = keep.flatMap(({ lead }) => (lead && lead.points < lead.noise ? lead : []));
  const [points, noise] = (['points', 'noise'] as const).map((part) =>
    mean(doubtful.map((lead) => lead[part])),
  );
  const whose = keep.length > 1 ? `In ${doubtful.length} of ${keep.length} seeds, its` : 'Its';
  const doubt = `${whose} lead over the last checkpoint, ${amountOf(points, 1)}, is within the ${amountOf(noise, 1)} that sets of this size can differ by.`;
  return sentences(`${kept}: ${basisOf(arm)}.`, loss, costText(arm, selection), doubtful.length > 0 && doubt);
}

/** Null where the rule has no pick for some set. */
const averageOf = ({ cells }: RuleScore): number | null =>
  cells.some((cell) => cell.mean === null) ? null : mean(cells.map((cell) => Number(cell.mean)));

function domainBedText({ name, rules, sets }: RuleScores): string {
  const whole = rules.filter((rule) => averageOf(rule) !== null);
  const averages = whole.map(
    (rule) => `${scoreText(averageOf(rule), sets[0].toPoints)}% by the ${rule.name} rule`,
  );
  const labels = sets.map(({ label }) => label);
  return averages.length > 0
    ? `${name} ${sets.length > 1 ? 'averages' : 'scores'} ${listOf(averages)}, on ${listOf(labels, 4)}.`
    : `No rule can pick a model of ${name} for every test domain.`;
}

export function selectionCard(selections: readonly Picks[], params: SelectionParams): Card | Lack {
  for (const selection of selections) {
    const swept = selection.domainBed.find((each) => isChosen(each, params)) ?? selection.domainBed.at(0);
    if (swept)
      return {
        summary: domainBedText(swept),
        nextStep: BY_TRAINING_DOMAINS,
        provisional: isGrowing(swept.runs),
      };
    const arm = leadingArm(selection, params);
    if (!arm || arm.runs[0].run.comparison.ood.length === 0) continue;
    const { group, runs, keep } = arm;
    const one =
      keep.find(({ run }) => run.id === params.run) ?? keep.reduce((a, b) => (b.merit > a.merit ? b : a));
    const kept = `Keep ${stepsText([one])} of ${keep.length > 1 ? one.run.id : group.name}`;
    const loss = lossText([one]);
    const isNoise = runs.every(isFlat) && !loss;
    return {
      about: whyThis(arm, selection, params),
      summary: isNoise
        ? `${kept}: no ${factsOf(one.run).stepName} is clearly better, on sets this small.`
        : `${kept}: ${basisOf(arm)}${one.bestSaved ? ', of those on disk' : ''}. ${loss}`.trim(),
      chart: isNoise ? undefined : regretChart(group.name, runs, selection).at(0),
      nextStep: isNoise ? 'Score more examples.' : nextStepOf(selection),
      selection: { group: group.name },
      provisional: isGrowing(group.runs),
    };
  }
  return { needs: 'OOD scores at several checkpoints' };
}

/** From the folder above the run's on, which is short and tells nothing of the machine. */
function shortPath({ log }: StudyRun, path: string): string {
  return relative(dirname(log.folder), path).replaceAll('\\', '/');
}

function keepTable(keep: readonly Keep[], most: number): Block[] {
  const { stepName } = factsOf(keep[0].run);
  const placeOf = ({ run, step, path, bestSaved, reason }: Keep): string => {
    if (!bestSaved) return path ? shortPath(run, path) : (reason ?? '');
    return `${shortPath(run, bestSaved.path)} (no file is named for the best, ${stepName} ${stepNumber(step)})`;
  };
  const columns: TableColumn<Keep>[] = [
    ['Run', 'text', ({ run }) => run.id],
    [`Keep ${stepName}`, 'number', ({ step, bestSaved }) => stepNumber(bestSaved?.step ?? step)],
  ];
  if (keep.some(placeOf)) columns.push(['Checkpoint', 'text', placeOf]);
  else if (keep.length === 1) return [];
  return [table('The checkpoint to keep for each run, all by one rule.', keep, columns, { most })];
}

/** A column for each set: the rule's score there, and its regret in brackets. */
function scoreColumns({ sets, rules }: RuleScores): TableColumn<RuleScore>[] {
  return sets.map(({ label, toPoints }, at) => {
    const textOf = ({ cells }: RuleScore): string => {
      const { mean: score, se, regret } = cells[at];
      return sentences(
        scoreText(score, toPoints, se),
        regret !== undefined && `(${scoreText(regret, toPoints)})`,
      );
    };
    return [rules[0].cells[at].role === 'in-domain' ? `${label} (in-domain)` : label, 'number', textOf];
  });
}

function ruleBlocks({ group, runs }: Arm, mostSets: number): Block[] {
  const scores = ruleScoresOf(group);
  const [{ cells: all }] = scores.rules;
  const cut = new Set(all.slice(mostSets).map(({ key }) => `best-on:${key}`));
  const caption = sentences(
    `Each rule's score for ${group.name}, with how far that is below the set's best in brackets`,
    `(${runs.length > 1 ? `mean ± standard error over ${runs.length} seeds` : 'one seed'}${areInPoints(runs) ? '; rates in percent' : ''}).`,
    cut.size > 0 && `JSON and CSV have the ${count(cut.size, 'other set')}.`,
  );
  const lostOf = ({ heldOut }: RuleScore): string =>
    scoreText(heldOut && heldOut.regret, areInPoints(runs) ? 1 : null);
  const columns: TableColumn<RuleScore>[] = [
    ['Rule', 'text', ({ label }) => label],
    [
      factsOf(group.runs[0]).stepName,
      'number',
      ({ cells }) => listSteps(cells[0].picks.map(({ step }) => step)),
    ],
    ...scoreColumns(scores).slice(0, mostSets),
    ['Lost on a new shift', 'number', lostOf, 'The mean over the OOD sets that the rule did not use.'],
  ];
  const rules = scores.rules.filter(({ name }) => !cut.has(name));
  const sparse = testSetsOf(runs).filter(({ curves }) => curves.some((curve) => Number.isNaN(curve?.best)));
  const leftOut = runs.reduce((total, run) => total + run.table.rows - run.rows.length, 0);
  const notes = [
    leftOut > 0 &&
      `Left out as untrained, diverged or not scored on every set: ${count(leftOut, 'checkpoint')}.`,
    sparse.length > 0 && `Scored too seldom to choose by: ${listOf(sparse.map(({ label }) => label))}.`,
    ...readingNotes(runs.map((run) => run.table)),
  ];
  return [table(caption, rules, columns), ...remarks(notes)];
}

/** What a reader must know before following the advice. */
function cautionsOf({ group }: Arm, { rule, keep }: Picks): string[] {
  const diverged = keep.flatMap(({ run }) => {
    const { divergence } = factsOf(run);
    return divergence ? `${run.id} diverged at ${stepText(run, divergence.step)}: ${divergence.sign}.` : [];
  });
  if (rule !== BEST_MEAN) return diverged;
  const { sets, rules } = ruleScoresOf(group);
  const { set, role, regret } = rules.find(({ name }) => name === rule.name)?.cells[0] ?? {};
  const cost =
    role !== 'ood' &&
    !!regret &&
    `For ${group.name} it gives up ${amountOf(regret, sets[0].toPoints)} on ${set}.`;
  return [sentences(PICKED_ON_OOD, cost), ...diverged];
}

/** The curves advise the peak of a set that has fallen, which is seldom the step that is kept here. */
function fallText({ keep }: Arm): string | undefined {
  const run = keep.find(({ run, step }) => (factsOf(run).falls.sets.at(0)?.peakStep ?? step) !== step)?.run;
  if (!run) return undefined;
  const [{ column, peakStep }] = factsOf(run).falls.sets;
  const [set] = labelsOf([column.info]);
  return `If only ${set} matters, go by its peak instead: it has fallen since ${stepText(run, peakStep)} in ${run.id}.`;
}

function armBlocks(
  arm: Arm,
  selection: Picks,
  { params, mostRows: most }: PageRequest<SelectionParams>,
): Block[] {
  const { arms, keep } = selection;
  const all = arms.flatMap(({ runs }) => runs);
  const charts = [
    ...regretChart(arm.group.name, arm.runs, selection),
    ...(arms.length > 1 ? regretChart(`all ${count(all.length, 'run')}`, all, selection) : []),
  ];
  const caption = `Each OOD set in turn stands for a new shift: the rule picks a checkpoint without it, and loses this much there against the run's best. Dots are means over the sets, with 95% intervals. The tick marks the rule that was used${arms.length > 1 ? ` for all ${arms.length} models` : ''}.`;
  const hasFigure = charts.length > 0 && !all.every(isFlat);
  const tables =
    most === Infinity ? arms.flatMap((each) => ruleBlocks(each, most)) : ruleBlocks(arm, MOST_SETS);
  const text = qualified(answerFor(arm, selection), isGrowing(arm.group.runs));
  const about = whyThis(arm, selection, params);
  return [
    { kind: 'answer', text, nextStep: nextStepOf(selection) },
    ...remarks([about && `This is about ${about}.`, fallText(arm)]),
    ...(hasFigure ? [{ kind: 'figure', name: 'checkpoint', caption, charts } as const] : []),
    ...keepTable([...new Set([...arm.keep, ...keep])], most),
    ...remarks(cautionsOf(arm, selection)),
    ...details('Every rule on every set', tables),
  ];
}

function domainBedBlocks(swept: RuleScores, most: number): Block[] {
  const { name, runs, rules, sets } = swept;
  const [{ toPoints }] = sets;
  const picks = rules.flatMap(({ label, cells }) =>
    cells.flatMap(({ set, picks: some }) => some.map((pick) => ({ label, set, ...pick }))),
  );
  const columns: TableColumn<(typeof picks)[number]>[] = [
    ['Rule', 'text', ({ label }) => label],
    ['Test domain', 'text', ({ set }) => set],
    ['Run', 'text', ({ run }) => run],
    ['Step', 'number', ({ step }) => stepNumber(step)],
    ['Score', 'number', ({ score = null }) => scoreText(score, toPoints)],
  ];
  if (picks.some(({ path }) => path))
    columns.push(['Checkpoint', 'text', ({ path }) => (path ? shortPath(runs[0], path) : '')]);
  const caption = `The score on each held-out domain for ${name}, by selection rule (in percent, mean ± standard error over trial seeds, as DomainBed prints it; the results table gives the larger sd). The oracle peeks at the test domain, but only at each run's last step, so it can score lower.`;
  const lacks = rules.map(({ label, cells }) => {
    const empty = cells.find((cell) => cell.mean === null);
    return empty && `${label} has empty cells. ${empty.reason}`;
  });
  return [
    { kind: 'answer', text: qualified(domainBedText(swept), isGrowing(runs)), nextStep: BY_TRAINING_DOMAINS },
    table(caption, rules, [
      ['Rule', 'text', ({ label }) => label],
      ...scoreColumns(swept),
      ['Average', 'number', (rule) => scoreText(averageOf(rule), toPoints)],
    ]),
    ...remarks(lacks),
    ...details('Each pick', [table('The run and step picked in each trial.', picks, columns, { most })]),
  ];
}

export function presentSelection(
  selections: readonly Picks[],
  request: PageRequest<SelectionParams>,
): Block[] {
  const answered = selections.filter(({ arms, domainBed }) => arms.length + domainBed.length > 0);
  if (answered.length === 0) {
    const reasons = selections.flatMap(({ keep }) =>
      keep.flatMap(({ run, reason }) => (reason ? `${run.id}: ${reason}` : [])),
    );
    if (reasons.length === 0) return [{ kind: 'answer', text: NO_CHOICE, nextStep: moreCheckpoints(false) }];
    return [{ kind: 'answer', text: 'No checkpoint can be recommended.' }, ...remarks(reasons)];
  }
  return answered.flatMap((selection) => {
    const arm = leadingArm(selection, request.params);
    return [
      ...(answered.length > 1 ? [{ kind: 'heading', text: selection.name } as const] : []),
      ...selection.domainBed.flatMap((swept) => domainBedBlocks(swept, request.mostRows)),
      ...(arm ? armBlocks(arm, selection, request) : []),
    ];
  });
}
