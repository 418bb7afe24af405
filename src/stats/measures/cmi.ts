import { crossed, subsetsOf, type Grid, type Partition } from './grid';
import { isComplete, sharedWith, type Ranked } from './ranked';

/** Tables grow with the square of the classes, and with more than this hold too few pairs a cell to mean much. */
export const MOST_CONDITIONS = 256;

/** The configurations' classes under each set of at most two hyperparameters. */
export function conditioningsOf({ axes, seeds }: Grid): Partition[] {
  const sets = [0, 1, 2].flatMap((size) => subsetsOf(axes, size));
  // With one configuration a class, nothing is uncertain, and the definition passes over the set.
  return sets.map((set) => crossed(set, seeds.length)).filter(({ count }) => count < seeds.length);
}

/** For each measure, I(Vμ; Vg | U) / H(Vg | U), where U is the two rows' classes. Infinity if H is 0. */
export function informationShares(measures: readonly Ranked[], target: Ranked, classes: Partition): number[] {
  const whole = layOut(target, classes);
  return measures.map((measure) => {
    const layout = isComplete(measure) ? whole : layOut(sharedWith(target, measure), classes);
    return informationShare(layout, ...countPairs(sharedWith(measure, target), layout, classes));
  });
}

/** Each class gets a stretch of slots, one for each of its members by rising target and one spare. */
interface Layout {
  /** At [row · classes + class]: the slot after the class's members whose target is below the row's. */
  slots: Int32Array;
  ends: Int32Array;
  /** At [a · classes + b]: the ordered pairs from class a to class b, and those whose first has the larger target. */
  pairs: Float64Array;
  targetAbove: Float64Array;
}

const BLOCK_BITS = 4;
const BLOCK = 1 << BLOCK_BITS;

function layOut({ order, below, above }: Ranked, { codes, count }: Partition): Layout {
  const sizes = new Int32Array(count);
  for (const row of order) sizes[codes[row]]++;
  let next = 0;
  const ends = sizes.map((size) => (next += BLOCK * Math.ceil((size + 1) / BLOCK)));
  const starts = ends.map((_, at) => ends[at - 1] ?? 0);
  const reached = starts.slice();
  const slots = new Int32Array(below.length * count);
  const targetAbove = new Float64Array(count * count);
  for (let start = 0, end = 0; start < order.length; start = end) {
    end = order.length - above[order[start]];
    for (let i = start; i < end; i++) {
      slots.set(reached, order[i] * count);
      const from = codes[order[i]] * count;
      for (let to = 0; to < count; to++) targetAbove[from + to] += reached[to] - starts[to];
    }
    for (let i = start; i < end; i++) reached[codes[order[i]]]++;
  }
  const pairs = targetAbove.map((_, cell) => {
    const [from, to] = [Math.floor(cell / count), cell % count];
    return sizes[from] * (sizes[to] - Number(from === to));
  });
  return { slots, ends, pairs, targetAbove };
}

/** By pair of classes: the pairs whose first has the larger measure, and those where the target is larger too. */
function countPairs(
  { order, above }: Ranked,
  { slots, ends }: Layout,
  { codes, count }: Partition,
): [Float64Array, Float64Array] {
  const measureAbove = new Float64Array(count * count);
  const bothAbove = new Float64Array(count * count);
  const seen = new Int32Array(count);
  // How many of a class's rows seen so far lie before a slot: within the slot's block, and in earlier blocks.
  const inBlock = new Int32Array(ends[count - 1]);
  const beforeBlock = new Int32Array(inBlock.length >> BLOCK_BITS);
  for (let start = 0, end = 0; start < order.length; start = end) {
    end = order.length - above[order[start]];
    for (let i = start; i < end; i++) {
      const own = order[i] * count;
      const from = codes[order[i]] * count;
      for (let to = 0; to < count; to++) {
        const slot = slots[own + to];
        bothAbove[from + to] += inBlock[slot] + beforeBlock[slot >> BLOCK_BITS];
        measureAbove[from + to] += seen[to];
      }
    }
    for (let i = start; i < end; i++) {
      const code = codes[order[i]];
      const slot = slots[order[i] * count + code];
      const lastBlock = ends[code] >> BLOCK_BITS;
      for (let later = slot + 1; later & (BLOCK - 1); later++) inBlock[later]++;
      for (let block = (slot >> BLOCK_BITS) + 1; block < lastBlock; block++) beforeBlock[block]++;
      seen[code]++;
    }
  }
  return [measureAbove, bothAbove];
}

let smallTerms: Float64Array | undefined;

function informationShare(
  { pairs, targetAbove: target }: Layout,
  measure: Float64Array,
  both: Float64Array,
): number {
  const terms = (smallTerms ??= Float64Array.from({ length: 16_384 }, (_, n) => n && n * Math.log(n)));
  const term = (n: number): number => (n < terms.length ? terms[n | 0] : n * Math.log(n));
  const entropy = (hits: number, all: number): number => term(all) - term(hits) - term(all - hits);
  let before = 0;
  let after = 0;
  for (let cell = 0; cell < pairs.length; cell++) {
    before += entropy(target[cell], pairs[cell]);
    after +=
      entropy(both[cell], measure[cell]) + entropy(target[cell] - both[cell], pairs[cell] - measure[cell]);
  }
  return before > 0 ? Math.max(0, 1 - after / before) : Infinity;
}
