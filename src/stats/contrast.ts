import { ALPHA, criticalT, type Test, twoSidedP } from './distributions';
import type { Basis } from './projection';
import { prepareSerialRegression } from './serialRegression';
import { sum } from './vectors';

/** Even steps in arcsin(phi), which is Jeffreys' prior for AR(1) noise. */
const PHIS = Array.from({ length: 16 }, (_, i) => Math.sin((Math.PI / 2) * (i / 15.6)));

/** The standard errors that an estimate may have, each with the chance that it is the right one. */
export type ErrorMixture = { error: number; chance: number }[];

/**
 * The error of the estimate `weights · y`, from a regression on `basis` with AR(1) noise in runs that
 * begin at `starts`. A difference in level is very sensitive to phi, and one run pins phi down badly:
 * so every phi is kept, at its posterior probability, where using the best one would be overconfident.
 */
export function contrastErrors(
  basis: Basis,
  y: Float64Array,
  weights: Float64Array,
  starts: number[],
): ErrorMixture {
  const fits = prepareSerialRegression(basis, PHIS, starts)(y);
  const best = Math.max(...fits.map((fit) => fit.logLikelihood));
  const likelihoods = fits.map((fit) => Math.exp(fit.logLikelihood - best));
  const total = sum(likelihoods);
  return fits.map(({ phi, innovationVariance }, i) => ({
    error: Math.sqrt((innovationVariance / (1 - phi * phi)) * serialQuadratic(weights, phi, starts)),
    chance: likelihoods[i] / total,
  }));
}

/** wᵀCw for the AR(1) correlation matrix C, in O(n). */
function serialQuadratic(weights: Float64Array, phi: number, starts: number[]): number {
  let total = 0;
  starts.forEach((start, run) => {
    let carried = 0;
    for (let i = start; i < (starts[run + 1] ?? weights.length); i++) {
      total += weights[i] * (weights[i] + 2 * carried);
      carried = phi * (carried + weights[i]);
    }
  });
  return total;
}

/** A t test, averaged over the errors that the estimate may have. */
export function mixtureTest(estimate: number, mixture: ErrorMixture, df: number): Test {
  const likely = mixture.filter(({ chance }) => chance > 1e-9);
  const tail = (size: number): number =>
    Math.min(1, sum(likely.map(({ error, chance }) => chance * twoSidedP(size / error, df))));
  let low = criticalT(df) * Math.min(...likely.map(({ error }) => error));
  let high = criticalT(df) * Math.max(...likely.map(({ error }) => error));
  for (let halving = 0; halving < 24; halving++) {
    const middle = Math.sqrt(low * high);
    if (tail(middle) > ALPHA) low = middle;
    else high = middle;
  }
  return { ci: [estimate - high, estimate + high], p: tail(estimate) };
}
