import { chiSquareTail } from './distributions';
import type { Evidence, PairEstimate } from './estimate';

interface Heterogeneity {
  /** Cochran's Q. */
  q: number;
  df: number;
  p: number;
  /** The share of the scatter between groups that chance does not account for. */
  iSquared: number;
}

/** One pair's evidence in each group. It lies in flat arrays, as every append goes over it for all groups. */
export class EvidenceByGroup {
  /** Zero for a group that has no evidence. */
  private readonly weights: Float64Array;
  private readonly readings: Float64Array[];

  constructor(groups: number) {
    [this.weights, ...this.readings] = Array.from({ length: 4 }, () => new Float64Array(groups));
  }

  set(group: number, evidence: Evidence | undefined): void {
    const { z, testZ, testError, leak } = evidence ?? { z: 0, testZ: 0, testError: Infinity, leak: 0 };
    this.weights[group] = testError ** -2;
    [z, testZ, testZ - leak].forEach((value, reading) => (this.readings[reading][group] = value));
  }

  /**
   * Whether the correlation differs between groups. They must differ both as reported and by the second
   * fit: otherwise a curve that fits one group badly would pass for a difference.
   */
  test(): Heterogeneity | { reason: 'too-few-groups' } {
    let df = -1;
    for (const weight of this.weights) if (weight > 0) df++;
    if (df < 1) return { reason: 'too-few-groups' };
    const q = Math.min(...this.readings.map((values) => cochranQ(values, this.weights)));
    return { q, df, p: chiSquareTail(q, df), iSquared: q > df ? 1 - df / q : 0 };
  }
}

export function testHeterogeneity(
  groups: Pick<PairEstimate, 'evidence'>[],
): ReturnType<EvidenceByGroup['test']> {
  const all = new EvidenceByGroup(groups.length);
  groups.forEach(({ evidence }, group) => all.set(group, evidence));
  return all.test();
}

function cochranQ(values: Float64Array, weights: Float64Array): number {
  let total = 0;
  let weight = 0;
  for (let i = 0; i < values.length; i++) {
    total += values[i] * weights[i];
    weight += weights[i];
  }
  const centre = total / weight;
  let q = 0;
  for (let i = 0; i < values.length; i++) q += weights[i] * (values[i] - centre) ** 2;
  return q;
}
