import type { Choices } from './controls';

export type Chart = Heatmap | IntervalPlot | Scatter;

/** What a cell or a row of a chart says besides its value. */
interface Marked {
  /** A cell is drawn pale and hatched, and an interval hollow and grey. */
  uncertain?: boolean;
  /** A sure answer, drawn as a sign so that it reads without colour. */
  mark?: 'yes' | 'no';
  /** What a click chooses. */
  choose?: Choices;
}

export interface HeatmapCell extends Marked {
  /** From −1 to 1: it sets the colour. Null is drawn crossed out. */
  value: number | null;
  text: string;
  /** Lines for a hover. */
  hint?: string[];
}

export interface Heatmap {
  kind: 'heatmap';
  title: string;
  rows: readonly string[];
  columns: readonly string[];
  /** By row, then column. Null leaves the place blank. */
  cells: (HeatmapCell | null)[][];
  /** What the cells hold, what the ends of the colour scale mean, and the hatching and marks if they are used. */
  scale: { quantity: string; low: string; high: string; uncertain?: string; yes?: string; no?: string };
  /** The row and column of the chosen cell. */
  chosen?: readonly [number, number];
}

export interface Interval extends Marked {
  label: string;
  value: number | null;
  ci: readonly [number, number] | null;
  /** A word or two, such as its verdict. */
  note?: string;
}

export interface IntervalPlot {
  kind: 'intervals';
  title: string;
  /** With its unit. All the estimates share it. */
  quantity: string;
  estimates: Interval[];
  digits?: number;
  /** A value above zero is the bad one, as a drop is, and takes the colour of a loss. */
  isLoss?: boolean;
  /** Lines to read the estimates against, such as a bar of 80%. Without them, the line is zero and values are signed. */
  references?: { value: number; label: string }[];
}

export interface Point {
  x: number;
  y: number;
}

export interface ScatterPoint extends Point {
  label?: string;
  /** The analysis did not use it, so it may lie outside the axes. */
  hollow?: boolean;
  /** Joins the point to this height, to show its distance from a curve. */
  from?: number;
}

export interface Scatter {
  kind: 'scatter';
  title: string;
  xTitle: string;
  yTitle: string;
  /** Series with a name get a legend. The first are drawn on top. */
  series: { name?: string; points: ScatterPoint[]; line?: Point[] }[];
  /** Draws both zero lines, for residuals and differences. */
  signed?: boolean;
  logX?: boolean;
}
