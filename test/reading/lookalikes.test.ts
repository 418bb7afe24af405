// Names that look like a set's or a metric's, and are none. All scores are made up, and means are worked out by hand.
import { describe, expect, it } from 'vitest';
import { cli, cliJson, folderWith } from '../support/cli';
import { lines, meansIn, printed } from '../support/tables';

describe('a column named split', () => {
  const table = (...cells: (string | number)[]) => ({
    'results.csv': lines(
      'model,dataset,split,acc',
      ...['cnn', 'vit'].flatMap((model, m) =>
        ['north', 'south'].flatMap((set, s) =>
          cells.map((cell, at) => `${model},${set},${cell},0.${7 + m}${s}${at + 1}`),
        ),
      ),
    ),
  });
  const POOLED = { cnn: { north: 0.702, south: 0.712 }, vit: { north: 0.802, south: 0.812 } };

  it.each([
    ['fold0', 'fold1', 'fold2'],
    ['split_1', 'split_2', 'split_3'],
    ['Fold 1', 'Fold 2', 'Fold 3', 'mean'],
    [0, 1, 2],
  ])('holds seeds if its cells are like %s', async (...cells) =>
    expect(await meansIn(table(...cells))).toEqual(POOLED),
  );

  it('says so where they could be sets, with a flag that makes them sets', async () => {
    expect(await printed(table(0, 1, 2))).toContain("as seeds, not as test sets. [--column 'split={set}']");
    const files = { 'results.csv': lines('model,split,acc', 'cnn,split1,0.71', 'cnn,split2,0.65') };
    expect(await meansIn(files, '--column', 'split={set}')).toEqual({ cnn: { split1: 0.71, split2: 0.65 } });
  });

  it('holds no seeds if its numbers are shares of the data', async () =>
    expect(await printed(table(70, 80, 90))).not.toContain('as seeds'));

  it('holds one set for its folds, where it names another set too', async () => {
    const files = {
      'results.csv': lines('model,split,acc', 'cnn,fold1,0.71', 'cnn,fold2,0.75', 'cnn,external,0.52'),
    };
    expect(await meansIn(files)).toEqual({ cnn: { fold: 0.73, external: 0.52 } });
  });

  it('holds sets if its cells are splits', async () =>
    expect(await printed(table('val', 'ood'))).not.toContain('seed and'));
});

describe('a column that never changes', () => {
  const table = (name: string, ...values: number[]) => ({
    'results.csv': lines(
      `model,val_acc,${name}`,
      ...values.map((value, at) => `${['cnn', 'vit', 'mlp'][at]},0.8${at}3,${value}`),
    ),
  });

  it.each(['target_acc', 'human_acc'])('is left out as %s, and --ood takes it back', async (name) => {
    const files = table(name, 0.9, 0.9, 0.9);
    expect(await printed(files)).toContain(`Left out as constants: ${name}. [--ood KEY]`);
    expect((await meansIn(files)).cnn).toEqual({ val: 0.803 });
    expect(Object.values((await meansIn(files, '--ood', name)).cnn)).toEqual([0.803, 0.9]);
  });

  it('stays the metric if it names no set', async () => {
    const files = { 'results.csv': lines('model,acc,loss', 'cnn,0.5,0.71', 'vit,0.5,0.69', 'mlp,0.5,0.73') };
    expect(await printed(files)).toContain('Metric: acc');
  });

  it('is left out of a training log', async () => {
    const log = lines('epoch,val_acc,target_acc', ...[1, 2, 3, 4].map((epoch) => `${epoch},0.${epoch}3,0.9`));
    expect(await meansIn({ 'cnn.csv': log })).toEqual({ cnn: { val: 0.43 } });
  });

  it.each([
    ['target_acc', 0.61, 0.64, 0.58],
    ['target_acc', 0, 0, 0],
    ['hans_acc', 0.5, 0.5, 0.5],
  ])('stays a set as %s with %s, %s and %s', async (name, ...values) =>
    expect(Object.values((await meansIn(table(name, ...values))).cnn)).toEqual([0.803, values[0]]),
  );
});

describe('a column named F1', () => {
  it.each([
    lines('id,F1,F2,F3', 'Y1,71.2,70.9,72.3', 'Y2,14.6,12.1,10.8'),
    lines('model,F1,F2', 'arima,7128.6,7099.1', 'prophet,1468.3,1200.1'),
  ])('is no score among forecasts', async (text) =>
    expect(await cli('compare', folderWith({ 'forecasts.csv': text }))).toMatchObject({
      code: 2,
      stdout: '',
    }),
  );

  it('names no metric among numbered columns', async () =>
    expect(
      await printed({ 'f.csv': lines('model,F1,F2,F3', 'arima,10.5,11.2,12.9', 'prophet,10.1,11.9,12.2') }),
    ).toContain('Nothing shows whether higher or lower is better for F1, F2 and F3'));

  it('is the metric beside an F2 score', async () =>
    expect(await printed({ 'f.csv': lines('model,F1,F2', 'cnn,71.5,69.2', 'vit,74.1,72.9') })).toContain(
      'Metric: F1',
    ));
});

describe('tables that are numbered as runs', () => {
  const table = (run: number, second = 'dro') =>
    lines('method,val_acc,sketch_acc', `erm,0.8${run},0.5${run}`, `${second},0.7${run},0.6${run}`);

  it.each(['results_run#.csv', 'trial_#/results.csv'])(
    'are seeds in %s, which the answer says',
    async (path) => {
      const files = Object.fromEntries([1, 2, 3].map((run) => [path.replace('#', `${run}`), table(run)]));
      expect(await meansIn(files)).toEqual({
        erm: { val: 0.82, sketch: 0.52 },
        dro: { val: 0.72, sketch: 0.62 },
      });
      const [, template] = /as seeds, not as models\. \[--path '(.*)'\]/.exec(await printed(files))!;
      const { tables } = await cliJson('compare', folderWith(files), '--path', template);
      expect(tables.flatMap(({ rows }) => rows)).toHaveLength(6);
    },
  );

  it('are no seeds where their rows differ', async () =>
    expect(await printed({ 'run1.csv': table(1), 'run2.csv': table(2, 'irm') })).not.toContain('as seeds'));
});

describe('JSON with a record for each set and a key for each model', () => {
  const records = (scale: number) => ({
    'summary.jsonl': lines(
      ...['island', 'binding'].map((UID, at) =>
        JSON.stringify({ UID, lstm: (scale * (61 + at)) / 100, gpt2: (scale * (83 + at)) / 100 }),
      ),
    ),
  });

  it('is turned', async () =>
    expect((await meansIn(records(1))).gpt2).toEqual({ island: 0.83, binding: 0.84 }));

  it('is turned by a statement where its scores could be counts', async () =>
    expect((await meansIn(records(100), '--column', 'UID=set')).lstm).toEqual({ island: 61, binding: 62 }));
});

it('reads a curve whose list has a null in it', async () => {
  const curves = ['pong', 'boxing'].map((task, at) => ({
    task,
    seed: 0,
    xs: [0, 10, 20],
    reward: [null, 1.5, 4.5 + at],
  }));
  expect(Object.values(await meansIn({ 'sac.json': JSON.stringify(curves) }))).toEqual([
    { pong: 4.5, boxing: 5.5 },
  ]);
});

it('says what it took an ambiguous key for', async () => {
  const log = (...keys: string[]) => ({ 'log.csv': lines(`epoch,${keys}`, '1,0.51,0.42', '2,0.63,0.47') });
  expect(await printed(log('val_f1', 'val_f1_lab'))).toContain(
    'Left out as likely scores on one class: val_f1_lab. [--ood KEY]',
  );
  expect(await printed(log('val_acc', 'foo_acc'))).toContain(
    'Taking foo_acc as a score on a test set. [--ood KEY]',
  );
  expect(await printed(log('val_acc', 'fog_acc'))).not.toContain('Taking');
});

it('takes a mean across the sets for no set, and one across the models for no model', async () => {
  const table = lines(
    'model,north,south,Mean across sites',
    'cnn,0.612,0.554,0.583',
    'vit,0.661,0.583,0.622',
    'Mean across models,0.6365,0.5685,',
  );
  expect(await meansIn({ 'auc_results.csv': table })).toEqual({
    cnn: { north: 0.612, south: 0.554 },
    vit: { north: 0.661, south: 0.583 },
  });
});

describe('tables that are not all alike', () => {
  const scores = (models: string[], shift: number) =>
    [
      'model,val_acc,sketch_acc',
      ...models.map((model, at) => `${model},${80 + at + shift},${60 + at + shift}`),
      '',
    ].join('\n');
  const cellsIn = async (files) => {
    const [{ rows }] = (await cliJson('compare', folderWith(files))).tables;
    return Object.fromEntries(rows.map(({ name, cells }) => [name, cells.map(({ n, mean }) => [n, mean])]));
  };

  it('numbered runs are seeds though one lacks a model, or two are equal', async () => {
    const all = ['erm', 'irm', 'coral'];
    const [first, second, third] = [scores(all, 0.5), scores(all.slice(0, 2), 0.5), scores(all, 3.5)];
    const cells = await cellsIn({
      'results_run1.csv': first,
      'results_run2.csv': second,
      'results_run3.csv': third,
    });
    // By hand: (60.5 + 60.5 + 63.5) / 3, and (62.5 + 65.5) / 2
    expect([Object.keys(cells).length, cells.erm[1], cells.coral[1]]).toEqual([3, [3, 61.5], [2, 64]]);
  });

  it("a seed at the end of a set's file is no part of the set", async () => {
    const files = ['imagenet_val', 'imagenet_r'].flatMap((set, at) =>
      [1, 2].map((seed) => [
        `${set}_seed${seed}.csv`,
        `model,acc\nerm,${70.5 - 20 * at + seed}\nirm,${60.5 - 20 * at + seed}\n`,
      ]),
    );
    expect((await cellsIn(Object.fromEntries(files))).erm).toEqual([
      [2, 72],
      [2, 52],
    ]);
  });

  it('a lone accuracy that is a whole number is a score', async () => {
    const files = Object.entries({
      'cot/gsm8k': '76.0',
      'cot/mmlu': '50.5',
      'direct/gsm8k': '62.5',
      'direct/mmlu': '32.0',
    });
    const cells = await cellsIn(
      Object.fromEntries(files.map(([name, score]) => [`${name}_metrics.jsonl`, `{"accuracy": ${score}}`])),
    );
    expect([cells.cot[0], cells.direct[1]]).toEqual([
      [1, 76],
      [1, 32],
    ]);
  });

  it('each task of an agent ends at its own step', async () => {
    const curve = (task: string, steps: number) =>
      Array.from({ length: steps }, (_, at) => `${task},${1000 * (at + 1)},${100.5 * (at + 1)}\n`).join('');
    const log = `env_name,env_step,avg_return\n${curve('dog-run', 5)}${curve('walker-run', 10)}`;
    expect((await cellsIn({ 'sac.csv': log })).sac).toEqual([
      [1, 502.5],
      [1, 1005],
    ]);
  });

  it('a model whose seeds all lack a set is listed', async () => {
    const rows = [
      'MSFT,TimesNet,3,1.67,96',
      'Gas,CALF,2,0.97,24',
      'Gas,CALF,3,1.01,24',
      'Gas,MICN,3,1.37,48',
      'SPX,TimesNet,1,1.73,96',
    ];
    const cells = await cellsIn({
      'results.csv': ['dataset,model,seed,mae,pred_len', ...rows, ''].join('\n'),
    });
    expect(Object.keys(cells).sort()).toEqual(['CALF', 'MICN', 'TimesNet']);
  });

  it('a fraction called date, beside guessed sets, is named as left out', async () => {
    const one = (shift: number) =>
      JSON.stringify({ lab: 0.162 + shift, risk: 0.137 + shift, dosage: 0.591 + shift, date: 0.017 + shift });
    const { stdout } = await cli(
      'compare',
      folderWith({ 'results/alder_results.json': one(0), 'results/birch_results.json': one(0.0123) }),
    );
    expect(stdout).toContain('Left out as not known to be scores: date.');
  });

  it('Indonesian in a pair of languages is not in-domain', async () => {
    const table = 'model,covost2_id_en_bleu,covost2_zh_en_bleu\nalder,46.1,20.2\nbirch,41.3,22.4\n';
    const [{ sets }] = (await cliJson('compare', folderWith({ 'results.csv': table }))).tables;
    expect(sets.map(({ role }) => role)).toEqual(['ood', 'ood']);
  });
});

it('trainings with curves on several sets lead unasked, though a sweep beside them has more runs', async () => {
  const paths = ['training', 'sweep'].map((name) => `media/example/${name}`);
  expect((await cli('compare', ...paths)).stdout).toMatch(/^Experiment: training(?![^]*Which experiment)/);
});

describe('what only looks like one more test set', () => {
  const setsIn = async (files) =>
    (await cliJson('compare', folderWith(files))).tables[0].sets.map(({ key }) => key).sort();
  const table = (...keys: string[]) => ({
    'results.csv': lines(
      `model,${keys}`,
      ...['alder', 'birch'].map((model, row) => `${model},${keys.map((_, at) => 80.25 - 7 * at + row)}`),
    ),
  });

  it.each([
    [
      ['val/acc', 'sketch/acc'],
      ['val/per_class/ward/acc', 'val/per_class/yard/acc'],
    ],
    [['pacs/domains/art/accuracy', 'pacs/domains/sketch/accuracy'], ['pacs/accuracy']],
  ])('beside %j, %j is a part or the whole of them', async (sets, others) => {
    expect(await setsIn(table(...sets, ...others))).toEqual(sets.toSorted());
  });

  it("a time stamp below a set's folder names no model", async () => {
    const files = ['alder', 'birch'].flatMap((model, row) =>
      ['gsm8k', 'mmlu'].map((set, at) => [
        `${model}/${set}/2025-01-0${1 + row}_10-00-0${at}/results.json`,
        `{"accuracy": 0.${4 + row}${2 + at}}`,
      ]),
    );
    const [{ rows, sets }] = (await cliJson('compare', folderWith(Object.fromEntries(files)))).tables;
    expect([rows.map(({ name }) => name).sort(), sets.length]).toEqual([['alder', 'birch'], 2]);
  });

  // scikit-learn's scorers negate errors so that higher is better.
  it.each(['neg_mse', 'neg_root_mean_squared_error', 'neg_log_loss'])(
    '%s is better higher',
    async (metric) => {
      const [{ sets }] = (await cliJson('compare', folderWith(table(`val_${metric}`, `ood_${metric}`))))
        .tables;
      expect(sets.map(({ name, higherIsBetter }) => [name, higherIsBetter])).toEqual([
        ['val', true],
        ['ood', true],
      ]);
    },
  );
});

it("a table's rows stay one experiment, though their names mention different data sets", async () => {
  const rows = ['vit_cifar10,0.91', 'cnn_cifar10,0.88', 'vit_svhn,0.95', 'cnn_svhn,0.93'];
  const { tables } = await cliJson('compare', folderWith({ 'results.csv': lines('model,val_acc', ...rows) }));
  expect(tables.map(({ rows }) => rows.length)).toEqual([4]);
});
