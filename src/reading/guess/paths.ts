/** Fields within the paths of files: a checkpoint's step, and the set of scores whose keys name none. */

import { bucketsOf } from '../../buckets';
import { squashed } from '../../benchmarks/catalogue';
import type { LogContent, RunPart } from '../../logs/format';
import type { Scalar } from '../../logs/run';
import { fileStem, runNameOfFile } from '../../logs/paths';
import { plainWordsOf, wordsOf } from '../../text/words';
import * as words from '../lexicon/columns';
import { isBareMetric, namesMetric, WEAK_METRIC } from '../lexicon/metrics';
import { SEED } from '../lexicon/runs';
import { mentionsSet } from '../lexicon/sets';
import type { Slot } from '../template';
import {
  areMostlyBare,
  bareMetrics,
  isScore,
  ofTheSameRows,
  segmentsOf,
  type Outline,
  type Segment,
} from './outline';
import type { Cut } from './cuts';
import { findSets } from './pathSets';
import { headsSets, isTask } from './siblings';
import type { SheetProfile } from './table';

const RESULTS_OF_SET = /^(?:results?|eval|scores?)[-_.](.+)$|^(.+?)[-_.](?:results?|eval|scores?)$/i;
const NOT_A_SET =
  /^(all|final|best|full|main|model|summary|table|sweep|old|new|(v|seed|run|fold|exp)?[-_]?[\d_-]+)$/i;
export interface PathGuess {
  slots: Slot[];
  why: string;
  /** Its field may as well be a model. */
  isAssumed?: boolean;
}

type Place = Pick<Cut, 'start' | 'end' | 'named'>;

/** Where a table's file is named for a set, as `results-imagenet-a.csv` is. A seed beside it stays in the run's name. */
function setOfTable(file: string): Place | undefined {
  const stem = fileStem(file);
  const rest = stem.replace(SEED, '').replace(/^[-_]/, '');
  const [, after, before = after] = RESULTS_OF_SET.exec(rest) ?? [];
  const start = stem.lastIndexOf(before ?? rest);
  if (start < 0 || (before === undefined ? !mentionsSet(rest) : NOT_A_SET.test(before))) return undefined;
  const named = [...stem.matchAll(SEED)].map(({ 0: seed, index }): [number, number] => [
    index + seed.search(/[a-z(]/i),
    index + seed.length,
  ]);
  return { start, end: start + (before ?? rest).length, named };
}

/** A table whose scores name no metric may be named for it, as `wer_results.csv` and `spearman/by_task.csv` are. */
export function metricInPath(file: string, { parts: [part] }: LogContent): PathGuess | undefined {
  if (!part?.rows || part.series.keys.length < 2) return undefined;
  if (10 * part.series.keys.filter(isScore).length >= part.series.keys.length) return undefined;
  const [folder, stem] = segmentsOf(file, false).slice(-2);
  // A study may be about a loss, as in `loss_ablation.csv`, or about a masked autoencoder.
  const isMetric = (text: string): boolean =>
    namesMetric(text) && !plainWordsOf(text).some((word) => WEAK_METRIC.test(word) || word === 'loss');
  const isOfFolder = isBareMetric(folder.text) && !isMetric(stem.text);
  const { text, start } = isOfFolder ? folder : stem;
  const named = (isOfFolder ? [{ text, start: 0, end: text.length }] : wordsOf(text)).filter((word) =>
    isMetric(word.text),
  );
  if (named.length !== 1) return undefined;
  const slots = [{ name: 'metric', start: start + named[0].start, end: start + named[0].end }];
  return { slots, why: 'it names a metric, and no column does' };
}

/** Whether a table of models holds their scores on one set, which its file's name gives. */
export function listsOneSet(table: SheetProfile): boolean {
  const metrics = bareMetrics(table.meaning('score').map(table.nameOf), false);
  return (
    areMostlyBare(metrics) &&
    table.names.some(words.holdsNames) &&
    setOfTable(table.source.path) !== undefined
  );
}

/** In the file of one set, `"task": "mmlu"` names that set. It is no setting of the run, and not what it was trained on. */
export function withoutItsSet(part: RunPart, set: string | undefined): RunPart {
  const isOfSet = ([name, value]: [string, Scalar]): boolean =>
    set !== undefined && headsSets(name) && squashed(String(value)).includes(squashed(set));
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

function slotsOf(segments: readonly Segment[], set?: { segment: Segment; cut: Place }): Slot[] {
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
      if (runNameOfFile(`${rest}.json`) === undefined) return count ? step : [slot('*', 0, text.length)];
      const around = count ? [slot('run', 0, count.index), slot('run', end + 1, text.length)] : [];
      return [...step, ...around.filter((each) => each.end > each.start)];
    })
    .sort((a, b) => a.start - b.start);
}

/** Tables that share most of their rows, and whose paths differ only in the number of a run, are that many seeds. */
function guessRepeats(outlines: readonly Outline[]): [string, PathGuess][] {
  const numbered = outlines.flatMap(({ repeat, ...outline }) => (repeat ? { ...outline, repeat } : []));
  const alike = bucketsOf(
    numbered,
    ({ file, repeat }) => `${file.slice(0, repeat.start)}\0${file.slice(repeat.end)}`,
  );
  const why = 'each numbered run has a table of the same models';
  return [...alike.values()]
    .map((tables) => ofTheSameRows(tables, (table) => table, 1))
    .flatMap((repeats) => (repeats.length > 1 ? repeats : []))
    .map(({ file, repeat }) => [file, { slots: [repeat], why, isAssumed: true }]);
}

/** The fields in the path of each file that has any. What remains of a path names the run. */
export function guessPaths(outlines: readonly Outline[]): Map<string, PathGuess> {
  const sets = findSets(outlines);
  const guesses = new Map(guessRepeats(outlines));
  for (const outline of outlines) {
    const segments = segmentsOf(outline.file, outline.mayBeCheckpoint);
    const named = outline.isTable && outline.namesItsSet ? setOfTable(outline.file) : undefined;
    const found = named ? undefined : sets.get(outline);
    const set = named ? { segment: segments[segments.length - 1], cut: named } : found;
    const slots = slotsOf(segments, set).map((slot) =>
      slot.name === 'set' && outline.setInKeys ? { ...slot, name: '*' } : slot,
    );
    const why = set ? 'this part of the path varies, and the keys name no set' : 'it names a checkpoint';
    if (slots.length > 0 && !outline.isPlaced)
      guesses.set(outline.file, { slots, why, isAssumed: found?.isAssumed });
  }
  return guesses;
}
