import fc from 'fast-check';
import { expect, test } from 'vitest';
import { correlation } from '../../src/stats/correlation';
import { steps } from './example';

const u = steps.map((i) => (i * i) % 7);
const v = steps.map((i) => ((i ** 3 + i) % 5) + Math.floor(i / 10));

test.each([
  ['pearson', 0.005269540678004354],
  ['spearman', 0.053822440822573356],
  ['kendall', 0.04637205163972314],
] as const)("%s with many ties matches SciPy's pearsonr, spearmanr or kendalltau", (method, expected) => {
  expect(correlation(method, u, v)).toBeCloseTo(expected, 12);
});

test('tau-b equals its definition, counted pair by pair', () => {
  const small = fc.integer({ min: -4, max: 4 });
  const property = fc.property(fc.array(fc.tuple(small, small), { maxLength: 40 }), (points) => {
    const signs = points.flatMap((p) => points.map((q) => [Math.sign(p[0] - q[0]), Math.sign(p[1] - q[1])]));
    const total = (j, k) => signs.reduce((sum, sign) => sum + sign[j] * sign[k], 0);
    const expected = total(0, 1) / Math.sqrt(total(0, 0) * total(1, 1));
    const tau = correlation(
      'kendall',
      points.map(([first]) => first),
      points.map(([, second]) => second),
    );
    if (Number.isNaN(expected)) expect(tau).toBeNull();
    else expect(tau).toBeCloseTo(expected, 12);
  });
  fc.assert(property, { seed: 1 });
});

test('a series that varies only by rounding is constant', () => {
  expect(correlation('pearson', [0.1 + 0.2, 0.3, 0.3], [1, 2, 3])).toBeNull();
});
