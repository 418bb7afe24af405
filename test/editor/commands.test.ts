import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import manifest from '../../package.json';
import { EXAMPLE, openEditor, PATIENCE, type Editor } from './support/editor';
import { csv, HEADER, simulatedRows } from './support/simulatedLog';

let editor: Editor;
const inWorkspace = (name) => join(editor.folder, name);

beforeAll(async () => {
  editor = await openEditor({ copyOf: EXAMPLE });
});
afterAll(() => editor?.close());

async function expectView(tab, text) {
  const panel = await editor.panel();
  await expect.poll(() => panel.getByRole('tab', { selected: true }).first().innerText(), PATIENCE).toBe(tab);
  await expect.poll(() => panel.locator('main').innerText(), PATIENCE).toMatch(text);
}

async function typePath(path) {
  const input = editor.page.locator('.quick-input-widget input[type="text"]');
  await expect.poll(() => input.inputValue(), PATIENCE).toMatch(/^\//);
  await input.fill(path);
  await editor.page
    .locator('.quick-input-widget')
    .getByRole('button', { name: /^(OK|Follow logs here)$/ })
    .click();
}

/** What a user does after each palette command, and what they must then see. They run in this order. */
const USES = {
  openPanel: () => expectView('Agreement', /6 OOD sets/),
  async analyseRun() {
    await editor.pick('training/mlp-32-seed1');
    await expectView('Agreement', /80 checkpoints of 1 run/);
  },
  async checkClaim() {
    for (const choice of ['training/mlp-128', 'training/mlp-32', 'blur/accuracy']) await editor.pick(choice);
    await expectView('Claims', /blur \(claimed\)/);
    await (await editor.panel()).getByRole('button', { name: 'Save this claim' }).click();
    await expectView('Claims', /Saved claims/);
    expect(readFileSync(inWorkspace('ood-lens.yaml'), 'utf8')).toMatch(/better: training\/mlp-128\b/);
  },
  compareModels: () => expectView('Models', /of 15 pairs differ/),
  rankMeasures: () => expectView('Measures', /margin/),
  recommendModel: () => expectView('Measures', /regret/i),
  showDomains: () => expectView('Domains', /outline/),
  selectCheckpoint: () => expectView('Selection', /best in-domain/i),
  showPredictions: () => expectView('Predictions', /macro recall/i),
  async showCurves() {
    await expectView('Curves', /mean and range of 3 seeds/);
    await (await editor.panel()).getByRole('button', { name: 'Save image' }).click();
    await typePath(inWorkspace('curves.png'));
    await expect
      .poll(() => readFileSync(inWorkspace('curves.png')).toString('latin1', 1, 4), PATIENCE)
      .toBe('PNG');
  },
  showFiles: () => expectView('Files', /metrics\.jsonl/),
  async exportReport() {
    await editor.pick('HTML');
    await typePath(inWorkspace('paper.html'));
    await expect
      .poll(() => readFileSync(inWorkspace('paper.html'), 'utf8'), PATIENCE)
      .toContain('training/cnn-128');
  },
  async chooseSets() {
    await editor.pick('training/cnn-128-seed0');
    await editor.pick('val/accuracy');
    await editor.page.locator('.quick-input-title', { hasText: 'OOD scores' }).waitFor();
    await editor.pick('blur/accuracy');
    await editor.page.locator('.quick-input-widget').getByRole('button', { name: 'OK' }).click();
    await expectView('Sets', /your choice/);
    expect(readFileSync(inWorkspace('ood-lens.yaml'), 'utf8')).toContain('ignore: blur/accuracy');
  },
  async addProbe() {
    await expect.poll(() => existsSync(inWorkspace('ood_lens/catalogue.json')), PATIENCE).toBe(true);
    await expect.poll(() => existsSync(inWorkspace('ood_lens/__init__.py')), PATIENCE).toBe(true);
  },
  async addLogFolder() {
    editor.write('../scratch/far-run/metrics.csv', HEADER + csv(simulatedRows(0, 30, +1)));
    await typePath(inWorkspace('../scratch/'));
    await editor.command('OOD Lens: Show How Files Were Read');
    await (await editor.panel()).getByRole('textbox', { name: 'Filter files' }).first().fill('far-run');
    await expectView('Files', /far-run\/metrics\.csv/);
  },
  refresh: () => expectView('Files', /How 1 file was read/),
  async openExample() {
    const isExample = (page) => page.url().includes('ood-lens-example');
    await expect.poll(() => editor.page.context().pages().some(isExample), PATIENCE).toBe(true);
    await editor.page.context().pages().find(isExample)!.locator('.tab', { hasText: 'OOD Lens' }).waitFor();
  },
};

const palette = manifest.contributes.commands.filter(({ category }) => category);

test('every palette command has a use here', () => {
  expect(palette.map(({ command }) => command).sort()).toEqual(
    Object.keys(USES)
      .map((name) => `oodLens.${name}`)
      .sort(),
  );
});

test('"Analyse" in the Explorer opens the run that was clicked', async () => {
  await editor.page.locator('.statusbar-item', { hasText: 'OOD Lens' }).waitFor();
  await editor.page.getByRole('treeitem', { name: 'sweep' }).click({ button: 'right' });
  await editor.page.getByRole('menuitem', { name: 'Analyse with OOD Lens' }).click({ delay: 200 });
  await expectView('Agreement', /160 models/);
});

test.each(Object.entries(USES))('%s', async (name, use) => {
  await editor.command(`OOD Lens: ${palette.find(({ command }) => command === `oodLens.${name}`)!.title}`);
  await use();
  expect(await editor.page.locator('.notification-toast .codicon-error').count()).toBe(0);
  expect(editor.pageErrors).toEqual([]);
});
