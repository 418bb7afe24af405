import { Damage, LARGEST_RECORD } from '../binary/damage';
import { ProtobufCursor, wireTag } from '../binary/protobuf';
import type { LogProblem } from '../format';
import { filledLength } from '../lines/encoding';
import { checksum } from './checksum';

// A record is: u64 length, the length's checksum, the payload, the payload's checksum.
const HEADER = 12;
const FOOTER = 4;
/** A longer record holds no scalar unless it has several values. */
const LARGE_RECORD = 1 << 20;
/** Enough of a payload to reach the length of its first value. */
const PEEK = 64;
const SUMMARY = wireTag.delimited(5);

/** The payload's length, or -1 if no sound header stands here. */
function lengthAt({ view }: ProtobufCursor, at: number): number {
  if (view.getInt32(at + 4, true) !== 0) return -1;
  return view.getInt32(at + 8, true) === checksum(view, at, at + 8) ? view.getUint32(at, true) : -1;
}

export function holdsRecord(head: Uint8Array): boolean {
  const cursor = new ProtobufCursor(head);
  for (let at = 0; at + HEADER <= head.length; at++) if (lengthAt(cursor, at) >= 0) return true;
  return false;
}

/** TensorFlow 1 merges a step's images and scalars into one event. */
function holdsSeveralValues(start: Uint8Array): boolean {
  const cursor = new ProtobufCursor(start);
  try {
    for (let tag = cursor.varint(); tag !== SUMMARY; tag = cursor.varint()) cursor.skip(tag, start.length);
    const summaryEnd = cursor.enter(Infinity);
    cursor.varint();
    return cursor.enter(Infinity) < summaryEnd;
  } catch {
    return false;
  }
}

/** Cuts an event file into records, checks them, and finds the next sound one after damage. */
export class RecordFrames {
  private offset = 0;
  private readonly damage = new Damage();

  /** `onRecord` gets a cursor at the payload's start, and throws if the payload is malformed. */
  constructor(private readonly onRecord: (cursor: ProtobufCursor, end: number) => void) {}

  read(bytes: Uint8Array): number {
    // A Buffer's `slice` would not copy, and tags are kept after the bytes are reused.
    const cursor = new ProtobufCursor(new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.length));
    const filled = filledLength(bytes);
    let at = 0;
    while (at + HEADER <= bytes.length) {
      const next = this.readRecord(cursor, at, filled);
      if (next === at) break;
      at = next;
    }
    this.offset += at;
    return at;
  }

  /** Returns where to go on, which is `at` itself while the record may yet be completed. */
  private readRecord(cursor: ProtobufCursor, at: number, filled: number): number {
    const start = at + HEADER;
    const length = lengthAt(cursor, at);
    if (length < 0) return start > filled ? at : this.passDamage(at);
    const end = start + length;
    if (length > LARGE_RECORD) {
      if (start + PEEK > filled) return at;
      const mayHoldScalars = holdsSeveralValues(cursor.bytes.subarray(start, start + PEEK));
      if (mayHoldScalars && length > LARGEST_RECORD) this.damage.noteOversized(this.offset + at);
      if (!mayHoldScalars || length > LARGEST_RECORD) return end + FOOTER;
    }
    if (end + FOOTER > cursor.bytes.length) return at;
    if (cursor.view.getInt32(end, true) !== checksum(cursor.view, start, end)) {
      return end + FOOTER > filled ? at : this.passDamage(at);
    }
    try {
      cursor.position = start;
      this.onRecord(cursor, end);
      this.damage.isOpen = false;
    } catch {
      this.damage.note(this.offset + at);
    }
    return end + FOOTER;
  }

  /** Moves on by one byte only, because bytes may be missing from the record. */
  private passDamage(at: number): number {
    this.damage.note(this.offset + at);
    return at + 1;
  }

  problems(tail?: Uint8Array): LogProblem[] {
    const problems = this.damage.problems();
    if (tail && filledLength(tail) > 0 && !this.damage.isOpen) {
      problems.push({ message: `The last record, at byte ${this.offset}, is cut short and was left out.` });
    }
    return problems;
  }
}
