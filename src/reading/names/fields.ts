/** What the names of some runs' files and columns suggest, once all are seen together. */

import { isLeadingName, plainName, TRAINERS_PREFIX } from '../lexicon/columns';
import { namesMetric } from '../lexicon/metrics';
import { namesSplit } from '../lexicon/sets';
import { areModels, differAsModels, mayBeSets, headModels, knowsSetsAmong } from '../guess/siblings';
import type { Decision } from '../reading';
import { decisionsOf, lineUp } from '../template';

export const LINED_UP = 'this part of the path varies';

/** Where nothing was made of the files' paths, what differs among them names their runs. */
export function pathDecisions(files: readonly string[]): Decision[] {
  let names: readonly string[] = [];
  const text = lineUp(files, (values) => {
    const before = new Set(names).size;
    names = values.map((value, at) => `${names[at]}/${value}`);
    // A time stamp in each model's folder adds nothing.
    if (new Set(names).size === before) return '*';
    const starts = values.map((value) => /^(.*?)([-_]?seed[-_=]?)\d+$/i.exec(value));
    if (!starts[0] || starts.includes(null)) return '{model}';
    const [, model, word] = starts[0];
    return `${starts.every((start) => start?.[1] === model) ? model : '{model}'}${word}{seed}`;
  });
  return text ? decisionsOf({ place: 'path', text, by: 'evidence', why: LINED_UP }) : [];
}

/** Fewer may be the same few models, tried in each folder. */
const FEWEST_RECURRING = 12;

/** `name` may head anything. */
const namesOnlyModels = (name: string): boolean => isLeadingName(name) && plainName(name) !== 'name';

/** A table's rows, its test sets, and the keys of its in-domain set. */
interface Axes {
  rows: readonly string[];
  sets: readonly string[];
  inDomain: readonly string[];
  /** The names of the rows, where like tables in several folders all have them. */
  recurring: readonly string[];
}

/**
 * The field that was taken for models and may as well be sets. One model's table has a row for each set, so something
 * must show which way round a table is: a column that is named for models, or names that are known on either axis.
 */
export function fieldInDoubt<Field extends Decision & { name: string }>(
  fields: readonly Field[],
  { rows, sets, inDomain, recurring }: Axes,
): Field | undefined {
  const namesItsSplit = inDomain.some(
    (key) => (namesSplit(key.replace(TRAINERS_PREFIX, '')) || /^clean\b/i.test(key)) && namesMetric(key),
  );
  if (namesItsSplit || fields.some(({ meaning }) => meaning === 'set')) return undefined;
  const assumed = fields.find(({ by, otherwise }) => by === 'assumption' && otherwise === 'set');
  const models = fields.filter(({ meaning }) => meaning === 'model');
  const column = models.find(
    ({ place, by, name }) => place === 'column' && by === 'evidence' && !namesOnlyModels(name),
  );
  if (column && recurring.length >= FEWEST_RECURRING && !differAsModels(recurring))
    return { ...column, otherwise: mayBeSets(recurring) ? 'set' : 'example' };
  const isSure = ({ by, place, name }: Field): boolean =>
    by !== 'assumption' &&
    (by !== 'evidence' || place === 'key' || (place === 'column' && isLeadingName(name)));
  const known = sets.filter(knowsSetsAmong([...sets, ...inDomain.flatMap((key) => key.split(/[/_]/))]));
  if (3 * known.length >= Math.max(1, sets.length)) return undefined;
  return models.some(isSure) || (areModels(rows) && !headModels(sets)) ? assumed : models.at(-1);
}

/** Whether most of these names of sets, like `conditions/c0/wisdm`, have levels that may each mean something. */
export const holdsFields = (sets: readonly string[]): boolean =>
  2 * sets.filter((set) => set.split('/').length > 2).length > sets.length;

/** Whether no name among these is known as a test set's. */
export const areUnknown = (sets: readonly string[]): boolean => !sets.some(knowsSetsAmong(sets));
