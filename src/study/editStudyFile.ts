import { isDeepStrictEqual } from 'node:util';
import type { Suggestion } from '../reading/reading';
import { STUDY_FILE_VERSION } from './file/content';
import { parseYaml } from './file/parseYaml';
import { patchYaml, type YamlMap } from './file/patchYaml';
import { refusalOf } from './file/readStudyFile';
import * as roles from './file/roleEdits';
import { covering, entriesIn, listIn, mapIn, setOrDrop } from './file/roleEdits';
import { compileGlob, escapeGlob } from './glob';
import type { AnalysisSettings, StudyEdit } from './study';

/** An edit with what only the study knows: the other names under which the file may speak of its key. */
export type FileEdit = StudyEdit & { relatives?: string[] };

const NEW_FILE = `# Choices for OOD Lens, for the runs in and below this folder.\nversion: ${STUDY_FILE_VERSION}\n`;

/**
 * The text of `ood-lens.yaml` with one choice written in, and the rest as it was. Null stands for no file yet.
 * Throws an Error with a plain message when the file is broken.
 */
export function editStudyFile(text: string | null, edit: FileEdit): string {
  const original = text?.trim() ? text : NEW_FILE;
  const root = dataOf(original);
  apply(root, edit);
  // An empty mapping is written "{}", and all later choices would be crammed into that.
  if (root.size === 0) root.set('version', STUDY_FILE_VERSION);
  const patched = patchYaml(original, root);
  if (patched !== null) return patched;
  throw new Error(
    'This change would break an anchor or an unusual layout in ood-lens.yaml. Make it by hand.',
  );
}

function dataOf(text: string): YamlMap {
  const { document, faults } = parseYaml(text);
  for (const { line, message } of faults)
    throw new Error(`ood-lens.yaml is not valid YAML, so it was left as it is. Line ${line}: ${message}.`);
  const data = unshared(document.toJS({ mapAsMap: true })) ?? new Map([['version', STUDY_FILE_VERSION]]);
  const refusal = refusalOf(data instanceof Map, data instanceof Map && data.get('version'));
  if (refusal) throw new Error(`${refusal} It was left as it is.`);
  return data as YamlMap;
}

/** An alias shares its anchor's value, and a change to one must not reach the other. */
function unshared(value: unknown): unknown {
  if (value instanceof Map) return new Map([...value].map(([name, each]) => [name, unshared(each)]));
  return Array.isArray(value) ? value.map(unshared) : value;
}

const mapsIn = (root: YamlMap, name: string): YamlMap[] =>
  listIn(root, name).filter((each) => each instanceof Map);

function apply(root: YamlMap, edit: FileEdit): unknown {
  if (edit.kind === 'direction') return root.set('direction', edit.direction);
  if (edit.kind === 'severity') return mapIn(root, 'diagnostics').set(edit.code, edit.severity);
  if (edit.kind === 'open') return roles.addTo(root, 'open', edit.set);
  if (edit.kind === 'settings') return setSettings(root, edit.settings);
  if (edit.kind === 'read') return restate(root, edit);
  if ('claim' in edit) {
    const { better, than, on, at } = edit.claim;
    const claim = new Map(
      Object.entries({ better, than, on, ...(at && { at: Number.isNaN(+at) ? at : +at }) }),
    );
    const claims = entriesIn(root, 'claims');
    const others = claims.filter((each) => !isDeepStrictEqual(each, claim));
    if (edit.kind === 'remove-claim') return setOrDrop(root, 'claims', others);
    return others.length === claims.length && setOrDrop(root, 'claims', [...claims, claim]);
  }
  chooseForRuns(root, edit);
  return dropBare(root, 'runs', 'match');
}

/** A choice for all runs also goes into each entry of `runs` that would override it. */
function chooseForRuns(root: YamlMap, edit: FileEdit & { runs?: string[] }): void {
  const { runs, relatives } = edit;
  const blocks = mapsIn(root, 'runs');
  const reached = (overrides: (block: YamlMap) => boolean): YamlMap[] =>
    runs?.length ? [scopeFor(root, runs)] : [root, ...blocks.filter(overrides)];
  const governing = [root, ...blocks.filter((block) => !runs || listIn(block, 'match').some(covering(runs)))];
  if (edit.kind === 'role') {
    for (const key of edit.keys) {
      if (edit.role === null) roles.resetRole(governing, [key, ...(relatives ?? [roles.setNamedBy(key)])]);
      else
        for (const scope of reached((block) => roles.mayDecide(block, key)))
          roles.setRole(scope, key, edit.role, relatives);
    }
  } else if (edit.kind === 'in-domain') {
    const overrides = (block: YamlMap): boolean =>
      block.has('keys') || block.has('control') || edit.keys.some((key) => roles.mayDecide(block, key));
    for (const scope of reached(overrides)) {
      roles.setInDomain(scope, edit.keys, relatives);
      setOrDrop(scope, 'control', scope !== root && root.has('control') ? 'in-domain' : undefined);
    }
  } else if (edit.kind === 'control') {
    for (const scope of reached((block) => block.has('control'))) scope.set('control', edit.control);
  } else if (edit.kind === 'describe') {
    const { key, direction } = edit;
    const turns = (block: YamlMap): boolean =>
      roles.entriesWith(block, 'direction').some(([entry]) => covering([key])(entry));
    if (direction === null) roles.resetDirection(governing, key);
    else for (const scope of reached(turns)) roles.choiceFor(scope, key).set('direction', direction);
  } else if (edit.kind === 'metric') {
    for (const [at, scope] of reached(() => true).entries()) {
      if (at === 0 || scope.has('metric')) scope.set('metric', edit.metric);
      roles.releaseMetric(scope, edit.metric);
    }
  }
}

/** The entry for exactly these runs, unless a later one would override it; else a new last entry. */
function scopeFor(root: YamlMap, runs: readonly string[]): YamlMap {
  const match = runs.map((name) => escapeGlob(name) + (name.endsWith('/') ? '*' : ''));
  const blocks = entriesIn(root, 'runs');
  const entriesOf = (block: unknown): string[] =>
    block instanceof Map ? listIn(block, 'match').map(String) : [];
  const mayOverlap = (entry: string): boolean => compileGlob(entry).literal === null || match.includes(entry);
  const last = blocks.findLast((block) => entriesOf(block).some(mayOverlap));
  if (isDeepStrictEqual(new Set(entriesOf(last)), new Set(match))) return last as YamlMap;
  const block: YamlMap = new Map([['match', match.length === 1 ? match[0] : match]]);
  root.set('runs', [...blocks, block]);
  return block;
}

/** Takes out of a list the entries that only say where they hold. */
function dropBare(root: YamlMap, list: string, place: string): void {
  const entries = listIn(root, list);
  const rest = entries.filter((each) => !(each instanceof Map) || each.size > Number(each.has(place)));
  if (rest.length < entries.length) setOrDrop(root, list, rest);
}

/** A setting that is present but undefined goes back to its default. */
function setSettings(root: YamlMap, settings: Partial<AnalysisSettings>): void {
  // `per-run` would hide the new grouping.
  const changes = Object.entries({ ...(settings.groupBy?.length && { perRun: undefined }), ...settings });
  for (const scope of [root, ...mapsIn(root, 'runs').filter((block) => block.has('analysis'))]) {
    const analysis = mapIn(scope, 'analysis');
    for (const [field, value] of changes) {
      const name = field.replace(/[A-Z]/, (letter) => `-${letter.toLowerCase()}`);
      if (scope === root || analysis.has(name)) setOrDrop(analysis, name, value ?? undefined);
    }
    setOrDrop(scope, 'analysis', analysis);
  }
}

/** Takes one statement out of `reading`, and puts another in its last entry. */
function restate(root: YamlMap, { files, statement, replaces }: StudyEdit & { kind: 'read' }): void {
  const change = (entry: YamlMap, { place, column, text }: Suggestion, added: string[]): void => {
    const templates = [...added, ...listIn(entry, place).filter((template) => template !== text)];
    if (column === undefined)
      return setOrDrop(entry, place, templates.length === 1 ? templates[0] : templates);
    setOrDrop(mapIn(entry, 'columns'), column, added[0]);
    setOrDrop(entry, 'columns', entry.get('columns'));
  };
  const found = mapsIn(root, 'reading').findLast((entry) => entry.get('files') === files);
  const own = found ?? new Map([['files', files]]);
  // A statement that was written for more files stays, unless it is being taken back.
  for (const entry of found || statement ? [own] : mapsIn(root, 'reading'))
    if (replaces) change(entry, replaces, []);
  if (statement) change(own, statement, [statement.text]);
  root.set('reading', [...entriesIn(root, 'reading').filter((entry) => entry !== own), own]);
  dropBare(root, 'reading', 'files');
}
