import type { Reading, Suggestion } from '../reading/reading';
import type { ExampleSet } from './examples';
import { type IdParts } from './names';
import type { SeriesTable } from './seriesTable';

export type Scalar = string | number | boolean;
export type Role = 'train' | 'in-domain' | 'ood' | 'baseline' | 'measure' | 'ignored';
export type Direction = 'higher' | 'lower';

/** What a log itself states about a key. It overrides a guess from the name. */
export interface KeyHint {
  set?: string;
  metric?: string;
  role?: Role;
  direction?: Direction;
  /** The user or the format says that it is a score, whatever its name. */
  isScore?: true;
}

/** What is known of a test set. */
export interface SetFacts {
  role?: Role;
  size?: number;
  classes?: number;
  /** The score of a random guess, as a fraction. */
  chance?: number;
  /** The share of the commonest class. */
  majority?: number;
  /** The set whose own examples this one was made from, as by a corruption. */
  madeFrom?: string;
  /** The kind of shift, such as "corruption". */
  kind?: string;
  /** The set that is an average over this one and others, as "mmlu_stem" is for "mmlu_anatomy". */
  group?: string;
  /** The known benchmark that it is, or is a part of. */
  benchmark?: string;
  /** `size` is the benchmark's, and nothing shows that the run scored all of it. */
  isUsualSize?: true;
}

export interface RunHints {
  keys?: ReadonlyMap<string, KeyHint>;
  sets?: ReadonlyMap<string, SetFacts>;
  /** Measures that the probe could not compute, with its reasons. */
  skippedMeasures?: ReadonlyMap<string, string>;
  /** Whether training has ended, where the log says. */
  finished?: boolean;
  /** Each set has a training of its own, as each task of an agent has, and they may end at different steps. */
  isTrainedPerSet?: boolean;
  /** The checkpoint that the trainer marked as its best, and the score that made it so. */
  best?: { step: number; value: number };
}

/** A file or folder of weights, with the numbers in its name. */
export interface SavedCheckpoint {
  path: string;
  step?: number;
  epoch?: number;
  /** A number that may be either, as in `checkpoint7.pth`. */
  count?: number;
}

/** All that is known of a log but its values. The rows of a table share it. */
export interface LogFacts {
  format: string;
  /** Absolute paths of the logs that were read, the main one first. */
  files: readonly string[];
  /** The absolute path of the run's folder. */
  folder: string;
  /** Nested values are flattened with dots; lists are JSON text. A table's are those that all its rows share. */
  hparams: ReadonlyMap<string, Scalar>;
  /** What the steps count, as logged ("step", "epoch"). Null for a table's row, whose only step is 0. */
  stepName: string | null;
  hints: RunHints;
  /** How its main file was read. Like files share the array. A format with no table has none. */
  reading?: Reading;
  /** Its results example by example, on every set and at every step that has them. */
  examples?: readonly ExampleSet[];
  /** Its checkpoints on disk. */
  saved?: readonly SavedCheckpoint[];
  /** When its newest log was last written, in milliseconds since 1970. */
  modifiedAt: number;
}

/** One training run, or a file's only model. Never changed in place: new data makes a new object. */
export interface Run extends LogFacts {
  /** Unique and stable: a short path with forward slashes, and the run's own name if its file holds several. */
  id: string;
  idParts: IdParts;
  series: SeriesTable;
}

export interface Problem {
  /** Absolute path. */
  file: string;
  /** A whole sentence that names the place and the cause. */
  message: string;
  /** Counts from 1. */
  line?: number;
  /** In a study file: the name at fault, what was surely meant in its place, and whether it should name a key or metric. */
  misnomer?: { path: readonly (string | number)[]; name: string; meant?: string; isOfKey?: boolean };
  /** How many values it cost, where they can be counted. */
  leftOut?: number;
}

/** How one file was read, or why it was skipped. */
export interface FileReport {
  file: string;
  status: 'read' | 'skipped' | 'failed';
  detail: string;
  runIds: readonly string[];
  /** The statement that would have a skipped file read. */
  suggestion?: Suggestion;
  /** How many of its values were left out, for the reasons in `detail` and in its problems. */
  leftOut?: number;
}
