import { mean } from '../../stats/vectors';
import { percent, significant } from '../../text/numbers';
import { asAccuracy, rowsWith, type ScoreColumn } from '../scores/columns';
import { scoredSeries, type Series } from '../scores/scoredSeries';
import { checkpointTable } from '../scores/scoreTable';
import { inDomainLabelOf } from '../setLabels';
import type { KeyInfo, StudyRun } from '../study';
import { progressOf } from './untrained';

export interface Divergence {
  /** The first step of the stretch from which the run did not recover. */
  step: number;
  /** What shows it, such as "loss is NaN". */
  sign: string;
}

type Symptom = (series: Series, key: string) => Divergence[];

/** A collapse loses this share of the best accuracy, and this many points. Overfitting loses far less. */
const COLLAPSE = { share: 0.3, points: 0.1 };
/** A training loss is noisy, so it is judged by the means of this many stretches. */
const STRETCHES = 20;
const BLOW_UP = 1.5;
const LEAP = 3;

/** Where the stretch at the end that passes the test begins. The length, if the last value fails it. */
function startOfTail(values: Float64Array | number[], test: (value: number) => boolean): number {
  return values.findLastIndex((value) => !test(value)) + 1;
}

const notFinite: Symptom = ({ steps, values }, key) => {
  const start = startOfTail(values, (value) => !Number.isFinite(value));
  return start > 0 && start < values.length ? [{ step: steps[start], sign: `${key} is not finite` }] : [];
};

/** The loss ends half as high again as its best, and has given back half of all that it gained. */
const blowUp: Symptom = ({ steps, values }, key) => {
  if (values.length < STRETCHES) return [];
  const startOf = (stretch: number): number => Math.floor((stretch * values.length) / STRETCHES);
  const means = new Float64Array(STRETCHES).map((_, at) =>
    mean(values.subarray(startOf(at), startOf(at + 1))),
  );
  const best = Math.min(...means);
  const start = startOfTail(means, (value) => value > Math.max(BLOW_UP * best, (best + means[0]) / 2));
  const sign = `${key} rose from ${significant(best, 3)} to ${significant(means.at(-1), 3)}`;
  return best > 0 && start < STRETCHES ? [{ step: steps[startOf(start)], sign }] : [];
};

/** A validation loss also climbs as a run overfits, but not threefold at once, to worse than it began. */
const leap: Symptom = ({ steps, values }, key) => {
  const start = startOfTail(values, (value) => value > values[0]);
  const [before, after] = [values[start - 1], values[start]];
  const sign = `${key} leapt from ${significant(before, 3)} to ${significant(after, 3)}`;
  return before > 0 && after > LEAP * before ? [{ step: steps[start], sign }] : [];
};

function collapse(run: StudyRun, column: ScoreColumn): Divergence[] {
  const { steps, inDomain } = checkpointTable(run);
  const rows = rowsWith(column);
  const scores = rows.map((row) => asAccuracy(column, column.values[row]));
  const best = scores.reduce((a, b) => Math.max(a, b), 0);
  const start = startOfTail(
    scores,
    (score) => best - score > Math.max(COLLAPSE.share * best, COLLAPSE.points),
  );
  if (start === scores.length) return [];
  const name = column === inDomain ? inDomainLabelOf([run]) : 'the mean score';
  return [
    { step: steps[rows[start]], sign: `${name} fell from ${percent(best)} to ${percent(scores.at(-1))}` },
  ];
}

/** Null for a run that ends in good health, whatever it recovered from on the way. */
export function findDivergence(run: StudyRun): Divergence | null {
  const losses = run.keys.filter(({ role, metric }) => role === 'train' && metric.toLowerCase() === 'loss');
  const { inDomain } = run.comparison;
  const errors = inDomain.filter(({ direction }) => direction === 'lower');
  const signsIn = (keys: readonly KeyInfo[], test: Symptom): Divergence[] =>
    keys.flatMap(({ key }) => test(scoredSeries(run, key), key));
  const progress = progressOf(checkpointTable(run));
  const broken = signsIn([...losses, ...inDomain], notFinite);
  // A loss also rises when its terms or its data change, so it counts only where no accuracy can speak.
  const signs = progress?.fullScale
    ? [...collapse(run, progress), ...broken]
    : [...broken, ...signsIn(losses, blowUp), ...signsIn(errors, leap)];
  return signs.sort((a, b) => a.step - b.step)[0] ?? null;
}
