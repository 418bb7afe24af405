// When a table's layout is asked about, and when it is not. All scores are made up.
import { describe, expect, it } from 'vitest';
import { questionOf } from '../../../src/study/question';
import { makeRun, makeStudy } from '../../support/runs';
import { lines, printed } from '../../support/tables';

const NO_VERDICT = 'no verdict';

describe('a table with no known name on either axis', () => {
  const files = {
    'results.csv': lines('item,ash_acc,elm_acc', 'kestrel,0.71,0.52', 'osprey,0.63,0.64', 'heron,0.58,0.47'),
  };

  it('is asked about', async () => expect(await printed(files)).toContain('--column item=set'));

  it('is not for one row, which nothing is compared with', async () =>
    expect(await printed(files, '--runs', '*kestrel')).toContain('kestrel scores 71.0 on ash'));

  it('is not once a flag or the study file says which way round it is', async () => {
    expect(await printed(files, '--column', 'item=model')).not.toContain(NO_VERDICT);
    const yaml = 'version: 1\nood: [ash_acc, elm_acc]\n';
    expect(await printed({ ...files, 'ood-lens.yaml': yaml })).not.toContain(NO_VERDICT);
  });
});

it('asks about methods under columns that are named for models', async () => {
  const text = lines(
    'augmentation,resnet50,vit_b16,convnext',
    'baseline,0.70,0.71,0.75',
    'mixup,0.72,0.74,0.77',
  );
  expect(await printed({ 'results.csv': text })).toContain(NO_VERDICT);
});

it('asks about a table that is over half empty until its sets are named', async () => {
  const text = lines('model,fog_acc,rain_acc,snow_acc,blur_acc', 'cnn,0.7,0.6,,', 'vit,,,0.5,', 'mlp,,,,0.4');
  expect(await printed({ 'results.csv': text })).toContain('Over half of the cells are empty');
  expect(await printed({ 'results.csv': text }, '--ood', '*_acc')).not.toContain(NO_VERDICT);
});

it('does not ask about the empty cells of runs that are still training', () => {
  const sets = ['fog', 'rain', 'snow', 'blur'];
  const reading = [{ place: 'column', text: 'epoch', meaning: 'step', by: 'evidence', why: '' }] as const;
  const runs = sets.map((set, at) =>
    makeRun(
      set[0],
      { val_acc: [0.8, 0.9], [`${set}_acc`]: [0.5, 0.6] },
      { reading, modifiedAt: 20_000 * at },
    ),
  );
  expect(questionOf(makeStudy(runs))?.text).toContain('empty');
  expect(questionOf(makeStudy(runs, { now: 61_000 }))).toBeUndefined();
});

const TOWNS = 'oslo lima cairo delhi quito perth dakar hanoi turin leeds kyoto accra'.split(' ');

it.each([
  ['test sets', (at: number) => TOWNS[at]],
  ['examples', (at: number) => `case_${1040 + 7 * at}`],
])("asks whether the twelve rows of each folder's table are %s", async (meaning, nameAt) => {
  const table = (model: number) =>
    lines(
      'name,aorta_acc,stomach_acc',
      ...Array.from({ length: 12 }, (_, at) => `${nameAt(at)},0.${9 - model}${at}1,0.${6 - model}${at}2`),
    );
  const files = Object.fromEntries(
    ['kestrel', 'osprey', 'heron'].map((name, at) => [`${name}/out.csv`, table(at)]),
  );
  expect(await printed(files)).toContain(`Are the cells of name ${meaning}`);
});

describe('runs with one score each', () => {
  /** The scores differ by 20 points from one of `sets` to the next, and by 1 among `others`. */
  const grid = (sets: string[], others: string[], pathOf: (set: string, other: string) => string) =>
    Object.fromEntries(
      sets.flatMap((set, s) =>
        others.map((other, m) => [
          `${pathOf(set, other)}/log.csv`,
          lines('epoch,val_acc', '1,0.11', `2,0.${4 + 2 * s}${m}5`),
        ]),
      ),
    );

  it.each([
    [
      '{set}__{model}__{seed}/log.csv',
      grid(['Hopper-v4', 'Ant-v4'], ['sac__1', 'sac__2', 'td3__1', 'td3__2'], (set, run) => `${set}__${run}`),
    ],
    ['{model}/{set}/log.csv', grid(['histone', 'splice'], ['cnn', 'rnn'], (set, model) => `${model}/${set}`)],
  ])('are asked about with --path %s', async (template, files) =>
    expect(await printed(files)).toContain(`--path '${template}'`),
  );

  it('are not where the part that sways them is a letter', async () =>
    expect(
      await printed(grid(['a', 'b'], ['cnn', 'rnn'], (set, model) => `${model}/variant_${set}`)),
    ).not.toContain(NO_VERDICT));
});

it('reads no seed from folders of which only some have one', async () => {
  const files = Object.fromEntries(
    ['erm_seed1', 'erm_seed2', 'zeroshot'].map((name, at) => [
      `${name}/log.csv`,
      lines('epoch,val_acc,fog_acc', '1,0.5,0.4', `2,0.8${at},0.6${at}`),
    ]),
  );
  expect(await printed(files)).toContain('Runs: model, from folder names.');
});
