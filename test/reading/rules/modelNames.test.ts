// What names and settings say of a model, its seeds and its group. All scores are made up.
import { describe, expect, it } from 'vitest';
import { lineageOf } from '../../../src/reading/names/model';
import { baselineKeyOf, testedSetsOf } from '../../../src/study/crossDomain';
import { factsOf } from '../../../src/study/facts/runFacts';
import { groupsCalled } from '../../../src/study/groups';
import { modelTraits } from '../../../src/study/lines';
import { makeModel, makeRun, makeStudy } from '../../support/runs';
import { lines, meansIn, tableIn } from '../../support/tables';

const SCORES = { val_acc: [0.8, 0.9], fog_acc: [0.5, 0.6] };
const run = (id: string, hparams = {}) => makeRun(id, SCORES, { hparams });
const row = (id: string, hparams = {}, options = {}) =>
  makeModel(id, { val_acc: 0.9, fog_acc: 0.6 }, { hparams, ...options });
const only = (log) => makeStudy([log]).runs[0];
const groupsOf = (logs, flags = {}) =>
  makeStudy(logs, flags)
    .groups.map(({ name, runs }) => `${name}: ${runs.length}`)
    .sort();

describe('a model', () => {
  it.each([
    [{ trained_on: 'none' }, { baseline: 'zero-shot' }],
    [{ train_set: 'none' }, { baseline: 'zero-shot' }],
    [{ task: 'none' }, { baseline: null }],
    [{ zero_shot: 1 }, { baseline: 'zero-shot' }],
    [{ data_dir: 'data/hypothesis_only' }, { baseline: null }],
    [{ revision: 'step3000' }, { pretrainingSteps: 3000 }],
    [{ revision: 'main' }, { pretrainingSteps: null }],
    [{ revision: '4815162' }, { pretrainingSteps: null }],
  ])('with %j has the origin %j', (hparams, origin) =>
    expect(factsOf(only(run('a', hparams))).origin).toMatchObject(origin),
  );

  it('is the same model as a baseline, and at any revision', () => {
    const traits = modelTraits([only(run('a', { baseline: 'zero-shot', revision: 'step10', lr: 0.1 }))], []);
    expect(['baseline', 'revision', 'lr'].filter((name) => traits.has(name))).toEqual(['lr']);
  });

  it.each([
    ['cnn', {}, null],
    ['cnn', { params: 25.6 }, null],
    ['cnn', { params: 300 }, null],
    ['cnn', { param_count: 25_600_000 }, 25_600_000],
  ])('%s with %j, in a table under `llama-7b`, has the size %s', (id, hparams, size) =>
    expect(only(row(id, hparams, { folder: '/logs/llama-7b' })).size).toBe(size),
  );

  it.each([
    ['vit_base_patch16_384', 'vit base'],
    ['t_net_large_v2', 't net large'],
    ['alexnet', 'alexnet'],
  ])('%s is a variant of %s', (name, base) => expect(lineageOf(name)[0]).toBe(base));

  it("was trained on the data that its table's file is named for", async () => {
    const files = {
      'svhn_results.csv': lines('model,mnist_acc,svhn_acc', 'cnn,0.41,0.98', 'vit,0.52,0.97'),
    };
    expect((await tableIn(files)).sets).toMatchObject([
      { name: 'svhn', role: 'in-domain' },
      { name: 'mnist', role: 'ood' },
    ]);
  });

  it('lends its training domain to `id_test`, and has a baseline in a key', () => {
    const scores = { id_test_acc: [0.9], sick_acc: [0.6], sick_hypothesis_only_baseline_acc: [0.4] };
    const model = only(makeRun('a', scores, { hparams: { trained_on: 'snli' } }));
    const sets = testedSetsOf(model);
    expect(sets.map(({ name }) => name)).toEqual(['snli', 'sick']);
    expect(baselineKeyOf(model, sets[1], 'partial-input')?.key).toBe('sick_hypothesis_only_baseline_acc');
  });
});

describe('runs are pooled', () => {
  const seeded = (...ids: [string, number][]) => ids.map(([id, seed]) => run(id, { seed, lr: 0.1 }));

  it.each([
    ['by their own seeds, in any order', seeded(['erm-1', 1], ['erm-5', 5], ['erm-9', 9]), ['erm: 3']],
    ["but keep a version's number", seeded(['gpt2', 2], ['gpt', 3]), ['gpt2: 1', 'gpt: 1']],
    [
      'as rows, though a seed is the number in the name',
      [1, 2].map((seed) => row(`mix2,seed=${seed}`, { name: 'mix2', seed })),
      ['mix2: 2'],
    ],
    [
      'as rows that are only counted',
      [1, 2].map((seed) => row(`m${seed}`, { model: `m${seed}`, seed, lr: 0.1 })),
      ['lr=0.1: 2'],
    ],
  ])('%s', (_, logs, groups) => expect(groupsOf(logs)).toEqual(groups));

  it('unless one seed was run twice', () =>
    expect(groupsOf([run('erm-seed1-20240101'), run('erm-seed1-20240202')])).toHaveLength(2));

  it('never from two tables', () => {
    const rows = ['forest', 'harbor'].map((file, seed) =>
      row(`cnn,seed=${seed}`, { model: 'cnn', seed }, { files: [`/logs/${file}.csv`] }),
    );
    expect(groupsOf(rows)).toHaveLength(2);
  });

  it('unless those are numbered runs', async () => {
    const unseeded = (at: number) =>
      lines('model,val_acc,fog_acc', `erm,0.9${at},0.6${at}`, `vit,0.8${at},0.7${at}`);
    const files = ['site1', 'site2'].flatMap((folder, at) =>
      [1, 2].map((run) => [`${folder}/results_run${run}.csv`, unseeded(2 * run - 1 + 4 * at)]),
    );
    expect(await meansIn(Object.fromEntries(files), '--experiment', 'site1')).toEqual({
      erm: { val: 0.92, fog: 0.62 },
      vit: { val: 0.82, fog: 0.72 },
    });
  });
});

describe('a group is named', () => {
  const seeds = (name: string, hparams = {}) => [1, 2].map((seed) => run(`${name}-seed${seed}`, hparams));

  it.each([
    ['for its method, where a tracker named the run', [run('fiery-dawn-12', { method: 'IRM' })], ['IRM: 1']],
    [
      'for its output folder, where its own has only a number',
      ['erm', 'irm'].map((name, seed) => run(`version_${seed}`, { seed, output_dir: `out/${name}` })),
      ['erm: 1', 'irm: 1'],
    ],
    ['for its folder too', [run('birds/fiery-dawn-12', { method: 'IRM' })], ['birds/IRM: 1']],
    [
      'for `runs` or `logs`, where nothing else differs',
      [...seeds('runs/erm'), ...seeds('logs/erm')],
      ['logs/erm: 2', 'runs/erm: 2'],
    ],
    [
      'for its column, without the folder of a log of several runs',
      [0.1, 0.5].map((lr) => makeRun(`resnet/lr=${lr}`, SCORES, { hparams: { lr }, folder: '/logs/resnet' })),
      ['lr=0.1: 1', 'lr=0.5: 1'],
    ],
    [
      'without saying a folder twice',
      [...seeds('old/erm', { run_name: 'old' }), ...seeds('new/erm', { run_name: 'new' })],
      ['new/erm: 2', 'old/erm: 2'],
    ],
  ])('%s', (_, logs, groups) => expect(groupsOf(logs)).toEqual(groups));

  it('in full with --per-run', () =>
    expect(
      groupsOf([run('erm-seed1'), run('fiery-dawn-12', { method: 'IRM' }), run('irm/version_0')], {
        perRun: true,
      }),
    ).toEqual(['erm-seed1: 1', 'fiery-dawn-12/IRM: 1', 'irm/version_0: 1']));

  it('by its value alone in a table that is grouped by one setting', async () => {
    const files = {
      'results.csv': lines(
        'model,aug,val_acc,fog_acc',
        'cnn,flip,0.9,0.6',
        'vit,flip,0.8,0.7',
        'cnn,crop,0.7,0.5',
      ),
    };
    expect(Object.keys(await meansIn(files, '--group-by', 'aug')).sort()).toEqual(['crop', 'flip']);
  });

  it('and is still meant by its folders beside a lone run of that name', () => {
    const { groups } = makeStudy([...seeds('old/cnn', { lr: 0.1 }), run('old/cnn-seed3', { lr: 0.5 })]);
    expect(groupsCalled('old/cnn', groups)).toMatchObject([{ runs: { length: 2 } }]);
  });
});
