import { expect, it } from 'vitest';
import { cli, cliJson, folderWith } from '../support/cli';

const LOG = 'step,val_acc,ood_a_acc,ood_b_acc\n1,0.5,0.25,\n2,0.75,0.5,0.125\n';
const logs = (more = {}) => folderWith({ 'a/metrics.csv': LOG, ...more });

it('lists runs and roles as JSON, with flags over the study file', async () => {
  const folder = logs({ 'ood-lens.yaml': 'ood: ood_a_acc\nmetrik: acc\n' });
  const { runs, problems } = await cliJson('runs', folder, '--ood', 'ood_b*');
  expect(runs).toEqual([
    {
      id: 'a',
      format: 'csv',
      checkpoints: 2,
      hparams: {},
      series: [
        { key: 'val_acc', set: 'val', metric: 'acc', role: 'in-domain', points: 2 },
        { key: 'ood_a_acc', set: 'ood_a', metric: 'acc', role: 'ignored', points: 2 },
        { key: 'ood_b_acc', set: 'ood_b', metric: 'acc', role: 'ood', points: 1 },
      ],
    },
  ]);
  expect(problems).toMatchObject([{ file: expect.stringContaining('ood-lens.yaml'), line: 2 }]);
});

it('prints a table without the control characters of a log', async () => {
  const line = JSON.stringify({ step: 1, val_acc: 1, 'ood\u001b[2J_acc': 1 });
  const { stdout } = await cli('runs', folderWith({ 'metrics.jsonl': `${line}\n` }));
  expect(stdout).toMatch(/val_acc +in-domain +yes/);
  expect(stdout).toContain('ood\\x1b[2J_acc');
});

it('exports every value', async () => {
  expect((await cli('export', logs())).stdout).toBe(
    'run,step,key,value\na,1,val_acc,0.5\na,2,val_acc,0.75\na,1,ood_a_acc,0.25\na,2,ood_a_acc,0.5\na,2,ood_b_acc,0.125\n',
  );
});

it('exports formulas as text and negative numbers as numbers', async () => {
  const line = JSON.stringify({ step: 1, loss: 1, '=SUM(1,"2")': -1 });
  const { stdout } = await cli('export', folderWith({ '@a/metrics.jsonl': `${line}\n` }));
  expect(stdout).toContain(`'@a,1,"'=SUM(1,""2"")",-1\n`);
});

it.each([
  [['--id', 'val_ac'], '--id "val_ac" matches no key. The nearest are "val_acc"'],
  [['--ood', 'shift*'], '--ood "shift*" matches no key'],
  [['--metric', 'f1'], 'is not a metric of any test set'],
  [['--nonsense'], 'unknown option'],
])('exits with 2 on %j', async (flags, message) => {
  expect(await cli('runs', logs(), ...flags)).toEqual({
    code: 2,
    stdout: '',
    stderr: expect.stringContaining(message),
  });
});

it('exits with 2 when nothing is readable', async () => {
  expect(await cli('runs', folderWith({}))).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('No training logs'),
  });
});
