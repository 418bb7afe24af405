import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Frame } from 'playwright-core';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { choose, EXAMPLE, openEditor, PATIENCE, type Editor } from './support/editor';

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

async function rowsOf(name) {
  const rows = await panel.getByRole('table', { name }).locator('tbody tr').all();
  return Promise.all(rows.map((row) => row.locator('td').allInnerTexts()));
}

beforeAll(async () => {
  editor = await openEditor({ copyOf: EXAMPLE, settings: { 'workbench.colorTheme': 'Default Dark Modern' } });
  await editor.page.locator('.statusbar-item', { hasText: 'OOD Lens' }).waitFor();
  await editor.command('OOD Lens: Show the Cross-Domain Matrix');
  panel = await editor.panel();
});
afterAll(() => editor?.close());

test("reads the example's matrix for each size", async () => {
  await expect.poll(() => panel.locator('.headline').innerText(), PATIENCE).toMatch(/^Over 3 models/);
  await editor.screenshot('domains');
  await panel.getByRole('button', { name: 'Show table' }).first().click();
  for (const [width, model] of [
    [32, '4.27K'],
    [64, '9.1K'],
    [128, '20.5K'],
  ]) {
    await choose(panel, 'Model', model);
    const expected = ['zero-shot', ...DOMAINS].map((row) => [
      row,
      ...DOMAINS.map((set) => shown(logged(`${row}-${width}`, set))),
    ]);
    const matrix = async () =>
      (await rowsOf(/^Trained on/)).map((row) => row.map((cell) => cell.split(' ')[0]));
    await expect.poll(matrix, PATIENCE).toEqual(expected);
  }
});

test('puts the drop, its interval and the baselines beside a score', async () => {
  const [home, abroad] = ['photo', 'outline'].map((set) => logged('photo-128', set));
  const drops = home.map((score, seed) => score - abroad[seed]);
  const variance = drops.reduce((sum, drop) => sum + (drop - mean(drops)) ** 2, 0) / 2;
  const margin = T_FOR_THREE_SEEDS * Math.sqrt(variance / 3);
  const rows = await rowsOf('Scores and baselines');
  expect(rows.find(([from, to]) => from === 'photo' && to === 'outline')?.slice(2, 11)).toEqual([
    shown(abroad),
    shown(drops),
    `+${(mean(drops) - margin).toFixed(1)} to +${(mean(drops) + margin).toFixed(1)}`,
    (mean(logged('outline-128', 'outline')) - mean(abroad)).toFixed(1),
    '10.0',
    '12.1',
    shown(logged('zero-shot-128', 'outline')),
    shown(logged('photo-top-rows-128', 'outline')),
    '3',
  ]);
  await panel.locator('[data-code="partial-input-explains-gain"]').waitFor();
  await panel.getByRole('img', { name: /^The score outside the domain/ }).scrollIntoViewIfNeeded();
  await editor.screenshot('domains-size');
});

test('summarises the ordinary runs by kind of shift', async () => {
  await choose(panel, 'Test sets', 'val, noise');
  await panel.getByRole('img', { name: /^By kind of shift/ }).waitFor();
  await editor.screenshot('domains-kinds');
  expect(editor.pageErrors).toEqual([]);
});
