import { describe, expect, test } from 'vitest';
import { placeOf } from '../../../src/reading/guess/predictionFiles';
import { folderWith } from '../../support/cli';
import { readWithExamples as readLogs } from '../../support/examples';
import { expectDamageToBeSurvived } from '../../support/readers';

const LOG = 'step,val_acc\n1,0.5\n2,0.6\n';

/** The file's predictions, as the run of the log beside it gets them. */
async function read(name, text) {
  const { runs, problems, files } = await readLogs([folderWith({ 'metrics.csv': LOG, [name]: text })]);
  expect(runs.map(({ series }) => series.keys)).toEqual([['val_acc']]);
  const all = (runs[0].examples ?? []).map(({ set, step, examples, tally }) => ({
    set,
    step,
    rows: examples,
    ...tally!,
  }));
  const { confusion, classes } = all[0] ?? {};
  const cells = Array.from(
    confusion?.counts ?? [],
    (n, at) => `${classes[confusion.labels[at]]}>${classes[confusion.predicted[at]]}:${n}`,
  );
  const messages = problems.map(({ message }) => message).join(' ');
  return { all, first: all[0], cells: cells.sort().join(' '), messages, files };
}

test.each([
  ['/r/predictions/hans/step-800.csv', '../..', 'hans', 800],
  ['/r/predictions/hans/800.csv', '../..', 'hans', 800],
  ['/r/predictions/hans.jsonl', '..', 'hans', null],
  ['/r/preds/epoch_3/hans.csv', '../..', 'hans', 3],
  ['/r/predictions_mnli_mm.csv', '.', 'mnli_mm', null],
  ['/r/cifar10-preds-step5.tsv', '.', 'cifar10', 5],
  ['/r/checkpoint-500/predictions.csv', '..', 'test', 500],
  ['/r/confusion_matrix_hans.csv', '.', 'hans', null],
])('%s belongs to %s, set %s, step %s', (path, folder, set, step) => {
  expect(placeOf(path)).toEqual({ folder, set, step });
});

describe('per-example files', () => {
  const [HIGH, LOW] = [Math.log(4), Math.log(1.5)];
  test.each([
    ['csv', 'id,label,prediction,confidence\n0,0,0,0.8\n1,1,0,0.6\n2,1,1,0.8\n'],
    ['csv', '\ufeffy_true;y_pred;max_prob\r\n0.0;0;0.8\r\n1.0;0;0.6\r\n1.0;1;0.8'],
    ['csv', 'text,Gold Label,Predicted,prob\n"a,\n""b""",0,0,0.2\nc,1,0,0.4\nd,1,1,0.8\n'],
    ['tsv', 'text\ttarget\tprob_0\tprob_1\n"a\t0\t0.8\t0.2\nb\t1\t0.6\t0.4\nc\t1\t0.2\t0.8\n'],
    ['csv', `label,logit_0,logit_1\n0,${HIGH},0\n1,${LOW},0\n1,0,${HIGH}\n`],
    ['csv', 'label,probs\n0,"[0.8, 0.2]"\n1,"[0.6, 0.4]"\n1,"[0.2, 0.8]"\n'],
    [
      'jsonl',
      '{"label":0,"probs":[0.8,0.2]}\n{"probs":{"0":0.6,"1":0.4},"label":1}\n{"label":1,"pred":1,"conf":0.8}\n',
    ],
  ])('reads the same three examples from the %s %j', async (extension, text) => {
    const { first, cells, messages } = await read(`predictions_val.${extension}`, text);
    expect([cells, messages]).toEqual(['0>0:1 1>0:1 1>1:1', '']);
    expect([...first.confidence!.quantiles]).toEqual([0.6, 0.8, 0.8].map(Math.fround));
    await expectDamageToBeSurvived(`/r/predictions.${extension}`, text);
  });

  test.each([
    ['label,pred\n0,0\n-1,0\n,1\n-100,1\n', '0>0:1'],
    ['label,pred\n1,1\n-1,1\n', '-1>1:1 1>1:1'],
    ['label,pred\n__proto__,constructor\n', '__proto__>constructor:1'],
  ])('tells a missing label from a class in %j', async (text, cells) => {
    expect((await read('predictions.csv', text)).cells).toBe(cells);
  });

  test('splits a file by set, and keeps the latest step of each', async () => {
    const { all } = await read(
      'predictions.csv',
      'split,epoch,label,pred\na,2,0,0\na,10,0,1\nb,2,1,1\na,2,1,1\n',
    );
    expect(all).toMatchObject([
      { set: 'a', step: 10, examples: 1 },
      { set: 'b', step: 2, examples: 1 },
    ]);
  });

  test.each([
    ['label,pred,id\n0,0,a\n1\n,,c\n', /^Line 3 has 1 cell where the header has 3.*Line 4 has no prediction/],
    ['label,pred\n0,0\n"1,1\n', /^Line 3 opens a quote that is never closed/],
    ['label,pred,conf\n0,0,80\n', /outside 0 to 1, in 1 row, so calibration is left out/],
    ['id,label,pred\n7,0,0\n7,1,1\n', /The id "7" occurs more than once/],
    ['label,pred\n', /no predictions yet/],
  ])('explains what is wrong with %j', async (text, message) => {
    expect((await read('predictions.csv', text)).messages).toMatch(message);
  });

  test.each([
    ['predictions.csv', 'y_true,y_pred\n1.5,1.37\n'],
    [
      'predictions.jsonl',
      Array.from({ length: 60 }, (_, i) => `{"label":"a ${i}","prediction":"b ${i}"}\n`).join(''),
    ],
    ['predictions.csv', 'id,prediction\n0,1\n'],
    ['predictions.jsonl', '{"labels": [0, 1], "predictions": [0, 0]}\n'],
    ['data/train.csv', 'id,label,prediction\n0,1,1\n'],
    ['weather-prediction/train.csv', 'id,label,prediction\n0,1,1\n'],
  ])('leaves %s alone when it holds no classes, or is a data set', async (name, text) => {
    const { all, messages, files } = await read(name, text);
    expect([all, messages]).toEqual([[], '']);
    expect(files.find(({ file }) => file.endsWith(name))?.status).toBe('skipped');
  });

  test('a small sample of many numbered classes is no free text', async () => {
    const rows = Array.from({ length: 60 }, (_, id) => `${id},${id}\n`);
    expect((await read('predictions.csv', `label,pred\n${rows.join('')}`)).first.classes).toHaveLength(60);
  });

  test('keeps a score an example and a fixed number of confidences', async () => {
    const rows = Array.from({ length: 40_000 }, (_, id) => `${id % 3},0,${0.5 + id / 80_000}\n`);
    const { first } = await read('predictions.csv', `label,pred,conf\n${rows.join('')}`);
    expect([first.rows!.lines.length, first.confidence!.quantiles.length]).toEqual([40_000, 2048]);
    expect(first.confidence!.quantiles[1024]).toBeCloseTo(0.75, 3);
  });
});

describe('confusion matrices', () => {
  test.each([
    ['csv', '5,1\n2,7\n'],
    ['csv', '5.0e+00 1.0e+00\n2.0e+00 7.0e+00\n'],
    ['csv', '0,1\n5,1\n2,7\n'],
    ['csv', ',0,1\n0,5,1\n1,2,7\n'],
    ['csv', 'true,1,0,All\n0,1,5,6\n1,7,2,9\nAll,8,7,15\n'],
    ['csv', 'predicted,0,1\n0,5,2\n1,1,7\n'],
    ['csv', ',pred_0,pred_1\ntrue_0,5,1\ntrue_1,2,7\n'],
    ['csv', 'Actual,Predicted,nPredictions\n0,0,5\n0,1,1\n1,0,2\n1,1,7\n'],
    ['json', '[[5, 1], [2, 7]]'],
    ['json', '{"labels": [1, 0], "matrix": [[7, 2], [1, 5]]}'],
  ])('reads the %s %j', async (extension, text) => {
    expect(await read(`confusion_val.${extension}`, text)).toMatchObject({
      cells: '0>0:5 0>1:1 1>0:2 1>1:7',
      messages: '',
    });
    await expectDamageToBeSurvived(`/r/confusion.${extension}`, text);
  });

  test('reads a crosstab that lacks a row, whose names are numbers', async () => {
    expect((await read('confusion.csv', 'label,0\n0,5\n1,2\n')).cells).toBe('0>0:5 1>0:2');
  });

  test.each([
    ['0.8,0.2\n0.1,0.9\n', '"0.8" is no count of examples'],
    ['5,1\n2\n', 'row 2 has 1 cell where'],
    ['5,1,1\n2,7,1\n', '2 rows for 3 columns'],
  ])('refuses %j', async (text, cause) => {
    expect(await read('confusion.csv', text)).toMatchObject({
      all: [],
      messages: expect.stringContaining(cause),
    });
  });
});

describe('whose they are', () => {
  const [RIGHT, WRONG] = ['label,pred\na,a\n', 'label,pred\na,b\n'];
  const runsOf = async (files) => (await readLogs([folderWith(files)])).runs;

  test("a folder's only run gets every step, and its log stays the main file", async () => {
    const runs = await runsOf({
      'r/bert.csv': LOG,
      'r/predictions/val/step-9.csv': WRONG,
      'r/predictions/val/step-10.csv': RIGHT,
    });
    expect(runs).toMatchObject([{ format: 'csv', examples: [{ set: 'val', step: 10 }, { step: 9 }] }]);
    expect(runs[0].files[0]).toMatch(/bert.csv$/);
  });

  test('a log among predictions stays a log', async () => {
    const runs = await runsOf({ 'predictions/metrics.csv': 'step,score_val,score_fog\n1,0.6,0.4\n' });
    expect(runs).toMatchObject([{ format: 'csv' }]);
  });

  test('without a log, or among several, they are a run of their own', async () => {
    const runs = await runsOf({
      'a/preds_val.csv': RIGHT,
      'b/preds_val.csv': RIGHT,
      'b/x.csv': LOG,
      'b/y.csv': `${LOG}3,0.1\n`.replace('0.5', '0.2'),
    });
    const own = runs.filter(({ examples }) => examples);
    expect(own.map(({ id, series }) => [id, series.keys[0], series.values[0]])).toEqual([
      ['a', 'val/accuracy', 1],
      ['b', 'val/accuracy', 1],
    ]);
  });
});

test('class names are shown, and a file that has them pairs with one that has none', async () => {
  const rows = ['0,0,0,0.8,cat,cat', '1,1,0,0.6,crane,cat', '2,2,1,0.8,crane,crane', '3,,0,0.5,,cat'];
  const header = 'id,label,prediction,confidence,label_name,prediction_name';
  const named = await read('predictions/val/step-2.csv', [header, ...rows, ''].join('\n'));
  const bare = [header, ...rows, ''].map((row) => row.split(',').slice(0, 4).join(',')).join('\n');
  expect(named.cells).toBe('cat>cat:1 crane (1)>cat:1 crane (2)>crane (1):1');
  expect(named.first.rows).toEqual((await read('predictions/val/step-2.csv', bare)).first.rows);
});
