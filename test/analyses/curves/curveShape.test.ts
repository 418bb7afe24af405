import { expect, test } from 'vitest';
import { acrossSeeds, smooth, thinCurve } from '../../../src/analyses/curves/curveShape';

const series = (steps, values) => ({ steps: Float64Array.from(steps), values: Float64Array.from(values) });

test('smooths as Series([1, 2, nan, 4]).ewm(alpha=0.5, ignore_na=True).mean() does, but leaves the gap', () => {
  const { values } = smooth(series([0, 1, 2, 3], [1, 2, NaN, 4]), 0.5);
  expect([...values]).toEqual([1, 5 / 3, NaN, 3]);
});

test('averages only the seeds that have a value at a step', () => {
  expect(acrossSeeds([series([2, 3], [1, NaN]), series([1, 2, 3], [7, 3, 5])])).toEqual([
    { step: 1, mean: 7, low: 7, high: 7, seeds: 1 },
    { step: 2, mean: 2, low: 1, high: 3, seeds: 2 },
    { step: 3, mean: 5, low: 5, high: 5, seeds: 1 },
  ]);
});

test('thinning keeps both ends and a one-point spike', () => {
  const steps = Array.from({ length: 20_000 }, (_, step) => step);
  const points = acrossSeeds([
    series(
      steps,
      steps.map((step) => (step === 12_345 ? 9 : 1)),
    ),
  ]);
  const kept = thinCurve(points, 400).map(({ step }) => step);
  expect(kept.length).toBeLessThanOrEqual(400);
  expect(kept).toEqual(expect.arrayContaining([0, 12_345, 19_999]));
});
