// ml-matrix factorises. Its solve() builds several matrices a call, too slow for one call per set and
// model, and offers no half solve, which is all that a sum of squares needs.

/** Solves L v = b. */
export function solveLower(lower: number[][], b: Float64Array): Float64Array {
  const v = b.slice();
  for (let i = 0; i < v.length; i++) {
    const row = lower[i];
    let rest = v[i];
    for (let j = 0; j < i; j++) rest -= row[j] * v[j];
    v[i] = rest / row[i];
  }
  return v;
}

/** Solves Lᵀ v = b. */
export function solveUpper(lower: number[][], b: Float64Array): Float64Array {
  const v = b.slice();
  for (let i = v.length - 1; i >= 0; i--) {
    const row = lower[i];
    v[i] /= row[i];
    for (let j = 0; j < i; j++) v[j] -= row[j] * v[i];
  }
  return v;
}
