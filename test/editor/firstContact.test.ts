import { existsSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test } from 'vitest';
import { openEditor, PATIENCE, type Editor } from './support/editor';
import { choose, menu, soon, textOf } from './support/page';
import { csv, HEADER, simulatedRows } from './support/simulatedLog';

let editor: Editor;
afterEach(() => editor?.close());

test('stays silent in a workspace with no training logs, until asked', async () => {
  editor = await openEditor({
    files: {
      'package.json': '{ "name": "shop", "version": "1.0.0" }',
      'data/customers.csv': 'name,city,age\nA,Oslo,31\nB,Lima,45\n',
    },
  });
  await editor.openFile('package.json');
  await editor.command('Developer: Show Running Extensions');
  await editor.page.locator('.runtime-extensions-editor .name', { hasText: 'OOD Lens' }).waitFor();
  await editor.page.waitForTimeout(4000);
  expect(editor.languageServers()).toEqual([]);
  expect(await editor.page.locator('.notification-toast', { hasText: 'OOD' }).count()).toBe(0);
  expect(await editor.page.locator('.statusbar-item', { hasText: 'OOD Lens' }).count()).toBe(0);

  const side = await editor.sidePanel();
  await side.getByText('No training logs here yet.').waitFor();
  expect(editor.languageServers()).toHaveLength(1);
  await editor.screenshot('no-logs');
});

test('wakes when training starts, offers to change what it assumed, and shows names as text', async () => {
  const markup = '<img src=x onerror=alert(1)>';
  editor = await openEditor({ files: { 'train.py': 'pass\n' } });
  const header = `step,eval_books_acc,eval_news_acc,eval_${markup}_acc\n`;
  editor.write('run/metrics.csv', header + csv(simulatedRows(0, 60, +1)));
  await expect.poll(editor.languageServers, PATIENCE).toHaveLength(1);

  const side = await editor.sidePanel();
  await side
    .getByRole('list', { name: 'Assumptions' })
    .getByRole('button', { name: 'Choose the in-domain set' })
    .click();
  await editor.screenshot('assumption');
  expect(existsSync(join(editor.folder, 'ood-lens.yaml'))).toBe(false);
  await choose(side, 'Which set is in-domain?', 'books');
  await soon(() => editor.read('ood-lens.yaml')).toMatch(/in-domain: \w*books/);
  await soon(() => side.getByRole('list', { name: 'Assumptions' }).count()).toBe(0);

  await side.getByRole('button', { name: 'Open Curves' }).click();
  const panel = await editor.panel();
  await soon(() => textOf(panel)).toContain(markup);
  expect(await panel.locator('img').count()).toBe(0);
  expect(await side.locator('img').count()).toBe(0);
  expect(editor.pageErrors).toEqual([]);
});

test('reads nothing outside an untrusted workspace, and does once it is trusted', async () => {
  editor = await openEditor({
    trusted: false,
    files: {
      '.vscode/settings.json': '{ "oodLens.logFolders": ["../named"] }',
      'inside/metrics.csv': HEADER + csv(simulatedRows(0, 30, +1)),
    },
  });
  ['named', 'linked'].forEach((name, at) => {
    mkdirSync(join(editor.folder, '..', name));
    writeFileSync(
      join(editor.folder, '..', name, 'metrics.csv'),
      HEADER + csv(simulatedRows(at + 1, 30, +1)),
    );
  });
  symlinkSync(join(editor.folder, '..', 'linked'), join(editor.folder, 'link'));
  const side = await editor.sidePanel();
  const panel = await editor.openPanel();
  // The first answer waits for the whole of the first look for logs.
  expect(await panel.locator('.found').innerText()).toMatch(/^1 run,/);

  await editor.command('Manage Workspace Trust');
  await editor.page
    .getByRole('button', { name: /^Trust\b/ })
    .first()
    .click();
  await soon(async () => {
    await menu(side, 'Runs').dispatchEvent('click');
    return (await side.getByRole('option').allTextContents()).join();
  }).toMatch(/^Automatic(,[^,]+){3}$/);
});
