import { foremost } from './vectors';

/** Scores of one set at each checkpoint, where higher is better. All sets are in one unit. */
type Scores = ArrayLike<number>;

/**
 * For each family of sets, the checkpoint with the best mean and the one with the best worst score over all the
 * other families. Totals and the two lowest are kept, so the cost grows with the sets and not with their square.
 */
export function picksWithout(families: readonly (readonly Scores[])[]): { mean: number; worst: number }[] {
  const { length } = families[0][0];
  const totals = new Float64Array(length);
  const [lowest, nextLowest] = [0, 1].map(() => new Float64Array(length).fill(Infinity));
  const holder = new Int32Array(length);
  families.forEach((sets, family) => {
    for (let at = 0; at < length; at++) {
      let least = Infinity;
      for (const scores of sets) {
        totals[at] += scores[at];
        least = Math.min(least, scores[at]);
      }
      if (least < lowest[at]) [nextLowest[at], lowest[at], holder[at]] = [lowest[at], least, family];
      else nextLowest[at] = Math.min(nextLowest[at], least);
    }
  });
  const checkpoints = [...totals.keys()];
  return families.map((sets, family) => ({
    mean: foremost(checkpoints, (at) => sets.reduce((rest, scores) => rest - scores[at], totals[at])),
    worst: foremost(checkpoints, (at) => (holder[at] === family ? nextLowest[at] : lowest[at])),
  }));
}
