import JSON5 from 'json5';
import { LIMITS, pastLimit } from '../problemList';
import type { Scalar } from '../run';

export type JsonObject = Record<string, unknown>;

/** `error` continues a sentence whose subject is the text: "is cut short". */
export interface ParsedJson {
  value?: unknown;
  error?: string;
  line?: number;
}

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export const objectOf = (value: unknown): JsonObject => (isObject(value) ? value : {});
/** The objects among a list's items, or an object's members. */
export const objectsIn = (value: unknown): JsonObject[] => Object.values(value ?? {}).filter(isObject);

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
    const isCut = /end of (JSON )?input/.test(message);
    return { error: isCut ? 'is cut short' : 'is not valid JSON', line: lineNumber };
  }
  if (value === NAN_MARK) return { value: NaN };
  return finish(value, 1) ? { value } : { error: pastLimit('nesting') };
}

/** The same for a caller that has one handler for all faults. */
export function jsonIn(text: string): unknown {
  const { value, error } = parseJson(text);
  if (error) throw new Error(`it ${error}`);
  return value;
}

/** One line's object, or what is wrong with it, to follow "Line 12". */
export function parseRecord(text: string): JsonObject | string {
  if (!text.startsWith('{')) return text.includes('\0') ? 'holds zero bytes' : 'is not a JSON object';
  const { value, error } = parseJson(text.endsWith(',') ? text.slice(0, -1) : text);
  return error ?? objectOf(value);
}

/**
 * Calls `visit` with the path and value of each member that is not itself an object, nor a list that `asObject`
 * makes one. False if a path was too long.
 */
export function visitLeaves(
  object: JsonObject,
  separator: string,
  visit: (key: string, value: unknown) => void,
  asObject?: (key: string, list: unknown[]) => JsonObject | undefined,
): boolean {
  let isWhole = true;
  const walk = (members: JsonObject, prefix: string, depth: number): void => {
    for (const key of Object.keys(members)) {
      const member = members[key];
      const value = (Array.isArray(member) && asObject?.(prefix + key, member)) || member;
      if (prefix.length + key.length > LIMITS.keyLength) isWhole = false;
      else if (!isObject(value)) visit(prefix + key, value);
      else if (depth < LIMITS.nesting) walk(value, prefix + key + separator, depth + 1);
    }
  };
  walk(object, '', 1);
  return isWhole;
}

/** Hyperparameters as a run holds them: nested keys joined with dots, lists as JSON text, nulls left out. */
export function flatten(value: unknown): Map<string, Scalar> {
  const flat = new Map<string, Scalar>();
  if (!isObject(value)) return flat;
  visitLeaves(value, '.', (key, leaf) => {
    if (Array.isArray(leaf)) flat.set(key, JSON.stringify(leaf));
    else if (typeof leaf === 'string' || typeof leaf === 'number' || typeof leaf === 'boolean')
      flat.set(key, leaf);
  });
  return flat;
}
