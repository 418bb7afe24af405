import { partitionOf, type Partition } from '../measures/grid';
import { clamp, dot } from '../vectors';

/** Rows that are not independent, such as the seeds of one configuration. */
export interface Clusters extends Partition {
  /** The number of others in a row's cluster, averaged over rows. */
  companions: number;
}

/** Null when no two rows share a label. */
export function prepareClusters(labels: ArrayLike<unknown>): Clusters | null {
  const { codes, count } = partitionOf(labels);
  if (count === labels.length) return null;
  const sizes = new Float64Array(count);
  for (const cluster of codes) sizes[cluster] += 1;
  const companions = (dot(sizes, sizes) - labels.length) / labels.length;
  return { codes, count, companions };
}

/** The correlation of two rows' noise within a cluster, from 0 to 1, given the residuals of a fit with `edf`. */
export function intraclassCorrelation(
  { codes, count, companions }: Clusters,
  residuals: Float64Array,
  edf: number,
): number {
  const sums = new Float64Array(count);
  for (let row = 0; row < residuals.length; row++) sums[codes[row]] += residuals[row];
  const squares = dot(residuals, residuals);
  const products = dot(sums, sums) - squares;
  const seen = clamp(products / squares / companions, 0, 1);
  // The fit takes up part of what the clusters share, and little of the rest.
  const shared = (seen * count) / Math.max(1, count - edf);
  return shared / (shared + 1 - seen);
}

/**
 * What `df` residual degrees of freedom from `rows` rows are worth to a correlation, by Kish's design effect.
 * The fit's coefficients are charged in full, because a fit spends them on whole clusters.
 */
export function clusteredSize(
  clusters: Clusters,
  df: number,
  intraclassA: number,
  intraclassB: number,
): number {
  const rows = clusters.codes.length;
  return Math.max(1, rows / (1 + clusters.companions * intraclassA * intraclassB) - (rows - df));
}
