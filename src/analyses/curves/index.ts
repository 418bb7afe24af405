import { ALPHA, benjaminiHochberg } from '../../stats/distributions';
import type { FallingSet } from '../../study/facts/falling';
import { factsOf } from '../../study/facts/runFacts';
import { guessBaseline } from '../../study/groups';
import { rowsWith, signOf, type ScoreColumn } from '../../study/scores/columns';
import { checkpointTable } from '../../study/scores/scoreTable';
import { inDomainKeys, inDomainLabelOf, labelsOf } from '../../study/setLabels';
import type { Study, StudyRun, Group } from '../../study/study';
import { scoreText } from '../../text/numbers';
import { count, listOf, sentences } from '../../text/phrases';
import type { Analysis, Card, Lack, Request } from '../analysis';
import { backedBy, type Finding } from '../finding';
import { pointsIn, scoreName } from '../shared/axes';
import { RuleTable, stepText, seedsOf, moreCheckpoints } from '../shared/checkpointRule';
import { contrasterOf, sampleOf } from '../shared/samples';
import { nameOf, resolveSubject, nounFor, type Subject } from '../shared/subject';

function setLabel(run: StudyRun, { info }: ScoreColumn): string {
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
function healthOf(run: StudyRun, seeds: readonly StudyRun[]): Health {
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
  const place = saved?.replace(run.log.folder, '').replace(/^[\\/]/, '');
  const kept = saved
    ? `keep ${place}, the last checkpoint saved before the fall`
    : `keep a checkpoint from near ${stepText(run, worst.peakStep)}, if you saved one`;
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
  const nextStep = run.growing
    ? 'Nothing for now. A fall will show here.'
    : '"What to keep" (ood-lens select) names the checkpoint to keep.';
  return { summary: `No set has clearly fallen from its peak, up to ${last}.`, nextStep };
}

/** One for a group. A lone finished seed may have wandered, so it takes most seeds, or a run in training, to warn. */
function fallFindings(group: Group): Finding | [] {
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
    about: setLabel(run, factsOf(run).falls.sets[0].column),
    message: `In ${nameOf({ group, runs: [run] })}, ${summary}`,
    nextStep,
    ...backedBy([run, ...fallen], 'curves', { groups: [group.name], keys, selection: { run: run.id } }),
  };
}

/** Other models lend their seeds' variance, as in the results table. More than this would add nothing. */
const MOST_LENDERS = 10;

function scoredSteps(run: StudyRun): number[] {
  const { steps, sets } = checkpointTable(run);
  return [...sets.values()].slice(0, 1).flatMap((column) => rowsWith(column).map((row) => steps[row]));
}

/** How a run stands against the baseline, at the last step at which both were scored. Undefined with no baseline. */
function standingOf(run: StudyRun, { groups }: Study): string | undefined {
  const rivals = groups.filter(
    ({ runs: [first] }) => first.checkpoints > 1 && inDomainKeys(first) === inDomainKeys(run),
  );
  const baseline = rivals[guessBaseline(rivals.map(({ name }) => name))];
  if (
    !baseline ||
    baseline.runs.includes(run) ||
    factsOf(baseline.runs[0]).stepName !== factsOf(run).stepName
  )
    return undefined;
  const theirs = new Set(baseline.runs.flatMap(scoredSteps));
  const step = scoredSteps(run).findLast((each) => theirs.has(each));
  if (step === undefined)
    return `${baseline.name} was scored at other steps, so it can't be set beside this run.`;

  const lenders = rivals
    .filter((group) => group !== baseline)
    .map(({ runs }) => runs.filter((other) => other !== run))
    .filter(({ length }) => length > 1)
    .slice(0, MOST_LENDERS);
  const table = new RuleTable(
    [[run], baseline.runs, ...lenders].map((runs) => ({ name: '', runs, rule: step })),
  );
  const seeds = seedsOf(table);
  const gaps = [...run.comparison.inDomain.slice(0, 1), ...run.comparison.ood].flatMap((info) => {
    const column = table.column(info);
    const samples = seeds.map(({ rows }) => sampleOf(table, rows, column));
    const [own, other] = samples;
    if (!own || !other) return [];
    const { difference, p } = contrasterOf(samples.flatMap((sample) => sample ?? []))(own, other);
    const [name, lead] = [setLabel(run, column), signOf(info) * difference];
    const size = scoreText(Math.abs(lead), pointsIn(column));
    const text =
      Number(size) === 0
        ? `level on ${name}`
        : `${size}${column.fullScale ? ' points' : ''} ${lead > 0 ? 'ahead' : 'behind'} on ${name}`;
    return { name, lead, text, p, isOod: info.role === 'ood' };
  });
  const ood = gaps.filter(({ isOod }) => isOod).sort((a, b) => b.lead - a.lead);
  if (ood.length === 0) return undefined;
  const told = new Set([...gaps.filter(({ isOod }) => !isOod), ood[0], ood[ood.length - 1]]);
  const ends = ood.length > 2 ? ` (its best and worst of ${count(ood.length, 'OOD set')})` : '';

  const tested = gaps.flatMap(({ name, p }) => (p === null ? [] : { name, p }));
  const rates = benjaminiHochberg(tested.map(({ p }) => p));
  const clear = tested.filter((_, at) => rates[at] < ALPHA).map(({ name }) => name);
  const verdict =
    clear.length > 0
      ? `The difference is clear on ${listOf(clear)}.`
      : 'From one run, these differences may be chance.';
  return `Against ${baseline.name} at ${stepText(run, step)}, this run is ${listOf([...told].map(({ text }) => text))}${ends}. ${verdict}`;
}

function cardOf({ study, params }: Request<Subject>): Card | Lack {
  const hasCurves = study.runs.some(({ checkpoints }) => checkpoints > 1);
  const subject = hasCurves ? resolveSubject(study, params) : null;
  if (!subject || subject.lead.checkpoints < 2 || subject.lead.comparison.ood.length === 0)
    return { needs: 'OOD sets scored during training' };
  const { lead, group } = subject;
  const { length: others } = (subject.isChosen ? subject.runs : study.runs).filter(
    (run) => run !== lead && factsOf(run).falls.sets.length > 0,
  );
  const isWarning = factsOf(lead).falls.sets.length > 0;
  const { length: all } = study.runs;
  return {
    ...healthOf(lead, group.runs),
    aside: sentences(
      // Other answers are about the best model, so this one must say why it is about this run.
      !subject.isChosen && all > 1 && `Of the ${count(all, 'run')}, this is ${subject.why}.`,
      standingOf(lead, study),
      others > 0 && !isWarning && `A set has fallen in ${count(others, 'other run')}.`,
    ),
    about: nameOf({ group, runs: [lead] }),
    isWarning,
    curvesOf: lead.id,
    provisional: lead.growing,
  };
}

const hasFall = ({ runs }: Study): boolean => runs.some((run) => factsOf(run).falls.sets.length > 0);

/** The panel draws the curves themselves, under this page's blocks. */
export const CURVES: Analysis<Subject, Request<Subject>> = {
  id: 'curves',
  isOfEachRun: true,
  tab: 'Curves',
  title: 'Curves',
  question: 'Is anything going wrong in training?',
  compute: (request) => request,
  findings: ({ study }) => (hasFall(study) ? study.groups.flatMap(fallFindings) : []),
  card: cardOf,
  hasPage: ({ runs }) => runs.some(({ checkpoints }) => checkpoints > 1),
  hasNews: ({ study }) => hasFall(study),
  present(request) {
    const card = cardOf(request);
    if ('needs' in card) return [];
    const { about, summary, nextStep, aside } = card;
    const answer = { kind: 'answer', text: `${about}: ${summary}`, nextStep } as const;
    return aside ? [answer, { kind: 'paragraph', text: aside }] : [answer];
  },
  method: () =>
    'A set counts as falling when the mean of a run’s last fifth of checkpoints lies below its best earlier such mean by 2 points (5% for a score that is no rate) and by 3.5 standard errors of the run’s jitter, and the in-domain score does not.',
};
