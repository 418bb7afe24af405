import { inflateRawSync } from 'node:zlib';
import type { ByteSource } from '../format';
import { asBuffer } from '../lines/encoding';
import { LIMITS, pastLimit } from '../problemList';

const [DEFLATE, ZSTD] = [8, 93];
const LONGEST_ENDING = 2 ** 16 + 98;

/**
 * The entries of a zip file by name, each unpacked on demand. Of two with one name the later holds. Zip libraries
 * want the whole file in memory, or lack Zstandard. It throws for a damaged file.
 */
export async function zipEntries(source: ByteSource): Promise<Map<string, () => Uint8Array>> {
  const zstd = await import('fzstd');
  const read = (at: number, length: number): Buffer => asBuffer(source.read(at, length));
  const ending = read(Math.max(0, source.size - LONGEST_ENDING), LONGEST_ENDING);
  const [end, end64] = ['PK\x05\x06', 'PK\x06\x06'].map((mark) => ending.lastIndexOf(mark));
  if (end < 0) throw new Error('it is cut short, and may still be being written');
  const start =
    end64 === end - 76 ? Number(ending.readBigUInt64LE(end64 + 48)) : ending.readUInt32LE(end + 16);
  const directory = read(start, LIMITS.documentBytes);
  const entries = new Map<string, () => Uint8Array>();
  for (let next = 0; directory.toString('latin1', next, next + 4) === 'PK\x01\x02';) {
    const entry = directory.subarray(next);
    const [nameLength, extraLength, commentLength] = [28, 30, 32].map((at) => entry.readUInt16LE(at));
    next += 46 + nameLength + extraLength + commentLength;
    entries.set(entry.toString('utf8', 46, 46 + nameLength), () => {
      const [packed, size, near] = [20, 24, 42].map((at) => entry.readUInt32LE(at));
      if (size > LIMITS.documentBytes) throw new Error(`an entry ${pastLimit('documentBytes')}`);
      // Past 4 GiB, the place is in the entry's first extra field.
      const place = near === 0xffffffff ? Number(entry.readBigUInt64LE(50 + nameLength)) : near;
      const local = read(place, 30);
      const bytes = read(place + 30 + local.readUInt16LE(26) + local.readUInt16LE(28), packed);
      const method = entry.readUInt16LE(10);
      if (method === ZSTD) return zstd.decompress(bytes);
      return method === DEFLATE ? inflateRawSync(bytes, { maxOutputLength: LIMITS.documentBytes }) : bytes;
    });
  }
  return entries;
}
