import type { Direction, Problem, Role, Run, Scalar, SetFacts } from '../logs/run';
import type { StudyFileContent } from './file/content';

/** A logged key, resolved. */
export interface KeyInfo {
  key: string;
  set: string;
  metric: string;
  role: Role;
  direction: Direction;
  /** Who decided the role: the name, the log itself, `ood-lens.yaml`, or a flag. */
  source: 'guess' | 'log' | 'file' | 'flag';
  /** Why it has this role, in a few words for a hover. */
  reason: string;
  /** It is OOD only because its unfamiliar name differs from the in-domain set's, and may be no set at all. */
  isUnsure?: true;
}

/** The keys that analyses use: one for each set, on like metrics. Runs with the same roles share the object. */
export interface Comparison {
  /** The metric chosen, and the others that the user could switch to. */
  metric: string | null;
  otherMetrics: readonly string[];
  /** Several are averaged. Empty when there is none, or while the user has yet to choose. */
  inDomain: readonly KeyInfo[];
  /** The likeliest keys first, when the in-domain set is ambiguous and the user must be asked. */
  inDomainCandidates: readonly KeyInfo[];
  /** Empty for an ordinary train-and-validate run, which claims nothing about OOD. */
  ood: readonly KeyInfo[];
  /** Scores on the training data, on the same metric. */
  train: readonly KeyInfo[];
}

export interface SavedClaim {
  /** Each names a run or a group. */
  better: string;
  than: string;
  /** A key, or a set's name. */
  on: string;
}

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

export interface AnalysisSettings {
  regressor: 'gam' | 'linear' | 'ridge';
  /** The penalty of the GAM or of ridge; "gcv" picks it from the data. Absent means the regressor's default. */
  lambda?: number | 'gcv';
  method: 'pearson' | 'spearman' | 'kendall';
  /** Absent means that each run's length decides. */
  across?: 'checkpoints' | 'models';
  groupBy: readonly string[];
  perRun: boolean;
}

/** A run with its roles. It is the same object in the next study unless its data or its settings changed. */
export interface StudyRun {
  run: Run;
  /** The run's own, plus numeric columns that prove to be hyperparameters (`seed`, `lr`, `hp.depth`). */
  hparams: ReadonlyMap<string, Scalar>;
  keys: readonly KeyInfo[];
  comparison: Comparison;
  /** By set name, from the log and the study file. */
  sets: ReadonlyMap<string, SetFacts>;
  /** Steps at which a test set was scored; for a run with none, steps at which anything was logged. */
  checkpoints: number;
  /** The parameter count, from hyperparameters or a name such as "pythia-410m". */
  size: number | null;
  /** Written to in the last few minutes, and not known to have finished. */
  growing: boolean;
  settings: AnalysisSettings;
  studyFile: StudyFile | null;
}

/** Runs that differ only by seed, or as the settings say. The same object in the next study if its runs are. */
export interface Group {
  /** Unique and short. */
  name: string;
  runs: readonly StudyRun[];
  /** The values that all its runs share. */
  hparams: ReadonlyMap<string, Scalar>;
}

export interface Study {
  runs: readonly StudyRun[];
  groups: readonly Group[];
  studyFiles: readonly StudyFile[];
  /** Faults in study files, and choices that match no key. */
  problems: readonly Problem[];
}

/** Command-line flags. They override the study file. Keys may be globs. */
export interface StudyOverrides extends Partial<AnalysisSettings> {
  inDomain?: readonly string[];
  ood?: readonly string[];
  metric?: string;
  measures?: readonly string[];
  hparams?: readonly string[];
}

/** A choice made in the editor, to be written into `ood-lens.yaml`. */
export type StudyEdit =
  /** A null role goes back to the guess. `runs` limits the choice to those ids, logs, or folders with a last slash. */
  | { kind: 'role'; keys: string[]; role: Role | null; runs?: string[] }
  /** Makes these the only in-domain keys; a former one from another domain becomes OOD. */
  | { kind: 'in-domain'; keys: string[]; runs?: string[] }
  | { kind: 'describe'; key: string; set?: string; metric?: string; direction?: Direction }
  | { kind: 'metric'; metric: string }
  | { kind: 'settings'; settings: Partial<AnalysisSettings> }
  | { kind: 'add-claim'; claim: SavedClaim }
  | { kind: 'remove-claim'; claim: SavedClaim };
