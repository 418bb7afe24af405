import { isDeepStrictEqual } from 'node:util';
import { runsOfTable, homeTable, type TableOfRuns } from '../logs/rows';
import type { Run } from '../logs/run';
import type { LogSnapshot } from '../workspace/logIndex';

export const EMPTY_SNAPSHOT: LogSnapshot = { runs: [], studyFiles: [], problems: [], files: [] };

/** What differs from the last snapshot sent. An absent field is unchanged. */
export interface SnapshotChange extends Partial<Omit<LogSnapshot, 'runs'>> {
  changedRuns?: Run[];
  /** A table's models are sent as its columns. */
  changedTables?: TableOfRuns[];
  runIds?: readonly string[];
}

/** Copying to the worker is the costly part of an append, so only what changed is sent. */
export function changeBetween(before: LogSnapshot, after: LogSnapshot): SnapshotChange {
  const known = new Set(before.runs);
  const changed = after.runs.filter((run) => !known.has(run));
  const [old, next] = [before, after].map(({ runs, ...lists }, isAfter) => ({
    ...lists,
    runIds: runs.map(({ id }) => id),
    changedRuns: isAfter ? changed.filter((run) => !homeTable(run)) : [],
    changedTables: isAfter ? [...new Set(changed.flatMap((run) => homeTable(run) ?? []))] : [],
  }));
  const fields = (Object.keys(next) as (keyof typeof next)[]).filter(
    (field) => !isDeepStrictEqual(old[field], next[field]),
  );
  return Object.fromEntries(fields.map((field) => [field, next[field]]));
}

export const isEmpty = (change: SnapshotChange): boolean => Object.keys(change).length === 0;

/** Unchanged runs keep their identity, which is what the analyses cache by. */
export function applyChange(before: LogSnapshot, change: SnapshotChange): LogSnapshot {
  const { changedRuns = [], changedTables = [], runIds = before.runs.map(({ id }) => id), ...lists } = change;
  const runs = [before.runs, changedRuns, ...changedTables.map((table) => runsOfTable(table))].flat();
  const byId = new Map(runs.map((run) => [run.id, run]));
  return { ...before, ...lists, runs: runIds.flatMap((id) => byId.get(id) ?? []) };
}
