import { childOf, foldersAbove } from '../../logs/paths';
import { yamlTree } from './dataTrees';
import { allNodes, at, put, textOf } from './node';
import type { ConfigDocument, ConfigNode, Files, Span } from './node';

/** An entry of a `defaults:` list. A plain path is read as an option of the group that is its folder. */
interface Entry {
  group: string;
  options: string[];
  package?: string;
  /** The words before a group, such as `override`. A plain path has none. */
  keywords?: string[];
  span?: Span;
}

/** A file in the order of merging, with its place in the whole. `entry` brings it in, in the file being checked. */
interface Layer {
  path: string;
  text: string;
  root: ConfigNode | undefined;
  place: string[];
  entry: Span | undefined;
}

/** A command that starts a run: Hydra's search path, the primary config, and a `group=option` or `+group=option`. */
interface Launch {
  folder: string;
  primary: string;
  choice?: Entry;
}

const DEEPEST_GROUP = 4;
const MOST_LOOKED_AT = 20;
const MOST_PRIMARIES = 6;
const MOST_FILES = 300;
const HAS_DEFAULTS = /^defaults:\s*(#.*\s*)*[-[]/m;
const USUAL_PRIMARY = /train|^(config|main|default)\./;
const SELF = '_self_';

/** A config as Hydra composes it for the run that the file takes part in. Undefined if it is no Hydra config. */
export function composeHydra(document: ConfigDocument, files: Files): Partial<ConfigDocument> | undefined {
  const { path, text, root: own } = document;
  if (!own?.entries) return undefined;
  const compose = (launch: Launch, isPart: boolean): Partial<ConfigDocument> | undefined => {
    const [layers, isPartial] = layersOf(launch, document, files);
    const place = layers.find((layer) => layer.path === path)?.place;
    if (!place) return undefined;
    const isExperiment = place.length === 0 && /\/exp(eriment)?s?\//.test(path);
    const composed = { own, place, files, isExperiment, isGroupOption: isPart && !isExperiment };
    return { root: mergeLayers(layers, path), isPartial, composed };
  };
  for (const launch of launchesAsPart(document, files)) {
    const found = compose(launch, true);
    if (found) return found;
  }
  if (!at(own, 'defaults')?.items) return undefined;
  const alone = foldersAbove(path)
    .slice(0, DEEPEST_GROUP)
    .flatMap((folder) => compose({ folder, primary: path.slice(childOf(folder, '').length) }, false) ?? []);
  const whole = alone.find(({ isPartial }) => !isPartial) ?? alone[0];
  // A file that names its package is a part of a config that was not found.
  return whole && { ...whole, isPartial: whole.isPartial || packageHeader(text) !== undefined };
}

/** The commands that may launch a file as a part of another config, the likeliest first. */
function* launchesAsPart({ path, text }: ConfigDocument, files: Files): Generator<Launch> {
  const appended: Launch[] = [];
  const folders = foldersAbove(path).slice(HAS_DEFAULTS.test(text) ? 1 : 0, DEEPEST_GROUP + 1);
  // From the top down, since an option of a group may have groups of its own.
  for (const folder of folders.reverse()) {
    const names = path.slice(childOf(folder, '').length).split('/');
    // `experiment/nli/a.yaml` is the option `a` of `experiment/nli`, or `nli/a` of `experiment`.
    const choices = names.slice(1).map((_, index) => {
      const [group, option] = [names.slice(0, index + 1).join('/'), names.slice(index + 1).join('/')];
      return { group: `/${group}`, options: [option.replace(/\.yaml$/, '')], keywords: ['override'] };
    });
    for (const primary of primariesIn(folder, files)) {
      for (const choice of [undefined, ...choices.toReversed()]) yield { folder, primary, choice };
      if (choices.length > 0) appended.push({ folder, primary, choice: { ...choices[0], keywords: [] } });
    }
  }
  if (packageHeader(text) === '_global_') yield* appended;
}

/** A file that names its package is a part of another. */
function primariesIn(folder: string, files: Files): string[] {
  return files
    .namesIn(folder)
    .filter((name) => name.endsWith('.yaml'))
    .sort((a, b) => Number(USUAL_PRIMARY.test(b)) - Number(USUAL_PRIMARY.test(a)) || (a < b ? -1 : 1))
    .slice(0, MOST_LOOKED_AT)
    .filter((name) => {
      const text = files.read(childOf(folder, name)) ?? '';
      return HAS_DEFAULTS.test(text) && (USUAL_PRIMARY.test(name) || packageHeader(text) === undefined);
    })
    .slice(0, MOST_PRIMARIES);
}

const joined = (separator: string, ...parts: string[]): string => parts.filter(Boolean).join(separator);

function pathEntry(written: string, span?: Span): Entry {
  const [, group, option, place] = /^([^@]*\/|)([^@]*)(?:@(.*))?/.exec(written) ?? [];
  return { group: group.replace(/(?<=.)\/$/, ''), options: [option], package: place, span };
}

function entryOf(item: ConfigNode): Entry[] {
  const [[key, value] = []] = item.entries ?? [];
  if (key === undefined || !value) return textOf(item) ? [pathEntry(String(item.value), item.span)] : [];
  const [last, ...keywords] = key.trim().split(/\s+/).reverse();
  const [group, place] = last.split('@');
  const options = (value.items ?? [value]).flatMap((each) => (each.value === null ? [] : String(each.value)));
  return [{ group, options, package: place, keywords, span: value.span }];
}

function packageHeader(text: string): string | undefined {
  const header = /^(\s*#\s*@.*(\r?\n|$))*/.exec(text)?.[0] ?? '';
  const name = /@package +(\S+)/.exec(header)?.[1];
  return name === '_group_' ? undefined : name;
}

function packageWithin(parent: string, name: string): string {
  return joined('.', parent, name === '_here_' ? '' : name).replace(/^.*_global_\.?/, '');
}

/** An entry with its group from the top of the search path, its package, and the key by which it is overridden. */
function placed(entry: Entry, parentGroup = '', parentPlace = ''): Entry & { place: string; key: string } {
  const relative = entry.group.replace(/^\//, '');
  const group = entry.group.startsWith('/') ? relative : joined('/', parentGroup, relative);
  const place = packageWithin(parentPlace, entry.package ?? relative.replaceAll('/', '.'));
  const key = place === group.replaceAll('/', '.') ? group : `${group}@${place || '_global_'}`;
  return { ...entry, group, place, key };
}

/** Follows hydra/_internal/defaults_list.py. It is partial if a file that it needs was not found. */
function layersOf(launch: Launch, own: ConfigDocument, files: Files): [Layer[], isPartial: boolean] {
  const overrides = new Map<string, Entry>();
  const chosen = new Map<string, string>();
  const entered = new Set<string>();
  let [isPartial, read] = [false, 0];

  function expand(entry: ReturnType<typeof placed>, option: string, choice?: Entry): Layer[] {
    const name = /\.ya?ml$/.test(option) ? option : `${option}.yaml`;
    const path = childOf(launch.folder, joined('/', entry.group, name));
    const mayRead = !entered.has(path) && ++read <= MOST_FILES;
    const text = mayRead ? (path === own.path ? own.text : files.read(path)) : undefined;
    const { root, fault } = yamlTree(text ?? '', '1.1');
    if (text === undefined || fault) {
      // Hydra brings its own options.
      isPartial ||= !entry.keywords?.includes('optional') && !/^hydra(\/|$)/.test(entry.group);
      return [];
    }
    const header = packageHeader(text)
      ?.replace('_group_', entry.group.replaceAll('/', '.'))
      .replace('_name_', option);
    const place =
      header === undefined || entry.package !== undefined ? entry.place : packageWithin('', header);
    const self = { path, text, root, place: place.split('.').filter(Boolean), entry: entry.span };
    const written = (at(root, 'defaults')?.items ?? []).flatMap(entryOf);
    if (!written.some(({ options }) => options[0] === SELF)) written.push(pathEntry(SELF));
    // A later entry may override a group of an earlier one, so it is read first.
    const list = [...written, ...(choice ? [choice] : [])]
      .map((each) => placed(path === own.path ? each : { ...each, span: entry.span }, entry.group, place))
      .reverse();
    const overriding = list.filter(({ keywords }) => keywords?.includes('override'));
    for (const each of overriding) if (!overrides.has(each.key)) overrides.set(each.key, each);

    entered.add(path);
    const pending = list.map((each): (() => Layer[]) => {
      if (overriding.includes(each)) return () => [];
      if (each.options[0] === SELF) return () => [self];
      const { options, span = each.span } = (each.keywords && overrides.get(each.key)) ?? each;
      const expandAll = (): Layer[] =>
        options
          .map((name) => name.replace(/\$\{([^}]+)\}/g, (whole, key) => chosen.get(key) ?? whole))
          .reduceRight((later: Layer[], name) => [...expand({ ...each, span }, name), ...later], []);
      // An interpolation waits until the others have been chosen.
      if (options.some((name) => name.includes('${'))) return expandAll;
      if (each.keywords) chosen.set(each.key, options[0]);
      const layers = expandAll();
      return () => layers;
    });
    const layers = pending.reduce((later: Layer[], finish) => [...finish(), ...later], []);
    entered.delete(path);
    return layers;
  }

  const top = pathEntry(launch.primary);
  return [expand(placed(top), top.options[0], launch.choice), isPartial];
}

/** As OmegaConf merges: mappings by key, and anything else by replacing it, unless with a missing value. */
function merged(base: ConfigNode | undefined, over: ConfigNode): ConfigNode {
  if (base && over.value === '???') return base;
  if (!base?.entries || !over.entries) return over;
  const entries = new Map(base.entries);
  for (const [name, node] of over.entries) entries.set(name, merged(entries.get(name), node));
  return { ...over, entries };
}

/** One tree, in which each value keeps the file and the line that set it. It takes over the layers' nodes. */
function mergeLayers(layers: readonly Layer[], checked: string): ConfigNode | undefined {
  let whole: ConfigNode | undefined;
  for (const { path, text, root, place, entry = { start: 0, end: 0 } } of layers) {
    if (!root || root.value === null) continue;
    root.entries?.delete('defaults');
    for (const { span, key } of path === checked ? [] : allNodes(root))
      for (const each of [span, key?.span ?? span]) each.source = { path, text, entry };
    const top = { span: { ...root.span, end: root.span.start }, entries: new Map() };
    if (place.length > 0) put(top, place, top.span, { ...root });
    whole = merged(whole, place.length > 0 ? top : root);
  }
  // A relative interpolation climbs through the merged tree.
  for (const owner of allNodes(whole))
    for (const child of owner.entries?.values() ?? []) if (child.key) child.key.owner = owner;
  return whole;
}
