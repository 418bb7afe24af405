import type { News, QueryKey } from '../protocol';
import type { Wanted } from '../study/examples';
import type { SnapshotChange } from './snapshotChange';

export type ToWorker =
  | { kind: 'data'; change: SnapshotChange }
  | { kind: 'watch'; keys: QueryKey[] }
  | { kind: 'cancel' }
  | { kind: 'resume' };

export type FromWorker =
  /** The query in hand, which is to blame if the worker dies. */
  | { kind: 'working'; key: QueryKey | null }
  /** A query waits for these files of examples, which come as data. */
  | { kind: 'want'; wanted: readonly Wanted[] }
  | News;

/**
 * A busy worker can't read its messages, so the server also counts them in shared memory, where running
 * work sees that it has gone stale. These are the two counters' positions.
 */
export const DATA_SENT = 0;
export const ORDERS_SENT = 1;

export function counterOf(message: ToWorker): number {
  return message.kind === 'data' ? DATA_SENT : ORDERS_SENT;
}
