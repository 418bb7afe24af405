/** The built server, driven over its protocol while a simulated run grows. */
import { appendFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Server } from '../server';
import { against, note } from './report';
import { percentile, type Bench } from './timing';
import { AGREEMENT, cpuMilliseconds, describeWaits, notified, panelQueries, withServer } from './watching';
import { checkpointRows, runLog } from './workloads';

const CHECKPOINTS = 200;
/** Until then the compiler is at work, and its cost would hide that of the other runs. */
const WARM_UP_APPENDS = 100;
const APPENDS = 60;
const APPEND_EVERY_MS = 200;
const SETTLE_MS = 3000;
const IDLE_MS = 15_000;

/** Sets the first run back to its start, and gives a function that appends its next checkpoint. */
export function growingRun(root: string) {
  const log = join(root, 'run0000', 'metrics.csv');
  writeFileSync(log, runLog(0, CHECKPOINTS));
  const rows = checkpointRows(0, CHECKPOINTS);
  for (let step = 0; step < CHECKPOINTS; step++) rows.next();
  return () => appendFileSync(log, rows.next().value);
}

async function follow(server: Server, root: string) {
  const append = growingRun(root);
  const started = performance.now();
  await server.follow(root, []);
  const { result: first } = ((await server.ask(AGREEMENT)) as any).result;
  const firstAnswerSeconds = (performance.now() - started) / 1000;
  const keys = panelQueries(first.runs[0], first.name);
  await server.connection.sendNotification('oodLens/watch', { keys });
  await Promise.all(keys.map((key) => server.ask(key)));

  let points = first.n;
  const appendOne = async (everyMs: number) => {
    const wanted = ++points;
    const shown = notified(
      server,
      'oodLens/answer',
      ({ key, answer }) => key === AGREEMENT && answer.result?.result.n === wanted,
    );
    const before = performance.now();
    append();
    await shown;
    const wait = performance.now() - before;
    await sleep(Math.max(0, everyMs - wait));
    return wait;
  };
  for (let done = 0; done < WARM_UP_APPENDS; done++) await appendOne(APPEND_EVERY_MS / 4);

  let sent = 0;
  server.on('oodLens/answer', (params) => (sent += JSON.stringify(params).length));
  const cpuBefore = cpuMilliseconds(server);
  const waits: number[] = [];
  while (waits.length < APPENDS) waits.push(await appendOne(APPEND_EVERY_MS));
  const cpu = (cpuMilliseconds(server) - cpuBefore) / APPENDS;
  return {
    firstAnswerSeconds,
    waits,
    cpu,
    kilobytes: sent / APPENDS / 1000,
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
        `${runs} runs: first answer after ${cost.firstAnswerSeconds.toFixed(1)} s, ${cost.resident.toFixed(0)} MB resident`,
      );
      note(`  an append: ${cost.cpu.toFixed(1)} ms CPU, ${cost.kilobytes.toFixed(0)} kB of answers`);
      note(`  from the write to the server's answer: ${describeWaits(cost.waits)}`);
      return { ...cost, idle: idle ? await idlePercent(server) : NaN };
    });
  const few = await measure(10, false);
  const many = await measure(2000, true);
  const medianWait = ({ waits }) => percentile(waits, 0.5);
  against("an append's CPU, 2,000 runs over 10", many.cpu / few.cpu, '×', { atMost: 2 });
  against('its median wait', medianWait(many) / medianWait(few), '×', { atMost: 2 });
  against('its answers, in bytes', many.kilobytes / few.kilobytes, '×', { atMost: 2 });
  against('watching 2,000 idle runs', many.idle, '% of a core', { atMost: 1 });
}
