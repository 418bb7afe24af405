import { addScaled, dot } from './vectors';

/** Orthonormal columns that span a regression's design. */
export type Basis = Float64Array[];

export function constantBasis(n: number): Basis {
  return [new Float64Array(n).fill(1 / Math.sqrt(n))];
}

/** What is left of y after least squares on the basis. */
export function residualsOn(basis: Basis, y: Float64Array): Float64Array {
  const residuals = y.slice();
  for (const axis of basis) addScaled(residuals, axis, -dot(axis, residuals));
  return residuals;
}

/** Adds columns by modified Gram-Schmidt, passing over any that the basis spans already. */
export function extendBasis(basis: Basis, columns: Float64Array[]): Basis {
  const extended = [...basis];
  for (const column of columns) {
    const rest = residualsOn(extended, column);
    const squares = dot(rest, rest);
    if (!(squares > 1e-12 * dot(column, column))) continue;
    const factor = 1 / Math.sqrt(squares);
    for (let i = 0; i < rest.length; i++) rest[i] *= factor;
    extended.push(rest);
  }
  return extended;
}

/** The sum of the columns, each times its share. */
export function combined(columns: readonly Float64Array[], shares: readonly number[]): Float64Array {
  const result = new Float64Array(columns[0].length);
  columns.forEach((column, j) => addScaled(result, column, shares[j]));
  return result;
}
