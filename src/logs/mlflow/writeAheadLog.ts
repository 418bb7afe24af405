// SQLite's write-ahead log, as https://www.sqlite.org/fileformat.html#the_write_ahead_log defines it.
const LOG_HEADER = 32;
const FRAME_HEADER = 24;
const LITTLE_ENDIAN_MAGIC = 0x377f0682;
const BIG_ENDIAN_MAGIC = 0x377f0683;
/** The two bytes of a database's header that say 2 in WAL mode and 1 otherwise. */
const JOURNAL_MODE = 18;

type Checksum = readonly [number, number];

interface Commits {
  pageSize: number;
  /** The database's size in pages after the last commit. */
  pageCount: number;
  /** Where each committed frame starts, oldest first. */
  frames: number[];
}

function extend([first, second]: Checksum, log: DataView, start: number, length: number): Checksum {
  const littleEndian = log.getUint32(0) === LITTLE_ENDIAN_MAGIC;
  for (let at = start; at < start + length; at += 8) {
    first = (first + log.getUint32(at, littleEndian) + second) >>> 0;
    second = (second + log.getUint32(at + 4, littleEndian) + first) >>> 0;
  }
  return [first, second];
}

function isStoredAt(log: DataView, at: number, [first, second]: Checksum): boolean {
  return log.getUint32(at) === first && log.getUint32(at + 4) === second;
}

/** The log ends at the first frame that is torn or left over from before a checkpoint. */
function findCommits(log: DataView): Commits | undefined {
  if (log.byteLength < LOG_HEADER) return undefined;
  if (![LITTLE_ENDIAN_MAGIC, BIG_ENDIAN_MAGIC].includes(log.getUint32(0))) return undefined;
  const pageSize = log.getUint32(8);
  let checksum = extend([0, 0], log, 0, 24);
  if (pageSize < 512 || pageSize % 512 !== 0 || !isStoredAt(log, 24, checksum)) return undefined;
  const frames: number[] = [];
  let committed = 0;
  let pageCount = 0;
  for (let at = LOG_HEADER; at + FRAME_HEADER + pageSize <= log.byteLength; at += FRAME_HEADER + pageSize) {
    checksum = extend(extend(checksum, log, at, 8), log, at + FRAME_HEADER, pageSize);
    const hasSalt = log.getBigUint64(at + 8) === log.getBigUint64(16);
    if (!hasSalt || !isStoredAt(log, at + 16, checksum)) break;
    frames.push(at);
    if (log.getUint32(at + 4) === 0) continue;
    committed = frames.length;
    pageCount = log.getUint32(at + 4);
  }
  return committed > 0 ? { pageSize, pageCount, frames: frames.slice(0, committed) } : undefined;
}

/** A copy of the database with the log's committed transactions applied, which needs no log to be opened. */
export function applyLog(database: Uint8Array, log: Uint8Array = new Uint8Array()): Uint8Array {
  const view = new DataView(log.buffer, log.byteOffset, log.length);
  const { pageSize = 0, pageCount = 0, frames = [] } = findCommits(view) ?? {};
  // Each page comes from one of the two files, which bounds the size that a broken log can ask for.
  const size =
    frames.length > 0 ? Math.min(pageCount * pageSize, database.length + log.length) : database.length;
  const copy = new Uint8Array(size);
  copy.set(database.subarray(0, size));
  for (const at of frames) {
    const target = (view.getUint32(at) - 1) * pageSize;
    const page = log.subarray(at + FRAME_HEADER, at + FRAME_HEADER + pageSize);
    if (target >= 0 && target + pageSize <= size) copy.set(page, target);
  }
  return copy.fill(1, JOURNAL_MODE, JOURNAL_MODE + 2);
}
