import { describe, expect, test } from 'vitest';
import { cli, cliJson, folderWith } from '../support/cli';
import { readLogs } from '../support/readLogs';
import { valuesIn } from '../workspace/following';

// The scores are simulated. Each layout is compared with the same scores as one plain table, or with the values written.

const json = JSON.stringify;
const SETS = { mnli: 0.84, hans: 0.6, anli: 0.3, snli: 0.78 };
const METHODS = ['Meta-Llama', 'metaformer', 'erm', 'jtt'];
const MODELS = METHODS.flatMap((method, m) =>
  [0, 1, 2, 3, 4].map((seed) => {
    const scores = Object.entries(SETS).map(([set, level], s) => {
      const jitter = 0.02 * Math.sin((1 + 5 * m + seed) ** 2 * (s + 1.3));
      return [set, Number((level + jitter).toFixed(4))] as const;
    });
    return { method, seed, scores: Object.fromEntries(scores) };
  }),
);

const aFileASet = (file) =>
  Object.fromEntries(
    MODELS.flatMap((model) => Object.entries(model.scores).map(([set, score]) => file(model, set, score))),
  );
const aFileAModel = (file) => Object.fromEntries(MODELS.map(file));
const asAccuracies = (scores) =>
  Object.fromEntries(Object.entries(scores).map(([set, score]) => [`${set}_acc`, score]));
const rows = MODELS.map(({ method, seed, scores }) => ({ method, seed, ...asAccuracies(scores) }));
const TABLE = { 'all.csv': [Object.keys(rows[0]), ...rows.map(Object.values)].join('\n') + '\n' };

const seedsOf = (name) => MODELS.filter(({ method }) => method === name);
function nested(nameOf) {
  const bySeed = (name) =>
    Object.fromEntries(seedsOf(name).map(({ seed, scores }) => [nameOf(seed), scores]));
  return json(Object.fromEntries(METHODS.map((name) => [name, bySeed(name)])));
}

const LAYOUTS = {
  'a file named for each model': aFileAModel(({ method, seed, scores }) => [
    `${method}_seed${seed}.json`,
    json(asAccuracies(scores)),
  ]),
  'a folder a seed': aFileAModel(({ method, seed, scores }) => [
    `${method}/seed_${seed}/results.json`,
    json(asAccuracies(scores)),
  ]),
  'a numbered folder a repeat': aFileAModel(({ method, seed, scores }) => [
    `${method}/run${seed}/results.json`,
    json(asAccuracies(scores)),
  ]),
  'a folder a set, above the files of the models': aFileASet(({ method, seed }, set, accuracy) => [
    `${set}/${method}_seed${seed}.json`,
    json({ accuracy }),
  ]),
  "a folder a set, above the Trainer's evaluations": aFileASet(({ method, seed }, set, score) => [
    `${set}/${method}-seed${seed}/eval_results.json`,
    json({ eval_accuracy: score, eval_runtime: score * 7 }),
  ]),
  // The lines are those of Dassl's evaluator, and the folders those of CoOp's scripts.
  'a printed evaluation a set': aFileASet(({ method, seed }, set, score) => [
    `evaluation/${method}/${set}/seed${seed}/log.txt`,
    `Evaluate on the *test* set\n=> result\n* total: 10,000\n* accuracy: ${(100 * score).toFixed(2)}%\n`,
  ]),
  'a printed evaluation a model': aFileAModel(({ method, seed, scores }) => [
    `${method}_seed${seed}.out`,
    Object.entries(scores)
      .map(([set, score]) => `${set}: {'accuracy': ${score}}\n`)
      .join(''),
  ]),
  'seeds under each model': { 'results.json': nested((seed) => `seed_${seed}`) },
  'numbered repeats under each model': { 'results.json': nested((seed) => seed ** 3) },
  'variants under each model': { 'results.json': nested((seed) => `size-${'abcde'[seed]}`) },
  'a column a seed': {
    'wide.csv': [
      ['method', ...[0, 1, 2, 3, 4].flatMap((seed) => Object.keys(SETS).map((set) => `${set}_seed${seed}`))],
      ...METHODS.map((name) => [name, ...seedsOf(name).flatMap(({ scores }) => Object.values(scores))]),
      [],
    ].join('\n'),
  },
  'records beside settings': { 'results.json': json({ args: { lr: 0.1 }, results: MODELS }) },
  "pandas' to_json": {
    'frame.json': json(
      Object.fromEntries(Object.keys(rows[0]).map((name) => [name, { ...rows.map((row) => row[name]) }])),
    ),
  },
};

async function correlated(files) {
  const { groups } = await cliJson('correlate', folderWith(files));
  return groups.map(({ runs, pairs }) => ({
    models: runs.length,
    partials: pairs.map(({ partial }) => partial.toFixed(6)).sort(),
  }));
}

const snapshotOf = (files) => readLogs([folderWith(files)]);

async function read(files) {
  return valuesIn(await snapshotOf(files));
}

test.each(Object.keys(LAYOUTS))('%s gives the answer of one table', async (layout) => {
  const expected = await correlated(TABLE);
  expect(expected).toMatchObject([{ models: 20, partials: { length: 3 } }]);
  expect(await correlated(LAYOUTS[layout])).toEqual(expected);
});

test('seeds with a file each are pooled', async () => {
  const { stdout } = await cli('domains', folderWith(LAYOUTS['a folder a seed']));
  for (const method of METHODS) expect(stdout).toMatch(new RegExp(`^${method} +5 `, 'm'));
});

test('too few models call for more models, not more evaluations', async () => {
  const few = TABLE['all.csv'].split('\n').slice(0, 4).join('\n') + '\n';
  expect((await cli(folderWith({ 'all.csv': few }))).stdout).toContain('→ Add more models.');
});

test('folders named for what was trained on stay separate models', async () => {
  const trained = (score) => json({ eval_accuracy: score, eval_runtime: 2.5, epoch: 3 });
  const files = {
    'mnli/bert/eval_results.json': trained(0.75),
    'anli/bert/eval_results.json': trained(0.5),
    'cifar10/vit/results.json': json({ accuracy: 0.875 }),
    'cifar100/vit/results.json': json({ accuracy: 0.625 }),
  };
  expect(Object.keys(await read(files))).toEqual(['anli/bert', 'cifar10/vit', 'cifar100/vit', 'mnli/bert']);
});

test('a set in the name of a file comes before one in a folder above', async () => {
  const files = {
    'imagenet/vit/eval_val.json': json({ accuracy: 0.75 }),
    'imagenet/vit/eval_photo.json': json({ accuracy: 0.5 }),
  };
  expect(Object.values(await read(files))).toEqual([
    { 'val/accuracy': { 0: 0.75 }, 'photo/accuracy': { 0: 0.5 } },
  ]);
});

test('evenly spaced numbers under a model are its steps only if sets lie under them', async () => {
  const twice = (scoresAt) => {
    const own = Object.fromEntries([15, 30, 45, 60, 75].map((number) => [number, scoresAt(number / 128)]));
    return { 'results.json': json({ bert: own, vit: { ...own, 15: scoresAt(0.5) } }) };
  };
  const bySteps = await read(twice((score) => ({ val_acc: score, hans_acc: score / 2 })));
  expect(bySteps.vit.hans_acc).toMatchObject({ 15: 0.25, 30: 30 / 256 });
  const byAngles = await read(twice((score) => ({ test_acc: score, test_loss: 1 - score })));
  expect(byAngles.vit).toMatchObject({ '15/test_acc': { 0: 0.5 } });
});

describe('rows with no step and no names', () => {
  const scores = [0.5, 0.625, 0.75, 0.8125, 0.875];
  const table = (header, row) => `${header}\n${scores.map(row).join('\n')}\n`;

  test.each([
    ['history.csv', table('val_acc,lr', (score) => `${score},0.1`)],
    ['resnet.csv', table('val_acc,loss', (score) => `${score},${1 - score}`)],
    ['results.jsonl', scores.map((score) => `${json({ val_acc: score })}\n`).join('')],
  ])('are checkpoints in %s, as an assumption', async (name, text) => {
    const { runs } = await snapshotOf({ [name]: text });
    expect(Object.values(valuesIn({ logs: runs })).map(({ val_acc }) => val_acc)).toEqual([
      { 1: 0.5, 2: 0.625, 3: 0.75, 4: 0.8125, 5: 0.875 },
    ]);
    const { assumptions } = await cliJson(folderWith({ [name]: text }));
    expect(assumptions).toContainEqual(expect.stringContaining('Taking the rows as checkpoints'));
  });

  test.each([
    ['results.csv', table('val_acc,sketch_acc', (score) => `${score},${score / 2}`)],
    ['sweep.csv', table('val_acc,loss,lr', (score) => `${score},${1 - score},${score / 10}`)],
    ['log.csv', table('val_acc,loss,seed', (score, seed) => `${score},${1 - score},${seed}`)],
  ])('are models in %s', async (name, text) => {
    expect(Object.keys(await read({ [name]: text }))).toHaveLength(5);
  });
});

describe('a printed evaluation', () => {
  test('is no model if a score comes twice, since nothing says which is which', async () => {
    expect(await read({ 'vit.log': 'accuracy: 0.5\naccuracy: 0.75\n' })).toEqual({});
  });

  test('keeps a whole last line with no line end, and reports one that is cut short', async () => {
    const start = 'mnli acc: 0.8125\nhans acc: 0.6';
    expect(await read({ 'vit.log': `${start}255` })).toEqual({
      vit: { 'mnli acc': { 0: 0.8125 }, 'hans acc': { 0: 0.6255 } },
    });
    const snapshot = await snapshotOf({ 'vit.log': start });
    expect(valuesIn(snapshot)).toEqual({ vit: { 'mnli acc': { 0: 0.8125 } } });
    expect(snapshot.problems).toMatchObject([{ line: 2, leftOut: 1 }]);
  });
});

// The names are those that lighteval 0.13 gives its averages.
test("lighteval's averages are not paired with their parts", async () => {
  const tasks = ['piqa|0', 'hellaswag|0', 'mmlu:anatomy|5', 'mmlu:virology|5', 'mmlu:_average|5', 'all'];
  const results = Object.fromEntries(
    tasks.map((task, at) => [task, { acc: 0.3 + at / 17, acc_stderr: 0.01 }]),
  );
  const folder = folderWith({ 'gpt/results_2025-01-01T10-00-00.json': json({ results, versions: {} }) });
  const { stdout } = await cli(folder);
  expect(stdout).toContain('3 OOD sets');
  expect(stdout).toContain('mmlu (2 parts) counts as one set');
});

test('base, which may be a model or classes, is in-domain beside new only when the user says so', async () => {
  const folder = folderWith({ 'log.csv': 'epoch,base_acc,new_acc\n1,0.75,0.5\n' });
  expect((await cliJson('runs', folder)).runs[0].series.map(({ role }) => role)).not.toContain('in-domain');
  const { runs } = await cliJson('runs', folder, '--id', 'base');
  expect(runs[0].series).toMatchObject([
    { set: 'base', role: 'in-domain' },
    { set: 'new', role: 'ood' },
  ]);
});
