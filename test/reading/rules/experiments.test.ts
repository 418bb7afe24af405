// Which files are one experiment, and which is the main one. All scores are made up.
import { describe, expect, it } from 'vitest';
import { studyIn } from '../../../src/analyses/scope';
import { experimentsOf, experimentWith } from '../../../src/study/experiments';
import { cliJson, folderWith } from '../../support/cli';
import { makeModel, makeRun, makeStudy } from '../../support/runs';
import { lines, printed } from '../../support/tables';

const ASKED = 'Which experiment holds your main results?';

let made = 0;
/** No two files are alike, or one would be taken for a copy. */
const scores = (sets: string) => sets.split(' ').map((_, at) => (90 - 7 * at - ++made / 100).toFixed(2));
const keys = (sets: string) => sets.split(' ').map((set) => `${set}_acc`);
const table = (sets: string, models = 'cnn vit') =>
  lines(`model,${keys(sets)}`, ...models.split(' ').map((model) => `${model},${scores(sets)}`));
const log = (sets: string) => lines(`epoch,${keys(sets)}`, ...[1, 2, 3].map((at) => `${at},${scores(sets)}`));
const json = (sets: string, more = {}) =>
  JSON.stringify({ ...more, ...Object.fromEntries(keys(sets).map((key, at) => [key, +scores(sets)[at]])) });
const models = (count: number) =>
  Array.from({ length: count }, (_, at) => `net${'abcdefghijklmn'[at]}`).join(' ');

const sizesIn = async (files) =>
  (await cliJson('runs', folderWith(files))).experiments.map(({ runs }) => runs.length).sort();

describe('the main experiment', () => {
  it.each([
    ['results_resample_0.csv', 'average.csv'],
    ['results_seed42.csv', 'all.csv'],
    ['sizes.csv', 'main_results.csv'],
  ])('is not the larger %s beside %s', async (side, main) => {
    const text = await printed({
      [side]: table('val fog rain', 'cnn vit mlp'),
      [main]: table('val fog rain'),
    });
    expect(text).toMatch(`Experiment: ${main}.`);
    expect(text).not.toContain(ASKED);
  });

  it('may be files that are each named for a seed', async () => {
    const files = { 'all/seed1.csv': table('val fog rain'), 'all/seed2.csv': table('val fog rain') };
    expect(await printed({ ...files, 'all/other.csv': table('val snow hail') })).toContain('fog');
  });

  it.each([
    ['ood_test.csv', table('val snow', 'cnn')],
    ['leaderboard.csv', table('test')],
  ])('is asked for where %s is named as the main one, and is read less well', async (name, text) => {
    const trainings = { 'cnn/log.csv': log('val fog rain'), 'vit/log.csv': log('val fog rain') };
    for (const files of [{ 'scores.csv': table('val fog rain') }, trainings])
      expect(await printed({ ...files, [name]: text })).toContain(ASKED);
  });

  // The first has 2 × 2 scores, and lies nearer the root. The other has 2 a model: 4/22 is over a sixth, and 4/28 under.
  it.each([
    [9, 'more/all.csv', false],
    [12, 'more/all.csv', true],
    [12, 'more/ablation.csv', false],
    [12, 'vendor/all.csv', false],
  ])('beside %i models in %s is asked for: %s', async (count, name, isAsked) => {
    const text = await printed({ 'pilot.csv': table('val fog'), [name]: table('val snow', models(count)) });
    expect([text.startsWith('Experiment: pilot.csv'), text.includes(ASKED)]).toEqual([true, isAsked]);
  });

  it('is asked for beside a far larger table whose columns may be sets', async () => {
    const rows = [...'abcdefghi'].map((name, at) => `net${name},6${at}2.31,0.5${at}2,4${at}.37`);
    expect(
      await printed({ 'pilot.csv': table('val fog'), 'board.csv': lines('model,ash,elm,fir', ...rows) }),
    ).toContain(ASKED);
  });

  it('is not asked for beside larger tables of one set', async () => {
    const files = {
      'pilot.csv': table('val fog'),
      'grid.csv': table('test', `${models(14)} a b c d e f g h`),
    };
    expect(await printed(files)).not.toContain(ASKED);
  });

  it('is a run that is training, however small', () => {
    const board = [...'abcdefghijkl'].map((name) => makeModel(name, { val_acc: 0.9, snow_acc: 0.7 }));
    const mainAt = (now: number, modifiedAt: number) => {
      const run = makeRun('mine', { val_acc: [0.8, 0.9], fog_acc: [0.5, 0.6] }, { modifiedAt });
      const [{ name, isContested }] = experimentsOf(makeStudy([...board, run], { now }));
      return [name, isContested];
    };
    expect(mainAt(1, 0)).toEqual(['mine', false]);
    expect(mainAt(1, -1e9)).toEqual(['logs', false]);
  });

  it('is not in doubt beside a training with no OOD set', () => {
    const board = ['cnn', 'vit'].map((name) =>
      makeModel(name, { val_acc: 0.9, snow_acc: 0.7 }, { modifiedAt: -1e9 }),
    );
    const study = makeStudy([...board, makeRun('mine', { dev_f1: [0.5, 0.6] })], { now: 1 });
    expect(experimentsOf(study)).toMatchObject([{ name: 'logs', isContested: false }, { name: 'mine' }]);
  });

  it("may hold others' models beside one's own", async () => {
    const files = {
      'evals/cnn.json': json('val fog rain'),
      'evals/external/vit.json': json('val fog rain'),
      'evals/external/mlp.json': json('val fog rain'),
      'ablation.csv': table('val snow hail'),
    };
    expect(await printed(files)).toMatch(/^Experiment: evals/);
  });
});

describe('an experiment is found', () => {
  it('by its own name, though that holds the signs of a glob', async () => {
    const files = { 'scores[v2].csv': table('val fog'), 'all.csv': table('val snow hail') };
    expect(await printed(files, '--experiment', 'scores[v2].csv')).toContain('on fog');
  });

  it('by a run, a group or a log that it holds', () => {
    const study = makeStudy([
      ...['cnn', 'vit'].map((name) => makeModel(name, { val_acc: 0.9, snow_acc: 0.7 })),
      makeRun('mine-seed1', { loss: [0.8, 0.6], dev_f1: [0.5, 0.6] }),
    ]);
    for (const scope of [{ run: 'mine-seed1' }, { group: 'mine' }])
      expect(studyIn(study, scope).runs).toMatchObject([{ id: 'mine-seed1' }]);
    expect(experimentWith(study, { file: '/logs/mine-seed1/metrics.csv' })?.name).toBe('mine-seed1');
  });
});

describe('files are one experiment or several', () => {
  const printedLog = () =>
    lines(...[1, 2, 3].map((at) => `Epoch ${at}: val_acc=${scores('val')} fog_acc=${scores('fog')}`));
  const twoLogs = () => ({ 'erm/log.csv': log('val fog'), 'irm/log.csv': log('val fog') });
  const byMethod = (method: string, model: string) =>
    lines(
      'method,model_name_or_path,val_acc,fog_acc',
      ...method.split(' ').map((each) => `${each},${model},${scores('val fog')}`),
    );
  const under = (...starts: string[]) =>
    Object.fromEntries(
      ['dro', 'mixup'].flatMap((method) =>
        starts.map((start) => [`${method}/${start}/results.json`, json('val')]),
      ),
    );

  it('two runs of one log are one, though they share only the in-domain set', () => {
    const runs = ['fog', 'rain'].map((set) =>
      makeRun(set[0], { val_acc: [0.8, 0.9], [`${set}_acc`]: [0.5, 0.6] }, { files: ['/logs/all.csv'] }),
    );
    expect(experimentsOf(makeStudy(runs))).toHaveLength(1);
  });

  it.each([
    ['each under its own study file', [1, 1], { ...twoLogs(), 'irm/ood-lens.yaml': 'version: 1\n' }],
    [
      'trainings, of which one was printed',
      [2],
      { 'erm/log.csv': log('val fog rain'), 'irm/train.log': printedLog() },
    ],
    [
      'saved scores, and a printed note of the best',
      [1, 2],
      {
        'results/dro.json': json('val fog'),
        'results/erm.json': json('val fog'),
        'results/best.txt': lines('Best model: dro', 'val_acc: 85.26', 'fog_acc: 65.65'),
      },
    ],
    [
      'trainings, and baselines with one more set',
      [4],
      { ...twoLogs(), 'base.csv': table('val fog rain', 'clip align') },
    ],
    [
      'trainings, and a table that sums them up',
      [2, 2],
      { ...twoLogs(), 'all.csv': table('val fog rain', 'erm irm') },
    ],
    [
      'a table, and a model with a set of its own',
      [1, 2],
      { 'all.csv': table('val fog rain'), 'mlp.json': json('val fog snow') },
    ],
    [
      'a small table with a set of its own',
      [1, 2],
      { 'all.csv': table('val fog rain hail'), 'mlp.json': json('val fog rain sleet snow') },
    ],
    [
      'the same methods on two models',
      [4],
      { 'x/a.csv': byMethod('dro irm', 'bert'), 'x/b.csv': byMethod('dro irm', 'gpt2') },
    ],
    [
      'trainings, and a summary with fewer sets',
      [2, 2],
      {
        'erm/log.csv': log('val fog rain'),
        'irm/log.csv': log('val fog rain'),
        'all.csv': table('val fog', 'erm irm'),
      },
    ],
    [
      'logs of one script, of which one has a set of its own',
      [2],
      { 'erm/log.csv': log('val fog rain snow hail'), 'irm/log.csv': log('val fog sleet') },
    ],
    ['folders of which few are named for data', [6], under('imagenet', 'scratch', 'random')],
  ])('%s: %j', async (_, sizes, files) => expect(await sizesIn(files)).toEqual(sizes));
});
