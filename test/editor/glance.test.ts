import { join } from 'node:path';
import type { Frame } from 'playwright-core';
import { expect, test } from 'vitest';
import { sharedPath } from '../support/shared';
import { EXAMPLE, IMAGE_EXAMPLE, openEditor, type Editor } from './support/editor';
import { settled, soon, textOf } from './support/page';

const corpus = (path) => ({ contentsOf: sharedPath('corpus', path) });
const FOLDERS = {
  images: { copies: [...IMAGE_EXAMPLE, 'recipes', 'methods'] },
  nli: { contentsOf: join(EXAMPLE, 'nli') },
  timm: corpus('tables/huggingface+pytorch-image-models'),
  pythia: corpus('lm-eval/EleutherAI+pythia'),
  olmo: corpus('csv-generic/allenai+OLMo-ladder'),
  domainbed: corpus('domainbed/facebookresearch+DomainBed'),
};
const THEMES = process.env.OOD_LENS_SCREENSHOTS ? ['Light Modern', 'Dark High Contrast'] : [];

/** The status bar, the Overview's list and the side panel's link, if it has one, give the same number. */
async function expectOneCountOfWarnings({ page }: Editor, side: Frame, panel: Frame) {
  const more = panel.getByRole('button', { name: /more finding/ });
  if (await more.isVisible()) await more.click();
  const numberIn = (text, pattern, otherwise) => Number(pattern.exec(text)?.[1] ?? otherwise);
  await soon(async () => {
    const lines = await panel.locator('.findings summary').allInnerTexts();
    const listed = lines.reduce((sum, line) => sum + numberIn(line, /\((\d+) warnings\)/, 1), 0);
    const status = await page.locator('.statusbar-item[id$="oodLens.status"]').innerText();
    const linked = numberIn(await textOf(side), /for all (\d+) warnings/, listed);
    return new Set([listed, linked, numberIn(status, /(\d+)/, 0)]).size;
  }).toBe(1);
}

async function expectCueWhereColumnsAreHidden(panel: Frame) {
  const wronglyCued = (boxes) =>
    boxes.filter(
      (box) => box.scrollWidth > box.clientWidth !== (getComputedStyle(box, '::before').height !== '0px'),
    ).length;
  await soon(() => panel.locator('.scrolls').evaluateAll(wronglyCued)).toBe(0);
}

test.each(Object.entries(FOLDERS))(
  '%s: the answers show, their counts agree, and the page never scrolls sideways',
  async (name, folder) => {
    const editor = await openEditor(folder);
    try {
      const side = await editor.sidePanel();
      const panel = await editor.openPanel();
      for (const width of [1440, 1050]) {
        await editor.page.setViewportSize({ width, height: 900 });
        await soon(() => panel.evaluate(() => innerWidth)).toBeLessThan(width);
        for (const frame of [panel, side]) {
          await settled(frame);
          await editor.screenshot(`glance-${name}-${width}`);
          await soon(() => textOf(frame)).toMatch(/\?\n.*\d.*\nOpen /s);
          await soon(() => frame.evaluate(() => document.documentElement.scrollWidth <= innerWidth)).toBe(
            true,
          );
        }
      }
      if (name === 'images') expect(await textOf(panel)).toContain('18 runs of 6 models, 6 OOD sets');
      await expectOneCountOfWarnings(editor, side, panel);
      await expectCueWhereColumnsAreHidden(panel);
      for (const theme of THEMES) {
        await editor.command('Preferences: Color Theme');
        await editor.pick(theme);
        await editor.page.waitForTimeout(1500);
        await editor.screenshot(`glance-${name}-${theme}`);
      }
      expect(editor.pageErrors).toEqual([]);
    } finally {
      await editor.close();
    }
  },
);
