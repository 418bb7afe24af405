import { anyOf } from './words';

/** Benchmarks made to test models that were trained on another one. Names are matched without punctuation. */
const SHIFTED_BENCHMARKS: readonly { source: RegExp; shifted: RegExp }[] = [
  {
    source: /^(imagenet|in|ilsvrc)(1k|2012)?$/,
    shifted: /^(imagenet(1k)?([acdeoprsx]$|c[a-z]|v2|sketch|vid|adv|rend)|in([acr]|v2)$|objectnet|ytbb)/,
  },
  { source: /^cifar(10|100)?$/, shifted: /^(cifar(10|100)?[cp]|cifar10[12]$|cinic)/ },
  { source: /^(fashion|f)?mnist$/, shifted: /^((fashion|f)?mnist[cm]$|usps)/ },
  { source: /^(mnli|snli|multinli)(m|matched)?$/, shifted: /^(hans|anli|stress|breaking?nli|break$)/ },
  { source: /^qqp$/, shifted: /^paws/ },
  { source: /^fever$/, shifted: /symmetric/ },
  { source: /^squad(v?[12])?$/, shifted: /^(addsent|addonesent|squadshifts)/ },
];

const SHIFT_WORD = anyOf(String.raw`
  shift(ed|s)?\d* corrupt(ed|ions?)? perturb(ed|ations?)? adv adversarial robust pgd\d* fgsm autoattack
  noise noisy blur(red)? fog frost snow rain contrast brightness pixelated? jpeg elastic occlu(ded|sion)
  rot\d+ rotat(e|ed|ion)\d* translated? invert(ed)? flip(ped)? gr[ae]yscale stylized sketch
  mismatched mm hard counterfactual paraphrased? rephrased typos? unseen external`);

const BENCHMARK_WORD = anyOf(String.raw`
  imagenet\w* objectnet cifar\w* cinic\d* \w*mnist\w* svhn usps stl\d* caltech\d* food101 eurosat gtsrb clevr kitti
  sun397 places365 (ms)?coco voc\d* cityscapes camelyon\d* iwildcam fmow waterbirds celeba pacs vlcs domainnet
  [msqwax]nli multinli hans stress sick rte qqp mrpc paws sst2? cola imdb yelp fever squad\w* triviaqa boolq
  hellaswag piqa sciq winogrande lambada mmlu gsm8k humaneval truthfulqa openbookqa arc
  c4 pile wikitext\d* ptb openwebtext dolma conll\w* ontonotes crossner librispeech`);

const squash = (words: readonly string[]): string => words.join('');

/** Whether the name suggests a shift from some other set. */
export function isShift(words: readonly string[]): boolean {
  return hasShiftWord(words) || SHIFTED_BENCHMARKS.some(({ shifted }) => shifted.test(squash(words)));
}

export function hasShiftWord(words: readonly string[]): boolean {
  return words.some((word) => SHIFT_WORD.test(word));
}

export function isBenchmark(words: readonly string[]): boolean {
  return words.some((word) => BENCHMARK_WORD.test(word));
}

/** Whether one set is, by its name, a shifted version of another: ImageNet-R of ImageNet, HANS of MNLI. */
export function isShiftOf(words: readonly string[], sourceWords: readonly string[]): boolean {
  const [name, sourceName] = [squash(words), squash(sourceWords)];
  if (name === sourceName) return false;
  if (SHIFTED_BENCHMARKS.some(({ source, shifted }) => source.test(sourceName) && shifted.test(name)))
    return true;
  const extendsSource = sourceWords.every((word, index) => words[index] === word);
  const suffix = words.slice(sourceWords.length);
  return extendsSource && (hasShiftWord(suffix) || /^(c|v2)$/.test(suffix[0]));
}

/** Another set again, most often the in-domain one, cut down to some classes or labelled anew, as shift benchmarks report it. */
export function isInDomainVariant(words: readonly string[]): boolean {
  const isCleanTwin = words.at(-1) === 'clean' && isShift(words.slice(0, -1));
  const isCutDown = words[0] === 'on' && words.at(-1) === 'classes';
  return isCutDown || isCleanTwin || words.includes('subsampled') || squash(words) === 'imagenetreal';
}
