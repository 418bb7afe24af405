import type { Series } from '../../logs/seriesTable';

export interface CurvePoint {
  step: number;
  mean: number;
  /** The lowest and highest seed. */
  low: number;
  high: number;
  seeds: number;
}

/** A bias-corrected exponential moving average, so that the start is not dragged towards zero. */
export function smooth({ steps, values }: Series, weight: number): Series {
  let sum = 0;
  let total = 0;
  const smoothed = values.map((value) => {
    if (!Number.isFinite(value)) return value;
    sum = sum * weight + value;
    total = total * weight + 1;
    return sum / total;
  });
  return { steps, values: smoothed };
}

/** The mean and range at each step over the seeds that have a finite value there. Nothing is interpolated. */
export function acrossSeeds(seeds: readonly Series[]): CurvePoint[] {
  const byStep = new Map<number, CurvePoint>();
  for (const { steps, values } of seeds) {
    values.forEach((value, at) => {
      if (!Number.isFinite(value)) return;
      const point = byStep.get(steps[at]) ?? { step: steps[at], mean: 0, low: value, high: value, seeds: 0 };
      point.mean += (value - point.mean) / ++point.seeds;
      point.low = Math.min(point.low, value);
      point.high = Math.max(point.high, value);
      byStep.set(point.step, point);
    });
  }
  return [...byStep.values()].sort((first, second) => first.step - second.step);
}

/** Keeps both ends, and the lowest and highest point of each stretch, so that a spike is still drawn. */
export function thinCurve(points: readonly CurvePoint[], most: number): CurvePoint[] {
  if (points.length <= most) return [...points];
  const stretch = Math.ceil(points.length / (most / 2 - 1));
  const kept = new Set([0, points.length - 1]);
  for (let start = 0; start < points.length; start += stretch) {
    let lowest = start;
    let highest = start;
    for (let at = start; at < Math.min(start + stretch, points.length); at++) {
      if (points[at].mean < points[lowest].mean) lowest = at;
      if (points[at].mean > points[highest].mean) highest = at;
    }
    kept.add(lowest).add(highest);
  }
  return points.filter((_point, at) => kept.has(at));
}
