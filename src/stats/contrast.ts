import { ALPHA, criticalT, type Test, twoSidedP } from './distributions';
import { cholesky } from './triangular';
import { addScaled, dot, sum } from './vectors';

/** Noise of variance 1: an AR(1) drift, plus a share that is independent, as evaluation noise is. */
interface NoiseModel {
  phi: number;
  white: number;
  prior: number;
}

/** Even steps in arcsin(phi), which is Jeffreys' prior for AR(1) noise, up to 0.98. */
const PHIS = Array.from({ length: 10 }, (_, i) => Math.sin((Math.asin(0.98) * i) / 9));
/**
 * A very slow drift under much white noise looks just like a lasting gap between the runs, which is the
 * thing being measured. No data could rule such a model out, so the whitest ones stop at a lower phi.
 */
const WHITE_SHARES = [
  { white: 0, prior: 0.4, slowest: 1 },
  { white: 0.1, prior: 0.15, slowest: 1 },
  { white: 0.3, prior: 0.15, slowest: 1 },
  { white: 0.55, prior: 0.15, slowest: 1 },
  { white: 0.8, prior: 0.15, slowest: 0.9 },
];
const NOISE_MODELS: NoiseModel[] = WHITE_SHARES.flatMap(({ white, prior, slowest }) =>
  PHIS.filter((phi) => phi <= slowest).map((phi) => ({ phi, white, prior })),
);

/** One run's rows of a regression in which each run has its own constant. */
interface RunRows {
  /** The columns that all runs share, and last the response. */
  columns: Float64Array[];
  /** The run's part of the weights that turn the response into the estimate. */
  weights: Float64Array;
}

/** The standard errors that an estimate may have, each with the chance that it is the right one. */
type ErrorMixture = { error: number; chance: number }[];

/**
 * A difference in level is very sensitive to slow drift, which one run pins down badly. So every noise
 * model is kept, at its posterior probability, where using the best one would be overconfident.
 */
export function contrastErrors(runs: RunRows[], df: number): ErrorMixture {
  const fits = NOISE_MODELS.map((model) => {
    const { logScale, squares } = restrictedFit(runs, model);
    const spread = sum(runs.map(({ weights }) => varianceOfSum(weights, model)));
    return {
      error: Math.sqrt((squares / df) * spread),
      logPosterior: Math.log(model.prior) + logScale - (df / 2) * Math.log(squares),
    };
  });
  const best = Math.max(...fits.map((fit) => fit.logPosterior));
  const odds = fits.map((fit) => Math.exp(fit.logPosterior - best));
  const total = sum(odds);
  return fits.map(({ error }, i) => ({ error, chance: odds[i] / total }));
}

/** Generalised least squares: the residual sum of squares, and the rest of the restricted likelihood. */
function restrictedFit(runs: RunRows[], model: NoiseModel): { logScale: number; squares: number } {
  const size = runs[0].columns.length;
  const gram = Array.from({ length: size }, () => new Array<number>(size).fill(0));
  let logScale = 0;
  for (const run of runs) {
    const filter = kalmanFilter(run.weights.length, model);
    const constant = filter.whiten(new Float64Array(run.weights.length).fill(1));
    const information = dot(constant, constant);
    const columns = run.columns.map(filter.whiten);
    for (const column of columns) addScaled(column, constant, -dot(column, constant) / information);
    for (let j = 0; j < size; j++) {
      for (let k = 0; k <= j; k++) gram[k][j] = gram[j][k] += dot(columns[j], columns[k]);
    }
    logScale -= (filter.logDeterminant + Math.log(information)) / 2;
  }
  // With the response last, the factor's last diagonal entry is the root of the residual sum of squares.
  const roots = cholesky(gram).map((row, j) => row[j]);
  for (const root of roots.slice(0, -1)) logScale -= Math.log(root);
  return { logScale, squares: Math.max(roots[size - 1] ** 2, 1e-300) };
}

/** Turns noise of this model into independent noise of variance 1, in O(n). */
function kalmanFilter(
  n: number,
  { phi, white }: NoiseModel,
): { whiten: (values: Float64Array) => Float64Array; logDeterminant: number } {
  const gains = new Float64Array(n);
  const scales = new Float64Array(n);
  let logDeterminant = 0;
  for (let i = 0, uncertainty = 1 - white; i < n; i++) {
    gains[i] = uncertainty / (uncertainty + white);
    scales[i] = 1 / Math.sqrt(uncertainty + white);
    logDeterminant += Math.log(uncertainty + white);
    uncertainty = phi * phi * uncertainty * (1 - gains[i]) + (1 - white) * (1 - phi * phi);
  }
  const whiten = (values: Float64Array): Float64Array => {
    const result = new Float64Array(n);
    for (let i = 0, predicted = 0; i < n; i++) {
      const surprise = values[i] - predicted;
      result[i] = surprise * scales[i];
      predicted = phi * (predicted + gains[i] * surprise);
    }
    return result;
  };
  return { whiten, logDeterminant };
}

/** The variance of a weighted sum of the noise, in O(n). */
function varianceOfSum(weights: Float64Array, { phi, white }: NoiseModel): number {
  let total = 0;
  for (let i = 0, carried = 0; i < weights.length; i++) {
    total += weights[i] * (weights[i] + 2 * (1 - white) * carried);
    carried = phi * (carried + weights[i]);
  }
  return total;
}

/** A t test, averaged over the errors that the estimate may have. */
export function mixtureTest(estimate: number, mixture: ErrorMixture, df: number): Test {
  const likely = mixture.filter(({ chance }) => chance > 1e-7);
  const tail = (size: number): number =>
    Math.min(1, sum(likely.map(({ error, chance }) => chance * twoSidedP(size / error, df))));
  let low = criticalT(df) * Math.min(...likely.map(({ error }) => error));
  let high = criticalT(df) * Math.max(...likely.map(({ error }) => error));
  const p = tail(estimate);
  // Starting the search at the estimate keeps the interval on the same side of zero as p, to the last bit.
  const size = Math.abs(estimate);
  if (p < ALPHA) high = Math.min(high, size * (1 - 1e-12));
  else low = Math.max(low, size);
  for (let halving = 0; halving < 16; halving++) {
    const middle = Math.sqrt(low * high);
    if (tail(middle) > ALPHA) low = middle;
    else high = middle;
  }
  return { ci: [estimate - high, estimate + high], p };
}
