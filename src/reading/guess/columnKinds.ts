/** What a format has to know of a column by its name, before there is a table to guess from. */

import * as words from '../lexicon/columns';

export { plainName, ROW_LABEL } from '../lexicon/columns';

export interface ColumnKind {
  /** Run "1.10" is not run "1.1". */
  keepsText: boolean;
  /** Its text is kept whole, however long. */
  holdsNames: boolean;
  /** Its "none" is a method, and no missing value. */
  namesMethod: boolean;
  /** A 19-digit id or seed does not fit a double. */
  keepsLongIntegers: boolean;
  isStep: boolean;
  /** It counts whole steps, so that "1.500" may be 1500 where no other number shows it. */
  isCount: boolean;
  /** Its true and false are scores. */
  isOutcome: boolean;
}

export function kindOfColumn(name: string): ColumnKind {
  const [keepsText, isStep] = [words.holdsNames(name), words.isStepName(name)];
  return {
    keepsText,
    holdsNames: keepsText || name === words.ROW_LABEL,
    namesMethod: words.METHOD_NAMES.includes(words.plainName(name)),
    keepsLongIntegers: /(id|seed)$/i.test(name),
    isStep: isStep || /^tokens(.seen)?$/i.test(name),
    isCount: isStep && !/epoch/i.test(name),
    isOutcome: words.OUTCOME.test(name),
  };
}

/** A pair of numbers in such a column, as in `betas`, is no mean and spread. */
export const holdsSetting = (name: string): boolean => words.isSettingName(words.plainName(name));

/** `checkpoint-500` or `3/10`, in a column of steps. */
export const NUMBERED_STEP = new RegExp(
  String.raw`^(?:${words.COUNT_WORD})[-_= ]?(\d+)(?:\.[a-z]+)?$|^(\d+) ?/ ?\d+$`,
  'i',
);

export const countsSteps = (names: readonly string[]): boolean => names.some(words.isStepName);

/** How many of these columns hold a step, a model or a seed. */
export const countLeading = (names: readonly string[]): number => names.filter(words.isLeadingName).length;
