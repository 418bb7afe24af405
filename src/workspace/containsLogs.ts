import { fileName } from '../logs/paths';
import { sidecarPlace } from '../logs/sidecars/sidecarNames';
import { traitsOf } from '../logs/traits';
import { showsTraining } from '../reading/guess/trainingFiles';
import { AppendedLog } from './appendedLog';
import { absolutePath, Disk, Pacer } from './disk';
import { FolderTree } from './folderTree';
import { companionsOf, mayBeLog, parseWhole, recognise, STUDY_FILE } from './recognition';

const MOST_MS = 5000;
const SAMPLE_BYTES = 2 ** 20;
const LARGEST_DOCUMENT = 32 * 2 ** 20;

async function holdsTrainingLog(path: string, disk: Disk, pacer: Pacer): Promise<boolean> {
  using file = disk.open(path);
  const { log, format } = recognise({ path }, file);
  // Only a tracker keeps a database that is recognised.
  if (companionsOf(format).length > 0) return true;
  if (!format || ('parse' in format && file.stats.size > LARGEST_DOCUMENT)) return false;
  let content;
  if ('open' in format) {
    const appended = new AppendedLog(format, log, false);
    await appended.advance(file, pacer, SAMPLE_BYTES);
    content = appended.content('stopped');
  } else content = await parseWhole(format, log, file, disk);
  const { provesTraining } = traitsOf(content.format);
  return content.parts.some((part) => (provesTraining ? part.series.keys.length > 0 : showsTraining(part)));
}

/** A quick look that ends at the first training log or study file, or after a few seconds. */
export async function containsLogs(roots: string[]): Promise<boolean> {
  const [disk, pacer] = [new Disk(), new Pacer()];
  let answer = false;
  const tree = new FolderTree(roots.map(absolutePath), disk, pacer, {
    wants: (path) => fileName(path) === STUDY_FILE || (mayBeLog(path) && !sidecarPlace(path)),
    isData: () => true,
    async found(path) {
      answer ||=
        fileName(path) === STUDY_FILE || (await holdsTrainingLog(path, disk, pacer).catch(() => false));
      pacer.stopped ||= answer;
    },
  });
  const deadline = setTimeout(() => (pacer.stopped = true), MOST_MS);
  await tree.refreshRoots();
  clearTimeout(deadline);
  return answer;
}
