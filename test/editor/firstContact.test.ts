import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test } from 'vitest';
import { openEditor, PATIENCE, type Editor } from './support/editor';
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

test('wakes when training starts, asks for the in-domain set, and shows names as text', async () => {
  const markup = '<img src=x onerror=alert(1)>';
  editor = await openEditor({ files: { 'train.py': 'pass\n' } });
  await editor.page.waitForTimeout(4000);
  const header = `step,eval_books_acc,eval_news_acc,eval_${markup}_acc\n`;
  editor.write('run/metrics.csv', header + csv(simulatedRows(0, 60, +1)));
  await expect.poll(editor.languageServers, PATIENCE).toHaveLength(1);

  const side = await editor.sidePanel();
  const question = side.getByRole('group', { name: 'Which set is in-domain?' });
  await question.waitFor();
  await editor.screenshot('question');
  expect(existsSync(join(editor.folder, 'ood-lens.yaml'))).toBe(false);
  await question.getByRole('button', { name: 'books' }).click();
  await side.locator('canvas').waitFor();
  expect(readFileSync(join(editor.folder, 'ood-lens.yaml'), 'utf8')).toContain('in-domain: books');
  expect(await side.locator('.headline').innerText()).toContain(markup);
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
  await editor.command('OOD Lens: Look for Logs Again');
  await side.locator('.runs li').first().waitFor();
  await editor.page.waitForTimeout(3000);
  expect(await side.locator('.runs li .link').allInnerTexts()).toEqual(['inside']);

  await editor.command('Manage Workspace Trust');
  await editor.page
    .getByRole('button', { name: /^Trust\b/ })
    .first()
    .click();
  await expect.poll(() => side.locator('.runs li').count(), PATIENCE).toBe(3);
});
