import type { AnalysisSettings } from '../../study/study';

export type Verdict = 'agree' | 'conflict' | 'unrelated' | 'inconclusive' | 'undefined';

/** Two OOD sets, oriented so that a positive number means "better together". */
export interface PairResult {
  a: string;
  b: string;
  raw: number | null;
  partial: number | null;
  ci: [number, number] | null;
  /** The checkpoints or models used, and those left out for lack of a value. */
  n: number;
  leftOut: number;
  nEff: number | null;
  p: number | null;
  q: number | null;
  verdict: Verdict;
  /** Why a number is null, or why the verdict is not what the interval suggests. */
  reason?: string;
  /** What the result hangs on: one checkpoint, or the regressor. */
  fragile?: string;
}

export interface SetResult {
  key: string;
  /** A short name for axes and sentences, unique in its group. */
  label: string;
  /** The share of its variance that the in-domain score explains. */
  explained: number | null;
  /** Whether it can stand in for all the other sets, and a sentence that says why. */
  standsIn: 'yes' | 'no' | 'unknown';
  standsInReason: string;
}

export interface GroupResult {
  name: string;
  runs: string[];
  across: 'checkpoints' | 'models';
  n: number;
  inDomain: string[];
  regressor: AnalysisSettings['regressor'];
  method: AnalysisSettings['method'];
  /** The answer in one plain sentence, with the numbers in it. */
  summary: string;
  /** Remarks on the data, such as a constant in-domain score or checkpoints left out. */
  notes: string[];
  provisional: boolean;
  /** In an order that puts like sets side by side. */
  sets: SetResult[];
  pairs: PairResult[];
  /** The fewest keys such that every other set agrees closely with one of them. */
  cover: string[];
}

/** The picture behind one cell. Scores are on their logged scale, and residuals are oriented. */
export interface PairDetail {
  pair: PairResult;
  summary: string;
  inDomainLabel: string;
  /** One entry for each run of a group, or a single one across models. Thinned for drawing. */
  fits: {
    run: string;
    /** Names each point: "step 300", or a model. */
    points: string[];
    inDomain: number[];
    a: { values: number[]; fitted: number[]; residuals: number[] };
    b: { values: number[]; fitted: number[]; residuals: number[] };
  }[];
}
