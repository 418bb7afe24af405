import { type LogFacts } from '../../logs/run';
import { sameSteps, seriesOf } from '../../logs/seriesTable';
import { isTested, type KeyInfo, type StudyRun } from '../study';

/** Whether the run is a model's row in a results table: one value a key, and no steps. */
export const isRow = ({ log }: Pick<StudyRun, 'log'>): boolean => log.stepName === null;

/** What its checkpoints are counted in, for a reader: "step" or "epoch". */
export const stepNameOf = ({ stepName }: LogFacts): string => stepName?.replace(/^_/, '') ?? 'step';

/** The steps that any of these has. */
export function allSteps(all: readonly Float64Array[]): Float64Array {
  const first = all[0] ?? new Float64Array();
  if (all.every((steps) => sameSteps(steps, first))) return first;
  const union = new Set<number>();
  for (const steps of all) for (const step of steps) union.add(step);
  return Float64Array.from(union).sort();
}

export function countCheckpoints(run: Pick<StudyRun, 'log' | 'series'>, keys: readonly KeyInfo[]): number {
  if (isRow(run)) return 1;
  const tested = keys.filter(isTested);
  return allSteps((tested.length > 0 ? tested : keys).map(({ key }) => seriesOf(run.series, key).steps))
    .length;
}
