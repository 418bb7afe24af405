import type { Frame } from 'playwright-core';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { seededRandom } from '../bench/calibration/simulate';
import { choose, EXAMPLE, openEditor, PATIENCE, type Editor } from './support/editor';

let editor: Editor;
let panel: Frame;

const headline = () => panel.locator('.headline').innerText();
const ranking = () => panel.getByRole('table', { name: 'Measures, ranked' });
const cellsOf = (measure) =>
  ranking().locator('tbody tr', { hasText: measure }).locator('td').allInnerTexts();

beforeAll(async () => {
  editor = await openEditor({ copyOf: EXAMPLE, settings: { 'workbench.colorTheme': 'Default Dark Modern' } });
});
afterAll(() => editor?.close());

test('ranks the example sweep from the palette', async () => {
  await editor.command('OOD Lens: Rank Generalization Measures');
  panel = await editor.panel();
  await expect.poll(headline, PATIENCE).toContain('the IID gap over 160 models');
  // scipy.stats.kendalltau(brier_score, train accuracy - val accuracy) is -0.81.
  expect((await cellsOf('brier_score')).slice(0, 4)).toEqual(['2', 'brier_score', 'Calibration', '−0.81']);
  await expect.poll(async () => (await cellsOf('brier_score'))[6], PATIENCE).toMatch(/^0\.\d\d$/);
  await editor.screenshot('measures-ranking');
});

test('draws the measure that is clicked, against the shift that is chosen', async () => {
  await ranking().getByRole('button', { name: 'margin_p10' }).click();
  await choose(panel, 'Target', 'blur gap');
  await choose(panel, 'Split by', 'architecture');
  await panel.getByRole('img', { name: /^margin_p10 against blur gap/ }).waitFor();
  await expect.poll(async () => (await cellsOf('margin_p10')).at(-1), PATIENCE).toBe('holds');
  await editor.screenshot('measures-shift');
});

test('maps each family, within each regime', async () => {
  await panel.getByRole('button', { name: 'Map of shifts' }).click();
  await expect.poll(() => panel.getByRole('img', { name: /^Sharpness\./ }).count(), PATIENCE).toBe(2);
  await panel
    .getByRole('img', { name: /^Norm\./ })
    .first()
    .press('ArrowDown');
  await panel.getByRole('img', { name: /^log_spectral_complexity against IID gap/ }).scrollIntoViewIfNeeded();
  await editor.screenshot('measures-map');
});

test('narrows the sweep by a condition, and says what is wrong with a misspelt one', async () => {
  const field = panel.getByRole('textbox', { name: 'Only models with' });
  await field.fill('widht=32');
  await expect.poll(headline, PATIENCE).toContain('"widht" matches no hyperparameter');
  await field.fill('width=32');
  await expect.poll(headline, PATIENCE).toContain('over 80 models');
});

test('recommends a model', async () => {
  await editor.command('OOD Lens: Recommend a Model from a Sweep');
  await expect.poll(headline, PATIENCE).toContain('6 held-out shifts');
  const sets = panel.getByRole('table', { name: 'The recommended model on each set' }).locator('tbody tr');
  expect(await sets.count()).toBe(7);
  await editor.screenshot('measures-pick');
  expect(editor.pageErrors).toEqual([]);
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

test('shows tau and psi for 10,000 models before the costlier scores, which can be cancelled', async () => {
  editor.write('large.csv', largeSweep());
  await editor.command('OOD Lens: Rank Generalization Measures');
  await panel.getByRole('button', { name: 'Ranking' }).click();
  await panel.locator('vscode-option', { hasText: 'large.csv' }).waitFor({ state: 'attached' });
  await choose(panel, 'Sweep', 'large.csv');
  await expect.poll(headline, PATIENCE).toMatch(/m0 best tracks gap.iid over 10,000 models.* 1 reverses/);
  const psiAndCmi = async () =>
    (await ranking().locator('tbody tr').first().locator('td').allInnerTexts()).slice(5, 7);
  await panel.getByRole('progressbar', { name: 'Working out CMI' }).waitFor();
  await panel.getByRole('button', { name: 'Cancel' }).click();
  await panel.getByText('CMI and sign error were cancelled').waitFor();
  expect(await psiAndCmi()).toEqual([expect.stringMatching(/^\+0\.\d\d$/), '…']);
  await editor.screenshot('measures-large');
  await panel.getByRole('button', { name: 'Try again' }).click();
  await expect.poll(async () => (await psiAndCmi())[1], PATIENCE).toMatch(/^0\.\d\d$/);
});
