export type Chart = Heatmap | IntervalPlot | Scatter;

export interface HeatmapCell {
  /** From −1 to 1: it sets the colour. Null is drawn as an empty outline. */
  value: number | null;
  text: string;
  /** Drawn pale and hatched. */
  uncertain?: boolean;
}

export interface Heatmap {
  kind: 'heatmap';
  title: string;
  rows: readonly string[];
  columns: readonly string[];
  cell: (row: number, column: number) => HeatmapCell | null;
  /** What the ends of the colour scale mean, and the hatching if it is used. */
  scale: { low: string; high: string; uncertain?: string };
}

export interface IntervalPlot {
  kind: 'intervals';
  title: string;
  quantity: string;
  /** An uncertain estimate is drawn hollow and grey. */
  estimates: {
    label: string;
    value: number | null;
    ci: readonly [number, number] | null;
    uncertain?: boolean;
  }[];
}

export interface Point {
  x: number;
  y: number;
}

export interface Scatter {
  kind: 'scatter';
  title: string;
  xTitle: string;
  yTitle: string;
  /** Series with a name get a legend. */
  series: { name?: string; points: (Point & { hollow?: boolean })[]; line?: Point[] }[];
}
