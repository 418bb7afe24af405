/**
 * Ranks from 1, with ties given their mean rank. Values within `tolerance` of the first of their group
 * count as tied: residuals that are equal on paper differ in their last bits.
 */
export function ranks(values: ArrayLike<number>, tolerance = 0): Float64Array {
  const n = values.length;
  // A typed sort with no comparator, and then a search, is several times quicker than sorting indices.
  const sorted = Float64Array.from(values).sort();
  const rankAt = new Float64Array(n);
  for (let start = 0, end = 1; start < n; start = end++) {
    while (end < n && sorted[end] <= sorted[start] + tolerance) end++;
    rankAt.fill((start + end + 1) / 2, start, end);
  }
  const result = new Float64Array(n);
  for (let i = 0; i < n; i++) result[i] = rankAt[firstAtLeast(sorted, values[i])];
  return result;
}

function firstAtLeast(sorted: Float64Array, value: number): number {
  let low = 0;
  let high = sorted.length - 1;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (sorted[middle] < value) low = middle + 1;
    else high = middle;
  }
  return low;
}
