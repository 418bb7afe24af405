import type { ChartType } from 'chart.js';
import type { JSX, RenderableProps, VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Table } from '../../src/page/blocks';
import { PRINT, type Theme } from '../../src/page/colours';
import { Link } from '../components/controls';
import { PageTable } from '../page/PageTable';
import { remembered, send } from '../state/host';
import { Chart, type Picture, theme } from './chartjs';

/** What every chart is given besides its data. */
export interface Framing {
  /** What the picture shows, on request and for screen readers. */
  caption: string;
  /** For a card or the side panel: the picture alone. */
  small?: boolean;
}

interface Props extends Framing {
  title: string;
  /** Data sets with one label are one entry of the legend, which the first stands for, and are hidden together. */
  draw: (theme: Theme, width: number) => Picture;
  /** The same numbers, built only when they are opened. */
  table: () => Table;
  widths?: { minWidth?: number; maxWidth?: number };
  zoomable?: boolean;
  /** The zoom and hidden curves of the last chart that had this outlast a visit to another page. */
  rememberAs?: string;
  onKeyDown?: JSX.KeyboardEventHandler<HTMLCanvasElement>;
}

interface Viewing {
  zoom?: Record<string, { min: number; max: number }>;
  hidden: string[];
}

const lastViewing = remembered<Viewing & { as?: string }>('figure', { hidden: [] });
const GESTURES = {
  drag: { enabled: true, threshold: 8 },
  wheel: { enabled: true, modifierKey: 'ctrl' },
} as const;
const PRINT_PIXEL_RATIO = 4;
const TITLE = { margin: 20, line: 15, letter: 7.5 };

/** The chart with its title, in black on white at 384 dots an inch, as a base-64 PNG. */
function printed(picture: Picture, title: string, width: number): string {
  const lines =
    title.match(new RegExp(`\\S.{0,${Math.floor(width / TITLE.letter)}}(?=\\s|$)|\\S+`, 'g')) ?? [];
  const height = picture.height + TITLE.margin + TITLE.line * lines.length;
  const canvas = Object.assign(document.createElement('canvas'), { width, height });
  const heading = { display: true, text: lines, color: PRINT.text, font: { size: 12 } };
  const plugins = { ...picture.options?.plugins, title: heading };
  const options = { ...picture.options, plugins, responsive: false, devicePixelRatio: PRINT_PIXEL_RATIO };
  const chart = new Chart(canvas, { ...picture, options });
  Object.assign(chart.ctx, { globalCompositeOperation: 'destination-over', fillStyle: PRINT.background });
  chart.ctx.fillRect(0, 0, chart.width, chart.height);
  const [, image] = canvas.toDataURL('image/png').split(',');
  chart.destroy();
  return image;
}

/** A chart in the editor's theme, with its table and a way to save it for print. Children stand under it. */
export function Figure(props: RenderableProps<Props>): VNode {
  const { title, caption, small, widths, rememberAs: as } = props;
  const canvas = useRef<HTMLCanvasElement>(null);
  const chart = useRef<Chart<ChartType, unknown[]>>();
  const [opened, setOpened] = useState<'Explain' | 'Table'>();
  const [{ zoom, hidden }, setViewing] = useState<Viewing>(
    as && as === lastViewing.peek().as ? lastViewing.peek() : { hidden: [] },
  );
  const setZoom = (next: Viewing['zoom']): void => setViewing({ zoom: next, hidden });
  useLayoutEffect(() => void (as && (lastViewing.value = { as, zoom, hidden })), [zoom, hidden]);
  /** The legend adds to the chart's height, so that it is whole however many rows it takes. */
  const [legendHeight, setLegendHeight] = useState(0);
  const [width, setWidth] = useState(0);

  /** The reader's zoom and hidden curves hold through new data, and in a saved image. */
  const draw = (colours: Theme): Picture => {
    const { options = {}, ...picture } = props.draw(colours, width);
    const labels = picture.data.datasets.map(({ label = '' }) => label);
    picture.data.datasets.forEach((set, at) => (set.hidden = hidden.includes(labels[at])));
    for (const [name, scale] of Object.entries(options.scales ?? {}))
      Object.assign(scale ?? {}, zoom?.[name]);
    const plugins = (options.plugins ??= {});
    const toggled = (name: string): string[] =>
      hidden.includes(name) ? hidden.filter((other) => other !== name) : [...hidden, name];
    plugins.legend = {
      display: plugins.legend?.display ?? false,
      position: 'bottom',
      maxHeight: Infinity,
      onClick: (_event, { text }) => setViewing({ zoom, hidden: toggled(text) }),
      labels: {
        ...plugins.legend?.labels,
        usePointStyle: true,
        color: colours.text,
        padding: small ? 6 : 10,
        boxHeight: 7,
        filter: ({ text, datasetIndex }) =>
          text !== '' &&
          labels.indexOf(text) === datasetIndex &&
          !(colours === PRINT && hidden.includes(text)),
      },
    };
    const onZoomComplete = ({ chart: { scales } }: { chart: Chart }): void =>
      setZoom(Object.fromEntries(Object.values(scales).map(({ id, min, max }) => [id, { min, max }])));
    if (props.zoomable && !small) plugins.zoom = { zoom: { ...GESTURES, onZoomComplete } };
    return { ...picture, options, height: picture.height + legendHeight };
  };
  const picture = width > 0 ? draw(theme.value) : undefined;

  useLayoutEffect(() => {
    const frame = canvas.current?.parentElement as HTMLElement;
    const resizing = new ResizeObserver(() => setWidth(frame.clientWidth));
    resizing.observe(frame);
    setWidth(frame.clientWidth);
    return () => {
      resizing.disconnect();
      chart.current?.destroy();
    };
  }, []);
  useLayoutEffect(() => {
    if (!picture || !canvas.current) return;
    const { data, options, plugins = [] } = picture;
    const afterLayout = ({ legend }: Chart): void => setLegendHeight(Math.ceil(legend?.height ?? 0));
    if (chart.current) Object.assign(chart.current, { data, options }).update('none');
    else
      chart.current = new Chart(canvas.current, {
        ...picture,
        plugins: [...plugins, { id: 'height', afterLayout }],
      });
  });

  const save = (): void =>
    send({ kind: 'save-image', name: title, pngBase64: printed(draw(PRINT), title, width) });
  const opener = (part: typeof opened): VNode => (
    <Link expanded={opened === part} onClick={() => setOpened(opened === part ? undefined : part)}>
      {part}
    </Link>
  );
  const { minWidth = 0 } = widths ?? {};
  return (
    <figure style={small ? undefined : { flex: `1 1 ${Math.max(320, minWidth)}px` }}>
      {!small && <figcaption>{title}</figcaption>}
      <div class="scrolls">
        <div class="chart" style={{ height: picture?.height, ...widths }}>
          <canvas
            ref={canvas}
            role="img"
            aria-label={`${title}. ${caption}`}
            tabIndex={props.onKeyDown || minWidth ? 0 : undefined}
            onKeyDown={props.onKeyDown}
          />
        </div>
      </div>
      {props.children}
      {!small && (
        <p class="actions figure-actions">
          {opener('Explain')}
          {opener('Table')}
          <Link onClick={save}>Save image</Link>
          {zoom && <Link onClick={() => setZoom(undefined)}>Reset zoom</Link>}
        </p>
      )}
      {opened === 'Explain' && <p class="muted">{props.zoomable ? `${caption} Drag to zoom.` : caption}</p>}
      {opened === 'Table' && <PageTable {...props.table()} isOfAChart />}
    </figure>
  );
}
