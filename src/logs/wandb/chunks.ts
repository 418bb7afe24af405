import crc32 from 'crc-32';
import { Damage, LARGEST_RECORD } from '../binary/damage';
import type { LogProblem } from '../format';
import { filledLength } from '../lines/encoding';

// LevelDB's log format: blocks of chunks, each a u32 checksum, a u16 length, a type and the data.
const BLOCK = 32_768;
const FILE_HEADER = 7;
const CHUNK_HEADER = 7;
const [FULL, FIRST, LAST] = [1, 2, 4];
/** Bounds the search for a sound chunk in a block of noise. */
const MOST_TRIES = 512;

/** Where the chunk at `at` would end, or -1 if no header can stand there. */
function claimedEnd(bytes: Uint8Array, at: number): number {
  const type = bytes[at + 6];
  return type >= FULL && type <= LAST ? at + CHUNK_HEADER + bytes[at + 4] + bytes[at + 5] * 256 : -1;
}

function isSound(bytes: Uint8Array, at: number, end: number): boolean {
  if (end < 0 || end > bytes.length) return false;
  const stored = bytes[at] | (bytes[at + 1] << 8) | (bytes[at + 2] << 16) | (bytes[at + 3] << 24);
  return stored === crc32.buf(bytes.subarray(at + 6, end));
}

/** Joins a `.wandb` file's chunks into records, checks them, and finds the next sound one after damage. */
export class Chunks {
  private offset = 0;
  private readonly damage = new Damage();
  /** The record whose last chunk has yet to come. */
  private open: { offset: number; pieces: Uint8Array[] } | undefined;

  /** `onRecord` throws if the record is malformed. */
  constructor(private readonly onRecord: (record: Uint8Array) => void) {}

  read(bytes: Uint8Array): number {
    const filled = filledLength(bytes);
    let at = 0;
    while (at + CHUNK_HEADER <= bytes.length) {
      const next = this.readChunk(bytes, at, filled);
      if (next === at) break;
      at = next;
    }
    this.offset += at;
    return at;
  }

  /** Returns where to go on, which is `at` itself while the chunk may yet be completed. */
  private readChunk(bytes: Uint8Array, at: number, filled: number): number {
    const offset = this.offset + at;
    if (offset === 0) return FILE_HEADER;
    const blockEnd = at + BLOCK - (offset % BLOCK);
    if (blockEnd - at < CHUNK_HEADER) return blockEnd;
    const end = claimedEnd(bytes, at);
    if (isSound(bytes, at, end)) {
      this.take(bytes[at + 6], bytes.subarray(at + CHUNK_HEADER, end), offset);
      return end;
    }
    // A torn chunk and a corrupt one look alike until something is written after them.
    const next = nextSoundChunk(bytes, at, blockEnd);
    if (next === undefined && filled <= at + 2 * BLOCK + CHUNK_HEADER) return at;
    this.damage.note(this.open?.offset ?? offset);
    this.open = undefined;
    return next ?? blockEnd;
  }

  private take(type: number, data: Uint8Array, offset: number): void {
    if (type === FULL || type === FIRST) {
      if (this.open) this.damage.note(this.open.offset);
      this.open = type === FIRST ? { offset, pieces: [] } : undefined;
    }
    if (type === FULL) return this.deliver(data, offset);
    const record = this.open;
    if (!record) return this.damage.note(offset);
    const fits = offset - record.offset <= LARGEST_RECORD;
    if (fits) record.pieces.push(Uint8Array.from(data));
    if (type !== LAST) return;
    this.open = undefined;
    if (fits) this.deliver(Buffer.concat(record.pieces), record.offset);
    else this.damage.noteOversized(record.offset);
  }

  private deliver(record: Uint8Array, offset: number): void {
    try {
      this.onRecord(record);
      this.damage.isOpen = false;
    } catch {
      this.damage.note(offset);
    }
  }

  /** A torn last chunk is no problem: W&B writes by the block, so the file of a live run always has one. */
  problems(tail?: Uint8Array): LogProblem[] {
    const problems = this.damage.problems();
    const filled = tail ? filledLength(tail) : 0;
    if (tail && filled >= CHUNK_HEADER && claimedEnd(tail, 0) <= filled && !this.damage.isOpen) {
      problems.push({ message: `The last record, at byte ${this.offset}, is corrupt and was left out.` });
    }
    return problems;
  }
}

/** Looks past the block's end too, because lost bytes move every later chunk off its block. */
function nextSoundChunk(bytes: Uint8Array, after: number, blockEnd: number): number | undefined {
  const last = Math.min(after + BLOCK, bytes.length - CHUNK_HEADER);
  for (let at = after + 1, tries = 0; at <= last; at++) {
    if (tries >= MOST_TRIES && at !== blockEnd) continue;
    const end = claimedEnd(bytes, at);
    if (end < 0 || end - at > BLOCK) continue;
    if (isSound(bytes, at, end)) return at;
    tries++;
  }
  return undefined;
}
