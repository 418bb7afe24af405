import { seriesOf } from '../logs/seriesTable';
import { metricTraits } from '../study/keys/metrics';
import type { KeyInfo, StudyRun } from '../study/study';

const RATE =
  /\b(acc|score|f1|em|m?ap|iou|auc|top\d+|m?dice|lennorm|bleu|rouge|precision|recall|pass@|success)/;
const UNBOUNDED = /loss|log|squared|abs/;
/** A run whose best in-domain accuracy is under this has failed, on whichever scale it logs. */
const POOREST_FRACTION = 0.15;

/** Whether the metric runs from 0 to 1, or from 0 to 100, as accuracies and error rates do. */
export function isRate({ metric }: KeyInfo): boolean {
  const { kind } = metricTraits(metric);
  return RATE.test(kind) && !UNBOUNDED.test(kind);
}

/** The largest finite value, or minus infinity. */
export function peakOf(values: ArrayLike<number>): number {
  let peak = -Infinity;
  for (let i = 0; i < values.length; i++) if (values[i] > peak && values[i] < Infinity) peak = values[i];
  return peak;
}

/** The value that stands for 100%: 100 or 1. Null for a metric that is no rate, or values that can't be one. */
export function fullScaleOf(info: KeyInfo, values: ArrayLike<number>): 1 | 100 | null {
  if (!isRate(info)) return null;
  for (let i = 0; i < values.length; i++) if (values[i] < 0) return null;
  const peak = peakOf(values);
  return peak > 100 ? null : peak > 1 ? 100 : 1;
}

/**
 * The runs that log this key as a fraction while others log it in percent. A score under 1 may also be a very
 * poor percentage, so a run counts only if a hundred times its score is in keeping with the others.
 */
export function runsInFractions(runs: readonly StudyRun[], info: KeyInfo): Set<StudyRun> {
  if (!isRate(info) || runs.every(({ run }) => run.files[0] === runs[0].run.files[0])) return new Set();
  const peakIn = ({ run }: StudyRun, { key }: KeyInfo): number => peakOf(seriesOf(run.series, key).values);
  const percents = runs.map((run) => peakIn(run, info)).filter((peak) => peak > 1);
  if (percents.length === 0) return new Set();
  percents.sort((a, b) => a - b);
  const [lowest, middle, highest] = [0, percents.length >> 1, percents.length - 1].map((i) => percents[i]);
  return new Set(
    runs.filter((run) => {
      const peak = peakIn(run, info);
      if (peak > 1 || 10 * peak >= middle) return false;
      const { inDomain, ood } = run.comparison;
      const hasPercents = [...inDomain, ...ood].some((other) => isRate(other) && peakIn(run, other) > 1);
      if (hasPercents) return 100 * peak >= lowest / 2 && 100 * peak <= 2 * highest;
      return inDomain.some((other) => other.direction === 'lower' || peakIn(run, other) >= POOREST_FRACTION);
    }),
  );
}
