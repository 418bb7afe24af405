import { parseKey } from '../../reading/keys/parseKey';
import { sureMetricIn } from '../../reading/keys/pickedKeys';
import type { Change } from '../fixes';
import { at, given, numberOf, textOf, type ConfigDocument, type ConfigNode } from '../syntax/node';
import * as read from './settings';
import { DEFAULTS, type Picker, type Schedule, type Training } from './training';

const CALLBACK = /^((pytorch_)?lightning\.([\w.]+\.)?)?(ModelCheckpoint|EarlyStopping|ReduceLROnPlateau)$/;
/** The keys of Hydra groups and of the command line's own callbacks, under which the class is named elsewhere. */
const CALLBACK_KEY = /^(model_checkpoint|early_stopping)$/;
const THRESHOLDS = ['stopping_threshold', 'divergence_threshold'];
const AT_EPOCH_ENDS =
  'Set save_on_train_epoch_end on each ModelCheckpoint and check_on_train_epoch_end on each EarlyStopping, or they follow every evaluation.';

/**
 * In a Lightning CLI file (`class_path`), a Hydra one (`_target_`) or a script. Follows lightning 2.6:
 * callbacks/model_checkpoint.py, early_stopping.py, trainer.py, logger_connector/result.py.
 */
export function lightning(document: ConfigDocument): Training {
  const trainer = at(document.root, 'trainer') ?? at(document.root, 'fit.trainer');
  const pickers = document.nodes.flatMap((scope) => (at(scope, 'monitor') ? monitorIn(scope, document) : []));
  if (!trainer) return { pickers };
  return { pickers, ...runsOf(trainer, document), schedule: scheduleOf(trainer, document) };
}

/** A logger of files writes to `save_dir/name`. A tracker's `name` is that of the run. */
function runsOf(trainer: ConfigNode, document: ConfigDocument): Training {
  const ofFiles = read.builtAs(document, /(CSV|TensorBoard)Logger$/);
  const folders = ofFiles.map((logger) => {
    const [folder = '{save_dir}'] = read.templatesAt(logger, 'save_dir');
    const [label] = read.templatesAt(logger, 'version');
    const { value, template = '{name}' }: Partial<ConfigNode> = at(logger, 'name') ?? {
      value: DEFAULTS.Logger.name,
    };
    const [named, number] = [value === undefined ? template : value, numberOf(at(logger, 'version'))];
    return [folder, named, number === undefined ? label : `version_${number}`].filter(Boolean).join('/');
  });
  const others = [at(trainer, 'logger'), ...read.builtAs(document, /Logger$/)].filter(
    (logger) => !ofFiles.some(({ entries }) => entries === logger?.entries),
  );
  const roots = others.flatMap((logger) => read.templatesAt(logger, 'save_dir'));
  return {
    folders: folders.length > 0 ? folders : [...roots, ...read.templatesAt(trainer, 'default_root_dir')],
    runNames: others.flatMap((logger) => read.textsAt(logger, 'run_name', 'name').slice(0, 1)),
  };
}

function monitorIn(scope: ConfigNode, document: ConfigDocument): Picker[] {
  const [name, className] = [textOf(at(scope, 'monitor')) ?? '', read.classOf(scope)];
  const kind = className || ((scope.key?.name === 'init_args' ? scope.key.owner : scope).key?.name ?? '');
  const isLightning = className ? CALLBACK.test(className) : CALLBACK_KEY.test(kind);
  const hasMode = /^(min|max|auto)$/.test(textOf(at(scope, 'mode')) ?? '');
  const hasItsSettings = hasMode || at(scope, 'save_top_k') || at(scope, 'patience');
  // Completion tries the place with a question mark.
  const isScore = name === '?' || /^val(id)?[_/.]/i.test(name) || sureMetricIn(name) !== undefined;
  // Monitoring of servers has a `monitor`, a `mode` and a `patience` too.
  const isOthers =
    /\.(EarlyStopping|ModelCheckpoint|ReduceLROnPlateau)$/.test(kind) ||
    (hasItsSettings && (isScore || read.setsUpTraining(document)));
  if (!(isLightning || isOthers) || numberOf(at(scope, 'save_top_k')) === 0) return [];
  return read.pickerAt(scope, 'monitor', {
    ...(/plateau|schedul/i.test(kind) && { purpose: 'decides when to lower the learning rate' }),
    ...(/stop/i.test(kind) && { purpose: 'decides when to stop' }),
    // A value that is logged at both steps and epochs gets a suffix in the logs, and answers to either name.
    keys: ['', '_epoch', '_step'].map((suffix) => name.replace(/(\/dataloader_idx_\d+)?$/, `${suffix}$1`)),
    mayBeUnlogged: !isLightning || name === 'step' || name === 'epoch',
    loggedByScript: loggedByScript(document, name),
    direction: { owner: scope, setting: 'mode', higher: 'max', lower: 'min' },
    byDefault: CALLBACK.test(className) && !document.isPartial && !scope.isOpen ? () => 'lower' : undefined,
    goesWith: (metric) => withMonitor(scope, name, metric),
  });
}

/** A file name may hold the metric, and a threshold is in its units. */
function withMonitor(owner: ConfigNode, old: string, name: string): (Change | null)[] {
  const hasBounds = [...THRESHOLDS, 'min_delta'].some(
    (each) => given(owner, each) && at(owner, each)?.value !== 0,
  );
  if (hasBounds && parseKey(name).metric !== parseKey(old).metric) return [null];
  const template = textOf(at(owner, 'filename'));
  if (!old || template === undefined) return given(owner, 'filename') ? [null] : [];
  const renamed = template.replace(/\{([^:}]+)/g, (field, key) => (key === old ? `{${name}` : field));
  if (renamed === template) return [];
  // Lightning writes the name into the path, where a slash makes a folder.
  if (name.includes('/') && !old.includes('/') && at(owner, 'auto_insert_metric_name')?.value !== false)
    return [null];
  // As in `ood_acc={ood/acc:.2f}`, where the label would name the wrong score.
  const [before, after] = [old, name].map((each) => each.replaceAll('/', '_'));
  const value = renamed.replace(/(?<=^|\})[^{]+/g, (label) => label.replaceAll(before, () => after));
  return [{ owner, name: 'filename', value }];
}

/** Several loaders add `/dataloader_idx_N` to a name, unless it opts out or `watched` shows that they do not. */
function loggedByScript(document: ConfigDocument, watched: string): string[] {
  const logged = read.builtAs(document, /^local\.self\.log(_dict)?$/).flatMap((call) => {
    const isBare = at(call, 'add_dataloader_idx')?.value === false;
    const names = [...read.textsAt(call, 'name'), ...(at(call, 'name')?.entries?.keys() ?? [])];
    return names.map((name) => ({ name, isBare }));
  });
  const isWatchedBare = logged.some(({ name, isBare }) => name === watched && !isBare);
  const hasOneLoader = isWatchedBare || !document.text.includes('dataloader_idx');
  return logged.flatMap(({ name, isBare }) => (isBare || hasOneLoader ? name : []));
}

function scheduleOf(owner: ConfigNode, document: ConfigDocument): Schedule | undefined {
  const [within, epochs] = [given(owner, 'val_check_interval'), at(owner, 'max_epochs')];
  const share = numberOf(within, DEFAULTS.Trainer.val_check_interval);
  const gap = numberOf(at(owner, 'check_val_every_n_epoch'), DEFAULTS.Trainer.check_val_every_n_epoch);
  const isUnknown = owner.isOpen || (document.isPartial && !within);
  if (!share || isUnknown || at(owner, 'limit_val_batches')?.value === 0) return undefined;
  // The interval counts batches, so it is a number of steps only without accumulation.
  if (share > 1 && numberOf(at(owner, 'accumulate_grad_batches'), 1) !== 1) return undefined;
  const common = { owner, setting: 'val_check_interval', goesWith: patiencesIn(document) };
  if (share > 1)
    return { ...common, interval: share, length: numberOf(at(owner, 'max_steps')), unit: 'step' };
  // The integer 1 means every batch, and the float 1.0 every epoch; only the spelling tells them apart.
  const isEveryBatch =
    within?.value === 1 && (within.isReference || within.span.end - within.span.start === 1);
  if (!gap || isEveryBatch || (gap > 1 && share !== 1)) return undefined;
  const byEpochs = { ...common, length: numberOf(epochs), unit: 'epoch' } as const;
  if (gap > 1) return { ...byEpochs, setting: 'check_val_every_n_epoch', interval: gap };
  return {
    ...byEpochs,
    interval: 1 / Math.floor(1 / share),
    node: within ?? epochs,
    fractionOf: 'epoch',
    goesWith: heldAtEpochEnds(owner, document, share),
    caution: share === 1 ? AT_EPOCH_ENDS : undefined,
  };
}

/** The callbacks that stop and that save. Null if there may be others. */
function callbacksIn(document: ConfigDocument): { stoppers: ConfigNode[]; savers: ConfigNode[] } | null {
  const named = (kind: RegExp, key: RegExp): ConfigNode[] => [
    ...read.builtAs(document, kind),
    ...read.settingsNamed(document, key).filter((node) => node.entries && !read.classOf(node)),
  ];
  const stoppers = named(/stop|prun/i, /^early_stopping$/);
  const savers = named(/checkpoint/i, /^model_checkpoint$/);
  // Code may build a callback from plain settings, and would pass a new one over.
  const isLoose = ({ key }: ConfigNode): boolean =>
    !stoppers.some(({ entries }) => entries === key?.owner.entries) &&
    !/plateau|schedul/i.test(`${read.classOf(key?.owner)} ${key?.owner.key?.name} ${key?.name}`);
  const isKnown = [...stoppers, ...savers].every((node) => !node.isOpen && CALLBACK.test(read.classOf(node)));
  const hasOthers =
    read.settingsNamed(document, /patience$/).some(isLoose) || read.hasUnreadCallbacks(document);
  return isKnown && !hasOthers ? { stoppers, savers } : null;
}

const followsEvaluations = (saver: ConfigNode): boolean =>
  !given(saver, 'every_n_train_steps', 'train_time_interval') && !read.isOn(saver, 'save_on_train_epoch_end');

/**
 * Callbacks that act once an epoch are held there. Stretching their patience would not do: an interval is rounded
 * down to whole batches, so evaluations come more often than it says, and the last misses the end of training.
 */
function heldAtEpochEnds(trainer: ConfigNode, document: ConfigDocument, share: number): (Change | null)[] {
  const callbacks = callbacksIn(document);
  // A stream has no length to take a fraction of.
  if (!callbacks || /streaming|iterable|webdataset/i.test(document.text)) return [null];
  // With none listed, Lightning adds one that saves the latest evaluation.
  if (callbacks.savers.length === 0 && at(trainer, 'enable_checkpointing')?.value !== false) return [null];
  const held = [
    ...callbacks.savers
      .filter(followsEvaluations)
      .map((each) => read.argument(each, 'save_on_train_epoch_end', true)),
    ...callbacks.stoppers.map((each) => read.argument(each, 'check_on_train_epoch_end', true)),
  ];
  return share === 1 || held.length === 0 ? held : [null];
}

/** For an interval of whole steps or epochs. */
function patiencesIn(document: ConfigDocument): (Change | null)[] {
  const callbacks = callbacksIn(document);
  // Only code says how often a scheduler looks at its metric.
  if (!callbacks || read.builtAs(document, /Plateau/).length > 0) return [null];
  // Several checkpoints of one epoch would share a name, or fill the disk.
  const kept = callbacks.savers
    .filter(followsEvaluations)
    .map((saver) => numberOf(at(saver, 'save_top_k'), 1));
  if (kept.some((most) => most !== 0 && most !== 1)) return [null];
  return callbacks.stoppers
    .filter((stopper) => !read.isOn(stopper, 'check_on_train_epoch_end'))
    .map((stopper) => {
      const patience = numberOf(at(stopper, 'patience'), DEFAULTS.EarlyStopping.patience);
      return given(stopper, ...THRESHOLDS) ? null : read.argument(stopper, 'patience', patience);
    });
}
