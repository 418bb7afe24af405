import type { Queries } from '../analyses/analysis';
import { type PageChoices, requestFor } from '../analyses/pageQueries';
import type { TableFormat } from '../page/controls';
import { sheetCsv } from '../render/csv';
import { tableHtml } from '../render/html';
import { tableLatex } from '../render/latexTable';
import { tableMarkdown } from '../render/markdown';
import { buildReport, type ReportChoices } from './buildReport';
import { oneAnswer } from './oneAnswer';
import { reportFiles, whyNotReplace } from './reportFiles';

export const REPORT_QUERIES = {
  reportFiles({ study, problems, task }, asked: ReportChoices & { name: string }) {
    const whole = { ...study, problems: [...problems, ...study.problems] };
    return reportFiles(asked.name, () => buildReport(whole, task, asked));
  },

  /** The answer that a page shows with these choices. */
  answerFiles: (context, asked: PageChoices & { name: string }) =>
    reportFiles(asked.name, () => oneAnswer(...requestFor(context, asked))),

  /** The table alone, for the clipboard. */
  tableText(context, asked: PageChoices & { format: TableFormat }) {
    const [{ blocks, sheet }] = oneAnswer(...requestFor(context, asked)).sections;
    const table = blocks.find((block) => block.kind === 'table');
    if (!table || !sheet) throw new Error('This page has no table to copy.');
    if (asked.format === 'csv') return sheetCsv(sheet());
    return `${{ tex: tableLatex, md: tableMarkdown, html: tableHtml }[asked.format](table, 1)}\n`;
  },

  reportRefusal({ files }, { path, text }: { path: string; text: string }) {
    const isLog = files.some(({ file, status }) => file === path && (status !== 'skipped' || text === ''));
    return whyNotReplace(path, text, isLog);
  },
} satisfies Queries;
