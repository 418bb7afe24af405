import { countLeading, ROW_LABEL } from '../../reading/guess/columnKinds';
import { count, quoted } from '../../text/phrases';
import type { LogProblem } from '../format';
import { LIMITS, problemAt, ProblemList } from '../problemList';
import { describeEnding, judgeEnding, VALUES_COMPARED } from '../lines/cutShort';
import { INCOMPLETE, type LineSyntax } from '../lines/lineReader';
import { numberIn, putCell } from '../sheet/cells';
import { Sheet, type Dialect, type SheetColumn } from '../sheet/sheet';
import {
  asHeader,
  continues,
  distinctNames,
  headSpans,
  mayHeadSpans,
  nameIn,
  outranks,
  withSecondLevel,
  type Header,
} from '../../reading/guess/header';
import { putQuickRow } from './quickRow';
import { DECORATION, NOTE, splitCells, splitUnknown } from './splitCells';
import { tableDialect } from './tableDialects';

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
  private delimiter = ',';
  private fields: (SheetColumn | undefined)[] = [];
  /** A record whose quoted cell runs over line ends. */
  private unclosed?: { text: string; line: number; lines: number };
  private sawOtherText = false;
  /** The latest rows, in a ring, and how many have passed through it. */
  private recent: (string | readonly string[])[] = [];
  private rowsTaken = 0;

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
      const cells = splitCells(`"${text}`, this.delimiter) && splitCells(unclosed.text, this.delimiter);
      if (!cells) return;
      this.unclosed = undefined;
      return this.takeCells(cells, unclosed.line);
    }
    if (DECORATION.test(text)) return;
    if (text.includes('\0')) return this.problems.add(line, 'holds zero bytes, so it was left out');
    // A row of numbers under a sure header is no header, which spares each small file that search.
    const isSure = this.header?.leads && this.takeQuickly(text, line);
    if (isSure || (this.mayBeAboveTable() && this.takeFirstHeader(text, line))) return;
    this.sawOtherText = true;
    if (!this.header || (!this.header.leads && this.takeQuickly(text, line))) return;
    const cells = splitCells(text, this.delimiter);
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
    const last = cells[cells.length - 1];
    const earlier = this.recent.map((row) => this.cellsOf(row).at(-1) ?? '');
    const field = this.fields.at(-1)?.kind;
    const verdict = !field || text.endsWith('"') ? 'whole' : judgeEnding(last, earlier);
    const stepBefore = this.rowAbove().at(-1)?.trim() ?? '';
    // Without its whole step or name, the row would go to another checkpoint or run.
    if (field?.isStep ? last.trim().length < stepBefore.length : verdict === 'cut' && field?.keepsText)
      return problemAt(line, INCOMPLETE);
    const isCut = verdict === 'cut' && !field?.isStep;
    const whole = isCut ? cells.with(-1, '') : cells;
    this.putRow(this.unmerged(whole) ?? whole, unclosed?.line ?? line);
    return verdict === 'whole' || field?.isStep ? undefined : describeEnding(verdict, last, line);
  }

  dialect(): Dialect {
    return tableDialect(this.path, this.sheet);
  }

  whyNoRecords(): string | undefined {
    const { header } = this;
    if (!header) return this.sawOtherText ? 'It has no header that names two or more columns.' : undefined;
    return header.leads || header.hasMetric ? undefined : 'It has no rows of scores.';
  }

  private remember(row: string | readonly string[]): void {
    this.recent[this.rowsTaken++ % VALUES_COMPARED] = row;
  }

  private cellsOf(row: string | readonly string[]): readonly string[] {
    return typeof row === 'string' ? row.split(this.delimiter) : row;
  }

  private rowAbove(): readonly string[] {
    return this.cellsOf(this.recent[(this.rowsTaken - 1) % VALUES_COMPARED] ?? []);
  }

  private takeQuickly(text: string, line: number): boolean {
    const { sheet, delimiter } = this;
    const name = this.header?.names[0] ?? '';
    const mayBeMerged = text[0] === delimiter && mayHeadSpans(name);
    if (mayBeMerged || !putQuickRow(sheet, this.fields, text, delimiter)) return false;
    this.remember(text);
    sheet.endRow(line);
    return true;
  }

  /**
   * A spreadsheet saves cells that were merged over several rows as one value with blanks below. Returns the row
   * with its leading blanks filled from the one above, or undefined if they are ordinary blanks.
   */
  private unmerged(cells: readonly string[]): string[] | undefined {
    const blanks = cells.findIndex((cell) => cell.trim() !== '');
    if (blanks < 1 || !headSpans(this.header?.names ?? [], blanks)) return undefined;
    const filling = this.rowAbove()
      .slice(0, blanks)
      .filter((cell) => cell.trim() !== '');
    return filling.length < blanks ? undefined : [...filling, ...cells.slice(blanks)];
  }

  private mayBeAboveTable(): boolean {
    const { sheet, header } = this;
    return !header || sheet.rowCount === 0 || (header.filled === 2 && sheet.rowCount <= MOST_PREAMBLE_ROWS);
  }

  private takeFirstHeader(text: string, line: number): boolean {
    const { header: current, sheet } = this;
    const { cells, delimiter } = splitUnknown(text);
    const deeper = current && sheet.rowCount === 0 ? withSecondLevel(current, cells) : undefined;
    const header = deeper ?? asHeader(cells, delimiter, !current?.leads);
    if (!header) return false;
    const yields = (to: Header): boolean =>
      !outranks(header, to) || (sheet.rowCount > 0 && continues(header, to));
    if (current && !deeper && yields(current)) return false;
    this.sheet = new Sheet(delimiter !== ',');
    this.problems = new ProblemList();
    this.adopt(header, line, deeper ? undefined : current);
    return true;
  }

  /** Keras and timm write the header again when a run resumes, perhaps with other columns. */
  private laterHeader(cells: readonly string[]): Header | undefined {
    const { header: current } = this;
    if (!current || cells.some((cell) => Number(cell) > 0)) return undefined;
    const known = new Set(
      current.names.filter((name) => name !== '' && (countLeading([name]) > 0 || !current.leads)),
    );
    const header =
      cells.some((cell, at) => known.has(nameIn(cell, at))) && asHeader(cells, current.delimiter, false);
    return header || undefined;
  }

  private adopt(header: Header, line: number, above?: Header): void {
    const { names, repeated } = distinctNames(header, above);
    const second = quoted(`${repeated} (2)`);
    if (repeated)
      this.problems.add(line, `names ${quoted(repeated)} more than once; the second is called ${second}`);
    [this.header, this.delimiter] = [header, header.delimiter];
    [this.recent, this.rowsTaken] = [[], 0];
    this.fields = names.map((name) => (name === '' ? undefined : this.sheet.column(name)));
  }

  private isWholeRow(text: string): boolean {
    const quotesPair = text.split('"').length % 2 === 1;
    return quotesPair && splitCells(text, this.delimiter)?.length === this.fields.length;
  }

  private takeCells(cells: readonly string[], line: number): void {
    const header = this.laterHeader(cells);
    if (header) return this.adopt(header, line);
    const { fields } = this;
    const fits =
      cells.length === fields.length ||
      (cells.slice(fields.length).every((cell) => cell.trim() === '') &&
        !fields.slice(cells.length).some(Boolean));
    if (!fits) {
      const predicate = `has ${count(cells.length, 'cell')} where the header has ${fields.length}, so it was left out`;
      return this.problems.add(line, predicate, cells.filter((cell) => numberIn(cell)).length);
    }
    const filled = this.unmerged(cells);
    if (filled) {
      const predicate = `has a blank first cell, so it takes ${quoted(filled[0])} from the line above, as a merged cell would`;
      this.problems.add(line, predicate);
    }
    this.remember(filled ?? cells);
    this.putRow(filled ?? cells, line);
  }

  private putRow(cells: readonly string[], line: number): void {
    const { sheet, fields } = this;
    cells.forEach((cell, position) => fields[position] && putCell(sheet, fields[position], cell));
    // pandas leaves its index unnamed: row numbers say nothing, but names of models do.
    if (!fields[0] && /\p{L}/u.test(cells[0])) putCell(sheet, sheet.column(ROW_LABEL), cells[0]);
    sheet.endRow(line);
  }
}
