import CRC32 from 'crc-32';
import type { LogContent, RunPart } from './format';
import type { ClassTally } from './predictions/tally';
import { NO_SCORES } from './seriesTable';

/** One model's results on one set at one step, example by example. */
export interface ExampleSet {
  file: string;
  /** As the file names it. Empty where only reading the file would tell. */
  set: string;
  /** For a table's examples, the key that holds their mean. */
  key?: string;
  /** Null when the file names no step, as for a finished model. */
  step: number | null;
  /** The file is read once an analysis needs it. */
  isUnread?: true;
  /** A classifier's predictions, which have a `tally` once they are read. */
  holdsClasses?: true;
  tally?: ClassTally;
  /** Absent for a confusion matrix, and for a set with no labels. */
  examples?: Examples;
}

/** An entry for each question. Repeated samples of one are averaged, which makes them one cluster. */
export interface Examples {
  /** Joined by `ID_SEPARATOR`, so that they are quick to compare and to copy to another thread. */
  ids: string;
  /** Of the question or its label. 0 where the file shows neither. */
  hashes: Int32Array;
  /** Where the log says that questions come in groups, a hash of each one's group. */
  clusters?: Int32Array;
  /** Counted from 1. 0 in a file that has no lines. */
  lines: Uint32Array;
  /** By metric. NaN where a question was not scored. */
  scores: ReadonlyMap<string, Float64Array>;
  /** Empty until some of the examples are shown. */
  subjects: readonly string[];
  /** By id, of those that are shown. */
  texts: ReadonlyMap<string, ExampleText>;
}

export interface ExampleText {
  question: string;
  target: string;
  answer: string;
}

export type FoundExamples = Omit<ExampleSet, 'file'>;
export const ID_SEPARATOR = '\0';
const LONGEST_TEXT = 600;
const LONGEST_ANSWERS = 2000;
const BETWEEN_ANSWERS = ' ‖ ';

/** A long answer has its conclusion at the end, so the middle goes. The result is a copy, and keeps no line alive. */
function clipped(value: unknown): string {
  const plain = [value ?? []].flat().map((each) => (typeof each === 'object' ? JSON.stringify(each) : each));
  const text = plain.join(', ').trim();
  const half = LONGEST_TEXT / 2;
  const kept = text.length > LONGEST_TEXT ? `${text.slice(0, half)} […] ${text.slice(-half)}` : text;
  return Buffer.from(kept).toString();
}

export interface ExampleRow {
  id: string;
  line?: number;
  /** Text that is the same whenever the question is. */
  identity?: string;
  cluster?: string;
  /** It is called only while examples are shown. */
  describe(): Partial<Record<keyof ExampleText | 'subject', unknown>>;
}

/** Gathers the rows of one set, whatever their format. `shown` has the ids whose text is to be kept. */
export class ExampleRows {
  private readonly ids: string[] = [];
  private positions?: Map<string, number>;
  private readonly hashes: number[] = [];
  private readonly clusters: number[] = [];
  private readonly lines: number[] = [];
  private readonly totals = new Map<string, { sums: number[]; counts: number[] }>();
  private readonly subjects: string[] = [];
  private readonly texts = new Map<string, ExampleText>();

  constructor(private readonly shown?: ReadonlySet<string>) {}

  /** Returns the question's position, for its scores. */
  add({ id: given, line = 0, identity, cluster, describe }: ExampleRow): number {
    const id = given.includes(ID_SEPARATOR) ? given.replaceAll(ID_SEPARATOR, '') : given;
    const known = this.positionOf(id);
    if (known !== undefined) {
      const text = this.texts.get(id);
      // The score is of all the samples, so the first answer alone could belie it.
      if (!text || text.answer.length >= LONGEST_ANSWERS) return known;
      const answers = new Set(text.answer.split(BETWEEN_ANSWERS)).add(clipped(describe().answer));
      text.answer = [...answers].join(BETWEEN_ANSWERS);
      return known;
    }
    this.positions?.set(id, this.ids.length);
    this.ids.push(id);
    this.hashes.push(identity ? CRC32.str(identity) : 0);
    if (cluster !== undefined) this.clusters.push(CRC32.str(cluster));
    if (this.shown?.size) {
      const { subject, question, target, answer } = describe();
      this.subjects.push(clipped(subject));
      if (this.shown.has(id))
        this.texts.set(id, { question: clipped(question), target: clipped(target), answer: clipped(answer) });
    }
    return this.lines.push(line) - 1;
  }

  /** Ids that only rise, as a count does, can't repeat. That spares indexing a million of them. */
  private positionOf(id: string): number | undefined {
    const last = this.ids.at(-1) ?? '';
    if (!this.positions && (id.length > last.length || (id.length === last.length && id > last)))
      return undefined;
    return (this.positions ??= new Map(this.ids.map((each, at) => [each, at]))).get(id);
  }

  /** A value that is no number, and no truth value, is no score. */
  score(position: number, metric: string, value: unknown): void {
    if (typeof value !== 'boolean' && !Number.isFinite(value)) return;
    let total = this.totals.get(metric);
    if (!total) this.totals.set(metric, (total = { sums: [], counts: [] }));
    total.sums[position] = (total.sums[position] ?? 0) + Number(value);
    total.counts[position] = (total.counts[position] ?? 0) + 1;
  }

  finish(): Examples {
    const { lines, clusters, subjects, texts } = this;
    const scores = new Map<string, Float64Array>();
    for (const [metric, { sums, counts }] of this.totals)
      scores.set(
        metric,
        new Float64Array(lines.length).map((_, at) => sums[at] / counts[at]),
      );
    return {
      ids: this.ids.join(ID_SEPARATOR),
      hashes: new Int32Array(this.hashes),
      clusters: clusters.length === lines.length ? new Int32Array(clusters) : undefined,
      lines: new Uint32Array(lines),
      scores,
      subjects,
      texts,
    };
  }
}

export function meanScore(scores: Float64Array = new Float64Array()): number {
  const scored = scores.filter(Number.isFinite);
  return scored.reduce((total, score) => total + score, 0) / scored.length;
}

/** A file of examples alone is a part with no series. It joins the run that it belongs to. */
export function contentOfExamples(
  format: string,
  place: Partial<RunPart>,
  examples: FoundExamples[],
): LogContent {
  const part = { hparams: new Map(), ...place, stepName: null, series: NO_SCORES, examples };
  return { format, parts: [part], problems: [] };
}

export const holdsOnlyExamples = ({ examples, series }: RunPart): boolean =>
  examples !== undefined && series.keys.length === 0;
