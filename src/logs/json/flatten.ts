import { LIMITS } from '../limits';
import type { Scalar } from '../run';
import { isObject, type JsonObject } from './parseJson';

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
