import type { BenchmarkEntry } from '../../benchmarks/catalogue';
import type { Direction, KeyHint, Role, SetFacts } from '../../logs/run';
import type { MeasureFamily } from '../../reading/keys/measures';
import type { Statement } from '../../reading/reading';
import type { AnalysisSettings, ControlKind, SavedClaim } from '../study';

/** One name or glob, or a list of them. */
export type Names = string | readonly string[];

export interface KeyChoice extends Pick<KeyHint, 'set' | 'metric' | 'direction'> {
  /** "guess" exempts the key from the lists. */
  role?: Role | 'guess';
}

/** What can be said of all runs, or of some. */
export interface StudyChoices {
  'in-domain'?: Names;
  ood?: Names;
  ignore?: Names;
  control?: ControlKind;
  open?: Names;
  metric?: string;
  /** For the scores whose metric does not say. */
  direction?: Direction;
  keys?: Record<string, KeyChoice>;
  patterns?: Names;
  aliases?: Record<string, string>;
  sets?: Record<string, Pick<SetFacts, 'size' | 'classes' | 'chance' | 'majority' | 'kind' | 'group'>>;
  hparams?: Names;
  analysis?: Partial<Omit<AnalysisSettings, 'groupBy' | 'perRun'>> & {
    'group-by'?: Names;
    'per-run'?: boolean;
  };
}

/** What the logs don't say about some runs. Of several entries that match a run, the later wins. */
export interface DomainEntry {
  match: Names;
  /** Several names mean that the run was trained on all of them. */
  'trained-on'?: Names;
  baseline?: 'zero-shot' | 'partial-input' | 'none';
  /** Runs with the same model share a matrix. */
  model?: string;
  'pretraining-steps'?: number;
}

export interface MeasureChoice {
  family?: MeasureFamily;
  /** The test set whose labels it was computed with, or false for none. It overrides a guess from the name. */
  'uses-labels'?: string | false;
}

/** The `measures` section. */
export interface MeasuresSection {
  /** By key or glob. A key named here is a measure. */
  keys?: Record<string, MeasureChoice>;
  /** Logged gaps, in place of derived ones. */
  targets?: Names;
  /** Conditions that a model must meet, such as "train/loss<0.1". */
  where?: Names;
  'test-size'?: number;
  'loss-threshold'?: number;
  'keep-unconverged'?: boolean;
}

/** What the fields of some files mean. Without `files`, it holds for all. */
export interface ReadingEntry extends Partial<Record<'files' | 'path' | 'key' | 'line', Names>> {
  /** A meaning, or a template for the column's cells. */
  columns?: Record<string, string>;
}

/**
 * The valid parts of an `ood-lens.yaml`. To add a section, describe it in media/ood-lens.schema.json and declare
 * it here: checking, line numbers and `StudyFile.content` then follow.
 */
export interface StudyFileContent extends StudyChoices {
  version?: 1;
  benchmarks?: Record<string, BenchmarkEntry>;
  runs?: readonly (StudyChoices & { match: Names })[];
  filters?: { where?: Names; runs?: Names; 'from-step'?: number; 'to-step'?: number };
  claims?: readonly SavedClaim[];
  reading?: readonly ReadingEntry[];
  measures?: MeasuresSection;
  domains?: { runs?: readonly DomainEntry[] };
  /** A severity for each code, for the configs at or below its folder. */
  diagnostics?: Readonly<Record<string, 'error' | 'warning' | 'info' | 'off'>>;
  /** The key, or the set, whose best score decided which checkpoint was kept. */
  selection?: { 'picked-by'?: string };
}

export const STUDY_FILE_VERSION = 1;

export function asList(names: Names | undefined): readonly string[] {
  return typeof names === 'string' ? [names] : (names ?? []);
}

/** Of an entry's templates for one place, the first that fits holds. */
export function statementsIn(entry: ReadingEntry, by: 'flag' | 'file'): Statement[] {
  const statements: Statement[] = [];
  for (const [column, text] of Object.entries(entry.columns ?? {}))
    statements.push({ place: 'column', column, text, by });
  for (const place of ['path', 'key', 'line'] as const)
    for (const text of asList(entry[place]).toReversed()) statements.push({ place, text, by });
  return statements;
}
