import { type Test, tTest } from './distributions';
import { addScaled, centred, dot, isConstant, mean } from './vectors';

interface SizeTrend extends Test {
  /** The change in the value when the size grows tenfold. */
  slope: number;
  intercept: number;
}

/** Regresses a value on log10 of model size, given three sizes. A group is one point, as its pairs are not independent. */
export function testSizeTrend(groups: { size: number; value: number }[]): SizeTrend | null {
  const sized = groups.filter(({ size }) => size > 0);
  const [x, y] = [sized.map(({ size }) => Math.log10(size)), sized.map(({ value }) => value)];
  if (new Set(x).size < 3) return null;
  if (isConstant(y)) return { slope: 0, intercept: y[0], ci: [0, 0], p: 1 };
  const [dx, residuals, df] = [centred(x), centred(y), x.length - 2];
  const slope = dot(dx, residuals) / dot(dx, dx);
  addScaled(residuals, dx, -slope);
  const error = Math.sqrt(dot(residuals, residuals) / df / dot(dx, dx));
  return { slope, intercept: mean(y) - slope * mean(x), ...tTest(slope, error, df) };
}
