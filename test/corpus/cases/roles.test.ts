// The right results are those that come with the cases.
import { expect, it } from 'vitest';
import { StudyBuilder } from '../../../src/study/studyBuilder';
import { cliJson } from '../../support/cli';
import { readLogs } from '../../support/readLogs';
import { sharedPath } from '../../support/shared';

async function runOf(path: string, overrides = {}) {
  const { logs, studyFiles } = await readLogs([sharedPath('cases', path)]);
  expect(logs).toHaveLength(1);
  return new StudyBuilder(overrides).build(logs, studyFiles, Date.now()).runs[0];
}

const sorted = (infos, field = 'set') =>
  infos
    .map((info) => info[field])
    .sort()
    .join(' ');

it.each([
  ['logs/trainer-custom-prefix', 'eval', 'anli hans', 'accuracy'],
  ['logs/verl-console', '', 'aime24 amc23 math500 openai/gsm8k', 'acc/mean@4'],
  ['logs/numbered-sets', '', '0 1 2', 'word_acc'],
  ['logs/lm-eval-groups', '', 'mmlu piqa sciq', 'acc'],
  ['logs/wilds-molpcba', '', 'test val', 'ap'],
  ['logs/wilds-fmow-oracle-val', 'id_test val', 'ood_val test', 'acc_avg'],
  ['tables/openood', '', 'cifar100 mnist svhn tin', 'AUROC'],
])('%s has the in-domain sets "%s" and the OOD sets "%s"', async (path, inDomain, ood, metric) => {
  const { comparison } = await runOf(path);
  expect([sorted(comparison.inDomain), sorted(comparison.ood), comparison.metric]).toEqual([
    inDomain,
    ood,
    metric,
  ]);
});

it.each([
  ['logs/wilds-fmow', 'acc_worst_region'],
  ['logs/wilds-amazon', '10th_percentile_acc'],
])('%s can be compared on %s', async (path, metric) => {
  expect((await runOf(path)).comparison.otherMetrics).toContain(metric);
  const { inDomain, ood } = (await runOf(path, { metric })).comparison;
  expect(sorted(ood, 'key')).toBe(`test/${metric} val/${metric}`);
  expect(sorted(inDomain, 'key')).toBe(`id_test/${metric} id_val/${metric}`);
});

it.each(['logs/per-class-keys', 'logs/mmpose', 'tables/settings-among-scores'])(
  '%s has one set, and no finding',
  async (path) => {
    const { comparison } = await runOf(path);
    expect([comparison.inDomain.length, comparison.ood]).toEqual([1, []]);
    expect((await cliJson('correlate', sharedPath('cases', path))).findings).toEqual([]);
  },
);

it('takes the settings among the scores as hyperparameters', async () => {
  const { hparams } = await runOf('tables/settings-among-scores');
  expect(Object.fromEntries(hparams)).toMatchObject({
    ls: 0.1,
    data_augmentation: 1,
    subset_proportion: 1,
    fisher_floor: 1e-6,
  });
});

it('pairs no group with its members once it is opened', async () => {
  const { comparison } = await runOf('logs/lm-eval-groups', { open: ['mmlu*'] });
  expect(sorted(comparison.ood)).toBe('mmlu_anatomy mmlu_astronomy piqa sciq');
});
