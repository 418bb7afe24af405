import type { RunPart } from '../format';
import { fileStem } from '../paths';

const STEP = /[-_/]*(?<![a-z])(?:global_?step|step|checkpoint|ckpt|iter)[-_=]?(\d+)(k(?![a-z]))?/i;
/** How far above a file a folder named for the step may lie: `step1000/<task>/<model>/results.json`. */
const FOLDERS_SEARCHED = 3;

interface Placement extends Pick<RunPart, 'folder' | 'name'> {
  step?: number;
  /** The model's name without the checkpoint. */
  modelName: string;
}

function stepIn(text: string): number | undefined {
  const match = STEP.exec(text);
  return match ? Number(match[1]) * (match[2] ? 1000 : 1) : undefined;
}

/**
 * Finds the step of a results file, and the run that it belongs to. The files of one model make a run in the
 * nearest folder that is not named for a step, a task, or (as new versions do) the model itself.
 */
export function placeEvaluation(
  path: string,
  model: string,
  revision: string,
  tasks: readonly string[],
): Placement {
  const folders = path.split('/').slice(0, -1).slice(-FOLDERS_SEARCHED).reverse();
  const step = [revision, model, fileStem(path), ...folders].map(stepIn).find((found) => found !== undefined);
  const modelName = model.replace(STEP, '').replace(/\/+$/, '');
  const isIncidental = (folder: string): boolean =>
    (step !== undefined && stepIn(folder) === step) ||
    tasks.includes(folder) ||
    folder === model.replace(/["<>:/|\\?*[\]]+/g, '__');
  const kept = folders.findIndex((folder) => !isIncidental(folder));
  const levels = kept < 0 ? folders.length : kept;
  const branch = stepIn(revision) === undefined && !/^(main)?$/.test(revision) ? `@${revision}` : '';
  const ownName = fileStem(path)
    .replace(STEP, '')
    .replace(/^results?([-_]?\d{4}-.*)?$/, '');
  const name = modelName ? modelName.replace(/^[./]+/, '').replaceAll('/', '__') + branch : ownName;
  return {
    step,
    modelName,
    folder: levels > 0 ? Array(levels).fill('..').join('/') : undefined,
    name: name || undefined,
  };
}
