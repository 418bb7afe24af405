import type { FileReport, Problem } from '../logs/run';
import type { Block, Table } from '../page/blocks';
import type { Chart } from '../page/charts';
import type { Action, Choices } from '../page/controls';
import type { Estimate, CsvRows } from '../page/report';
import type { Study } from '../study/study';
import type { Finding } from './finding';

/** An analysis's link to whoever asked for it. */
export interface Task {
  /** Call between units of work. It throws when the work has gone stale, so cache each unit before the next. */
  progress(label: string, done: number, total: number): void;
}

export const UNWATCHED: Task = { progress: () => undefined };

/** A flag of one analysis. Its name in camel case is the parameter that a page's control sets too. */
export interface Flag {
  /** As in `--help`: "--classes", or "--better <side>". */
  usage: string;
  description: string;
  /** A list may be repeated, and a count is a whole number above 0. Otherwise it is text, or true for a switch. */
  type?: 'list' | 'count';
  choices?: readonly string[];
  required?: boolean;
}

/** What an analysis is asked. With no parameters it must answer too, for the overview, findings and reports. */
export interface Request<Params> {
  study: Study;
  /** Its flags, and in the panel the reader's choices, such as `group`. */
  params: Partial<Params>;
  task: Task;
}

export interface PageRequest<Params> extends Request<Params> {
  /** The surface shows no more rows of a table. It is infinite with `--all`. */
  mostRows: number;
  /** Set where folded details will be printed, so that costly ones are worth working out. */
  withDetails?: boolean;
}

/** An answer at a glance, for the overview and the side panel. */
export interface Card {
  /** A sentence or two with their numbers. */
  summary: string;
  /** What is worth knowing beside it. */
  aside?: string;
  isWarning?: boolean;
  /** The runs that it speaks for, where the study has others or they are pooled: "4 groups". */
  about?: string;
  /** Small: a few rows or cells. */
  chart?: Chart;
  table?: Table;
  /** The run whose curves are its picture. */
  curvesOf?: string;
  /** Empty where there is nothing to do. */
  nextStep: string;
  /** The choices with which the analysis's page shows this answer. */
  selection?: Choices;
  provisional?: boolean;
}

/** What the logs lack for an answer, in about five words: "saved predictions". */
export interface Lack {
  needs: string;
  action?: Action;
}

/** One question, and all that the command line, the panel, the overview, findings and reports need of it. */
export interface Analysis<Params, Result> {
  /** The view's name in a finding's destination. */
  id: string;
  /** The panel's tab. Analyses with the same tab share it, in the registry's order. */
  tab: string;
  /** A word or two. */
  title: string;
  question: string;
  command?: {
    name: string;
    description: string;
    flags?: readonly Flag[];
    /** Besides sets and filters: `--group-by` and `--per-run`; or those, `--regressor`, `--method` and `--across`. */
    settings?: 'grouping' | 'correlation';
    /** It answers for a folder with no logs too, or for no path at all. */
    worksWithoutLogs?: true;
  };
  /** Every surface calls it for itself, so it caches what is costly. */
  compute(request: Request<Params>): Result;
  /** Why the parameters can't be used. The command then exits with 2; the page must say so itself. */
  refusal?(result: Result, request: Request<Params>): string | null | undefined;
  /** What a gate that was asked for, such as `--fail-on`, has found. The command then exits with 1. */
  failure?(result: Result, request: Request<Params>): string | undefined;
  /** They are asked for at every append, without `compute`, so they do only the work that they need. */
  findings?(request: Request<Params>): readonly Finding[];
  /** Absent for an analysis that only adds to another's answer. A lack also keeps it out of reports. */
  card?(result: Result, request: Request<Params>): Card | Lack;
  /** Whether a report should hold it unasked. Without this, it does wherever the card lacks nothing. */
  hasNews?(result: Result, request: Request<Params>): boolean;
  /** Whether its page has anything to show, where that takes less than its card does. */
  hasPage?(study: Study): boolean;
  /** It answers for each run alone, and so need not wait until it is known which runs are models. */
  isOfEachRun?: true;
  /** Whether its command is about this experiment even though the card needs more. */
  suits?(study: Study): boolean;
  /** The answer, the picture, then the details. The surface adds assumptions and findings. No blocks, no section. */
  present(result: Result, request: PageRequest<Params>): Block[];
  /** The released contract, stated apart from the internal result. */
  json?(result: Result, request: Request<Params>): object;
  /** For a CSV report, at full precision. */
  estimates?(result: Result): Estimate[];
  /** For an answer that is a table: its own rows and columns. It is then exported whole, and as CSV in this shape. */
  sheet?(result: Result): CsvRows;
  /** For a report's methods: how the numbers were got, with the settings. */
  method(result: Result, study: Study): string;
}

/** The registry's view of an analysis: each result goes back only to the analysis that made it. */
export type AnyAnalysis = Analysis<object, unknown>;

/** What a query is answered from. */
export interface QueryContext {
  study: Study;
  /** Problems in reading the logs. Those in study files are the study's. */
  problems: readonly Problem[];
  files: readonly FileReport[];
  task: Task;
}

/** Questions that a view can ask. Parameters and answers are plain JSON, and a view takes their types from here. */
export type Queries = Record<string, (context: QueryContext, params: never) => unknown>;
