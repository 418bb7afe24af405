import { firstFrom, seriesAt, type Series, type SeriesTable } from '../seriesTable';
import { isBookkeeping } from './bookkeeping';

/** How the values of a possible copy compare with those of the main log. */
export interface Likeness {
  /** The main log's name for each key of the copy that it also has. */
  names: Map<string, string>;
  /** The main log's step for each of the copy's, when the two count differently. */
  steps?: Map<number, number>;
  /** The most changes of value in any one result that the two share: what chance could not produce. */
  evidence: number;
  compared: number;
  differing: number;
  /** The first step at which a result differs, and the last. */
  differsFrom: number;
  differsTo: number;
  /** The last step at which a result that varies is the same. */
  agreesTo: number;
}

/** Trainer writes `eval_loss` and `loss` in one log, `eval/loss` and `train/loss` in another. */
function plainName(key: string): string {
  return key
    .toLowerCase()
    .replace(/^train\//, '')
    .replace(/[\s/_.-]+/g, '_');
}

function isRoundingOf(short: number, long: number): boolean {
  const printed = /^-?\d+(?:\.(\d{1,8}))?$/.exec(String(short));
  // A printed 0.50 is read as 0.5, so two decimals are assumed at least.
  return printed !== null && Math.abs(short - long) <= 0.5001 * 10 ** -Math.max(printed[1]?.length ?? 0, 2);
}

/** Equal but for single precision or, in logs of different formats, for rounding in print. */
function agree(a: number, b: number, printed: boolean): boolean {
  if (Object.is(Math.fround(a), Math.fround(b)) || a === b) return true;
  return printed && (Math.abs(a - b) < 5e-5 * Math.abs(a) || isRoundingOf(a, b) || isRoundingOf(b, a));
}

function opening({ values }: Series): string | undefined {
  const first = Array.from(values.subarray(0, 3), (value) => value.toPrecision(3));
  return new Set(first).size > 1 ? first.join() : undefined;
}

/** Pairs positions of keys: by name, then by name in another spelling, then by their first values. */
function pairKeys(
  main: SeriesTable,
  copy: SeriesTable,
  printed: boolean,
): { pairs: number[][]; byName: number } {
  const spellings = [
    (table: SeriesTable, at: number): string | undefined => table.keys[at],
    (table: SeriesTable, at: number): string | undefined => plainName(table.keys[at]),
    (table: SeriesTable, at: number): string | undefined => opening(seriesAt(table, at)),
  ].slice(0, printed ? 3 : 2);
  const [freeInMain, freeInCopy] = [new Set(main.keys.keys()), new Set(copy.keys.keys())];
  const pairs: number[][] = [];
  let byName = 0;
  spellings.forEach((spell, round) => {
    const positions = new Map([...freeInMain].map((at) => [spell(main, at), at]));
    positions.delete(undefined);
    for (const inCopy of freeInCopy) {
      const inMain = positions.get(spell(copy, inCopy));
      if (inMain === undefined || !freeInMain.delete(inMain)) continue;
      freeInCopy.delete(inCopy);
      pairs.push([inMain, inCopy]);
    }
    if (round < 2) byName = pairs.length;
  });
  return { pairs, byName };
}

/**
 * Compares at equal steps or, with `inOrder`, the first value with the first and so on.
 * `printed` allows for the rounding and the quite different names of another format.
 */
export function likenessOf(
  main: SeriesTable,
  copy: SeriesTable,
  printed: boolean,
  inOrder = false,
): Likeness {
  const likeness: Likeness = {
    names: new Map(),
    evidence: 0,
    compared: 0,
    differing: 0,
    differsFrom: Infinity,
    differsTo: -Infinity,
    agreesTo: -Infinity,
  };
  if (inOrder) likeness.steps = new Map();
  const { pairs, byName } = pairKeys(main, copy, printed);
  pairs.forEach(([inMain, inCopy], index) => {
    const [ours, theirs] = [seriesAt(main, inMain), seriesAt(copy, inCopy)];
    const matched: number[] = [];
    const differing: number[] = [];
    let [changes, previous] = [0, NaN];
    theirs.steps.forEach((step, at) => {
      const twin = inOrder ? at : firstFrom(ours.steps, step);
      if (inOrder ? twin >= ours.steps.length : ours.steps[twin] !== step) return;
      if (!agree(ours.values[twin], theirs.values[at], printed)) return void differing.push(step);
      if (Math.abs(theirs.values[at] - previous) > 0) changes++;
      previous = theirs.values[at];
      matched.push(at);
    });
    // Keys that only began alike are different keys.
    if (index >= byName && (differing.length > 0 || changes === 0)) return;
    likeness.names.set(copy.keys[inCopy], main.keys[inMain]);
    if (isBookkeeping(main.keys[inMain])) return;
    likeness.compared += matched.length + differing.length;
    likeness.differing += differing.length;
    likeness.differsFrom = Math.min(likeness.differsFrom, differing[0] ?? Infinity);
    likeness.differsTo = Math.max(likeness.differsTo, differing.at(-1) ?? -Infinity);
    if (changes > 0)
      likeness.agreesTo = Math.max(likeness.agreesTo, theirs.steps[matched[matched.length - 1]]);
    likeness.evidence = Math.max(likeness.evidence, changes);
    if (inOrder) for (const at of matched) likeness.steps?.set(theirs.steps[at], ours.steps[at]);
  });
  return likeness;
}
