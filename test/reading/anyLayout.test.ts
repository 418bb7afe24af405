import fc from 'fast-check';
import { expect, test } from 'vitest';
import { bucketsOf } from '../../src/buckets';
import { seriesOf } from '../../src/logs/seriesTable';
import { statementsIn } from '../../src/study/file/content';
import { StudyBuilder } from '../../src/study/studyBuilder';
import { folderWith } from '../support/cli';
import { readLogs } from '../support/readLogs';

// The scores are simulated, and the expected table is the one that was written. No name is in any word list.
const LEVELS = {
  model: ['alder', 'birch'],
  seed: [3, 11],
  step: [20, 70],
  set: ['quay', 'moor', 'fen'],
  metric: ['hit', 'reach'],
};
const COLUMNS = { model: 'who', seed: 'draw', step: 'when', set: 'where', metric: 'what' };

const cellsOver = (fields) =>
  fields
    .reduce(
      (cells, field) => cells.flatMap((cell) => LEVELS[field].map((level) => ({ ...cell, [field]: level }))),
      [{}],
    )
    .map((cell, at) => ({ ...cell, value: Number((0.5 + 0.4 * Math.sin(at * at + 1)).toFixed(5)) }));

const layouts = fc
  .record({
    fields: fc.shuffledSubarray(Object.keys(LEVELS), { minLength: 5 }),
    without: fc.subarray(['seed', 'step']),
    places: fc.array(fc.constantFrom('path', 'key', 'row'), { minLength: 5, maxLength: 5 }),
    format: fc.constantFrom('csv', 'json', 'jsonl'),
  })
  .map(({ fields, without, places, format }) => {
    const kept = fields.filter((field) => !without.includes(field));
    const at = (place) => kept.filter((_, index) => places[index] === place);
    return { fields: kept, path: at('path'), key: at('key'), row: at('row'), format };
  });

function nested(record) {
  const root = {};
  for (const [key, value] of Object.entries(record)) {
    const parts = key.split('/');
    parts.slice(0, -1).reduce((object, part) => (object[part] ??= {}), root)[parts.at(-1)!] = value;
  }
  return root;
}

/** A header of bare numbers would be a row. */
const lead = (field) => (typeof LEVELS[field][0] === 'number' ? 'n' : '');

function written({ fields, path, key, row, format }) {
  const join = (names, cell) => names.map((field) => lead(field) + cell[field]).join('/');
  const files = [...bucketsOf<any, string>(cellsOver(fields), (cell) => join(path, cell))].map(
    ([name, cells]) => {
      const records = [...bucketsOf(cells, (cell) => join(row, cell)).values()].map((own) =>
        Object.fromEntries([
          ...row.map((field) => [COLUMNS[field], own[0][field]]),
          ...own.map((cell) => [join(key, cell) || 'amount', cell.value]),
        ]),
      );
      // A table needs two columns.
      const lines = {
        csv: [
          ['note', ...Object.keys(records[0])],
          ...records.map((record) => ['none', ...Object.values(record)]),
        ],
        json: [JSON.stringify(row.length > 0 ? records.map(nested) : nested(records[0]), null, 1)],
        jsonl: records.map((record) => JSON.stringify(nested(record))),
      }[format];
      return [`x/${name || 'results'}.${format}`, `${lines.join('\n')}\n`];
    },
  );
  const template = (names) => names.map((field) => `${lead(field)}{${field}}`).join('/');
  const columns = Object.fromEntries([
    ...row.map((field) => [COLUMNS[field], field]),
    ...(key.length > 0 ? [] : [['amount', 'score']]),
  ]);
  const entry = {
    columns,
    path: path.length > 0 ? `${template(path)}.${format}` : [],
    key: key.length > 0 ? template(key) : [],
  };
  return { folder: folderWith(Object.fromEntries(files)), stated: statementsIn(entry, 'flag') };
}

test('the same scores in any layout give the same table, once the meanings are stated', async () => {
  const property = fc.asyncProperty(layouts, async (layout) => {
    const { folder, stated } = written(layout);
    const snapshot = await readLogs([folder], undefined, stated);
    const { runs } = new StudyBuilder().build(snapshot.logs, [], 0);
    const found = runs.flatMap(({ series, keys, hparams }) =>
      keys.flatMap(({ key, set, metric, role }) => {
        const { steps, values } = seriesOf(series, key);
        const model = hparams.get('model') ?? hparams.get(COLUMNS.model);
        return [...steps].map((step, at) =>
          [model, hparams.get('seed'), step, set, metric, role, values[at]].join(),
        );
      }),
    );
    const expected = cellsOver(layout.fields).map(({ model, seed, step = 0, set, metric, value }) =>
      [model, seed, step, set, metric, 'ood', value].join(),
    );
    expect(found.sort()).toEqual(expected.sort());
    expect([runs.length, snapshot.problems]).toEqual([layout.fields.includes('seed') ? 4 : 2, []]);
  });
  await fc.assert(property, { seed: 20_270_102, numRuns: Number(process.env.FUZZ_RUNS ?? 150) });
});
