import { meanOrNull } from '../vectors';
import type { Grid } from './grid';
import { isComplete, rankColumn, type Ranked } from './ranked';
import { concordance } from './tau';

/** Up to this size a cell's pairs are listed; a larger one is sorted. */
const LARGEST_LISTED = 48;

/** Granulated Kendall (Jiang et al. 2020) of seed means: by axis, the mean tau-a of its cells. Null for an axis with none. */
export function psiByAxis(a: Ranked, b: Ranked, grid: Grid): (number | null)[] {
  const isShared = (at: number): boolean => a.below[at] >= 0 && b.below[at] >= 0;
  const isWhole = isComplete(a) && isComplete(b);
  return grid.cells.map((all) => {
    const cells = isWhole ? all : all.map((cell) => cell.filter(isShared)).filter(({ length }) => length > 1);
    return meanOrNull(
      cells.map((cell) => (2 * concordanceIn(cell, a, b)) / (cell.length * (cell.length - 1))),
    );
  });
}

const within = (cell: readonly number[], { values }: Ranked): Ranked =>
  rankColumn(Float64Array.from(cell, (at) => values[at]));

/** The sign of a difference of ranks. `Math.sign` branches, which is slow on random orders. */
const signOf = (difference: number): number => (difference >> 31) - (-difference >> 31);

function concordanceIn(cell: readonly number[], a: Ranked, b: Ranked): number {
  if (cell.length > LARGEST_LISTED) return concordance(within(cell, a), within(cell, b));
  const [x, y] = [a.below, b.below];
  let total = 0;
  for (let i = 1; i < cell.length; i++)
    for (let j = 0; j < i; j++) total += signOf(x[cell[i]] - x[cell[j]]) * signOf(y[cell[i]] - y[cell[j]]);
  return total;
}
