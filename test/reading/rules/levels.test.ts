// Models, seeds and steps among the levels of a key. All scores are made up, and means are worked out by hand.
import { describe, expect, it } from 'vitest';
import { cli, folderWith } from '../../support/cli';
import { lines, meansIn, printed } from '../../support/tables';

const results = (document: unknown) => ({ 'results.json': JSON.stringify(document, null, 2) });
const acc = (value: number) => ({ acc: value });
const sets = (mnli: number, hans: number) => ({ mnli, hans });
const under = (names: (string | number)[], ...values: unknown[]) =>
  Object.fromEntries(names.map((name, at) => [name, values[at]]));
const TABLE = { cnn: sets(0.7, 0.5), vit: sets(0.8, 0.6) };

/** The different runs, steps and keys that `export` prints. */
async function fieldsOf(files: Record<string, string>, ...flags: string[]) {
  const { stdout } = await cli('export', folderWith(files), ...flags);
  const rows = stdout.trim().split(/\r?\n/).slice(1);
  const column = (at: number) =>
    [...new Set(rows.map((row) => /^(.*),(.*),(.*),.*$/.exec(row)![at + 1]))].sort();
  return { runs: column(0), steps: column(1), keys: column(2) };
}

describe('a JSON object', () => {
  const repeated = (...names: (string | number)[]) => ({
    cnn: under(names, sets(0.6, 0.4), sets(0.8, 0.6)),
    vit: under(names, sets(0.7, 0.5), sets(0.9, 0.7)),
  });

  it.each([
    ['models under sets', { mnli: { cnn: 0.7, vit: 0.8 }, hans: { cnn: 0.5, vit: 0.6 } }],
    ['pairs', { cnn_mnli: acc(0.7), cnn_hans: acc(0.5), vit_mnli: acc(0.8), vit_hans: acc(0.6) }],
    ['seeds that count from 0', repeated(0, 1)],
    ['usual seeds', repeated(7, 42)],
    ['folds', repeated('fold0', 'fold1')],
    ['seeds above its models', { seed0: TABLE, seed1: TABLE }],
    ['its models under a wrapper', { results: { scores: TABLE } }],
    ['its models beside other numbers', { table: TABLE, time: { total: 9.5 }, memory: { peak: 2.5 } }],
  ])('may hold %s', async (_, document) => expect(await meansIn(results(document))).toEqual(TABLE));

  it("keeps a model's owner in its name, under a wrapper", async () => {
    const models = { 'gpt-4': sets(0.7, 0.5), 'llama-2': sets(0.6, 0.4), 'databricks/dbrx': sets(0.8, 0.6) };
    expect(Object.values(await meansIn(results({ results: models })))).toEqual([
      sets(0.8, 0.6),
      sets(0.7, 0.5),
      sets(0.6, 0.4),
    ]);
  });

  it('has models under sets of unknown names, whatever their scales', async () => {
    const games = {
      alder: { dqn: 2470.5, ppo: 3740.5 },
      birch: { dqn: 70.5, ppo: 80.5 },
      cedar: { dqn: 30.5, ppo: 40.5 },
      elm: { dqn: 10.5, ppo: 20.5 },
    };
    expect((await meansIn(results(games))).dqn).toEqual({
      alder: 2470.5,
      birch: 70.5,
      cedar: 30.5,
      elm: 10.5,
    });
  });

  it.each([
    ['stands above the models and their sets', { plain: TABLE, tuned: TABLE }, ['hans', 'mnli']],
    [
      'holds the sets',
      under(['cnn', 'vit'], ...Array(2).fill({ alder: sets(0.7, 0.5), birch: sets(0.8, 0.6) })),
      ['hans', 'mnli'],
    ],
    [
      'says how a model was made',
      under(['cnn', 'vit'], ...Array(2).fill({ frozen: acc(0.7), finetuned: acc(0.8) })),
      ['acc'],
    ],
    [
      'is a fold, even with one score',
      under(['cnn', 'vit'], ...Array(2).fill({ fold0: acc(0.7), fold1: acc(0.8) })),
      ['acc'],
    ],
  ])('has a run for each name of a level that %s', async (_, document, keys) => {
    const fields = await fieldsOf(results(document));
    expect([fields.runs.length, fields.keys.filter((key) => key !== 'fold')]).toEqual([4, keys]);
  });

  it.each([
    ['it has one member', { harbor: acc(0.7) }, ['harbor/acc']],
    [
      'a member is in-domain',
      { harbor_indist: acc(0.7), forest: acc(0.5) },
      ['forest/acc', 'harbor_indist/acc'],
    ],
    ['a member only holds scores', { metrics: acc(0.7), harbor: acc(0.5) }, ['harbor/acc', 'metrics/acc']],
    [
      'its members name splits',
      { best_valid_result: acc(0.7), test_result: acc(0.5) },
      ['best_valid_result/acc', 'test_result/acc'],
    ],
    [
      'its scores are named after models',
      { harbor: { acc: 0.6, bert_score: 0.7, clip_score: 0.5 } },
      ['harbor/acc', 'harbor/bert_score', 'harbor/clip_score'],
    ],
  ])('is of one model if %s', async (_, document, keys) => {
    const fields = await fieldsOf(results(document));
    expect([fields.runs.length, fields.keys]).toEqual([1, keys]);
  });

  it('has sets under its kinds of task, and is skipped if its members hold other things', async () => {
    const kinds = (last: object) =>
      results({ sums: { carry: acc(0.7) }, facts: { rivers: { main_score: 0.5 } }, logic: { grids: last } });
    expect((await fieldsOf(kinds(acc(0.6)))).keys).toEqual([
      'facts/rivers/main_score',
      'logic/grids/acc',
      'sums/carry/acc',
    ]);
    expect(await printed(kinds({ width: 0.6 }))).toContain('Its members hold different things');
  });
});

describe('numbered members', () => {
  const numbered = (...numbers: number[]) =>
    under(numbers, ...numbers.map((_, at) => sets(0.5 + at / 64, 0.25)));

  it.each([
    ['outermost', numbered(100, 300), 2],
    ['outermost and spaced unevenly', numbered(1, 2, 4, 8), 4],
    ['too many for seeds', numbered(...Array(12).keys()), 12],
    [
      'evenly spaced under each model',
      under(['cnn', 'vit'], ...Array(2).fill(numbered(10, 20, 30, 40, 50))),
      5,
    ],
  ])('are steps if %s', async (_, document, count) =>
    expect((await fieldsOf(results(document))).steps).toHaveLength(count),
  );

  it.each([[[10, 20]], [[10, 20, 50, 100, 500]]])(
    'are no steps under a model if they are %j',
    async (numbers) => {
      const document = { cnn: numbered(...numbers), vit: numbered(...numbers) };
      expect((await fieldsOf(results(document))).steps).toEqual(['0']);
    },
  );

  it('are said to be seeds, where they could be steps', async () =>
    expect(await printed(results(numbered(1, 2)))).toContain('{step}'));
});

describe("a log's columns", () => {
  const log = (...keys: string[]) => ({
    'run/metrics.csv': lines(
      `step,${keys}`,
      ...[10, 20].map((step) => `${step},${keys.map((_, at) => `0.${step + at + 1}`)}`),
    ),
  });
  const each = (prefixes: string[], ...keys: string[]) =>
    prefixes.flatMap((prefix) => keys.map((key) => `${prefix}/${key}`));

  it.each([
    ['each prefix has the same sets', each(['alder', 'birch'], 'mnli_acc', 'hans_acc'), 2],
    ['one prefix is a known method', each(['erm', 'birch'], 'reward'), 2],
    ['the methods stand under a wrapper', each(['metrics/erm', 'metrics/irm'], 'reward'), 2],
    ['another score stands beside the models', ['svm_f1', 'bert_f1', 'accuracy_of_vote'], 2],
    ['each of many is a known model', ['svm_f1', 'bert_f1', 'cnn_f1', 'lstm_f1'], 4],
    ['the prefixes are ways of scoring', each(['ema', 'raw'], 'mnli_acc', 'hans_acc'), 1],
    ['the prefixes are data sets with their splits', each(['alder', 'birch'], 'val_acc', 'test_acc'), 1],
    ['one of many is named like a model', ['clip_acc', 'alder_acc', 'birch_acc', 'cedar_acc'], 1],
    ['one has no name', ['acc', 'svm_acc'], 1],
    ['one is named for a shift', ['fog_acc', 'svm_acc'], 1],
    ['they name a set too', ['bert_mnli_acc', 'bert_hans_acc'], 1],
  ])('where %s', async (_, keys, runs) => expect((await fieldsOf(log(...keys))).runs).toHaveLength(runs));

  it('name no models where another column is stated to', async () => {
    const files = { 'results.csv': lines('subj,svm_acc,knn_acc', 'alder,0.7,0.6', 'birch,0.8,0.5') };
    expect((await fieldsOf(files, '--column', 'subj=model')).runs).toEqual(['alder', 'birch']);
  });

  it('keep the level of a shift beside their models', async () => {
    const files = { 'results.csv': lines('severity,svm_acc,cnn_acc', '1,0.7,0.8', '2,0.5,0.6') };
    expect(Object.values(await meansIn(files)).map(Object.values)).toEqual([
      [0.8, 0.6],
      [0.7, 0.5],
    ]);
  });
});
