import type { MeasureInfo, MeasureScore } from '../../../src/analyses/measures/result';
import { interval, signed } from '../../../src/text/numbers';

/** What every query of this view is asked about. */
export interface SweepChoice {
  sweep?: string;
  where?: string;
}

export const FAMILY_NAMES: Record<MeasureInfo['family'], string> = {
  norm: 'Norm',
  margin: 'Margin',
  sharpness: 'Sharpness',
  optimization: 'Optimization',
  'information-criteria': 'Information criteria',
  output: 'Output',
  calibration: 'Calibration',
  other: 'Other',
};

export const STABILITY_HINTS: Record<NonNullable<MeasureScore['stability']>, string> = {
  holds: 'It clearly orders the models as it does in domain.',
  reverses: 'It clearly orders the models the opposite way from in domain.',
  lost: 'Its in-domain order is gone: the interval rules out a τ of 0.2 in that direction.',
  unclear: 'The interval is too wide to tell whether its in-domain order holds.',
};

export const TAU_HINT =
  "Kendall's τ between the measure and the target over all models: +1 is the same order, −1 the opposite.";

const EXPECTATIONS = {
  'higher-worse': 'Theory expects a larger value to generalize worse.',
  'higher-better': 'Theory expects a larger value to generalize better.',
};

export function measureHint({ key, definition, expected, source, derived, note }: MeasureInfo): string {
  const lines = [key, definition, expected && EXPECTATIONS[expected], source && `Source: ${source}`];
  return [...lines, derived && 'Derived by OOD Lens from your logs.', note].filter(Boolean).join('\n');
}

export function isUncertain({ ci }: MeasureScore): boolean {
  return !ci || (ci[0] <= 0 && ci[1] >= 0);
}

export function scoreText({ tau, ci, stability, reason }: MeasureScore): string {
  if (tau === null) return reason ?? '';
  return `τ = ${signed(tau)} (${interval(ci)})${stability ? `, ${stability}` : ''}`;
}
