import type { VNode } from 'preact';
import { significant } from '../../src/text/numbers';
import { DataTable } from '../components/DataTable';
import type { AnyConfiguration } from './chartjs';
import { Figure } from './Figure';
import { axis, legend, shortened, signedAxis } from './options';
import { faded, seriesColour, type Theme } from './theme';

export interface ScatterSeries {
  name: string;
  /** A hollow point is one that the analysis did not use. */
  points: readonly { x: number; y: number; label: string; hollow?: boolean }[];
  line?: readonly { x: number; y: number }[];
}

interface Props {
  title: string;
  hint: string;
  xTitle: string;
  yTitle: string;
  series: readonly ScatterSeries[];
  /** Draws both zero lines, for residuals and differences. */
  signed?: boolean;
  logX?: boolean;
}

const POINT_STYLES = ['circle', 'triangle', 'rect', 'rectRot'] as const;
const MOST_IN_LEGEND = 8;

function drawing({ series, xTitle, yTitle, signed, logX }: Props, theme: Theme): AnyConfiguration {
  const few = series.reduce((total, { points }) => total + points.length, 0) < 30;
  // The legend takes its swatch from a series' first point, so solid points come first.
  const ordered = series.map(({ points }) =>
    [...points].sort((first, second) => Number(first.hollow ?? false) - Number(second.hollow ?? false)),
  );
  const dots = ordered.map((points, at) => ({
    type: 'scatter' as const,
    label: shortened(series[at].name, 32),
    data: points,
    pointRadius: few ? 4.5 : 2.5,
    pointStyle: POINT_STYLES[at % POINT_STYLES.length],
    borderColor: faded(seriesColour(theme, at), 0.7),
    backgroundColor: faded(seriesColour(theme, at), 0.55),
    // Given a colour for each point, Chart.js resolves all options for each, which is slow.
    pointBackgroundColor: points.some(({ hollow }) => hollow)
      ? points.map(({ hollow }) => faded(seriesColour(theme, at), hollow ? 0 : 0.55))
      : faded(seriesColour(theme, at), 0.55),
  }));
  const lines = series.map(({ line = [] }, at) => ({
    type: 'line' as const,
    data: [...line].sort((first, second) => first.x - second.x),
    borderColor: seriesColour(theme, at),
    borderWidth: 2,
    pointRadius: 0,
    pointHitRadius: 0,
  }));
  return {
    type: 'scatter',
    data: { datasets: [...dots, ...lines] },
    options: {
      scales: signed
        ? { x: signedAxis(theme, xTitle), y: signedAxis(theme, yTitle) }
        : { x: axis(theme, xTitle, logX), y: axis(theme, yTitle) },
      plugins: {
        legend: legend(theme, series.length > 1 && series.length <= MOST_IN_LEGEND),
        tooltip: {
          filter: ({ datasetIndex }) => datasetIndex < series.length,
          callbacks: {
            title: () => '',
            label: ({ datasetIndex, dataIndex }) => {
              const { label, x, y } = ordered[datasetIndex][dataIndex];
              return `${label}: ${significant(x)}, ${significant(y)}`;
            },
          },
        },
      },
    },
  };
}

export function ScatterChart(props: Props): VNode {
  const table = (): VNode => (
    <DataTable
      label={props.title}
      rows={props.series.flatMap(({ name, points }) => points.map((point) => ({ name, ...point })))}
      columns={[
        { title: 'Series', cell: ({ name }) => name },
        { title: 'Point', cell: ({ label }) => label },
        { title: props.xTitle, numeric: true, cell: ({ x }) => significant(x), sortBy: ({ x }) => x },
        { title: props.yTitle, numeric: true, cell: ({ y }) => significant(y), sortBy: ({ y }) => y },
      ]}
    />
  );
  return (
    <Figure
      title={props.title}
      hint={props.hint}
      draw={(theme) => drawing(props, theme)}
      table={table}
      height={290}
      zoomable
    />
  );
}
