const [VARINT, FIXED_64, DELIMITED, FIXED_32] = [0, 1, 2, 5];
const LONGEST_VARINT = 10;

export function varintEnd(bytes: Uint8Array, at: number): number {
  while (bytes[at] >= 0x80) at++;
  return at + 1;
}

/** A signed integer, exact up to 2^53. */
export function varintAt(bytes: Uint8Array, at: number): number {
  if (bytes[at] < 0x80) return bytes[at];
  let value = 0;
  for (let next = at, scale = 1; next < at + LONGEST_VARINT - 1; next++, scale *= 128) {
    value += (bytes[next] & 0x7f) * scale;
    if (!(bytes[next] >= 0x80)) return value;
  }
  // Only a negative number fills all ten bytes.
  const groups = bytes.subarray(at, at + LONGEST_VARINT);
  const bits = groups.reduceRight((high, byte) => (high << 7n) | BigInt(byte & 0x7f), 0n);
  return Number(BigInt.asIntN(64, bits));
}

/**
 * A protocol buffer, or one of its fields, read in place. It throws if it is malformed. pbf won't do for files
 * that we can't trust: it checks no length against its message.
 */
export class ProtoField {
  private members?: ProtoField[];

  constructor(
    readonly bytes: Buffer,
    readonly start: number,
    readonly end: number,
    readonly number = 0,
  ) {}

  /** The values of a repeated field. */
  all(number: number): ProtoField[] {
    return (this.members ??= this.split()).filter((field) => field.number === number);
  }

  get(number: number): ProtoField | undefined {
    return (this.members ??= this.split()).find((field) => field.number === number);
  }

  get text(): string {
    return this.bytes.toString('utf8', this.start, this.end);
  }

  get integer(): number {
    return varintAt(this.bytes, this.start);
  }

  get double(): number {
    return this.bytes.readDoubleLE(this.start);
  }

  private split(): ProtoField[] {
    const { bytes } = this;
    const fields: ProtoField[] = [];
    for (let end = this.start; end < this.end;) {
      const key = varintAt(bytes, end);
      const type = key & 7;
      let start = varintEnd(bytes, end);
      if (type === VARINT) end = varintEnd(bytes, start);
      else if (type === DELIMITED) end = varintAt(bytes, start) + (start = varintEnd(bytes, start));
      else end = start + (type === FIXED_64 ? 8 : type === FIXED_32 ? 4 : NaN);
      if (!(start <= end && end <= this.end)) throw new RangeError('A field is malformed.');
      fields.push(new ProtoField(bytes, start, end, key >> 3));
    }
    return fields;
  }
}
