// Plain loops: these run for every pair of sets, mostly before the JIT compiler has warmed up.

export function dot(a: Float64Array, b: Float64Array): number {
  let total = 0;
  for (let i = 0; i < a.length; i++) total += a[i] * b[i];
  return total;
}

/** The sum of values[i] · values[i - lag]. */
export function laggedDot(values: Float64Array, lag: number): number {
  return dot(values.subarray(lag), values);
}

/** A loop that meets many kinds of array is ten times slower on them all, so those below meet only this kind. */
export function typed(values: ArrayLike<number>): Float64Array {
  return values instanceof Float64Array ? values : new Float64Array(values);
}

export function atRows(values: Float64Array, rows: ArrayLike<number>): Float64Array {
  const picked = new Float64Array(rows.length);
  for (let at = 0; at < rows.length; at++) picked[at] = values[rows[at]];
  return picked;
}

export function sum(numbers: ArrayLike<number>): number {
  // Copying a few seeds' scores would cost far more than adding them.
  if (Array.isArray(numbers)) return (numbers as number[]).reduce((total, value) => total + value, 0);
  const values = typed(numbers);
  let total = 0;
  for (let i = 0; i < values.length; i++) total += values[i];
  return total;
}

export function mean(values: ArrayLike<number>): number {
  return sum(values) / values.length;
}

export const meanOrNull = (values: readonly number[]): number | null =>
  values.length > 0 ? mean(values) : null;

export function squaresAboutMean(numbers: ArrayLike<number>): number {
  const values = typed(numbers);
  const centre = mean(values);
  let total = 0;
  for (let i = 0; i < values.length; i++) total += (values[i] - centre) * (values[i] - centre);
  return total;
}

export function extent(numbers: ArrayLike<number>): [number, number] {
  const values = typed(numbers);
  let low = Infinity;
  let high = -Infinity;
  for (let i = 0; i < values.length; i++) {
    if (values[i] < low) low = values[i];
    if (values[i] > high) high = values[i];
  }
  return [low, high];
}

/** True when the values differ by no more than rounding, as averages of equal scores may. */
export function isConstant(values: ArrayLike<number>): boolean {
  const [low, high] = extent(values);
  return !(high - low > 1e-13 * Math.max(Math.abs(low), Math.abs(high)));
}

/** offset + factor · values. */
export function affine(values: ArrayLike<number>, factor: number, offset = 0): Float64Array {
  const result = new Float64Array(values);
  for (let i = 0; i < result.length; i++) result[i] = offset + factor * result[i];
  return result;
}

export function centred(values: ArrayLike<number>): Float64Array {
  return affine(values, 1, -mean(values));
}

/** Centred and of length one, so that the dot product of two is their correlation. Zeros if constant. */
export function standardised(values: ArrayLike<number>): Float64Array {
  const result = centred(values);
  const length = Math.sqrt(dot(result, result));
  if (length > 0) for (let i = 0; i < result.length; i++) result[i] /= length;
  return result;
}

/** Mapped onto 0 to 1. Zeros if constant. */
export function unitRange(values: ArrayLike<number>): Float64Array {
  const result = new Float64Array(values);
  if (isConstant(result)) return result.fill(0);
  const [low, high] = extent(result);
  for (let i = 0; i < result.length; i++) result[i] = (result[i] - low) / (high - low);
  return result;
}

/** target += factor · values, in place. */
export function addScaled(target: Float64Array, values: Float64Array, factor: number): void {
  for (let i = 0; i < target.length; i++) target[i] += factor * values[i];
}

export function subtract(a: Float64Array, b: Float64Array): Float64Array {
  const result = a.slice();
  addScaled(result, b, -1);
  return result;
}

export function clamp(value: number, low: number, high: number): number {
  return Math.min(high, Math.max(low, value));
}

/** The sample variance. It is 0 for one value. */
export const varianceOf = (values: ArrayLike<number>): number =>
  squaresAboutMean(values) / Math.max(1, values.length - 1);

/** The squared standard error of the mean. */
export const varianceOfMean = (values: ArrayLike<number>): number => varianceOf(values) / values.length;

/** The item with the highest score. Ties, which rounding must not break, go to the earlier one. */
export function foremost<Item>(items: readonly Item[], score: (item: Item) => number): Item {
  const scores = items.map((item) => score(item));
  return items[scores.reduce((best, each, at) => (each > scores[best] + 1e-9 ? at : best), 0)];
}

/** The weighted squares about the weighted mean. With precisions as weights it is Cochran's Q. */
export function weightedSquares(values: readonly number[], weights: readonly number[]): number {
  const centre = sum(values.map((value, at) => value * weights[at])) / sum(weights);
  return sum(values.map((value, at) => weights[at] * (value - centre) ** 2));
}

export function median(values: ArrayLike<number>): number {
  const sorted = new Float64Array(values).sort();
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}
