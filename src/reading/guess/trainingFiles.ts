/** What names say of the files that training leaves: which are logs, and which are weights. */

import { parentOf, fileName } from '../../logs/paths';
import type { RunPart } from '../../logs/format';
import type { SavedCheckpoint } from '../../logs/run';

const LOG_WORD =
  /log|metric|result|histor|progress|summar|scalar|score|trainer|tfevents|wandb|mlflow|eval|output|checkpoint|version|seed|sweep|(?<![a-z])(runs?|exp(eriment)?s?)(?![a-z])/i;
const SCORE =
  /(?<![a-z])(acc(uracy)?|top.?[15]|f1|au(ro)?c|bleu|rouge\w*|perplexity|ppl|m?iou|map\d\d|mcc|wer|nll|exact.match|cross.?entropy|imagenet\w*|mnli|ood|(train|val|valid|validation|eval|test)\w*.loss)(?![a-z])/i;

/** Such a file or folder is looked at even among thousands that are not. */
export const suggestsLogs = (path: string): boolean => LOG_WORD.test(fileName(path));

/** Whether its keys are those of machine learning. Profit and loss is no training loss, but a loss at each epoch is. */
export function showsTraining({ series, stepName }: RunPart): boolean {
  const isCounted = /epoch|step|iter/i.test(stepName ?? '');
  return series.keys.some((key) => SCORE.test(key) || (isCounted && /loss/i.test(key)));
}

const WEIGHTS =
  /\.(ckpt|pth?|pth\.tar|safetensors|keras|h5|hdf5|msgpack)$|model[^/]*\.bin$|^(model|checkpoint|ckpt)[^/]*\.pkl$/i;
/** What is saved beside the weights. */
const TRAINER_STATE = /optim|schedul|rng|scaler|training_args/i;
const STEP = /(?<![a-z])(?:(?:global_?)?step|iter(?:ation)?)[-_=]?(\d+)(?![a-z\d])/i;
const COUNT = /(?<![a-z])(?:checkpoint|ckpt)[-_=]?(\d+)(?![a-z\d])/i;
const EPOCH = /(?<![a-z])(?:epoch|ep)[-_=]?(\d+)(?![a-z\d])/i;
/** As in `model_3500.pt`, or with a score in `weights.07-0.53.h5`. After any other word, a number is more often a size. */
const BARE_COUNT = /^(?:(?:model|weights|net|snapshot)[-_.]?)?(\d+)(?:[-_][a-z_=]*\d+\.\d+)?\.[a-z.]+\d?$/i;
/** Folders that say only what kind of file they hold. */
const STOCK_FOLDER =
  /\/(logs?|\w+_logs|tb|tensorboard|version_\d+|checkpoints?|ckpts?|weights|(saved_)?models|snapshots)(?=\/|$)/gi;

function numbered(path: string, countPattern = COUNT): SavedCheckpoint | undefined {
  const [step, epoch, count] = [STEP, EPOCH, countPattern].map((pattern) => {
    const digits = pattern.exec(fileName(path))?.[1];
    return digits === undefined ? undefined : Number(digits);
  });
  if ((step ?? epoch) !== undefined) return { path, step: step ?? count, epoch };
  return count === undefined ? undefined : { path, count };
}

/** The checkpoint that a file of weights is, or lies in, going by their names. The file is never opened. */
export function checkpointAt(path: string): SavedCheckpoint | undefined {
  const name = fileName(path);
  if (!WEIGHTS.test(name) || TRAINER_STATE.test(name)) return undefined;
  const found = numbered(path) ?? numbered(parentOf(path)) ?? numbered(path, BARE_COUNT);
  return found ?? (name === 'model.pkl' ? { path } : undefined);
}

/** The same for `logs/run1` and `checkpoints/run1`. */
export const homeOf = (folder: string): string => `home ${folder.replace(STOCK_FOLDER, '')}`;
