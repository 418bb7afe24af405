import type { Method } from './correlation';
import { prepareSecondFit, type SecondFit } from './secondFit';
import { prepareSmoother, type RegressorOptions, type Smoother } from './smoother';
import { isConstant, unitRange, without } from './vectors';

/** With fewer rows there is no interval. */
export const MIN_POINTS = 8;

export interface ControlOptions extends RegressorOptions {
  method: Method;
  /** Checkpoints come in step order and are serially correlated. Models are independent, in any order. */
  rows: 'checkpoints' | 'models';
}

/** The in-domain score, with all the work that the sets fitted against it can share. */
export interface Control {
  options: ControlOptions;
  n: number;
  /** If so, nothing is controlled for, and partial correlations equal raw ones. */
  constant: boolean;
  smoother: Smoother;
  /** Made without the remote point, which would bend it. Null with fewer than MIN_POINTS rows. */
  secondFit: SecondFit | null;
  /** A point, such as an untrained model, that alone takes up much of the range, and the fit without it. */
  remote: { index: number; smoother: Smoother } | null;
}

/** The share of the range of x that a point must add to be remote. */
const REMOTE_GAP = 0.3;

export function prepareControl(inDomain: ArrayLike<number>, options: ControlOptions): Control {
  const x = Float64Array.from(inDomain);
  const enough = x.length >= MIN_POINTS;
  const index = enough ? remotePoint(x) : -1;
  const kept = index < 0 ? x : without(x, index);
  return {
    options,
    n: x.length,
    constant: isConstant(x),
    smoother: prepareSmoother(x, options),
    secondFit: enough ? prepareSecondFit(kept, options.rows === 'checkpoints') : null,
    remote: index < 0 ? null : { index, smoother: prepareSmoother(kept, options) },
  };
}

function remotePoint(x: Float64Array): number {
  const unit = unitRange(x);
  if (!unit.includes(1)) return -1;
  const sorted = unit.slice().sort();
  const [below, above] = [sorted[1], 1 - sorted[sorted.length - 2]];
  return Math.max(below, above) < REMOTE_GAP ? -1 : unit.indexOf(below > above ? 0 : 1);
}
