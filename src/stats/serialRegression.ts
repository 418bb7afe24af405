import { CholeskyDecomposition } from 'ml-matrix';
import { type Basis, residualsOn } from './projection';
import { solveLower, solveUpper } from './triangular';
import { addScaled, dot } from './vectors';

/** One candidate AR(1) coefficient, fitted to one series by generalised least squares. */
export interface SerialFit {
  phi: number;
  /** The restricted likelihood, which unlike the plain one allows for what the fit takes from the noise. */
  logLikelihood: number;
  innovationVariance: number;
  /** The residuals, each less what the one before predicts. They are independent if phi is right. */
  innovations(): Float64Array;
}

/**
 * Prepares regressions on `basis` with AR(1) errors, one for each of `phis`. The rows are the checkpoints
 * of runs laid end to end, which begin at `starts`.
 *
 * The errors' inverse covariance is I - phi·N + phi²·J, where N sums a row's neighbours and J drops the
 * ends of runs. So a few products, taken once, serve every phi, and nothing is n × n.
 */
export function prepareSerialRegression(
  basis: Basis,
  phis: number[],
  starts = [0],
): (y: Float64Array) => SerialFit[] {
  const n = basis[0].length;
  const size = basis.length;
  const ends = [...starts, ...starts.map((_, run) => (starts[run + 1] ?? n) - 1)];
  const products = (v: Float64Array): { neighbours: Float64Array; atEnds: Float64Array; own: number } => {
    const summed = neighbourSums(v, starts);
    const neighbours = new Float64Array(size);
    const atEnds = new Float64Array(size);
    for (let j = 0; j < size; j++) {
      neighbours[j] = dot(basis[j], summed);
      for (const end of ends) atEnds[j] += basis[j][end] * v[end];
    }
    return { neighbours, atEnds, own: dot(v, summed) };
  };
  const columns = basis.map(products);

  const models = phis.map((phi) => {
    const system = basis.map(() => new Array<number>(size));
    for (let j = 0; j < size; j++) {
      const { neighbours, atEnds } = columns[j];
      for (let k = 0; k < j; k++) system[j][k] = system[k][j] = -phi * (neighbours[k] + phi * atEnds[k]);
      system[j][j] = 1 + phi * phi - phi * (neighbours[j] + phi * atEnds[j]);
    }
    const lower = new CholeskyDecomposition(system).lowerTriangularMatrix.to2DArray();
    let logScale = (starts.length / 2) * Math.log(1 - phi * phi);
    for (let j = 0; j < size; j++) logScale -= Math.log(lower[j][j]);
    return { phi, lower, logScale };
  });

  return (y) => {
    const residuals = residualsOn(basis, y);
    const { neighbours, atEnds, own } = products(residuals);
    const squares = dot(residuals, residuals);
    const innerSquares = ends.reduce((rest, end) => rest - residuals[end] ** 2, squares);
    const moments = new Float64Array(size);
    return models.map(({ phi, lower, logScale }) => {
      for (let j = 0; j < size; j++) moments[j] = -phi * (neighbours[j] + phi * atEnds[j]);
      const half = solveLower(lower, moments);
      const left = Math.max(squares - phi * own + phi * phi * innerSquares - dot(half, half), 1e-300);
      return {
        phi,
        logLikelihood: logScale - ((n - size) / 2) * Math.log(left),
        innovationVariance: left / (n - size),
        innovations: () => {
          const refitted = residuals.slice();
          const shift = solveUpper(lower, half);
          for (let j = 0; j < size; j++) addScaled(refitted, basis[j], -shift[j]);
          return whiten(refitted, phi, starts);
        },
      };
    });
  };
}

function neighbourSums(values: Float64Array, starts: number[]): Float64Array {
  const sums = new Float64Array(values.length);
  for (let run = 0; run < starts.length; run++) {
    const end = starts[run + 1] ?? values.length;
    for (let i = starts[run] + 1; i < end; i++) {
      sums[i] += values[i - 1];
      sums[i - 1] += values[i];
    }
  }
  return sums;
}

/** The Prais-Winsten transform, which turns AR(1) noise into independent noise of one variance. */
export function whiten(values: Float64Array, phi: number, starts = [0]): Float64Array {
  const result = new Float64Array(values.length);
  for (let i = 1; i < values.length; i++) result[i] = values[i] - phi * values[i - 1];
  for (const start of starts) result[start] = Math.sqrt(1 - phi * phi) * values[start];
  return result;
}
