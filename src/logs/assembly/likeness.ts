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
}

/** Trainer writes `eval_loss` and `loss` in one log, `eval/loss` and `train/loss` in another. */
function plainName(key: string): string {
  return key
    .toLowerCase()
    .replace(/^train\//, '')
    .replace(/[\s/_.-]+/g, '_');
}

function isRoundingOf(short: number, long: number): boolean {
  const decimals = /^-?\d+\.(\d{1,8})$/.exec(String(short))?.[1].length ?? 0;
  // A printed 0.8500 is read as 0.85, so trailing zeros are assumed up to three places.
  return (
    Math.abs(short - long) <= 0.5001 * 10 ** -Math.max(decimals, 3) &&
    Math.abs(short - long) < Math.abs(long) / 20
  );
}

/** Equal but for single precision or, in logs of different formats, for rounding in print. */
function agree(a: number, b: number, printed: boolean): boolean {
  if (Object.is(Math.fround(a), Math.fround(b)) || a === b) return true;
  return printed && (Math.abs(a - b) < 1e-6 * Math.abs(a) || isRoundingOf(a, b) || isRoundingOf(b, a));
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
  ].slice(0, printed ? 3 : 1);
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
 * `printed` allows for the other spellings and the rounding of another format.
 */
export function likenessOf(
  main: SeriesTable,
  copy: SeriesTable,
  printed: boolean,
  inOrder = false,
): Likeness {
  const likeness: Likeness = { names: new Map(), evidence: 0, compared: 0, differing: 0 };
  if (inOrder) likeness.steps = new Map();
  const { pairs, byName } = pairKeys(main, copy, printed);
  pairs.forEach(([inMain, inCopy], index) => {
    const [ours, theirs] = [seriesAt(main, inMain), seriesAt(copy, inCopy)];
    const matched: number[] = [];
    let [differing, changes, previous] = [0, 0, NaN];
    theirs.steps.forEach((step, at) => {
      const twin = inOrder ? at : firstFrom(ours.steps, step);
      if (inOrder ? twin >= ours.steps.length : ours.steps[twin] !== step) return;
      if (!agree(ours.values[twin], theirs.values[at], printed)) return void differing++;
      if (Math.abs(theirs.values[at] - previous) > 0) changes++;
      previous = theirs.values[at];
      matched.push(at);
    });
    // Keys that only began alike are different keys.
    if (index >= byName && (differing > 0 || changes === 0)) return;
    likeness.names.set(copy.keys[inCopy], main.keys[inMain]);
    if (isBookkeeping(main.keys[inMain])) return;
    likeness.compared += matched.length + differing;
    likeness.differing += differing;
    likeness.evidence = Math.max(likeness.evidence, changes);
    if (inOrder) for (const at of matched) likeness.steps?.set(theirs.steps[at], ours.steps[at]);
  });
  return likeness;
}
