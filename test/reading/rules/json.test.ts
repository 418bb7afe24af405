// JSON of no known writer. All scores are made up, and the expected values are worked out from the documents by hand.
import { describe, expect, it } from 'vitest';
import { cli, folderWith } from '../../support/cli';
import { lines, meansIn } from '../../support/tables';

const json = (value: unknown) => JSON.stringify(value, null, 2);

/** The rows that `export` prints, as "run,step,key,value". */
async function exported(files: Record<string, string>, ...flags: string[]) {
  const { stdout } = await cli('export', folderWith(files), ...flags);
  return stdout.trim().split(/\r?\n/).slice(1).sort();
}

const reads = async (_: string, document: unknown, rows: string[]) =>
  expect(await exported({ 'vit/results.json': json(document) })).toEqual(rows.toSorted());

describe('lists of numbers', () => {
  it.each([
    [
      'are columns beside a list of models',
      { model: ['cnn', 'mlp'], val_acc: [0.7, 0.8] },
      ['vit/cnn,0,val_acc,0.7', 'vit/mlp,0,val_acc,0.8'],
    ],
    [
      'take their steps from the list beside them, whatever their metric',
      { steps: [10, 20], f1: [0.7, 0.8], timings: [3, 4, 5] },
      ['vit,10,f1,0.7', 'vit,20,f1,0.8'],
    ],
    [
      'keep the outer steps beside a single number named as a step',
      { steps: [10, 20], val: { epoch: 2, acc: [0.7, 0.8] } },
      ['vit,10,val/acc,0.7', 'vit,20,val/acc,0.8'],
    ],
    ['are a history even alone', { val_acc: [0.7, 0.8] }, ['vit,0,val_acc,0.7', 'vit,1,val_acc,0.8']],
    [
      'are no history among settings or over classes',
      { config: { milestones: [3, 6, 9] }, class_acc: [0.1, 0.2, 0.3], val_acc: [0.7, 0.8] },
      ['vit,0,val_acc,0.7', 'vit,1,val_acc,0.8'],
    ],
    [
      'are no history if each is a mean and its spread',
      { val_acc: [0.8, 0.02] },
      ['vit,0,val_acc,0.8', 'vit,0,val_acc_std,0.02'],
    ],
    ['are no mean and spread if they are weights', { acc: 0.8, mix: [0.9, 0.1] }, ['vit,0,acc,0.8']],
    ['are no seeds if they may be over classes', { acc: 0.8, recall: [0.7, 0.9, 0.8] }, ['vit,0,acc,0.8']],
    [
      'within a record are a run, if they are as long as its steps',
      [{ seed: 1, sizes: [64, 32, 16], tags: ['a', 'b'], steps: [10, 20], acc: [0.7, 0.8] }],
      ['vit,10,acc,0.7', 'vit,20,acc,0.8'],
    ],
  ])('%s', reads);

  it('are seeds under the name of a benchmark', async () => {
    const of = (model: string, mnli: number[]) =>
      json({ model, lr: 0.1, note: 'final', mnli, hans: [0.5, 0.7, 0.6] });
    const files = {
      'a/results.json': of('cnn', [0.7, 0.9, 0.8]),
      'b/results.json': of('mlp', [0.6, 0.8, 0.7]),
    };
    expect(Object.values(await meansIn(files))).toEqual([
      { mnli: 0.8, hans: 0.6 },
      { mnli: 0.7, hans: 0.6 },
    ]);
  });

  it('are refused with a reason if nothing lines up', async () => {
    const files = {
      'history.json': json({
        lr: 0.1,
        train_loss: [3.5, 2.5, 1.5, 1.2, 1.1],
        val_loss: [3.5, 3.1, 2.7, 2.5],
      }),
    };
    const { stdout, stderr } = await cli('runs', '--files', folderWith(files));
    expect(stdout + stderr).toContain('neither scores nor lists of them that line up');
  });
});

describe('lists of records', () => {
  it.each([
    [
      'share their steps, each under its own name',
      { train: [{ epoch: 1, loss: 1.5 }], val: [{ epoch: 1, loss: 2.5, acc: 0.7 }] },
      ['vit,1,train/loss,1.5', 'vit,1,val/loss,2.5', 'vit,1,val/acc,0.7'],
    ],
    [
      'give way to the one named as the history',
      { best: [{ epoch: 2, val_acc: 0.8 }], history: [{ epoch: 1, val_acc: 0.7 }] },
      ['vit,1,val_acc,0.7'],
    ],
    [
      'are no table if they hold examples',
      { accuracy: 0.5, f1: 0.4, details: [...Array(900).keys()].map(() => ({ score: 1 })) },
      ['vit,0,accuracy,0.5', 'vit,0,f1,0.4'],
    ],
    [
      'are rows if they name a model, though each has a set of its own',
      {
        results: [
          { model: 'cnn', dataset: 'fog', acc: 0.7 },
          { model: 'mlp', dataset: 'snow', acc: 0.8 },
        ],
      },
      ['vit/cnn,0,fog/acc,0.7', 'vit/mlp,0,snow/acc,0.8'],
    ],
    [
      'are rows if they have steps, though each has a set of its own',
      {
        evals: [
          { step: 10, dataset: 'fog', acc: 0.7 },
          { step: 20, dataset: 'snow', acc: 0.8 },
        ],
      },
      ['vit,10,fog/acc,0.7', 'vit,20,snow/acc,0.8'],
    ],
    [
      "are one model's sets otherwise, and their scores may be nested",
      {
        acc: 0.9,
        tasks: [
          { name: 'fog', metrics: { acc: 0.7 } },
          { name: 'snow', metrics: { acc: 0.8 } },
        ],
      },
      ['vit,0,acc,0.9', 'vit,0,tasks/fog/metrics/acc,0.7', 'vit,0,tasks/snow/metrics/acc,0.8'],
    ],
  ])('%s', reads);

  it('are rows if a set comes again', async () => {
    const evals = [0.7, 0.6].map((acc, seed) => ({ dataset: 'fog', seed, acc }));
    expect(Object.values(await meansIn({ 'results.json': json({ evals }) })).map(Object.values)).toEqual([
      [0.65],
    ]);
  });

  it('hold no sets among settings', async () => {
    const record = { step: 10, acc: 0.7, config: { targets: [{ dataset: 'fog', acc: 0.9 }] } };
    expect(await exported({ 'vit/log.jsonl': lines(JSON.stringify(record)) })).toEqual(['vit,10,acc,0.7']);
  });

  it('are examples to average if they name models', async () => {
    const answers = (model: string, marks: number[]) =>
      marks.map((acc, at) => ({ model, example_id: at, acc }));
    const files = {
      'results.json': json([...answers('cnn', [1, 0, 0, 0]), ...answers('mlp', [1, 1, 0, 1])]),
    };
    expect(await exported(files)).toEqual(['cnn,0,acc,0.25', 'mlp,0,acc,0.75']);
  });
});

it("leaves out the classes of scikit-learn's report, and keeps its averages", async () => {
  const of = (f1: number) => ({ 'f1-score': f1, support: 50 });
  const report = { cat: of(0.6), dog: of(0.8), accuracy: 0.75, 'macro avg': of(0.7) };
  const rows = await exported({ 'vit/results.json': json(report) });
  expect(rows.filter((row) => !row.includes('support'))).toEqual([
    'vit,0,accuracy,0.75',
    'vit,0,macro avg/f1-score,0.7',
  ]);
});

it('takes no set for a class because it has a support', async () =>
  expect(await exported({ 'vit/results.json': json({ fog: { acc: 0.7, support: 50 } }) })).toContain(
    'vit,0,fog/acc,0.7',
  ));

it("reads pandas' to_json, with a number for a model's name", async () => {
  const frame = { model: { 0: 18, 1: 50 }, fog: { 0: 0.7, 1: 0.8 }, snow: { 0: 0.5, 1: 0.6 } };
  expect(await meansIn({ 'table.json': json(frame) })).toEqual({
    18: { fog: 0.7, snow: 0.5 },
    50: { fog: 0.8, snow: 0.6 },
  });
});

describe('an object is taken for scores', () => {
  it.each([
    ['with a mean under its metric', 'vit.json', { accuracy: { mean: 0.7 } }, []],
    ['with lists beside their steps', 'vit.json', { steps: [10, 20], f1: [0.6, 0.7] }, []],
    ['with one known set', 'results.json', { fog: 0.7 }, []],
    ["with a model's loss", 'results.json', { model: 'vit', loss: 0.7 }, []],
    ['with a model and two fractions', 'results.json', { model: 'vit', harbor: 0.7, forest: 0.6 }, []],
    ['with two fractions under a metric', 'results.json', { accuracy: { harbor: 0.7, forest: 0.6 } }, []],
    ['in a file named for a set', 'gsm8k.json', { acc: 0.7, seconds: 12.5, ids: [1, 2] }, []],
    ["in a checkpoint's folder", 'checkpoint-500/harbor.json', { acc: 0.7, seconds: 12.5 }, []],
    ['where a column is stated', 'vit.json', { harbor: 0.7 }, ['--column', 'harbor=score']],
    ['where its path is stated', 'vit/harbor.json', { quality: 0.7 }, ['--path', '{model}/{set}.json']],
    ['where its keys are stated', 'vit.json', { harbor: { quality: 0.7 } }, ['--key', '{set}/{metric}']],
  ])('%s', async (_, name, document, flags) =>
    expect(await exported({ [name]: json(document) }, ...flags)).toContainEqual(
      expect.stringMatching(/,0\.7$/),
    ),
  );

  it('in a .txt file', async () =>
    expect(await exported({ 'vit/results.txt': json({ acc: 0.7 }) })).toEqual(['vit,0,acc,0.7']));
});

describe('an object is not taken for scores', () => {
  it.each([
    ['where no stated key fits it', 'sizes.json', { width: 0.5 }],
    [
      'where it is the last line of a log',
      'metrics.json',
      { step: 9, lr_a: 0.5, time: 1.5, norm: 2.5, rate: 3.5 },
    ],
    ['where it is a data set with scores', 'items.json', { records: [{ score: 0.5, text: 'good' }] }],
    ['where it names a metric for each step', 'plan.json', { steps: [10, 20], val_acc: ['high', 'low'] }],
  ])('%s', async (_, name, document) => {
    const files = { 'vit/results.json': json({ fog: { acc: 0.7 } }), [name]: json(document) };
    expect(await exported(files, '--key', '{set}/{metric}')).toEqual(['vit,0,fog/acc,0.7']);
  });

  it('where it is the first line of a log', async () => {
    const files = { 'vit/log.txt': lines(JSON.stringify({ epoch: 3, val_acc: 0.7 })) };
    expect(await exported(files)).toEqual(['vit,3,val_acc,0.7']);
  });

  it('where it only opens a printed log', async () => {
    const files = { 'vit/log.txt': lines(json({ val_acc: 0.9 }), 'epoch 1 val_acc 0.7') };
    expect(await exported(files)).toEqual(['vit,1,val_acc,0.7']);
  });
});

describe("one model's scores", () => {
  it('are the final scores of the training log beside them', async () => {
    const files = {
      'vit/metrics.csv': lines('step,val_acc', '10,0.6', '20,0.7'),
      'vit/results.json': json({ sketch_acc: 0.4 }),
    };
    expect((await cli('runs', '--files', folderWith(files))).stdout).toContain('json-results');
    expect(await exported(files)).toEqual([
      'vit,10,val_acc,0.6',
      'vit,20,sketch_acc,0.4',
      'vit,20,val_acc,0.7',
    ]);
  });

  it('are a checkpoint in its folder, even on one line', async () => {
    const files = {
      'vit/checkpoint-10/metrics.json': JSON.stringify({ epoch: 1, fog: { acc: 0.6 } }),
      'vit/checkpoint-20/metrics.json': JSON.stringify({ epoch: 2, fog: { acc: 0.7 } }),
    };
    expect(await exported(files)).toEqual(['vit,10,fog/acc,0.6', 'vit,20,fog/acc,0.7']);
  });
});
