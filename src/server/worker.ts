/** The worker thread: it holds the study and keeps the watched queries answered. */
import { parentPort, workerData } from 'node:worker_threads';
import type { QueryContext } from '../analyses/analysis';
import { studyIn } from '../analyses/scope';
import { idsIn } from '../logs/rows';
import type { QueryName } from '../protocol';
import type { Scope, Study } from '../study/study';
import { StudyBuilder } from '../study/studyBuilder';
import type { LogSnapshot } from '../workspace/logIndex';
import { QUERIES } from './queries';
import { Scheduler } from './scheduler';
import { applyChange, EMPTY_SNAPSHOT } from './snapshotChange';
import { counterOf, type ToWorker } from './workerMessages';

/** A run stops counting as "growing" by the clock alone, so such a study is rebuilt now and then. */
const RECHECK_GROWING_MS = 30_000;

const ABOUT_EVERYTHING: readonly QueryName[] = ['status', 'findingsAbout'];

/** Those take longer with every run, so beside a busy writer they are redone only this often: every second for 2,000. */
const OVERALL_PERIOD = { msPerRun: 0.5, mostMs: 2000 };

const sent = workerData as Int32Array;
const received = [0, 0];
const builder = new StudyBuilder();
let snapshot: LogSnapshot | null = null;
let study: Study | null = null;
let working = false;
let nextOverall = 0;
let overallTimer: NodeJS.Timeout | undefined;

const scheduler = new Scheduler({
  evaluate(key, task) {
    const [name, params] = JSON.parse(key) as [QueryName, { scope?: Scope } | null];
    if (!Object.hasOwn(QUERIES, name)) throw new Error(`There is no query named ${name}.`);
    const { logs, studyFiles, problems, files } = snapshot ?? EMPTY_SNAPSHOT;
    study ??= builder.build(logs, studyFiles, Date.now());
    const query = QUERIES[name] as (context: QueryContext, params: unknown) => unknown;
    return query(
      { study: params?.scope ? studyIn(study, params.scope) : study, problems, files, task },
      params,
    );
  },
  isAboutEverything: (key) => ABOUT_EVERYTHING.some((name) => key.startsWith(`["${name}"`)),
  isWaiting: (counter) => Atomics.load(sent, counter) !== received[counter],
  send: (message) => parentPort?.postMessage(message),
});

function invalidate(): void {
  study = null;
  const wait = nextOverall - performance.now();
  if (wait > 0) {
    scheduler.dataChanged(true);
    overallTimer ??= setTimeout(redoAll, wait);
  } else redoAll();
}

function redoAll(): void {
  clearTimeout(overallTimer);
  overallTimer = undefined;
  const { msPerRun, mostMs } = OVERALL_PERIOD;
  const runs = snapshot?.logs.reduce((total, log) => total + idsIn(log).length, 0) ?? 0;
  nextOverall = performance.now() + Math.min(mostMs, msPerRun * runs);
  scheduler.dataChanged();
  work();
}

/** One query a turn of the event loop, so that messages are read in between. */
function work(): void {
  if (working || !snapshot) return;
  working = true;
  setImmediate(() => {
    working = false;
    if (scheduler.step()) work();
  });
}

parentPort?.on('message', (message: ToWorker) => {
  received[counterOf(message)]++;
  if (message.kind === 'data') {
    snapshot = applyChange(snapshot ?? EMPTY_SNAPSHOT, message.change);
    invalidate();
  } else if (message.kind === 'watch') scheduler.watch(message.keys);
  else if (message.kind === 'cancel') scheduler.cancel();
  else scheduler.resume();
  work();
});

setInterval(() => {
  if (!study?.runs.some((run) => run.growing)) return;
  invalidate();
  work();
}, RECHECK_GROWING_MS).unref();
