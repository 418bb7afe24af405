// What a table of pairs says of each set: whether it beats a guess, how far it moves, and which can stand in for it.
import { bucketsOf } from '../../buckets';
import { memo } from '../../memo';
import { clusteredOrder, smallestCover } from '../../stats/arrange';
import { ALPHA } from '../../stats/distributions';
import { MIN_POINTS } from '../../stats/partial/fit';
import { UNRELATED_WITHIN } from '../../stats/partial/pair';
import { meanSignal, signalInModels, signalInRuns, type SignalAndNoise } from '../../stats/signalNoise';
import { affine, atRows, mean } from '../../stats/vectors';
import { leewayAround } from '../../study/facts/untrained';
import { asAccuracy, rowsWith } from '../../study/scores/columns';
import { ModelTable } from '../../study/scores/scoreTable';
import type { KeyInfo } from '../../study/study';
import { toPercent } from '../shared/axes';
import { guessesOn, isLikeGuessing } from '../shared/guessing';
import { namesOf } from '../../text/phrases';
import { samplingVariance, type Fit } from '../shared/pairs/fit';
import type { PairTable } from '../shared/pairs/pairTable';

/** A set that does no better than a guess. Both are accuracies, from 0 to 1. */
export interface Guessing {
  score: number;
  level: number;
  kind: 'chance' | 'majority class';
}

/** The fits that have enough usable scores on a set to judge it by. */
function fitsWith({ fits }: PairTable, key: string): Fit[] {
  return fits.filter(({ sets }) => {
    const set = sets.get(key);
    return set && set.rows - set.setAside.size >= MIN_POINTS - 1;
  });
}

/** By key, the sets that are no better than a guess: on average over a group's runs, or in most members of a pool. */
export const guessesOf = memo((table: PairTable): ReadonlyMap<string, Guessing> => {
  const guesses = new Map<string, Guessing>();
  for (const [key, info] of table.sets) {
    const each = table.isPool
      ? table.members.filter(({ sets }) => sets.has(key)).map((member) => guessesOf(member).get(key))
      : [guessingIn(fitsWith(table, key), info)];
    const found = each.filter((guessing) => guessing !== undefined);
    if (2 * found.length > each.length)
      guesses.set(key, { ...found[0], score: mean(found.map(({ score }) => score)) });
  }
  return guesses;
});

/** " for most of the 11 models (a and b do better)", where some members of a pool do better than a guess on these sets. */
export function whereGuessed({ members, memberNoun }: PairTable, keys: readonly string[]): string {
  const beats = (member: PairTable) => (key: string) => member.sets.has(key) && !guessesOf(member).has(key);
  if (!members.some((member) => keys.some(beats(member)))) return '';
  const able = members.filter((member) => keys.every(beats(member)));
  const better = able.length > 0 ? ` (${namesOf(able, 2)} ${able.length > 1 ? 'do' : 'does'} better)` : '';
  return ` for most of the ${members.length} ${memberNoun}s${better}`;
}

/** The runs' last scores, which Drops goes by too, or a table's best quarter; and the mean of all the scores. */
function guessingIn(fits: readonly Fit[], info: KeyInfo): Guessing | undefined {
  const columns = fits.map(({ scores }) => scores.column(info));
  if (fits.length === 0 || columns.some(({ fullScale }) => fullScale === null)) return undefined;
  const [{ scores }] = fits;
  const [run] = scores.runs;
  const all = columns.map((column) => rowsWith(column).map((row) => asAccuracy(column, column.values[row])));
  if (scores instanceof ModelTable) all[0].sort((a, b) => a - b);
  const endOf = (own: number[]) => own.slice(scores instanceof ModelTable ? -Math.ceil(own.length / 4) : -1);
  const score = mean(all.flatMap(endOf));
  if (![score, mean(all.flat())].every((each) => isLikeGuessing(each, run, info))) return undefined;
  const { chance, majority } = guessesOn(run, info);
  return chance !== null && score <= chance + leewayAround(chance, run, info.set)
    ? { score, level: chance, kind: 'chance' }
    : { score, level: Number(majority), kind: 'majority class' };
}

/** Of the set with this key, on any metric that is logged for it. Rates are in points. Null with too few scores. */
export function signalOn(table: PairTable, key: string, metric: KeyInfo): SignalAndNoise | null {
  if (table.isPool) return meanSignal(table.members.flatMap((member) => signalOn(member, key, metric) ?? []));
  const runs = fitsWith(table, key).flatMap(({ scores, sets }) => {
    const [column, setAside] = [scores.column(metric), sets.get(key)?.setAside];
    const rows = rowsWith(column).filter((row) => !setAside?.has(row));
    const toPoints = toPercent(column);
    const error = toPoints * Math.sqrt(samplingVariance(scores, column) ?? NaN);
    const values = affine(atRows(column.values, rows), toPoints);
    return rows.length < MIN_POINTS - 1 ? [] : { scores, rows, values, error };
  });
  if (runs.length === 0) return null;
  const samplingError = mean(runs.map(({ error }) => error)) || null;
  const [[{ scores, rows }], values] = [runs, runs.map((run) => run.values)];
  if (!(scores instanceof ModelTable)) return signalInRuns(values, samplingError);
  const configurations = scores.configurations();
  const seeds = bucketsOf(values[0].entries(), ([at]) => configurations?.[rows[at]] ?? at);
  const bySeeds = [...seeds.values()].map((entries) => entries.map(([, value]) => value));
  return signalInModels(bySeeds, samplingError);
}

export interface Signal extends SignalAndNoise {
  /** Whether it moves by more than its noise. Unknown when no noise can be measured. */
  worth: 'informative' | 'noisy' | 'at-chance' | 'unknown';
  guessing?: Guessing;
}

/** A copy, or a set with too few scores, has none. */
export function signalOf(table: PairTable, key: string): Signal | null {
  const figures = signalOn(table, key, table.sets.get(key) as KeyInfo);
  if (!figures) return null;
  const guessing = guessesOf(table).get(key);
  if (guessing) return { ...figures, worth: 'at-chance', guessing };
  if (figures.signal > 0 && figures.ratio === null) return { ...figures, worth: 'unknown' };
  // Jitter that another set clearly shares is a real change in the model.
  const sharesWith = (other: string): boolean => {
    const pair = table.pair(key, other);
    return pair !== undefined && pair.q < ALPHA && Math.abs(pair.partial) >= UNRELATED_WITHIN;
  };
  const isReal = (figures.ratio ?? 0) >= 1 || table.keys.some(sharesWith);
  return { ...figures, worth: isReal ? 'informative' : 'noisy' };
}

/** How the sets relate as a whole. */
export const layoutOf = memo((table: PairTable) => {
  const { keys, copies } = table;
  // Rounded, so that the last bits of a sum can't reorder the sets.
  const similarity = (i: number, j: number): number =>
    Math.round(1e6 * (table.pair(keys[i], keys[j])?.partial ?? 0));
  const partners = keys.map((a) =>
    [...keys.keys()].filter((at) => table.pair(a, keys[at])?.carryOver.answer === 'yes'),
  );
  const cover = smallestCover(partners);
  const spared = cover.flatMap((at) =>
    partners[at].filter((other) => !cover.includes(other)).map((other) => [keys[other], keys[at]] as const),
  );
  return {
    /** The keys, with like sets side by side and the copies last. */
    order: [...clusteredOrder(keys.length, similarity).map((at) => keys[at]), ...copies.keys()],
    /** The fewest keys such that a lead on one of them carries over to each of the rest. */
    cover: cover.map((at) => keys[at]),
    /** For each other key, the first of the cover that speaks for it, or the key that it is a copy of. */
    standIns: new Map([...spared.reverse(), ...copies]),
  };
});
