/** Chart.js as the panel uses it: its parts, its axes and the editor's colours. */
import { signal } from '@preact/signals';
import { Chart, Filler, Legend, LinearScale, LogarithmicScale, Title, Tooltip } from 'chart.js';
import { LineController, LineElement, PointElement, ScatterController } from 'chart.js';
import type { ChartConfiguration, ChartType, ScaleOptions } from 'chart.js';
import { MatrixController, MatrixElement } from 'chartjs-chart-matrix';
import zoom from 'chartjs-plugin-zoom';
import type { Theme } from '../../src/page/colours';
import { linearTicks, logTicks, tickLabels } from '../../src/page/ticks';
import { shortened } from '../../src/render/charts/textWidth';

Chart.register(LineController, ScatterController, MatrixController, LineElement, PointElement, MatrixElement);
Chart.register(LinearScale, LogarithmicScale, Filler, Legend, Title, Tooltip, zoom);
Object.assign(Chart.defaults, { animation: false, maintainAspectRatio: false });
Object.assign(Chart.defaults.font, { family: getComputedStyle(document.body).fontFamily, size: 11 });

export { Chart };

/** Its height is in pixels, without the legend. */
export type Picture = ChartConfiguration<ChartType, unknown[]> & { height: number };

function editorTheme(): Theme {
  const colour = (name: string): string =>
    getComputedStyle(document.body).getPropertyValue(`--vscode-${name}`);
  const dark = !document.body.matches('.vscode-light, .vscode-high-contrast-light');
  const [text, background] = [colour('foreground'), colour('editor-background')];
  return { text, muted: '#888888', grid: '#80808033', background, dark };
}

export const theme = signal(editorTheme());
new MutationObserver(() => (theme.value = editorTheme())).observe(document.body, {
  attributeFilter: ['class', 'data-vscode-theme-id'],
});

/** `colour` is "#rrggbb". */
export function faded(colour: string, opacity: number): string {
  return `${colour}${(256 + Math.round(opacity * 255)).toString(16).slice(1)}`;
}

/** A signed quantity has its zero line drawn. */
export function axis(
  { text, muted, grid }: Theme,
  title: string,
  { log = false, signed = false } = {},
): ScaleOptions<'linear'> {
  return {
    type: (log ? 'logarithmic' : 'linear') as 'linear',
    beginAtZero: signed,
    title: { display: title !== '', text: shortened([title], 60), color: text },
    afterBuildTicks: (scale) => {
      const room = scale.isHorizontal() ? scale.chart.width / 70 : scale.chart.height / 35;
      const most = Math.max(4, Math.min(10, Math.floor(room)));
      const values = log ? logTicks(scale.min, scale.max) : linearTicks(scale.min, scale.max, most);
      scale.ticks = values.map((value) => ({ value }));
    },
    ticks: {
      color: text,
      maxRotation: 0,
      callback: (_, at, all) => tickLabels(all.map(({ value }) => value))[at],
    },
    grid: { color: ({ tick }) => (signed && tick?.value === 0 ? muted : grid) },
    border: { color: grid },
  };
}
