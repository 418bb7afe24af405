import { isBookkeeping, plainKey } from '../../reading/guess/sameRun';
import { firstFrom, unpackSeries, type Series, type SeriesTable } from '../seriesTable';
import { isSameValue } from './mergedSeries';

/** How the values of a possible copy compare with those of the main log. Counters and timings don't count. */
export interface Likeness {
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
