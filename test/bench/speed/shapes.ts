/** Simulated folders of the shapes that people have, each in a small size and in ten times that. */
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { seededRandom } from '../calibration/simulate';
import type { Bench } from './timing';
import { indices, runLog } from './workloads';

const { normal, uniform } = seededRandom('shapes');
const scoreAt = (level: number) => (level + 0.02 * normal()).toFixed(4);
const setKeys = (sets: number) => indices(sets).map((set) => `ood_set${set}_acc`);

function writeTable(folder: string, header: string[], rows: unknown[][]) {
  writeFileSync(join(folder, 'results.csv'), [header, ...rows].map((cells) => `${cells.join()}\n`).join(''));
}

/** No set is in-domain, so each pair has a control of its own. */
function leaderboard(folder: string, models: number, sets: number) {
  const rows = indices(models).map((model) => {
    const level = 0.3 + 0.4 * uniform();
    return [
      `team${model % 50}/net-${model}`,
      ...indices(sets).map(() => (uniform() < 0.02 ? '' : scoreAt(level))),
    ];
  });
  writeTable(folder, ['model', ...setKeys(sets)], rows);
}

function sweep(folder: string, models: number) {
  const measures = indices(20).map((at) => `measure/m${at}`);
  const rows = indices(models).map((model) => [
    ...[model % 5, Math.floor(model / 5) % 10, Math.floor(model / 50), scoreAt(0.9)],
    ...indices(7).map(() => scoreAt(0.5 + (model % 7) / 50)),
    ...measures.map(() => scoreAt(model % 7)),
  ]);
  writeTable(
    folder,
    ['seed', 'hp.depth', 'hp.width', 'train_acc', 'val_acc', ...setKeys(6), ...measures],
    rows,
  );
}

function fileAModel(folder: string, models: number) {
  for (const model of indices(models)) {
    const scores = ['val_acc', ...setKeys(3)].map((key) => [key, Number(scoreAt(0.6))]);
    mkdirSync(join(folder, `net${model}`));
    writeFileSync(join(folder, `net${model}`, 'results.json'), JSON.stringify(Object.fromEntries(scores)));
  }
}

function crossDomain(folder: string, models: number) {
  const domains = ['photo', 'art', 'cartoon', 'sketch'];
  const rows = indices(models).flatMap((model) =>
    domains.flatMap((home) =>
      indices(3).map((seed) => [
        `net${model}`,
        home,
        seed,
        ...domains.map((set) => scoreAt(set === home ? 0.9 : 0.6)),
      ]),
    ),
  );
  writeTable(folder, ['model', 'train_domain', 'seed', ...domains.map((set) => `${set}_acc`)], rows);
}

function predictions(folder: string, examples: number) {
  for (const model of ['baseline', 'mixup']) {
    mkdirSync(join(folder, model));
    writeFileSync(join(folder, model, 'metrics.csv'), runLog(model.length, 20, 1));
    for (const set of ['val', 'ood_set0']) {
      const rows = indices(examples).map(
        (id) => `${id},${id % 10},${uniform() < 0.7 ? id % 10 : 0},${scoreAt(0.7)}\n`,
      );
      writeFileSync(
        join(folder, model, `predictions_${set}.csv`),
        `id,label,prediction,confidence\n${rows.join('')}`,
      );
    }
  }
}

function configs(folder: string, count: number) {
  for (const at of indices(count)) {
    const run = join(folder, 'out', `run${at}`);
    mkdirSync(run, { recursive: true });
    writeFileSync(join(run, 'metrics.csv'), runLog(at, 20, 3));
    const settings = ['num_train_epochs: 3', `output_dir: out/run${at}`, 'metric_for_best_model: val_acc'];
    writeFileSync(join(folder, `train${at}.yaml`), `${settings.join('\n')}\n`);
  }
}

export interface Shape {
  /** For its large size. */
  name: string;
  /** The folder at size 1 or 10. */
  at(size: number): string;
  /** A command that only this shape can answer, with its flags. */
  command?: string[];
  hasBlanks?: true;
}

export function shapes({ workloads }: Bench): Shape[] {
  const made = (name: string, write: (folder: string, size: number) => void) => (size: number) =>
    workloads.made(`${name}-${size}`, (folder) => {
      mkdirSync(folder);
      write(folder, size);
    });
  return [
    { name: '10 runs', at: (size) => workloads.runFolders(size, 200) },
    { name: '500 runs', at: (size) => workloads.runFolders(50 * size, 200) },
    { name: '5 runs of 20,000 checkpoints', at: (size) => workloads.runFolders(5, 2000 * size) },
    {
      name: '20,000 models with blanks',
      at: made('leaderboard', (folder, size) => leaderboard(folder, 2000 * size, 16)),
      hasBlanks: true,
      command: ['claim', '--better', '*team1/*', '--than', 'rest', '--on', 'ood_set0_acc'],
    },
    {
      name: '1,000 models on 100 sets',
      at: made('suite', (folder, size) => leaderboard(folder, 100 * size, 100)),
      hasBlanks: true,
    },
    {
      name: 'A sweep of 5,000',
      at: made('measured', (folder, size) => sweep(folder, 500 * size)),
      command: ['claim', '--better', 'hp.depth=1', '--than', 'rest', '--on', 'ood_set0_acc'],
    },
    { name: '2,000 JSON files', at: made('json', (folder, size) => fileAModel(folder, 200 * size)) },
    { name: '500 models × 4 domains', at: made('domains', (folder, size) => crossDomain(folder, 50 * size)) },
    {
      name: '4 million predictions',
      at: made('predicted', (folder, size) => predictions(folder, 100_000 * size)),
      command: ['predictions'],
    },
    {
      name: '200 configs and their runs',
      at: made('configs', (folder, size) => configs(folder, 20 * size)),
      command: ['check'],
    },
  ];
}
