import { printable } from '../text/printable';
import type { Table } from '../page/blocks';
import { styledCaption } from '../page/build';
import type { Report, ReportFile } from '../page/report';
import { markedUp, SIGNATURE } from './document';
import { figureSvg } from './svg';

/** Also stops what GitHub adds to Markdown: maths, emoji codes, mentions and links made from bare addresses. */
function escapeMarkdown(text: string): string {
  return printable(text)
    .trim()
    .replace(/[\\`*[\]|~$#@]|(?<![a-z\d])_|_(?![a-z\d])|:(?=\S)|(?<=www)\./gi, '\\$&')
    .replace(/^(\d*)([-+=.)])(?=[\s=-]|$)/, '$1\\$2')
    .replaceAll('&', '&amp;')
    .replaceAll('<', '&lt;')
    .replaceAll('>', '&gt;');
}

export function tableMarkdown(table: Table, number: number): string {
  const { columns, rows, details } = table;
  const line = (cells: readonly string[]): string => `| ${cells.join(' | ')} |`;
  return [
    `**Table ${number}.** ${escapeMarkdown(styledCaption(table))}\n`,
    line(columns.map(({ title }) => escapeMarkdown(title))),
    line(columns.map(({ numeric }) => (numeric ? '--:' : '---'))),
    ...rows.map((cells, row) =>
      line(cells.map(escapeMarkdown).map((text, at) => (details?.[row][at]?.strong ? `**${text}**` : text))),
    ),
  ].join('\n');
}

/** Markdown can't hold a picture, so each figure is an SVG file in `folder`, whose name must be safe in a link. */
export function renderMarkdown(report: Report, folder: string): { text: string; figures: ReportFile[] } {
  const figures: ReportFile[] = [];
  const body = markedUp(report.sections, {
    escape: escapeMarkdown,
    section: (title) => `## ${title}`,
    heading: (text) => `### ${text}`,
    answer: (text) => `> ${text}`,
    paragraph: (text) => text,
    lead: (text) => `**${text}:** `,
    list: (items) => items.map((item) => `- ${item}`).join('\n'),
    table: tableMarkdown,
    figure(figure, number) {
      const path = `${folder}/${number}-${figure.name}.svg`;
      figures.push({ path, text: `${figureSvg(figure)}\n` });
      return `![Figure ${number}](${path})\n\n**Figure ${number}.** ${escapeMarkdown(figure.caption)}`;
    },
  });
  const where = figures.length > 0 ? ` The figures are SVG files in ${folder}, beside this file.` : '';
  const head = [`<!-- ${SIGNATURE} -->`, `# ${escapeMarkdown(report.title)}`];
  return { text: `${[...head, escapeMarkdown(report.subtitle + where), ...body].join('\n\n')}\n`, figures };
}
