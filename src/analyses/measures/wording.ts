import { correlation } from '../../stats/correlation';
import { ALPHA } from '../../stats/distributions';
import { conditioningsOf, MOST_CONDITIONS } from '../../stats/measures/cmi';
import type { Tau } from '../../stats/measures/tau';
import { rowsWith, signOf } from '../../study/scores/columns';
import { interval, signed } from '../../text/numbers';
import { count, listOf, sentences } from '../../text/phrases';
import { isRecommended, type MeasureDecision } from './addedValue';
import type { NoRanking, Ranking } from './ranking';
import { rowNoun } from './scores';
import { targetName, type Target } from './targets';

/** With a τ above this, the gap says little but how well a model fits. */
const MOSTLY = 0.6;

export function tauText({ tau, ci }: Omit<Tau, 'p'>): string {
  return ci ? `τ = ${signed(tau)}, ${interval(ci)}` : `τ = ${signed(tau)}`;
}

function reversalText({ leading, profiles }: Ranking): string | undefined {
  const reversing = profiles.filter(({ reversals }) => reversals.length > 0);
  if (reversing.length > 0) {
    const sets = new Set(reversing.flatMap(({ reversals }) => reversals.map((at) => leading[at].setLabel)));
    const [one, where] = [reversing.length === 1, listOf([...sets]).replace(/ and (?!\d+ more)/, ' or ')];
    return `${reversing.length} of ${count(profiles.length, 'measure')} ${one ? 'ranks' : 'rank'} the models one way in-domain and the opposite way on ${where}: ${listOf(reversing.map(({ measure }) => measure.info.label))}.`;
  }
  if (!profiles.some(({ isClear }) => isClear)) return undefined;
  const holding = profiles.filter(({ scores }) =>
    scores.slice(1).every(({ stability }) => stability === 'holds'),
  );
  const labels = listOf(holding.map(({ measure }) => measure.info.label)) || 'none';
  const where = leading.length > 2 ? `each of the ${leading.length - 1} shifts` : leading.at(1)?.setLabel;
  return `No measure clearly reverses under shift, and ${labels} clearly ${holding.length > 1 ? 'keep their' : 'keeps its'} in-domain order on ${where}.`;
}

/** The best of many measures looks good by chance, so its p-value is multiplied by their number. */
function trackingText({ models, leading: [lead], profiles }: Ranking): string {
  const best = profiles.find(({ scores }) => scores[0].rank === 1);
  if (!best) return `No measure can be ranked against ${targetName(lead)}.`;
  const [{ label }, [score], { length }] = [best.measure.info, best.scores, profiles];
  const over = `${targetName(lead)} over ${count(score.n, rowNoun(models))}${score.n < models.runs.length ? ` of the ${models.runs.length}` : ''}`;
  if ((score.p ?? 1) * length < ALPHA)
    return `${length > 1 ? `Of ${length} measures, ${label} best` : label} tracks ${over} (${tauText(score)}).`;
  const figures =
    (score.p ?? 1) < ALPHA
      ? `τ = ${signed(score.tau)}, as the best of so many can be by luck`
      : tauText(score);
  return length > 1
    ? `No measure clearly tracks ${over}: the closest of ${length} is ${label} (${figures}).`
    : `${label} is the only measure here. Its rank correlation with ${over} (${figures}) ${score.p === null ? 'rests on too few distinct models to trust' : 'may be chance'}.`;
}

function addedValueText({ controls, shifts, measures, heldOut }: MeasureDecision): string {
  const [best] = measures;
  const about = `about ${shifts.length === 1 ? shifts[0] : `the ${shifts.length} shifts`} than ${controls}`;
  if (best.p === null)
    return `There are too few distinct models to tell whether any measure adds to ${controls}.`;
  const other = measures.some(({ reverses }) => reverses) ? 'other ' : '';
  if (!isRecommended(best)) return `No ${other}measure clearly tells more ${about}.`;
  const way = `${(best.tauControlled ?? 0) > 0 ? 'high' : 'low'} ${best.label} (${tauText({ ...best, tau: best.tauControlled })})`;
  const telling = measures.filter(isRecommended).length;
  const right = heldOut.filter(({ ci }) => ci && ci[0] > 0).length;
  const check =
    heldOut.length > 0
      ? ` Chosen without one shift, the best measure holds on it ${count(right, 'time')} in ${heldOut.length}.`
      : '';
  return `${other ? 'Of the others, ' : ''}${count(telling, 'measure tells', 'measures tell')} more ${about}: ${telling > 1 ? 'most of all ' : ''}${way}.${check}`;
}

export function summaryOf(ranking: Ranking | NoRanking): string {
  if (!ranking.models) return ranking.reason;
  const { decision, choice } = ranking;
  const pick = choice?.recommendation;
  return sentences(
    pick &&
      `${pick.beatsBaseline ? 'A measure picks' : 'No measure is shown to pick'} a better model than validation does. With no OOD set to score, the one to keep would be ${pick.run}, ${pick.basis}.`,
    !decision && trackingText(ranking),
    reversalText(ranking),
    decision?.measures.some(({ reverses }) => !reverses) && addedValueText(decision),
  );
}

export function leftOutText({ leftOut }: Ranking | NoRanking): string | false {
  const parts = leftOut.map(({ reason, models }) => `${count(models, 'run')} ${reason}`);
  return parts.length > 0 && `Left out: ${listOf(parts, Infinity)}.`;
}

/** When some models fit the training data far better than others, the gap says little else. */
export function fitCaution({ info, parts, values }: Target): string | false {
  if (!info.inDomain || parts.length < 2) return false;
  const rows = rowsWith(...parts);
  const [fits, gaps] = [parts[1].values, values].map((column) => rows.map((row) => column[row]));
  const tau = correlation('kendall', fits, gaps) ?? 0;
  return (
    signOf(parts[1].info) * tau >= MOSTLY &&
    `The IID gap mostly follows ${parts[1].info.key} here (τ = ${signed(tau)}), so any measure of training fit ranks high.`
  );
}

/** What a reader must know before trusting the ranking. */
export function rankNotes({ models, leading, profiles }: Ranking): string[] {
  const [reference] = leading;
  const { kind, inDomain, higherIs, name } = reference.info;
  const contrary = profiles.flatMap(({ measure: { info }, scores: [{ ci }] }) => {
    const sign = (info.expected === 'higher-worse') === (higherIs === 'worse') ? 1 : -1;
    return info.expected && higherIs && ci?.every((end) => sign * end < 0) ? info.label : [];
  });
  const alone = models.axes.filter((_, at) => models.grid.cells[at].length === 0).map((axis) => axis.name);
  const skipped = conditioningsOf(models.grid).filter((classes) => classes.count > MOST_CONDITIONS).length;
  return [
    kind === 'score' &&
      higherIs &&
      `No training ${reference.parts[0].info.metric} is used, so there are no gaps: measures are ranked against the scores.`,
    kind === 'gap' &&
      !inDomain &&
      leading.length > 1 &&
      `No gap is named as the IID one, so the others are compared with the first, ${name}.`,
    fitCaution(reference),
    contrary.length > 0 &&
      `On ${targetName(reference)}, ${count(contrary.length, 'measure runs', 'measures run')} against the direction that theory expects: ${listOf(contrary)}.`,
    models.axes.length === 0 && 'No logged hyperparameter varies, so there is no Ψ or sign error.',
    alone.length > 0 &&
      (alone.length < models.axes.length
        ? `Ψ leaves out what never varies alone: ${listOf(alone)}.`
        : 'No hyperparameter ever varies alone, as in a random search. In place of Ψ, τ is given with them regressed out.'),
    ...models.notes,
    skipped > 0 &&
      `CMI passes over ${count(skipped, 'set')} of hyperparameters with more than ${MOST_CONDITIONS} values.`,
  ].flatMap((note) => note || []);
}
