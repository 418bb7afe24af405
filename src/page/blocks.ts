import type { Chart } from './charts';
import type { Action, Choices, Control } from './controls';

/** A part of a page. It is plain data, so that it crosses processes, and every string in it is plain text. */
export type Block =
  /** `nextStep` is advice to the reader, so a report leaves it out. */
  | { kind: 'answer' | 'paragraph'; text: string; nextStep?: string; actions?: Action[] }
  /** The panel brings a heading into view when its `focus` changes. */
  | { kind: 'heading'; text: string; focus?: string }
  | { kind: 'list'; items: Item[] }
  | Table
  | Figure
  /** Folded in the panel, and printed with `--all`. */
  | { kind: 'details'; title: string; blocks: Block[] }
  | { kind: 'controls'; controls: Control[] };

/** What is left for paper and the terminal once controls are dropped and details opened or left out. */
export type PrintedBlock = Exclude<Block, { kind: 'details' | 'controls' }>;

export interface Item {
  /** Set in bold, before the text. */
  lead?: string;
  text: string;
  actions?: Action[];
}

export interface Table {
  kind: 'table';
  caption: string;
  columns: { title: string; numeric: boolean; hint?: string }[];
  rows: string[][];
  /** How many rows there were, if some were cut. Each surface says so in its own way. */
  total?: number;
  /** What a click on each row chooses. */
  choices?: Choices[];
  choiceHint?: string;
  /** What bold type means. It ends the caption wherever there is bold type. */
  boldNote?: string;
  /** By row, then column, as `rows`. */
  details?: CellDetail[][];
  /** Its cells are passages from the logs, such as a model's answers. No export has it. */
  quotesLogs?: true;
}

export interface CellDetail {
  /** Set in bold where the surface can. */
  strong?: boolean;
  /** A second line. In print, these make a row of their own, labelled Δ. */
  below?: string;
  /** Colours what the cell's own mark already says. */
  tone?: 'ahead' | 'behind';
  hint?: string;
  /** What a click on the cell chooses. */
  choose?: Choices;
  /** A link under the cell's text. */
  action?: Action;
}

export type FigureWidth = 'page' | 'column';

export interface Figure {
  kind: 'figure';
  /** A fixed word or two for a file's name. Never text from a log. */
  name: string;
  /** Complete, as for a paper. The panel shows it on request. */
  caption: string;
  /** Side by side. The terminal prints heatmaps and intervals as text, and leaves scatter plots out. */
  charts: Chart[];
  /** In a paper. The default is the page's. */
  width?: FigureWidth;
}
