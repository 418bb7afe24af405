// The right results are those that come with the cases, or values read from their files by eye.
import { expect, test } from 'vitest';
import { cliJson } from '../../support/cli';
import { readLogs } from '../../support/readLogs';
import { sharedPath } from '../../support/shared';
import { range, valuesIn } from '../../workspace/following';

async function read(path: string) {
  const snapshot = await readLogs([sharedPath('cases', path)]);
  const values = Object.values(valuesIn(snapshot));
  const steps = (key: string) => values.map((run) => Object.keys(run[key] ?? {}).map(Number));
  return { ...snapshot, values, steps, messages: snapshot.problems.map(({ message }) => message) };
}

const thrice = (steps: number[]) => [steps, steps, steps];

test.each([
  ['appended-runs', 'val dice', [range(1, 12), range(1, 12), [1, 2]], 1],
  ['rows-without-step', 'ImageNetA:top1', [[0], [0], [0], []], 0],
  ['console-two-counters', 'val loss', [[0, 200, 400]], 0],
  ['wandb-own-step-axis', 'ood/sketch_acc', [range(100, 1200, 100)], 0],
  ['mmengine-resumed', 'sketch/top1', [range(100, 1420, 120)], 0],
  ['lm-eval-olmo', 'piqa/acc', [[1000, 2000, 3000, 900_000, 901_000, 902_000, 903_000]], 0],
  ['lm-eval-seeds', 'piqa/acc', thrice([1250, 2500, 3750]), 0],
  ['lm-eval-peft-file', 'piqa/acc', thrice([100, 200, 300]), 0],
  ['lm-eval-shots', 'piqa/acc', thrice([1000, 2000, 3000]).slice(1), 0],
  ['domainbed-out-txt', 'env0_out_acc', thrice([0, 10, 20, 30]).slice(1), 0],
  ['wilds-fmow', 'val/acc_worst_region', [range(0, 19)], 0],
  ['wilds-amazon', 'val/10th_percentile_acc', [range(0, 19)], 0],
  ['long-table', 'curve_ood/16/value', [range(0, 4500, 500)], 0],
  ['llm-c', 'eval', [range(0, 900, 100)], 0],
  ['dotted-steps', 'val_acc', [range(500, 3000, 500)], 1],
])('logs/%s has its runs and the steps of "%s"', async (name, key, expected, messages) => {
  const found = await read(`logs/${name}`);
  expect([found.steps(key), found.messages.length]).toEqual([expected, messages]);
});

test("the Trainer's second look at its best checkpoint leaves the last one as it was", async () => {
  const { values, messages } = await read('logs/trainer-reevaluates-best');
  expect(values).toMatchObject([
    { eval_mnli_accuracy: { 500: 0.84, 1000: 0.79 }, eval_hans_accuracy: { 1000: 0.6 } },
  ]);
  expect(messages).toEqual([]);
});

test.each([
  ['domainbed-swad', { env1_out: 'in-domain', env2_out: 'in-domain', env0_in: 'ood', test_in: 'ignored' }],
  ['wilds-fmow', { 'id_val/acc_worst_region': 'in-domain', 'val/acc_worst_region': 'ood' }],
  ['wilds-amazon', { 'id_val/10th_percentile_acc': 'in-domain', 'test/10th_percentile_acc': 'ood' }],
  ['llm-c', { tel: 'in-domain', eval: 'ood' }],
])('logs/%s states its roles', async (name, roles) => {
  const { runs } = await cliJson('runs', sharedPath('cases', 'logs', name));
  expect(Object.fromEntries(runs[0].series.map(({ key, role }) => [key, role]))).toMatchObject(roles);
});

test.each([
  ['same-names-two-files', 6, 0],
  ['merged-cells', 6, 1],
  ['blank-corner', 3, 0],
  ['openood', 1, 0],
  ['domains-shuffled', 30, 0],
  ['domains-one-blank', 30, 0],
])('tables/%s holds %i models', async (name, models, messages) => {
  const found = await read(`tables/${name}`);
  expect([found.runs.length, found.messages.length]).toEqual([models, messages]);
});

test.each(['paren', 'star', 'texpm', 'tf'])('tables/cells-%s has all of sketch_acc', async (name) => {
  const { values, messages } = await read(`tables/cells-${name}`);
  expect([values.filter((run) => run.sketch_acc[0] > 0).length, values[1].sketch_acc[0], messages]).toEqual([
    12,
    37.9,
    [],
  ]);
});

test('cells that are no number are reported in one line', async () => {
  const { values, problems } = await read('tables/cells-oom');
  expect([values[0].sketch_acc, problems]).toMatchObject([{ 0: 33.5 }, [{ line: 3, leftOut: 8 }]]);
});

test("pandas' std columns are no sets", async () => {
  const { runs } = await cliJson('runs', sharedPath('cases/tables/pandas-mean-std'));
  expect(runs[0].series.filter(({ role }) => role !== 'ignored').map(({ key }) => key)).toEqual([
    'val_acc',
    'sketch_acc',
  ]);
});

test('predictions are read as logs are', async () => {
  expect((await read('tables/predictions-repeated-header')).values).toEqual([
    { 'sketch/accuracy': { 0: 0.75 } },
  ]);
  for (const name of ['decimal-comma', 'title']) {
    const { runs, messages } = await read(`tables/predictions-${name}`);
    const { examples, confidence } = runs[0].examples![0].tally!;
    const error =
      confidence!.bins.reduce((sum, bin) => sum + Math.abs(bin.correct - bin.confidence), 0) / examples;
    expect([error.toFixed(3), messages]).toEqual(['0.166', []]);
  }
});
