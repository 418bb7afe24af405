import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { openEditor, PATIENCE, type Editor } from './support/editor';
import { csv, HEADER, simulatedRows, textbookPartial } from './support/simulatedLog';

const rows = simulatedRows(0, 60, +1);
const LOG = HEADER + csv(rows);
let editor: Editor;

const read = (name) => readFileSync(join(editor.folder, name), 'utf8');
const notice = (text) => editor.page.locator('.notification-list-item', { hasText: text }).first();

async function exportAs(format, name) {
  await editor.command('OOD Lens: Export a Report');
  await editor.page.locator('.quick-input-title', { hasText: 'Export a report as' }).waitFor();
  await editor.pick(format);
  const input = editor.page.locator('.quick-input-widget input[type="text"]');
  await expect.poll(() => input.inputValue(), PATIENCE).toContain('ood-report');
  await input.fill(join(editor.folder, name));
  await input.press('Enter');
}

beforeAll(async () => {
  const files = { 'metrics.csv': LOG, 'ood-lens.yaml': 'version: 1\nanalysis:\n  regressor: linear\n' };
  editor = await openEditor({ files });
  await editor.page.locator('.statusbar-item', { hasText: 'OOD Lens' }).waitFor();
});
afterAll(() => editor?.close());

test('exports Markdown with its figures, under the settings of the study file', async () => {
  await exportAs('Markdown', 'paper.md');
  await notice('OOD Lens saved paper.md, with 1 figure').waitFor();
  await editor.screenshot('report-saved');
  expect(read('paper.md')).toContain(`partial correlation ${textbookPartial(rows)}`);
  expect(readdirSync(join(editor.folder, 'paper-figures'))).toEqual(['1-residuals.svg']);
});

test('does not take its own CSV for a log', async () => {
  await exportAs('CSV', 'results.csv');
  await notice('OOD Lens saved results.csv').waitFor();
  await editor.command('OOD Lens: Look for Logs Again');
  await exportAs('HTML', 'after.html');
  await expect.poll(() => existsSync(join(editor.folder, 'after.html')), PATIENCE).toBe(true);
  await notice('OOD Lens saved after.html').waitFor();
  expect(read('after.html')).toContain('read 1 run from 2 files');
});

test('will not write over a log, even when told to', async () => {
  await exportAs('CSV', 'metrics.csv');
  await editor.page.locator('.quick-input-title', { hasText: 'already exists' }).waitFor();
  await editor.page.locator('.quick-input-widget').getByRole('button', { name: 'OK' }).click();
  await notice('is one of the input logs').waitFor();
  expect(read('metrics.csv')).toBe(LOG);
});
