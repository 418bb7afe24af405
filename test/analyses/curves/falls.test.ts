import { expect, test } from 'vitest';
import { UNWATCHED } from '../../../src/analyses/analysis';
import { CURVES } from '../../../src/analyses/curves';
import { trainingCurves } from '../../../src/analyses/curves/curves';
import { factsOf } from '../../../src/study/facts/runFacts';
import { seededRandom } from '../../bench/calibration/simulate';
import { cliJson, folderWith } from '../../support/cli';
import { makeRun, makeStudy } from '../../support/runs';

/** Simulated: 20 checkpoints. Each curve's means over four of them can be worked out by hand. */
const curve = (score) => Array.from({ length: 20 }, (_, at) => score(at + 1));
const climbing = curve((step) => 0.8 + step / 1000);
const peaked = curve((step) => 0.7 - 0.01 * Math.abs(step - 8));
const level = curve(() => 0.6);
const logged = (id, noise, options = {}, val = climbing) =>
  makeRun(id, { val_acc: val, blur_acc: level, noise_acc: noise }, options);
const asked = (runs, params = {}) => ({ study: makeStudy(runs), task: UNWATCHED, params });
const fallsOf = (run) => factsOf(makeStudy([run]).runs[0]).falls.sets;

test('says which set, since when, by how much, and which saved checkpoint came before', () => {
  const saved = [3, 6, 9].map((step) => ({ path: `/logs/a/checkpoint-${step}`, step }));
  const request = asked([logged('a', peaked, { saved })]);
  // Steps 6 to 9 average 69.0, and steps 17 to 20 average 59.5.
  expect(CURVES.findings!(request)).toMatchObject([
    {
      code: 'set-falling',
      severity: 'warning',
      message: expect.stringMatching(
        /\w+ on noise has fallen 9.5 points since its peak at step 8 \(from 69.0 to 59.5.*val has held/,
      ),
      nextStep: expect.stringContaining('checkpoint-6'),
    },
  ]);
  const { curves } = trainingCurves(request.study, { subjects: [{}], mostKeys: 2 })!;
  expect(curves.map(({ label, peak }) => [label, peak?.step])).toEqual([
    ['val', undefined],
    ['noise', 8],
  ]);
});

test('a fall is no news when in-domain falls too, when it is jitter, or when the peak is an untrained model', () => {
  expect(fallsOf(logged('a', peaked, {}, peaked))).toEqual([]);
  const { normal } = seededRandom('steady');
  const flagged = Array.from(
    { length: 200 },
    () =>
      fallsOf(
        logged(
          'a',
          curve(() => 0.6 + 0.03 * normal()),
        ),
      ).length,
  );
  expect(flagged.filter(Boolean).length).toBeLessThan(10);
  const steps = curve((step) => 100 * (step - 1));
  expect(fallsOf(logged('a', level.with(0, 0.9), { steps }, climbing.with(0, 0.1)))).toEqual([]);
});

test('select gives each kept checkpoint the sets that fell, on their logged scale', async () => {
  const rows = peaked.map((noise, at) => [at + 1, climbing[at], level[at], noise].join());
  const folder = folderWith({ 'metrics.csv': ['step,val_acc,blur_acc,noise_acc', ...rows, ''].join('\n') });
  const { keep } = await cliJson('select', folder);
  expect(keep[0].falling).toEqual([{ set: 'noise', peakStep: 8, fall: expect.closeTo(0.095) }]);
});

test('a loss falls by rising', () => {
  const run = makeRun('a', {
    val_loss: curve((step) => 1 - step / 100),
    ood_noise_loss: peaked.map((value) => 1 - value),
  });
  expect(fallsOf(run)).toMatchObject([{ peakStep: 8, fall: expect.closeTo(0.095) }]);
});

test('one finished seed of three gives a note, and two a warning', () => {
  const severity = (curves) =>
    CURVES.findings!(asked(curves.map((noise, seed) => logged(`m-seed${seed}`, noise))))[0].severity;
  expect([severity([peaked, level, climbing]), severity([peaked, peaked, level])]).toEqual([
    'info',
    'warning',
  ]);
});

test('a run is set beside the baseline at its own step, not at the last', () => {
  const baseline = [0, 1, 2].map((seed) =>
    logged(
      `baseline-seed${seed}`,
      peaked.map((value) => value + seed / 1000),
    ),
  );
  const short = (values) => values.slice(0, 8);
  const run = makeRun('mixup', {
    val_acc: short(climbing),
    blur_acc: short(level),
    noise_acc: short(level),
  });
  const request = asked([...baseline, run], { run: 'mixup' });
  // At step 8 the baseline's seeds average 70.1 on noise.
  expect(CURVES.card!(request, request)).toMatchObject({
    aside: expect.stringMatching(
      /^Against baseline at step 8, .* 10.1 points behind on noise. The difference is clear on noise/,
    ),
  });
});

test('a peak that guessing would reach is no reason to keep a checkpoint', () => {
  const fromAHalf = curve((step) => peaked[step - 1] - 0.19);
  const among = (classes) => logged('a', fromAHalf, { hparams: { num_classes: classes } });
  expect(fallsOf(among(2))).toEqual([]);
  expect(fallsOf(among(10))).toHaveLength(1);
});

test('a peak that the majority class would reach is no peak', () => {
  // Always answering "yes" scores 62.2% on BoolQ's validation set.
  const fallsFrom = (peak) =>
    fallsOf(makeRun('a', { val_acc: climbing, boolq_acc: peaked.map((score) => score + peak - 0.7) }));
  expect(fallsFrom(0.6)).toEqual([]);
  expect(fallsFrom(0.8)).toHaveLength(1);
});
