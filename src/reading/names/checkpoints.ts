/** What names say of checkpoints: which one was kept, where each lies on disk, and which models may be some. */

import { bucketsOf } from '../../buckets';
import type { Run, SavedCheckpoint } from '../../logs/run';
import { seriesOf } from '../../logs/seriesTable';
import { settingNamed } from '../lexicon/settings';
import type { Suggestion } from '../reading';
import { lastPartOf, type Hparams, type Named } from './runName';

/** The Trainer's folder, which holds a copy of the log even where the weights have an unknown name. */
const TRAINER_FOLDER = /^.*\/checkpoint-(\d+)(?=\/trainer_state\.json$)/;
const EPOCH_KEY = /^(train(er)?[/_.])?epoch$/i;
const KERAS_FILE = /\.(keras|h5|hdf5)$/i;
const NUMBERED = /^(.*?)(\d+)(\/[^\d/]*)?$/;
const REPEATS = /(seed|run|trial|fold|version|job|size|samples?|shots?)[-_=]?$/i;
const FEWEST_NUMBERED = 8;

export const countsEpochs = ({ stepName }: Pick<Run, 'stepName'>): boolean =>
  /epoch|round/i.test(stepName ?? '');

/** The settings that say which key picks the checkpoint to keep, each with that key if it is one of these. */
export function pickingSettings(
  hparams: Hparams,
  keys: readonly string[],
): { name: string; key?: string; isIdle: boolean }[] {
  return [...hparams.keys()].flatMap((name) => {
    if (!settingNamed(name).picksCheckpoint) return [];
    const beside = (other: string): unknown => hparams.get(name.replace(/[^./]+$/, other));
    // Without either of these the Trainer tracks the metric, but ends with the last checkpoint.
    const endsLast = beside('load_best_model_at_end') === false && beside('save_strategy') !== 'best';
    // The Trainer adds "eval_", and its loggers "eval/".
    const stated = String(hparams.get(name));
    const bare = stated.replace(/^eval[_/]/, '');
    const key = [`eval_${bare}`, `eval/${bare}`, stated].find((spelling) => keys.includes(spelling));
    return { name, key, isIdle: endsLast || beside('save_top_k') === 0 };
  });
}

/** Where a run's checkpoints are on disk, by their logged step. `steps` are those that were scored. */
export function savedPaths(
  run: Omit<Run, 'id' | 'idParts'>,
  steps: Float64Array,
  isGrowing: boolean,
): Map<number, string> {
  const { files, saved = [], format } = run;
  const epochs = saved.flatMap(({ epoch }) => epoch ?? []);
  const counts = saved.flatMap(({ count }) => count ?? []);
  const byEpoch = stepsByEpoch(run, steps, epochs, isGrowing);
  const byCount = stepsByCount(steps, counts, stepsByEpoch(run, steps, counts, isGrowing));
  const stepsOf = ({ step, epoch, count }: SavedCheckpoint): (number | undefined)[] => {
    if (count !== undefined) return [byCount.get(count)];
    // DomainBed writes model.pkl when it ends.
    if (epoch === undefined) return [step ?? (format === 'domainbed' ? steps.at(-1) : undefined)];
    // Lightning names a checkpoint for the steps that are done, and logs its scores at the last of them.
    return step === undefined || countsEpochs(run) ? [byEpoch.get(epoch)] : [step, step - 1];
  };

  const paths = new Map<number, string>();
  for (const [folder, step] of files.map((file) => TRAINER_FOLDER.exec(file) ?? []))
    if (folder) paths.set(Number(step), folder);
  for (const checkpoint of saved)
    for (const step of stepsOf(checkpoint))
      if (step !== undefined && !paths.has(step)) paths.set(step, checkpoint.path);
  return paths;
}

/** The last scored step of each epoch, by the number that a file's name gives that epoch. */
function stepsByEpoch(
  run: Omit<Run, 'id' | 'idParts'>,
  steps: Float64Array,
  named: readonly number[],
  isGrowing: boolean,
): Map<number, number> {
  if (named.length === 0) return new Map();
  const key = run.series.keys.find((each) => EPOCH_KEY.test(each));
  const isKeras = run.saved?.every(({ path }) => KERAS_FILE.test(path));
  // Keras gives TensorBoard its epochs as steps.
  const areEpochs = countsEpochs(run) || (isKeras && !key && steps[1] === 1);
  const logged = areEpochs ? { steps, values: steps } : seriesOf(run.series, key ?? '');
  const scored = new Set(steps);
  const all = Array.from(logged.values, (epoch, at) => [epoch, logged.steps[at]]);
  const epochs = all.filter(([epoch, step]) => scored.has(step) && Number.isFinite(epoch));
  const [least, most] = [Math.min(...named), Math.max(...named)];
  const [first, last] = [epochs[0]?.[0], epochs.at(-1)?.[0] ?? NaN];
  // Scripts often count from 0 in a file's name and from 1 in the log, as Ultralytics does, or the other way round.
  const isBehind = run.format === 'ultralytics' || (least === 0 && first === 1 && most < last);
  // Keras always does the latter, so a log that starts later may count either way.
  if (isKeras && first > 1) return new Map();
  const isAhead = first === 0 && least > 0 && (isKeras || ((!isGrowing || least === 1) && most === last + 1));
  return new Map(epochs.map(([epoch, step]) => [epoch + (isBehind ? -1 : Number(isAhead)), step]));
}

/** A bare number is a step or an epoch, whichever fits more of the files. Where both fit alike, they must agree. */
function stepsByCount(
  steps: Float64Array,
  counts: readonly number[],
  asEpochs: Map<number, number>,
): Map<number, number> {
  const epochs = [...asEpochs];
  if (epochs.length === steps.length && epochs.every(([epoch, step]) => Math.abs(epoch - step) <= 1))
    return asEpochs;
  const asSteps = new Map(counts.map((count) => [count, count]));
  if (!counts.every((count) => epochs.some(([epoch]) => count <= epoch + 1))) return asSteps;
  const fitting = (fits: (count: number) => boolean): number => counts.filter(fits).length;
  const lead = fitting((count) => asEpochs.has(count)) - fitting((count) => steps.includes(count));
  if (lead !== 0) return lead > 0 ? asEpochs : asSteps;
  return new Map(epochs.filter(([epoch, step]) => epoch === step));
}

/** Rows whose names count evenly, as checkpoints' do, with the statement that would make steps of the numbers. */
export function numberedModels(
  runs: readonly Named[],
): { rows: Named[]; statement?: Suggestion } | undefined {
  const numbered = runs.flatMap((run) => {
    const [, start, number, end] = (run.log.stepName === null && NUMBERED.exec(run.id)) || [];
    return number ? { run, start, number, end } : [];
  });
  for (const alike of bucketsOf(numbered, ({ start, end }) => `${start}\0${end}`).values()) {
    const [{ run, start, number }] = alike;
    if (alike.length < FEWEST_NUMBERED || REPEATS.test(start)) continue;
    const numbers = Float64Array.from(alike, (each) => Number(each.number)).sort();
    const gaps = numbers.subarray(1).map((each, at) => each - numbers[at]);
    const usual = gaps.toSorted()[gaps.length >> 1];
    const isEven = gaps.filter((gap) => gap === usual).length >= 0.8 * gaps.length;
    if (isEven && (usual >= 10 || /ep(och)?[-_=]?$/i.test(start)))
      return { rows: alike.map((each) => each.run), statement: asSteps(run, lastPartOf(start), number) };
  }
  return undefined;
}

function asSteps({ hparams, log: { files } }: Named, start: string, number: string): Suggestion | undefined {
  const [column, cell = files[0]] =
    [...hparams].find(([, value]) => String(value).includes(start + number)) ?? [];
  const name = String(cell);
  const at = name.lastIndexOf(start + number);
  const text = `${column ? name.slice(0, at) : ''}${start}{step}${name.slice(at + start.length + number.length)}`;
  return at < 0 ? undefined : { place: column ? 'column' : 'path', column, text };
}
