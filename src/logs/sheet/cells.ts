import CRC32 from 'crc-32';
import { stripVTControlCharacters } from 'node:util';
import { holdsSetting, NUMBERED_STEP } from '../../reading/guess/columnKinds';
import { quoted } from '../../text/phrases';
import type { LogProblem } from '../format';
import { problemAt } from '../problemList';
import { Spelling, type Sheet, type SheetColumn } from './sheet';

/** Longer text is shortened, unless its column holds names or it is one word. A longer list is left out. */
const LONGEST_TEXT = 400;
const KEPT_OF_A_TEXT = 24;

const MISSING = /^(|n\/?a|<na>|#n\/a|none|null|-+|[–—])$/i;
/** A sentence, or a list of words. Data sets are full of these, and they are spared the search for a number. */
const PROSE = /^[a-z]+ [a-z]|^\[+["']/i;
const NOT_FINITE = /^([+-]?)(?:(nan)|inf(?:inity)?|∞)$/i;
const DECIMAL = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;
/** What a framework prints around a scalar: `tensor(0.5)`, `tf.Tensor(0.5, shape=())`, `[0.5]`. */
const WRAPPED =
  /^(?:(?:tf\.)?tensor|(?:np|numpy)\.(?:float|int)\d+|(?:device)?array)\(\[?([^,()[\]]+)\]?(?:,.*)?\)$|^\[(-?\d*\.\d+)\]$/i;
/** LaTeX's and Markdown's emphasis, and the marks of footnotes and significance. */
const MARKUP =
  /\\(?:text|math)(?:bf|it|rm)|\\(?:underline|bf|tiny|small|scriptsize|footnotesize|dagger|[,;!])|\\(?=%)|[$*†‡^_{}]/g;
/** Between two numbers, a lost character is the "±" of a file in Windows-1252. */
const LOST_SIGN = /(?<=[\d%] ?)\ufffd(?= ?\d)/g;
/** "33.5 ± 0.3", "33.5 (0.3)" or "33.5 [33.1, 33.9]". */
const WITH_SPREAD =
  /^(\S+?%?) *(?:(?:±|\+\/?-|\\pm) *[\d.,]+ ?%?|[([] *(?:±|\+\/-|\\pm)?[-+–\d.,;% ]+[)\]])$/;
const PLUS_MINUS = /(?:±|\+\/?-|\\pm)[ {$]*(\d*[.,]?\d+)/;
const PAIR = /^[([](\d*\.\d+), *(\d*\.?\d+)[)\]]$/;
const ABBREVIATED_STEP = /^(\d+(?:\.\d+)?) ?([kmb])$/i;
const POWERS: Record<string, number> = { k: 3, m: 6, b: 9 };

/** In the order tried: the pattern, what to strip from it, and what it shows of the decimal mark. */
const LOCAL_NUMBERS: readonly [RegExp, RegExp, Spelling][] = [
  [/^[+-]?[1-9]\d{0,2},\d{3}$/, /\+/, Spelling.commaOrGroup],
  [/^[+-]?\d*,\d+(e[+-]?\d+)?$/i, /\+/, Spelling.comma],
  [/^[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?$/, /,/g, Spelling.point],
  [/^[+-]?[1-9]\d{0,2}([. ']\d{3})+,\d+$/, /[. ']/g, Spelling.comma],
  [/^[+-]?[1-9]\d{0,2}(\.\d{3}){2,}$/, /\./g, Spelling.comma],
  [/^[+-]?[1-9]\d{0,2}([ ']\d{3})+(\.\d+)?$/, /[ ']/g, Spelling.whole],
];
const POINT_OR_GROUP = /^\s*[+-]?[1-9]\d{0,2}\.\d{3}$/;

function spellingOf(text: string): Spelling {
  if (text[text.length - 4] === '.' && POINT_OR_GROUP.test(text)) return Spelling.pointOrGroup;
  return text.includes('.') || !Number.isInteger(Number(text)) ? Spelling.point : Spelling.whole;
}

function withoutTrimmings(cell: string): string {
  const normal = /[^ -~]/.test(cell) ? cell.normalize('NFKC').replace('−', '-').replaceAll('’', "'") : cell;
  const wrapped = WRAPPED.exec(normal);
  if (wrapped) return wrapped[1] ?? wrapped[2];
  // In "1_000" or "3*4" the marks are no markup.
  const plain = /\d[_*^]+\d/.test(normal) ? normal : normal.replace(MARKUP, '').trim();
  return (WITH_SPREAD.exec(plain)?.[1] ?? plain).replace(/ *%$/, '');
}

/** The number in a cell, however it is dressed. A doubtful "1,234" is 1.234, and its spelling says so. */
export function numberIn(cell: string, isStep = false): [value: number, spelling: Spelling] | undefined {
  const step = isStep ? NUMBERED_STEP.exec(cell) : null;
  if (step) return [Number(step[1] ?? step[2]), Spelling.whole];
  const text = withoutTrimmings(cell);
  const notFinite = NOT_FINITE.exec(text);
  const short = isStep ? ABBREVIATED_STEP.exec(text) : null;
  if (notFinite) return [notFinite[2] ? NaN : Number(`${notFinite[1]}Infinity`), Spelling.whole];
  if (short) return [Number(`${short[1]}e${POWERS[short[2].toLowerCase()]}`), Spelling.whole];
  if (DECIMAL.test(text)) return [Number(text), spellingOf(text)];
  const local = /^[-+\d,]/.test(text) && LOCAL_NUMBERS.find(([pattern]) => pattern.test(text));
  return local ? [Number(text.replace(local[1], '').replace(',', '.')), local[2]] : undefined;
}

/** Names that look the same are the same, however a keyboard, a terminal or a spreadsheet encoded them. */
export function tidyText(text: string): string {
  if (!/[^ -~]/.test(text)) return text.trim();
  return stripVTControlCharacters(text)
    .normalize()
    .replace(LOST_SIGN, '±')
    .replace(/[\u00a0\u202f]/g, ' ')
    .replace(/[\u200b\ufeff]/g, '')
    .trim();
}

/** Two numbers in brackets may be any pair, so the second has to be small beside the first. */
export const isMeanAndSpread = (mean: number, sd: number): boolean =>
  sd >= 0 && sd <= mean / 4 && !(Number.isInteger(mean) && Number.isInteger(sd));

/** Stores a cell of the current row as a number, as text or, if it stands for a missing value, not at all. */
export function putCell(sheet: Sheet, column: SheetColumn, cell: string): void {
  const { keepsText, keepsLongIntegers, isStep, isOutcome } = column.kind;
  if (cell.length > LONGEST_TEXT) {
    const isName = column.kind.holdsNames || /^[^\s[{]{1,1000}$/.test(cell);
    if (isName) return sheet.putText(column, tidyText(cell));
    // Two prompts may be all that tells two runs apart.
    const shortened = `${tidyText(cell.slice(0, KEPT_OF_A_TEXT))}… ${(CRC32.str(cell) >>> 0).toString(16)}`;
    return /^\s*[[{]/.test(cell) ? undefined : sheet.putText(column, shortened);
  }
  if (cell === '' || keepsText || (keepsLongIntegers && /^\s*\d{16,}\s*$/.test(cell))) {
    const name = tidyText(cell);
    return name === '' ? undefined : sheet.putText(column, name);
  }
  const value = Number(cell);
  // Number() also takes blanks and "0x1f", which all give whole numbers.
  if (!Number.isNaN(value) && (!Number.isInteger(value) || DECIMAL.test(cell))) {
    return sheet.putNumber(column, value, spellingOf(cell));
  }
  const text = tidyText(cell);
  if (MISSING.test(text) && !(column.kind.namesMethod && /^none$/i.test(text))) return;
  if (PROSE.test(text)) return sheet.putText(column, text);
  const number = numberIn(text, isStep);
  const [mean, sd] = (PAIR.exec(text) ?? []).slice(1).map(Number);
  const spread = PLUS_MINUS.exec(text)?.[1].replace(',', '.');
  if (number) sheet.putNumber(column, ...number, spread === undefined ? spread : Number(spread));
  else if (isMeanAndSpread(mean, sd) && !holdsSetting(column.name))
    sheet.putNumber(column, mean, Spelling.point, sd);
  else if (isOutcome && /^(true|false)$/i.test(text)) sheet.putNumber(column, Number(text.length === 4));
  else sheet.putText(column, text);
}

/** Says how the first number like "1,234" was read, unless the file's other numbers leave no doubt. */
export function decimalMarkProblems(sheet: Sheet): LogProblem[] {
  const counts = sheet.spellingCounts;
  const settled = counts[Spelling.comma] > 0 !== counts[Spelling.point] > 0;
  const steps = sheet.columns.findIndex((column) => sheet.groupsSteps(column));
  const doubtful = settled || steps >= 0 ? Spelling.pointOrGroup : Spelling.commaOrGroup;
  if (counts[doubtful] === 0 || (steps < 0 && settled && sheet.groupedSpelling !== doubtful)) return [];
  const entry = sheet.entrySpellings.findIndex(
    (spelling, at) => spelling === doubtful && (steps < 0 || sheet.entryColumns[at] === steps),
  );
  const line = sheet.lines[sheet.starts.findIndex((start) => start > entry) - 1];
  const decimal = sheet.entryValues[entry].toFixed(3);
  const written = doubtful === Spelling.pointOrGroup ? decimal : decimal.replace('.', ',');
  const predicate =
    `holds "${written}", which could be ${decimal} or ${decimal.replace('.', '')}; such numbers were read ` +
    `like ${sheet.numberAt(entry)}. To settle it, save the file with decimal points and no thousands separators`;
  return [problemAt(line, predicate)];
}

/** Follows "Line 12". */
export function notANumber(sheet: Sheet, entry: number): string {
  return `has ${quoted(String(sheet.cellAt(entry)))} under ${quoted(sheet.nameAt(entry))}, which is not a number and was left out`;
}

/** Notices names that were probably meant as one, such as "photo" and "Photo.". */
export class LookAlikes {
  private readonly seen = new Set<string>();
  private readonly byOutline = new Map<string, string>();

  /** Returns the earlier name that this one resembles, the first time that it comes. */
  add(name: string): string | undefined {
    if (this.seen.has(name)) return undefined;
    this.seen.add(name);
    const outline = name.normalize('NFKC').toLowerCase().replace(/\s+/g, ' ').replace(/\.$/, '');
    const twin = this.byOutline.get(outline);
    if (twin === undefined) this.byOutline.set(outline, name);
    return twin;
  }
}
