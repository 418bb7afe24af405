// Which keys are scores, on which sets, and in which roles. All scores are made up.
// Expected roles are what each naming convention means to the people who use it.
import { describe, expect, it } from 'vitest';
import { assumptionsOf } from '../../../src/study/assumptions';
import { makeModel, makeRun, makeStudy } from '../../support/runs';

/** A training log in which each of these keys rises. */
function logWith(names: string, options = {}, runOptions = {}) {
  const columns = Object.fromEntries(names.split(' ').map((key) => [key, [0.1, 0.2]]));
  return makeStudy([makeRun('run', columns, runOptions)], options);
}

/** Six models, whose scores lie a little above these. */
function tableWith(levels: Record<string, number>) {
  const scores = (row) => Object.entries(levels).map(([key, level]) => [key, level * (1.013 + row / 97)]);
  return makeStudy([0, 1, 2, 3, 4, 5].map((row) => makeModel(`m${row}`, Object.fromEntries(scores(row)))));
}

const listed = (keys) => keys.map(({ key }) => key).join(' ');
/** "in-domain keys | OOD keys". */
const comparedIn = ({ runs: [{ comparison }] }: any) =>
  `${listed(comparison.inDomain)} | ${listed(comparison.ood)}`.trim();
const infoOf = (study, name: string) => study.runs[0].keys.find(({ key }) => key === name);
const leftOutIn = (study) =>
  assumptionsOf(study).flatMap(({ kind, text }) => (kind === 'left-out' ? text : []));
/** As a harness or a column of sets describes `set/metric`. */
const described = (names: string) => ({
  hints: {
    keys: new Map(
      names.split(' ').map((key) => [key, { set: key.split('/')[0], metric: key.split('/')[1] }]),
    ),
  },
});

describe('the sets of a log', () => {
  it.each([
    [
      'a detector is scored on its own validation set',
      'val/auroc val/fpr95 val/acc fog/acc',
      'val/acc | fog/acc',
    ],
    [
      'a class is not inferred from a shift',
      'val_acc val/cat_acc val/dog_acc val/fog_acc',
      'val_acc | val/fog_acc',
    ],
    [
      'a split in a suite marks no set as in-domain',
      'piqa/val/acc sciq/test/acc boolq/test/acc',
      '| piqa/val/acc sciq/test/acc boolq/test/acc',
    ],
    [
      'a shift is not in-domain for its split',
      'val/fog/acc test/news/acc test/law/acc',
      '| val/fog/acc test/news/acc test/law/acc',
    ],
    ['two codes are too few for languages', 'id_acc it_acc', 'id_acc | it_acc'],
    [
      'RTE is an error beside a recall',
      'kitti/rte kitti/recall eth/rte eth/recall',
      '| kitti/recall eth/recall',
    ],
    ['a shift is no metric, though it ends two keys', 'val_acc val_fog test_fog', 'val_acc | val_fog'],
    [
      'ROUGE-1 is no numbered column',
      'val_rouge1 rouge1 rouge2 rouge3 xsum_rouge1',
      'val_rouge1 | xsum_rouge1',
    ],
    ['boxes and masks are no sets', 'val/box_loss metrics/mAP50(B) metrics/mAP50(M)', 'metrics/mAP50(B) |'],
    [
      'top-5 accuracy has two spellings',
      'val_top5 fog_top5_acc snow_top5',
      'val_top5 | fog_top5_acc snow_top5',
    ],
    [
      'a score for each class is no set',
      'val_acc val/per_class_acc/whale val/per_class_acc/seal',
      'val_acc |',
    ],
    ['one name of a class may be a domain', 'val_acc car_acc news_acc', 'val_acc | car_acc news_acc'],
    ["a teacher's moving average is no set", 'val_acc val_ema_teacher_acc', 'val_acc |'],
    ['a best value is no set', 'val_best_l1 val_l1 test_l1', 'val_l1 |'],
    ['a gap is no set', 'val_acc fog_acc gap/fog/acc', 'val_acc | fog_acc'],
    ['a spread is no set', 'val_acc fog_acc std_fog_acc acc/fog/std', 'val_acc | fog_acc'],
    ['a shift may hold a word of bookkeeping', 'val time_shift scale_shift', 'val | time_shift scale_shift'],
    ['numbered environments are sets', 'val_acc env1 env2', 'val_acc | env1 env2'],
    ['benchmarks of the catalogue are sets', 'val_acc flowers102 resisc45', 'val_acc | flowers102 resisc45'],
    [
      "a plain reward is training's",
      'reward eval/gsm8k/reward eval/aime/reward',
      '| eval/gsm8k/reward eval/aime/reward',
    ],
    [
      "a score with no split is training's",
      'val_acc news_acc val_news_acc test_wiki_acc',
      'val_acc | test_wiki_acc',
    ],
    [
      'OOD data stays so, though it has a training split',
      'val_acc train_ood_acc val_ood_acc',
      'val_acc | val_ood_acc',
    ],
    [
      'a plain split is not shifted beside a marked one',
      'id_val_acc val_acc ood_val_acc',
      'id_val_acc | ood_val_acc',
    ],
    ['an in-domain set that lacks the metric is left out', 'id_a_acc id_b_f1 ood_acc', 'id_a_acc | ood_acc'],
    [
      "a benchmark's exact match stands beside bare scores",
      'piqa sciq boolq gsm8k_em',
      '| piqa sciq boolq gsm8k_em',
    ],
    [
      "TRL's statistics are no sets",
      'eval_loss eval_ood_loss eval_ood_logps/chosen eval_ood_logits/chosen',
      'eval_loss | eval_ood_loss',
    ],
    [
      '`id` is in-domain before languages',
      'id_en_acc id_de_acc ood_fr_acc',
      'id_en_acc id_de_acc | ood_fr_acc',
    ],
    [
      '`id` is Indonesian in translations',
      'flores_id_ja_bleu flores_ja_id_bleu',
      '| flores_id_ja_bleu flores_ja_id_bleu',
    ],
    [
      'also in a lone one into English',
      'covost2_id_en_bleu wmt_bleu iwslt_bleu',
      '| covost2_id_en_bleu wmt_bleu iwslt_bleu',
    ],
  ])('%s', (_, names, expected) => expect(comparedIn(logWith(names))).toBe(expected));

  it('are no classes for two such names among many', () => {
    const tasks =
      'dog_run wall_push ant fish hopper walker cheetah swimmer reacher pendulum acrobot finger cup door lever peg window';
    const names = tasks.replace(/\S+/g, 'eval/$&/success');
    expect(comparedIn(logWith(names))).toBe(`| ${names}`);
  });

  it.each([
    ['kitti/foo coco/foo', 'kitti/foo', { set: 'kitti', metric: 'foo' }],
    ['val_acc best_test_acc', 'best_test_acc', { set: 'best_test_acc' }],
    ['val_acc news_acc val_news_acc', 'news_acc', { set: 'train/news' }],
    ['val_neg_mse', 'val_neg_mse', { direction: 'higher' }],
    ['f1 drop_f1', 'drop_f1', { role: 'ood' }],
    ['val_acc se_acc', 'se_acc', { role: 'ood' }],
    ['val_acc acc_ar', 'acc_ar', { set: 'ar' }],
    ['standard_acc robust_acc', 'standard_acc', { role: 'in-domain' }],
    ['success_rate track_err', 'track_err', { role: 'ignored' }],
    ['val_acc rollout/ood_acc', 'rollout/ood_acc', { role: 'ood' }],
    ['val_acc time/loss_forward', 'time/loss_forward', { role: 'ignored' }],
    ['val_acc val-core/a/acc/maj@8/std', 'val-core/a/acc/maj@8/std', { role: 'ignored' }],
    ['val_squared_error', 'val_squared_error', { isRate: false }],
    ['acc ood/auroc', 'acc', { set: 'eval' }],
    ['acc fog/f1', 'acc', { set: 'eval' }],
    ['val_acc val_news_acc test_news_acc', 'test_news_acc', { set: 'test/news', role: 'ignored' }],
    ['val_acc hans_acc hans_runtime', 'hans_runtime', { set: 'hans_runtime' }],
    ['val_acc val_loss_sharpness', 'val_loss_sharpness', { role: 'measure' }],
    ['val_acc val_ece', 'val_ece', { isMeasure: true }],
    ['val_acc train_ece', 'train_ece', { isMeasure: true }],
    ['val-core/a/judged/mean@4 val-core/b/judged/mean@4', 'val-core/a/judged/mean@4', { metric: 'mean@4' }],
  ])('in %s, reads %s', (names, key, expected) =>
    expect(infoOf(logWith(names), key)).toMatchObject(expected),
  );

  it('are keys with a split and no metric, however they move', () =>
    expect(comparedIn(logWith('loss eval_news eval_wiki eval_chat'))).toBe(
      '| eval_news eval_wiki eval_chat',
    ));

  it('name what was left out beside bare sets', () => {
    const study = makeStudy([makeRun('run', { val: [0.5], fog: [0.4], snow: [0.3], quality: [312.5] })]);
    expect(leftOutIn(study)).toEqual(['Left out as not known to be scores: quality.']);
  });

  it("name a shift's word that was left out", () =>
    expect(leftOutIn(logWith('val_acc news_acc noise'))).toEqual([
      'Left out as not known to be scores: noise.',
    ]));

  it('name a set that was taken for a baseline', () => {
    const names = 'mnli/acc hans/acc hypothesis_only/acc';
    expect(leftOutIn(logWith(names, {}, described(names))).join()).toContain('baselines: hypothesis_only');
  });
});

describe('the sets of a table', () => {
  it.each([
    ['`id` is in-domain beside `ood`', { id: 90, ood: 70 }, 'id | ood'],
    [
      'the first column names the metric for all',
      { val_acc: 90, news: 70, wiki: 60, chat: 50 },
      'val_acc | news wiki chat',
    ],
    ['a bare `val` shows what one other column is', { val: 90, news: 70 }, 'val | news'],
    [
      "a plain score beside `test` is training's",
      { acc: 99, test_acc: 90, fog_acc: 60 },
      'test_acc | fog_acc',
    ],
  ])('%s', (_, levels, expected) => expect(comparedIn(tableWith(levels))).toBe(expected));

  const PLACED = { 'test.north_acc': 90, 'test.north_f1': 80, 'test.south_acc': 70, 'test.south_f1': 60 };

  it('leave out diagnostics, which have no split and fewer metrics, and say so', () => {
    const study = tableWith({ ...PLACED, single_env_acc: 50, fog_acc: 40 });
    expect(comparedIn(study)).toBe('| test.north_acc test.south_acc fog_acc');
    expect(leftOutIn(study)).toEqual(['Left out as unlike the test sets: single_env_acc.']);
  });

  it('keep bare columns beside them', () =>
    expect(comparedIn(tableWith({ ...PLACED, piqa: 70, sciq: 80, core: 40 }))).toContain('core'));

  it('keep a set that has no split, but is scored as the others are', () =>
    expect(comparedIn(tableWith({ ...PLACED, east_acc: 50, east_f1: 40 }))).toBe(
      '| test.north_acc test.south_acc east_acc',
    ));

  const modelsWith = (columns: Record<string, number[]>) =>
    makeStudy(
      Object.values(columns)[0].map((_, row) =>
        makeModel(
          `m${row}`,
          Object.fromEntries(Object.entries(columns).map(([key, all]) => [key, all[row]])),
        ),
      ),
    );

  it.each([
    [
      'nothing for a plain score that stays level',
      { acc: [0.8, 0.8, 0.8], fog_acc: [0.61, 0.64, 0.67] },
      'acc | fog_acc',
    ],
    ['a goal that two models share', { val_acc: [0.81, 0.84], target_acc: [0.9, 0.9] }, 'val_acc |'],
    [
      'a power of two that they share',
      { val: [81.3, 84.1], fog: [61.2, 64.9], beams: [16, 16] },
      'val | fog',
    ],
    [
      'nothing where only the seed varies',
      { seed: [1, 2, 3], val_acc: [0.8, 0.8, 0.8], news_acc: [0.6, 0.6, 0.6] },
      'val_acc | news_acc',
    ],
  ])('leave out %s', (_, columns, expected) => expect(comparedIn(modelsWith(columns))).toBe(expected));

  it('take no note of a setting that lies among the scores', () => {
    const study = modelsWith({
      val: [0.813, 0.841, 0.822, 0.835],
      fog: [0.212, 0.249, 0.231, 0.226],
      dropout: [0.3, 0.5, 0.3, 0.5],
    });
    expect([comparedIn(study), leftOutIn(study)]).toEqual(['val | fog', []]);
  });
});

describe('the in-domain set', () => {
  it.each([
    ['the source of a benchmark', 'mnli_acc hans_acc ood_news_acc ood_wiki_acc', 'mnli_acc'],
    ['the source of a named shift', 'mnist_acc mnist_rotated_acc ood_news_acc', 'mnist_acc'],
    [
      'the benchmark with most shifts',
      'cifar10/acc cifar10_c/acc imagenet/acc imagenet_r/acc imagenet_a/acc',
      'imagenet/acc',
    ],
    ['the one that the shift was made for', 'mnli_acc snli_acc breaking_nli_acc', 'snli_acc'],
    ['the first by name in a tie', 'imagenet/acc imagenet_r/acc cifar10/acc cifar10_c/acc', 'cifar10/acc'],
  ])('is %s', (_, names, expected) =>
    expect(listed(logWith(names).runs[0].comparison.inDomain)).toBe(expected),
  );

  it.each([
    ['multi_nli', 'snli_acc mnli_acc', 'mnli_acc | snli_acc'],
    ['cifar10', 'eval_mine_acc', 'eval_mine_acc |'],
  ])('follows from dataset: %s in %s', (dataset, names, expected) =>
    expect(comparedIn(logWith(names, {}, { hparams: { dataset } }))).toBe(expected),
  );

  it.each([
    ['blur_acc news_acc law_acc piqa_acc ood_acc', 'piqa_acc law_acc news_acc blur_acc'],
    ['val_acc law_acc news_acc', ''],
  ])('is offered, the likeliest first, in %s', (names, expected) =>
    expect(listed(logWith(names).runs[0].comparison.inDomainCandidates)).toBe(expected),
  );
});

describe("the user's choices", () => {
  const LETTERS = 'a_acc a_loss b_acc b_loss c_acc c_loss';
  it.each([
    [LETTERS, { inDomain: ['a_acc'], metric: 'loss' }, 'a_acc | b_loss c_loss'],
    [LETTERS, { inDomain: ['a_acc'], ood: ['b_loss', 'c'] }, 'a_acc | b_loss c_acc'],
    ['val_acc val_err fog_acc fog_err', { metric: 'err' }, 'val_err | fog_err'],
    ['val_acc fog_acc snow_f1', { ood: ['fog', 'snow'] }, 'val_acc | fog_acc snow_f1'],
    [
      'val_acc fog_acc snow_f1',
      { yaml: 'ood: [fog_acc, snow_f1]', metric: 'acc' },
      'val_acc | fog_acc snow_f1',
    ],
    ['piqa/acc sciq/acc gsm8k/acc gsm8k/em', { yaml: 'ignore: gsm8k/acc' }, '| piqa/acc sciq/acc'],
    ['piqa_rc/acc piqa_mc/acc', { ood: ['piqa_rc', 'piqa_mc'] }, '| piqa_rc/acc piqa_mc/acc'],
    [
      'val_f1 val_f1_lab val_f1_field',
      { yaml: 'keys: {val_f1_lab: {role: ood}}' },
      'val_f1 | val_f1_lab val_f1_field',
    ],
    ['val_acc many_acc tail_acc', { yaml: 'keys: {tail_acc: {role: ood}}' }, 'val_acc | many_acc tail_acc'],
    ['val_acc fog_acc snow_loss snow_f1', { ood: ['*'] }, 'val_acc | fog_acc'],
    ['val_acc train_news_acc val_news_acc', { inDomain: ['val_acc'] }, 'val_acc | val_news_acc'],
    ['a_acc a_f1 b_acc b_f1', { yaml: 'keys: {"*_f1": {role: ood}}', control: 'step' }, '| a_f1 b_f1'],
    ['val_acc test_acc fog_acc', { inDomain: ['test_acc'] }, 'test_acc | fog_acc'],
    ['mnli_acc hans_acc anli_acc', { control: 'level' }, '| mnli_acc hans_acc anli_acc'],
    ['eval_mnli_acc eval_hans_acc', { ood: ['eval_*'] }, 'eval_mnli_acc | eval_hans_acc'],
    [
      'val_acc news_acc fog_acc',
      { yaml: 'keys: {news_acc: {role: in-domain}}' },
      'val_acc news_acc | fog_acc',
    ],
  ])('in %s: %j', (names, options, expected) => expect(comparedIn(logWith(names, options))).toBe(expected));

  it("name a harness's metric with its filter", () => {
    const names =
      'gsm8k/em,strict-match gsm8k/em,flexible-extract mgsm/em,strict-match mgsm/em,flexible-extract';
    const study = logWith(names, { metric: 'em,flexible-extract' }, described(names));
    expect(comparedIn(study)).toBe('gsm8k/em,flexible-extract | mgsm/em,flexible-extract');
  });

  it('make no OOD set of data that the log calls in-domain', () => {
    const keys = new Map(['news_acc', 'wiki_acc'].map((key) => [key, { role: 'in-domain' }]));
    const study = logWith('news_acc wiki_acc fog_acc', { inDomain: ['news_acc'] }, { hints: { keys } });
    expect(comparedIn(study)).toBe('news_acc | fog_acc');
  });

  it('give the training score on any metric', () => {
    const study = logWith('fit_f1 val_acc fog_acc', { yaml: 'keys: {fit_f1: {role: train}}' });
    expect(listed(study.runs[0].comparison.train)).toBe('fit_f1');
  });

  it('are offered only the metrics that an OOD set has', () =>
    expect(logWith('val_acc val_f1 val_loss fog_acc fog_loss').runs[0].comparison.otherMetrics).toEqual([
      'loss',
    ]));
});

describe('a family', () => {
  it.each([
    ['val_acc math/acc math/algebra/acc math/geometry/acc', 'math/algebra/acc', { families: ['math'] }],
    [
      'val_acc mmlu_5shot_acc mmlu_anatomy_acc mmlu_virology_acc',
      'mmlu_anatomy_acc',
      { families: expect.arrayContaining(['mmlu_5shot']) },
    ],
    ['val_acc piqa_0shot_acc piqa_5shot_acc', 'piqa_0shot_acc', { copyOf: 'PIQA' }],
    ['mnli_acc ln_preposition_acc se_conjunction_acc', 'ln_preposition_acc', { families: ['HANS'] }],
    ['val_acc zoom_sev1_acc zoom_sev2_acc', 'zoom_sev1_acc', { families: ['zoom'] }],
    ['val_acc level1/fog/acc level2/fog/acc', 'level1/fog/acc', { families: ['fog'] }],
  ])('is found in %s', (names, key, expected) => expect(infoOf(logWith(names), key)).toMatchObject(expected));

  it("is a benchmark's average, where the log groups its parts and gives no score for the whole", () => {
    const names = 'piqa/acc sciq/acc mmlu_anatomy/acc mmlu_sociology/acc';
    const sets = new Map(['mmlu_anatomy', 'mmlu_sociology'].map((set) => [set, { group: 'mmlu' }]));
    expect(comparedIn(logWith(names, {}, { hints: { ...described(names).hints, sets } }))).toBe(
      '| piqa/acc sciq/acc mmlu',
    );
  });
});
