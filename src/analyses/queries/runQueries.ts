import type { FileReport, Problem } from '../../logs/run';
import { asFolder } from '../../study/rules';
import type { StudyRun } from '../../study/study';
import { LONGEST_LIST, matchesFilter, type QueryContext } from './context';

export interface RunRow {
  id: string;
  format: string;
  file: string;
  checkpoints: number;
  oodSets: number;
  growing: boolean;
}

export interface Listing<Row> {
  /** How many match the filter, of which only the first are in `rows`. */
  total: number;
  rows: Row[];
}

function listing<Item, Row>(items: readonly Item[], toRow: (item: Item) => Row): Listing<Row> {
  return { total: items.length, rows: items.slice(0, LONGEST_LIST).map(toRow) };
}

function searchText({ run, hparams }: StudyRun): string {
  return [run.id, ...[...hparams].map(([name, value]) => `${name}=${value}`)].join(' ');
}

/** Growing runs come first, then those with enough checkpoints for a curve. */
export function runs(
  { study }: QueryContext,
  { filter, under }: { filter?: string; under?: string },
): Listing<RunRow> {
  const rank = (run: StudyRun): number => (run.growing ? 0 : 2) + (run.checkpoints > 1 ? 0 : 1);
  const matching = study.runs
    .filter((run) => !filter || matchesFilter(searchText(run), filter))
    .filter(({ run }) => !under || run.files.some((file) => asFolder(file).startsWith(asFolder(under))))
    .sort((first, second) => rank(first) - rank(second));
  return listing(matching, ({ run, checkpoints, comparison, growing }) => ({
    id: run.id,
    format: run.format,
    file: run.files[0],
    checkpoints,
    oodSets: comparison.ood.length,
    growing,
  }));
}

export function runHome(
  { study }: QueryContext,
  { run: id }: { run?: string },
): { folder: string; studyFile: string | null } | null {
  const found = study.runs.find(({ run }) => run.id === id) ?? study.runs.at(0);
  return found ? { folder: found.run.folder, studyFile: found.studyFile?.path ?? null } : null;
}

export function problems(context: QueryContext): Listing<Problem> {
  return listing([...context.study.problems, ...context.problems], (problem) => problem);
}

export function files(context: QueryContext, { filter }: { filter?: string }): Listing<FileReport> {
  const order = ['failed', 'read', 'skipped'];
  const matching = context.files
    .filter(({ file, status, detail }) => !filter || matchesFilter(`${file} ${status} ${detail}`, filter))
    .sort((first, second) => order.indexOf(first.status) - order.indexOf(second.status));
  return listing(matching, (report) => ({ ...report, runIds: report.runIds.slice(0, 3) }));
}
