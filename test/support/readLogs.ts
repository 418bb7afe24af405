import type { Statement } from '../../src/reading/reading';
import type { OnProgress } from '../../src/workspace/logIndex';
import { withLogs } from '../../src/workspace/readLogs';

/** The logs under some paths, with their files of examples left unread. */
export const readLogs = (paths: string[], onProgress?: OnProgress, flags?: readonly Statement[]) =>
  withLogs(paths, (snapshot) => snapshot, onProgress, flags);
