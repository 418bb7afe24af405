import { describe, expect, test } from 'vitest';
import { cli, cliJson, folderWith } from '../support/cli';
import { lmEvalRun } from '../support/examples';
import { readLog } from '../support/readers';
import { lines } from '../support/tables';

// Each expected value is the one written into the made-up file beside it.

/** Every value read, as `run,step,key,value`. */
async function values(files: Record<string, string | object>) {
  const texts = Object.entries(files).map(([name, content]) => [
    name,
    typeof content === 'string' ? content : JSON.stringify(content),
  ]);
  const { stdout } = await cli('export', folderWith(Object.fromEntries(texts)));
  return stdout.split(/\r?\n/).slice(1).filter(Boolean).sort();
}

const TWO_MODELS = [
  'cnn,0,sketch_acc,0.25',
  'cnn,0,val_acc,0.7',
  'vit,0,sketch_acc,0.4',
  'vit,0,val_acc,0.8',
];

describe('final scores as a JSON object', () => {
  const [cnn, vit] = [
    { val_acc: 0.7, sketch_acc: 0.25 },
    { val_acc: 0.8, sketch_acc: 0.4 },
  ];

  test.each([
    ['a folder', { 'cnn/results.json': cnn, 'vit/results.json': vit }],
    ['a file', { 'cnn.json': cnn, 'vit.json': vit }],
    ['a file of quoted numbers', { 'cnn.json': { val_acc: '0.7', sketch_acc: '0.25' }, 'vit.json': vit }],
    ['a member', { 'results.json': { cnn, vit } }],
  ])('%s a model', async (_, files) => {
    expect(await values(files)).toEqual(TWO_MODELS);
  });

  test('a .txt file a model, on one line or indented', async () => {
    const files = { 'scores/cnn.txt': JSON.stringify(cnn, null, 2), 'scores/vit.txt': vit };
    expect(await values(files)).toEqual(TWO_MODELS.map((value) => `scores/${value}`));
  });

  test('members named by step are one run', async () => {
    expect(await values({ 'vit/results.json': { 100: cnn, 200: vit } })).toEqual([
      'vit,100,sketch_acc,0.25',
      'vit,100,val_acc,0.7',
      'vit,200,sketch_acc,0.4',
      'vit,200,val_acc,0.8',
    ]);
  });

  test('members named by set are one model', async () => {
    const scores = { val: { acc: 0.8 }, sketch: { acc: 0.4 } };
    expect(await values({ 'vit/results.json': scores })).toEqual([
      'vit,0,sketch/acc,0.4',
      'vit,0,val/acc,0.8',
    ]);
  });

  test("CLIP Benchmark's files, one a set, join on the model and its weights", async () => {
    const file = (dataset: string, pretrained: string, acc1: number) => ({
      [`${dataset}_${pretrained}.json`]: { dataset, model: 'vit', pretrained, metrics: { acc1 } },
    });
    const found = await values({
      ...file('cars', 'a', 0.8),
      ...file('pets', 'a', 0.6),
      ...file('cars', 'b', 0.5),
    });
    expect(found).toEqual(['"vit,a",0,cars/acc1,0.8', '"vit,a",0,pets/acc1,0.6', '"vit,b",0,cars/acc1,0.5']);
  });

  test("beside a run's history, they are no second model", async () => {
    const files = { 'vit/log.csv': lines('step,val_acc', '1,0.7', '2,0.8'), 'vit/results.json': vit };
    expect(await values(files)).toEqual(['vit,1,val_acc,0.7', 'vit,2,sketch_acc,0.4', 'vit,2,val_acc,0.8']);
  });

  test.each(['/', '_'])(
    'those of an earlier checkpoint go to its step, and replace nothing: eval%sacc',
    async (joint) => {
      const [val, test] = [`eval${joint}acc`, `test${joint}acc`];
      const log = lines(`step,${val}`, '1,0.51', '2,0.92', '3,0.73');
      expect(await values({ 'vit/log.csv': log, 'vit/results.json': { [val]: 0.92, [test]: 0.81 } })).toEqual(
        [`vit,1,${val},0.51`, `vit,2,${val},0.92`, `vit,2,${test},0.81`, `vit,3,${val},0.73`],
      );
    },
  );

  test.each([
    ['config.json', { val_acc: 0.7 }],
    ['vit.json', { lr: 0.1, dropout: 0.2, momentum: 0.9, min_accuracy: 0.5, mse_weight: 0.5 }],
    ['wandb-summary.json', { val_acc: 0.7 }],
    ['results.json', { example_id: 7, prediction: 'cat', accuracy: 0.5 }],
  ])('%s with %j is left alone', async (name, content) => {
    expect(await values({ [name]: content })).toEqual([]);
  });
});

describe('a table with a row a set', () => {
  test('has a model in each column, and its counts of examples are no model', async () => {
    const table = lines('dataset,n,cnn,vit', 'val_acc,500,0.7,0.8', 'sketch_acc,200,0.25,0.4');
    expect(await values({ 'results.csv': table })).toEqual(TWO_MODELS);
  });

  test('has no set or model in its averages and remarks', async () => {
    const table = lines(
      'kind,dataset,cnn,vit,Avg.',
      'clean,val_acc,0.7,0.8,0.75',
      'drawn,sketch_acc,0.25,0.4,0.325',
      ',Average,0.475,0.6,0.5375',
    );
    expect(await values({ 'results.csv': table })).toEqual(TWO_MODELS);
  });

  test('is one run if the columns are checkpoints', async () => {
    const table = lines('task,step100,step200', 'piqa,0.5,0.6', 'arc,0.25,0.3');
    expect(await values({ 'vit/results.csv': table })).toEqual([
      'vit,100,arc,0.25',
      'vit,100,piqa,0.5',
      'vit,200,arc,0.3',
      'vit,200,piqa,0.6',
    ]);
  });

  test('reports a word among its scores at the line that holds it', async () => {
    const table = lines('dataset,cnn,vit', 'val,0.7,0.8', 'art,0.3,0.5', 'sketch,0.25,OOM');
    const { problems } = await cliJson('runs', folderWith({ 'results.csv': table }));
    expect(problems).toMatchObject([{ line: 4, message: expect.stringMatching(/"OOM" under "vit"/) }]);
  });

  test.each([
    ['metrics', ['dataset,acc,f1', 'val,0.7,0.8', 'sketch,0.25,0.4']],
    ['its rows again', ['dataset,photo,art', 'photo,0.7,0.3', 'art,0.25,0.8']],
    ['severities', ['corruption,s1,s2', 'fog,0.7,0.3', 'snow,0.25,0.2']],
  ])('is not turned if the columns are %s', async (_, rows) => {
    const text = lines(...rows);
    expect((await readLog('/vit/results.csv', text)).format).toBe('csv');
  });
});

describe('a list in a record', () => {
  const log = (member: (step: number) => object) => ({
    'vit/log.jsonl': lines(...[1, 2].map((step) => JSON.stringify({ step, loss: 0.5, ...member(step) }))),
  });

  test.each(['evals', 'results', 'eval'])('under %s gives each named set its keys and role', async (key) => {
    const files = log((step) => {
      const sets = [
        { dataset: 'val', acc: step / 4 },
        { dataset: step === 1 ? 'sketch' : ' sketch ', acc: String(step / 8) },
      ];
      return { [key]: step === 1 ? sets : sets.toReversed() };
    });
    expect((await values(files)).filter((line) => line.includes('sketch'))).toEqual([
      `vit,1,${key}/sketch/acc,0.125`,
      `vit,2,${key}/sketch/acc,0.25`,
    ]);
    const { runs } = await cliJson('runs', folderWith(files));
    expect(runs[0].series.filter(({ metric }) => metric === 'acc')).toMatchObject([
      { set: 'val', role: 'in-domain' },
      { set: 'sketch', role: 'ood' },
    ]);
  });

  test.each([
    [{ ood_acc: [0.3, 0.4] }, 1],
    [{ evals: [{ acc: 0.3 }, { acc: 0.4 }] }, 1],
    [{ evals: [0.3, 0.4].map((acc) => ({ dataset: 'val', acc })) }, 1],
    [{ per_class_acc: [0.3, 0.4] }, 0],
    [{ lrs: [0.1, 0.01] }, 0],
  ])('%j is left out, with %i message', async (member, count) => {
    const files = log(() => member);
    expect(await values(files)).toEqual(['vit,1,loss,0.5', 'vit,2,loss,0.5']);
    const { problems } = await cliJson('runs', folderWith(files));
    expect(problems.map(({ line }) => line)).toEqual(Array(count).fill(1));
  });
});

test('a printed log that begins with its settings as JSON is no JSON document', async () => {
  const text = `${JSON.stringify({ lr: 0.1, val_acc: 0.5 }, null, 2)}\nstep 1 val_acc 0.75\n`;
  expect(await values({ 'vit/eval_log.txt': text })).toEqual(['vit,1,val_acc,0.75']);
});

test("lm-eval's samples with no results file are one model's checkpoints, if their folders say so", async () => {
  const files = {
    ...lmEvalRun('sft__checkpoint-100', { quiz: [1, 0, 0, 0] }),
    ...lmEvalRun('sft__checkpoint-200', { quiz: [1, 1, 1, 0] }),
  };
  const samples = Object.entries(files).filter(([name]) => name.includes('samples_'));
  expect(await values(Object.fromEntries(samples))).toEqual([
    'sft,100,quiz/acc,0.25',
    'sft,200,quiz/acc,0.75',
  ]);
});

test("Inspect's provider is no part of a model's name, but keeps two providers' scores apart", async () => {
  const log = (model: string, value: number) => ({
    version: 2,
    status: 'success',
    eval: { task: 'quiz', model, created: '2025-01-01T10:00:00' },
    results: { scores: [{ name: 'match', metrics: { accuracy: { name: 'accuracy', value } } }] },
  });
  const files = { 'a.json': log('hf/base', 0.25), 'b.json': log('hf/lab/tuned', 0.5) };
  expect(await values(files)).toEqual(['base,0,quiz/accuracy,0.25', 'lab__tuned,0,quiz/accuracy,0.5']);
  expect(await values({ ...files, 'c.json': log('vllm/base', 0.75) })).toHaveLength(3);
});
