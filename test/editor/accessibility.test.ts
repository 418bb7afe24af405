import axe from 'axe-core';
import type { Frame } from 'playwright-core';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { EXAMPLE, openEditor, PATIENCE, type Editor } from './support/editor';

const THEMES = {
  'Dark Modern': 'vscode-dark',
  'Light Modern': 'vscode-light',
  'Dark High Contrast': 'vscode-high-contrast',
  'Light High Contrast': 'vscode-high-contrast-light',
};

let editor: Editor;
let side: Frame;
let panel: Frame;

beforeAll(async () => {
  editor = await openEditor({ copyOf: EXAMPLE });
  side = await editor.sidePanel();
  await editor.command('OOD Lens: Open the Panel');
  panel = await editor.panel();
  for (const frame of [side, panel]) await frame.evaluate(axe.source);
});
afterAll(() => editor?.close());

/** Serious and critical faults by axe-core's rules, and sideways overflow. */
async function faultsIn(frame: Frame) {
  await frame.locator('.answer').first().waitFor();
  await expect.poll(() => frame.locator('.waiting, .outdated').count(), PATIENCE).toBe(0);
  return frame.evaluate(async () => {
    // A webview's body is transparent, and axe would take the page behind it to be white.
    document.documentElement.style.background = 'var(--vscode-editor-background)';
    const { violations } = await (window as any).axe.run(document);
    document.documentElement.style.background = '';
    const { scrollWidth, clientWidth } = document.documentElement;
    return violations
      .filter(({ impact }) => impact === 'serious' || impact === 'critical')
      .map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`)
      .concat(scrollWidth > clientWidth ? ['The page scrolls sideways.'] : []);
  });
}

test.each(Object.entries(THEMES))(
  'every view is accessible in %s',
  { timeout: 300_000 },
  async (theme, kind) => {
    await editor.command('Preferences: Color Theme');
    await editor.pick(theme);
    await panel.locator(`body[data-vscode-theme-kind="${kind}"]`).waitFor();
    const faults = { side: await faultsIn(side) };
    for (const tab of await panel.locator('header [role="tab"]').all()) {
      await tab.click();
      const name = await tab.innerText();
      faults[name] = await faultsIn(panel);
      await editor.screenshot(`${kind}-${name}`);
    }
    expect(Object.entries(faults).filter(([, found]) => found.length > 0)).toEqual([]);
    expect(editor.pageErrors).toEqual([]);
  },
);

test('the keyboard moves through the tabs and the heatmap, which has a table behind it', async () => {
  await panel.getByRole('tab', { name: 'Models' }).click();
  await editor.page.keyboard.press('ArrowLeft');
  const heatmap = panel.getByRole('img', { name: /^With in-domain performance controlled for/ });
  const pairShown = () => panel.getByRole('heading', { level: 2 }).first().innerText();
  await heatmap.focus();
  const before = await pairShown();
  await editor.page.keyboard.press('ArrowDown');
  await expect.poll(pairShown, PATIENCE).not.toBe(before);

  await panel.getByRole('button', { name: 'Show table' }).first().click();
  expect(await panel.getByRole('table', { name: 'Raw correlation' }).locator('tbody tr').count()).toBe(6);
});
