import {
  closeSync,
  constants,
  fstatSync,
  openSync,
  readSync,
  realpathSync,
  statSync,
  type Stats,
} from 'node:fs';
import { resolve, sep } from 'node:path';
import type { ByteSource } from '../logs/format';
import { isWithin } from '../logs/paths';
import { errorMessage } from '../text/phrases';

// Calls are synchronous: they cost a tenth of the asynchronous ones, and only one file is ever open.

/** Two writes this close together may leave the same time stamp, on the coarsest file systems. */
const CLOCK_GRAIN_MS = 2000;

const CAUSES = new Map([
  ['EACCES', 'permission is denied'],
  ['EPERM', 'permission is denied'],
  ['ENOENT', 'there is no such file or folder'],
  ['ENOTDIR', 'there is no such file or folder'],
  ['ELOOP', 'its symbolic links form a loop'],
  ['EMFILE', 'too many files are open'],
]);

function codeOf(error: unknown): string {
  return (error as NodeJS.ErrnoException | undefined)?.code ?? '';
}

export function isMissing(error: unknown): boolean {
  return codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR';
}

/** Whether the same call may work later though the file has not changed, as on a network mount. */
export function isPassing(error: unknown): boolean {
  return codeOf(error) !== '' && !['EACCES', 'EPERM', 'ELOOP'].includes(codeOf(error));
}

export function cannotRead(what: 'file' | 'folder' | 'path', error: unknown): string {
  return `This ${what} cannot be read: ${CAUSES.get(codeOf(error)) ?? errorMessage(error)}.`;
}

/** With forward slashes on every platform. */
export function absolutePath(path: string): string {
  return resolve(path).replaceAll(sep, '/');
}

/** Undefined where the call fails, for a file that is as good as absent then. */
export function orAbsent<Result>(call: () => Result): Result | undefined {
  try {
    return call();
  } catch {
    return undefined;
  }
}

export const realPathOf = (path: string): string | undefined =>
  orAbsent(() => realpathSync.native(path).replaceAll(sep, '/'));
export const statOf = (path: string): Stats | undefined =>
  orAbsent(() => statSync(path, { throwIfNoEntry: false }));

/** Differs whenever the file or folder was written, replaced, removed or had its permissions changed. */
export function stampOf(stats: Stats | undefined): string {
  return stats ? `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}` : '';
}

/** Whether another write could still come without changing the stamp. */
export function isStampFresh(stats: Stats | undefined): boolean {
  return stats !== undefined && Math.abs(Date.now() - stats.mtimeMs) < CLOCK_GRAIN_MS;
}

export class OpenFile {
  readonly stats: Stats;
  private readonly descriptor: number;

  constructor(path: string) {
    // Opening a named pipe would otherwise wait for a writer.
    this.descriptor = openSync(path, constants.O_RDONLY | (constants.O_NONBLOCK ?? 0));
    try {
      this.stats = fstatSync(this.descriptor);
      if (!this.stats.isFile()) throw new Error('it is not a regular file');
    } catch (error) {
      closeSync(this.descriptor);
      throw error;
    }
  }

  /** Shorter than `length` at the end of the file, taken as it was when opened. */
  read(position: number, length: number, into?: Buffer): Buffer {
    const wanted = Math.max(0, Math.min(length, this.stats.size - position));
    const buffer = into && into.length >= wanted ? into : Buffer.allocUnsafeSlow(wanted);
    let filled = 0;
    while (filled < wanted) {
      const bytesRead = readSync(this.descriptor, buffer, filled, wanted - filled, position + filled);
      if (bytesRead === 0) break;
      filled += bytesRead;
    }
    return buffer.subarray(0, filled);
  }

  get source(): ByteSource {
    return { size: this.stats.size, read: (...range) => this.read(...range) };
  }

  readWhole(mostBytes: number): Buffer {
    if (this.stats.size > mostBytes)
      throw new Error(`it is past the limit of ${mostBytes / 2 ** 20} MiB for its kind`);
    return this.read(0, this.stats.size);
  }

  [Symbol.dispose](): void {
    closeSync(this.descriptor);
  }
}

/** The way to the disk. In an untrusted workspace it refuses whatever really lies outside some folders. */
export class Disk {
  private readonly bounds: string[] | undefined;

  constructor(confineTo?: readonly string[]) {
    this.bounds = confineTo?.flatMap((folder) => realPathOf(folder) ?? []);
  }

  get isConfined(): boolean {
    return this.bounds !== undefined;
  }

  allows(path: string): boolean {
    if (!this.bounds) return true;
    const real = realPathOf(path);
    return real !== undefined && this.bounds.some((folder) => isWithin(real, folder));
  }

  open(path: string): OpenFile {
    if (!this.allows(path) && statOf(path))
      throw new Error('it lies outside the workspace, which is not trusted');
    return new OpenFile(path);
  }

  readWhole(path: string, mostBytes: number): Buffer {
    using file = this.open(path);
    return file.readWhole(mostBytes);
  }
}

const SLICE_MS = 5;

/** Lets long work share its thread, and stop when it is no longer wanted. */
export class Pacer {
  stopped = false;
  private sliceEnd = 0;

  /** Gives the event loop a turn, if it has not had one for a few milliseconds. */
  async pause(): Promise<void> {
    if (performance.now() < this.sliceEnd) return;
    await new Promise((resolve) => setImmediate(resolve));
    this.sliceEnd = performance.now() + SLICE_MS;
  }
}
