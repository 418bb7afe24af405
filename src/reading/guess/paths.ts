/** Fields within the paths of files: a checkpoint's step, and the set of scores whose keys name none. */

import { bucketsOf } from '../../buckets';
import { squashed } from '../../benchmarks/catalogue';
import type { LogContent, RunPart } from '../../logs/format';
import type { Scalar } from '../../logs/run';
import { fileStem, runNameOfFile } from '../../logs/paths';
import { plainWordsOf, wordsOf } from '../../text/words';
import * as words from '../lexicon/columns';
import { isBareMetric, namesMetric, WEAK_METRIC } from '../lexicon/metrics';
import { mentionsSet } from '../lexicon/sets';
import type { Slot } from '../template';
import { areMostlyBare, bareMetrics, isScore, segmentsOf, type Outline, type Segment } from './outline';
import type { Candidate, Cut } from './cuts';
import { findSets } from './pathSets';
import { headsSets, isTask } from './siblings';
import type { SheetProfile } from './table';

const RESULTS_OF_SET = /^(?:results?|eval|scores?)[-_.](.+)$|^(.+?)[-_.](?:results?|eval|scores?)$/i;
const SEED_AT_END = /[-_](seed[-_=]?\d+)$/i;
const NOT_A_SET =
  /^(all|final|best|full|main|model|summary|table|sweep|old|new|(v|seed|run|fold|exp)?[-_]?[\d_-]+)$/i;
export interface PathGuess {
  slots: Slot[];
  why: string;
  /** Its field may as well be a model. */
  isAssumed?: boolean;
}

/** The set that a table's file is named for, as `results-imagenet-a.csv` is. */
function setOfTable(file: string): string | undefined {
  const stem = fileStem(file).replace(SEED_AT_END, '');
  const [, after, before = after] = RESULTS_OF_SET.exec(stem) ?? [];
  if (before !== undefined) return NOT_A_SET.test(before) ? undefined : before;
  return words.isKnownSet(stem) || mentionsSet(stem) ? stem : undefined;
}

/** A table whose scores name no metric may be named for it, as `wer_results.csv` and `spearman/by_task.csv` are. */
export function metricInPath(file: string, { parts: [part], reading }: LogContent): PathGuess | undefined {
  if (!reading || !part?.rows || part.series.keys.length < 2) return undefined;
  if (10 * part.series.keys.filter(isScore).length >= part.series.keys.length) return undefined;
  const [folder, stem] = segmentsOf(file, false).slice(-2);
  // A study may be about a loss, as in `loss_ablation.csv`, or about a masked autoencoder.
  const isMetric = (text: string): boolean =>
    namesMetric(text) && !plainWordsOf(text).some((word) => WEAK_METRIC.test(word) || word === 'loss');
  const named = wordsOf(stem.text).filter(({ text }) => isMetric(text));
  const isFolder = named.length === 0 && isMetric(folder.text) && isBareMetric(folder.text);
  const { start, end } = isFolder ? { start: 0, end: folder.text.length } : (named.at(0) ?? {});
  if (start === undefined || end === undefined || named.length > 1) return undefined;
  const from = (isFolder ? folder : stem).start;
  return {
    slots: [{ name: 'metric', start: from + start, end: from + end }],
    why: 'it names a metric, and no column does',
  };
}

/** Whether a table of models holds their scores on one set, which its file's name gives. */
export function listsOneSet(table: SheetProfile): boolean {
  const metrics = bareMetrics(table.meaning('score').map(table.nameOf), false);
  return (
    metrics.length > 0 &&
    areMostlyBare(metrics) &&
    table.names.some(words.holdsNames) &&
    setOfTable(table.source.path) !== undefined
  );
}

/** In the file of one set, `"task": "mmlu"` names that set. It is no setting of the run, and not what it was trained on. */
export function withoutItsSet(part: RunPart, set: string | undefined): RunPart {
  const isOfSet = ([name, value]: [string, Scalar]): boolean =>
    set !== undefined &&
    squashed(String(value)).includes(squashed(set)) &&
    (headsSets(name) || name === 'source');
  const hparams = [...part.hparams];
  return hparams.some(isOfSet)
    ? { ...part, hparams: new Map(hparams.filter((each) => !isOfSet(each))) }
    : part;
}

/** An agent is trained anew on each control task, whether a path or a column names it. */
export function withTasks(content: LogContent): LogContent {
  const holdsTask = ({ stepName, hints }: RunPart): boolean =>
    stepName !== null && [...(hints?.keys?.values() ?? [])].some(({ set }) => set?.split('/').some(isTask));
  if (!content.parts.some(holdsTask)) return content;
  const parts = content.parts.map((part) => ({ ...part, hints: { ...part.hints, isTrainedPerSet: true } }));
  return { ...content, parts };
}

function slotsOf(
  segments: readonly Segment[],
  set?: Pick<Candidate, 'segment'> & { cut: Omit<Cut, 'middle'> },
): Slot[] {
  const first = segments.findIndex(({ count }) => count);
  return segments
    .flatMap((segment, at) => {
      const { text, count } = segment;
      const slot = (name: string, start: number, end: number): Slot => ({
        name,
        start: segment.start + start,
        end: segment.start + end,
      });
      const end = count ? count.index + count[0].length : 0;
      const step = count ? [slot(words.stepNameFor(count[1]), end - count[2].length, end)] : [];
      if (segment.start === set?.segment.start)
        return [
          ...step,
          slot('set', set.cut.start, set.cut.end),
          ...set.cut.named.map((span) => slot('run', ...span)),
        ];
      const rest = text.replace(count?.[0] ?? '', '').replace(/^[-_]|^(all|predict)_(?=results$)/, '');
      const stamp = set && segment.start > set.segment.start && words.TIME_STAMP.exec(text)?.[0] === text;
      if (stamp) return [slot('*', 0, text.length)];
      if (first < 0 || at < first) return [];
      if (rest === '' || runNameOfFile(`${rest}.json`) === undefined)
        return count ? step : [slot('*', 0, text.length)];
      const around = count ? [slot('run', 0, count.index), slot('run', end + 1, text.length)] : [];
      return [...step, ...around.filter((each) => each.end > each.start)];
    })
    .sort((a, b) => a.start - b.start);
}

/** Tables that share most of their rows, and whose paths differ only in the number of a run, are that many seeds. */
function guessRepeats(outlines: readonly Outline[]): [string, PathGuess][] {
  const numbered = outlines.flatMap(({ file, rows = '', repeat }) =>
    repeat ? { file, rows: rows.split('\n'), repeat } : [],
  );
  const alike = bucketsOf(
    numbered,
    ({ file, repeat }) => `${file.slice(0, repeat.start)}\0${file.slice(repeat.end)}`,
  );
  const why = 'each numbered run has a table of the same models';
  return [...alike.values()].flatMap((tables) => {
    const uses = bucketsOf(
      tables.flatMap(({ rows }) => rows),
      String,
    );
    const repeats = tables.filter(
      ({ rows }) => 2 * rows.filter((row) => uses.get(row)?.[1]).length > rows.length,
    );
    return repeats.map(({ file, repeat }): [string, PathGuess] => [
      file,
      { slots: [repeat], why, isAssumed: true },
    ]);
  });
}

/** The fields in the path of each file that has any. What remains of a path names the run. */
export function guessPaths(outlines: readonly Outline[]): Map<string, PathGuess> {
  const sets = findSets(outlines);
  const guesses = new Map(guessRepeats(outlines));
  for (const outline of outlines) {
    const segments = segmentsOf(outline.file, outline.mayBeCheckpoint);
    const stem = segments[segments.length - 1];
    const named = outline.isTable && outline.namesItsSet ? setOfTable(outline.file) : undefined;
    const start = named === undefined ? -1 : stem.text.lastIndexOf(named);
    const found = sets.get(outline);
    const seed = SEED_AT_END.exec(stem.text);
    const spans: Cut['named'] = seed ? [[seed.index + 1, stem.text.length]] : [];
    const set = named ? { segment: stem, cut: { start, end: start + named.length, named: spans } } : found;
    const slots = slotsOf(segments, set).map((slot) =>
      slot.name === 'set' && outline.setInKeys ? { ...slot, name: '*' } : slot,
    );
    const why = set ? 'this part of the path varies, and the keys name no set' : 'it names a checkpoint';
    if (slots.length > 0 && !outline.isPlaced)
      guesses.set(outline.file, {
        slots,
        why,
        isAssumed: !named && found?.isAssumed,
      });
  }
  return guesses;
}
