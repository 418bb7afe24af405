import type { LogFile, LogFormat } from '../logs/format';
import { FORMATS } from '../logs/formats';
import type { Disk, OpenFile } from './disk';

export const HEAD_BYTES = 2 ** 16;
export const STUDY_FILE = 'ood-lens.yaml';

export function mayBeLog(path: string): boolean {
  return FORMATS.some((format) => format.mayHold(path));
}

/** A file that the user named is offered to every format, those that expect its name first. */
export function recognise(
  path: string,
  file: OpenFile,
  named: boolean,
): { log: LogFile; format?: LogFormat } {
  const log = { path, head: file.read(0, HEAD_BYTES) };
  if (log.head.length === 0) return { log };
  const format = FORMATS.find((candidate) => candidate.mayHold(path) && candidate.recognises(log));
  return {
    log,
    format: format ?? (named ? FORMATS.find((candidate) => candidate.recognises(log)) : undefined),
  };
}

export function looksLikeLog(path: string, disk: Disk): boolean {
  let file: OpenFile | undefined;
  try {
    file = disk.open(path);
    return recognise(path, file, false).format !== undefined;
  } catch {
    return false;
  } finally {
    file?.close();
  }
}
