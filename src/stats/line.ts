import { addScaled, centred, dot, mean } from './vectors';

export interface Line {
  intercept: number;
  slope: number;
  /** The variance of points about the line, on `df` degrees of freedom, and that of the slope. */
  variance: number;
  slopeVariance: number;
  df: number;
}

/** Least squares through three or more points, whose x must vary. */
export function fitLine(x: ArrayLike<number>, y: ArrayLike<number>): Line {
  const dx = centred(x);
  const residuals = centred(y);
  const slope = dot(dx, residuals) / dot(dx, dx);
  addScaled(residuals, dx, -slope);
  const df = x.length - 2;
  const variance = dot(residuals, residuals) / df;
  return { intercept: mean(y) - slope * mean(x), slope, variance, slopeVariance: variance / dot(dx, dx), df };
}
