import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import manifest from '../../package.json';
import { EXAMPLE, IMAGE_EXAMPLE, openEditor, PATIENCE, webviewIn, type Editor } from './support/editor';
import { choose, chosenIn, goTo, settled, soon, textOf, viewOf } from './support/page';
import { csv, HEADER, simulatedRows } from './support/simulatedLog';

const NLI_RUNS = readdirSync(join(EXAMPLE, 'nli')).filter((name) => /seed\d/.test(name)).length;

let editor: Editor;
const inWorkspace = (name) => join(editor.folder, name);

beforeAll(async () => {
  editor = await openEditor({ copies: IMAGE_EXAMPLE });
});
afterAll(() => editor?.close());

async function expectView(view, text) {
  const panel = await editor.panel();
  await soon(() => viewOf(panel)).toBe(view);
  await settled(panel);
  await soon(() => textOf(panel)).toMatch(text);
}

async function expectAnswers(frame) {
  await settled(frame);
  await frame.locator('canvas').first().waitFor();
  await frame.locator('.severity').first().waitFor();
}

/** What a user does after each palette command, and what they must then see. They run in this order. */
const USES = {
  async openPanel() {
    await expectView('overview', /12 runs of 4 models/);
    await expectAnswers(await editor.panel());
    await expectAnswers(await editor.sidePanel());
  },
  showResults: () => expectView('results', /OOD mean/),
  compareModels: () => expectView('compare', /15 pairs/),
  plan: () => expectView('plan', /Runs in all/),
  async analyseRun() {
    await editor.pick('training/mlp-32-seed1');
    await expectView('agreement', /of the time/);
    await soon(async () => chosenIn(await editor.panel(), 'Runs')).toBe('training/mlp-32-seed1');
  },
  async checkClaim() {
    const panel = await editor.panel();
    await soon(() => viewOf(panel)).toBe('claims');
    await choose(panel, 'This', 'mlp-128');
    await choose(panel, 'is more robust than', 'mlp-32');
    await choose(panel, 'going by', 'blur');
    await expectView('claims', /mlp-32 on blur/);
    await panel.getByRole('button', { name: 'Save this claim' }).click();
    await expectView('claims', /Saved claims/);
    await soon(() => editor.read('ood-lens.yaml')).toMatch(/better: mlp-128\b/);

    await choose(panel, 'This', '*cnn*');
    await choose(panel, 'is more robust than', 'the rest');
    await expectView('claims', /the rest on blur/);
  },
  rankMeasures: () => expectView('measures', /160 runs of 32 configurations/),
  recommendModel: () => expectView('measures', /the one to keep would be /),
  showDomains: () => expectView('domains', /drop/i),
  showPredictions: () => expectView('predictions', /macro recall/i),
  async selectCheckpoint() {
    const panel = await editor.panel();
    await choose(panel, 'Experiment', 'training');
    await choose(panel, 'Runs', 'training/mlp-32-seed1');
    await expectView('selection', /of mlp-32 to keep/);
  },
  async showCurves() {
    await expectView('curves', /accuracy of training\/mlp-32-seed1/);
    await (await editor.panel()).getByRole('button', { name: 'Save image' }).click();
    await editor.typePath('curves.png');
    await expect
      .poll(() => readFileSync(inWorkspace('curves.png')).toString('latin1', 1, 4), PATIENCE)
      .toBe('PNG');
  },
  showFiles: () => expectView('files', /metrics\.jsonl/),
  async exportReport() {
    await editor.pick('HTML');
    await editor.typePath('paper.html');
    await expect.poll(() => readFileSync(inWorkspace('paper.html'), 'utf8'), PATIENCE).toContain('cnn-128');
  },
  async chooseSets() {
    await expectView('sets', /Click a role/);
    const roles = (await editor.panel()).getByRole('group', { name: 'Role of blur/accuracy' });
    await roles.getByRole('button', { name: 'Ignore' }).click();
    await expectView('sets', /your choice/);
    await soon(() => editor.read('ood-lens.yaml')).toContain('ignore: blur');
  },
  async addOodSets() {
    await editor.pick('Other data');
    await editor.pick('A PyTorch loop');
    await editor.page.locator('.view-line', { hasText: 'ood_lens' }).first().waitFor();
    await editor.command('View: Revert and Close Editor');
  },
  async addProbe() {
    await expect.poll(() => existsSync(inWorkspace('ood_lens/catalogue.json')), PATIENCE).toBe(true);
    await expect.poll(() => existsSync(inWorkspace('ood_lens/__init__.py')), PATIENCE).toBe(true);
  },
  async addLogFolder() {
    editor.write('../scratch/far-run/metrics.csv', HEADER + csv(simulatedRows(0, 30, +1)));
    await editor.typePath('../scratch/');
    await soon(() => editor.read('.vscode/settings.json')).toContain('scratch');
    await editor.command('OOD Lens: Show How Files Were Read');
    await (await editor.panel()).getByRole('textbox', { name: 'Find a file' }).first().fill('far-run');
    await expectView('files', /far-run\/metrics\.csv/);
  },
  refresh: () => expectView('files', /\b1 file\b/),
  async openExample() {
    await editor.pick('Text');
    const isExample = (page) => page.url().includes('ood-lens-example-nli');
    await soon(() => editor.page.context().pages().some(isExample)).toBe(true);
    const window = editor.page.context().pages().find(isExample)!;
    const panel = await webviewIn(window, 'editor');
    await soon(() => textOf(panel)).toMatch(new RegExp(`^${NLI_RUNS} runs`, 'm'));
    await expectAnswers(panel);
    await window.locator('.activitybar [aria-label^="OOD Lens"]').first().click();
    await expectAnswers(await webviewIn(window, 'side'));
    await window.reload();
    await settled(await webviewIn(window, 'editor'));
    expect(await window.locator('.tabs-container .tab', { hasText: 'OOD Lens' }).count()).toBe(1);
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
  await expectView('agreement', /of the time/);
  const panel = await editor.panel();
  await soon(() => chosenIn(panel, 'Experiment')).toMatch(/^sweep/);
  await goTo(panel, 'Overview');
  await choose(panel, 'Experiment', 'Automatic');
});

test.each(Object.entries(USES))('%s', async (name, use) => {
  await editor.command(`OOD Lens: ${palette.find(({ command }) => command === `oodLens.${name}`)!.title}`);
  await use();
  expect(await editor.page.locator('.notification-toast .codicon-error').count()).toBe(0);
  expect(editor.pageErrors).toEqual([]);
});
