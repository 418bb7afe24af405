import { expect, test } from 'vitest';
import { compareTwoFamilies } from '../../../src/stats/twoFamilies';
import { seededRandom } from '../../bench/calibration/simulate';
import { cliJson, folderWith } from '../../support/cli';

const LINEAR = { x: 'linear', y: 'linear' } as const;
const points = (x: number[], y: number[]) => x.map((at, i) => ({ x: at, y: y[i] }));

test("the gap is the side's coefficient in an analysis of covariance", () => {
  // numpy.linalg.lstsq on [1, x, side]; scipy.stats.t.ppf(0.975, 3) times the root of its variance plus 1 for the slope.
  const result = compareTwoFamilies(
    points([1, 2, 4], [8.3, 9, 11.1]),
    points([2, 3, 5], [3.3, 4, 6.1]),
    LINEAR,
  );
  expect(result?.difference).toBeCloseTo(5.95, 10);
  expect(result?.ci[0]).toBeCloseTo(2.7389518, 5);
  expect(result?.ci[1]).toBeCloseTo(9.1610482, 5);
});

test('sides that differ in-domain, or that have no scatter, are left to another method', () => {
  expect(compareTwoFamilies(points([9, 10, 11], [8, 9, 7]), points([1, 2, 3], [2, 1, 3]), LINEAR)).toBeNull();
  expect(compareTwoFamilies(points([1, 2, 3], [8, 8, 8]), points([1, 2, 3], [2, 1, 3]), LINEAR)).toBeNull();
});

/** A made-up table of final scores, three seeds a method. Each method lies this far above the others' level. */
async function verdict(methods: Record<string, { id?: number; a: number; b: number }>) {
  const rows = Object.entries(methods).flatMap(([method, { id = 0, a, b }], at) =>
    [0, 1, 2].map((seed) => {
      const noise = (phase: number) => 0.3 * Math.sin(2.1 * seed + 1.3 * at + phase);
      return [method, seed, 85 + id + noise(0), 60 + a + noise(1.5), 50 + b + noise(4)].join(',');
    }),
  );
  const folder = folderWith({ 'results.csv': ['method,seed,id_acc,a_acc,b_acc', ...rows, ''].join('\n') });
  return (await cliJson('claim', folder, '--better', 'A', '--than', 'B', '--on', 'a_acc')).verdict;
}

test('a plain gap between two methods of three seeds is found, whatever other methods score', async () => {
  const B = { a: 0, b: 0 };
  expect(await verdict({ A: { a: 6, b: 6 }, B })).toBe('supported');
  expect(await verdict({ A: { a: 6, b: 6 }, B, C: { a: 9, b: -8 }, D: { a: -7, b: 8 } })).toBe('supported');
  expect(await verdict({ A: { a: 6, b: -6 }, B })).toBe('contradicted');
  expect(await verdict({ A: B, B })).toBe('unsupported');
  expect(await verdict({ A: { id: 6, a: 6, b: 6 }, B })).toBe('unsupported');
});

test.each([
  [3, 3, 0, 3],
  [3, 10, 0, 3],
  [5, 5, 1, 1],
])(
  'simulated sides of %d and %d, %d better on every set, scatter %d: at most 6% false gaps',
  (sizeA, sizeB, lead, scatter) => {
    const { normal } = seededRandom('two families');
    const side = (size: number, level: number, spread: number) =>
      Array.from({ length: size }, () => ({ x: level + normal(), y: level + spread * normal() }));
    const trials = Array.from({ length: 2000 }, () =>
      compareTwoFamilies(side(sizeA, lead, scatter), side(sizeB, 0, 1), LINEAR),
    );
    expect(trials.filter((result) => result && result.p < 0.05).length / 2000).toBeLessThanOrEqual(0.06);
  },
);
