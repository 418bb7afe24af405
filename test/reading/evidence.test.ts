// The logs are made up. Each expected value follows from how its log was written.
import { describe, expect, it } from 'vitest';
import { findSet } from '../../src/analyses/claims/lineup';
import { assumptionsOf } from '../../src/study/assumptions';
import { editStudyFile } from '../../src/study/editStudyFile';
import { modelTable } from '../../src/study/scores/scoreTable';
import { cli, cliJson, folderWith } from '../support/cli';
import { makeModel, makeRun, makeStudy } from '../support/runs';

/** Six models, whose scores lie a little above these. */
function tableOf(levels: Record<string, number>, options = {}) {
  const scores = (row) => Object.entries(levels).map(([key, level]) => [key, level * (1.013 + row / 97)]);
  return makeStudy(
    [0, 1, 2, 3, 4, 5].map((row) => makeModel(`m${row}`, Object.fromEntries(scores(row)))),
    options,
  );
}

/** Curves that run straight from the first value to the second. */
function logOf(ends: Record<string, number[]>, options = {}) {
  const curve = ([from, to]) => Array.from({ length: 12 }, (_, step) => from + ((to - from) * step) / 11);
  return makeStudy(
    [makeRun('run', Object.fromEntries(Object.entries(ends).map(([key, each]) => [key, curve(each)])))],
    options,
  );
}

const named = (keys: string, options = {}) =>
  logOf(Object.fromEntries(keys.split(' ').map((key) => [key, [0.2, 0.7]])), options);
const setsOf = (study) => study.runs[0].comparison.ood.map(({ set }) => set).join(' ');
const textsOf = (study, kind) =>
  assumptionsOf(study).flatMap((each) => (each.kind === kind ? each.text : []));
const directionsOf = (study) => [
  ...new Set(
    study.runs[0].comparison.ood.map(({ direction, isUndirected }) => (isUndirected ? null : direction)),
  ),
];

describe('a key that names no metric', () => {
  it('is assumed to be a score where several columns are alike, and the answer says so', () => {
    const study = tableOf({ photo: 90, art: 70, cartoon: 60, rows: 4000 });
    expect(setsOf(study)).toBe('photo art cartoon');
    expect(textsOf(study, 'scores')).toEqual(['Taking photo, art and cartoon as scores on test sets.']);
    expect(textsOf(study, 'left-out')).toEqual(['Left out as not known to be scores: rows.']);
  });

  it('gets a question where they are not, which one edit answers', () => {
    const levels = { pressure: 1000, humidity: 0.4, altitude: 30 };
    const [question, ...others] = assumptionsOf(tableOf(levels));
    expect([question.kind, others, setsOf(tableOf(levels))]).toEqual(['question', [], '']);
    const answered = tableOf(levels, { yaml: editStudyFile(null, question.choices[0].edit) });
    expect([setsOf(answered), textsOf(answered, 'question')]).toEqual(['pressure humidity altitude', []]);
  });

  it('is a score in a log only if training moves the columns alike', () => {
    expect(setsOf(named('news wiki chat'))).toBe('news wiki chat');
    expect(setsOf(logOf({ news: [0.2, 0.7], wiki: [0.7, 0.2], chat: [0.5, 0.5] }))).toBe('');
  });

  it('is a score if the format says so, whatever its name', () => {
    const hints = { keys: new Map([['length', { isScore: true as const }]]) };
    expect(setsOf(makeStudy([makeRun('run', { val_acc: [0.5], length: [0.4] }, { hints })]))).toBe('length');
  });

  it('is a set beside others like it, though it spells an identifier or a setting', () => {
    expect(setsOf(tableOf({ de: 70, fr: 71, id: 60, tr: 61 }))).toBe('de fr id tr');
    expect(setsOf(tableOf({ 'A→W': 80, 'D→W': 88, 'W→D': 90 }))).toBe('A→W D→W W→D');
  });

  it('is not dropped unremarked for its name, where it lies among the scores', () => {
    expect(textsOf(tableOf({ clean: 90, fog: 50, scale: 70, snow: 60 }), 'left-out')).toEqual([
      'Left out as not known to be scores: scale.',
    ]);
    expect(textsOf(tableOf({ val_acc: 90, delta_acc: 70, omicron_acc: 60 }), 'left-out')).toHaveLength(1);
  });
});

describe('the direction', () => {
  it.each([
    ['a known metric', logOf({ val_eer: [0.1, 0.5], news_eer: [0.1, 0.5] }), 'lower'],
    ['training', logOf({ val_foo: [9, 2], ood_foo: [9, 4] }), 'lower'],
    ['the in-domain curve, where an OOD one falls', logOf({ val_foo: [2, 9], ood_foo: [5, 1] }), 'higher'],
    ['shifts that score lower', tableOf({ clean: 90, fog: 50, snow: 60 }), 'higher'],
    ['shifts that score higher', tableOf({ imagenet: 24, imagenet_r: 64, imagenet_c: 60 }), 'lower'],
    ['the one metric that is named', tableOf({ clean_error: 20, fog: 50, snow: 15 }), 'lower'],
    ['benchmarks', tableOf({ piqa: 70, sciq: 80, boolq: 60 }), 'higher'],
    ['benchmarks, where a shift is easy', tableOf({ mnli: 84, hans: 92 }), 'higher'],
    ['the user', tableOf({ photo: 9, art: 7, cartoon: 6 }, { direction: 'lower' }), 'lower'],
    ['nothing', tableOf({ photo: 9, art: 7, cartoon: 6 }), null],
    [
      'nothing, where the sets disagree',
      tableOf({ val_foo: 70, news_foo: 74, wiki_foo: 69.9, ood_foo: 66 }),
      null,
    ],
    ['nothing, where they hardly differ', tableOf({ val_foo: 70, news_foo: 69.8, wiki_foo: 69.9 }), null],
    [
      'nothing, where one run of many moves',
      makeStudy(
        [1, 0, 0, 0, 0, 0].map((slope, at) => {
          const curve = Array.from({ length: 12 }, (_, step) => 50 + at + slope * step);
          return makeRun(`run${at}`, { val_foo: curve, ood_foo: curve.map((value) => value + 0.1) });
        }),
      ),
      null,
    ],
    ['nothing, for corpora', tableOf({ wikitext: 19, c4: 17, ptb: 36 }), null],
  ])('comes from %s', (_, study, direction) => expect(directionsOf(study)).toEqual([direction]));

  it('is stated where the data gave it', () => {
    expect(textsOf(logOf({ val_foo: [9, 2], ood_foo: [9, 4] }), 'direction')).toEqual([
      'Taking lower as better for val_foo and ood_foo, because training lowers the scores.',
    ]);
  });

  const seeds = [0, 1, 2].flatMap((seed) => [
    `baseline,${seed},${50.1 + seed / 7},${60.3 - seed / 9}`,
    `mixup,${seed},${55.2 + seed / 9},${52.1 + seed / 7}`,
  ]);
  const table = () => folderWith({ 'results.csv': ['method,seed,art,photo', ...seeds].join('\n') });

  it('is needed for a winner', async () => {
    const { tables, findings } = await cliJson('compare', table());
    expect(tables[0].sets.map(({ higherIsBetter }) => higherIsBetter)).toEqual([null, null]);
    expect(tables[0].rows[1].cells.map(({ outcome, q }) => [outcome, q < 0.05])).toEqual([
      ['unclear', true],
      ['unclear', true],
    ]);
    expect(tables[0].summary).toMatch(
      /^mixup is higher than the baseline on art \(\+5\.\d+\), and lower on photo/,
    );
    expect(tables[0].summary + tables[0].caption).not.toMatch(/ahead|behind|best|worse|worst/);
    expect(findings).toEqual([]);
    expect((await cli('compare', table(), '--fail-on', 'behind')).code).toBe(2);
    const stated = await cliJson('compare', table(), '--direction', 'lower');
    expect(stated.tables[0].rows[1].cells.map(({ outcome }) => outcome)).toEqual(['behind', 'ahead']);
  });

  it('is needed for a claim', async () => {
    const { stdout } = await cli('claim', table(), '--better', 'mixup', '--than', 'baseline', '--on', 'art');
    expect(stdout).toContain('--direction');
    expect(stdout).not.toMatch(/ahead|Contradicted/);
  });

  it('is needed for a checkpoint to keep', async () => {
    const rows = [3, 1, 4, 1, 5, 2, 4, 3].map((value, step) => `${step},${value},${9 - value},0.${value}`);
    const { keep } = await cliJson(
      'select',
      folderWith({
        'metrics.csv': ['step,val_foo,ood_foo,train_loss', ...rows]
          .join('\n')
          .replace(/,(\d),0/g, (_, ood) => `,${ood - 3},0`),
      }),
    );
    expect(keep).toMatchObject([{ step: null, reason: expect.stringContaining('higher or lower') }]);
  });
});

describe('names', () => {
  it.each([
    ['val_acc gen_acc worst_group_acc', 'gen worst_group'],
    ['val_acc gen_loss disc_loss', ''],
    ['val/acc time/acc time/loss_forward', 'time'],
    ['val_wer librispeech_clean_wer ami_wer', 'librispeech_clean ami'],
    ['val_f1 drop_f1 squad_f1', 'drop squad'],
    ['val rain rain_drop_pct fog relative_fog', 'rain fog'],
    ['a/acc/mean_at_4 a/acc/std_at_4 b/acc/mean_at_4 b/acc/best_at_4/mean', 'a b'],
    ['val_pass_at_1 aime_pass_at_1', 'aime'],
  ])('%s has the OOD sets "%s"', (keys, sets) => expect(setsOf(named(keys))).toBe(sets));

  it('never overrule a plain val, and say what they leave out', () => {
    const study = named('val_acc natural_acc sketch_acc random_acc');
    expect(study.runs[0].comparison.inDomain.map(({ key }) => key)).toEqual(['val_acc']);
    expect(textsOf(study, 'left-out')).toEqual([
      'Left out as more in-domain data: natural_acc.',
      'Left out as baselines: random_acc.',
    ]);
  });

  it('keep the split in test-other, which "other" still names', () => {
    expect(findSet('other', named('test-clean_wer test-other_wer').runs)).toMatchObject({
      set: 'test-other',
    });
    expect(setsOf(named('test-clean_wer test-other_wer ami_wer', { ood: ['other'] }))).toBe('test-other');
  });

  it("keep a set's loss out of the training loss when its accuracy is renamed", () => {
    const yaml = 'keys: {noise/accuracy: {set: static}, train/loss: {role: measure}}';
    const { keys } = named('train/loss val/accuracy noise/accuracy noise/loss', { yaml }).runs[0];
    expect(keys.at(-1)).toMatchObject({ set: 'noise', role: 'ood' });
  });
});

describe('runs that spell a score differently', () => {
  const runs = [
    makeRun('a', { 'eval/acc': [0.9], 'eval/far-sketch/acc': [0.6] }),
    makeRun('b', { eval_accuracy: [0.8], eval_far_sketch_accuracy: [0.5] }),
    makeRun('c', { eval_error: [25], eval_far_sketch_error: [60] }),
  ];

  it('share its column, with errors as accuracies', () => {
    const study = makeStudy(runs);
    const { inDomain, sets } = modelTable(study.runs);
    expect([...inDomain!.values]).toEqual([90, 80, 75]);
    expect([...sets.values()].map(({ values }) => [...values])).toEqual([[60, 50, 40]]);
    expect(textsOf(study, 'respelled')[0]).toContain('eval_far_sketch_error');
  });

  it('are each chosen by their own keys', () => {
    const study = makeStudy(runs, { ood: ['eval/far-sketch/acc', 'eval_far_*'] });
    expect(modelTable(study.runs).sets.size).toBe(1);
  });

  it('can be claimed on by either spelling', () => {
    const study = makeStudy(runs);
    const keys = ['eval/far-sketch/acc', 'eval_far_sketch_error'].map((name) => findSet(name, study.runs));
    expect(keys).toMatchObject([{ key: 'eval/far-sketch/acc' }, { key: 'eval/far-sketch/acc' }]);
  });

  it('stay apart where the metrics differ', () => {
    const other = makeRun('d', { eval_f1: [0.8], eval_far_sketch_f1: [0.5] });
    expect(modelTable(makeStudy([runs[0], other]).runs).sets.size).toBe(2);
  });
});

it('keeps runs apart that differ only in a very long prompt', async () => {
  const rows = ['Be brief.', 'Be thorough.'].flatMap((ending, at) =>
    [0, 1, 2].map(
      (seed) =>
        `net,${'Think hard. '.repeat(50)}${ending},${3 * at + seed},0.8${seed},0.${5 + 2 * at}${seed}`,
    ),
  );
  const folder = folderWith({ 'scores.csv': `model,prompt,seed,val_acc,ood_acc\n${rows.join('\n')}\n` });
  const [table] = (await cliJson('compare', folder)).tables;
  expect(table.rows.map(({ cells }) => cells[1].mean.toFixed(2))).toEqual(['0.71', '0.51']);
});
