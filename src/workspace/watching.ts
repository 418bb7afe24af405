/** Two ways to hear of changes. Each attends most to the paths where something last happened. */

import { watch, type FSWatcher } from 'node:fs';
import { childOf } from '../logs/paths';
import { orAbsent, statOf } from './disk';

/** Watches are a scarce resource that the editor needs too. */
export const MOST_WATCHES = 128;

/** Events are only hints: a watch may fail or fall silent. */
export class FolderWatches {
  private readonly watchers = new Map<string, { identity: string; watcher?: FSWatcher }>();

  constructor(private readonly onEvent: (path: string) => void) {}

  /** Returns whether a watch began. */
  touch(folder: string): boolean {
    const stats = statOf(folder);
    const identity = `${stats?.ino} ${stats?.birthtimeMs}`;
    const known = this.watchers.get(folder);
    if (known?.identity === identity) {
      this.watchers.delete(folder);
      this.watchers.set(folder, known);
      return false;
    }
    this.close(folder);
    const watcher = orAbsent(() =>
      watch(folder, { persistent: false }, (_, name) => this.onEvent(name ? childOf(folder, name) : folder)),
    );
    this.watchers.set(folder, { identity, watcher: watcher?.on('error', () => this.close(folder)) });
    const [oldest] = this.watchers.keys();
    if (this.watchers.size > MOST_WATCHES) this.close(oldest);
    return watcher !== undefined;
  }

  dispose(): void {
    for (const folder of this.watchers.keys()) this.close(folder);
  }

  private close(folder: string): void {
    this.watchers.get(folder)?.watcher?.close();
    this.watchers.delete(folder);
  }
}

/** Decides what to poll: the few paths that changed last at every turn, and a share of the rest in rotation. */
export class PollSchedule {
  private active: string[] = [];
  private queue: string[] = [];

  constructor(
    private readonly all: () => string[],
    private readonly mostActive: number,
    private readonly idleEachTurn: number,
  ) {}

  touch(path: string): void {
    this.active = [...this.active.filter((other) => other !== path), path].slice(-this.mostActive);
  }

  turn(): string[] {
    if (this.queue.length === 0) this.queue = this.all();
    return [...this.active, ...this.queue.splice(-this.idleEachTurn)];
  }
}
