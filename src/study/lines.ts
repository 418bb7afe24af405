/** Partitions models by what they are like: those of one model across training domains, or of one series across sizes. */

import { splitBy } from '../buckets';
import * as naming from '../reading/names/domains';
import { significant, sizeLabel } from '../text/numbers';
import { count } from '../text/phrases';
import { uniqueNames } from '../text/uniqueNames';
import { factsOf } from './facts/runFacts';
import { isIncidental, isSeed, settingNamed, tellsOrigin } from './hparams';
import type { Scalar } from '../logs/run';
import { divide } from './partition';
import type { StudyRun } from './study';

/** What a model is like, apart from its seed and its training domain: its settings, and the entries below. */
export type Traits = ReadonlyMap<string, Scalar>;

// The brackets keep these apart from hyperparameters.
export const MODEL = '(model)';
export const SIZE = '(size)';
export const PRETRAINING = '(pre-training steps)';
export const RUN_NAME = '(name)';
/** "pythia-" of "pythia-410m". Only `withoutAmounts` gives it. */
const FAMILY = '(family)';

const namesModel = (trait: string): boolean => trait === MODEL || settingNamed(trait).namesModel;

/** Models that differ in such a trait are of different series, whichever of size and pre-training is followed. */
export function splitsSeries(trait: string): boolean {
  return [FAMILY, SIZE, PRETRAINING].includes(trait) || settingNamed(trait).namesMethod;
}

/** Runs that differ in such a trait are different models, even if it changes only with the training domain. */
export function identifies(trait: string): boolean {
  return namesModel(trait) || splitsSeries(trait) || trait === 'name';
}

/** The traits that these seeds share. Names lose the words of `domains`: "bert-snli-hypothesis-only" is "bert". */
export function modelTraits(runs: readonly StudyRun[], domains: readonly string[]): Traits {
  const stripped = (name: string): string => naming.withoutDomains(name, domains);
  const [first] = runs;
  const { origin, hasSteps } = factsOf(first);
  const size = runs.every((run) => run.size === first.size) ? first.size : null;
  const traits = new Map<string, Scalar>(origin.model === null ? [] : [[MODEL, origin.model]]);
  for (const [name, value] of first.hparams) {
    const isName = namesModel(name) || (name === 'name' && !hasSteps);
    const isSetting = !isSeed(name) && !isIncidental(name) && !tellsOrigin(name);
    const isRestated = isName ? origin.model !== null : size !== null && settingNamed(name).statesSize;
    if (!(isName || isSetting) || isRestated || settingNamed(name).statesHeldOut) continue;
    const shown = isName ? stripped(String(value)) : value;
    if (shown !== '' && runs.every(({ hparams }) => hparams.get(name) === value)) traits.set(name, shown);
  }
  // Heads of different sizes must not make one model two.
  if (size !== null) traits.set(SIZE, Number(size.toPrecision(3)));
  if (origin.pretrainingSteps !== null) traits.set(PRETRAINING, origin.pretrainingSteps);
  return traits.set(RUN_NAME, stripped(factsOf(first).idWithoutSeed));
}

/** "pythia-410m" becomes "pythia-*", since the size or the steps in a name would make every model a series of its own. */
export function withoutAmounts(traits: Traits): Traits {
  const result = new Map(traits);
  for (const [name, value] of traits) {
    const found = (namesModel(name) || name === RUN_NAME) && naming.seriesIn(String(value));
    if (!found) continue;
    result.set(name, found.series);
    if (name !== RUN_NAME || !result.has(FAMILY)) result.set(FAMILY, found.family);
  }
  return result;
}

interface Described {
  traits: Traits;
}

const MOST_TRAITS_IN_NAME = 4;

function alikeIn<Item extends Described>(items: readonly Item[], names: readonly string[]): Item[][] {
  return divide(items, names, ({ traits }, name) => traits.get(name));
}

/** All but the run's name. */
export function traitNamesOf(items: readonly Described[]): string[] {
  return [...new Set(items.flatMap(({ traits }) => [...traits.keys()]))].filter((name) => name !== RUN_NAME);
}

export function varyingIn(items: readonly Described[]): string[] {
  return traitNamesOf(items).filter((name) => new Set(items.map(({ traits }) => traits.get(name))).size > 1);
}

/**
 * Sorts items into lines with one at each place. A line keeps still the `held` traits, and any that varies at one place.
 * One that changes only with the place, as the number of steps may with the domain, divides nothing.
 */
export function linesAlong<Item extends Described>(
  items: readonly Item[],
  placeOf: (item: Item) => unknown,
  held: readonly string[],
): Item[][] {
  const crowdsIn = (some: Item[]): Item[][] => splitBy([some], placeOf).filter(({ length }) => length > 1);
  return alikeIn(items, held)
    .flatMap((some) => alikeIn(some, crowdsIn(some).flatMap(varyingIn)))
    .flatMap((some) => (crowdsIn(some).length > 0 ? alikeIn(some, [RUN_NAME]) : [some]))
    .flatMap((some) => (crowdsIn(some).length > 0 ? some.map((item) => [item]) : [some]));
}

/** The option that is most like an item, and differs from it in no `held` trait. None if several are equally so. */
export function closestTo<Item extends Described>(
  { traits }: Described,
  options: readonly Item[],
  held: readonly string[],
): Item | undefined {
  const [best, next] = options
    .flatMap((option) => {
      const shared = [...option.traits].filter(([name, value]) => traits.has(name) && value !== '');
      const unlike = shared.filter(([name, value]) => traits.get(name) !== value);
      return unlike.some(([name]) => held.includes(name))
        ? []
        : { option, same: shared.length - unlike.length };
    })
    .sort((a, b) => b.same - a.same);
  return best?.same === next?.same ? undefined : best.option;
}

function describe(traits: Traits, name: string): string | [] {
  const value = traits.get(name) ?? '';
  if (value === '') return [];
  if (name === SIZE) return `${sizeLabel(Number(value), 3)} parameters`;
  if (name === PRETRAINING) return count(Number(value), 'pre-training step');
  if (typeof value === 'string' && (identifies(name) || name === RUN_NAME)) return value;
  return `${name}=${typeof value === 'number' ? significant(value, 6) : value}`;
}

/** Names each line by its model, and then by as few traits as tell it from the others. */
export function namesOfLines(lines: readonly Described[][]): string[] {
  const shared = lines.map((line) => ({
    traits: new Map(
      [...line[0].traits].filter(([name, value]) => line.every(({ traits }) => traits.get(name) === value)),
    ),
  }));
  const names = varyingIn(shared).sort((a, b) => Number(identifies(b)) - Number(identifies(a)));
  const kindsBy = (some: string[]): number => alikeIn(shared, some).length;
  let chosen = traitNamesOf(shared).filter(identifies).slice(0, 1);
  for (const name of [...names, RUN_NAME]) {
    if (kindsBy(chosen) === lines.length || chosen.length === MOST_TRAITS_IN_NAME) break;
    if (kindsBy([...chosen, name]) > kindsBy(chosen)) chosen.push(name);
  }
  // A run's name tends to repeat the rest.
  if (chosen.length === 0 || (chosen.includes(RUN_NAME) && kindsBy([RUN_NAME]) === kindsBy(chosen)))
    chosen = [RUN_NAME];
  const unique = uniqueNames();
  return shared.map(({ traits }) =>
    unique(chosen.flatMap((name) => describe(traits, name)).join(', ') || 'model'),
  );
}
