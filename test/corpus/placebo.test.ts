import { describe, expect, test } from 'vitest';
import { UNWATCHED } from '../../src/analyses/analysis';
import { judge } from '../../src/analyses/claims/checkClaim';
import { lineupOf } from '../../src/analyses/claims/lineup';
import { packSeries, seriesOf } from '../../src/logs/seriesTable';
import { factsOf } from '../../src/study/facts/runFacts';
import { finalValue } from '../../src/study/scores/scoreTable';
import { StudyBuilder } from '../../src/study/studyBuilder';
import { withValues } from '../../src/study/studyRun';
import { seededRandom } from '../bench/calibration/simulate';
import { cliJson } from '../support/cli';
import { readLogs } from '../support/readLogs';
import { sharedPath } from '../support/shared';

// Sides that are drawn at random differ only by chance, so a significant difference is a false one.
const MOST_FALSE = 0.06;
const TIMM = 'huggingface+pytorch-image-models';
const TABLES = [
  { name: 'timm', path: TIMM, ood: undefined, share: 1 / 6, family: 35, draws: 40 },
  {
    name: 'open_clip',
    path: 'mlfoundations+open_clip/docs/openclip_results.csv',
    ood: ['ImageNet-A', 'ImageNet-R', 'ImageNet Sketch', 'ImageNet v2', 'ObjectNet'],
    share: 1 / 2,
    family: 20,
    draws: 60,
  },
  {
    name: 'testbed',
    path: 'modestyachts+imagenet-testbed/robustness_top1s.csv',
    ood: [
      'imagenet-a',
      'imagenet-r',
      'imagenet-sketch',
      'objectnet-1.0-beta',
      'imagenetv2-matched-frequency-format-val',
    ],
    share: 1 / 2,
    family: 20,
    draws: 40,
  },
];

async function studyAt(path, overrides = {}) {
  const { logs } = await readLogs([path]);
  return new StudyBuilder(overrides).build(logs, [], Infinity);
}

function shuffler(seed) {
  const { uniform } = seededRandom(seed);
  return (items) =>
    items
      .map((item) => [uniform(), item])
      .sort(([a], [b]) => a - b)
      .map(([, item]) => item);
}

const inDomainOf = (run) => finalValue(run, run.comparison.inDomain[0]);
const weakestFirst = ({ runs }) =>
  runs
    .filter((run) => run.comparison.inDomain.length > 0 && Number.isFinite(inDomainOf(run)))
    .sort((a, b) => inDomainOf(a) - inDomainOf(b));

function claim(study, better, than, key = better[0].comparison.ood[0].key) {
  const members = new Set(better);
  const sides = [better, than ?? study.runs.filter((run) => !members.has(run))];
  const [a, b] = sides.map((runs, at) => ({ name: 'AB'[at], runs }));
  const on = better[0].keys.find((info) => info.key === key) ?? better[0].comparison.ood[0];
  return judge(lineupOf(study, a, b), on, UNWATCHED);
}

/** Holds the tests on single sets, and the verdicts, to the limit. The figures in docs/calibration.md are printed. */
function expectFewFalse(name, results, fewestTests) {
  const ps = results.flatMap(({ sets }) => sets.flatMap(({ p }) => p ?? []));
  const significant = ps.filter((p) => p < 0.05).length / ps.length;
  const verdicts =
    results.filter(({ verdict }) => /^(supported|contradicted)$/.test(verdict)).length / results.length;
  const [tests, claims] = [significant, verdicts].map((share) => `${(100 * share).toFixed(1)}%`);
  console.info(`${name}: ${tests} of ${ps.length} tests, ${claims} of ${results.length} claims`);
  expect.soft(ps.length, name).toBeGreaterThanOrEqual(fewestTests);
  expect.soft(significant, name).toBeLessThanOrEqual(MOST_FALSE);
  expect.soft(verdicts, name).toBeLessThanOrEqual(MOST_FALSE);
}

const repeat = (times, draw) => Array.from({ length: times }, draw);

test.each(TABLES)(
  'random sides of $name are seldom called different',
  async ({ name, path, ood, share, family, draws }) => {
    const study = await studyAt(sharedPath('corpus/tables', path), { ood });
    const models = weakestFirst(study);
    const size = Math.round(share * models.length);
    const shuffled = shuffler(name);
    for (const [level, pool] of Object.entries({ low: models.slice(0, size), high: models.slice(-size) })) {
      const random = repeat(draws, () => {
        const drawn = shuffled(pool);
        return [
          claim(study, shuffled(pool).slice(0, 1), null),
          claim(study, shuffled(pool).slice(0, 8), null),
          claim(study, shuffled(pool).slice(0, family), null),
          claim(study, drawn.slice(0, 8), drawn.slice(8, 16)),
        ];
      });
      expectFewFalse(`${name}, ${level}, random models`, random.flat(), 600);

      // Variants of one model go together, so these sides hold far less evidence than their size suggests.
      const kin = (depth) => shuffled([...new Set(pool.map((run) => factsOf(run).family[depth]))]);
      const whole = (depth, labels) => pool.filter((run) => labels.includes(factsOf(run).family[depth]));
      const families = repeat(draws, () => {
        const bases = kin(1);
        return [
          claim(study, whole(1, kin(1).slice(0, 4)), null),
          claim(study, whole(1, bases.slice(0, 3)), whole(1, bases.slice(3, 6))),
          claim(study, whole(2, kin(2).slice(0, 3)), null),
        ];
      });
      expectFewFalse(`${name}, ${level}, real families`, families.flat(), 400);
    }
  },
  600_000,
);

describe("one configuration's seeds, split in two, are seldom called different", () => {
  test.each([
    ['100 BERT seeds on HANS', 'tommccoy1+hans', [3, 10, 50]],
    ['10 BERT seeds on stress tests', 'owenzx+InstabilityAnalysis', [2, 3, 5]],
  ])('%s', async (name, path, sizes) => {
    const study = await studyAt(sharedPath('corpus/tables', path));
    const shuffled = shuffler(name);
    const results = sizes.flatMap((size) =>
      repeat(50, () => {
        const seeds = shuffled([...study.runs]);
        return claim(study, seeds.slice(0, size), seeds.slice(size, 2 * size));
      }),
    );
    expectFewFalse(name, results, 600);
  });

  test('the finished runs of the example', async () => {
    const study = await studyAt('media/example/training');
    const results = study.groups.flatMap(({ runs }) =>
      runs.flatMap((run, at) => [
        claim(
          study,
          [run],
          runs.filter((other) => other !== run),
        ),
        claim(study, [run], [runs[(at + 1) % runs.length]]),
      ]),
    );
    expectFewFalse('example seeds', results, 140);
  });
});

test.each(['imagenet-a/top1', 'imagenet-r/top1'])(
  'four points added to 35 timm models on %s are found',
  async (key) => {
    const study = await studyAt(sharedPath('corpus/tables', TIMM), { ood: [key] });
    const models = weakestFirst(study);
    const raised = (model) => {
      const { keys } = model.series;
      const series = keys.map((each) => {
        const { steps, values } = seriesOf(model.series, each);
        return [each, { steps, values: values.map((value) => (each === key ? value + 4 : value)) }];
      });
      return withValues(model, { series: packSeries(new Map(series)) });
    };
    const shuffled = shuffler(key);
    for (const [level, pool] of Object.entries({ low: models.slice(0, 260), high: models.slice(-260) })) {
      const found = repeat(60, () => {
        const family = shuffled(pool).slice(0, 35);
        const than = models.filter((model) => !family.includes(model));
        const modelsOf = (runs) => runs.map((run) => ({ name: run.id, runs: [run], rule: 'last' }));
        const lineup = { better: modelsOf(family.map(raised)), than: modelsOf(than), others: [] };
        return judge(lineup, family[0].comparison.ood[0], UNWATCHED).sets[0].outcome;
      }).filter((outcome) => outcome === 'backs');
      console.info(`4 points on ${key}, ${level}: found ${found.length} of 60 times`);
      expect.soft(found.length / 60).toBeGreaterThanOrEqual(0.8);
    }
  },
);

test("timm's CLIP models lie where matching each to its ten nearest models puts them", async () => {
  const sides = ['--better', '*clip*', '--than', 'rest', '--on', 'imagenet-a'];
  const { verdict, better, sets } = await cliJson('claim', sharedPath('corpus/tables', TIMM), ...sides);
  const on = (name) => sets.find(({ label }) => label === name).difference;
  expect([verdict, better.runs.length]).toEqual(['contradicted', 35]);
  expect(Math.abs(on('imagenet-a') + 6.2)).toBeLessThan(0.5);
  expect(Math.abs(on('imagenet-r') - 8.6)).toBeLessThan(0.5);
});
