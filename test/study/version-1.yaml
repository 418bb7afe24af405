# Frozen: every release must read this file as the test says. Add new samples beside it.
version: 1
in-domain: val
ood: [sketch, 'shift_*']
ignore: shift_debug_acc
metric: acc
patterns: 'probe:{set}:{metric}'
aliases:
  dataloader_idx_1: sketch
keys:
  probe:shift_far:acc: { direction: lower }
  curve: { role: measure }
sets:
  sketch: { size: 500, classes: 10, chance: 0.1, majority: 0.2, kind: natural }
hparams: [k]
analysis:
  regressor: ridge
  lambda: 2
  method: spearman
  across: checkpoints
  group-by: k
  per-run: false
runs:
  - match: b
    in-domain: sketch
claims:
  - { better: a, than: b, on: sketch }
