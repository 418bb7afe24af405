import { expect, test } from 'vitest';
import { fixed, marks, runWith } from '../linting';

const CLI =
  'trainer:\n  callbacks:\n    - class_path: lightning.pytorch.callbacks.EarlyStopping\n      init_args:\n';
const SWEEP = 'parameters: {lr: {min: 0, max: 1}}\nmetric:\n  name: val_acc\n';

test.each([
  ['metric_for_best_model: loss\n', 'greater_is_better: True # keep', 'greater_is_better: False # keep'],
  ['', 'metric_for_best_model: wer', 'metric_for_best_model: wer\ngreater_is_better: false'],
  ['metric_for_best_model: eval_perplexity\n', 'greater_is_better:', 'greater_is_better: false'],
  ['load_best_model_at_end: true\n', 'greater_is_better: yes', 'greater_is_better: false'],
  [CLI, '        monitor: val_acc', '        monitor: val_acc\n        mode: max'],
  ['model_checkpoint:\n  monitor: val/loss\n', '  mode: "max"', '  mode: "min"'],
  [`method: bayes\n${SWEEP}`, '  target: 1', '  goal: maximize\n  target: 1'],
  [`method: grid\n${SWEEP}`, '  goal: minimize', '  goal: maximize'],
  [
    'optimized_metric: val/acc_best\nhydra:\n  sweeper:\n',
    '    direction: minimize',
    '    direction: maximize',
  ],
  [
    'checkpoint:\n  best_checkpoint_metric: bleu\n',
    '  maximize_best_checkpoint_metric: false',
    '  maximize_best_checkpoint_metric: true',
  ],
])('turns round %j with %j', (rest, line, mended) => {
  expect(fixed(rest + line, 'wrong-direction')).toBe(rest + mended);
});

test('marks the direction where it is written, and else the metric', () => {
  expect(marks('metric_for_best_model: f1\ngreater_is_better: false')).toEqual(['wrong-direction: false']);
  expect(marks('metric_for_best_model: cer')).toEqual(['wrong-direction: cer']);
});

test.each([
  'neg_loss',
  'negloss',
  'acc_gap',
  'forget_loss',
  'attack_success',
  'score',
  'loss_scale',
  'ar_fluency',
  'loss_acc',
])('does not guess which way %s improves', (name) => {
  for (const greater of [true, false])
    expect(marks(`metric_for_best_model: ${name}\ngreater_is_better: ${greater}`)).toEqual([]);
});

test.each([
  ['the right default', 'metric_for_best_model: eval_hard_loss'],
  ['a default that another file may override', 'defaults: [base]\nmetric_for_best_model: wer'],
  ['a direction from elsewhere', 'metric_for_best_model: wer\ngreater_is_better: ${task.greater}'],
  ['a goal that a grid never consults', `method: grid\n${SWEEP}`],
  ["Keras's automatic mode", 'stop:\n  _target_: keras.callbacks.EarlyStopping\n  monitor: val_accuracy'],
  ['a group that only overrides the metric', 'model_checkpoint:\n  monitor: val/acc'],
])('is silent on %s', (_, text) => {
  expect(marks(text)).toEqual([]);
});

test('follows the direction that the study file gives', () => {
  const setting = {
    runs: [runWith('a', ['eval_accuracy'])],
    yaml: 'keys: {eval_accuracy: {direction: lower}}',
  };
  const text = 'output_dir: a\nmetric_for_best_model: accuracy\n';
  expect(marks(`${text}greater_is_better: false`, setting)).toEqual([]);
  expect(marks(text, setting)).toEqual(['wrong-direction: accuracy']);
});

test('overrides a merged direction, and leaves its anchor alone', () => {
  const text = 'a: &base\n  monitor: val_loss\n  mode: min\nb:\n  <<: *base\n  monitor: val_acc\n';
  expect(marks(text)).toEqual(['wrong-direction: val_acc']);
  expect(fixed(text, 'wrong-direction')).toBe(`${text}  mode: max\n`);
});
