import { fixed, significant } from '../../text/numbers';
import type { SelectionSet } from './result';

/** A difference on a set: "2.3 points", or as logged for a metric that is no rate. */
export function amountOn({ toPoints }: Pick<SelectionSet, 'toPoints'>, difference: number): string {
  if (toPoints === null) return significant(difference, 3);
  const points = difference * toPoints;
  return `${fixed(points, points !== 0 && Math.abs(points) < 0.1 ? 2 : 1)} points`;
}
