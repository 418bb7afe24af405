import { signed } from '../../text/numbers';
import { count, listOf } from '../../text/phrases';
import { smallestCover } from './cover';
import type { GroupResult, PairResult, SetResult } from './result';
import { clusteredOrder } from './setOrder';
import { foremost, type Terms } from './wording';

/** A weaker link, however certain, leaves over three quarters of the other set's variance unseen. */
const CLOSE = { pearson: 0.5, spearman: 0.5, kendall: 1 / 3 };

/** For each set, whether it can stand in for the others; and the fewest sets that cover all. */
export function judgeSets(
  keys: readonly string[],
  pairs: readonly PairResult[],
  explainedOf: (key: string) => number | null,
  method: GroupResult['method'],
  terms: Terms,
): Pick<GroupResult, 'sets' | 'cover'> {
  const sorted = keys.toSorted();
  const places = new Map(sorted.map((key, place) => [key, place]));
  const grid = sorted.map((): (PairResult | undefined)[] => new Array(sorted.length));
  for (const pair of pairs) {
    const [i, j] = [places.get(pair.a) ?? 0, places.get(pair.b) ?? 0];
    grid[i][j] = grid[j][i] = pair;
  }
  const close = CLOSE[method];
  // Rounded, so that the last bits of a sum can't reorder the sets.
  const similarity = (i: number, j: number): number => Math.round(1e6 * (grid[i][j]?.partial ?? 0));
  const sets = clusteredOrder(sorted.length, similarity).map((place): SetResult => {
    const key = sorted[place];
    const own = grid[place].filter((pair) => pair !== undefined);
    return {
      key,
      label: terms.labelOf(key),
      explained: explainedOf(key),
      ...standIn(key, own, close, terms),
    };
  });
  const agreeing = grid.map((row) =>
    row.flatMap((pair, other) => (pair && tracks(pair, close) ? other : [])),
  );
  return { sets, cover: smallestCover(agreeing).map((place) => sorted[place]) };
}

function tracks({ verdict, partial, fragile }: PairResult, close: number): boolean {
  return verdict === 'agree' && !fragile && (partial ?? 0) >= close;
}

function standIn(
  key: string,
  pairs: readonly PairResult[],
  close: number,
  { labelOf }: Terms,
): Pick<SetResult, 'standsIn' | 'standsInReason'> {
  const otherOf = ({ a, b }: PairResult): string => labelOf(a === key ? b : a);
  const name = labelOf(key);
  if (pairs.length === 0) {
    return { standsIn: 'unknown', standsInReason: `There is no other OOD set to check ${name} against.` };
  }
  const firm = pairs.filter(({ fragile }) => !fragile);
  const conflicts = firm.filter(({ verdict }) => verdict === 'conflict');
  const distant = firm.filter(({ ci }) => ci && ci[1] < close);
  if (conflicts.length > 0 || distant.length > 0) {
    const relation = conflicts.length > 0 ? 'conflicts with' : 'says little about';
    const worstFirst = (conflicts.length > 0 ? conflicts : distant).toSorted(
      (a, b) => (a.partial ?? 0) - (b.partial ?? 0),
    );
    const others = worstFirst.map((pair) => `${otherOf(pair)} (${signed(pair.partial)})`);
    return { standsIn: 'no', standsInReason: `${name} ${relation} ${listOf(others, 2)}.` };
  }
  const open = pairs.filter((pair) => !tracks(pair, close));
  if (open.length > 0) {
    const standsInReason = `It is not settled whether ${name} tracks ${listOf(open.map(otherOf), 2)}.`;
    return { standsIn: 'unknown', standsInReason };
  }
  const weakest = foremost(pairs, ({ partial }) => -(partial ?? 0));
  const all = pairs.length > 1 ? `all ${count(pairs.length, 'other set')}, least with ` : '';
  return {
    standsIn: 'yes',
    standsInReason: `${name} agrees with ${all}${otherOf(weakest)} (${signed(weakest.partial)}).`,
  };
}
