/** The built server, driven over its protocol while a simulated run grows. */
import { appendFileSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Server } from '../server';
import { against, note } from './report';
import { percentile, type Bench } from './timing';
import {
  cpuMilliseconds,
  AGREEMENT,
  otherQueries,
  describeWaits,
  GROUP,
  notified,
  rested,
  withServer,
} from './watching';
import { checkpointRows, runLog } from './workloads';

const CHECKPOINTS = 200;
const SETTLE_MS = 3000;
/** Long enough to take in one of the worker's checks of whether a run is still growing. */
const IDLE_MS = 30_000;

/** Sets the first run back to its start, and gives a function that appends its next checkpoint. */
export function growingRun(root: string) {
  const log = join(root, 'run0000', 'metrics.csv');
  writeFileSync(log, runLog(0, CHECKPOINTS));
  const rows = checkpointRows(0, CHECKPOINTS);
  for (let step = 0; step < CHECKPOINTS; step++) rows.next();
  return () => appendFileSync(log, rows.next().value);
}

/** Until `warmUp` appends are done the compiler is at work, and its cost would hide that of the other runs. */
async function follow(server: Server, root: string, warmUp = 60, appends = 40) {
  const append = growingRun(root);
  const keys = [AGREEMENT, ...otherQueries('run0000', GROUP)];
  const answerTo = async (key: string) => {
    const answer = await server.ask(key);
    if (answer.state !== 'ready') throw new Error(`${key} gave ${JSON.stringify(answer)}.`);
    return answer.result;
  };
  // The logs must be in the system's cache.
  for (const name of readdirSync(root, { recursive: true, encoding: 'utf8' }))
    if (name.includes('.')) readFileSync(join(root, name));
  const started = performance.now();
  await server.follow(root, keys);
  const first = await answerTo(AGREEMENT);
  const firstAnswerSeconds = (performance.now() - started) / 1000;
  if (!JSON.stringify(first).includes('set1')) throw new Error('The first answer names no set.');
  await Promise.all(keys.map(answerTo));
  const allAnswersSeconds = (performance.now() - started) / 1000;

  const appendOne = async () => {
    await rested(server);
    const shown = notified(server, 'oodLens/answer', ({ key }) => key === AGREEMENT);
    const before = performance.now();
    append();
    await shown;
    return performance.now() - before;
  };
  for (let done = 0; done < warmUp; done++) await appendOne();
  await rested(server);

  let sent = 0;
  server.on('oodLens/answer', (params) => (sent += JSON.stringify(params).length));
  const cpuBefore = cpuMilliseconds(server);
  const waits: number[] = [];
  while (waits.length < appends) waits.push(await appendOne());
  await rested(server);
  return {
    ...{ firstAnswerSeconds, allAnswersSeconds, waits },
    wait: percentile(waits, 0.5),
    cpu: (cpuMilliseconds(server) - cpuBefore) / appends,
    kilobytes: sent / appends / 1000,
    resident: server.residentMegabytes(),
  };
}

async function idlePercent(server: Server) {
  await sleep(SETTLE_MS);
  const before = cpuMilliseconds(server);
  await sleep(IDLE_MS);
  return (100 * (cpuMilliseconds(server) - before)) / IDLE_MS;
}

export async function appends(bench: Bench) {
  const measure = (runs: number, idle: boolean) =>
    withServer(bench, async (server) => {
      const cost = await follow(server, bench.workloads.runFolders(runs, CHECKPOINTS));
      note(
        `${runs} runs: first answer after ${cost.firstAnswerSeconds.toFixed(1)} s, all after ${cost.allAnswersSeconds.toFixed(1)} s, ${cost.resident.toFixed(0)} MB resident`,
      );
      note(`  an append: ${cost.cpu.toFixed(1)} ms CPU, ${cost.kilobytes.toFixed(0)} kB of answers`);
      note(`  from the write to the server's answer: ${describeWaits(cost.waits)}`);
      return { ...cost, idle: idle ? await idlePercent(server) : NaN };
    });
  const few = await measure(10, false);
  const many = await measure(2000, true);
  against("an append's CPU, 2,000 runs over 10", many.cpu / few.cpu, '×', { atMost: 2 });
  against('its median wait', many.wait / few.wait, '×', { atMost: 2 });
  against('its answers, in bytes', many.kilobytes / few.kilobytes, '×', { atMost: 2 });
  against('watching 2,000 idle runs', many.idle, '% of a core', { atMost: 1 });
}
