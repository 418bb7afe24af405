import { ID_SEPARATOR, type Examples, type ExampleSet } from '../logs/examples';
import { isSetOfKey, lastSegmentOf } from '../reading/keys/setNames';
import type { KeyInfo, StudyRun } from './study';

export { meanScore, type Examples, type ExampleSet, type ExampleText } from '../logs/examples';
export { BLANK, type ClassTally } from '../logs/predictions/tally';

/** A file whose examples are needed, with the ids of any whose text is to be shown. */
export interface Wanted extends Pick<ExampleSet, 'file' | 'step'> {
  shown?: readonly string[];
}

/** An analysis throws this for files that are yet to be read. Whoever asked has them read, and asks again. */
export class Unread extends Error {
  constructor(readonly wanted: readonly Wanted[]) {
    super(`The examples in ${wanted[0].file} could not be read.`);
  }
}

/** Returns only once all of these have been read. Name as many as are known, since each call may cost a new start. */
export function need(sets: readonly ExampleSet[]): void {
  const unread = sets.filter(({ isUnread }) => isUnread);
  if (unread.length > 0) throw new Unread(unread.map(({ file, step }) => ({ file, step })));
}

export const idsOf = ({ ids }: Examples): string[] => ids.split(ID_SEPARATOR);

/** A key may have been given another set's name by an alias, so its own spelling counts too. */
export function isOfKey({ set, key }: Pick<ExampleSet, 'set' | 'key'>, info: KeyInfo): boolean {
  const logged = (info.loggedAs ?? info).key;
  return key === undefined ? isSetOfKey(set, logged, info) : key === logged;
}

/** Each example's score in the key's metric, where the file holds several metrics. */
export function scoresOfKey({ scores }: Examples, info: KeyInfo): Float64Array | undefined {
  return scores.get(lastSegmentOf((info.loggedAs ?? info).key)) ?? scores.get(info.metric);
}

/** Of one set's files, that of this step, or else the latest. One with no step is the finished model's. */
export function atStep(sets: readonly ExampleSet[], wanted = NaN): ExampleSet | undefined {
  const rank = ({ step }: ExampleSet): number => (step === wanted ? Infinity : (step ?? Number.MAX_VALUE));
  // A confusion matrix says less than the examples do.
  const isPoorer = ({ tally, examples }: ExampleSet): number => Number(tally !== undefined && !examples);
  return sets.toSorted((a, b) => rank(a) - rank(b) || isPoorer(b) - isPoorer(a)).at(-1);
}

/** Files that may hold any set, which only reading them shows. */
export function unplacedIn({ log }: StudyRun): ExampleSet[] {
  return log.examples?.filter(({ set, isUnread }) => isUnread && set === '') ?? [];
}
