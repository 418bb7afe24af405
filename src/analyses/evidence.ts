import type { StudyRun } from '../study/study';

export const MOST_FILES = 5;

/** The main logs of the first few runs, for a finding's evidence. */
export function mainLogsOf(runs: Iterable<StudyRun>): string[] {
  const files = new Set<string>();
  for (const { run } of runs) if (files.add(run.files[0]).size === MOST_FILES) break;
  return [...files];
}
