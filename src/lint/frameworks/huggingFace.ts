import { count } from '../../text/phrases';
import { at, flagOf, isUnset, numberOf, textOf, type ConfigDocument, type ConfigNode } from '../syntax/node';
import type { Framework, Naming, Pick, Schedule } from './framework';
import { isComposed, mappingsWith } from './reading';
import { atIntervals } from './schedules';

/** The Trainer adds `eval_` to a name that lacks it, and its loggers rewrite that as `eval/`. */
const TRAINER_NAMING: Naming = {
  loggedAs: (name) => ['eval_', 'eval/'].map((prefix) => prefix + name.replace(/^eval_/, '')),
  settingFor: (key) => (/^eval[_/]./.test(key) ? `eval_${key.slice('eval_'.length)}` : null),
};

/** A fraction of the run that gives 100 checkpoints, and that round fractions are multiples of. */
const HUNDREDTH = 0.01;

function trainerPicks(scope: ConfigNode, document: ConfigDocument): Pick[] {
  const [metric, keepsBest] = [at(scope, 'metric_for_best_model'), at(scope, 'load_best_model_at_end')];
  const byDefault = isUnset(metric) && flagOf(keepsBest) === true && !isComposed(document);
  const node = byDefault ? keepsBest : metric;
  if (!node) return [];
  return [
    {
      owner: scope,
      setting: 'metric_for_best_model',
      name: byDefault ? 'loss' : textOf(metric),
      node,
      purpose: 'picks the best checkpoint',
      naming: TRAINER_NAMING,
      direction: {
        owner: scope,
        setting: 'greater_is_better',
        values: { higher: true, lower: false },
        byDefault: isComposed(document) ? undefined : (name) => (name.endsWith('loss') ? 'lower' : 'higher'),
      },
    },
  ];
}

/** `eval_steps` counts steps, or is a fraction of the run. To keep the best model, `save_steps` must be a multiple. */
export function stepSchedule(
  scope: ConfigNode,
  loggedSteps: number | undefined,
  extra: number,
): Schedule | undefined {
  const node = isUnset(at(scope, 'eval_steps')) ? at(scope, 'logging_steps') : at(scope, 'eval_steps');
  const [interval, maxSteps] = [numberOf(node), at(scope, 'max_steps')];
  if (!node || !interval || interval < 0) return undefined;
  const saves = flagOf(at(scope, 'load_best_model_at_end'))
    ? (numberOf(at(scope, 'save_steps')) ?? interval)
    : 0;
  if (interval >= 1) {
    const countsEpochs = isUnset(maxSteps) || Number(numberOf(maxSteps)) <= 0;
    const total = countsEpochs ? loggedSteps : numberOf(maxSteps);
    const divides = Number.isInteger(saves) ? saves : interval;
    return atIntervals({
      owner: scope,
      setting: 'eval_steps',
      node,
      interval,
      total,
      unit: 'step',
      extra,
      divides,
    });
  }
  const fits = Number.isInteger(Number((saves / HUNDREDTH).toFixed(6)));
  return {
    node,
    checkpoints: Math.ceil(1 / interval) + extra,
    pace: `every ${interval} of the run`,
    remedy: byHundredths(
      fits ? [{ owner: scope, name: 'eval_steps', value: HUNDREDTH, after: node }] : undefined,
    ),
  };
}

function byHundredths(changes: Schedule['remedy']['changes']): Schedule['remedy'] {
  return { pace: `every ${HUNDREDTH} of the run`, checkpoints: 1 / HUNDREDTH, changes };
}

function trainerSchedule(scope: ConfigNode, loggedSteps: number | undefined): Schedule | undefined {
  const node = at(scope, 'eval_strategy') ?? at(scope, 'evaluation_strategy');
  const extra = Number(flagOf(at(scope, 'eval_on_start')) ?? false);
  if (textOf(node) === 'steps') return stepSchedule(scope, loggedSteps, extra);
  const [epochs, maxSteps] = [numberOf(at(scope, 'num_train_epochs')), at(scope, 'max_steps')];
  const countsEpochs = isUnset(maxSteps) || Number(numberOf(maxSteps)) <= 0;
  if (!node?.key || textOf(node) !== 'epoch' || !epochs || epochs < 0 || !countsEpochs) return undefined;
  const changes = [
    { owner: scope, name: node.key.name, value: 'steps' },
    { owner: scope, name: 'eval_steps', value: HUNDREDTH, after: node },
  ];
  // To keep the best model the Trainer must save by steps too, and how often is the user's choice.
  const isTied = flagOf(at(scope, 'load_best_model_at_end')) === true;
  return {
    node,
    checkpoints: Math.ceil(epochs) + extra,
    pace: `once an epoch for ${count(epochs, 'epoch')}`,
    remedy: byHundredths(isTied ? undefined : changes),
  };
}

export const HUGGING_FACE: Framework = {
  name: 'Hugging Face Trainer',
  source:
    'transformers 5.17: training_args.py, trainer.py, trainer_callback.py, integrations/integration_utils.py',
  scopes: mappingsWith(
    'metric_for_best_model',
    'load_best_model_at_end',
    'eval_strategy',
    'evaluation_strategy',
  ),
  outputFolders: ['output_dir', 'logging_dir'],
  runNames: ['run_name'],
  picks: trainerPicks,
  schedule: trainerSchedule,
};
