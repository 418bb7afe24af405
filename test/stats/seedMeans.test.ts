import { expect, it } from 'vitest';
import { differenceOverSeeds, meanOverSeeds } from '../../src/stats/meanDifference';

const A = [30.1, 28.4, 33.0];
const B = [21.8, 22.9, 20.5, 23.3];
const near = (value) => expect.closeTo(value, 6);

it('matches scipy.stats.t.interval', () => {
  expect(meanOverSeeds(A)).toEqual({
    mean: near(30.5),
    ci: [near(24.72204307), near(36.27795693)],
    seeds: 3,
  });
});

it('matches scipy.stats.ttest_ind(equal_var=False)', () => {
  expect(differenceOverSeeds(A, B)).toEqual({
    difference: near(8.375),
    ci: [near(3.54213765), near(13.20786235)],
    p: near(0.01226617),
  });
});

it('gives no interval from one seed, or from seeds that are all the same', () => {
  expect(meanOverSeeds([3]).ci).toBeNull();
  expect(meanOverSeeds([3, 3]).ci).toBeNull();
  expect(differenceOverSeeds([3], B)).toMatchObject({ ci: null, p: null });
  expect(differenceOverSeeds([3, 3], [1, 1])).toEqual({ difference: 2, ci: null, p: null });
});
