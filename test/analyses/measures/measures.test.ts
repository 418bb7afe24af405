import { describe, expect, it } from 'vitest';
import { UNWATCHED } from '../../../src/analyses/analysis';
import { MEASURES } from '../../../src/analyses/measures';
import { rankingOf } from '../../../src/analyses/measures/ranking';
import { sweepsOf } from '../../../src/analyses/measures/sweep';
import { seededRandom } from '../../bench/calibration/simulate';
import { jsonOf } from '../../support/analysis';
import { makeRun, makeStudy, NOW } from '../../support/runs';
import { accuracies, scoreOf, simulatedSweep } from './simulated';

const sweep = (more, shape = {}) =>
  simulatedSweep(
    'sweep',
    (traits) => ({ ...accuracies(traits), sharpness: traits.a, ...more(traits) }),
    shape,
  );
const modelsIn = (study) => rankingOf(sweepsOf(study)[0], {}, UNWATCHED).models!;
const analyse = (runs, options = {}, yaml?) => jsonOf(MEASURES, makeStudy(runs, { yaml }), options);

describe('measures', () => {
  it.each([
    ['NaN', () => NaN, /NaN or infinite for 108 of 108/],
    ['mostly infinite', ({ row, a }) => (row % 2 ? Infinity : a), /NaN or infinite for 54 of 108/],
    ['constant', () => 3, /constant/],
    ['heavily tied', ({ row }) => Number(row < 5), /95% of the models share one value/],
  ])('gives a reason and no rank to one that is %s', (_, value, reason) => {
    const score = scoreOf(
      analyse(sweep((traits) => ({ 'measure/x': value(traits) }))),
      'gap/iid',
      'measure/x',
    );
    expect(score).toMatchObject({ rank: null, tau: null, psi: null, cmi: null, signError: { mean: null } });
    expect(score.reason).toMatch(reason);
  });

  it('scores one with a few gaps on the other models, and says so', () => {
    const result = analyse(sweep(({ row, a }) => ({ sharpness: row < 4 ? NaN : a })));
    expect(scoreOf(result, 'gap/iid', 'sharpness')).toMatchObject({ n: 104, rank: 1 });
    expect(result.measures[0].note).toContain('4 of 108');
  });

  it("never ranks one that uses the target's labels, or repeats a part of it", () => {
    const runs = sweep(({ a, row }) => ({
      val_ece: a,
      'measure/sketch_entropy': a,
      train_acc: 0.95 + row / 5000,
      'measure/fit': 100 * (0.05 - row / 5000),
    }));
    const result = analyse(runs);
    const circular = (key) => result.targets.filter(({ name }) => scoreOf(result, name, key).circular);
    expect(circular('val_ece').map(({ name }) => name)).toEqual(['gap/iid', 'val_acc']);
    expect(circular('measure/fit').map(({ name }) => name)).toEqual(['gap/iid', 'gap/blur', 'gap/sketch']);
    expect(circular('measure/sketch_entropy')).toEqual([]);
    expect(scoreOf(result, 'gap/iid', 'val_ece')).toMatchObject({ rank: null, tau: null });
  });

  it('takes families from the catalogue, then from names, unless the study file says otherwise', () => {
    const keys = ['measure/fisher_rao_norm', 'spectral_margin', 'grad_norm', 'measure/__proto__', 'mine'];
    const runs = sweep(({ noise }) => Object.fromEntries(keys.map((key) => [key, noise()])));
    const result = analyse(runs, {}, 'measures: {keys: {mine: {family: output, uses-labels: blur}}}');
    const families = ['sharpness', 'norm', 'margin', 'optimization', 'other', 'output'];
    expect(result.measures.map(({ family }) => family)).toEqual(families);
    expect(scoreOf(result, 'gap/blur', 'mine').circular).toBe(true);
  });

  it('derives measures from an ordinary training log', () => {
    const runs = [1, 2, 3, 4, 5].map((k) =>
      makeRun(
        `run${k}`,
        { train_loss: [8, 2 * k, k], grad_norm: [k, 2 * k, 3 * k], val_acc: [0.1, 0.2, 1 - k / 10] },
        { steps: [10, 20, 30], hparams: { num_parameters: 1000 * k } },
      ),
    );
    const study = makeStudy(runs, { yaml: 'measures: {loss-threshold: 4}' });
    const { measures, targets } = modelsIn(study);
    expect(Object.fromEntries(measures.map(({ info, values }) => [info.label, [...values]]))).toMatchObject({
      final_train_loss: [1, 2, 3, 4, 5],
      loss_curve_area: [3.25, 4.5, 5.75, 7, 8.25],
      steps_to_loss: [20, 20, 30, 30, 31],
      grad_norm_mean: [2, 4, 6, 8, 10],
      grad_norm_sd: [1, 2, 3, 4, 5],
      parameter_count: [1000, 2000, 3000, 4000, 5000],
    });
    expect(targets.map(({ info }) => info.name)).toEqual(['val_acc']);
    expect(scoreOf(jsonOf(MEASURES, study), 'val_acc', 'derived/final_train_loss').tau).toBe(-1);
  });
});

describe('targets', () => {
  it.each([
    ['accuracies', (gap) => ({ train_acc: 0.9, val_acc: 0.9 - gap })],
    ['errors', (gap) => ({ train_err: 0.1, val_err: 0.1 + gap })],
    ['losses', (gap) => ({ train_loss: 2, val_loss: 2 + gap })],
    ['a training error beside an accuracy', (gap) => ({ train_err: 0.1, val_acc: 0.9 - gap })],
    ['percent beside fractions', (gap) => ({ train_acc: 90, val_acc: 0.9 - gap })],
  ])('makes a larger gap worse for %s', (_, scores) => {
    const runs = simulatedSweep('gaps', ({ row }) => ({ ...scores(row / 1000), sharpness: row ** 2 }));
    const [gap] = modelsIn(makeStudy(runs)).targets;
    expect([gap.info.name, gap.values[0] + 1, gap.values[50]]).toEqual(['gap/iid', 1, 0.05]);
  });

  it('finds nothing left of a measure that only follows the in-domain score', () => {
    const runs = simulatedSweep(
      'controlled',
      ({ a, b, noise }) => ({
        val_acc: 0.8 + 0.03 * a,
        blur_acc: 0.5 + 0.05 * a + 0.03 * b,
        'measure/follower': a + 0.3 * noise(),
        'measure/own': b + 0.3 * noise(),
      }),
      { configurations: 300, seeds: 1 },
    );
    const result = analyse(runs, { score: ['controlled'] });
    const [follower, own] = ['follower', 'own'].map((name) => scoreOf(result, 'blur_acc', `measure/${name}`));
    expect(follower.tau).toBeGreaterThan(0.5);
    expect(Math.abs(follower.tauControlled!)).toBeLessThan(0.1);
    expect(own.tauControlled).toBeGreaterThan(0.6);
  });

  it('says what the sign error lacks', () => {
    const reason = (runs, options) => scoreOf(analyse(runs, options), 'gap/iid', 'sharpness').signError;
    const runs = sweep(() => ({}));
    expect(reason(runs, {})).toMatchObject({ mean: null, reason: expect.stringContaining('--test-size') });
    expect(reason(runs, { testSize: 10_000 })).toMatchObject({
      reason: expect.stringContaining('four seeds'),
    });
  });
});

describe('the grid', () => {
  it('drops what follows from other hyperparameters, and what only names a configuration', () => {
    const hparams = (at) => {
      const [width, depth, lr] = [1 + (at % 3), 1 + (Math.floor(at / 3) % 3), Math.floor(at / 9)];
      return { width, depth, lr, flops: 7 * width + 50 * depth, warmup: 10 * lr, recipe: `r${at}` };
    };
    expect(analyse(sweep(() => ({}), { hparams })).hparams).toEqual(['width', 'depth', 'lr']);
  });

  it('has no psi for a random search, and regresses the hyperparameters out instead', () => {
    const { normal } = seededRandom('search');
    const draws = Array.from({ length: 200 }, (_, at) => ({ lr: normal(), wd: normal(), opt: `o${at % 2}` }));
    const runs = sweep(
      ({ configuration, noise }) => ({
        val_acc: 0.8 + draws[configuration].lr / 50 + noise() / 200,
        sharpness: 0.3 * noise() - draws[configuration].lr,
      }),
      { configurations: 200, seeds: 1, hparams: (at) => draws[at] },
    );
    const result = analyse(runs, { score: ['psi'] });
    const { tau, psi, tauAdjusted, reason } = scoreOf(result, 'gap/iid', 'sharpness');
    expect([result.hparams, psi, reason]).toEqual([
      ['lr', 'wd', 'opt'],
      null,
      expect.stringMatching(/random search/),
    ]);
    expect(tau).toBeGreaterThan(0.6);
    expect(Math.abs(tauAdjusted!)).toBeLessThan(0.15);
  });

  it('splits by regime', () => {
    const runs = sweep(({ a, configuration }) => ({ sharpness: configuration % 2 ? a : -a }), {
      hparams: (at) => ({ arch: at % 2 ? 'vit' : 'cnn', lr: at >> 1 }),
    });
    const signs = (by) =>
      analyse(runs, { by, score: ['tau'] }).regimes!.map(({ name, models, targets }) => {
        return [name, models, Math.round(targets[0].measures[0].tau!)];
      });
    expect(signs('arch')).toEqual([
      ['arch=cnn', 54, -1],
      ['arch=vit', 54, 1],
    ]);
    expect(signs('lr').map(([name]) => name)).toEqual(['lr<6', 'lr>=6, lr<12', 'lr>=12']);
  });
});

describe('filters', () => {
  const run = (k, val, options = {}) =>
    makeRun(`run${k}`, { val_acc: val, sharpness: val.map(() => k) }, { hparams: { lr: k }, ...options });
  const runs = [
    ...[1, 2, 3, 4, 5, 6].map((k) => run(k, [0.5, 0.6, 0.7 + k / 100])),
    run(7, [0.5, 0.6, NaN]),
    run(8, [0.1, 0.1, 0.101]),
    run(9, [0.5], { modifiedAt: NOW }),
  ];
  const yaml = 'sets: {val: {classes: 10}}';

  it('counts what it leaves out, by cause', () => {
    const { models, notes } = analyse(runs, { where: ['lr>1'] }, yaml);
    expect([models, notes[0]]).toEqual([
      5,
      'Left out: 1 run not meeting lr>1, 1 run diverged, 1 run at chance in domain and 1 run unfinished.',
    ]);
  });

  it('counts a run that logs no measure, and does not mix it in', () => {
    const { models, leftOut } = analyse([...runs.slice(0, 6), makeRun('plain', { val_acc: [0.5, 0.9] })]);
    expect([models, leftOut]).toEqual([6, [{ reason: 'with no measure logged', models: 1 }]]);
  });

  it('keeps unconverged runs when asked, and takes conditions on scores', () => {
    expect(analyse(runs, { keepUnconverged: true }, yaml).models).toBe(9);
    expect(analyse(runs, { where: ['val_acc >= 0.715'] }).models).toBe(5);
  });
});

it('resumes after each interruption, and ends with the same result', () => {
  const runs = sweep(() => ({}), { seeds: 4 });
  const study = makeStudy(runs);
  const reached = new Set();
  const progress = (label, done) => {
    if (reached.size < reached.add(`${label} ${done}`).size) throw new Error('stale');
  };
  let result;
  while (!result) {
    try {
      result = jsonOf(MEASURES, study, { testSize: 5_000 }, { progress });
    } catch (error) {
      expect(error).toEqual(new Error('stale'));
    }
  }
  expect([...reached].join()).toContain('Working out CMI');
  expect(result).toEqual(analyse(runs, { testSize: 5_000 }));
});

it("passes over each layer's gradient norm, unless it is named", () => {
  const layers = (noise) =>
    Array.from({ length: 30 }, (_, at) => [`grad_norm/block${at}.attention`, noise()]);
  const runs = sweep(({ noise }) => Object.fromEntries(layers(noise)));
  const { measures, notes } = analyse(runs);
  expect(measures.map(({ key }) => key)).toEqual(['sharpness']);
  expect(notes.join()).toContain('30 keys of single layers');
  expect(analyse(runs, {}, "measures: {keys: {'grad_norm/block7.attention': {}}}").measures).toHaveLength(2);
});
