import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { openEditor, PATIENCE, type Editor } from './support/editor';
import { csv, HEADER, simulatedRows } from './support/simulatedLog';

const CONFIG = `trainer:
  default_root_dir: runs/a
  callbacks:
    - class_path: lightning.pytorch.callbacks.ModelCheckpoint
      init_args:
        monitor: ood_sketch_acc
        mode: min # keep this comment
`;

const BRIEFLY = { timeout: 5000 };

let editor: Editor;

beforeAll(async () => {
  editor = await openEditor({
    files: { 'train.yaml': CONFIG, 'compose.yaml': 'services:\n  web: {image: a}\n' },
  });
});
afterAll(() => editor?.close());

const squiggles = () => editor.page.locator('.squiggly-warning');
const hover = () => editor.page.locator('.monaco-hover:not(.hidden)').first();

/** Tries until the cursor is there, since a panel that is still opening may take the focus. */
async function goTo(line, column) {
  const { page } = editor;
  await vi.waitFor(async () => {
    await page.keyboard.press('Escape');
    await page.locator('.command-center-center').click();
    await page.locator('.quick-input-widget input[type="text"]').fill(`:${line}:${column}`, BRIEFLY);
    await page.locator('.quick-input-list .monaco-list-row', { hasText: `line ${line}` }).waitFor(BRIEFLY);
    await page.keyboard.press('Enter');
    await page.locator('.statusbar', { hasText: `Ln ${line}, Col ${column}` }).waitFor(BRIEFLY);
    await page.locator('.monaco-editor.focused[data-uri$="train.yaml"]').waitFor(BRIEFLY);
  }, PATIENCE);
}

async function hoverAt(line, column) {
  await goTo(line, column);
  await editor.command('Show or Focus Hover');
  await hover().waitFor();
}

async function saved() {
  await editor.page.keyboard.press('Control+s');
  return readFileSync(join(editor.folder, 'train.yaml'), 'utf8');
}

test('starts for a training config with no logs, and not for a Compose file', async () => {
  await editor.openFile('compose.yaml');
  await editor.page.locator('.view-line', { hasText: 'services' }).waitFor();
  await editor.page.waitForTimeout(3000);
  expect(editor.languageServers()).toEqual([]);
  await editor.openFile('train.yaml');
  await expect.poll(() => squiggles().count(), PATIENCE).toBe(2);
});

test('explains a squiggle in a hover, and a quick fix clears it and keeps the comment', async () => {
  await hoverAt(7, 16);
  await expect.poll(() => hover().innerText(), PATIENCE).toMatch(/higher is better, but mode is min/);
  await editor.screenshot('config-hover');
  await goTo(7, 16);
  await editor.command('Quick Fix...');
  await editor.page.locator('.action-widget .monaco-list-row', { hasText: 'Set mode to max' }).waitFor();
  await editor.page.keyboard.press('Enter');
  await expect.poll(() => squiggles().count(), PATIENCE).toBe(1);
  await expect.poll(saved, PATIENCE).toBe(CONFIG.replace('min', 'max'));
});

test('follows new logs: the conflict comes with its evidence, and a lens opens the panel at it', async () => {
  editor.write('runs/a/metrics.csv', HEADER + csv(simulatedRows(0, 80, -1)));
  const lens = editor.page.locator('.codelens-decoration a', { hasText: 'ood-conflict' });
  await lens.waitFor();
  await hoverAt(6, 22);
  await expect
    .poll(() => hover().innerText(), PATIENCE)
    .toMatch(/picking by it costs[^]*OOD, higher is better[^]*80 values/);
  await editor.screenshot('config-conflict');
  await editor.page.keyboard.press('Escape');
  await editor.page.keyboard.press('Escape');
  await lens.click();
  const panel = await editor.panel();
  await expect.poll(() => panel.locator('main').innerText(), PATIENCE).toMatch(/conflict/);
});

test('completes a logged key, after which nothing is marked', async () => {
  await editor.openFile('train.yaml');
  await goTo(6, 18);
  await editor.page.keyboard.press('Shift+End');
  await editor.page.keyboard.press('Delete');
  const offer = editor.page.locator('.suggest-widget .monaco-list-row', { hasText: 'val_acc' });
  await vi.waitFor(async () => {
    await editor.page.keyboard.press('Escape');
    await editor.page.keyboard.press('Control+Space');
    await offer.waitFor(BRIEFLY);
  }, PATIENCE);
  await editor.screenshot('config-completion');
  await offer.click();
  await expect.poll(saved, PATIENCE).toContain('monitor: val_acc\n');
  await expect.poll(() => squiggles().count(), PATIENCE).toBe(0);
});

test('links a code to its page of the manual', async () => {
  await goTo(6, 25);
  await editor.page.keyboard.type('x');
  await squiggles().first().waitFor();
  await editor.command('Focus on Problems View');
  await editor.page.locator('.markers-panel a', { hasText: 'unknown-metric' }).click();
  await editor.page.locator('.tab', { hasText: 'diagnostics.md' }).waitFor();
  expect(editor.pageErrors).toEqual([]);
});
