import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { readLog } from '../../support/readers';

// The expected values in these tests are the cells of the tables above them.
const table = (...lines: string[]) => readLog('/logs/metrics.csv', `${lines.join('\n')}\n`);
const byName = ({ parts }) => Object.fromEntries(parts.map((part) => [part.name, part.series]));

test('a decimal is read exactly as JavaScript reads it', async () => {
  const decimals = fc.tuple(fc.constantFrom('', '-'), fc.stringMatching(/^\d{1,9}(\.\d{0,12})?$/));
  const cells = fc.sample(decimals, { seed: 1, numRuns: 2000 }).map((pieces) => pieces.join(''));
  const { parts } = await table('step,loss', ...cells.map((cell, step) => `${step},${cell}`));
  expect(parts[0].series.loss.map(([, value]) => value)).toEqual(cells.map(Number));
});

test.each(['', 'model'])(
  'numbers under repeated headings are levels, beside the corner "%s"',
  async (corner) => {
    const read = await table(`${corner},fog,fog,snow,snow`, ',1,2,1,2', 'erm,0.61,0.52,0.43,0.34');
    expect(read.parts.map(({ series }) => series)).toEqual([
      { 'fog/1': [[0, 0.61]], 'fog/2': [[0, 0.52]], 'snow/1': [[0, 0.43]], 'snow/2': [[0, 0.34]] },
    ]);
  },
);

test.each(['"[28.7, 14.8]"', '0.43/0.86'])(
  'a column of scores such as %s is never lost in silence',
  async (cell) => {
    const { problems } = await table('model,val_acc,sketch_acc', `erm,0.8,${cell}`, `irm,0.7,${cell}`);
    expect(problems[0].message).toMatch(/under "sketch_acc", which is not a number/);
  },
);

describe('a table with steps', () => {
  test('keeps NaN and infinity, and makes no point of a blank', async () => {
    const { parts, problems } = await table('step,val_acc,loss', '1,0.5,nan', '2,,-inf', '3,n/a,1e-3');
    expect(parts[0]).toMatchObject({ name: undefined, stepName: 'step' });
    expect(parts[0].series).toEqual({
      val_acc: [[1, 0.5]],
      loss: [
        [1, NaN],
        [2, -Infinity],
        [3, 0.001],
      ],
    });
    expect(problems).toEqual([]);
  });

  test('makes a run of each value of `run`, taken as text', async () => {
    const content = await table('run,step,acc', '1.1,1,0.1', '1.10,1,0.2', '1.1,2,0.3');
    expect(byName(content)).toEqual({
      '1.1': {
        acc: [
          [1, 0.1],
          [2, 0.3],
        ],
      },
      '1.10': { acc: [[1, 0.2]] },
    });
  });

  test('tells interleaved runs apart by model and seed', async () => {
    const { parts } = await table(
      'model,seed,epoch,acc',
      'vit,0,1,0.1',
      'vit,1,1,0.2',
      'cnn,0,1,0.3',
      'vit,0,2,0.4',
    );
    expect(parts.map(({ name, hparams, series }) => [name, hparams, series])).toEqual([
      [
        'vit,seed=0',
        { model: 'vit', seed: 0 },
        {
          acc: [
            [1, 0.1],
            [2, 0.4],
          ],
        },
      ],
      ['vit,seed=1', { model: 'vit', seed: 1 }, { acc: [[1, 0.2]] }],
      ['cnn', { model: 'cnn', seed: 0 }, { acc: [[1, 0.3]] }],
    ]);
  });

  test('keeps 19-digit seeds apart', async () => {
    const { parts } = await table('seed,step,acc', '1234567890123456781,1,0.1', '1234567890123456782,1,0.2');
    expect(parts.map((part) => part.hparams.seed)).toEqual(['1234567890123456781', '1234567890123456782']);
  });

  test('starts a new run where a steady setting changes as the steps go back', async () => {
    const content = await table('lr,step,acc', '0.1,1,0.5', '0.1,2,0.6', '0.01,1,0.3', '0.01,2,0.4');
    expect(byName(content)).toEqual({
      'lr=0.1': {
        acc: [
          [1, 0.5],
          [2, 0.6],
        ],
      },
      'lr=0.01': {
        acc: [
          [1, 0.3],
          [2, 0.4],
        ],
      },
    });
  });

  test('takes steps that go back under a schedule as a resume', async () => {
    const { parts, problems } = await table(
      'lr,step,acc',
      '0.3,1,0.1',
      '0.2,2,0.2',
      '0.3,3,0.3',
      '0.2,2,0.25',
      '0.3,3,0.35',
    );
    expect(parts.map((part) => part.series.acc)).toEqual([
      [
        [1, 0.1],
        [2, 0.25],
        [3, 0.35],
      ],
    ]);
    expect(problems).toHaveLength(1);
  });

  test('does not take checkpoint names for runs', async () => {
    const { parts } = await table('model,step,acc', 'out/ckpt-100.pt,100,0.5', 'out/ckpt-200.pt,200,0.6');
    expect(parts.map((part) => part.series)).toEqual([
      {
        acc: [
          [100, 0.5],
          [200, 0.6],
        ],
      },
    ]);
  });

  test('reads the step from "checkpoint-500"', async () => {
    const { parts } = await table('checkpoint,acc', 'checkpoint-500,0.5', 'checkpoint-1000,0.6');
    expect(parts[0].series).toEqual({
      acc: [
        [500, 0.5],
        [1000, 0.6],
      ],
    });
  });

  test('counts by epoch where the step starts again in each', async () => {
    const { parts } = await table(
      'epoch,step,loss,val_acc',
      '0,1,3.5,',
      '0,2,2.5,0.1',
      '1,1,1.5,',
      '1,2,0.5,0.2',
    );
    expect(parts[0]).toMatchObject({
      stepName: 'epoch',
      series: {
        val_acc: [
          [0, 0.1],
          [1, 0.2],
        ],
      },
    });
  });

  test('puts a row that has only an epoch at the step before it', async () => {
    const { parts } = await table('step,epoch,loss,val_acc', '10,0,2.5,', '20,0,1.5,', ',0,,0.4');
    expect(parts[0].series.val_acc).toEqual([[20, 0.4]]);
  });

  test('takes `steps` as the step only where it rises within one run', async () => {
    const curve = await table('steps,acc', '10,0.1', '20,0.2', '30,0.3', '40,0.4');
    const sweep = await table('model,steps,acc', 'a,10,0.1', 'b,20,0.2', 'c,30,0.3', 'd,40,0.4');
    expect([curve.parts[0].stepName, sweep.parts[0].stepName]).toEqual(['steps', null]);
  });

  test('follows a header that changes midway', async () => {
    const { parts, problems } = await table(
      'epoch,loss,acc',
      '0,2.5,0.1',
      'epoch,acc,loss,lr',
      '1,0.2,1.5,0.01',
    );
    expect(parts[0].series).toEqual({
      loss: [
        [0, 2.5],
        [1, 1.5],
      ],
      acc: [
        [0, 0.1],
        [1, 0.2],
      ],
      lr: [[1, 0.01]],
    });
    expect(problems).toEqual([]);
  });

  test('joins repeated names to the group names above them', async () => {
    const { parts } = await table(',val,,sketch,', 'step,acc,loss,acc,loss', '1,0.1,0.2,0.3,0.4');
    expect(Object.keys(parts[0].series)).toEqual(['val/acc', 'val/loss', 'sketch/acc', 'sketch/loss']);
  });

  test('keeps both of two columns with one name, and says so', async () => {
    const { parts, problems } = await table('step,acc,acc', '1,0.1,0.2');
    expect(parts[0].series).toEqual({ acc: [[1, 0.1]], 'acc (2)': [[1, 0.2]] });
    expect(problems).toMatchObject([{ line: 1 }]);
  });

  test('treats __proto__ and constructor as names', async () => {
    const { parts } = await table('run,step,__proto__,acc', 'constructor,1,0.5,0.6');
    expect([parts[0].name, Object.entries(parts[0].series)[0]]).toEqual([
      'constructor',
      ['__proto__', [[1, 0.5]]],
    ]);
  });

  test('reads a quoted cell that spans lines', async () => {
    const { parts, problems } = await table('step,note,acc', '1,"a, ""b""', 'c",0.5', '2,,0.6');
    expect(parts[0]).toMatchObject({
      hparams: { note: 'a, "b"\nc' },
      series: {
        acc: [
          [1, 0.5],
          [2, 0.6],
        ],
      },
    });
    expect(problems).toEqual([]);
  });
});

describe('a long table', () => {
  test('has a key for each tag, in any order of rows', async () => {
    const { parts, problems } = await table(
      'wall_time,step,tag,value',
      '9.1,1,a/acc,0.1',
      '9.3,2,a/acc,0.2',
      '9.2,1,epoch,7',
    );
    expect(parts[0].series).toEqual({
      'a/acc': [
        [1, 0.1],
        [2, 0.2],
      ],
      epoch: [[1, 7]],
    });
    expect(problems).toEqual([]);
  });

  test('joins a split column to each metric, but not to the learning rate', async () => {
    const { parts } = await table('step,split,acc,lr', '1,val,0.5,0.1', '1,sketch,0.2,0.1');
    expect(parts[0].series).toEqual({ 'val/acc': [[1, 0.5]], lr: [[1, 0.1]], 'sketch/acc': [[1, 0.2]] });
    expect(parts[0].hints?.keys?.get('sketch/acc')).toEqual({ set: 'sketch', metric: 'acc' });
  });

  test("gathers a model's rows by data set, as CLIP_benchmark writes them", async () => {
    const content = await table(
      'acc1,dataset,model,pretrained,task',
      '0.1,cars,ViT,openai,classification',
      '0.2,cars,ViT,laion,classification',
      '0.3,coco,ViT,openai,retrieval',
    );
    expect(byName(content)).toEqual({
      'ViT,openai': { 'cars/acc1': [[0, 0.1]], 'coco/acc1': [[0, 0.3]] },
      'ViT,laion': { 'cars/acc1': [[0, 0.2]] },
    });
  });

  test('makes a model of each training domain', async () => {
    const { parts } = await table('trained_on,tested_on,score', 'a,a,90', 'a,b,60', 'b,a,70', 'b,b,80');
    expect(parts.map(({ hparams, stepName, series }) => [hparams, stepName, series])).toEqual([
      [{ trained_on: 'a' }, null, { 'a/score': [[0, 90]], 'b/score': [[0, 60]] }],
      [{ trained_on: 'b' }, null, { 'a/score': [[0, 70]], 'b/score': [[0, 80]] }],
    ]);
  });

  test('loses no row of a model that is listed twice', async () => {
    const content = await table('model,dataset,acc', 'm,a,0.1', 'm,b,0.2', 'm,a,0.3', 'm,b,0.4');
    expect(byName(content)).toEqual({
      m: { 'a/acc': [[0, 0.1]], 'b/acc': [[0, 0.2]] },
      'm#2': { 'a/acc': [[0, 0.3]], 'b/acc': [[0, 0.4]] },
    });
  });

  test('loses no row where each model is listed twice for one set before the next set', async () => {
    const content = await table('model,dataset,acc', 'm,a,0.1', 'm,a,0.3', 'm,b,0.2', 'm,b,0.4');
    expect(byName(content)).toEqual({
      m: { 'a/acc': [[0, 0.1]], 'b/acc': [[0, 0.2]] },
      'm#2': { 'a/acc': [[0, 0.3]], 'b/acc': [[0, 0.4]] },
    });
  });

  test('points out names that differ only in case or a full stop', async () => {
    const { parts, problems } = await table('model,split,acc', 'm,val,0.1', 'M.,test,0.2', 'M.,val,0.3');
    expect(parts.map((part) => part.name)).toEqual(['m', 'M.']);
    expect(problems).toEqual([
      { line: 3, message: expect.stringContaining('"M." where an earlier line has "m"') },
    ]);
  });

  test('is not assumed where `val` is one set among others', async () => {
    const { parts } = await table('model,metric,val,ood', 'm,acc,0.9,0.7');
    expect(parts[0].series).toEqual({ val: [[0, 0.9]], ood: [[0, 0.7]] });
  });

  test('is not assumed where the columns already name their sets', async () => {
    const { parts } = await table('model,dataset,id_acc,ood_acc', 'm,pacs,0.9,0.7', 'm,vlcs,0.8,0.6');
    expect(parts[1]).toMatchObject({ name: 'm,vlcs', series: { id_acc: [[0, 0.8]], ood_acc: [[0, 0.6]] } });
  });
});

describe('a table of models', () => {
  test('has a run for each row, with text as hyperparameters and numbers as series', async () => {
    const { parts } = await table(
      'model,optimizer,seed,val,sketch',
      'a,sgd,0,"1,014.45",81.2%',
      'b,adam,1,0.5,',
    );
    expect(parts).toMatchObject([
      {
        name: 'a',
        stepName: null,
        hparams: { optimizer: 'sgd' },
        series: { seed: [[0, 0]], val: [[0, 1014.45]], sketch: [[0, 81.2]] },
      },
      { name: 'b', series: { val: [[0, 0.5]], sketch: [] } },
    ]);
  });

  test('never merges rows of one name', async () => {
    const { parts } = await table('model,seed,acc', 'a,0,0.1', 'a,1,0.2', 'b,0,0.3', 'b,0,0.4', 'b#2,0,0.5');
    expect(parts.map((part) => part.name)).toEqual(['a,seed=0', 'a,seed=1', 'b', 'b#3', 'b#2']);
  });

  test('leaves out summary rows, but not a pooling method called "max"', async () => {
    const seeds = await table('seed,acc', '1,0.25', '2,0.75', 'Mean,0.5', 'SD,0.35');
    const pooling = await table('pooling,acc', 'cls,0.1', 'mean,0.2', 'max,0.3', 'Average,0.2');
    expect([seeds.parts.length, seeds.problems]).toEqual([2, []]);
    expect(pooling.parts.map((part) => part.name)).toEqual(['cls', 'mean', 'max']);
  });

  test('keeps a model called "SD", and says where a row amid the table was taken for a summary', async () => {
    const { parts, problems } = await table('model,fid', 'SD,9.5', 'Max,8.5', 'gan,7.5');
    expect([parts.map((part) => part.name), problems.map((problem) => problem.line)]).toEqual([
      ['SD', 'gan'],
      [3],
    ]);
  });

  test("drops pandas's row numbers, and keeps its row names", async () => {
    const numbered = await table(',model,acc', '0,a,0.5');
    const named = await table(',amazon,webcam', 'erm,81.5,62.5', 'irm,80.5,63.5', 'mean,81,63');
    expect(numbered.parts[0].series).toEqual({ acc: [[0, 0.5]] });
    expect(named.parts.map((part) => part.name)).toEqual(['erm', 'irm']);
  });

  test('reads the mean and the spread of "81.2 ± 0.3" and the number in a printed tensor', async () => {
    const { parts } = await table('model,acc,loss', `a,81.2 ± 0.3,"tensor(0.25, device='cuda:0')"`);
    expect(parts[0].series).toEqual({ acc: [[0, 81.2]], acc_std: [[0, 0.3]], loss: [[0, 0.25]] });
  });
});

describe('a bad line is reported with its place, and the rest is read', () => {
  test.each([
    ['2,0.', 'has 2 cells where the header has 3'],
    ['2,0.2,0.33,0.3,0.4', 'has 5 cells where the header has 3'],
    ['2,"0.2,0.3', 'opens a quote that is never closed'],
    ['\0\0\0\0.2,0.3', 'holds zero bytes'],
    ['two,0.2,0.3', 'has no number under "step"'],
    ['2,#DIV/0!,', 'has "#DIV/0!" under "acc", which is not a number'],
    ['2,0x1f,', 'has "0x1f" under "acc", which is not a number'],
  ])('%j', async (line, cause) => {
    const { parts, problems } = await table('step,acc,loss', '1,0.1,0.9', line, '3,0.3,0.7');
    expect(parts[0].series.acc).toEqual([
      [1, 0.1],
      [3, 0.3],
    ]);
    expect(problems).toEqual([{ line: 3, message: expect.stringContaining(`Line 3 ${cause}`) }]);
  });
});
