import { mayBeSummary } from '../../reading/keys/pickedKeys';
import { at, childrenOf, given, numberOf, spanOf, textOf } from '../syntax/node';
import type { ConfigDocument, ConfigNode } from '../syntax/node';
import * as read from './settings';
import { DEFAULTS, type Listed, type Schedule, type Training } from './training';

const OOD = { role: 'ood' } as const;
const GOALS = { higher: 'maximize', lower: 'minimize' };

/** These frameworks have no early stopping of their own, so a sign of it leaves no safe fix. */
function byEvalInterval(owner: ConfigNode, document: ConfigDocument, first: string) {
  const goesWith = read.settingsNamed(document, /patience|early_?stop/).map(() => null);
  return { owner, setting: 'eval_interval', goesWith, atStart: read.isOn(owner, first) };
}

/** Follows OLMo: olmo/config.py, olmo/train.py, olmo/eval/evaluator.py. */
export function olmo(document: ConfigDocument): Training {
  const { root } = document;
  if (!read.hasAll(root, 'evaluators', 'max_duration')) return {};
  const [node, duration] = [at(root, 'evaluators'), at(root, 'max_duration')];
  // An evaluator is either a downstream task or, by default, the loss on held-out text.
  const sets = (node?.items ?? []).flatMap((item) => {
    const own = read.setsIn(at(item, 'label') ?? { span: item.span }, document);
    if (childrenOf(at(item, 'data.datasets')).length > 1) own.push(null);
    return at(item, 'type')?.value === 'downstream' ? read.marked(own, OOD) : own;
  });
  // The duration is in steps, or in tokens when it ends in T. The length of an epoch is not in the file.
  const tokens = Number(/^(.+)T$/.exec(textOf(duration) ?? '')?.[1]);
  const batch = Number(numberOf(at(root, 'global_train_batch_size')));
  const width = Number(numberOf(at(root, 'model.max_sequence_length')));
  const interval = numberOf(at(root, 'eval_interval'));
  const length = numberOf(duration) ?? Math.ceil(tokens / (batch * width));
  return {
    runNames: read.textsAt(root, 'run_name', 'wandb.name'),
    evaluation: node?.items && { node, sets, listsInDomain: true, isImplied: true },
    schedule: { ...byEvalInterval(root, document, 'eval_on_load'), interval, length, unit: 'step' },
  };
}

/** Composer's times, such as `500ba`. A bare number counts epochs. */
function timeOf(node: ConfigNode | undefined): { amount: number; suffix: string; unit: Schedule['unit'] } {
  const written = typeof node?.value === 'number' ? `${node.value}ep` : textOf(node);
  const [, amount, suffix] = /^([\d._e]+?)(ba|ep|tok)$/.exec(written ?? '') ?? [];
  const unit = suffix === 'ba' ? 'step' : suffix === 'ep' ? 'epoch' : 'token';
  return { amount: Number(amount?.replaceAll('_', '')), suffix, unit };
}

/**
 * A training config. A file of tasks alone is only a part of one, and says nothing of the rest. Follows llm-foundry:
 * llmfoundry/utils/builders.py; Composer: the docs of Trainer.
 */
export function llmFoundry(document: ConfigDocument): Training {
  const { root } = document;
  if (!read.hasAll(root, 'train_loader', 'max_duration')) return {};
  const [tasks, loader] = [given(root, 'icl_tasks'), given(root, 'eval_loader', 'eval_loaders')];
  // `icl_tasks` may be the path of another file. Only loaders in a list have labels.
  const listed = (list: ConfigNode | undefined): Listed =>
    list && !list.items ? [null] : read.setsIn(list, document, 'label');
  const loaders = loader?.entries ? [{ name: 'eval', span: spanOf(loader) }] : listed(loader);
  const [node, sets] = [tasks ?? loader, [...loaders, ...read.marked(listed(tasks), OOD)]];
  const { amount: interval, suffix, unit } = timeOf(at(root, 'eval_interval'));
  const total = timeOf(at(root, 'max_duration'));
  const length = total.suffix === suffix ? total.amount : NaN;
  return {
    runNames: read.textsAt(root, 'run_name'),
    evaluation: node && { node, sets, listsInDomain: true, isImplied: tasks !== undefined },
    schedule: { ...byEvalInterval(root, document, 'eval_first'), interval, length, unit, suffix },
  };
}

/**
 * A group is run beside any other tasks, so it need not hold an in-domain one. A task may itself be a group of many, so a
 * lone OOD name is only a hint. Follows lm-evaluation-harness: docs/task_guide.md, lm_eval/tasks/benchmarks.
 */
export function lmEvalGroup(document: ConfigDocument): Training {
  const node = at(document.root, 'group') && at(document.root, 'task');
  return {
    evaluation: node?.items && { node, sets: read.setsIn(node, document, 'task'), isImplied: true },
  };
}

/**
 * The in-domain data has a file of its own. `val` is the OOD data that a method's settings are tuned on. Follows
 * OpenOOD: openood/datasets/utils.py.
 */
export function openOod(document: ConfigDocument): Training {
  const node = at(document.root, 'ood_dataset');
  if (!read.hasAll(node, 'split_names')) return {};
  const splits = read.setsIn(at(node, 'split_names'), document);
  const tuning = read.listedNames(splits).includes('val') ? at(node, 'val.imglist_pth') : undefined;
  const sets = splits
    .filter((split) => split?.name !== 'val')
    .flatMap((split) => read.setsIn(at(node, `${split?.name}.datasets`) ?? { span: node.span }, document));
  const name = read
    .settingsNamed(document, /^imglist_pth$/)
    .flatMap((list) => (textOf(list) && list.value === tuning?.value && list.key?.owner.key?.name) || [])
    .find((each) => read.listedNames(sets).includes(each));
  const tunedOn = tuning && name ? { name, span: spanOf(tuning) } : undefined;
  return { evaluation: { node, sets: read.marked(sets, OOD), tunedOn } };
}

/** Its Hydra configs. It logs the metric with the name of the split before it. Follows fairseq: fairseq_cli/train.py. */
export function fairseq({ root }: ConfigDocument): Training {
  const owner = at(root, 'checkpoint');
  if (!read.hasAll(owner, 'best_checkpoint_metric')) return {};
  const direction = { owner, setting: 'maximize_best_checkpoint_metric', higher: true, lower: false };
  const pickers = read.pickerAt(owner, 'best_checkpoint_metric', { direction, settingFor: () => null });
  return { folders: read.templatesAt(owner, 'save_dir'), pickers };
}

/** Follows hydra: the basic sweep tutorial, hydra_optuna_sweeper/config.py; lightning-hydra-template: hparams_search. */
export function hydra({ root }: ConfigDocument): Training {
  if (!read.hasAll(root, 'hydra')) return {};
  const [sweeper, owner] = [at(root, 'hydra.sweeper'), at(root, 'hydra.sweeper.params')];
  // Only the basic sweeper runs every combination; the others search.
  const swept = [...((given(sweeper, 'n_trials', '_target_') ? undefined : owner?.entries) ?? [])];
  const seed = at(root, 'seed');
  if (seed && !swept.some(([name]) => /seed|random_state/i.test(name))) swept.push(['seed', seed]);
  const direction = sweeper && { owner: sweeper, setting: 'direction', ...GOALS };
  const modes =
    at(root, 'hydra.run.dir') || at(root, 'hydra.sweep.dir') ? Object.entries(DEFAULTS.hydra) : [];
  return {
    folders: modes.map(
      ([mode, usual]) => read.templatesAt(root, `hydra.${mode}.dir`)[0] ?? `${usual}/{date}`,
    ),
    pickers:
      direction && read.pickerAt(root, 'optimized_metric', { direction, purpose: 'steers the search' }),
    grid: swept.map(([name, fixed]) => {
      const text = String(fixed.value ?? '').replace(/^choice\((.*)\)$/, '$1');
      const options = /[([{]/.test(text) ? [] : text.split(',').map((each) => each.trim());
      return { name, fixed, owner, options };
    }),
  };
}

/** Follows docs.wandb.ai: Sweep configuration options. */
export function wandbSweep({ root }: ConfigDocument): Training {
  const [method, owner] = [textOf(at(root, 'method')) ?? '', at(root, 'metric')];
  if (!at(root, 'parameters') || !/^(grid|random|bayes)$/.test(method)) return {};
  const parameters = [...(at(root, 'parameters')?.entries ?? [])]
    .filter(([, node]) => !at(node, 'parameters'))
    .map(([name, node]) => ({ name, nodes: at(node, 'values')?.items ?? [at(node, 'value')] }));
  const name = textOf(at(owner, 'name')) ?? '';
  // A grid or a random search that stops no run early never consults the goal.
  const steers = method === 'bayes' || at(root, 'early_terminate') !== undefined;
  return {
    parameters: parameters.map(({ name, nodes }) => ({ name, values: nodes.flatMap(read.recordedAs) })),
    grid: (method === 'grid' ? parameters : []).map(({ name, nodes }) => ({
      name,
      options: nodes.flatMap((each) => textOf(each) ?? []),
      fixed: nodes.length === 1 ? nodes[0] : undefined,
    })),
    pickers:
      owner &&
      read.pickerAt(owner, 'name', {
        purpose: steers ? 'steers the sweep' : "ranks the sweep's runs",
        // A sweep reads a run's summary, which may hold an aggregate of a key, or values that have no history.
        keys: [name, name.replace(/\.(min|max|mean|last|best)$/, '')],
        mayBeUnlogged: mayBeSummary(name),
        direction: { owner, setting: 'goal', ...GOALS },
        byDefault: steers ? () => 'lower' : undefined,
      }),
  };
}
