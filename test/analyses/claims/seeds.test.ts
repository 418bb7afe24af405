import { expect, test } from 'vitest';
import { cliJson, folderWith } from '../../support/cli';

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

test('a large gain beside a small in-domain one is supported, with the slope that would explain it', async () => {
  const rows = ['erm,0,84.0,55.2,40.1', 'erm,1,84.1,54.1,41.0', 'erm,2,83.9,55.7,40.4'];
  rows.push('poe,0,85.1,68.3,49.0', 'poe,1,85.0,67.5,50.2', 'poe,2,85.2,68.2,49.6');
  const folder = folderWith({
    'results.csv': ['method,seed,val_acc,hans_acc,anli_acc', ...rows, ''].join('\n'),
  });
  const { verdict, sets, summary } = await cliJson(
    'claim',
    folder,
    '--better',
    'poe',
    '--than',
    'erm',
    '--on',
    'hans',
  );
  expect(verdict).toBe('supported');
  // scipy.stats.ttest_ind([68.3, 67.5, 68.2], [55.2, 54.1, 55.7]).confidence_interval()
  expect(sets[0].plain.ci).toEqual([expect.closeTo(11.5135, 3), expect.closeTo(14.4865, 3)]);
  expect(sets[0]).toMatchObject({
    matched: false,
    difference: expect.closeTo(13),
    slope: expect.closeTo(13 / 1.1),
  });
  expect(summary).toContain('a slope of 12');
});

test('with no in-domain set it judges "better", and says so', async () => {
  const rows = [0, 1, 2].flatMap((seed) => [
    `erm,${seed},${50 + seed / 2},${40 - seed / 2}`,
    `poe,${seed},${60 + seed / 3},${47 + seed / 2}`,
  ]);
  const folder = folderWith({ 'results.csv': ['method,seed,hans_acc,anli_acc', ...rows, ''].join('\n') });
  expect(await cliJson('claim', folder, '--better', 'poe', '--than', 'erm', '--on', 'hans')).toMatchObject({
    verdict: 'supported',
    inDomain: null,
    summary: expect.stringMatching(/^Supported as "better" only: /),
  });
});
