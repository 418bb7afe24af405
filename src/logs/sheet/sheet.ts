import { kindOfColumn, type ColumnKind } from '../../reading/guess/columnKinds';
import type { Reading, Statement } from '../../reading/reading';
import type { RunPart } from '../format';
import { LIMITS } from '../problemList';
import type { KeyHint, RunHints, Scalar } from '../run';

/**
 * How a cell was spelled. "1,234" and "1.234" are stored as 1.234, and become 1234 if the file's other
 * numbers show that the mark groups thousands.
 */
export const Spelling = {
  whole: 0,
  point: 1,
  comma: 2,
  pointOrGroup: 3,
  commaOrGroup: 4,
  text: 5,
} as const;
export type Spelling = (typeof Spelling)[keyof typeof Spelling];

export type Cell = number | string | undefined;

export class SheetColumn {
  readonly kind: ColumnKind;
  numbers = 0;
  texts = 0;
  /** How many of its texts differ from the first. */
  otherTexts = 0;
  firstText = 0;
  /** How many of its cells have each spelling. */
  readonly spellings = [0, 0, 0, 0, 0, 0];

  constructor(
    readonly name: string,
    readonly at: number,
  ) {
    this.kind = kindOfColumn(name);
  }
}

interface SheetMark {
  rows: number;
  columns: number;
}

/**
 * The records of one file, before anything is decided about them. Only filled cells are stored, so sparse
 * tables, JSON records and tables whose header changes midway all look alike. Row r owns the entries from
 * starts[r] up to starts[r + 1].
 */
export class Sheet {
  readonly columns: SheetColumn[] = [];
  readonly starts = [0];
  readonly lines: number[] = [];
  readonly spellingCounts = [0, 0, 0, 0, 0, 0];
  /** The standard deviation that came with a number, as in "28.7±4.8", by its entry. */
  readonly spreads = new Map<number, number>();
  entryCount = 0;
  entryColumns = new Uint32Array(64);
  entrySpellings = new Uint8Array(64);
  /** A text's entry holds its position in `texts`. */
  entryValues = new Float64Array(64);
  private readonly texts: string[] = [];
  private readonly textPositions = new Map<string, number>();
  private readonly columnsByName = new Map<string, SheetColumn>();

  /** `commaIsDecimal` settles "1,234" where no other number does. */
  constructor(private readonly commaIsDecimal = false) {}

  get rowCount(): number {
    return this.lines.length;
  }

  get passedLimit(): 'keys' | 'valuesInFile' | undefined {
    if (this.columns.length > LIMITS.keys) return 'keys';
    return this.entryCount > LIMITS.valuesInFile ? 'valuesInFile' : undefined;
  }

  column(name: string): SheetColumn {
    let column = this.columnsByName.get(name);
    if (!column) {
      this.columns.push((column = new SheetColumn(name, this.columns.length)));
      this.columnsByName.set(name, column);
    }
    return column;
  }

  putNumber(column: SheetColumn, value: number, spelling: Spelling = Spelling.whole, spread?: number): void {
    if (spread !== undefined) this.spreads.set(this.entryCount, spread);
    column.numbers++;
    this.put(column, value, spelling);
  }

  putText(column: SheetColumn, text: string): void {
    let position = this.textPositions.get(text);
    if (position === undefined) this.textPositions.set(text, (position = this.texts.push(text) - 1));
    if (column.texts++ === 0) column.firstText = position;
    else if (column.firstText !== position) column.otherTexts++;
    this.put(column, position, Spelling.text);
  }

  /** A row with no filled cell is no row. */
  endRow(line: number): void {
    if (this.entryCount === this.starts[this.rowCount]) return;
    this.lines.push(line);
    this.starts.push(this.entryCount);
  }

  mark(): SheetMark {
    return { rows: this.rowCount, columns: this.columns.length };
  }

  rollBack({ rows, columns }: SheetMark): void {
    while (this.entryCount > this.starts[rows]) {
      const entry = --this.entryCount;
      const facts = this.columns[this.entryColumns[entry]];
      this.spreads.delete(entry);
      this.spellingCounts[this.entrySpellings[entry]]--;
      facts.spellings[this.entrySpellings[entry]]--;
      if (this.entrySpellings[entry] !== Spelling.text) facts.numbers--;
      else if (--facts.texts > 0 && facts.firstText !== this.entryValues[entry]) facts.otherTexts--;
    }
    this.lines.length = rows;
    this.starts.length = rows + 1;
    for (const { name } of this.columns.splice(columns)) this.columnsByName.delete(name);
  }

  /** The spelling whose mark groups thousands in this file, if any does. */
  get groupedSpelling(): Spelling | undefined {
    const commas = this.spellingCounts[Spelling.comma] > 0;
    const points = this.spellingCounts[Spelling.point] > 0;
    if (commas && !points) return Spelling.pointOrGroup;
    return (points && !commas) || !this.commaIsDecimal ? Spelling.commaOrGroup : undefined;
  }

  /** Whether the column's "1.500" counts 1500 steps: it stands beside a "500", or no score has a point. */
  groupsSteps({ kind, spellings }: SheetColumn): boolean {
    const doubtful = spellings[Spelling.pointOrGroup];
    if (!kind.isCount || doubtful === 0 || spellings[Spelling.point] > 0) return false;
    const points = this.spellingCounts[Spelling.point] + this.spellingCounts[Spelling.pointOrGroup];
    return spellings[Spelling.whole] > 0 || points === doubtful;
  }

  numberAt(entry: number): number {
    const spelling = this.entrySpellings[entry];
    const value = this.entryValues[entry];
    if (spelling <= Spelling.comma) return value;
    const column = this.columns[this.entryColumns[entry]];
    const isGrouped =
      spelling === this.groupedSpelling ||
      (spelling === Spelling.pointOrGroup ? this.groupsSteps(column) : column.kind.isCount);
    return isGrouped ? Math.round(value * 1000) : value;
  }

  firstTextOf(column: number): string {
    return this.texts[this.columns[column].firstText];
  }

  /** A sheet of some rows alone. Under `numbering` it has each one's number, from 1. */
  select(rows: Iterable<number>, numbering?: string): Sheet {
    const to = new Sheet();
    for (const row of rows) {
      if (numbering) to.putNumber(to.column(numbering), row + 1);
      for (let entry = this.starts[row]; entry < this.starts[row + 1]; entry++) this.copyEntry(entry, to);
      to.endRow(this.lines[row]);
    }
    return to;
  }

  nameAt(entry: number): string {
    return this.columns[this.entryColumns[entry]].name;
  }

  copyEntry(entry: number, to: Sheet, name = this.nameAt(entry)): void {
    const cell = this.cellAt(entry);
    if (typeof cell === 'number')
      to.putNumber(to.column(name), cell, Spelling.whole, this.spreads.get(entry));
    else to.putText(to.column(name), cell);
  }

  cellAt(entry: number): number | string {
    const isText = this.entrySpellings[entry] === Spelling.text;
    return isText ? this.texts[this.entryValues[entry]] : this.numberAt(entry);
  }

  cell(row: number, column: number): Cell {
    for (let entry = this.starts[row]; entry < this.starts[row + 1]; entry++) {
      if (this.entryColumns[entry] === column) return this.cellAt(entry);
    }
    return undefined;
  }

  private put(column: SheetColumn, value: number, spelling: Spelling): void {
    const entry = this.entryCount++;
    if (entry === this.entryValues.length) this.grow();
    this.entryColumns[entry] = column.at;
    this.entrySpellings[entry] = spelling;
    this.entryValues[entry] = value;
    this.spellingCounts[spelling]++;
    column.spellings[spelling]++;
  }

  private grow(): void {
    const { entryColumns, entrySpellings, entryValues } = this;
    const capacity = entryValues.length * (entryValues.length < 2 ** 12 ? 8 : 2);
    (this.entryColumns = new Uint32Array(capacity)).set(entryColumns);
    (this.entrySpellings = new Uint8Array(capacity)).set(entrySpellings);
    (this.entryValues = new Float64Array(capacity)).set(entryValues);
  }
}

/** What a file states about a run, apart from its rows. */
export interface Declared {
  hparams: ReadonlyMap<string, Scalar>;
  hints?: RunHints;
  /** The settings that it stated before, each time with rows under them, the oldest first. */
  earlier?: readonly ReadonlyMap<string, Scalar>[];
}

/** What one writer's schema says of its files. The rest is guessed. */
export interface Dialect {
  format: string;
  /** The meanings of its fields, as a user would state them. */
  stated?: readonly Statement[];
  /** Stands for the columns' decisions in the Reading, where the columns were made by templates. */
  decisions?: Reading;
  /** The names of the step, best first. */
  steps?: readonly string[];
  /** Only a `run` column tells runs apart, and each key is a column. */
  plainRecords?: boolean;
  /** Its one row is a JSON object, whose members may be models, seeds or steps. */
  isObject?: boolean;
  /** Columns to leave out. */
  ignored?: RegExp;
  /** Set where the writer is known, so that its file is a log whatever its keys are. */
  certain?: boolean;
  /** Where a lone run belongs. The default is the file's folder, and its name unless that is conventional. */
  place?: Pick<RunPart, 'folder' | 'name'>;
  /** For files whose name holds the set or the metric. */
  keyOf?(column: string): { key: string; hint?: KeyHint };
  /** The hyperparameters that name runs, best first, where the `run` column is only a counter. */
  nameBy?: readonly string[];
  /** By the value of the `run` column, which is "" where there is none. */
  facts?: ReadonlyMap<string, Declared>;
  /** Its one row holds the scores of the model that a run ended with. */
  isFinal?: boolean;
  /** Its values are of no use in an analysis, so a step that comes again is worth no message. */
  repeatsSteps?: boolean;
  /** Why the columns in `ignored` are left out, to follow "12 values". */
  whyIgnored?: string;
  /** Each cause, and how many values never reached the sheet for it. */
  passedOver?: readonly (readonly [string, number])[];
}

/** What the dialects of most known writers share. */
export const KNOWN = { certain: true, plainRecords: true } as const;
