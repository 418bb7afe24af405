/** Tells a file's format, and parses those that are not appended to. */

import {
  formatOf,
  HEAD_BYTES,
  type AppendedFormat,
  type LogContent,
  type LogFile,
  type LogFormat,
} from '../logs/format';
import { FORMATS } from '../logs/formats';
import { LIMITS } from '../logs/problemList';
import type { Source } from '../reading/reading';
import { statOf, type Disk, type OpenFile } from './disk';

export const STUDY_FILE = 'ood-lens.yaml';
const DATABASE_BYTES = 2 ** 30;

export interface LogToRead extends Source {
  /** The user named the file outright. */
  named?: boolean;
}

export const mayBeLog = (path: string): boolean => FORMATS.some((format) => format.mayHold(path));

/** A text file of any name is opened once a template says what its lines hold. */
export function isDescribedText({ path, stated = [] }: Source): boolean {
  return path.endsWith('.txt') && stated.some(({ place }) => place === 'line');
}

export function recognise(
  { path, stated, shown, named }: LogToRead,
  file: OpenFile,
): { log: LogFile; format?: LogFormat } {
  const log = { path, stated, shown, head: file.read(0, HEAD_BYTES) };
  return { log, format: formatOf(FORMATS, log, named || isDescribedText(log)) };
}

const OUTLINED = FORMATS.flatMap((format) => ('outlineByPath' in format ? format : []));

/** A file of examples that its path alone describes. */
export function outlineByPath(path: string): LogContent | undefined {
  return OUTLINED.find((format) => format.mayHold(path))?.outlineByPath?.(path);
}

/** The suffixes of the files that belong to one of this format. */
export const companionsOf = (format?: LogFormat): readonly string[] =>
  (format && 'parse' in format && format.companions) || [];

export async function parseWhole(
  format: Exclude<LogFormat, AppendedFormat>,
  log: LogFile,
  file: OpenFile,
  disk: Disk,
): Promise<LogContent> {
  if ('unpack' in format) return format.unpack(log, file.source);
  const bytes = file.readWhole(format.companions ? DATABASE_BYTES : LIMITS.documentBytes);
  const suffixes = companionsOf(format).filter((suffix) => statOf(log.path + suffix));
  return format.parse(
    log,
    bytes,
    new Map(suffixes.map((suffix) => [suffix, disk.readWhole(log.path + suffix, DATABASE_BYTES)])),
  );
}

/** The same from a path alone, for another thread. Undefined if the file has ceased to be a document. */
export async function parseDocument(source: LogToRead, disk: Disk): Promise<LogContent | undefined> {
  using file = disk.open(source.path);
  const { log, format } = recognise(source, file);
  return format && !('open' in format) ? await parseWhole(format, log, file, disk) : undefined;
}
