import { at, isUnset, numberOf, textOf, type ConfigDocument, type ConfigNode } from '../syntax/node';
import type { Framework, Naming, Pick, Schedule } from './framework';
import { FREE_NAMING, isComposed, mappingsWith } from './reading';
import { atIntervals, withinEpochs } from './schedules';

/** A value that is logged at both steps and epochs gets a suffix in the logs, and answers to either name. */
const LIGHTNING_NAMING: Naming = {
  loggedAs: (name) =>
    ['', '_epoch', '_step'].map((suffix) => name.replace(/(\/dataloader_idx_\d+)?$/, `${suffix}$1`)),
  settingFor: (key) => key,
  mayBeUnlogged: (name) => name === 'step' || name === 'epoch',
};

const LIGHTNING_CLASS =
  /^((pytorch_)?lightning\.[\w.]+\.)?(ModelCheckpoint|EarlyStopping|ReduceLROnPlateau)$/;
/** The keys of Hydra groups and of the command line's own callbacks, under which the class is named elsewhere. */
const LIGHTNING_KEY = /^(model_checkpoint|early_stopping)$/;

function monitorPicks(scope: ConfigNode, document: ConfigDocument): Pick[] {
  const node = at(scope, 'monitor');
  const holder = scope.key?.name === 'init_args' ? scope.key.owner : scope;
  const className = textOf(at(holder, 'class_path') ?? at(holder, '_target_'));
  const isLightning = className !== undefined && LIGHTNING_CLASS.test(className);
  const keyName = holder.key?.name ?? '';
  if (!node || !(isLightning || /^(min|max)$/.test(textOf(at(scope, 'mode')) ?? ''))) return [];
  if (numberOf(at(scope, 'save_top_k')) === 0) return [];
  const kind = className ?? keyName;
  return [
    {
      owner: scope,
      setting: 'monitor',
      name: textOf(node),
      node,
      purpose: /stop/i.test(kind)
        ? 'decides when to stop'
        : /plateau|schedul/i.test(kind)
          ? 'decides when to lower the learning rate'
          : 'picks the best checkpoint',
      naming: isLightning || (!className && LIGHTNING_KEY.test(keyName)) ? LIGHTNING_NAMING : FREE_NAMING,
      direction: {
        owner: scope,
        setting: 'mode',
        values: { higher: 'max', lower: 'min' },
        byDefault: isLightning && !isComposed(document) ? () => 'lower' : undefined,
      },
    },
  ];
}

/** Fractions of an epoch that a decimal writes exactly. */
const TIMES_AN_EPOCH = [2, 4, 5, 10, 20, 25, 50, 100];

function trainerSchedule(owner: ConfigNode): Schedule | undefined {
  const [within, between] = [at(owner, 'val_check_interval'), at(owner, 'check_val_every_n_epoch')];
  const [epochs, steps] = [at(owner, 'max_epochs'), numberOf(at(owner, 'max_steps'))];
  const [share, gap] = [isUnset(within) ? 1 : numberOf(within), isUnset(between) ? 1 : numberOf(between)];
  const total = numberOf(epochs);
  if (share !== undefined && share > 1) {
    // The interval counts batches, so it is a number of steps only without accumulation.
    const accumulation = at(owner, 'accumulate_grad_batches');
    if (!isUnset(accumulation) && numberOf(accumulation) !== 1) return undefined;
    return atIntervals({ owner, setting: 'val_check_interval', interval: share, total: steps, unit: 'step' });
  }
  // The integer 1 means every batch, and the float 1.0 every epoch; only the spelling tells them apart.
  const isEveryBatch = within?.value === 1 && within.span.end - within.span.start === 1;
  if (!epochs || !total || !share || !gap || isEveryBatch) return undefined;
  if (gap > 1) {
    const setting = 'check_val_every_n_epoch';
    return share === 1 ? atIntervals({ owner, setting, interval: gap, total, unit: 'epoch' }) : undefined;
  }
  const node = within && !isUnset(within) ? within : epochs;
  return withinEpochs(node, { times: Math.floor(1 / share), epochs: total }, (wanted) => {
    const times = TIMES_AN_EPOCH.find((each) => each >= wanted) ?? wanted;
    return { times, changes: [{ owner, name: 'val_check_interval', value: 1 / times, after: node }] };
  });
}

const source =
  'lightning 2.6: callbacks/model_checkpoint.py, early_stopping.py, trainer.py, logger_connector/result.py';

/** In a Lightning CLI file (`class_path`) or a Hydra one (`_target_`). */
export const LIGHTNING_CALLBACKS: Framework = {
  name: 'Lightning',
  source,
  scopes: mappingsWith('monitor'),
  picks: monitorPicks,
};

export const LIGHTNING_TRAINER: Framework = {
  name: 'Lightning',
  source,
  scopes: ({ root }) =>
    [root, at(root, 'fit')].flatMap((scope) => (scope && at(scope, 'trainer') ? [scope] : [])),
  outputFolders: ['trainer.logger.init_args.save_dir', 'trainer.logger.save_dir', 'trainer.default_root_dir'],
  runNames: ['trainer.logger.init_args.name'],
  identity: ['model.class_path', 'data.class_path', 'model._target_', 'data._target_'],
  schedule: (scope) => trainerSchedule(at(scope, 'trainer') ?? scope),
};
