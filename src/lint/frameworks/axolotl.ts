import { at, isUnset, numberOf, placeOf, textOf, type ConfigNode } from '../syntax/node';
import type { DeclaredSet, Framework } from './framework';
import { stepSchedule } from './huggingFace';
import { rootWith } from './reading';
import { withinEpochs } from './schedules';

/** The last part of a data set's path, then its subset and split. A local file's only split is called "train". */
function setOf(entry: ConfigNode): DeclaredSet[] {
  const path = at(entry, 'path');
  const stem = textOf(path)?.replace(/^.*\/(?=.)|\.(jsonl?|csv|parquet|arrow|txt)$/g, '');
  const rest = ['name', 'split'].flatMap((field) => textOf(at(entry, field))?.replace(/\[.*/, '') ?? []);
  const name = [stem, ...rest.filter((part) => part !== 'train')].join('_');
  return path && stem ? [{ name, span: placeOf(path) }] : [];
}

/** Its metric settings are the Trainer's. */
export const AXOLOTL: Framework = {
  name: 'axolotl',
  source: 'axolotl: utils/data/sft.py, utils/config/__init__.py',
  scopes: rootWith('base_model', 'datasets'),
  outputFolders: ['output_dir'],
  runNames: ['wandb_name'],
  evaluation(scope) {
    const node = at(scope, 'test_datasets');
    if (!node?.items) return undefined;
    const sets = node.items.flatMap(setOf);
    return {
      node,
      sets,
      hasUnknown: sets.length < node.items.length,
      trainedOn: (at(scope, 'datasets')?.items ?? []).flatMap(setOf).map(({ name }) => name),
      // `val_set_size` is refused beside `test_datasets`, which are concatenated.
      listsInDomain: true,
      pooled: {},
    };
  },
  schedule(scope, loggedSteps) {
    const node = at(scope, 'evals_per_epoch');
    // It also evaluates before the first step.
    const extra = 1;
    if (!node || isUnset(node)) return at(scope, 'eval_steps') && stepSchedule(scope, loggedSteps, extra);
    const [times, epochs] = [numberOf(node), numberOf(at(scope, 'num_epochs'))];
    if (!times || !epochs) return undefined;
    return withinEpochs(node, { times, epochs, extra }, (wanted) => {
      // A multiple keeps every save on an evaluation.
      const value = Math.ceil(wanted / times) * times;
      return { times: value, changes: [{ owner: scope, name: 'evals_per_epoch', value }] };
    });
  },
};
