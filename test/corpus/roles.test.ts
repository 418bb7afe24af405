// The table is model-labelled. Runs were counted from the files and their rows, and the roles follow from
// each log's key names, its arguments and the description of its source project.
import { readdirSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { assumptionsOf } from '../../src/study/assumptions';
import { StudyBuilder } from '../../src/study/studyBuilder';
import { cliJson } from '../support/cli';
import { readLogs } from '../support/readLogs';
import { sharedPath } from '../support/shared';

async function studyOf(path: string, overrides = {}) {
  const { logs, studyFiles } = await readLogs([sharedPath('corpus', path)]);
  return new StudyBuilder(overrides).build(logs, studyFiles, Date.now());
}

/** For so many runs: the in-domain sets or what stands in for them, and the OOD sets or their number. */
type Row = [runs: number, control: string, ood: string[] | number];

/** A "?" marks what the files don't state, so that the answer must say that it was assumed. */
const LEVEL = '(level)?';
const NER = ['ai', 'literature', 'music', 'politics', 'science']
  .map((domain) => `crossner_${domain}`)
  .concat('mit-movie', 'mit-restaurant');
const STRESS = ['antonymy', 'length', 'negation', 'numerical', 'overlap', 'spell'].map(
  (each) => `stress-${each}`,
);
const HANS = ['Lexical', 'Subseq', 'Constituent'].flatMap((each) => [
  `${each} (entailed)`,
  `${each} (nonent)`,
]);
const PYTHIA = 'arc_challenge arc_easy hendrycksTest lambada_openai logiqa piqa sciq winogrande wsc'.split(
  ' ',
);
const OLMO = 'arc_challenge arc_easy boolq csqa hellaswag openbookqa piqa socialiqa winogrande'
  .split(' ')
  .map((task) => `${task}_val_rc_5shot`)
  .concat('mmlu');
const TESTBED = 'greyscale imagenet-a imagenet-r imagenet-sketch objectnet-1.0-beta stylized_imagenet'.split(
  ' ',
);

const WITH_SEVERAL_SETS: Record<string, Row[]> = {
  'csv-generic/allenai+OLMo-ladder': [[11, LEVEL, OLMO]],
  // Of 17 logs, two are the same byte for byte.
  'csv-generic/chrisjihee+GNER': [
    [15, LEVEL, NER],
    [1, LEVEL, 18],
  ],
  'hf-trainer/aigoncharov+trainer_state_viz': [[1, LEVEL, ['g0', 'g1', 'g2', 'g3', 'g4', 'g5']]],
  'hf-trainer/chrisjihee+GNER': [
    [5, LEVEL, NER],
    [1, 'eval', []],
  ],
  'lm-eval/EleutherAI+pythia': [[7, LEVEL, PYTHIA]],
  'lm-eval/evaleval+every_eval_ever': [[1, LEVEL, ['math_perturbed_full', 'math_rephrased_full']]],
  // One console shows only the average of its sets.
  'stdout/chrisjihee+GNER': [
    [1, LEVEL, NER],
    [1, '', []],
  ],
  // 35 sets have a top-1 accuracy; the others are retrieval and multi-label sets.
  'tables/LAION-AI+CLIP_benchmark': [[13, 'imagenet1k?', 34]],
  'tables/huggingface+pytorch-image-models': [
    [1557, 'imagenet?', ['imagenet-a', 'imagenet-r', 'imagenetv2-matched-frequency', 'sketch']],
  ],
  'tables/mlfoundations+open_clip': [[121, 'ImageNet 1k?', 37]],
  'tables/modestyachts+imagenet-testbed': [
    [338, 'val', [...TESTBED, 'imagenet-c', 'imagenet-vid-robust', 'imagenetv2', 'pgd', 'ytbb-robust']],
    [
      1,
      'val',
      [...TESTBED, 'imagenet-vid-robust_pm0', 'imagenetv2-matched-frequency-format-val', 'ytbb-robust_pm0'],
    ],
  ],
  'tables/owenzx+InstabilityAnalysis': [
    [10, 'mnli?', ['break', 'hans', 'mnli-mm', 'snli', 'snli-hard', ...STRESS]],
  ],
  'tables/tommccoy1+hans': [[100, 'MNLI?', HANS]],
  // One history is empty. Two runs train on both of the tasks that they test.
  'wandb/YaningDylan+prompt-dt-main': [
    [1, LEVEL, 5],
    [2, 'cheetah_dir-0_target_1500 cheetah_dir-1_target_1500', []],
  ],
};

/** Runs: one for each set of arguments, and one for each fresh start with the same. Their roles are checked against each run's own `test_envs`. */
const DOMAINBED: Record<string, number> = {
  'domainbed/facebookresearch+DomainBed': 40,
  // A second writer of one file only replays the first one's scores, so it is no run of its own.
  'domainbed/kebaek+DomainBed': 39,
  'domainbed/zhyhan+APLCLIP': 83,
};

/** Runs, and the validation set where there is one. */
const WITHOUT_OOD: Record<string, [runs: number, ...inDomain: string[]]> = {
  // After iteration 41,999 it starts again from 19.
  'detectron2/HaowenGuan+NYU-Semi-Supervise-Object-Detection': [2, 'bbox/AP'],
  'dvclive/alex000kim+ML-Pipeline-With-DVC-SkyPilot-HuggingFace': [1, 'eval/loss'],
  'hf-trainer/NijatZeynalov+mT5-based-azerbaijani-news-summarize': [1, 'eval_rouge1'],
  'jsonl-generic/sail-sg+Adan': [1, 'test_acc1'],
  'lightning/JoaquinLCalvo+Explained-CNN-SSL': [8],
  'ray/anyscale+academy': [1, 'evaluation/episode_reward_mean'],
  'stdout/sail-sg+Adan': [2, 'valid loss', 'valid_loss'],
  'tensorboard/janosh+tensorboard-reducer': [9],
  // `version_1` resumes `version_0`.
  'tensorboard/rasbt+machine-learning-book': [1, 'valid_acc'],
  'tensorboard/wandb+wandb': [1, 'epoch_val_acc'],
  'timm/sail-sg+Adan': [7, 'eval_top1'],
  'ultralytics/5PCD3+Weather-Prediction-Using-YOLOV8': [1, 'metrics/accuracy_top1'],
  'wandb-export/druidowm+nanoGPT': [8],
  'wandb/kt-g+MATH-generalization': [2],
};

const keysOf = (infos) => infos.map(({ key }) => key).sort();
const setsOf = (infos) => infos.map(({ set }) => set).sort();

it('lists every folder of logs', () => {
  const kinds = readdirSync(sharedPath('corpus')).filter((kind) => kind !== 'configs');
  const folders = kinds.flatMap((kind) =>
    readdirSync(sharedPath('corpus', kind)).map((name) => `${kind}/${name}`),
  );
  expect(Object.keys({ ...WITH_SEVERAL_SETS, ...DOMAINBED, ...WITHOUT_OOD }).sort()).toEqual(folders.sort());
});

describe('with no flags and no study file', () => {
  it.each(Object.entries(WITH_SEVERAL_SETS))(
    '%s has its runs and roles, and states what it assumes',
    async (path, rows) => {
      const study = await studyOf(path);
      const isRow = ([, control, ood]: Row, { comparison }): boolean => {
        const { kind, isAssumed } = comparison.control;
        const found = kind === 'in-domain' ? setsOf(comparison.inDomain).join(' ') : `(${kind})`;
        const hasSets =
          typeof ood === 'number'
            ? comparison.ood.length === ood
            : setsOf(comparison.ood).join() === ood.toSorted().join();
        return hasSets && found + (isAssumed ? '?' : '') === control;
      };
      expect(rows.map((row) => study.runs.filter((run) => isRow(row, run)).length)).toEqual(
        rows.map(([runs]) => runs),
      );
      expect(study.runs).toHaveLength(rows.reduce((sum, [runs]) => sum + runs, 0));
      const isStated = assumptionsOf(study).some(({ kind }) => kind === 'control');
      expect(isStated).toBe(rows.some(([, control]) => control.endsWith('?')));
    },
  );

  it.each(Object.entries(DOMAINBED))('%s holds out what its arguments say', async (path, runCount) => {
    const { runs } = await studyOf(path);
    for (const { comparison, hparams, keys } of runs) {
      const heldOut = JSON.parse(String(hparams.get('test_envs')));
      const domains = keys.flatMap(({ key }) => /^env(\d+)_out_acc$/.exec(key)?.[1] ?? []).map(Number);
      const trained = domains.filter((domain) => !heldOut.includes(domain));
      expect(keysOf(comparison.inDomain)).toEqual(trained.map((domain) => `env${domain}_out_acc`).sort());
      expect(keysOf(comparison.ood)).toEqual(heldOut.map((domain) => `env${domain}_in_acc`).sort());
    }
    expect(runs).toHaveLength(runCount);
  });

  // The folder that is left out holds one model, scored once.
  const answerable = Object.keys({ ...WITH_SEVERAL_SETS, ...DOMAINBED }).filter(
    (path) => !path.includes('evaleval'),
  );
  it.each(answerable)('%s gets an answer', async (path) => {
    const { groups, findings } = await cliJson('correlate', sharedPath('corpus', path));
    const codes = findings.map(({ code }) => code);
    // One holds out a single domain in each run, and the other has five checkpoints a run.
    if (path.includes('APLCLIP')) expect(codes).toContain('single-ood');
    else if (path.includes('facebookresearch')) expect(codes).toContain('few-checkpoints');
    else expect(groups.some(({ pairs }) => pairs.some(({ ci }) => ci))).toBe(true);
    expect(codes).not.toContain('choose-in-domain');
  });

  it.each(Object.entries(WITHOUT_OOD))(
    '%s has no OOD set, and gets no warning',
    async (path, [runCount, ...inDomain]) => {
      const study = await studyOf(path);
      expect(study.runs).toHaveLength(runCount);
      expect([...new Set(keysOf(study.runs.flatMap(({ comparison }) => comparison.inDomain)))]).toEqual(
        inDomain,
      );
      expect(study.runs.flatMap(({ comparison }) => comparison.ood)).toEqual([]);
      expect(assumptionsOf(study)).toEqual([]);
      const { findings } = await cliJson(sharedPath('corpus', path));
      expect(findings.filter(({ severity }) => severity !== 'info')).toEqual([]);
    },
  );
});

it("opens the testbed's families, down to all 205 sets", async () => {
  const path = 'tables/modestyachts+imagenet-testbed/robustness_top1s.csv';
  const setCount = async (open: string) =>
    (await studyOf(path, { open: [open] })).runs[0].comparison.ood.length;
  // ImageNet-C has 19 corruptions. The file has 213 columns, less `val`, its six subsets and one subset of ImageNetV2.
  expect([await setCount('imagenet-c'), await setCount('*')]).toEqual([10 + 19, 205]);
});

it("compares OLMo's other corpora once C4 is in-domain", async () => {
  const path = 'csv-generic/allenai+OLMo-ladder/src/scripts/paper/data/ladder-runs/190M-1xC.csv';
  const { ood } = (await studyOf(path, { inDomain: ['eval/c4_en*'], metric: 'loss' })).runs[0].comparison;
  expect(ood.map(({ metric, direction }) => `${metric} ${direction}`)).toEqual(
    Array(10).fill('CrossEntropyLoss lower'),
  );
});

it('takes the sizes of Pythia from its names', async () => {
  const { runs } = await studyOf('lm-eval/EleutherAI+pythia');
  expect(new Set(runs.map(({ size }) => size))).toEqual(new Set([70e6, 160e6, 410e6, 1e9, 1.4e9, 6.9e9]));
});

it('pools the seeds of one BERT, and no two models of a results table', async () => {
  expect((await studyOf('tables/owenzx+InstabilityAnalysis')).groups.map(({ runs }) => runs.length)).toEqual([
    10,
  ]);
  const { runs, groups } = await studyOf('tables/huggingface+pytorch-image-models');
  expect(groups).toHaveLength(runs.length);
});
