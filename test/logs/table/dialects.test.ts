import { expect, test } from 'vitest';
import { readLog } from '../../support/readers';

// Headers and paths follow each library's writer; the numbers are made up.
test.each([
  [
    'lightning',
    '/x/version_0/metrics.csv',
    'epoch,step,val_acc/dataloader_idx_1\n0,49,0.5\n',
    'val_acc/dataloader_idx_1',
    49,
  ],
  ['keras', '/x/training.log', 'epoch,loss,val_loss\n3,0.7,0.5\n', 'val_loss', 3],
  [
    'ultralytics',
    '/x/results.csv',
    '   epoch,   val/loss,   lr/pg0\n       1,        0.5,     0.01\n',
    'val/loss',
    1,
  ],
  ['timm', '/x/summary.csv', 'epoch,train_loss,eval_top1\n2,6.9,0.5\n', 'eval_top1', 2],
  ['ray', '/x/progress.csv', 'acc,step,training_iteration,time_total_s\n0.5,900,4,1.5\n', 'acc', 4],
  ['wilds', '/x/id_val_eval.csv', 'epoch,acc_avg\n0,0.5\n', 'id_val/acc_avg', 0],
])('%s', async (format, path, text, key, step) => {
  const content = await readLog(path, text);
  expect(content).toMatchObject({
    format,
    problems: [],
    parts: [{ name: undefined, series: { [key]: [[step, 0.5]] } }],
  });
});

test('a file with a name of its own is a run of that name', async () => {
  const { parts } = await readLog('/x/summary_vit.csv', 'epoch,train_loss,eval_top1\n2,6.9,0.5\n');
  expect(parts[0].name).toBe('summary_vit');
});

test("WILDS's plain validation split is out of distribution, and its groups are no test sets", async () => {
  const { parts } = await readLog('/x/val_eval.csv', 'epoch,acc_avg,acc_slide:3\n0,0.5,0.4\n');
  expect([...parts[0].hints!.keys!.values()].map((hint) => hint.role)).toEqual(['ood', 'ignored']);
});

test('DVCLive takes the key from the path', async () => {
  const { parts } = await readLog(
    '/x/dvclive/plots/metrics/eval/loss.tsv',
    'timestamp\tstep\tloss\n17\t1\t2.5\n',
  );
  expect(parts).toHaveLength(1);
  expect([parts[0].folder, parts[0].name, parts[0].series]).toEqual([
    '../../..',
    undefined,
    { 'eval/loss': [[1, 2.5]] },
  ]);
});

test('a TensorBoard download takes the run and the key from its name', async () => {
  const { parts } = await readLog('/x/run-vit-tag-val_acc.csv', 'Wall time,Step,Value\n1.7e9,5,0.5\n');
  expect([parts[0].name, parts[0].series]).toEqual(['vit', { val_acc: [[5, 0.5]] }]);
});

test('a W&B chart export holds a run for each line of the chart', async () => {
  const header =
    '"Step","a - 1 - acc","a - 1 - acc__MIN","a - 1 - acc__MAX","b - acc","b - acc__MIN","b - acc__MAX"';
  const { parts } = await readLog(
    '/x/wandb_export.csv',
    `${header}\n"0","0.5","0.4","0.6","","",""\n"1","","","","0.7","0.7","0.7"\n`,
  );
  expect(parts.map(({ name, series }) => [name, series])).toEqual([
    ['a - 1', { acc: [[0, 0.5]] }],
    ['b', { acc: [[1, 0.7]] }],
  ]);
});

test('results split one file a set join on model and image size', async () => {
  const text = 'model,img_size,top1,top1_err,param_count\nvit,224,80.5,19.5,"1,013.01"\n';
  const { parts } = await readLog('/x/results-imagenet-a.csv', text);
  expect([parts[0].name, parts[0].hparams, parts[0].series]).toEqual([
    'vit,img_size=224',
    { model: 'vit', img_size: 224, param_count: 1013.01 },
    { 'imagenet-a/top1': [[0, 80.5]], 'imagenet-a/top1_err': [[0, 19.5]] },
  ]);
});

test.each(['results_final', 'results-2024-05-01', 'table'])('%s.csv names no set', async (stem) => {
  const { parts } = await readLog(`/x/${stem}.csv`, 'model,acc\nvit,0.5\n');
  expect(Object.keys(parts[0].series)).toEqual(['acc']);
});
