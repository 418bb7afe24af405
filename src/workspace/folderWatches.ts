import { watch, type FSWatcher } from 'node:fs';
import { childOf } from '../logs/assembly/folders';

/** Watches are a scarce resource that the editor needs too. */
const MOST_WATCHES = 128;

/** Watches the folders where something last happened. Events are only hints: a watch may fail or fall silent. */
export class FolderWatches {
  private readonly watchers = new Map<string, { owner: object; watcher: FSWatcher }>();

  constructor(private readonly onEvent: (path: string) => void) {}

  /** Returns whether the watch is new. `owner` tells a folder from an earlier one with the same path. */
  touch(folder: string, owner: object): boolean {
    const known = this.watchers.get(folder);
    this.watchers.delete(folder);
    if (known?.owner === owner) {
      this.watchers.set(folder, known);
      return false;
    }
    known?.watcher.close();
    try {
      const watcher = watch(folder, { persistent: false }, (_event, name) =>
        this.onEvent(name ? childOf(folder, name) : folder),
      );
      watcher.on('error', () => this.close(folder));
      this.watchers.set(folder, { owner, watcher });
    } catch {
      return false;
    }
    const [oldest] = this.watchers.keys();
    if (this.watchers.size > MOST_WATCHES) this.close(oldest);
    return true;
  }

  dispose(): void {
    for (const folder of this.watchers.keys()) this.close(folder);
  }

  private close(folder: string): void {
    this.watchers.get(folder)?.watcher.close();
    this.watchers.delete(folder);
  }
}
