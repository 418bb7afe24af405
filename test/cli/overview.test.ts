import { fileURLToPath } from 'node:url';
import { expect, it } from 'vitest';
import { cli, cliJson, folderWith } from '../support/cli';

const TRAINING = fileURLToPath(new URL('../../media/example/training', import.meta.url));

it('answers with no command, and says what the other questions need', async () => {
  const { stdout, code } = await cli(TRAINING);
  const { answers, unanswered, assumptions, findings } = await cliJson(TRAINING);
  expect(code).toBe(0);
  expect(stdout).toMatch(/^12 runs of 4 models, 6 OOD sets\./);
  expect(answers.slice(0, 3).map(({ analysis }) => analysis)).toEqual(['results', 'agreement', 'selection']);
  for (const text of [...answers.map(({ summary }) => summary), ...unanswered.map(({ needs }) => needs)])
    expect(stdout).toContain(text);
  expect(unanswered.map(({ analysis }) => analysis)).toContain('measures');
  expect(assumptions).toEqual([]);
  expect(findings.map(({ code }) => code)).toContain('no-carry-over');
});

it('says first what it assumed, with the flag that changes it', async () => {
  const rows = Array.from(
    { length: 12 },
    (_, at) => `m${at},${70 + at},${60 + at + (at % 3)},${30 + at - (at % 2)}`,
  );
  const folder = folderWith({
    'results.csv': ['model,imagenet,imagenetv2,imagenet_r', ...rows, ''].join('\n'),
  });
  expect((await cli(folder)).stdout.split('\n')[1]).toMatch(/imagenet as the in-domain set.*--id/);
  expect((await cliJson(folder, '--id', 'imagenetv2')).assumptions).toEqual([]);
});

it('claims nothing about an ordinary run', async () => {
  const folder = folderWith({ 'log.csv': 'step,train_loss,val_loss\n1,0.9,0.95\n2,0.8,0.85\n' });
  expect(await cliJson(folder)).toMatchObject({ assumptions: [], findings: [] });
  expect((await cli(folder)).stdout).toMatch(/^1 run, no OOD set\./);
});

it('takes a mistyped command for neither a command nor a path', async () => {
  expect(await cli('corelate', TRAINING)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('correlate'),
  });
});

it('says why two answers are about different runs, and counts the sets alike', async () => {
  const { stdout } = await cli(TRAINING);
  expect(stdout).toMatch(/6 OOD sets\..* Sets: 7 \w+ \(1 in-domain, 6 OOD\)\./);
  expect(stdout).toContain('(mlp-128, whose kept checkpoint scores best of the 4 models)');
  expect(stdout).toMatch(/Of the 12 runs, this is the one that (has fallen furthest|logged most recently)\./);
});

it('says why the peak of a set that has fallen is not the checkpoint to keep', async () => {
  const [overview, select] = [await cli(TRAINING), await cli('select', TRAINING)];
  expect(overview.stdout).toMatch(
    /For \w+ alone, keep a checkpoint from near .* The best checkpoint over all sets may be another\./,
  );
  expect(select.stdout).toMatch(/If only \w+ matters, go by its peak instead: .* in mlp-128-seed\d\./);
});

it('keeps a checkpoint of a model in the results table, and not of one with other OOD sets', async () => {
  const { stdout } = await cli(TRAINING.replace(/training$/, 'nli'));
  expect(stdout).toContain('distilgpt2-sick has the best mean');
  expect(stdout).toMatch(/Keep step \d+ of distilgpt2-sick/);
});
