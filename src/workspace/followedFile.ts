import type { Stats } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import type { LogContent } from '../logs/format';
import type { Statement } from '../reading/reading';
import {
  cannotRead,
  isMissing,
  isPassing,
  isStampFresh,
  stampOf,
  statOf,
  type Disk,
  type OpenFile,
} from './disk';
import type { Pacer } from './disk';
import type { LogToRead } from './recognition';

const MOST_SETTINGS_BYTES = 4 * 2 ** 20;

export interface ReadingRules {
  disk: Disk;
  pacer: Pacer;
  /** How long a file must lie unchanged before its writer counts as stopped. Zero for a single read. */
  quietMs: number;
  /** What the command line says of the logs' fields. */
  flags?: readonly Statement[];
  /** Parses a large document on another thread. Without it, all is parsed on this one. */
  parseApart?(source: LogToRead): Promise<LogContent | undefined>;
}

/** A file that is read again when it changes. */
export abstract class FollowedFile<Content = unknown> {
  /** It stays the same object until the file holds something else. */
  content: Content | undefined;
  modifiedAt = 0;
  /** Why the file could not be read. */
  failure: string | undefined;
  /** When it last changed, by our clock. A file server's may be ahead. */
  protected changedAt = 0;
  /** Without it, the next refresh reads the file. */
  protected stamp: string | undefined;
  private stampMayLie = false;

  constructor(
    readonly path: string,
    protected readonly rules: ReadingRules,
  ) {}

  /**
   * Returns whether what the file holds has changed. A stamp too fresh to be trusted is checked against the
   * bytes at each hint, and once more when it has aged.
   */
  async refresh(hinted = false): Promise<boolean> {
    const { content, failure } = this;
    const isFirst = this.stamp === undefined;
    // A first reading takes its stamp from the open file, which saves a call for each of thousands.
    if (!isFirst && !this.restamp(statOf(this.path), hinted)) return false;
    this.failure = undefined;
    try {
      using file = this.rules.disk.open(this.path);
      if (isFirst) this.restamp(file.stats, hinted);
      await this.load(file);
    } catch (error) {
      this.forget();
      if (!isMissing(error)) this.failure = cannotRead('file', error);
      if (isFirst) this.restamp(statOf(this.path), hinted);
      if (this.failure && isPassing(error)) this.stamp = '';
    }
    return this.content !== content || this.failure !== failure;
  }

  /** Returns whether the file has to be read. */
  private restamp(stats: Stats | undefined, hinted: boolean): boolean {
    const stamp = stampOf(stats) + this.companions.map((path) => stampOf(statOf(path))).join();
    const touched = stamp !== this.stamp;
    const inDoubt = this.stampMayLie && (hinted || !isStampFresh(stats));
    this.modifiedAt = stats?.mtimeMs ?? 0;
    if (touched)
      this.changedAt = Math.min(Date.now(), (this.stamp === undefined && this.modifiedAt) || Infinity);
    [this.stamp, this.stampMayLie] = [stamp, isStampFresh(stats)];
    return touched || inDoubt || this.needsAnotherLook;
  }

  /** Other files that are part of it. */
  protected get companions(): readonly string[] {
    return [];
  }

  protected get needsAnotherLook(): boolean {
    return false;
  }

  protected forget(): void {
    this.content = undefined;
  }

  protected abstract load(file: OpenFile): Promise<void>;
}

/** A small file that is parsed whole: a study file, or hyperparameters beside a run. */
export class SettingsFile<Content> extends FollowedFile<Content> {
  constructor(
    path: string,
    rules: ReadingRules,
    private readonly parse: (bytes: Uint8Array) => Content | Promise<Content>,
  ) {
    super(path, rules);
  }

  protected async load(file: OpenFile): Promise<void> {
    const content = await this.parse(file.readWhole(MOST_SETTINGS_BYTES));
    if (!isDeepStrictEqual(content, this.content)) this.content = content;
  }
}
