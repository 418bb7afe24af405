import type { Change } from '../fixes';
import { at, given, numberOf, spanOf, textOf, type ConfigDocument, type ConfigNode } from '../syntax/node';
import * as read from './settings';
import { DEFAULTS, type DeclaredSet, type Picker, type Schedule, type Training } from './training';

const UNSET = DEFAULTS.TrainingArguments;
const TELLING = ['metric_for_best_model', 'load_best_model_at_end', 'eval_strategy', 'evaluation_strategy'];
/** Settings that show a file to be TRL's, or to be passed on to it. */
const OF_TRL =
  /\btrl\b|\b(packing|dataset_(text_field|num_proc|kwargs|train_split)|use_peft|beta|loss_type|num_generations|max_(prompt|completion)_length|\w+_only_loss)["']?\s*[:=]/;
/** As the Trainer's callback, LLaMA-Factory and ms-swift name it. */
const PATIENCE = /patience$|^early_stop(ping)?_(steps|interval)$/;
const OTHER_LENGTH = /epochs?$|^(?!max_steps$)(max|total|train|num)_\w*(steps|iters)$/;

const isAxolotl = (root: ConfigNode | undefined): root is ConfigNode =>
  read.hasAll(root, 'base_model', 'datasets');

/** Follows transformers 5.17: training_args.py, trainer.py, trainer_callback.py, integrations/integration_utils.py. */
export function trainer(document: ConfigDocument): Training[] {
  const isTrainers = (scope: ConfigNode): boolean =>
    TELLING.some((name) => scope.entries?.has(name)) && !(scope === document.root && isAxolotl(scope));
  return document.nodes.filter(isTrainers).map((scope) => ({
    folders: read.templatesAt(scope, 'output_dir', 'logging_dir'),
    runNames: read.textsAt(scope, 'run_name'),
    pickers: pickersIn(scope, document),
    schedule: scheduleOf(scope, document),
  }));
}

/** Its other settings are the Trainer's. Follows LLaMA-Factory: data/loader.py, data/data_utils.py, hparams/data_args.py. */
export function llamaFactory(document: ConfigDocument): Training {
  const { root } = document;
  if (!read.hasAll(root, 'finetuning_type') && !read.hasAll(root, 'stage', 'template')) return {};
  const [node, each] = [given(root, 'eval_dataset'), given(root, 'eval_on_each_dataset')];
  const separate = { owner: root, name: 'eval_on_each_dataset', value: true, after: node };
  const pooled = !each || each.value === false ? { separate } : undefined;
  // `val_size` is refused beside `eval_dataset`, so training scores no other set.
  const listsInDomain = read.listedNames(read.setsIn(at(root, 'dataset'), document)).length > 0;
  const evaluation = node && { node, sets: read.setsIn(node, document), listsInDomain, pooled };
  return { runNames: read.textsAt(root, 'run_name'), evaluation };
}

/**
 * It passes its metric settings on to the Trainer, but only those that are true, and early stopping keeps the best
 * checkpoint. Follows axolotl 0.21: core/builders/causal.py, utils/data/sft.py, utils/config/__init__.py.
 */
export function axolotl(document: ConfigDocument): Training {
  const { root } = document;
  if (!isAxolotl(root)) return {};
  const [node, patience] = [at(root, 'test_datasets'), at(root, 'early_stopping_patience')];
  const pickers = pickersIn(root, document, numberOf(patience) ? patience : undefined);
  const sets = node?.items?.map(axolotlSet);
  return {
    runNames: read.textsAt(root, 'wandb_name'),
    pickers: pickers.map((picker) => ({ ...picker, dropped: 'lower' })),
    // `val_set_size` is refused beside `test_datasets`, which are concatenated.
    evaluation: node && sets && { node, sets, listsInDomain: true, pooled: {} },
  };
}

/** The last part of a data set's path, then its subset and split. A local file's only split is called "train". */
function axolotlSet(entry: ConfigNode): DeclaredSet | null {
  const path = at(entry, 'path');
  const stem = textOf(path)?.replace(/^.*\/(?=.)|\.(jsonl?|csv|parquet|arrow|txt)$/g, '');
  const rest = read.textsAt(entry, 'name', 'split').map((part) => part.replace(/\[.*/, ''));
  const name = [stem, ...rest.filter((part) => part !== 'train')].join('_');
  return path && stem ? { name, span: spanOf(path) } : null;
}

/** A scheduler on a plateau is stepped at each evaluation, and follows the metric that picks with its own direction. */
function hasPlateau(scope: ConfigNode): boolean {
  const type = given(scope, 'lr_scheduler_type', 'lr_scheduler');
  return type !== undefined && /plateau|greedy/.test(textOf(type) ?? 'plateau');
}

/** A threshold is in the metric's units, and is set against a gain that shrinks with the interval. */
function hasThreshold(document: ConfigDocument): boolean {
  return read.settingsNamed(document, /^early_stop\w*threshold$|min_delta$/).some(({ value }) => value !== 0);
}

/** Where no metric is named, a setting that keeps the best checkpoint makes the loss pick. */
function pickersIn(scope: ConfigNode, document: ConfigDocument, otherKeeper?: ConfigNode): Picker[] {
  const keeper = read.isOn(scope, 'load_best_model_at_end')
    ? at(scope, 'load_best_model_at_end')
    : otherKeeper;
  const isSure = !document.isPartial && !scope.isOpen;
  const node = isSure && !given(scope, 'metric_for_best_model') ? keeper : undefined;
  const name = node ? 'loss' : (textOf(at(scope, 'metric_for_best_model')) ?? '');
  const isLoss = (metric: string): boolean => metric.endsWith('loss');
  return read.pickerAt(scope, 'metric_for_best_model', {
    ...(node && { node, name }),
    // The Trainer adds `eval_` to a name that lacks it, and its loggers rewrite that as `eval/`.
    keys: ['eval_', 'eval/'].map((prefix) => prefix + name.replace(/^eval_/, '')),
    settingFor: (key) => (/^eval[_/]./.test(key) ? `eval_${key.slice('eval_'.length)}` : null),
    mayBeUnlogged: false,
    prefixes: setsScoredBy(scope, document, name)?.map((set) => `eval_${set}_`),
    direction: { owner: scope, setting: 'greater_is_better', higher: true, lower: false },
    byDefault: isSure ? (metric) => (isLoss(metric) ? 'lower' : 'higher') : undefined,
    goesWith: (metric) =>
      hasPlateau(scope) || (hasThreshold(document) && isLoss(metric) !== isLoss(name)) ? [null] : [],
  });
}

/** A subclass, or a callback of the user's, may add keys of its own. TRL adds some, but no loss. */
function setsScoredBy(scope: ConfigNode, document: ConfigDocument, name: string): string[] | undefined {
  const listed = read.setsIn(at(scope, 'eval_dataset'), document);
  if (read.isOn(scope, 'eval_on_each_dataset') && listed.length > 0 && !listed.includes(null))
    return read.listedNames(listed);
  const made = at(document.root, 'trainer');
  const sets = at(made, 'eval_dataset');
  const library = /^(eval_)?loss$/.test(name) ? /^(transformers|trl)\./ : /^transformers\./;
  const isOwn = library.test(read.classOf(made)) && at(made, 'args')?.entries === scope.entries;
  const isDictionary = document.language === 'python' && sets?.entries && !sets.isOpen && !read.classOf(sets);
  const hasOwnCallbacks = read.builtAs(document, /^(?!transformers\.).*Callback$/).length > 0;
  return isOwn && isDictionary && !hasOwnCallbacks ? [...(sets.entries?.keys() ?? [])] : undefined;
}

function scheduleOf(owner: ConfigNode, document: ConfigDocument): Schedule | undefined {
  const strategy = given(owner, 'eval_strategy', 'evaluation_strategy');
  const isByEpoch = strategy?.value === 'epoch';
  if (!strategy?.key || (!isByEpoch && strategy.value !== 'steps')) return undefined;
  const mayHoldMore = document.isPartial || owner.isOpen;
  const steps = numberOf(at(owner, 'max_steps'), UNSET.max_steps);
  const countsEpochs = steps !== undefined && steps <= 0;
  // `eval_steps` counts steps, or is a fraction of the run. It defaults to `logging_steps`.
  const written = given(owner, 'eval_steps', 'logging_steps');
  const interval = numberOf(written, defaultInterval(owner, document));

  const saves = (given(owner, 'save_strategy') ?? { value: UNSET.save_strategy }).value;
  const loads = (given(owner, 'load_best_model_at_end') ?? { value: false }).value;
  const savesEach =
    saves === strategy.value &&
    (isByEpoch || numberOf(at(owner, 'save_steps'), UNSET.save_steps) === interval);
  // It keeps the best checkpoint only if that evaluation was saved. With a metric it does so even if it won't load it.
  const keepsBest =
    saves !== 'best' && (loads === true || (savesEach && !!given(owner, 'metric_for_best_model')));
  // A delay counts epochs under one strategy, and steps under the other.
  const isDelayed = isByEpoch && numberOf(at(owner, 'eval_delay'), UNSET.eval_delay) !== 0;
  const toSteps = [
    ...(isByEpoch ? [strategy.key.name] : []),
    ...(keepsBest && saves === 'epoch' ? ['save_strategy'] : []),
  ];
  const common = {
    owner,
    setting: 'eval_steps',
    atStart: read.isOn(owner, 'eval_on_start') || UNSET.eval_on_start,
    saving: keepsBest
      ? { interval: 'save_steps', limit: given(owner, 'save_total_limit') ? undefined : 'save_total_limit' }
      : undefined,
    goesWith: [
      ...(saves === undefined || loads === undefined || isDelayed ? [null] : patiencesIn(owner, document)),
      ...toSteps.map((name) => ({ owner, name, value: 'steps' })),
    ],
  };
  if (isByEpoch) {
    const epochs = given(owner, 'num_train_epochs');
    const mayBeSetOtherwise = mayHoldMore || read.settingsNamed(document, OTHER_LENGTH).length > 0;
    const length = numberOf(epochs, mayBeSetOtherwise ? undefined : UNSET.num_train_epochs);
    if (!countsEpochs || owner.isOpen) return undefined;
    const paced = { ...common, node: strategy, interval: 1, isDefaultLength: !epochs };
    return { ...paced, length, unit: 'epoch', fractionOf: 'run' };
  }
  if (mayHoldMore && !given(owner, 'eval_steps')) return undefined;
  const paced = { ...common, node: written ?? strategy, interval };
  if (interval && interval < 1) return { ...paced, length: 1, unit: 'run', fractionOf: 'run' };
  return { ...paced, length: countsEpochs ? undefined : steps, unit: 'step' };
}

/** The default is the class's own, so a class of the user's has none that is known. */
function defaultInterval(scope: ConfigNode, { text, language }: ConfigDocument): number | undefined {
  const made = read.classOf(scope);
  if (made.startsWith('trl.')) return DEFAULTS.trl.logging_steps;
  const isPlainFile = !OF_TRL.test(text) && (language !== 'python' || text.includes('TrainingArguments('));
  return (made ? made.startsWith('transformers.') : isPlainFile) ? UNSET.logging_steps : undefined;
}

/** Null if something else may count evaluations. */
function patiencesIn(scope: ConfigNode, document: ConfigDocument): (Change | null)[] {
  const callbacks = read.builtAs(document, /EarlyStoppingCallback$/);
  const { early_stopping_patience: unset } = DEFAULTS.EarlyStoppingCallback;
  const patiences = [
    ...read
      .settingsNamed(document, PATIENCE)
      .map((node) => node.key && read.argument(node.key.owner, node.key.name, numberOf(node))),
    ...callbacks
      .filter((owner) => !given(owner, 'early_stopping_patience'))
      .map((owner) => read.argument(owner, 'early_stopping_patience', owner.isOpen ? undefined : unset)),
  ];
  const stopsOtherwise =
    read.builtAs(document, /stop|prun/i).length > callbacks.length ||
    (patiences.length === 0 &&
      read.settingsNamed(document, /early_?stop/).some(({ value }) => value !== false));
  const isUnsure =
    hasPlateau(scope) || hasThreshold(document) || scope.isOpen || read.hasUnreadCallbacks(document);
  return stopsOtherwise || isUnsure ? [null] : patiences.map((change) => change ?? null);
}
