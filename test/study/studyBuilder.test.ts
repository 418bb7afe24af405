import { describe, expect, it } from 'vitest';
import { StudyBuilder } from '../../src/study/studyBuilder';
import { makeModel, makeRun, makeStudy, NOW } from '../support/runs';

const scores = { val_acc: [1, 2], ood_acc: [1, 2] };
const run = (id, hparams = {}) => makeRun(id, scores, { hparams });
const groups = (runs, options = {}) =>
  makeStudy(runs, options).groups.map(({ name, runs }) => `${name}: ${runs.map(({ id }) => id).join(' ')}`);

describe('groups', () => {
  it('pools runs whose names end in their seed', () => {
    const runs = ['A', 'B'].flatMap((name) => [0, 1].map((seed) => run(`${name}${seed}`, { seed })));
    expect(groups(runs)).toEqual(['A: A0 A1', 'B: B0 B1']);
  });

  it('pools runs whose hyperparameters differ only by seed, paths and counters', () => {
    const settings = [
      [0.1, 0],
      [0.1, 1],
      [0.2, 0],
      [0.2, 1],
    ];
    const runs = settings.map(([lr, seed], index) =>
      run(`version_${index}`, { lr, seed, output_dir: `out/${index}`, run_name: `r${index}` }),
    );
    expect(groups(runs)).toEqual(['lr=0.1: version_0 version_1', 'lr=0.2: version_2 version_3']);
    expect(groups(runs, { groupBy: ['seed'] })).toEqual([
      'seed=0: version_0 version_2',
      'seed=1: version_1 version_3',
    ]);
    expect(groups(runs, { perRun: true })).toHaveLength(4);
  });

  it('pools by name when there are no hyperparameters', () => {
    const runs = ['erm/seed0', 'erm/seed1', 'irm_s0', 'irm_s1', 'resnet18', 'resnet50'].map((id) => run(id));
    expect(groups(runs)).toEqual([
      'erm: erm/seed0 erm/seed1',
      'irm: irm_s0 irm_s1',
      'resnet18: resnet18',
      'resnet50: resnet50',
    ]);
  });

  it.each([
    ['only its values', { lr: 0.1, seed: 1 }],
    ['a hyperparameter', { lr: 0.2, seed: 2 }],
    ['its seed', { lr: 0.1, seed: 0 }],
  ])('groups as a fresh build does after a run changes %s', (_, hparams) => {
    const runs = [0.1, 0.1, 0.2, 0.2].map((lr, index) => run(`run${index}`, { lr, seed: index % 2 }));
    const later = runs.with(1, makeRun('run1', { val_acc: [1, 2, 3], ood_acc: [1, 2, 3] }, { hparams }));
    const builder = new StudyBuilder();
    builder.build(runs, [], NOW);
    expect(builder.build(later, [], NOW).groups).toEqual(new StudyBuilder().build(later, [], NOW).groups);
  });

  it('does not pool models of which too little is known', () => {
    expect(groups([run('resnet', { seed: 0 }), run('vit', { seed: 1 })])).toHaveLength(2);
    expect(groups([run('resnet', { lr: 1 }), run('vit', { lr: 1 })])).toHaveLength(2);
    const runs = ['erm', 'irm'].flatMap((name) =>
      [0, 1].map((seed) => run(`${name}-${seed}`, { lr: 1, seed })),
    );
    expect(groups(runs)).toEqual(['erm: erm-0 erm-1', 'irm: irm-0 irm-1']);
  });
});

describe('a run', () => {
  it('gains the constant columns that are hyperparameters', () => {
    const columns = { ...scores, seed: [3, 3], lr: [0.1, 0.01], 'hp.depth': [2, 2], k: [5, 5] };
    const { hparams } = makeStudy([makeRun('a', columns)], { hparams: ['k'] }).runs[0];
    expect(Object.fromEntries(hparams)).toEqual({ seed: 3, 'hp.depth': 2, k: 5 });
  });

  it('counts the steps at which a test set was scored', () => {
    const columns = { loss: [1, 1, 1, 1], val_acc: [null, 1, null, 1], ood_acc: [null, null, 1, 1] };
    expect(makeStudy([makeRun('a', columns)]).runs[0].checkpoints).toBe(3);
  });

  it.each([
    ['pythia-410m', 410e6],
    ['pythia-1.4b', 1.4e9],
    ['FlanT5-3B', 3e9],
    ['190M-1xC', 190e6],
    ['llama3_1b', 1e9],
    ['bloom-1b7', 1.7e9],
    ['gpt-10B-tokens', null],
    ['qwen2_1_5b', null],
    ['laion400m', null],
  ])('takes its size from the name %s', (id, size) => expect(makeStudy([run(id)]).runs[0].size).toBe(size));

  it('prefers a logged parameter count', () => {
    expect(makeStudy([makeModel('vit-1b', { 'params (M)': 986.71, val: 1 })]).runs[0].size).toBe(986_710_000);
  });

  it('follows the nearest study file above it', () => {
    const files = [
      { path: '/logs/ood-lens.yaml', text: 'analysis: {method: kendall}' },
      { path: '/logs/a/ood-lens.yaml', text: 'analysis: {method: spearman}' },
    ];
    const { runs } = new StudyBuilder().build([run('a'), run('ab')], files, NOW);
    expect(runs.map(({ settings }) => settings.method)).toEqual(['spearman', 'kendall']);
  });
});

it('keeps the objects of what has not changed', () => {
  const builder = new StudyBuilder();
  const files = () => [{ path: '/logs/ood-lens.yaml', text: 'metric: acc' }];
  const runs = [run('a-seed0'), run('a-seed1'), run('b')];
  const before = builder.build(runs, files(), 0);
  const after = builder.build([runs[0], runs[1], run('b')], files(), 1);
  expect(after.groups[0]).toBe(before.groups[0]);
  expect(after.groups[1]).not.toBe(before.groups[1]);
  expect(after.runs[2].comparison).toBe(before.runs[0].comparison);
});
