import { readFileSync } from 'node:fs';
import { basename, relative } from 'node:path';
import { expect, test } from 'vitest';
import { checkpointsOf } from '../../src/lint/rules/schedule';
import { fixed, lint, marks } from '../lint/linting';
import { cli } from '../support/cli';
import { readLogs } from '../support/readLogs';
import { sharedPath } from '../support/shared';

const CONFIGS = sharedPath('corpus/configs');
const OLMO_STAGE_2 = 'allenai+OLMo/configs/official-0425/OLMo2-1B-stage2-seed42.yaml';
const OLMO = 'allenai+OLMo/configs/official-0724/OLMo-1B.yaml';
const OPEN_OOD = 'Jingkang50+OpenOOD/configs/datasets/imagenet/imagenet_fsood.yml';
const OPEN_DELTA =
  'thunlp+OpenDelta/examples/examples_prompt/configs/adapter_clip-vit-base-patch32/beans.json';
const FAIRSEQ = 'sail-sg+Adan/NLP/BERT/exp_results/pretrain/full_config-adan.yaml';
const SWEEP = 'karapostK+hassaku/conf/sweeps/acf/acf_ml1m_sweep_conf.yml';
const FACTORY = 'hiyouga+LLaMA-Factory/examples/train_lora/qwen3_lora_sft.yaml';
const TRAINER = 'locuslab+open-unlearning/configs/trainer/finetune.yaml';

function read(name) {
  const path = sharedPath('corpus/configs', name);
  return { path, text: readFileSync(path, 'utf8') };
}

// The one diagnostic is true: that file's 27 evaluators are all of type "downstream".
test('public configs get one diagnostic in all', async () => {
  const { code, stdout, stderr } = await cli('check', CONFIGS, '--json');
  const found = JSON.parse(stdout).diagnostics.map(
    ({ file, line, severity, code }) => `${relative(CONFIGS, file)}:${line} ${severity} ${code}`,
  );
  expect({ code, stderr, found }).toEqual({
    code: 0,
    stderr: '',
    found: [`${OLMO_STAGE_2}:111 info no-in-domain`],
  });
});

test('each case warns on the line of its mistake, and each quiet one is quiet', async () => {
  const { stdout } = await cli('check', sharedPath('cases/configs'), '--json');
  const found = JSON.parse(stdout).diagnostics.map(
    ({ file, line, code }) => `${basename(file, '.yaml')}:${line} ${code}`,
  );
  expect(found).toEqual([
    'fix-axolotl-direction:5 wrong-direction',
    'fix-keeps-best-model:4 few-checkpoints',
    'fix-keeps-patience:4 few-checkpoints',
    'fix-keeps-patience:8 wrong-direction',
    'fix-keeps-patience:8 selection-on-test',
    'fix-keeps-patience:22 single-ood',
    'warn-axolotl-early-stop:4 selection-on-test',
    'warn-eval-dataset-map:5 single-ood',
    'warn-eval-dataset-map:11 selection-on-test',
    'warn-hydra-override:7 single-ood',
    'warn-hydra-override:11 selection-on-test',
    'warn-hydra-override:13 selection-on-test',
    'warn-one-ood-name:3 single-ood',
    'warn-picks-by-hans:8 selection-on-test',
    'warn-trainer-defaults:1 few-checkpoints',
  ]);
});

// The tests of test/python show in the real libraries that these edits lose nothing.
test.each([
  ['fix-keeps-best-model', 'few-checkpoints', /eval_steps: (\d+)\nsave_steps: \1\n/],
  [
    'fix-keeps-patience',
    'few-checkpoints',
    /save_on_train_epoch_end: true[^]*patience: 3\n +check_on_train_epoch_end: true/,
  ],
  ['fix-axolotl-direction', 'wrong-direction', /metric_for_best_model: eval_loss\nload/],
])('the fix for %s moves what depends on it', (name, code, result) => {
  expect(fixed(readFileSync(sharedPath('cases/configs', `${name}.yaml`), 'utf8'), code)).toMatch(result);
});

async function checked(...path) {
  const { stdout } = await cli('check', sharedPath('cases/diagnostics', ...path), '--json');
  return JSON.parse(stdout).diagnostics.map((each) => ({ ...each, file: basename(each.file) }));
}

test('each script that picks by an OOD set is told so, with a fix that names a score it has, or none', async () => {
  const found = (await checked())
    .filter(({ file }) => /^(warn|quiet|fix)-/.test(file))
    .map(({ file, code, fixes }) =>
      [file, code, ...fixes.map(({ title }) => title).filter((title) => !title.startsWith('Ignore'))].join(
        ' ',
      ),
    );
  expect(found).toEqual([
    'fix-datasetdict.py single-ood',
    'fix-datasetdict.py selection-on-test Pick by eval_validation_accuracy',
    'warn-lightning-ood-loader.py selection-on-test',
    'warn-lightning-val-ood.py selection-on-test Pick by val/acc',
    'warn-metric-in-a-constant.py selection-on-test Pick by eval_val_accuracy',
    'warn-only-set-is-ood.py selection-on-test',
  ]);
});

// Each experiment's sets were simulated to agree or to conflict.
test.each([
  ['evidence-hydra/configs/experiment/resnet.yaml', ["doesn't carry over", 'conflicts']],
  ['evidence-hydra/configs/experiment/vit.yaml', ['carries over']],
  ['evidence-lightning/convnext.yaml', ["doesn't carry over", 'conflicts']],
  ['evidence-lightning/swin.yaml', ['carries over']],
  ['evidence-lightning/newmodel.yaml', []],
  ['evidence-trainer/train_bert.py', ["doesn't carry over", 'conflicts']],
  ['evidence-trainer/train_deberta.py', []],
])('%s cites its own runs only, in its folder and alone', async (path, said) => {
  for (const found of [await checked(), await checked(path)]) {
    const messages = found.filter(({ file }) => file === basename(path)).map(({ message }) => message);
    expect(messages[0]).toContain('no longer held out');
    expect(messages.join().match(/doesn't carry over|carries over|conflicts/g) ?? []).toEqual(said);
  }
});

// Silence counts only if the file was understood. The figures are counted from the files.
test.each([
  [OLMO_STAGE_2, { sets: 27, checkpoints: 24 }],
  [OLMO, { sets: 13, checkpoints: 740 }],
  [OPEN_OOD, { sets: 9 }],
  [OPEN_DELTA, { sets: 1, picks: 'average_metrics' }],
  [FAIRSEQ, { picks: 'loss' }],
  [SWEEP, { picks: 'max_optimizing_metric' }],
  [TRAINER, { checkpoints: 11 }],
  ['hiyouga+LLaMA-Factory/examples/extras/nlg_eval/llama3_lora_predict.yaml', { sets: 2 }],
  ['EleutherAI+lm-evaluation-harness/lm_eval/tasks/benchmarks/pythia.yaml', { sets: 10 }],
  ['EleutherAI+lm-evaluation-harness/lm_eval/tasks/leaderboard/leaderboard.yaml', { sets: 6 }],
])('%s is understood', (name, expected) => {
  const { path, text } = read(name);
  const { evaluation, schedule, pickers } = lint(text, { path })!.config;
  const [sets, checkpoints] = [
    evaluation?.sets.filter(Boolean).length,
    (schedule && checkpointsOf(schedule)) || undefined,
  ];
  expect({ sets, checkpoints, picks: pickers[0]?.name }).toEqual(expected);
});

test.each([
  [OLMO, 'max_duration: 739_328', 'max_duration: 3_000', 'few-checkpoints'],
  [OPEN_OOD, 'val_openimage_o.txt', 'test_openimage_o.txt', 'selection-on-test'],
  [OPEN_DELTA, '"average_metrics"', '"loss"', 'wrong-direction'],
  [FAIRSEQ, 'best_checkpoint_metric: loss', 'best_checkpoint_metric: accuracy', 'wrong-direction'],
  [SWEEP, 'name: max_optimizing_metric', 'name: val_loss', 'wrong-direction'],
  [TRAINER, 'seed: 0', 'metric_for_best_model: wer', 'wrong-direction'],
  [
    FACTORY,
    '# eval_dataset:',
    'eval_on_each_dataset: true\nload_best_model_at_end: true\neval_dataset:',
    'unknown-metric',
  ],
])('%s is caught, and mended, with a fault put in', (name, sound, faulty, code) => {
  const { path, text } = read(name);
  const spoilt = text.replace(sound, faulty);
  expect(marks(spoilt, { path })).toEqual([expect.stringContaining(code)]);
  expect(fixed(spoilt, code, { path })).not.toBe(spoilt);
});

test('a real Trainer log with a loss for each set shows that eval_loss is missing', async () => {
  const { runs } = await readLogs([sharedPath('corpus/hf-trainer')]);
  const several = runs.filter(
    ({ series: { keys } }) => !keys.includes('eval_loss') && keys.some((key) => /^eval_.+_loss$/.test(key)),
  );
  expect(several.length).toBeGreaterThan(0);
  for (const run of runs.filter((each) => several.includes(each) || each.series.keys.includes('eval_loss'))) {
    const text = `output_dir: ${JSON.stringify(run.folder)}\nmetric_for_best_model: eval_loss`;
    expect(marks(text, { runs: [run] })).toEqual(several.includes(run) ? ['unknown-metric: eval_loss'] : []);
  }
});
