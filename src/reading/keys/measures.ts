/** Which keys of a sweep are generalization measures and gaps, and what their names say of them. */

import { bucketsOf } from '../../buckets';
import catalogue from '../../python/ood_lens/catalogue.json';
import { plainWordsOf } from '../../text/words';
import { MEASURE_PREFIX } from '../lexicon/otherKeys';
import * as lexicon from '../lexicon/sweeps';

type Key = Record<'key' | 'role' | 'source', string>;

export type MeasureFamily = (typeof lexicon.MEASURE_FAMILIES)[number][0] | 'other';

/** As in the JSON. */
export interface MeasureInfo {
  key: string;
  label: string;
  family: MeasureFamily;
  /** Worked out from an ordinary log, not logged as such. */
  derived: boolean;
  /** What theory expects a larger value to mean: "higher-worse" or "higher-better". No score relies on it. */
  expected: string | null;
  definition: string | null;
  source: string | null;
}

/** More keys than this that differ only by a number are one for each layer. */
const MOST_NUMBERED = 16;
const ENTRIES = new Map(catalogue.map((entry) => [entry.name, entry]));

export const isGradientNorm = ({ key }: Key): boolean => lexicon.GRADIENT_NORM.test(key);
export const isTrainingLoss = ({ label }: MeasureInfo): boolean => lexicon.TRAINING_LOSS.test(label);
export const countsRuns = (setting: string): boolean => lexicon.COUNTS_RUNS.test(setting);

/** A set's calibration error counts too, unless it is the metric under study or the user set it aside. */
function isMeasure({ role, key, source }: Key): boolean {
  const mayBe = (role === 'train' || role === 'in-domain') && source !== 'flag';
  return role === 'measure' || (mayBe && plainWordsOf(key).some((word) => lexicon.CALIBRATION.test(word)));
}

/** Trainers log a norm for each layer, thousands in all, to watch training. Those are measures only when named. */
export function findMeasures<Info extends Key>(
  keys: readonly Info[],
): { measures: Info[]; perLayer: number } {
  const all = keys.filter(isMeasure);
  const guessed = all.filter(({ source, key }) => source === 'guess' && !MEASURE_PREFIX.test(key));
  const perLayer = new Set(
    [...bucketsOf(guessed, ({ key }) => key.replace(/\d+/g, '')).values()].flatMap((alike) =>
      alike.length > MOST_NUMBERED ? alike : alike.filter(({ key }) => lexicon.OF_A_LAYER.test(key)),
    ),
  );
  return { measures: all.filter((info) => !perLayer.has(info)), perLayer: perLayer.size };
}

export function describeMeasure(key: string): MeasureInfo {
  const label = key.replace(MEASURE_PREFIX, '');
  const { family, direction: expected = null, definition = null, source = null } = ENTRIES.get(label) ?? {};
  const guessed = lexicon.MEASURE_FAMILIES.find(([, words]) => words.test(plainWordsOf(label).join(' ')));
  const known = (family as MeasureFamily | undefined) ?? guessed?.[0];
  return { key, label, family: known ?? 'other', derived: false, expected, definition, source };
}

/**
 * The test sets whose labels a measure's name says that it used, as in `val/ece` or `margin_sketch`. A bare
 * split such as "test" stands for the in-domain sets. The probe's own measures use the training data alone.
 */
export function setsUsedBy({ label }: MeasureInfo, sets: string[], inDomain: string[]): string[] {
  const words = plainWordsOf(label);
  if (ENTRIES.has(label) || words.some((word) => lexicon.LABEL_FREE.test(word))) return [];
  // A shift called "noise" has nothing to do with the gradient noise.
  const text = ` ${words.join(' ').replace(/\bgrad(ient)? noise\b/, '')} `;
  const named = sets.filter((set) => set !== '' && text.includes(` ${plainWordsOf(set).join(' ')} `));
  if (named.length > 0) return named;
  if (words.includes('ood')) return sets.filter((set) => !inDomain.includes(set));
  return words.some((word) => lexicon.PLAIN_SPLIT.test(word)) ? inDomain : [];
}

export function isLoggedGap({ key, role, source }: Key): boolean {
  return role === 'ignored' && source === 'guess' && plainWordsOf(key).some((word) => /^gaps?$/.test(word));
}

/** `gap.iid` and a bare `generalization_gap` are in-domain, but not `gap.ood_test`. */
export function describeGap({ key }: Key): { set: string; inDomain: boolean; isRate: boolean } {
  return {
    set: key.replace(/^gaps?[/._]|[/._]gap$/i, ''),
    inDomain: plainWordsOf(key).every(
      (word) => lexicon.OF_ANY_GAP.test(word) || lexicon.PLAIN_SPLIT.test(word),
    ),
    isRate: !lexicon.NO_RATE.test(key),
  };
}
