import { quoted } from '../problemList';
import { columnsUsedAs, isLong, type Layout } from './layout';
import { Spelling, type Sheet } from './sheet';
import * as words from './vocabulary';

/** A file is judged by this many rows, so that a large data set is never read to its end. */
export const SAMPLE_ROWS = 200;

/** The share of columns whose values could be scores: within 0 to `most`, and not all whole. */
function scoreLikeShare(sheet: Sheet, columns: readonly number[], most: number): number {
  const fractional = new Set<number>();
  const outside = new Set<number>();
  for (let entry = 0; entry < sheet.starts[Math.min(sheet.rowCount, SAMPLE_ROWS)]; entry++) {
    if (sheet.entrySpellings[entry] === Spelling.text) continue;
    const value = sheet.numberAt(entry);
    if (value < 0 || value > most) outside.add(sheet.entryColumns[entry]);
    else if (value % 1 > 0) fractional.add(sheet.entryColumns[entry]);
  }
  return columns.filter((column) => fractional.has(column) && !outside.has(column)).length / columns.length;
}

/** Why the sheet is no log, or undefined if it is one. */
export function whyNotALog(sheet: Sheet, layout: Layout): string | undefined {
  const names = sheet.columns.map(({ name }) => words.plainName(name));
  const numeric = columnsUsedAs(layout, 'score');
  if (numeric.length === 0) return 'It has no column of scores.';
  const scores = numeric.filter(
    (column) => !words.SETTING.test(names[column]) && !layout.identity.includes(column),
  );
  const has = (pattern: RegExp): boolean => numeric.some((column) => pattern.test(names[column]));
  const hasStep = layout.step !== undefined;
  const namesScores = has(words.METRIC_WORD) || has(words.RESEARCH_WORD);
  const namesRuns = layout.identity.some((column) => names[column] !== 'name');

  const contentCounts = !(namesScores && (hasStep || namesRuns));
  const telling = names.findIndex(
    (name) => words.PER_EXAMPLE.test(name) || (contentCounts && words.CONTENT.test(name)),
  );
  if (telling >= 0) {
    return `Its column ${quoted(sheet.columns[telling].name)} suggests a row for each example, as in a data set or a file of predictions.`;
  }
  const namesSplits = scores.some((column) => names[column] !== 'id' && words.SPLIT_WORD.test(names[column]));
  if (namesScores || namesSplits || (hasStep && layout.metric !== undefined)) return undefined;
  if ((hasStep || namesRuns) && (isLong(layout) || has(/score|metric|return/))) return undefined;
  if (hasStep && scoreLikeShare(sheet, scores, 100) >= 1 / 2) return undefined;
  if (scores.length > 1 && namesRuns && scoreLikeShare(sheet, scores, 100) >= 2 / 3) return undefined;
  const hasLabels = layout.identity.length > 0 || (layout.uses[0] === 'label' && !/(^|_)id$/.test(names[0]));
  if (scores.length > 1 && hasLabels && scoreLikeShare(sheet, scores, 1) >= 2 / 3) return undefined;
  return hasStep || namesRuns
    ? 'None of its columns looks like a score. If one is, put the metric in its name, as in "sketch_acc".'
    : 'It has no step or model column, and names no metric. If it holds results, name its first column "model" or "step".';
}
