import { type IdParts } from '../logs/names';
import type { Direction, Problem, Role, Scalar, SetFacts } from '../logs/run';
import { type LogFacts } from '../logs/run';
import { type SeriesTable } from '../logs/seriesTable';
import type { MetricFacts } from '../reading/keys/metrics';
import type { SetName } from '../reading/keys/setNames';
import type { SpreadKey } from '../reading/keys/spreads';
import type { Suggestion } from '../reading/reading';
import type { StudyFileContent } from './file/content';

export interface SavedClaim {
  /** Each names a run or a group. */
  better: string;
  than: string;
  /** A key, or a set's name. */
  on: string;
  /** The checkpoint that stands for a run: "last", "end", "best" or a step. */
  at?: string;
}

export interface AnalysisSettings {
  regressor: 'gam' | 'linear' | 'ridge';
  /** The penalty of the GAM or of ridge; "gcv" picks it from the data. Absent means the regressor's default. */
  lambda?: number | 'gcv';
  method: 'pearson' | 'spearman' | 'kendall';
  /** The carry-over chance from which one set speaks for another, as a fraction. Absent means 0.8. */
  bar?: number;
  /** Absent means that each run's length decides. */
  across?: 'checkpoints' | 'models';
  groupBy: readonly string[];
  perRun: boolean;
  /** Runs that are given one name are one experiment, whatever their shapes. */
  experiment?: string;
}

/**
 * What is taken out of the OOD scores before they are compared.
 * - in-domain: the in-domain score.
 * - level: the general level, which is the mean of the other sets and never holds the pair itself.
 * - step: the training step.
 */
export type ControlKind = 'in-domain' | 'level' | 'step';

/** A logged key, resolved. */
export interface KeyInfo extends MetricFacts {
  key: string;
  set: string;
  metric: string;
  role: Role;
  direction: Direction;
  /** Nothing shows which way is better. `direction` then only orients it, and no answer may call a score better. */
  isUndirected: boolean;
  /** What showed the direction, where the metric's name did not: "training lowers the scores". */
  directionGround?: string;
  /** Nothing but its likeness to other columns shows that it is a score. */
  isAssumed?: true;
  /** It is a generalization measure, by its name or its role. Norms that are logged for each layer are none. */
  isMeasure?: true;
  /** What it was taken for, where it may as well be a test set: "scores on one class". */
  leftOutAs?: string;
  /** The run's own key, where this is the one under which other runs log the same score. */
  loggedAs?: KeyInfo;
  spread?: SpreadKey;
  /** The role that a word in its name gives it, as `ood` does. */
  marker: SetName['marker'];
  /** It names no metric. */
  isBare: boolean;
  /** Who decided the role: the name, the log itself, `ood-lens.yaml`, or a flag. */
  source: 'guess' | 'log' | 'file' | 'flag';
  /** Why it has this role, in a few words for a hover. */
  reason: string;
  /** It is OOD only because its unfamiliar name differs from the in-domain set's, and may be no set at all. */
  isUnsure?: true;
  /** Only its metric speaks for it, as for `foo_acc`, so answers say that it is taken for a set. */
  isUnknown?: true;
  /** The families that its set is a part of, the widest first: "mmlu", then "mmlu_stem". */
  families?: readonly string[];
  /** Sets that share this are near-copies, such as the variants of ImageNet-V2, and count once as evidence. */
  copyOf?: string;
  /** On a family that is folded into one set: the logged keys that it stands for. */
  members?: readonly KeyInfo[];
  /** The family's score was not logged, so `key` names no series: it is the mean of `members`, where all have a value. */
  isAveraged?: true;
}

export interface ControlledFor {
  /** Across models there is no step, so "step" then means the general level. */
  kind: ControlKind;
  /** It is the likeliest choice, which neither the user, the log nor a plain name settled. Every answer says so. */
  isAssumed: boolean;
}

/** The keys that analyses use: one for each set, on like metrics. Runs with the same roles share the object. */
export interface Comparison {
  /** The metric chosen, and the others that the user could switch to. */
  metric: string | null;
  kind: string | null;
  otherMetrics: readonly string[];
  control: ControlledFor;
  /** Several are averaged. Empty when no set is in-domain. */
  inDomain: readonly KeyInfo[];
  /** The likeliest keys first, when no set is in-domain and the user may know better. */
  inDomainCandidates: readonly KeyInfo[];
  /** Empty for an ordinary train-and-validate run, which claims nothing about OOD. A folded family is one entry. */
  ood: readonly KeyInfo[];
  /** The OOD sets that are left out, because they are not scored on the metric. */
  withoutMetric: readonly string[];
  /** The keys that would be compared, but for a guess that they are no test sets. */
  leftOut: readonly KeyInfo[];
  /** The columns of a table with no OOD set that may be scores. They are shown as read, with a question. */
  unread: readonly KeyInfo[];
  /** How many OOD sets there are, when they are too many to compare. `ood` is then empty. */
  tooManySets?: number;
  /** Scores on the training data, on the same metric. */
  train: readonly KeyInfo[];
}

export const isTested = ({ role }: { role?: string | null }): boolean =>
  role === 'in-domain' || role === 'ood';

/** The keys of the test sets that are compared, in-domain first. */
export const testedIn = ({ inDomain, ood }: Comparison): KeyInfo[] => [...inDomain, ...ood];

export interface StudyText {
  path: string;
  text: string;
  /** It lies above the folders that were read, so it may speak of runs that are not here. */
  isAbove?: boolean;
}

/** One `ood-lens.yaml`, checked. It governs the runs at or below its folder, unless a nearer one does. */
export interface StudyFile extends StudyText {
  claims: readonly SavedClaim[];
  /** Its valid entries. */
  content: StudyFileContent;
}

/**
 * A run or a table's row, with its roles. It is the same object in the next study unless its data or its settings
 * changed.
 */
export interface StudyRun {
  /** Only a label. What it says is in `idParts`. */
  id: string;
  idParts: IdParts;
  log: LogFacts;
  /** A row's values stay in its table's columns, where `ScoreTable` reads them. */
  inTable?: SeriesTable;
  row?: number;
  /** For a row this is a copy, made when first read. */
  series: SeriesTable;
  /** The run's own, plus numeric columns that prove to be hyperparameters (`seed`, `lr`, `hp.depth`). */
  hparams: ReadonlyMap<string, Scalar>;
  keys: readonly KeyInfo[];
  comparison: Comparison;
  /** By set name, from what is known of the benchmark, the log and the study file. */
  sets: ReadonlyMap<string, SetFacts>;
  /** Steps at which a test set was scored; for a run with none, steps at which anything was logged. */
  checkpoints: number;
  /** The parameter count, from hyperparameters or a name such as "pythia-410m". */
  size: number | null;
  /** In training: lately written to, and no table's row, fresh copy or finished run. */
  growing: boolean;
  settings: AnalysisSettings;
  studyFile: StudyFile | null;
}

/** Runs that belong together: in `Study.groups`, those that differ only by seed. The same object while its runs are. */
export interface Group {
  /** Unique and short. */
  name: string;
  runs: readonly StudyRun[];
}

export interface Study {
  runs: readonly StudyRun[];
  groups: readonly Group[];
  studyFiles: readonly StudyFile[];
  /** Faults in study files, and choices that match no key. */
  problems: readonly Problem[];
  /** How many runs filters left out. */
  filteredOut?: number;
  /** The id of the run that was written last, of those that were seen in training. Only the whole study has it. */
  lastTrained?: string;
  /** For one experiment of a study: its name, and that study. */
  experiment?: string;
  whole?: Study;
  /** It was taken only for want of a choice among many like it, so its table gets no verdict. */
  isUnchosen?: boolean;
}

/** The part of the logs that is analysed. A run must pass them all. */
export interface Filters {
  /** Conditions such as `optimizer=sgd` or `train/loss<0.1`. */
  where?: readonly string[];
  /** Globs over run ids; any one may match. */
  runs?: readonly string[];
  /** Both ends are included. */
  fromStep?: number;
  toStep?: number;
}

/** The one selection that every view follows. */
export interface Scope extends Filters {
  experiment?: string;
  /** A chosen run or group brings its experiment with it. */
  run?: string;
  group?: string;
}

/** Command-line flags. They override the study file. Keys may be globs. */
export interface StudyOverrides extends Partial<AnalysisSettings> {
  inDomain?: readonly string[];
  ood?: readonly string[];
  control?: ControlKind;
  /** Families whose parts are compared one by one. */
  open?: readonly string[];
  metric?: string;
  direction?: Direction;
  measures?: readonly string[];
  hparams?: readonly string[];
  /** Each replaces the study file's filter of the same kind. With a bad one, building throws `Refusal`. */
  filters?: Filters;
}

/** A choice made in the editor, to be written into `ood-lens.yaml`. */
export type StudyEdit =
  /** A null role goes back to the guess. `runs` limits the choice to those ids, logs, or folders with a last slash. */
  | { kind: 'role'; keys: string[]; role: Role | null; runs?: string[] }
  /** Makes these the only in-domain keys; a former one from another domain becomes OOD. */
  | { kind: 'in-domain'; keys: string[]; runs?: string[] }
  | { kind: 'control'; control: ControlKind; runs?: string[] }
  /** Compares a family's parts one by one. */
  | { kind: 'open'; set: string }
  | { kind: 'direction'; direction: Direction }
  /** Says what a field of some files means, in place of `replaces`. `files` is a glob, absolute until it is planned. */
  | { kind: 'read'; files: string; statement?: Suggestion; replaces?: Suggestion }
  /** A null direction goes back to the guess. */
  | { kind: 'describe'; key: string; direction: Direction | null; runs?: string[] }
  | { kind: 'metric'; metric: string; runs?: string[] }
  | { kind: 'severity'; code: string; severity: 'error' | 'warning' | 'info' | 'off' }
  | { kind: 'settings'; settings: Partial<AnalysisSettings> }
  | { kind: 'add-claim' | 'remove-claim'; claim: SavedClaim };
