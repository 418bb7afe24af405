import { constantBasis, extendBasis, residualsOn } from './projection';
import { affine, dot, isConstant, squaresAboutMean, unitRange } from './vectors';

/** Residuals with less than this share of the variance are rounding error. */
const NOTHING_LEFT = 1e-10;
/** Where a spline leaves more than this share, the series is taken to have noise in it. */
const CLEARLY_NOISY = 1e-3;
const MAX_DEGREE = 12;

/**
 * Whether y is a smooth function of x and nothing else. A spline leaves residuals even then, and two such
 * sets would seem to agree through its error, so a close fit is tried again with a polynomial.
 */
export function isExactFunction(x: Float64Array, y: Float64Array, residuals: Float64Array): boolean {
  if (isConstant(y)) return true;
  const shareLeft = (left: Float64Array): number => dot(left, left) / squaresAboutMean(y);
  const share = shareLeft(residuals);
  if (share < NOTHING_LEFT || share > CLEARLY_NOISY) return share < NOTHING_LEFT;
  const position = affine(unitRange(x), 2, -1);
  let basis = constantBasis(x.length);
  for (let degree = 1; degree <= Math.min(MAX_DEGREE, x.length / 2 - 1); degree++) {
    basis = extendBasis(basis, [basis[basis.length - 1].map((value, i) => value * position[i])]);
  }
  return shareLeft(residualsOn(basis, y)) < NOTHING_LEFT;
}
