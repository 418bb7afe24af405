import { fileURLToPath } from 'node:url';
import picomatch from 'picomatch';
import { expect, test } from 'vitest';
import { LOG_FILES } from '../../src/extension/logFiles';
import { isLogName, traitsOf } from '../../src/logs/traits';
import { readLogs } from '../support/readLogs';

test("the extension watches each format's files and the study file, in one level of braces", async () => {
  expect(LOG_FILES.slice(1, -1)).not.toMatch(/[{}]/);
  const { runs } = await readLogs([fileURLToPath(new URL('../fixtures/logs', import.meta.url))]);
  const others = `ood-lens.yaml a.tsv a.ndjson a.jsonl a.csv.gz a.tsv.gz a.json.gz a.jsonl.gz a.eval a.out a.txt
    stdout stderr a.sqlite a.sqlite3 a.db-wal meta.yaml`;
  const files = [...runs.map(({ files }) => files[0]), ...others.split(/\s+/).map((name) => `/logs/${name}`)];
  expect(new Set(runs.map(({ format }) => format)).size).toBeGreaterThan(8);
  expect(files.filter((file) => !picomatch.isMatch(file, LOG_FILES, { dot: true }))).toEqual([]);
});

test('exact logs rank before events, trackers and printed text', () => {
  const ranks = ['csv', 'tensorboard', 'wandb', 'mlflow', 'console'].map((name) => traitsOf(name).copyRank);
  expect(ranks).toEqual([0, 1, 2, 2, 3]);
});

test('only some names are surely a log’s', () => {
  const names = ['metrics.csv', 'events.out.tfevents.1.host.2', 'run-a.wandb', 'tfevents.csv', 'train.csv'];
  expect(names.map(isLogName)).toEqual([true, true, true, false, false]);
});
