import JSON5 from 'json5';
import { LIMITS, pastLimit } from '../limits';

export type JsonObject = Record<string, unknown>;

/** `error` continues a sentence whose subject is the text: "is cut short". */
export type ParsedJson = { value: unknown; error?: undefined } | { error: string; line?: number };

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

const MOST_LENIENT_CHARACTERS = 1_000_000;
const NAN_MARK = '\0NaN';
const LONG_INTEGER = /:\s*\d{16,}\s*[,}]/;
// Strings are matched too, so that the words inside them are passed over.
const TOKEN =
  /"[^"\\]*(?:\\.[^"\\]*)*"?|'[^'\\\n]*(?:\\.[^'\\\n]*)*'?|\b(?:NaN|nan|Infinity|inf|True|False|None)\b|(?<![\w.+-])\d{16,}(?![\w.])/g;
const AS_JSON = new Map([
  ['NaN', JSON.stringify(NAN_MARK)],
  ['nan', JSON.stringify(NAN_MARK)],
  ['Infinity', '1e999'],
  ['inf', '1e999'],
  ['True', 'true'],
  ['False', 'false'],
  ['None', 'null'],
]);

function respell(token: string): string {
  if (!/^\d/.test(token)) return AS_JSON.get(token) ?? token;
  return Number.isSafeInteger(Number(token)) ? token : `"${token}"`;
}

function parseStrictly(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function parseLeniently(text: string): unknown {
  const respelt = text.replace(TOKEN, respell);
  // JSON5 takes about a second a megabyte, and nobody edits a file that large by hand.
  if (text.length > MOST_LENIENT_CHARACTERS) return JSON.parse(respelt);
  return parseStrictly(respelt) ?? JSON5.parse(respelt.replace(/[\u2028\u2029]/g, ' '));
}

/** Turns marks back into NaN, and returns whether the nesting is within the limit. */
function finish(value: unknown, depth: number): boolean {
  if (typeof value !== 'object' || value === null) return true;
  if (depth > LIMITS.nesting) return false;
  const members = value as JsonObject;
  for (const key in members) {
    const member = members[key];
    if (member === NAN_MARK) members[key] = NaN;
    else if (typeof member === 'object' && !finish(member, depth + 1)) return false;
  }
  return true;
}

/**
 * Parses JSON as Python writes or prints it (bare NaN and Infinity, a dict's repr) and as people edit it
 * (comments, trailing commas). An integer too long for a double, such as an id, becomes a string.
 */
export function parseJson(text: string): ParsedJson {
  let value = LONG_INTEGER.test(text) ? undefined : parseStrictly(text);
  try {
    if (value === undefined) value = parseLeniently(text);
  } catch (error) {
    const { message, lineNumber } = error as SyntaxError & { lineNumber?: number };
    return {
      error: /end of (JSON )?input/.test(message) ? 'is cut short' : 'is not valid JSON',
      line: lineNumber,
    };
  }
  if (value === NAN_MARK) return { value: NaN };
  return finish(value, 1) ? { value } : { error: pastLimit('nesting') };
}
