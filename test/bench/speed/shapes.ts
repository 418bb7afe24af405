/** Simulated folders of the shapes that people have, each in a small size and in ten times that. */
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { seededRandom } from '../calibration/simulate';
import type { Bench } from './timing';
import { indices } from './workloads';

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

/** Each is named for its large size. */
export function shapes({ workloads }: Bench): [name: string, at: (size: number) => string][] {
  const made = (name: string, write: (folder: string, size: number) => void) => (size: number) =>
    workloads.made(`${name}-${size}`, (folder) => {
      mkdirSync(folder);
      write(folder, size);
    });
  return [
    ['10 runs', (size) => workloads.runFolders(size, 200)],
    ['500 runs', (size) => workloads.runFolders(50 * size, 200)],
    ['5 runs of 20,000 checkpoints', (size) => workloads.runFolders(5, 2000 * size)],
    ['20,000 models with blanks', made('leaderboard', (at, size) => leaderboard(at, 2000 * size, 16))],
    ['1,000 models on 100 sets', made('suite', (at, size) => leaderboard(at, 100 * size, 100))],
    ['A sweep of 5,000', made('measured', (at, size) => sweep(at, 500 * size))],
    ['2,000 JSON files', made('json', (at, size) => fileAModel(at, 200 * size))],
    ['500 models × 4 domains', made('domains', (at, size) => crossDomain(at, 50 * size))],
  ];
}
