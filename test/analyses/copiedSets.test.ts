/** All scores are made up. A log with a copied set must give the answers of the same log without it. */
import { describe, expect, test } from 'vitest';
import { cliJson, folderWith } from '../support/cli';

const csv = (header, rows) => [header, ...rows, ''].join('\n');
const mainTable = async (files) => (await cliJson('compare', folderWith(files))).tables[0];

describe('in a table of models', () => {
  // m0 is best on fog and m7 on snow, by a little more. Twice fog would put m0 first.
  const table = (models, extra) =>
    csv(
      'model,val_acc,fog_acc,snow_acc,haze_acc',
      Array.from({ length: models }, (_, at) => {
        const scores = { val: 90 + at / 10, fog: 70 - 2 * at, snow: 40 + 3 * at };
        return [`m${at}`, ...Object.values(scores), scores[extra]].join();
      }),
    );

  test.each(['fog', 'val'])('a copy of %s keeps its column, and is not in the OOD mean', async (set) => {
    const { rows, sets, summary, notes } = await mainTable({ 'results.csv': table(8, set) });
    // By hand: (56 + 61) / 2
    expect(rows[0]).toMatchObject({ name: 'm7', oodMean: { mean: 58.5 } });
    expect(sets.at(-1)).toMatchObject({ name: 'haze', copyOf: `${set}_acc` });
    expect(summary).toContain('mean over the 2 OOD sets');
    expect(notes).toContainEqual(expect.stringContaining(`haze equals ${set}. A copy is no second set`));
  });

  test('too few scores to show a copy get a note', async () => {
    const { rows, notes } = await mainTable({ 'results.csv': table(3, 'fog') });
    // By hand: (70 + 40 + 70) / 3
    expect(rows[0]).toMatchObject({ name: 'm0', oodMean: { mean: 60 } });
    expect(notes).toContainEqual(expect.stringContaining('haze equals fog. So few scores'));
  });

  test('the copy has no drop', async () => {
    const { cells } = await cliJson('domains', folderWith({ 'results.csv': table(8, 'fog') }));
    const drops = cells.filter(({ group }) => group === 'm0').map(({ testedOn, drop }) => [testedOn, drop]);
    expect(Object.fromEntries(drops)).toEqual({ val: 0, fog: 20, snow: 50, haze: null });
  });
});

describe('in training logs', () => {
  const log = (shift, hasCopy) =>
    csv(
      `step,val_acc,fog_acc,snow_acc,rain_acc${hasCopy ? ',haze_acc' : ''}`,
      Array.from({ length: 10 }, (_, at) => {
        const [fog, peak] = [70 + shift - 2 * at, -2 * Math.abs(at - 5)];
        const scores = [80 + at, fog + peak / 4, 50 + 1.5 * at + peak / 4, 50 + 1.5 * at + peak / 2];
        return [100 * (at + 1), ...scores, ...(hasCopy ? [scores[1]] : [])].join();
      }),
    );
  const logs = (hasCopy) => ({ 'a/metrics.csv': log(0, hasCopy), 'b/metrics.csv': log(1, hasCopy) });

  test("two models' checkpoints show the copy", async () => {
    const [withCopy, without] = await Promise.all([true, false].map((each) => mainTable(logs(each))));
    const means = ({ rows }) => rows.map(({ oodMean }) => oodMean.mean);
    expect(means(withCopy)).toEqual(means(without));
  });

  test('it has no second vote on the checkpoint', async () => {
    const picks = async (hasCopy) => {
      const { rules } = await cliJson('select', folderWith(logs(hasCopy)));
      const { heldOut, cells } = rules.find(({ name }) => name === 'best-mean');
      return [heldOut, cells[0].picks];
    };
    expect(await picks(true)).toEqual(await picks(false));
  });
});

test("a set that is one model's in-domain set and another's OOD set is no copy of itself", async () => {
  const rows = ['photo', 'photo+art', 'sketch+art'].flatMap((source, at) =>
    Array.from({ length: 9 }, (_, model) =>
      ['photo', 'sketch', 'art'].flatMap((target, set) =>
        source.includes(target) ? [] : `${source},${target},m${model},${40 + 7 * at + 3 * set + model / 4}`,
      ),
    ).flat(),
  );
  const files = { 'results.csv': csv('source,target,model,accuracy', rows) };
  const { tables } = await cliJson('compare', folderWith(files));
  const sets = tables.flatMap((table) => table.sets);
  expect([sets.length > 0, sets.filter(({ copyOf }) => copyOf)]).toEqual([true, []]);
});
