import { firstFrom, type Series } from '../../logs/seriesTable';
import { isTested, type KeyInfo, type StudyRun } from '../study';

/** A checkpoint with more sets is preferred to a later one only if it is this far along beside it. */
const NEARLY_AS_LATE = 0.75;
/** A step that both kinds of score share earlier than this is a coincidence, such as step 0. */
const HALFWAY = 0.5;
/** A value logged further than this share of the run from its final step describes some other model. */
const FARTHEST = 0.1;

/** The step of the checkpoint that stands for the run: the last one that was scored in and out of domain. */
export function findFinalStep(
  run: Pick<StudyRun, 'keys' | 'comparison'>,
  seriesOf: (key: string) => Series,
): number {
  const stepsOf = (keys: readonly KeyInfo[]): Float64Array[] =>
    keys.map(({ key }) => seriesOf(key).steps).filter(({ length }) => length > 0);
  const [inDomain, ood] = [stepsOf(run.comparison.inDomain), stepsOf(run.comparison.ood)];
  const lastOf = (all: readonly Float64Array[]): number =>
    all.reduce((last, steps) => Math.max(last, steps[steps.length - 1]), -Infinity);
  const ends = [inDomain, ood].filter(({ length }) => length > 0).map(lastOf);
  if (ends.length === 0) return Math.max(0, lastOf(stepsOf(run.keys)));

  const end = Math.min(...ends);
  const holds = (steps: Float64Array, step: number): boolean => steps[firstFrom(steps, step)] === step;
  const setsAt = (step: number): number =>
    inDomain.every((steps) => holds(steps, step)) ? ood.filter((steps) => holds(steps, step)).length : 0;
  if (setsAt(end) === ood.length) return end;
  const late = new Set(ood.flatMap((steps) => [...steps.subarray(firstFrom(steps, HALFWAY * end))]));
  const shared = [...late].filter((step) => setsAt(step) > 0).sort((a, b) => b - a);
  return shared
    .filter((step) => step >= NEARLY_AS_LATE * shared[0])
    .reduce((best, step) => (setsAt(step) > setsAt(best) ? step : best), shared[0] ?? end);
}

/**
 * The position of the value that describes the checkpoint at `step`, or -1. What is logged once counts wherever that
 * is, as a test after training does, unless it is a test score from earlier on.
 */
export function finalPosition({ steps }: Series, step: number, info: Pick<KeyInfo, 'role'>): number {
  if (steps.length === 0) return -1;

  if (steps.length === 1) return isTested(info) && step - steps[0] > FARTHEST * step ? -1 : 0;
  const after = Math.min(firstFrom(steps, step), steps.length - 1);
  const nearest = after > 0 && step - steps[after - 1] <= steps[after] - step ? after - 1 : after;
  const spacing = (steps[steps.length - 1] - steps[0]) / (steps.length - 1);
  return Math.abs(steps[nearest] - step) <= Math.max(FARTHEST * step, spacing) ? nearest : -1;
}
