import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { describe, expect, it, vi } from 'vitest';
import { OpenFile } from '../../src/workspace/disk';
import { event, events, scalar, summaryValue } from '../logs/tensorboard/writeEvents';
import { folderWith } from '../support/cli';
import { readLogs } from '../support/readLogs';
import { csv, following, idsIn, range, scoreAt, scores, valuesIn } from './following';

const EVENTS = 'run/events.out.tfevents.100.host.1';
const onWindows = process.platform === 'win32';
const eventLog = (steps: number[], tag = 'val_acc') =>
  events(steps.map((step) => scalar(tag, step, step / 8)));
const eighths = (steps: number[]) => Object.fromEntries(steps.map((step) => [step, step / 8]));

describe('a file cut at any byte', () => {
  it.each([
    ['run/metrics.csv', Buffer.from('step,val_acc\n1,0.75\n2,0.85\n'), { 1: 0.75, 2: 0.85 }],
    [
      'run/log.jsonl',
      Buffer.from('{"step":1,"val_acc":0.75}\n{"step":2,"val_acc":0.85}\n'),
      { 1: 0.75, 2: 0.85 },
    ],
    [EVENTS, eventLog([1, 2]), eighths([1, 2])],
  ])('%s never shows a torn value, and ends as if read whole', async (name, bytes, expected) => {
    const root = folderWith({ [name]: '' });
    const { rescanned, latest } = await following(root);
    for (const byte of bytes) {
      fs.appendFileSync(`${root}/${name}`, Uint8Array.of(byte));
      expect(expected).toMatchObject(valuesIn(await rescanned()).run?.val_acc ?? {});
    }
    expect(valuesIn(latest())).toEqual({ run: { val_acc: expected } });
    expect(latest().problems).toEqual([]);
  });

  it('shows a last line with no line end once its writer has stopped, and takes it back if more comes', async () => {
    const root = folderWith({ 'run/metrics.csv': 'step,val_acc\n1,0.7\n2,0.8' });
    fs.utimesSync(`${root}/run/metrics.csv`, 1000, 1000);
    const { latest, rescanned } = await following(root);
    expect(valuesIn(latest()).run.val_acc).toEqual({ 1: 0.7, 2: 0.8 });
    fs.appendFileSync(`${root}/run/metrics.csv`, '5');
    expect(valuesIn(await rescanned()).run.val_acc).toEqual({ 1: 0.7 });
    expect(latest().files[0].detail).toContain('last record is unfinished');
  });

  it('notices by itself that the writer has stopped', async () => {
    const root = folderWith({ 'run/metrics.csv': 'step,val_acc\n1,0.7\n2,0.8' });
    const { until } = await following(root, { quietMs: 50, pollMs: 5 });
    await until((snapshot) => expect(valuesIn(snapshot).run.val_acc).toEqual({ 1: 0.7, 2: 0.8 }));
  });
});

it.each([
  ['run/metrics.csv', Buffer.from(csv([1, 2, 3])), scores([1, 2, 3])],
  [EVENTS, eventLog([1, 2, 3]), eighths([1, 2, 3])],
])('zeros at the tail of %s are read once they are filled in', async (name, bytes, expected) => {
  const root = folderWith({ [name]: Buffer.from(bytes).fill(0, bytes.length - 6) });
  const { latest, until } = await following(root, { pollMs: 5 });
  expect(Object.keys(valuesIn(latest()).run.val_acc)).toEqual(['1', '2']);
  fs.writeFileSync(`${root}/${name}`, bytes, { flag: 'r+' });
  await until((snapshot) => expect(valuesIn(snapshot).run.val_acc).toEqual(expected));
});

it('a corrupt record is reported with its place, and the rest are read', async () => {
  const text = '{"step":1,"val_acc":0.1}\n{"step":2,"val_a\n{"step":3,"val_acc":0.3}\n';
  const root = folderWith({ 'run/log.jsonl': text });
  const snapshot = (await following(root)).latest();
  expect(valuesIn(snapshot).run.val_acc).toEqual({ 1: 0.1, 3: 0.3 });
  expect(snapshot.problems).toMatchObject([{ file: `${root}/run/log.jsonl`, line: 2 }]);
});

describe('a file is read afresh', () => {
  const changes: Record<string, (file: string, text: string) => void> = {
    'renamed over': (file, text) => {
      fs.writeFileSync(`${file}.part`, text);
      fs.renameSync(`${file}.part`, file);
    },
    'truncated and rewritten': (file, text) => fs.writeFileSync(file, text),
    'deleted and made anew': (file, text) => {
      fs.rmSync(file);
      fs.writeFileSync(file, text);
    },
  };
  const lengths = { shorter: [1, 2], 'as long': [1, 2, 3], longer: [1, 2, 3, 4] };
  const cases = Object.keys(changes).flatMap((how) =>
    Object.entries(lengths).map((length) => [how, ...length] as const),
  );
  it.each(cases)('when %s by one %s', async (how, _length, steps) => {
    const root = folderWith({ 'run/metrics.csv': csv([1, 2, 3]) });
    const { until } = await following(root, { pollMs: 5 });
    changes[how](`${root}/run/metrics.csv`, csv(steps, 0.2));
    await until((snapshot) => expect(valuesIn(snapshot)).toEqual({ run: { val_acc: scores(steps, 0.2) } }));
  });

  it('when Lightning adds a column, so that it grows', async () => {
    const root = folderWith({ 'run/metrics.csv': 'step,val_acc\n1,0.1\n2,0.2\n' });
    const { rescanned } = await following(root);
    fs.writeFileSync(`${root}/run/metrics.csv`, 'ood_acc,step,val_acc\n,1,0.1\n,2,0.2\n0.9,2,\n');
    expect(valuesIn(await rescanned()).run).toEqual({ val_acc: { 1: 0.1, 2: 0.2 }, ood_acc: { 2: 0.9 } });
  });
});

it('a resumed run keeps the later attempt for every key, and reports the drop', async () => {
  const row = (step: number, base: number, keys: string[]) =>
    `${JSON.stringify({ step, ...Object.fromEntries(keys.map((key) => [key, scoreAt(step, base)])) })}\n`;
  const first = range(10, 150, 10).map((step) => row(step, 0.1, ['val_acc', 'ood_acc']));
  const root = folderWith({ 'run/log.jsonl': first.join('') });
  const { rescanned, latest } = await following(root);
  const second = range(110, 200, 10).map((step) =>
    row(step, 0.6, step > 150 ? ['val_acc', 'ood_acc'] : ['val_acc']),
  );
  fs.appendFileSync(`${root}/run/log.jsonl`, second.join(''));
  const kept = scores(range(10, 100, 10), 0.1);
  expect(valuesIn(await rescanned()).run).toEqual({
    val_acc: { ...kept, ...scores(range(110, 200, 10), 0.6) },
    ood_acc: { ...kept, ...scores(range(160, 200, 10), 0.6) },
  });
  expect(latest().problems[0].message).toContain('drops 10 earlier values at steps 110 to 150');
});

it('two writers in one folder are both read', async () => {
  const other = 'run/events.out.tfevents.101.host.2';
  const root = folderWith({ [EVENTS]: eventLog([1, 2]), [other]: eventLog([1], 'ood_acc') });
  const { rescanned, latest } = await following(root);
  fs.writeFileSync(`${root}/${EVENTS}`, eventLog([1, 2, 3]));
  fs.writeFileSync(`${root}/${other}`, eventLog([1, 2], 'ood_acc'));
  expect(valuesIn(await rescanned())).toEqual({
    run: { val_acc: eighths([1, 2, 3]), ood_acc: eighths([1, 2]) },
  });
  expect(latest().problems).toEqual([]);
});

it('one NaN hides nothing, and a broken file is picked up when it is mended', async () => {
  const state = JSON.stringify({ global_step: 1, log_history: [{ step: 1, eval_loss: 2 }] }, null, 2);
  const root = folderWith({
    'a/metrics.csv': 'step,val_acc\n1,0.1\n2,NaN\n3,0.3\n',
    'b/trainer_state.json': state.slice(0, -40),
  });
  const { latest, rescanned } = await following(root);
  expect(valuesIn(latest())).toEqual({ a: { val_acc: { 1: 0.1, 2: NaN, 3: 0.3 } } });
  expect(latest().problems.map(({ file }) => file)).toEqual([`${root}/b/trainer_state.json`]);
  fs.writeFileSync(`${root}/b/trainer_state.json`, state);
  expect(valuesIn(await rescanned()).b).toEqual({ eval_loss: { 1: 2 } });
  expect(latest().problems).toEqual([]);
});

it('with no watcher events, polling finds changes behind links and in ignored folders, and a loop ends', async () => {
  const elsewhere = folderWith({ 'a/metrics.csv': csv([1, 2]) });
  const root = folderWith({ '.gitignore': 'runs\nout\n' });
  fs.symlinkSync(elsewhere, `${root}/runs`, 'junction');
  fs.symlinkSync(root, `${elsewhere}/back`, 'junction');
  fs.symlinkSync(elsewhere, `${elsewhere}/a/up`, 'junction');
  const { until } = await following(root, { pollMs: 5 });
  fs.appendFileSync(`${elsewhere}/a/metrics.csv`, '3,0.503\n');
  fs.mkdirSync(`${root}/out/deep/b`, { recursive: true });
  fs.writeFileSync(`${root}/out/deep/b/metrics.csv`, csv([1], 0.2));
  const expected = { 'runs/a': { val_acc: scores([1, 2, 3]) }, 'out/deep/b': { val_acc: scores([1], 0.2) } };
  await until((snapshot) => expect(valuesIn(snapshot)).toEqual(expected));
  fs.rmSync(`${root}/out`, { recursive: true });
  await until((snapshot) => expect(idsIn(snapshot)).toEqual(['runs/a']));
});

describe('size', () => {
  it.skipIf(onWindows)('2,000 runs are followed under ulimit -n 256', () => {
    const root = folderWith(
      Object.fromEntries(range(1, 2000).map((run) => [`${run}/metrics.csv`, csv([1, 2, 3], run / 1e4)])),
    );
    const script = 'ulimit -n 256 && exec "$0" --import tsx test/workspace/readInChild.ts "$1"';
    const printed = execFileSync('sh', ['-c', script, process.execPath, root], { encoding: 'utf8' });
    expect(JSON.parse(printed.split('\n')[0])).toEqual({ runs: 2000, problems: [] });
  });

  it('a run may have 12,000 keys', async () => {
    const row = (step: number) =>
      JSON.stringify({
        step,
        ...Object.fromEntries(range(1, 12_000).map((set) => [`set${set}/acc`, set + step])),
      });
    const { latest } = await following(folderWith({ 'run/log.jsonl': `${row(1)}\n${row(2)}\n` }));
    expect(latest().runs[0].series.keys).toHaveLength(12_000);
    expect(valuesIn(latest()).run['set12000/acc']).toEqual({ 1: 12_001, 2: 12_002 });
  });

  it('a 50 MB image between scalars is never loaded', async () => {
    const image = event(
      1,
      summaryValue('samples', (pbf) => pbf.writeBytesField(4, Buffer.alloc(50e6, 7))),
    );
    const root = folderWith({
      [EVENTS]: events([scalar('val_acc', 1, 1 / 8), image, scalar('val_acc', 2, 2 / 8)]),
    });
    const read = vi.spyOn(OpenFile.prototype, 'read');
    const { latest } = await following(root);
    const bytesRead = read.mock.results.reduce((total, { value }) => total + value.length, 0);
    read.mockRestore();
    expect(valuesIn(latest())).toEqual({ run: { val_acc: eighths([1, 2]) } });
    expect(bytesRead).toBeLessThan(2e6);
    expect(valuesIn(await readLogs([root]))).toEqual(valuesIn(latest()));
  });
});
