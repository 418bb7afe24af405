import { readdirSync } from 'node:fs';
import { resolve } from 'node:path';
import { decodeText } from '../logs/lines/encoding';
import { foldersAbove } from '../logs/paths';
import type { Problem } from '../logs/run';
import { isLongConfig, LONGEST_CONFIG, looksLikeConfig, mayBeConfig } from '../text/configMarkers';
import { absolutePath, orAbsent, cannotRead, Disk, statOf, Pacer } from './disk';
import { FolderTree } from './folderTree';
import { byPath } from './listing';
import { studyPathsAbove } from './studyFiles';

/** The copies that trackers keep with each run would repeat every diagnostic of the config itself. */
const SAVED_COPY = /\/(\.hydra|run-[^/]+\/files)\//;

/** So much of a file is searched for the signs of a config. */
const MOST_SEARCHED = 16 * LONGEST_CONFIG;

interface ConfigFile {
  path: string;
  text: string;
  /** Whether it was named outright, and not found in a folder. */
  isNamed: boolean;
}

/** The files under some paths that look like training configs, by the rules that find logs. */
export async function readConfigFiles(
  paths: readonly string[],
): Promise<{ files: ConfigFile[]; problems: Problem[]; tooLong: string[] }> {
  const disk = new Disk();
  const files = new Map<string, ConfigFile>();
  const problems: Problem[] = [];
  const tooLong = new Set<string>();
  const read = (path: string, isNamed: boolean): void => {
    try {
      // A folder may hold many long JSON files of data.
      const head = headOf(disk, path, isNamed || !/\.json$/i.test(path) ? MOST_SEARCHED : LONGEST_CONFIG + 1);
      const text = decodeText(head);
      if (head.length <= LONGEST_CONFIG && looksLikeConfig(path, text))
        files.set(path, { path, text, isNamed });
      else if (head.length > LONGEST_CONFIG && isLongConfig(path, text)) tooLong.add(path);
    } catch (error) {
      problems.push({ file: path, message: cannotRead('file', error) });
    }
  };
  const roots = paths.map(absolutePath).filter(statOf);
  const tree = new FolderTree(roots, disk, new Pacer(), {
    wants: (path) => mayBeConfig(path) && !SAVED_COPY.test(path),
    found: (path, isNamed) => void (mayBeConfig(path) && read(path, isNamed)),
    // Any number of other YAML files may lie beside a config, but a crowd of JSON files is a data set.
    isData: (path) => /\.json$/i.test(path) && !files.has(path),
    lost: (path) => void files.delete(path),
  });
  await tree.refreshRoots();
  return {
    files: [...files.values()].sort(byPath),
    problems,
    tooLong: [...tooLong],
  };
}

function headOf(disk: Disk, path: string, mostBytes: number): Buffer {
  using file = disk.open(path);
  return file.read(0, mostBytes);
}

/** The files that a Hydra config may be composed from. One that can't be read is as good as absent. */
export function filesAround(disk: Disk): {
  read(path: string): string | undefined;
  namesIn(folder: string): string[];
} {
  return {
    read: (path) => orAbsent(() => decodeText(disk.readWhole(path, LONGEST_CONFIG))),
    namesIn: (folder) => (disk.allows(folder) && orAbsent(() => readdirSync(folder))) || [],
  };
}

/** The line, counted from 0, on which a text first stands near the start of a file. Undefined for a binary file. */
export function lineOfText(
  disk: Disk,
  path: string,
  wanted: string,
): { line: number; isFound: boolean } | undefined {
  const text = orAbsent(() => decodeText(headOf(disk, path, LONGEST_CONFIG)));
  if (text === undefined || text.includes('\0')) return undefined;
  const offset = text.indexOf(wanted);
  return { line: offset < 0 ? 0 : text.slice(0, offset).split('\n').length - 1, isFound: offset >= 0 };
}

/** The `ood-lens.yaml` that governs a config. */
export async function studyFileAbove(config: string): Promise<ConfigFile[]> {
  const nearest = studyPathsAbove(config).find((path) => statOf(path)?.isFile());
  return nearest ? (await readConfigFiles([nearest])).files : [];
}

/** An output folder as a config writes it, from the nearest folder above the config in which it exists. */
export function findOutputFolder(config: string, written: string): string | undefined {
  const known = written.replace(/[^/]*\{.*/, '');
  if (/^[./\\]*$/.test(known)) return undefined;
  return foldersAbove(config)
    .map((folder) => resolve(folder, known))
    .find((path) => statOf(path)?.isDirectory());
}
