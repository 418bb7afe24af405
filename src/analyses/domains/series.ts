import { bucketsOf } from '../../study/buckets';
import { describeTraits } from './lineUp';
import { kindOfTrait, PRETRAINING, RUN_NAME, SIZE, traitNamesOf, valuesOf, type Traits } from './traits';

export type Axis = typeof SIZE | typeof PRETRAINING;

/** Models that differ along one axis, and in nothing else that could have been held still. */
export interface Series<Member> {
  /** In the order of the axis. */
  members: Member[];
  /** What sets it apart from the other series. */
  name: string;
  alongside: string[];
}

/** "pythia" of "pythia-410m", so that two families of models are never joined into one line. */
const FAMILY = '(family)';
const AMOUNTS: Record<Axis, RegExp> = {
  [SIZE]: /(?<![a-z\d.])\d+(\.\d+)?[mb]\d?(?![a-z\d])/i,
  [PRETRAINING]: /step[_-]?\d+/i,
};

export function seriesAlong<Member extends { traits: Traits }>(
  axis: Axis,
  all: readonly Member[],
): Series<Member>[] {
  const placed = all
    .filter(({ traits }) => Number(traits.get(axis)) > 0)
    .map((member) => ({ member, x: Number(member.traits.get(axis)), traits: blurred(member.traits, axis) }));
  type Placed = typeof placed;
  const namesIn = (some: Placed): string[] =>
    traitNamesOf(some.map(({ traits }) => traits)).filter((name) => name !== axis && name !== RUN_NAME);
  const by = (some: Placed, names: readonly string[]): Placed[] => [
    ...bucketsOf(some, ({ traits }) => valuesOf(traits, names)).values(),
  ];
  const isOneEach = (some: Placed): boolean => new Set(some.map(({ x }) => x)).size === some.length;
  const canHold = (some: Placed, name: string): boolean => {
    const values = by(some, [name]);
    const followsAxis = [...bucketsOf(some, ({ x }) => x).values()].every(
      (at) => by(at, [name]).length === 1,
    );
    const isWord = typeof some[0].traits.get(name) !== 'number' && !/model|name|pretrained/i.test(name);
    const spans = values.some((alike) => new Set(alike.map(({ x }) => x)).size > 1);
    return !followsAxis || some.some(({ traits }) => !traits.has(name)) || (isWord && spans);
  };

  const isAlwaysHeld = (name: string): boolean =>
    [FAMILY, SIZE, PRETRAINING].includes(name) || kindOfTrait(name).namesMethod;
  const found = by(placed, namesIn(placed).filter(isAlwaysHeld))
    .flatMap((some) =>
      by(
        some,
        namesIn(some).filter((name) => canHold(some, name)),
      ),
    )
    .flatMap((some) => (isOneEach(some) ? [some] : by(some, [RUN_NAME])))
    .filter((some) => some.length > 1 && isOneEach(some));

  const varies = (some: Placed, name: string): boolean => by(some, [name]).length > 1;
  const telling = namesIn(found.flat()).filter((name) => varies(found.flat(), name));
  return found.map((some) => {
    const held = telling.filter((name) => name !== FAMILY && !varies(some, name));
    return {
      members: some.sort((a, b) => a.x - b.x).map(({ member }) => member),
      name: found.length > 1 ? describeTraits(some[0].traits, held) : '',
      alongside: namesIn(some).filter((name) => varies(some, name) && !name.startsWith('(')),
    };
  });
}

/** Takes the axis's own amount out of names, as it would make each of them unique. */
function blurred(traits: Traits, axis: Axis): Traits {
  const result = new Map(traits);
  for (const [name, value] of traits) {
    const match = kindOfTrait(name).namesModel ? AMOUNTS[axis].exec(String(value)) : null;
    if (!match) continue;
    result.set(name, match.input.replace(match[0], '*'));
    const start = match.input.slice(0, match.index);
    if (name !== RUN_NAME || !result.has(FAMILY)) result.set(FAMILY, start.slice(start.lastIndexOf('/') + 1));
  }
  return result;
}
