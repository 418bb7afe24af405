import { memo } from '../../memo';
import { ALPHA, tTest, holm } from '../distributions';
import { addScaled, clamp, sum } from '../vectors';
import type { Partition } from './grid';
import { sharedWith, type Ranked } from './ranked';

/** Null where it is undefined. */
export interface Tau {
  tau: number | null;
  /** Null with fewer than FEWEST_CONFIGURATIONS. */
  ci: [number, number] | null;
  p: number | null;
}

export function negated<Estimate extends Omit<Tau, 'p'>>(estimate: Estimate): Estimate {
  const { tau, ci } = estimate;
  return { ...estimate, tau: tau && -tau, ci: ci && [-ci[1], -ci[0]] };
}

export const FEWEST_CONFIGURATIONS = 5;
/** With fewer, the jackknife's own noise is too large to let seeds narrow the interval. */
const ENOUGH_FOR_JACKKNIFE = 12;

/**
 * Kendall's tau-b over the rows that both columns have, or null if either is absent or constant. Seeds of one
 * configuration are not independent, so the interval is a linearised jackknife over whole configurations.
 * For residuals, each of the `covariates` that were fitted costs a row.
 */
export function clusteredTau(
  first: Ranked | null,
  second: Ranked | null,
  configurations: Partition,
  covariates = 0,
): (Tau & { tau: number; n: number }) | null {
  if (!first || !second) return null;
  const [a, b] = [sharedWith(first, second), sharedWith(second, first)];
  if (a.untiedPairs === 0 || b.untiedPairs === 0) return null;
  const n = a.order.length;
  const scores = concordanceByClass(a, b, configurations);
  const scale = Math.sqrt(a.untiedPairs * b.untiedPairs);
  const tau = clamp(sum(scores) / 2 / scale, -1, 1);
  const [ofA, ofB] = [totalsOf(a, configurations), totalsOf(b, configurations)];
  const [perA, perB] = [tau / 2 / a.untiedPairs, tau / 2 / b.untiedPairs];
  let squares = 0;
  for (let code = 0; code < scores.length; code++) {
    const influence = scores[code] / scale - perA * ofA.untied[code] - perB * ofB.untied[code];
    squares += influence * influence;
  }
  const count = ofA.present;
  if (count < FEWEST_CONFIGURATIONS) return { tau, n, ci: null, p: null };

  // A perfect order has no jackknife variance, so it counts as half a swap short of perfect.
  const limit = 1 - 2 / (count * (count - 1));
  const bounded = clamp(tau, -limit, limit);
  const jackknife = Math.sqrt(squares * count * (count - 1)) / (count - 2) / (1 - bounded * bounded);
  // The floor is the error for independent rows (Fieller, Hartley and Pearson 1957).
  const floor = Math.sqrt(0.437 / ((count < ENOUGH_FOR_JACKKNIFE ? count : n) - 4));
  const error = Math.max(jackknife, floor) * Math.sqrt(n / Math.max(1, n - covariates));
  const { ci, p } = tTest(Math.atanh(bounded), error, count - 1);
  return { tau, n, ci: [Math.min(tau, Math.tanh(ci[0])), Math.max(tau, Math.tanh(ci[1]))], p };
}

export function bitCount(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

/** What depends on one column alone: each row's class in the column's order, and sums over the rows of each class. */
const totalsOf = memo(
  ({ order, below, above }: Ranked, classes: Partition) => {
    // The rows that a row is not tied with, and those below it less those above it.
    const [untied, lead] = [new Float64Array(classes.count), new Float64Array(classes.count)];
    const codes = new Int32Array(order.length);
    for (let i = 0; i < order.length; i++) {
      const row = order[i];
      untied[(codes[i] = classes.codes[row])] += below[row] + above[row];
      lead[codes[i]] += below[row] - above[row];
    }
    // In a column that varies, every row has another that it is not tied with.
    return { codes, untied, lead, present: untied.filter((rows) => rows > 0).length };
  },
  (column, classes) => ({ owner: column, inputs: [classes] }),
);

/** Making these anew for each of a thousand pairs of columns would cost much memory. */
const scratchFor = memo(({ codes, count }: Partition) => {
  const words = 1 << (32 - Math.clz32(codes.length >> 5));
  const [atLevel, bits, tree] = [codes.length, words, 2 * words].map((size) => new Int32Array(size));
  return { atLevel, bits, tree, scores: new Float64Array(count) };
});

/**
 * For each class, the concordant less the discordant pairs that its rows are in. The columns share their rows. The next
 * call overwrites the result.
 *
 * Rows are entered in the order of `a`. A row's lead is the entered rows that are lower in `b` less those that are
 * higher. Its score is its lead before its tie in `a` is entered, plus its lead after that, less its lead over all rows.
 */
function concordanceByClass(a: Ranked, b: Ranked, classes: Partition): Float64Array {
  const scratch = scratchFor(classes);
  for (const numbers of Object.values(scratch)) numbers.fill(0);
  const rows = { order: a.order, codes: totalsOf(a, classes).codes, levels: b.below };
  let done = 0;
  for (const [start, end] of a.ties) {
    addLeads(rows, scratch, done, start, 2);
    addLeads(rows, scratch, start, end, 1, start);
    addLeads(rows, scratch, start, end, 0);
    addLeads(rows, scratch, start, end, 1, end);
    done = end;
  }
  addLeads(rows, scratch, done, a.order.length, 2);
  addScaled(scratch.scores, totalsOf(b, classes).lead, -1);
  return scratch.scores;
}

/** All rows in one class, for each power of two. */
const oneClass: Partition[] = [];

/** The concordant less the discordant pairs. The columns share their rows. */
export function concordance(a: Ranked, b: Ranked): number {
  const power = 32 - Math.clz32(a.values.length);
  oneClass[power] ??= { codes: new Int32Array(2 ** power - 1), count: 1 };
  return concordanceByClass(a, b, oneClass[power])[0] / 2;
}

/** Adds each row's weighted lead to its class, and enters the row. Given how many are `entered`, it enters no more. */
function addLeads(
  { order, codes, levels }: Record<'order' | 'codes' | 'levels', Int32Array>,
  { atLevel, bits, tree, scores }: ReturnType<typeof scratchFor>,
  start: number,
  end: number,
  weight: number,
  entered = -1,
): void {
  const enters = Number(entered < 0);
  // An entered row is a bit at its place. Over those words stands a binary tree, which is walked without a branch.
  for (let i = start; i < end; i++) {
    const level = levels[order[i]];
    const tied = atLevel[level];
    const place = level + tied;
    let before = bitCount(bits[place >> 5] & ~(-1 << place));
    for (let node = bits.length + (place >> 5); node > 1; node >>= 1) {
      before = (before + (tree[node ^ 1] & -(node & 1))) | 0;
      tree[node] = (tree[node] + enters) | 0;
    }
    bits[place >> 5] |= enters << place;
    atLevel[level] = tied + enters;
    scores[codes[i]] += weight * (2 * before - tied - (enters ? i : entered));
  }
}

/** What becomes of a measure's in-domain order under one shift. */
export type Stability = 'holds' | 'reverses' | 'lost' | 'unclear';

/** With thousands of models a tau under this is significant, and still of no use. */
export const LEAST_USEFUL = 0.1;
const WEAK = 0.2;

/**
 * By measure and shift; null where the measure has no clear in-domain order, or no interval on that shift.
 * Holm's correction runs over the measures in domain, and then over every shift of those that pass.
 */
export function judgeStability(
  measures: readonly { inDomain: Tau; shifts: readonly Tau[] }[],
): (Stability | null)[][] {
  const clearInDomain = clearAmong(measures.map(({ inDomain }) => inDomain));
  const clear = clearAmong(
    measures.flatMap(({ inDomain, shifts }) => (clearInDomain.has(inDomain) ? shifts : [])),
  );
  return measures.map(({ inDomain, shifts }) =>
    shifts.map((shift) => {
      if (!clearInDomain.has(inDomain) || !inDomain.ci || !shift.ci) return null;
      const sign = Math.sign(inDomain.tau ?? 0);
      if (clear.has(shift) && sign * (shift.tau ?? 0) < 0) return 'reverses';
      const atMost = Math.max(...shift.ci.map((end) => sign * end));
      const formerlyAtLeast = Math.min(...inDomain.ci.map((end) => sign * end));
      if (atMost < WEAK && formerlyAtLeast > WEAK) return 'lost';
      return clear.has(shift) ? 'holds' : 'unclear';
    }),
  );
}

function clearAmong(all: readonly Tau[]): Set<Tau> {
  const tested = all.filter(({ p }) => p !== null);
  const adjusted = holm(tested.map(({ p }) => p ?? 1));
  return new Set(tested.filter(({ tau }, at) => adjusted[at] < ALPHA && Math.abs(tau ?? 0) >= LEAST_USEFUL));
}
