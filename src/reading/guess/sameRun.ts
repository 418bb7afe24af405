/** What the names of keys, settings and files say about which logs are one run. `logs/assembly` asks; it parses none. */

import type { Run } from '../../logs/run';
import { isBareMetric } from '../lexicon/metrics';
import { mentionsSet } from '../lexicon/sets';
import { isStated } from '../reading';
import { isModelName } from './siblings';

const BOOKKEEPING =
  /(^|[^a-z])(epochs?|steps?|iter(ation)?s?|lr\d*|learning.rate|(run)?time(stamp)?|seconds?|tokens|flos|mem(ory)?)$|(^|\/)lr[^a-z]/i;

/** Counters, schedules and timings, which distinct runs share and one run's logs may not. */
export const isBookkeeping = (key: string): boolean => BOOKKEEPING.test(key);

/** Hugging Face's Trainer logs this when training ends. */
export const END_OF_TRAINING = /(^|\/)train_runtime$/;
/** The rest of what it sums up then. */
export const NOT_A_SCORE = /(runtime|_per_second|samples|flos)$|^train_loss$/;
/** These are logged once or seldom, so a later step does not show that the same run goes on. */
export const SELDOM_LOGGED = /test|best|final/i;

/** Such a key may be logged for each batch, on a count that starts again with each epoch. */
export const mayCountBatches = (key: string): boolean => /train|batch|grad/i.test(key) || isBareMetric(key);

/** Trainer writes `eval_loss` and `loss` in one log, `eval/loss` and `train/loss` in another. */
export const plainKey = (key: string): string =>
  key
    .toLowerCase()
    .replace(/^train\//, '')
    .replace(/[\s/_.-]+/g, '_');

/** TensorBoard and W&B get `eval/f1` where the Trainer's closing files have `eval_f1`. */
export const closingKey = (key: string): string =>
  key.replace(/^(eval|test)\//, '$1_').replace(/^train\/(?=test_|predict_)/, '');

export { countsEpochs } from '../names/checkpoints';

/** Settings that make another model, whatever it was scored on. */
export const OF_TRAINING =
  /seed$|^(lr|learning.rate|wd|weight.decay|dropout|alpha|fold|trial|method|algorithm|revision)$/i;
/** Settings in which two logs of one run may differ. */
export const PLACE_OR_TIME = /dir|path|name|output|folder|file|time|date|host|(^|[._])id$/i;
/** Those that a resume may change too. */
export const OF_THE_LAUNCH =
  /resume|ckpt|checkpoint|load|(max|num|n|total)[\w.]*(epoch|step|iter)|(^|\.)epochs$/i;

/** The folders in the path of the checkpoint that a run's settings say it resumed from. */
export function resumedFrom(hparams: Run['hparams']): string[] {
  return [...hparams].flatMap(([name, value]) =>
    typeof value === 'string' && /resume|ckpt_path/i.test(name) ? value.split(/[\\/]/).slice(0, -1) : [],
  );
}

/** What tools put in the name of each launch: a date, a time, Lightning's version, a scheduler's job number. */
const LAUNCH =
  /\d{4}-\d\d-\d\d|\d\d[-_:]\d\d[-_:]\d\d|[A-Z][a-z]{2}\d\d(?=_)|(?<=version_)\d+|(?<!seed[-_=]?|[\d.])\d{6,}/g;
const RESUMED = /[-_.](resumed?|restart(ed)?|cont(inued?|d)?|part)[-_]?\d*(?=$|[/.])/gi;

/** A run's path, without what tells one launch of its script from the next. */
export function withoutLaunch(path: string): string {
  const own = path.split('/').slice(-2).join('/');
  return path.slice(0, -own.length) + own.replace(LAUNCH, '').replace(RESUMED, '');
}

/** `latest-run` is a second name for a run, whether it is a link or a copy. */
export const isAlias = (file: string): boolean => /\/latest(-run)?\//.test(file);

/** Whether a file lies in a numbered folder below its run's, such as `checkpoint-500`. */
export const isInNumberedFolder = (file: string, runFolder: string): boolean =>
  file.lastIndexOf('/') !== runFolder.length && /\d/.test(file.slice(runFolder.length));

/** The same for all files of one evaluation, whose names a harness ends with its time. */
export const evaluationOf = (file: string): string => file.replace(/[^/]*_(?=\d{4}-\d\d-\d\dT[^/]*$)/, '');

/** In `predictions/mixup/val.csv`, one of the two names is a model's, if it is known as one or the sets recur under several. */
export function modelsAndSets(paths: readonly string[]): { model: string; set: string }[] | undefined {
  const names = paths.map((path) => path.split('/'));
  if (names.some(({ length }) => length !== 2)) return undefined;
  const [folders, files] = [0, 1].map((at) => [...new Set(names.map((each) => each[at]))]);
  const known = [folders, files].findIndex((side) => side.every(isModelName) && !side.some(mentionsSet));
  const areAllSets = [...folders, ...files].every(mentionsSet);
  if (known < 0 && (files.length === new Set(paths).size || areAllSets)) return undefined;
  const at = known < 0 ? Number(folders.some(mentionsSet) && !files.some(mentionsSet)) : known;
  return names.map((each) => ({ model: each[at], set: each[1 - at] }));
}

/** Where a table names its sets and metrics, and the columns that are left. */
export interface TableShape {
  fields: string;
  columns: ReadonlySet<string>;
}

export function shapeOf({
  reading = [],
  hints,
  series,
}: Pick<Run, 'reading' | 'hints' | 'series'>): TableShape {
  // The user's template says that the files it fits belong together.
  const template = reading.find((each) => each.place === 'path' && isStated(each))?.text;
  if (template !== undefined) return { fields: template, columns: new Set(['']) };
  const fields = reading.filter(({ meaning }) => meaning === 'set' || meaning === 'metric');
  const left = fields.some(({ meaning }) => meaning === 'set') ? 'metric' : 'set';
  const columnOf = (key: string): string => (fields.length > 0 && hints.keys?.get(key)?.[left]) || key;
  return {
    fields: fields.map(({ meaning, place, column }) => `${meaning} in ${column ?? place}`).join(),
    columns: new Set(series.keys.map(columnOf)),
  };
}

/** Tables with a column for each score must share most of them. Those with the same fields need only share one. */
export function isOneShape(a: TableShape, b: TableShape): boolean {
  const shared = [...a.columns].filter((column) => b.columns.has(column)).length;
  return a.fields === b.fields && shared > (a.fields ? 0 : Math.max(a.columns.size, b.columns.size) / 2);
}
