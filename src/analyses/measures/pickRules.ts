import { centredRanks } from '../../stats/measures/ranked';
import { addScaled, dot, mean, standardised } from '../../stats/vectors';
import { bucketsOf } from '../../study/buckets';
import type { Measure } from './measureColumns';
import { cachedBy, type Models } from './models';
import { tauParts } from './rankScores';
import type { RuleResult } from './result';
import type { Target } from './targets';

const MOST_COMBINED = 3;
/** Measures whose ranks correlate more than this carry one signal. */
const SAME_SIGNAL = 0.8;

const VALIDATION = 'in-domain validation';
export const RANDOM = 'a random pick';

/** A way to pick a model: the one with the highest preference. */
export interface Rule extends Pick<RuleResult, 'name' | 'kind'> {
  uses: RuleResult['shifts'][number]['uses'];
  preference: Float64Array;
}

interface Signal {
  measure: Measure;
  /** The mean tau with a better model. */
  merit: number;
}

/** A model that lacks the measure stands in the middle. */
const ranksOf = cachedBy((_, { ranked }: Measure) => centredRanks(ranked).map((rank) => rank || 0));
const unitRanksOf = cachedBy((models, measure: Measure) => standardised(ranksOf(models, measure)));

/**
 * Every rule, with directions and members chosen on `teachers` alone. No other target is read here, which is
 * what keeps a held-out shift from leaking into the choice.
 */
export function rulesFrom(models: Models, measures: readonly Measure[], teachers: readonly Target[]): Rule[] {
  const signals = measures.map((measure): Signal => {
    const row = models.measures.indexOf(measure);
    const taus = teachers.map(
      (target) => (tauParts(models, target)[row].tau ?? 0) * (target.info.higherIs === 'better' ? 1 : -1),
    );
    return { measure, merit: mean(taus) };
  });
  const rule = (name: string, kind: Rule['kind'], members: readonly Signal[]): Rule => {
    const preference = new Float64Array(models.runs.length);
    for (const { measure, merit } of members)
      addScaled(preference, ranksOf(models, measure), merit > 0 ? 1 : -1);
    // Sums of the same ranks in another order must still tie.
    for (let row = 0; row < preference.length; row++) preference[row] = Math.round(preference[row] * 1e9);
    const uses = members.map(({ measure, merit }): Rule['uses'][number] => {
      return { key: measure.info.key, prefers: merit > 0 ? 'high' : 'low' };
    });
    return { name, kind, uses, preference };
  };
  const baseline = (name: string, preference: Float64Array): Rule => ({
    name,
    kind: 'baseline',
    uses: [],
    preference,
  });

  const strongestFirst = signals.toSorted((a, b) => Math.abs(b.merit) - Math.abs(a.merit));
  const families = [...bucketsOf(signals, ({ measure }) => measure.info.family)];
  return [
    ...(models.validation ? [baseline(VALIDATION, models.validation)] : []),
    baseline(RANDOM, new Float64Array(models.runs.length)),
    rule('the best single measure', 'best-measure', strongestFirst.slice(0, 1)),
    ...(signals.length > 1 ? [rule('a combination', 'combination', distinct(models, strongestFirst))] : []),
    ...families.flatMap(([family, members]) => (members.length > 1 ? rule(family, 'family', members) : [])),
    ...signals.map((signal) => rule(signal.measure.info.key, 'measure', [signal])),
  ];
}

/** The strongest signals, from different families, that neither repeat each other nor are far weaker than the first. */
function distinct(models: Models, strongestFirst: readonly Signal[]): Signal[] {
  const chosen: Signal[] = [];
  for (const signal of strongestFirst) {
    if (chosen.length === MOST_COMBINED || 2 * Math.abs(signal.merit) < Math.abs(strongestFirst[0].merit))
      break;
    const { family } = signal.measure.info;
    const repeats = ({ measure }: Signal): boolean =>
      (family !== 'other' && measure.info.family === family) ||
      Math.abs(dot(unitRanksOf(models, measure), unitRanksOf(models, signal.measure))) > SAME_SIGNAL;
    if (!chosen.some(repeats)) chosen.push(signal);
  }
  return chosen;
}
