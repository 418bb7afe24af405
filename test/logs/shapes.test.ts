import { expect, test } from 'vitest';
import { cli, cliJson, folderWith } from '../support/cli';
import { lines } from '../support/tables';

// Each expected value is the one written into the made-up file beside it.

/** Every value read, as `run,step,key,value`. */
async function values(files: Record<string, string>, key: string) {
  const { stdout } = await cli('export', `${folderWith(files)}/x`);
  return stdout.split(/\r?\n/).filter((line) => line.includes(`,${key},`));
}

const runs = (files: Record<string, string>) => cliJson('runs', `${folderWith(files)}/x`);
const json = JSON.stringify;

test('a setting of any name that changes at a return to the first step begins a new run', async () => {
  const rows = ['0,0.1,0.5', '1,0.1,0.6', '2,0.1,0.7', '0,0.4,0.3', '1,0.4,0.35'];
  expect(await values({ 'x/log.csv': lines('epoch,mixup,val_acc', ...rows) }, 'val_acc')).toEqual([
    'mixup=0.1,0,val_acc,0.5',
    'mixup=0.1,1,val_acc,0.6',
    'mixup=0.1,2,val_acc,0.7',
    'mixup=0.4,0,val_acc,0.3',
    'mixup=0.4,1,val_acc,0.35',
  ]);
  for (const name of ['job_id', 'best_acc']) {
    const found = await runs({ 'x/log.csv': lines(`epoch,${name},val_acc`, ...rows) });
    // These are no settings, so the second run is a plain restart.
    expect(found.runs.map(({ id, hparams }) => [id, hparams])).toEqual([
      ['x', {}],
      ['x#2', {}],
    ]);
  }
});

test('numbered sets that take turns at a step are sets, but one env a stretch is not', async () => {
  const log = lines('step,env,acc', '1,0,0.5', '1,1,0.4', '2,0,0.6', '2,1,0.45');
  expect(await values({ 'x/log.csv': log }, 'env1/acc')).toEqual(['x,1,env1/acc,0.4', 'x,2,env1/acc,0.45']);
  expect(await values({ 'x/log.csv': lines('step,env,acc', '1,0,0.5', '2,1,0.4') }, 'acc')).toHaveLength(2);
});

test.each(['testset', 'eval', 'loader', 'ood_dataset'])('a column %s names the set', async (name) => {
  const log = lines(`step,${name},acc`, '1,val,0.5', '1,art,0.4');
  expect(await values({ 'x/log.csv': log }, 'art/acc')).toEqual(['x,1,art/acc,0.4']);
});

test.each([
  ['step', ['500', '1k', '1.1K', '2M'], [500, 1000, 1100, 2e6]],
  ['t', ['0', '1', '2', '3'], [0, 1, 2, 3]],
  ['ckpt_idx', ['1', '2', '3', '4'], [1, 2, 3, 4]],
])('checkpoints counted by %s are one run, not independent models', async (name, cells, steps) => {
  const log = lines(`${name},val_acc`, ...cells.map((cell) => `${cell},0.5`));
  expect(await values({ 'x/log.csv': log }, 'val_acc')).toEqual(steps.map((step) => `x,${step},val_acc,0.5`));
});

test.each(['step_N.json', 'checkpoint-N/eval.json', 'checkpoint-N/all_results.json'])(
  'files such as %s make one run',
  async (name) => {
    const files = {
      [`x/${name.replace('N', '90')}`]: json({ eval_acc: 0.5, eval_runtime: 2 }),
      [`x/${name.replace('N', '100')}`]: json({ eval_acc: 0.6, eval_runtime: 2 }, null, 2),
      'x/checkpoint-90/adapter.json': json({ mse_weight: 0.5 }),
    };
    expect(await values(files, 'eval_acc')).toEqual(['x,90,eval_acc,0.5', 'x,100,eval_acc,0.6']);
    expect(await values(files, 'mse_weight')).toEqual([]);
  },
);

test.each([[[0.5, 0.6].map((val_acc, epoch) => ({ epoch, val_acc }))], [{ val_acc: [0.5, 0.6] }]])(
  'a history is read beside its settings: %j',
  async (history) => {
    for (const indent of [0, 2]) {
      const files = {
        'x/log.json': json({ config: { lr: 0.1 }, seed: 3, best: 0.6, history }, null, indent),
      };
      expect(await values(files, 'val_acc')).toEqual(['x,0,val_acc,0.5', 'x,1,val_acc,0.6']);
      expect((await runs(files)).runs[0].hparams).toEqual({ lr: 0.1, seed: 3 });
    }
  },
);

test.each([
  [0.8, 20],
  [0.7, 30],
  [0.75, 30],
])("the Trainer's test score goes with the checkpoint that scored %d", async (eval_accuracy, step) => {
  const log_history = [0.6, 0.8, 0.7].map((score, at) => ({ step: 10 * (at + 1), eval_accuracy: score }));
  const files = {
    'x/trainer_state.json': json({ log_history }),
    'x/eval_results.json': json({ eval_accuracy, eval_runtime: 1 }),
    'x/test_results.json': json({ test_hans_accuracy: 0.55, test_runtime: 1 }),
  };
  expect(await values(files, 'test_hans_accuracy')).toEqual([`x,${step},test_hans_accuracy,0.55`]);
  expect(await values(files, 'eval_accuracy')).toEqual([
    'x,10,eval_accuracy,0.6',
    'x,20,eval_accuracy,0.8',
    'x,30,eval_accuracy,0.7',
  ]);
});

test('a key past the limit is reported', async () => {
  const record = { step: 1, val_acc: 0.5, ['k'.repeat(1001)]: 0.4 };
  const loss = '1 has a key that is past the limit of 1,000 characters, so its value was left out.';
  expect((await runs({ 'x/log.jsonl': lines(json(record)) })).problems).toMatchObject([
    { message: `Line ${loss}` },
  ]);
  expect((await runs({ 'x/log.json': json([record]) })).problems).toMatchObject([
    { message: `Record ${loss}` },
  ]);
});

test("the probe's declaration counts on a last line with no line end", async () => {
  const log = lines(json({ step: 1, val_acc: 0.5 })) + json({ ood_lens: 1, hparams: { lr: 0.1 } });
  expect((await runs({ 'x/metrics.jsonl': log })).runs).toMatchObject([
    { format: 'ood-lens', hparams: { lr: 0.1 } },
  ]);
});

test('a table with train and test columns gives the matrix of domains', async () => {
  const table = lines('train,test,acc', 'a,a,0.9', 'a,b,0.6', 'b,a,0.8', 'b,b,0.85');
  const { cells } = await cliJson('domains', folderWith({ 'results.csv': table }));
  expect(cells).toContainEqual(expect.objectContaining({ trainedOn: 'a', testedOn: 'b', score: 0.6 }));
  expect(cells).toContainEqual(expect.objectContaining({ trainedOn: 'b', testedOn: 'a', score: 0.8 }));
});

test("a final score is not added again beside a history in a dashboard's spelling", async () => {
  const files = {
    'x/metrics.csv': lines('step,eval/f1', '1,0.6', '2,0.5'),
    'x/all_results.json': json({ eval_f1: 0.6, test_f1: 0.4, eval_runtime: 1 }),
  };
  expect(await values(files, 'eval_f1')).toEqual([]);
  expect(await values(files, 'test_f1')).toEqual(['x,1,test_f1,0.4']);
});
