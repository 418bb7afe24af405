import { describe, expect, test } from 'vitest';
import { SELECTION } from '../../src/analyses/selection';
import { mean } from '../../src/stats/vectors';
import { checkpointTable } from '../../src/study/scores/scoreTable';
import { StudyBuilder } from '../../src/study/studyBuilder';
import { jsonOf } from '../support/analysis';
import { readLogs } from '../support/readLogs';
import { sharedPath } from '../support/shared';

/**
 * Hides each OOD set from the product in turn, and prices its recommendation on that set. The usual pick is the best
 * in-domain checkpoint, or the last where no set is in-domain. Regrets are in points, and leave out step 0.
 */
async function regretsOn(path, overrides = {}) {
  const { logs } = await readLogs([path]);
  const whole = new StudyBuilder(overrides).build(logs, [], Infinity);
  const sets = [...new Set(whole.runs.flatMap(({ comparison }) => comparison.ood.map(({ key }) => key)))];
  const regrets = { kept: [], usual: [], forecast: [] };
  for (const hidden of sets) {
    const without = (run) => ({
      ...run,
      comparison: { ...run.comparison, ood: run.comparison.ood.filter(({ key }) => key !== hidden) },
    });
    const groups = whole.groups.map((group) => ({ ...group, runs: group.runs.map(without) }));
    const study = { ...whole, groups, runs: groups.flatMap((group) => group.runs) };
    for (const { run, step, expectedRegret } of jsonOf(SELECTION, study).keep) {
      if (expectedRegret === null) continue;
      const { steps, inDomain, sets: columns } = checkpointTable(whole.runs.find((each) => each.id === run));
      const column = columns.get(hidden);
      if (!column || !Number.isFinite(column.values[steps.indexOf(step)])) continue;
      const rows = [...steps.keys()].filter((row) => steps[row] > 0 && Number.isFinite(column.values[row]));
      const best = Math.max(...rows.map((row) => column.values[row]));
      const regretAt = (row) => (100 * (best - column.values[row])) / column.fullScale;
      const usual = inDomain
        ? rows.reduce((a, b) => (inDomain.values[b] > inDomain.values[a] ? b : a))
        : rows.at(-1);
      regrets.kept.push(regretAt(steps.indexOf(step)));
      regrets.usual.push(regretAt(usual));
      regrets.forecast.push(expectedRegret);
    }
  }
  const [kept, usual, forecast] = Object.values(regrets).map(mean);
  const figures = [kept, usual, kept / usual, forecast].map((value) => value.toFixed(2));
  console.info(`${path.split('/').at(-1)}: kept, usual, ratio, forecast ${figures.join(', ')}`);
  return { kept, usual, forecast };
}

test.each([
  ['with their seeds', {}],
  ['each alone', { perRun: true }],
])(
  "on the example's real runs, %s, the recommendation loses at most 0.8 of the best in-domain pick",
  async (_, flags) => {
    const { kept, usual, forecast } = await regretsOn('media/example/training', flags);
    expect(kept / usual).toBeLessThanOrEqual(0.8);
    expect(Math.abs(forecast / kept - 1)).toBeLessThan(0.3);
  },
);

// These improve on nearly every set to the end, or stay near chance, which leaves a rule little to win.
test.each([
  'media/example/nli',
  'tables/modestyachts+imagenet-testbed/derived_resnet18_50k_by_epoch.csv',
  'csv-generic/allenai+OLMo-ladder',
  'csv-generic/chrisjihee+GNER',
])(
  'on %s it costs under half a point more than the usual pick, and about what it forecasts',
  async (path) => {
    const { kept, usual, forecast } = await regretsOn(
      path.startsWith('media') ? path : sharedPath('corpus', path),
    );
    expect(kept - usual).toBeLessThan(0.5);
    expect(Math.abs(forecast / kept - 1)).toBeLessThan(0.3);
  },
);

describe('on Pythia', () => {
  const regrets = regretsOn(sharedPath('corpus', 'lm-eval/EleutherAI+pythia'));

  test('it costs under half a point more than the usual pick', async () => {
    const { kept, usual } = await regrets;
    expect(kept - usual).toBeLessThan(0.5);
  });

  // A missed target, which docs/calibration.md records.
  test.fails('it costs about what it forecasts', async () => {
    const { kept, forecast } = await regrets;
    expect(Math.abs(forecast / kept - 1)).toBeLessThan(0.3);
  });
});
