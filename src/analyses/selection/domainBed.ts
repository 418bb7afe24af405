import { bucketsOf } from '../../buckets';
import { mean, squaresAboutMean } from '../../stats/vectors';
import { factsOf } from '../../study/facts/runFacts';
import { byNumber, type SearchRun } from '../../study/facts/search';
import { bestRow } from '../../study/scores/columns';
import { checkpointTable } from '../../study/scores/scoreTable';
import { algorithmsOf, searchRunsIn, trialsOf, type Trial } from '../../study/searches';
import type { KeyInfo, StudyRun } from '../../study/study';
import type { RuleCell, RuleScores } from './rules';

interface DomainBedRule {
  name: string;
  label: string;
  /** Why it may have nothing to pick. */
  needs: string;
  /** The validation score of each step of a run that holds out the test domain alone. NaN is never picked. */
  meritIn(run: Trial[number], trial: Trial): (step: number) => number;
}

function keyOf(run: SearchRun, domain: string, split: 'in' | 'out'): KeyInfo | undefined {
  const name = run.keyOf(domain, split);
  return run.source.keys.find(({ key }) => key === name);
}

function scoreAt(run: SearchRun | undefined, domain: string, split: 'in' | 'out', step: number): number {
  const info = run && keyOf(run, domain, split);
  if (!info) return NaN;
  const table = checkpointTable(run.source);
  return table.column(info).values[table.steps.indexOf(step)] ?? NaN;
}

const trainingDomainsOf = ({ domains, heldOut }: SearchRun): string[] =>
  domains.filter((domain) => !heldOut.includes(domain));

/** The rules of Gulrajani and Lopez-Paz, "In Search of Lost Domain Generalization" (2021). */
const RULES: readonly DomainBedRule[] = [
  {
    name: 'training-domain',
    label: 'Training-domain validation',
    needs: 'It needs the "out" score of every training domain at one step.',
    meritIn: (run) => (step) => mean(trainingDomainsOf(run).map((other) => scoreAt(run, other, 'out', step))),
  },
  {
    name: 'leave-one-out',
    label: 'Leave-one-domain-out',
    needs: 'For each training domain, it needs a run that holds out both that domain and the test domain.',
    meritIn(run, trial) {
      const siblings = trial.filter(
        ({ configuration, heldOut }) =>
          configuration === run.configuration && heldOut.length === 2 && heldOut.includes(run.heldOut[0]),
      );
      const foldOf = (other: string): SearchRun | undefined =>
        siblings.find(({ heldOut }) => heldOut.includes(other));
      return (step) => mean(trainingDomainsOf(run).map((other) => scoreAt(foldOf(other), other, 'in', step)));
    },
  },
  {
    name: 'oracle',
    label: 'Test-domain validation (oracle)',
    needs: 'It needs the "out" score of the test domain at the last step.',
    meritIn: (run) => (step) =>
      step === checkpointTable(run.source).steps.at(-1) ? scoreAt(run, run.heldOut[0], 'out', step) : NaN,
  },
];

function pickIn(trial: Trial, domain: string, rule: DomainBedRule): RuleCell['picks'] {
  const offers = trial
    .filter(({ heldOut }) => heldOut.length === 1 && heldOut[0] === domain)
    .flatMap((run) => {
      const meritAt = rule.meritIn(run, trial);
      return Array.from(checkpointTable(run.source).steps, (step) => {
        return { source: run.source, step, merit: meritAt(step), score: scoreAt(run, domain, 'in', step) };
      });
    })
    .filter(({ score }) => Number.isFinite(score));
  const best = bestRow([...offers.keys()], (at) => offers[at].merit);
  if (best === undefined) return [];
  const { source, step, score } = offers[best];
  return [{ run: source.id, step, score, path: factsOf(source).savedPaths.get(step) ?? null }];
}

function cellOf(tested: SearchRun, trials: readonly Trial[], rule: DomainBedRule): RuleCell {
  const [domain] = tested.heldOut;
  const set = keyOf(tested, domain, 'in')?.set ?? domain;
  const picks = trials.flatMap((trial) => pickIn(trial, domain, rule));
  const scores = picks.map(({ score }) => Number(score));
  // The population standard deviation over √n, as DomainBed prints it.
  if (scores.length > 1)
    return { set, mean: mean(scores), se: Math.sqrt(squaresAboutMean(scores)) / scores.length, picks };
  const reason = scores.length === 0 ? rule.needs : 'One trial has no standard error.';
  return { set, mean: scores.at(0) ?? null, se: null, reason, picks };
}

/** Each rule's score on each test domain, for every algorithm and data set that DomainBed ran. */
export function domainBedScores(all: readonly StudyRun[]): RuleScores[] {
  const tables = algorithmsOf(all, ['algorithm', 'dataset']).flatMap(({ name, runs }) => {
    const single = searchRunsIn(runs).filter(({ heldOut }) => heldOut.length === 1);
    const tested = [...bucketsOf(single, ({ heldOut }) => heldOut[0])].sort(([a], [b]) => byNumber(a, b));
    if (tested.length === 0) return [];
    const trials = trialsOf(runs);
    const rules = RULES.map((rule) => {
      const cells = tested.map(([, [run]]) => cellOf(run, trials, rule));
      return { name: rule.name, label: rule.label, cells, heldOut: null };
    });
    const toPoints = rules.some(({ cells }) => cells.some((cell) => Number(cell.mean) > 1)) ? 1 : 100;
    const sets = rules[0].cells.map(({ set }) => ({ label: set, toPoints }));
    return { name, runs, sets, rules };
  });
  // The first one leads the answer, so it must not be one that lacks a test domain.
  return tables.sort((a, b) => b.sets.length - a.sets.length);
}
