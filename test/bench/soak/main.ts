/** Simulated writers abuse their logs beside the real server. Usage: main.ts [--seconds 600] [--server dist/server.js] */
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual, parseArgs } from 'node:util';
import { trainingCurves } from '../../../src/analyses/curves/curves';
import type { Problem } from '../../../src/logs/run';
import { queryKey, type QueryResult } from '../../../src/protocol';
import { StudyBuilder } from '../../../src/study/studyBuilder';
import { readLogs } from '../../support/readLogs';
import { seededRandom } from '../calibration/simulate';
import { Server } from '../server';
import { Writer } from './writer';

const WRITERS = 20;
const ROUND_MS = 250;
const CATCH_UP_SECONDS = 30;
const MOST_GROWTH = 1.15;
/** In a shorter run the logs and the heap are still filling up, so memory is only reported. */
const LEVEL_AFTER_SECONDS = 300;
const PANEL = [
  queryKey('status', {}),
  queryKey('runs', {}),
  queryKey('findingsAbout', {}),
  queryKey('curves', { subjects: [{}] }),
];

const placed = ({ file, line, message }: Problem) => `${file}:${line}: ${message}`;

/** What differs between the server's state and a fresh read. */
async function differences(server: Server, root: string) {
  const fresh = await readLogs([root]);
  const study = new StudyBuilder().build(fresh.logs, [], Date.now());
  const live = async (key: string) => {
    const answer = await server.ask(key);
    return answer.state === 'ready' ? answer.result : undefined;
  };
  const differing: string[] = [];
  const compare = (what: string, actual: unknown, expected: unknown) => {
    if (!isDeepStrictEqual(actual, JSON.parse(JSON.stringify(expected)))) differing.push(what);
  };
  const runs = (await live(queryKey('runs', {}))) as QueryResult<'runs'> | undefined;
  const problems = (await live(queryKey('problems', {}))) as QueryResult<'problems'> | undefined;
  compare(
    'the list of runs',
    runs?.map(({ id }) => id).sort(),
    fresh.runs.map(({ id }) => id),
  );
  compare('the problems', problems?.rows.map(placed), fresh.problems.map(placed));
  for (const { id, checkpoints } of study.runs) {
    const request = { subjects: [{ run: id }], mostKeys: 100 };
    compare(`the checkpoints of ${id}`, runs?.find((run) => run.id === id)?.checkpoints, checkpoints);
    compare(`the values of ${id}`, await live(queryKey('curves', request)), trainingCurves(study, request));
  }
  return { differing, runs: fresh.runs.length };
}

function median(values: number[]) {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

async function soak(root: string, bundle: string, seconds: number) {
  const { uniform } = seededRandom('soak');
  const writers = Array.from({ length: WRITERS }, (_, index) => new Writer(root, index, uniform));
  const rounds = Math.ceil((seconds * 1000) / ROUND_MS);
  const memory: number[] = [];
  let server = new Server(bundle);
  try {
    await server.follow(root, PANEL);
    for (let round = 0; round < rounds; round++) {
      for (const writer of writers) writer.act();
      if (round === rounds >> 3) {
        server.kill();
        await (server = new Server(bundle)).follow(root, PANEL);
      }
      await sleep(ROUND_MS);
      if (round >= rounds / 2 && round % 4 === 0) memory.push(server.residentMegabytes());
    }
    for (const writer of writers) writer.finish();
    let outcome = await differences(server, root);
    for (let waited = 0; outcome.differing.length > 0 && waited < CATCH_UP_SECONDS; waited++) {
      await sleep(1000);
      outcome = await differences(server, root);
    }
    const [before, after] = [memory.slice(0, memory.length >> 1), memory.slice(memory.length >> 1)].map(
      median,
    );
    console.log(
      `${WRITERS} simulated writers, ${rounds * WRITERS} actions, ${server.answers} live answers, ${outcome.runs} runs at the end.`,
    );
    console.log(`Against a fresh read: ${outcome.differing.join(', ') || 'nothing'} differs.`);
    console.log(
      `Median resident memory: ${before.toFixed(0)} MB in the third quarter, ${after.toFixed(0)} MB in the last.`,
    );
    return (
      outcome.differing.length === 0 &&
      outcome.runs > 0 &&
      server.answers > 0 &&
      (seconds < LEVEL_AFTER_SECONDS || after <= before * MOST_GROWTH)
    );
  } finally {
    server.kill();
  }
}

const { values } = parseArgs({
  options: {
    seconds: { type: 'string', default: '600' },
    server: { type: 'string', default: 'dist/server.js' },
  },
});
const root = realpathSync(mkdtempSync(join(tmpdir(), 'ood-lens-soak-')));
void soak(root, values.server, Number(values.seconds))
  .then((passed) => (process.exitCode = passed ? 0 : 1))
  .finally(() => rmSync(root, { recursive: true, force: true }));
