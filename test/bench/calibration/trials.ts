import { UNWATCHED } from '../../../src/analyses/analysis';
import { CORRELATE } from '../../../src/analyses/correlate';
import { carryOver, DEFAULT_BAR, priorOf, shrunk } from '../../../src/stats/carryOver';
import { judgeClaim } from '../../../src/stats/claimRule';
import { ALPHA, twoSidedP } from '../../../src/stats/distributions';
import {
  allowingForTrend,
  compareModels,
  type MatchedDifference,
  type NoDifference,
  steepestTrend,
} from '../../../src/stats/modelDifference';
import { moderatedVariance, summarise } from '../../../src/stats/meanDifference';
import { type ControlOptions, fitSet, prepareControl } from '../../../src/stats/partial/fit';
import {
  correlatePair,
  type Evidence,
  fragilityOf,
  poolEvidence,
  testHeterogeneity,
  testPair,
  verdictOf,
} from '../../../src/stats/partial/pair';
import { mean } from '../../../src/stats/vectors';
import { studyOf } from '../../analyses/simulated';
import { makeRun } from '../../support/runs';
import { type Random, type Scenario, simulateRun, simulateTable, type TableScenario } from './simulate';

/** One simulated study. Each field is an event, and the benchmark counts how often it happens where it can. */
export type Trial = (random: Random) => Record<string, boolean>;

export function ratesOf(trial: Trial, random: Random, repeats: number): Record<string, number> {
  const outcomes = Array.from({ length: repeats }, () => trial(random));
  const rate = (event: string) =>
    outcomes.filter((outcome) => outcome[event]).length /
    outcomes.filter((outcome) => event in outcome).length;
  return Object.fromEntries([...new Set(outcomes.flatMap(Object.keys))].map((event) => [event, rate(event)]));
}

export type PairScenario = Scenario &
  TableScenario &
  Partial<ControlOptions> & {
    seeds?: number;
    /** How far each seed's own rho may lie from the group's. */
    rhoSpread?: number;
  };

function estimate(scenario: PairScenario, random: Random): Evidence {
  const options: ControlOptions = { regressor: 'gam', method: 'pearson', rows: 'checkpoints', ...scenario };
  const runs = Array.from({ length: scenario.seeds ?? 1 }, () => {
    const rho =
      (scenario.rho ?? 0) + (scenario.rhoSpread ? scenario.rhoSpread * (2 * random.uniform() - 1) : 0);
    const { x, a, b } = (options.rows === 'models' ? simulateTable : simulateRun)(
      { ...scenario, rho },
      random,
    );
    const { copies } = scenario;
    const clusters = copies ? x.map((_, row) => Math.floor(row / copies)) : undefined;
    const control = prepareControl(Float64Array.from(x), { ...options, clusters });
    const pair = correlatePair(fitSet(control, a), fitSet(control, b));
    if ('problem' in pair) throw new Error(`A simulated pair was undefined: ${pair.problem}`);
    return pair;
  });
  return poolEvidence(runs);
}

export function pairTrial(scenario: PairScenario): Trial {
  const { rho = 0, method = 'pearson' } = scenario;
  // What each coefficient comes to for normal noise with correlation rho.
  const truth = {
    pearson: rho,
    spearman: (6 / Math.PI) * Math.asin(rho / 2),
    kendall: (2 / Math.PI) * Math.asin(rho),
  }[method];
  return (random) => {
    const pair = estimate(scenario, random);
    const test = testPair(pair);
    const verdict = verdictOf(pair.partial, test.ci, test.p);
    const counts = (sign: number) => rho === 0 || sign === Math.sign(rho);
    const { ci, answer } = carryOver(shrunk(pair.carry, priorOf([pair.carry])), DEFAULT_BAR);
    const chance = 0.5 + Math.asin(rho) / Math.PI;
    return {
      wrongAnswer: answer === (chance < DEFAULT_BAR ? 'yes' : 'no'),
      // The chance is about logged scores, so with a noisy in-domain score rho is not its truth.
      ...(!scenario.idNoise && { chanceCovered: ci[0] <= chance && chance <= ci[1] }),
      verdict: (verdict === 'agree' && counts(1)) || (verdict === 'conflict' && counts(-1)),
      textbook: textbookP(pair, method) < ALPHA && counts(Math.sign(pair.partial)),
      covered: test.ci[0] <= truth && truth <= test.ci[1],
      fragile: fragilityOf(pair) !== undefined,
      unrelated: verdict === 'unrelated',
    };
  };
}

/** The usual test of a partial correlation, which takes all rows as independent. */
function textbookP({ partial, n }: Evidence, method: string): number {
  if (method === 'kendall') return twoSidedP(partial * Math.sqrt((9 * n * (n - 1)) / (4 * n + 10)), 1e4);
  return twoSidedP(partial * Math.sqrt((n - 3) / (1 - partial ** 2)), n - 3);
}

/** One group for each rho. */
export function heterogeneityTrial(scenario: PairScenario, rhos: number[]): Trial {
  return (random) => {
    const result = testHeterogeneity(rhos.map((rho) => estimate({ ...scenario, rho }, random)));
    return { differ: result.p < ALPHA };
  };
}

/**
 * The product's whole answer for one group a correlation, of seeds with `sets` OOD sets. Only the first two are linked.
 * A flip is `found` when it is reported for those two.
 */
export function findingsTrial(scenario: Scenario & { seeds: number; sets: number }, rhos: number[]): Trial {
  return (random) => {
    const runs = rhos.flatMap((rho, lr) =>
      Array.from({ length: scenario.seeds }, (_, seed) => {
        const { x, a, b } = simulateRun({ ...scenario, rho }, random);
        const more = Array.from({ length: scenario.sets - 2 }, (_, set) => [
          `other${set}_acc`,
          x.map((score) => 0.7 * score + 0.02 * random.normal()),
        ]);
        const scores = { val_acc: x, a_acc: a, b_acc: b, ...Object.fromEntries(more) };
        return makeRun(`lr${lr}-seed${seed}`, scores, { hparams: { lr, seed } });
      }),
    );
    const request = { study: studyOf(runs), task: UNWATCHED, params: {} };
    const findings = CORRELATE.findings!(request);
    const flip = findings.find(({ code }) => code === 'sign-flips-across-models');
    return {
      warning: findings.some(({ severity }) => severity === 'warning'),
      flip: flip !== undefined,
      found: flip?.message.startsWith('a and b') ?? false,
    };
  };
}

export interface ClaimScenario {
  seeds: [number, number];
  /** How much better A truly is in-domain. Each set follows that with a slope of 1. */
  lead?: number;
  /** How much better A truly is on each set besides. The claim goes by the first. */
  gains?: number[];
  /** How many times as much A's seeds scatter as B's. */
  scatter?: number;
}

function claimEvents(perSet: (MatchedDifference | NoDifference)[], gain: number): Record<string, boolean> {
  const { verdict } = judgeClaim(perSet.map((set) => ('reason' in set ? null : set)));
  const [first] = perSet;
  return {
    supported: verdict === 'supported',
    contradicted: verdict === 'contradicted',
    either: verdict !== 'unsupported',
    ...('ci' in first && { covered: first.ci[0] <= gain && gain <= first.ci[1] }),
  };
}

/** Two methods' finished seeds, as `claim` compares them. */
export function claimTrial({ seeds, lead = 0, gains = [0, 0, 0, 0], scatter = 1 }: ClaimScenario): Trial {
  return ({ normal }) => {
    const levels = seeds.map((count, side) =>
      Array.from({ length: count }, () => 0.8 + (side === 0 ? lead : 0) + 0.003 * normal()),
    );
    const perSet = gains.map((gain) => {
      const [a, b] = levels.map((side, at) =>
        side.map((x) => ({
          x: x + 0.002 * normal(),
          y: x - 0.2 + (at === 0 ? gain + 0.01 * scatter * normal() : 0.01 * normal()),
        })),
      );
      const [ofA, ofB] = [a, b].map((side) => summarise(side.map(({ y }) => y)));
      const apart = mean(a.map(({ x }) => x)) - mean(b.map(({ x }) => x));
      const error = moderatedVariance(ofA, ofB, { variance: 0, df: 0 })!;
      const explained = steepestTrend([...a, ...b], { x: 'probit', y: 'probit' }) * apart;
      return { difference: ofA.mean - ofB.mean, ...allowingForTrend(ofA.mean - ofB.mean, error, explained) };
    });
    return claimEvents(perSet, gains[0]);
  };
}

/** Two models of a table, against the line through the rest. The claim's four sets come in two alike pairs. */
export function modelClaimTrial(scenario: TableScenario, gain = 0): Trial {
  return (random) => {
    const tables = [simulateTable(scenario, random), simulateTable(scenario, random)];
    const perSet = tables.flatMap(({ x, a, b }) =>
      [a, b].map((y) => {
        const [first, second, ...others] = x.map((at, i) => ({ x: at, y: y[i] + (i === 0 ? gain : 0) }));
        return compareModels([first], [second], others, { x: 'probit', y: 'probit' });
      }),
    );
    return claimEvents(perSet, gain);
  };
}
