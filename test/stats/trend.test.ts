import { expect, test } from 'vitest';
import { testSizeTrend } from '../../src/stats/trend';

const sizes = [14e6, 70e6, 160e6, 410e6, 1e9];
const trendOf = (values) => testSizeTrend(values.map((value, i) => ({ size: sizes[i], value })));

test("matches statsmodels' OLS on log10 of size", () => {
  expect(trendOf([0.1, 0.25, 0.2, 0.5, 0.55])).toEqual({
    intercept: expect.closeTo(-1.73877382, 7),
    slope: expect.closeTo(0.25225045, 7),
    ci: [expect.closeTo(0.05622001, 6), expect.closeTo(0.44828088, 6)],
    p: expect.closeTo(0.026332391219089604, 7),
  });
});

test('equal values have no trend, and two sizes are too few', () => {
  expect(trendOf([0.1, 0.1, 0.1])).toMatchObject({ slope: 0, p: 1 });
  expect(trendOf([0.1, 0.2])).toBeNull();
});
