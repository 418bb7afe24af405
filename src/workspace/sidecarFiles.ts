import { readdirSync } from 'node:fs';
import type { Sidecars } from '../logs/assembly/assembler';
import { childOf } from '../logs/paths';
import { parseSidecar, type Sidecar } from '../logs/sidecars/parseSidecar';
import {
  describingFolders,
  hydraConfigIn,
  namesLog,
  sidecarPlace,
  type SidecarPlace,
} from '../logs/sidecars/sidecarNames';
import { orAbsent, statOf } from './disk';
import { SettingsFile, type ReadingRules } from './followedFile';
import { byPath } from './listing';

type Placed = SidecarPlace & { path: string };

function pathsIn(folder: string, recursive = false): string[] {
  const names = orAbsent(() => readdirSync(folder, { recursive, encoding: 'utf8' })) ?? [];
  return names.map((name) => childOf(folder, name.replaceAll('\\', '/')));
}

/** Knows of every file named as hyperparameters, but reads only those that describe a run. */
export class SidecarFiles {
  readonly followed = new Map<string, SettingsFile<Sidecar>>();
  /** By the folder that they describe. */
  private readonly known = new Map<string, Map<string, Placed>>();
  /** For a run's folder, those that may describe it, in rising order of authority. */
  private readonly near = new Map<string, Placed[]>();

  /** `isSearched` tells the folders whose files are announced through `found`; others are looked into here. */
  constructor(
    private readonly rules: ReadingRules,
    private readonly isSearched: (folder: string) => boolean,
  ) {}

  found(path: string, place = sidecarPlace(path)): void {
    if (!place || this.known.get(place.folder)?.has(path)) return;
    this.known.set(place.folder, (this.known.get(place.folder) ?? new Map()).set(path, { ...place, path }));
    this.near.clear();
  }

  lost(path: string): void {
    this.followed.delete(path);
    if (this.known.get(sidecarPlace(path)?.folder ?? '')?.delete(path)) this.near.clear();
  }

  async describing(runFolder: string, log: string): Promise<Sidecars> {
    const sidecars: Sidecars = new Map();
    for (const { path, name } of this.near.get(runFolder) ?? this.lookNear(runFolder)) {
      if (name && !namesLog(name, log)) continue;
      const file = this.followed.get(path) ?? (await this.follow(path));
      sidecars.set(path, file.content?.hparams);
    }
    return sidecars;
  }

  private async follow(path: string): Promise<SettingsFile<Sidecar>> {
    const file = new SettingsFile(path, this.rules, (bytes) => parseSidecar(path, bytes));
    this.followed.set(path, file);
    await file.refresh();
    await this.rules.pacer.pause();
    return file;
  }

  private lookNear(runFolder: string): Placed[] {
    const folders = describingFolders(runFolder);
    const unsearched = folders.filter((folder) => !this.isSearched(folder)).map(hydraConfigIn);
    if (!this.isSearched(runFolder))
      unsearched.push(
        ...pathsIn(runFolder),
        ...pathsIn(childOf(runFolder, 'files')),
        ...pathsIn(childOf(runFolder, 'params'), true),
      );
    for (const path of unsearched)
      if (sidecarPlace(path) && statOf(path)?.isFile() && this.rules.disk.allows(path)) this.found(path);
    const near = folders.flatMap((folder) =>
      [...(this.known.get(folder)?.values() ?? [])]
        .filter(({ inherited }) => inherited || folder === runFolder)
        .sort((a, b) => a.authority - b.authority || byPath(a, b)),
    );
    this.near.set(runFolder, near);
    return near;
  }
}
