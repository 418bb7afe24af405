import { readdirSync } from 'node:fs';
import { childOf } from '../logs/assembly/folders';
import { parseSidecar, type Sidecar } from '../logs/sidecars/parseSidecar';
import { describingFolders, hydraConfigIn, sidecarPlace } from '../logs/sidecars/sidecarNames';
import { statOf } from './disk';
import type { ReadingRules } from './followedFile';
import { SettingsFile } from './settingsFile';

export type SidecarFile = SettingsFile<Sidecar>;

function namesIn(folder: string, recursive = false): string[] {
  try {
    return readdirSync(folder, { recursive, encoding: 'utf8' }).map((name) =>
      childOf(folder, name.replaceAll('\\', '/')),
    );
  } catch {
    return [];
  }
}

/** Knows of every file named as hyperparameters, but reads only those beside a run. */
export class SidecarFiles {
  readonly followed = new Map<string, SidecarFile>();
  /** Sidecars with no run yet, by the folder that they describe. */
  private readonly waiting = new Map<string, Set<string>>();
  private readonly runFolders = new Set<string>();
  private readonly nearRuns = new Set<string>();

  /** `onWanted` is called with each file that has become worth reading. */
  constructor(
    private readonly rules: ReadingRules,
    private readonly onWanted: (file: SidecarFile) => void,
  ) {}

  found(path: string): void {
    const place = sidecarPlace(path);
    if (!place || this.followed.has(path)) return;
    if ((place.inherited ? this.nearRuns : this.runFolders).has(place.folder)) {
      const file = new SettingsFile(path, this.rules, (bytes) => parseSidecar(path, bytes));
      this.followed.set(path, file);
      this.onWanted(file);
    } else this.waiting.set(place.folder, (this.waiting.get(place.folder) ?? new Set<string>()).add(path));
  }

  lost(path: string): void {
    this.followed.delete(path);
    this.waiting.get(sidecarPlace(path)?.folder ?? '')?.delete(path);
  }

  /** `isSearched` tells the folders whose files are announced through `found`; others are looked into here. */
  runLiesIn(folder: string, isSearched: (folder: string) => boolean): void {
    if (this.runFolders.has(folder)) return;
    this.runFolders.add(folder);
    const candidates = isSearched(folder)
      ? []
      : [
          ...namesIn(folder),
          ...namesIn(childOf(folder, 'files')),
          ...namesIn(childOf(folder, 'params'), true),
        ];
    for (const near of describingFolders(folder)) {
      if (!this.nearRuns.has(near) && !isSearched(near)) candidates.push(hydraConfigIn(near));
      this.nearRuns.add(near);
      const waiting = [...(this.waiting.get(near) ?? [])];
      this.waiting.delete(near);
      for (const path of waiting) this.found(path);
    }
    for (const path of candidates) {
      if (sidecarPlace(path) && this.rules.disk.allows(path) && statOf(path)?.isFile()) this.found(path);
    }
  }
}
