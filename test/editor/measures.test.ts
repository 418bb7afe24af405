import type { Frame } from 'playwright-core';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { choose, EXAMPLE, openEditor, PATIENCE, type Editor } from './support/editor';

let editor: Editor;
let panel: Frame;

const headline = () => panel.locator('.headline').innerText();
const ranking = () => panel.getByRole('table', { name: 'Measures, ranked' });
const cellsOf = (measure) =>
  ranking().locator('tbody tr', { hasText: measure }).locator('td').allInnerTexts();

beforeAll(async () => {
  editor = await openEditor({ copyOf: EXAMPLE });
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
