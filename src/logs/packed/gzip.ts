import { constants, gunzipSync } from 'node:zlib';
import type { Source } from '../../reading/reading';
import { errorMessage } from '../../text/phrases';
import { formatOf, HEAD_BYTES, skipped, unreadable } from '../format';
import type { ByteSource, LogContent, LogFile, LogFormat, PackedFormat } from '../format';
import { LIMITS } from '../problemList';

const SUFFIX = /\.gz$/i;
/** Enough to tell a data set by. */
const FIRST_BYTES = 2 ** 18;

/** Reads a log that is no file on disk. Undefined if no format recognises it. */
export async function readBytes(
  formats: readonly LogFormat[],
  source: Source,
  bytes: Uint8Array,
): Promise<LogContent | undefined> {
  const file = { ...source, head: bytes.subarray(0, HEAD_BYTES) };
  const format = formatOf(formats, file, !formats.some((any) => any.mayHold(file.path)));
  if (!format) return undefined;
  if ('parse' in format) return format.parse(file, bytes, new Map());
  if ('unpack' in format)
    return format.unpack(file, { size: bytes.length, read: (at, length) => bytes.subarray(at, at + length) });
  const reader = format.open(file);
  return reader.content(bytes.subarray(reader.read(bytes)));
}

async function unpack(formats: readonly LogFormat[], file: LogFile, source: ByteSource): Promise<LogContent> {
  const read = async (length: number, finishFlush?: number): Promise<LogContent> => {
    const bytes = gunzipSync(source.read(0, length), { finishFlush, maxOutputLength: LIMITS.documentBytes });
    const content = await readBytes(formats, { ...file, path: file.path.replace(SUFFIX, '') }, bytes);
    return content ?? skipped('gzip', 'It holds no log in a known format.');
  };
  const start = source.size > FIRST_BYTES ? await read(FIRST_BYTES, constants.Z_SYNC_FLUSH) : undefined;
  if (start?.skipped && start.format !== 'console') return start;
  const length = Math.min(source.size, LIMITS.documentBytes);
  return read(length).catch(async (error) => {
    // This flush takes what there is of a file that is cut short.
    const content = await read(length, constants.Z_SYNC_FLUSH);
    const message = `The file cannot be unpacked to its end: ${errorMessage(error)}.`;
    return content.skipped ? content : { ...content, problems: [{ message }, ...content.problems] };
  });
}

/** Any of `formats`, compressed. It is read as if it lay there without its suffix. */
export function gzipOf(formats: readonly LogFormat[]): PackedFormat {
  return {
    mayHold: (path) => SUFFIX.test(path) && formats.some((inner) => inner.mayHold(path.replace(SUFFIX, ''))),
    recognises: ({ head }) => head[0] === 0x1f && head[1] === 0x8b,
    unpack: (file, source) =>
      unpack(formats, file, source).catch(unreadable('gzip', 'gzip of up to 256 MiB unpacked')),
  };
}
