import { END_OF_TRAINING, isBookkeeping } from '../reading/guess/sameRun';
import { count, quoted } from '../text/phrases';
import { describeRevisions, mergeAttempts, type Attempt, type Revision } from './assembly/attempts';
import { describeRestarts, splitAtRestarts } from './assembly/restarts';
import type { Found, RunPart } from './format';
import { LIMITS, pastLimit, oneForEachCause } from './problemList';
import { packSeries } from './seriesTable';

export const REPEATED = 'logged again at a step, unchanged or as a counter or a timing';
/** The rest of the Trainer's closing record. */
const CLOSING_RECORD = /train_|total_|epoch$|step$|tokens_seen|_mem_/;

/** One key's points since the log last went back. */
export interface KeyPoints {
  key: string;
  steps: number[];
  values: number[];
  /** The row that gave its latest point. */
  row: number;
  endsTraining: boolean;
}

/**
 * Collects one writer's points in the order that they were written. Wherever a key's step goes back, a new
 * attempt begins; `build` decides whether that was a resume, a new run or only rows out of order.
 */
export class SeriesBuilder {
  private readonly columns = new Map<string, KeyPoints>();
  private readonly earlier: Attempt[] = [];
  private purgesFrom?: number;
  /** Points that come together at one step are a row. */
  private readonly row = { number: 0, step: NaN };
  private revision?: Revision;
  private stepless = 0;
  private added = 0;
  /** The step at which training ended, until scores follow it. */
  private endOfTraining = NaN;
  private passedLimit?: 'keys' | 'valuesInFile';

  /** `mayRepeat` holds for values that no analysis uses, so that a step that comes again is worth no message. */
  constructor(private readonly mayRepeat = false) {}

  /** A handle for `addTo`, which spares a look-up for each point. Undefined past the limit. */
  column(key: string): KeyPoints | undefined {
    if (!this.columns.has(key) && this.columns.size < LIMITS.keys)
      this.columns.set(key, { key, steps: [], values: [], row: -1, endsTraining: END_OF_TRAINING.test(key) });
    return this.columns.get(key);
  }

  add(key: string, step: number, value: number): void {
    this.addTo(this.columns.get(key) ?? this.column(key), step, value);
  }

  addTo(column: KeyPoints | undefined, step: number, value: number): void {
    if (!column || this.added === LIMITS.valuesInFile)
      return void (this.passedLimit ??= column ? 'valuesInFile' : 'keys');
    this.added++;
    if (!Number.isFinite(step)) return void this.stepless++;
    if (column.endsTraining) this.endOfTraining = step;
    else if (step === this.endOfTraining && !CLOSING_RECORD.test(column.key)) {
      this.endOfTraining = NaN;
      this.beginAttempt();
    }
    const { row } = this;
    const latest = column.steps.length > 0 ? column.steps[column.steps.length - 1] : -Infinity;
    if (step === latest) return this.revise(column, step, value);
    if (step !== row.step) row.number++;
    row.step = step;
    if (step < latest) this.beginAttempt(row.number);
    column.steps.push(step);
    column.values.push(value);
    column.row = row.number;
  }

  /** Declares all values so far from this step on to be void. */
  purge(step: number): void {
    if (this.filled().length > 0) this.beginAttempt();
    this.purgesFrom = step;
  }

  /** A part for each run that the writer appended. The problems of one of several runs begin with its name. */
  build(part: Omit<RunPart, 'series'>, isOneOfSeveral = false): Required<Found> {
    const attempts = [...this.earlier, this.attempt()];
    const runs = splitAtRestarts(attempts).map(mergeAttempts);
    const notes = runs.flatMap((run) => run.notes);
    const problems = oneForEachCause(
      notes.map(({ message, cause, leftOut }) => ({ message, cause, leftOut })),
    );
    if (runs.length > 1) problems.unshift(describeRestarts(runs.length));
    if (this.revision) problems.push(describeRevisions(this.revision));
    if (this.stepless > 0) {
      const message = `Left out ${count(this.stepless, 'value')} with no finite step.`;
      problems.push({ message, cause: 'no step', leftOut: this.stepless });
    }
    if (this.passedLimit)
      problems.push({ message: `The file ${pastLimit(this.passedLimit)}. What lies past it was left out.` });
    const kept = runs.reduce((total, run) => total + run.series.values.length, 0);
    const repeats = problems.reduce((rest, { leftOut = 0 }) => rest - leftOut, this.added - kept);
    // Only the last can be what the writer says has finished, or has a best checkpoint.
    const hints = part.hints && { ...part.hints, finished: undefined, best: undefined };
    const parts = runs.map(({ series }, at) => ({
      ...part,
      series,
      purgesFrom: attempts[0].purgesFrom,
      ...(at > 0 && { restart: at + 1 }),
      ...(at < runs.length - 1 && { hints }),
    }));
    const prefix = isOneOfSeveral && part.name !== undefined ? `Run ${quoted(part.name)}: ` : '';
    return {
      parts: kept > 0 ? parts : [],
      problems: problems.map((problem) => ({ ...problem, message: prefix + problem.message })),
      omitted: [[REPEATED, repeats]],
    };
  }

  private revise({ key, values }: KeyPoints, step: number, later: number): void {
    const earlier = values[values.length - 1];
    values[values.length - 1] = later;
    if (earlier === later || Object.is(earlier, later) || this.mayRepeat || isBookkeeping(key)) return;
    (this.revision ??= { key, step, earlier, later, total: 0 }).total++;
  }

  /** The points that this row has given so far belong to the new attempt. */
  private beginAttempt(row = NaN): void {
    const columns = this.filled();
    const carried = columns.map((column) =>
      column.row === row ? { steps: column.steps.splice(-1), values: column.values.splice(-1) } : undefined,
    );
    this.earlier.push(this.attempt());
    this.purgesFrom = undefined;
    columns.forEach((column, at) => Object.assign(column, carried[at] ?? { steps: [], values: [] }));
  }

  private filled(): KeyPoints[] {
    return [...this.columns.values()].filter(({ steps }) => steps.length > 0);
  }

  private attempt(): Attempt {
    const series = packSeries(new Map(this.filled().map((column) => [column.key, column])));
    return { series, purgesFrom: this.purgesFrom };
  }
}
