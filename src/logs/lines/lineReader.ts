import { SAMPLE_ROWS } from '../../reading/guess/table';
import { countLeading, countsSteps } from '../../reading/guess/columnKinds';
import type { Source } from '../../reading/reading';
import { readSheet, whySkipped } from '../../reading/sheetReader';
import { refusal, skipped, type LogContent, type LogProblem, type LogReader } from '../format';
import { NO_SCORES_YET } from '../json/document';
import { pastLimit, problemAt, type ProblemList } from '../problemList';
import type { Dialect, Sheet } from '../sheet/sheet';
import { NOT_UTF8 } from './encoding';
import { LineSplitter } from './lineSplitter';

/** The syntax of one kind of text log: it puts the records of lines into a sheet. */
export interface LineSyntax {
  readonly sheet: Sheet;
  readonly problems: ProblemList;
  /** How many lines may pass with no record before the file is taken to be something else. */
  readonly patience: number;
  take(text: string, line: number): void;
  /**
   * Takes what follows the last line end, which may be nothing, and returns what is doubtful about it. It
   * may add a row to the sheet, which the caller removes again, but must change nothing else.
   */
  takeTail(text: string, line: number): LogProblem | undefined;
  /** `tail` is what follows the last line end, if that is to be used. */
  dialect(tail?: string): Dialect;
  /** Why a file with no records is no log, or undefined if it looks like the start of one. */
  whyNoRecords(): string | undefined;
  /** What a file with no records holds all the same. */
  withoutRecords?(source: Source, tail: string, line: number): LogContent | undefined;
}

/** Even where any line may be the first record, the search for one ends here. */
const MOST_LINES_BEFORE_A_RECORD = 2_000_000;
/** A log may count its steps for this many rows before its first score. */
const MOST_ROWS_BEFORE_A_SCORE = 50_000;

/** So much text in a few rows is that of a data set, which need not be read for 200 rows to be known. */
const EARLY_JUDGEMENT = { rows: 20, characters: 5000 };

export const INCOMPLETE = 'is incomplete, so it was left out';

/** Follows a log that has one record a line. */
export class LineReader implements LogReader {
  private readonly splitter = new LineSplitter();
  private judged?: Sheet;
  private whySkipped?: Pick<LogContent, 'skipped' | 'suggestion'>;
  private refusal?: LogProblem;
  private sawText = false;
  private comments = 0;
  private characters = 0;
  private judgedAt = SAMPLE_ROWS;

  constructor(
    private readonly syntax: LineSyntax,
    private readonly source: Source,
  ) {}

  get done(): boolean {
    return this.whySkipped?.skipped !== undefined || this.refusal !== undefined;
  }

  read(bytes: Uint8Array): number {
    if (this.done) return bytes.length;
    const consumed = this.splitter.split(bytes, (text, line) => {
      this.take(text, line);
      return !this.done;
    });
    if (this.splitter.overlong) this.refuse(this.splitter.nextLine, pastLimit('lineBytes'));
    return this.done ? bytes.length : consumed;
  }

  content(tail?: Uint8Array): LogContent {
    const { syntax } = this;
    const { sheet } = syntax;
    if (this.whySkipped?.skipped) return { ...skipped(syntax.dialect().format, ''), ...this.whySkipped };
    const mark = sheet.mark();
    const text = tail && !this.done ? this.splitter.decodeTail(tail) : '';
    const doubt = tail && !this.done ? syntax.takeTail(text, this.splitter.nextLine) : undefined;
    const lost =
      sheet.rowCount > mark.rows && this.splitter.isLossy ? problemAt(this.splitter.nextLine, NOT_UTF8) : [];
    const problems = syntax.problems.list().concat(lost, doubt ?? [], this.refusal ?? []);
    const content =
      sheet.rowCount > 0
        ? readSheet(sheet, this.source, syntax.dialect(text), this.judged === sheet)
        : this.withoutRecords(text, problems);
    sheet.rollBack(mark);
    return content.skipped ? content : { ...content, problems: [...problems, ...content.problems] };
  }

  private withoutRecords(tail: string, problems: readonly LogProblem[]): LogContent {
    const other = this.syntax.withoutRecords?.(this.source, tail, this.splitter.nextLine);
    if (other) return other;
    const { format } = this.syntax.dialect();
    const why = this.syntax.whyNoRecords();
    if (why && !this.refusal) return skipped(format, why);
    if (problems.length > 0) return { format, parts: [], problems: [] };
    return refusal(format, this.sawText || tail.trim() ? NO_SCORES_YET : 'The file is empty.');
  }

  private take(text: string, line: number): void {
    const { syntax } = this;
    this.sawText ||= text.trim() !== '';
    this.characters += text.length;
    const before = syntax.sheet;
    const mark = before.mark();
    syntax.take(text, line);
    const { sheet } = syntax;
    if (this.splitter.isLossy) syntax.problems.add(line, NOT_UTF8);
    const { passedLimit: limit } = sheet;
    if (limit) {
      sheet.rollBack(sheet === before ? mark : { rows: 0, columns: 0 });
      this.refuse(line, pastLimit(limit));
    } else if (sheet.rowCount === 0) {
      if (/^\s*(#|$)/.test(text)) this.comments++;
      if (line >= MOST_LINES_BEFORE_A_RECORD)
        this.refuse(line, 'is reached with no step and score on any line');
      else if (line - this.comments >= syntax.patience) this.whySkipped = { skipped: syntax.whyNoRecords() };
    } else if (sheet.rowCount >= this.judgedAt && this.judged !== sheet) this.judge(sheet);
    else if (sheet.rowCount === EARLY_JUDGEMENT.rows && mark.rows < sheet.rowCount) this.judgeEarly(sheet);
  }

  private judgeEarly(sheet: Sheet): void {
    if (
      this.characters < EARLY_JUDGEMENT.characters ||
      countLeading(sheet.columns.map(({ name }) => name)) > 0
    )
      return;
    const whyNot = whySkipped(sheet, this.source, this.syntax.dialect());
    if (whyNot?.suggestion?.text === 'example') this.whySkipped = whyNot;
  }

  private judge(sheet: Sheet): void {
    const dialect = this.syntax.dialect();
    const whyNot = dialect.certain ? undefined : whySkipped(sheet, this.source, dialect);
    const mayScoreLater =
      countsSteps(sheet.columns.map(({ name }) => name)) && sheet.columns.every(({ texts }) => texts === 0);
    if (!whyNot) this.judged = sheet;
    else if (mayScoreLater && sheet.rowCount < MOST_ROWS_BEFORE_A_SCORE) this.judgedAt *= 4;
    else this.whySkipped = whyNot;
  }

  private refuse(line: number, predicate: string): void {
    this.refusal = problemAt(line, `${predicate}, so reading stopped there`);
  }
}
