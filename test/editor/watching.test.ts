import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Frame } from 'playwright-core';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { BRIEF_MS, openEditor, PATIENCE, type Editor } from './support/editor';
import { choose, chosenIn, goTo, rowsOf, settled, soon, textOf, viewOf } from './support/page';
import { csv } from './support/simulatedLog';

const HEADER = 'step,val_acc,blur_acc,noise_acc\n';
/** Simulated checkpoints, every 100 steps. */
const rows = (from, to, noise) =>
  csv(
    Array.from({ length: to - from + 1 }, (_, at) => from + at).map((at) =>
      [100 * at, 0.8 + at / 1000, 0.6, noise(at)].map((value, column) => (column ? value.toFixed(3) : value)),
    ),
  );
const peaked = (at) => 0.7 - 0.01 * Math.abs(at - 12);
const baseline = (seed) => HEADER + rows(1, 30, () => 0.6 + seed / 1000);

let editor: Editor;
let side: Frame;
let panel: Frame;

const notices = () => editor.page.locator('.statusbar-item', { hasText: 'Falling in' });
const append = (run, text) => appendFileSync(join(editor.folder, 'runs', run, 'metrics.csv'), text);
const leadOf = (frame) => frame.locator('.card').first();

beforeAll(async () => {
  editor = await openEditor({
    files: {
      ...Object.fromEntries(
        [0, 1, 2].map((seed) => [`runs/baseline-seed${seed}/metrics.csv`, baseline(seed)]),
      ),
      'runs/mixup/metrics.csv': HEADER + rows(1, 11, peaked),
      'runs/mixup/checkpoint-1000/model.safetensors': '',
      'runs/mixup/checkpoint-2000/model.safetensors': '',
      'table.csv': 'model,val_acc,ood_fog_acc\nsmall-160m,0.7,0.5\nlarge-410m,0.8,0.6\nhuge-1b,0.9,0.7\n',
    },
  });
  side = await editor.sidePanel();
  panel = await editor.openPanel();
});
afterAll(() => editor?.close());

test('a fresh copy is not in training, and leads with its table', async () => {
  await soon(() => textOf(panel)).toContain('4 runs of 2 models, 2 OOD sets');
  await settled(panel);
  expect(await leadOf(panel).locator('h2').innerText()).toMatch(/^Which model is better/);
  expect(await textOf(panel)).not.toContain('still training');
});

test('a run that grows takes the lead, and is set beside the baseline at its own step', async () => {
  append('mixup', rows(12, 12, peaked));
  await soon(() => leadOf(panel).getAttribute('data-analysis')).toBe('curves');
  // The baseline's seeds average 60.1.
  await soon(() => textOf(side)).toMatch(
    /still training.*No set has.*Against baseline at step 1200.* 9.9 points ahead on noise/s,
  );
  expect(await notices().count()).toBe(0);
});

test('a set that begins to fall leads the side panel, and shows once in the status bar', async () => {
  append('mixup', rows(13, 20, peaked));
  // Steps 1000 to 1300 average 69.0, and the last four 63.5.
  await soon(() => side.locator('.headline.warning').innerText()).toMatch(
    /^\w+ on noise has fallen 5.5 points since its peak at step 1200/,
  );
  expect(await textOf(side)).toMatch(/▼ marks.*For noise alone, keep checkpoint-1000/s);
  await soon(() => notices().allInnerTexts()).toEqual([expect.stringMatching(/mixup: noise/)]);
  await editor.screenshot('falling');
  await notices().waitFor({ state: 'detached', timeout: 90_000 });
  append('mixup', rows(21, 22, peaked));
  await soon(() => textOf(side)).toContain('22 checkpoints');
  await settled(panel);
  expect(await notices().count()).toBe(0);
});

test('following a link leaves Automatic on, which stays with the run that was written last', async () => {
  await panel.locator('[data-code="set-falling"] summary').click();
  await panel.locator('.findings').getByRole('button', { name: 'Open Curves' }).click();
  await soon(() => viewOf(panel)).toBe('curves');
  await soon(() => textOf(panel)).toMatch(/This page shows \S*mixup/);
  for (const frame of [panel, side]) expect(await chosenIn(frame, 'Runs')).toBe('Automatic');
  await goTo(panel, 'Results');

  append(
    'baseline-seed1',
    rows(31, 31, () => 0.601),
  );
  await soon(() => textOf(side)).toContain('baseline-seed1, 31 checkpoints');
});

test('the chosen experiment governs every page, the side panel, the status bar and the commands', async () => {
  const status = editor.page.locator('.statusbar-item[id$="oodLens.status"]');
  await choose(panel, 'Experiment', 'table.csv');
  await soon(() => textOf(side)).toContain('huge-1b');
  // A hover that opens before the status bar has its answer keeps the old text.
  await vi.waitFor(async () => {
    await editor.page.mouse.move(0, 0);
    await status.hover();
    await editor.page.locator('.monaco-hover', { hasText: 'huge-1b' }).waitFor({ timeout: BRIEF_MS });
  }, PATIENCE);
  for (const [place, view] of [
    ['Overview'],
    ['Correlations', 'Across models'],
    ['What to keep', 'Measures'],
    ['Data', 'Sets'],
  ]) {
    await goTo(panel, place, view);
    await settled(panel);
    const shown = await panel.getByRole('tabpanel').innerText();
    expect(shown).not.toMatch(/noise|mixup|still training|provisional/);
  }
  await editor.command('OOD Lens: Check a Claim');
  await soon(() => viewOf(panel)).toBe('claims');
  await settled(panel);
  expect(await panel.getByRole('tabpanel').innerText()).toMatch(/^(?![^]*mixup)[^]*huge-1b/);
});

test('typed input is understood, or refused aloud', async () => {
  const field = (name) => panel.getByRole('textbox', { name }).first();
  await goTo(panel, 'Overview');
  await panel.getByRole('button', { name: 'Filter' }).click();
  await field('Runs named').fill('410M');
  await soon(() => textOf(panel)).toMatch(/\b1 model, 1 OOD set/);
  await panel.getByRole('button', { name: 'Clear', exact: true }).click();

  await choose(panel, 'Experiment', 'runs');
  await field('To step').fill('soon');
  await soon(() => panel.getByRole('alert').innerText()).toContain('"soon" is not used');
  await field('To step').fill('1k');
  await soon(() => textOf(panel)).toMatch(/Only to step 1000.*\(step 1000\)/s);
  await panel.getByRole('button', { name: 'Clear', exact: true }).click();
  await panel.getByRole('button', { name: 'Filter' }).click();

  await goTo(panel, 'Correlations', 'Plan');
  for (const typed of ['0', '2.5']) {
    await field(/^Seeds/).fill(typed);
    await soon(() => panel.getByRole('alert').innerText()).toContain(`"${typed}" is not used`);
  }
});

test('an edit inside a log, made together with an append, is noticed', async () => {
  await choose(panel, 'Runs', 'mixup');
  await goTo(panel, 'Curves');
  await panel.getByRole('button', { name: 'Table' }).click();
  const second = async () => (await rowsOf(panel, 'The points drawn'))[1];
  await soon(second).toMatchObject({ Curve: 'val', step: '200', Mean: '80.2' });
  const log = 'runs/mixup/metrics.csv';
  editor.write(log, editor.read(log).replace('200,0.802', '200,0.777') + rows(23, 23, peaked));
  await soon(second).toMatchObject({ step: '200', Mean: '77.7' });
  expect(editor.pageErrors).toEqual([]);
});
