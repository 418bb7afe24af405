// Expected roles are model-labelled, from each log's key names and the description of its source project.
import { expect, it } from 'vitest';
import { StudyBuilder } from '../../src/study/studyBuilder';
import { readLogs } from '../../src/workspace/readLogs';
import { sharedPath } from '../support/shared';

async function studyOf(path: string, overrides = {}) {
  const { runs, studyFiles } = await readLogs([sharedPath('corpus', path)]);
  expect(runs.length).toBeGreaterThan(0);
  return new StudyBuilder(overrides).build(runs, studyFiles, Date.now());
}

const keysOf = (infos) => infos.map(({ key }) => key);
const TESTBED = 'tables/modestyachts+imagenet-testbed';
const OLMO = 'csv-generic/allenai+OLMo-ladder/src/scripts/paper/data/ladder-runs/190M-1xC.csv';

it.each([
  'detectron2',
  'dvclive',
  'jsonl-generic',
  'lightning',
  'ray',
  'tensorboard',
  'timm',
  'ultralytics',
  'wandb-export',
  'wandb/kt-g+MATH-generalization',
  'stdout/sail-sg+Adan',
  'hf-trainer/NijatZeynalov+mT5-based-azerbaijani-news-summarize',
  'hf-trainer/chrisjihee+GNER/output/GNER-QE-HR-max_sampled=3',
])('%s has no OOD set and gets no question', async (path) => {
  for (const { comparison } of (await studyOf(path)).runs) {
    expect(comparison).toMatchObject({ ood: [], inDomainCandidates: [] });
  }
});

it.each([
  [`${TESTBED}/derived_resnet18_50k_by_epoch.csv`, 'val', 9],
  // 213 columns, less `val`, its six subsets and one subset of ImageNetV2.
  [`${TESTBED}/robustness_top1s.csv`, 'val', 205],
  ['tables/huggingface+pytorch-image-models', 'imagenet/top1', 4],
  ['tables/tommccoy1+hans', 'MNLI dev acc.', 36],
  ['domainbed/kebaek+DomainBed/output/mnist_tests/mcr_env02345_fd60_b0', 'env1_out_acc', 5],
])('%s has the in-domain key %s and %i OOD sets', async (path, key, oodCount) => {
  for (const { comparison } of (await studyOf(path)).runs) {
    expect([keysOf(comparison.inDomain), comparison.ood.length]).toEqual([[key], oodCount]);
  }
});

it.each([
  ['tables/owenzx+InstabilityAnalysis', 'mnli', 12],
  ['tables/mlfoundations+open_clip', 'ImageNet 1k', 38],
  ['tables/LAION-AI+CLIP_benchmark', 'imagenet1k/acc1', 35],
  ['hf-trainer/aigoncharov+trainer_state_viz', 'eval_g0_accuracy', 6],
  ['hf-trainer/chrisjihee+GNER/output/_old', 'eval_crossner_ai_f1', 7],
  ['csv-generic/chrisjihee+GNER/output-lfs/train_ZSE-HR433594', 'eval_crossner_ai', 7],
  [OLMO, 'eval/c4_en-validation/CrossEntropyLoss', 12],
])('%s asks for the in-domain set and offers %s first', async (path, first, setCount) => {
  for (const { comparison } of (await studyOf(path)).runs) {
    const { inDomain, inDomainCandidates, ood } = comparison;
    expect([inDomain, inDomainCandidates[0].key, ood.length]).toEqual([[], first, setCount]);
  }
});

it("compares OLMo's other corpora once C4 is in-domain", async () => {
  const { ood } = (await studyOf(OLMO, { inDomain: ['eval/c4_en*'], metric: 'loss' })).runs[0].comparison;
  expect(ood.map(({ metric, direction }) => `${metric} ${direction}`)).toEqual(
    Array(10).fill('CrossEntropyLoss lower'),
  );
});

it('takes the sizes of Pythia from its names, and asks for the in-domain task', async () => {
  const { runs } = await studyOf('lm-eval/EleutherAI+pythia');
  expect(new Set(runs.map(({ size }) => size))).toEqual(new Set([70e6, 160e6, 410e6, 1e9, 1.4e9, 6.9e9]));
  for (const { comparison } of runs) expect(comparison).toMatchObject({ metric: 'acc', inDomain: [] });
});

it('pools the seeds of one BERT, and no two models of a results table', async () => {
  expect((await studyOf('tables/owenzx+InstabilityAnalysis')).groups.map(({ runs }) => runs.length)).toEqual([
    10,
  ]);
  const { runs, groups } = await studyOf('tables/huggingface+pytorch-image-models');
  expect(groups).toHaveLength(runs.length);
});
