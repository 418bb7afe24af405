import type { KeyHint } from '../../logs/run';
import type { Cell } from '../../logs/sheet/sheet';
import { describesRun, type Decision, type Meaning } from '../reading';

/** A column's meaning, with all else that `apply` needs to know of it. */
export interface ColumnDecision extends Decision {
  /** Its position in the sheet. */
  at: number;
  /** Its name in keys or among hyperparameters, where that is not its own. A set's is put before its number. */
  as?: string;
  hint?: KeyHint;
  /** For a set whose cells are not its names, as true and false are not: each cell with its name. */
  cells?: readonly (readonly [Cell, string])[];
  /** A model's name takes it where it has to. `always` spells it out even where all runs share it. */
  names?: 'always' | 'if-needed';
  /** A setting whose numbers are logged under its name, as a learning rate's are, and are no hyperparameter. */
  isLogged?: boolean;
  /** Runs of one name in different files stay apart if they differ in it. */
  isKnownSetting?: boolean;
  /** It counts progress beside the step, as the epoch does. */
  isCounter?: boolean;
}

/** A sheet's decisions, sorted by what they do. Columns are given by position, the one that comes first in a name first. */
export class Layout {
  readonly columns: ColumnDecision[] = [];
  /** Undefined in a table of models. */
  readonly step?: number;
  /** Columns that hold the step under another name, in rows of their own. */
  readonly otherSteps: number[];
  readonly sets: number[];
  readonly metric?: number;
  readonly examples: number[];
  readonly identity: number[];
  readonly counters: number[];
  /** Whether a row holds only some of its run's keys. */
  readonly isLong: boolean;
  /** Each row is then a model of its own. */
  readonly listsModels: boolean;

  /** `hasOneStep` holds for final results that state their epoch. */
  constructor(
    readonly decisions: readonly ColumnDecision[],
    readonly hasOneStep = false,
  ) {
    for (const decision of decisions) this.columns[decision.at] = decision;
    [this.step, ...this.otherSteps] = this.meaning('step');
    this.sets = this.meaning('set');
    this.metric = this.meaning('metric').at(0);
    this.examples = this.meaning('example');
    this.identity = this.where(({ tellsRuns }) => tellsRuns);
    this.counters = this.where(({ isCounter }) => isCounter);
    this.isLong = this.metric !== undefined || this.sets.length > 0;
    this.listsModels = this.step === undefined && !this.isLong && this.examples.length === 0;
  }

  where(test: (decision: ColumnDecision) => unknown): number[] {
    return this.decisions.filter(test).map(({ at }) => at);
  }

  meaning(...meanings: Meaning[]): number[] {
    return this.where(({ meaning }) => meanings.includes(meaning));
  }

  /** Whether the column's numbers go into series. */
  holdsValues(column: number): boolean {
    const { meaning, isLogged = false } = this.columns[column] ?? {};
    return meaning === 'score' || meaning === 'spread' || isLogged;
  }

  /** Whether the column is a hyperparameter of each run in which it is constant. */
  isLabel(column: number): boolean {
    const { meaning, isLogged } = this.columns[column] ?? {};
    return !isLogged && describesRun(meaning);
  }

  /** With some columns decided anew. They come last. */
  revised(...changes: (Partial<ColumnDecision> & { at: number; meaning: Meaning })[]): Layout {
    const kept = this.decisions.filter(({ at }) => changes.every((change) => change.at !== at));
    const changed = changes.map((change) => ({
      ...this.columns[change.at],
      ...change,
      text: change.meaning,
    }));
    return new Layout([...kept, ...changed], this.hasOneStep);
  }
}
