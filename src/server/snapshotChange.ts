import { isDeepStrictEqual } from 'node:util';
import { idsIn, type Log } from '../logs/rows';
import type { LogSnapshot } from '../workspace/logIndex';

export const EMPTY_SNAPSHOT: LogSnapshot = { logs: [], studyFiles: [], problems: [], files: [] };

/** What differs from the last snapshot sent. An absent field is unchanged. */
export interface SnapshotChange extends Partial<Omit<LogSnapshot, 'logs'>> {
  changedLogs?: Log[];
  /** Each log's first id. */
  order?: readonly string[];
}

const firstId = (log: Log): string => idsIn(log)[0];

/** Copying to the worker is the costly part of an append, so only what changed is sent. */
export function changeBetween(before: LogSnapshot, after: LogSnapshot): SnapshotChange {
  const known = new Set(before.logs);
  const [old, next] = [before, after].map(({ logs, ...lists }) => ({
    ...lists,
    order: logs.map(firstId),
    changedLogs: logs.filter((log) => !known.has(log)),
  }));
  const fields = (Object.keys(next) as (keyof typeof next)[]).filter(
    (field) => !isDeepStrictEqual(old[field], next[field]),
  );
  return Object.fromEntries(fields.map((field) => [field, next[field]]));
}

export const isEmpty = (change: SnapshotChange): boolean => Object.keys(change).length === 0;

/** Unchanged runs keep their identity, which is what the analyses cache by. */
export function applyChange(before: LogSnapshot, change: SnapshotChange): LogSnapshot {
  const { changedLogs = [], order = before.logs.map(firstId), ...lists } = change;
  const byId = new Map([...before.logs, ...changedLogs].map((log) => [firstId(log), log]));
  return { ...before, ...lists, logs: order.flatMap((id) => byId.get(id) ?? []) };
}
