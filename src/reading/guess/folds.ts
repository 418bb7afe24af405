/** The folds of a cross-validation, in a column that usually names test sets. They repeat one model on one set. */

import * as words from '../lexicon/columns';
import type { Statement } from '../reading';
import { guessed, type SheetProfile } from './table';

/** `fold0`, `split_1`, `fold2_val` or a bare number. */
const FOLD = /^(?:(?:(.+?)([-_/ ]))?((?:fold|split)[-_ ]?))?(\d\d?)(?:([-_/ ])(\D+))?$/i;
/** Two bare numbers may stand for training and validation, and large ones for the share of the data. */
const FEWEST_BARE = 3;

function templatesOf(table: SheetProfile, at: number): string[] {
  const cells = table.valuesOf(at).filter((cell) => !words.SUMMARY.test(words.plainName(String(cell))));
  const folds = cells.flatMap((cell) => {
    const [, before, joint = '', word = '', number, link = '', after] = FOLD.exec(String(cell)) ?? [];
    const isFold = word
      ? true
      : number &&
        !after &&
        table.names[at] === 'split' &&
        cells.length >= Math.max(FEWEST_BARE, Number(number));
    return isFold
      ? { number, text: `${before ? '{set}' : ''}${joint}${word}{fold}${link}${after ? '{set}' : ''}` }
      : [];
  });
  const areFolds = folds.length === cells.length && new Set(folds.map(({ number }) => number)).size > 1;
  return areFolds ? [...new Set(folds.map(({ text }) => text))].sort((a, b) => b.length - a.length) : [];
}

export function guessFolds(table: SheetProfile): Statement[] {
  if (table.names.includes('fold')) return [];
  const why = 'its cells number the folds';
  // A numbered split may as well be a test set of its own.
  return table
    .named([...words.SET_NAMES, ...words.LIKELY_SET_NAMES])
    .flatMap((at) =>
      templatesOf(table, at).map((text) =>
        guessed(table.nameOf(at), text, why, /fold.?\{/i.test(text) ? undefined : 'set'),
      ),
    );
}
