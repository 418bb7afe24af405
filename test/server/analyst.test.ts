import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { Analyst } from '../../src/server/analyst';
import { EMPTY_SNAPSHOT } from '../../src/server/snapshotChange';
import { folderWith } from '../support/cli';
import { makeRun } from '../support/runs';

/** A stand-in worker that answers with the ids of the runs that it was sent, and dies the first time it is started. */
const DIES_ONCE = `
const { parentPort } = require('node:worker_threads');
const { existsSync, writeFileSync } = require('node:fs');
let ids = [];
parentPort.on('message', ({ kind, change, keys }) => {
  if (kind === 'data') ids = change.runIds;
  if (kind !== 'watch' || keys.length === 0) return;
  if (!existsSync(__filename + '.died')) {
    writeFileSync(__filename + '.died', '');
    throw new Error('out of memory');
  }
  parentPort.postMessage({ kind: 'answer', key: keys[0], answer: { state: 'ready', result: ids } });
  parentPort.close();
});`;

test('says that the worker died, then starts another with the runs and the queries', async () => {
  const analyst = new Analyst(join(folderWith({ 'worker.cjs': DIES_ONCE }), 'worker.cjs'), () => undefined);
  analyst.update({ ...EMPTY_SNAPSHOT, runs: [makeRun('a', { acc: [1] })] });
  const answers = [];
  analyst.watch('query', (answer) => answers.push(answer));
  await vi.waitFor(() => expect(answers).toHaveLength(2), { timeout: 60_000 });
  expect(answers).toEqual([
    { state: 'failed', message: expect.stringContaining('out of memory') },
    { state: 'ready', result: ['a'] },
  ]);
});
