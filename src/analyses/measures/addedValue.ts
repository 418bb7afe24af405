import { ALPHA, benjaminiHochberg } from '../../stats/distributions';
import {
  bentLine,
  centredRanks,
  rankColumn,
  rankResidualiser,
  type Ranked,
} from '../../stats/measures/ranked';
import { clusteredTau, LEAST_USEFUL, negated, type Tau } from '../../stats/measures/tau';
import { mean } from '../../stats/vectors';
import type { Task } from '../analysis';
import type { Measure } from './measures';
import { inDomainOf, profilesOf, type Models } from './scores';
import { FEWEST_MODELS } from './sweep';
import { ofKind, type Target } from './targets';

/** What a measure tells about the shifts beyond the controls. A positive τ: more of it goes with a better model. */
export interface AddedValue extends Omit<Tau, 'tau'> {
  key: string;
  label: string;
  /** With the models' mean rank over the shifts, and nothing controlled for. */
  tau: number | null;
  tauControlled: number | null;
  /** The false discovery rate over the measures. */
  q: number | null;
  tellsMore: boolean;
  /** It tells more, and its interval on every shift lies on the same side of zero. */
  holdsEverywhere: boolean;
  /** Its in-domain order reverses under some shift. It is then never recommended, whatever it tells on average. */
  reverses: boolean;
  /** The controlled τ on each shift. */
  shifts: Omit<Tau, 'p'>[];
  reason?: string;
}

/** As in the JSON. */
export interface MeasureDecision {
  /** What is controlled for, in words. */
  controls: string;
  shifts: string[];
  /** Those that can be recommended come first, and then the most telling. */
  measures: AddedValue[];
  /** Positive where the direction that the other shifts chose is right on this one. */
  heldOut: HeldOut[];
}

type HeldOut = { shift: string; key: string } & Omit<Tau, 'p'>;

const NO_TAU: Tau = { tau: null, ci: null, p: null };

export const isRecommended = ({ tellsMore, reverses }: AddedValue): boolean => tellsMore && !reverses;

/** Turned so that higher is better. */
export function meritOf({ values, info }: Target): Float64Array {
  return info.higherIs === 'worse' ? values.map((value) => -value) : values;
}

/**
 * The shifts that a decision goes by, with the in-domain target of their kind, and the measures that may take part.
 * Scores are used when there are any: the model with the smallest gap may have learnt nothing.
 */
export function shiftsOf({
  targets,
  measures,
}: Models): Record<'alike' | 'shifts', Target[]> & { blind: Measure[] } {
  const usable = targets.filter(
    ({ info, order, untiedPairs, isCopy }) =>
      !isCopy && info.higherIs && order.length >= FEWEST_MODELS && untiedPairs > 0,
  );
  const hasScores = usable.some(({ info }) => info.kind === 'score' && !info.inDomain);
  const alike = ofKind(usable, hasScores ? 'score' : 'gap');
  const shifts = alike.filter(({ info }) => !info.inDomain);
  // A measure that has seen any shift's labels would carry them into the choice.
  const blind = measures.filter(
    ({ info, circular }) => !info.reason && !shifts.some((shift) => circular.get(shift.info.name)),
  );
  return { alike, shifts, blind };
}

/** The measure and direction that the other shifts would choose, scored on the one that they never saw. */
function heldOut(measures: readonly AddedValue[], shift: string, at: number): HeldOut {
  const [{ key, shifts, merit }] = measures
    .map((measure) => ({
      ...measure,
      merit: mean(measure.shifts.toSpliced(at, 1).map(({ tau }) => tau ?? 0)),
    }))
    .sort((a, b) => Math.abs(b.merit) - Math.abs(a.merit));
  return { shift, key, ...(merit < 0 ? negated(shifts[at]) : shifts[at]) };
}

/** Whether any measure tells more about the shifts than what is known anyway. Null where that can't be asked. */
export function decisionOf(models: Models, task: Task): MeasureDecision | null {
  const { shifts, blind } = shiftsOf(models);
  const inDomain = inDomainOf(models);
  if (!inDomain || shifts.length === 0 || blind.length === 0) return null;
  const reversing = profilesOf(models, ofKind(models.targets), task).filter(
    ({ reversals }) => reversals.length > 0,
  );
  task.progress('Weighing measures against validation', 0, 1);

  // Without any measure, a researcher knows the in-domain score, and how well the training data was fitted.
  const fit = [
    models.targets.find(({ parts }) => parts.length === 2)?.parts[1].values,
    models.measures.find(({ info }) => info.label === 'final_train_loss' && !info.reason)?.values,
  ].flatMap((values) => (values?.every(Number.isFinite) ? [values] : []));
  const known = [inDomain.info.kind === 'score' ? meritOf(inDomain) : inDomain.values, ...fit];
  const covariates = known.flatMap((values) => bentLine(rankColumn(values)));
  const residualise = rankResidualiser(covariates);
  const { configurations } = models.grid;
  const controlled = (measure: Ranked, target: Ranked): Tau =>
    clusteredTau(residualise(measure), residualise(target), configurations, covariates.length) ?? NO_TAU;

  // A model that lacks a shift has no mean rank, as the mean of the rest would jump.
  const merits = shifts.map((shift) => rankColumn(meritOf(shift)));
  const ranks = merits.map(centredRanks);
  const together = rankColumn(
    ranks[0].map((_, row) => Math.round(1e9 * mean(ranks.map((each) => each[row])))),
  );
  const pooled = blind.map((measure) => controlled(measure, together));
  // Measures come in near-copies, which Holm's correction would count as so many separate tries.
  const adjusted = benjaminiHochberg(pooled.map(({ p }) => p ?? 1));
  const measures = blind.map((measure, row): AddedValue => {
    const { tau, ci, p } = pooled[row];
    const apart = merits.map((merit) => controlled(measure, merit));
    const tellsMore = adjusted[row] < ALPHA && Math.abs(tau ?? 0) >= LEAST_USEFUL;
    return {
      ...{ key: measure.info.key, label: measure.info.label, tauControlled: tau, ci, p, tellsMore },
      tau: clusteredTau(measure, together, configurations)?.tau ?? null,
      q: p === null ? null : adjusted[row],
      holdsEverywhere: tellsMore && apart.every((each) => each.ci?.every((end) => (tau ?? 0) * end > 0)),
      reverses: reversing.some((profile) => profile.measure === measure),
      shifts: apart.map((each) => ({ tau: each.tau, ci: each.ci })),
      reason:
        p === null ? 'Too little is left of it, or too few configurations, after the controls.' : undefined,
    };
  });
  const strengthOf = (each: AddedValue): number =>
    Number(isRecommended(each)) + Number(each.tellsMore) + Math.abs(each.tauControlled ?? 0);
  const labels = shifts.map(({ info }) => info.label);
  return {
    controls: fit.length > 0 ? 'in-domain validation and training fit' : 'in-domain validation',
    shifts: labels,
    measures: measures.toSorted((a, b) => strengthOf(b) - strengthOf(a)),
    heldOut: labels.length > 1 ? labels.map((shift, at) => heldOut(measures, shift, at)) : [],
  };
}
