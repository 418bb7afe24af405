import { expect, test } from 'vitest';
import { tTest } from '../../src/stats/distributions';
import { endWindow } from '../../src/stats/jitter';
import { lenderOf, moderatedVariance, summarise } from '../../src/stats/meanDifference';
import { seededRandom } from '../bench/calibration/simulate';

const [A, B] = [summarise([68.3, 67.5, 68.2]), summarise([55.2, 54.1, 55.7])];

test("with nothing to borrow it is Student's test", () => {
  // scipy.stats.ttest_ind of the two lists
  const { variance, df } = moderatedVariance(A, B, lenderOf([A, B])(A, B))!;
  expect(tTest(13, Math.sqrt(variance), df).p).toBeCloseTo(1.7071e-5, 8);
});

test('the others lend their mean variance, as four degrees of freedom at most', () => {
  const others = [
    [1, 2, 3],
    [2, 4, 6],
    [0, 1, 2],
  ].map(summarise);
  const borrowed = lenderOf([A, B, ...others])(A, B);
  expect(borrowed).toEqual({ variance: expect.closeTo(2), df: 4 });
  // By hand: the sides' squares are 0.38 and 1.34.
  expect(moderatedVariance(A, B, borrowed)).toEqual({
    variance: expect.closeTo(((1.72 + 8) / 8) * (2 / 3)),
    df: 8,
  });
});

test('seeds that never differ show no noise', () => {
  const [a, b] = [summarise([1, 1]), summarise([2, 2])];
  expect(moderatedVariance(a, b, lenderOf([a, b])(a, b))).toBeNull();
});

test('the end of a run is its last quarter, less where it climbs or jumps (simulated)', () => {
  const { normal } = seededRandom('window');
  const windowOf = (trend) => {
    const seeds = [0, 1, 2].map(() => Float64Array.from({ length: 40 }, (_, step) => trend(step) + normal()));
    return endWindow([[seeds]], 10);
  };
  expect(windowOf(() => 0)).toBe(10);
  expect(windowOf((step) => step)).toBeLessThanOrEqual(4);
  expect(windowOf((step) => (step >= 38 ? 10 : 0))).toBeLessThanOrEqual(2);
});
