import { expect, it } from 'vitest';
import { UNWATCHED } from '../../../src/analyses/analysis';
import { measureFindings } from '../../../src/analyses/measures/findings';
import { makeStudy } from '../../support/runs';
import { accuracies, simulatedSweep } from './simulated';

const findingsIn = (runs, options = {}) => measureFindings(makeStudy(runs, options), UNWATCHED);
const forty = (value) =>
  Object.fromEntries(Array.from({ length: 40 }, (_, at) => [`measure/m${at}`, value(at)]));

it('finds a planted reversal among 40 measures of noise', () => {
  const runs = simulatedSweep('planted', (traits) => ({
    ...accuracies(traits),
    ...forty(traits.noise),
    'measure/sharpness': traits.a + 0.5 * traits.noise(),
  }));
  expect(findingsIn(runs)).toMatchObject([
    {
      code: 'measure-reverses',
      message: expect.stringMatching(
        /one way on the IID gap \(τ = \+.*opposite way on the sketch gap \(τ = −/,
      ),
      evidence: { keys: ['measure/sharpness'], destination: { selection: { target: 'gap/sketch' } } },
    },
  ]);
});

it('raises a reversal in at most 6% of sweeps of pure noise', () => {
  // The hardest case: the two gaps run opposite ways, and the seeds of a configuration share their noise.
  const raised = Array.from({ length: 100 }, (_, sweep) => {
    const shared: Record<string, number>[] = [];
    const runs = simulatedSweep(
      `noise ${sweep}`,
      (traits) => {
        const own = (shared[traits.configuration] ??= forty(traits.noise));
        return { ...accuracies(traits), ...forty((at) => own[`measure/m${at}`] + 0.2 * traits.noise()) };
      },
      { configurations: 24 },
    );
    return findingsIn(runs).some(({ code }) => code === 'measure-reverses');
  });
  expect(raised.filter(Boolean).length).toBeLessThanOrEqual(6);
});

it('calls a measure IID-only just when the intervals rule out a link under shift', () => {
  const columns = ({ a, b, noise }) => ({
    train_acc: 0.99,
    val_acc: 0.9 - 0.02 * a,
    sketch_acc: 0.5 + 0.04 * b,
    'measure/norm': a + 0.3 * noise(),
  });
  const codes = (configurations) =>
    findingsIn(simulatedSweep('iid only', columns, { configurations, seeds: 1 })).map(({ code }) => code);
  expect(codes(300)).toEqual(['measure-iid-only']);
  expect(codes(10)).toEqual([]);
});

it('folds many reversals, and keeps every key', () => {
  const runs = simulatedSweep('many', (traits) => ({
    ...accuracies(traits),
    ...forty(() => traits.a + 0.2 * traits.noise()),
  }));
  expect(findingsIn(runs).map(({ evidence }) => evidence.keys.length)).toEqual([1, 1, 38]);
});

it('is silent without a shift, and when the study file has a misspelt condition', () => {
  const plain = simulatedSweep('plain', ({ a }) => ({
    train_acc: 0.99,
    val_acc: 0.9 - a / 50,
    sharpness: a,
  }));
  const shifted = simulatedSweep('plain', (traits) => ({ ...accuracies(traits), sharpness: traits.a }));
  expect(findingsIn(plain)).toEqual([]);
  expect(findingsIn(shifted)).toHaveLength(1);
  expect(findingsIn(shifted, { yaml: 'measures: {where: widht=1}' })).toEqual([]);
});
