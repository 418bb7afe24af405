import { fixed, significant } from '../../../src/text/numbers';

/** A rate in percent or points; anything else as it was logged. */
export function scoreText(
  value: number | null,
  toPoints: number | null,
  error: number | null = null,
): string {
  if (error !== null) return `${scoreText(value, toPoints)} ± ${scoreText(error, toPoints)}`;
  return toPoints === null || value === null ? significant(value, 3) : fixed(value * toPoints, 1);
}
