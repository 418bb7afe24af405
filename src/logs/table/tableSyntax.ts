import { count } from '../../text/phrases';
import type { LogProblem } from '../format';
import { LIMITS } from '../limits';
import { INCOMPLETE, type LineSyntax } from '../lines/lineReader';
import { problemAt, ProblemList, quoted } from '../problemList';
import { fieldOf, putCell, type Field } from '../sheet/cells';
import type { Dialect } from '../sheet/dialect';
import { Sheet } from '../sheet/sheet';
import { isLeadingName, ROW_LABEL } from '../sheet/vocabulary';
import { asHeader, continues, distinctNames, outranks, type Header } from './header';
import { putQuickRow } from './quickRow';
import { splitCells, splitUnknown } from './splitCells';
import { tableDialect } from './tableDialects';

/** Blank lines, Excel's `sep=`, a Markdown fence or rule. */
const DECORATION = /^(?:[\s,;|:-]*|"?sep=.?"?|```\w*)$/;
const NOTE = /^(#|\/\/)/;
/** "Exported by,someone" above a table looks like a small table itself, until the real header comes. */
const MOST_PREAMBLE_ROWS = 20;
const MOST_LINES_IN_A_CELL = 5000;
const UNCLOSED = 'opens a quote that is never closed, so it was left out';

/** CSV and its relatives. */
export class TableSyntax implements LineSyntax {
  sheet = new Sheet();
  problems = new ProblemList();
  readonly patience = 100;
  private header?: Header;
  private fields: (Field | undefined)[] = [];
  /** A record whose quoted cell runs over line ends. */
  private unclosed?: { text: string; line: number; lines: number };
  private sawOtherText = false;

  constructor(private readonly path: string) {}

  take(text: string, line: number): void {
    const { unclosed } = this;
    const tooLong =
      unclosed && (unclosed.lines > MOST_LINES_IN_A_CELL || unclosed.text.length > LIMITS.lineBytes);
    if (unclosed && (tooLong || this.isWholeRow(text))) {
      this.problems.add(unclosed.line, UNCLOSED);
      this.unclosed = undefined;
    } else if (unclosed) {
      unclosed.text += `\n${text}`;
      unclosed.lines++;
      const delimiter = this.header?.delimiter ?? ',';
      const cells = splitCells(`"${text}`, delimiter) && splitCells(unclosed.text, delimiter);
      if (!cells) return;
      this.unclosed = undefined;
      return this.takeCells(cells, unclosed.line);
    }
    if (DECORATION.test(text)) return;
    if (text.includes('\0')) return this.problems.add(line, 'holds zero bytes, so it was left out');
    if (this.mayBeAboveTable() && this.takeFirstHeader(text, line)) return;
    this.sawOtherText = true;
    if (!this.header) return;
    if (putQuickRow(this.sheet, this.fields, text, this.header.delimiter)) return this.sheet.endRow(line);
    const cells = splitCells(text, this.header.delimiter);
    if (!cells) this.unclosed = { text, line, lines: 1 };
    else if (cells.length === this.fields.length || !NOTE.test(text)) this.takeCells(cells, line);
  }

  takeTail(tail: string, line: number): LogProblem | undefined {
    const { unclosed, header } = this;
    if (!unclosed && DECORATION.test(tail)) return undefined;
    const text = unclosed ? `${unclosed.text}\n${tail}` : tail;
    const cells = header && !text.includes('\0') ? splitCells(text, header.delimiter) : undefined;
    if (cells?.length !== this.fields.length) return problemAt(unclosed?.line ?? line, INCOMPLETE);
    if (this.laterHeader(cells)) return undefined;
    this.putRow(cells, unclosed?.line ?? line);
    const last = cells[cells.length - 1].trim();
    if (last === '' || text.endsWith('"')) return undefined;
    return problemAt(line, `has no line end, so its last value, ${quoted(last)}, may be cut short`);
  }

  dialect(): Dialect {
    return tableDialect(this.path, this.sheet);
  }

  whyNoRecords(): string | undefined {
    const { header } = this;
    if (!header) return this.sawOtherText ? 'It has no header that names two or more columns.' : undefined;
    return header.leads || header.hasMetric ? undefined : 'It has no rows of scores.';
  }

  private mayBeAboveTable(): boolean {
    const { sheet, header } = this;
    return !header || sheet.rowCount === 0 || (header.filled === 2 && sheet.rowCount <= MOST_PREAMBLE_ROWS);
  }

  private takeFirstHeader(text: string, line: number): boolean {
    const { header: current, sheet } = this;
    const { cells, delimiter } = splitUnknown(text);
    const header = asHeader(cells, delimiter, !current?.leads);
    if (!header) return false;
    if (current && (!outranks(header, current) || (sheet.rowCount > 0 && continues(header, current))))
      return false;
    this.sheet = new Sheet(delimiter !== ',');
    this.problems = new ProblemList();
    this.adopt(header, line, current);
    return true;
  }

  /** Keras and timm write the header again when a run resumes, perhaps with other columns. */
  private laterHeader(cells: readonly string[]): Header | undefined {
    const { header: current } = this;
    if (!current || cells.some((cell) => Number(cell) > 0)) return undefined;
    const header = asHeader(cells, current.delimiter, false);
    const known = new Set(
      current.names.filter((name) => name !== '' && (isLeadingName(name) || !current.leads)),
    );
    return header?.names.some((name) => known.has(name)) ? header : undefined;
  }

  private adopt(header: Header, line: number, above?: Header): void {
    const { names, repeated } = distinctNames(header, above);
    if (repeated !== undefined) {
      this.problems.add(
        line,
        `names ${quoted(repeated)} more than once; the second is called ${quoted(`${repeated} (2)`)}`,
      );
    }
    this.header = header;
    this.fields = names.map((name) => (name === '' ? undefined : fieldOf(this.sheet, name)));
  }

  private isWholeRow(text: string): boolean {
    const quotesPair = text.split('"').length % 2 === 1;
    return quotesPair && splitCells(text, this.header?.delimiter ?? ',')?.length === this.fields.length;
  }

  private takeCells(cells: readonly string[], line: number): void {
    const header = this.laterHeader(cells);
    if (header) return this.adopt(header, line);
    const { fields } = this;
    const fits =
      cells.length === fields.length ||
      (cells.slice(fields.length).every((cell) => cell.trim() === '') &&
        !fields.slice(cells.length).some(Boolean));
    if (fits) return this.putRow(cells, line);
    this.problems.add(
      line,
      `has ${count(cells.length, 'cell')} where the header has ${fields.length}, so it was left out`,
    );
  }

  private putRow(cells: readonly string[], line: number): void {
    const { sheet, fields } = this;
    for (let position = 0; position < cells.length; position++) {
      const field = fields[position];
      if (field) putCell(sheet, field, cells[position]);
    }
    // pandas leaves its index unnamed: row numbers say nothing, but names of models do.
    if (!fields[0] && /\p{L}/u.test(cells[0])) putCell(sheet, fieldOf(sheet, ROW_LABEL), cells[0]);
    sheet.endRow(line);
  }
}
