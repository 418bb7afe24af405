import type { ComponentChildren, JSX, VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { Link } from '../components/controls';
import { send } from '../state/host';
import { Chart, printImage, type AnyConfiguration, type Drawing } from './chartjs';
import { useTheme } from './theme';

type AnyChart = Chart<AnyConfiguration['type'], unknown[]>;

/** New data must not undo what the reader did: their zoom, and the curves that they hid. */
function redraw(chart: AnyChart, { data, options = {} }: AnyConfiguration, zoomed: boolean): void {
  for (const [name, scale] of Object.entries(zoomed ? (options.scales ?? {}) : {})) {
    Object.assign(scale ?? {}, { min: chart.scales[name]?.min, max: chart.scales[name]?.max });
  }
  const hidden = chart.data.datasets
    .filter((_set, at) => !chart.isDatasetVisible(at))
    .map(({ label }) => label);
  for (const set of data.datasets) if (set.label && hidden.includes(set.label)) set.hidden = true;
  chart.data = data;
  chart.options = options;
  chart.update('none');
}

function withZoom(configuration: AnyConfiguration, onZoomComplete: () => void): AnyConfiguration {
  const gestures = {
    drag: { enabled: true, threshold: 8 },
    wheel: { enabled: true, modifierKey: 'ctrl' },
  } as const;
  const plugins = { ...configuration.options?.plugins, zoom: { zoom: { ...gestures, onZoomComplete } } };
  return { ...configuration, options: { ...configuration.options, plugins } };
}

export interface FigureProps {
  title: string;
  /** What the picture shows, on hover and for screen readers. */
  hint: string;
  draw: Drawing;
  /** The same numbers as a table, built only when it is opened. */
  table: () => ComponentChildren;
  height?: number;
  minWidth?: number;
  maxWidth?: number;
  zoomable?: boolean;
  onKeyDown?: JSX.KeyboardEventHandler<HTMLCanvasElement>;
  /** Shown under the chart, such as a key to its colours. */
  children?: ComponentChildren;
}

/** A chart in the editor's theme, with its table and a way to save it for print. */
export function Figure(props: FigureProps): VNode {
  const { title, hint, draw, height = 260, minWidth, maxWidth } = props;
  const theme = useTheme();
  const canvas = useRef<HTMLCanvasElement>(null);
  const chart = useRef<AnyChart>();
  const [zoomed, setZoomed] = useState(false);
  const [tableShown, setTableShown] = useState(false);

  useLayoutEffect(() => {
    const configuration = props.zoomable ? withZoom(draw(theme), () => setZoomed(true)) : draw(theme);
    if (chart.current) redraw(chart.current, configuration, zoomed);
    else if (canvas.current) chart.current = new Chart(canvas.current, configuration);
  });
  useLayoutEffect(() => () => chart.current?.destroy(), []);

  const save = (): void => {
    const size = { width: chart.current?.width ?? height, height };
    send({ kind: 'save-image', name: title, pngBase64: printImage(draw, size) });
  };
  return (
    <figure>
      <figcaption title={hint}>{title}</figcaption>
      <div class="scrolls">
        <div class="chart" style={{ height, minWidth, maxWidth }}>
          <canvas
            ref={canvas}
            role="img"
            aria-label={`${title}. ${hint}`}
            tabIndex={props.onKeyDown || minWidth ? 0 : undefined}
            onKeyDown={props.onKeyDown}
          />
        </div>
      </div>
      {props.children}
      <p class="actions figure-actions">
        <Link onClick={() => setTableShown(!tableShown)}>{tableShown ? 'Hide table' : 'Show table'}</Link>
        <Link onClick={save}>Save image</Link>
        {zoomed && <Link onClick={() => setZoomed(false)}>Reset zoom</Link>}
        {props.zoomable && !zoomed && <span class="muted">Drag to zoom</span>}
      </p>
      {tableShown && props.table()}
    </figure>
  );
}
