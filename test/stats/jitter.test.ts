import { expect, test } from 'vitest';
import { endWindow, jitterVariance, movementP } from '../../src/stats/jitter';
import { seededRandom } from '../bench/calibration/simulate';

test('a straight trend adds nothing to the jitter', () => {
  // By hand: the second differences of 0, 1, 0, 1 are −2 and 2, so the variance is 8 / 2 / 6.
  expect(jitterVariance(Float64Array.of(0, 1, 0, 1))).toBeCloseTo(2 / 3);
  expect(jitterVariance(Float64Array.of(0, 11, 20, 31))).toBeCloseTo(2 / 3);
});

test.each([3, 5, 8, 25])(
  '%i level scores are said to move about one time in twenty (simulated)',
  (length) => {
    const { normal } = seededRandom('level');
    const ps = Array.from({ length: 4000 }, () =>
      movementP(
        Float64Array.from({ length }, () => normal()),
        1,
      ),
    );
    expect(ps.filter((p) => p < 0.05).length / ps.length).toBeLessThan(0.065);
  },
);

test('one spike does not let the end of a run be averaged over a climb (simulated)', () => {
  const { normal } = seededRandom('spike');
  const windows = Array.from({ length: 101 }, () => {
    const curve = Float64Array.from({ length: 60 }, (_, step) => step + normal() - (step === 33 ? 60 : 0));
    return endWindow([[[curve]]], 15);
  });
  expect(windows.sort((a, b) => a - b)[50]).toBeLessThanOrEqual(4);
});
