import { bucketsOf } from '../../buckets';
import { describeRecord } from '../../reading/guess/examples';
import { count, quoted } from '../../text/phrases';
import { ExampleRows, type FoundExamples } from '../examples';
import { LookAlikes } from '../sheet/cells';
import { className, type Columns, type Fields, type Prediction } from './columns';

/** What a classifier's predictions on one set sum up to. */
export interface ClassTally {
  /** With those that have no label. */
  examples: number;
  classes: readonly string[];
  /** The filled cells of the confusion matrix. Labels and predictions are positions in `classes`. */
  confusion: { labels: Uint16Array; predicted: Uint16Array; counts: Float64Array };
  confidence?: {
    mean: number;
    /** Ascending. All confidences, or evenly spaced ones from a large set. */
    quantiles: Float32Array;
    /** The labelled examples, in bins of equal width. */
    bins: { examples: number; correct: number; confidence: number }[];
  };
}

/** In place of a class, where the model gave a labelled example no answer. */
export const BLANK = '';
export const MOST_CLASSES = 30_000;
const BINS = 15;
const MOST_QUANTILES = 2048;
/** Marks for "no label" in SNLI, pandas and PyTorch. They count as classes if the model predicts them. */
const NO_LABEL = ['-', 'nan', 'NaN', '-100'];
/** With more named classes than this share of the examples, the "classes" are answers in free text. */
const MOST_CLASSES_AN_EXAMPLE = 0.8;
const ENOUGH_TO_JUDGE = 50;
const LONGEST_NAME = 200;
/** A real number, a list or a map. "[UNK]" is a class. */
const NO_CLASS = /^-?(\d*\.\d+(e[-+]?\d+)?|\d+e-\d+)$|^[[{](?![A-Za-z]+\]$).*[\]}]$/;

/** Classes are given by their positions. A label of −1 is none, and so is a confidence of NaN. */
interface Row {
  question: number;
  label: number;
  predicted: number;
  confidence: number;
}

/** A row with no count stands for one example. */
export function confusionOf(
  rows: { label: number; predicted: number; count?: number }[],
): ClassTally['confusion'] {
  const counts = new Map<number, number>();
  for (const { label, predicted, count: examples = 1 } of rows) {
    const cell = label * MOST_CLASSES + predicted;
    counts.set(cell, (counts.get(cell) ?? 0) + examples);
  }
  return {
    labels: Uint16Array.from(counts.keys(), (cell) => Math.floor(cell / MOST_CLASSES)),
    predicted: Uint16Array.from(counts.keys(), (cell) => cell % MOST_CLASSES),
    counts: Float64Array.from(counts.values()),
  };
}

/**
 * With two classes, a "probability" is often that of the positive class, and not of the predicted one. It then
 * lies under a half for one predicted class, and wholly above that class's values for the other.
 */
function ofPredictedClass(rows: readonly Row[]): number[] | undefined {
  const given = rows.map(({ confidence }) => confidence);
  const classes = new Set<number>();
  for (const { label, predicted } of rows) classes.add(predicted).add(label < 0 ? predicted : label);
  if (classes.size !== 2 || given.every((value) => value >= 0.5)) return given;
  const { predicted: negative } = rows.reduce((low, row) => (row.confidence < low.confidence ? row : low));
  const highest = rows.reduce(
    (top, row) => (row.predicted === negative ? Math.max(top, row.confidence) : top),
    0,
  );
  if (rows.every(({ predicted, confidence }) => predicted === negative || confidence >= highest))
    return rows.map(({ predicted, confidence }) => (predicted === negative ? 1 - confidence : confidence));
  // Without labels of both, the model may have more classes than it happened to predict.
  return [...classes].every((each) => rows.some(({ label }) => label === each)) ? undefined : given;
}

/** Or why it can't be summed up. */
function summariseConfidence(rows: readonly Row[]): ClassTally['confidence'] | string {
  if (rows.every(({ confidence }) => Number.isNaN(confidence))) return undefined;
  const unusable = rows.filter(({ confidence }) => !(confidence >= 0 && confidence <= 1)).length;
  if (unusable > 0) return `The confidence is missing, or outside 0 to 1, in ${count(unusable, 'row')}`;
  const confidences = ofPredictedClass(rows);
  if (!confidences) return 'With two classes, a confidence under 0.5 cannot be that of the predicted class';
  const bins = Array.from({ length: BINS }, () => ({ examples: 0, correct: 0, confidence: 0 }));
  rows.forEach(({ label, predicted }, at) => {
    if (label < 0) return;
    const bin = bins[Math.max(0, Math.ceil(confidences[at] * BINS) - 1)];
    bin.examples++;
    bin.correct += Number(label === predicted);
    bin.confidence += confidences[at];
  });
  const sorted = new Float32Array(confidences).sort();
  const length = Math.min(sorted.length, MOST_QUANTILES);
  return {
    mean: confidences.reduce((total, value) => total + value, 0) / confidences.length,
    quantiles: new Float32Array(length).map(
      (_, at) => sorted[Math.floor(((at + 0.5) * sorted.length) / length)],
    ),
    bins: bins.filter((bin) => bin.examples > 0),
  };
}

/** Gathers one set's predictions, for as long as it takes to sum them up. */
export class Tally extends ExampleRows {
  private readonly classes = new Map<string, number>();
  private readonly names = new Map<string, string>();
  private readonly rows: Row[] = [];
  private repeatedId?: string;
  /** Why the file's values are no classes, once that is plain. */
  notClasses?: string;

  take({ label, prediction, confidence }: Prediction, get: Fields, columns: Columns, line: number): void {
    const labelName = className(get(columns.labelName));
    const predictionName = className(get(columns.predictionName));
    const id = className(get(columns.id)) || String(this.rows.length);
    const [target, answer] = [labelName || label, predictionName || prediction];
    const describe = (): object => ({ ...describeRecord(get), subject: target, target, answer });
    const question = this.add({ id, line, identity: label, describe });
    if (question < this.rows.length) this.repeatedId ??= id;
    if (labelName) this.names.set(label, labelName);
    if (predictionName) this.names.set(prediction, predictionName);
    const labelled = label ? this.classOf(label) : -1;
    this.rows.push({ question, label: labelled, predicted: this.classOf(prediction), confidence });
  }

  /** `warn` takes a whole sentence. Undefined when the values prove to be no classes. */
  sumUp(warn: (message: string) => void): Pick<FoundExamples, 'tally' | 'examples'> | undefined {
    const { rows, repeatedId } = this;
    const classes = [...this.classes.keys()];
    const words = classes.filter((name) => !/^n?\d+$/.test(name));
    if (rows.length >= ENOUGH_TO_JUDGE && words.length > MOST_CLASSES_AN_EXAMPLE * rows.length)
      this.notClasses ??= 'nearly every example has a value of its own';
    if (this.notClasses) return undefined;
    const seen = new LookAlikes();
    // Single letters may well differ by case alone.
    const [twins] = classes.map((name) => [seen.add(name), name]).filter(([twin, name]) => twin && name?.[1]);
    if (twins)
      warn(
        `${twins.map((name = '') => quoted(name)).join(' and ')} were read as different classes. If they are one, spell them alike.`,
      );
    if (repeatedId !== undefined)
      warn(
        `The id ${quoted(repeatedId)} occurs more than once, so its rows count as samples of one example.`,
      );
    const missing = this.marksOfNoLabel();
    for (const row of rows) if (missing.includes(row.label)) row.label = -1;
    const labelled = rows.filter(({ label }) => label >= 0);
    for (const { question, label, predicted } of labelled)
      this.score(question, 'accuracy', label === predicted);
    const blank = this.classes.get(BLANK);
    const confidence = summariseConfidence(rows.filter(({ predicted }) => predicted !== blank));
    const tally: ClassTally = {
      examples: rows.length,
      classes: this.named(classes),
      confusion: confusionOf(labelled),
    };
    if (typeof confidence === 'string') warn(`${confidence}, so calibration is left out.`);
    else tally.confidence = confidence;
    return { tally, examples: labelled.length > 0 ? this.finish() : undefined };
  }

  /** Names are for display, so that files pair up with or without them. ImageNet has two classes called "crane". */
  private named(classes: readonly string[]): string[] {
    const names = classes.map((each) => this.names.get(each)?.slice(0, LONGEST_NAME) ?? each);
    const uses = bucketsOf(names, (name) => name);
    return names.map((name, at) => (uses.get(name)?.length === 1 ? name : `${name} (${classes[at]})`));
  }

  private classOf(name: string): number {
    const known = this.classes.get(name);
    if (known !== undefined) return known;
    if (name.length > LONGEST_NAME || NO_CLASS.test(name)) this.notClasses ??= `one is ${quoted(name)}`;
    if (this.classes.size >= MOST_CLASSES)
      this.notClasses ??= `there are over ${count(MOST_CLASSES, 'different value')}`;
    return this.classes.set(name, this.classes.size).size - 1;
  }

  /** −1 is GLUE's mark too, but it is a class where classes are ±1. */
  private marksOfNoLabel(): number[] {
    const minusOne = this.classes.get('-1');
    const isMark = this.classes.has('0') || this.rows.every(({ label }) => label === minusOne);
    const marks = [...NO_LABEL, ...(isMark ? ['-1'] : [])].flatMap((mark) => this.classes.get(mark) ?? []);
    return marks.filter((mark) => !this.rows.some(({ predicted }) => predicted === mark));
  }
}
