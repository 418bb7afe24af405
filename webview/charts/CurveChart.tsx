import type { LegendItem } from 'chart.js';
import type { VNode } from 'preact';
import type { Table } from '../../src/page/blocks';
import { table } from '../../src/page/build';
import { SERIES_COUNT, seriesColour, type Theme } from '../../src/page/colours';
import type { QueryResult } from '../../src/protocol';
import { shortened } from '../../src/render/charts/textWidth';
import { significant } from '../../src/text/numbers';
import { axis, Chart, faded, type Picture } from './chartjs';
import { Figure } from './Figure';

type Curves = NonNullable<QueryResult<'curves'>>;
type Points = Curves['curves'][number]['points'];
type Props = { result: Curves; logX?: boolean; logY?: boolean; small?: boolean };

const DASHES = [[], [7, 3], [2, 2], [9, 3, 2, 3]];
const PEAK = { pointStyle: 'triangle', rotation: 180, pointRadius: 7, borderWidth: 1, clip: false } as const;

function drawing({ result: { curves, stepName, yTitle }, logX, logY, small }: Props, theme: Theme): Picture {
  const whole = curves.map(({ label }) => label);
  const labels = shortened(whole, small ? 32 : 100);
  const compares = curves.some(({ subjectAt }) => subjectAt > 0);
  const datasets = curves.flatMap(({ subjectAt, keyAt, isInDomain, points, alone, peak }, at) => {
    const colour = seriesColour(theme, compares ? subjectAt : keyAt);
    const borderDash = DASHES[(compares ? keyAt : Math.floor(keyAt / SERIES_COUNT)) % DASHES.length];
    const line = (some: Points, edge: 'mean' | 'low' | 'high', style: object) => ({
      data: some
        .filter(({ step, low }) => (!logX || step > 0) && (!logY || low > 0))
        .map((point) => ({ x: point.step, y: point[edge] })),
      label: labels[at],
      pointRadius: 0,
      borderColor: colour,
      backgroundColor: colour,
      borderDash,
      ...style,
    });
    const band = { borderWidth: 0, pointHoverRadius: 0, backgroundColor: faded(colour, 0.18) };
    const hasBand = points.some(({ low, high }) => low < high);
    return [
      line(points, 'mean', { borderWidth: isInDomain && !compares ? 2.5 : 1.5 }),
      ...(hasBand ? [line(points, 'low', band), line(points, 'high', { ...band, fill: '-1' })] : []),
      ...(peak ? [line([peak], 'mean', { ...PEAK, borderColor: theme.text, order: -1 })] : []),
      ...alone.map((part) => line(part, 'mean', { borderWidth: 0.75 })),
    ];
  });
  // The usual swatch is a point, which shows no dashes.
  const generateLabels = (chart: Chart): LegendItem[] =>
    Chart.defaults.plugins.legend.labels.generateLabels(chart).map((item) => {
      const lineDash = datasets[item.datasetIndex ?? 0].borderDash;
      return { ...item, pointStyle: 'line', lineWidth: 2, lineDash };
    });
  const [x, y] = [axis(theme, stepName, { log: logX }), axis(theme, yTitle, { log: logY })];
  return {
    type: 'line',
    height: small ? 170 : 340,
    data: { datasets },
    options: {
      interaction: { mode: 'nearest', axis: 'x', intersect: false },
      scales: { x: { ...x, bounds: 'data' }, y },
      plugins: {
        legend: { display: true, labels: { pointStyleWidth: small ? 12 : 28, generateLabels } },
        tooltip: { filter: ({ dataset }) => 'borderWidth' in dataset && dataset.borderWidth !== 0 },
      },
    },
  };
}

function pointTable({ curves, stepName }: Curves): Table {
  const all = curves.flatMap(({ label, points, alone }) =>
    points.concat(...alone).map((point) => ({ label, ...point })),
  );
  return table('The points drawn', all, [
    ['Curve', 'text', ({ label }) => label],
    [stepName, 'number', ({ step }) => String(step)],
    ['Mean', 'number', ({ mean }) => significant(mean)],
    ['Lowest', 'number', ({ low }) => significant(low)],
    ['Highest', 'number', ({ high }) => significant(high)],
    ['Runs', 'number', ({ runs }) => String(runs)],
  ]);
}

export function CurveChart(props: Props): VNode {
  const { result, small } = props;
  const showing = [result.name, result.metric, props.logX, props.logY].join();
  return (
    <Figure
      key={showing}
      rememberAs={small ? undefined : showing}
      title={result.title}
      small={small}
      caption="Long curves are thinned for drawing only. Log axes leave out points at or below zero. Click a name to hide its curve."
      draw={(theme) => drawing(props, theme)}
      table={() => pointTable(result)}
      zoomable
    >
      {result.notes.map((note) => (
        <p class="muted">{note}</p>
      ))}
    </Figure>
  );
}
