import { expect, it } from 'vitest';
import { CLAIMS } from '../../src/analyses/claims';
import { CORRELATE } from '../../src/analyses/correlate';
import { ANALYSES } from '../../src/analyses/registry';
import { StudyBuilder } from '../../src/study/studyBuilder';
import { readLogs } from '../support/readLogs';
import { answerOf, blocksOf } from '../support/analysis';
import { folderWith } from '../support/cli';

const read = async (path) => new StudyBuilder().build((await readLogs([path])).logs, [], Infinity);

/** Simulated: a log for each model, whose sets' accuracies are functions of the checkpoint. */
function logsOf(models: Record<string, Record<string, (at: number) => number>>) {
  const logs = Object.entries(models).map(([name, sets]) => {
    const rows = Array.from({ length: 20 }, (_, at) => [
      100 * (at + 1),
      ...Object.values(sets).map((score, set) => score(at) + 0.003 * Math.sin(at * (set + 2))),
    ]);
    const header = ['step', ...Object.keys(sets).map((set) => `${set}_acc`)];
    return [`${name}/metrics.csv`, [header, ...rows, []].join('\n')];
  });
  return folderWith(Object.fromEntries(logs));
}
const rising = (from) => (at) => from + at / 200;

it.each(['methods', 'nli', 'sweep'])(
  '%s: each page that draws something says what to do next',
  async (name) => {
    const study = await read(`media/example/${name}`);
    const pages = ANALYSES.map((analysis) => ({ id: analysis.id, blocks: blocksOf(analysis, study) }));
    const drawn = pages.filter(({ blocks }) =>
      blocks.some(({ kind }) => kind === 'figure' || kind === 'table'),
    );
    expect(drawn.length).toBeGreaterThan(5);
    const silent = drawn.filter(({ blocks }) => !blocks.find(({ kind }) => kind === 'answer').nextStep);
    expect(silent.map(({ id }) => id)).toEqual([]);
  },
);

it('opens a claim against the baseline, on a set that backs it, and keeps a set that was chosen', async () => {
  const model = (gain) => (seed) => ({
    val: rising(0.8 + seed / 500),
    ood_fog: rising(0.4 + seed / 500),
    ood_rain: rising(0.4 + gain + seed / 500),
    ood_snow: rising(0.5 + gain + seed / 500),
  });
  const seeds = Object.entries({ augment: model(0.2), another: model(0.2), baseline: model(0) }).flatMap(
    ([name, logOf]) => [0, 1, 2].map((seed) => [`${name}-seed${seed}`, logOf(seed)]),
  );
  const study = await read(logsOf(Object.fromEntries(seeds)));
  expect(answerOf(CLAIMS, study)).toMatch(/another is ahead of baseline on ood_rain \(\+20\.0+ points/);
  expect(answerOf(CLAIMS, study, { on: 'ood_fog_acc' })).toMatch(/not clearly ahead of baseline on ood_fog/);
});

it('names the models that beat a guess on a set at which most do not', async () => {
  // WinoGrande has two choices, so a guess gets 50%.
  const model = (winogrande) => ({ winogrande, piqa: rising(0.6), sciq: rising(0.7), arc_easy: rising(0.4) });
  const study = await read(
    logsOf({ tiny: model(() => 0.5), small: model(() => 0.505), huge: model(rising(0.7)) }),
  );
  expect(answerOf(CORRELATE, study)).toContain(
    'winogrande scores no better than a guess for most of the 3 models (huge does better)',
  );
});
