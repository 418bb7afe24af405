import { expect, onTestFinished, test, vi } from 'vitest';
import { queryKey } from '../../src/protocol';
import { changeBetween, EMPTY_SNAPSHOT } from '../../src/server/snapshotChange';
import { counterOf, type ToWorker } from '../../src/server/workerMessages';
import { makeRun } from '../support/runs';

const thread = vi.hoisted(() => ({
  parentPort: { on: vi.fn(), postMessage: vi.fn() },
  workerData: new Int32Array(2),
}));
vi.mock('node:worker_threads', () => thread);

test('among many runs, new data is on the page at once and in the status after a pause', async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  await import('../../src/server/worker');
  const [[, receive]] = thread.parentPort.on.mock.calls;
  const send = (message: ToWorker): void => {
    thread.workerData[counterOf(message)]++;
    receive(message);
  };
  const workedOnWithin = (ms: number): string[] => {
    thread.parentPort.postMessage.mockClear();
    vi.advanceTimersByTime(ms);
    const sent = thread.parentPort.postMessage.mock.calls.flat();
    return sent.flatMap(({ kind, key }) => (kind === 'working' && key ? JSON.parse(key)[0] : []));
  };
  // At half a millisecond a run, the pause is 100 ms.
  const logs = Array.from({ length: 200 }, (_, at) => makeRun(`run${at}`, { acc: [0.5] }));
  const data: ToWorker = { kind: 'data', change: changeBetween(EMPTY_SNAPSHOT, { ...EMPTY_SNAPSHOT, logs }) };
  send({ kind: 'watch', keys: [queryKey('hasRuns', {}), queryKey('status', {})] });
  send(data);
  expect(workedOnWithin(10)).toEqual(['hasRuns', 'status']);
  send(data);
  expect(workedOnWithin(80)).toEqual(['hasRuns']);
  expect(workedOnWithin(20)).toContain('status');
});
