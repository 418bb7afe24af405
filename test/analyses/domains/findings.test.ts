import { describe, expect, it } from 'vitest';
import { UNWATCHED } from '../../../src/analyses/analysis';
import { allFindings } from '../../../src/analyses/registry';
import { makeRun, makeStudy } from '../../support/runs';
import { analyse, scored, seeds } from './support';

const SETS = 'sets: { snli: { classes: 3, size: 10000 }, sick: { classes: 3, size: 5000, majority: 0.57 } }';
const findings = (runs, yaml = SETS, options = {}) => analyse(runs, { yaml, ...options }).findings;
const codes = (runs, yaml = SETS) => findings(runs, yaml).map(({ code }) => code);
const trained = (snli, sick, hparams = {}) =>
  scored(`run${snli}`, { snli, sick }, { model: 'bert', trained_on: 'snli', ...hparams });

describe('at-chance', () => {
  // Two standard errors on 5,000 examples are 1.3 points at 1/3, and 1.4 points at 57%.
  it.each([
    [0.1, []],
    [0.325, ['at-chance']],
    [0.58, ['at-chance']],
    [0.59, []],
  ])('judges a score of %d', (sick, expected) => {
    expect(codes([trained(0.9, sick)])).toEqual(expected);
  });

  it('gives the numbers', () => {
    expect(findings([trained(0.9, 0.58)])[0]).toMatchObject({
      severity: 'warning',
      message:
        "bert, trained on snli: 58.0% on sick can't be told from guessing (chance 33.3%, majority class 57.0%).",
    });
  });

  it('is silent for a zero-shot run and for an unknown chance level, and only a note while training goes on', () => {
    const zeroShot = scored('base', { snli: 0.33, sick: 0.33 }, { baseline: 'zero-shot' });
    expect(codes([trained(0.9, 0.7), zeroShot])).toEqual([]);
    expect(codes([scored('run', { news: 0.9, law: 0.33 }, { trained_on: 'news' })], '')).toEqual([]);
    expect(findings([trained(0.33, 0.33)], SETS, { now: 1 })).toMatchObject([
      { severity: 'info', provisional: true },
    ]);
  });

  it('is said once when the agreement analysis sees it too', () => {
    const wave = (level, pace) => Array.from({ length: 20 }, (_, at) => level + 0.002 * Math.sin(at * pace));
    const run = makeRun('run', { val_acc: wave(0.9, 1), hans_acc: wave(0.5, 2), sick_acc: wave(0.7, 3) });
    const yaml = 'sets: { hans: { classes: 2 } }';
    expect(codes([run], yaml)).toEqual(['at-chance']);
    const all = allFindings(makeStudy([run], { yaml }), UNWATCHED);
    expect(all.filter(({ code }) => code === 'at-chance')).toHaveLength(1);
  });
});

describe('partial-input-explains-gain', () => {
  const baseline = (snli) => trained(snli, 0.57, { hypothesis_only: true });

  it('gives the share of the gain over guessing', () => {
    // (69 − 33.3) / (90 − 33.3) = 63%
    expect(findings([trained(0.9, 0.7), baseline(0.69)])).toMatchObject([
      {
        code: 'partial-input-explains-gain',
        message: expect.stringMatching(/69.0% on snli .* 90.0%, which is 63% of/),
      },
    ]);
  });

  it('is silent under half, at about half, and when seeds leave it open', () => {
    expect(codes([trained(0.9, 0.7), baseline(0.5)])).toEqual([]);
    expect(codes([trained(0.9, 0.7), baseline(0.62)])).toEqual([]);
    const noisy = seeds('b', { trained_on: 'snli', baseline: 'partial-input' }, [
      [0.55, 0.57],
      [0.8, 0.57],
    ]);
    expect(
      codes([
        ...seeds('a', { trained_on: 'snli' }, [
          [0.9, 0.7],
          [0.89, 0.71],
        ]),
        ...noisy,
      ]),
    ).toEqual([]);
  });

  it('reads a baseline that is logged as a key of the run', () => {
    const run = makeRun('run', { val_acc: [0.9], hans_acc: [0.7], hypothesis_only_acc: [0.69] });
    expect(codes([run], 'sets: { val: { classes: 3 } }')).toEqual(['partial-input-explains-gain']);
  });
});

describe('one-kind-of-shift', () => {
  const runs = [scored('run', { val: 0.9, blur: 0.8, noise: 0.7 })];

  it('warns when every OOD set is of one kind', () => {
    expect(findings(runs, "sets: { '{blur,noise}': { kind: corruption } }")).toMatchObject([
      {
        code: 'one-kind-of-shift',
        message: 'All the evidence is of one kind of shift, corruption: blur and noise.',
      },
    ]);
  });

  it.each([
    '',
    'sets: { blur: { kind: corruption } }',
    'sets: { blur: { kind: corruption }, noise: { kind: mine } }',
  ])('is silent with "%s"', (yaml) => expect(codes(runs, yaml)).toEqual([]));

  it('leaves a lone OOD set to single-ood', () => {
    expect(codes([scored('run', { val: 0.9, blur: 0.8 })], 'sets: { blur: { kind: corruption } }')).toEqual(
      [],
    );
  });
});
