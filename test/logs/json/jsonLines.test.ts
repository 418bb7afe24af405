import { describe, expect, test } from 'vitest';
import { readLog } from '../../support/readers';

// Records follow each library's writer; the numbers are made up.
const lines = (path: string, ...records) =>
  readLog(
    path,
    records.map((record) => `${typeof record === 'string' ? record : JSON.stringify(record)}\n`).join(''),
  );

test("reads Python's bare NaN, numbers as strings and nested objects", async () => {
  const { parts, problems } = await lines(
    '/x/log.txt',
    '{"step": 1, "loss": NaN, "note": "NaN, Infinity", "eval": {"acc": "0.5"}, "list": [1]}',
    '{"step": "2", "loss": -Infinity, "eval": {"acc": null}}',
  );
  expect(parts[0].series).toEqual({
    loss: [
      [1, NaN],
      [2, -Infinity],
    ],
    'eval/acc': [[1, 0.5]],
  });
  expect([parts[0].hparams, problems]).toEqual([{ note: 'NaN, Infinity' }, []]);
});

test('keeps 19-digit run ids apart', async () => {
  const { parts } = await lines(
    '/x/m.jsonl',
    ...[1, 2].map((last) => `{"run": 123456789012345678${last}, "step": 1, "acc": 0.5}`),
  );
  expect(parts.map((part) => part.name)).toEqual(['1234567890123456781', '1234567890123456782']);
});

test('takes a first line of settings as hyperparameters', async () => {
  const { parts, problems } = await lines(
    '/x/m.jsonl',
    { config: { opt: { lr: 0.1 } } },
    { step: 1, acc: 0.5 },
  );
  expect([parts[0].hparams, problems]).toEqual([{ 'opt.lr': 0.1 }, []]);
});

test('reports a corrupt record with its line, and reads the rest', async () => {
  const { parts, problems } = await lines('/x/m.jsonl', { step: 1, acc: 0.1 }, '{"step": 2, "ac{"step": 3}', {
    step: 4,
    acc: 0.4,
  });
  expect(parts[0].series.acc).toEqual([
    [1, 0.1],
    [4, 0.4],
  ]);
  expect(problems).toEqual([{ line: 2, message: 'Line 2 is not valid JSON, so it was left out.' }]);
});

test('Detectron2 counts iterations', async () => {
  const content = await lines('/x/metrics.json', { iteration: 19, total_loss: 1.5 });
  expect(content).toMatchObject({ format: 'detectron2', parts: [{ series: { total_loss: [[19, 1.5]] } }] });
});

test("MMEngine's validation, which has the epoch as its step, goes to the last iteration", async () => {
  const train = (step: number) => ({ loss: 1.5, data_time: 0.1, iter: step, step });
  const { format, parts } = await lines(
    '/x/vis_data/scalars.json',
    train(50),
    train(100),
    { mAP: 0.2, step: 1 },
    train(200),
    { mAP: 0.3, step: 2 },
  );
  expect([format, parts[0].folder, parts[0].series.mAP]).toEqual([
    'mmengine',
    '..',
    [
      [100, 0.2],
      [200, 0.3],
    ],
  ]);
});

test("Ray's config becomes hyperparameters", async () => {
  const content = await lines('/x/result.json', {
    acc: 0.5,
    training_iteration: 1,
    time_total_s: 2.5,
    config: { lr: 0.1 },
  });
  expect(content).toMatchObject({
    format: 'ray',
    parts: [{ hparams: { lr: 0.1 }, series: { acc: [[1, 0.5]] } }],
  });
});

test("W&B's history follows the trainer's step, without its bookkeeping and media", async () => {
  const record = {
    _step: 0,
    _runtime: 3,
    'train/global_step': 500,
    val: { acc: 0.5 },
    image: { _type: 'image-file', width: 8 },
  };
  const { parts } = await lines('/x/files/wandb-history.jsonl', record);
  expect([parts[0].folder, parts[0].series]).toEqual(['..', { 'val.acc': [[500, 0.5]] }]);
});

describe('DomainBed', () => {
  const record = (step: number, args) => ({
    args: {
      algorithm: 'ERM',
      dataset: 'PACS',
      output_dir: 'out',
      hparams_seed: 0,
      trial_seed: 0,
      test_envs: [1],
      ...args,
    },
    hparams: { lr: 0.1 },
    ...{ env0_in_acc: 0.9, env0_out_acc: 0.8, env1_in_acc: step / 1000, env1_out_acc: 0.5, step },
  });

  test('takes roles from the test domains', async () => {
    const { parts } = await lines('/x/results.jsonl', record(0, {}));
    expect(Object.fromEntries(parts[0].hints!.keys!)).toEqual({
      env0_in_acc: { set: 'env0', metric: 'acc', role: 'train' },
      env0_out_acc: { set: 'env0', metric: 'acc', role: 'in-domain' },
      env1_in_acc: { set: 'env1', metric: 'acc', role: 'ood' },
      env1_out_acc: { set: 'env1', metric: 'acc', role: 'ignored' },
    });
    expect(parts[0].name).toBeUndefined();
    expect(parts[0].hparams).toEqual({
      algorithm: 'ERM',
      dataset: 'PACS',
      hparams_seed: 0,
      trial_seed: 0,
      test_envs: '[1]',
      lr: 0.1,
    });
  });

  test('splits interleaved runs', async () => {
    const other = { test_envs: [0] };
    const { parts } = await lines('/x/results.jsonl', record(0, {}), record(0, other), record(300, {}));
    expect(parts.map(({ name, series }) => [name, series.env1_in_acc])).toEqual([
      [
        'test_envs=[1]',
        [
          [0, 0],
          [300, 0.3],
        ],
      ],
      ['test_envs=[0]', [[0, 0]]],
    ]);
  });

  test('reads forks that drop _acc or nest the test domains', async () => {
    const { parts } = await lines('/x/results.jsonl', { args: { test_envs: [[0]] }, env0_in: 0.5, step: 0 });
    expect(parts[0].hints?.keys?.get('env0_in')).toEqual({ set: 'env0', metric: 'acc', role: 'ood' });
  });
});

describe("the probe's format", () => {
  test('gives each run its own declarations', async () => {
    const { format, parts, problems } = await lines(
      '/x/metrics.jsonl',
      {
        ood_lens: 1,
        run: 'a',
        hparams: { lr: 0.1 },
        sets: { blur: { role: 'ood', size: 200, kind: 'corruption' } },
      },
      { run: 'a', step: 1, 'blur/accuracy': 0.5 },
      { step: 1, 'blur/accuracy': 0.6 },
      {
        ood_lens: 1,
        run: 'a',
        sets: { blur: { classes: 10, role: 'boss' } },
        skipped: { margin: 'no logits' },
        finished: true,
      },
    );
    expect([format, problems]).toEqual(['ood-lens', []]);
    expect(parts.map(({ name, hparams }) => [name, hparams])).toEqual([
      ['a', { lr: 0.1 }],
      [undefined, {}],
    ]);
    expect(parts[0].hints).toEqual({
      sets: new Map([['blur', { role: 'ood', size: 200, kind: 'corruption', classes: 10 }]]),
      skippedMeasures: new Map([['margin', 'no logits']]),
      finished: true,
    });
  });

  test('a run that goes on is no longer finished', async () => {
    const { parts } = await lines('/x/metrics.jsonl', { ood_lens: 1, finished: true }, { step: 1, acc: 0.5 });
    expect(parts[0].hints?.finished).toBe(false);
  });

  test('a newer version is refused, not guessed at', async () => {
    const { parts, problems } = await lines('/x/metrics.jsonl', { ood_lens: 2 }, { step: 1, acc: 0.5 });
    expect(parts).toEqual([]);
    expect(problems).toEqual([{ line: 1, message: expect.stringMatching(/version 2 .* Update OOD Lens/) }]);
  });
});
