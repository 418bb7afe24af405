// Which run a number belongs to. The expected values are those in the files above them.
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { cliJson, folderWith } from '../support/cli';
import { readLogs } from '../support/readLogs';
import { csv, following, range, scores, valuesIn } from './following';

const lines = (...records: unknown[]) =>
  records.map((record) => `${typeof record === 'string' ? record : JSON.stringify(record)}\n`).join('');

async function read(files: Record<string, string>) {
  const snapshot = await readLogs([folderWith(files)]);
  return {
    ...snapshot,
    values: valuesIn(snapshot),
    messages: snapshot.problems.map(({ message }) => message),
  };
}

describe('runs appended to a file', () => {
  const appended = (...bases: number[]) => bases.map((base) => csv(range(1, 4), base)).join('');

  test('pair up across the files of their sets', async () => {
    const named = (text: string) => text.replaceAll('val_acc', 'acc');
    const { values } = await read({
      'x/eval_val.csv': named(csv([1, 2], 0.1) + appended(0.2, 0.3)),
      'x/eval_sketch.csv': named(appended(0.6, 0.7)),
    });
    const at = (base: number) => scores(range(1, 4), base);
    expect(values).toEqual({
      x: { 'val/acc': scores([1, 2], 0.1) },
      'x#2': { 'val/acc': at(0.2), 'sketch/acc': at(0.6) },
      'x#3': { 'val/acc': at(0.3), 'sketch/acc': at(0.7) },
    });
  });

  test('each keep the settings stated above them', async () => {
    const launch = (lr: number) => [
      { config: { lr } },
      ...[1, 2].map((step) => ({ step, val_acc: lr * step })),
    ];
    const { runs } = await read({ 'x/log.jsonl': lines(...launch(0.1), ...launch(0.2)) });
    expect(runs.map(({ hparams }) => hparams.get('lr'))).toEqual([0.1, 0.2]);
  });

  test('are told apart by a number that takes turns, unless it counts batches', async () => {
    const rows = range(1, 4).flatMap((epoch) =>
      [1, 2].map((turn) => `${epoch},${turn},${epoch / 10 + turn / 100}`),
    );
    const idsWith = async (name: string) =>
      Object.keys((await read({ 'x/log.csv': lines(`epoch,${name},val_acc`, ...rows) })).values);
    expect([await idsWith('mixup'), await idsWith('batch')]).toEqual([['x/mixup=1', 'x/mixup=2'], ['x']]);
  });

  test('stay apart when two writers take turns', async () => {
    const rows = ['0,0.1', '1,0.11', '2,0.12', '0,0.5', '3,0.13', '1,0.51', '4,0.14', '2,0.52'];
    expect((await read({ 'x/log.csv': lines('step,val_acc', ...rows) })).values).toEqual({
      x: { val_acc: { 0: 0.1, 1: 0.11, 2: 0.12, 3: 0.13, 4: 0.14 } },
      'x#2': { val_acc: { 0: 0.5, 1: 0.51, 2: 0.52 } },
    });
  });
});

describe('a run that starts late in a new folder', () => {
  const version = (number: number) => `logs/version_${number}/metrics.csv`;

  test('joins the run that it goes on from', async () => {
    const { values, messages } = await read({
      [version(0)]: csv(range(1, 6)),
      [version(1)]: csv(range(5, 9), 0.7),
    });
    expect(values).toEqual({
      'logs/version_0': { val_acc: { ...scores(range(1, 4)), ...scores(range(5, 9), 0.7) } },
    });
    expect(messages).toEqual([expect.stringContaining('drops 2 earlier values')]);
  });

  test.each([
    ['its name', { 'a_resumed/metrics.csv': csv(range(7, 9)) }],
    ['its settings', { 'b/metrics.csv': csv(range(7, 9)), 'b/args.json': '{"resume": "out/a/last.pt"}' }],
  ])('joins the run that %s point to', async (_, files) => {
    const { values } = await read({ 'a/metrics.csv': csv(range(1, 6)), ...files });
    expect(values).toEqual({ a: { val_acc: scores(range(1, 9)) } });
  });

  test.each([
    ['it could go on from two', { [version(1)]: csv(range(1, 6), 0.6), [version(2)]: csv(range(7, 9)) }],
    ['two go on from one', { [version(1)]: csv(range(7, 9), 0.6), [version(2)]: csv(range(7, 9), 0.7) }],
    ['it is only scored less often', { [version(1)]: csv([4, 8, 12], 0.7) }],
    ['it is no launch of the same script', { 'logs/tuned/metrics.csv': csv(range(7, 9)) }],
  ])('stays apart if %s', async (_, others) => {
    const { runs } = await read({ [version(0)]: csv(range(1, 6)), ...others });
    expect(runs).toHaveLength(1 + Object.keys(others).length);
  });
});

describe('rows with no step', () => {
  const history = [1, 2].map((epoch) => ({ model: 'vit', epoch, val_acc: epoch / 4 }));

  test('are models where they name others', async () => {
    const rows = [0, 1].map((alpha) => ({ model: 'cnn', alpha, val_acc: 0.5 + alpha / 4 }));
    expect((await read({ 'results.jsonl': lines(...history, ...rows) })).values).toMatchObject({
      vit: { val_acc: { 1: 0.25, 2: 0.5 } },
      'cnn,alpha=0': { val_acc: { 0: 0.5 } },
      'cnn,alpha=1': { val_acc: { 0: 0.75 } },
    });
  });

  test("are a run's final scores where they add a key", async () => {
    const text = lines({ epoch: 1, val_acc: 0.25 }, { epoch: 2, val_acc: 0.5 }, { test_acc: 0.75 });
    const { values, messages } = await read({ 'x/metrics.jsonl': text });
    expect([values, messages]).toEqual([{ x: { val_acc: { 1: 0.25, 2: 0.5 }, test_acc: { 2: 0.75 } } }, []]);
  });

  test("are not taken for the training's own", async () => {
    const { values, messages } = await read({
      'x/metrics.jsonl': lines({ epoch: 1, 'train/acc': 0.25 }, { epoch: 2, 'train/acc': 0.5 }),
      'x/results.json': JSON.stringify({ acc: 0.375 }),
    });
    expect([values, messages]).toEqual([{ x: { 'train/acc': { 1: 0.25, 2: 0.5 }, acc: { 2: 0.375 } } }, []]);
  });

  test('are counted in one line where they only lost it', async () => {
    const { problems } = await read({
      'log.csv': lines('step,val_acc', '1,0.1', ',0.2', '3,0.3', ',0.4', '5,0.5'),
    });
    expect(problems).toMatchObject([{ line: 3, leftOut: 2 }]);
  });
});

describe('tables that name the same models', () => {
  const main = lines('model,val_acc,fog_acc', 'a,0.75,0.5', 'b,0.625,0.25', 'c,0.5,0.125');
  const side = lines('model,art_acc', 'a,0.375', 'b,0.875');

  test('stay apart if their shapes differ, and the larger keeps the plain ids', async () => {
    const { values } = await read({ 'results.csv': main, 'side.csv': side });
    expect(Object.keys(values)).toEqual(['a', 'b', 'c', 'side/a', 'side/b']);
    expect(values.a).toEqual({ val_acc: { 0: 0.75 }, fog_acc: { 0: 0.5 } });
  });

  test('join if the user gives them one template', async () => {
    const { values } = await read({
      'x/results.csv': main,
      'x/more.csv': side,
      'ood-lens.yaml': "version: 1\nreading:\n  - path: '{run}/*.csv'\n",
    });
    expect(values['x/a']).toEqual({ val_acc: { 0: 0.75 }, fog_acc: { 0: 0.5 }, art_acc: { 0: 0.375 } });
  });

  test('take no scores from a console log named for a model', async () => {
    const { values } = await read({ 'results.csv': main, 'a.log': 'sketch_acc: 0.4125\nsnow_acc: 0.3125\n' });
    expect([values.a, Object.keys(values).length]).toEqual([
      { val_acc: { 0: 0.75 }, fog_acc: { 0: 0.5 } },
      4,
    ]);
  });

  test('hold two models of a name if a setting of training differs', async () => {
    const table = (seed: number) => lines('model,seed,val_acc', `a,${seed},0.5`, `b,${seed},0.75`);
    const { runs } = await read({ 'results.csv': table(0), 'results2.csv': table(1) });
    expect(runs.map(({ id }) => id)).toEqual(['a,seed=0', 'a,seed=1', 'b,seed=0', 'b,seed=1']);
  });

  test('count once if one is a stale copy, but each keeps a row that they merely share', async () => {
    const stale = main.replace(/c,.*\n/, '');
    const other = lines('model,val_acc,fog_acc', 'a,0.75,0.5', 'd,0.875,0.375');
    const { values } = await read({
      'results.csv': main,
      'old/results.csv': stale,
      'more/results.csv': other,
    });
    expect(Object.keys(values)).toEqual(['a', 'b', 'c', 'more/a', 'more/d']);
  });
});

describe('lm-eval', () => {
  const result = (revision: string, task: string, shots: number, score: number) =>
    JSON.stringify({
      results: { [task]: { 'acc,none': score } },
      'n-shot': { [task]: shots },
      config: { model_args: `pretrained=m,revision=${revision}` },
    });
  const files = (...results: string[]) =>
    Object.fromEntries(results.map((text, at) => [`r${'abcd'[at]}.json`, text]));

  test('tasks scored with different shots are one model', async () => {
    const { values } = await read(files(result('step1', 'arc', 25, 0.5), result('step1', 'piqa', 0, 0.75)));
    expect(values).toEqual({ m: { 'arc/acc': { 1: 0.5 }, 'piqa/acc': { 1: 0.75 } } });
  });

  test('a second stage follows the first, and its branches stay apart', async () => {
    const revisions = ['stage1-step9-tokens5B', 'stage2-mix1-step2-tokens1B', 'stage2-mix2-step2-tokens1B'];
    const { values } = await read(
      files(...revisions.map((revision, at) => result(revision, 'arc', 0, at / 4))),
    );
    expect(Object.values(values)).toEqual([{ 'arc/acc': { 9: 0, 11: 0.25 } }, { 'arc/acc': { 11: 0.5 } }]);
  });
});

test("the scorer's log joins its folder's run and keeps its keys, whatever their values", async () => {
  const steps = range(1, 4);
  const scored = steps.map((step) => ({ step, 'val/accuracy': step / 8, 'val/loss': 1.01 / step }));
  const { values } = await read({
    'x/metrics.csv': lines(
      'step,eval_accuracy,val_loss',
      ...steps.map((step) => `${step},${step / 8},${1 / step}`),
    ),
    'x/ood-lens.jsonl': lines({ ood_lens: 1 }, ...scored),
  });
  expect(Object.keys(values.x)).toEqual(['eval_accuracy', 'val_loss', 'val/accuracy', 'val/loss']);
});

test('spreadsheets, archives and broken links are reported, a line for each kind', async () => {
  const root = folderWith({ 'results.ods': 'x', 'a.jsonl.xz': 'x', 'b.jsonl.xz': 'x' });
  symlinkSync(join(root, 'gone'), join(root, 'metrics.csv'));
  const { files, problems } = await readLogs([root]);
  expect(files.map(({ status, detail }) => [status, detail])).toEqual([
    ['skipped', 'Of compressed files, only .gz is read. Unpack it. The same goes for 1 more file here.'],
    ['failed', 'It is a link that leads nowhere.'],
    ['failed', 'This kind of spreadsheet is not read. Save it as .xlsx or CSV.'],
  ]);
  expect(problems).toHaveLength(2);
});

test('`runs --files` counts the values that no problem tells of', async () => {
  const root = folderWith({
    'results.csv': lines('model,val_acc,ood_acc', 'a,0.5,0.2', 'b,0.7,0.4', 'Mean,0.6,0.3'),
  });
  const { files, problems } = await cliJson('runs', root, '--files');
  expect([files, problems]).toMatchObject([
    [{ leftOut: 2, detail: expect.stringContaining('2 values in rows') }],
    [],
  ]);
});

test('after a short lull, a follower has the values of a single read', async () => {
  const root = folderWith({ 'x/metrics.csv': 'step,val_acc,ood_acc\n1,0.5012,0.2512\n2,0.7512,0.' });
  const { until } = await following(root, { quietMs: 2000, pollMs: 5 });
  const expected = { x: { val_acc: { 1: 0.5012, 2: 0.7512 }, ood_acc: { 1: 0.2512 } } };
  await until((snapshot) => expect(valuesIn(snapshot)).toEqual(expected));
  expect(valuesIn(await readLogs([root]))).toEqual(expected);
});
