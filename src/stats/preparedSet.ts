import type { Control } from './control';
import { prepareScores, type Scores } from './correlation';
import { type NoiseProfile, profileNoise } from './noise';
import { residualsOn } from './projection';
import {
  affine,
  dot,
  extent,
  isConstant,
  squaresAboutMean,
  standardised,
  subtract,
  unitRange,
  without,
} from './vectors';

export type SetProblem = 'too-few-points' | 'constant' | 'wholly-explained';

/** One OOD set fitted against the in-domain score, with all the work that its pairs can share. */
export interface PreparedSet {
  control: Control;
  fitted: Float64Array;
  residuals: Float64Array;
  /** The share of the variance that the fit explains. Null for a constant series. */
  explained: number | null;
  edf: number;
  problem: SetProblem | null;
  rawScores: Scores | null;
  residualScores: Scores | null;
  /** Null when there is a problem. */
  details: SetDetails | null;
}

export interface SetDetails {
  unitResiduals: Float64Array;
  noise: NoiseProfile;
  phi: number;
  innovationScores: Scores;
  innovationNoise: NoiseProfile;
  innovationDf: number;
  leak: Float64Array | null;
  /** Residuals from a curve of another kind, and from a fit without the control's remote point. */
  otherCurveScores: Scores;
  withoutRemoteScores: Scores | null;
}

/** Residuals with less than this share of the variance are rounding error. */
const NOTHING_LEFT = 1e-12;
const TIE_SHARE = 1e-9;

export function prepareSet(control: Control, values: ArrayLike<number>): PreparedSet {
  const { n, options, remote, secondFit } = control;
  // On a range of 1, squares neither overflow nor vanish, whatever the units.
  const [low, high] = extent(values);
  const y = unitRange(values);
  const { fitted, edf } = control.smoother(y);
  const residuals = subtract(y, fitted);
  const set: PreparedSet = {
    control,
    fitted: affine(fitted, high - low, low),
    residuals: affine(residuals, high - low),
    explained: null,
    edf,
    problem: 'too-few-points',
    rawScores: null,
    residualScores: null,
    details: null,
  };
  if (n < 3) return set;
  if (isConstant(values)) return { ...set, problem: 'constant' };

  const scores = (series: Float64Array): Scores => prepareScores(options.method, series, TIE_SHARE);
  set.explained = Math.max(0, 1 - dot(residuals, residuals) / squaresAboutMean(y));
  set.rawScores = scores(y);
  if (n < 4) return set;
  const kept = remote ? without(y, remote.index) : y;
  const otherCurve = secondFit && residualsOn(secondFit.curve, kept);
  // A penalty leaves residuals even where the set is an exact function of x, so the unpenalised curve decides.
  const left = otherCurve ?? residuals;
  if (isConstant(kept) || dot(left, left) < NOTHING_LEFT * squaresAboutMean(kept)) {
    return { ...set, explained: 1, problem: 'wholly-explained' };
  }
  set.residualScores = scores(residuals);
  if (!secondFit || !otherCurve) return set;

  const serial = options.rows === 'checkpoints';
  const innovations = secondFit.innovations(kept);
  set.problem = null;
  set.details = {
    unitResiduals: standardised(residuals),
    noise: profileNoise(residuals, serial),
    phi: innovations.phi,
    innovationScores: scores(innovations.values),
    innovationNoise: profileNoise(innovations.values, serial),
    innovationDf: kept.length - secondFit.size,
    leak: innovations.leak,
    otherCurveScores: scores(otherCurve),
    withoutRemoteScores: remote && scores(subtract(kept, remote.smoother(kept).fitted)),
  };
  return set;
}
