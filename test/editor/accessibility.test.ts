import axe from 'axe-core';
import type { Frame } from 'playwright-core';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { IMAGE_EXAMPLE, openEditor, type Editor } from './support/editor';
import { answerOf, rowsOf, settled, soon, unfold, viewOf } from './support/page';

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
  editor = await openEditor({ copies: IMAGE_EXAMPLE });
  side = await editor.sidePanel();
  panel = await editor.openPanel();
  for (const frame of [side, panel]) await frame.evaluate(axe.source);
});
afterAll(() => editor?.close());

/** Serious and critical faults by axe-core's rules, and sideways overflow. */
async function faultsIn(frame: Frame) {
  await settled(frame);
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
    for (const frame of [side, panel])
      await frame.locator(`body[data-vscode-theme-kind="${kind}"]`).waitFor();
    await settled(panel);
    const faults = { side: await faultsIn(side) };
    for (const place of await panel.locator('header [role="tab"]').all()) {
      await place.click();
      const views = await panel.locator('main [role="tab"]').all();
      for (const tab of views.length > 0 ? views : [place]) {
        await tab.click();
        // What is folded away has the same colours as the rest, so one theme is enough for it.
        if (kind === 'vscode-light') await unfold(panel);
        const view = await viewOf(panel);
        faults[view] = await faultsIn(panel);
        await editor.screenshot(`${kind}-${view}`);
      }
    }
    expect(Object.keys(faults)).toEqual(expect.arrayContaining(['overview', 'plan', 'measures', 'files']));
    expect(Object.entries(faults).filter(([, found]) => found.length > 0)).toEqual([]);
    expect(editor.pageErrors).toEqual([]);
  },
);

test('the keyboard alone reaches a view, a pair, the table behind a chart and a role', async () => {
  const { keyboard } = editor.page;
  const hasFocus = (target) => target.evaluate((element) => element === document.activeElement);
  async function tabTo(target, key = 'Tab') {
    await settled(panel);
    await target.waitFor();
    for (let presses = 0; presses < 60 && !(await hasFocus(target)); presses++) await keyboard.press(key);
    expect(await hasFocus(target)).toBe(true);
  }
  const place = panel.locator('header').getByRole('tab', { selected: true });
  await place.focus();
  await keyboard.press('Home');
  await keyboard.press('ArrowRight');
  await soon(() => viewOf(panel)).toBe('results');
  await keyboard.press('ArrowRight');
  await soon(() => viewOf(panel)).toBe('agreement');
  await soon(() => answerOf(panel)).toContain('15 pairs');

  await tabTo(panel.getByRole('img', { name: /^cnn-32/ }).first());
  const pairShown = () => panel.getByRole('heading', { level: 2 }).first().innerText();
  await keyboard.press('ArrowDown');
  await settled(panel);
  const first = await pairShown();
  await keyboard.press('ArrowDown');
  await soon(pairShown).not.toBe(first);

  await tabTo(panel.locator('figure', { hasText: /^cnn-32/ }).getByRole('button', { name: 'Table' }));
  await keyboard.press('Enter');
  // Six sets, of which the first has no row of its own. An answer reads without its colour.
  const rows = await rowsOf(panel, /^cnn-32/);
  expect(rows).toHaveLength(5);
  expect(Object.values(rows[4])[1]).toMatch(/^−0\.\d\d \(pull apart\)$/);

  await tabTo(place, 'Shift+Tab');
  await keyboard.press('End');
  const ignore = panel
    .getByRole('group', { name: 'Role of noise/accuracy' })
    .getByRole('button', { name: 'Ignore' });
  await tabTo(ignore);
  await keyboard.press('Space');
  await soon(() => ignore.getAttribute('aria-pressed')).toBe('true');
  expect(await hasFocus(ignore)).toBe(true);
});
