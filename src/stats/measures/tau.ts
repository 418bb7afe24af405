import { tTest } from '../distributions';
import { clamp } from '../vectors';
import type { Partition } from './grid';
import { bitCount, sharedWith, type Ranked } from './ranked';

export interface TauEstimate {
  tau: number;
  n: number;
  /** Null with fewer than FEWEST_CONFIGURATIONS. */
  ci: [number, number] | null;
  p: number | null;
}

export const FEWEST_CONFIGURATIONS = 5;
/** With fewer, the jackknife's own noise is too large to let seeds narrow the interval. */
const ENOUGH_FOR_JACKKNIFE = 12;

/**
 * Kendall's tau-b over the rows that both columns have, or null if either is constant there. Seeds of one
 * configuration are not independent, so the interval is a linearised jackknife over whole configurations.
 */
export function clusteredTau(first: Ranked, second: Ranked, configurations: Partition): TauEstimate | null {
  const [a, b] = [sharedWith(first, second), sharedWith(second, first)];
  if (a.untiedPairs === 0 || b.untiedPairs === 0) return null;
  const n = a.order.length;
  const scores = scoresByRow(a, b);
  const scale = Math.sqrt(a.untiedPairs * b.untiedPairs);
  const tau = clamp(total(scores) / 2 / scale, -1, 1);
  const { squares, count } = influenceSquares({ a, b, scores, scale, tau }, configurations);
  if (count < FEWEST_CONFIGURATIONS) return { tau, n, ci: null, p: null };

  // A perfect order has no jackknife variance, so it counts as half a swap short of perfect.
  const limit = 1 - 2 / (count * (count - 1));
  const bounded = clamp(tau, -limit, limit);
  const jackknife = Math.sqrt(squares * count * (count - 1)) / (count - 2) / (1 - bounded * bounded);
  // The floor is the error for independent rows (Fieller, Hartley and Pearson 1957).
  const floor = Math.sqrt(0.437 / ((count < ENOUGH_FOR_JACKKNIFE ? count : n) - 4));
  const { ci, p } = tTest(Math.atanh(bounded), Math.max(jackknife, floor), count - 1);
  return { tau, n, ci: [Math.min(tau, Math.tanh(ci[0])), Math.max(tau, Math.tanh(ci[1]))], p };
}

function total(scores: Int32Array): number {
  let sum = 0;
  for (let row = 0; row < scores.length; row++) sum += scores[row];
  return sum;
}

/** Allocating these for each of a thousand pairs would cost more than the counting. */
let scratch = { scores: new Int32Array(), seenAt: new Int32Array(), influence: new Float64Array() };

/** For each row, its concordant less its discordant pairs. The result is overwritten by the next call. */
function scoresByRow(a: Ranked, b: Ranked): Int32Array {
  const rows = a.below.length;
  if (scratch.scores.length !== rows) {
    scratch = {
      scores: new Int32Array(rows),
      seenAt: new Int32Array(rows),
      influence: new Float64Array(rows),
    };
  }
  const [scores, seenAt] = [scratch.scores.fill(0), scratch.seenAt.fill(0)];
  const { order, above: aboveInA } = a;
  const { below, above } = b;
  const n = order.length;
  // The rows seen so far: one bit each at their place in b, and a binary tree of counts over the words.
  const bits = new Int32Array((n >> 5) + 1);
  const leaves = 1 << (32 - Math.clz32(bits.length));
  const tree = new Int32Array(2 * leaves);

  const balance = (level: number, seen: number): number => {
    let smaller = bitCount(bits[level >> 5] & ~(-1 << (level & 31)));
    for (let node = leaves + (level >> 5); node > 1; node >>= 1) smaller += tree[node ^ 1] & -(node & 1);
    return 2 * smaller + seenAt[level] - seen;
  };
  for (let start = 0; start < n;) {
    const end = n - aboveInA[order[start]];
    const first = order[start];
    if (end === start + 1 && seenAt[below[first]] === 0) {
      // With no tie, one walk up the tree both counts and enters the row.
      const level = below[first];
      let smaller = bitCount(bits[level >> 5] & ~(-1 << (level & 31)));
      for (let node = leaves + (level >> 5); node > 1; node >>= 1) {
        smaller += tree[node ^ 1] & -(node & 1);
        tree[node]++;
      }
      bits[level >> 5] |= 1 << (level & 31);
      seenAt[level] = 1;
      scores[first] = 2 * (2 * smaller - start) - (level - above[first]);
    } else {
      for (let i = start; i < end; i++) scores[order[i]] = balance(below[order[i]], start);
      for (let i = start; i < end; i++) {
        const place = below[order[i]] + seenAt[below[order[i]]]++;
        bits[place >> 5] |= 1 << (place & 31);
        for (let node = leaves + (place >> 5); node > 1; node >>= 1) tree[node]++;
      }
      // What is later in a is the whole column less what has been seen by now.
      for (let i = start; i < end; i++) {
        const row = order[i];
        scores[row] += (end === start + 1 ? scores[row] : balance(below[row], end)) - below[row] + above[row];
      }
    }
    start = end;
  }
  return scores;
}

function influenceSquares(
  { a, b, scores, scale, tau }: { a: Ranked; b: Ranked; scores: Int32Array; scale: number; tau: number },
  { codes, count: configurations }: Partition,
): { squares: number; count: number } {
  const influence = scratch.influence.fill(0, 0, configurations);
  const present = scratch.seenAt.fill(0, 0, configurations);
  const [perScore, perA, perB] = [1 / scale, tau / 2 / a.untiedPairs, tau / 2 / b.untiedPairs];
  const [belowA, aboveA, belowB, aboveB] = [a.below, a.above, b.below, b.above];
  for (let row = 0; row < codes.length; row++) {
    if (belowA[row] < 0) continue;
    present[codes[row]] = 1;
    influence[codes[row]] +=
      perScore * scores[row] - perA * (belowA[row] + aboveA[row]) - perB * (belowB[row] + aboveB[row]);
  }
  let squares = 0;
  let count = 0;
  for (let code = 0; code < configurations; code++) {
    squares += influence[code] * influence[code];
    count += present[code];
  }
  return { squares, count };
}
