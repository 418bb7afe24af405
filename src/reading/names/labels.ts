import { fileStem } from '../../logs/paths';
import type { Named } from './runName';

/**
 * Groups' names as the rows of one table show them. A name may begin with folders or a file, to tell it from a
 * namesake in another table, or end with a file that every model has, and that says nothing here.
 */
export function labelsInTable(groups: readonly { name: string; runs: readonly Named[] }[]): string[] {
  const names = groups.map(({ name }) => name);
  if (names.length < 2) return names;
  const files = [...new Set(groups.map(({ runs }) => runs[0].log.files[0]))];
  const places = files.map((file) => [...file.split('/').slice(0, -1), fileStem(file)]);
  const common = new Set(places[0].filter((part) => places.every((place) => place.includes(part))));
  const own = names.map((name) => {
    const parts = name.split('/');
    const isOwn = (part: string): boolean => !common.has(part);
    return parts.slice(parts.findIndex(isOwn), parts.findLastIndex(isOwn) + 1 || undefined).join('/');
  });
  return withoutSharedStart(new Set(own).size === own.length ? own : names);
}

/** Leaves out the folders, and a lone setting's name, that all begin with. */
function withoutSharedStart(names: readonly string[]): string[] {
  let shared = /^[^=]*\//.exec(names[0])?.[0] ?? '';
  for (const name of names) while (!name.startsWith(shared)) shared = shared.replace(/[^/]*\/$/, '');
  const rest = names.map((name) => name.slice(shared.length));
  const setting = /^[\w.]+=(?=[a-z])/i.exec(rest[0])?.[0] ?? '';
  const isLone = (name: string): boolean =>
    name.startsWith(setting) && /^[a-z][^=]*$/i.test(name.slice(setting.length));
  return rest.every(isLone) ? rest.map((name) => name.slice(setting.length)) : rest;
}
