import { type ControlOptions, fitSet, prepareControl } from '../../src/stats/partial/fit';
import { correlatePair, type Evidence, fragilityOf, testPair } from '../../src/stats/partial/pair';
import { type Scenario, seededRandom, simulateRun } from '../bench/calibration/simulate';

/** A made-up run given by formulas, so that the same numbers can be typed into Python. */
export const steps = Array.from({ length: 40 }, (_, i) => i);
export const x = steps.map((i) => 0.9 - 0.4 * Math.exp(-i / 10) + 0.01 * Math.sin(i * i));
export const a = steps.map((i) => x[i] ** 2 + 0.02 * Math.sin(3 * i * i + 1));
export const b = steps.map(
  (i) => Math.sin(6 * x[i]) / 5 + 0.02 * Math.sin(3 * i * i + 1) + 0.02 * Math.cos(5 * i * i),
);

export function controlOf(values: number[], options: Partial<ControlOptions> = {}) {
  return prepareControl(Float64Array.from(values), {
    regressor: 'gam',
    method: 'pearson',
    rows: 'checkpoints',
    ...options,
  });
}

export function pairOf(
  run: { x: number[]; a: number[]; b: number[] },
  options: Partial<ControlOptions> = {},
) {
  const control = controlOf(run.x, options);
  return correlatePair(fitSet(control, run.a), fitSet(control, run.b));
}

export const tested = (evidence: Evidence) => ({
  ...evidence,
  ...testPair(evidence),
  fragile: fragilityOf(evidence),
});

export function estimateOf(...args: Parameters<typeof pairOf>) {
  const pair = pairOf(...args);
  if ('problem' in pair) throw new Error(`Undefined: ${pair.problem}`);
  return tested(pair);
}

export function simulated(scenario: Scenario, seed: number | string = 0) {
  return simulateRun(scenario, seededRandom(`test ${seed}`));
}

/** An estimate whose readings all coincide, so that textbook formulas apply to it. */
export function plainEstimate(z: number, error: number, leak = 0): Evidence {
  const partial = Math.tanh(z);
  return {
    ...{ n: 100, nEff: error ** -2, raw: 0.9, partial, error, cleaned: partial, otherCurve: partial },
    ...{ testZ: z, testError: error, leak, df: 200, carry: { z, variance: error ** 2, seedVariance: 0 } },
  };
}
