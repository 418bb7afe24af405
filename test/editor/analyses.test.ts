import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Frame } from 'playwright-core';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { seededRandom } from '../bench/calibration/simulate';
import { IMAGE_EXAMPLE, EXAMPLE, openEditor, type Editor } from './support/editor';
import {
  answerOf,
  choose,
  chosenIn,
  goTo,
  rowsOf,
  settled,
  soon,
  textOf,
  unfold,
  viewOf,
} from './support/page';

const DOMAINS = ['outline', 'photo'];
/** scipy.stats.t.ppf(0.975, 2) */
const T_FOR_THREE_SEEDS = 4.302653;

let editor: Editor;
let panel: Frame;

/** Each seed's accuracy in percent, straight from the example's logs. */
function logged(name, set) {
  return [0, 1, 2].map((seed) => {
    const text = readFileSync(join(EXAMPLE, 'cross-domain', `${name}-seed${seed}`, 'metrics.jsonl'), 'utf8');
    const records = text
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    return 100 * records.findLast((record) => 'step' in record)[`${set}/accuracy`];
  });
}

const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;
const shown = (values) => mean(values).toFixed(1);

async function open(view, command) {
  // Only a change of view shows that the command has arrived.
  if ((await viewOf(panel)) === view) await goTo(panel, 'Data');
  await editor.command(`OOD Lens: ${command}`);
  await soon(() => viewOf(panel)).toBe(view);
  await settled(panel);
}

async function findMeasure(text) {
  await unfold(panel);
  const ranking = panel.locator('.captioned', { has: panel.getByRole('table', { name: /^Against / }) });
  await ranking.getByRole('textbox', { name: 'Find a row' }).first().fill(text);
}

function isInSight(name) {
  return panel
    .getByRole('img', { name })
    .first()
    .evaluate((chart) => {
      const { top } = chart.getBoundingClientRect();
      return top >= 0 && top < innerHeight - 100;
    });
}

beforeAll(async () => {
  editor = await openEditor({
    copies: [...IMAGE_EXAMPLE, 'recipes'],
    files: { 'training/ood-lens.yaml': 'version: 1\nselection:\n  picked-by: noise\n' },
  });
  panel = await editor.openPanel();
});
afterAll(() => editor?.close());

test("reads the example's matrix for each size", async () => {
  await choose(panel, 'Experiment', 'cross-domain');
  await open('domains', 'Show the Cross-Domain Matrix');
  for (const [width, model] of [
    [32, '4.27K'],
    [64, '9.1K'],
    [128, '20.5K'],
  ]) {
    await choose(panel, 'Model', model);
    await soon(() => answerOf(panel)).toContain(model);
    const table = panel.getByRole('table', { name: new RegExp(`^${model} parameters`) });
    if ((await table.count()) === 0) await panel.getByRole('button', { name: 'Table' }).first().click();
    const line = (label, name) => [label, ...DOMAINS.map((set) => shown(logged(`${name}-${width}`, set)))];
    const expected = [
      line('zero-shot', 'zero-shot'),
      ...DOMAINS.flatMap((domain) => [
        line(domain, domain),
        line(`${domain}, partial input`, `${domain}-top-rows`),
      ]),
      ['best guess', '12.1', '11.8'],
    ];
    const matrix = async () =>
      (await rowsOf(panel, new RegExp(`^${model} parameters`))).map((row) => Object.values(row));
    await soon(matrix).toEqual(expected);
  }
});

test('puts the drop, its interval and the baselines beside a score', async () => {
  const [home, abroad] = ['photo', 'outline'].map((set) => logged('photo-128', set));
  const drops = home.map((score, seed) => score - abroad[seed]);
  const variance = drops.reduce((sum, drop) => sum + (drop - mean(drops)) ** 2, 0) / 2;
  const margin = T_FOR_THREE_SEEDS * Math.sqrt(variance / 3);
  await unfold(panel);
  const rows = await rowsOf(panel, /final scores/);
  expect(rows.find((row) => Object.values(row)[0] === 'photo → outline')).toMatchObject({
    Seeds: '3',
    Score: shown(abroad),
    Drop: shown(drops),
    '95% interval': `+${(mean(drops) - margin).toFixed(1)} to +${(mean(drops) + margin).toFixed(1)}`,
    Shortfall: (mean(logged('outline-128', 'outline')) - mean(abroad)).toFixed(1),
    Chance: '10.0',
    Majority: '12.1',
    'Zero-shot': shown(logged('zero-shot-128', 'outline')),
    'Partial input': shown(logged('photo-top-rows-128', 'outline')),
  });
  await panel.locator('[data-code="partial-input-explains-gain"]').waitFor();
  await editor.screenshot('domains');
});

test('ranks the example sweep, and finds a measure in the table by typing', async () => {
  await choose(panel, 'Experiment', 'sweep');
  await open('measures', 'Rank Generalization Measures');
  await findMeasure('brier');
  // scipy.stats.kendalltau(brier_score, train accuracy - val accuracy) is -0.81.
  await soon(() => rowsOf(panel, /^Against /)).toMatchObject([{ Measure: 'brier_score', τ: '−0.81' }]);
});

test('the findings on the page of measures are about the sweep that it shows', async () => {
  const reversals = () => panel.locator('[data-code="measure-reverses"]').count();
  await choose(panel, 'Experiment', 'recipes');
  await soon(reversals).toBeGreaterThan(0);
  await open('measures', 'Recommend a Model from a Sweep');
  await soon(() => answerOf(panel)).toMatch(
    /^No measure .* the one to keep would be .*adam.* 8 of 54 measures/,
  );
  await editor.screenshot('reversals');
  await choose(panel, 'Experiment', 'sweep');
  await soon(reversals).toBe(0);
});

test('choosing a measure brings its chart into view', async () => {
  await findMeasure('brier');
  await soon(() => rowsOf(panel, /^Against /)).toHaveLength(1);
  await panel
    .getByRole('table', { name: /^Against / })
    .getByRole('button', { name: 'brier_score' })
    .click();
  await soon(() => isInSight(/^brier_score against/)).toBe(true);
  await choose(panel, 'Look at', 'margin_p10');
  await soon(() => isInSight(/^margin_p10 against/)).toBe(true);
  await editor.screenshot('measures');
});

test('narrows the runs by a condition, and says what is wrong with a misspelt one', async () => {
  await panel.getByRole('button', { name: 'Filter' }).click();
  const field = panel.getByRole('textbox', { name: 'Where' }).first();
  await field.fill('widht=32');
  await soon(() => textOf(panel)).toContain('"widht" matches no hyperparameter');
  await field.fill('width=32');
  await soon(() => textOf(panel)).toContain('sweep: 80 runs of 16 configurations');
  await panel.getByRole('button', { name: 'Clear', exact: true }).click();
  await soon(() => textOf(panel)).toContain('sweep: 160 runs of 32 configurations');
  await soon(() => field.evaluate((element: HTMLInputElement) => element.value)).toBe('');
  await panel.getByRole('button', { name: 'Filter' }).click();
});

test('the findings on a page are about the group that it shows', async () => {
  await goTo(panel, 'Correlations');
  await choose(panel, 'Experiment', 'cross-domain');
  await choose(panel, 'Runs', 'photo-128');
  await soon(() => chosenIn(panel, 'Runs')).toContain('photo-128');
  await settled(panel);
  await soon(() => panel.locator('[data-code="no-carry-over"]').count()).toBe(0);
  await choose(panel, 'Experiment', 'training');
  await choose(panel, 'Runs', 'mlp-32 (3 seeds)');
  await panel.locator('[data-code="no-carry-over"]').waitFor();
});

test("a click on a map's cell chooses its pair, and the map can be saved as an image", async () => {
  const figure = panel.locator('figure').first();
  await figure.getByRole('button', { name: 'Table' }).click();
  const [, second] = await rowsOf(panel, /^Partial correlation/);
  // The first cell of the second row, past the rows' names.
  await figure.getByRole('img').click({ position: { x: 100, y: 44 } });
  await panel
    .getByRole('heading')
    .filter({ hasText: second.Name })
    .filter({ hasText: Object.keys(second)[1] })
    .waitFor();
  await settled(panel);
  await figure.getByRole('img').hover({ position: { x: 100, y: 76 } });
  await editor.screenshot('map-chosen');
  await figure.getByRole('button', { name: 'Save image' }).click();
  await editor.typePath('map.png');
  await soon(() => readFileSync(join(editor.folder, 'map.png'), 'latin1')).toMatch(/^.PNG.*IEND/s);
});

test('choosing a pair brings its charts into view', async () => {
  await choose(panel, 'Ahead on', 'blur');
  await choose(panel, 'Also on', 'noise');
  const heading = panel.getByRole('heading', { name: /blur.*noise|noise.*blur/ });
  await soon(() => heading.evaluate((element) => element.getBoundingClientRect().top < innerHeight / 2)).toBe(
    true,
  );
  await editor.screenshot('pair');
});

test('shows what each rule keeps for the same group, and warns of picking on a test set', async () => {
  await open('selection', 'Choose a Checkpoint');
  await soon(() => answerOf(panel)).toContain('mlp-32');
  await panel.locator('[data-code="selection-on-test"]').waitFor();
  await unfold(panel);
  // The example's runs end at step 4000.
  expect((await rowsOf(panel, /^Each rule/))[0]).toMatchObject({ Rule: 'Last', step: '4000' });
  expect(await panel.locator('[data-code="selection-on-test"]').innerText()).toContain('noise');
});

test('shows the classes of a set, and takes in a new file', async () => {
  await choose(panel, 'Experiment', 'cross-domain');
  await open('predictions', 'Show Per-Class Results');
  await choose(panel, 'Run', 'photo-128-seed0');
  // scikit-learn's recall_score(average="macro") on that run's file is 0.319.
  await soon(
    async () =>
      (await rowsOf(panel, /saved predictions/)).find(({ Set }) => Set === 'outline')?.['Macro recall'],
  ).toBe('31.9%');
  await panel.getByRole('img', { name: /^Calibration on outline/ }).waitFor();
  editor.write('cross-domain/photo-128-seed0/confusion_skewed.csv', '900,0\n80,20\n');
  await panel.locator('[data-code="imbalance-flatters"]').waitFor();
  await editor.screenshot('predictions');
});

test("gives DomainBed's table for a sweep", async () => {
  const args = { algorithm: 'ERM', dataset: 'Simulated', test_envs: [0], trial_seed: 0, hparams_seed: 0 };
  const records = [
    { args, step: 0, env0_in_acc: 0.61, env0_out_acc: 0.6, env1_in_acc: 0.9, env1_out_acc: 0.85 },
    { args, step: 1, env0_in_acc: 0.57, env0_out_acc: 0.56, env1_in_acc: 0.95, env1_out_acc: 0.8 },
  ];
  editor.write('domainbed/results.jsonl', records.map((record) => `${JSON.stringify(record)}\n`).join(''));
  await choose(panel, 'Experiment', 'domainbed');
  await open('selection', 'Choose a Checkpoint');
  await soon(() => textOf(panel)).toMatch(/Training-domain validation\s+61.0.*oracle\)\s+57.0/s);
});

/** 10,000 simulated models, 40 measures and 20 gaps. Measure 0 follows the first gap and runs against the rest. */
function largeSweep() {
  const { normal, uniform } = seededRandom('large sweep');
  const names = (prefix, count) => Array.from({ length: count }, (_, at) => `${prefix}${at}`);
  const [measures, gaps] = [names('measure.m', 40), ['gap.iid', ...names('gap.shift', 19)]];
  const hparams = names('hp.h', 6);
  const rows = Array.from({ length: 10_000 }, () => {
    const trait = normal();
    const values = [
      ...measures.map((_, at) => (at === 0 ? trait : normal())),
      ...gaps.map((_, at) => 0.2 + 0.02 * (at === 0 ? trait : -trait) + 0.01 * normal()),
    ];
    return [...hparams.map(() => Math.floor(12 * uniform())), ...values.map((value) => value.toFixed(5))];
  });
  return [[...hparams, ...measures, ...gaps], ...rows].map((row) => `${row}\n`).join('');
}

test('long work on 10,000 models can be cancelled, and taken up again', { timeout: 300_000 }, async () => {
  await open('measures', 'Rank Generalization Measures');
  editor.write('large.csv', largeSweep());
  await choose(panel, 'Experiment', 'large.csv');
  await soon(() => textOf(panel)).toContain('10,000 runs of');
  await unfold(panel);
  // The page presses Cancel itself, as the work could end while a click was on its way. It does so only while its own
  // answer is due, and until that is cancelled: the work in hand may be the status bar's.
  await panel.locator('body').evaluate((body) => {
    const button = (name) =>
      [...body.querySelectorAll('button')].find(({ textContent }) => textContent === name);
    const pressing = setInterval(() => {
      if (button('Try again')) clearInterval(pressing);
      else if (body.querySelector('[aria-busy="true"]')) button('Cancel')?.click();
    }, 20);
  });
  await panel.getByRole('checkbox', { name: 'CMI and sign error' }).click();
  await panel.getByRole('button', { name: 'Try again' }).click();
  await soon(() => textOf(panel)).toContain('10,000 runs of');
  await unfold(panel);
  await soon(async () => (await rowsOf(panel, /^Against /))[0]).toMatchObject({
    Measure: expect.stringContaining('m0'),
    CMI: expect.stringMatching(/^0\.\d\d$/),
  });
  expect(editor.pageErrors).toEqual([]);
});
