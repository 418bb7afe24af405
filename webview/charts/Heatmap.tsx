import type { VNode } from 'preact';
import { DataTable, type Column } from '../components/DataTable';
import { Link } from '../components/controls';
import { Figure } from './Figure';
import { heatmapDrawing, type HeatmapGrid } from './heatmapDrawing';
import { shortened } from './options';
import { diverging, useTheme } from './theme';

const MOVES: Partial<Record<string, [number, number]>> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

/** Moves the selection to the next cell that exists in the arrow's direction. */
function moveSelection(grid: HeatmapGrid, event: KeyboardEvent): void {
  const move = MOVES[event.key];
  if (!move) return;
  event.preventDefault();
  let [row, column] = grid.selected ?? [-move[0], -move[1]];
  for (;;) {
    row += move[0];
    column += move[1];
    if (grid.rows[row] === undefined || grid.columns[column] === undefined) return;
    if (grid.cell(row, column)) return grid.onSelect?.(row, column);
  }
}

function GridTable({ grid, title }: { grid: HeatmapGrid; title: string }): VNode {
  const columns = grid.columns.map((name, column): Column<number> => {
    const cell = (row: number): VNode | string => {
      const found = grid.cell(row, column);
      const text = found ? `${found.text}${found.uncertain ? ' (uncertain)' : ''}` : '';
      if (!found || !grid.onSelect) return text;
      return (
        <Link hint={found.hint.join('\n')} onClick={() => grid.onSelect?.(row, column)}>
          {text}
        </Link>
      );
    };
    return { title: name, numeric: true, cell };
  });
  const names: Column<number> = { title: 'Name', cell: (row) => grid.rows[row] };
  return <DataTable label={title} columns={[names, ...columns]} rows={grid.rows.map((_row, at) => at)} />;
}

export interface ScaleKey {
  low: string;
  high: string;
  /** What a hatched cell means, if there can be any. */
  uncertain?: string;
  /** For values that lie on one side of zero only. */
  oneSided?: 'negative';
}

function ColourKey({ low, high, uncertain, oneSided }: ScaleKey): VNode {
  const theme = useTheme();
  const stops = { negative: [-1, 0], both: [-1, 0, 1] }[oneSided ?? 'both'];
  const background = `linear-gradient(to right, ${stops.map((value) => diverging(value, theme).fill).join()})`;
  return (
    <p class="colour-key">
      <span>
        {low} <span class="ramp" style={{ background }} /> {high}
      </span>
      {uncertain && (
        <span>
          <span class="hatched" /> {uncertain}
        </span>
      )}
    </p>
  );
}

function labelRoom(labels: readonly string[]): number {
  return 16 + 6 * Math.max(0, ...labels.map((label) => shortened(label).length));
}

/** Cells shrink to a readable least, and past that the map scrolls. */
export function Heatmap(props: HeatmapGrid & { title: string; hint: string; scale: ScaleKey }): VNode {
  const { title, hint, scale, rows, columns, numbered } = props;
  const rowHeight = numbered
    ? Math.min(24, 220 / rows.length)
    : Math.max(rows.length > 60 ? 11 : 16, Math.min(34, 380 / rows.length));
  return (
    <Figure
      title={title}
      hint={props.onSelect ? `${hint} Click a cell, or use the arrow keys, for the details.` : hint}
      draw={(theme) => heatmapDrawing(props, theme)}
      table={() => <GridTable grid={props} title={title} />}
      height={rows.length * rowHeight + (numbered ? 30 : 14 + 0.8 * labelRoom(columns))}
      minWidth={numbered ? undefined : labelRoom(rows) + columns.length * 11}
      maxWidth={labelRoom(rows) + columns.length * 72}
      onKeyDown={props.onSelect && ((event) => moveSelection(props, event))}
    >
      <ColourKey {...scale} />
    </Figure>
  );
}
