import { count } from '../text/phrases';
import { describeRevisions, mergeAttempts, type Revision } from './assembly/attempts';
import { isBookkeeping } from './assembly/bookkeeping';
import type { LogProblem } from './format';
import { sharedKeys, type SeriesTable } from './seriesTable';

const FIRST_CAPACITY = 32;

function resized<T extends Uint32Array | Float64Array>(from: T, to: T): T {
  to.set(from);
  return to;
}

/**
 * Collects one writer's points in the order that they were written. Wherever a key's step goes back, a new
 * stretch begins; `mergeAttempts` decides whether that was a resume or only rows out of order.
 */
export class SeriesBuilder {
  private positions = new Map<string, number>();
  private keys: string[] = [];
  /** For each column, where its latest point is. */
  private latest: number[] = [];
  private columns = new Uint32Array(FIRST_CAPACITY);
  private steps = new Float64Array(FIRST_CAPACITY);
  private values = new Float64Array(FIRST_CAPACITY);
  private length = 0;
  private stretchStart = 0;
  private earlierStarts: number[] = [];
  private revision: Revision | undefined;
  private stepless = 0;
  private built: { series: SeriesTable; problems: LogProblem[] } | undefined;

  /** A handle for `addTo`, which spares a look-up for each point. A key with no points is left out. */
  column(key: string): number {
    let column = this.positions.get(key);
    if (column === undefined) {
      column = this.keys.push(key) - 1;
      this.positions.set(key, column);
      this.latest.push(-1);
    }
    return column;
  }

  add(key: string, step: number, value: number): void {
    this.addTo(this.column(key), step, value);
  }

  addTo(column: number, step: number, value: number): void {
    this.built = undefined;
    if (!Number.isFinite(step)) {
      this.stepless++;
      return;
    }
    const latest = this.latest[column];
    if (latest >= this.stretchStart && step <= this.steps[latest]) {
      if (step === this.steps[latest]) return this.revise(latest, value);
      this.beginStretch(step);
    }
    if (this.length === this.steps.length) this.grow();
    const at = this.length++;
    this.columns[at] = column;
    this.steps[at] = step;
    this.values[at] = value;
    this.latest[column] = at;
  }

  /** An independent builder with the same points, for a last record that may yet prove torn. */
  copy(): SeriesBuilder {
    return Object.assign(new SeriesBuilder(), this, {
      positions: new Map(this.positions),
      keys: this.keys.slice(),
      latest: this.latest.slice(),
      columns: this.columns.slice(),
      steps: this.steps.slice(),
      values: this.values.slice(),
      earlierStarts: this.earlierStarts.slice(),
      revision: this.revision && { ...this.revision },
    });
  }

  /** The same object until a point is added. */
  build(): { series: SeriesTable; problems: LogProblem[] } {
    if (this.built) return this.built;
    const starts = [...this.earlierStarts, this.stretchStart];
    const stretches = starts.map((start, index) => this.pack(start, starts[index + 1] ?? this.length));
    const { series, notes } = mergeAttempts(stretches);
    const messages = notes.map((note) => note.message);
    if (this.revision) messages.push(describeRevisions(this.revision));
    if (this.stepless > 0) messages.push(`Left out ${count(this.stepless, 'value')} with no finite step.`);
    this.built = {
      series: { ...series, keys: sharedKeys(series.keys) },
      problems: messages.map((message) => ({ message })),
    };
    return this.built;
  }

  private revise(at: number, value: number): void {
    const earlier = this.values[at];
    if (earlier === value || Object.is(earlier, value)) return;
    this.values[at] = value;
    const key = this.keys[this.columns[at]];
    if (isBookkeeping(key)) return;
    this.revision ??= { key, step: this.steps[at], earlier, later: value, total: 0 };
    this.revision.total++;
  }

  /** Points just written at this same step came from the same row, so they belong to the new stretch. */
  private beginStretch(step: number): void {
    let start = this.length;
    while (this.steps[start - 1] === step) start--;
    this.earlierStarts.push(this.stretchStart);
    this.stretchStart = start;
  }

  private grow(): void {
    const capacity = this.length * 2;
    this.columns = resized(this.columns, new Uint32Array(capacity));
    this.steps = resized(this.steps, new Float64Array(capacity));
    this.values = resized(this.values, new Float64Array(capacity));
  }

  /** A counting sort by column. Within a stretch each column's steps already rise. */
  private pack(start: number, end: number): SeriesTable {
    const { columns, steps: written, values: logged } = this;
    const next = new Uint32Array(this.keys.length);
    for (let at = start; at < end; at++) next[columns[at]]++;
    const keys: string[] = [];
    const offsets = [0];
    for (let column = 0, total = 0; column < next.length; column++) {
      const points = next[column];
      if (points === 0) continue;
      next[column] = total;
      keys.push(this.keys[column]);
      offsets.push((total += points));
    }
    const steps = new Float64Array(end - start);
    const values = new Float64Array(end - start);
    for (let at = start; at < end; at++) {
      const to = next[columns[at]]++;
      steps[to] = written[at];
      values[to] = logged[at];
    }
    return { keys, offsets: Uint32Array.from(offsets), steps, values };
  }
}
