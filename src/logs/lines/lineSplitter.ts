import { LIMITS } from '../limits';
import { asBuffer, decodeRange, detectEncoding, filledLength, SIGNATURE_BYTES } from './encoding';
import type { Encoding } from './encoding';

const LINE_FEED = 10;
const CARRIAGE_RETURN = 13;

/** Cuts bytes into lines that end in LF, CRLF or CR, wherever the chunks happen to end. */
export class LineSplitter {
  /** The number of the line that comes next. */
  nextLine = 1;
  /** Whether that line is past the limit, which ends the reading. */
  overlong = false;
  private encoding?: Encoding;
  private afterReturn = false;

  /** Passes on whole lines until `take` returns false, and returns how many bytes they held. */
  split(chunk: Uint8Array, take: (text: string, line: number) => boolean): number {
    if (!this.encoding && (chunk.length < SIGNATURE_BYTES || filledLength(chunk) < SIGNATURE_BYTES)) return 0;
    const encoding = (this.encoding ??= detectEncoding(chunk));
    const bytes = asBuffer(chunk);
    const width = encoding === 'utf-8' ? 1 : 2;
    const lowByte = encoding === 'utf-16be' ? 1 : 0;
    const find = (code: number, from: number): number => {
      let at = bytes.indexOf(code, from);
      while (width === 2 && at >= 0 && (at % 2 !== lowByte || bytes[at ^ 1] !== 0)) {
        at = bytes.indexOf(code, at + 1);
      }
      return at < 0 ? Infinity : at - lowByte;
    };

    let start = 0;
    let feed = -1;
    let carriageReturn = -1;
    for (;;) {
      if (feed < start) feed = find(LINE_FEED, start);
      if (carriageReturn < start) carriageReturn = find(CARRIAGE_RETURN, start);
      const end = Math.min(feed, carriageReturn);
      this.overlong = (end === Infinity ? filledLength(bytes) : end) - start > LIMITS.lineBytes;
      if (end === Infinity || this.overlong) return start;
      const completesPair = this.afterReturn && feed === start;
      const goOn = completesPair || take(decodeRange(bytes, start, end, encoding), this.nextLine++);
      this.afterReturn = end === carriageReturn;
      start = end + width;
      if (!goOn) return start;
    }
  }

  /** The text of the bytes that `split` left over. It ends in one zero if more is yet to arrive. */
  decodeTail(tail: Uint8Array): string {
    const encoding = this.encoding ?? detectEncoding(tail);
    const filled = filledLength(tail);
    const end = encoding === 'utf-8' ? filled : Math.min(tail.length, filled + (filled % 2));
    return decodeRange(asBuffer(tail), 0, end, encoding) + (end < tail.length ? '\0' : '');
  }
}
