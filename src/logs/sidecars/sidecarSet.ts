import type { Scalar } from '../run';
import { describingFolders, namesLog, sidecarPlace, type SidecarPlace } from './sidecarNames';

type Hparams = ReadonlyMap<string, Scalar>;

/** The hyperparameters read from files beside runs. */
export class SidecarSet {
  /** Rises with each change. */
  version = 0;
  private readonly byFolder = new Map<string, Map<string, SidecarPlace & { hparams: Hparams }>>();

  /** Without hyperparameters, the file is forgotten. */
  set(path: string, hparams?: Hparams): void {
    const place = sidecarPlace(path);
    if (!place) return;
    const files = this.byFolder.get(place.folder) ?? new Map();
    if (hparams?.size) files.set(path, { ...place, hparams });
    else if (!files.delete(path)) return;
    if (files.size > 0) this.byFolder.set(place.folder, files);
    else this.byFolder.delete(place.folder);
    this.version++;
  }

  /** By path, in rising order of authority. */
  describing(runFolder: string, logFile: string): Map<string, Hparams> {
    const found = describingFolders(runFolder).flatMap((folder) =>
      [...(this.byFolder.get(folder) ?? [])]
        .filter(
          ([, { inherited, name }]) =>
            (inherited || folder === runFolder) && (!name || namesLog(name, logFile)),
        )
        .sort(([pathA, a], [pathB, b]) => a.authority - b.authority || (pathA < pathB ? -1 : 1)),
    );
    return new Map(found.map(([path, { hparams }]) => [path, hparams]));
  }
}
