import type { Plugin, ScriptableContext } from 'chart.js';
import type { MatrixElement } from 'chartjs-chart-matrix';
import type { AnyConfiguration } from './chartjs';
import { categoryAxis, shortenedAll } from './options';
import { diverging, type Theme } from './theme';

export interface HeatmapCell {
  /** From −1 to 1: it sets the colour. Null is drawn as an empty cell. */
  value: number | null;
  text: string;
  /** Drawn hatched and pale. */
  uncertain?: boolean;
  /** The lines of its tooltip. */
  hint: string[];
}

export interface HeatmapGrid {
  rows: readonly string[];
  columns: readonly string[];
  cell: (row: number, column: number) => HeatmapCell | null;
  selected?: readonly [row: number, column: number];
  onSelect?: (row: number, column: number) => void;
  /** For a square map in a narrow place: rows are numbered, and columns show the number alone. */
  numbered?: boolean;
}

interface Datum extends HeatmapCell {
  x: number;
  y: number;
  fill: string;
  ink: string;
  outline: string | null;
}

const UNCERTAIN_STRENGTH = 0.55;

function hatch(
  context: CanvasRenderingContext2D,
  { x, y, width, height }: MatrixElement,
  colour: string,
): void {
  context.save();
  context.beginPath();
  context.rect(x, y, width, height);
  context.clip();
  context.beginPath();
  for (let start = -height; start < width; start += 6) {
    context.moveTo(x + start, y + height);
    context.lineTo(x + start + height, y);
  }
  Object.assign(context, { strokeStyle: colour, lineWidth: 1, globalAlpha: 0.22 });
  context.stroke();
  context.restore();
}

/** Everything that it needs is on the data, because a chart keeps its first plugins through updates. */
const CELL_MARKS: Plugin = {
  id: 'cellMarks',
  afterDatasetsDraw(chart) {
    const { ctx: context } = chart;
    const family = chart.options.font?.family;
    const data = chart.data.datasets[0].data as unknown as Datum[];
    context.save();
    Object.assign(context, { textAlign: 'center', textBaseline: 'middle', lineWidth: 2 });
    (chart.getDatasetMeta(0).data as unknown as MatrixElement[]).forEach((box, at) => {
      const { text, ink, uncertain, outline } = data[at];
      if (uncertain) hatch(context, box, ink);
      context.font = `${uncertain ? 400 : 600} ${box.width < 40 ? 10 : 11}px ${family}`;
      context.fillStyle = ink;
      // Dropping the leading zero lets a correlation fit a narrow cell.
      const label = box.width < 36 ? text.replace(/\b0\./, '.') : text;
      if (box.height >= 14 && box.width >= 22) {
        context.fillText(label, box.x + box.width / 2, box.y + box.height / 2, box.width - 2);
      }
      if (!outline) return;
      context.strokeStyle = outline;
      context.strokeRect(box.x + 1, box.y + 1, box.width - 2, box.height - 2);
    });
    context.restore();
  },
};

function cellsOf(grid: HeatmapGrid, theme: Theme): Datum[] {
  return grid.rows.flatMap((_row, y) =>
    grid.columns.flatMap((_column, x) => {
      const cell = grid.cell(y, x);
      if (!cell) return [];
      const colours =
        cell.value === null
          ? { fill: theme.grid, ink: theme.text }
          : diverging(cell.value * (cell.uncertain ? UNCERTAIN_STRENGTH : 1), theme);
      const outline = grid.selected?.[0] === y && grid.selected[1] === x ? theme.focus : null;
      return { ...cell, ...colours, x, y, outline };
    }),
  );
}

export function heatmapDrawing(grid: HeatmapGrid, theme: Theme): AnyConfiguration {
  const { rows, columns, numbered = false } = grid;
  const data = cellsOf(grid, theme);
  const font = { size: Math.max(rows.length, columns.length) > 30 ? 9 : 11 };
  const y = categoryAxis(
    theme,
    numbered ? shortenedAll(rows, 12).map((row, at) => `${row} ${at + 1}`) : rows,
  );
  const x = categoryAxis(theme, numbered ? columns.map((_column, at) => String(at + 1)) : columns);
  const share =
    (side: 'width' | 'height', cells: number) =>
    ({ chart }: ScriptableContext<'matrix'>) =>
      (chart.chartArea?.[side] ?? 0) / cells - 1;
  return {
    type: 'matrix',
    plugins: [CELL_MARKS],
    data: {
      datasets: [
        {
          type: 'matrix',
          data,
          backgroundColor: data.map(({ fill }) => fill),
          width: share('width', columns.length),
          height: share('height', rows.length),
        },
      ],
    },
    options: {
      parsing: false,
      onClick: (_event, [clicked]) =>
        clicked && grid.onSelect?.(data[clicked.index].y, data[clicked.index].x),
      onHover: (_event, hovered, { canvas }) => {
        canvas.style.cursor = hovered.length > 0 && grid.onSelect ? 'pointer' : '';
      },
      scales: {
        x: {
          ...x,
          border: { display: false },
          ticks: { ...x.ticks, font, maxRotation: numbered ? 0 : 90, autoSkip: numbered },
        },
        y: {
          ...y,
          border: { display: false },
          ticks: { ...y.ticks, font, autoSkip: numbered },
          reverse: false,
        },
      },
      plugins: {
        legend: { display: false },
        tooltip: {
          displayColors: false,
          callbacks: { title: () => '', label: ({ dataIndex }) => data[dataIndex].hint },
        },
      },
    },
  };
}
