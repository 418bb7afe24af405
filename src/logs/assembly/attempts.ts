import { END_OF_TRAINING, isBookkeeping } from '../../reading/guess/sameRun';
import { count, quoted } from '../../text/phrases';
import type { LogProblem } from '../format';
import { firstFrom, packSeries, unpackSeries, valueAt, type Series, type SeriesTable } from '../seriesTable';
import { isSameValue, MergedSeries } from './mergedSeries';

/** A stretch of a log in which no key's step goes back. */
export interface Attempt {
  series: SeriesTable;
  /** Its writer declared all earlier values from this step on to be void. */
  purgesFrom?: number;
  /** It holds scores that were taken after training, with no step. */
  isFinal?: boolean;
}

/** The first of some values that were logged again at the same step, and how many there were. */
export interface Revision {
  key: string;
  step: number;
  earlier: number;
  later: number;
  total: number;
}

/** `attempt` is the position of the first that caused it. */
type Note = LogProblem & { attempt: number };

/** The values that resumes cost. */
interface Loss {
  attempt: number;
  /** The step that the log went back to. */
  start: number;
  first: number;
  last: number;
  values: number;
  resumes: number;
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

const MOST_LIKELY_RESUMES = 5;

export function describeRevisions({ key, step, earlier, later, total }: Revision): LogProblem {
  const others = total > 1 ? `, as it is in ${count(total - 1, 'more such case')}` : '';
  const message = `"${key}" is logged twice at step ${step}, as ${earlier} and then ${later}. The later value is used${others}.`;
  return { message, cause: 'revision', leftOut: total };
}

function describeLoss({ attempt, start, first, last, values, resumes }: Loss): Note {
  const span = first === last ? `step ${first}` : `steps ${first} to ${last}`;
  const again = resumes > 1 ? `, and goes back ${count(resumes - 1, 'more time')}` : '';
  const advice = resumes > MOST_LIKELY_RESUMES ? ' If it holds several runs, give it a "run" column.' : '';
  const message =
    `The log goes back to step ${start}, as a resumed run does${again}. The later attempt is used, ` +
    `which drops ${count(values, 'earlier value')} at ${span}.${advice}`;
  return { attempt, message, cause: 'resume', leftOut: values };
}

/**
 * Repeating two steps, or carrying on from about the last one, is a resume. One earlier step alone may be a second
 * look at the best checkpoint, so only that step is given up.
 */
function rewindOf(column: MergedSeries, later: Series, repeated: number): Rewind | undefined {
  const from = later.steps[0];
  const resumes = repeated > 1 || (from <= column.end && 2 * (column.end - from) < later.steps[1] - from);
  if (!resumes && (from >= column.end || valueAt(column, from) === undefined)) return undefined;
  const { end, reach, resumedAt } = column;
  return { from, to: resumes ? Infinity : from, end, reach, resumedAt, fromScratch: from <= column.steps[0] };
}

/**
 * The intervals of both, if evenly spaced later steps fall between evenly spaced earlier ones, from partway through. A
 * resume does that where its checkpoint was saved between evaluations. Writers that take turns both begin at the start.
 */
function interleaving({ steps }: MergedSeries, later: Series): [earlier: number, later: number] | undefined {
  const at = firstFrom(steps, later.steps[0]);
  const paceOf = (some: ArrayLike<number>, from: number): number => {
    const pace = some[from + 1] - some[from];
    return [2, 3].every((next) => some[from + next] - some[from] === next * pace) ? pace : 0;
  };
  const [before, after] = [paceOf(steps, Math.min(at, steps.length - 2) - 2), paceOf(later.steps, 0)];
  return at > 1 && steps[at] > later.steps[0] && before && after ? [before, after] : undefined;
}

function governs(rewind: Rewind, column: MergedSeries): boolean {
  const countsFaster = column.end > rewind.end + rewind.reach;
  // A batch counter that restarts each epoch says nothing of keys that count epochs.
  const countsSlower = rewind.fromScratch && column.end + column.reach < rewind.end;
  // A table that lists one key after another shows the same resume once for each key.
  const alreadyResumed = column.resumedAt === rewind.from && rewind.resumedAt !== rewind.from;
  return !countsFaster && !countsSlower && !alreadyResumed;
}

class Merger {
  readonly columns = new Map<string, MergedSeries>();
  private readonly closingNotes: Note[] = [];
  private loss: Loss | undefined;
  private doubt: Note | undefined;
  private revised: { attempt: number; revision: Revision } | undefined;
  private endOfTraining: number | undefined;

  constructor(private readonly attempts: readonly Attempt[]) {}

  get notes(): Note[] {
    const { loss, doubt, revised } = this;
    return [
      ...(loss ? [describeLoss(loss)] : doubt ? [doubt] : []),
      ...(revised ? [{ attempt: revised.attempt, ...describeRevisions(revised.revision) }] : []),
      ...this.closingNotes,
    ];
  }

  add({ series: table, purgesFrom, isFinal }: Attempt, attempt: number): void {
    const later = unpackSeries(table);
    const end = this.endOfTraining;
    if (end !== undefined && table.stepLists.every((step) => step === end))
      return this.close(later, end, attempt);
    const lastStep = (): number =>
      [...this.columns.values()].reduce((last, { end }) => Math.max(last, end), -Infinity);
    if (isFinal) return this.close(later, lastStep(), attempt);
    if (purgesFrom !== undefined) this.abandon(() => [{ from: purgesFrom, to: Infinity }], later, attempt);
    const rewinds = this.rewindsIn(later, attempt);
    if (rewinds.length > 0)
      this.abandon((column) => rewinds.filter((rewind) => governs(rewind, column)), later, attempt);
    for (const [key, series] of later) {
      let column = this.columns.get(key);
      if (column) this.noteRevisions(key, column, series, attempt);
      else this.columns.set(key, (column = new MergedSeries()));
      column.absorb(series);
      if (END_OF_TRAINING.test(key)) this.endOfTraining = series.steps.at(-1);
    }
  }

  /**
   * Places scores that were taken after training. The trainer may have gone back to its best checkpoint, so they
   * belong to the latest step that scored the same, or else to the last. They never replace a logged value.
   */
  private close(later: ReadonlyMap<string, Series>, last: number, attempt: number): void {
    const { columns } = this;
    const scores = [...later]
      .map(([key, { values }]) => ({ key, score: values[0], logged: columns.get(key) }))
      .filter(({ key, logged }) => !logged || !isBookkeeping(key));
    const known = scores.filter(({ logged }) => logged);
    const differingAt = (step: number): typeof scores =>
      known.filter(({ score, logged }) => !isSameValue(valueAt(logged, step) ?? Infinity, score));
    const step = known[0]?.logged?.steps.findLast((each) => differingAt(each).length === 0) ?? last;
    for (const { key, score, logged = new MergedSeries() } of scores)
      if (valueAt(logged, step) === undefined) columns.set(key, logged.put(step, score));
    const lost = differingAt(step);
    if (lost.length === 0) return;
    const message =
      `After training, ${quoted(lost[0].key)} is ${lost[0].score}, which matches no checkpoint. The scores logged at ` +
      `step ${step} stand, which leaves out ${count(lost.length, 'value')}. For another test set, use another key.`;
    this.closingNotes.push({ attempt, message, cause: 'closing', leftOut: lost.length });
  }

  /** None if every repeated result is the same: that is a copy or a replay, and nothing was abandoned. */
  private rewindsIn(later: ReadonlyMap<string, Series>, attempt: number): Rewind[] {
    const rewinds = new Map<string, Rewind>();
    let differs = false;
    for (const [key, series] of later) {
      const column = this.columns.get(key);
      const overlap = column?.overlap(series);
      if (!column || !overlap) continue;
      let rewind;
      if (overlap.repeated > 0) {
        differs ||= overlap.differing.length > 0 && !isBookkeeping(key);
        rewind = rewindOf(column, series, overlap.repeated);
      } else if (this.resumesBetween(key, column, series, attempt))
        [differs, rewind] = [true, rewindOf(column, series, Infinity)];
      if (rewind) rewinds.set(Object.values(rewind).join(), rewind);
    }
    return differs ? [...rewinds.values()] : [];
  }

  /** Steps that repeat none may as well be a closer look at skipped checkpoints, unless they take the others' place. */
  private resumesBetween(key: string, column: MergedSeries, later: Series, attempt: number): boolean {
    const [before, after] = interleaving(column, later) ?? [];
    if (!before || isBookkeeping(key)) return false;
    const getsFurther = later.steps[later.steps.length - 2] > column.end;
    const goesOn = ({ series }: Attempt): boolean =>
      valueAt(unpackSeries(series).get(key), column.end + before) !== undefined;
    if (getsFurther && before === after && !this.attempts.slice(attempt + 1).some(goesOn)) return true;
    const message = `${quoted(key)} goes back from step ${column.end} to ${later.steps[0]} but repeats no step, so all its values are kept. If the run was resumed there, two attempts are mixed.`;
    if (getsFurther || before === after) this.doubt ??= { attempt, message, cause: 'possible resume' };
    return false;
  }

  private abandon(
    spansOf: (column: MergedSeries) => Pick<Rewind, 'from' | 'to'>[],
    later: ReadonlyMap<string, Series>,
    attempt: number,
  ): void {
    let [lost, start, first, last] = [0, Infinity, Infinity, -Infinity];
    for (const [key, column] of this.columns) {
      for (const { from, to } of spansOf(column)) {
        const { steps, values } = column.remove(from, to);
        if (steps.length > 0 && to > from) column.resumedAt = from;
        steps.forEach((step, at) => {
          if (Object.is(valueAt(later.get(key), step), values[at])) return;
          start = Math.min(start, later.get(key)?.steps[0] === from && at === 0 ? from : step);
          [lost, first, last] = [lost + 1, Math.min(first, step), Math.max(last, step)];
        });
      }
    }
    if (lost === 0) return;
    const loss = (this.loss ??= { attempt, start: first, first, last, values: 0, resumes: 0 });
    [loss.first, loss.last] = [Math.min(loss.first, first), Math.max(loss.last, last)];
    loss.start = Math.min(loss.start, start);
    loss.values += lost;
    loss.resumes++;
  }

  private noteRevisions(key: string, column: MergedSeries, series: Series, attempt: number): void {
    const { differing } = column.overlap(series);
    if (differing.length === 0 || isBookkeeping(key)) return;
    const [step, later] = [series.steps[differing[0]], series.values[differing[0]]];
    const earlier = valueAt(column, step) ?? NaN;
    this.revised ??= { attempt, revision: { key, step, earlier, later, total: 0 } };
    this.revised.revision.total += differing.length;
  }
}

/**
 * Merges tables in the order that they were written. Rows out of order and writers side by side lose nothing.
 * Steps logged again with other values mean a resume, as do steps that interleave and then go further: the
 * earlier attempt is dropped from there on for every key on that step scale.
 */
export function mergeAttempts(attempts: readonly Attempt[]): { series: SeriesTable; notes: Note[] } {
  if (attempts.length === 1) return { series: attempts[0].series, notes: [] };
  const merger = new Merger(attempts);
  attempts.forEach((attempt, position) => merger.add(attempt, position));
  return {
    series: packSeries(new Map([...merger.columns].filter(([, { steps }]) => steps.length > 0))),
    notes: merger.notes,
  };
}
