/** What the words of a set's name say. They are spelled as `wordsOf` gives them: `held-out` is "heldout". */

import { anyOf, lookUp, plainWordsOf } from '../../text/words';

export type Split = 'train' | 'val' | 'test' | 'eval';
export type Marker = 'in-domain' | 'ood' | 'baseline';

/** The synonyms of each split. */
export const SPLITS: Readonly<Record<Split, string>> = {
  train: 'train training trn',
  val: 'val vali valid validation validate vld dev devel heldout holdout oob oof',
  test: 'test testing tst predict',
  eval: 'eval evals evaluation evaluate',
};

export const VALIDATION_SPLIT = /(?<![a-z])(val(id(ation)?)?|dev)(?![a-z])/i;

/** These are also languages, so they count only as the whole name. */
export const SHORT_SPLITS = new Map<string, Split>([
  ['tr', 'train'],
  ['va', 'val'],
  ['te', 'test'],
]);

/** Words that give a set its role wherever they stand in its name. The first role that is named counts. */
export const MARKERS: Readonly<Record<Marker, string>> = {
  baseline: 'baseline chance (hypothesis|hyp|premise|question)only partialinput',
  ood: String.raw`ood outofdomain outofdist outofdistribution outdomain outdist outdistribution crossdomain
    ood\d+ (near|far)ood\d*`,
  'in-domain': String.raw`id iid ind indomain indist indistribution id\d`,
};

/** These are common inside other names, so they count only as the whole name. */
const MARKERS_ALONE: Readonly<Record<Marker, string>> = {
  baseline: 'zeroshot majority majorityclass random',
  ood: 'target tgt out gen generalization generalisation',
  'in-domain': 'clean\\d* source src seen original orig natural nat standard matched in internal',
};

export const CORRUPTION_WORD = anyOf(String.raw`
  corrupt(ed|ions?)? noise noisy blur(red)? fog frost snow rain contrast brightness pixelated? jpeg elastic
  occlu(ded|sion) saturate spatter typos?`);

/** Damage that a model may be trained to undo. */
export const RESTORED = /nois|blur|jpeg|rain|snow|fog/;

/** A number in a set's name, with the word that makes it a severity. */
export const SEVERITY = /(?:^|[-_./ ])(severity|sev|eps|level|lvl|s|)[-_= ]?\d+(?:\.\d+)?(?=$|[-_./ ])/gi;

export const SHIFT_WORD = anyOf(String.raw`
  shift(ed|s)?\d* perturb(ed|ations?)? adv adversarial robust pgd\d* fgsm autoattack
  rot\d+ rotat(e|ed|ion)\d* translated? invert(ed)? flip(ped)? gr[ae]yscale stylized sketch
  mismatched mm hard counterfactual paraphrased? rephrased unseen external worstgroup`);

/** They show that a name is a data set's, even in a form that the catalogue of benchmarks lacks. */
export const BENCHMARK_WORD = anyOf(String.raw`
  imagenet\w* objectnet cifar\w* cinic\d* \w*mnist\w* svhn usps stl\d* caltech\d* food101 eurosat gtsrb clevr kitti
  sun397 places365 (ms)?coco voc\d* cityscapes camelyon\d* iwildcam fmow waterbirds celeba pacs vlcs domainnet
  [msqwax]nli multinli hans stress sick rte qqp mrpc paws sst2? cola imdb yelp fever squad\w* triviaqa boolq glue
  hellaswag piqa sciq winogrande lambada mmlu gsm8k humaneval truthfulqa openbookqa arc
  c4 pile wikitext\d* ptb openwebtext dolma conll\w* ontonotes crossner librispeech ett[hm][12] mvtec`);

export const LANGUAGE = anyOf(
  'ar bg bn de el en es et fi fr hi ht it ja ko nl pl pt qu ro ru sw ta te th tr id ur vi zh eng deu fra spa por ind',
);

/** Benchmarks whose usual score is a perplexity or an error rate. */
export const SCORED_BY_ERROR = anyOf(String.raw`c4 pile wikitext\d* ptb openwebtext dolma librispeech`);

/** Too vague to name a set without its split, as in LibriSpeech's `test-other`. */
export const VAGUE_NAME = anyOf('other rest');
export const NUMBERED_SET = anyOf(
  String.raw`(dataloaderidx|dataloader|loader|dl|env|domain|dataset|set|site|hospital)\d+ (19|20)\d\d`,
);
/** After a set's name, they make a shift of it. */
export const SHIFT_SUFFIX = anyOf('c o v2');
/** Beside several sets of their kind, these are the average. */
export const WHOLE_OF_SETS = anyOf('ood shift corrupt(ed|ions?) (near|far)ood');
/** Words before a benchmark's name that say only who ran it, or its role. */
export const COLLECTION = anyOf(
  'vtab wds wilds glue superglue leaderboard harness lighteval openai zeroshot zs id iid ood nearood farood',
);
/** Words after it that say only how it was prompted. */
export const PROMPTING = anyOf(String.raw`\d+shots? zeroshot fewshot rc mc cot gen`);

/** A set again, on some of its classes or with new labels. This and `ORIGINS` match a name's words, joined by spaces. */
export const CUT_DOWN = /^on .*classes$|\bsubsampled\b|\w subset \w|^imagenet ?real$/;
/** The usual in-domain set, where most names are of the kind of `others`. */
export const ORIGINS: readonly { origin: RegExp; others: RegExp }[] = [
  {
    origin:
      /^(rot(ation|ated)?|angle|sev(erity)?|noise|sigma|eps(ilon)?|shift|dataloader( idx)?|loader|dl)( level)? ?0[0 ]*$/,
    others: /\d$/,
  },
  { origin: /\ben'?$/, others: /\b[a-z]{2}'?$/ },
];

const [splitIn, markerIn, markerAlone] = [lookUp(SPLITS), lookUp(MARKERS), lookUp(MARKERS_ALONE)];

export const splitNamed = (word: string): Split | undefined => splitIn([word]);

/** The role that the words of a set's name give it, once its split and its metric are taken out. */
export const markerOf = (words: readonly string[]): Marker | undefined =>
  markerIn(words) ?? markerAlone([words.join('')]);

/** Whether only a word such as "clean" or "source" gives the role. */
export const isOnlyHinted = (words: readonly string[]): boolean => markerIn(words) === undefined;

/** A split, or a word for in-domain or OOD. */
export const isSplitWord = (word: string): boolean =>
  splitNamed(word) !== undefined || (markerIn([word]) ?? 'baseline') !== 'baseline';

/** Whether a name as logged holds such a word, as `holdout_acc` does. */
export const namesSplit = (name: string): boolean => plainWordsOf(name).some(isSplitWord);

export const namesBenchmark = (name: string): boolean =>
  plainWordsOf(name).some((word) => BENCHMARK_WORD.test(word));

/** Whether it holds a split's or a benchmark's name. */
export const mentionsSet = (name: string): boolean => namesSplit(name) || namesBenchmark(name);

/** Words for what tells apart the repeats of one run. */
export const REPEAT_WORD = anyOf(
  String.raw`\w*seed randomstate trial fold rep repeat repetition replicate replica`,
);
