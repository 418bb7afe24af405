/** Times OOD Lens and its peers on simulated logs. docs/performance.md explains the options and the figures. */
import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { cpus, loadavg, tmpdir, totalmem } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { errorMessage } from '../../../src/text/phrases';
import { algebra } from './algebra';
import { busy } from './busy';
import { blanks, correlate, events, growth, measures, rust } from './commands';
import { samples, unused } from './examples';
import { appends } from './following';
import { commands, pages } from './pages';
import { panel } from './panel';
import { note } from './report';
import { compare, keys, root } from './results';
import type { Bench } from './timing';
import { Workloads } from './workloads';

const PARTS: Record<string, [title: string, run: (bench: Bench) => unknown]> = {
  compare: ['A table of 3 seeds a model on 13 sets', compare],
  correlate: ['50 runs × 200 checkpoints × 12 OOD sets in one CSV, all 3,300 pairs', correlate],
  blanks: ['The correlations of large tables with blank cells and no in-domain set', blanks],
  measures: ['10,000 models × 40 measures × 20 gaps', measures],
  events: ['500,000 scalars in 20 event files', events],
  rust: ['2 million scalars in 20 event files, each side held to one core', rust],
  algebra: ['500 runs × 200 checkpoints × 12 OOD sets on 20 terms', algebra],
  samples: ["20 models × 14,000 examples of lm-eval's samples", samples],
  unused: ['Commands beside 480 files of predictions that they do not use', unused],
  growth: ['Ten times the size', growth],
  pages: ['Each page of the panel, in seconds of CPU', pages],
  commands: ['Each command, in seconds of CPU', commands],
  keys: ['The overview of four runs with 5,000 per-layer keys', keys],
  root: ['The overview of ten runs beside 200,000 images', root],
  appends: ['The server beside 10 runs and beside 2,000', appends],
  busy: ['The server during its longest analysis', busy],
  panel: ['From an append to the panel, in VS Code', panel],
};

async function main() {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      python: { type: 'string', default: 'python3' },
      dist: { type: 'string', default: 'dist' },
      repeats: { type: 'string', default: '3' },
      keep: { type: 'string' },
      logs: { type: 'string', multiple: true },
    },
  });
  const names = positionals.length > 0 ? positionals : Object.keys(PARTS);
  const unknown = names.find((name) => !Object.hasOwn(PARTS, name));
  const repeats = Number(values.repeats);
  if (unknown)
    throw new Error(`There is no part "${unknown}". Choose from ${Object.keys(PARTS).join(', ')}.`);
  if (!Number.isInteger(repeats) || repeats < 1) throw new Error('--repeats takes a whole number from 1.');
  if (process.platform !== 'linux') throw new Error('The benchmark reads /proc, and so needs Linux.');
  if (!existsSync(join(values.dist, 'cli.js')))
    throw new Error(`${values.dist} holds no build: npm run build.`);

  const folder = values.keep ?? mkdtempSync(join(tmpdir(), 'ood-lens-bench-'));
  mkdirSync(folder, { recursive: true });
  const workloads = new Workloads(realpathSync(folder));
  const logs = values.logs?.map((path) => resolve(path));
  const bench = { workloads, dist: resolve(values.dist), python: values.python, repeats, logs };
  console.log(
    `Simulated logs. ${cpus().length} cores of ${cpus()[0].model}, ${(totalmem() / 2 ** 30).toFixed(0)} GiB, ` +
      `Node ${process.versions.node}, load ${loadavg()[0]}. Commands take the median of ${repeats}.`,
  );
  for (const name of names) {
    const [title, run] = PARTS[name];
    console.log(`\n${name}: ${title}`);
    try {
      await run(bench);
    } catch (error) {
      note(`FAILED ${errorMessage(error)}`);
      process.exitCode = 1;
    }
  }
  if (!values.keep) rmSync(folder, { recursive: true, force: true });
}

main().catch((error) => {
  console.error(errorMessage(error));
  process.exitCode = 2;
});
