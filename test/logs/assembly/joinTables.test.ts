import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isTable } from '../../../src/logs/rows';
import { cliJson, folderWith } from '../../support/cli';
import { readLogs } from '../../support/readLogs';
import { valuesIn } from '../../workspace/following';

const SETS = ['imagenet', 'imagenet-a', 'imagenet-r'];
const MODELS = ['alder', 'birch', 'cedar', 'elm', 'fir'];
/** Simulated. Each score tells its model and its set. */
const scoreOf = (model: string, set: string) => 10.5 * (1 + MODELS.indexOf(model)) + SETS.indexOf(set);

test('a table for each set joins in columns, whichever models each lists and in whatever order', async () => {
  const listed = fc.shuffledSubarray(MODELS, { minLength: 3 });
  const joins = fc.asyncProperty(fc.tuple(listed, listed, listed), async (lists) => {
    const files = SETS.map((set, at) => [
      `results-${set}.csv`,
      `model,top1\n${lists[at].map((model) => `${model},${scoreOf(model, set)}\n`).join('')}`,
    ]);
    const snapshot = await readLogs([folderWith(Object.fromEntries(files))]);
    const expected = {};
    SETS.forEach((set, at) => {
      for (const model of lists[at]) (expected[model] ??= {})[`${set}/top1`] = { 0: scoreOf(model, set) };
    });
    expect([valuesIn(snapshot), snapshot.logs.every(isTable)]).toEqual([expected, true]);
  });
  await fc.assert(joins, { seed: 26, numRuns: 25 });
});

test("a slash in a model's name is no folder, though a second table has the model too", async () => {
  const table = (shift: number) =>
    `model,val_acc,fog_acc\nViT-S/16,0.8${shift},0.6${shift}\nViT-B/32,0.7${shift},0.5${shift}\n`;
  const { tables } = await cliJson('compare', folderWith({ 'first.csv': table(1), 'second.csv': table(2) }));
  expect(tables.map(({ rows }) => rows.map(({ name }) => name))).toEqual([
    ['ViT-S/16', 'ViT-B/32'],
    ['ViT-S/16', 'ViT-B/32'],
  ]);
});
