import { ALPHA } from '../../stats/distributions';
import { interval, signed } from '../../text/numbers';
import { count, listOf } from '../../text/phrases';
import { referenceAmong } from '../../text/referenceTarget';
import type { MeasureInfo, MeasureScore, TargetResult } from './result';

/** The targets that a summary and the findings speak of: the gaps, or the scores when there are none. */
export function leadingTargets(targets: readonly TargetResult[]): {
  reference: TargetResult | undefined;
  shifts: TargetResult[];
} {
  const alike = targets.filter(({ kind }) => kind === targets[0].kind);
  const reference = referenceAmong(alike);
  return { reference, shifts: alike.filter((target) => target !== reference) };
}

export function nameOf({ kind, name, label, definition }: TargetResult): string {
  return kind === 'score' ? definition : name === label ? name : `the ${label}`;
}

export function tauText({ tau, ci }: MeasureScore): string {
  return ci ? `τ = ${signed(tau)}, ${interval(ci)}` : `τ = ${signed(tau)}`;
}

export function summarise(
  models: number,
  measures: readonly MeasureInfo[],
  targets: readonly TargetResult[],
): string {
  const { reference, shifts } = leadingTargets(targets);
  const lead = reference ?? shifts[0];
  const ranked = lead.measures.filter(({ rank }) => rank !== null).length;
  const best = lead.measures.findIndex(({ rank }) => rank === 1);
  if (best < 0)
    return `No measure can be ranked against ${nameOf(lead)}. ${measures[0].label}: ${lead.measures[0].reason}`;

  const { label } = measures[best];
  const score = lead.measures[best];
  const over = `${nameOf(lead)} over ${count(models, 'model')}`;
  // The best of many measures looks good by chance, so its p-value is multiplied by their number.
  if (score.p === null || score.p * ranked >= ALPHA) {
    return `No measure clearly tracks ${over}: ${ranked > 1 ? `the closest of ${ranked}` : 'the only one'} is ${label} (${tauText(score)}).`;
  }
  const opening = `${ranked > 1 ? `Of ${ranked} measures, ${label} best` : label} tracks ${over} (${tauText(score)})`;
  if (!reference || shifts.length === 0) return `${opening}.`;
  const verdicts = measures.map((_, row) => shifts.map((shift) => shift.measures[row].stability));
  const holding = measures.filter((_, row) => verdicts[row].every((verdict) => verdict === 'holds'));
  const reversing = verdicts.filter((each) => each.includes('reverses')).length;
  const everywhere = shifts.length === 1 ? `on ${nameOf(shifts[0])}` : `under all ${shifts.length} shifts`;
  const names = holding.length <= 3 ? ` (${listOf(holding.map((each) => each.label))})` : '';
  const holds = holding.length === 0 ? 'none clearly holds' : count(holding.length, 'holds', 'hold');
  const reverses = reversing === 0 ? 'none clearly reverses' : count(reversing, 'reverses', 'reverse');
  const somewhere = reversing > 0 && shifts.length > 1 ? ' under at least one' : '';
  return `${opening}; ${holds} ${everywhere}${holding.length > 0 ? names : ''}, and ${reverses}${somewhere}.`;
}
