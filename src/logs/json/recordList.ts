import type { LogContent, RewrittenFormat } from '../format';
import { LIMITS } from '../limits';
import { decodeText } from '../lines/encoding';
import { isStepName, METRIC_WORD, PER_EXAMPLE, plainName } from '../sheet/vocabulary';
import { readDocument, readRecords } from './document';
import { isObject, type JsonObject } from './parseJson';

const FORMAT = 'json';
const PREAMBLE = /^(?:\s*(?:```|\/\/).*\n)?\s*/;
const NUMERIC_MEMBER = /"([^"\n]{1,200})"\s*:\s*(?:\[\s*)?"?(?:-?\d|NaN)/g;

/** Keras's `history.history`: a list for each key, with one value an epoch. */
function recordsOfLists(lists: JsonObject): JsonObject[] {
  const columns = Object.entries(lists).filter((entry): entry is [string, unknown[]] =>
    Array.isArray(entry[1]),
  );
  const length = columns[0]?.[1].length ?? 0;
  if (columns.some(([, values]) => values.length !== length) || length > LIMITS.runsInFile) return [];
  const counted = columns.some(([key]) => isStepName(key));
  return Array.from({ length }, (_, epoch) => ({
    ...(counted ? {} : { epoch }),
    ...Object.fromEntries(columns.map(([key, values]) => [key, values[epoch]])),
  }));
}

function readList(value: unknown, path: string): LogContent {
  const records = isObject(value) ? recordsOfLists(value) : value;
  if (Array.isArray(records) && records.length > 0) return readRecords(records, path, { format: FORMAT });
  return {
    format: FORMAT,
    parts: [],
    problems: [],
    skipped: 'It is neither a list of records nor lists of equal length.',
  };
}

/** A log saved as one JSON value: a list of records, or a list for each key. */
export const recordList: RewrittenFormat = {
  mayHold: (path) => /\.jsonl?$/i.test(path),
  recognises: ({ head }) => {
    const text = decodeText(head).replace(PREAMBLE, '');
    const isRecords = /^\[\s*\{/.test(text);
    if (!isRecords && !/^\{\s*"[^"]*"\s*:\s*\[\s*(-?\d|NaN)/.test(text)) return false;
    const names = Array.from(text.slice(0, 8192).matchAll(NUMERIC_MEMBER), (match) => plainName(match[1]));
    if (names.some((name) => PER_EXAMPLE.test(name))) return false;
    return isRecords
      ? names.some((name) => isStepName(name) || METRIC_WORD.test(name))
      : /"(\w+_)?loss"\s*:\s*\[/.test(text);
  },
  parse: ({ path }, bytes) => readDocument(FORMAT, bytes, (value) => readList(value, path)),
};
