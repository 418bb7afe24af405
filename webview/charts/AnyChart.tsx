/** Heatmaps and intervals are laid out as in a report, and Chart.js adds sizing, hovers, clicks and printing. */
import type { Plugin } from 'chart.js';
import type { VNode } from 'preact';
import type { Table } from '../../src/page/blocks';
import { intervalTable } from '../../src/page/chartRules';
import type { Chart as Described, Heatmap, HeatmapCell, IntervalPlot } from '../../src/page/charts';
import { PRINT, type Theme } from '../../src/page/colours';
import type { Choices } from '../../src/page/controls';
import { drawHeatmap } from '../../src/render/charts/heatmap';
import { drawIntervals } from '../../src/render/charts/intervals';
import { type Shape, TYPE_SIZE } from '../../src/render/charts/shapes';
import { widest } from '../../src/render/charts/textWidth';
import { Chart, type Picture } from './chartjs';
import { Figure, type Framing } from './Figure';
import { ScatterChart } from './ScatterChart';

type GridProps = Framing & { chart: Heatmap | IntervalPlot; onChoose: (choices: Choices) => void };
type Spot = Pick<HeatmapCell, 'hint' | 'choose'> | null;

const PIXELS_A_POINT = 1.4;
const ROOM = {
  page: { smallestType: 7, tallest: 2000, tallestRow: 23 },
  card: { smallestType: 7, tallest: 110, tallestRow: 15 },
};
const MOVES: Partial<Record<string, number[]>> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

const fontOf = (size: number): string => `${size}px ${Chart.defaults.font.family}`;
const ruler = new OffscreenCanvas(1, 1).getContext('2d') as OffscreenCanvasRenderingContext2D;
ruler.font = fontOf(100);
const measure = (text: string): number => ruler.measureText(text).width / 100;

function paint(context: CanvasRenderingContext2D, shape: Shape, { text }: Theme): void {
  context.beginPath();
  if (shape.kind === 'lines') {
    for (const line of shape.lines) line.forEach(({ x, y }, at) => context[at ? 'lineTo' : 'moveTo'](x, y));
    return Object.assign(context, { strokeStyle: shape.stroke, lineWidth: shape.weight * 1.3 }).stroke();
  }
  context.fillStyle = shape.fill ?? text;
  if (shape.kind === 'box') return context.fillRect(shape.x, shape.y, shape.width, shape.height);
  if (shape.kind === 'dot') {
    context.arc(shape.x, shape.y, shape.radius, 0, 2 * Math.PI);
    context.fill();
    return Object.assign(context, { strokeStyle: shape.stroke, lineWidth: 1 }).stroke();
  }
  context.save();
  context.translate(shape.x, shape.y);
  context.rotate(shape.upright ? -Math.PI / 2 : 0);
  Object.assign(context, { font: fontOf(shape.size), textAlign: shape.anchor.replace('middle', 'center') });
  context.fillText(shape.text, 0, shape.size * 0.35);
  context.restore();
}

/** It reads the shapes from the data, because a chart keeps its first plugins through updates. */
const SHAPES: Plugin = {
  id: 'shapes',
  beforeDatasetsDraw({ ctx: context, chartArea, data }) {
    const { shapes, theme } = data as unknown as { shapes: Shape[]; theme: Theme };
    context.save();
    context.transform(PIXELS_A_POINT, 0, 0, PIXELS_A_POINT, chartArea.left, chartArea.top);
    for (const shape of shapes) paint(context, shape, theme);
    context.restore();
  },
};

/** What can be pointed at, by row and then column. */
function spotsOf(chart: GridProps['chart']): Spot[][] {
  if (chart.kind === 'intervals')
    return intervalTable(chart).rows.map(([name, value, range, reading], at) => [
      { hint: [name, `${value} (${range}) ${reading}`], choose: chart.estimates[at].choose },
    ]);
  const { rows, columns, cells } = chart;
  return cells.map((line, row) =>
    line.map(
      (cell, at) => cell && { ...cell, hint: cell.hint ?? [`${rows[row]}, ${columns[at]}: ${cell.text}`] },
    ),
  );
}

function drawing({ chart, small, onChoose }: GridProps, theme: Theme, pixels: number): Picture {
  const panel = { ...ROOM[small ? 'card' : 'page'], width: pixels / PIXELS_A_POINT, measure, theme };
  const { area, shapes, height } =
    chart.kind === 'heatmap' ? drawHeatmap(chart, panel) : drawIntervals(chart, panel);
  const chosen = chart.kind === 'heatmap' && theme !== PRINT ? chart.chosen : undefined;
  const grid = spotsOf(chart);
  const [across, down] = [area.width / (grid[0]?.length ?? 1), area.height / grid.length];
  const spots = grid.flatMap((line, row) =>
    line.flatMap((spot, at) => {
      const [x, y] = [area.x + (at + 0.5) * across, area.y + (row + 0.5) * down];
      return spot ? { ...spot, x, y, outline: chosen?.[0] === row && chosen[1] === at ? 2 : 0 } : [];
    }),
  );
  const targets = {
    data: spots,
    width: across * PIXELS_A_POINT,
    height: down * PIXELS_A_POINT,
    backgroundColor: 'transparent',
    hoverBackgroundColor: theme.grid,
    borderColor: theme.text,
    borderWidth: spots.map(({ outline }) => outline),
  };
  const data = { datasets: [targets], shapes, theme };
  const unseen = { type: 'linear', display: false, offset: false, min: 0 } as const;
  return {
    type: 'matrix',
    plugins: [SHAPES],
    data,
    height: Math.ceil((height + 2) * PIXELS_A_POINT),
    options: {
      parsing: false,
      scales: { x: { ...unseen, max: panel.width }, y: { ...unseen, max: height + 2, reverse: true } },
      onClick: (_event, [clicked]) => {
        const choices = clicked && spots[clicked.index].choose;
        if (choices) onChoose(choices);
      },
      onHover: (_event, [hovered], { canvas }) => {
        canvas.style.cursor = hovered && spots[hovered.index].choose ? 'pointer' : '';
      },
      plugins: {
        tooltip: {
          displayColors: false,
          callbacks: { title: () => '', label: ({ dataIndex }) => spots[dataIndex].hint },
        },
      },
    },
  };
}

/** Chooses the next cell in the arrow's direction, or the first if none is chosen. */
function moveChoice({ cells, chosen }: Heatmap, onChoose: GridProps['onChoose'], event: KeyboardEvent): void {
  const [down, across] = MOVES[event.key] ?? [];
  if (down === undefined) return;
  event.preventDefault();
  const steps = Array.from({ length: cells.length + cells[0].length }, (_, at) => at + 1);
  const ahead = chosen
    ? steps.map((far) => cells[chosen[0] + down * far]?.[chosen[1] + across * far])
    : cells.flat();
  const choice = ahead.find((cell) => cell?.choose)?.choose;
  if (choice) onChoose(choice);
}

function cellTable({ title, rows, columns, cells, scale }: Heatmap): Table {
  const textOf = (cell: HeatmapCell | null): string => {
    const reading = cell?.mark
      ? (scale[cell.mark] ?? cell.mark)
      : cell?.uncertain && (scale.uncertain ?? 'uncertain');
    return `${cell?.text ?? ''}${reading ? ` (${reading})` : ''}`;
  };
  return {
    kind: 'table',
    caption: title,
    columns: ['Name', ...columns].map((name, at) => ({ title: name, numeric: at > 0 })),
    rows: cells.map((line, row) => [rows[row], ...line.map(textOf)]),
    details: cells.map((line) => [
      {},
      ...line.map((cell) => ({ choose: cell?.choose, hint: cell?.hint?.join('\n') })),
    ]),
  };
}

export function AnyChart({ chart, ...props }: Omit<GridProps, 'chart'> & { chart: Described }): VNode {
  if (chart.kind === 'scatter') return <ScatterChart chart={chart} {...props} />;
  const { small } = props;
  const common = { ...props, title: chart.title, draw: drawing.bind(null, { chart, ...props }) };
  if (chart.kind === 'intervals') {
    const table = (): Table => ({
      ...intervalTable(chart),
      details: chart.estimates.map(({ choose }) => [{ choose }]),
    });
    return <Figure {...common} table={table} widths={{ maxWidth: 860 }} />;
  }
  // Cells shrink to a readable least, and past that the map scrolls.
  const names = Math.min(220, widest(chart.rows, measure) * TYPE_SIZE * PIXELS_A_POINT + 6);
  const { length } = chart.columns;
  const minWidth = small ? undefined : names + length * (length > 16 ? 13 : 27);
  const canChoose = !small && chart.cells.some((row) => row.some((cell) => cell?.choose));
  return (
    <Figure
      {...common}
      caption={`${props.caption}${canChoose ? ' Click a cell, or use the arrow keys, for the details.' : ''}`}
      table={() => cellTable(chart)}
      widths={{ minWidth, maxWidth: Math.max(300, names + length * 84) }}
      onKeyDown={canChoose ? (event) => moveChoice(chart, props.onChoose, event) : undefined}
    />
  );
}
