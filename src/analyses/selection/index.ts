import { bucketsOf } from '../../buckets';
import type { Estimate } from '../../page/report';
import { factsOf } from '../../study/facts/runFacts';
import type { Analysis, Request } from '../analysis';
import { selectionFindings } from './findings';
import { isFlat, selectionsOf, lossesOf, type Picks } from './keep';
import { NO_CHOICE, presentSelection, selectionCard, type SelectionParams } from './present';
import { areInPoints, BEST_IN_DOMAIN, BEST_MEAN, ruleScoresOf, type RuleScores } from './rules';

function keepJson({ arms, keep }: Picks): object[] {
  const armOf = new Map(arms.flatMap((arm) => arm.group.runs.map((run) => [run, arm])));
  return keep.map((kept) => {
    const { run, step, rule, path, bestSaved, lead, reason } = kept;
    const arm = armOf.get(run);
    const heldOut = arm && ruleScoresOf(arm.group).rules.find(({ name }) => name === rule)?.heldOut;
    return {
      ...{ run: run.id, step, rule, path, bestSaved, lead },
      isFlat: arm?.runs.some((each) => each.run === run && isFlat(each)) ?? false,
      expectedRegret: heldOut?.regret ?? null,
      unit: heldOut ? (areInPoints(arm.runs) ? 'points' : 'logged') : undefined,
      losses: arm ? lossesOf(kept) : [],
      divergedAt: factsOf(run).divergence?.step,
      falling: factsOf(run).falls.sets.map(({ column, peakStep, fall }) => ({
        set: column.info.set,
        peakStep,
        fall,
      })),
      reason: reason ?? (heldOut ? undefined : 'There is no OOD set to hold out and test the choice on.'),
    };
  });
}

/** Every rule of every model. */
function rulesOf({ domainBed, arms }: Picks): (RuleScores['rules'][number] & { group: string })[] {
  const all = [...domainBed, ...arms.map(({ group }) => ruleScoresOf(group))];
  return all.flatMap(({ name: group, rules }) => rules.map((rule) => ({ ...rule, group })));
}

function selectionJson(selections: Picks[], { study }: Request<SelectionParams>): object {
  const rules = [...bucketsOf(selections.flatMap(rulesOf), ({ name }) => name)].map(([name, some]) => ({
    name,
    cells: some.flatMap(({ group, cells }) => cells.map((cell) => ({ group, ...cell }))),
    heldOut: some.flatMap(({ group, heldOut }) =>
      heldOut ? { group, regret: heldOut.regret, sets: heldOut.sets } : [],
    ),
  }));
  const reason = rules.length > 0 ? undefined : NO_CHOICE;
  return { keep: selections.flatMap(keepJson), rules, reason, findings: selectionFindings(study) };
}

function estimatesOf(selection: Picks): Estimate[] {
  const arms = selection.arms.filter(({ runs }) => runs[0].run.comparison.ood.length > 0);
  const ofRules = rulesOf({ ...selection, arms }).flatMap(({ group, name: item, cells, heldOut }) => {
    const scores = cells.flatMap(({ key, mean, se, regret, regretSe, picks, ...cell }) => {
      const common = { set: key ?? cell.set, n: cell.seeds ?? picks.length };
      const score = { ...common, statistic: 'score', estimate: mean, se };
      if (!key) return { ...score, note: cell.reason };
      return [score, { ...common, statistic: 'regret', estimate: regret, se: regretSe }];
    });
    // DomainBed's rules pick a step for each test domain, which only the JSON has room for.
    const picks = cells[0].key ? cells[0].picks : [];
    const steps = picks.map(({ run, step }) => ({ statistic: 'step', estimate: step, note: run }));
    const { regret: estimate, ci, sets: n } = heldOut ?? {};
    const regret = heldOut ? [{ statistic: 'held_out_regret', estimate, ci, n }] : [];
    return [...scores, ...steps, ...regret].map((row) => ({ group, item, ...row }));
  });
  const kept = arms.flatMap(({ group, keep }) =>
    keep.map(({ run, step, rule }) => ({
      group: group.name,
      item: rule ?? '',
      statistic: 'keep',
      estimate: step,
      note: run.id,
    })),
  );
  return [...ofRules, ...kept].map((row) => ({ analysis: 'selection', ...row }));
}

function methodOf({ domainBed, arms, rule }: Picks): string[] {
  const runs = arms.flatMap((arm) => arm.runs);
  const best = rule === BEST_MEAN ? 'mean OOD' : rule === BEST_IN_DOMAIN ? 'in-domain' : null;
  const picked = best ? `the checkpoint with the best ${best} score` : 'the last checkpoint';
  return [
    domainBed.length > 0 &&
      'DomainBed sweeps were read with the three selection rules of Gulrajani and Lopez-Paz (2021). Their scores are means over trial seeds, and the error is the population standard deviation over √n.',
    runs.length > 0 &&
      `In each run, ${picked} was kept, among those after learning began and before any divergence.`,
    runs.some(({ pooled }) => pooled.length > 0) &&
      'A pick’s regret on a set is how far it falls short of that run’s best checkpoint there. To estimate it on an untested shift, each OOD set was held out from the rule in turn.',
    runs.some(isFlat) &&
      'Whether any step differs was tested against the binomial noise of the sets’ sizes, by a χ² test.',
  ].filter((sentence) => sentence !== false);
}

export const SELECTION: Analysis<SelectionParams, Picks[]> = {
  id: 'selection',
  isOfEachRun: true,
  tab: 'What to keep',
  title: 'Checkpoint',
  question: 'Which checkpoint should I keep?',
  command: {
    name: 'select',
    description: 'recommend a checkpoint for each run, and show what each selection rule costs',
    settings: 'grouping',
  },
  compute: ({ study, task }) => selectionsOf(study, task),
  findings: ({ study }) => selectionFindings(study),
  card: (selections, { params }) => selectionCard(selections, params),
  present: (selections, request) => presentSelection(selections, request),
  json: selectionJson,
  estimates: (selections) => selections.flatMap(estimatesOf),
  method: (selections) => [...new Set(selections.flatMap(methodOf))].join(' '),
};
