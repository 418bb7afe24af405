import { readLogs } from './readLogs';

export async function containsLogs(roots: string[]): Promise<boolean> {
  const { runs, studyFiles } = await readLogs(roots);
  return runs.length + studyFiles.length > 0;
}
