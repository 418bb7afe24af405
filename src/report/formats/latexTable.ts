import { widest } from '../charts/textWidth';
import type { Table } from '../document';
import { asTypeset, escapeLatex, piecesOf, prose, typesetWidth } from './latexText';

/** In points, for `\small` type on the report's page. */
const LINE_WIDTH = 450;
const TYPE_SIZE = 9;
const PADDING = 8;
/** A float can't run over a page, so a table of more lines is a longtable. */
const MOST_FLOATING_LINES = 32;
/** Text that wraps in less than this is hard to read. */
const NARROWEST_TEXT = 80;

interface Extent {
  /** Its place in the table. */
  at: number;
  /** Its width with nothing wrapped, and with everything wrapped. */
  natural: number;
  least: number;
}

function extentsOf({ columns, rows }: Table): Extent[] {
  const widthOf = (texts: string[]): number => widest(texts, typesetWidth) * TYPE_SIZE;
  const pieces = (texts: string[]): string[] =>
    texts.flatMap((text) => asTypeset(text).split(' ').flatMap(piecesOf));
  return columns.map(({ title, numeric }, at) => {
    const cells = rows.map((row) => row[at]);
    const body = numeric ? widthOf(cells) : Math.min(widthOf(cells), NARROWEST_TEXT);
    const least = Math.max(body, widthOf(pieces([title, ...cells])));
    return { at, natural: Math.max(least, widthOf([title, ...cells])), least };
  });
}

function total(widths: readonly number[]): number {
  return widths.reduce((sum, width) => sum + width + PADDING, 0);
}

/** Columns that don't fit on one line go on in another table, which repeats the first column. */
function splitColumns([first, ...others]: Extent[]): Extent[][] {
  const parts = [[first]];
  for (const column of others) {
    const part = parts[parts.length - 1];
    if (part.length === 1 || total([...part, column].map(({ least }) => least)) <= LINE_WIDTH)
      part.push(column);
    else parts.push([first, column]);
  }
  return parts;
}

/** Narrows the widest columns first, until the table fits. */
function widthsOf(part: readonly Extent[]): number[] {
  const cappedAt = (cap: number): number[] =>
    part.map(({ natural, least }) => Math.max(least, Math.min(natural, cap)));
  let cap = LINE_WIDTH;
  while (cap > 0 && total(cappedAt(cap)) > LINE_WIDTH) cap -= 2;
  return cappedAt(cap);
}

function partLatex(table: Table, part: readonly Extent[], caption: string, label: string): string {
  const widths = widthsOf(part);
  const wraps = part.map(({ natural }, column) => widths[column] < natural);
  const specification = part.map(({ at }, column) => {
    const { numeric } = table.columns[at];
    if (!wraps[column]) return numeric ? 'r' : 'l';
    const share = (widths[column] / LINE_WIDTH).toFixed(3);
    return `>{\\ragged${numeric ? 'left' : 'right'}\\arraybackslash}p{${share}\\linewidth}`;
  });
  const line = (cells: readonly string[]): string =>
    `${part.map(({ at }, column) => escapeLatex(cells[at], wraps[column])).join(' & ')} \\\\`;
  const linesIn = (cells: readonly string[]): number =>
    Math.max(
      ...part.map(({ at }, column) => Math.ceil((typesetWidth(cells[at]) * TYPE_SIZE) / widths[column])),
    );

  const head = ['\\toprule', line(table.columns.map(({ title }) => title)), '\\midrule'];
  const body = table.rows.map(line);
  const title = `\\caption{${prose(caption)}}\\label{${label}}`;
  const type = `\\small\\setlength{\\tabcolsep}{${PADDING / 2}pt}`;
  const columns = `{${specification.join('')}}`;
  const floats = table.rows.reduce((lines, cells) => lines + linesIn(cells), 0) <= MOST_FLOATING_LINES;
  const [opening, closing] = floats
    ? [
        ['\\begin{table}', `\\centering${type}`, title, `\\begin{tabular}${columns}`, ...head],
        ['\\end{tabular}', '\\end{table}'],
      ]
    : [
        [
          `{${type}`,
          `\\begin{longtable}${columns}`,
          `${title} \\\\`,
          ...head,
          '\\endfirsthead',
          ...head,
          '\\endhead',
        ],
        ['\\end{longtable}}'],
      ];
  return [...opening, ...body, '\\bottomrule', ...closing].join('\n');
}

/** Complete in itself, with no macro of ours, so that it can be pasted into a paper. */
export function tableLatex(table: Table, number: number): string {
  const label = `tab:ood-lens-${number}`;
  return splitColumns(extentsOf(table))
    .map((part, at) =>
      at === 0
        ? partLatex(table, part, table.caption, label)
        : partLatex(table, part, 'More columns of the table above.', `${label}-${at + 1}`),
    )
    .join('\n\n');
}
