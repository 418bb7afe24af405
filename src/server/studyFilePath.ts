import { isAbsolute, join, relative, sep } from 'node:path';
import type { QueryResult } from '../protocol';

/** Where a choice about a run is saved: in the study file that governs it, else in a new one at its root. */
export function studyFilePath(home: QueryResult<'runHome'>, roots: readonly string[]): string | null {
  if (home?.studyFile) return home.studyFile;
  const holdsRun = (root: string): boolean => {
    const path = home ? relative(root, home.folder) : '';
    return path.split(sep)[0] !== '..' && !isAbsolute(path);
  };
  const folder = roots.find(holdsRun) ?? home?.folder;
  return folder ? join(folder, 'ood-lens.yaml') : null;
}
