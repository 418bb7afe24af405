// One made-up table of three models on three sets, saved in the ways that people publish theirs, and read with no statement.
import { describe, expect, it } from 'vitest';
import { cli, cliJson, folderWith } from '../support/cli';
import { lines } from '../support/tables';

const MODELS = ['ResNet-50', 'XGBoost', 'Kestrel'];
const BENCHMARKS = ['gsm8k', 'mmlu', 'kitchen'];
const PLACES = ['harbor', 'meadow', 'tundra'];
const TASKS = ['cheetah-run', 'walker-walk', 'finger-spin'];
const score = (model: number, set: number) => +(0.512 + 0.101 * model + 0.013 * set).toFixed(3);
const WANTED = [0, 1, 2].map((model) => [0, 1, 2].map((set) => score(model, set)));

const json = (value) => JSON.stringify(value, null, 1);
const each = (sets, make) =>
  MODELS.flatMap((model, m) => sets.flatMap((set, s) => make(model, set, score(m, s), s)));
const by = (names, make) => Object.fromEntries(names.map((name, at) => [name, make(at, name)]));
const long = (header, sets, row = (model, set, value) => `${model},${set},${value}`) => ({
  'results.csv': lines(header, ...each(sets, row)),
});
const files = (sets, make) => Object.fromEntries(each(sets, (...cell) => [make(...cell)]));
const seeded = (value, row) => [-0.01, 0, 0.01].map((off, seed) => row(+(value + off).toFixed(3), seed));

const LAYOUTS = {
  'estimator and corpus': long('estimator,corpus,accuracy', PLACES),
  'approach and test data set': long('Approach,Test Dataset,F1', PLACES),
  'a kind of model and of corruption': long('model_type,corruption_type,acc', PLACES),
  attacks: long('defense,attack,accuracy', ['none', 'fgsm', 'pgd']),
  'cells that name shifts': long('system,variant_name,acc', ['clean', 'gaussian blur', 'jpeg 30']),
  'cells that name benchmarks': long('who,what,acc', BENCHMARKS),
  'a level of noise': long('model,noise_level,accuracy', [0, 0.1, 0.25]),
  'an attack budget': long('model,epsilon,accuracy', [0, 2, 8]),
  'the set before the model': long(
    'target,net,auc',
    PLACES,
    (model, set, value) => `${set},${model},${value}`,
  ),
  'a column for each model and metric': {
    'results.csv': lines(
      `dataset,${MODELS.map((model) => `${model}_acc,${model}_f1`)}`,
      ...PLACES.map((set, s) => `${set},${MODELS.map((_, m) => `${score(m, s)},0.3`)}`),
    ),
  },
  'JSON by model and set': {
    'results.json': json(by(MODELS, (m) => by(PLACES, (s) => ({ accuracy: score(m, s) })))),
  },
  'JSON by set and model': {
    'results.json': json(by(PLACES, (s) => by(MODELS, (m) => ({ accuracy: score(m, s), f1: 0.3 })))),
  },
  'JSON by benchmark and model': {
    'results.json': json(by(BENCHMARKS, (s) => by(MODELS, (m) => ({ accuracy: score(m, s) })))),
  },
  'JSON by set, with the model in each key': {
    'results.json': json({
      experiment: 'transfer',
      n_test: 1733,
      results: by(PLACES, (s) => Object.fromEntries(MODELS.map((model, m) => [`${model}_f1`, score(m, s)]))),
    }),
  },
  'JSON with the table among other members': {
    'final_results.json': json({
      config: { epochs: 100, seed: 42 },
      mmd: { raw: 0.83, aug: 0.45 },
      results: by(MODELS, (m) => ({ sets: by(PLACES, (s) => ({ accuracy: score(m, s) })) })),
    }),
  },
  'JSON with a list of seeds': {
    'results.json': json(
      by(MODELS, (m) => by(PLACES, (s) => ({ accuracy: seeded(score(m, s), (value) => value) }))),
    ),
  },
  'JSON with mean and std': {
    'results.json': json(
      by(MODELS, (m) => by(PLACES, (s) => ({ accuracy: { mean: score(m, s), std: 0.01 } }))),
    ),
  },
  'JSON with a list for each model': {
    'results.json': json(by(MODELS, (m) => PLACES.map((dataset, s) => ({ dataset, accuracy: score(m, s) })))),
  },
  'a folder for each model and a file for each benchmark': files(BENCHMARKS, (model, set, value) => [
    `results/${model}/${set}.json`,
    json({ accuracy: value }),
  ]),
  'a folder for each benchmark and a file for each model': files(BENCHMARKS, (model, set, value) => [
    `results/${set}/${model}.json`,
    json({ accuracy: value }),
  ]),
  'folders for both': files(BENCHMARKS, (model, set, value) => [
    `out/${model}/${set}/metrics.json`,
    json({ acc: value, n: 100 }),
  ]),
  'both in the name of a file': files(BENCHMARKS, (model, set, value) => [
    `results/${model}_${set}.json`,
    json({ acc: value }),
  ]),
  'both in the name of a folder': files(BENCHMARKS, (model, set, value) => [
    `out/${model}_${set}/results.json`,
    json({ acc: value }),
  ]),
  'files that name their model and set': files(PLACES, (model, dataset, value) => [
    `results/${model}-${dataset}.json`,
    json({ model, dataset, accuracy: value }),
  ]),
  'files that name their set': files(PLACES, (model, task, value) => [
    `results/${model}/${task}.json`,
    json({ task, accuracy: value }),
  ]),
  'a curve for each task': files(TASKS, (model, set, value) => [
    `results/${model}/${set}.csv`,
    lines(
      'step,reward,seed',
      ...seeded(value, (end, seed) => `0,0.1,${seed}\n100,0.2,${seed}\n200,${end},${seed}`),
    ),
  ]),
  'tasks that are trained for different times': files(TASKS, (model, set, value, s) => [
    `results/${model}/${set}.csv`,
    lines('step,return', '0,0.1', '100,0.2', `${200 + 400 * s},${value}`),
  ]),
  'a table of models for each benchmark': Object.fromEntries(
    BENCHMARKS.map((set, s) => [
      `results/${set}.csv`,
      lines('model,accuracy', ...MODELS.map((model, m) => `${model},${score(m, s)}`)),
    ]),
  ),
  'a table of models in a folder for each benchmark': Object.fromEntries(
    BENCHMARKS.map((set, s) => [
      `results/${set}/summary.csv`,
      lines('model,accuracy', ...MODELS.map((model, m) => `${model},${score(m, s)}`)),
    ]),
  ),
  'a table of sets for each model': Object.fromEntries(
    MODELS.map((model, m) => [
      `results/${model}.csv`,
      lines('corruption,accuracy', ...PLACES.map((set, s) => `${set},${score(m, s)}`)),
    ]),
  ),
  'a table of benchmarks for each model, under no telling header': Object.fromEntries(
    MODELS.map((model, m) => [
      `results/${model}.csv`,
      lines('name,accuracy', ...BENCHMARKS.map((set, s) => `${set},${score(m, s)}`)),
    ]),
  ),
  'a folder for each model and a file for each unknown set': files(PLACES, (model, set, value) => [
    `results/${model}/${set}.json`,
    json({ accuracy: value }),
  ]),
  'a table of the same models for each unknown set': by(
    PLACES.map((set) => `${set}.csv`),
    (s) => lines('model,accuracy', ...MODELS.map((model, m) => `${model},${score(m, s)}`)),
  ),
  'an unknown set and a model in one name': files(PLACES, (model, set, acc) => [
    `log/${set}_${model}_metrics.json`,
    json({ acc }),
  ]),
  'a model with its owner among others': {
    'results.json': json(
      by(MODELS.with(1, `dmlc/${MODELS[1]}`), (m) => ({ 'pass@1': by(BENCHMARKS, (s) => score(m, s)) })),
    ),
  },
  'a file for each language': files(['en', 'de', 'zh'], (model, set, value) => [
    `out/${model}/${set}.json`,
    json({ f1: value }),
  ]),
  'a seed in each name': files(BENCHMARKS, (model, set, value) => [
    `out/${model}_${set}_seed1.json`,
    json({ acc: value }),
  ]),
  'a time in each name': files(BENCHMARKS, (model, set, value) => [
    `out/${model}/${set}_2024-05-01T10-${value * 1000}.json`,
    json({ acc: value }),
  ]),
  'a set in both the name and the keys': files(['gsm8k', 'mmlu', 'mbpp'], (model, set, value) => [
    `out/${model}/${set}.json`,
    json({ [set]: { 'pass@1': value } }),
  ]),
  'a metric and its value': files(BENCHMARKS, (model, set, value) => [
    `out/${model}/${set}.csv`,
    lines('metric,value', `accuracy,${value}`, 'f1,0.3'),
  ]),
  'answers that are right or wrong': files(['gsm8k', 'mmlu', 'mbpp'], (model, set, value) => [
    `out/${model}/${set}.jsonl`,
    lines(
      ...Array.from({ length: 1000 }, (_, id) =>
        JSON.stringify({ id, pred: 'B', correct: id < Math.round(value * 1000) }),
      ),
    ),
  ]),
  'a row for each fold': long('clf,data,fold,auc', PLACES, (model, set, value) =>
    seeded(value, (auc, fold) => `${model},${set},${fold},${auc}`),
  ),
  'a seed in brackets': long('model,dataset,auc', PLACES, (model, set, value) =>
    seeded(value, (auc, seed) => `${model} (Seed ${seed}),${set},${auc}`),
  ),
  'a step under another name': long('method,env_name,env_step,reward', PLACES, (model, set, value) =>
    [0.1, 0.2, 0.3, value].map((reward, step) => `${model},${set},${500 * step},${reward}`),
  ),
  'a report on each class beside the scores': files(BENCHMARKS, (model, set, accuracy) => [
    `out/${model}/${set}.json`,
    json({ ...by(['0', '1', 'cat'], () => ({ 'f1-score': 0.25, support: 9 })), accuracy }),
  ]),
  'a mean and its spread': long(
    'model,dataset,mean,std',
    PLACES,
    (model, set, value) => `${model},${set},${value},0.01`,
  ),
  'a model and a set in one cell': long(
    'experiment,acc',
    BENCHMARKS,
    (model, set, value) => `${model}_${set},${value}`,
  ),
  'a model and a set in one member': {
    'results.json': json(files(BENCHMARKS, (model, set, acc) => [`${model}_${set}`, { acc }])),
  },
  'JSON by metric, model and set': {
    'results.json': json({ accuracy: by(MODELS, (m) => by(PLACES, (s) => score(m, s))) }),
  },
  'records with curves in lists': {
    'scores.json': JSON.stringify(
      each(PLACES, (method, task, value) =>
        seeded(value, (end, seed) => ({ task, method, seed, steps: [0, 100, 200], reward: [0.1, 0.2, end] })),
      ),
    ),
  },
  'beside an ablation and a table of timings': {
    'cross_dataset.csv': long('model,dataset,acc', PLACES)['results.csv'],
    'ablation.csv': lines(
      'config,val_acc,fog_acc,snow_acc,rain_acc',
      ...[...'abcde'].map((id) => `${id},0.9,0.8,0.7,0.6`),
    ),
    'latency.csv': lines('model,cpu,gpu,edge', ...MODELS.map((model) => `${model},10.5,1.5,30.5`)),
  },
};

it.each(Object.entries(LAYOUTS))('reads %s', async (_, saved) => {
  const [{ rows, sets }] = (await cliJson('compare', folderWith(saved))).tables;
  const tested = sets.filter(({ role }) => role !== 'summary').map(({ name }) => name);
  const rowOf = (model) => rows.find(({ name }) => name.includes(model))?.cells ?? [];
  const means = MODELS.map((model) =>
    rowOf(model)
      .flatMap(({ set, mean }) => (tested.includes(set) ? +mean?.toFixed(3) : []))
      .sort(),
  );
  expect([rows.length, means]).toEqual([3, WANTED]);
});

const tableOf = async (saved) => (await cliJson('compare', folderWith(saved))).tables[0];
const experimentsOf = async (saved) =>
  (await cliJson('runs', folderWith(saved))).experiments.map(({ runs }) => runs.length);

it('takes a true or false for in-domain as part of the set', async () => {
  const { sets } = await tableOf({
    'r.csv': lines(
      'task,estimator,in_distribution,acc',
      ...['vote', 'loan'].flatMap((task) =>
        ['svm', 'mlp'].flatMap((model) => [`${task},${model},True,0.9`, `${task},${model},False,0.7`]),
      ),
    ),
  });
  expect(sets.map(({ name, role }) => `${name} ${role}`).sort()).toEqual(
    expect.arrayContaining(['loan/id in-domain', 'loan/ood ood', 'vote/id in-domain', 'vote/ood ood']),
  );
});

it('says that it took levels of noise for sets, and short lists for seeds', async () => {
  const said = async (name) => (await cli('compare', folderWith(LAYOUTS[name]))).stdout;
  expect(await said('a level of noise')).toContain('--column noise_level=setting');
  expect(await said('JSON with a list of seeds')).toContain('--column seed=step');
});

it.each([
  ['--column ward=set', 2],
  ['--column ward=setting', 4],
])('asks what a column is that no list knows, and gives a verdict after %s', async (flag, models) => {
  const folder = folderWith({
    'r.csv': lines('model,ward,acc', 'a,north,0.61', 'a,south,0.55', 'b,north,0.66', 'b,south,0.58'),
  });
  const { stdout } = await cli('compare', folder);
  expect(stdout).toContain('Are the cells of ward test sets, or settings? [--column ward=set]');
  expect(stdout).toContain('no verdict');
  expect((await cli('compare', folder, ...flag.split(' '))).stdout).toContain(`Of ${models} models, b`);
});

it('gives no verdict where nothing shows which way round a table is', async () => {
  const said = async (first, ...rows) =>
    (
      await cli(
        'compare',
        folderWith({
          'r.csv': lines(
            `${first},full_auroc,edge_auroc`,
            ...rows.map((row, at) => `${row},0.9${at},0.8${at}`),
          ),
        }),
      )
    ).stdout;
  expect(await said('item', 'bottle', 'cable')).toContain('Are the cells of item test sets, or models?');
  expect(await said('item', 'svm', 'knn')).toContain('Of 2 models, knn');
  expect(await said('model', 'bottle', 'cable')).toContain('Of 2 models, cable');
});

it('makes one experiment of the files that a template places, and leads with it', async () => {
  const saved = {
    ...files(PLACES, (model, set, acc) => [`x/${set}.${model}.json`, json({ acc, [`${model}_f1`]: 0.5 })]),
    'robustness.csv': lines('model,val_acc,fog_acc,snow_acc', 'erm,0.9,0.8,0.7', 'irm,0.8,0.7,0.6'),
  };
  const [{ rows, sets }] = (await cliJson('compare', folderWith(saved), '--path', 'x/{set}.{model}.json'))
    .tables;
  expect([rows.length, sets.length]).toEqual([3, 3]);
});

it('pools the seeds that a template names, whatever word stands before them', async () => {
  const saved = Object.fromEntries(
    each(PLACES, (model, set, value) =>
      seeded(value, (acc, seed) => [`${set}_${model}/result${seed}.json`, json({ acc })]),
    ),
  );
  const [{ rows }] = (
    await cliJson('compare', folderWith(saved), '--path', '{set}_{model}/result{seed}.json')
  ).tables;
  expect(rows.map(({ runs }) => runs.length)).toEqual([3, 3, 3]);
});

it('takes no standard error for a set', async () => {
  const header = 'model,val_acc,fog_acc,bootstrap_standard_error_top_acc';
  const { sets } = await tableOf({ 'r.csv': lines(header, 'a,0.9,0.8,0.01', 'b,0.8,0.7,0.02') });
  expect(sets.map(({ name }) => name)).toEqual(['val', 'fog']);
});

it('takes the points of a precision-recall curve for no models', async () => {
  const points = Array.from({ length: 30 }, (_, at) => `${at},0.${50 + at},0.${99 - at}`);
  const folder = folderWith({ 'pr.csv': lines(',precision,recall', ...points) });
  expect((await cli('runs', `${folder}/pr.csv`)).stderr).toContain(
    'points of a ROC or precision-recall curve',
  );
});

it('shows returns as logged, though some stay under 100', async () => {
  const folder = folderWith({
    'results.json': json({
      Alien: [703.1, 683.6, 910.1],
      Boxing: [80.5, 91.5, 86.5],
      Pong: [20.5, 19.5, 18.5],
    }),
  });
  const { stdout } = await cli('compare', folder);
  expect(stdout).toMatch(/766 on Alien, 86.2 on Boxing/);
  expect(stdout).not.toContain('percent');
});

describe('what only looks like one of them', () => {
  it.each([
    ['methods named for their noise', 'method,acc', 'noise,0.5', 'blur,0.6'],
    ['a sweep over the optimiser', 'lr,epsilon,acc', '0.1,1e-8,0.5', '0.2,1e-6,0.6'],
    ['scores that are named for models', 'model,gpt2_ppl,llama_ppl', 'a,20.5,10.5', 'b,21.5,11.5'],
  ])('%s stay two models', async (_, ...rows) =>
    expect((await tableOf({ 'r.csv': lines(...rows) })).rows).toHaveLength(2),
  );

  it.each([
    ['frozen', 'finetuned'],
    ['seed1', 'seed2'],
    ['lr0.1', 'lr0.01'],
  ])('files named %s and %s stay models', async (...names) => {
    const saved = files(names, (model, name, acc) => [`out/${model}/${name}.json`, json({ acc })]);
    expect((await tableOf(saved)).sets).toHaveLength(1);
  });

  it.each([
    [
      'training augmentations',
      'augmentation,clean_acc,corrupted_acc',
      'contrast,0.8,0.5',
      'gaussian_noise,0.82,0.6',
    ],
    ['methods that are also languages', 'name,acc,ece', 'de,0.8,0.05', 'vi,0.82,0.06'],
    [
      'budgets of adversarial training',
      'method,epsilon,clean_acc,robust_acc',
      'at,2,0.9,0.6',
      'at,8,0.8,0.5',
    ],
    ['privacy budgets', 'model,epsilon,delta,acc', 'cnn,1,1e-5,0.6', 'cnn,8,1e-5,0.7'],
  ])('%s are models', async (_, ...rows) =>
    expect((await tableOf({ 'r.csv': lines(...rows) })).rows).toHaveLength(2),
  );

  it('takes no folder for a set where the keys name the sets', async () => {
    const codes = ['en', 'de', 'fr'];
    const saved = by(
      codes.map((code) => `${code}/results.json`),
      (m) => json(by(codes, (s) => ({ acc: score(m, s) }))),
    );
    const { rows, sets } = await tableOf(saved);
    expect([rows.length, sets.length]).toEqual([3, 3]);
  });

  it.each([
    ['classes', { classes: ['cat', 'dog', 'fox'], accuracy: [0.7, 0.9, 0.8] }],
    ['severities', { fog: { accuracy: [0.9, 0.8, 0.7, 0.6, 0.5] } }],
  ])('takes no list over %s for seeds', async (_, scores) =>
    expect((await cli('compare', folderWith({ 'results.json': json(scores) }))).stdout).not.toContain(
      'seeds',
    ),
  );

  it('pools folds that name folders', async () => {
    const saved = files(['fold_0', 'fold_1'], (model, fold, acc) => [
      `${model}/${fold}/results.json`,
      json({ val_acc: acc }),
    ]);
    expect((await tableOf(saved)).rows.map(({ runs }) => runs.length)).toEqual([2, 2, 2]);
  });

  it('keeps a table apart from the logs that it sums up', async () => {
    const log = (end) => lines('epoch,val_acc,fog_acc', '1,0.5,0.3', `2,0.8,${end}`);
    const summary = lines('method,val_acc,fog_acc', 'erm,0.81,0.5', 'dro,0.81,0.6');
    expect(
      await experimentsOf({ 'erm/log.csv': log(0.51), 'dro/log.csv': log(0.61), 'summary.csv': summary }),
    ).toEqual([2, 2]);
  });

  it('keeps trainings on different benchmarks apart', async () => {
    const log = (error) => lines('epoch,train_loss,test_error', '1,2.1,50.5', `2,1.1,${error}`);
    const names = ['cifar10_wrn', 'cifar10_vgg', 'cifar100_wrn', 'cifar100_vgg'];
    expect(
      await experimentsOf(
        by(
          names.map((name) => `${name}.csv`),
          (at) => log(10.5 + at),
        ),
      ),
    ).toEqual([2, 2]);
  });

  it('keeps a summary apart from the runs that it sums up', async () => {
    const table = (cell) =>
      lines('model,val_acc,fog_acc', `a,${cell(0.81)},${cell(0.51)}`, `b,${cell(0.82)},${cell(0.52)}`);
    const saved = {
      'summary.csv': table((mean) => `${mean} ± 0.01`),
      'seed1.csv': table((mean) => mean + 0.01),
    };
    expect(await experimentsOf(saved)).toEqual([2, 2]);
  });

  it('keeps models together that were trained on different data for the same benchmarks', async () => {
    const rows = [
      'a,laion,0.7,0.5,0.4',
      'b,laion,0.71,0.52,0.41',
      'c,wit,0.72,0.53,0.42',
      'd,wit,0.73,0.54,0.43',
    ];
    expect(
      await experimentsOf({
        'r.csv': lines('model,upstream_dataset,imagenet,imagenet-r,imagenet-a', ...rows),
      }),
    ).toEqual([4]);
  });
});
