import type { VNode } from 'preact';
import type { Curves } from '../../../src/analyses/curves/curves';
import { significant } from '../../../src/text/numbers';
import type { AnyConfiguration } from '../../charts/chartjs';
import { Figure } from '../../charts/Figure';
import { axis, legend, shortened } from '../../charts/options';
import { faded, seriesColour, type Theme } from '../../charts/theme';
import { DataTable } from '../../components/DataTable';

interface Props {
  result: Curves;
  logX: boolean;
  logY: boolean;
}

const DASHES = [[], [6, 3], [2, 2]];

function drawing({ result, logX, logY }: Props, theme: Theme): AnyConfiguration {
  const datasets = result.curves.flatMap(({ label, role, points }, at) => {
    const colour = seriesColour(theme, at);
    const drawable = points.filter(({ step, low }) => (!logX || step > 0) && (!logY || low > 0));
    const line = (edge: 'mean' | 'low' | 'high'): { data: unknown[]; pointRadius: number } => ({
      data: drawable.map((point) => ({ x: point.step, y: point[edge] })),
      pointRadius: 0,
    });
    const mean = {
      ...line('mean'),
      label: shortened(label, 36) + (role === 'in-domain' ? ' (in-domain)' : ''),
      borderColor: colour,
      backgroundColor: colour,
      borderWidth: role === 'in-domain' ? 3 : 1.5,
      borderDash: DASHES[Math.floor(at / theme.series.length) % DASHES.length],
    };
    if (result.seeds === 1) return [mean];
    const band = { borderWidth: 0, pointHoverRadius: 0, backgroundColor: faded(colour, 0.18) };
    return [mean, { ...line('low'), ...band }, { ...line('high'), ...band, fill: '-1' }];
  });
  return {
    type: 'line',
    data: { datasets },
    options: {
      interaction: { mode: 'nearest', axis: 'x', intersect: false },
      scales: {
        x: axis(theme, result.stepName, logX),
        y: axis(theme, result.metric, logY),
      },
      plugins: { legend: legend(theme), tooltip: { filter: ({ dataset }) => Boolean(dataset.label) } },
    },
  };
}

export function CurveChart(props: Props): VNode {
  const { curves, seeds, metric, stepName } = props.result;
  const table = (): VNode => (
    <DataTable
      label="The points drawn"
      rows={curves.flatMap(({ label, points }) => points.map((point) => ({ label, ...point })))}
      columns={[
        { title: 'Curve', cell: ({ label }) => label, sortBy: ({ label }) => label },
        { title: stepName, numeric: true, cell: ({ step }) => step, sortBy: ({ step }) => step },
        { title: 'Mean', numeric: true, cell: ({ mean }) => significant(mean), sortBy: ({ mean }) => mean },
        { title: 'Lowest seed', numeric: true, cell: ({ low }) => significant(low) },
        { title: 'Highest seed', numeric: true, cell: ({ high }) => significant(high) },
        { title: 'Seeds', numeric: true, cell: (point) => point.seeds },
      ]}
    />
  );
  return (
    <Figure
      title={seeds > 1 ? `${metric || 'Score'}: mean and range of ${seeds} seeds` : metric || 'Score'}
      hint="Long curves are thinned for drawing only. Log axes leave out points at or below zero."
      draw={(theme) => drawing(props, theme)}
      table={table}
      height={440}
      zoomable
    />
  );
}
