// Layouts that lie close to one that a rule is for, and are another. All scores are made up, and expected by hand.
import { describe, expect, it } from 'vitest';
import { exported, lines, meansIn, printed, tableIn } from '../../support/tables';

const setsIn = async (files) => (await tableIn(files)).sets.map(({ name }) => name).sort();
/** A table with a row for each combination of these cells, and then scores that differ from row to row. */
const crossed = (header: string, scores: number, ...columns: (string | number)[][]) => {
  const rows = columns.reduce<string[]>(
    (all, cells) => all.flatMap((row) => cells.map((cell) => `${row}${cell},`)),
    [''],
  );
  const values = (row: number) => Array.from({ length: scores }, (_, at) => (513 + 7 * row + 31 * at) / 1000);
  return { 'results.csv': lines(header, ...rows.map((row, at) => row + values(at))) };
};

describe("an agent's logs", () => {
  const logs = (paths: string[], keys = 'reward') =>
    Object.fromEntries(
      paths.map((path, at) => [
        path,
        lines(
          `step,${keys}`,
          ...[1, 2].map((step) => `${step},${keys.split(',').map((_, key) => `${step}${at}${key}.5`)}`),
        ),
      ]),
    );

  it.each([
    ['ppo/hopper_seed#.csv'],
    ['ppo/Hopper-v4_s#/progress.csv'],
    ['ppo/CartPole-v1_#/progress.csv'],
    ['cartpole_lr0.#.csv'],
  ])('in %s are on one set', async (path) =>
    expect(await setsIn(logs([1, 2, 3].map((run) => path.replace('#', `${run}`))))).toHaveLength(1),
  );

  it('are runs where one task is trained in several ways', async () =>
    expect(
      (await tableIn(logs(['cartpole_big.csv', 'cartpole_small.csv'], 'val_return,loss'))).rows,
    ).toHaveLength(2));

  const BY_TASK = ['Hopper-v4', 'Walker2d-v4'].flatMap((task) =>
    ['ppo', 'sac'].map((agent) => `${task}/${agent}/progress.csv`),
  );

  it('keep the sets that their keys name', async () =>
    expect(await setsIn(logs(BY_TASK, 'id/return,ood/return,loss'))).toEqual(['id', 'ood']));

  it('are compared on their reward, and not on their loss', async () =>
    expect(await printed(logs(BY_TASK, 'reward,loss'))).toContain('Metric: reward.'));
});

it.each([
  ['log.csv', ['epoch,val_acc,ood_acc', '1,0.5,', '2,0.6,', 'final,,0.67']],
  [
    'log.jsonl',
    ['{"epoch":1,"val_acc":0.5}', '{"epoch":2,"val_acc":0.6}', '{"event":"final","ood_acc":0.67}'],
  ],
])("a last row that is called final in %s holds the run's scores", async (name, rows) =>
  expect(await meansIn({ [`erm/${name}`]: lines(...rows) })).toEqual({ erm: { val: 0.6, ood: 0.67 } }),
);

it.each([
  [
    'beside an epoch',
    crossed('model,epoch,corruption,severity,acc', 1, ['erm', 'dro'], [9], ['fog', 'snow'], [1, 5]),
  ],
  ['in words', crossed('model,corruption,severity,acc', 1, ['erm', 'dro'], ['fog', 'snow'], ['low', 'high'])],
  [
    'beside two splits',
    crossed('model,corruption,severity,val_acc,test_acc', 2, ['erm', 'dro'], ['fog', 'snow'], [1, 5]),
  ],
])('a severity %s is no part of a model', async (_, files) =>
  expect(Object.keys(await meansIn(files)).sort()).toEqual(['dro', 'erm']),
);

it.each([
  ['train_acc,val_acc,hans_acc,anli_acc', ['anli', 'hans', 'val']],
  ['hans', ['hans']],
])('a dataset beside %s is the training data', async (keys, sets) =>
  expect(
    await setsIn(crossed(`model,dataset,${keys}`, keys.split(',').length, ['erm', 'dro'], ['mnli', 'snli'])),
  ).toEqual(sets),
);

describe('rows that are no examples', () => {
  const TASKS = ['arc', 'gsm8k', 'mmlu', 'piqa'];

  it("may be one model's prompts", async () =>
    expect(
      await setsIn(crossed('model,task,prompt,acc', 1, ['llama'], TASKS, ['direct', 'cot', 'plan'])),
    ).toEqual(TASKS));

  it('may count the right answers', async () =>
    expect(
      await setsIn(crossed('model,dataset,prompt,correct,accuracy', 1, ['llama'], TASKS, ['cot'], [75])),
    ).toEqual(TASKS));

  it.each([
    ['method_id', 'alder', 'birch'],
    ['net_id', 'resnet', 'vit'],
  ])('may be models under %s', async (name, ...models) =>
    expect(Object.keys(await meansIn(crossed(`${name},accuracy,f1`, 2, models))).sort()).toEqual(models),
  );
});

it("one split among the rows of pandas' index shows that they are sets", async () => {
  const table = lines(',acc,f1', 'test,0.81,0.7', 'harbor,0.52,0.4', 'meadow,0.43,0.3');
  expect((await meansIn({ 'erm/results.csv': table })).erm).toEqual({
    test: 0.81,
    harbor: 0.52,
    meadow: 0.43,
  });
});

it('splits are sets beside a column of folds', async () =>
  expect(await setsIn(crossed('model,fold,split,acc', 1, ['erm'], [0, 1], ['split_1', 'split_2']))).toEqual([
    'split_1',
    'split_2',
  ]));

it('two pairs of numbered tables are each seeds', async () => {
  const files = [0, 1, 2, 3].map((run) => [
    `results_run${run}.csv`,
    lines(
      'model,val_acc,ood_acc',
      ...['a', 'b'].map((end) => `${run < 2 ? 'erm' : 'dro'}_${end},0.8${run},0.5${run}`),
    ),
  ]);
  expect((await tableIn(Object.fromEntries(files))).rows.map(({ cells }) => cells[0].n)).toEqual([
    2, 2, 2, 2,
  ]);
});

it.each([
  [
    'a history beside a list of data sets',
    'cnn/history.json',
    '{"datasets":["art","photo"],"train_loss":[0.9,0.5,0.3],"val_acc":[0.5,0.6,0.7]}',
    'cnn,2,val_acc,0.7',
  ],
  [
    "models' scores under results",
    'scores.json',
    '{"results":{"svm_f1":0.71,"bert_f1":0.84}}',
    'bert,0,f1,0.84',
  ],
  [
    'a table in a folder that names its metric',
    'macro_f1/by_task.csv',
    'model,north,south\ncnn,0.81,0.52\nvit,0.84,0.57\n',
    'north/macro_f1,0.81',
  ],
  [
    'a rate beside an unknown count',
    'cnn.csv',
    'epoch,harbor,queue\n1,0.5,1000.5\n2,0.6,1001.5\n',
    'cnn,2,harbor,0.6',
  ],
  [
    'a first step after a sentence',
    'cnn.log',
    'Loading the data from disk.\nStep 1\nval_acc: 0.59\nStep 2\nval_acc: 0.67\n',
    'cnn,1,val_acc,0.59',
  ],
  [
    'a last line that ends in a speed',
    'cnn.log',
    'Epoch 1 val_acc: 0.65 sec/step: 0.25\nEpoch 2 val_acc: 0.71 sec/step: 0.25',
    'cnn,2,val_acc,0.71',
  ],
  [
    'printed dictionaries with a comma after each',
    'cnn.log',
    "{'epoch': 1, 'val': {'acc': 0.77}, 'ood': {'acc': 0.62}},\n",
    'cnn,1,ood/acc,0.62',
  ],
])('reads %s', async (_, path, text, row) => expect(await exported({ [path]: text })).toContain(row));

describe('keys', () => {
  const table = (keys: string) => crossed(`model,${keys}`, keys.split(',').length, ['erm', 'dro', 'irm']);
  const keysIn = async (files, ...flags) =>
    (await tableIn(files, ...flags)).sets.map(({ key, role }) => `${role} ${key}`).sort();

  it.each([
    ['cifar10_acc,cifar10_fpr95,stl10_acc,stl10_fpr95', ['in-domain cifar10_acc', 'ood stl10_acc']],
    ['en/id/acc,en/news/acc', ['in-domain en/id/acc', 'ood en/news/acc']],
    ['id_success,bin_success', ['in-domain id_success', 'ood bin_success']],
    ['val,sketch,wiki_min_pairs', ['in-domain val', 'ood sketch', 'ood wiki_min_pairs']],
  ])('%s are %j', async (keys, expected) => expect(await keysIn(table(keys))).toEqual(expected));

  it('of training data that is called in-domain leave val out of the OOD sets', async () =>
    expect(
      await keysIn(table('imagenet_train_acc,val_acc,sketch_acc'), '--id', 'imagenet_train_acc'),
    ).toEqual(['in-domain imagenet_train_acc', 'ood sketch_acc']));

  it("with no split are not the lone test set's", async () => {
    const log = lines('step,train_loss,accuracy,val/imdb/f1', '1,0.9,0.71,0.62', '2,0.7,0.79,0.68');
    expect((await meansIn({ 'erm.csv': log })).erm.imdb).toBe(0.68);
  });

  it.each(['id_rmsd_lt_2,ood_rmsd_lt_2', 'id_distance,ood_distance'])(
    '%s are better higher where a shift lowers them',
    async (keys) =>
      expect(await printed({ 'r.csv': lines(`model,${keys}`, 'erm,38.5,30.1', 'dro,39.2,28.4') })).toContain(
        'higher is better',
      ),
  );

  it.each([
    ['gsm8k_acc,aime24_acc,aime25_acc,gsm8k_f1,aime24_f1,aime25_f1', 'acc'],
    ['easy_success,medium_success,hard_success,easy_mse,medium_mse,hard_mse', 'success'],
  ])('%s keep their real zeros', async (keys, metric) => {
    const files = {
      'r.csv': lines(`model,${keys}`, 'erm,0.31,0,0,0.41,0.12,0.13', 'dro,0.34,0,0,0.44,0.15,0.11'),
    };
    expect(await printed(files)).toContain(`Metric: ${metric}.`);
  });
});

describe('experiments', () => {
  const RESULTS = crossed('model,val_acc,sketch_acc,art_acc', 3, ['erm', 'dro', 'irm']);

  it("are not led by a copy of other people's leaderboard", async () => {
    const board = lines('model,mmlu,gsm8k', 'qwen,0.61,0.52', 'phi,0.55,0.47');
    expect(await printed({ ...RESULTS, 'leaderboard.csv': board })).toContain(
      '1 more is here: leaderboard.csv',
    );
  });

  it('go by their exact name before a glob', async () => {
    const files = {
      'a[b].csv': RESULTS['results.csv'],
      'ab.csv': lines('model,mmlu,gsm8k', 'qwen,0.61,0.52', 'phi,0.55,0.47'),
    };
    expect(JSON.parse(await printed(files, '--experiment', 'a[b].csv', '--json')).tables).toHaveLength(1);
  });
});

it("a folder that is named for a data set keeps its method's name", async () => {
  const log = lines('epoch,val_acc,ood_acc', '1,0.5,0.4', '2,0.6,0.5');
  const files = Object.fromEntries(
    ['fancy/mnli', 'plain/snli'].map((path) => [
      `runs/${path}/seed0/metrics.csv`,
      log.replace('0.6', `0.${path.length}${path[0] === 'f' ? 6 : 7}`),
    ]),
  );
  expect(Object.keys(await meansIn(files)).sort()).toEqual(['fancy/mnli', 'plain/snli']);
});

it('two splits among many cells under an unknown heading show that they are sets', async () => {
  const sets = ['test', 'test_hard', 'alder', 'birch', 'cedar', 'elder', 'hazel'];
  expect(await setsIn(crossed('model,on,auc', 1, ['erm', 'dro'], sets))).toHaveLength(7);
});

it('a list among the settings of a history tells its models apart', async () => {
  const history = (hidden: number[], seed: number) =>
    JSON.stringify({ hidden, seed, epoch: [1, 2], val_acc: [0.5, 0.6 + seed / 10] });
  const files = { 'seed1/history.json': history([64, 64], 1), 'seed2/history.json': history([128], 2) };
  expect((await tableIn(files)).rows).toHaveLength(2);
});

it("the seed in an evaluation's name is no part of its set", async () => {
  const files = ['hopper', 'walker'].flatMap((task, at) =>
    [1, 2].map((seed) => [`sac/${task}-seed${seed}.json`, `{"mean_reward": ${at + 1}0${seed}.5}`]),
  );
  expect(Object.values(await meansIn(Object.fromEntries(files)))).toEqual([{ hopper: 102, walker: 202 }]);
});

it('a measure among guessed sets is not said to be left out', async () =>
  expect(await printed(crossed('model,photo,margin,art,cartoon', 4, ['erm', 'dro', 'irm']))).not.toContain(
    'Left out',
  ));

it('a run that has most of the sets joins, though all that it has are in-domain', async () => {
  const files = {
    'erm/log.csv': lines('epoch,north_acc,south_acc,lr', '1,0.5,0.4,0.1', '2,0.6,0.5,0.05'),
    'dro/log.csv': lines('epoch,north_acc,south_acc,ood_acc', '1,0.55,0.45,0.3', '2,0.65,0.55,0.4'),
  };
  expect((await tableIn(files, '--id', 'north_acc', '--id', 'south_acc')).rows).toHaveLength(2);
});

it('a sweep of measures and gaps is read, though nothing names its models', async () => {
  const header = 'hp.depth,measure.m0,measure.m1,measure.m2,measure.m3,gap.iid,gap.shift0';
  expect(await exported(crossed(header, 6, [2, 4, 8]))).toContain('gap.iid,0.637');
});
