/**
 * Every number has an address: the parts of its file's path, the parts of its key, and the labels on its row. The
 * parts that vary are fields, and a Reading gives each a meaning.
 */

import { interned } from '../memo';

export const MEANINGS = [
  'model',
  'setting',
  'seed',
  'step',
  'trained-on',
  'set',
  'metric',
  'score',
  'spread',
  'example',
  'ignore',
] as const;
export type Meaning = (typeof MEANINGS)[number];

/** What a flag or `ood-lens.yaml` says of a field. A format's schema and a guess take the same form. */
export interface Statement {
  place: 'column' | 'key' | 'path' | 'line';
  /** For a column: its name, in which `*` stands for any text. */
  column?: string;
  /** A template. For a column whose cells are taken whole, a meaning. */
  text: string;
  /** An assumption is a guess that could as well be wrong, so answers state it. */
  by: 'flag' | 'file' | 'format' | 'evidence' | 'assumption';
  why?: string;
  /** What an assumption's first field means if it is wrong. */
  otherwise?: Meaning;
}

/** A guess. Where it has a meaning to fall back on, it is an assumption. */
export function guessIn(
  place: Statement['place'],
  text: string,
  why?: string,
  otherwise?: Meaning,
): Statement {
  return { place, text, why, by: otherwise ? 'assumption' : 'evidence', otherwise };
}

export type Suggestion = Pick<Statement, 'place' | 'column' | 'text'>;

/** One field's meaning. */
export interface Decision extends Statement {
  meaning: Meaning;
  /** Which of the template's fields it is, from 0. */
  slot?: number;
  /** Rows that differ in it are different runs. */
  tellsRuns?: boolean;
}

export type Reading = readonly Decision[];

/** A file, with what the user has said of it. Of two statements about one field, the later holds. */
export interface Source {
  /** Absolute, with forward slashes. */
  path: string;
  stated?: readonly Statement[];
  /** Present once its examples are needed. It has the ids of those whose text is shown. */
  shown?: ReadonlySet<string>;
}

export function isMeaning(text: string): text is Meaning {
  return (MEANINGS as readonly string[]).includes(text);
}

/** Whether a field with this meaning says which run a number belongs to, or how that run was made. */
export const describesRun = (meaning: Meaning): boolean =>
  ['model', 'setting', 'seed', 'trained-on'].includes(meaning);

export const isStated = ({ by }: Statement): boolean => by === 'flag' || by === 'file';

/** A statement as it is typed on the command line. */
export function asFlag({ place, column, text }: Suggestion): string {
  const value = column === undefined ? text : `${column}=${text}`;
  return `--${place} ${/^[\w=./@-]+$/.test(value) ? value : `'${value.replaceAll("'", "'\\''")}'`}`;
}

/** The one array that files with this reading share. */
export const sharedReading = interned<Reading>();
