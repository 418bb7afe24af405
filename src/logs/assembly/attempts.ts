import { count } from '../../text/phrases';
import { firstFrom, packSeries, seriesAt, type Series, type SeriesTable } from '../seriesTable';
import { isBookkeeping } from './bookkeeping';
import { Column } from './column';

/** The first of some values that were logged again at the same step, and how many there were. */
export interface Revision {
  key: string;
  step: number;
  earlier: number;
  later: number;
  total: number;
}

interface MergedAttempts {
  series: SeriesTable;
  /** `attempt` is the position of the table that caused the note. */
  notes: { attempt: number; message: string }[];
}

/** A key that logged some of its steps again, which marks those steps as abandoned for its whole scale. */
interface Rewind {
  from: number;
  to: number;
  end: number;
  reach: number;
  fromScratch: boolean;
  resumedAt: number | undefined;
}

const MOST_RESUME_NOTES = 5;

export function describeRevisions({ key, step, earlier, later, total }: Revision): string {
  const others = total > 1 ? `, as it is in ${count(total - 1, 'more such case')}` : '';
  return `"${key}" is logged twice at step ${step}, as ${earlier} and then ${later}. The later value is used${others}.`;
}

/**
 * Repeating two steps, or carrying on from the last one, is a resume. One earlier step alone may be a second
 * look at the best checkpoint, so only that step is given up.
 */
function rewindOf(column: Column, later: Series, repeated: number): Rewind | undefined {
  const from = later.steps[0];
  const resumes = repeated > 1 || (from === column.end && later.steps.length > 1);
  if (!resumes && (from >= column.end || column.valueAt(from) === undefined)) return undefined;
  const { end, reach, resumedAt } = column;
  return { from, to: resumes ? Infinity : from, end, reach, resumedAt, fromScratch: from <= column.steps[0] };
}

function governs(rewind: Rewind, column: Column): boolean {
  const countsFaster = column.end > rewind.end + rewind.reach;
  // A batch counter that restarts each epoch says nothing of keys that count epochs.
  const countsSlower = rewind.fromScratch && column.end + column.reach < rewind.end;
  // A table that lists one key after another shows the same resume once for each key.
  const alreadyResumed = column.resumedAt === rewind.from && rewind.resumedAt !== rewind.from;
  return !countsFaster && !countsSlower && !alreadyResumed;
}

function reproduces(later: Series | undefined, step: number, value: number): boolean {
  const at = later ? firstFrom(later.steps, step) : 0;
  return later?.steps[at] === step && Object.is(later.values[at], value);
}

class Merger {
  readonly columns = new Map<string, Column>();
  readonly notes: MergedAttempts['notes'] = [];
  revised: { attempt: number; revision: Revision } | undefined;

  add(table: SeriesTable, attempt: number): void {
    const later = new Map<string, Series>();
    table.keys.forEach((key, position) => {
      const series = seriesAt(table, position);
      if (series.steps.length > 0) later.set(key, series);
    });
    const rewinds = this.rewindsIn(later);
    if (rewinds.length > 0) this.abandon(rewinds, later, attempt);
    for (const [key, series] of later) {
      let column = this.columns.get(key);
      if (column) this.noteRevisions(key, column, series, attempt);
      else this.columns.set(key, (column = new Column()));
      column.absorb(series);
    }
  }

  /** None if every repeated result is the same: that is a copy or a replay, and nothing was abandoned. */
  private rewindsIn(later: ReadonlyMap<string, Series>): Rewind[] {
    const rewinds = new Map<string, Rewind>();
    let differs = false;
    for (const [key, series] of later) {
      const column = this.columns.get(key);
      const overlap = column?.overlap(series);
      if (!column || !overlap?.repeated) continue;
      differs ||= overlap.differing.length > 0 && !isBookkeeping(key);
      const rewind = rewindOf(column, series, overlap.repeated);
      if (rewind) rewinds.set(Object.values(rewind).join(), rewind);
    }
    return differs ? [...rewinds.values()] : [];
  }

  private abandon(rewinds: Rewind[], later: ReadonlyMap<string, Series>, attempt: number): void {
    let [lost, first, last] = [0, Infinity, -Infinity];
    for (const [key, column] of this.columns) {
      for (const { from, to } of rewinds.filter((rewind) => governs(rewind, column))) {
        const { steps, values } = column.remove(from, to);
        if (steps.length > 0 && to > from) column.resumedAt = from;
        steps.forEach((step, at) => {
          if (reproduces(later.get(key), step, values[at])) return;
          [lost, first, last] = [lost + 1, Math.min(first, step), Math.max(last, step)];
        });
      }
    }
    if (lost === 0) return;
    const span = first === last ? `step ${first}` : `steps ${first} to ${last}`;
    const message =
      `The log goes back to step ${first}, as a resumed run does. The later attempt is used, ` +
      `which drops ${count(lost, 'earlier value')} at ${span}.`;
    this.notes.push({ attempt, message });
  }

  private noteRevisions(key: string, column: Column, series: Series, attempt: number): void {
    const { differing } = column.overlap(series);
    if (differing.length === 0 || isBookkeeping(key)) return;
    const [step, later] = [series.steps[differing[0]], series.values[differing[0]]];
    const earlier = column.valueAt(step) ?? NaN;
    this.revised ??= { attempt, revision: { key, step, earlier, later, total: 0 } };
    this.revised.revision.total += differing.length;
  }
}

/**
 * Merges tables in the order that they were written. Points at new steps are always kept, so rows out of
 * order and writers side by side lose nothing. Steps logged again with other values mean a resume: the
 * earlier attempt is dropped from there on for every key on that step scale.
 */
export function mergeAttempts(tables: readonly SeriesTable[]): MergedAttempts {
  if (tables.length === 1) return { series: tables[0], notes: [] };
  const merger = new Merger();
  tables.forEach((table, attempt) => merger.add(table, attempt));
  const notes = merger.notes.slice(0, MOST_RESUME_NOTES);
  const untold = merger.notes.slice(MOST_RESUME_NOTES);
  if (untold.length > 0) {
    const message = `The log goes back ${count(untold.length, 'more time')}. If it holds several runs, give it a "run" column.`;
    notes.push({ attempt: untold[0].attempt, message });
  }
  const { revised } = merger;
  if (revised) notes.push({ attempt: revised.attempt, message: describeRevisions(revised.revision) });
  return {
    series: packSeries(new Map([...merger.columns].filter(([, { steps }]) => steps.length > 0))),
    notes,
  };
}
