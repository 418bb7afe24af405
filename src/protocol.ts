/** Every message between the server, the extension and the webview. */
import type { Choices, Destination, PageCommand, TableFormat } from './page/controls';
import type { EditRequest } from './analyses/queries/planEdit';
import type { QUERIES } from './server/queries';
import type { Scope } from './study/study';
import type { FileEdit } from './study/editStudyFile';
import { parseStep } from './text/numbers';

export { PAGE_COMMANDS } from './page/controls';

export type QueryName = keyof typeof QUERIES;
export type QueryParams<Name extends QueryName> =
  Parameters<(typeof QUERIES)[Name]> extends [unknown, infer Params] ? Params : Record<string, never>;
export type QueryResult<Name extends QueryName> = ReturnType<(typeof QUERIES)[Name]>;

/** A query's name and parameters as one string, so that two views that ask the same share one answer. */
export type QueryKey = string;

export function queryKey<Name extends QueryName>(
  name: Name,
  params: QueryParams<Name>,
  scope?: Scope,
): QueryKey {
  return JSON.stringify([name, { ...(params as object), scope }]);
}

export type Answer<Result = unknown> =
  { state: 'ready'; result: Result } | { state: 'failed'; message: string } | { state: 'cancelled' };

/** Long work in hand. */
export interface Activity {
  label: string;
  done: number;
  total: number;
  cancellable: boolean;
}

export interface ServerSettings {
  /** Absolute paths: the workspace's folders, then any further log folders. */
  roots: string[];
  exclude: string[];
  /** Set in an untrusted workspace: nothing outside these folders is read. */
  confineTo?: string[];
  /** Where the manual's pages are, for the links on diagnostics. */
  docsUri: string;
  severities: Record<string, string>;
}

export interface NotificationsToServer {
  'oodLens/configure': ServerSettings;
  /** The whole list of queries to keep answered. */
  'oodLens/watch': { keys: QueryKey[] };
  'oodLens/cancel': Record<string, never>;
  /** Looks for logs afresh, and takes up cancelled work. */
  'oodLens/refresh': Record<string, never>;
}

/** What the server tells, as `oodLens/<kind>`. An answer is sent only when it differs from the last to that key. */
export type News =
  { kind: 'answer'; key: QueryKey; answer: Answer } | { kind: 'activity'; activity: Activity | null };

export interface ServerRequests {
  /** Answers a query once. */
  'oodLens/ask': { params: { key: QueryKey }; result: Answer };
  'oodLens/editStudyFile': { params: { text: string | null; edits: FileEdit[] }; result: string };
}

export type ServerState = 'idle' | 'running' | 'restarting' | 'failed';

/** The one choice of runs and filters that every view follows, as it was typed. */
export type Selection = Partial<
  Record<'experiment' | 'group' | 'run' | 'where' | 'runs' | 'fromStep' | 'toStep', string>
>;

/** The scope's filters as the flags would give them. A step that is no number is left out. */
function scopeOf(selection: Selection): Scope {
  const { experiment, run, group, where, runs, fromStep = '', toStep = '' } = selection;
  const list = (text?: string): string[] | undefined =>
    text
      ?.split(';')
      .map((part) => part.trim())
      .filter(Boolean);
  const steps = { fromStep: parseStep(fromStep), toStep: parseStep(toStep) };
  return { experiment, run, group, where: list(where), runs: list(runs), ...steps };
}

/** Every other query is about the chosen experiment, and under the reader's filters. */
const OF_THE_WORKSPACE: readonly QueryName[] = [
  'hasRuns',
  'views',
  'files',
  'problems',
  'runs',
  'planEdit',
  'reportRefusal',
];
const UNFILTERED: readonly QueryName[] = ['experiments', 'sets', 'grouping', 'reading', 'readingLine'];

/** The key of a query as a view or a command asks it. */
export function selectedKey<Name extends QueryName>(
  name: Name,
  params: QueryParams<Name>,
  selection: Selection,
): QueryKey {
  const { experiment, run, group } = selection;
  if (OF_THE_WORKSPACE.includes(name)) return queryKey(name, params);
  return queryKey(name, params, UNFILTERED.includes(name) ? { experiment, run, group } : scopeOf(selection));
}

/** The filters that are in force, or an empty text. */
export function describeFilters(selection: Selection): string {
  const { runs = [], where = [], fromStep, toStep } = scopeOf(selection);
  const steps = [
    fromStep !== undefined && `from step ${fromStep}`,
    toStep !== undefined && `to step ${toStep}`,
  ];
  return [...runs.map((name) => `runs named ${name}`), ...where, ...steps].filter(Boolean).join(', ');
}

/** What came of the last change to `ood-lens.yaml`. It is `unsaved` where the editor held unsaved typing. */
export interface EditOutcome {
  state: 'saved' | 'unsaved' | 'undone' | 'refused';
  file?: string;
  canUndo: boolean;
}

export type Intent =
  | { kind: 'ready' }
  | { kind: 'watch'; keys: QueryKey[] }
  | { kind: 'cancel' }
  | { kind: 'show'; destination: Destination }
  | ({ kind: 'edit' } & EditRequest)
  | { kind: 'undo' }
  | { kind: 'export-answer'; view: string; choices: Choices }
  | { kind: 'copy-table'; view: string; choices: Choices; format: TableFormat }
  | { kind: 'select'; selection: Selection }
  | { kind: 'open-file'; file: string; line?: number }
  | { kind: 'save-image'; name: string; pngBase64: string }
  | { kind: 'command'; command: PageCommand };

export type PageMessage =
  | News
  | { kind: 'server'; state: ServerState }
  /** An echo answers this page's own change. */
  | { kind: 'selection'; selection: Selection; isEcho: boolean }
  | { kind: 'edited'; outcome: EditOutcome }
  | { kind: 'show'; destination: Destination };
