import { type Basis, residualsOn } from './projection';
import { dot } from './vectors';

/** The studentised residual beyond which a point is wild. */
const WILD = 5;
const MAX_WILD_POINTS = 3;

/**
 * Moves wild points, such as a failed evaluation, to where the other points put them. Clipping their
 * residuals is not enough: they drag the curve, and give their neighbours residuals that all sets share.
 */
export function tamed(basis: Basis, y: Float64Array, residuals: Float64Array): Float64Array {
  let result = y;
  let left = residuals;
  for (let round = 0; round < MAX_WILD_POINTS; round++) {
    let worst = 0;
    for (let i = 1; i < left.length; i++) if (Math.abs(left[i]) > Math.abs(left[worst])) worst = i;
    const freedom = basis.reduce((rest, column) => rest - column[worst] ** 2, 1);
    const own = left[worst] ** 2 / freedom;
    const others = dot(left, left) - own;
    // If nothing else is left, the point is all the noise there is, and the test would be of rounding error.
    const isWild = others > 1e-9 * own && own * (y.length - basis.length - 1) > WILD ** 2 * others;
    if (!isWild) break;
    result = result.slice();
    result[worst] -= left[worst] / freedom;
    left = residualsOn(basis, result);
  }
  return result;
}
