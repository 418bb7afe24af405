const VARINT = 0;
const FIXED_64 = 1;
const DELIMITED = 2;
const FIXED_32 = 5;
const LONGEST_VARINT = 10;

const utf8 = new TextDecoder();

/** What stands before a field on the wire, by the field's number. Matching on it checks the type too. */
export const wireTag = {
  varint: (field: number): number => field * 8 + VARINT,
  fixed64: (field: number): number => field * 8 + FIXED_64,
  delimited: (field: number): number => field * 8 + DELIMITED,
  fixed32: (field: number): number => field * 8 + FIXED_32,
};

/**
 * Walks protocol buffers in place, and throws on a malformed one. pbf won't do for files that we can't
 * trust: it checks no length against its message, and reads floats from the wrong place in a subarray.
 */
export class ProtobufCursor {
  position = 0;
  readonly view: DataView;

  constructor(readonly bytes: Uint8Array) {
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  /** A signed integer, exact up to 2^53. */
  varint(): number {
    const first = this.bytes[this.position];
    if (first >= 0x80 || first === undefined) return this.longVarint();
    this.position++;
    return first;
  }

  private longVarint(): number {
    let value = 0;
    let complement = 0;
    for (let count = 1, scale = 1; count <= LONGEST_VARINT; count++, scale *= 128) {
      const byte = this.bytes[this.position++];
      // Only a negative number fills all ten bytes.
      if (byte < 0x80) return count === LONGEST_VARINT && byte > 0 ? -complement - 1 : value + byte * scale;
      value += (byte & 0x7f) * scale;
      complement += (~byte & 0x7f) * scale;
    }
    throw new RangeError('A number has no end.');
  }

  float(): number {
    return this.view.getFloat32((this.position += 4) - 4, true);
  }

  double(): number {
    return this.view.getFloat64((this.position += 8) - 8, true);
  }

  /** Steps into a delimited field of the message that ends at `limit`, and returns where the field ends. */
  enter(limit: number): number {
    const length = this.varint();
    if (length < 0 || this.position + length > limit) throw new RangeError('A field outruns its message.');
    return this.position + length;
  }

  text(limit: number): string {
    const end = this.enter(limit);
    const start = this.position;
    this.position = end;
    return this.textBetween(start, end);
  }

  textBetween(start: number, end: number): string {
    return utf8.decode(this.bytes.subarray(start, end));
  }

  skip(tag: number, limit: number): void {
    const type = tag & 7;
    if (type === VARINT) this.varint();
    else if (type === DELIMITED) this.position = this.enter(limit);
    else if (type === FIXED_64) this.position += 8;
    else if (type === FIXED_32) this.position += 4;
    else throw new RangeError('A field is of no known type.');
  }

  /** Visits each field up to `end`, and skips those that `visit` does not read. */
  fields(end: number, visit: (tag: number, end: number) => void): void {
    while (this.position < end) {
      const tag = this.varint();
      const start = this.position;
      visit(tag, end);
      if (this.position === start) this.skip(tag, end);
    }
  }

  /** Visits the fields of the nested message at the cursor. */
  message(limit: number, visit: (tag: number, end: number) => void): void {
    this.fields(this.enter(limit), visit);
  }
}
