/** Short names for groups of runs, since they stand in sentences and on axes. */

import { BENCHMARKS } from '../../benchmarks/catalogue';
import { bucketsOf } from '../../buckets';
import type { Scalar } from '../../logs/run';
import { uniqueNames } from '../../text/uniqueNames';
import { ARCHITECTURE, DETAIL, METHOD_WORD, NAMED_STORE, SEED, STORE } from '../lexicon/runs';
import { settingNamed } from '../lexicon/settings';
import { ID, isRandomName, lastPartOf, runNameOf, withoutSeed, withoutSerials } from './runName';
import type { Hparams, Named } from './runName';

type Runs = readonly (Named & { settings: { perRun: boolean } })[];

/** A group's folders and names, and which of them its own name shows. */
interface Draft {
  runs: Runs;
  parts: string[];
  shown: Set<number>;
  name: string;
}

const MOST_SETTINGS = 4;
const LONGEST_VALUE = 40;

/** Each group is named from its own runs. Only a namesake lengthens a name, by what tells the two apart. */
export function nameGroups(pools: readonly Runs[]): string[] {
  const drafts = pools.map(draftOf);
  for (const tellApart of [byFolders, bySettings, byIds])
    for (const some of bucketsOf(drafts, ({ name }) => name).values()) if (some.length > 1) tellApart(some);
  const unique = uniqueNames();
  // A lone run may go by its id, which no other group may take.
  for (const draft of drafts.toSorted((a, b) => Number(a.runs.length > 1) - Number(b.runs.length > 1)))
    draft.name = unique(draft.name || placeOf(draft.runs));
  return drafts.map(({ name }) => name);
}

/**
 * The groups that a name means at greater length: with their folders, or by their settings as a name rounds them.
 * Seeds under one name that differ in a setting may be counted, as "cnn" and "cnn (2)".
 */
export function groupsCalled<Group extends { runs: Runs }>(name: string, groups: readonly Group[]): Group[] {
  const pathOf = ({ runs }: Group): string =>
    runs.length === 1 ? runs[0].id : (sharedBy(runs, (run) => withoutSeed(run)) ?? '');
  const at = (path: string): Group[] => groups.filter((group) => `/${pathOf(group)}`.endsWith(`/${path}`));
  const [, stem = name, ordinal = 1] = /^(.*) \((\d+)\)$/.exec(name) ?? [];
  const namesakes = at(stem).sort((a, b) => Number(a.runs.length > 1) - Number(b.runs.length > 1));
  const counted = sharedBy(namesakes, pathOf) ? namesakes[Number(ordinal) - 1] : undefined;
  const settings = [...name.matchAll(/(?:^|, )([^,=]+)=/g)].map(([, setting]) => setting);
  const described = groups.filter(({ runs }) => settings[0] && describe(runs, settings) === name);
  return counted ? [counted] : [...new Set([...at(name), ...described])];
}

function sharedBy<Item, Value>(items: readonly Item[], valueOf: (item: Item) => Value): Value | undefined {
  const values = new Set(items.map(valueOf));
  return values.size === 1 ? [...values][0] : undefined;
}

const sharedValue = (runs: Runs, name: string): Scalar | undefined =>
  sharedBy(runs, ({ hparams }) => hparams.get(name));

function valueOf(hparams: Hparams, kind: 'isMethod' | 'isModel'): string | undefined {
  for (const [name, value] of hparams)
    if (value && typeof value === 'string' && settingNamed(name)[kind]) return value;
  return undefined;
}

/** Whether it leaves open which method was used. */
function isDetail(part: string): boolean {
  return (
    DETAIL.test(part) || isRandomName(part) || ARCHITECTURE.test(part) || !!BENCHMARKS.mentionedIn(part)[0]
  );
}

/** Whether a folder says more of the model than what lies in it. A table's is more often named for the study. */
function describes(folder: string, below: string, isRow: boolean): boolean {
  if (STORE.test(folder) || NAMED_STORE.test(folder)) return METHOD_WORD.test(folder) && isDetail(below);
  if (below.startsWith(`${folder.replace(/-.*/, '')}-`)) return false;
  return METHOD_WORD.test(folder) || (!isRow && (isDetail(below) || ARCHITECTURE.test(folder)));
}

/** Shows the end of the path, as far up as it describes the model: "study/mixup" is "mixup", but "mixup/lr0.1" stays. */
function draftOf(runs: Runs): Draft {
  const [{ log, id, hparams }] = runs;
  const method = valueOf(hparams, 'isMethod');
  const { names, row: spelt } = sharedNames(runs, method !== undefined);
  const path = (names.get(ID) ?? '').replace(/(?<=mlruns)\/\d+/, '');
  // The rows of a table of one method spell only their seeds.
  const isOfOneMethod =
    log.stepName === null && runNameOf(runs[0]).spelt.length > 0 && !path.includes(method ?? '');
  const row = spelt || (isOfOneMethod && method) || '';
  const parts = path.split(/(?<!\bw)\//).filter(Boolean);
  if (row) parts.push(runNameOf(runs[0]).own && parts.length > 0 ? `${parts.pop()},${row}` : row);

  const shown = new Set<number>();
  let at = parts.length - (log.format === 'lm-eval' && restates(parts) ? 2 : 1);
  while (at >= 0 && !row && STORE.test(parts[at])) at--;
  if (at >= 0) shown.add(at);
  while (at > 0 && describes(parts[at - 1], parts[at], row !== '' || log.stepName === null)) shown.add(--at);
  for (const [source, name] of names) {
    const last = name.split('/').findLast((part) => part && !STORE.test(part));
    if (source === ID || !last || parts.some((part) => part.includes(last))) continue;
    if (shown.size === 0) shown.add(parts.length);
    parts.push(last);
  }
  // Above a run that a tool named, a folder is as likely the project's as the method's.
  const name = spell({ parts, shown });
  const isToolNamed = method && name && !row && (isRandomName(id) || withoutSerials(lastPartOf(id)) === '');
  if (isToolNamed && !METHOD_WORD.test(name) && !name.includes(method)) shown.add(parts.push(method) - 1);
  return { runs, parts, shown, name: spell({ parts, shown }) || method || nameFromSettings(runs) };
}

const spell = ({ parts, shown }: Pick<Draft, 'parts' | 'shown'>): string =>
  parts.filter((_, at) => shown.has(at)).join('/');

/** Each of the runs' names, and the columns that rows' ids spell, without what differs between seeds. */
function sharedNames(runs: Runs, hasMethod: boolean): { names: Map<string, string>; row: string } {
  const [{ id, idParts, settings }] = runs;
  const all = runs.map(runNameOf);
  const [{ folders, own, given }] = all;
  // One seed may need more columns than another.
  const { spelt } = all.reduce((most, each) => (each.spelt.length > most.spelt.length ? each : most));
  if (given.size === 0 || settings.perRun) {
    // With no seed, the date in "gpt-4o-2024-05-13" is as likely the model's as the run's.
    const parts = `${folders}/${own}${idParts.hash}`
      .split('/')
      .filter((part) => settings.perRun || withoutSerials(part));
    if (hasMethod && !settings.perRun && isRandomName(id)) parts.pop();
    return { names: new Map([[ID, parts.join('/')]]), row: spelt.map(([, word]) => word).join(',') };
  }
  const names = new Map<string, string>();
  const withoutNumbers = (name: string): string => name.replace(/[_\- ]?\d+/g, '');
  for (const [source, { whole, stem, folder = stem }] of given) {
    const shared = (form: 'whole' | 'stem'): string | undefined =>
      sharedBy(all, (each) => each.given.get(source)?.[form]);
    // With no other seed to show that it counts runs, "exp7" or "llama-2" may be the method's name.
    const isCounter = runs.length === 1 && hasMethod && withoutNumbers(whole) !== withoutNumbers(folder);
    names.set(source, isCounter ? folder : (shared('whole') ?? shared('stem') ?? folder));
  }
  const words = spelt.map(
    ([name, word]) => names.get(name) ?? (isSetting(name) ? word.replace(SEED, '') : ''),
  );
  return { names, row: words.filter(Boolean).join(',') };
}

const isSetting = (name: string): boolean => !settingNamed(name).isSeed && !settingNamed(name).isIncidental;

/** lm-evaluation-harness names a run after its model, which the folders have often said already. */
function restates(parts: readonly string[]): boolean {
  const words = (parts.at(-1) ?? '').replace(/.*__/, '').toLowerCase().split(/[-_]/);
  const folders = parts.slice(0, -1).join('/').toLowerCase();
  return [words[0], words[words.length - 1]].every((word) => folders.includes(word));
}

/** For runs that nobody named: the model that they logged, or all their settings if those are few. */
function nameFromSettings(runs: Runs): string {
  const model = valueOf(runs[0].hparams, 'isModel');
  if (model && runs.every(({ hparams }) => valueOf(hparams, 'isModel') === model)) return model;
  if (runs.length === 1) return runs[0].id.replace(/.*\/(?!\d+$)/, '');
  const settings = settingsOf([runs]);
  return settings.length <= MOST_SETTINGS ? describe(runs, settings) : '';
}

/** Shows the folders that the namesakes don't share. One such as "runs" is shown only if no other helps. */
function byFolders(namesakes: readonly Draft[]): void {
  const shared = namesakes[0].parts.filter((part) => namesakes.every(({ parts }) => parts.includes(part)));
  const named = namesakes.filter(({ shown }) => shown.size > 0);
  const show = (draft: Draft, mayStore: boolean): void => {
    for (const [at, part] of draft.parts.entries())
      if (!shared.includes(part) && (mayStore || !STORE.test(part))) draft.shown.add(at);
    draft.name = spell(draft);
  };
  for (const draft of named) show(draft, false);
  for (const alike of bucketsOf(named, spell).values())
    if (!sharedBy(alike, ({ parts }) => parts.join('/'))) for (const draft of alike) show(draft, true);
}

/** Adds a few hyperparameters that tell the namesakes apart. */
function bySettings(namesakes: readonly Draft[]): void {
  const chosen: string[] = [];
  let distinct = 1;
  for (const name of settingsOf(namesakes.map(({ runs }) => runs))) {
    if (chosen.length === MOST_SETTINGS || distinct === namesakes.length) break;
    const { size } = bucketsOf(namesakes, ({ runs }) =>
      [...chosen, name].map((each) => sharedValue(runs, each)).join('\n'),
    );
    if (size > distinct) chosen.push(name);
    distinct = size;
  }
  for (const draft of namesakes)
    draft.name = [draft.name, describe(draft.runs, chosen)].filter(Boolean).join(', ');
}

function byIds(namesakes: readonly Draft[]): void {
  for (const draft of namesakes) if (draft.runs.length === 1) draft.name = draft.runs[0].id;
}

/** The hyperparameters that can stand in a name, the likeliest first. */
function settingsOf(pools: readonly Runs[]): string[] {
  const fits = new Map<string, boolean>();
  for (const runs of pools) {
    for (const name of runs[0].hparams.keys()) {
      const value = isSetting(name) ? sharedValue(runs, name) : undefined;
      if (value !== undefined)
        fits.set(name, fits.get(name) !== false && String(value).length <= LONGEST_VALUE);
    }
  }
  const rank = (name: string): number => Number(!settingNamed(name).isHeadline);
  return [...fits.keys()].filter((name) => fits.get(name)).sort((a, b) => rank(a) - rank(b));
}

function describe(runs: Runs, names: readonly string[]): string {
  const settings = names.flatMap((name) => {
    const value = sharedValue(runs, name);
    const isLong = typeof value === 'number' && !Number.isInteger(value);
    return value === undefined ? [] : `${name}=${isLong ? Number(value.toPrecision(4)) : value}`;
  });
  return settings.join(', ');
}

/** The file that holds the runs, or else their folder. */
function placeOf(runs: Runs): string {
  const paths = runs.map(({ log }) => log.files[0].replace(/\.\w+$/, '').split(/[\\/]/));
  const parting = paths[0].findIndex((part, depth) => paths.some((path) => path[depth] !== part));
  return paths[0].at(parting < 0 ? -1 : parting - 1) || 'runs';
}
