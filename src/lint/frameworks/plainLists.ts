import { BENCHMARKS } from '../../benchmarks/catalogue';
import { sureMetricIn } from '../../reading/keys/pickedKeys';
import { givenSetName, isHeldOutWord, isOodWord } from '../../reading/keys/setNames';
import { anyOf, plainWordsOf } from '../../text/words';
import { at, childrenOf, given, spanOf, textOf, type ConfigDocument, type ConfigNode } from '../syntax/node';
import { DATA_FILE, setNameIn, trainingData } from './dataNames';
import { classOf, marked, listedNames, setsIn, settingsNamed, setsUpTraining, templatesAt } from './settings';
import type { Evaluation, Listed, Training } from './training';

const NAMING_WORD = anyOf('(data)?sets? data domains? tasks? names? benchmarks? splits list');
const LOCATING_WORD = anyOf('files? paths? dirs? root folder split');
/** They tell one OOD setting from another. */
const WHICH_WORD = anyOf(String.raw`near far \d+ (data)?set\d+`);

const TEST_LIST =
  /^((extra_)?eval|evaluation|test|val|validation|challenge|robustness)_((data)?sets|dataset_names|files|dataloaders|tasks)$/;
const FURTHER_TESTS = /^(extra|challenge|robustness)_/;
const ONE_OR_MORE = /^(eval|val|validation)_(data)?set$/;
const FINAL_TEST = /^test_(file|(data)?set(_name)?|data)$/;
/** A setting that may bring in a held-out split of the training data. */
const HELD_OUT =
  /(^|_)(val|valid|validation|dev|id|iid|in_domain|holdout|split|eval_dataset|test_dataset)(_|$)/;
const NAME_FIELDS = ['name', 'label', 'dataset', 'path'];
/** The keys of a mapping that sets up one data set, and so lists none. */
const OF_ONE_SET =
  /^(_target_|class_path|type|root|split|file|\w+_(dir|path|file|size|length)|transforms?|num_workers)$/;

/** A glob, several names in one string, or a file that lists sets. */
const SEVERAL = /[*?{}+;|& \t]|\[.*\]|\.(txt|lst|list|ya?ml|toml|py)$/i;
const GROUP_WORD = anyOf(
  'none null all suites? groups? benchmarks? near far (near|far)ood default standard full auto (data)?sets list variants shifts',
);

const isKnown = (name: string): boolean => BENCHMARKS.find(name) !== undefined;
const setsUpOne = (node: ConfigNode): boolean =>
  childrenOf(node).some(({ key }) => key && OF_ONE_SET.test(key.name));
const hasName = (node: ConfigNode): boolean => NAME_FIELDS.some((field) => at(node, field));

/** A project's own settings, in Hydra or not. They follow no schema, so only plain names are read. */
export function plainLists(document: ConfigDocument): Training {
  const folders = ['output_dir', 'log_dir', 'save_dir', 'save_folder', 'trainer.args.output_dir'];
  return { folders: templatesAt(document.root, ...folders), evaluation: evaluationIn(document) };
}

function evaluationIn(document: ConfigDocument): Evaluation | undefined {
  const named = (pattern: RegExp): ConfigNode[] => settingsNamed(document, pattern);
  // A file of results names the sets too, one file for each.
  const numbers = document.nodes.flatMap(({ key, value }) =>
    key && typeof value === 'number' ? key.name : [],
  );
  if (numbers.some((name) => sureMetricIn(name)?.isRate)) return undefined;
  // Where a lone set picks, that is all there is to say of it.
  const picks = named(/_best_model|^monitor$/).length > 0;
  const isList = (node: ConfigNode, text = textOf(node) ?? ''): boolean =>
    node.entries
      ? !classOf(node) && !setsUpOne(node) && !hasName(node)
      : !!node.items || text.includes(',') || (!picks && isKnown(text));
  const tests = [
    ...named(TEST_LIST),
    ...named(ONE_OR_MORE).filter((node) => isList(node)),
    ...named(/sets?$|data$|splits$|loaders$|^(eval|test)$/).filter(isPair),
    ...named(/^(eval|val|test)$/).filter(
      ({ items, key }) => items && /^data/.test(key?.owner.key?.name ?? ''),
    ),
  ];
  const [ood, finals] = [oodSettings(document, tests), named(FINAL_TEST).filter(textOf)];
  const node = [...ood.keys(), ...tests, ...finals].at(0);
  if (!node) return undefined;
  const oodSets = marked([...ood.values()].flat(), { role: 'ood' });
  const sets = [
    ...oodSets,
    ...[...new Set(tests)].flatMap((list) => namedSets(list, document, true)),
    ...finals.flatMap((each) => marked(namedSets(each, document, false), { isFinal: true })),
  ];
  // Open OnDemand has an `ood_domain`, and a package has `test_sets`.
  const isOfData =
    listedNames(sets).filter(isKnown).length > (oodSets.some(Boolean) ? 0 : 1) ||
    tests.some(isPair) ||
    finals.some(({ value }) => DATA_FILE.test(String(value)));
  if (!isOfData && !setsUpTraining(document)) return undefined;
  const mayHoldOut = document.isPartial || named(HELD_OUT).some((setting) => !tests.includes(setting));
  const listsAll = tests.some(({ key }) => !FURTHER_TESTS.test(key?.name ?? ''));
  return { node, sets, listsInDomain: listsAll && !mayHoldOut && trainingData(document).length > 0 };
}

/** Whatever its setting is called, `{id: …, ood: …}` lists sets. */
function isPair({ entries = new Map() }: ConfigNode): boolean {
  const markers = [...entries.keys()].map((name) => givenSetName(name).marker);
  return markers.includes('ood') && markers.includes('in-domain') && !markers.includes(null);
}

/** `mustBeKnown` is for a lone value that may as well stand for a folder or a group of sets. */
function namedSets(node: ConfigNode, document: ConfigDocument, mustBeKnown: boolean): Listed {
  // Lists under names may be groups of sets, or the files of one.
  const hasGroups =
    node.entries && childrenOf(node).some(({ items = [] }) => items.length > 1 && items.every(textOf));
  if (setsUpOne(node) ? !hasName(node) : hasGroups) return [null];
  const listed = setsIn(node, document, ...NAME_FIELDS);
  const isDoubtful = mustBeKnown && !node.items && listed.length === 1 && (!node.entries || hasName(node));
  return listed.map((set) => {
    const name = setNameIn(set?.name ?? '');
    // As in `svhn-lsun-textures`: words that are no part of the benchmark that they follow.
    const match = BENCHMARKS.match(name);
    const isJoined = match !== undefined && match.part.length > 1 && !match.benchmark.parts;
    const isGroup = plainWordsOf(name).some((word) => GROUP_WORD.test(word));
    if (!set || isJoined || isGroup || SEVERAL.test(set.name)) return null;
    const isPlain = !isDoubtful || isKnown(name) || (DATA_FILE.test(set.name) && !set.name.endsWith('.json'));
    return isPlain ? { ...set, name } : null;
  });
}

/** The settings with "ood" in their name that name or locate data, each with its sets. */
function oodSettings(document: ConfigDocument, lists: readonly ConfigNode[]): Map<ConfigNode, Listed> {
  const found = settingsNamed(document, /ood|out_?(of_?)?d/i).flatMap((node) => {
    // In `{"id": …, "ood": …}` it is a set's name, unless it holds several.
    if ((node.items?.length ?? 1) === 1 && lists.some(({ entries }) => entries === node.key?.owner.entries))
      return [];
    const all = plainWordsOf(node.key?.name ?? '');
    const words = all.filter((word) => !isOodWord(word) && !isHeldOutWord(word));
    const [naming, locating, which] = [NAMING_WORD, LOCATING_WORD, WHICH_WORD].map(
      (kind) => words.filter((word) => kind.test(word)).length,
    );
    const isUnderstood = naming + locating + which === words.length;
    const isData = naming + locating > 0 ? isUnderstood || typeof node.value !== 'number' : isUnderstood;
    return isData && all.some(isOodWord) ? { node, words, isUnderstood, locating, which } : [];
  });
  const isNamed = found.some(
    ({ node, isUnderstood, locating }) => isUnderstood && !locating && typeof node.value !== 'boolean',
  );
  const setsOf = ({ node, words, isUnderstood, locating, which }: (typeof found)[number]): Listed => {
    if (!isUnderstood || typeof node.value === 'number') return [null];
    if (which === words.length) return underPlainOod(node, document);
    const [built, name] = [at(node, '_target_'), classOf(node).replace(/^.*\./, '')];
    if (built && !given(node, 'name') && isKnown(name)) return [{ name, span: spanOf(built) }];
    const isPlural = words.some((word) => /s$|list/.test(word));
    if (node.entries && !isPlural && !given(node, 'name')) return [null];
    const text = textOf(node) ?? '';
    const mayBeFolder = (locating > 0 || /[\\/]/.test(text)) && !DATA_FILE.test(text);
    return namedSets(node, document, isPlural || mayBeFolder);
  };
  // Beside a name, a path or a split tells more of the same set.
  const read = found.filter(
    ({ isUnderstood, locating, which }) => !(isNamed && isUnderstood && locating && !which),
  );
  return new Map(read.map((each) => [each.node, setsOf(each)]));
}

/** `ood:` may hold a switch, a detector's settings or the data. */
function underPlainOod(node: ConfigNode, document: ConfigDocument): Listed {
  if (typeof node.value === 'boolean') return node.value ? [] : [null];
  const inner = childrenOf(node).find(({ key }) => /^((test_)?(data)?sets?|names)$/.test(key?.name ?? ''));
  if (inner) return namedSets(inner, document, inner.key?.name.endsWith('s') === true);
  const isData = node.items !== undefined || /data/.test(node.key?.owner.key?.name ?? '');
  const listed = namedSets(node, document, !isData);
  return isData || listedNames(listed).every(isKnown) ? listed : [null];
}
