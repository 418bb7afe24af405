import type { Dialect, Cell, Sheet } from '../../logs/sheet/sheet';
import { lazy } from '../../memo';
import type { ColumnDecision } from '../apply/layout';
import * as words from '../lexicon/columns';
import { surelyNamesMetric } from '../lexicon/metrics';
import { guessIn, isMeaning, type Meaning, type Source, type Statement } from '../reading';
import { aboutColumn } from '../template';

/** A file is judged by this many rows, so that a large data set is never read to its end. */
export const SAMPLE_ROWS = 200;
export const ROWS_LOOKED_AT = 50;
const ENTRIES_LOOKED_AT = 10_000;

export const BY_NAME = 'by its name';

export const guessed = (column: string, text: string, why: string, otherwise?: Meaning): Statement => ({
  ...guessIn('column', text, why, otherwise),
  column,
});

/** A sheet as the guesses see it: what its columns are like, and which of them have a meaning so far. */
export class SheetProfile {
  /** As `plainName` spells them. */
  readonly names: string[];
  /** The columns that hold anything. */
  readonly all: number[];
  readonly decided = new Map<number, ColumnDecision>();

  /** `given` is what the format, earlier guesses and the user have said, in that order. */
  constructor(
    readonly sheet: Sheet,
    readonly source: Source,
    readonly dialect: Dialect,
    readonly given: readonly Statement[],
  ) {
    this.names = sheet.columns.map(({ name }) => words.plainName(name));
    this.all = [...this.names.keys()].filter((at) => this.filled(at) > 0);
    for (const at of given.length > 0 ? this.all : []) {
      const [statement] = aboutColumn(this.nameOf(at), given);
      if (statement && isMeaning(statement.text))
        this.decide(at, statement.text, statement.why, { by: statement.by, otherwise: statement.otherwise });
    }
    for (const at of dialect.ignored ? this.open() : [])
      if (dialect.ignored?.test(this.names[at]) && !dialect.steps?.includes(this.nameOf(at)))
        this.decide(at, 'ignore', undefined, { by: 'format' });
  }

  /** With `otherwise`, the decision is an assumption. */
  decide(at: number, meaning: Meaning, why?: string, more?: Partial<ColumnDecision>): void {
    const by = more?.otherwise ? 'assumption' : this.dialect.plainRecords ? 'format' : 'evidence';
    const column = this.nameOf(at);
    this.decided.set(at, { place: 'column', column, text: meaning, meaning, by, why, at, ...more });
  }

  /** The columns with no meaning yet. */
  open(): number[] {
    return this.all.filter((at) => !this.decided.has(at));
  }

  /** Those of them with one of these names, in the list's order. */
  named(list: readonly string[], among = this.open()): number[] {
    const rank = (at: number): number => list.indexOf(this.names[at]);
    return among.filter((at) => rank(at) >= 0).sort((a, b) => rank(a) - rank(b));
  }

  meaning(...meanings: Meaning[]): number[] {
    return [...this.decided.values()].filter(({ meaning }) => meanings.includes(meaning)).map(({ at }) => at);
  }

  /** The positions of the first rows. */
  rows(most = SAMPLE_ROWS): number[] {
    return [...Array(Math.max(0, Math.min(most, this.sheet.rowCount))).keys()];
  }

  /** Whether a row and the next belong to one run, and agree in the other columns given. */
  goesOn(row: number, ...others: number[]): boolean {
    const columns = [...others, ...this.meaning('model', 'seed'), ...this.named(words.RUN_COLUMNS)];
    return columns.every((at) => this.sheet.cell(row, at) === this.sheet.cell(row + 1, at));
  }

  /** Whether most cells of one column have a row for most of another's, by default the models'. */
  isCrossed(at: number, other?: number): boolean {
    const model =
      other ?? [...this.meaning('model'), ...this.named(words.RUN_COLUMNS).filter(this.isText)].at(0);
    if (model === undefined) return false;
    // A row of totals names no model.
    const rows = this.rows().filter((row) => this.sheet.cell(row, model) !== undefined);
    const [models, cells, pairs] = [[model], [at], [model, at]].map((columns) =>
      this.combinations(columns, rows),
    );
    return 3 * pairs > 2 * models * cells && pairs > models;
  }

  /** How many different combinations of cells these columns have among the first rows. */
  combinations(columns: readonly number[], rows = this.rows()): number {
    return new Set(rows.map((row) => columns.map((column) => this.sheet.cell(row, column)).join('\0'))).size;
  }

  nameOf = (at: number): string => this.sheet.columns[at].name;
  filled = (at: number): number => this.sheet.columns[at].numbers + this.sheet.columns[at].texts;
  isUsual = (at: number): boolean => this.filled(at) * 2 >= this.sheet.rowCount;
  isSetting = (at: number): boolean => words.isSettingName(this.names[at]);
  isNumeric = (at: number): boolean => !this.isText(at);

  /** A column of scores may hold more words than numbers, where most runs failed. */
  isText = (at: number): boolean => {
    const { numbers, texts, otherTexts } = this.sheet.columns[at];
    if (texts <= numbers) return false;
    const [name, text] = [this.names[at], this.sheet.firstTextOf(at)];
    if (this.isSetting(at) || words.holdsNames(name)) return true;
    const failed = words.FAILURE.test(text);
    const isScore = surelyNamesMetric(name);
    if (words.NEARLY_A_SCORE.test(text) && (isScore || (otherTexts > 0 && !words.LISTS_NUMBERS.test(name))))
      return false;
    const isPair = /^[[(][\d.]+, ?[\d.]+[\])]$/.test(text) && !words.LISTS_NUMBERS.test(name);
    if (numbers === 0) return !(isScore && (failed || isPair));
    return !(failed || isScore || words.isPlainlySet(name));
  };

  /** The columns that hold scores, or may prove to. */
  scores(): number[] {
    const mayScore = (at: number): boolean =>
      this.isNumeric(at) &&
      !this.isSetting(at) &&
      !words.isStepName(this.names[at]) &&
      this.names[at] !== 'severity';
    return [...this.meaning('score'), ...this.open().filter(mayScore)];
  }

  /** The different cells of a column among the first rows. */
  valuesOf(at: number): Cell[] {
    return [...(this.sampled().cells[at] ?? [])];
  }

  /** What share of the first rows bring a new value in this column. */
  variety(at: number): number {
    const { cells, rows } = this.sampled();
    return (cells[at]?.size ?? 0) / rows;
  }

  private readonly sampled = lazy(() => {
    const { sheet } = this;
    const cells: Set<Cell>[] = [];
    let rows = 0;
    for (let entry = 0; rows < sheet.rowCount && entry < ENTRIES_LOOKED_AT; rows++)
      for (; entry < sheet.starts[rows + 1]; entry++)
        (cells[sheet.entryColumns[entry]] ??= new Set()).add(sheet.cellAt(entry));
    return { cells, rows };
  });
}
