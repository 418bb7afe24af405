import { appendFileSync, utimesSync, writeFileSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { seriesOf } from '../../src/logs/seriesTable';
import { Disk } from '../../src/workspace/disk';
import { parseDocument } from '../../src/workspace/recognition';
import { LogFollower } from '../../src/workspace/logFollower';
import { folderWith } from '../support/cli';
import { following, range, valuesIn } from './following';

const stateOf = (steps: number) =>
  JSON.stringify({
    log_history: Array.from({ length: steps }, (_, step) => ({ step, loss: steps / (step + 3) })),
  });

test('only a large document is parsed apart, and its values can be shared with the worker', async () => {
  const root = folderWith({
    'long/trainer_state.json': stateOf(30_000),
    'short/trainer_state.json': stateOf(3),
  });
  const parseApart = vi.fn(async (order) => structuredClone(await parseDocument(order, new Disk())));
  const onSnapshot = vi.fn();
  const follower = new LogFollower({ roots: [root], watch: false, parseApart, onSnapshot });
  onTestFinished(() => follower.dispose());
  await follower.start();
  expect(parseApart.mock.calls).toEqual([[{ path: expect.stringContaining('long'), named: false }]]);
  const [long, short] = onSnapshot.mock.calls[0][0].logs.map(({ series }) => seriesOf(series, 'loss').values);
  expect([long.length, long[7], short.length]).toEqual([30_000, 3000, 3]);
  expect(long.buffer).toBeInstanceOf(SharedArrayBuffer);
});

test('an old log, whose reader was let go, is followed when it grows again', async () => {
  const root = folderWith({ 'a/log.csv': 'step,val_acc\n1,0.5\n' });
  utimesSync(`${root}/a/log.csv`, 1000, 1000);
  const onSnapshot = vi.fn();
  const follower = new LogFollower({ roots: [root], watch: false, onSnapshot });
  onTestFinished(() => follower.dispose());
  await follower.start();
  for (const text of ['2,0.6\n3,0.', '7\n']) {
    appendFileSync(`${root}/a/log.csv`, text);
    await follower.rescan();
  }
  const seen = onSnapshot.mock.calls.map(([{ logs }]) => [...seriesOf(logs[0].series, 'val_acc').values]);
  expect(seen).toEqual([[0.5], [0.5, 0.6], [0.5, 0.6, 0.7]]);
});

test('an edit in the middle of a large log is noticed, though the log grows too', async () => {
  const rows = (middle: string, last: number) =>
    `step,val_acc,note\n${range(1, last)
      .map((step) => `${step},${step === 4000 ? middle : '0.50'},${'x'.repeat(300)}\n`)
      .join('')}`;
  const root = folderWith({ 'a/metrics.csv': rows('0.25', 5000) });
  const { until } = await following(root, { pollMs: 20 });
  writeFileSync(`${root}/a/metrics.csv`, rows('0.75', 5001), { flag: 'r+' });
  await until((snapshot) => expect(valuesIn(snapshot).a.val_acc).toMatchObject({ 4000: 0.75, 5001: 0.5 }));
});
