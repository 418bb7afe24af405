import type { ScoreColumn } from '../../study/scores/columns';

/** How a score is drawn. Rates are in percent, as every sentence gives them. */
export interface ScoreAxis {
  /** With its unit: "accuracy on noise (%)". */
  title: string;
  /** What a logged value is multiplied by. */
  factor: number;
}

/** "accuracy on noise". A set's name alone can mislead: "noise has fallen" reads as good news. */
export function scoreName({ info: { metric } }: ScoreColumn, set: string): string {
  return set.includes(metric) ? set : `${metric} on ${set}`;
}

type Scaled = { fullScale: number | null };

/** What turns a logged score into percent or points. Null for a metric that is no rate. */
export const pointsIn = (score: Scaled | null): number | null =>
  score?.fullScale ? 100 / score.fullScale : null;

export const toPercent = (score: Scaled | null): number => pointsIn(score) ?? 1;

export function axisOf(name: string, score: Scaled): ScoreAxis {
  return { title: score.fullScale ? `${name} (%)` : name, factor: toPercent(score) };
}

export const scoreAxis = (column: ScoreColumn, set: string): ScoreAxis =>
  axisOf(scoreName(column, set), column);
