import { expect, it } from 'vitest';
import { UNWATCHED } from '../../../src/analyses/analysis';
import { CORRELATE, WORTH } from '../../../src/analyses/correlate';
import { PAGE_QUERIES } from '../../../src/analyses/pageQueries';
import { chosenTable } from '../../../src/analyses/shared/pairs/tables';
import { seededRandom } from '../../bench/calibration/simulate';
import { makeRun, makeStudy } from '../../support/runs';
import { simulate, simulatedRun, simulatedTable, studyOf } from '../simulated';

const pageOf = (study, choices = {}): any[] =>
  PAGE_QUERIES.page({ study, task: UNWATCHED } as any, { view: 'agreement', choices });
const answerOf = (page) => page.find(({ kind }) => kind === 'answer').text;
const chartsOf = (page): any[] => page.find(({ name }) => name === 'partial-correlations').charts;
const ask = (analysis, method: string, study) => {
  const request = { study, task: UNWATCHED, params: {} };
  return analysis[method](analysis.compute(request), request);
};

/** Simulated: a, b and c share their noise, d opposes them for one model only, and e has its own. */
const models = () =>
  studyOf(
    Object.entries({ olmo: 0.8, opt: -0.8 }).map(([name, d]) =>
      simulatedRun(name, { a: 0.99, d, b: 0.99, e: 0, c: 0.7 }, { checkpoints: 150 }),
    ),
  );

it('leads with the flip of sign and the sets that move together, and says what that means', () => {
  const page = pageOf(models());
  expect(answerOf(page)).toMatch(
    /^At the same val score, [ab] and d move together for olmo \(\+0\.\d+\) but pull apart for opt \(−0\.\d+\), as do 2 more pairs; [abc], [abc] and [abc] move together .* 3 of 10 pairs differ/,
  );
  expect(page.find(({ kind }) => kind === 'paragraph').text).toMatch(
    /for olmo and [12]\d% .* a can stand in for b\.$/,
  );
});

it('draws each model and the pool in one order, with marks that follow the colour', () => {
  const charts = chartsOf(pageOf(models()));
  expect(charts.map(({ title }) => title)).toEqual(['Pooled', 'olmo', 'opt']);
  expect(new Set(charts.map(({ rows }) => rows.join())).size).toBe(1);
  expect([charts[0].columns[0], ...charts[0].rows].join('')).toMatch(/[abc]{3}/);

  const cellsOf = (chart) => chart.cells.flat().filter(Boolean);
  const marked = (mark) => charts.flatMap(cellsOf).filter((cell) => cell.mark === mark);
  expect(marked('no').map(({ value }) => value < -0.3)).toEqual([true, true, true]);
  expect(Math.min(...marked('yes').map(({ value }) => value))).toBeGreaterThan(0.8);
  const pooledFlips = cellsOf(charts[0]).filter(({ hint }) => hint[0].includes('change sign'));
  expect(pooledFlips.map(({ uncertain }) => uncertain)).toEqual([true, true, true]);
});

it('says that models are alike only where a difference would have shown', () => {
  const alike = (checkpoints) =>
    JSON.stringify(
      pageOf(studyOf(['x', 'y'].map((id) => simulatedRun(id, { a: 0.5, b: 0.5 }, { checkpoints })))),
    );
  expect(alike(15)).toContain("can't tell whether the links depend on the model");
  expect(alike(1000)).toContain('No pair differs between the 2 models');
});

it('states only the steps of the method that ran', () => {
  const alone = ask(CORRELATE, 'method', studyOf([simulatedRun('run', { a: 0.5, b: 0.5 })]));
  expect(alone).not.toMatch(/pooled|Cochran|Models were|leave out/);
  expect(ask(CORRELATE, 'method', models())).toContain('Cochran');
});

it('holds only what it shows of 200 sets, and any pair that is chosen', () => {
  const loadings = Object.fromEntries(Array.from({ length: 200 }, (_, i) => [`s${i}`, 0.5]));
  const page = pageOf(studyOf([simulatedRun('run', loadings, { checkpoints: 20 })]), {
    a: 's7_acc',
    b: 's133_acc',
  });
  const [map] = chartsOf(page);
  expect([map.rows[map.chosen[0]], map.columns[map.chosen[1]]].sort()).toEqual(['s133', 's7']);
  expect([...map.rows, ...map.columns]).toEqual(expect.arrayContaining(answerOf(page).match(/\bs\d+/g)));
  expect(page.some(({ text }) => text?.includes('ahead on s133 is ahead on s7'))).toBe(true);
  expect(JSON.stringify(page).length).toBeLessThan(150_000);
});

it('gives the overview a sample of many groups, and the page all of them', () => {
  const study = studyOf(
    Array.from({ length: 250 }, (_, at) => simulatedRun(`run${at}`, { a: 0.5, b: 0.5 }, { checkpoints: 10 })),
  );
  const { about, selection } = ask(CORRELATE, 'card', study);
  expect(about).toMatch(/^a sample: \d\d of 250 models/);
  expect(JSON.stringify(pageOf(study, selection))).toContain('the 250 models');
});

it('gives the overview a sample of a very large table, and all of it once it is chosen', () => {
  const loadings = Object.fromEntries(Array.from({ length: 64 }, (_, i) => [`s${i}`, 0.5]));
  const study = studyOf(simulatedTable('model', loadings, 2100));
  const { about, selection } = ask(CORRELATE, 'card', study);
  expect(about).toMatch(/, a sample of 500 models$/);
  expect(chosenTable({ study, task: UNWATCHED, params: selection })?.n).toBe(2100);
});

it('tells the sets worth running from those at chance, too noisy or repeated, and names a clearer metric', () => {
  const { normal } = seededRandom('sets that stand still');
  const { val_acc, ...moving } = simulate('worth', { ood_a: 0.995, ood_b: 0.995, ood_c: 0 });
  const flat = (level, noise) => val_acc.map(() => level + noise * normal());
  const run = makeRun('run', {
    ...{ val_acc, ...moving, ood_guess_acc: flat(0.25, 0.003), ood_jumpy_acc: flat(0.6, 0.02) },
    ood_jumpy_loss: val_acc.map((score) => 1 - score + 0.002 * normal()),
  });
  const json = ask(
    WORTH,
    'json',
    makeStudy([run], { yaml: 'version: 1\nsets: { ood_guess: { classes: 4 } }' }),
  );
  const { sets, summary } = JSON.parse(JSON.stringify(json).replaceAll('ood_', ''));
  expect(Object.fromEntries(sets.map(({ label, worth }) => [label, worth]))).toEqual({
    ...{ a: 'informative', b: 'repeats', c: 'informative' },
    ...{ guess: 'at-chance', jumpy: 'noisy' },
  });
  expect(summary).toMatch(
    /guess is at chance; jumpy moves less than its noise; b repeats a\. .*jumpy is clearer with loss/,
  );
});

it('calls no set too noisy that clearly moves with another', () => {
  const { normal } = seededRandom('shared jitter');
  const { val_acc } = simulate('shared', {});
  const shared = val_acc.map(() => 0.5 + 0.05 * normal());
  const [a_acc, b_acc] = [0, 1].map(() => shared.map((score) => score + 0.04 * normal()));
  const { sets, summary } = ask(WORTH, 'json', studyOf([makeRun('run', { val_acc, a_acc, b_acc })]));
  expect(summary).toMatch(/worth running.*scores on \w+ and \w+ jump between.*Other sets jump with them/);
  expect(sets.map(({ worth, signal }) => [worth, signal.ratio < 1])).toEqual([
    ['informative', true],
    ['informative', true],
  ]);
});
