import type { VNode } from 'preact';
import { interval, signed } from '../../src/text/numbers';
import { DataTable } from '../components/DataTable';
import type { AnyConfiguration } from './chartjs';
import { Figure } from './Figure';
import { categoryAxis, signedAxis } from './options';
import { seriesColour, type Theme } from './theme';

export interface Estimate {
  label: string;
  value: number | null;
  ci: readonly [number, number] | null;
  /** A word for it, such as its verdict. */
  note: string;
  /** Drawn hollow and grey. */
  uncertain: boolean;
}

interface Props {
  title: string;
  hint: string;
  quantity: string;
  estimates: readonly Estimate[];
  digits?: number;
  onSelect?: (position: number) => void;
}

function drawing({ estimates, quantity, digits, onSelect }: Props, theme: Theme): AnyConfiguration {
  const colours = estimates.map(({ value, uncertain }) =>
    uncertain ? '#888888' : seriesColour(theme, (value ?? 0) < 0 ? 1 : 0),
  );
  const describe = ({ value, ci, note }: Estimate): string =>
    `${signed(value, digits)} (${interval(ci, digits)}), ${note}`;
  return {
    type: 'bar',
    data: {
      labels: estimates.map(({ label }) => label),
      datasets: [
        {
          type: 'line',
          data: estimates.map(({ value }) => value),
          showLine: false,
          pointRadius: 4.5,
          pointBorderWidth: 2,
          pointBorderColor: colours,
          pointBackgroundColor: colours.map((colour, at) =>
            estimates[at].uncertain ? theme.background : colour,
          ),
        },
        {
          type: 'bar',
          data: estimates.map(({ ci }) => ci && [...ci]),
          barThickness: 2,
          backgroundColor: colours,
        },
      ],
    },
    options: {
      indexAxis: 'y',
      interaction: { mode: 'index', axis: 'y', intersect: false },
      onClick: (_event, [clicked]) => clicked && onSelect?.(clicked.index),
      scales: {
        x: { ...signedAxis(theme, quantity), grace: '5%' },
        y: categoryAxis(
          theme,
          estimates.map(({ label }) => label),
        ),
      },
      plugins: {
        legend: { display: false },
        tooltip: {
          displayColors: false,
          filter: ({ datasetIndex }) => datasetIndex === 0,
          callbacks: { label: ({ dataIndex }) => describe(estimates[dataIndex]) },
        },
      },
    },
  };
}

/** Estimates with their 95% intervals, one a row, against a zero line. */
export function IntervalChart(props: Props): VNode {
  const { title, hint, quantity, estimates, digits } = props;
  const table = (): VNode => (
    <DataTable
      label={title}
      rows={estimates}
      columns={[
        { title: 'Name', cell: ({ label }) => label },
        { title: quantity, numeric: true, cell: ({ value }) => signed(value, digits) },
        { title: '95% interval', numeric: true, cell: ({ ci }) => interval(ci, digits) },
        { title: 'Reading', cell: ({ note }) => note },
      ]}
    />
  );
  const height = Math.max(150, 60 + 24 * estimates.length);
  return (
    <Figure title={title} hint={hint} draw={(theme) => drawing(props, theme)} table={table} height={height} />
  );
}
