import { describe, expect, it } from 'vitest';
import { UNWATCHED } from '../../../src/analyses/analysis';
import { correlate } from '../../support/correlate';
import { pairFigure } from '../../../src/analyses/correlate/figures';
import { pairsJson } from '../../../src/analyses/correlate/records';
import { allTables, chosenTable } from '../../../src/analyses/shared/pairs/tables';
import { StudyBuilder } from '../../../src/study/studyBuilder';
import { makeRun, makeStudy, NOW } from '../../support/runs';
import { simulate, simulatedRun, simulatedTable, studyOf } from '../simulated';

const SPLIT = { blur: 0.9, fog: 0.9, sketch: -0.9 };
const analyseRun = (study): any =>
  pairsJson(chosenTable({ study, params: { run: study.runs[0].id }, task: UNWATCHED })!);
const groupsOf = (runs, options?) => correlate(studyOf(runs, options), UNWATCHED).groups;
const groupOf = (columns, options?) => groupsOf([makeRun('run', columns)], options)[0];

describe('verdicts', () => {
  it('finds the simulated links behind raw correlations that are all high', () => {
    const group = groupOf(simulate('split', SPLIT));
    expect(group.pairs.map(({ a, b, verdict }) => [a, b, verdict])).toEqual([
      ['blur_acc', 'fog_acc', 'agree'],
      ['blur_acc', 'sketch_acc', 'conflict'],
      ['fog_acc', 'sketch_acc', 'conflict'],
    ]);
    for (const { raw, partial } of group.pairs) {
      expect(raw).toBeGreaterThan(0.95);
      expect(Math.abs(Math.abs(partial!) - 0.81)).toBeLessThan(0.12);
    }
  });

  it('names stand-ins, the smallest cover and an order with like sets side by side', () => {
    const split = groupOf(simulate('sets', { a: 0.98, b: -0.98, c: 0.98, d: -0.98 }));
    expect(split.sets.map(({ label }) => label).join('')).toMatch(/^((ac|ca)(bd|db)|(bd|db)(ac|ca))$/);
    expect(split.sets.map(({ standsIn }) => standsIn)).toEqual(['no', 'no', 'no', 'no']);
    expect(split.cover).toEqual(['a_acc', 'b_acc']);

    const alike = groupOf(simulate('sets', { a: 0.98, b: 0.98, c: 0.98 }));
    expect(alike.sets.map(({ standsIn }) => standsIn)).toEqual(['yes', 'yes', 'yes']);
    expect(alike.cover).toHaveLength(1);
  });

  it('lets no set stand in at a partial correlation of 0.6, where three conclusions in ten are wrong', () => {
    const group = groupOf(simulate('middling', { a: 0.775, b: 0.775 }, { checkpoints: 1000 }));
    expect(group.pairs[0]).toMatchObject({ verdict: 'agree', carryOver: { answer: 'no' } });
    expect(group.cover).toHaveLength(2);
  });

  it('lets no set stand in on a link that is certain but weak', () => {
    const group = groupOf(simulate('weak', { a: 0.45, b: 0.45 }, { checkpoints: 3000 }));
    expect(group.pairs[0]).toMatchObject({ verdict: 'agree', reason: expect.stringContaining('weak') });
    expect(group.sets.map(({ standsIn }) => standsIn)).toEqual(['no', 'no']);
    expect(group.cover).toHaveLength(2);
  });

  it('gives a reason wherever the interval excludes zero and the verdict does not follow', () => {
    const loadings = Object.fromEntries(Array.from({ length: 25 }, (_, i) => [`s${i}`, 0.3]));
    const overruled = groupOf(simulate('many', loadings)).pairs.filter(
      ({ ci, verdict }) => ci![0] * ci![1] > 0 && verdict === 'inconclusive',
    );
    expect(overruled.length).toBeGreaterThan(0);
    for (const { reason } of overruled) expect(reason).toContain('among 300 pairs');
  });

  it('pools seeds into a narrower interval, and can still show one alone', () => {
    const runs = [0, 1, 2].map((seed) => simulatedRun(`s${seed}`, SPLIT, { hparams: { lr: 0.1, seed } }));
    const study = studyOf(runs);
    const { groups } = correlate(study, UNWATCHED);
    const alone = analyseRun(study);
    const width = ({ pairs: [{ ci }] }) => ci[1] - ci[0];
    expect(groups).toMatchObject([{ runs: ['s0', 's1', 's2'], n: 240 }]);
    expect(alone).toMatchObject({ name: 's0', n: 80 });
    expect(width(groups[0])).toBeLessThan(width(alone));
  });

  it('controls for the mean of several in-domain keys, on whatever scale each is logged', () => {
    const { val_acc: mean, ...sets } = simulate('mean', SPLIT);
    const wobble = (i: number) => 0.02 * Math.sin(i);
    const two = groupOf({
      val1_acc: mean.map((score, i) => score + wobble(i)),
      val2_error: mean.map((score, i) => 100 * (1 - score + wobble(i))),
      ...sets,
    });
    expect(two.pairs[0].partial).toBeCloseTo(groupOf({ val_acc: mean, ...sets }).pairs[0].partial!, 9);
  });

  it('names the checkpoint that a correlation hangs on', () => {
    const columns = simulate('spike', { a: 0, b: 0 });
    columns.a_acc[40] -= 0.2;
    columns.b_acc[40] -= 0.2;
    expect(groupOf(columns).pairs[0].fragile).toMatch(/^Without step 41 the partial correlation is/);
  });
});

describe('gaps in the data', () => {
  it('leaves a checkpoint out only of the pairs that lack it, and says so', () => {
    const columns = simulate('gaps', SPLIT);
    const sparse = columns.sketch_acc.map((score, i) => (i === 0 ? NaN : i % 2 ? null : score));
    const group = groupOf({ ...columns, sketch_acc: sparse });
    expect(group.pairs.map(({ n, leftOut }) => [n, leftOut])).toEqual([
      [80, 0],
      [39, 41],
      [39, 41],
    ]);
    expect(group.pairs[0].partial).toBe(groupOf(columns).pairs[0].partial);
    expect(group.notes).toEqual(['2 pairs leave out 41 of 80 checkpoints, for lack of a usable score.']);
  });

  it('never pairs values from different steps', () => {
    const { val_acc, ...sets } = simulate('apart', SPLIT);
    const every = (values, parity) => values.map((value, i) => (i % 2 === parity ? value : null));
    const group = groupOf({
      val_acc: every(val_acc, 0),
      a: every(sets.blur_acc, 1),
      b: every(sets.fog_acc, 1),
    });
    expect(group.pairs[0]).toMatchObject({ partial: null, n: 0, verdict: 'undefined' });
    expect(group.summary).toContain('never interpolated');
  });

  it('explains a constant series and a short run, while the rest still shows', () => {
    const flat = makeRun('flat', { ...simulate('flat', SPLIT), sketch_acc: new Array(80).fill(0.25) });
    const groups = groupsOf([
      flat,
      simulatedRun('short', SPLIT, { checkpoints: 3 }),
      simulatedRun('good', SPLIT),
    ]);
    const of = (id) => groups.find(({ runs }) => runs.includes(id))!;
    expect(of('flat').pairs.map(({ verdict }) => verdict)).toEqual(['agree', 'undefined', 'undefined']);
    expect(of('flat').pairs[1].reason).toBe('sketch is constant, so there is nothing to correlate.');
    expect(of('short').summary).toMatch(/^Too few checkpoints for a verdict: 3\b/);
    expect(of('good').pairs[0].verdict).toBe('agree');
  });

  it('says that a constant in-domain score controls for nothing', () => {
    const group = groupOf({ ...simulate('flat', SPLIT), val_acc: new Array(80).fill(1) });
    expect(group.pairs[0].partial).toBeCloseTo(group.pairs[0].raw!, 9);
    expect(group.notes[0]).toContain('in-domain score is constant');
  });

  it('gives no group and no finding for an ordinary run', () => {
    const { val_acc, a_acc } = simulate('plain', { a: 0 });
    const study = makeStudy([makeRun('plain', { train_acc: a_acc, val_acc })]);
    expect(correlate(study, UNWATCHED)).toMatchObject({ groups: [], findings: [] });
    expect(analyseRun(study).summary).toContain('no OOD set');
  });
});

it('redoes only the run that grew', () => {
  const builder = new StudyBuilder({ inDomain: ['val_acc'], ood: ['blur_acc', 'fog_acc'] });
  const seed = (id, options = {}) =>
    simulatedRun(id, SPLIT, { hparams: { lr: 1, seed: Number(id[1]) }, ...options });
  const still = [simulatedRun('other', SPLIT, { hparams: { lr: 2, seed: 0 } }), seed('s0')];
  const tablesWith = (last) => {
    const tables = allTables(builder.build([...still, last], [], NOW), UNWATCHED);
    return tables.toSorted((a, b) => a.runs.length - b.runs.length);
  };
  const [first, second] = [seed('s1'), seed('s1', { checkpoints: 81, modifiedAt: NOW })].map(tablesWith);
  expect(second[0]).toBe(first[0]);
  expect(second[1].fits[0]).toBe(first[1].fits[0]);
  expect([second[1].n, second[1].provisional]).toEqual([161, true]);
});

it('gives how often two sets order two points alike as logged, with errors turned over', () => {
  // Of the 28 pairs of rows, only the two that were swapped are out of order.
  const a_acc = [1, 2, 3, 4, 5, 6, 7, 8].map((rank) => rank / 10);
  const b_error = [2, 1, 3, 4, 5, 6, 8, 7].map((rank) => 1 - rank / 10);
  expect(groupOf({ val_acc: a_acc.map(Math.sin), a_acc, b_error }).pairs[0].asLogged).toBeCloseTo(
    26 / 28,
    12,
  );
});

describe('the picture behind a pair', () => {
  const chartsOf = (run): any[] => {
    const [table] = allTables(studyOf([run]), UNWATCHED);
    return pairFigure(table, table.pairs[0]).charts.map((chart: any) => ({ ...chart, ...chart.series[0] }));
  };

  it('draws rates in percent however they were logged, and leads with better upwards', () => {
    const { val_acc, a_acc, b_acc } = simulate('detail', { a: 0.9, b: 0.9 });
    const errors = b_acc.map((score) => 100 * (1 - score));
    const [a, b, leads] = chartsOf(makeRun('run', { val_acc, a_acc, b_error: errors }));
    expect(b.points[5]).toMatchObject({ label: 'step 6', x: 100 * val_acc[5], y: errors[5] });
    expect([a.xTitle, a.yTitle, b.yTitle]).toEqual(['acc on val (%)', 'acc on a (%)', 'error on b (%)']);
    const curveAt = ({ line }) => line.find(({ x }) => x === 100 * val_acc[5]).y;
    expect(leads.points[5].x).toBeCloseTo(100 * a_acc[5] - curveAt(a), 9);
    expect(leads.points[5].y).toBeCloseTo(curveAt(b) - errors[5], 9);
  });

  it('thins a long run', () => {
    const [{ points }] = chartsOf(simulatedRun('long', { a: 0.9, b: 0.9 }, { checkpoints: 5000 }));
    expect([points.length, points.at(-1).label]).toEqual([2000, 'step 5000']);
  });
});

it('goes on from the pair at which a table of models was interrupted', () => {
  const runs = simulatedTable('table', { a: 0.9, b: 0.9, c: -0.9, d: 0.2 }, 40);
  const study = studyOf(runs);
  let calls = 0;
  // It allows one of the six pairs at a time.
  const impatient = {
    progress() {
      if (calls++ % 2 === 1) throw new Error('stale');
    },
  };
  for (let pair = 1; pair < 6; pair++) expect(() => allTables(study, impatient)).toThrow('stale');
  const jsonOf = (tables) => tables.map((table) => pairsJson(table));
  expect(jsonOf(allTables(study, impatient))).toEqual(jsonOf(allTables(studyOf(runs), UNWATCHED)));
});
