import { fixed, significant } from '../../text/numbers';
import type { SelectionSet } from './result';

/** A difference on a set: "2.3 points", or as logged for a metric that is no rate. */
export function amountOn({ toPoints }: Pick<SelectionSet, 'toPoints'>, difference: number): string {
  if (toPoints === null) return significant(difference, 3);
  const points = difference * toPoints;
  return `${fixed(points, points !== 0 && Math.abs(points) < 0.1 ? 2 : 1)} points`;
}

/** A score and its standard error: a rate in percent, anything else as logged. */
export function withError(value: number | null, error: number | null, toPoints: number | null): string {
  const text = (amount: number): string =>
    toPoints === null ? significant(amount, 3) : fixed(amount * toPoints, 1);
  return value === null ? fixed(null) : text(value) + (error === null ? '' : ` ± ${text(error)}`);
}
