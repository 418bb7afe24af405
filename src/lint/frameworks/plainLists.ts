import { allNodes, at, isUnset, textOf, type ConfigDocument, type ConfigNode } from '../syntax/node';
import type { Evaluation, Framework } from './framework';
import { isComposed, joined, setsIn, withRole } from './reading';

const OOD_LIST = /^ood_((test|eval)_)?((data)?sets?|splits|domains|tasks)$/;
const TEST_LIST = /^(eval|evaluation|test|val|validation)_(data)?sets$/;
const TRAINING_DATA = /^(train(ing)?_(data)?sets?|dataset(_name)?|task_name)$/;
/** A setting that may bring in a held-out split of the training data. */
const HELD_OUT =
  /(^|_)(val|valid|validation|dev|id|iid|in_domain|holdout|split|eval_dataset|test_dataset)(_|$)/;
const NAME_FIELDS = ['name', 'label', 'dataset', 'path'];

function evaluation(root: ConfigNode, document: ConfigDocument): Evaluation | undefined {
  const settings = allNodes(root).filter((node) => node.key && !isUnset(node));
  const named = (pattern: RegExp): ConfigNode[] =>
    settings.filter(({ key }) => pattern.test(key?.name ?? ''));
  // A mapping under a singular name holds one set's settings, not sets.
  const listed = (node: ConfigNode): ReturnType<typeof setsIn> =>
    node.entries && !node.key?.name.endsWith('s') && !at(node, 'name')
      ? { sets: [], hasUnknown: true }
      : setsIn(node, document, NAME_FIELDS);
  const [ood, tests] = [named(OOD_LIST), named(TEST_LIST)];
  const node = ood.at(0) ?? tests.at(0);
  if (!node) return undefined;
  const trainedOn = named(TRAINING_DATA).flatMap((data) =>
    (data.items ?? [data]).flatMap((item) => textOf(item) ?? textOf(at(item, 'name')) ?? []),
  );
  const { sets, hasUnknown } = joined([
    ...ood.map((list) => withRole(listed(list), 'ood')),
    ...tests.map(listed),
  ]);
  // Numbered settings such as `ood_dataset_2` and switches such as `ood_dataset: none` are not understood.
  const hasOthers = named(/(^|_)(near|far)?_?ood_?((data)?sets?|data)/).length > ood.length;
  const isOff = sets.some(({ name }) => /^(none|null|all)$/i.test(name));
  const hasHeldOut = named(HELD_OUT).some((setting) => !tests.includes(setting));
  return {
    node,
    sets,
    hasUnknown: hasUnknown || hasOthers || isOff,
    trainedOn,
    listsInDomain: tests.length > 0 && trainedOn.length > 0 && !hasHeldOut && !isComposed(document),
  };
}

/** A project's own settings, in Hydra or not. They follow no schema, so only plain names are read. */
export const PLAIN_LISTS: Framework = {
  name: 'your own settings',
  source: 'None: only the names of the settings are relied on',
  scopes: ({ root }) => (root ? [root] : []),
  outputFolders: ['output_dir', 'log_dir', 'save_dir'],
  evaluation,
};
