/** A run's name and id are spelt from parts, which go along with them so that nothing has to take them apart. */

/** A setting, and the word that stands for it in a name: "vit", or "seed=1". */
export type Spelt = readonly [setting: string, word: string];

export interface NameParts {
  /** The file or the sheet that it begins with, where that tells it from a namesake. */
  within?: string;
  /** What a person or a tool called the run. */
  own: string;
  /** The settings that follow it, to tell the run from others. */
  spelt: readonly Spelt[];
  /** From 2 up, where nothing but its order tells a row from an earlier one. */
  repeat?: number;
}

export interface Name {
  /** Tells apart runs that share a folder. Absent when the folder itself is the run. */
  name?: string;
  /** Absent where the name is all the run's own. */
  nameParts?: NameParts;
}

export interface IdParts extends NameParts {
  /** The run's folder, below the one that was opened. */
  folders: string;
  /** The end of a tracker's own id, as " (3f2a9c1b)", which follows a name that is taken. */
  hash: string;
  /** What the id adds to be unique, such as "#2" for a second start. */
  mark: string;
}

export const partsOfName = ({ name = '', nameParts }: Name): NameParts =>
  nameParts ?? { own: name, spelt: [] };

export function nameFrom(nameParts: NameParts): Name {
  const { own, spelt, repeat } = nameParts;
  let name = own;
  for (const [, word] of spelt) name = name ? `${name},${word}` : word;
  return { name: (repeat ? `${name}#${repeat}` : name) || undefined, nameParts };
}

/** "resnet" followed by "seed=1" is "resnet,seed=1". */
export function followedBy(first: Name, second: Name): Name {
  const [a, b] = [partsOfName(first), partsOfName(second)];
  // Only settings keep their order, so any other word becomes one with no name.
  const spelt: Spelt[] = [...a.spelt, ...(b.own && first.name ? [['', b.own] as const] : []), ...b.spelt];
  const name = [first.name, second.name].filter(Boolean).join(',') || undefined;
  return { name, nameParts: { own: first.name ? a.own : b.own, spelt, repeat: b.repeat ?? a.repeat } };
}

/** The name within a file or a sheet: "results/resnet". */
export function nameWithin(place: string, inner: Name): Name {
  const parts = partsOfName(inner);
  if (inner.name === undefined) return { name: place, nameParts: undefined };
  return {
    name: `${place}/${inner.name}`,
    nameParts: { ...parts, within: [place, parts.within].filter(Boolean).join('/') },
  };
}
