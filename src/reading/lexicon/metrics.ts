/** The one list of metrics. Its words are spelled as `wordsOf` gives them: `Top-1` is "top1". */

import type { Direction } from '../../logs/run';
import { memoByName } from '../../memo';
import { anyOf, lookUp, plainWordsOf } from '../../text/words';

export interface Metric {
  /** Synonyms, or where there is no `kind`, metrics that have these facts in common. Each may be a pattern. */
  names: string;
  /** Metrics of one kind can be compared. */
  kind?: string;
  direction: Direction;
  /**
   * - share: the share of examples that are right, or wrong, so that its noise follows from the set's size.
   * - rate: anything else that runs from 0 to 1, or from 0 to 100.
   * - mean: a mean over examples with no upper bound.
   */
  scale?: 'share' | 'rate' | 'mean';
}

/** In order of preference, when sets have several metrics. */
export const METRICS: readonly Metric[] = [
  {
    names: String.raw`acc accuracy accuracies top1 multiplechoicegrade acc@?1 accuracy@?1 prec@?1 (mean|avg)@\d+`,
    kind: 'acc',
    direction: 'higher',
    scale: 'share',
  },
  // An error rate ranks models as accuracy does, so the two are alike.
  { names: 'err error err@?1', kind: 'acc', direction: 'lower', scale: 'share' },
  { names: 'f1 f1score fscore fmeasure', kind: 'f1', direction: 'higher', scale: 'rate' },
  { names: 'em exactmatch', kind: 'em', direction: 'higher', scale: 'share' },
  { names: 'ndcg@10', direction: 'higher' },
  { names: 'map ap averageprecision', kind: 'ap', direction: 'higher', scale: 'rate' },
  { names: 'iou miou jaccard', kind: 'iou', direction: 'higher', scale: 'rate' },
  { names: 'auc auroc rocauc', kind: 'auc', direction: 'higher', scale: 'rate' },
  { names: 'lennorm', direction: 'higher', scale: 'share' },
  { names: String.raw`m?ap@?\d[\d.:]* m?dice`, direction: 'higher', scale: 'rate' },
  {
    names:
      'nds pckh? aupr(c|in|out)? mcc matthews kappa pearsonr? spearmanr? [pk]lcc [sk]rcc srocc r2 ari nmi',
    direction: 'higher',
  },
  { names: String.raw`(sacre)?bleu\d? rouge(\d|l|lsum)? chrf`, direction: 'higher', scale: 'rate' },
  { names: 'meteor cider bertscore psnr ssim pesq e?stoi mc[12]', direction: 'higher' },
  { names: String.raw`pass@\d+ success`, direction: 'higher', scale: 'share' },
  {
    names: String.raw`(maj|cons|ndcg|mrr|hits?|r|p)@\d+ ndcg mrr rewards? eprewmean returns?`,
    direction: 'higher',
  },
  { names: 'mce', kind: 'acc', direction: 'lower', scale: 'rate' },
  { names: 'wer cer eer der ter aurc fid lpips r?msle hd95 hausdorff', direction: 'lower' },
  {
    names: 'n?rmse mae mse s?mape wape mase wql nme epe mpjpe (min)?ade (min)?fde crps chamfer absrel sqrel',
    direction: 'lower',
    scale: 'mean',
  },
  { names: 'top5 acc@?5 accuracy@?5 prec@?5', kind: 'top5', direction: 'higher', scale: 'share' },
  { names: String.raw`top\d+`, direction: 'higher', scale: 'share' },
  { names: String.raw`[am]acc (precision|recall)(@\d+)? m?ap[sml]`, direction: 'higher', scale: 'rate' },
  { names: String.raw`topk sensitivity specificity m?ar\d*`, direction: 'higher' },
  {
    names: 'loss losses crossentropy crossentropyloss ce xent nll logloss',
    kind: 'loss',
    direction: 'lower',
    scale: 'mean',
  },
  { names: 'ppl perplexity', kind: 'ppl', direction: 'lower' },
  { names: 'bpb bitsperbyte', kind: 'bpb', direction: 'lower' },
  {
    names: String.raw`bpc bpd bitsper(char|dim) [a-z]{1,2}loss loss\d+ hammingloss brier`,
    direction: 'lower',
    scale: 'mean',
  },
  { names: 'err@?5', kind: 'top5', direction: 'lower', scale: 'share' },
  { names: String.raw`rte rre ece fpr@?\d* fnr regret`, direction: 'lower' },
  { names: 'score scores', kind: 'score', direction: 'higher', scale: 'rate' },
  { names: 'softlog', direction: 'higher' },
];

/** Also language codes or parts of sets' names, so they count only when no other metric is named. */
export const WEAK_METRIC = anyOf(
  'em ap ar ce map mae der ter ade mc[12] scores? success returns? rewards? regret sensitivity',
);
/** These are weaker still, and count only at the end of a name. */
export const FINAL_METRIC = anyOf('em ar ce mae der ter ade');
/** "error", "map" and "loss" head columns of all sorts of data; these hardly do. */
const SURE_METRIC = anyOf(String.raw`
  acc(uracy)?@?[15]? accuracies f1 f1score auc auroc top[15] ppl perplexity (sacre)?bleu\d? chrf miou rmse mse mase
  (ndcg|mrr|pass)@\d+ psnr wer eer`);

/** scikit-learn's negated errors. In `neg_f1` or `neg_loss`, the word is a class. */
export const NEGATED = /^neg(r?mse|ma?p?e$|logloss|brier|(root|median)?(mean)?(squared|absolute))/;

/** Words that refine the metric beside them. */
export const QUALIFIER = anyOf(String.raw`
  macro micro weighted balanced bal norm normalized normalised word byte token char pixel seq sequence sentence
  rate pct percent roc pr correlation corr binary categorical sparse multiclass perclass wg worst(region|class|year)
  ignorecase(symbol)? \d+thpercentile episode episodic epoch abs absolute squared ema smoothed strict flexible extract match`);
/** They do not change what is measured. */
export const NEUTRAL = anyOf(
  'mean avg average overall all total epoch rate pct percent scores? roc categorical sparse',
);

/** They turn a metric round, make it something else, or score what the model should fail at. */
export const UNSETTLING = anyOf(`
  neg negative negated minus inv inverse one 1 gap diff difference delta drop gain ratio reduction improvement change
  std var variance stderr scale weight rank count time vs domain self copy
  forget forgetting unlearn attack attacker adversary asr mia backdoor poison toxic toxicity disc discriminator`);
/** More of it is better for an attack, and worse for a defence. */
export const OF_AN_ATTACK = /(attack|jailbreak).success/i;

/** These name settings and measures too, but at the end of a score's name they are errors, unless they are an attack's norm. */
export const LIKELY_ERROR = anyOf('l[12] residual rmsd');
export const ATTACK = /pgd|fgsm|cw|deepfool|attack|adv|robust|certif/i;

/** Beside these, an error is a distance and no rate. */
export const UNBOUNDED = anyOf('log squared abs absolute');
/** They change how an answer is judged, but each example is still right or wrong. */
export const KEEPS_A_SHARE = anyOf('norm strict flexible extract match');
/** The kinds that give the share of right answers at the first try. */
export const SHARE_RIGHT = /^(acc|acc norm|lennorm|pass@1|em( extract flexible| match strict)?)$/;
export const TOP_ONE_KINDS = ['acc', 'acc norm', 'acc balanced', 'lennorm'];

export const MEAN_WORD = anyOf('mean avg');
export const SEED_COUNT = anyOf('(n|num|nb)?(seeds|runs|trials)');
const spreadIn = lookUp({
  sd: 'std stdev stddev sd standarddeviation',
  se: 'stderr se sem standarderror',
  other: String.raw`var variance ci\d*`,
});
/** Which spread a word names: a standard deviation, a standard error, or another. */
export const spreadNamed = (word: string): 'sd' | 'se' | 'other' | undefined => spreadIn([word]);

const PATTERNS = METRICS.map(({ names }) => anyOf(names));

/** A word's place in `METRICS`, or -1. */
export const metricRank = memoByName((word) => PATTERNS.findIndex((pattern) => pattern.test(word)));

export const metricNamed = (word: string): Metric | undefined => METRICS[metricRank(word)];
export const isMetricWord = (word: string): boolean => metricRank(word) >= 0;

/** Whether a name as logged, such as `val/Top-1`, holds a metric. "score" is too vague to count. */
export const namesMetric = (name: string): boolean =>
  plainWordsOf(name).some((word) => isMetricWord(word) && metricNamed(word)?.kind !== 'score');

/** Whether it holds a metric that hardly any data but a model's scores has. */
export const surelyNamesMetric = (name: string): boolean =>
  plainWordsOf(name).some((word) => SURE_METRIC.test(word));

/** Whether a name is a metric's only by chance, as `F1` is among the forecasts `F1`, `F2` and `F3`. */
export function isOnlyNumbered(name: string, names: readonly string[]): boolean {
  const [, stem] = /^(\D+)[123]$/.exec(name) ?? [];
  const others = stem ? [1, 2, 3].map((number) => stem + number).filter((other) => other !== name) : [];
  return others.length > 0 && others.every((other) => !namesMetric(other) && names.includes(other));
}

/** Whether most of these values are too large for the metric, as 7,000 is for F1. An error may be a distance. */
export function exceedsItsScale(name: string, values: readonly number[]): boolean {
  const { scale, direction } = metricNamed(name) ?? {};
  const isRate = direction === 'higher' && scale !== undefined && namesMetric(name);
  return isRate && 2 * values.filter((value) => value > 100).length > values.length;
}

export const namesSpread = (name: string): boolean => plainWordsOf(name).some(spreadNamed);

/** A metric or its spread and nothing else, such as `macro_f1` or `acc_stderr`, so that the set must be named elsewhere. */
export function isBareMetric(name: string): boolean {
  const words = plainWordsOf(name);
  const isCore = (word: string): boolean => isMetricWord(word) || spreadNamed(word) !== undefined;
  const refines = (word: string): boolean => QUALIFIER.test(word) || NEUTRAL.test(word) || /^\d+$/.test(word);
  return words.some(isCore) && words.every((word) => isCore(word) || refines(word));
}
