import { afterAll, beforeAll, expect, test } from 'vitest';
import { choose, EXAMPLE, openEditor, PATIENCE, type Editor } from './support/editor';

let editor: Editor;

beforeAll(async () => {
  editor = await openEditor({
    copyOf: EXAMPLE,
    files: { 'training/ood-lens.yaml': 'version: 1\nselection:\n  picked-by: noise\n' },
    settings: { 'workbench.colorTheme': 'Default Light Modern' },
  });
});
afterAll(() => editor?.close());

test('shows what each rule keeps, and warns of picking on a test set', async () => {
  await editor.command('OOD Lens: Choose a Checkpoint');
  const panel = await editor.panel();
  const rules = panel.getByRole('table', { name: 'Scores at the picked checkpoints' });
  await rules.waitFor();
  // The example's runs end at step 4000.
  expect(await rules.locator('tbody tr').first().innerText()).toMatch(/^Last\s+4000/);
  await panel.getByRole('img', { name: /^Regret in points/ }).waitFor();
  expect(await panel.locator('[data-code="selection-on-test"]').innerText()).toContain('noise');
  await editor.screenshot('selection');
});

test('shows the classes of a set, and takes in a new file', async () => {
  await editor.command('OOD Lens: Show Per-Class Results');
  const panel = await editor.panel();
  await choose(panel, 'Run', 'photo-128-seed0');
  // scikit-learn's recall_score(average="macro") on that run's file is 0.319.
  await expect.poll(() => panel.locator('.headline').innerText(), PATIENCE).toContain('31.9%) on outline');
  await panel.getByRole('img', { name: /^Calibration on outline/ }).waitFor();
  await editor.screenshot('predictions');

  editor.write('cross-domain/photo-128-seed0/confusion_skewed.csv', '900,0\n80,20\n');
  await panel.locator('[data-code="imbalance-flatters"]').waitFor();
  expect(editor.pageErrors).toEqual([]);
});

test("gives DomainBed's table for a sweep", async () => {
  const args = { algorithm: 'ERM', dataset: 'Simulated', test_envs: [0], trial_seed: 0, hparams_seed: 0 };
  const records = [
    { args, step: 0, env0_in_acc: 0.61, env0_out_acc: 0.6, env1_in_acc: 0.9, env1_out_acc: 0.85 },
    { args, step: 1, env0_in_acc: 0.57, env0_out_acc: 0.56, env1_in_acc: 0.95, env1_out_acc: 0.8 },
  ];
  editor.write('domainbed/results.jsonl', records.map((record) => `${JSON.stringify(record)}\n`).join(''));
  await editor.command('OOD Lens: Choose a Checkpoint');
  const table = (await editor.panel()).getByRole('table', { name: "DomainBed's rules for ERM on Simulated" });
  expect(await table.innerText()).toMatch(/Training-domain validation\s+61.0.*oracle\)\s+57.0/s);
  await editor.screenshot('sweep');
});
