import type { FileReport, Problem, Run } from '../logs/run';

/** All that is known of the logs under some paths at one moment. */
export interface LogSnapshot {
  /** Ordered by id. A run whose files have not changed is the same object as in the last snapshot. */
  runs: readonly Run[];
  /** Each `ood-lens.yaml` under the paths, and the nearest one above each path. */
  studyFiles: readonly { path: string; text: string; isAbove: boolean }[];
  problems: readonly Problem[];
  files: readonly FileReport[];
}
