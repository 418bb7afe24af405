/** What the place of a log says of the experiment that it belongs to. */

import { BENCHMARKS } from '../../benchmarks/catalogue';
import { parentOf, fileName } from '../../logs/paths';
import { plainWordsOf } from '../../text/words';
import { namesMetric, namesSpread } from '../lexicon/metrics';
import { NUMBERED_RUN, SEED } from '../lexicon/runs';
import { ABOUT_SHIFT, ASIDE, MAIN_TABLE, ONE_REPEAT, VENDORED } from '../lexicon/siblings';
import { isModelName, ownWords } from './siblings';

/** Sweeps on different data often log the same keys, as DomainBed's do. */
export const namesTheData = (setting: string): boolean =>
  /(^|[._/])(dataset|task|benchmark)(_name)?$/i.test(setting);

/** The benchmarks in a run's id, such as CIFAR-100 in `tuned/cifar100_wrn`. */
export const dataNamedIn = (id: string): string =>
  BENCHMARKS.mentionedIn(id)
    .map(({ name }) => name)
    .join(', ');

/** A table of means with their spreads sums up runs that may stand beside it. */
export const holdSpreads = (keys: readonly string[]): boolean => keys.some(namesSpread);

/** Whether two tables of the same models are parts of one study: each has its own seed, or its own method. */
export function areReplicates(file: string, other: string): boolean {
  const [ours, theirs] = [file, other].map((path) =>
    path
      .replace(NUMBERED_RUN, '')
      .replace(SEED, '')
      .replace(/run[-_]?\d+/i, ''),
  );
  const own = ownWords([ours, theirs]);
  return (
    ours === theirs || (own.some(isModelName) && !own.some((name) => namesSpread(name) || namesMetric(name)))
  );
}

/** `unet/dice.csv` and `vnet/dice.csv`: what their rows name may be what both models were scored on. */
export const areSiblings = (file: string, other: string): boolean =>
  fileName(file) === fileName(other) && parentOf(parentOf(file)) === parentOf(parentOf(other));

/** `test_time.csv` may have the same rows and columns as the scores beside it. */
export const isAside = (file: string): boolean => standingOf([], fileName(file)) === 'aside';

export const isLeaderboard = (file: string): boolean => fileName(file).startsWith('leaderboard.');

export const isOneRepeat = (file: string): boolean => ONE_REPEAT.test(fileName(file));

export const isVendored = (folders: string): boolean =>
  folders.split('/').some((folder) => VENDORED.test(plainWordsOf(folder).join('')));

/** Whether a file is named for OOD or main results, or it or one of its folders for what stands beside the main ones. */
export function standingOf(folders: readonly string[], file: string): 'main' | 'aside' | undefined {
  if ([...folders, file].flatMap((name) => plainWordsOf(name)).some((word) => ASIDE.test(word)))
    return 'aside';
  const isMain = plainWordsOf(file).some(
    (word, at, words) => ABOUT_SHIFT.test(word) || ABOUT_SHIFT.test(word + words[at + 1]),
  );
  return isMain || MAIN_TABLE.test(file) ? 'main' : undefined;
}
