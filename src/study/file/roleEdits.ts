import type { Role } from '../../logs/run';
import { compileGlob, escapeGlob } from '../glob';
import { metricTraits } from '../../reading/keys/metrics';
import { parseKey } from '../../reading/keys/parseKey';
import type { YamlMap } from './patchYaml';

const LISTS = new Map<Role | null, string>([
  ['in-domain', 'in-domain'],
  ['ood', 'ood'],
  ['ignored', 'ignore'],
]);

/** Writing over an entry of the wrong shape would lose what the user meant by it. */
function misshapen(name: string, shape: string): Error {
  return new Error(`"${name}" in ood-lens.yaml must hold ${shape}, so the file was left as it is.`);
}

export function listIn(scope: YamlMap, name: string): unknown[] {
  return [scope.get(name) ?? []].flat();
}

/** A list of mappings that is about to be changed. */
export function entriesIn(scope: YamlMap, name: string): unknown[] {
  const entries = scope.get(name) ?? [];
  if (!Array.isArray(entries)) throw misshapen(name, 'a list');
  return entries;
}

/** The mapping under a name, which is made if there is none. */
export function mapIn(scope: YamlMap, name: string): YamlMap {
  const map = scope.get(name) ?? new Map();
  if (!(map instanceof Map)) throw misshapen(name, '"name: value" entries');
  scope.set(name, map);
  return map;
}

/** An entry that would be empty is taken out. */
export function setOrDrop(scope: YamlMap, name: string, value: unknown): void {
  const isEmpty =
    value instanceof Map || Array.isArray(value) ? [...value].length === 0 : value === undefined;
  if (isEmpty) scope.delete(name);
  else scope.set(name, value);
}

/** One name stands alone, unless the user wrote a list. */
function setList(scope: YamlMap, name: string, items: readonly unknown[]): void {
  if (scope.get(name) instanceof Map) throw misshapen(name, 'a name or a list of names');
  setOrDrop(scope, name, items.length === 1 && !Array.isArray(scope.get(name)) ? items[0] : items);
}

const isExactly = (entry: unknown, key: string): boolean =>
  typeof entry === 'string' && (compileGlob(entry).literal ?? entry) === key;

export function addTo(scope: YamlMap, list: string, name: string): void {
  const entries = listIn(scope, list);
  if (!entries.some((entry) => isExactly(entry, name))) setList(scope, list, [...entries, escapeGlob(name)]);
}

/** Whether an entry of a list, which may be a glob, covers one of these names. */
export function covering(names: readonly string[]): (entry: unknown) => boolean {
  return (entry) => names.some(compileGlob(String(entry)).matches);
}

export const setNamedBy = (key: string): string => parseKey(key).name.label;

/** The entries under `keys` that give a role, or another field. */
export function entriesWith(scope: YamlMap, field = 'role'): [string, YamlMap][] {
  const keys = scope.get('keys');
  if (!(keys instanceof Map)) return [];
  return [...keys].filter(([, choice]) => choice instanceof Map && choice.has(field));
}

/** The entry under `keys` for one key, which is made if there is none. */
export function choiceFor(scope: YamlMap, key: string): YamlMap {
  const keys = mapIn(scope, 'keys');
  return mapIn(keys, [...keys.keys()].find((entry) => isExactly(entry, key)) ?? escapeGlob(key));
}

function drop(scope: YamlMap, entry: string, choice: YamlMap, field = 'role'): void {
  choice.delete(field);
  setOrDrop(mapIn(scope, 'keys'), entry, choice);
  setOrDrop(scope, 'keys', scope.get('keys'));
}

/** Takes the key's own name out of every place that gives a role, but for one list. */
function forget(scope: YamlMap, key: string, role: Role | null): void {
  for (const [listRole, name] of LISTS) {
    const rest = listIn(scope, name).filter((entry) => !isExactly(entry, key));
    if (listRole === role || rest.length === listIn(scope, name).length) continue;
    // An empty OOD list means none, whereas no list would bring back every guess.
    if (name === 'ood' && role !== null) scope.set(name, rest);
    else setOrDrop(scope, name, rest);
  }
  for (const [entry, choice] of entriesWith(scope)) if (isExactly(entry, key)) drop(scope, entry, choice);
}

/** Whether the scope could give the key a role. Which sets there are is not known here, so it errs towards yes. */
export function mayDecide(scope: YamlMap, key: string): boolean {
  if (scope.has('ood') || scope.has('in-domain')) return true;
  const entries = [...listIn(scope, 'ignore'), ...entriesWith(scope).map(([entry]) => entry)];
  return entries.some(covering([key, setNamedBy(key)]));
}

export function setRole(scope: YamlMap, key: string, role: Role, relatives: readonly string[] = []): void {
  forget(scope, key, role);
  const list = LISTS.get(role);
  // Starting an in-domain or OOD list would shut out the keys that are guessed.
  if (list && (list === 'ignore' || scope.has(list))) addTo(scope, list, key);
  else choiceFor(scope, key).set('role', role);
  for (const name of relatives) forget(scope, name, role);
}

function namesIn(scope: YamlMap): string[] {
  const listed = [...LISTS.values()].flatMap((name) => listIn(scope, name).map(String));
  return [...listed, ...entriesWith(scope).map(([entry]) => entry)];
}

/**
 * Takes back the choice behind a key's role. That is the first of `names` that a scope gives outright: the key, its
 * set, then the set's other keys. `scopes` are those that govern the run, the outermost first.
 */
export function resetRole(scopes: readonly YamlMap[], names: readonly string[]): void {
  const [key] = names;
  const covers = covering(names);
  const wasListedOod = scopes.some((scope) => listIn(scope, 'ood').some(covers));
  const wasInDomain = scopes.some((scope) => listIn(scope, 'in-domain').some(covers));
  const gives = (scope: YamlMap, name: string): boolean =>
    namesIn(scope).some((entry) => isExactly(entry, name));
  const scope = scopes.findLast((each) => names.some((name) => gives(each, name)));
  const name = scope && names.find((each) => gives(scope, each));
  if (scope && name !== undefined) forget(scope, name, null);
  else if (wasInDomain) {
    // A key that is only exempted from the in-domain list would be guessed to be OOD.
    for (const each of scopes) {
      const rest = listIn(each, 'in-domain').filter((entry) => !covers(entry));
      setList(each, 'in-domain', rest);
    }
  }
  const isGlobbed = (entry: string): boolean => compileGlob(entry).literal === null && covers(entry);
  const isShutOut = (each: YamlMap): boolean => each.has('ood') && (wasListedOod || !wasInDomain);
  const deciding = scopes.findLast((each) => namesIn(each).some(isGlobbed) || isShutOut(each));
  if (deciding) choiceFor(deciding, key).set('role', 'guess');
}

/** `scopes` are those that govern the run, the outermost first. */
export function resetDirection(scopes: readonly YamlMap[], key: string): void {
  for (const scope of scopes.toReversed()) {
    const found = entriesWith(scope, 'direction').find(([entry]) => isExactly(entry, key));
    if (found) return drop(scope, ...found, 'direction');
  }
}

export function setInDomain(
  scope: YamlMap,
  keys: readonly string[],
  relatives: readonly string[] = [],
): void {
  for (const name of relatives) forget(scope, name, 'in-domain');
  const chosen = entriesWith(scope).filter(([, choice]) => choice.get('role') === 'in-domain');
  const former = [...listIn(scope, 'in-domain'), ...chosen.map(([entry]) => entry)].map(String);
  for (const [entry, choice] of chosen) drop(scope, entry, choice);
  for (const key of keys) forget(scope, key, 'in-domain');
  setList(scope, 'in-domain', keys.map(escapeGlob));

  const keptSets = new Set(keys.map(setNamedBy));
  for (const entry of keys.length > 0 ? former : []) {
    const name = compileGlob(entry).literal ?? entry;
    if (keys.includes(name) || keptSets.has(setNamedBy(name))) continue;
    // Without a list, a score goes back to its guess, which is OOD once another set is in-domain.
    if (scope.has('ood')) setList(scope, 'ood', [...new Set([...listIn(scope, 'ood'), entry])]);
    else if (parseKey(name).metric === null) mapIn(mapIn(scope, 'keys'), entry).set('role', 'ood');
  }
}

/** A key that is named outright keeps its metric, so to switch metrics its set is named in its place. */
export function releaseMetric(scope: YamlMap, metric: string): void {
  const released = (entry: unknown): unknown => {
    if (typeof entry !== 'string') return entry;
    const { literal } = compileGlob(entry);
    const parsed = parseKey(literal ?? entry);
    if (parsed.metric === null || metricTraits(parsed.metric).kind === metricTraits(metric).kind)
      return entry;
    if (literal === null) return entry.replace(parsed.metric, '*').replace('**', '*');
    return parsed.name.label === '' ? entry : escapeGlob(parsed.name.label);
  };
  for (const name of ['in-domain', 'ood'].filter((list) => listIn(scope, list).length > 0))
    setList(scope, name, [...new Set(listIn(scope, name).map(released))]);
  for (const [entry, choice] of entriesWith(scope)) {
    const role = choice.get('role');
    if ((role !== 'in-domain' && role !== 'ood') || choice.has('set') || released(entry) === entry) continue;
    mapIn(mapIn(scope, 'keys'), String(released(entry))).set('role', role);
    drop(scope, entry, choice);
  }
}
