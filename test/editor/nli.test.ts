import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Frame } from 'playwright-core';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { EXAMPLE, openEditor, type Editor } from './support/editor';
import { answerOf, choose, goTo, rowsOf, settled, soon, unfold } from './support/page';

let editor: Editor;
let panel: Frame;

beforeAll(async () => {
  editor = await openEditor({ contentsOf: join(EXAMPLE, 'nli') });
  panel = await editor.openPanel();
});
afterAll(() => editor?.close());

/** MiniLM's final score in percent, as the mean over its three seeds, straight from the logs. */
function logged(trainedOn, key) {
  const finals = [0, 1, 2].map((seed) => {
    const text = readFileSync(
      join(EXAMPLE, 'nli', `minilm-${trainedOn}-seed${seed}`, 'ood-lens.jsonl'),
      'utf8',
    );
    return text
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line))
      .findLast((record) => key in record)[key];
  });
  return ((100 * (finals[0] + finals[1] + finals[2])) / 3).toFixed(1);
}

test('gives the partial correlation of each pair by model, with no set-up', async () => {
  await goTo(panel, 'Correlations', 'Across models');
  await soon(() => answerOf(panel)).toMatch(/between the 3 models/);
  await settled(panel);
  await editor.screenshot('nli-models');
  await panel.getByRole('button', { name: 'med and mnli' }).click();
  const figure = panel.locator('figure', { hasText: 'med and mnli' });
  await figure.getByRole('button', { name: 'Table' }).click();
  const rows = await rowsOf(panel, /^med and mnli/);
  const cell = expect.stringMatching(/^[+−]?0\.\d\d/);
  expect(Object.fromEntries(rows.map((row) => [row.Name, row['Partial correlation']]))).toEqual({
    'minilm-snli': cell,
    'minilm-sick': cell,
    'distilgpt2-sick': cell,
    Pooled: cell,
  });
});

test('gives the SNLI × SICK matrix, with the hypothesis-only baseline', async () => {
  await goTo(panel, 'Shifts', 'Drops');
  await choose(panel, 'Model', 'minilm');
  await settled(panel);
  await editor.screenshot('nli-matrix');
  await unfold(panel);
  const rows = await rowsOf(panel, /final scores/);
  for (const trainedOn of ['snli', 'sick']) {
    for (const testedOn of ['snli', 'sick']) {
      expect(rows.find((row) => Object.values(row)[0] === `${trainedOn} → ${testedOn}`)).toMatchObject({
        Score: logged(trainedOn, `${testedOn}/accuracy`),
        'Partial input': logged(trainedOn, `${testedOn}/hypothesis_only_accuracy`),
        Chance: '33.3',
      });
    }
  }
  expect(editor.pageErrors).toEqual([]);
});
