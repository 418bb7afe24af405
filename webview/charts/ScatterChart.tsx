import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Table } from '../../src/page/blocks';
import { table } from '../../src/page/build';
import { withoutFarPoints } from '../../src/page/chartRules';
import type { Scatter } from '../../src/page/charts';
import { seriesColour, type Theme } from '../../src/page/colours';
import { segment } from '../../src/render/charts/shapes';
import { shortened } from '../../src/render/charts/textWidth';
import { significant } from '../../src/text/numbers';
import { count } from '../../src/text/phrases';
import { Link } from '../components/controls';
import { axis, faded, type Picture } from './chartjs';
import { Figure, type Framing } from './Figure';

const POINT_STYLES = ['circle', 'triangle', 'rect', 'rectRot'] as const;
const MOST_IN_LEGEND = 8;

function drawing({ series, xTitle, yTitle, signed, logX }: Scatter, theme: Theme, small = false): Picture {
  const few = series.reduce((total, { points }) => total + points.length, 0) < 30;
  const whole = series.map(({ name = '' }) => name);
  const names = shortened(whole, 32);
  // The legend takes its swatch from a series' first point, so solid points come first.
  const ordered = series.map(({ points }) =>
    points.toSorted((a, b) => Number(a.hollow ?? 0) - Number(b.hollow ?? 0)),
  );
  const dots = ordered.map((points, at) => {
    const fill = faded(seriesColour(theme, at), 0.55);
    return {
      label: names[at],
      data: points,
      pointRadius: few ? 4 : small ? 1.5 : 2.5,
      pointStyle: points.length > 0 ? POINT_STYLES[at % POINT_STYLES.length] : 'line',
      borderColor: faded(seriesColour(theme, at), 0.7),
      // Given a colour for each point, Chart.js resolves all options for each, which is slow.
      backgroundColor: points.at(-1)?.hollow
        ? points.map(({ hollow }) => (hollow ? 'transparent' : fill))
        : fill,
    };
  });
  const lines = series.flatMap(({ line = [], points }, at) => {
    const stems = points.flatMap(({ x, y, from }) =>
      from === undefined ? [] : [...segment(x, y, x, from), { x, y: NaN }],
    );
    const common = { type: 'line' as const, label: names[at], pointRadius: 0, pointHitRadius: 0 };
    const colour = seriesColour(theme, at);
    return [
      { ...common, data: line.toSorted((a, b) => a.x - b.x), borderColor: colour, borderWidth: 2 },
      { ...common, data: stems, borderColor: faded(colour, 0.35), borderWidth: 1 },
    ];
  });
  const named = names.filter(Boolean).length;
  const hint = ({ datasetIndex, dataIndex }: { datasetIndex: number; dataIndex: number }): string => {
    const { label = whole[datasetIndex], x, y } = ordered[datasetIndex][dataIndex];
    return `${label ? `${label}: ` : ''}${significant(x)}, ${significant(y)}`;
  };
  return {
    type: 'scatter',
    height: small ? 140 : 290,
    data: { datasets: [...dots, ...lines] },
    options: {
      scales: { x: axis(theme, xTitle, { signed, log: logX }), y: axis(theme, yTitle, { signed }) },
      plugins: {
        legend: { display: !small && named > 0 && named <= MOST_IN_LEGEND },
        tooltip: {
          filter: ({ datasetIndex }) => datasetIndex < series.length,
          callbacks: { title: () => '', label: hint },
        },
      },
    },
  };
}

function pointTable({ title, xTitle, yTitle, series }: Scatter): Table {
  const all = series.flatMap(({ name = '', points }) => points.map((point) => ({ name, ...point })));
  return table(title, all, [
    ['Series', 'text', ({ name }) => name],
    ['Point', 'text', ({ label = '' }) => label],
    [xTitle, 'number', ({ x }) => significant(x)],
    [yTitle, 'number', ({ y }) => significant(y)],
  ]);
}

export function ScatterChart({ chart, caption, small }: Framing & { chart: Scatter }): VNode {
  const [all, setAll] = useState(false);
  const { series, far } = withoutFarPoints(chart);
  return (
    <Figure
      title={chart.title}
      caption={caption}
      small={small}
      draw={(theme) => drawing(all ? chart : { ...chart, series }, theme, small)}
      table={() => pointTable(chart)}
      widths={{ maxWidth: 860 }}
      zoomable
    >
      {far > 0 && !small && (
        <p class="figure-actions">
          <Link onClick={() => setAll(!all)}>
            {all ? 'Hide' : 'Show'} {count(far, 'point')} far from the rest
          </Link>
        </p>
      )}
    </Figure>
  );
}
