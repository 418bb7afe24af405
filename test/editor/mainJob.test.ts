import { appendFileSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Frame } from 'playwright-core';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { choose, openEditor, PATIENCE, type Editor } from './support/editor';
import { csv, HEADER, simulatedRows, textbookPartial } from './support/simulatedLog';

const COMMENT = '# Keep this remark.';
const rows = simulatedRows(0, 60, +1);
let editor: Editor;
let panel: Frame;

const pairRow = () => panel.getByRole('table', { name: 'Pairs of OOD sets' }).locator('tbody tr');
const shownPartial = () => pairRow().locator('td').nth(2).innerText();
const studyFile = () => readFileSync(join(editor.folder, 'ood-lens.yaml'), 'utf8');

function append(more) {
  rows.push(...more);
  appendFileSync(join(editor.folder, 'live', 'metrics.csv'), csv(more));
}

beforeAll(async () => {
  editor = await openEditor({
    files: { 'live/metrics.csv': HEADER + csv(rows), 'ood-lens.yaml': `${COMMENT}\nversion: 1\n` },
  });
});
afterAll(() => editor?.close());

test('finds the logs unasked, and says so in the status bar', async () => {
  await editor.page.locator('.statusbar-item', { hasText: 'OOD Lens' }).waitFor();
  expect(editor.languageServers()).toHaveLength(1);
});

test('shows the correlation, and saves a choice without losing comments', async () => {
  await editor.command('OOD Lens: Open the Panel');
  panel = await editor.panel();
  await choose(panel, 'Regressor', 'Linear');
  await expect.poll(studyFile, PATIENCE).toMatch(/regressor: linear/);
  expect(studyFile()).toContain(COMMENT);
  await expect.poll(shownPartial, PATIENCE).toBe(textbookPartial(rows));
  expect(await pairRow().innerText()).toContain('agree');
  expect(await panel.locator('.headline').innerText()).toContain('provisional');
  await panel.getByRole('img', { name: /^What is left of each/ }).waitFor();
  await editor.screenshot('main-job');
});

test('follows appended checkpoints, and notes the changed verdict', async () => {
  append(simulatedRows(60, 240, -1));
  await expect.poll(shownPartial, PATIENCE).toBe(textbookPartial(rows));
  expect(textbookPartial(rows)).toMatch(/^−/);
  await editor.page.locator('.statusbar-item', { hasText: 'Verdict changed' }).waitFor();
});

test('recovers when the server dies', async () => {
  const [killed] = editor.languageServers();
  process.kill(killed, 'SIGKILL');
  append(simulatedRows(240, 300, +1));
  await expect.poll(shownPartial, PATIENCE).toBe(textbookPartial(rows));
  expect(editor.languageServers()).toHaveLength(1);
  expect(editor.languageServers()).not.toContain(killed);
});

test('keeps the zoom through a live update, and the view through a reload', async () => {
  await panel.getByRole('tab', { name: 'Curves' }).click();
  const curves = panel.locator('canvas');
  await curves.dragTo(curves, { sourcePosition: { x: 200, y: 100 }, targetPosition: { x: 400, y: 300 } });
  await panel.getByRole('button', { name: 'Reset zoom' }).waitFor();
  const picture = () => curves.evaluate((canvas: HTMLCanvasElement) => canvas.toDataURL());
  await panel.getByRole('button', { name: 'Show table' }).click();
  const zoomed = await picture();
  append(simulatedRows(300, 310, +1));
  await panel.getByRole('button', { name: `Show more (${3 * 310 - 30} left)` }).waitFor();
  expect(await picture()).toBe(zoomed);

  await editor.command('Developer: Reload Window');
  await editor.page.waitForEvent('load');
  panel = await editor.panel();
  expect(await panel.getByRole('tab', { selected: true }).innerText()).toBe('Curves');
});

test('gives plain messages for bad logs, while the good run still shows', async () => {
  editor.write('empty/metrics.csv', '');
  editor.write('torn/trainer_state.json', '{"global_step": 10, "log_history": [{"step": 1, "eval_loss": 0.');
  editor.write('short/metrics.csv', HEADER + csv(simulatedRows(1, 4, +1)));
  editor.write('flat/metrics.csv', HEADER + csv(simulatedRows(2, 62, +1).map((row) => row.with(3, 0.25))));
  const side = await editor.sidePanel();
  await expect.poll(() => side.locator('.runs li').count(), PATIENCE).toBe(3);
  await expect
    .poll(() => side.locator('.problems').innerText(), PATIENCE)
    .toMatch(/empty.metrics\.csv: .*empty/i);
  await expect
    .poll(() => side.locator('.problems').innerText(), PATIENCE)
    .toMatch(/torn.trainer_state\.json: \w/);
  await choose(side, 'Group', 'short');
  await expect
    .poll(() => side.locator('.headline').innerText(), PATIENCE)
    .toMatch(/Too few checkpoints for a verdict: 3,/);
  await choose(side, 'Group', 'flat');
  await expect.poll(() => side.locator('.headline').innerText(), PATIENCE).toMatch(/constant|never changes/);
  await editor.screenshot('bad-logs');
  for (const run of ['empty', 'torn', 'short', 'flat']) rmSync(join(editor.folder, run), { recursive: true });
  await expect.poll(() => side.locator('.runs li').count(), PATIENCE).toBe(1);
});

test('changes a role in a click, and warns of a single OOD set in the panel and on the study file', async () => {
  await panel.getByRole('tab', { name: 'Sets' }).click();
  await panel
    .getByRole('group', { name: 'Role of ood_noise_acc' })
    .getByRole('button', { name: 'Ignore' })
    .click();
  await (await editor.sidePanel()).locator('[data-code="single-ood"]').waitFor();

  await editor.openFile('ood-lens.yaml');
  await editor.page.locator('.squiggly-warning').first().waitFor();
  await editor.command('Focus on Problems View');
  await editor.page.locator('.markers-panel .monaco-list-row', { hasText: 'single-ood' }).waitFor();
  await editor.screenshot('diagnostic');
  expect(editor.pageErrors).toEqual([]);
});
