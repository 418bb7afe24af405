/** One run may be logged twice: by two loggers, in `checkpoint-N`, in a backup. It counts once. */

import { isDeepStrictEqual } from 'node:util';
import { memo } from '../../memo';
import { isAlias, isBookkeeping, plainKey } from '../../reading/guess/sameRun';
import { count } from '../../text/phrases';
import { fileName, fileStem } from '../paths';
import { packSeries, unpackSeries, firstFrom, type Series, type SeriesTable } from '../seriesTable';
import { traitsOf } from '../traits';
import { compareText, hasSteps, joined, settingsDiffer, type Draft } from './draft';
import { MergedSeries, isSameValue } from './mergedSeries';
import { resultsOf } from './restarts';

/** How the values of a possible copy compare with those of the main log. Counters and timings don't count. */
interface Likeness {
  /** The main log's name for each key of the copy that it also has. */
  names: Map<string, string>;
  /** The main log's step for each of the copy's, when the two count differently. */
  steps?: Map<number, number>;
  /** The most changes of value in any one result that the two share: what chance could not produce. */
  changes: number;
  compared: number;
  /** The step of each value that differs. */
  differing: number[];
  /** The last step at which a result that varies is the same. */
  agreesTo: number;
}

interface Allowances {
  /** Pairs only the keys that are spelt alike. */
  byExactName?: boolean;
  /** Allows for the rounding, and the quite different names, of another format. */
  isOtherFormat?: boolean;
  /** Compares the first value with the first and so on, whatever their steps. */
  inOrder?: boolean;
  /** Stops at the first key that differs at two steps, which no copy does. */
  untilUnlike?: boolean;
}

function isRoundingOf(short: number, long: number): boolean {
  const printed = /^-?\d+(?:\.(\d{1,8}))?$/.exec(String(short));
  // A printed 0.50 is read as 0.5, so two decimals are assumed at least.
  return printed !== null && Math.abs(short - long) <= 0.5001 * 10 ** -Math.max(printed[1]?.length ?? 0, 2);
}

function printsAlike(a: number, b: number): boolean {
  return (
    isSameValue(a, b) || Math.abs(a - b) < 5e-5 * Math.abs(a) || isRoundingOf(a, b) || isRoundingOf(b, a)
  );
}

function firstValues(_key: string, { values }: Series): string | undefined {
  const first = Array.from(values.subarray(0, 3), (value) => value.toPrecision(3));
  return new Set(first).size > 1 ? first.join() : undefined;
}

/** Keys are paired by name, then by name in another spelling, then by their first values. */
const PAIRINGS: ((key: string, series: Series) => string | undefined)[] = [
  (key) => key,
  plainKey,
  firstValues,
];

export function likenessOf(main: SeriesTable, copy: SeriesTable, allowances: Allowances = {}): Likeness {
  const { byExactName, isOtherFormat, inOrder, untilUnlike } = allowances;
  const agree = isOtherFormat ? printsAlike : isSameValue;
  const steps = inOrder ? new Map<number, number>() : undefined;
  const likeness: Likeness = {
    names: new Map(),
    steps,
    changes: 0,
    compared: 0,
    differing: [],
    agreesTo: -Infinity,
  };
  const [unpairedInMain, unpairedInCopy] = [unpackSeries(main), unpackSeries(copy)];
  for (const pairBy of PAIRINGS.slice(0, byExactName ? 1 : isOtherFormat ? 3 : 2)) {
    const candidates = new Map([...unpairedInMain].map((column) => [pairBy(...column), column]));
    candidates.delete(undefined);
    for (const [key, theirs] of unpairedInCopy) {
      const [name = '', ours] = candidates.get(pairBy(key, theirs)) ?? [];
      if (!ours || !unpairedInMain.delete(name)) continue;
      unpairedInCopy.delete(key);
      const [matched, differing]: number[][] = [[], []];
      theirs.steps.forEach((step, at) => {
        const twin = inOrder ? at : firstFrom(ours.steps, step);
        if (inOrder ? twin >= ours.steps.length : ours.steps[twin] !== step) return;
        (agree(ours.values[twin], theirs.values[at]) ? matched : differing).push(at);
      });
      const changes = matched.filter(
        (at, nth) => Math.abs(theirs.values[at] - theirs.values[matched[nth - 1]]) > 0,
      ).length;
      // Keys that only began alike are different keys.
      if (pairBy === firstValues && (differing.length > 0 || changes === 0)) continue;
      likeness.names.set(key, name);
      if (isBookkeeping(name)) continue;
      likeness.compared += matched.length + differing.length;
      likeness.changes = Math.max(likeness.changes, changes);
      if (changes > 0)
        likeness.agreesTo = Math.max(likeness.agreesTo, theirs.steps[matched[matched.length - 1]]);
      for (const at of differing) likeness.differing.push(theirs.steps[at]);
      if (untilUnlike && differing.length > 1) return likeness;
      for (const at of steps ? matched : []) steps?.set(theirs.steps[at], ours.steps[at]);
    }
  }
  return likeness;
}

/** Three values of one result, each unlike the one before, do not recur by chance. */
const ENOUGH_CHANGES = 2;
/** Nor do this many results of a shorter log, if it matches in every way. */
const ENOUGH_RESULTS = 4;
const LONG_AGREEMENT = 20;
const MOST_FINGERPRINTS = 6;
/** A fingerprint that many distinct runs share says nothing, and must not cost a comparison for each pair. */
const MOST_CANDIDATES = 6;

/** How `copy` maps onto `main`, if the values show that they are one run. */
export function copyLikeness(main: Draft, copy: Draft): Likeness | undefined {
  const isOtherFormat = main.format !== copy.format;
  if (hasSteps(main) !== hasSteps(copy) || (!isOtherFormat && settingsDiffer(main, copy))) return undefined;
  const likeness = likenessOf(main.series, copy.series, { isOtherFormat, untilUnlike: true });
  const { compared, differing, changes, agreesTo } = likeness;
  if (!hasSteps(main))
    return compared > 1 && differing.length === 0 && nameSameModels(main, copy) ? likeness : undefined;
  const proves = (each: Likeness): boolean => each.changes >= ENOUGH_CHANGES && each.differing.length === 0;
  // One log may hold a second evaluation of one checkpoint. Unlike branches, the two still agree there or later.
  const isReevaluated =
    changes >= LONG_AGREEMENT && new Set(differing).size === 1 && agreesTo >= differing[0];
  if (proves(likeness) || isReevaluated || isShortTwin(main, copy)) return likeness;
  const inOrder = isOtherFormat
    ? likenessOf(main.series, copy.series, { isOtherFormat, inOrder: true, untilUnlike: true })
    : undefined;
  return inOrder && proves(inOrder) && mapsOwnKeys(copy, inOrder) ? inOrder : undefined;
}

/** A stale copy of a table lacks its last rows. */
function nameSameModels(a: Draft, b: Draft): boolean {
  if (!a.rows || !b.rows) return a.rows === b.rows && a.name === b.name;
  const { names } = b.rows;
  return a.rows.names.slice(0, names.length).every(({ name }, row) => name === names[row].name);
}

function isShortTwin(main: Draft, { series }: Draft): boolean {
  if (!isDeepStrictEqual(main.series, series)) return false;
  // Runs that start from one model all score the same at step 0.
  const trained = [...resultsOf(series).values()].flatMap(({ steps, values }) => [
    ...values.filter((_, at) => steps[at] > 0),
  ]);
  return new Set(trained).size >= ENOUGH_RESULTS;
}

/** Whether the keys that only the copy has can be placed on the main log's steps. */
function mapsOwnKeys({ series }: Draft, { names, steps }: Likeness): boolean {
  const mapped = [...(steps ?? [])].sort(([a], [b]) => a - b);
  if (mapped.some(([, step], at) => at > 0 && step < mapped[at - 1][1])) return false;
  const [last] = mapped[mapped.length - 1];
  return [...unpackSeries(series)].every(
    ([key, own]) => names.has(key) || own.steps.every((step) => step > last || steps?.has(step)),
  );
}

function onSteps(series: Series, steps: ReadonlyMap<number, number>): Series {
  const known = (_: number, at: number): boolean => steps.has(series.steps[at]);
  return {
    steps: series.steps.filter(known).map((step) => steps.get(step) ?? step),
    values: series.values.filter(known),
  };
}

/** The main log's values stand; the other adds the keys and steps that only it has. */
export function combine(main: Draft, other: Draft, { names, steps, compared, differing }: Likeness): Draft {
  const own = unpackSeries(main.series);
  const columns = new Map<string, Series | MergedSeries>(own);
  const nameFor = (key: string): string => names.get(key) ?? key;
  for (const [key, series] of unpackSeries(other.series)) {
    const [ours, theirs] = [own.get(nameFor(key)), steps ? onSteps(series, steps) : series];
    if (!ours && theirs.steps.length > 0) columns.set(key, theirs);
    else if (ours && !steps) columns.set(nameFor(key), new MergedSeries().absorb(theirs).absorb(ours));
  }
  const name = fileName(main.files[0]);
  const first = differing.reduce((least, step) => Math.min(least, step), Infinity);
  const message = `This log and ${name} hold one run, but differ in ${count(differing.length, 'value')}, first at step ${first}. Those of ${name} are used.`;
  const problems = differing.length > 0 ? [{ file: other.files[0], message, leftOut: differing.length }] : [];
  const keys = other.hints.keys && new Map([...other.hints.keys].map(([key, hint]) => [nameFor(key), hint]));
  const copy = {
    ...other,
    hints: { ...other.hints, keys },
    copies: compared > 0 ? other.files : other.copies,
  };
  const rows = (other.rows?.names.length ?? 0) > (main.rows?.names.length ?? 0) ? other.rows : main.rows;
  return {
    ...joined([copy, main], packSeries(columns), problems),
    rows,
    label: main.label,
    examples: main.examples,
  };
}

const single = new Float32Array(1);
const singleBits = new Int32Array(single.buffer);

function hashOf(values: Iterable<number>): number {
  let hash = 0;
  for (const value of values) {
    single[0] = value;
    hash = Math.imul(hash ^ singleBits[0], 0x9e3779b1) ^ (hash >>> 15);
  }
  return hash >> 2;
}

/** What a copy would share, whatever its keys are called: a first row, a result's first values, or the folder. */
function fingerprintsOf(draft: Draft): (string | number)[] {
  const { series, rows, name = rows?.names[0].name, folder } = draft;
  if (!hasSteps(draft)) {
    const firstRow = rows ? [...unpackSeries(series).values()].map(({ values }) => values[0]) : series.values;
    return [`${name}\0${hashOf(firstRow)}`];
  }
  const openings = [...resultsOf(series).values()].flatMap(({ values }) =>
    values.length < 3 ? [] : hashOf(values.subarray(0, 3)),
  );
  if (openings.length === 0) openings.push(hashOf(series.values));
  return [...new Set(openings.sort((a, b) => a - b).slice(0, MOST_FINGERPRINTS)), folder];
}

/** Of two copies, the one whose `precedence` sorts first is kept. */
const candidateOf = memo((draft: Draft) => {
  const [file] = draft.files;
  const length = String(draft.folder.length + fileStem(file).length).padStart(5, '0');
  return {
    draft,
    fingerprints: fingerprintsOf(draft),
    precedence: `${traitsOf(draft.format).copyRank}${+isAlias(file)}${length}${file}`,
  };
});

/** A draft folded into another, or undefined if it is no copy of it. */
const foldedInto = memo(
  (draft: Draft, main: Draft) => {
    const likeness = copyLikeness(main, draft);
    return likeness && combine(main, draft, likeness);
  },
  (draft, main) => ({ owner: draft, name: `${main.files[0]} ${main.name}`, inputs: [main] }),
);

/** Folds together drafts that log one run from different places. Only those that share a fingerprint are compared. */
export function foldCopies(drafts: readonly Draft[]): readonly Draft[] {
  if (drafts.every(({ files }) => files[0] === drafts[0].files[0])) return drafts;
  const kept: Draft[] = [];
  const positions = new Map<string | number, number[]>();
  const fold = (draft: Draft, fingerprints: readonly (string | number)[]): number => {
    for (const fingerprint of fingerprints)
      for (const at of positions.get(fingerprint) ?? []) {
        const main = kept[at];
        // A file's own runs are distinct by their author's word, and a shared folder only suggests another format.
        const isApart =
          main.files.includes(draft.files[0]) ||
          (fingerprint === draft.folder && main.format === draft.format);
        const folded = isApart ? undefined : foldedInto(draft, main);
        if (!folded) continue;
        kept[at] = folded;
        return at;
      }
    return kept.push(draft) - 1;
  };
  const candidates = drafts.map((draft) => candidateOf(draft));
  for (const { draft, fingerprints } of candidates.sort((a, b) => compareText(a.precedence, b.precedence))) {
    const at = fold(draft, fingerprints);
    for (const fingerprint of fingerprints) {
      const sharers = positions.get(fingerprint);
      if (!sharers) positions.set(fingerprint, [at]);
      else if (sharers.length < MOST_CANDIDATES && !sharers.includes(at)) sharers.push(at);
    }
  }
  return kept;
}
