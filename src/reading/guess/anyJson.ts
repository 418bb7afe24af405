/** JSON of no known writer. A list gives rows, and the path to a value names its column. */

import { kindOfJson } from './isJsonLog';
import { repeatsIn, rowsIn, rowsOfRecord, withoutClasses } from './jsonRows';
import { namesCheckpoint } from './outline';
import * as words from '../lexicon/columns';
import { OWN_NAME } from '../lexicon/json';
import type { Source } from '../reading';
import type { LogContent, LogFile, RewrittenFormat } from '../../logs/format';
import { fileStem, mayBeJson } from '../../logs/paths';
import { readDocument, readRecords } from '../../logs/json/document';
import { flatten, isObject } from '../../logs/json/parseJson';

const FORMAT = 'json';

const numbersIn = (value: unknown): number =>
  typeof value === 'object' && value
    ? Object.values(value).reduce((sum: number, each) => sum + numbersIn(each), 0)
    : Number(typeof value === 'number');

function readJson(value: unknown, source: Source): LogContent {
  if (!isObject(value))
    return readRecords(Array.isArray(value) ? value.flatMap(rowsOfRecord) : [], source, { format: FORMAT });
  const rows = rowsIn(value);
  if (rows) {
    // What stands beside a history: a `config` object, and loose settings.
    const isSetting = (name: string): boolean =>
      words.isSettingName(words.plainName(name)) || words.holdsNames(name);
    const settings = [...flatten(value)].filter(
      ([key]) => isSetting(key) && !(key in rows[0] && Array.isArray(value[key])),
    );
    const hparams = new Map(
      settings.map(([key, setting]) => [key.replace(words.CONFIGURATION, ''), setting]),
    );
    const run = Object.keys(rows[0]).some(words.isStepName)
      ? undefined
      : settings.find(([key]) => words.holdsNames(key))?.[1];
    const named = run === undefined ? rows : rows.map((row) => ({ run, ...row }));
    const beside =
      numbersIn(value) -
      numbersIn(rows) -
      settings.filter(([, setting]) => typeof setting === 'number').length;
    return readRecords(named, source, {
      format: FORMAT,
      facts: new Map([['', { hparams }]]),
      passedOver: [['that stand beside its lists', beside]],
    });
  }
  const stem = fileStem(source.path);
  const members = Object.entries(value).filter(([key]) => !words.isStepName(key));
  const place = { name: OWN_NAME.test(stem) ? undefined : stem };
  const object = withoutClasses(Object.fromEntries(members));
  const repeats = repeatsIn(object, place.name);
  const content = readRecords(repeats?.rows ?? [object], source, {
    format: FORMAT,
    stated: repeats?.stated,
    passedOver: [['of single classes', numbersIn(Object.fromEntries(members)) - numbersIn(object)]],
    certain: true,
    isObject: true,
    isFinal: true,
    place,
  });
  if (!content.skipped && content.parts.length === 0 && content.problems.length === 0)
    return { ...content, skipped: 'It holds neither scores nor lists of them that line up.' };
  const isOneModel =
    content.parts.length === 1 && !content.reading?.some(({ place: where }) => where === 'key');
  return isOneModel && !namesCheckpoint(source.path) ? { ...content, format: 'json-results' } : content;
}

const anyJson = {
  mayHold: mayBeJson,
  parse: (file: LogFile, bytes: Uint8Array): LogContent =>
    readDocument(FORMAT, bytes, (value) => readJson(value, file)),
};

/** Lists of scores, or the scores of a checkpoint. On one line they would pass for JSON Lines, so this is tried first. */
export const jsonLists: RewrittenFormat = {
  ...anyJson,
  recognises: (file) => {
    const kind = kindOfJson(file);
    return kind === 'lists' || (kind === 'object' && namesCheckpoint(file.path));
  },
};

export const jsonObject: RewrittenFormat = {
  ...anyJson,
  recognises: (file) => kindOfJson(file) === 'object',
};
