import { fileStem } from '../../logs/paths';
import { COUNT_WORD } from '../lexicon/columns';

/** What a file's path says of its predictions. */
export interface Place {
  /** The run's folder, relative to the file's. */
  folder: string;
  set: string;
  step: number | null;
}

const KIND = /(?<![a-z])(pred(iction)?s?|confusion([-_]?matri(x|ces))?|conf[-_]?mat(rix)?)(?![a-z])/i;
const KIND_FOLDER = new RegExp(`^${KIND.source}$`, 'i');
const STEP = new RegExp(String.raw`(?<![a-z])(?:${COUNT_WORD})[-_=]?(\d+)(?!\d)`, 'i');
const STEP_FOLDER = new RegExp(`^${STEP.source}$`, 'i');
const DEEPEST = 2;
export const UNNAMED_SET = 'test';

/** A data set may have a column of predictions too, so the path has to announce them. */
export function announcesPredictions(path: string): boolean {
  if (!/pred|conf/i.test(path) || !/\.([ct]sv|jsonl|ndjson|json)$/i.test(path)) return false;
  return KIND.test(fileStem(path)) || foldersAbove(path).some((name) => KIND_FOLDER.test(name));
}

/** The nearest first. */
function foldersAbove(path: string, most = DEEPEST): string[] {
  return path.split('/').slice(0, -1).slice(-most).reverse();
}

export function placeOf(path: string): Place {
  const folders = foldersAbove(path, DEEPEST + 1);
  const own = folders.slice(0, DEEPEST).findIndex((name) => KIND_FOLDER.test(name)) + 1;
  const levels = own + (STEP_FOLDER.test(folders[own] ?? '') ? 1 : 0);
  const names = [fileStem(path), ...folders.slice(0, levels)];
  // In `predictions/hans/800.csv` the file's bare number is the step.
  if (own === DEEPEST) names[0] = names[0].replace(/^(?=\d+$)/, 'step');
  const step = names.map((name) => STEP.exec(name)?.[1]).find(Boolean);
  const words = names.map((name) => name.replace(STEP, '').replace(KIND, ''));
  const trimmed = words.map((name) => name.replace(/^[-_. ]+|[-_. ]+$/g, '')).filter(Boolean);
  return {
    folder: Array(levels).fill('..').join('/') || '.',
    set: trimmed.reverse().join('/') || UNNAMED_SET,
    step: step === undefined ? null : Number(step),
  };
}
