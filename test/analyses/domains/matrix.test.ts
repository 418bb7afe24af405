import { describe, expect, it } from 'vitest';
import { UNWATCHED } from '../../../src/analyses/analysis';
import { DOMAINS } from '../../../src/analyses/domains';
import { StudyBuilder } from '../../../src/study/studyBuilder';
import { answerOf, blocksOf } from '../../support/analysis';
import { makeRun, makeStudy, NOW } from '../../support/runs';
import { analyse, cellsOf, documentOf, domainsOf, modelsOf, scored, seeds } from './support';

const close = (value) => expect.closeTo(value, 5);

describe('a model trained on each of two domains', () => {
  // The drops are the samples of test/stats/domains/seedMeans.test.ts, whose intervals come from SciPy.
  const runs = [
    ...seeds('a', { trained_on: 'snli' }, [
      [0.9, 0.599],
      [0.88, 0.596],
      [0.92, 0.59],
    ]),
    ...seeds('b', { trained_on: 'SICK', max_steps: 50 }, [
      [0.582, 0.8],
      [0.571, 0.8],
      [0.605, 0.81],
      [0.557, 0.79],
    ]),
    scored('base', { snli: 0.34, sick: 0.3 }, { baseline: 'zero-shot' }),
  ];
  const [model] = modelsOf(runs);

  it('has zero-shot, in-domain and cross-domain scores in one matrix', () => {
    expect(cellsOf(model)).toEqual({
      'null>snli': [34, null],
      'null>sick': [30, null],
      'snli>snli': [90, 0],
      'snli>sick': [59.5, 30.5],
      'sick>sick': [80, 0],
      'sick>snli': [57.875, 22.125],
    });
  });

  it("takes each seed's drop from its own in-domain score", () => {
    const cell = model.cells.find(({ row, name }) => row.trainedOn === 'snli' && name === 'sick');
    expect(cell).toMatchObject({
      drop: { ci: [close(24.722043), close(36.277957)], seeds: 3 },
      shortfall: close(20.5),
      baselines: { zeroShot: close(30) },
    });
  });

  it('tests the asymmetry', () => {
    expect(model.asymmetries).toMatchObject([
      { from: 'snli', to: 'sick', difference: close(8.375), p: close(0.012266), clear: true },
    ]);
    expect(answerOf(DOMAINS, makeStudy(runs))).toContain(
      'From snli to sick it drops 8.4 points more than the other way',
    );
  });

  it('draws the baselines as rows of the matrix', () => {
    const partial = scored('hypothesis-only', { snli: 0.66, sick: 0.5 }, { trained_on: 'snli' });
    const [chart] = blocksOf(DOMAINS, makeStudy([...runs, partial])).find(
      ({ kind }) => kind === 'figure',
    ).charts;
    expect(chart.columns).toEqual(['sick', 'snli']);
    expect(chart.rows.map((row, at) => [row, ...chart.cells[at].map(({ text }) => text)].join(' '))).toEqual([
      'zero-shot 30.0 34.0',
      'sick 80.0 57.9',
      'snli 59.5 90.0',
      'snli, hypothesis-only 50.0 66.0',
      'best guess 33.3 33.3',
    ]);
  });
});

describe('the training domain', () => {
  it.each([
    [
      'dataset, when it names a set',
      { snli: 0.9, sick: 0.6 },
      { dataset: 'sick' },
      { 'sick>sick': [60, 0], 'sick>snli': [90, -30] },
    ],
    [
      'a plain validation set',
      { val: 0.9, sick: 0.6 },
      { trained_on: 'snli' },
      { 'snli>snli': [90, 0], 'snli>sick': [60, 30] },
    ],
    ['the in-domain set alone', { val: 0.9, hans: 0.5 }, {}, { 'val>val': [90, 0], 'val>hans': [50, 40] }],
    [
      'a name that reads as a role',
      { source: 0.9, target: 0.5 },
      { trained_on: 'source' },
      { 'source>source': [90, 0], 'source>target': [50, 40] },
    ],
    [
      'several, averaged',
      { a1: 0.9, b1: 0.7, c1: 0.5 },
      { trained_on: '["b1","a1"]' },
      { 'a1+b1>a1': [90, null], 'a1+b1>b1': [70, null], 'a1+b1>c1': [50, 30] },
    ],
    ['one that was never tested', { sick: 0.6 }, { trained_on: 'mnli' }, { 'mnli>sick': [60, null] }],
  ])('may be %s', (_name, scores, hparams, expected) => {
    expect(cellsOf(modelsOf([scored('run', scores, hparams)])[0])).toEqual(expected);
  });

  it('may come from ood-lens.yaml, and names then tell the models apart', () => {
    const yaml = `domains:
  runs:
    - { match: '*-snli*', trained-on: snli }
    - { match: '*-sick', trained-on: sick }
    - { match: '*-base', baseline: zero-shot, model: bert }
    - { match: 'bert-*', model: bert }
    - { match: 'opt-*', model: opt }`;
    const ids = ['bert-snli', 'bert-sick', 'opt-snli', 'bert-base', 'bert-snli-hypothesis-only'];
    const models = modelsOf(
      ids.map((id, at) => scored(id, { snli: 0.9 - at / 10, sick: 0.6 })),
      { yaml },
    );
    expect(models.map((model) => [model.name, domainsOf(model)])).toEqual([
      ['bert', [null, 'sick', 'snli']],
      ['opt', ['snli']],
    ]);
    expect(models[0].cells.findLast(({ inDomain }) => inDomain)?.baselines.partialInput).toBeCloseTo(50);
  });

  it('never joins runs of unlike names when nothing else describes them', () => {
    const yaml =
      "domains: { runs: [{ match: '*snli', trained-on: snli }, { match: '*sick', trained-on: sick }] }";
    const runs = ['bert-snli', 'opt-sick', 'opt-snli'].map((id) => scored(id, { snli: 0.9, sick: 0.6 }));
    expect(modelsOf(runs, { yaml }).map(({ name, trained }) => [name, trained.length])).toEqual([
      ['bert', 1],
      ['opt', 2],
    ]);
  });

  it('is asked for when nothing tells, and a plain run claims nothing', () => {
    expect(documentOf([scored('run', { news: 0.9, law: 0.6 })]).reason).toMatch(/^Nothing says which domain/);
    expect(analyse([scored('run', { train: 0.9, val: 0.8 })])).toMatchObject({
      experiments: [],
      findings: [],
    });
  });
});

describe('models', () => {
  const both = (name, hparams) =>
    ['snli', 'sick'].map((domain) =>
      scored(`${name}-${domain}`, { snli: 0.9, sick: 0.6 }, { ...hparams, trained_on: domain }),
    );

  it('are split by a setting that varies within a domain', () => {
    const models = modelsOf([
      ...both('a', { model: 'bert', lr: 0.1 }),
      ...both('b', { model: 'bert', lr: 0.2 }),
    ]);
    expect(models.map(({ name, trained }) => [name, trained.length])).toEqual([
      ['bert, lr=0.1', 2],
      ['bert, lr=0.2', 2],
    ]);
  });

  it("never take another model's baseline", () => {
    const stray = scored('base', { snli: 0.3, sick: 0.3 }, { model: 'opt', baseline: 'zero-shot' });
    const [{ models, notes }] = analyse([...both('a', { model: 'bert' }), stray]).experiments;
    expect(domainsOf(models[0])).toEqual(['sick', 'snli']);
    expect(notes.join()).toContain('No one model fits the baseline base');
  });

  it('keep their domains apart when the settings pool them', () => {
    const [model] = modelsOf(both('a', { model: 'bert' }), { groupBy: ['model'] });
    expect(cellsOf(model)).toMatchObject({ 'snli>sick': [60, 30], 'sick>snli': [90, -30] });
  });
});

describe('scores', () => {
  const cells = (columns, options = {}) => cellsOf(modelsOf([makeRun('run', columns, options)])[0]);

  it('come from the last step that has both sets', () => {
    expect(cells({ val_acc: [0.7, 0.8, 0.9], ood_acc: [0.4, 0.5, null] })['val>ood']).toEqual([50, 30]);
  });

  it('are the last of each set when testing follows training', () => {
    expect(cells({ val_acc: [0.7, 0.8, null], ood_acc: [null, null, 0.5] })['val>ood']).toEqual([50, 30]);
  });

  it('do not fall back to an earlier step when a run diverges', () => {
    expect(cells({ val_acc: [0.8, NaN], ood_acc: [0.5, NaN] })).toEqual({});
  });

  it('drop when an error or a loss rises', () => {
    expect(cells({ val_err: [10], ood_err: [35] })['val>ood']).toEqual([35, 25]);
    expect(cells({ val_loss: [0.5], ood_loss: [1.25] })['val>ood']).toEqual([1.25, 0.75]);
  });

  it('are never subtracted across metrics', () => {
    const run = makeRun('run', { val_acc: [0.9], ood_f1: [0.5] });
    const [model] = modelsOf([run], { inDomain: ['val_acc'], ood: ['ood_f1'] });
    expect(model.cells[1]).toMatchObject({ drop: null, reason: 'It is scored by f1, and val by acc.' });
  });

  it('are brought to percent when runs or sets differ in scale', () => {
    const runs = seeds('a', { trained_on: 'snli' }, [
      [0.9, 0.6],
      [88, 62],
    ]);
    expect(cellsOf(modelsOf(runs)[0])['snli>sick']).toEqual([61, 28]);
    expect(cells({ val_acc: [0.9], ood_acc: [60] })['val>ood']).toEqual([60, 30]);
    const [{ notes }] = analyse([makeRun('run', { val_acc: [76], ood_acc: [0.8] })]).experiments;
    expect(notes.join()).toContain('ood_acc taken to be, though it never passes 1');
  });

  it('at step 0 are zero-shot only where the format says so', () => {
    const zeroShot = (format) => {
      const run = makeRun('run', { val_acc: [0.4, 0.9], ood_acc: [0.3, 0.5] }, { steps: [0, 9], format });
      return modelsOf([run])[0].cells[1].baselines.zeroShot;
    };
    expect([zeroShot('hf-trainer'), zeroShot('csv')]).toEqual([30, null]);
  });
});

it('summarises by kind of shift, the costliest first', () => {
  const yaml = 'sets: { blur: { kind: corruption }, noise: { kind: corruption }, sketch: { kind: natural } }';
  const run = scored('run', { val: 0.9, blur: 0.8, noise: 0.7, sketch: 0.4, other: 0.85 });
  expect(modelsOf([run], { yaml })[0].kinds).toMatchObject([
    { kind: 'natural', drop: { mean: close(50) } },
    { kind: 'corruption', sets: ['blur', 'noise'], drop: { mean: close(15) } },
    { kind: null, sets: ['other'] },
  ]);
});

it('keeps the result of an experiment whose runs have not changed', () => {
  const builder = new StudyBuilder();
  const kept = seeds('a', { trained_on: 'snli' }, [
    [0.9, 0.6],
    [0.8, 0.5],
  ]);
  const [before, after] = [0.5, 0.6].map((blur) =>
    DOMAINS.compute({
      study: builder.build([...kept, scored('other', { val: 0.9, blur })], [], NOW),
      params: {},
      task: UNWATCHED,
    }),
  );
  expect(after[0]).toBe(before[0]);
  expect(after[1]).not.toEqual(before[1]);
});
