import { expect, test } from 'vitest';
import { placeScalars } from '../../../src/logs/tensorboard/placement';

test.each([
  [
    'Keras',
    '/logs/validation',
    ['epoch_loss', 'evaluation_loss_vs_iterations'],
    '..',
    'validation/epoch_loss',
  ],
  ['an Estimator', '/model/eval_sketch', ['accuracy', 'loss'], '..', 'eval_sketch/accuracy'],
  ['tags that repeat their split', '/logs/val', ['val_acc', 'loss'], '..', 'val/val_acc'],
  ["PyTorch's add_scalars", '/logs/eval_acc_far_ood', ['eval/acc'], '..', 'eval/acc/far_ood'],
  ["tensorboardX's add_scalars", '/logs/eval/acc/test', ['eval/acc'], '../../..', 'eval/acc/test'],
  [
    "Ultralytics' run named train",
    '/runs/detect/train',
    ['train/box_loss', 'val/box_loss'],
    '.',
    'train/box_loss',
  ],
  ['a run named test', '/runs/test', ['Loss/train', 'Loss/test'], '.', 'Loss/train'],
  ['a run whose name starts as a split does', '/runs/test_new_lr', ['loss', 'acc'], '.', 'loss'],
  ['a run whose name starts as a tag does', '/runs/loss_sweep', ['loss', 'acc'], '.', 'loss'],
  ["PyTorch's default folder", '/project/runs/Mar15_07-37-51_host', ['loss'], '.', 'loss'],
])('%s', (_, folder, tags, expectedFolder, firstKey) => {
  const placed = placeScalars(folder, tags, false);
  expect([placed.folder, placed.keys[0]]).toEqual([expectedFolder, firstKey]);
});

test("the Trainer's dated folder belongs to its output folder, but one that the user chose does not", () => {
  expect(placeScalars('/out/runs/Mar15_07-37-51_host', ['train/loss'], true).folder).toBe('../..');
  expect(placeScalars('/boards/train', ['train/loss'], true)).toEqual({ folder: '.', keys: ['train/loss'] });
});
