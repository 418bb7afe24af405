import { expect, it } from 'vitest';
import { csvOf, simulate } from '../analyses/simulated';
import { cli, cliJson, folderWith } from '../support/cli';

const SETS = { a: 0, b: 0 };

function claim(better: string, ...ood: string[]) {
  const logs = [0, 1, 2, 3].flatMap((seed) => [
    [`new-seed${seed}/metrics.csv`, csvOf(simulate(`new${seed}`, SETS, { gains: { a: 0.04, b: -0.04 } }))],
    [`old-seed${seed}/metrics.csv`, csvOf(simulate(`old${seed}`, SETS))],
  ]);
  const folder = folderWith(Object.fromEntries(logs));
  const roles = ['--id', 'val_acc', ...ood.flatMap((key) => ['--ood', key])];
  return ['claim', folder, '--better', better, '--than', 'old', '--on', 'a_acc', ...roles];
}

it('prints the verdict, the sets and the findings', async () => {
  expect(await cliJson(...claim('new', 'a_acc', 'b_acc'))).toMatchObject({
    verdict: 'contradicted',
    sets: [
      { key: 'a_acc', outcome: 'backs' },
      { key: 'b_acc', outcome: 'opposes' },
    ],
    findings: [{ code: 'claim-contradicted' }],
  });
});

it('prints a sentence and a table, taking the claimed set as OOD', async () => {
  const { code, stdout } = await cli(...claim('new', 'b_acc'), '--all');
  expect(code).toBe(0);
  expect(stdout).toMatch(/^Contradicted: /);
  expect(stdout).toMatch(/^a \(claimed\) +\+[345]\.\d+ .* points .* backs$/m);
});

it('exits with 2 and the nearest names for an unknown run', async () => {
  expect(await cli(...claim('nwe', 'a_acc'))).toMatchObject({
    code: 2,
    stdout: '',
    stderr: expect.stringMatching(/No run or group is named "nwe". The nearest are "new/),
  });
});

it('counts no set that a side was trained on', async () => {
  const rows = [0, 1, 2].flatMap((seed) => [
    `one,${seed},photo,${90 + seed},${60 + seed},${55 - seed}`,
    `two,${seed},sketch,${50 - seed},${90 + seed},${45 + seed}`,
  ]);
  const folder = folderWith({
    'results.csv': ['model,seed,trained_on,photo_acc,sketch_acc,cartoon_acc', ...rows, ''].join('\n'),
  });
  const on = (set) => cliJson('claim', folder, '--better', 'model=one', '--than', 'model=two', '--on', set);
  const { sets, verdict } = await on('cartoon');
  expect(verdict).toBe('unsupported');
  expect(Object.fromEntries(sets.map(({ label, outcome }) => [label, outcome]))).toEqual({
    cartoon: 'backs',
    photo: 'undefined',
    sketch: 'undefined',
  });
  expect(await on('photo_acc')).toMatchObject({
    checked: false,
    summary: expect.stringContaining('in-domain for one'),
  });
});
