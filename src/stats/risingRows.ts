import { typed } from './vectors';

/**
 * The rows with a finite value, by rising value. A radix sort in single precision does nearly all the work, several
 * times quicker than the built-in sort, which then settles the few values that single precision can't tell apart.
 */
export function risingRows(numbers: ArrayLike<number>): Int32Array {
  const values = typed(numbers);
  const keys = new Int32Array(values.length);
  new Float32Array(keys.buffer).set(values);
  let order: Int32Array = new Int32Array(values.length);
  let count = 0;
  for (let row = 0; row < values.length; row++) {
    // Flipping these bits makes a float's order that of an unsigned integer.
    keys[row] ^= (keys[row] >> 31) | (1 << 31);
    if (Number.isFinite(values[row])) order[count++] = row;
  }
  order = order.subarray(0, count);
  const bits = count < 1_000 ? 8 : 11;
  for (let shift = 0; shift < 32; shift += bits) order = byDigit(order, keys, shift, 1 << bits);
  for (let start = 0, end = 1; start < count; start = end++) {
    let differ = false;
    for (; end < count && keys[order[end]] === keys[order[start]]; end++) {
      differ ||= values[order[end]] !== values[order[start]];
    }
    if (differ) order.subarray(start, end).sort((a, b) => values[a] - values[b]);
  }
  return order;
}

const next = new Int32Array(2 ** 11 + 1);

function byDigit(order: Int32Array, keys: Int32Array, shift: number, digits: number): Int32Array {
  next.fill(0, 0, digits + 1);
  for (let i = 0; i < order.length; i++) next[((keys[order[i]] >>> shift) & (digits - 1)) + 1]++;
  for (let digit = 1; digit < digits; digit++) next[digit] += next[digit - 1];
  const moved = new Int32Array(order.length);
  for (let i = 0; i < order.length; i++) moved[next[(keys[order[i]] >>> shift) & (digits - 1)]++] = order[i];
  return moved;
}
