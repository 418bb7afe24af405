import * as fs from 'node:fs';
import { expect, it, vi } from 'vitest';
import { LineReader } from '../../src/logs/lines/lineReader';
import { folderWith } from '../support/cli';
import { csv, following, idsIn, range, scores, valuesIn } from './following';

const trainerState = (steps: number[]) =>
  JSON.stringify(
    { global_step: steps.at(-1), log_history: steps.map((step) => ({ step, eval_loss: step })) },
    null,
    2,
  );

it('delivers a first snapshot even if it is empty, and no other until something changes', async () => {
  const root = folderWith({});
  const { snapshots, rescanned } = await following(root);
  await rescanned();
  expect(snapshots).toEqual([{ logs: [], runs: [], studyFiles: [], problems: [], files: [] }]);
});

it('reports progress up to the number of files found', async () => {
  const onProgress = vi.fn();
  await following(folderWith({ 'a/metrics.csv': csv([1]), 'b/metrics.csv': csv([2]) }), { onProgress });
  expect(onProgress.mock.calls).toEqual([
    [1, 2],
    [2, 2],
  ]);
});

it('parses only the new bytes, and leaves other runs the same objects', async () => {
  const root = folderWith({
    'a/metrics.csv': csv(range(1, 9000)),
    'b/metrics.csv': csv([1, 2, 3], 0.1),
    'b/args.yaml': 'lr: 1',
  });
  const { latest, rescanned } = await following(root);
  const before = latest();
  const read = vi.spyOn(LineReader.prototype, 'read');
  fs.appendFileSync(`${root}/a/metrics.csv`, '9001,0.25\n');
  fs.writeFileSync(`${root}/a/args.yaml`, 'lr: 2');
  const after = await rescanned();
  expect(read.mock.calls.map(([bytes]) => bytes.length)).toEqual([10]);
  read.mockRestore();
  expect(valuesIn(after).a.val_acc[9001]).toBe(0.25);
  expect(after.runs[1]).toBe(before.runs[1]);
});

it('makes a new object only of the run that grew, among those of one file', async () => {
  const root = folderWith({ 'm.csv': 'run,step,acc\na,1,0.5\nb,1,0.4\n' });
  const { latest, rescanned } = await following(root);
  const before = latest().runs;
  fs.appendFileSync(`${root}/m.csv`, 'b,2,0.6\n');
  expect((await rescanned()).runs.map((run, at) => run === before[at])).toEqual([true, false]);
});

it('keeps the rows of a table the same objects until a value changes', async () => {
  const table = (last: number) => `model,val_acc,ood_acc\na,0.1,0.2\nb,0.3,0.4\nc,0.5,${last}\n`;
  const root = folderWith({ 'results.csv': table(0.6) });
  const { latest, rescanned } = await following(root);
  const before = latest().runs;
  fs.writeFileSync(`${root}/results.csv`, `${table(0.6)}\n`);
  expect((await rescanned()).runs.every((run, at) => run === before[at])).toBe(true);
  fs.writeFileSync(`${root}/results.csv`, table(0.7));
  expect(valuesIn(await rescanned()).c.ood_acc).toEqual({ 0: 0.7 });
});

it('follows a hint about a file, or about a folder that it does not know yet', async () => {
  const root = folderWith({ 'a/metrics.csv': csv([1]) });
  const { follower, until } = await following(root);
  fs.writeFileSync(`${root}/a/metrics.csv`, csv([1, 2]));
  fs.cpSync(folderWith({ 'c/metrics.csv': csv([7]) }), `${root}/b`, { recursive: true });
  follower.hint(`${root}/a/metrics.csv`);
  follower.hint(`${root}/b/c/metrics.csv`);
  await until((snapshot) =>
    expect(valuesIn(snapshot)).toEqual({ a: { val_acc: scores([1, 2]) }, 'b/c': { val_acc: scores([7]) } }),
  );
});

it('sees an append through its own watch, with no polling', async () => {
  const root = folderWith({ 'a/metrics.csv': csv([1]) });
  const { until } = await following(root, { watch: true });
  for (const step of [2, 3]) {
    fs.appendFileSync(`${root}/a/metrics.csv`, `${step},0.25\n`);
    await until((snapshot) => expect(valuesIn(snapshot).a.val_acc[step]).toBe(0.25));
  }
});

it('keeps a run while its document is half rewritten', async () => {
  const root = folderWith({ 'a/trainer_state.json': trainerState([1]) });
  const { rescanned } = await following(root, { quietMs: 1e9 });
  for (const length of [0, 60]) {
    fs.writeFileSync(`${root}/a/trainer_state.json`, trainerState([1, 2]).slice(0, length));
    expect(await rescanned()).toMatchObject({ runs: [{ id: 'a' }], problems: [] });
  }
  fs.writeFileSync(`${root}/a/trainer_state.json`, trainerState([1, 2]));
  expect(valuesIn(await rescanned()).a.eval_loss).toEqual({ 1: 1, 2: 2 });
});

it('reports a document that stays broken', async () => {
  const root = folderWith({ 'a/trainer_state.json': trainerState([1]) });
  const { until } = await following(root, { quietMs: 100, pollMs: 5 });
  fs.writeFileSync(`${root}/a/trainer_state.json`, trainerState([1, 2]).slice(0, 60));
  await until(({ problems }) => expect(problems).toMatchObject([{ file: `${root}/a/trainer_state.json` }]));
});

it('follows hyperparameters and study files as they come, change and go', async () => {
  const above = folderWith({ 'logs/a/metrics.csv': csv([1]), 'ood-lens.yaml': 'above' });
  const { rescanned } = await following(`${above}/logs`);
  const state = async () => {
    const { runs, studyFiles, problems } = await rescanned();
    return [runs[0].hparams.get('lr'), studyFiles.map(({ text }) => text), problems.length];
  };
  expect(await state()).toEqual([undefined, ['above'], 0]);
  fs.writeFileSync(`${above}/logs/a/hparams.yaml`, 'lr: 0.1');
  fs.writeFileSync(`${above}/logs/a/ood-lens.yaml`, 'below');
  expect(await state()).toEqual([0.1, ['below', 'above'], 0]);
  fs.writeFileSync(`${above}/logs/a/hparams.yaml`, 'lr: [0.2');
  fs.writeFileSync(`${above}/ood-lens.yaml`, 'edited');
  expect(await state()).toEqual([undefined, ['below', 'edited'], 1]);
  for (const file of ['logs/a/hparams.yaml', 'logs/a/ood-lens.yaml', 'ood-lens.yaml'])
    fs.rmSync(`${above}/${file}`);
  expect(await state()).toEqual([undefined, [], 0]);
});

it('enters a root that appears later', async () => {
  const root = `${folderWith({})}/logs`;
  const { latest, until } = await following(root, { pollMs: 5 });
  expect(latest().problems).toMatchObject([{ file: root }]);
  fs.cpSync(folderWith({ 'a/metrics.csv': csv([1]) }), root, { recursive: true });
  await until((snapshot) => expect(snapshot).toMatchObject({ runs: [{ id: 'a' }], problems: [] }));
});

it('knows a run by its own folder when a link to it came first', async () => {
  const root = folderWith({ 'z/keep': '' });
  fs.symlinkSync(`${root}/z/run`, `${root}/best`, 'junction');
  const { rescanned } = await following(root);
  fs.cpSync(folderWith({ 'metrics.csv': csv([1]) }), `${root}/z/run`, { recursive: true });
  expect(idsIn(await rescanned())).toEqual(['z/run']);
});

it('leaves out what is excluded', async () => {
  const root = folderWith({
    'a/metrics.csv': csv([1]),
    'old/b/metrics.csv': csv([2]),
    'c/tmp.csv': csv([3]),
  });
  const { latest } = await following(root, { exclude: ['old/**', '**/tmp.csv'] });
  expect(idsIn(latest())).toEqual(['a']);
});

it.skipIf(process.platform === 'win32')('when confined, reads nothing that really lies outside', async () => {
  const outside = folderWith({
    'b/metrics.csv': csv([2]),
    'args.yaml': 'secret: 1',
    'ood-lens.yaml': 'secret',
    'in/a/metrics.csv': csv([1]),
  });
  const root = `${outside}/in`;
  fs.symlinkSync(`${outside}/b`, `${root}/b`);
  fs.symlinkSync(`${outside}/b/metrics.csv`, `${root}/c.csv`);
  for (const name of ['args.yaml', 'ood-lens.yaml'])
    fs.symlinkSync(`${outside}/${name}`, `${root}/a/${name}`);
  const { latest, follower, until } = await following(root, {
    roots: [root, `${outside}/b`],
    confineTo: [root],
  });
  expect(latest()).toMatchObject({ runs: [{ id: 'in/a', hparams: new Map() }], studyFiles: [] });
  expect(latest().runs[0].hparams.size).toBe(0);
  fs.rmSync(`${root}/a/metrics.csv`);
  fs.symlinkSync(`${outside}/b/metrics.csv`, `${root}/a/metrics.csv`);
  follower.hint(`${root}/a/metrics.csv`);
  await until((snapshot) => expect(snapshot.runs).toEqual([]));
});

it('delivers nothing after it is disposed', async () => {
  const root = folderWith({ 'a/metrics.csv': csv([1]) });
  const { follower, snapshots } = await following(root);
  fs.writeFileSync(`${root}/a/metrics.csv`, csv([1, 2]));
  const rescan = follower.rescan();
  follower.dispose();
  await rescan;
  expect(snapshots).toHaveLength(1);
});
