/** What rows show once they are sorted into runs. */

import type { Clash } from '../apply/grouping';
import type { Layout } from '../apply/layout';
import * as words from '../lexicon/columns';
import { namesMetric, namesSpread } from '../lexicon/metrics';
import { namesBenchmark, namesSplit } from '../lexicon/sets';
import { isStated } from '../reading';
import type { SheetProfile } from './table';

/** "SD" is also a model, so it must follow another summary row. */
const SPREAD = /^(s\.?d|std\.? ?(dev|err)?|stdev|sem)[.:]?$/i;
/** A pooling method may be called "max". */
const ALSO_A_SETTING = /^(mean|avg|average|median|min|max|sum)$/;

/** Whether this text shows that its row only sums up other rows, as "Mean" does under a column of seeds. */
export function marksSummary(
  table: SheetProfile,
  layout: Layout,
  at: number,
  text: string,
  followsSummary: boolean,
): boolean {
  const isSpread = SPREAD.test(text);
  if (!isSpread && (text.length > 30 || !words.SUMMARY.test(words.plainName(text)))) return false;
  const { name, numbers, texts } = table.sheet.columns[at];
  const isOfSets = layout.sets.includes(at) && (table.names.includes('') || /^(totals?|sum)$/i.test(text));
  if (numbers >= texts || isOfSets) return true;
  const listsRows = layout.step === undefined;
  if (listsRows ? !layout.isLabel(at) : !layout.identity.includes(at)) return false;
  if (isSpread) return followsSummary;
  return !ALSO_A_SETTING.test(text) || (listsRows && (words.holdsNames(name) || name === words.ROW_LABEL));
}

/** Settings have all kinds of names: any numeric column may be one, if others name scores and it does not. */
function possibleSettings(table: SheetProfile, layout: Layout): number[] {
  const { names } = table;
  const isWhole = (at: number): boolean => table.valuesOf(at).every(Number.isInteger);
  const scores = layout.meaning('score');
  const isNamed = (at: number): boolean =>
    isStated(layout.columns[at]) ||
    [namesMetric, namesBenchmark].some((test) => test(names[at])) ||
    (namesSplit(names[at]) && !isWhole(at)) ||
    words.ANY_SCORE.test(names[at]);
  if (!scores.some(isNamed)) return [];
  const first = Math.min(...scores.filter(isNamed));
  const isMeasured = (at: number): boolean =>
    at > first && table.valuesOf(at).some((cell) => /\.\d{6}/.test(String(cell)));
  return scores.filter(
    (at) =>
      !isNamed(at) &&
      !isMeasured(at) &&
      !namesSpread(names[at]) &&
      ![words.CLOCK, words.OF_THE_ATTEMPT].some((word) => word.test(names[at])),
  );
}

/** A task's prompts are parts of it, unlike the settings under which every task is scored. */
function dividesSets(table: SheetProfile, { sets }: Layout, at: number): boolean {
  if (!table.isText(at)) return false;
  const [ofSets, own, both] = [sets, [at], [...sets, at]].map((columns) => table.combinations(columns));
  return 3 * both < ofSets * own && own > ofSets;
}

/** A step that comes again is no resume if a setting, steady until now, has changed with it. */
function bySetting(
  table: SheetProfile,
  layout: Layout,
  { row, earlier, rows, startsOver }: Clash,
): Layout | undefined {
  const { sheet, names, dialect } = table;
  const stepless = layout.step === undefined;
  const byFewestValues = (a: number, b: number): number => table.variety(a) - table.variety(b);
  const settings = layout.where(
    (decision) =>
      decision.meaning === 'setting' &&
      !decision.tellsRuns &&
      !decision.isCounter &&
      (isStated(decision) || !(dialect.plainRecords || words.CLOCK.test(names[decision.at]))),
  );
  const unnamed = dialect.plainRecords ? [] : possibleSettings(table, layout);
  const coarse = unnamed.filter((at) => !words.WITHIN_A_STEP.test(names[at]) && table.variety(at) <= 1 / 2);
  const differs = (at: number): boolean => {
    const [before, now] = [sheet.cell(earlier, at), sheet.cell(row, at)];
    if (Object.is(before, now)) return false;
    // A blank or "none" is a value like any other, except in a log that states a setting on some lines only.
    if (stepless) return true;
    if (before === undefined || now === undefined)
      return layout.isLabel(at) && rows.every((other) => sheet.cell(other, at) === before);
    return rows.every((other) => (sheet.cell(other, at) ?? before) === before);
  };
  // A setting holds for many rows, and a note or a measurement for one.
  const at = [
    ...(stepless ? settings.sort(byFewestValues) : settings),
    ...(startsOver ? unnamed : coarse.sort(byFewestValues)),
  ].find(differs);
  if (at === undefined) return undefined;
  const known = layout.columns[at];
  if (stepless && !isStated(known) && dividesSets(table, layout, at))
    return layout.revised({ at, meaning: 'set', as: undefined, why: 'each set has its own values of it' });
  const why = isStated(known) ? known.why : 'rows that are otherwise alike differ in it';
  return layout.revised({
    at,
    meaning: 'setting',
    why,
    tellsRuns: true,
    isLogged: false,
    names: 'if-needed',
  });
}

/** Nor is it a resume if the epoch has gone on: then the step counts within an epoch. */
function byEpoch(
  { sheet, names }: SheetProfile,
  layout: Layout,
  { row, earlier }: Clash,
): Layout | undefined {
  const { step } = layout;
  const epoch = layout.counters.find((at) => names[at] === 'epoch');
  if (step === undefined || epoch === undefined || isStated(layout.columns[step])) return undefined;
  if (!(Math.floor(Number(sheet.cell(row, epoch))) > Number(sheet.cell(earlier, epoch)))) return undefined;
  const why = 'the step starts again in each epoch';
  return layout.revised(
    { at: epoch, meaning: 'step', why, isCounter: false, isLogged: false },
    ...layout.meaning('step').map((at) => ({ at, meaning: 'ignore', why }) as const),
  );
}

/** The layout under which two rows no longer have one address, if there is one. */
export function settleClash(table: SheetProfile, layout: Layout, clash: Clash): Layout | undefined {
  return bySetting(table, layout, clash) ?? byEpoch(table, layout, clash);
}
