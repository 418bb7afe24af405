import { bucketsOf } from '../../buckets';
import { nameFrom, partsOfName, type Name, type Spelt } from '../../logs/names';
import type { Scalar } from '../../logs/run';

/** A run's value of a trait, such as its model or its seed. */
type TraitLookup = (run: number, trait: string) => Scalar | undefined;

const MOST_TRAITS = 200;

const isPlainName = (value: unknown): value is string =>
  typeof value === 'string' && value !== '' && value[0] !== '[';

/**
 * Gives each run a unique name from as few traits as it takes: "resnet", or "vit,seed=1". The first `always`
 * traits are spelled out even where all runs share them. Runs alike in every trait are numbered.
 */
export function nameRuns(
  count: number,
  traits: readonly string[],
  always: number,
  valueOf: TraitLookup,
  settingOf = (trait: string): string => trait,
): Name[] {
  const names = new Array<Name>(count);
  const name = (runs: readonly number[], depth: number, spelt: readonly Spelt[]): void => {
    if (depth >= traits.length || (runs.length === 1 && depth >= always)) {
      for (const run of runs) names[run] = nameFrom({ own: spelt[0] ? '' : `row-${run + 1}`, spelt });
      return;
    }
    const byValue = bucketsOf(runs, (run) => valueOf(run, traits[depth]));
    const tells = byValue.size > 1 || depth < always;
    const trait = traits[depth];
    byValue.forEach((alike, value) => {
      const word = isPlainName(value) ? value : `${trait}=${value}`;
      name(alike, depth + 1, tells && value !== undefined ? [...spelt, [settingOf(trait), word]] : spelt);
    });
  };
  const runs = [...names.keys()];
  traits = traits
    .filter((trait, at) => at < always || runs.some((run) => valueOf(run, trait) !== valueOf(0, trait)))
    .slice(0, MOST_TRAITS);
  name(runs, 0, []);
  return numberRepeats(names);
}

function numberRepeats(names: Name[]): Name[] {
  const lastNumbers = new Map(names.map(({ name }) => [name, 0]));
  if (lastNumbers.size === names.length) return names;
  return names.map((each) => {
    let repeat = (lastNumbers.get(each.name) ?? 0) + 1;
    while (repeat > 1 && lastNumbers.has(`${each.name}#${repeat}`)) repeat++;
    lastNumbers.set(each.name, repeat);
    return repeat === 1 ? each : nameFrom({ ...partsOfName(each), repeat });
  });
}
