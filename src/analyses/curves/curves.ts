import { bucketsOf } from '../../buckets';
import type { Option } from '../../page/controls';
import { affine, median } from '../../stats/vectors';
import { factsOf } from '../../study/facts/runFacts';
import { checkpointTable, modelTable } from '../../study/scores/scoreTable';
import { scoredSeries, type Series } from '../../study/scores/scoredSeries';
import { labelsOf } from '../../study/setLabels';
import type { KeyInfo, Study, StudyRun } from '../../study/study';
import { count, listOf } from '../../text/phrases';
import { nameOf, nounFor, resolveSubject, type ResolvedSubject, type Subject } from '../shared/subject';
import { fallingIn } from '.';

export interface CurvePoint {
  step: number;
  mean: number;
  /** The lowest and highest run. */
  low: number;
  high: number;
  runs: number;
}

/** A bias-corrected exponential moving average, so that the start is not dragged towards zero. */
export function smooth({ steps, values }: Series, weight: number): Series {
  let sum = 0;
  let total = 0;
  const smoothed = values.map((value) => {
    if (!Number.isFinite(value)) return value;
    sum = sum * weight + value;
    total = total * weight + 1;
    return sum / total;
  });
  return { steps, values: smoothed };
}

function finitePoints({ steps, values }: Series): CurvePoint[] {
  return Array.from(values, (mean, at) => ({ step: steps[at], mean, low: mean, high: mean, runs: 1 })).filter(
    ({ mean }) => Number.isFinite(mean),
  );
}

/**
 * The mean and range over the steps that every run spans, so that the mean is always of the same runs. A run that
 * skipped a step counts with the line between its neighbours. What a run has beyond that span is given `alone`.
 */
export function acrossRuns(series: readonly Series[]): { points: CurvePoint[]; alone: CurvePoint[][] } {
  const runs = series.map(finitePoints).filter((points) => points.length > 0);
  if (runs.length <= 1) return { points: runs.flat(), alone: [] };
  const from = Math.max(...runs.map((points) => points[0].step));
  const to = Math.min(...runs.map((points) => points[points.length - 1].step));
  if (from > to) return { points: [], alone: runs };

  const steps = [...new Set(runs.flatMap((points) => points.map(({ step }) => step)))];
  const shared = steps
    .filter((step) => step >= from && step <= to)
    .sort((first, second) => first - second)
    .map((step) => ({ step, mean: 0, low: Infinity, high: -Infinity, runs: runs.length }));
  for (const points of runs) {
    let next = 0;
    for (const point of shared) {
      while (points[next].step < point.step) next++;
      const [before, after] = [points[next - 1], points[next]];
      const share = after.step === point.step ? 0 : (after.step - point.step) / (after.step - before.step);
      const value = share === 0 ? after.mean : after.mean + share * (before.mean - after.mean);
      point.mean += value / runs.length;
      point.low = Math.min(point.low, value);
      point.high = Math.max(point.high, value);
    }
  }
  const alone = runs.flatMap((points) => [
    points.slice(0, points.findIndex(({ step }) => step >= from) + 1),
    points.slice(points.findLastIndex(({ step }) => step <= to)),
  ]);
  return { points: shared, alone: alone.filter((part) => part.length > 1) };
}

/** Keeps both ends, and the lowest and highest point of each stretch, so that a spike is still drawn. */
export function thinCurve(points: readonly CurvePoint[], most: number): CurvePoint[] {
  if (points.length <= most) return [...points];
  const stretch = Math.ceil(points.length / (most / 2 - 1));
  const kept = new Set([0, points.length - 1]);
  for (let start = 0; start < points.length; start += stretch) {
    let lowest = start;
    let highest = start;
    for (let at = start; at < Math.min(start + stretch, points.length); at++) {
      if (points[at].mean < points[lowest].mean) lowest = at;
      if (points[at].mean > points[highest].mean) highest = at;
    }
    kept.add(lowest).add(highest);
  }
  return points.filter((_point, at) => kept.has(at));
}

const MOST_POINTS = 400;
const MOST_DRAWN_ALONE = 12;
/** In a comparison the colours go to the runs, and the dashes to the keys. */
const KEYS_AT_FIRST = 7;
const KEYS_IN_A_COMPARISON = 2;

export interface CurveRequest {
  /** The first sets the metrics and keys. The others are drawn beside it. */
  subjects: Subject[];
  metric?: string;
  /** Without it, the first keys are drawn, up to `mostKeys`. */
  keys?: string[];
  mostKeys?: number;
  /** The moving average's weight on the past, from 0 (none) to below 1. */
  smoothing?: number;
}

export interface Curve {
  label: string;
  subjectAt: number;
  keyAt: number;
  isInDomain: boolean;
  points: CurvePoint[];
  /** Single runs, where the others have stopped or not begun. */
  alone: CurvePoint[][];
  /** Where the set began to fall, if it did in most of the runs. */
  peak?: CurvePoint;
}

export interface Curves {
  subject: Subject;
  name: string;
  title: string;
  stepName: string;
  /** The metric, with its unit. */
  yTitle: string;
  metric: string;
  metrics: string[];
  keys: Option[];
  drawn: string[];
  curves: Curve[];
  notes: string[];
}

/** The keys that the analyses use come first. A family's average is among them, though it was never logged. */
function drawableKeys(run: StudyRun): KeyInfo[] {
  const { inDomain, ood, train } = run.comparison;
  const byKey = new Map([...inDomain, ...ood, ...train, ...run.keys].map((info) => [info.key, info]));
  return [...byKey.values()].filter(({ key }) => scoredSeries(run, key).values.length > 1);
}

/** Another logger may call the same score by another key. */
function keyIn({ keys }: StudyRun, info: KeyInfo): KeyInfo {
  const isSameScore = ({ set, metric }: KeyInfo): boolean => set === info.set && metric === info.metric;
  return keys.find(({ key }) => key === info.key) ?? keys.find(isSameScore) ?? info;
}

function titleOf(shown: readonly ResolvedSubject[], metric: string): string {
  const pooled = shown.filter(({ runs }) => runs.length > 1);
  const noun = pooled.every(({ runs }) => nounFor(runs) === 'seed') ? 'seed' : 'run';
  const over = shown.length === 1 ? count(shown[0].runs.length, noun) : `${noun}s`;
  return `${metric || 'Score'} of ${listOf(shown.map(nameOf))}${pooled.length > 0 ? `: mean and range of ${over}` : ''}`;
}

type Line = Pick<Curve, 'points' | 'alone' | 'peak'>;

function lineOf({ runs, lead }: ResolvedSubject, info: KeyInfo, inPercent: boolean, smoothing = 0): Line {
  const { units } = modelTable(runs);
  const series = runs.map((run, at) => {
    const own = keyIn(run, info);
    const { fullScale, raised } = units.of(own);
    const { steps, values } = smooth(scoredSeries(run, own.key), smoothing);
    return { steps, values: affine(values, inPercent && (fullScale === 1 || raised?.has(at)) ? 100 : 1) };
  });
  const { points, alone } = acrossRuns(series);
  const peaks = fallingIn(runs, keyIn(lead, info).key).map(({ peakStep }) => peakStep);
  const peakStep = 2 * peaks.length > runs.length ? median(peaks) : NaN;
  const longest = alone.sort((a, b) => b.length - a.length).slice(0, MOST_DRAWN_ALONE);
  const [mean, ...parts] = [points, ...longest].map((part) => thinCurve(part, MOST_POINTS));
  return { points: mean, alone: parts, peak: points.find(({ step }) => step >= peakStep) };
}

export function trainingCurves(study: Study, request: CurveRequest): Curves | null {
  const [chosen, ...others] = request.subjects.map((subject) => resolveSubject(study, subject));
  const hasCurves = (run: StudyRun): boolean => drawableKeys(run).length > 0;
  const first =
    chosen && hasCurves(chosen.lead)
      ? chosen
      : resolveSubject(study, { run: study.runs.find(hasCurves)?.id });
  if (!first || !hasCurves(first.lead)) return null;
  const beside = others.filter((other): other is ResolvedSubject => Boolean(other?.isChosen));
  const shown = [first, ...beside.filter((other) => nameOf(other) !== nameOf(first))];

  const byMetric = bucketsOf(drawableKeys(first.lead), (info) => info.metric);
  const metrics = [...byMetric.keys()];
  // A set that has fallen is drawn, even where it alone has another metric.
  const fallen = first.lead.comparison.ood.find(({ key }) => fallingIn(first.runs, key).length > 0);
  const wanted = [request.metric, fallen?.metric, first.lead.comparison.metric];
  const metric = wanted.find((name) => metrics.some((each) => each === name)) ?? metrics[0];
  const keys = byMetric.get(metric) ?? [];
  const labels = new Map(labelsOf(keys).map((label, at) => [keys[at], label]));
  const asked = keys.filter(({ key }) => request.keys?.includes(key));
  const most = request.mostKeys ?? (shown.length > 1 ? KEYS_IN_A_COMPARISON : KEYS_AT_FIRST);
  const isTelling = ({ key, role }: KeyInfo): number =>
    Number(role === 'in-domain' || fallingIn(first.runs, key).length > 0);
  // In one order whatever their number, so that a set has the same colour in the side panel and on the page.
  const drawn = (asked.length > 0 ? asked : keys)
    .toSorted((a, b) => isTelling(b) - isTelling(a))
    .slice(0, asked.length || most);
  // Rates are drawn in percent, as every sentence gives them.
  const inPercent = drawn.every((info) => checkpointTable(first.lead).units.of(info).fullScale);

  const curves = shown.flatMap((subject, subjectAt) =>
    drawn.map((info, keyAt): Curve => {
      const label = `${shown.length > 1 ? `${nameOf(subject)}: ` : ''}${labels.get(info)}`;
      const isInDomain = info.role === 'in-domain';
      return { label, subjectAt, keyAt, isInDomain, ...lineOf(subject, info, inPercent, request.smoothing) };
    }),
  );
  const empty = curves.filter(({ points, alone }) => points.length + alone.length === 0);
  const stepNames = [...new Set(shown.map(({ lead }) => factsOf(lead).stepName))];
  const { ood } = first.lead.comparison;
  const undrawn = keys.some((info) => ood.includes(info))
    ? labelsOf(ood).filter((_, at) => !drawn.includes(ood[at]))
    : [];
  const notes = [
    chosen?.isChosen && first !== chosen && `${nameOf(chosen)} has no curve, so another run is shown.`,
    beside.length < others.length && 'A run to compare with was renamed, removed or filtered out.',
    curves.some(({ peak }) => peak) && '▼ marks the peak before a fall.',
    undrawn.length > 0 && `Not drawn: ${listOf(undrawn, 2)}.`,
    curves.some(({ alone }) => alone.length > 0) &&
      `The mean covers the steps that all runs reached. Beyond them, thin lines are single runs (${MOST_DRAWN_ALONE} at most).`,
    empty.length > 0 && `Not logged: ${listOf(empty.map(({ label }) => label))}.`,
    stepNames.length > 1 && `These runs count in different units: ${listOf(stepNames)}.`,
  ];
  return {
    subject: first.runs.length > 1 ? { group: first.group.name } : { run: first.lead.id },
    name: nameOf(first),
    title: titleOf(shown, metric),
    stepName: stepNames.join(' or '),
    yTitle: `${metric || 'score'}${inPercent ? ' (%)' : ''}`,
    metric,
    metrics,
    keys: [...labels].map(([{ key, role }, label]) => ({
      value: key,
      label: role === 'in-domain' ? `${label} (in-domain)` : label,
    })),
    drawn: drawn.map(({ key }) => key),
    curves: curves.filter((curve) => !empty.includes(curve)),
    notes: notes.filter((note) => typeof note === 'string'),
  };
}
