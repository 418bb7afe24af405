import { setImmediate } from 'node:timers/promises';
import { count } from '../../text/phrases';
import { isObject, parseJson, type JsonObject } from '../json/parseJson';
import { pastLimit } from '../limits';
import { LineSplitter } from '../lines/lineSplitter';
import { splitCells, splitUnknown } from '../table/splitCells';
import type { Fields } from './example';

/** One row of a table or one JSON line, or what is wrong with it, to follow "Line 12". */
export type Row = { fields: readonly string[]; get: Fields } | string;

/** A quote that stays open longer than this was never meant to open. */
const MOST_LINES_A_ROW = 1000;

/** Other work gets a turn after this much. */
const CHUNK_BYTES = 2 ** 19;

/** Passes on each line until `take` returns false. Returns the line that was too long, if any. */
async function eachLine(
  bytes: Uint8Array,
  take: (text: string, line: number) => boolean,
): Promise<number | undefined> {
  const splitter = new LineSplitter();
  let goOn = true;
  let consumed = 0;
  for (let end = 0; goOn && end < bytes.length;) {
    if (end > 0) await setImmediate();
    end += CHUNK_BYTES;
    consumed += splitter.split(bytes.subarray(consumed, end), (text, line) => (goOn = take(text, line)));
    if (splitter.overlong) return splitter.nextLine;
  }
  if (goOn) take(splitter.decodeTail(bytes.subarray(consumed)).replace(/\0$/, ''), splitter.nextLine);
  return undefined;
}

function jsonRow(text: string): Row {
  const parsed = parseJson(text);
  if (parsed.error !== undefined) return parsed.error;
  if (!isObject(parsed.value)) return 'is not a JSON object';
  const record: JsonObject = parsed.value;
  return {
    fields: Object.keys(record),
    get: (field) => (Object.hasOwn(record, field) ? record[field] : undefined),
  };
}

/** Reads the rows under a header. A cell in quotes may span lines. */
class Table {
  private readonly fields: string[];
  private readonly delimiter: string;
  private readonly positions: Map<string, number>;
  /** The lines so far of a row whose quote is still open. */
  readonly open: string[] = [];

  constructor(header: string) {
    const { cells, delimiter } = splitUnknown(header);
    this.fields = cells.map((cell) => cell.trim());
    this.delimiter = delimiter;
    this.positions = new Map(this.fields.map((field, position) => [field, position]));
  }

  /** Undefined while the row goes on. */
  rowOf(text: string): Row | undefined {
    const { fields, delimiter, positions, open } = this;
    // Tab-separated text is seldom quoted, and often holds a stray quote.
    const plain = delimiter === '\t' && open.length === 0 ? text.split('\t') : [];
    const isPlain = plain.length === fields.length && !plain.some((cell) => /^".*"$/.test(cell));
    const cells = isPlain
      ? plain
      : splitCells(open.length === 0 ? text : [...open, text].join('\n'), delimiter);
    if (!cells && open.push(text) < MOST_LINES_A_ROW) return undefined;
    open.length = 0;
    if (!cells) return 'opens a quote that is never closed';
    if (cells.length !== fields.length)
      return `has ${count(cells.length, 'cell')} where the header has ${fields.length}`;
    return { fields, get: (field) => cells[positions.get(field) ?? -1] };
  }
}

/** Passes on each row of a table or of JSON Lines until `take` returns false. */
export async function eachRow(bytes: Uint8Array, take: (row: Row, line: number) => boolean): Promise<void> {
  let syntax: Table | 'json' | undefined;
  let start = 0;
  const overlong = await eachLine(bytes, (text, line) => {
    const continues = syntax instanceof Table && syntax.open.length > 0;
    if (!continues && text.trim() === '') return true;
    if (!continues) start = line;
    if (syntax === undefined && !text.trimStart().startsWith('{')) {
      syntax = new Table(text);
      return true;
    }
    syntax ??= 'json';
    const row = syntax === 'json' ? jsonRow(text) : syntax.rowOf(text);
    return row === undefined || take(row, start);
  });
  if (overlong !== undefined) take(`${pastLimit('lineBytes')} and ends the reading`, overlong);
  else if (syntax instanceof Table && syntax.open.length > 0)
    take('opens a quote that is never closed', start);
}

/** The names of the fields, from a file's first bytes. The first JSON record may be longer than those. */
export function fieldsIn(head: string): string[] {
  const first = /\S.*/.exec(head)?.[0] ?? '';
  if (first.startsWith('[')) return [];
  if (!first.startsWith('{')) return splitUnknown(first).cells.map((cell) => cell.trim());
  return [...first.matchAll(/[{,]\s*"([^"\\]{1,100})"\s*:/g)].map(([, field]) => field);
}
