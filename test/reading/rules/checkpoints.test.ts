// What names say of checkpoints. All scores are made up, and each path is worked out by hand from its trainer's counting.
import { describe, expect, it } from 'vitest';
import { checkpointAt } from '../../../src/reading/guess/trainingFiles';
import { factsOf } from '../../../src/study/facts/runFacts';
import { keptCheckpoint } from '../../../src/study/facts/keptCheckpoint';
import { makeRun, makeStudy } from '../../support/runs';
import { lines, printed } from '../../support/tables';

const SCORES = { val_acc: [0.8, 0.85, 0.9], hans_acc: [0.5, 0.6, 0.55] };

describe('the file of a step', () => {
  const epochs = (first: number) => ({ stepName: 'epoch', steps: [first, first + 1, first + 2] });

  it.each([
    ["DomainBed's last", 'model.pkl', { format: 'domainbed' }, { 3: 'model.pkl' }],
    ["Lightning's, in a log of epochs", 'epoch=1-step=500.ckpt', epochs(0), { 1: 'epoch=1-step=500.ckpt' }],
    [
      "Ultralytics's, counted from 0",
      'epoch1.pt',
      { ...epochs(1), format: 'ultralytics' },
      { 2: 'epoch1.pt' },
    ],
    ['a script that counts as its log does', 'epoch1.pt', epochs(1), { 1: 'epoch1.pt' }],
    ['the same from 0', 'epoch0.pt epoch1.pt', epochs(0), { 0: 'epoch0.pt', 1: 'epoch1.pt' }],
    ['one that kept a middle epoch', 'epoch1.pt', epochs(0), { 1: 'epoch1.pt' }],
    ['one that kept its last, counted from 1', 'epoch3.pt', epochs(0), { 2: 'epoch3.pt' }],
    [
      'one whose file may be ahead of its growing log',
      'epoch3.pt',
      { ...epochs(0), modifiedAt: 86_400_000 },
      {},
    ],
    ["Keras's, after a resume", 'epoch_6.keras', epochs(5), {}],
    ['an epoch, in a log of steps', 'epoch1.pt', { steps: [0, 1, 2] }, {}],
    ["Keras's, in a log of steps", 'epoch_1.keras', { steps: [0, 100, 200] }, {}],
  ])('is known or not for %s', (_, names, options, expected) => {
    const saved = names.split(' ').map((name) => checkpointAt(name)!);
    const [run] = makeStudy([makeRun('run', SCORES, { ...options, saved })]).runs;
    expect(Object.fromEntries(factsOf(run).savedPaths)).toEqual(expected);
  });

  it.each([
    ['epochs', [1, 2, 3], { 2: 'model_1.pt', 4: 'model_2.pt', 6: 'model_3.pt' }],
    ['steps', [2, 4], { 2: 'model_2.pt', 4: 'model_4.pt' }],
  ])('goes by %s where those fit more of the bare numbers', (_, numbers, expected) => {
    const saved = numbers.map((number) => checkpointAt(`model_${number}.pt`)!);
    const [run] = makeStudy([
      makeRun('run', { ...SCORES, epoch: [1, 2, 3] }, { steps: [2, 4, 6], saved }),
    ]).runs;
    expect(Object.fromEntries(factsOf(run).savedPaths)).toEqual(expected);
  });

  it("is the Trainer's folder that holds a copy of the log", () => {
    const files = ['/logs/run/checkpoint-2/trainer_state.json'];
    const [run] = makeStudy([makeRun('run', SCORES, { files })]).runs;
    expect([...factsOf(run).savedPaths]).toEqual([[2, '/logs/run/checkpoint-2']]);
  });
});

it.each([
  [{ metric_for_best_model: 'hans_acc', lr: 0.1 }, 2],
  [{ metric_for_best_model: 'hans_acc', load_best_model_at_end: false }, undefined],
  [{ metric_for_best_model: 'hans_acc', load_best_model_at_end: false, save_strategy: 'best' }, 2],
  [{ 'checkpoint.monitor': 'hans_acc', 'checkpoint.save_top_k': 1 }, 2],
  [{ 'checkpoint.monitor': 'hans_acc', 'checkpoint.save_top_k': 0 }, undefined],
])('a run with %j kept step %s', (hparams, step) =>
  expect(keptCheckpoint(makeStudy([makeRun('run', SCORES, { hparams })]).runs[0])?.step).toBe(step),
);

describe('numbered models', () => {
  const table = (start: string, numbers: number[]) => ({
    'results.csv': lines(
      'model,val_acc,fog_acc',
      ...numbers.map((each, at) => `${start}${each},0.8${at},0.6${at}`),
    ),
  });
  const EIGHT = [1, 2, 3, 4, 5, 6, 7, 8];

  it('may be checkpoints where eight count evenly, and a flag says so', async () =>
    expect(await printed(table('org/bert_ep', EIGHT))).toContain("--column 'model=org/bert_ep{step}'"));

  it.each([
    ['resnet', [20, 32, 44, 56]],
    ['resnet', [18, 34, 50, 101, 152, 200, 269, 1001]],
    ['variant', EIGHT],
  ])('are models in %s %j', async (start, numbers) =>
    expect(await printed(table(start, numbers))).not.toContain('not as checkpoints'),
  );
});
