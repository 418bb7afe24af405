// What the names of files and sheets say. All scores are made up, and each expected value is read off the input.
import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { containsLogs } from '../../../src/workspace/containsLogs';
import { fixturePath } from '../../logs/binary/feed';
import { events, scalar } from '../../logs/tensorboard/writeEvents';
import { cliJson, folderWith } from '../../support/cli';
import { readLogs } from '../../support/readLogs';
import { lines, meansIn, tableIn } from '../../support/tables';
import { valuesIn } from '../../workspace/following';

const valuesOf = async (files) => valuesIn(await readLogs([folderWith(files)]));

describe('a table with a column for each set', () => {
  it.each([
    ['spearman/by_task.csv', 'harbor/spearman'],
    ['spearman/wer_results.csv', 'harbor/wer'],
    ['error_analysis/by_task.csv', 'harbor'],
    ['out/acc_and_f1.csv', 'harbor'],
  ])('in %s has the key %s', async (path, key) => {
    const values = await valuesOf({ [path]: lines('model,harbor,meadow', 'cnn,0.31,0.41', 'rnn,0.32,0.42') });
    expect(Object.values(values)[0][key]).toEqual({ 0: 0.31 });
  });

  it('keeps the name of its only column', async () => {
    const values = await valuesOf({ 'wer_results.csv': lines('model,test', 'cnn,0.31', 'rnn,0.32') });
    expect(values.cnn).toEqual({ test: { 0: 0.31 } });
  });
});

it("does not take a table of one model's spreads for a table of another's scores", async () => {
  const table = (a, b) => lines('model,val_acc,ood_acc', `cnn,${a},${b}`, `vit,${b},${a}`);
  const { rows } = await tableIn({ 'erm.csv': table(0.81, 0.61), 'irm_sd.csv': table(0.02, 0.03) });
  expect(rows).toHaveLength(2);
});

describe('the sheets of a workbook', () => {
  // fixtures/writers/tables.py gives erm 0.75 on the first sheet and 0.5 on the second.
  const workbook = (name: string) => ({ 'results.xlsx': readFileSync(fixturePath(`tables/${name}.xlsx`)) });

  it('are sets where that is sure', async () =>
    expect((await meansIn(workbook('splits'))).erm).toEqual({ val: 0.75, harbor: 0.5 }));

  it('stay apart where that would be an assumption', async () =>
    expect(await valuesOf(workbook('sites'))).toMatchObject({
      'meadow/erm': { acc: { 0: 0.75 } },
      'harbor/erm': { acc: { 0: 0.5 } },
    }));
});

describe('files of predictions with no log', () => {
  /** Each has as many right, of four, as its place in the list. */
  const filesOf = (paths: string) =>
    Object.fromEntries(
      paths
        .split(' ')
        .map((path, at) => [
          `predictions/${path}.csv`,
          lines(
            'label,prediction',
            ...[0, 1, 2, 3].map((row) => `${row % 2},${row <= at ? row % 2 : 1 - (row % 2)}`),
          ),
        ]),
    );
  const shown = async (files) =>
    Object.entries(await valuesOf(files))
      .flatMap(([id, keys]) => Object.entries(keys).map(([key, by]) => `${id} ${key} ${by[0]}`))
      .sort();

  it.each([
    ['mixup/val', ['mixup val/accuracy 0.25']],
    ['val/mixup', ['mixup val/accuracy 0.25']],
    ['mixup/val mixup/harbor', ['mixup harbor/accuracy 0.5', 'mixup val/accuracy 0.25']],
    ['alder/val birch/val', ['alder val/accuracy 0.25', 'birch val/accuracy 0.5']],
    ['val/alder test/alder', ['alder test/accuracy 0.5', 'alder val/accuracy 0.25']],
  ])('name a model and a set in %s', async (paths, expected) =>
    expect(await shown(filesOf(paths))).toEqual(expected),
  );

  it.each(['mnli/matched', 'mnli/val snli/val'])('name only sets in %s', async (paths) =>
    expect(Object.values(await valuesOf(filesOf(paths))).map(Object.keys)).toEqual([
      paths.split(' ').map((set) => `${set}/accuracy`),
    ]),
  );

  it("keep a model's seeds apart", async () => {
    const files = {
      'predictions/mixup/val.csv': lines('seed,label,prediction', '1,0,0', '1,1,1', '2,0,0', '2,1,0'),
    };
    expect(await shown(files)).toEqual(['mixup,seed=1 val/accuracy 1', 'mixup,seed=2 val/accuracy 0.5']);
  });
});

describe("TensorBoard's tags", () => {
  it('take a template', async () => {
    const file = events([scalar('harbor-hit', 1, 0.75), scalar('meadow-hit', 1, 0.5)]);
    const means = await meansIn({ 'vit/events.out.tfevents.1.host': file }, '--key', '{set}-{metric}');
    expect(means).toEqual({ vit: { harbor: 0.75, meadow: 0.5 } });
  });

  it('may count batches anew in each epoch of one run', async () => {
    const epoch = (at: number) => [
      ...[0, 10, 20, 30].flatMap((batch) =>
        ['train/loss', 'grad_norm'].map((tag) => scalar(tag, batch, 4 - at - batch / 40)),
      ),
      scalar('val/acc', at, at / 4),
    ];
    const values = await valuesOf({ 'vit/events.out.tfevents.1.host': events([1, 2, 3].flatMap(epoch)) });
    expect(Object.keys(values)).toEqual(['vit']);
    expect(values.vit['val/acc']).toEqual({ 1: 0.25, 2: 0.5, 3: 0.75 });
  });
});

it('finds a training in a log of nothing but a loss at each epoch', async () =>
  expect(await containsLogs([folderWith({ 'log.csv': lines('epoch,loss', '1,2.1', '2,1.4') })])).toBe(true));

it("finds DomainBed's last checkpoint in model.pkl", async () => {
  const args = { algorithm: 'ERM', dataset: 'PACS', test_envs: [0], hparams_seed: 0, trial_seed: 0 };
  const record = (at: number) => {
    const scores = [0, 1, 2].flatMap((env) =>
      ['in', 'out'].map((part) => [`env${env}_${part}_acc`, 0.5 + at / 20 + env / 100]),
    );
    return JSON.stringify({ args, hparams: {}, step: 100 * at, ...Object.fromEntries(scores) });
  };
  const files = { 'erm/results.jsonl': lines(...[0, 1, 2, 3, 4].map(record)), 'erm/model.pkl': 'weights' };
  const [{ step, path }] = (await cliJson('select', folderWith(files))).keep;
  expect([step, path]).toEqual([400, expect.stringMatching(/erm\/model\.pkl$/)]);
});
