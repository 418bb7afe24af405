/** All scores here are made up, but for the example's. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { UNWATCHED } from '../../src/analyses/analysis';
import { PAGE_QUERIES } from '../../src/analyses/pageQueries';
import { guessBaseline } from '../../src/study/groups';
import { StudyBuilder } from '../../src/study/studyBuilder';
import { cli, cliJson, folderWith } from '../support/cli';
import { readLogs } from '../support/readLogs';
import exampleCells from './exampleCells.json';

const csv = (header, rows) => [header, ...rows, ''].join('\n');
const tableIn = (header, ...rows) => folderWith({ 'results.csv': csv(header, rows) });
const mainTable = async (...argv) => (await cliJson('compare', ...argv)).tables[0];
const cell = (table, name, set) =>
  table.rows.find((row) => row.name === name).cells.find((each) => each.set === set);

const study = () =>
  tableIn(
    'method,seed,sketch_acc,val_acc,cartoon_acc',
    ...['mixup,0,68.3,84.2,30.1', 'mixup,1,67.5,83.8,31.0', 'mixup,2,68.2,84.0,30.4'],
    ...['erm,0,55.2,84.0,40.1', 'erm,1,54.1,84.1,41.0', 'erm,2,55.7,83.9,40.4'],
  );

/** A log whose val and fog scores are given for each step from 1. */
const log = (val: number[], fog = val.map((score) => score - 20)) =>
  csv(
    'step,val_acc,fog_acc',
    val.map((score, at) => `${at + 1},${score},${fog[at]}`),
  );

it('gives the in-domain set first, and the difference from the guessed baseline', async () => {
  const { tables, findings } = await cliJson('compare', study());
  expect(tables[0]).toMatchObject({
    baseline: 'erm',
    sets: [{ name: 'val', role: 'in-domain', higherIsBetter: true }, { name: 'sketch' }, { name: 'cartoon' }],
    summary: expect.stringMatching(
      /^Judged on sketch alone you would pick mixup: it leads erm by 13.0 there, but is clearly behind it on cartoon/,
    ),
  });
  // numpy.std(ddof=1), and scipy.stats.ttest_ind with its confidence_interval()
  expect(cell(tables[0], 'mixup', 'sketch')).toMatchObject({
    n: 3,
    mean: expect.closeTo(68),
    sd: expect.closeTo(0.43589, 4),
    ci: [expect.closeTo(11.5135, 3), expect.closeTo(14.4865, 3)],
    outcome: 'ahead',
    basis: 'seeds',
  });
  expect(tables[0].rows[1]).toMatchObject({
    oodMean: { mean: expect.closeTo(49.25) },
    oodWorst: { mean: expect.closeTo(30.5) },
  });
  expect(findings).toMatchObject([{ code: 'winner-depends-on-set', severity: 'warning' }]);
});

it('fails a gate only on a clear loss, and refuses a gate that could never fail', async () => {
  const folder = study();
  expect(await cli('compare', folder, '--fail-on', 'behind')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('behind erm on cartoon'),
  });
  expect((await cli('compare', folder, '--fail-on', 'behind', '--ood', 'sketch')).code).toBe(0);
  expect((await cli('compare', folder, '--fail-on', 'behind', '--baseline', 'none')).code).toBe(2);
  expect((await cli('compare', folder, '--baseline', 'mixpu')).stderr).toContain('nearest');
});

it('keeps the logged sign of a difference in errors, and judges it by its direction', async () => {
  const rows = [0, 1, 2].flatMap((seed) => [
    `baseline,${seed},${5 + seed / 10},${9 + seed / 10}`,
    `new,${seed},${5.1 - seed / 10},${7 + seed / 10}`,
  ]);
  const table = await mainTable(tableIn('method,seed,val_wer,noisy_wer', ...rows));
  expect(cell(table, 'new', 'noisy')).toMatchObject({ difference: expect.closeTo(-2), outcome: 'ahead' });
});

it('with no baseline, ranks the models and tells only the clearly worse from the best', async () => {
  const rows = Object.entries({ oak: 50, elm: 60, fir: 59.9 }).flatMap(([name, score], at) =>
    [0, 1, 2].map((seed) => `${name},${seed},${80 + seed / 5},${score + ((seed + at) % 3) / 2}`),
  );
  const table = await mainTable(tableIn('model,seed,val_acc,fog_acc', ...rows));
  expect(table.baseline).toBeNull();
  expect(table.rows.map(({ name, cells }) => [name, cells[1].outcome])).toEqual([
    ['elm', null],
    ['fir', 'unclear'],
    ['oak', 'behind'],
  ]);
  expect(table.summary).toContain("fir can't be told from it");
});

describe('an interval without seeds', () => {
  it('comes from logged spreads with their count', async () => {
    const folder = tableIn(
      'method,n_seeds,val_acc,fog_acc,fog_acc_std',
      'erm,3,84,55,0.8185353',
      'new,3,84,68,0.4358899',
    );
    // scipy.stats.ttest_ind_from_stats(68, 0.4358899, 3, 55, 0.8185353, 3)
    expect(cell(await mainTable(folder), 'new', 'fog')).toMatchObject({
      n: 3,
      p: expect.closeTo(1.7071e-5, 8),
      basis: 'seeds',
    });
  });

  it("comes from a set's size, and otherwise is not given", async () => {
    const files = { 'results.csv': csv('method,val_acc,fog_acc', ['erm,0.8,0.5', 'new,0.8,0.6']) };
    const table = await mainTable(
      folderWith({ ...files, 'ood-lens.yaml': 'version: 1\nsets:\n  fog: { size: 400 }\n' }),
    );
    // statsmodels' confint_proportions_2indep(240, 400, 200, 400, method='agresti-caffo') is 0.0310 to 0.1680.
    expect(cell(table, 'new', 'fog')).toMatchObject({
      ci: [expect.closeTo(0.0315, 2), expect.closeTo(0.1685, 2)],
      basis: 'set-size',
    });
    expect(cell(table, 'new', 'val')).toMatchObject({
      difference: 0,
      ci: null,
      p: null,
      outcome: 'unclear',
      basis: 'none',
    });
  });
});

describe('checkpoints', () => {
  const runs = (more = {}) =>
    folderWith({
      'erm-seed0/metrics.csv': log([70, 81, 80, 79]),
      'erm-seed1/metrics.csv': log([71, 80, 83, 80]),
      'new-seed0/metrics.csv': log([72, 82, 84, 83]),
      'new-seed1/metrics.csv': log([73, 85, 83, 84]),
      ...more,
    });

  it.each([
    ['last', 59.5, 'last checkpoint (step 4)'],
    ['best', 62, 'best checkpoint in-domain (step 2 to 3)'],
    ['1', 50.5, 'at step 1'],
  ])('follow the rule %s in every row, and the caption says so', async (at, mean, caption) => {
    const table = await mainTable(runs(), '--at', at);
    expect(cell(table, 'erm', 'fog').mean).toBe(mean);
    expect(table.caption).toContain(caption);
  });

  it('refuse a step that no run has', async () => {
    expect(await cli('compare', runs(), '--at', '10k')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('step 10000'),
    });
  });

  it('can be the sides, and are then paired by run', async () => {
    const table = await mainTable(runs(), '--baseline', 'erm@1', '--model', 'erm@3');
    // scipy.stats.ttest_rel([60, 63], [50, 51])
    expect(table.rows.map(({ name }) => name)).toEqual(['erm@1', 'erm@3']);
    expect(cell(table, 'erm@3', 'fog')).toMatchObject({ difference: 11, p: expect.closeTo(0.057716, 5) });
  });

  it.each([
    ['unfinished', [72, 82]],
    ['diverged', [72, 82, 10, 10]],
  ])('of a run that is %s are marked and left out', async (kind, val) => {
    const folder = runs({
      'new-seed2/metrics.csv': log(
        val,
        val.map((score) => score / 2),
      ),
    });
    const table = await mainTable(folder);
    expect(table.rows[1]).toMatchObject({
      runs: ['new-seed0', 'new-seed1'],
      marks: [{ run: 'new-seed2', kind, leftOut: true }],
    });
    expect(cell(table, 'new', 'val').mean).toBe(83.5);
    expect((await cli('compare', folder)).stdout).toMatch(/† new-seed2 .* left out[^]*^new †/m);
  });

  it.each([
    [['oak', 'elm'], /^Of 2 finished models, oak has the best/],
    [['oak'], /^Of 2 models, young has the best.* Training is unfinished/],
  ])('of an unfinished leader beside %j are not silently passed over', async (names, summary) => {
    const logs = names.flatMap((name, at) =>
      [0, 1].map((seed) => [`${name}-seed${seed}/metrics.csv`, log([60, 70, 75, 80 + seed - 9 * at])]),
    );
    const folder = folderWith({ ...Object.fromEntries(logs), 'young/metrics.csv': log([85, 90]) });
    expect((await mainTable(folder)).summary).toMatch(summary);
  });

  it('of a method that is still training are shown, with no verdict', async () => {
    const table = await mainTable(runs({ 'young/metrics.csv': log([40, 50]) }));
    expect(cell(table, 'young', 'val')).toMatchObject({ mean: 50, outcome: 'unclear', p: null });
  });
});

it.each([
  [['mixup', 'Baseline', 'baseline+mixup'], 1],
  [['method=irm', 'method=ERM'], 1],
  [['qwen-7b-sft', 'qwen-7b-base'], 1],
  [['vit-small', 'vit-base', 'vit-large'], -1],
  [['bert-base-mixup', 'bert-base-poe'], -1],
  [['erm, lr=0.1', 'erm, lr=0.2', 'irm, lr=0.1'], -1],
  [['hypothesis-only baseline', 'bert', 'roberta'], -1],
])('the baseline of %j is at %i', (names, place) => expect(guessBaseline(names)).toBe(place));

it('exports the whole table, with names kept as text', async () => {
  const rows = Array.from({ length: 60 }, (_, at) => `=m_${at}&x,${70 + at / 10},${50 + at / 7}`);
  const folder = tableIn('model,val_acc,fog_acc', 'baseline,69,49', ...rows);
  const exported = async (name) => {
    const out = join(folderWith({}), name);
    expect((await cli('compare', folder, '--out', out)).code).toBe(0);
    return readFileSync(out, 'utf8');
  };
  expect(await exported('t.tex')).toMatch(/\\toprule[^]*\\textbf\{75.9\}[^]*=m\\_0\\&x[^]*\\bottomrule/);
  expect(await exported('t.md')).toContain('| **75.9** |');
  expect(await exported('t.html')).toContain('<td>=m_0&#38;x</td>');
  const lines = (await exported('t.csv')).trim().split('\n');
  expect([lines.length, lines[0]]).toEqual([
    62,
    'ood_lens_report,model,runs,val,fog,val difference,fog difference,note',
  ]);
  expect(lines[2]).toContain(",'=m_59&x,1,75.9,");
});

// test/corpus/make_cells.py computed these with pandas.
it.each(Object.entries(exampleCells))(
  "the example's cells at %s equal those of pandas",
  async (at, methods) => {
    const { sets, rows } = await mainTable('media/example/methods', '--at', at);
    const keys = [...sets.map(({ key }) => key), 'OOD mean'];
    expect(rows.map(({ name }) => name).sort()).toEqual(Object.keys(methods));
    for (const { name, cells, oodMean } of rows)
      expect([...cells, oodMean].map(({ mean, sd }) => [mean, sd])).toEqual(
        keys.map((key) => methods[name][key].map((value) => expect.closeTo(value, 12))),
      );
  },
);

/** Three seeds of each model, a point apart. */
const seedsAround = (header, models: Record<string, number[]>) =>
  tableIn(
    `method,seed,${header}`,
    ...Object.entries(models).flatMap(([name, means]) =>
      [0, 1, 2].map((seed) => [name, seed, ...means.map((mean) => mean + seed - 1)].join()),
    ),
  );

it('says that there is no in-domain set, and not that something is controlled for', async () => {
  const folder = seedsAround('fog_acc,snow_acc,rain_acc', { erm: [50, 60, 70], new: [55, 66, 77] });
  const out = join(folderWith({}), 'answer.md');
  for (const command of [['compare'], ['claim', '--better', 'new', '--than', 'erm', '--on', 'fog']]) {
    expect((await cli(...command, folder)).stdout).toMatch(/^No in-domain set\. \[--id KEY\]\n/m);
    await cli(...command, folder, '--out', out);
    expect(readFileSync(out, 'utf8')).toContain('No in-domain set.');
  }
  expect((await cliJson('compare', folder)).assumptions).toEqual(['No in-domain set.']);
  expect((await cli('correlate', folder)).stdout).toContain('control for the mean of the other sets');
});

it('explains an interval that excludes zero and has no mark', async () => {
  // scipy.stats.ttest_ind([52, 53, 54], [49, 50, 51]) has p = 0.021, and the interval 3 ± 2.27.
  const models = { erm: [80, 50, 40, 70], new: [80, 53, 40, 67.1] };
  const table = await mainTable(seedsAround('val_acc,fog_acc,snow_acc,rain_acc', models));
  expect(table.summary).toContain("+3.0 ± 2.3 on fog, which may be chance among the table's 6 comparisons.");
  expect(table.caption).toContain('A Δ can exceed its ± and still have no mark');
});

it.each([
  ['at the bottom', [95, 10, 10], []],
  ['near the top', [95, 72, 72], ['odd']],
])('in a long table, a model %s that wins one set', async (_, odd, warned) => {
  const ladder = Array.from({ length: 20 }, (_, at) => [
    `net${'abcdefghijklmnopqrst'[at]}`,
    [80 - 2 * at, 80 - 2 * at, 80 - 2 * at],
  ]);
  const folder = seedsAround('fog_acc,snow_acc,rain_acc', { ...Object.fromEntries(ladder), odd });
  const { findings } = await cliJson('compare', folder);
  expect(findings.map(({ message }) => /would pick (\w+)/.exec(message)?.[1])).toEqual(warned);
});

it('refuses a gate when no cell can be tested', async () => {
  const folder = tableIn('method,val_acc,fog_acc', 'erm,80,60', 'new,70,20');
  expect(await cli('compare', folder, '--fail-on', 'behind')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('could test no cell'),
  });
});

it('ranks models that lack a set among themselves, and does not count them as beaten', async () => {
  const rows = ['oak,80,50,50', 'elm,80,40,40', 'ash,80,30,', 'fir,80,70,'];
  const table = await mainTable(tableIn('model,val_acc,fog_acc,snow_acc', ...rows));
  expect(table.rows.map(({ name }) => name)).toEqual(['oak', 'elm', 'fir', 'ash']);
  expect(table.summary).toMatch(/^Of 2 models with every score, oak/);
});

it('says when one method trained for longer, in the export too', async () => {
  const folder = folderWith({
    'erm-seed0/metrics.csv': log([70, 80]),
    'erm-seed1/metrics.csv': log([71, 81]),
    'new-seed0/metrics.csv': log([72, 80, 84, 85]),
    'new-seed1/metrics.csv': log([73, 81, 83, 86]),
  });
  const out = join(folderWith({}), 'table.md');
  await cli('compare', folder, '--out', out);
  expect(readFileSync(out, 'utf8')).toContain('new trained to step 4, and erm to 2.');
  expect((await mainTable(folder, '--at', '2')).notes).toEqual([]);
});

it('exports every table of a folder', async () => {
  const folder = folderWith({
    'vision/results.csv': csv('model,val_acc,ood_fog_acc', ['oak,80,50', 'elm,81,52']),
    'speech/results.csv': csv('model,dev_wer,ood_noisy_wer', ['fir,5,9', 'ash,6,8']),
  });
  expect((await cliJson('compare', folder)).tables).toHaveLength(2);
  for (const name of ['t.tex', 't.csv']) {
    const out = join(folderWith({}), name);
    await cli('compare', folder, '--experiment', '*', '--out', out);
    for (const model of ['oak', 'fir']) expect(readFileSync(out, 'utf8')).toContain(model);
  }
});

it('a claim tells a clear lead that an in-domain lead could explain from no clear lead', async () => {
  const folder = seedsAround('val_acc,fog_acc,snow_acc', { erm: [80, 50, 40], new: [86, 57, 47] });
  const claim = await cliJson('claim', folder, '--better', 'new', '--than', 'erm', '--on', 'fog');
  // scipy.stats.ttest_ind([56, 57, 58], [49, 50, 51]).confidence_interval()
  expect(claim.summary).toMatch(
    /^Unsupported: new is ahead of erm on fog \(\+7.0 points, 95% interval \+4.7 to \+9.3\), but its in-domain lead could explain/,
  );
  expect(claim.provisional).toBe(false);
});

it('does not take seeds that happen to move alike for a certain difference', async () => {
  const folder = folderWith({
    'net/seed0/log.csv': log([0.5, 0.8, 0.85], [0.2, 0.35, 0.33]),
    'net/seed1/log.csv': log([0.5, 0.82, 0.86], [0.2, 0.32, 0.3]),
  });
  const table = await mainTable(folder, '--baseline', 'net@2', '--model', 'net@3');
  // scipy.stats.ttest_ind([33, 30], [35, 32]).pvalue
  expect(cell(table, 'net@3', 'fog')).toMatchObject({ outcome: 'unclear', p: expect.closeTo(0.4453, 3) });
});

it('names no winner among models that were scored on different sets', async () => {
  const header = 'model,boolq_acc,piqa_acc,mmlu_acc,gsm8k_acc';
  const rows = ['a,70,60,,', 'b,,61,40,', 'c,,,42,30'];
  expect((await mainTable(tableIn(header, ...rows))).summary).toMatch(/^The 3 models share too few/);
  expect((await mainTable(tableIn(header, ...rows, 'd,60,59,39,', 'e,,58,38,20'))).summary).toMatch(
    /^Of 2 models with most scores, d has the best mean rank/,
  );
});

it('does not average errors of very different sizes', async () => {
  const folder = tableIn('model,fog_mse,snow_mse,blur_mse', 'a,900,0.5,0.4', 'b,950,0.2,0.1');
  expect((await mainTable(folder)).summary).toMatch(/^Of 2 models, b has the best mean rank/);
});

it("never shows a gap that can't be told from chance as a tie", async () => {
  const folder = tableIn(
    'model,seed,val_acc,fog_acc',
    'oak,0,80,70',
    'oak,1,81,80',
    'elm,0,80,50',
    'elm,1,82,70',
  );
  const { stdout } = await cli('compare', folder);
  // scipy.stats.ttest_ind([50, 70], [70, 80]).confidence_interval() is -15 ± 48.1.
  expect(stdout).toMatch(/^oak .*\d +75\.0 ± 7\.1\nΔ .*\nelm .*\d +60\.0 ± 14\.1\nΔ +−15\.0 ± 48\.1$/m);
  expect(stdout).toContain("elm can't be told from it, but may be up to 63.1 points behind.");
  expect(stdout).toContain('Next: Before you name a winner');
});

it('puts the OOD mean where it is seen', async () => {
  const headerFor = async (name) => {
    const folder = tableIn('model,val_acc,fog_acc,snow_acc', `${name},80,70,60`, 'elm,81,50,40');
    return /^Model .*/m.exec((await cli('compare', folder)).stdout)![0].split(/ {2,}/);
  };
  expect(await headerFor('oak')).toEqual(['Model', 'val', 'fog', 'snow', 'OOD mean', 'OOD worst']);
  expect(await headerFor('oak'.repeat(25))).toEqual(['Model', 'val', 'OOD mean', 'OOD worst', 'fog', 'snow']);
});

it('names a flag in the terminal, and a control in the panel', async () => {
  const path = 'media/example/training';
  expect((await cli('compare', path)).stdout).toContain('a steadier table. [--at end]');
  const study = new StudyBuilder().build((await readLogs([path])).logs, [], Infinity);
  const context = { study, task: UNWATCHED, problems: [], files: [] };
  const page = JSON.stringify(PAGE_QUERIES.page(context, { view: 'results', choices: {} }));
  expect(page).toContain('Use the mean');
  expect(page).not.toContain('--');
});

it("keeps apart DomainBed's runs that split the domains differently", async () => {
  const record = ([holdout_fraction, trial_seed, score]) => {
    const args = { algorithm: 'ERM', dataset: 'Toy', test_envs: [0], holdout_fraction, trial_seed };
    const scores = { env0_in_acc: score, env0_out_acc: score, env1_in_acc: 0.9, env1_out_acc: 0.8 };
    return [
      `${holdout_fraction}-${trial_seed}/results.jsonl`,
      JSON.stringify({ args, hparams: {}, step: 0, ...scores }) + '\n',
    ];
  };
  const runs = [
    [0.2, 0, 0.5],
    [0.2, 1, 0.6],
    [0.1, 2, 0.9],
  ];
  const { rows } = await mainTable(folderWith(Object.fromEntries(runs.map(record))));
  expect(Object.fromEntries(rows.map(({ name, cells }) => [name, cells[0].mean]))).toEqual({
    ERM: expect.closeTo(0.55),
    'ERM, holdout_fraction=0.1': 0.9,
  });
});

it('warns of no flip below a model that is first on every set', async () => {
  const seeds = (name, a, b) =>
    [0, 1, 2].map((seed) => `${name},${seed},80,${a + seed / 10},${b - seed / 10}`);
  const withTop = (a, b) =>
    tableIn(
      'method,seed,val_acc,fog_acc,blur_acc',
      ...seeds('top', a, b),
      ...seeds('one', 60, 40),
      ...seeds('two', 40, 60),
    );
  expect((await cliJson('compare', withTop(70, 70))).findings).toEqual([]);
  const { findings } = await cliJson('compare', withTop(55, 70));
  expect(findings).toMatchObject([{ code: 'winner-depends-on-set' }]);
});

it("gives a family's mean the standard error of its parts", async () => {
  const parts = ['anatomy', 'astronomy', 'virology', 'marketing'];
  const results = (acc) => ({
    results: Object.fromEntries(
      [...parts.map((part) => `mmlu_${part}`), 'piqa'].map((task) => [
        task,
        { 'acc,none': acc, 'acc_stderr,none': 0.02 },
      ]),
    ),
  });
  const folder = folderWith({
    'base/results.json': JSON.stringify(results(0.5)),
    'tuned/results.json': JSON.stringify(results(0.6)),
  });
  // By hand: each mean has an error of 0.02 / √2, so the margin is 1.96 × 0.02.
  expect(cell(await mainTable(folder), 'tuned', 'mmlu stem').ci).toEqual([
    expect.closeTo(0.0608, 3),
    expect.closeTo(0.1392, 3),
  ]);
});

it('keeps the unit of a standard error beside a score below zero', async () => {
  const folder = tableIn('model,maze_reward,maze_reward_stderr', 'base,-20,1', 'tuned,-10,1');
  // By hand: 10 ± 1.96 × √2.
  expect(cell(await mainTable(folder), 'tuned', 'maze').ci).toEqual([
    expect.closeTo(7.23, 1),
    expect.closeTo(12.77, 1),
  ]);
});

// The example's logs state 100 examples a set for distilgpt2, and 200 for minilm.
it('says when models were scored on different numbers of examples', async () => {
  const note = 'scored on different numbers of examples of sick';
  expect((await cli('compare', 'media/example/nli')).stdout).toContain(note);
  expect((await cli('compare', 'media/example/nli', '--runs', '*minilm*')).stdout).not.toContain(note);
});
