import { isUtf8 } from 'node:buffer';
import { setImmediate } from 'node:timers/promises';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import type { ByteSource } from '../format';
import { LIMITS, pastLimit, type ProblemList } from '../problemList';
import { tidyText } from '../sheet/cells';
import { asBuffer, filledLength } from './encoding';

const LINE_FEED = 10;
const CARRIAGE_RETURN = 13;
/** Other work gets a turn after this much of a stream. */
const CHUNK_BYTES = 2 ** 19;

/** Takes a line without its end, and returns false to stop the reading. */
type TakeLine = (text: string, line: number, isOpen?: boolean) => unknown;

/** Cuts bytes into lines that end in LF, CRLF or CR, wherever the chunks happen to end. */
export class LineSplitter {
  /** The number of the line that comes next. */
  nextLine = 1;
  /** Whether that line is past the limit, which ends the reading. */
  overlong = false;
  /** Whether the line that was last decoded has bytes that are no text. */
  isLossy = false;
  /** Known once the first bytes have come. */
  private encoding?: string;
  private afterReturn = false;
  private stopped = false;

  /** `shorten` gives the part of a long line that is worth decoding, where it can tell. */
  constructor(private readonly shorten?: (line: Buffer) => string | undefined) {}

  /** Passes on whole lines, and returns how many bytes they held. */
  split(chunk: Uint8Array, take: TakeLine): number {
    if (!this.encoding && filledLength(chunk) < 2) return 0;
    this.encoding ??= getBOMEncoding(chunk) ?? 'utf-8';
    const bytes = asBuffer(chunk);
    const width = this.encoding === 'utf-8' ? 1 : 2;
    const lowByte = this.encoding === 'utf-16be' ? 1 : 0;
    const find = (code: number, from: number): number => {
      let at = bytes.indexOf(code, from);
      while (width === 2 && at >= 0 && (at % 2 !== lowByte || bytes[at ^ 1] !== 0))
        at = bytes.indexOf(code, at + 1);
      return at < 0 ? bytes.length : at - lowByte;
    };
    let start = 0;
    for (let feed = -1, carriageReturn = -1; !this.stopped;) {
      if (feed < start) feed = find(LINE_FEED, start);
      if (carriageReturn < start) carriageReturn = find(CARRIAGE_RETURN, start);
      const end = Math.min(feed, carriageReturn);
      this.overlong = (end === bytes.length ? filledLength(bytes) : end) - start > LIMITS.lineBytes;
      if (end === bytes.length || this.overlong) break;
      const completesPair = this.afterReturn && feed === start;
      if (!completesPair) this.stopped = take(this.decode(bytes, start, end), this.nextLine++) === false;
      this.afterReturn = end === carriageReturn;
      start = end + width;
    }
    return start;
  }

  /** Passes on each line of a whole file. The last may lack its end, or be empty. */
  async stream(source: ByteSource, faults: ProblemList, take: TakeLine): Promise<void> {
    const buffer = Buffer.allocUnsafe(Math.min(source.size, CHUNK_BYTES));
    for (let start = 0, length = CHUNK_BYTES; ; await setImmediate()) {
      const bytes = source.read(start, length, buffer);
      const consumed = this.split(bytes, take);
      if (this.overlong) return faults.add(this.nextLine, `${pastLimit('lineBytes')} and ends the reading`);
      if (this.stopped) return;
      if (bytes.length < length)
        return void take(this.decodeTail(bytes.subarray(consumed), ''), this.nextLine, true);
      start += consumed;
      length = consumed > 0 ? CHUNK_BYTES : 2 * length;
    }
  }

  /** The text of the bytes that `split` left over. It ends in `mark` if zeros show that more is yet to arrive. */
  decodeTail(tail: Uint8Array, mark = '\0'): string {
    let end = filledLength(tail);
    if (this.encoding?.startsWith('utf-16')) end = Math.min(tail.length, end + (end % 2));
    return this.decode(asBuffer(tail), 0, end) + (end > 0 && end < tail.length ? mark : '');
  }

  private decode(bytes: Buffer, start: number, end: number): string {
    const { encoding = 'utf-8' } = this;
    // A TextDecoder, which also drops the byte order mark, costs several times as much for each line.
    const text =
      encoding !== 'utf-8' || bytes[start] === 0xef
        ? new TextDecoder(encoding).decode(bytes.subarray(start, end))
        : (this.shorten?.(bytes.subarray(start, end)) ?? bytes.toString('utf8', start, end));
    const mayBeLossy = encoding === 'utf-8' && text.includes('\ufffd') && tidyText(text).includes('\ufffd');
    this.isLossy = mayBeLossy && !isUtf8(bytes.subarray(start, end));
    return text;
  }
}
