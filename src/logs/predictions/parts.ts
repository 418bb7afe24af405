import type { LogContent, LogProblem } from '../format';
import { packSeries } from '../seriesTable';
import type { Place } from './place';
import type { Predictions } from './predictions';

/** Predictions are a part of their folder's run that has no series. */
export function contentOf(
  format: string,
  { folder }: Place,
  predictions: readonly Predictions[],
  problems: readonly LogProblem[],
): LogContent {
  const part = { folder, hparams: new Map(), stepName: null, series: packSeries(new Map()), predictions };
  return { format, parts: predictions.length > 0 ? [part] : [], problems };
}

/** The latest of each set. A file with no step is the finished model's, and examples say more than a matrix. */
export function latestOf(all: readonly Predictions[]): Predictions[] {
  const latest = new Map<string, Predictions>();
  const stepOf = ({ step }: Predictions): number => step ?? Infinity;
  for (const next of all) {
    const known = latest.get(next.set);
    const isRicher = known && stepOf(next) === stepOf(known) && !known.outcomes && next.outcomes;
    if (!known || stepOf(next) > stepOf(known) || isRicher) latest.set(next.set, next);
  }
  return [...latest.values()];
}
