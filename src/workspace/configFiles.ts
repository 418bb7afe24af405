import { resolve } from 'node:path';
import { childOf, foldersAbove } from '../logs/assembly/folders';
import { decodeText } from '../logs/lines/encoding';
import type { Problem } from '../logs/run';
import { LONGEST_CONFIG, looksLikeConfig, mayBeConfig } from '../text/configMarkers';
import { absolutePath, cannotRead, Disk, realPathOf, statOf } from './disk';
import { FolderTree } from './folderTree';
import { Pacer } from './pacer';
import { STUDY_FILE } from './recognition';

/** The copies that trackers keep with each run would repeat every diagnostic of the config itself. */
const SAVED_COPY = /\/(\.hydra|run-[^/]+\/files)\/[^/]+$/;

interface ConfigFile {
  path: string;
  text: string;
  /** Whether it was named outright, and not found in a folder. */
  isNamed: boolean;
}

/** The files under some paths that look like training configs, by the rules that find logs. */
export async function readConfigFiles(
  paths: readonly string[],
): Promise<{ files: ConfigFile[]; problems: Problem[] }> {
  const disk = new Disk();
  const files = new Map<string, ConfigFile>();
  const problems: Problem[] = [];
  const read = (path: string, isNamed: boolean): void => {
    if (files.has(path) || (statOf(path)?.size ?? 0) > LONGEST_CONFIG) return;
    try {
      const text = decodeText(disk.readWhole(path, LONGEST_CONFIG));
      if (looksLikeConfig(path, text)) files.set(path, { path, text, isNamed });
    } catch (error) {
      problems.push({ file: path, message: cannotRead('file', error) });
    }
  };
  const visitor = {
    wants: (path: string) => mayBeConfig(path) && !SAVED_COPY.test(path),
    found: (path: string) => read(path, false),
    // Any number of other YAML files may lie beside a config, but a crowd of JSON files is a data set.
    isData: (path: string) => /\.json$/i.test(path) && !files.has(path),
    excludes: () => false,
    lost: (path: string) => void files.delete(path),
  };
  const tree = new FolderTree(visitor, disk, new Pacer());
  for (const path of paths.map(absolutePath)) {
    if (statOf(path)?.isDirectory()) await tree.addRoot({ path, isFolder: true }, realPathOf(path) ?? path);
    else if (mayBeConfig(path) && statOf(path)) read(path, true);
  }
  return { files: [...files.values()].sort((a, b) => (a.path < b.path ? -1 : 1)), problems };
}

/** The `ood-lens.yaml` that governs a config. */
export async function studyFileAbove(config: string): Promise<ConfigFile[]> {
  const nearest = foldersAbove(config)
    .map((folder) => childOf(folder, STUDY_FILE))
    .find((path) => statOf(path)?.isFile());
  return nearest ? (await readConfigFiles([nearest])).files : [];
}

/** An output folder as a config writes it, from the nearest folder above the config in which it exists. */
export function findOutputFolder(config: string, written: string): string | undefined {
  if (/^[./\\]*$/.test(written)) return undefined;
  return foldersAbove(config)
    .map((folder) => resolve(folder, written))
    .find((path) => statOf(path)?.isDirectory());
}
