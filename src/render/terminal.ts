import type { PrintedBlock, Table } from '../page/blocks';
import type { Chart, Heatmap, HeatmapCell, IntervalPlot } from '../page/charts';
import { intervalTable } from '../page/chartRules';
import { splitColumns } from '../page/fit';
import { printable } from '../text/printable';

/** Wider than this, a map's columns go by the numbers of a key, and past twice this it is left to other surfaces. */
const WIDEST_MAP = 110;
const WIDEST_TABLE = 160;
const SIGNS = { yes: '✓', no: '✕' };
const NUMBER_OR_BLANK = /^([<+−-]?\d[\d,]*(\.\d+)?(e[+-]?\d+)?%?|–|)$/;

/** The lines of a table with aligned columns; unless told, those that hold only numbers are aligned right. */
export function tableLines(
  header: readonly string[],
  rows: readonly (readonly string[])[],
  numeric?: readonly boolean[],
): string[] {
  const titles = header.map(printable);
  const body = rows.map((row) => header.map((_, column) => printable(row[column] ?? '')));
  const columns = titles.map((title, column) => ({
    width: body.reduce((widest, row) => Math.max(widest, row[column].length), title.length),
    numeric: numeric?.[column] ?? body.every((row) => NUMBER_OR_BLANK.test(row[column])),
  }));
  const lineOf = (cells: readonly string[]): string =>
    columns
      .map(({ width, numeric }, column) =>
        numeric ? cells[column].padStart(width) : cells[column].padEnd(width),
      )
      .join('  ')
      .trimEnd();
  return [titles, columns.map(({ width }) => '-'.repeat(width)), ...body].map(lineOf);
}

function cellText(cell: HeatmapCell | null): string {
  if (!cell) return '';
  return `${cell.text} ${cell.mark ? SIGNS[cell.mark] : cell.uncertain ? '?' : ' '}`;
}

function heatmapLines({ title, rows, columns, cells, scale }: Heatmap): string[] {
  const body = rows.map((name, row) => [name, ...cells[row].map(cellText)]);
  const named = tableLines(['', ...columns], body);
  const fits = named[1].length <= WIDEST_MAP;
  const lines = fits ? named : tableLines(['', ...columns.map((_, at) => `(${at + 1})`)], body);
  if (lines[1].length > 2 * WIDEST_MAP) return [`${title}: too wide for a terminal. A report draws it.`];
  const drawn = cells.flat();
  const key = [
    drawn.some((cell) => cell?.mark === 'yes') && `${SIGNS.yes} ${scale.yes ?? 'yes'}`,
    drawn.some((cell) => cell?.mark === 'no') && `${SIGNS.no} ${scale.no ?? 'no'}`,
    drawn.some((cell) => cell?.uncertain && !cell.mark) && `? ${scale.uncertain ?? 'uncertain'}`,
  ].filter(Boolean);
  return [
    key.length > 0 ? `${title} (${key.join(', ')})` : title,
    ...lines,
    ...(fits ? [] : [columns.map((name, at) => `(${at + 1}) ${name}`).join('  ')]),
  ];
}

function intervalLines(chart: IntervalPlot): string[] {
  const { columns, rows } = intervalTable(chart);
  const header = ['', columns[1].title, columns[2].title];
  return [chart.title, ...tableLines(rows.some((row) => row[3]) ? [...header, ''] : header, rows)];
}

function chartLines(chart: Chart): string[] {
  if (chart.kind === 'scatter') return [];
  return chart.kind === 'heatmap' ? heatmapLines(chart) : intervalLines(chart);
}

function wrappedTableLines({ columns, rows }: Table): string[] {
  const widths = columns.map(
    ({ title }, at) => rows.reduce((most, row) => Math.max(most, row[at].length), title.length) + 2,
  );
  const parts = splitColumns(widths, WIDEST_TABLE).map((part) =>
    tableLines(
      part.map((at) => columns[at].title),
      rows.map((row) => part.map((at) => row[at])),
      part.map((at) => columns[at].numeric),
    ),
  );
  return spaced(parts);
}

/** Passages are too long to stand side by side, so each row is a paragraph. */
function recordLines({ columns, rows, details }: Table): string[] {
  return rows.flatMap((cells, row) => [
    '',
    ...cells.map((text, at) => {
      const { action } = details?.[row][at] ?? {};
      const place =
        action && 'file' in action ? `  [${action.file}${action.line ? `:${action.line}` : ''}]` : '';
      return `${columns[at].title}: ${text.replace(/\s+/g, ' ')}${place}`;
    }),
  ]);
}

function blockLines(block: PrintedBlock): string[] {
  switch (block.kind) {
    case 'heading':
      return [`== ${block.text}`];
    case 'answer':
    case 'paragraph':
      return block.nextStep ? [block.text, `Next: ${block.nextStep}`] : [block.text];
    case 'list':
      return block.items.map(({ lead, text }) => `- ${lead ? `${lead}: ` : ''}${text}`);
    case 'table':
      return [block.caption, ...(block.quotesLogs ? recordLines(block) : wrappedTableLines(block))];
    case 'figure':
      return spaced(block.charts.map(chartLines));
  }
}

/** The groups that have lines, with a blank line between them. */
export function spaced(groups: readonly string[][]): string[] {
  return groups.filter(({ length }) => length > 0).flatMap((lines, at) => (at > 0 ? ['', ...lines] : lines));
}

/** Prose runs on; tables, pictures and headings stand apart. The lines may still hold control characters. */
export function terminalLines(blocks: readonly PrintedBlock[]): string[] {
  const groups: string[][] = [];
  let runsOn = false;
  for (const block of blocks) {
    const isProse = block.kind !== 'table' && block.kind !== 'figure';
    if (!runsOn || !isProse || block.kind === 'heading') groups.push([]);
    groups[groups.length - 1].push(...blockLines(block));
    runsOn = isProse;
  }
  return spaced(groups);
}
