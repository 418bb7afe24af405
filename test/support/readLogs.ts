import { isTable, type Log, partsOfRows } from '../../src/logs/rows';
import type { Run } from '../../src/logs/run';
import type { Statement } from '../../src/reading/reading';
import type { LogSnapshot, OnProgress } from '../../src/workspace/logIndex';
import { withLogs } from '../../src/workspace/readLogs';

/** Each run, and each row of a table as if it were one, by id. */
export function runsIn(logs: readonly Log[]): Run[] {
  const runs = logs.flatMap((log) =>
    isTable(log)
      ? partsOfRows(log).map((part, row) => ({ ...part, id: log.ids[row], idParts: log.idParts[row] }) as Run)
      : log,
  );
  return runs.sort((a, b) => (a.id < b.id ? -1 : 1));
}

export const withRuns = (snapshot: LogSnapshot) => ({ ...snapshot, runs: runsIn(snapshot.logs) });

/** The logs under some paths, with their files of examples left unread. */
export const readLogs = (paths: string[], onProgress?: OnProgress, flags?: readonly Statement[]) =>
  withLogs(paths, withRuns, onProgress, flags);
