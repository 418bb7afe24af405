/** All scores here are made up. */
import { expect, it } from 'vitest';
import { cli, cliJson, folderWith } from '../support/cli';

const table = (sets: string[], ...models: string[]) =>
  [
    `model,${sets.map((set) => `${set}_acc`)}`,
    ...models.map((model, at) => `${model},${sets.map((_, set) => 80.5 - 9 * set + at)}`),
    '',
  ].join('\n');
const log = (...sets: string[]) =>
  [
    `step,train_loss${sets.map((set) => `,${set}_acc`).join('')}`,
    ...[1, 2].map((step) => `${step},0.${9 - step}${sets.map(() => `,7${step}.5`).join('')}`),
    '',
  ].join('\n');
const experimentsIn = async (files, ...flags) =>
  (await cliJson('runs', folderWith(files), ...flags)).experiments.map(
    ({ name, runs }) => `${name}: ${runs.length}`,
  );

const REPOSITORY = {
  'third_party/tool/results.csv': table(['val', 'a', 'b', 'c', 'd'], 'baseline', ...'pqrstuvw'),
  'ablations/depth.csv': table(['val', 'rain', 'snow'], 'two', 'four', 'six'),
  'main.csv': table(['val', 'fog', 'blur'], 'erm', 'mixup'),
};

it('lists the main table first, and vendored code last', async () => {
  expect(await experimentsIn(REPOSITORY)).toEqual(['main.csv: 2', 'depth.csv: 3', 'tool: 9']);
});

it('names a table and the runs beside it apart', async () => {
  const files = {
    'x/results.csv': table(['val', 'rain'], 'a', 'b'),
    'x/p/log.csv': log('fog', 'snow'),
    'x/q/log.csv': log('fog', 'snow').replaceAll('.5', '.25'),
  };
  expect((await experimentsIn(files)).sort()).toEqual(['x/results.csv: 2', 'x: 2']);
});

it('counts and answers for the chosen one, and names the others', async () => {
  const folder = folderWith(REPOSITORY);
  expect((await cli(folder)).stdout).toMatch(
    /^Experiment: main.csv. 2 more are here: depth.csv and tool.*\n+2 models, 2 OOD sets/,
  );
  expect((await cliJson('compare', folder)).tables.map(({ name }) => name)).toEqual([
    'main.csv',
    'depth.csv',
    'tool',
  ]);
  expect((await cliJson('compare', folder, '--experiment', 'depth*')).tables).toMatchObject([
    { rows: { length: 3 } },
  ]);
  expect((await cliJson('compare', folder, '--baseline', 'four')).experiment).toBe('depth.csv');
  expect(await cli('compare', folder, '--experiment', 'deep')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('depth.csv'),
  });
});

it('keeps a run that lacks a set, or has not scored any yet, with its siblings', async () => {
  const files = {
    'a/metrics.csv': log('val', 'fog', 'blur'),
    'b/metrics.csv': log('val', 'fog'),
    'c/metrics.csv': log(),
  };
  expect(await experimentsIn(files)).toHaveLength(1);
});

it('splits folders that each have a baseline, but not folders that are methods', async () => {
  const filesOf = (...paths) =>
    Object.fromEntries(
      paths.map((path, at) => [`${path}/metrics.csv`, log('val', 'fog').replaceAll('.5', `.${at}1`)]),
    );
  const byData = filesOf('birds/erm', 'birds/dro', 'faces/erm', 'faces/dro');
  expect(await experimentsIn(byData)).toEqual(['birds: 2', 'faces: 2']);
  expect(await experimentsIn(filesOf('erm/small', 'erm/large', 'dro/small', 'dro/large'))).toHaveLength(1);
  const joined = { ...byData, 'ood-lens.yaml': 'version: 1\nanalysis: { experiment: all }\n' };
  expect(await experimentsIn(joined)).toEqual(['all: 4']);
});

it('keeps two versions of a table apart and whole, under their own names for the models', async () => {
  const old = table(['val', 'fog'], 'erm', 'mixup', 'irm');
  const files = { 'board_a.csv': old, 'board_b.csv': old.replace('81.5', '83.5') };
  const { tables } = await cliJson('compare', folderWith(files));
  expect(tables.map(({ name, rows }) => `${name}: ${rows.map((row) => row.name).sort()}`).sort()).toEqual([
    'board_a.csv: erm,irm,mixup',
    'board_b.csv: erm,irm,mixup',
  ]);
});

it('joins tables of different models, and tables of one seed each', async () => {
  const [ours, theirs] = [table(['val', 'fog'], 'p', 'q'), table(['val', 'fog'], 'r', 's')];
  expect(await experimentsIn({ 'x/ours.csv': ours, 'x/theirs.csv': theirs })).toEqual(['x: 4']);
  expect(await experimentsIn({ 'x/seed1.csv': ours, 'x/seed2.csv': ours.replaceAll('.5', '.25') })).toEqual([
    'x: 4',
  ]);
});

it('takes two files of one agent for two benchmarks, and of two agents for one', async () => {
  const curves = (agent: string, shift: number, ...envs: string[]) =>
    [
      'step,env,agent,episode_reward',
      ...envs.flatMap((env, at) =>
        [1, 2].map((step) => `${step},${env},${agent},${100 * step + at + shift}`),
      ),
    ].join('\n');
  const wide = curves('DrQ', 0.5, 'cheetah_run', 'walker_walk', 'hopper_hop', 'finger_spin', 'reacher_easy');
  const beside = (agent: string) => ({
    'x/wide.csv': wide,
    'x/narrow.csv': curves(agent, 7.25, 'cheetah_run', 'walker_walk'),
  });
  expect(await experimentsIn(beside('DrQ'))).toHaveLength(2);
  expect(await experimentsIn(beside('SAC'))).toEqual(['x: 2']);
});

it('keeps two versions of a table apart where a third file would join either', async () => {
  const old = table(['val', 'fog'], 'erm', 'irm');
  const files = {
    'x/board_resnet.csv': table(['val', 'fog'], 'p', 'q', 'r'),
    'x/board_a.csv': old,
    'x/board_b.csv': old.replaceAll('.5', '.25'),
  };
  expect((await experimentsIn(files)).map((each) => each.at(-1)).sort()).toEqual(['2', '5']);
});
