import { favourites, pickJudge, regretSaved } from '../../stats/measures/picking';
import { centredRanks } from '../../stats/measures/ranked';
import { addScaled, dot, mean, standardised } from '../../stats/vectors';
import { bucketsOf } from '../../buckets';
import { fixed, interval } from '../../text/numbers';
import { count, listOf } from '../../text/phrases';
import type { Task } from '../analysis';
import { isRecommended, meritOf, shiftsOf, type MeasureDecision } from './addedValue';
import type { Measure } from './measures';
import { rowNoun, scoresOn, type Models } from './scores';
import type { Target } from './targets';

/** A way to pick a model: the one with the highest preference. */
interface Picker {
  name: string;
  kind: 'baseline' | 'best-measure' | 'combination' | 'family' | 'measure';
  uses: { key: string; prefers: 'high' | 'low' }[];
  preference: Float64Array;
}

export interface PickerScore extends Pick<Picker, 'name' | 'kind'> {
  /** Means over the held-out shifts. */
  regret: number;
  hitRate: number;
  /** `uses` is what the other shifts chose. */
  shifts: { regret: number; hit: number; uses: Picker['uses'] }[];
}

/** As in the JSON. */
export interface ModelChoice {
  summary: string;
  notes: string[];
  /** The labels of the targets that were held out in turn. */
  shifts: string[];
  rules: PickerScore[];
  recommendation: {
    run: string;
    file: string;
    rule: string;
    /** What the rule goes by, in words: "the best on val", or "picked by high margin". */
    basis: string;
    beatsBaseline: boolean;
    hparams: { name: string; value: string }[];
    /** The model on each target: its value, and its place among `of` models. */
    standing: { target: string; value: number | null; place: number | null; of: number }[];
  } | null;
}

interface Signal {
  measure: Measure;
  /** Centred, so that a model that lacks the measure stands in the middle. */
  ranks: Float64Array;
  /** The same, of length 1. */
  unit: Float64Array;
  /** The mean τ with a better model. */
  merit: number;
}

const MOST_COMBINED = 3;
/** Measures whose ranks correlate more than this carry one signal. */
const SAME_SIGNAL = 0.8;

/** The strongest signals, from different families, that neither repeat each other nor are far weaker than the first. */
function distinct(strongestFirst: readonly Signal[]): Signal[] {
  const chosen: Signal[] = [];
  for (const signal of strongestFirst) {
    if (chosen.length === MOST_COMBINED || 2 * Math.abs(signal.merit) < Math.abs(strongestFirst[0].merit))
      break;
    const { family } = signal.measure.info;
    const repeats = ({ measure, unit }: Signal): boolean =>
      (family !== 'other' && measure.info.family === family) ||
      Math.abs(dot(unit, signal.unit)) > SAME_SIGNAL;
    if (!chosen.some(repeats)) chosen.push(signal);
  }
  return chosen;
}

/** Every way to pick, with its directions and members chosen by these signals alone. The first is the one to beat. */
function pickersFrom({ runs, validation }: Models, signals: readonly Signal[]): Picker[] {
  const picker = (name: string, kind: Picker['kind'], members: readonly Signal[]): Picker => {
    const preference = new Float64Array(runs.length);
    for (const { ranks, merit } of members) addScaled(preference, ranks, merit > 0 ? 1 : -1);
    // Sums of the same ranks in another order must still tie.
    for (let row = 0; row < preference.length; row++) preference[row] = Math.round(preference[row] * 1e9);
    const uses = members.map(
      ({ measure, merit }) => ({ key: measure.info.key, prefers: merit > 0 ? 'high' : 'low' }) as const,
    );
    return { name, kind, uses, preference };
  };
  const strongestFirst = signals.toSorted((a, b) => Math.abs(b.merit) - Math.abs(a.merit));
  const families = [...bucketsOf(signals, ({ measure }) => measure.info.family)];
  return [
    ...(validation
      ? [{ ...picker('in-domain validation', 'baseline', []), preference: meritOf(validation) }]
      : []),
    picker('a random pick', 'baseline', []),
    picker('the best single measure', 'best-measure', strongestFirst.slice(0, 1)),
    ...(signals.length > 1 ? [picker('a combination', 'combination', distinct(strongestFirst))] : []),
    ...families.flatMap(([family, members]) => (members.length > 1 ? picker(family, 'family', members) : [])),
    ...signals.map((signal) => picker(signal.measure.info.key, 'measure', [signal])),
  ];
}

function whyNoChoice(models: Models): string | undefined {
  const { alike, shifts, blind } = shiftsOf(models);
  const deciding = [models.validation ?? [], shifts.length === 0 ? models.targets : []].flat();
  if (deciding.some(({ info }) => !info.higherIs))
    return 'No model is picked, since nothing shows whether higher or lower is better. Give --direction.';
  if (!models.validation && shifts.at(0)?.info.kind === 'score')
    return 'Choose the in-domain set first: a way to pick models must beat validation on it.';
  if (shifts.length === 0 || alike.length < 2)
    return 'A way to pick models can be tested only with a shift to hold out, and another set.';
  return blind.length === 0 ? 'No measure can be used to pick a model.' : undefined;
}

function describeModel(
  { runs, axes }: Models,
  row: number,
  targets: readonly Target[],
): Pick<NonNullable<ModelChoice['recommendation']>, 'run' | 'file' | 'hparams' | 'standing'> {
  return {
    run: runs[row].id,
    file: runs[row].log.files[0],
    hparams: axes.flatMap(({ name, values }) =>
      values[row] === undefined ? [] : { name, value: String(values[row]) },
    ),
    standing: targets.map(({ info, values, order, below, above }) => {
      const better = info.higherIs === 'better' ? above[row] : below[row];
      const [value, place] = below[row] < 0 ? [null, null] : [values[row], better + 1];
      return { target: info.label, value, place, of: order.length };
    }),
  };
}

/** Sets each way to pick up without one shift, and scores it there. A lone shift has the in-domain target to go by. */
export function modelChoiceOf(models: Models, decision: MeasureDecision | null, task: Task): ModelChoice {
  const reason = whyNoChoice(models);
  if (reason) return { summary: reason, notes: [], shifts: [], rules: [], recommendation: null };
  const { alike, shifts, blind } = shiftsOf(models);
  const taus = alike.map((target) =>
    scoresOn(models, target, task).map(
      ({ tau }) => (tau ?? 0) * (target.info.higherIs === 'better' ? 1 : -1),
    ),
  );
  const columns = blind.map((measure) => {
    const ranks = centredRanks(measure).map((rank) => rank || 0);
    return { measure, ranks, unit: standardised(ranks) };
  });
  /** No other target is read, which is what keeps a held-out shift from leaking into the choice. */
  const taughtBy = (teachers: readonly Target[]): Picker[] => {
    const meritAt = (row: number): number => mean(teachers.map((target) => taus[alike.indexOf(target)][row]));
    return pickersFrom(
      models,
      columns.map((column) => ({ ...column, merit: meritAt(models.measures.indexOf(column.measure)) })),
    );
  };
  const outcomes = shifts.map((shift) => {
    const judge = pickJudge(meritOf(shift));
    const pickers = taughtBy((shifts.length > 1 ? shifts : alike).filter((target) => target !== shift));
    return pickers.map(({ preference, uses }) => ({ ...judge(preference), uses }));
  });
  const pickers = taughtBy(shifts);
  const rules = pickers.map(({ name, kind }, at): PickerScore => {
    const each = outcomes.map((outcome) => outcome[at]);
    const [regret, hitRate] = [mean(each.map((shift) => shift.regret)), mean(each.map(({ hit }) => hit))];
    return { name, kind, regret, hitRate, shifts: each };
  });

  // The best of fifty rules wins by luck, so only the two that choose their own measures may be recommended.
  const [baseline] = rules;
  const contenders = rules.filter(({ kind }) => kind === 'best-measure' || kind === 'combination');
  const [challenger] = contenders.toSorted((a, b) => a.regret - b.regret);
  const regretsOf = (rule: PickerScore): number[] => rule.shifts.map(({ regret }) => regret);
  const saved = regretSaved(regretsOf(challenger), regretsOf(baseline), contenders.length);
  // Shifts move together, so a pick that is merely lucky can win on all of them. Its measure must add something too.
  const { uses } = pickers[rules.indexOf(challenger)];
  const used = uses.flatMap(({ key, prefers }) => {
    const added = decision?.measures.find((each) => each.key === key);
    return added ? { ...added, isAsUsed: (prefers === 'high') === (added.tauControlled ?? 0) > 0 } : [];
  });
  const doubt = !saved
    ? 'a test of that needs three shifts'
    : saved.ci[0] <= 0
      ? `that could be luck (95% interval of the difference ${interval(saved.ci)})`
      : used.some(({ reverses }) => reverses)
        ? 'it goes by a measure that reverses under shift'
        : !used.some((each) => each.isAsUsed && isRecommended(each))
          ? 'none of its measures is shown to add anything'
          : null;
  const beatsBaseline = doubt === null;
  const winner = pickers[beatsBaseline ? rules.indexOf(challenger) : 0];
  const picks = beatsBaseline || models.validation ? favourites(winner.preference) : [];
  const basis = beatsBaseline
    ? `picked by ${listOf(uses.map(({ key, prefers }) => `${prefers} ${key}`))}`
    : `the best on ${models.validation?.setLabel}`;
  const figures = `${challenger.name} has a regret of ${fixed(challenger.regret)} against ${fixed(baseline.regret)} on ${count(shifts.length, 'held-out shift')}`;
  const isAhead = challenger.regret < baseline.regret;
  return {
    summary: beatsBaseline
      ? `A model ${basis} beats ${baseline.name}: ${figures}.`
      : `Nothing is shown to beat ${baseline.name}: ${figures}${isAhead ? `, but ${doubt}` : ''}.`,
    notes: [
      shifts[0].info.kind === 'gap' && 'Only gaps are known, and a small gap need not mean a good model.',
      picks.length > 1 && `${count(picks.length, rowNoun(models))} tie for the pick; the first is shown.`,
      beatsBaseline &&
        'Every shift scores the same models, so this backs the pick in this sweep, not the rule in another.',
      'Single measures and families are listed for information: the best of so many is partly lucky.',
    ].filter((note) => note !== false),
    shifts: shifts.map(({ info }) => info.label),
    rules,
    recommendation:
      picks.length > 0
        ? { ...describeModel(models, picks[0], alike), rule: winner.name, basis, beatsBaseline }
        : null,
  };
}
