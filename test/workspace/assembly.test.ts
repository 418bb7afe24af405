import * as fs from 'node:fs';
import { describe, expect, it } from 'vitest';
import { events, scalar } from '../logs/tensorboard/writeEvents';
import { row, runFile } from '../logs/wandb/writeRunFile';
import { folderWith } from '../support/cli';
import { readLogs } from '../support/readLogs';
import { csv, idsIn, range, scoreAt, scores, valuesIn } from './following';

const read = (files: Record<string, string | Uint8Array>) => readLogs([folderWith(files)]);
const state = (rows: object[]) => JSON.stringify({ global_step: 1, log_history: rows }, null, 2);
const history = (steps: number[], base = 0.5) =>
  steps.map((step) => ({ step, eval_ood_acc: scoreAt(step, base) }));
const STEPS = [1, 2, 3, 4];

describe('one run logged twice counts once', () => {
  it('events beside a CSV, keeping the exact values and the keys that only one has', async () => {
    const logged = STEPS.flatMap((step) => [
      scalar('val_acc', step, scoreAt(step)),
      scalar('ood_acc', step, step / 8),
    ]);
    const snapshot = await read({
      'a/metrics.csv': csv(STEPS),
      'a/events.out.tfevents.1.host': events(logged),
    });
    expect(valuesIn(snapshot)).toEqual({
      a: { val_acc: scores(STEPS), ood_acc: { 1: 0.125, 2: 0.25, 3: 0.375, 4: 0.5 } },
    });
    expect(snapshot.files[0]).toMatchObject({
      runIds: ['a'],
      detail: expect.stringMatching(/repeats .*metrics\.csv/),
    });
  });

  it('checkpoint-N copies', async () => {
    const snapshot = await read({
      'a/checkpoint-2/trainer_state.json': state(history([1, 2])),
      'a/checkpoint-10/trainer_state.json': state(history(range(1, 10))),
    });
    expect(valuesIn(snapshot)).toEqual({ a: { eval_ood_acc: scores(range(1, 10)) } });
    expect(snapshot.problems).toEqual([]);
    expect(snapshot.files[1].detail).toContain('repeats');
  });

  it('the checkpoint of an abandoned attempt gives way to a later one that has not got as far', async () => {
    const root = folderWith({
      'a/checkpoint-9/trainer_state.json': state(history(range(1, 9))),
      'a/checkpoint-6/trainer_state.json': state([...history(STEPS), ...history([5, 6], 0.1)]),
    });
    fs.utimesSync(`${root}/a/checkpoint-9/trainer_state.json`, 1000, 1000);
    const snapshot = await readLogs([root]);
    expect(valuesIn(snapshot).a.eval_ood_acc).toEqual({ ...scores(STEPS), ...scores([5, 6], 0.1) });
    expect(snapshot.problems[0].message).toContain('drops 5 earlier values at steps 5 to 9');
  });

  it('a copy in another folder, even a stale one', async () => {
    const snapshot = await read({
      'a/metrics.csv': csv(STEPS),
      'backup/a/metrics.csv': csv(STEPS),
      'a copy/metrics.csv': csv([1, 2, 3]),
    });
    expect(valuesIn(snapshot)).toEqual({ a: { val_acc: scores(STEPS) } });
    expect(snapshot.files.map(({ runIds }) => runIds)).toEqual([['a'], ['a'], ['a']]);
  });

  it('a copy that lacks a final re-evaluation, saying so', async () => {
    const log = `step,loss,val_acc\n${range(1, 30)
      .map((step) => `${step},${1 / step},${scoreAt(step)}\n`)
      .join('')}`;
    const snapshot = await read({ 'a/log.csv': `${log}30,,0.9\n`, 'a/export/log.csv': log });
    expect(valuesIn(snapshot)).toEqual({
      a: expect.objectContaining({ val_acc: { ...scores(range(1, 29)), 30: 0.9 } }),
    });
    expect(snapshot.problems[0].message).toContain('differ in 1 value, first at step 30');
  });

  it('a copied results table', async () => {
    const table = 'model,val_acc,ood_acc\nx,0.1,0.2\ny,0.1,0.2\n';
    expect(idsIn(await read({ 'results.csv': table, 'old/results.csv': table }))).toEqual(['x', 'y']);
  });

  it.each([
    ['on the same steps', (step: number) => step],
    ['on a counter of its own', (step: number) => step / 10 - 1],
  ])('W&B beside trainer_state.json, %s', async (_name, stepOf) => {
    const steps = [10, 20, 30];
    const rows = steps.map((step) =>
      row({ _step: stepOf(step), 'eval/ood_acc': scoreAt(step), 'eval/extra_f1': step }),
    );
    const snapshot = await read({
      'out/trainer_state.json': state(history(steps)),
      'wandb/run-20240101_000000-abc/run-abc.wandb': runFile(rows),
      'wandb/latest-run/run-abc.wandb': runFile(rows),
    });
    expect(valuesIn(snapshot)).toEqual({
      out: { eval_ood_acc: scores(steps), 'eval/extra_f1': { 10: 10, 20: 20, 30: 30 } },
    });
  });

  it('console output that rounds the values of a table', async () => {
    const values = [0.123456, 0.234567, 0.345678];
    const snapshot = await read({
      'a/metrics.csv': `step,val_acc\n${values.map((value, at) => `${at + 1},${value}\n`).join('')}`,
      'a/slurm-7.out': values.map((value, at) => `step=${at + 1} val_acc=${value.toFixed(2)}\n`).join(''),
    });
    expect(valuesIn(snapshot)).toEqual({ a: { val_acc: { 1: 0.123456, 2: 0.234567, 3: 0.345678 } } });
  });
});

describe('distinct runs stay distinct', () => {
  it.each([
    ['two logs in one folder', { 'log.csv': csv(STEPS), 'metrics.csv': csv(STEPS, 0.1) }, ['log', 'metrics']],
    [
      'a branch that shares its beginning',
      { 'a/log.csv': csv(range(1, 9)), 'b/log.csv': `${csv(range(1, 8))}9,0.9\n` },
      ['a', 'b'],
    ],
    [
      'seeds that score the same',
      {
        'a/log.csv': csv(STEPS),
        'a/args.yaml': 'seed: 1',
        'b/log.csv': csv(STEPS),
        'b/args.yaml': 'seed: 2',
      },
      ['a', 'b'],
    ],
    [
      'runs that have only scored their common starting point',
      { 'a/log.csv': csv([0]), 'b/log.csv': csv([0]) },
      ['a', 'b'],
    ],
    ['a folder and a file of one name', { 'a/log.csv': csv([1]), 'a.csv': csv([2]) }, ['a', 'a (2)']],
    [
      'two formats that disagree',
      {
        'a/log.csv': csv(STEPS),
        'a/events.out.tfevents.1.h': events(STEPS.map((step) => scalar('val_acc', step, step))),
      },
      ['a', 'a/tensorboard'],
    ],
  ])('%s', async (_name, files, ids) => {
    expect(idsIn(await read(files))).toEqual(ids);
  });
});

it('logs with different keys in one folder make one run', async () => {
  const snapshot = await read({
    'a/metrics.csv': csv(STEPS),
    'a/eval.jsonl': '{"step":2,"ood_acc":0.3}\n{"step":4,"ood_acc":0.4}\n',
  });
  expect(valuesIn(snapshot)).toEqual({ a: { val_acc: scores(STEPS), ood_acc: { 2: 0.3, 4: 0.4 } } });
});

it('each log takes the arguments that bear its name', async () => {
  const { runs } = await read({
    'summary_r50.csv': csv([1]),
    'args_r50.yaml': 'lr: 1',
    'summary_big_r50.csv': csv([2]),
    'args_big_r50.yaml': 'lr: 2',
    'config.json': '{"lr": 0, "data": "x"}',
    'config_template.yaml': '{{ broken',
  });
  expect(runs.map(({ hparams }) => Object.fromEntries(hparams))).toEqual([
    { lr: 2, data: 'x' },
    { lr: 1, data: 'x' },
  ]);
});

it("MLflow's files, one a key and one a parameter, make one run", async () => {
  const run = `mlruns/0/${'a1'.repeat(16)}`;
  const snapshot = await read({
    [`${run}/metrics/val/acc`]: '1700000000000 0.5 1\n',
    [`${run}/metrics/loss`]: '1700000000000 2 1\n',
    [`${run}/params/opt/lr`]: '0.01',
    [`${run}/meta.yaml`]: 'run_id: x\nrun_name: calm-owl\nlifecycle_stage: active\n',
  });
  expect(valuesIn(snapshot)).toEqual({ 'mlruns/0/calm-owl': { 'val/acc': { 1: 0.5 }, loss: { 1: 2 } } });
  expect([...snapshot.runs[0].hparams]).toEqual([['opt/lr', 0.01]]);
});
