/** The runs are made up. The right groups follow from how each case names its runs. */
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { findSide } from '../../src/analyses/shared/sides';
import { makeModel, makeRun, makeStudy } from '../support/runs';
import { cliJson, folderWith } from '../support/cli';

const scores = { val_acc: [1, 2], ood_acc: [1, 2] };
const run = (id, hparams = {}, options = {}) => makeRun(id, scores, { hparams, ...options });
const sizes = (runs) =>
  Object.fromEntries(makeStudy(runs).groups.map(({ name, runs }) => [name, runs.length]));
/** Equal settings, and no seed twice: nothing but the names can keep these runs apart. */
const alike = (ids: string, settings = {}) =>
  ids.split(' ').map((id, at) => run(id, { lr: 0.1, seed: at + 1, ...settings }));

describe('a method is not pooled with its baseline', () => {
  it.each([
    'baseline-seed1 baseline-seed2 smooth-seed3',
    'runs/baseline/seed1 runs/baseline/seed2 runs/smooth/seed3',
    'seed1/baseline seed2/baseline seed3/smooth',
    'baseline_s1 baseline_s2 smooth_s3',
    'baseline/lightning_logs/version_0 baseline/lightning_logs/version_1 smooth/lightning_logs/version_0',
    '2026-01-01/baseline-seed1 2026-01-02/baseline-seed2 2026-01-02/smooth-seed3',
  ])('in %s', (ids) => expect(sizes(alike(ids))).toEqual({ baseline: 2, smooth: 1 }));

  it.each([
    ['baseline1 baseline2 smooth3 smooth4', { baseline: 2, smooth: 2 }],
    ['baseline-5 baseline-6 smooth-7', { baseline: 2, 'smooth-7': 1 }],
    ['erm_1_20260101_120000 erm_2_20260102_090000 sam_3_20260102_100000', { erm: 2, sam_3: 1 }],
    ['plain/fiery-dawn-1 plain/lucky-sea-2 sharp/brisk-hill-3', { plain: 2, 'sharp/brisk-hill-3': 1 }],
    ['baseline_run1 baseline_run2 smooth_run1', { baseline: 2, smooth_run1: 1 }],
    ['baseline/0 baseline/1 smooth/0', { baseline: 2, 'smooth/0': 1 }],
    ['lora-4 lora-8', { 'lora-4': 1, 'lora-8': 1 }],
    ['lora_r4 lora_r8', { lora_r4: 1, lora_r8: 1 }],
    ['lora/4 lora/8', { 'lora/4': 1, 'lora/8': 1 }],
    ['llama-3 llama-4', { 'llama-3': 1, 'llama-4': 1 }],
    ['smooth-1 smooth-8', { 'smooth-1': 1, 'smooth-8': 1 }],
    ['strong-prior-4 strong-prior-8', { 'strong-prior-4': 1, 'strong-prior-8': 1 }],
    ['resnet-18 resnet-50', { 'resnet-18': 1, 'resnet-50': 1 }],
    ['wide-net-28 wide-net-40', { 'wide-net-28': 1, 'wide-net-40': 1 }],
    ['exp1-seed1 exp1-seed2 exp2-seed3', { exp1: 2, exp2: 1 }],
    ['llama-2/version_0 llama-2/version_1 llama-3/version_0', { 'llama-2': 2, 'llama-3': 1 }],
    ['label-smoothing-1 weight-decay-2', { 'label-smoothing-1': 1, 'weight-decay-2': 1 }],
    ['strong-prior-1 strong-prior-2 weak-prior-3 weak-prior-4', { 'strong-prior': 2, 'weak-prior': 2 }],
    ['steps-10000000-seed1 steps-20000000-seed2', { 'steps-10000000': 1, 'steps-20000000': 1 }],
  ])('in %s', (ids, groups) => expect(sizes(alike(ids))).toEqual(groups));

  it.each(['run_name', 'exp_name', 'name', 'wandb.name', 'output_dir'])('when only %s names it', (key) => {
    const names = ['baseline-seed1', 'baseline-seed2', 'smooth-seed3'];
    const runs = names.map((name, at) =>
      run(`lightning_logs/version_${at}`, { lr: 0.1, seed: at + 1, [key]: name }),
    );
    expect(sizes(runs)).toEqual({ baseline: 2, smooth: 1 });
  });

  const ROWS = [
    ['baseline', 1],
    ['baseline', 2],
    ['ours w/o mixup', 3],
  ];
  const table = (column, name) =>
    `${column},seed,lr,val_acc,sketch_acc\n${ROWS.map(([method, seed]) => `${name(method, seed)},${seed},0.1,0.8${seed},0.6${seed}\n`).join('')}`;
  it.each([
    ...['method', 'model', 'name', 'run', 'run_name'].flatMap((column) => [
      [`a column ${column}`, { 'results.csv': table(column, (method) => method) }],
      [
        `a column ${column} with the seed`,
        { 'results.csv': table(column, (method, seed) => `${method}-seed${seed}`) },
      ],
    ]),
  ])('in %s', async (_, files) => {
    const { cells } = await cliJson('domains', folderWith(files));
    expect(Object.fromEntries(cells.map(({ group, seeds }) => [group, seeds]))).toEqual({
      baseline: 2,
      'ours w/o mixup': 1,
    });
  });

  it('in the names of files', async () => {
    const log = (seed) =>
      `step,seed,lr,val_acc,sketch_acc\n1,${seed},0.1,0.5,0.4\n2,${seed},0.1,0.8${seed},0.6${seed}\n`;
    const files = { 'baseline_1.csv': log(1), 'baseline_2.csv': log(2), 'smooth_seed3.csv': log(3) };
    const { cells } = await cliJson('domains', folderWith(files));
    expect(Object.fromEntries(cells.map(({ group, seeds }) => [group, seeds]))).toEqual({
      baseline: 2,
      smooth: 1,
    });
  });
});

describe("a tool's name for a run is no method", () => {
  it.each([
    'wandb/fiery-dawn-1 wandb/smooth-sea-2 wandb/lucky-sweep-13',
    'mlruns/0/bright-cod-123 mlruns/0/caring-wolf-87 mlruns/0/bold-ant-999',
    'wandb/run-20260101_120000-1ph0cv71 wandb/offline-run-20260101_130000-sot185ij wandb/run-20260102_120000-abcxyzqq',
    'lightning_logs/version_0 lightning_logs/version_1 lightning_logs/version_12',
    'outputs/2026-01-01/12-00-00 outputs/2026-01-01/13-30-59 outputs/2026-01-02/08-00-00',
    'multirun/2026-01-01/12-00-00/0 multirun/2026-01-01/12-00-00/1 multirun/2026-01-01/12-00-00/2',
    'runs/Jan02_10-00-00_node1 runs/Jan02_11-00-00_node2 runs/Feb11_10-00-00_node1',
    'runs/exp runs/exp2 runs/exp3',
    'job_817231 job_817232 job_817240',
    '0657090f9a83ff76efe083a104fde93a 06db52bd7fcbb8172f97f11a62015261 07ea1841921ad29c18ae52563b274925',
  ])('in %s', (ids) => {
    expect(sizes(alike(ids))).toEqual({ 'lr=0.1': 3 });
    expect(sizes(alike(ids, { method: 'mixup' }))).toEqual({ mixup: 3 });
    expect(sizes(alike(ids, { method: 'mixup' }).slice(0, 1))).toEqual({ mixup: 1 });
  });

  it('nor is the id that W&B adds to a name that is taken', () => {
    const runs = ['mixup', 'mixup (1ph0cv71)'].map((id, seed) =>
      run(id, { lr: 1, seed }, { format: 'wandb', folder: '/logs' }),
    );
    expect(sizes(runs)).toEqual({ mixup: 2 });
  });
});

describe("a group's name", () => {
  it.each([
    ['paper/ablation/mixup-seed1', 'mixup'],
    ['mixup_results/seed1', 'mixup_results'],
    ['study/sharp/lr0.1/seed1', 'sharp/lr0.1'],
    ['runs/irm/roberta-seed1', 'irm/roberta'],
    ['runs/resnet/sharp-seed1', 'resnet/sharp'],
    ['sharp/cifar10/seed1', 'sharp/cifar10'],
    ['zero-shot-128-seed1', 'zero-shot-128'],
  ])('for %s is %s', (id, name) => expect(sizes(alike(id))).toEqual({ [name]: 1 }));

  it('grows only by what tells it from a namesake', () => {
    expect(sizes(alike('runs/old/sam-seed1 runs/new/sam-seed2 runs/new/erm-seed3'))).toEqual({
      'old/sam': 1,
      'new/sam': 1,
      erm: 1,
    });
    const sweep = [0.1, 0.2].flatMap((lr, at) =>
      [0, 1].map((seed) => run(`sam/version_${2 * at + seed}`, { lr, seed, depth: 4 })),
    );
    expect(sizes(sweep)).toEqual({ 'sam, lr=0.1': 2, 'sam, lr=0.2': 2 });
  });

  // The names are those that commit 385320b gives to these groups.
  it.each([
    ['a/sharp', 'sharp'],
    ['a/sh*p', 'sharp'],
    ['method=dro, lr=0.0001235', 'dro'],
  ])('may be given as %s', async (released, name) => {
    let logs = 0;
    const log = (seed, more = {}) =>
      [
        { ood_lens: 1, hparams: { seed, ...more } },
        ...[1, 2, 3].map((step) => ({ step, val_acc: step / 4, sketch_acc: step / 5 + logs++ / 999 })),
      ]
        .map((line) => `${JSON.stringify(line)}\n`)
        .join('');
    const files = [0, 1].flatMap((seed) => [
      ...['a/sharp', 'a/sharp-wide', 'b/plain'].map((method) => [
        `${method}-seed${seed}/metrics.jsonl`,
        log(seed),
      ]),
      [`version_${seed}/metrics.jsonl`, log(seed, { method: 'dro', lr: 0.00012345678 })],
    ]);
    const folder = folderWith(Object.fromEntries(files));
    const { better } = await cliJson(
      'claim',
      folder,
      '--better',
      released,
      '--than',
      'b/plain',
      '--on',
      'sketch',
    );
    expect([better.name, better.runs.length]).toEqual([name, 2]);
  });
});

// Commit 385320b numbered the groups whose runs have one name, in the order of their first runs.
it.each([
  ['cnn', 'cnn, lr=0.1'],
  ['cnn (2)', 'cnn, lr=0.2'],
])('the saved name %s means %s', (name, group) => {
  const runs = [0.1, 0.1, 0.2, 0.2].map((lr, seed) => run(`cnn-seed${seed}`, { lr, seed }));
  const { groups } = makeStudy([...runs, run('mlp')]);
  expect(findSide(name, groups).name).toBe(group);
  expect(() => findSide('cnn (3)', groups)).toThrow('No run or group');
});

describe('in any layout', () => {
  const METHODS = [
    'baseline',
    'smooth',
    'ours_v2',
    'label-smoothing',
    'strong-prior',
    'SAM',
    'exp7',
    'top-k',
    'wide-net-28',
  ];
  const LAYOUTS = [
    (method, seed, settings) => run(`${method}-seed${seed}`, settings),
    (method, seed, settings) => run(`runs/${method}/seed_${seed}`, settings),
    (method, seed, settings) => run(`paper/logs/2026-01-0${(seed % 9) + 1}/${method}_s${seed}`, settings),
    (method, seed, settings) => run(`${method}/lightning_logs/version_${seed}`, { ...settings, seed }),
    (method, seed, settings) =>
      run(`version_${seed}`, { ...settings, seed, run_name: `${method}-seed${seed}` }),
    (method, seed, settings) =>
      run(`wandb/calm-${'abcdefghijklmnopqrstuvwxyz'[seed]}ay-${seed}`, { ...settings, seed, method }),
    (method, seed, settings) =>
      makeModel(`${method},seed=${seed}`, { val_acc: 1 }, { hparams: { ...settings, method, seed } }),
  ];
  /** No seed comes twice, so a repeat never gives a difference away. */
  const studies = fc
    .record({
      methods: fc.shuffledSubarray(METHODS, { minLength: 2, maxLength: 4 }),
      seeds: fc.array(fc.integer({ min: 1, max: 4 }), { minLength: 4, maxLength: 4 }),
      layout: fc.constantFrom(...LAYOUTS),
      settings: fc.constantFrom({}, { lr: 0.1 }, { lr: 0.1, model: 'resnet' }),
    })
    .map(({ methods, seeds, layout, settings }) =>
      methods.map((method, at) => ({
        method,
        runs: Array.from({ length: seeds[at] }, (_, each) => layout(method, 4 * at + each, settings)),
      })),
    );
  const groupsOf = (runs) =>
    makeStudy(runs).groups.map(({ name, runs }) => [name, ...runs.map(({ id }) => id)]);
  const OPTIONS = { seed: 23, numRuns: 300 };

  it('each method is one group, under its own name', () => {
    fc.assert(
      fc.property(studies, (methods) => {
        expect(groupsOf(methods.flatMap(({ runs }) => runs))).toEqual(
          methods.map(({ method, runs }) => [method, ...runs.map(({ id }) => id)]),
        );
      }),
      OPTIONS,
    );
  });

  it('an unrelated run changes no group and no name', () => {
    const others = fc
      .tuple(
        fc.constantFrom('', 'runs/', 'scratch/deep/', 'wandb/', 'paper/logs/'),
        fc.constantFrom('debug', 'probe-seed1', 'version_99', 'brisk-hill-99', '2026-05-05_10-00-00'),
        fc.constantFrom(
          {},
          { lr: 0.1, seed: 99 },
          { lr: 0.5, seed: 0, depth: 2 },
          { method: 'other', seed: 1 },
        ),
      )
      .map(([folder, name, settings]) => run(folder + name, settings));
    fc.assert(
      fc.property(studies, others, (methods, other) => {
        const runs = methods.flatMap((each) => each.runs);
        expect(groupsOf([other, ...runs]).slice(1)).toEqual(groupsOf(runs));
      }),
      OPTIONS,
    );
  });
});
