import { commonFolder } from '../../logs/paths';
import { testedIn, type StudyEdit, type StudyRun } from '../../study/study';
import type { FileReport } from '../../logs/run';
import { seriesOf } from '../../logs/seriesTable';
import { isStated, MEANINGS } from '../../reading/reading';
import { factsOf } from '../../study/facts/runFacts';
import { editFor, fieldsOf, globFor, readingLine, whereOf, whoDecided } from '../../study/fields';
import { asFolder } from '../../study/rules';
import { significant } from '../../text/numbers';
import { hasWords } from '../../text/search';
import type { Queries } from '../analysis';

const PREVIEW_ROWS = 8;
const PREVIEW_KEYS = 8;
const STATUS_ORDER = ['failed', 'read', 'skipped'];

/** The first runs as a plain table, with the last checkpoints of each. */
function previewOf(runs: readonly StudyRun[]): { header: string[]; rows: string[][] } {
  const shown = runs.slice(0, PREVIEW_ROWS);
  const tested = shown.flatMap(({ comparison }) => testedIn(comparison));
  const infos = [...tested.flatMap((info) => info.members ?? info), ...shown.flatMap((run) => run.keys)];
  const keys = [...new Set(infos.map(({ key }) => key))].slice(0, PREVIEW_KEYS);
  const hasSteps = shown.some((run) => factsOf(run).hasSteps);
  const rows = shown.flatMap((each) => {
    const columns = keys.map((key) => seriesOf(each.series, key));
    const all = [...(columns.find(({ steps }) => steps.length > 0)?.steps ?? [0])];
    return all.slice(-Math.floor(PREVIEW_ROWS / shown.length)).map((step) => {
      const scores = columns.map(({ steps, values }) => values[steps.indexOf(step)]);
      const cells = scores.map((score) => (score === undefined ? '' : significant(score, 5)));
      return [each.id, ...(hasSteps ? [factsOf(each).hasSteps ? String(step) : ''] : []), ...cells];
    });
  });
  return { header: [...(hasSteps ? ['Run', 'Step'] : ['Model']), ...keys], rows };
}

/** The first rows, each named by its path from the folder that holds every file, and how many there are. */
function listing<Row extends { file: string }>(
  files: readonly FileReport[],
  rows: readonly Row[],
  most?: number,
): { total: number; rows: (Row & { name: string })[] } {
  const shared = commonFolder([...files, ...rows].map(({ file }) => file));
  const named = rows.slice(0, most).map((row) => ({ ...row, name: row.file.slice(shared.length) }));
  return { total: rows.length, rows: named };
}

/** How the logs were read. */
export const READING_QUERIES = {
  readingLine: ({ study }) => readingLine(study.runs),

  reading({ study: { runs } }, { most }: { most: number }) {
    const all = fieldsOf(runs);
    const fields = all.slice(0, most).map((field) => {
      const { name, meaning, why, slot } = field;
      const meanings = MEANINGS.filter((other) => slot === undefined || other !== 'spread');
      const choices = meanings.map((other) => ({ meaning: other, edit: editFor(field, other) }));
      const reset = isStated(field) ? editFor(field) : undefined;
      return { name, where: whereOf(field), meaning, by: whoDecided(field), why, choices, reset };
    });
    return { line: readingLine(runs), total: all.length, fields, preview: previewOf(runs) };
  },

  /** Growing runs come first, then those with enough checkpoints for a curve. */
  runs({ study }, { under }: { under?: string }) {
    const rank = (run: StudyRun): number => (run.growing ? 0 : 2) + (run.checkpoints > 1 ? 0 : 1);
    return study.runs
      .filter(({ log }) => !under || log.files.some((file) => asFolder(file).startsWith(asFolder(under))))
      .sort((a, b) => rank(a) - rank(b))
      .map(({ id, log, checkpoints, comparison }) => {
        return { id, file: log.files[0], checkpoints, oodSets: comparison.ood.length };
      });
  },

  problems({ study, problems, files }, { filter, most }: { filter?: string; most?: number }) {
    const all = [...study.problems, ...problems];
    const matching = all.filter(({ file, message }) => hasWords(`${file} ${message}`, filter));
    return listing(files, matching, most);
  },

  files({ files }, { filter, most }: { filter?: string; most?: number }) {
    const matching = files
      .filter(({ file, status, detail }) => hasWords(`${file} ${status} ${detail}`, filter))
      .sort((a, b) => STATUS_ORDER.indexOf(a.status) - STATUS_ORDER.indexOf(b.status));
    const mendFor = ({ suggestion: statement }: FileReport): StudyEdit | undefined => {
      const alike = files.filter(({ suggestion }) => statement && suggestion?.column === statement.column);
      return statement && { kind: 'read', files: globFor(alike.map(({ file }) => file)), statement };
    };
    const { rows, total } = listing(files, matching, most);
    return {
      total,
      rows: rows.map((row) => ({ ...row, runIds: row.runIds.slice(0, 3), mend: mendFor(row) })),
    };
  },
} satisfies Queries;
