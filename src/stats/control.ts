import { prepareClusters, type Clusters } from './clusters';
import type { Method } from './correlation';
import { prepareSecondFit, type SecondFit } from './secondFit';
import { prepareSmoother, type RegressorOptions, type Smoother } from './smoother';
import { isConstant, unitRange, without } from './vectors';

/** With fewer rows there is no interval. */
export const MIN_POINTS = 8;

export interface ControlOptions extends RegressorOptions {
  method: Method;
  /** Checkpoints come in step order and are serially correlated. Models come in any order. */
  rows: 'checkpoints' | 'models';
  /** One label for each model. Those that share a label, as seeds of a configuration do, may be alike. */
  clusters?: readonly unknown[];
}

/** The in-domain score, with all the work that the sets fitted against it can share. */
export interface Control {
  options: ControlOptions;
  n: number;
  /** If so, nothing is controlled for, and partial correlations equal raw ones. */
  constant: boolean;
  smoother: Smoother;
  clusters: Clusters | null;
  /** The score without the remote point. */
  keptX: Float64Array;
  /** Made without the remote point, which would bend it. Null with fewer than MIN_POINTS rows. */
  secondFit: SecondFit | null;
  /** The index of a point, such as an untrained model, that alone takes up much of the range. */
  remote: number | null;
  smootherWithout(index: number): Smoother;
}

/** The share of the range of x that a point must add to be remote. */
const REMOTE_GAP = 0.3;

export function prepareControl(inDomain: ArrayLike<number>, options: ControlOptions): Control {
  const x = Float64Array.from(inDomain);
  const enough = x.length >= MIN_POINTS;
  const remote = enough ? remotePoint(x) : null;
  const kept = remote === null ? x : without(x, remote);
  const refits = new Map<number, Smoother>();
  return {
    options,
    n: x.length,
    constant: isConstant(x),
    smoother: prepareSmoother(x, options),
    clusters: options.clusters ? prepareClusters(options.clusters) : null,
    keptX: kept,
    secondFit: enough ? prepareSecondFit(kept, options.rows === 'checkpoints') : null,
    remote,
    smootherWithout(index) {
      const smoother = refits.get(index) ?? prepareSmoother(without(x, index), options);
      refits.set(index, smoother);
      return smoother;
    },
  };
}

function remotePoint(x: Float64Array): number | null {
  const unit = unitRange(x);
  if (!unit.includes(1)) return null;
  const sorted = unit.slice().sort();
  const [below, above] = [sorted[1], 1 - sorted[sorted.length - 2]];
  return Math.max(below, above) < REMOTE_GAP ? null : unit.indexOf(below > above ? 0 : 1);
}
