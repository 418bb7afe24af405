import { describe, expect, it } from 'vitest';
import { UNWATCHED } from '../../../src/analyses/analysis';
import { correlate } from '../../support/correlate';
import { mean } from '../../../src/stats/vectors';
import { seededRandom, simulateRun } from '../../bench/calibration/simulate';
import { makeModel, makeRun, makeStudy } from '../../support/runs';
import { simulate, simulatedRun, studyOf } from '../simulated';

/** Sheppard's formula for normal noise. */
const chanceAt = (rho) => 0.5 + Math.asin(rho) / Math.PI;
const groupsIn = (study) => correlate(study, UNWATCHED).groups;
const groupOf = (columns, options?) => groupsIn(studyOf([makeRun('run', columns)], options))[0];

describe('the answer', () => {
  const columns = simulate('answer', { a: 0.99, b: 0.98, c: 0.3, d: 0.83 }, { checkpoints: 300 });

  it('is yes, no or unknown, with the true chance in its interval and what would settle an unknown', () => {
    const [ab, ac, ad] = groupOf(columns).pairs.map(({ carryOver }) => carryOver!);
    expect([ab.answer, ac.answer, ad.answer]).toEqual(['yes', 'no', 'unknown']);
    [
      [ab, 0.99 * 0.98],
      [ac, 0.99 * 0.3],
      [ad, 0.99 * 0.83],
    ].forEach(([{ ci }, rho]: any) => {
      expect(ci[0]).toBeLessThan(chanceAt(rho));
      expect(ci[1]).toBeGreaterThan(chanceAt(rho));
    });
    expect([ab.toSettle, ad.toSettle?.advice]).toEqual([undefined, expect.stringMatching(/seeds|unlikely/)]);
  });

  it('follows the bar of a flag or the study file, and so does the cover', () => {
    expect(groupOf(columns).cover).toEqual(['a_acc', 'c_acc', 'd_acc']);
    expect(groupOf(columns, { bar: 0.7 }).cover).toEqual(['a_acc', 'c_acc']);
    expect(groupOf(columns, { yaml: 'version: 1\nanalysis: { bar: 0.98 }' }).cover).toHaveLength(4);
  });

  it('says what is controlled for, and with no in-domain set how the sets agree as logged', () => {
    const { val_acc, ...sets } = columns;
    const summaries = [
      groupOf(columns),
      groupOf({ ...sets, val_acc: val_acc.map(() => 1) }),
      groupOf(columns, { control: 'step' }),
      groupsIn(makeStudy([makeRun('run', sets)], { ood: Object.keys(sets) }))[0],
      groupsIn(makeStudy([makeRun('run', sets)], { ood: Object.keys(sets), control: 'step' }))[0],
    ].map(({ summary }) => summary);
    expect(summaries[1]).toMatch(/^With nothing controlled for \(val is constant\)/);
    expect(summaries[3]).toMatch(
      /^As logged, two sets typically agree 9\d% of the time on which of two checkpoints is better, .*\. At the same mean score on the other sets/,
    );
    expect([summaries[0], summaries[2], summaries[4]]).toEqual(
      [/^At the same val score/, /stage of training, /, /stage of training \(no in-domain set\)/].map(
        (words) => expect.stringMatching(words),
      ),
    );
  });

  it('names an in-domain set that is only assumed', () => {
    const { val_acc: imagenet, a_acc, b_acc } = columns;
    const run = makeRun('run', { imagenet_acc: imagenet, imagenet_r_acc: a_acc, imagenet_sketch_acc: b_acc });
    expect(groupsIn(makeStudy([run]))[0].summary).toMatch(
      /^At the same imagenet score \(assumed in-domain\)/,
    );
  });
});

describe.each(['checkpoints', 'models'] as const)('controlled for the general level across %s', (across) => {
  function pairsOf(loadings, seed) {
    const sets = simulate(`level ${seed}`, loadings, { checkpoints: 120 });
    delete sets.val_acc;
    const rows = [...Array(120).keys()].map((row) =>
      makeModel(
        `net${row}`,
        Object.fromEntries(Object.entries(sets).map(([key, values]) => [key, values[row]])),
      ),
    );
    const runs = across === 'models' ? rows : [makeRun('run', sets)];
    return groupsIn(makeStudy(runs, { ood: Object.keys(sets), control: 'level' }))[0].pairs;
  }

  it.each([3, 4, 8, 20])(
    '%i unrelated sets stay at a coin, though the noise of the level correlates them',
    (sets) => {
      const loadings = Object.fromEntries([...'abcdefghijklmnopqrst'.slice(0, sets)].map((set) => [set, 0]));
      const pairs = [...Array(sets > 4 ? 1 : 6).keys()].flatMap((seed) => pairsOf(loadings, seed));
      expect(mean(pairs.map(({ partial }) => partial!))).toBeGreaterThan(0.6 / (sets - 1));
      expect(Math.abs(mean(pairs.map(({ carryOver }) => carryOver!.chance)) - 0.5)).toBeLessThan(0.025);
      expect(mean(pairs.map(({ verdict }) => Number(verdict === 'agree')))).toBeLessThan(0.06);
    },
  );

  it('a pair that is truly linked is found', () => {
    const [pair] = pairsOf({ a: 0.99, b: 0.99, c: 0, d: 0, e: 0, f: 0 }, 0);
    expect(pair).toMatchObject({ verdict: 'agree', carryOver: { answer: 'yes' } });
  });
});

describe('what must not drive a result', () => {
  const columns = simulate('drive', { a: 0.8, b: -0.8 }, { checkpoints: 30 });
  const clean = groupOf(columns).pairs[0];

  it('untrained checkpoints are left out and counted, and the plain figure stays', () => {
    const start = (level, swing) => Array.from({ length: 10 }, (_, i) => level + swing * Math.sin(i));
    const { pairs, notes } = groupOf({
      val_acc: [...start(0.001, 0), ...columns.val_acc],
      a_acc: [...start(0.25, 0.05), ...columns.a_acc],
      b_acc: [...start(0.25, 0.05), ...columns.b_acc],
    });
    expect(pairs[0].carryOver?.chance).toBeCloseTo(clean.carryOver!.chance, 6);
    expect(pairs[0]).toMatchObject({ n: 40, fragile: expect.stringContaining('untrained') });
    expect(pairs[0].partial).toBeGreaterThan(0.5);
    expect(notes).toEqual([expect.stringContaining('10 untrained checkpoints (up to step 10)')]);
  });

  it('a spike of a million is named', () => {
    const { pairs, notes } = groupOf({
      ...columns,
      a_acc: columns.a_acc.with(15, -1e6),
      b_acc: columns.b_acc.with(15, -2e6),
    });
    expect(Math.abs(pairs[0].carryOver!.chance - clean.carryOver!.chance)).toBeLessThan(0.05);
    expect(pairs[0]).toMatchObject({ verdict: 'inconclusive', fragile: expect.stringContaining('step 16') });
    expect(notes.join()).toContain('step 16');
  });

  it('copies of a run or a set count once', () => {
    const runs = [0, 1, 2].map((seed) =>
      makeRun(`s${seed}`, { ...columns, c_acc: columns.a_acc }, { hparams: { lr: 0.1, seed } }),
    );
    const [{ pairs, notes, cover }] = groupsIn(studyOf(runs));
    expect(pairs.map(({ carryOver }) => carryOver)).toEqual([clean.carryOver, null, null]);
    expect(notes).toEqual([
      expect.stringMatching(/^s1 and s2 are exact copies of s0/),
      expect.stringMatching(/^c is an exact copy of a/),
    ]);
    expect(cover).toEqual(['a_acc', 'b_acc']);
  });

  it('a stated size bounds the allowance for a noisy in-domain score', () => {
    const { x, a, b } = simulateRun({ n: 2000, idNoise: 0.015 }, seededRandom('size'));
    const verdictAt = (size) =>
      groupOf({ val_acc: x, a_acc: a, b_acc: b }, { yaml: `version: 1\nsets: { val: { size: ${size} } }` })
        .pairs[0].verdict;
    expect([500, 1e8].map(verdictAt)).toEqual(['inconclusive', 'agree']);
  });
});

describe('pooled over models', () => {
  const poolOf = (loadings: number[], checkpoints: number, draw = 0) => {
    const runs = loadings.map((b, at) => simulatedRun(`draw${draw}-size${at}`, { a: 1, b }, { checkpoints }));
    const { groups, pooled } = correlate(studyOf(runs));
    return { alone: groups.map(({ pairs }) => pairs[0].carryOver.answer), pooled: pooled[0].pairs[0] };
  };

  it('seven short runs mostly give one answer where about half alone give none', () => {
    const draws = Array.from({ length: 20 }, (_, draw) => poolOf(Array(7).fill(0.5), 12, draw));
    const share = (answers, wanted) => mean(answers.map((answer) => Number(answer === wanted)));
    expect(
      share(
        draws.flatMap(({ alone }) => alone),
        'unknown',
      ),
    ).toBeGreaterThan(0.4);
    expect(
      share(
        draws.map(({ pooled }) => pooled.carryOver.answer),
        'no',
      ),
    ).toBeGreaterThan(0.7);
  });

  it('says how far they differ, and gives no yes that one model contradicts', () => {
    const { pooled } = poolOf([...Array(11).fill(0.99), 0], 100);
    expect(pooled.carryOver).toMatchObject({
      answer: 'unknown',
      toSettle: { advice: expect.stringContaining('depends on the model') },
    });
    expect(pooled.spread).toBeGreaterThan(0.03);
    expect(pooled.range).toEqual([expect.closeTo(0.5, 0.7), expect.closeTo(chanceAt(0.99), 1)]);
  });
});

it('tells a set that only jitters, or that is too small for its movement, from one that moves', () => {
  const { normal } = seededRandom('worth');
  const columns = simulate('worth', { a: 0, b: 0 });
  const { sets } = groupOf(
    { ...columns, c_acc: columns.a_acc.map(() => 0.4 + 0.01 * normal()) },
    { yaml: 'version: 1\nsets: { b: { size: 10 } }' },
  );
  const worths = Object.fromEntries(sets.map(({ label, signal }) => [label, signal?.worth]));
  expect(worths).toEqual({ a: 'informative', b: 'noisy', c: 'noisy' });
});
