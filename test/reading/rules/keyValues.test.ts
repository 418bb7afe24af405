// What the values and names of keys decide: the metric, and which way is better.
// All scores are made up, and each expected value follows from how its log was written.
import { describe, expect, it } from 'vitest';
import { describeGap, describeMeasure, findMeasures, setsUsedBy } from '../../../src/reading/keys/measures';
import { sureDirection } from '../../../src/reading/keys/metrics';
import { setScoredBy, sureMetricIn } from '../../../src/reading/keys/pickedKeys';
import { isHeldOutWord, isOodWord, isSetOfKey } from '../../../src/reading/keys/setNames';
import { isPlainlySet } from '../../../src/reading/lexicon/columns';
import { isBareMetric } from '../../../src/reading/lexicon/metrics';
import { makeRun, makeStudy } from '../../support/runs';
import { lines, meansIn, printed, tableIn } from '../../support/tables';

describe('a metric that is always zero', () => {
  const curves = (successOf: (task: string) => number) => ({
    'results.csv': lines(
      'exp_name,env_name,metric,step,value',
      ...['sac', 'td7'].flatMap((method, m) =>
        ['dog-run', 'cheetah-run', 'pen-twirl'].flatMap((task, t) =>
          [1, 2].flatMap((step) => [
            `${method},${task},avg_return,${step}000,${step}${m}${t}.5`,
            `${method},${task},avg_success,${step}000,${successOf(task)}`,
          ]),
        ),
      ),
    ),
  });

  it('on most sets gives way to one that varies', async () => {
    const means = await meansIn(curves((task) => (task === 'pen-twirl' ? 0.4 : 0)));
    expect(means.sac).toEqual({ 'dog-run': 200.5, 'cheetah-run': 201.5, 'pen-twirl': 202.5 });
  });

  it('on the only set is kept', async () => {
    const table = lines('model,lambada_acc,lambada_ppl', 'tiny,0,9124.5', 'small,0,7310.2');
    expect(await printed({ 'results.csv': table })).toContain('Metric: acc.');
  });

  it('on a few hard sets is kept', async () =>
    expect(await printed(curves((task) => (task === 'pen-twirl' ? 0 : 0.4)))).toContain(
      'Metric: avg_success',
    ));

  it.each([
    [0, 'f1'],
    [0.97, 'acc'],
  ])('out of domain, with %s in-domain, leaves %s to compare', async (home, metric) => {
    const table = lines(
      'model,val_acc,val_f1,long_acc,long_f1,jump_acc,jump_f1',
      `lstm,${home},0.913,0,0.412,0,0.351`,
      `gru,${home},0.924,0,0.437,0,0.322`,
    );
    expect(await printed({ 'results.csv': table })).toContain(`Metric: ${metric}.`);
  });
});

describe('in a table, higher is better', () => {
  it.each([
    ['val_l1,ood_l1', '0.413,0.354', false],
    ['kitti_l2,coco_l2', '0.413,0.354', false],
    ['val_hd95,ood_hd95', '4.13,3.54', false],
    ['pgd_l2,apgd_l2,fgsm_l2', '41.3,35.4,52.7', null],
    ['id_foo,ood_foo', '11.3,35.4', false],
    ['imagenet,imagenet_r,imagenet_a,cifar10,mnist', '24.1,64.2,91.3,5.13,1.27', false],
  ])('for %s at %s: %s', async (names, scores, expected) => {
    const other = scores.split(',').map((score) => (+score * 1.031).toFixed(4));
    const { sets } = await tableIn({
      'results.csv': lines(`model,${names}`, `cnn,${scores}`, `vit,${other}`),
    });
    expect([...new Set(sets.map(({ higherIsBetter }) => higherIsBetter))]).toEqual([expected]);
  });
});

describe('in a log, the direction', () => {
  it.each([
    ['follows the in-domain curve', { val_foo: [9, 6], ood_a_foo: [1, 3], ood_b_foo: [2, 4] }, 'lower'],
    ['is higher for benchmarks that fall from high scores', { piqa: [79, 70], sciq: [90, 80] }, 'higher'],
    ['is open for benchmarks that fall from low ones', { piqa: [9, 4], sciq: [8, 3] }, null],
  ])('%s', (_, ends, expected) => {
    const curve = ([from, to]: number[]) =>
      Array.from({ length: 12 }, (_, at) => from + ((to - from) * at) / 11);
    const columns = Object.fromEntries(Object.entries(ends).map(([key, each]) => [key, curve(each)]));
    const [{ direction, isUndirected }] = makeStudy([makeRun('run', columns)]).runs[0].comparison.ood;
    expect(isUndirected ? null : direction).toBe(expected);
  });
});

describe('a table', () => {
  it('holds no scores for an F1 in the thousands', async () => {
    const files = {
      'vowels.csv': lines('speaker,F1,duration', 'ana,712.5,120.5', 'ben,645.2,98.5', 'eve,801.7,143.5'),
    };
    expect(await printed(files)).not.toMatch(/metric is F1/i);
  });

  it('in a file named for a domain holds the scores on it', async () => {
    const file = (...scores: number[]) => lines('model,top1', `cnn,${scores[0]}`, `vit,${scores[1]}`);
    const files = { 'imagenet.csv': file(76.1, 81.2), 'sketch.csv': file(24.3, 29.4) };
    expect((await meansIn(files)).cnn).toEqual({ imagenet: 76.1, sketch: 24.3 });
  });

  it('counts epochs where its files are named for them', async () => {
    const files = [1, 2, 3].map((at) => [
      `run/epoch_${at}/results.json`,
      `{"val_acc": 0.8${at}3, "fog_acc": 0.6${at}4}`,
    ]);
    expect(await printed(Object.fromEntries(files))).toContain('last checkpoint (epoch 3)');
  });

  it("leaves out a baseline's score that is repeated for each method", async () => {
    const rows = ['cnn', 'vit'].flatMap((model, m) =>
      ['erm', 'dro'].map((method, at) => `${model},${method},0.8${m}${at}3,0.6${m}${at}4,0.5${m}7`),
    );
    const table = lines('model,method,val_acc,fog_acc,untuned_acc', ...rows);
    expect(await printed({ 'results.csv': table })).toContain('repeated over rows: untuned_acc');
  });
});

it("a version or a number does not hide a set's or a metric's name", () => {
  expect(['imagenet_r_top1', 'test_v2', 'resnet_imagenet'].map(isPlainlySet)).toEqual([true, true, false]);
  expect(['recall_10', 'news_recall'].map(isBareMetric)).toEqual([true, false]);
});

describe('the names of measures', () => {
  it.each([
    ['ood_margin', ['fog', 'worst_case']],
    ['test_margin', ['val']],
    ['measure/worst_case_sharpness', []],
  ])('say whose labels %s used', (key, expected) =>
    expect(setsUsedBy(describeMeasure(key), ['val', 'fog', 'worst_case'], ['val'])).toEqual(expected),
  );

  it.each([
    ['generalization_gap', true],
    ['gap.iid', true],
    ['gap.ood_test', false],
  ])('say whether %s is in-domain', (key, expected) =>
    expect(describeGap({ key, role: 'ignored', source: 'guess' }).inDomain).toBe(expected),
  );

  it('are of layers where dozens differ only by a number', () => {
    const keys = Array.from({ length: 24 }, (_, at) => ({
      key: `norm_h${at}`,
      role: 'measure',
      source: 'guess',
    }));
    expect(findMeasures(keys)).toEqual({ measures: [], perLayer: 24 });
  });
});

describe('a name in a config', () => {
  it.each([
    ['eval_reward', 'higher'],
    ['forget_accuracy', undefined],
    ['-loss', undefined],
  ])('%s improves: %s', (name, expected) => expect(sureDirection(name)).toBe(expected));

  it.each([
    ['test_loss', 'loss'],
    ['ood_f1', 'f1'],
    ['test_packet_loss', undefined],
  ])("%s is a model's score: %s", (name, kind) => expect(sureMetricIn(name)?.kind).toBe(kind));

  it.each([
    ['val_hans_acc', { label: 'hans', split: null }],
    ['val_ood_acc', { label: 'val_ood', split: 'val' }],
  ])('%s is scored on %j', (name, expected) => expect(setScoredBy(name)).toMatchObject(expected));

  it('names no test set by the tests of generated code', () =>
    expect(setScoredBy('unit_test_pass_rate')).toBeUndefined());

  it('holds words for splits and for OOD data', () => {
    const words = ['train', 'test', 'ood', 'target', 'path'];
    expect([words.filter(isHeldOutWord), words.filter(isOodWord)]).toEqual([['test'], ['ood']]);
  });
});

it("a file of examples belongs to its set's key, whatever the key's prefix", () =>
  expect(isSetOfKey('HANS', 'eval_hans_accuracy', { set: 'hans', metric: 'accuracy' })).toBe(true));
