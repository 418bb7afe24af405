/** What a file holds and how its path is built, as far as that bears on the fields in the path. */

import { bucketsOf } from '../../buckets';
import { parentOf, resolveFolder, fileName, fileStem, runNameOfFile } from '../../logs/paths';
import type { LogContent } from '../../logs/format';
import { firstStep, lastStep } from '../../logs/seriesTable';
import type { Slot } from '../template';
import { parseKey } from '../keys/parseKey';
import * as words from '../lexicon/columns';
import { NUMBERED_RUN } from '../lexicon/runs';
import { isBareMetric, isOnlyNumbered, namesMetric } from '../lexicon/metrics';
import { mentionsSet, VALIDATION_SPLIT } from '../lexicon/sets';
import { headsSets, isSetName, isTask, nameSeveralSets } from './siblings';

const COUNT = String.raw`(?:^|[-_.])(${words.COUNT_WORD})[-_=]?(\d+)`;
const COUNT_IN_FILE = new RegExp(`${COUNT}(?=$|[-_])`, 'i');
const COUNT_IN_FOLDER = new RegExp(`${COUNT}$`, 'i');
/** In `lr0.1_epoch20` and `vit_warmup_step500` the count is a setting of a separate training. */
const IS_SETTING =
  /(?<!^|^(model|ckpt|checkpoint|eval|results?))[-_.]epoch[-_=]?\d+$|(warmup|max|num|accum|decay|time)[-_.](step|iter)/i;

/** What a file holds, as far as that bears on its path. */
export interface Outline {
  file: string;
  /** Where the folder of its run ends in `file`. */
  folderEnd: number;
  /** Only files of one kind can be one run. */
  kind: string;
  /** Its scores, if none of them names a set. */
  metrics: string[];
  /** Its rows name their models. */
  isTable: boolean;
  /** Its name is that of its run, or of a split. */
  isNamed: boolean;
  isOneEvaluation: boolean;
  mayBeCheckpoint: boolean;
  mayTrain: boolean;
  /** It has a validation and a test score, so its model was trained wherever its path says. */
  hasSplits: boolean;
  /** Its reader has already made its folder a set, as TensorBoard's does with `val/`. */
  isPlaced: boolean;
  /** Its rows were read as the scores on the one set that its name gives. */
  namesItsSet: boolean;
  /** The one set that its keys name. */
  setInKeys?: string;
  /** The number in the path of a table such as `results_run2.csv`. */
  repeat?: Slot;
  /** The names in a table's rows. */
  rows: string[];
  /** The set that it says it is about, as `"task": "harbor"` does. */
  ownSet?: string;
}

/** A folder's name or the file's, and where it starts in the path. */
export interface Segment {
  text: string;
  start: number;
  isFolder: boolean;
  /** A checkpoint's word and number. */
  count: RegExpExecArray | null;
}

export function segmentsOf(file: string, mayCount: boolean): Segment[] {
  let start = 0;
  const names = [...file.split('/').slice(0, -1), fileStem(file)];
  return names.map((text, at) => {
    const isFolder = at < names.length - 1;
    // As in `checkpoint-500/hans/results.json`.
    const counts = mayCount && at >= names.length - 3 && !(isFolder && IS_SETTING.test(text));
    const count = counts ? (isFolder ? COUNT_IN_FOLDER : COUNT_IN_FILE).exec(text) : null;
    return { text, start: (start += text.length + 1) - text.length - 1, isFolder, count };
  });
}

/** Of like files, those whose rows mostly come in over `most` of them. A model may be missing here and there. */
export function ofTheSameRows<File>(
  files: readonly File[],
  outline: (file: File) => Outline,
  most = files.length / 2,
): File[] {
  const uses = bucketsOf(
    files.flatMap((file) => outline(file).rows),
    String,
  );
  const isUsual = (row: string): boolean => (uses.get(row) ?? []).length > most;
  return files.filter((file) => 2 * outline(file).rows.filter(isUsual).length > outline(file).rows.length);
}

function repeatIn(file: string): Slot | undefined {
  const found = NUMBERED_RUN.exec(file);
  return found ? { name: 'seed', start: found.index, end: found.index + found[0].length } : undefined;
}

export const namesCheckpoint = (file: string): boolean => segmentsOf(file, true).some(({ count }) => count);

export const isScore = (key: string): boolean =>
  namesMetric(key) || /score/i.test(key) || words.OUTCOME.test(key);

/** `val_acc` and `test_acc`: a model was trained, picked and tested on the one data set. */
const hasBothSplits = (keys: readonly string[]): boolean =>
  keys.some((key) => VALIDATION_SPLIT.test(key)) && keys.some((key) => /^test/i.test(key));

/** The keys that are scores, each with its metric. Where none is known to be, all are. */
export function scoresAmong(keys: readonly string[]): Map<string, string> {
  const scores = keys.some(isScore) ? keys.filter(isScore) : keys;
  // Beside `accuracy`, `by_subject/anatomy/accuracy` is a part of the set and no metric.
  const wholes = scores.filter((key) => !(key.includes('/') && scores.includes(key.replace(/.*\//, ''))));
  const keepsSplit = hasBothSplits(wholes);
  return new Map(wholes.map((key) => [key, keepsSplit ? key : key.replace(words.TRAINERS_PREFIX, '')]));
}

/** A table may add such columns as `top1_diff`. */
export const areMostlyBare = (keys: readonly string[]): boolean =>
  2 * keys.filter(isBareMetric).length > keys.length;

/** The keys that are scores, if their set is named nowhere in them. */
export function bareMetrics(keys: readonly string[], isOneEvaluation: boolean): string[] {
  const metrics = keys.filter((key) => isScore(key) && !isOnlyNumbered(key, keys));
  const isOfSplit = (key: string): boolean => parseKey(key).name.words.length === 0;
  if (isOneEvaluation && hasBothSplits(metrics) && metrics.every(isOfSplit)) return metrics;
  return nameSeveralSets(metrics) ||
    metrics.some((key) => mentionsSet(isOneEvaluation ? key.replace(words.TRAINERS_PREFIX, '') : key))
    ? []
    : metrics;
}

export function outlineOf(file: string, { parts, format, reading }: LogContent): Outline | undefined {
  const [part] = parts;
  // A tracker's folders are hashes, and MLflow has thousands of them.
  if (!part || part.label) return undefined;
  const { series, stepName, name, hints } = part;
  const stem = fileStem(file);
  const namesItsRun = (name ?? stem) !== stem;
  const isTable = stepName === null && reading !== undefined && (part.rows !== undefined || namesItsRun);
  const prefix = `${fileName(parentOf(file))}/`;
  const isPlaced = part.folder === '..' && series.keys.every((key) => key.startsWith(prefix));
  const isOneEvaluation = isTable || (firstStep(series) === lastStep(series) && !hints?.finished);
  // `{"humaneval": {"pass@1": 0.3}}` in `humaneval.json` names its set twice.
  const heads = new Set(series.keys.filter(isScore).map((key) => key.slice(0, key.indexOf('/') + 1)));
  const [head = ''] = heads;
  const keysNameSet = isOneEvaluation && heads.size === 1 && isSetName(head.slice(0, -1));
  const skipped = isPlaced ? prefix : keysNameSet ? head : '';
  const keys = skipped ? series.keys.map((key) => key.replace(skipped, '')) : series.keys;
  const hasSets = [...(hints?.keys?.values() ?? [])].some(({ set, role }) => set ?? role);
  // Stable-Baselines' `eval/` and `rollout/` are both on the task that its path names.
  const isOfTask =
    !isOneEvaluation &&
    file.split('/').slice(-5).some(isTask) &&
    keys.some((key) => /^(eval|rollout)\/.*rew/.test(key));
  const metrics = hasSets ? [] : isOfTask ? keys.filter(isScore) : bareMetrics(keys, isOneEvaluation);
  const mayBeCheckpoint =
    stepName === null && !isTable && reading !== undefined && !part.folder && namesCheckpoint(file);
  const mayHaveSet = metrics.length > 0 && (!isTable || areMostlyBare(metrics));
  const repeat =
    part.rows && !reading?.some(({ meaning }) => meaning === 'seed') ? repeatIn(file) : undefined;
  if (!mayHaveSet && !mayBeCheckpoint && !repeat) return undefined;
  return {
    file,
    folderEnd: (isPlaced ? parentOf(file) : resolveFolder(parentOf(file), part.folder ?? '')).length,
    kind: isTable ? 'table' : `${format}\0${stepName}`,
    metrics: mayHaveSet ? metrics : [],
    repeat,
    isTable,
    isNamed:
      (isTable || namesItsRun ? runNameOfFile(file) : name) !== undefined ||
      /(?<![a-z])(train|val|test|ood)(?!er)/i.test(stem),
    isOneEvaluation,
    mayBeCheckpoint,
    mayTrain: !isOneEvaluation && series.keys.some((key) => /loss|^lr$|learning.rate/i.test(key)),
    hasSplits: hasBothSplits(metrics),
    isPlaced,
    rows: isTable ? [...new Set((part.rows?.names ?? parts).map(({ name = '' }) => name))] : [''],
    namesItsSet: format === 'results-table',
    setInKeys: keysNameSet ? head.slice(0, -1) : undefined,
    ownSet: [...part.hparams].find(([setting]) => headsSets(setting))?.[1].toString(),
  };
}
