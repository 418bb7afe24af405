import { BENCHMARKS, type Benchmark } from '../../benchmarks/catalogue';
import { givenSetName } from '../../reading/keys/setNames';
import { at, textOf, type ConfigDocument, type ConfigNode } from '../syntax/node';
import { builtAs, classOf, settingsNamed, textsAt } from './settings';

export const DATA_FILE =
  /\.(jsonl?|[ct]sv|parquet|arrow|npz|npy|pt|pkl|h5|hdf5|tfrecord|conll|tar)(\.(gz|zst))?$/i;
const LOADS = /^datasets\.load_dataset$/;
const TRAINING_DATA =
  /^((train(ing)?|source|src|id|in|ind)_((data)?sets?|data(loaders?)?|file|domains?|tasks?)|data(sets?|module|_files)?|tasks?)(_?(name|config(_name)?|path))?$/;
const VALIDATION_DATA =
  /^(eval|val|valid|validation|dev)_(file|(data)?set(_name|_split)?|data(loaders?)?|split(_name)?)$/;
/** In a script these say how data is held, and not which. */
const HOLDING =
  /^((data)?(loaders?|sets?)|data|d[lsm]|tokeni[sz]ed|encoded|(pre)?processed|raw|self|json|csv|parquet|text|imagefolder|map|select|shuffle)$/;

/** The set in a name, a hub id or a path: `hans` for `data/hans.jsonl`, and `hans_dev` for `hans/dev.csv`. */
export function setNameIn(value: string): string {
  const [last = '', folder] = value.split(/[\\/]/).filter(Boolean).reverse();
  const stem = last.replace(DATA_FILE, '');
  const isSplitAlone = givenSetName(stem).words.length === 0 && givenSetName(folder ?? '').split === null;
  return isSplitAlone && folder && !/^(\.+|data(sets?)?|raw|processed)$/.test(folder)
    ? `${folder}_${stem}`
    : stem;
}

/** What a script calls some data, and what it loads it from. */
export function originsOf({ origins = [] }: Pick<ConfigNode, 'origins'>): string[] {
  return origins.flatMap((origin) => {
    const parts = origin.split(':').map((part) => setNameIn(part.replace(/\[.*/, '')));
    // HANS is scored on the split that it calls "validation", and a local file's only split is called "train".
    const isFile = origin.split(':').some((part) => DATA_FILE.test(part));
    const scored = isFile ? 'train' : BENCHMARKS.find(parts.join('_'))?.dataset?.split;
    const words = parts.filter((part) => part !== scored).flatMap((part) => part.split('_'));
    return words.filter((word) => word && !HOLDING.test(word)).join('_') || [];
  });
}

/** A name, or the fields of a mapping that say which data it loads. */
function namesOf(node: ConfigNode): string[] {
  const fields = textsAt(at(node, 'init_args') ?? node, 'name', 'path', 'train', 'train.name', 'value');
  const written = [textOf(node) ?? [], fields].flat().flatMap((names) => names.split(','));
  const module = /(\w+?)(DataModule|Dataset)$/.exec(classOf(node))?.[1];
  return [...written.map((name) => setNameIn(name.trim())), ...(module ? [module] : []), ...originsOf(node)];
}

function isOfTests(node: ConfigNode | undefined): boolean {
  return node?.key !== undefined && (/ood|test|eval|^val/.test(node.key.name) || isOfTests(node.key.owner));
}

/** The names that a config gives its training data. */
export function trainingData(document: ConfigDocument): string[] {
  const inLists = new Set(document.nodes.flatMap(({ items = [] }) => items));
  const isOfOneSet = (owner: ConfigNode): boolean =>
    document.language === 'python' ? LOADS.test(classOf(owner)) : inLists.has(owner);
  return settingsNamed(document, TRAINING_DATA)
    .filter(({ key }) => key && !isOfTests(key.owner) && !isOfOneSet(key.owner))
    .flatMap((data) => (data.items ?? [data]).flatMap(namesOf));
}

/** Those that a script loads, and those that may be trained on: in the path of the data, or with a training split. */
export function benchmarksIn(
  document: ConfigDocument,
  trainedOn: string[],
): Record<'loaded' | 'maybeTrained', Benchmark[]> {
  const loads = builtAs(document, LOADS);
  const trains = loads.filter((call) => textOf(at(call, 'split'))?.startsWith('train')).flatMap(namesOf);
  const paths = settingsNamed(document, /data|root|path|task/).filter((node) => !isOfTests(node));
  const names = document.language === 'python' ? trains : paths.flatMap((node) => textOf(node) ?? []);
  return {
    loaded: loads.flatMap(namesOf).flatMap((name) => BENCHMARKS.find(name) ?? []),
    maybeTrained: [...trainedOn, ...names].flatMap((name) => BENCHMARKS.mentionedIn(name)),
  };
}

/** The name of the one set that a plain validation score is taken on. A script may have several names for it. */
export function validationData(document: ConfigDocument): string[] {
  const nodes = settingsNamed(document, VALIDATION_DATA);
  if (document.language === 'python')
    return nodes
      .map((node) => (node.items?.length === 1 ? node.items[0] : node))
      .flatMap((node) => (node.items || (node.entries && !classOf(node)) ? [] : originsOf(node)));
  const parts = nodes.flatMap((node) => textOf(node) ?? textsAt(node, 'path', 'name', 'split'));
  const name = [...new Set(parts.map((part) => setNameIn(part.replace(/\[.*/, ''))))].join('_');
  return /^[\w.-]+$/.test(name) ? [name] : [];
}
