import { appendFileSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import type { Frame } from 'playwright-core';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { openEditor, type Editor } from './support/editor';
import { choose, chosenIn, goTo, menu, rowsOf, settled, soon, textOf, viewOf } from './support/page';
import { csv, HEADER, simulatedRows } from './support/simulatedLog';

/** Two level seeds, of which one stops half way. */
const level = (steps, score) =>
  HEADER + csv(Array.from({ length: steps }, (_, step) => [step, score, score / 2, score / 4]));
const MODELS = Array.from({ length: 2000 }, (_, at) => [
  `net-${at}`,
  0.5 + at / 1e4,
  0.3 + ((at * 7) % 100) / 1e3,
  0.2 + ((at * 11) % 100) / 1e3,
]);

const TWELVE = [...'abcdefghijkl'].map(
  (letter) => `trial-${letter}-${'with-a-very-long-name-'.repeat(3)}end`,
);

let editor: Editor;
let panel: Frame;
let logged = 60;

const chart = () => panel.locator('canvas');
const title = () => panel.locator('figcaption').innerText();
const picture = () => chart().evaluate((canvas: HTMLCanvasElement) => canvas.toDataURL());

/** A chart is drawn again when its legend or a scroll bar changes its size, so this waits until it is still. */
async function stillPicture() {
  await settled(panel);
  const before = await picture();
  await editor.page.waitForTimeout(500);
  return (await picture()) === before ? before : stillPicture();
}

function append() {
  appendFileSync(join(editor.folder, 'live', 'metrics.csv'), csv(simulatedRows(logged, (logged += 10), +1)));
}

/** The share of a PNG's pixels that are tinted blue, as the first curve and its band are. */
function blueIn(base64) {
  return panel.evaluate(async (data) => {
    const image = await createImageBitmap(
      new Blob([Uint8Array.from(atob(data), (byte) => byte.charCodeAt(0))]),
    );
    const context = new OffscreenCanvas(image.width, image.height).getContext('2d')!;
    context.drawImage(image, 0, 0);
    const { data: pixels } = context.getImageData(0, 0, image.width, image.height);
    let blue = 0;
    for (let at = 0; at < pixels.length; at += 4)
      if (pixels[at + 2] > pixels[at + 1] + 6 && pixels[at + 1] > pixels[at] + 6) blue++;
    return blue / image.width / image.height;
  }, base64);
}

/** How many colours a PNG has in level lines that span half its width. */
function lineColoursIn(base64) {
  return panel.evaluate(async (data) => {
    const image = await createImageBitmap(
      new Blob([Uint8Array.from(atob(data), (byte) => byte.charCodeAt(0))]),
    );
    const context = new OffscreenCanvas(image.width, image.height).getContext('2d')!;
    context.drawImage(image, 0, 0);
    const pixels = new Uint32Array(context.getImageData(0, 0, image.width, image.height).data.buffer);
    const colours = new Set();
    for (let start = 0; start < pixels.length; start += image.width) {
      const row = pixels.subarray(start, start + image.width);
      const colour = row[image.width >> 1];
      const isSolid =
        colour >>> 24 === 255 && row.filter((other) => other === colour).length > image.width / 2;
      if (
        isSolid &&
        colour === pixels[start + image.width + (image.width >> 1)] &&
        colour === pixels[start + 2 * image.width + (image.width >> 1)] &&
        (colour & 0xffffff) !== 0xdddddd &&
        colour !== 0xffffffff
      )
        colours.add(colour);
    }
    return colours.size;
  }, base64);
}

async function savedImage(name) {
  await panel.getByRole('button', { name: 'Save image' }).click();
  await editor.typePath(name);
  await soon(() => readFileSync(join(editor.folder, name), 'latin1')).toMatch(/IEND/);
  return readFileSync(join(editor.folder, name), 'base64');
}

beforeAll(async () => {
  editor = await openEditor({
    files: {
      'live/metrics.csv': HEADER + csv(simulatedRows(0, logged, +1)),
      'level-seed0/metrics.csv': level(4, 0.6),
      'level-seed1/metrics.csv': level(8, 0.8),
      ...Object.fromEntries(TWELVE.map((name, at) => [`${name}/metrics.csv`, level(8, 0.3 + at / 20)])),
      'results.csv': csv([['model', 'val_acc', 'ood_sketch_acc', 'ood_noise_acc'], ...MODELS]),
    },
  });
  panel = await editor.openPanel();
  await goTo(panel, 'Curves');
});
afterAll(() => editor?.close());

/** Not after Ctrl+A: VS Code repeats that in the page a moment later, which selects what has been typed since. */
async function findByTyping(text, meanwhile = async () => {}) {
  const runs = menu(panel, 'Runs');
  await runs.selectText();
  await runs.pressSequentially(text.slice(0, 3));
  await meanwhile();
  await editor.page.keyboard.type(text.slice(3));
  expect(await runs.inputValue()).toBe(text);
  await soon(() => panel.getByRole('listbox').getByRole('option').count()).toBe(1);
}

test('"Show Training Curves" moves to the experiment that has curves', async () => {
  await choose(panel, 'Experiment', /\(2,000 rows\)/);
  await soon(() => textOf(panel)).toContain('these logs have none');
  await editor.command('OOD Lens: Show Training Curves');
  await soon(() => chosenIn(panel, 'Experiment')).toMatch(/\(15 runs\)/);
  await chart().waitFor();
});

test('finds one run among thousands by typing, with the keyboard alone', async () => {
  await choose(panel, 'Experiment', /\(2,000 rows\)/);
  await menu(panel, 'Runs').press('ArrowDown');
  await panel.getByText(/^1,9\d\d more/).waitFor();
  await findByTyping('net-1999');
  // The menu shows its choice again, and what is typed next replaces that.
  await editor.page.keyboard.press('Escape');
  await soon(() => chosenIn(panel, 'Runs')).toBe('Automatic');
  await editor.page.keyboard.type('net-77');
  expect(await chosenIn(panel, 'Runs')).toBe('net-77');
});

test('an answer that arrives in the midst of typing takes neither the text nor the focus', async () => {
  await choose(panel, 'Experiment', /\(15 runs\)/);
  await findByTyping('level seeds', async () => {
    editor.write('late/metrics.csv', level(8, 0.5));
    await soon(() => chosenIn(panel, 'Experiment')).toMatch(/\(16 runs\)/);
  });
  await editor.page.keyboard.press('Enter');
  await soon(title).toMatch(/level: mean and range of 2 seeds/);
});

test('the mean does not jump when a seed stops', async () => {
  await panel.getByRole('button', { name: 'Table' }).click();
  const rows = (await rowsOf(panel, 'The points drawn')).filter(({ Curve }) => Curve === 'val');
  expect(rows.filter(({ Runs }) => Runs === '2').map(({ Mean }) => Mean)).toEqual(['70', '70', '70', '70']);
  expect(rows.at(-1)).toMatchObject({ step: '7', Mean: '80', Runs: '1' });
  await panel.getByRole('button', { name: 'Table' }).click();
});

test('hiding a curve hides its band, on screen and in a saved image', async () => {
  await panel
    .getByRole('button', { name: 'Remove ood_noise' })
    .or(panel.getByRole('button', { name: 'Remove noise' }))
    .click();
  const onScreen = async () => blueIn((await stillPicture()).split(',')[1]);
  expect(await onScreen()).toBeGreaterThan(0.03);
  expect(await blueIn(await savedImage('shown.png'))).toBeGreaterThan(0.03);
  // The legend is centred under the chart, and "val" is the first of its two entries.
  const { width, height } = (await chart().boundingBox())!;
  await chart().click({ position: { x: width / 2 - 45, y: height - 15 } });
  await soon(onScreen).toBeLessThan(0.001);
  expect(await blueIn(await savedImage('hidden.png'))).toBe(0);
});

test('draws a group and a run on one chart', async () => {
  await choose(panel, 'Compare with', 'live');
  await soon(title).toMatch(/level and live/);
  await editor.screenshot('curves-compared');
  await panel.getByRole('button', { name: 'Remove live' }).click();
});

test('twelve runs are picked at once, and told apart in an image with a valid name', async () => {
  await choose(panel, 'Runs', TWELVE[0]);
  await soon(title).toContain(TWELVE[0]);
  await menu(panel, 'Compare with').fill('trial');
  await panel.getByRole('option', { name: 'All 11 that match' }).click();
  await soon(title).toContain('and 9 more');
  await stillPicture();
  await editor.screenshot('curves-twelve');

  await panel.getByRole('button', { name: 'Save image' }).click();
  const dialog = editor.page.locator('.quick-input-widget input[type="text"]');
  await soon(() => dialog.inputValue()).toMatch(/\/[\w.-]{1,80}\.png$/);
  await editor.typePath('twelve.png');
  await soon(() => readFileSync(join(editor.folder, 'twelve.png'), 'latin1')).toMatch(/IEND/);
  expect(await lineColoursIn(readFileSync(join(editor.folder, 'twelve.png'), 'base64'))).toBe(12);
  // The legend grows to hold 24 long names, and the plot keeps its own height.
  expect((await chart().boundingBox())!.height).toBeGreaterThan(340 + 8 * 17);
  for (const name of TWELVE.slice(1)) await panel.getByRole('button', { name: `Remove ${name}` }).click();
});

test('keeps the zoom through a visit elsewhere, and with an open menu while a log grows', async () => {
  await choose(panel, 'Runs', 'live');
  await soon(title).toMatch(/of live$/);
  await stillPicture();
  await chart().dragTo(chart(), { sourcePosition: { x: 200, y: 100 }, targetPosition: { x: 400, y: 300 } });
  await panel.getByRole('button', { name: 'Reset zoom' }).waitFor();
  await goTo(panel, 'Data');
  await goTo(panel, 'Curves');
  await panel.getByRole('button', { name: 'Reset zoom' }).waitFor();
  await settled(panel);
  await panel.getByRole('button', { name: 'Table' }).click();
  const rowsLeft = () => panel.getByRole('button', { name: /^Show more/ }).innerText();
  const [zoomed, left] = [await stillPicture(), await rowsLeft()];

  await menu(panel, 'Smoothing').click();
  await editor.page.keyboard.press('ArrowDown');
  append();
  await soon(rowsLeft).not.toBe(left);
  expect(await stillPicture()).toBe(zoomed);
  await editor.page.keyboard.press('Enter');
  await soon(picture).not.toBe(zoomed);
  expect(await chosenIn(panel, 'Smoothing')).toBe('Light');
});

test('one selection holds across views, in the side panel, and through a reload', async () => {
  await panel.getByRole('button', { name: 'Filter' }).click();
  await panel.getByRole('textbox', { name: 'From step' }).first().fill('50');
  const side = await editor.sidePanel();
  await soon(() => textOf(side)).toMatch(/live, 20 checkpoints/);
  await goTo(panel, 'Data');
  await soon(() => chosenIn(panel, 'Runs')).toBe('live');
  await goTo(panel, 'Curves');

  await Promise.all([editor.page.waitForEvent('load'), editor.command('Developer: Reload Window')]);
  panel = await editor.panel();
  await soon(() => viewOf(panel)).toBe('curves');
  await soon(() => textOf(panel)).toContain('from step 50');
  await soon(() => chosenIn(panel, 'Runs')).toBe('live');
  await panel.getByRole('button', { name: 'Clear' }).click();
  await settled(panel);
});

test('a reload opens no second tab, even where the panel lay behind another', async () => {
  await editor.openFile('results.csv');
  await Promise.all([editor.page.waitForEvent('load'), editor.command('Developer: Reload Window')]);
  await editor.page.locator('.statusbar-item', { hasText: 'OOD Lens' }).waitFor();
  panel = await editor.openPanel();
  await soon(() => editor.page.locator('.tabs-container .tab', { hasText: 'OOD Lens' }).count()).toBe(1);
});

test('the side panel says what changed since the last look', async () => {
  let side = await editor.sidePanel();
  await soon(() => textOf(side)).toContain('70 checkpoints');
  await settled(side);
  const seen = side.getByRole('button', { name: 'Dismiss' });
  if (await seen.isVisible()) await seen.click();
  await editor.command('View: Show Explorer');
  await soon(() => side.isDetached()).toBe(true);
  append();
  side = await editor.sidePanel();
  await soon(() => side.locator('.changes').innerText()).toContain('+10 checkpoints');
  await editor.screenshot('side-changes');
});

test('says so when the chosen run is renamed', async () => {
  renameSync(join(editor.folder, 'live'), join(editor.folder, 'done'));
  await (await editor.panel()).getByText('live was renamed').waitFor();
  expect(editor.pageErrors).toEqual([]);
});
