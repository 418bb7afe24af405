import CRC32 from 'crc-32';
import type { AppendedFormat, LogContent, LogFile, LogReader } from '../logs/format';
import { DOUBTFUL_ENDING } from '../logs/lines/cutShort';
import type { OpenFile, Pacer } from './disk';

const CHUNK_BYTES = 2 ** 18;
/** Above the largest record that any reader takes whole. */
const LARGEST_WINDOW = 2 ** 27;
/** A rewrite is noticed at once by a change in the file's first block, or in the last bytes that were parsed. */
const BLOCK_BYTES = 2 ** 20;
const CLOSING_BYTES = 4096;
/** The other blocks are checked after a wait that grows with the file, which keeps that under 0.5% of a core. */
const AUDITED_BYTES_A_MS = 2000;

// Filled and used within one synchronous stretch, so all logs can share it.
const scratch = Buffer.allocUnsafeSlow(BLOCK_BYTES);

/** What a file's writer seems to be doing, by how long the file has lain unchanged. */
export type Writer = 'writing' | 'paused' | 'stopped';

interface Stretch {
  position: number;
  length: number;
  checksum: number;
}

/** Feeds a reader the bytes of a file that it has not yet consumed. */
export class AppendedLog {
  private readonly reader: LogReader;
  /** How much of the file its reader was opened with. */
  readonly headBytes: number;
  private offset = 0;
  /** The file as it was when last read. */
  private stats: OpenFile['stats'] | undefined;
  /** All that was parsed. */
  private readonly blocks: Stretch[] = [];
  private auditAt = Infinity;
  private closing: Stretch = { position: 0, length: 0, checksum: 0 };
  /** The bytes that the reader left at the end of the file. */
  private tail: Uint8Array = new Uint8Array();

  /** `canResume` is false for a single read, which needs no checksums. */
  constructor(
    format: AppendedFormat,
    log: LogFile,
    private readonly canResume: boolean,
  ) {
    this.reader = format.open(log);
    this.headBytes = log.head.length;
  }

  get hasTail(): boolean {
    return this.tail.length > 0;
  }

  /** A network mount may fill in zeros without any change of size or time, and the audit of a changed file falls due. */
  get needsAnotherLook(): boolean {
    return (this.tail.at(-1) === 0 && this.tail.length <= BLOCK_BYTES) || Date.now() >= this.auditAt;
  }

  /** Whether the file still begins with what was parsed. */
  async isContinuedBy(file: OpenFile, pacer: Pacer): Promise<boolean> {
    const { ino, size, mtimeMs } = file.stats;
    if (ino !== this.stats?.ino || size < Math.min(this.stats.size, this.offset)) return false;
    const wasEdited = size === this.stats.size && mtimeMs !== this.stats.mtimeMs;
    const isAudit = wasEdited || Date.now() >= this.auditAt || this.blocks.length < 2;
    this.auditAt = isAudit ? Infinity : Math.min(this.auditAt, Date.now() + this.offset / AUDITED_BYTES_A_MS);
    for (const { position, length, checksum } of [
      this.closing,
      ...(isAudit ? this.blocks : this.blocks.slice(0, 1)),
    ]) {
      if (CRC32.buf(file.read(position, length, scratch)) !== checksum) return false;
      if (isAudit) await pacer.pause();
    }
    return true;
  }

  /** Returns whether there was anything new. */
  async advance(file: OpenFile, pacer: Pacer, mostBytes = Infinity): Promise<boolean> {
    const [offsetBefore, tailBefore] = [this.offset, this.tail];
    const end = Math.min(file.stats.size, mostBytes);
    this.stats = file.stats;
    this.tail = new Uint8Array();
    for (let window = CHUNK_BYTES; this.offset < end && !this.reader.done && !pacer.stopped;) {
      const bytes = file.read(this.offset, window, scratch);
      const consumed = this.reader.read(bytes);
      if (consumed > 0) {
        if (this.canResume) this.remember(bytes.subarray(0, consumed));
        this.offset += consumed;
        window = CHUNK_BYTES;
      } else if (bytes.length < window || window >= LARGEST_WINDOW) {
        this.tail = new Uint8Array(bytes);
        break;
      } else window *= 4;
      await pacer.pause();
    }
    return this.offset !== offsetBefore || Buffer.compare(this.tail, tailBefore) !== 0;
  }

  /** Once the writer pauses, the values are those of a single read. Only the complaint about a torn line waits. */
  content(writer: Writer): LogContent {
    if (writer === 'stopped') return this.reader.content(this.tail);
    const finished = this.reader.content();
    if (writer === 'writing' || !this.hasTail) return finished;
    const content = this.reader.content(this.tail);
    const doubts = content.problems.filter(({ cause }) => cause === DOUBTFUL_ENDING);
    return { ...content, problems: [...finished.problems, ...doubts] };
  }

  private remember(parsed: Uint8Array): void {
    const { blocks, offset } = this;
    let block = blocks.at(-1);
    // A record that was skipped unread leaves a gap.
    if (!block || block.position + block.length < offset || block.length + parsed.length > BLOCK_BYTES)
      blocks.push((block = { position: offset, length: 0, checksum: 0 }));
    block.checksum = CRC32.buf(parsed, block.checksum);
    block.length += parsed.length;
    const last = parsed.subarray(-CLOSING_BYTES);
    this.closing = {
      position: offset + parsed.length - last.length,
      length: last.length,
      checksum: CRC32.buf(last),
    };
  }
}
