import { Matrix, QrDecomposition } from 'ml-matrix';
import { contrastErrors, mixtureTest } from './contrast';
import {
  type Curve,
  type Difference,
  gapInScores,
  lineGrid,
  lineInScores,
  type NoDifference,
  type Scales,
  toScale,
} from './difference';
import { type Test, tTest } from './distributions';
import { adaptiveKnots, naturalSpline } from './naturalSpline';
import { type Basis, extendBasis } from './projection';
import { addScaled, clamp, dot, extent, isConstant, mean, sum, unitRange } from './vectors';

/** A run with fewer checkpoints in the shared range is left out. */
const MIN_RUN_POINTS = 4;

/**
 * The difference in OOD score between two sides at a matched in-domain score. Over the range that both
 * cover, all runs share one curve and each has its own height; the sides' mean heights are compared.
 */
export function compareRuns(a: Curve[], b: Curve[], scales: Scales): Difference | NoDifference {
  const [coveredA, coveredB] = [a, b].map((side) => extent(side.flatMap((run) => Array.from(run.x))));
  if (coveredA[0] > coveredA[1] || coveredB[0] > coveredB[1]) return { reason: 'too-few-points' };
  const range: [number, number] = [Math.max(coveredA[0], coveredB[0]), Math.min(coveredA[1], coveredB[1])];
  if (range[0] > range[1]) return { reason: 'no-overlap' };
  const [runsA, runsB] = [a, b].map((side) =>
    side.map((run) => within(run, range, scales)).filter((run) => run.x.length >= MIN_RUN_POINTS),
  );
  if (runsA.length === 0 || runsB.length === 0) return { reason: 'too-few-points' };
  const runs = [...runsA, ...runsB];
  if (runs.every((run) => isConstant(run.y))) return { reason: 'constant' };

  const fit = fitParallelCurves(runs);
  const [heightsA, heightsB] = [fit.heights.slice(0, runsA.length), fit.heights.slice(runsA.length)];
  const gap = mean(heightsA) - mean(heightsB);
  const weights = new Float64Array(fit.y.length);
  fit.heightWeights.forEach((each, run) =>
    addScaled(weights, each, run < runsA.length ? 1 / runsA.length : -1 / runsB.length),
  );
  const rounding = 1e-9 * (extent(fit.y)[1] - extent(fit.y)[0]);
  const errors = contrastErrors(fit.basis, fit.y, weights, fit.starts).map(({ error, chance }) => ({
    error: Math.max(error, rounding),
    chance,
  }));
  const withinRuns = mixtureTest(gap, errors, fit.y.length - fit.basis.length);
  const seeded = runs.length > 2;
  const test = seeded ? weaker(withinRuns, betweenSeeds(heightsA, heightsB)) : withinRuns;

  const middle = (mean(heightsA) + mean(heightsB)) / 2;
  const midpoints = Array.from(fit.curveAt(fit.typicalX), (value) => value + middle);
  const grid = lineGrid(...extent(runs.flatMap((run) => run.x)));
  const curve = fit.curveAt(lineGrid(0, 1));
  const count = (side: Run[]): number => sum(side.map((run) => run.x.length));
  return {
    ...gapInScores(gap, test, midpoints, scales.y),
    range,
    points: [count(runsA), count(runsB)],
    scope: runsA.length > 1 && runsB.length > 1 ? 'seeds' : 'these-runs',
    lines: {
      a: lineInScores(grid, curve, mean(heightsA), scales),
      b: lineInScores(grid, curve, mean(heightsB), scales),
    },
  };
}

interface Run {
  x: number[];
  y: number[];
}

function within({ x, y }: Curve, [low, high]: [number, number], scales: Scales): Run {
  const run: Run = { x: [], y: [] };
  for (let i = 0; i < x.length; i++) {
    if (x[i] < low || x[i] > high) continue;
    run.x.push(toScale(x[i], scales.x));
    run.y.push(toScale(y[i], scales.y));
  }
  return run;
}

interface ParallelCurves {
  y: Float64Array;
  starts: number[];
  basis: Basis;
  heights: number[];
  /** Each run's height is the dot product of its weights with y. */
  heightWeights: Float64Array[];
  /** Quantiles of x, and the shared curve. Both take the range as 0 to 1. */
  typicalX: Float64Array;
  curveAt(x: Float64Array): Float64Array;
}

function fitParallelCurves(runs: Run[]): ParallelCurves {
  const x = unitRange(runs.flatMap((run) => run.x));
  const y = Float64Array.from(runs.flatMap((run) => run.y));
  const starts = runs.map((_, run) => sum(runs.slice(0, run).map((earlier) => earlier.x.length)));
  const columns: Float64Array[] = starts.map((start, run) =>
    new Float64Array(y.length).fill(1, start, starts[run + 1]),
  );
  let basis = extendBasis([], columns);
  const knots = adaptiveKnots(x, clamp(Math.round(Math.sqrt(y.length / 3)), 2, 7));
  const kept: number[] = [];
  naturalSpline(x, knots).forEach((column, j) => {
    basis = extendBasis(basis, [column]);
    if (basis.length === columns.length) return;
    columns.push(column);
    kept.push(j);
  });

  // Row j turns coordinates in the orthonormal basis into the coefficient of column j.
  const triangle = new Matrix(basis.map((direction) => columns.map((column) => dot(direction, column))));
  const coefficientWeights = new QrDecomposition(triangle)
    .solve(Matrix.eye(basis.length))
    .to2DArray()
    .map((row) => {
      const weights = new Float64Array(y.length);
      row.forEach((factor, k) => addScaled(weights, basis[k], factor));
      return weights;
    });
  const coefficients = coefficientWeights.map((weights) => dot(weights, y));
  const sorted = x.slice().sort();
  return {
    y,
    starts,
    basis,
    heights: coefficients.slice(0, runs.length),
    heightWeights: coefficientWeights.slice(0, runs.length),
    typicalX: lineGrid(0.02, 0.98).map((share) => sorted[Math.round(share * (sorted.length - 1))]),
    curveAt(at) {
      const curve = new Float64Array(at.length);
      const spline = naturalSpline(at, knots);
      kept.forEach((j, k) => addScaled(curve, spline[j], coefficients[runs.length + k]));
      return curve;
    },
  };
}

/** Student's test on the runs' heights. A side with one run borrows the other's scatter. */
function betweenSeeds(a: number[], b: number[]): Test {
  const squares = (side: number[]): number => sum(side.map((height) => (height - mean(side)) ** 2));
  const df = a.length + b.length - 2;
  const pooled = ((squares(a) + squares(b)) / df) * (1 / a.length + 1 / b.length);
  // With unequal numbers of seeds, pooling understates the error if the smaller side scatters more.
  const separate = sum([a, b].map((side) => squares(side) / Math.max(1, side.length - 1) / side.length));
  return tTest(mean(a) - mean(b), Math.sqrt(Math.max(pooled, separate)), df);
}

/** Seeds that happen to land together don't make the runs any less noisy, so both tests must pass. */
function weaker(a: Test, b: Test): Test {
  return { ci: [Math.min(a.ci[0], b.ci[0]), Math.max(a.ci[1], b.ci[1])], p: Math.max(a.p, b.p) };
}
