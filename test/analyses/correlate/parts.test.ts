import { expect, it } from 'vitest';
import { UNWATCHED } from '../../../src/analyses/analysis';
import { correlate } from '../../support/correlate';
import { assumptionsOf } from '../../../src/study/assumptions';
import { makeModel, makeRun, makeStudy, NOW } from '../../support/runs';
import { simulate, simulatedRun, simulatedTable, studyOf } from '../simulated';

const SETS = { a: 0.9, b: 0.9 };
const groupsOf = (runs, options?) => correlate(studyOf(runs, options), UNWATCHED).groups;
const shapeOf = (runs, options?) => groupsOf(runs, options).map(({ name, across, n }) => [name, across, n]);

/** Runs of two checkpoints, of which only the last is informative. */
function sweep(folder: string, size: number, hparams = {}, scaleOf: (run: number) => number = () => 1) {
  const columns = Object.entries(simulate(folder, SETS, { checkpoints: size }));
  return Array.from({ length: size }, (_, i) => {
    const scores = columns.map(([key, values]) => [key, [0.1 * scaleOf(i), values[i] * scaleOf(i)]]);
    return makeRun(`${folder}/run${i}`, Object.fromEntries(scores), { hparams: { lr: i, ...hparams } });
  });
}

it('makes one group of each table', () => {
  const other = simulatedTable('other', SETS, 20, { files: ['/logs/other.csv'] });
  expect(shapeOf([...simulatedTable('m', SETS, 40), ...other])).toEqual([
    ['logs', 'models', 40],
    ['other.csv', 'models', 20],
  ]);
});

it('makes one group of tables that were joined, whichever of them a model is missing from', () => {
  const inBoth = simulatedTable('m', SETS, 20, { files: ['/logs/a.csv', '/logs/b.csv'] });
  const inOne = makeModel('x', { val_acc: 0.7, b_acc: 0.5 }, { files: ['/logs/b.csv'] });
  expect(shapeOf([inOne, ...inBoth])).toEqual([['logs', 'models', 20]]);
});

it('splits a table by groupBy', () => {
  const rows = ['cnn', 'vit'].flatMap((family) => simulatedTable(family, SETS, 20, { hparams: { family } }));
  expect(shapeOf(rows, { groupBy: ['family'] })).toEqual([
    ['family=cnn', 'models', 20],
    ['family=vit', 'models', 20],
  ]);
});

it('keeps a row with blank cells in its table, and counts it as left out', () => {
  const blanks = [makeModel('x', { a_acc: 0.5, b_acc: 0.5 }), makeModel('y', { val_acc: 0.7, a_acc: 0.5 })];
  const groups = groupsOf([...blanks, ...simulatedTable('m', SETS, 20)]);
  expect(groups).toMatchObject([{ pairs: [{ n: 20, leftOut: 2 }] }]);
});

it('takes the last checkpoint of short runs, one group for each sweep', () => {
  const runs = [...sweep('vision', 30), ...sweep('speech', 12)];
  expect(shapeOf(runs).sort()).toEqual([
    ['speech', 'models', 12],
    ['vision', 'models', 30],
  ]);
  expect(groupsOf(sweep('vision', 30))[0].pairs[0].verdict).toBe('agree');
});

it('does not mix data sets that share a folder and keys', () => {
  const pacs = sweep('all', 10, { dataset: 'PACS' });
  const vlcs = sweep('all', 20, { dataset: 'VLCS' }).slice(10);
  expect(shapeOf([...pacs, ...vlcs]).map(([name]) => name)).toEqual(['PACS', 'VLCS']);
});

it('brings a sweep that mixes percent and fractions onto one scale', () => {
  const [mixed] = groupsOf(sweep('s', 30, {}, (i) => (i % 2 ? 100 : 1)));
  expect(mixed.pairs[0].partial).toBeCloseTo(groupsOf(sweep('s', 30))[0].pairs[0].partial!, 9);
  expect(mixed.notes).toEqual([expect.stringContaining('percent')]);
});

it('counts a run that is scored on its OOD sets only at the end as one model', () => {
  const columns = simulate('end', SETS, { checkpoints: 12 });
  const atEnd = (value: number) => [...new Array(19).fill(null), value];
  const runs = columns.val_acc.map((score, i) =>
    makeRun(
      `run${i}`,
      { val_acc: new Array(20).fill(score), a_acc: atEnd(columns.a_acc[i]), b_acc: atEnd(columns.b_acc[i]) },
      { hparams: { lr: i } },
    ),
  );
  expect(shapeOf(runs)).toEqual([['logs', 'models', 12]]);
});

it('treats a young run as short of checkpoints, and keeps a young seed with its group', () => {
  const young = { checkpoints: 4, modifiedAt: NOW };
  const { groups, findings } = correlate(studyOf([simulatedRun('young', SETS, young)]), UNWATCHED);
  expect(groups).toMatchObject([{ across: 'checkpoints', provisional: true }]);
  expect(findings).toMatchObject([{ code: 'few-checkpoints', severity: 'info', provisional: true }]);

  const seeds = [
    simulatedRun('s0', SETS, { hparams: { lr: 1, seed: 0 } }),
    simulatedRun('s1', SETS, { hparams: { lr: 1, seed: 1 }, ...young }),
  ];
  expect(groupsOf(seeds)).toMatchObject([{ n: 80, notes: [expect.stringMatching(/Left out.*s1/)] }]);
});

it('gains no effective size from seeds that repeat their configuration exactly', () => {
  const once = simulatedTable('model', SETS, 40);
  const seeded = (seed) =>
    once.map((run, lr) => ({
      ...run,
      id: `lr${lr}-seed${seed}`,
      hparams: new Map(Object.entries({ lr, seed })),
    }));
  const [repeated] = groupsOf([0, 1, 2, 3, 4].flatMap(seeded));
  expect(repeated.n).toBe(200);
  expect(repeated.pairs[0].nEff).toBeLessThanOrEqual(40);
  expect(repeated.notes).toEqual([expect.stringContaining('seeds of 40 models')]);
});

it('names the sets that are left out for lack of the metric', () => {
  const scores = (pace) =>
    Array.from({ length: 20 }, (_, step) => 0.5 + 0.01 * step + 0.02 * Math.sin(pace * step));
  const run = makeRun('run', {
    val_acc: scores(1),
    fog_acc: scores(2),
    snow_acc: scores(3),
    ood_wiki_ppl: scores(4),
  });
  const study = makeStudy([run]);
  expect(correlate(study, UNWATCHED).groups).toMatchObject([{ pairs: [{ n: 20 }], notes: [] }]);
  expect(assumptionsOf(study).map(({ text }) => text)).toEqual([
    expect.stringMatching(/^ood_wiki has no acc/),
  ]);
});

it('obeys an explicit `across`', () => {
  const long = Array.from({ length: 9 }, (_, i) => simulatedRun(`run${i}`, SETS, { checkpoints: 12 }));
  expect(shapeOf(long, { across: 'models' })).toEqual([['logs', 'models', 9]]);
  const short = groupsOf(sweep('s', 10), { across: 'checkpoints' });
  expect(short.map(({ across }) => across)).toEqual(new Array(10).fill('checkpoints'));
});
