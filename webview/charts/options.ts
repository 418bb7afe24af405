import type { ChartOptions, ScaleOptions } from 'chart.js';
import type { Theme } from './theme';

/** Cuts the middle out of a long name, since names often differ only at one end. */
export function shortened(label: string, most = 24): string {
  if (label.length <= most) return label;
  const start = Math.floor((most - 1) / 2);
  return `${label.slice(0, start)}…${label.slice(start + 1 - most)}`;
}

/** Long names first lose a start that others share, such as "hendrycksTest-", since that tells none apart. */
export function shortenedAll(labels: readonly string[], most = 24): string[] {
  return labels.map((label) => {
    if (label.length <= most) return label;
    const starts = [...label.matchAll(/[-_/. ]/g)].map(({ index }) => label.slice(0, index + 1));
    const shared = starts.findLast(
      (start) => labels.filter((other) => other.startsWith(start)).length > labels.length / 2,
    );
    return shortened(shared && labels.length > 1 ? `…${label.slice(shared.length)}` : label, most);
  });
}

export function axis(theme: Theme, title: string, logarithmic = false): ScaleOptions<'linear'> {
  return {
    type: (logarithmic ? 'logarithmic' : 'linear') as 'linear',
    title: { display: title !== '', text: shortened(title, 48), color: theme.text },
    ticks: { color: theme.text, maxTicksLimit: 8 },
    grid: { color: theme.grid },
    border: { color: theme.grid },
  };
}

/** An axis for a signed quantity, with its zero line drawn. */
export function signedAxis(theme: Theme, title: string): ScaleOptions<'linear'> {
  return {
    ...axis(theme, title),
    beginAtZero: true,
    grid: { color: ({ tick }) => (tick?.value === 0 ? theme.text : theme.grid) },
  };
}

export function categoryAxis(theme: Theme, labels: readonly string[]): ScaleOptions<'category'> {
  const short = shortenedAll(labels);
  return {
    type: 'category',
    labels: [...labels],
    offset: true,
    ticks: { color: theme.text, autoSkip: false, callback: (at) => short[Number(at)] },
    grid: { display: false },
    border: { color: theme.grid },
  };
}

/** Data sets without a label (bands, fitted lines) stay out of the legend. */
export function legend(theme: Theme, display = true): NonNullable<ChartOptions['plugins']>['legend'] {
  return {
    display,
    position: 'bottom',
    labels: { color: theme.text, boxWidth: 14, boxHeight: 8, filter: ({ text }) => Boolean(text) },
  };
}
