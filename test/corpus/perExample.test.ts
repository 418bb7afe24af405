// Real results of code models, from eval-arena. docs/calibration.md has the figures.
import { expect, test } from 'vitest';
import { criticalT } from '../../src/stats/distributions';
import { pairedDifference } from '../../src/stats/meanDifference';
import { mean } from '../../src/stats/vectors';
import { idsOf } from '../../src/study/examples';
import { seededRandom } from '../bench/calibration/simulate';
import { cliJson } from '../support/cli';
import { readLogs } from '../support/readLogs';
import { sharedPath } from '../support/shared';

const DRAWS = 2000;

test.each(['humaneval', 'lcb_codegen', 'cruxeval_output'])(
  "on %s, intervals from random subsets cover the whole set's difference",
  async (name) => {
    const { runs } = await readLogs([sharedPath('data/per-example', `${name}.jsonl.gz`)]);
    const models = runs.map(({ examples: [{ examples }] = [] }) => {
      const scores = examples!.scores.get('')!;
      return new Map(idsOf(examples!).map((id, at) => [id, scores[at]]));
    });
    expect(models.length).toBeGreaterThan(30);
    const { uniform } = seededRandom(name);
    const shuffled = <Item>(items: Item[]) =>
      items
        .map((item) => ({ item, order: uniform() }))
        .sort((a, b) => a.order - b.order)
        .map(({ item }) => item);
    for (const size of [30, 80]) {
      let [covered, clear] = [0, 0];
      for (let draw = 0; draw < DRAWS; draw++) {
        const [a, b] = shuffled(models);
        const all = [...a].flatMap(([id, score]) => (b.has(id) ? score - b.get(id)! : []));
        const gaps = Float64Array.from(shuffled(all).slice(0, size));
        const { difference, variance, df } = pairedDifference([{ gaps, weight: 1 }], 1)!;
        const margin = criticalT(df) * Math.sqrt(variance);
        covered += Number(Math.abs(difference - mean(all)) <= margin);
        clear += Number(Math.abs(difference) > margin);
      }
      console.log(`${name}, ${size} examples: covered ${covered / DRAWS}, excluded zero ${clear / DRAWS}`);
      expect(covered / DRAWS).toBeGreaterThanOrEqual(0.93);
      // An endless interval would cover too.
      expect(clear / DRAWS).toBeGreaterThan(0.15);
    }
  },
);

test.each([
  ['cases/compare/lm-eval-samples', 2, 3],
  ['cases/compare/per-example-many-models', 10, 3],
  ['data/per-example/humaneval.jsonl.gz', expect.any(Number), 1],
])('%s is compared example by example', async (path, models, sets) => {
  const [table] = (await cliJson('compare', sharedPath(path))).tables;
  expect([table.rows.length, table.sets.length]).toEqual([models, sets]);
  const tested = table.rows.flatMap(({ cells }) => cells).filter(({ difference }) => difference !== null);
  expect(tested.map(({ basis }) => basis)).toEqual(Array((table.rows.length - 1) * sets).fill('examples'));
});

test('a folder of predictions for each model gives two models on two sets', async () => {
  const [{ rows, sets }] = (await cliJson('compare', sharedPath('cases/reading/predictions-a-model'))).tables;
  expect([...rows, ...sets].map(({ name }) => name)).toEqual(['baseline', 'mixup', 'val', 'sketch']);
});
