import { type Test, tTest } from './distributions';
import { fitLine } from './line';
import { isConstant } from './vectors';

interface SizeTrend extends Test {
  /** The change in the value when the size grows tenfold. */
  slope: number;
  intercept: number;
}

/** Regresses a value on log10 of model size. A group is one point, as its pairs are not independent. */
export function testSizeTrend(
  groups: { size: number; value: number }[],
): SizeTrend | { reason: 'too-few-sizes' } {
  const sized = groups.filter(({ size }) => size > 0);
  if (new Set(sized.map(({ size }) => size)).size < 3) return { reason: 'too-few-sizes' };
  const values = sized.map(({ value }) => value);
  if (isConstant(values)) return { slope: 0, intercept: values[0], ci: [0, 0], p: 1 };
  const { slope, intercept, slopeVariance, df } = fitLine(
    sized.map(({ size }) => Math.log10(size)),
    values,
  );
  return { slope, intercept, ...tTest(slope, Math.sqrt(slopeVariance), df) };
}
