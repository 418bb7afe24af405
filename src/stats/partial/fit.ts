// All the work on one score and one set that their pairs can share.
import { type RankedResiduals, rankResiduals } from '../carryOver';
import { type Method, prepareScores, type Scores } from '../correlation';
import { constantBasis, extendBasis, residualsOn } from '../projection';
import { prepareSmoother, type RegressorOptions, type Smoother } from '../smoother';
import {
  atRows,
  dot,
  extent,
  isConstant,
  laggedDot,
  squaresAboutMean,
  subtract,
  unitRange,
} from '../vectors';
import { type Clusters, intraclassCorrelation, prepareClusters } from './clusters';
import { type Loading, measureLevelNoise } from './levelNoise';
import { findRemoteRows, findWildPoints, movedOntoCurve } from './outliers';
import { prepareSecondFit, type SecondFit } from './secondFit';

/** With fewer rows there is no interval. */
export const MIN_POINTS = 8;

export interface ControlOptions extends RegressorOptions {
  method: Method;
  /** Checkpoints come in step order and are serially correlated. Models come in any order. */
  rows: 'checkpoints' | 'models';
  /** One label for each model. Those that share a label, as seeds of a configuration do, may be alike. */
  clusters?: ArrayLike<unknown>;
  /** Each model's architecture. A table of a few families tells little of the next one, however long it is. */
  families?: ArrayLike<unknown>;
  /** The most variance that measuring can give the score, where its set's size says so. */
  mostNoise?: number;
  /** If the score is a general level: the sets that it is the mean of, and the rows of theirs that it is at. */
  parts?: { sets: readonly Float64Array[]; rows: readonly number[] };
  /** The first row after a run starts to learn, and the first from which it has diverged. */
  healthy?: readonly [from: number, to: number];
  /** The score that shows which rows are remote, if not the one controlled for. */
  guide?: Float64Array;
}

/** The score that is controlled for. */
export interface Covariate {
  options: ControlOptions;
  x: Float64Array;
  smoother: Smoother;
  /** The rows that are healthy and not remote. Only these enter a test or a carry-over chance. */
  kept: readonly number[];
  keptX: Float64Array;
  keptSmoother: Smoother;
  clusters: Clusters | null;
  /** How many families of equal size the models are worth. Infinite for one family, which is all that is asked about. */
  families: number;
  /** Null with too few healthy rows. */
  secondFit: SecondFit | null;
  loadingOf: Loading | null;
}

export function prepareControl(x: Float64Array, options: ControlOptions): Covariate {
  const { parts, healthy = [0, x.length], guide = x } = options;
  // One point is not worth the loss of every answer.
  const isBare = x.length < MIN_POINTS || (x.length === MIN_POINTS && healthy[0] === 1);
  const [from, to] = [isBare ? 0 : healthy[0], healthy[1]];
  const isEnough = to - from >= MIN_POINTS;
  const remote = new Set(isEnough ? findRemoteRows(guide.subarray(from, to), MIN_POINTS) : []);
  const kept: number[] = [];
  for (let row = from; row < to; row++) if (!remote.has(row - from)) kept.push(row);
  const keptX = kept.length === x.length ? x : atRows(x, kept);
  const smoother = prepareSmoother(x, options);
  const keptSmoother = keptX === x ? smoother : prepareSmoother(keptX, options);
  const families = options.families && prepareClusters(kept.map((row) => options.families?.[row]));
  const partRows = isEnough && parts && new Int32Array(kept.map((row) => parts.rows[row]));
  return {
    ...{ options, x, smoother, kept, keptX, keptSmoother },
    clusters: options.clusters ? prepareClusters(options.clusters) : null,
    families: families && families.count > 1 ? kept.length / (1 + families.companions) : Infinity,
    secondFit: isEnough ? prepareSecondFit(keptX, options.rows === 'checkpoints', options.mostNoise) : null,
    loadingOf: partRows ? measureLevelNoise(keptX, parts.sets, partRows, keptSmoother) : null,
  };
}

/** Why a set has no test, the weightiest first. */
export const SET_PROBLEMS = ['constant', 'wholly-explained', 'too-few-healthy', 'too-few-points'] as const;
export type SetProblem = (typeof SET_PROBLEMS)[number];

/** One set regressed on the control. */
export interface FittedSet {
  control: Covariate;
  /** The share of the variance that the fit explains. */
  explained?: number;
  raw?: Scores;
  residuals?: Scores;
  test: SetTest | SetProblem;
}

/** Residuals ready to be correlated, and how they depart from independent noise of one size. */
export interface Residuals {
  scores: Scores;
  autocorrelations: number[];
  /** Each one's square, as a multiple of the mean square. */
  squares: Float64Array;
  /** The rows less the fit's degrees of freedom. */
  df: number;
}

export interface SetTest {
  plain: Residuals;
  innovations: Residuals;
  phi: number;
  leak: Float64Array | null;
  /** How alike the residuals of one cluster are. */
  intraclass: number;
  /** Residuals at the kept rows: with the spikes moved onto the curve, and from a curve of another kind. */
  cleaned: Scores;
  otherCurve: Scores;
  spikes: number[];
  ranks: RankedResiduals;
  /** The cleaned residuals' correlation with the noise of a general level, and their degrees of freedom. */
  loading: number;
  df: number;
  /** The standard deviation of the cleaned residuals, on the set's own scale. */
  scatter: number;
}

const LAGS = [1, 2, 3, 4, 5, 6];

export function fitSet(control: Covariate, values: ArrayLike<number>): FittedSet {
  const { options, kept, keptX, secondFit } = control;
  const n = values.length;
  const tooFew = n < MIN_POINTS ? 'too-few-points' : 'too-few-healthy';
  if (n < 3) return { control, test: tooFew };
  if (isConstant(values)) return { control, test: 'constant' };

  // On a range of 1, squares neither overflow nor vanish, whatever the units.
  const y = unitRange(values);
  const fit = control.smoother(y);
  const left = subtract(y, fit.fitted());
  const explained = Math.max(0, 1 - dot(left, left) / squaresAboutMean(y));
  const raw = prepareScores(options.method, y);
  if (n < 4) return { control, explained, raw, test: tooFew };

  const keptY = kept.length === n ? y : atRows(y, kept);
  const otherCurve = secondFit ? residualsOn(secondFit.curve, keptY) : left;
  if ((secondFit || keptY === y) && isExactFunction(keptX, keptY, otherCurve))
    return { control, explained: 1, raw, test: 'wholly-explained' };
  const plain = profile(left, n - fit.edf, options);
  if (!secondFit) return { control, explained, raw, residuals: plain.scores, test: tooFew };

  const wild = findWildPoints(secondFit.curve, otherCurve);
  const mended = movedOntoCurve(secondFit.curve, keptY, otherCurve, wild);
  const { innovations, phi, leak } = secondFit.innovations(mended);
  const refit = mended === y ? fit : control.keptSmoother(mended);
  const cleaned = mended === y ? left : subtract(mended, refit.fitted());
  const [low, high] = extent(values);
  const test: SetTest = {
    plain,
    innovations: profile(innovations, kept.length - secondFit.size, options),
    phi,
    leak,
    intraclass: control.clusters ? intraclassCorrelation(control.clusters, left, fit.edf) : 0,
    cleaned: mended === y ? plain.scores : prepareScores(options.method, cleaned),
    otherCurve: prepareScores(options.method, otherCurve),
    spikes: wild.map((row) => kept[row]),
    ranks: rankResiduals(mended, cleaned, options.rows === 'checkpoints'),
    loading: control.loadingOf?.(refit, cleaned) ?? 0,
    df: kept.length - wild.length - refit.edf,
    scatter: (high - low) * Math.sqrt(dot(cleaned, cleaned) / Math.max(1, kept.length - refit.edf)),
  };
  return { control, explained, raw, residuals: plain.scores, test };
}

function profile(values: Float64Array, df: number, options: ControlOptions): Residuals {
  const n = values.length;
  const total = dot(values, values) || 1;
  const lags = options.rows === 'checkpoints' ? LAGS.slice(0, n >> 2) : [];
  const autocorrelations = lags.map((lag) => laggedDot(values, lag) / total);
  const squares = new Float64Array(n);
  for (let i = 0; i < n; i++) squares[i] = (n * values[i] * values[i]) / total;
  return { scores: prepareScores(options.method, values), autocorrelations, squares, df };
}

/** Residuals with less than this share of the variance are rounding error. */
const NOTHING_LEFT = 1e-10;
/** Where a spline leaves more than this share, the series is taken to have noise in it. */
const CLEARLY_NOISY = 1e-3;
const MAX_DEGREE = 12;

/**
 * Whether y is a smooth function of x and nothing else. A spline leaves residuals even then, and two such
 * sets would seem to agree through its error, so a close fit is tried again with a polynomial.
 */
function isExactFunction(x: Float64Array, y: Float64Array, residuals: Float64Array): boolean {
  if (isConstant(y)) return true;
  const shareLeft = (left: Float64Array): number => dot(left, left) / squaresAboutMean(y);
  const share = shareLeft(residuals);
  if (share < NOTHING_LEFT || share > CLEARLY_NOISY) return share < NOTHING_LEFT;
  const position = unitRange(x).map((value) => 2 * value - 1);
  let basis = constantBasis(x.length);
  for (let degree = 1; degree <= Math.min(MAX_DEGREE, x.length / 2 - 1); degree++) {
    basis = extendBasis(basis, [basis[basis.length - 1].map((value, i) => value * position[i])]);
  }
  return shareLeft(residualsOn(basis, y)) < NOTHING_LEFT;
}
