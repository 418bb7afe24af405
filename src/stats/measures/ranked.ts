import { memo } from '../../memo';
import { constantBasis, extendBasis, residualsOn, type Basis } from '../projection';
import { risingRows } from '../risingRows';
import { atRows, clamp, dot } from '../vectors';

/** A column sorted once, so that every score against another column works on whole numbers. */
export interface Ranked {
  values: Float64Array;
  /** The rows that have a finite value, by rising value. */
  order: Int32Array;
  /** By row: how many values are smaller. It is -1 for a row with no value. */
  below: Int32Array;
  /** By row: how many values are larger. */
  above: Int32Array;
  untiedPairs: number;
  /** The stretches of `order` that are tied. */
  ties: [start: number, end: number][];
}

const MOST_PIECES = 8;
const ROWS_A_PIECE = 15;
const LEAST_SPARE_ROWS = 5;

export const rankColumn = (values: Float64Array): Ranked => fromOrder(values, risingRows(values));

function fromOrder(values: Float64Array, order: Int32Array): Ranked {
  const below = new Int32Array(values.length).fill(-1);
  const above = new Int32Array(values.length);
  const ties: Ranked['ties'] = [];
  let untiedPairs = 0;
  for (let start = 0, end = 1; start < order.length; start = end++) {
    while (end < order.length && values[order[end]] === values[order[start]]) end++;
    for (let i = start; i < end; i++) {
      below[order[i]] = start;
      above[order[i]] = order.length - end;
    }
    untiedPairs += (end - start) * start;
    if (end - start > 1) ties.push([start, end]);
  }
  return { values, order, below, above, untiedPairs, ties };
}

export const isComplete = ({ order, values }: Ranked): boolean => order.length === values.length;

/** The column on just the rows that the other has too. It needs no new sort. */
export function sharedWith(column: Ranked, other: Ranked): Ranked {
  if (isComplete(other)) return column;
  const order = new Int32Array(column.order.length);
  let shared = 0;
  for (let at = 0; at < order.length; at++)
    if (other.below[column.order[at]] >= 0) order[shared++] = column.order[at];
  return shared === order.length ? column : fromOrder(column.values, order.subarray(0, shared));
}

/** Mid-ranks from -1 to 1, and NaN for a row with no value. */
export function centredRanks({ order, below, above }: Ranked): Float64Array {
  const ranks = new Float64Array(below.length).fill(NaN);
  for (const row of order) ranks[row] = (below[row] - above[row]) / order.length;
  return ranks;
}

/** A broken line in the column's ranks, with more pieces when there are more rows. */
export function bentLine(column: Ranked): Float64Array[] {
  const ranks = centredRanks(column);
  const pieces = clamp(Math.floor(column.order.length / ROWS_A_PIECE), 1, MOST_PIECES);
  return Array.from({ length: pieces }, (_, piece) =>
    ranks.map((rank) => Math.max(0, rank + 1 - (2 * piece) / pieces)),
  );
}

/**
 * Returns a function that gives what is left of a column's ranks after least squares on the covariates, ranked
 * again. That is null when the covariates explain the column wholly or leave too few rows to spare.
 */
export function rankResidualiser(covariates: readonly Float64Array[]): (column: Ranked) => Ranked | null {
  const covered = [...covariates[0].keys()].filter((row) =>
    covariates.every((each) => !Number.isNaN(each[row])),
  );
  const basisOn = (rows: number[]): Basis => {
    const columns = covariates.map((values) => atRows(values, rows));
    return extendBasis(constantBasis(rows.length), columns);
  };
  const usual = basisOn(covered);
  return memo((column: Ranked): Ranked | null => {
    const rows = covered.filter((row) => column.below[row] >= 0);
    const basis = rows.length === covered.length ? usual : basisOn(rows);
    const ranks = atRows(centredRanks(column), rows);
    const residuals = residualsOn(basis, ranks);
    if (rows.length < basis.length + LEAST_SPARE_ROWS) return null;
    if (dot(residuals, residuals) <= 1e-12 * dot(ranks, ranks)) return null;
    const spread = new Float64Array(column.below.length).fill(NaN);
    // Rounding keeps rows tied that are equal on paper.
    rows.forEach((row, at) => (spread[row] = Math.round(residuals[at] * 1e10)));
    return rankColumn(spread);
  });
}
