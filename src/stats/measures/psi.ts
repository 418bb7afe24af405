import { memo } from '../../memo';
import { atRows, sum } from '../vectors';
import type { Grid } from './grid';
import { isComplete, rankColumn, type Ranked } from './ranked';
import { bitCount, concordance } from './tau';

type Cells = readonly number[][];

/** The signs of all pairs in cells of one size, a bit each: such pairs all weigh the same. */
interface SignBlock {
  pairsInCell: number;
  rises: Int32Array;
  differs: Int32Array;
}

/** Up to this size a cell's pairs are listed; a larger one is sorted. */
const LARGEST_LISTED = 48;

const pairsAmong = (size: number): number => (size * (size - 1)) / 2;

/** Granulated Kendall (Jiang et al. 2020) of seed means: by axis, the mean tau-a of its cells. Null for an axis with none. */
export function psiByAxis(a: Ranked, b: Ranked, grid: Grid): (number | null)[] {
  const isShared = (at: number): boolean => a.below[at] >= 0 && b.below[at] >= 0;
  return grid.cells.map((all, axis) => {
    const isWhole = isComplete(a) && isComplete(b);
    const cells = isWhole ? all : all.map((cell) => cell.filter(isShared)).filter(({ length }) => length > 1);
    const [first, second] = [a, b].map((column) =>
      isWhole ? preparedOn(column, grid)[axis] : prepare(column, cells),
    );
    const taus = [
      ...first.blocks.map((block, at) => agreement(block, second.blocks[at]) / block.pairsInCell),
      ...first.large.map((cell, at) => concordance(cell, second.large[at]) / pairsAmong(cell.order.length)),
    ];
    return cells.length > 0 ? sum(taus) / cells.length : null;
  });
}

function prepare({ values }: Ranked, cells: Cells): { blocks: SignBlock[]; large: Ranked[] } {
  const sizes = new Set(cells.map(({ length }) => length).filter((size) => size <= LARGEST_LISTED));
  const ofSize = (size: number): Cells => cells.filter(({ length }) => length === size);
  const large = cells.filter(({ length }) => length > LARGEST_LISTED);
  return {
    blocks: [...sizes].map((size) => signBlock(values, ofSize(size))),
    large: large.map((cell) => rankColumn(atRows(values, cell))),
  };
}

/** Without missing values the cells are the same for every partner, so a column is prepared once for each axis. */
const preparedOn = memo(
  (column: Ranked, grid: Grid) => grid.cells.map((cells) => prepare(column, cells)),
  (column, grid) => ({ owner: column, inputs: [grid] }),
);

function signBlock(means: Float64Array, cells: Cells): SignBlock {
  const pairsInCell = pairsAmong(cells[0].length);
  const rises = new Int32Array(Math.ceil((cells.length * pairsInCell) / 32));
  const differs = new Int32Array(rises.length);
  let bit = 0;
  for (const cell of cells) {
    for (let i = 1; i < cell.length; i++) {
      const own = means[cell[i]];
      for (let j = 0; j < i; j++, bit++) {
        const other = means[cell[j]];
        rises[bit >> 5] |= +(own > other) << bit;
        differs[bit >> 5] |= +(own !== other) << bit;
      }
    }
  }
  return { pairsInCell, rises, differs };
}

function agreement(a: SignBlock, b: SignBlock): number {
  let total = 0;
  for (let word = 0; word < a.rises.length; word++) {
    const untied = a.differs[word] & b.differs[word];
    total += bitCount(untied) - 2 * bitCount(untied & (a.rises[word] ^ b.rises[word]));
  }
  return total;
}
