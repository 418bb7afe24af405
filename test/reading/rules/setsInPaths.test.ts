// Sets that only the paths of files name. All scores are made up, and each expected value is read off the input.
import { describe, expect, it } from 'vitest';
import { events, scalar } from '../../logs/tensorboard/writeEvents';
import { cli, folderWith } from '../../support/cli';
import { readLogs } from '../../support/readLogs';
import { lines, meansIn, printed } from '../../support/tables';
import { valuesIn } from '../../workspace/following';

const json = JSON.stringify;
const evaluation = (acc) => json({ acc });
const curve = (acc) => lines('step,acc', '1,0.1', `2,${acc}`);
const training = (acc) => lines('step,loss,acc', '1,2.1,0.1', `2,1.4,${acc}`);
const table = (acc) => lines('model,acc', `erm,${acc}`, 'irm,0.15', 'dann,0.25');

/** The files score 0.9, 0.8, 0.7 and so on. */
const filesOf = (paths: string, content) =>
  Object.fromEntries(paths.split(' ').map((path, at) => [path, content((9 - at) / 10)]));

/** Each run's last accuracies, as `run: set=value`. A score whose key names no set has none. */
async function read(files) {
  return Object.entries(valuesIn(await readLogs([folderWith(files)])))
    .map(([id, keys]) => {
      const scores = Object.entries(keys).filter(([key]) => key.endsWith('acc'));
      const last = scores.map(([key, by]) => `${key.replace(/[/_]?acc$/, '')}=${Object.values(by).at(-1)}`);
      return `${id}: ${last.sort().join(' ')}`;
    })
    .sort();
}

describe('files are the sets of one run', () => {
  it.each([
    ['beside `id`', 'vit/eval_id.csv vit/eval_harbor.csv', curve, ['vit: harbor=0.8 id=0.9']],
    [
      'if each is a shift of one benchmark',
      'vit/cifar10_fog.json vit/cifar10_blur.json',
      evaluation,
      ['vit: cifar10_blur=0.8 cifar10_fog=0.9'],
    ],
    ['beside `dev`', 'vit/dev.csv vit/harbor.csv', curve, ['vit: dev=0.9 harbor=0.8']],
    [
      'above a folder of logs',
      'vit/val/logs/metrics.csv vit/harbor/logs/metrics.csv',
      curve,
      ['vit/logs: harbor=0.8 val=0.9'],
    ],
    [
      'with the benchmark in the name of each',
      'vit/cifar10_val.csv vit/cifar10_fog.csv',
      curve,
      ['vit: cifar10_fog=0.8 cifar10_val=0.9'],
    ],
    [
      'with a loss, if they are named as evaluations',
      'vit/eval_mnli.csv vit/eval_hans.csv',
      training,
      ['vit: hans=0.8 mnli=0.9'],
    ],
    [
      'after "on"',
      'bert-on-harbor/results.json bert-on-meadow/results.json',
      evaluation,
      ['bert: harbor=0.9 meadow=0.8'],
    ],
    [
      'after "on", whatever the model was trained on',
      'mnli-on-harbor.json mnli-on-meadow.json',
      evaluation,
      ['mnli: harbor=0.9 meadow=0.8'],
    ],
    [
      'in a folder further up',
      'val/vit/results.json harbor/vit/results.json',
      evaluation,
      ['vit: harbor=0.8 val=0.9'],
    ],
    [
      'if marked as OOD',
      'vit/ood_harbor.json vit/ood_meadow.json',
      evaluation,
      ['vit: ood_harbor=0.9 ood_meadow=0.8'],
    ],
    [
      'if named for languages, English among them',
      'xlmr/en.json xlmr/de.json xlmr/sw.json',
      evaluation,
      ['xlmr: de=0.8 en=0.9 sw=0.7'],
    ],
    [
      "in a checkpoint's folder",
      'vit/checkpoint-500/harbor.json vit/checkpoint-500/meadow.json',
      evaluation,
      ['vit: harbor=0.9 meadow=0.8'],
    ],
    [
      'if the keys name the set again',
      'vit/gsm8k.json vit/mmlu.json',
      (acc) => json({ [acc > 0.85 ? 'gsm8k' : 'mmlu']: { acc } }),
      ['vit: gsm8k=0.9 mmlu=0.8'],
    ],
  ])('%s', async (_, paths, content, expected) =>
    expect(await read(filesOf(paths, content))).toEqual(expected),
  );

  it("if the training's has other metrics", async () => {
    const files = { 'vit_val.csv': curve(0.9), 'vit_train.csv': lines('step,loss', '1,2.1', '2,1.4') };
    expect(await read(files)).toEqual(['vit: val=0.9']);
  });

  it.each([
    ['only called a score', 'score'],
    ['known by its name among others', 'answer_f1'],
  ])('if their metric is %s', async (_, metric) => {
    const { runs } = await readLogs([
      folderWith(filesOf('bt/dev.csv bt/law.csv', () => lines(`step,${metric}`, '1,20.5', '2,25.8'))),
    ]);
    expect(runs.map(({ series }) => series.keys.toSorted())).toEqual([[`dev/${metric}`, `law/${metric}`]]);
  });

  it("beside TensorBoard's folder of a split", async () => {
    const paths = 'vit/val/events.out.tfevents.1.host vit/harbor/events.out.tfevents.1.host';
    const files = filesOf(paths, (acc) => events([scalar('acc', 1, acc > 0.85 ? 0.75 : 0.5)]));
    expect(await read(files)).toEqual(['vit: harbor=0.5 val=0.75']);
  });
});

it('joins curves of several seeds in the folders of sets', async () => {
  const seeds = (acc) => lines('seed,step,acc', '1,1,0.1', `1,2,${acc}`, '2,1,0.1', `2,2,${acc - 0.1}`);
  expect(await meansIn(filesOf('vit/val/output.csv vit/harbor/output.csv', seeds))).toEqual({
    vit: { val: 0.85, harbor: 0.75 },
  });
});

it('says where it found the sets, and skips the time of each evaluation in the flag that undoes that', async () => {
  const paths = ['vit', 'cnn'].flatMap((model) =>
    ['harbor', 'meadow'].map((set) => `${model}/${set}/2024-05-01T10-30/results.json`),
  );
  const files = filesOf(paths.join(' '), evaluation);
  expect(await printed(files)).toContain("[--path '{model}/*/results.json']");
  expect((await cli('runs', folderWith(files))).stdout).toContain('this part of the path varies');
});

describe('no path names a set', () => {
  it.each([
    ['in trainings on known data', 'vit/mnli.csv vit/hans.csv', training],
    ['in a part of the folders of curves', 'vit_mnli/metrics.csv vit_hans/metrics.csv', curve],
    ['far above curves', 'val/vit/metrics.csv harbor/vit/metrics.csv', curve],
    ['after "on" in curves', 'bert-on-harbor.csv bert-on-meadow.csv', curve],
    ['where "id" is a part of a name', 'with_id.csv with_norm.csv', curve],
    ['in augmentations beside a baseline', 'vit/baseline.json vit/rotate.json vit/blur.json', evaluation],
    ['in languages without English', 'xlmr/de.json xlmr/vi.json', evaluation],
    [
      'in words such as "results"',
      'vit_results.json vit_metrics.json cnn_results.json cnn_metrics.json',
      evaluation,
    ],
    [
      "in the numbered files of a checkpoint's folder",
      'vit/checkpoint-500/results_0.json vit/checkpoint-500/results_1.json',
      evaluation,
    ],
    ['in tables that differ in a number', 'harbor-0.csv harbor-42.csv meadow-0.csv meadow-42.csv', table],
    [
      'in tables of other models',
      'harbor.csv meadow.csv',
      (acc) => lines('model,acc', `a${10 * acc},${acc}`, `b${10 * acc},0.2`),
    ],
  ])('%s', async (_, paths, content) => {
    const { runs } = await readLogs([folderWith(filesOf(paths, content))]);
    expect(new Set(runs.flatMap(({ series }) => series.keys).filter((key) => key !== 'loss'))).toEqual(
      new Set(['acc']),
    );
  });
});

describe('names in a column that hold a set', () => {
  const column = (...names: string[]) => ({
    'results.csv': lines('name,acc', ...names.map((name, at) => `${name},0.${9 - at}`)),
  });

  it('are cut in two where they form a grid of models and sets', async () =>
    expect(await meansIn(column('vit_fog', 'vit_blur', 'cnn_fog', 'cnn_blur'))).toEqual({
      vit: { fog: 0.9, blur: 0.8 },
      cnn: { fog: 0.7, blur: 0.6 },
    }));

  it.each([
    ['each model has its own', 'vit_fog', 'cnn_blur', 'mlp_snow', 'rnn_frost'],
    ['both parts are sets', 'mnist_fog', 'mnist_blur', 'svhn_fog', 'svhn_blur'],
    ['neither part is one', 'vit_alder', 'vit_birch', 'cnn_alder', 'cnn_birch'],
  ])('stay whole where %s', async (_, ...names) =>
    expect((await cli('runs', folderWith(column(...names)))).stdout).not.toContain('name a model and a set'),
  );
});

describe('sets that could be what the models were trained on', () => {
  it.each([
    ['mnist', 'svhn'],
    ['fog', 'blur'],
  ])('are an assumption: %s and %s', async (a, b) => {
    const files = filesOf(`x/${a}.json x/${b}.json y/${a}.json y/${b}.json`, evaluation);
    expect(await meansIn(files)).toEqual({ x: { [a]: 0.9, [b]: 0.8 }, y: { [a]: 0.7, [b]: 0.6 } });
    expect(await printed(files)).toContain('as test sets, not as models');
  });
});

describe('tables, one for each set', () => {
  it('join though one lacks a model, or has only one', async () => {
    const files = {
      ...filesOf('harbor.csv forest.csv', table),
      'desert.csv': lines('model,acc', 'dann,0.35', 'erm,0.45'),
      'tundra.csv': lines('model,acc', 'erm,0.55'),
    };
    expect(await meansIn(files)).toEqual({
      erm: { harbor: 0.9, forest: 0.8, desert: 0.45, tundra: 0.55 },
      irm: { harbor: 0.15, forest: 0.15, desert: null, tundra: null },
      dann: { harbor: 0.25, forest: 0.25, desert: 0.35, tundra: null },
    });
    expect(await printed(files)).toContain("as test sets, not as models. [--path '{model}.csv']");
  });

  it('join with no assumption beside `val`', async () => {
    const files = filesOf('val.csv harbor.csv', table);
    expect((await meansIn(files)).erm).toEqual({ val: 0.9, harbor: 0.8 });
    expect(await printed(files)).not.toContain('not as models');
  });

  it.each(['SET_seedN.csv', 'seedN_SET.csv', 'results_SET_foldN.csv'])(
    'pool the seeds in %s',
    async (pattern) => {
      const paths = ['imagenet_r', 'imagenet_a'].flatMap((set) =>
        ['1', '2'].map((n) => pattern.replace('SET', set).replace('N', n)),
      );
      expect((await meansIn(filesOf(paths.join(' '), table))).erm).toEqual({
        imagenet_r: 0.85,
        imagenet_a: 0.65,
      });
    },
  );
});

it('takes numbered tables of the same models for seeds, and a lone one for none', async () => {
  const files = filesOf('results_run1.csv results_run2.csv', table);
  expect(Object.values((await meansIn(files)).erm)).toEqual([0.85]);
  expect(await printed(filesOf('results_run1.csv', table))).not.toContain('as seeds');
});

describe("a checkpoint's path", () => {
  it.each([
    ['vit/checkpoint-N/eval/results.json', 'vit', 'checkpoint-{step}/*/*.json'],
    ['out/sft_stepN/results.json', 'out/sft', '*_step{step}/*.json'],
    ['vit/results_stepN.json', 'vit', 'results_step{step}.json'],
    ['out/step_N_ema.json', 'out/ema', 'step_*_{run}.json'],
    ['out/checkpoint-N/ema0.9/seed1.json', 'out/ema0.9/seed1', 'checkpoint-*/{run}/*.json'],
  ])('%s gives steps of the run %s', async (pattern, id, template) => {
    const paths = ['100', '200'].map((step) => pattern.replace('N', step)).join(' ');
    const files = filesOf(paths, (acc) => json({ val_acc: acc }));
    expect(await read(files)).toEqual([`${id}: val=0.8`]);
    const { stdout } = await cli('runs', folderWith(files));
    expect(stdout).toContain('it names a checkpoint');
    expect(stdout).toContain(template);
  });
});

describe("an agent's tasks", () => {
  const SCORES = {
    sac: { 'walker-walk': 510, 'cheetah-run': 720 },
    td3: { 'walker-walk': 430, 'cheetah-run': 640 },
  };
  /** Each task ends on its score, and the cheetah trains for longer. */
  const rowsOf = (task, score) =>
    task === 'walker-walk'
      ? ['100,90', `200,${score}`]
      : ['100,80', '200,300', '300,350', '400,400', '500,450', `600,${score}`];
  const curves = Object.entries(SCORES).flatMap(([agent, tasks]) =>
    Object.entries(tasks).map(([task, score]) => ({ agent, task, rows: rowsOf(task, score) })),
  );
  const FILES = Object.fromEntries(
    curves.map(({ agent, task, rows }) => [`${agent}/${task}.csv`, lines('step,reward', ...rows)]),
  );
  const all = curves.flatMap(({ agent, task, rows }) => rows.map((row) => `${agent},${task},${row}`));

  it.each([
    ['the paths', FILES, []],
    ['a template', FILES, ['--path', '{model}/{set}.csv']],
    ['a column', { 'results.csv': lines('method,task,step,reward', ...all) }, []],
  ])('each end at their own last step, if named by %s', async (_, files, flags) =>
    expect(await meansIn(files, ...flags)).toEqual(SCORES),
  );
});

it('says that a task which no agent solves is a tie', async () => {
  const results = lines('model,harbor_acc,meadow_acc,tundra_acc', 'sac,0.9,0.8,0', 'td3,0.7,0.6,0');
  expect(await printed({ 'results.csv': results })).toContain('is first on each of them (tied on 1)');
});

it.each([
  ['Hopper-v4', 'Walker2d-v4', ''],
  ['dmc_hopper_hop', 'dmc_walker_run', ',train/loss'],
])("tasks such as %s are sets above an agent's trainings", async (first, second, loss) => {
  const files = [first, second].flatMap((task, at) =>
    ['ppo', 'sac'].map((agent, row) => [
      `${task}/${agent}/progress.csv`,
      lines(
        `step,eval/mean_reward${loss}`,
        ...[1, 2].map((step) => `${step}000,${step}${at}${row}.5${loss && ',0.4'}`),
      ),
    ]),
  );
  expect((await meansIn(Object.fromEntries(files))).sac).toEqual({ [first]: 201.5, [second]: 211.5 });
});

it('** in a path may stand for no folder', async () => {
  const files = { 'mlp/adult/metrics.json': '{"acc": 0.81}', 'mlp/why/wine/metrics.json': '{"acc": 0.64}' };
  expect(await meansIn(files, '--path', 'mlp/**/{set}/metrics.json')).toEqual({
    mlp: { adult: 0.81, wine: 0.64 },
  });
});
