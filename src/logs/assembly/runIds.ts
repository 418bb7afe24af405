/** Runs are named by where they lie, so that an id does not depend on which other runs there are. */

import { bucketsOf } from '../../buckets';
import { memoByName } from '../../memo';
import { nameWithin, partsOfName, type Name } from '../names';
import { fileName, fileStem, childOf, foldersAbove } from '../paths';
import type { Run } from '../run';
import { compareText, hasSteps, isFromTable, type Draft } from './draft';

/** Gives a folder's path below its root. Among several roots, it starts with as much of the root as tells them apart. */
export function placesUnder(roots: readonly string[]): (folder: string) => string {
  const distinct = new Set(roots);
  const outermost = new Set(
    roots.filter((root) => !foldersAbove(root).some((folder) => distinct.has(folder))),
  );
  const prefixes = new Map<string, string>(
    outermost.size === 1 ? [...outermost].map((root) => [root, '']) : [],
  );
  for (let length = 1; prefixes.size < outermost.size; length++) {
    const ending = (root: string): string => root.split('/').filter(Boolean).slice(-length).join('/');
    for (const [name, [root, rival]] of bucketsOf(outermost, ending))
      if (rival === undefined && !prefixes.has(root)) prefixes.set(root, name);
  }
  return memoByName((folder) => {
    const root = [folder, ...foldersAbove(folder)].find((each) => prefixes.has(each));
    // A run's folder lies above the root when the root is, say, one of its checkpoints.
    if (root === undefined) return prefixes.size === 1 ? '' : fileName(folder);
    return [prefixes.get(root), folder.slice(childOf(root, '').length)].filter(Boolean).join('/');
  });
}

export type Id = Pick<Run, 'id' | 'idParts'>;

/** The ids to try in turn, until one is free. A table's row first tries its file's name. */
function idOf(draft: Draft, place: string, given: Name, attempt: number): Id {
  const { folder, label, restart, files } = draft;
  if (attempt > 0 && isFromTable(draft))
    [given, attempt] = [nameWithin(fileStem(files[0]), given), attempt - 1];
  let folders = place || given.name !== undefined ? place : fileName(folder) || 'run';
  let mark = restart ? `#${restart}` : '';
  let hash = '';
  if (label) {
    if (attempt > 0) hash = ` (${(given.name ?? fileName(folders)).slice(-8)})`;
    if (given.name === undefined) folders = folders.slice(0, Math.max(0, folders.lastIndexOf('/')));
    given = { name: label };
  }
  const ordinal = label ? attempt : attempt + 1;
  if (ordinal > 1) mark += ` (${ordinal})`;
  const { within, own, spelt, repeat } = partsOfName(given);
  return {
    id: (folders && given.name ? `${folders}/${given.name}` : (given.name ?? folders)) + hash + mark,
    idParts: { folders, within, own, spelt, repeat, hash, mark },
  };
}

/** An id that several want goes to a training log, then to the table with the most models or the shortest name. */
function byClaim(a: Draft, b: Draft): number {
  const weight = (draft: Draft): number =>
    hasSteps(draft)
      ? Number.MAX_VALUE
      : isFromTable(draft)
        ? ((!draft.isPartOfTable && draft.rows?.names) || draft.files).length
        : 0;
  const [first, second] = [a.files[0], b.files[0]];
  return (
    weight(b) - weight(a) ||
    compareText(a.folder, b.folder) ||
    first.length - second.length ||
    compareText(first, second)
  );
}

/** Each draft with a unique id, or one for each of its rows. */
export function withIds(drafts: readonly Draft[], placeOf: (folder: string) => string): [Draft, Id[]][] {
  const taken = new Set<string>();
  const claim = (draft: Draft, row: number, attempt: number): Id | undefined => {
    const id = idOf(draft, placeOf(draft.folder), draft.rows?.names[row] ?? draft, attempt);
    return taken.size < taken.add(id.id).size ? id : undefined;
  };
  const firstFree = (draft: Draft, row: number): Id => {
    let id: Id | undefined;
    for (let attempt = 1; id === undefined; attempt++) id = claim(draft, row, attempt);
    return id;
  };
  return drafts
    .toSorted(byClaim)
    .map((draft) => ({
      draft,
      ids: (draft.rows?.names ?? [draft]).map((_, row) => claim(draft, row, 0)),
    }))
    .map(({ draft, ids }) => [draft, ids.map((id, row) => id ?? firstFree(draft, row))]);
}
