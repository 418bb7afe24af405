import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { UNWATCHED } from '../../../src/analyses/analysis';
import { correlate } from '../../support/correlate';
import { makeModel, makeRun, makeStudy } from '../../support/runs';
import { simulate, simulatedRun, studyOf } from '../simulated';

const findingsOf = (runs, options?) => correlate(studyOf(runs, options), UNWATCHED).findings;
const codesOf = (runs) => findingsOf(runs).map(({ code }) => code);

it('is silent when the sets agree', () => {
  expect(codesOf([simulatedRun('run', { a: 0.9, b: 0.9, c: 0.9 })])).toEqual([]);
});

it('single-ood names the set and points at the roles', () => {
  expect(findingsOf([simulatedRun('run', { sketch: 0 })])).toMatchObject([
    {
      code: 'single-ood',
      severity: 'warning',
      message: expect.stringMatching(/^sketch is the only OOD set/),
      evidence: {
        keys: ['sketch_acc'],
        files: ['/logs/run/metrics.csv'],
        destination: { view: 'sets', selection: { run: 'run' } },
      },
    },
  ]);
});

it('single-ood is a note while only an unfamiliar name suggests the set', () => {
  const runs = [simulatedRun('run', { foo: 0 })];
  expect(correlate(makeStudy(runs), UNWATCHED).findings).toMatchObject([
    { code: 'single-ood', severity: 'info', message: expect.stringMatching(/^foo_acc may be an OOD set/) },
  ]);
  expect(correlate(makeStudy(runs, { ood: ['foo_acc'] }), UNWATCHED).findings).toMatchObject([
    { code: 'single-ood', severity: 'warning' },
  ]);
});

it('no-in-domain says what is controlled for in its place', () => {
  const { a_acc, b_acc } = simulate('run', { a: 0, b: 0 });
  const study = makeStudy([makeRun('run', { a_acc, b_acc })], { ood: ['a_acc', 'b_acc'] });
  const { groups, findings } = correlate(study, UNWATCHED);
  expect(findings.find(({ code }) => code === 'no-in-domain')?.message).toContain(
    'the step is controlled for',
  );
  expect(groups[0].summary).toMatch(/^As logged, .* At the same stage of training \(no in-domain set\)/);
  expect(groups[0].pairs[0].raw).toBeGreaterThan(0.9);
  expect(Math.abs(groups[0].pairs[0].partial!)).toBeLessThan(0.3);
});

it('no-in-domain still gives the raw correlation of a table with two sets', () => {
  const { a_acc, b_acc } = simulate('run', { a: 0, b: 0 });
  const models = a_acc.map((score, row) => makeModel(`net${row}`, { a_acc: score, b_acc: b_acc[row] }));
  const { groups, findings } = correlate(makeStudy(models, { ood: ['a_acc', 'b_acc'] }), UNWATCHED);
  expect(findings).toMatchObject([
    {
      code: 'no-in-domain',
      severity: 'info',
      message: expect.stringMatching(/^As logged, a and b agree 9\d% of the time on which of two models/),
    },
  ]);
  expect(groups[0].pairs).toMatchObject([
    { carryOver: null, partial: null, reason: expect.stringContaining('in-domain') },
  ]);
  expect(groups[0].pairs[0].raw).toBeGreaterThan(0.9);
});

it('no-carry-over informs of sets that agree, but not enough for one to speak for the other', () => {
  expect(findingsOf([simulatedRun('run', { a: 0.7, b: 0.7 }, { checkpoints: 300 })])).toMatchObject([
    {
      code: 'no-carry-over',
      severity: 'info',
      message: expect.stringMatching(/^A lead on a holds on b only 6\d% of the time/),
    },
  ]);
});

it('ood-unrelated and explained-by-in-domain describe sets that only follow the in-domain score', () => {
  expect(codesOf([simulatedRun('run', { a: 0, b: 0 }, { checkpoints: 400 })])).toEqual([
    'ood-unrelated',
    'explained-by-in-domain',
  ]);
});

it('few-checkpoints informs of a run with no verdict, or with wide intervals', () => {
  const severityAt = (checkpoints) =>
    findingsOf([simulatedRun('run', { a: 0, b: 0 }, { checkpoints })]).find(
      ({ code }) => code === 'few-checkpoints',
    )?.severity;
  expect([5, 10, 200].map(severityAt)).toEqual(['info', 'info', undefined]);
});

it('a conflict is no warning where the direction of a set is unknown', () => {
  const { val_acc, a_acc, b_acc } = simulate('apart', { a: 0.9, b: -0.9 });
  const flat = b_acc.map((score, at) => score - 0.8 * val_acc[at] + 5);
  const conflictOf = (key) =>
    findingsOf([makeRun('run', { val_acc, a_acc, [key]: flat })]).find(({ code }) => code === 'ood-conflict');
  expect([conflictOf('b_bleu').severity, conflictOf('b_zork').severity]).toEqual(['warning', 'info']);
});

it('fragile gives the correlation with and without the point', () => {
  const columns = simulate('spike', { a: 0, b: 0 });
  for (const key of ['a_acc', 'b_acc']) columns[key][40] -= 0.2;
  const { message } = findingsOf([makeRun('run', columns)]).find(({ code }) => code === 'fragile')!;
  const deleted = Object.entries(columns).map(([key, values]) => [key, values.toSpliced(40, 1)]);
  const [{ pairs }] = correlate(studyOf([makeRun('run', Object.fromEntries(deleted))]), UNWATCHED).groups;
  expect(message).toMatch(/^Without step 41 the partial correlation of a and b goes from \+0\.[789]\d/);
  expect(Number(/to (\S+)\.$/.exec(message)![1].replace('−', '-'))).toBeCloseTo(pairs[0].partial, 1);
});

describe('at-chance', () => {
  const around = (level: number) => Array.from({ length: 80 }, (_, i) => level + 0.004 * Math.sin(i * i));
  const atChance = (scores: Record<string, number[]>, options) =>
    findingsOf([makeRun('run', { ...simulate('run', { a: 0.9, b: 0.9 }), ...scores }, options)]).find(
      ({ code }) => code === 'at-chance',
    );
  const tenClasses = { hparams: { 'model.num_classes': 10 } };

  it('fires on a chance level from hyperparameters or from facts about the set', () => {
    expect(atChance({ hard_acc: around(0.1) }, tenClasses)?.message).toMatch(
      /^hard \(10\.\d% right, chance 10\.0%\)/,
    );
    expect(atChance({ hard_error: around(0.9) }, tenClasses)).toBeDefined();
    const hints = { sets: new Map([['hard', { chance: 0.5 }]]) };
    expect(atChance({ hard_acc: around(0.5).map((score) => 100 * score) }, { hints })).toBeDefined();
  });

  it('fires under a known majority class, but not on a set of one class', () => {
    const hints = (majority) => ({ hints: { sets: new Map([['hard', { chance: 0.5, majority }]]) } });
    expect(atChance({ hard_acc: around(0.58) }, hints(0.62))?.message).toContain('majority class 62.0%');
    expect(atChance({ hard_acc: around(0.7) }, hints(0.62))).toBeUndefined();
    expect(atChance({ hard_acc: around(0.58) }, hints(1))).toBeUndefined();
  });

  it('is silent with no known chance level, far from it, or on another metric', () => {
    expect(atChance({ hard_acc: around(0.5) }, {})).toBeUndefined();
    expect(atChance({ hard_acc: around(0.15) }, tenClasses)).toBeUndefined();
    expect(atChance({ hard_acc: around(0.02) }, tenClasses)).toBeUndefined();
    expect(atChance({ hard_f1: around(0.1) }, tenClasses)).toBeUndefined();
  });
});

describe('folding', () => {
  it('makes one warning of the 225 conflicts among 30 sets', () => {
    const loadings = Object.fromEntries(
      Array.from({ length: 30 }, (_, i) => [`s${i}`, i % 2 ? 0.95 : -0.95]),
    );
    const warnings = findingsOf([simulatedRun('run', loadings)]).filter(
      ({ severity }) => severity === 'warning',
    );
    expect(warnings).toMatchObject([{ code: 'ood-conflict', message: expect.stringContaining('224') }]);
    expect(warnings[0].message.length).toBeLessThan(250);
  });

  it('makes one finding of 50 groups, and keeps them all as evidence', () => {
    const runs = Array.from({ length: 50 }, (_, i) => simulatedRun(`run${i}`, { a: 0 }, { checkpoints: 10 }));
    const findings = findingsOf(runs);
    expect(findings).toMatchObject([{ message: expect.stringContaining('49 other models') }]);
    expect(findings[0].evidence.groups).toHaveLength(50);
  });

  it('does not warn of a conflict that chance made in one of many groups', () => {
    const runs = Array.from({ length: 150 }, (_, i) => simulatedRun(`run${i}`, { a: 0, b: 0 }));
    expect(findingsOf(runs).find(({ code }) => code === 'ood-conflict')).toMatchObject({
      severity: 'info',
      message: expect.stringContaining('among 150 models chance alone'),
    });
  });
});

it.each([
  ...[
    'single-ood',
    'no-in-domain',
    'few-checkpoints',
    'ood-conflict',
    'no-carry-over',
    'ood-unrelated',
    'explained-by-in-domain',
  ],
  ...[
    'sign-flips-across-models',
    'fragile',
    'at-chance',
    'claim-contradicted',
    'claim-unsupported',
    'claim-unresolved',
  ],
])('the manual has a heading for %s', (code) => {
  const manual = readFileSync(new URL('../../../docs/findings.md', import.meta.url), 'utf8');
  expect(manual).toMatch(new RegExp(`^#+ ${code}$`, 'm'));
});
