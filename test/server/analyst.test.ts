import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { Analyst } from '../../src/server/analyst';
import { EMPTY_SNAPSHOT } from '../../src/server/snapshotChange';
import { folderWith } from '../support/cli';
import { makeRun } from '../support/runs';

/** A stand-in worker that answers with the ids of the runs that it was sent, but fills its heap on "greedy". */
const WORKER = `
const { parentPort } = require('node:worker_threads');
let ids = [];
parentPort.on('message', ({ kind, change, keys }) => {
  if (kind === 'data') ids = change.order;
  for (const key of kind === 'watch' ? keys : []) {
    parentPort.postMessage({ kind: 'working', key });
    for (const held = []; key === 'greedy'; ) held.push(new Array(1000).fill(0.5));
    parentPort.postMessage({ kind: 'answer', key, answer: { state: 'ready', result: ids } });
    parentPort.close();
  }
});`;
const PATIENCE = { timeout: 60_000 };

function analystWith(worker: string) {
  const file = join(folderWith({ 'worker.cjs': worker }), 'worker.cjs');
  const deaths = vi.fn();
  const analyst = new Analyst(file, deaths, { maxOldGenerationSizeMb: 16, maxYoungGenerationSizeMb: 2 });
  analyst.update({ ...EMPTY_SNAPSHOT, logs: [makeRun('a', { acc: [1] })] });
  return { analyst, deaths };
}

test('a worker that runs out of memory loses only its query; the next one gets the runs and the other queries', async () => {
  const { analyst, deaths } = analystWith(WORKER);
  const answers = [];
  for (const key of ['greedy', 'modest']) analyst.watch(key, (answer) => answers.push([key, answer]));
  await vi.waitFor(() => expect(answers).toHaveLength(2), PATIENCE);
  expect(answers).toEqual([
    ['greedy', { state: 'failed', message: expect.stringContaining('more than 16 MB of memory') }],
    ['modest', { state: 'ready', result: ['a'] }],
  ]);
  expect(deaths).toHaveBeenCalledTimes(1);
});

test('gives up on a worker that keeps dying, until it is resumed', async () => {
  const { analyst, deaths } = analystWith('throw new Error("no start");');
  expect(await analyst.ask('query')).toEqual({
    state: 'failed',
    message: expect.stringContaining('stopped 4 times'),
  });
  expect(deaths).toHaveBeenCalledTimes(4);
  analyst.resume();
  await vi.waitFor(() => expect(deaths).toHaveBeenCalledTimes(5), PATIENCE);
}, 60_000);
