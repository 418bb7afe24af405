import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { csvOf, simulate } from '../analyses/simulated';
import { cli, cliJson, folderWith } from '../support/cli';

const rolesOf = (sets) => ['--id', 'val_acc', ...Object.keys(sets).flatMap((set) => ['--ood', `${set}_acc`])];
const SETS = { a: 0.9, b: 0.9, c: -0.9 };
const ROLES = rolesOf(SETS);
const logs = (runs: Record<string, Record<string, number[]>>) =>
  folderWith(
    Object.fromEntries(Object.entries(runs).map(([id, columns]) => [`${id}/metrics.csv`, csvOf(columns)])),
  );

it('prints the documented fields, with pairs in the order of the flags', async () => {
  const folder = logs({ run: simulate('run', SETS) });
  const flags = ['--id', 'val_acc', '--ood', 'c_acc', '--ood', 'a_acc', '--ood', 'b_acc'];
  const { groups, findings } = await cliJson('correlate', folder, ...flags);
  const number = expect.any(Number);
  const carryOver = { chance: number, ci: [number, number], answer: 'no' };
  const figures = {
    carryOver,
    raw: number,
    partial: number,
    ci: [number, number],
    nEff: number,
    p: number,
    q: number,
  };
  expect(groups).toMatchObject([
    {
      name: expect.any(String),
      n: 80,
      pairs: [
        { a: 'c_acc', b: 'a_acc', verdict: 'conflict', ...figures },
        { a: 'c_acc', b: 'b_acc', verdict: 'conflict' },
        { a: 'a_acc', b: 'b_acc', verdict: 'agree' },
      ],
    },
  ]);
  expect(findings[0].code).toBe('ood-conflict');
});

it('explains a constant series and too few checkpoints, while the other runs show', async () => {
  const folder = logs({
    good: simulate('good', SETS),
    flat: { ...simulate('flat', SETS), c_acc: new Array(80).fill(0.5) },
    short: simulate('short', SETS, { checkpoints: 3 }),
  });
  const { code, stdout } = await cli('correlate', folder, ...ROLES);
  expect(code).toBe(0);
  expect(stdout).toMatch(/[ab] and c pull apart \(−0\.\d\d\)/);
  expect(stdout).toContain('c is constant');
  expect(stdout).toContain('Too few checkpoints');
  expect(stdout).not.toMatch(/NaN|null/);
});

it('stays short for many sets or groups, unless asked for all', async () => {
  const many = Object.fromEntries([...'abcdefghijklmnopqrst'].map((set) => [set, 0.9]));
  const wide = logs({ run: simulate('run', many) });
  const deep = logs(Object.fromEntries([...'abcdefghijklmnopqrst'].map((id) => [id, simulate(id, SETS)])));
  const lengthOf = async (...argv) => (await cli('correlate', ...argv)).stdout.split('\n').length;
  expect(await lengthOf(wide, ...rolesOf(many))).toBeLessThan(40);
  expect(await lengthOf(deep, ...ROLES)).toBeLessThan(50);
  expect(await lengthOf(wide, '--all', ...rolesOf(many))).toBeGreaterThan(190);
});

it('compares groups, and refuses a hyperparameter that no run has', async () => {
  const folder = logs({ opt: simulate('opt', SETS), olmo: simulate('olmo', { ...SETS, c: 0.9 }) });
  const { comparison } = await cliJson('correlate', folder, ...ROLES);
  expect(comparison.pairs.filter(({ signFlip }) => signFlip)).toHaveLength(2);
  expect(await cli('correlate', folder, ...ROLES, '--compare-by', 'depth')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('values of depth'),
  });
});

it('refuses an unknown regressor', async () => {
  expect(await cli('correlate', '.', '--regressor', 'cubic')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('gam, linear, ridge'),
  });
});

it('exports the pair that is named, and refuses a name that is no set', async () => {
  const folder = logs({ run: simulate('run', SETS) });
  const out = join(folderWith({}), 'pair.html');
  await cli('correlate', folder, ...ROLES, '--pair', 'c', '--pair', 'a_acc', '--out', out);
  expect(readFileSync(out, 'utf8')).toContain('a and c against val');
  expect(readFileSync(out, 'utf8')).not.toContain('Like sets are neighbours');
  const refused = await cli('correlate', folder, ...ROLES, '--pair', 'a', '--pair', 'd');
  expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining('a, b and c') });
});

it('plans no more runs for a pair that is open because it flips between models', async () => {
  const seeds = Object.entries({ small: 0.9, large: -0.9 }).flatMap(([model, b]) =>
    [0, 1, 2].map((seed) => [`${model}-seed${seed}`, simulate(model + seed, { a: 0.9, b })]),
  );
  const { stdout } = await cli('plan', logs(Object.fromEntries(seeds)), ...rolesOf({ a: 0, b: 0 }));
  expect(stdout).toContain("That depends on the model, which more runs won't change");
});
