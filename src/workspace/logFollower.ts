import picomatch from 'picomatch';
import { childOf, foldersAbove, isWithin, parentOf } from '../logs/paths';
import type { Wanted } from '../study/examples';
import { absolutePath, Disk, Pacer } from './disk';
import type { ReadingRules } from './followedFile';
import { SAMPLE } from './listing';
import { LogIndex, type OnProgress, type LogSnapshot } from './logIndex';
import { FolderWatches, MOST_WATCHES, PollSchedule } from './watching';

export interface LogFollowerOptions {
  roots: string[];
  /** Globs, matched against absolute paths and paths relative to a root. */
  exclude?: string[];
  /** For an untrusted workspace: nothing whose real path lies outside these folders is read. */
  confineTo?: string[];
  pollMs?: number;
  /** How long a file must lie unchanged before its writer counts as stopped. */
  quietMs?: number;
  /** False leaves changes to `hint` and polling alone. */
  watch?: boolean;
  parseApart?: ReadingRules['parseApart'];
  onSnapshot(snapshot: LogSnapshot): void;
  onProgress?: OnProgress;
}

const POLL_MS = 500;
/** After this many polls with no news, they come half as often. */
const POLLS_UNTIL_IDLE = 6;
const QUIET_MS = 60_000;
/** Lets the writes of one checkpoint arrive together. */
const GATHER_MS = 10;
/** After hinted work the follower rests this many times as long, so that a chatty writer cannot fill a core. */
const REST_RATIO = 4;
const MOST_REST_MS = 2000;

function excluder(globs: readonly string[], roots: readonly string[]): (path: string) => boolean {
  const patterns = globs.map((glob) => glob.replace(/\/+$/, '')).filter(Boolean);
  if (patterns.length === 0) return () => false;
  const matches = picomatch(patterns, { dot: true });
  return (path) =>
    matches(path) ||
    roots.some((root) => isWithin(path, root) && matches(path.slice(childOf(root, '').length)));
}

/** Keeps a snapshot of the logs under some roots up to date. All its work is done in turn, in short slices. */
export class LogFollower {
  private readonly pacer = new Pacer();
  private readonly index: LogIndex;
  private readonly watches = new FolderWatches((path) => this.hint(path));
  private readonly roots: string[];
  private readonly folders = new PollSchedule(() => [...this.index.tree.folders.keys()], 16, 48);
  private readonly logs = new PollSchedule(() => this.logsWithRuns(true), 24, 64);
  private readonly otherFiles = new PollSchedule(
    () => [...this.logsWithRuns(false), ...this.index.settingsFiles],
    8,
    24,
  );
  private readonly hinted = new Set<string>();
  private work: Promise<void> = Promise.resolve();
  private pollTimer: NodeJS.Timeout | undefined;
  private hintTimer: NodeJS.Timeout | undefined;
  private restUntil = 0;
  private pollsSinceNews = 0;

  constructor(private readonly options: LogFollowerOptions) {
    const { confineTo, quietMs, parseApart, exclude = [] } = options;
    const rules = { disk: new Disk(confineTo), pacer: this.pacer, quietMs: quietMs || QUIET_MS, parseApart };
    this.roots = options.roots.map(absolutePath);
    this.index = new LogIndex(this.roots, rules, excluder(exclude, this.roots));
  }

  /** Resolves after the first full snapshot, which is delivered even if it is empty. */
  async start(): Promise<void> {
    try {
      await this.inTurn(() => this.index.refreshRoots(), this.options.onProgress);
    } finally {
      this.schedulePoll();
    }
  }

  /** Says that a file or folder may have changed. */
  hint(path: string): void {
    if (this.pacer.stopped || SAMPLE.test(path)) return;
    this.hinted.add(absolutePath(path));
    const delay = Math.max(GATHER_MS, this.restUntil - performance.now());
    this.hintTimer ??= setTimeout(() => this.inBackground(() => this.followHints()), delay).unref();
  }

  /** Looks at every folder and file now. */
  rescan(): Promise<void> {
    const { tree, logs } = this.index;
    return this.inTurn(
      () => this.look([...tree.folders.keys(), ...logs.keys(), ...this.index.settingsFiles], 'rescan'),
      this.options.onProgress,
    );
  }

  /** Reads files of examples, and delivers a snapshot that has them. */
  want(wanted: readonly Wanted[]): Promise<void> {
    return this.inBackground(async () => void this.index.want(wanted));
  }

  dispose(): void {
    this.pacer.stopped = true;
    clearTimeout(this.pollTimer);
    clearTimeout(this.hintTimer);
    this.watches.dispose();
  }

  private inTurn(look: () => Promise<void>, onProgress?: OnProgress): Promise<void> {
    const turn = this.work.then(async () => {
      if (this.pacer.stopped) return;
      await look();
      const found = await this.index.readFound(onProgress);
      const newest = found.sort((a, b) => a.modifiedAt - b.modifiedAt).slice(-MOST_WATCHES);
      for (const { path } of newest) this.noteActivity(path);
      for (const root of this.roots) this.attendTo(root);
      const snapshot = this.index.changed ? await this.index.snapshot() : undefined;
      if (snapshot) this.pollsSinceNews = 0;
      if (snapshot && !this.pacer.stopped) this.options.onSnapshot(snapshot);
    });
    // The caller hears of a failure; later turns go on regardless.
    this.work = turn.catch(() => undefined);
    return turn;
  }

  private inBackground(look: () => Promise<void>): Promise<void> {
    return this.inTurn(look).catch((error: unknown) => console.error('Following logs failed:', error));
  }

  private schedulePoll(): void {
    if (this.pacer.stopped) return;
    const due = (): string[] => [this.folders, this.logs, this.otherFiles].flatMap((each) => each.turn());
    const poll = (): Promise<void> =>
      this.inBackground(() => this.look(due(), 'poll')).then(() => this.schedulePoll());
    const slowing = this.pollsSinceNews++ < POLLS_UNTIL_IDLE ? 1 : 2;
    this.pollTimer = setTimeout(poll, (this.options.pollMs ?? POLL_MS) * slowing);
  }

  private async followHints(): Promise<void> {
    const began = performance.now();
    const paths = [...this.hinted];
    this.hinted.clear();
    this.hintTimer = undefined;
    const around = paths.flatMap(
      (path) => foldersAbove(path).find((folder) => this.index.tree.folders.has(folder)) ?? [],
    );
    await this.look([...around, ...paths, ...paths.map((path) => path.replace(/-wal$/, ''))], 'hint');
    const ended = performance.now();
    this.restUntil = ended + Math.min(MOST_REST_MS, REST_RATIO * (ended - began));
  }

  /** Looks at the roots, and at those of these files and folders that are followed. */
  private async look(paths: readonly string[], cause: 'poll' | 'hint' | 'rescan'): Promise<void> {
    const { index, pacer } = this;
    await index.refreshRoots();
    for (const path of new Set(paths)) {
      if (pacer.stopped) return;
      const filling = await index.tree.refresh(path, cause === 'rescan');
      // A new run's folder is made before its log.
      if (filling) for (const folder of [...filling.slice(-8), path]) this.attendTo(folder);
      else if (await index.refreshFile(path, cause !== 'poll')) this.noteActivity(path);
      await pacer.pause();
    }
  }

  private logsWithRuns(wanted: boolean): string[] {
    return [...this.index.logs.values()].flatMap(({ path, content }) =>
      Boolean(content?.parts.length) === wanted ? path : [],
    );
  }

  private noteActivity(path: string): void {
    const isLog = Boolean(this.index.logs.get(path)?.content);
    (isLog ? this.logs : this.otherFiles).touch(path);
    if (isLog) this.attendTo(parentOf(parentOf(path)));
    // The file may have changed between its reading and the start of the watch.
    if (this.attendTo(parentOf(path), isLog)) this.hint(path);
  }

  /** Returns whether a watch began. A folder outside the tree counts only if it holds a log that was named outright. */
  private attendTo(folder: string, holdsLog = false): boolean {
    if (this.pacer.stopped || !(holdsLog || this.index.tree.folders.has(folder))) return false;
    this.folders.touch(folder);
    return this.options.watch !== false && this.watches.touch(folder);
  }
}
