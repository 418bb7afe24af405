import type { Chart } from './charts/chart';

/** Every string in a document is plain text. Only a renderer knows of markup. */
export interface Report {
  title: string;
  subtitle: string;
  version: string;
  sections: Section[];
}

export interface Section {
  title: string;
  blocks: Block[];
  /** What the CSV holds. The blocks round and cut for a reader; these do neither. */
  estimates: () => Estimate[];
}

/** A section that answers a question. */
export interface Analysis extends Section {
  /** For the first page. */
  answers: Item[];
  /** For the methods section: how the numbers were got, with the settings. */
  method: string;
}

export type Block =
  | { kind: 'heading' | 'answer' | 'paragraph'; text: string }
  | { kind: 'list'; items: Item[] }
  | Table
  | Figure;

export interface Item {
  /** Set in bold, before the text. */
  lead?: string;
  text: string;
}

export interface Table {
  kind: 'table';
  caption: string;
  columns: { title: string; numeric: boolean }[];
  rows: string[][];
}

export interface Figure {
  kind: 'figure';
  /** A fixed word or two for a file's name. Never text from a log. */
  name: string;
  caption: string;
  /** Side by side. */
  charts: Chart[];
}

type Quantity = number | null;

/** One row of the CSV. docs/reports.md lists each analysis's statistics, which scripts depend on. */
export interface Estimate {
  analysis: string;
  group?: string;
  item?: string;
  set?: string;
  otherSet?: string;
  statistic: string;
  estimate?: Quantity;
  ci?: readonly [number, number] | null;
  se?: Quantity;
  p?: Quantity;
  q?: Quantity;
  n?: Quantity;
  nEff?: Quantity;
  verdict?: string;
  note?: string;
}

export interface ReportFile {
  /** From the report's folder, with forward slashes. */
  path: string;
  text: string;
}
