import type { Control } from './control';
import { prepareScores, type Scores } from './correlation';
import { type NoiseProfile, profileNoise, steadied } from './noise';
import { residualsOn } from './projection';
import type { SecondFit } from './secondFit';
import { affine, centred, dot, isConstant, mean, standardised, subtract, without } from './vectors';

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
  const { method } = control.options;
  const y = centred(values);
  const { fitted, edf } = control.smoother(y);
  const residuals = subtract(y, fitted);
  const set: PreparedSet = {
    control,
    fitted: affine(fitted, 1, mean(values)),
    residuals,
    explained: null,
    edf,
    problem: 'too-few-points',
    rawScores: null,
    residualScores: null,
    details: null,
  };
  if (control.n < 3) return set;
  if (isConstant(values)) return { ...set, problem: 'constant' };

  const total = dot(y, y);
  const isSpent = (left: Float64Array): boolean => dot(left, left) < NOTHING_LEFT * total;
  set.explained = Math.max(0, 1 - dot(residuals, residuals) / total);
  set.rawScores = prepareScores(method, y, TIE_SHARE);
  if (control.n < 4) return set;
  // A penalty leaves residuals even where the set is an exact function of x, so ask an unpenalised fit too.
  const otherCurve = control.secondFit && residualsOn(control.secondFit.curve, y);
  if (isSpent(residuals) || (otherCurve && isSpent(otherCurve))) {
    return { ...set, explained: 1, problem: 'wholly-explained' };
  }
  set.residualScores = prepareScores(method, residuals, TIE_SHARE);
  if (!control.secondFit || !otherCurve) return set;
  return { ...set, problem: null, details: describe(control, control.secondFit, y, residuals, otherCurve) };
}

function describe(
  { options, remote, n }: Control,
  secondFit: SecondFit,
  y: Float64Array,
  residuals: Float64Array,
  otherCurve: Float64Array,
): SetDetails {
  const serial = options.rows === 'checkpoints';
  const scores = (series: Float64Array): Scores => prepareScores(options.method, series, TIE_SHARE);
  const { values, phi, leak } = secondFit.innovations(y);
  const innovations = steadied(values, serial);
  const kept = remote && without(y, remote.index);
  return {
    unitResiduals: standardised(residuals),
    noise: profileNoise(residuals, serial),
    phi,
    innovationScores: scores(innovations),
    innovationNoise: profileNoise(innovations, serial),
    innovationDf: n - secondFit.size,
    leak,
    otherCurveScores: scores(otherCurve),
    withoutRemoteScores: kept && scores(subtract(kept, remote.smoother(kept).fitted)),
  };
}
