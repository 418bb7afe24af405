/** Words of the keys that are no test set's score. */

import { anyOf } from '../../text/words';

export const MEASURE_PREFIX = /^measures?[/.]/i;
export const GAP_PREFIX = /^gaps?[/.]/i;
export const HPARAM_PREFIX = /^(hp|hparams?|config|cfg|args|params)[/.]|^hp_/i;
export const BOOKKEEPING_PREFIX =
  /^_|^(system|sys|timers?|time|perf|throughput|optim|optimizer|lr|versions?)[/.]/i;

/** TRL files these under each evaluation set's prefix. */
export const BOOKKEEPING_FOLDER = /_(logps|logits|completions|clip_ratio|sampling)\//;

/** These three are matched against the whole key, without punctuation. */
export const HPARAM_NAME = anyOf(String.raw`
  (base|peak|max|init|initial)?(lr|learningrate)(peak)? wd weightdecay
  momentum (train|global)?batchsize(intokens)? bs dropout(rate)? droppath labelsmoothing warmup(steps|ratio)?
  (model|net)?(depth|width) (n|num)?(layers|heads|epochs|shots) hidden(size|dim|units)? dmodel
  (img|image|input|patch|model|train|dataset)?size resolution croppct (max)?seqlen alpha beta\d? gamma lambda rho
  temperature eps epsilon (n|num|total|trainable|model)?param(eter)?s?(count)?[mbk]? g?(flops|macs)[bgm]?
  ls mixup cutmix (rand|auto)?aug(ment)? (grad)?accum(ulation)? lora(r|rank|alpha) top[kp] tau sigma patience`);
export const MEASURE_NAME =
  /dist(ance)?(from|to)?init|grad(ient)?(noise|var)|(stable|effective)rank|^(ece|brier)$/;
export const DERIVED_NAME =
  /(effective|relative)robustness|^(coremetric|composite|harmonicmean)|^(run|trial|experiment|exp|job|model|task|worker|config|sweep)id$/;

/** A column that names no metric and ends in one of these is a setting. */
export const HPARAM_END = anyOf(`
  proportion fraction frac ratio prob probability floor ceiling factor coef coeff coefficient strength multiplier
  magnitude decay smoothing augmentation aug temp temperature threshold alpha beta gamma lambda eps epsilon rho lr wd
  dropout dim depth width layers heads level sparsity bits shots`);
/** A measure's own setting, as in `fisher_floor`. */
export const OF_A_MEASURE = anyOf('floor ceiling eps coeff? lambda');
export const MEASURE_WORD = anyOf(`
  sharpness flatness hessian curvature eigenvalue margins? g?norms? spectral spec frobenius fro pathnorm pacbayes
  fisher jacobian lipschitz complexity vc aic aicc bic tic waic entropy confidence gradnorm`);

export const GAP_WORD = anyOf('gap diff difference delta improvement');
export const EXTREME_WORD = anyOf('best max min');
/** They name a value that is written once, at the end of a run. */
export const OF_A_SUMMARY = anyOf('best final max min mean avg test');
/** The tests that generated code must pass are no test set. */
export const CODE_TESTS = /unit[\W_]?test|test[\W_]?(cases?|pass|suite)/i;
/** After a metric they make it something else, as in `loss_scale`. */
export const AFTER_METRIC = anyOf('weight scale coef coeff lambda threshold rank count drop step time');
/** Beside the name of another key, they make a key that is worked out from it: `rain_drop`, `BBH Raw`. */
export const DERIVING_WORD = anyOf(
  'drop degradation decrease change gain retention ratio rel relative raw pct percent',
);
export const COUNT_WORD = anyOf('n num number support');

/** No set's name ends in one of these. */
export const BOOKKEEPING_END = anyOf(`
  runtime time persec persecond seconds secs? ms samples examples count size n num number support total len
  steps? epochs? rank idx index version`);
export const BOOKKEEPING_WORD = anyOf(String.raw`
  n num number counts? total support samples examples tokens episodes? steps? timesteps epochs? iters? iterations?
  updates batch batches lr learningrate time timestamp date runtime duration elapsed eta latency seconds secs? ms
  persec persecond throughput speed fps wps ups wpb bsz wall [gtp]?flops p?flos mem memory [gc]pu\d* ram vram gb mb
  cost price usd co[2₂] kwh likes downloads hub
  len length size rank pid version year done scale clip penalty kl grad weights? momentum
  (true|false)(negative|positive) tp fp tn fn unnamed`);

/** Folders that only sort a dashboard. */
export const FOLDER = anyOf(
  'metrics? results? scores? stats charts summary performance downstream final epoch log soft',
);
export const SUMMARY = anyOf(
  'avg average averaged mean overall all total median worst worstcase combined aggregate',
);
/** They change how a score is taken, and never name a set. */
export const MANNER = anyOf('bbox segm keypoints ema epoch');
/** They say when a score was taken, unless they are part of a longer name. */
export const TIMING = anyOf('final last current smoothed moving');
/** Terms of a loss and parts of a model. */
export const PART = anyOf(String.raw`
  box cls dfl obj seg mask masked pose kobj loc reg rpn fastrcnn roihead fg bg giou focal centerness decode aux
  recon rec reconstruction kl kld vq commit l1 l2 lm mlm nsp ctc att distill kd contrastive triplet perceptual
  classification regression class label gen generator disc discriminator domain policy value actor critic td action
  teacher student online knn linear probe head\d* output\d* model swa tta raw running batch chosen rejected
  start end instance boundary sampler results rewards logps logits info learner default i2t t2i env runners rcnn loss`);
/** Where trainers file their own figures, under any names. `s0.` is a stage of an MMDetection cascade. */
export const TRAINING_FOLDER = /^((objective|ppo|actor|critic|policy|rollout)\/|[sd]\d\.)/;
/** Words that tell apart several scores on one set. Any one of them may also name a domain. */
export const VARIANT = anyOf(String.raw`
  cosine dot euclidean manhattan greedy beam filtered rel relative ortho y rgb coarse fine exact joint
  cv fold\d* split\d+ macro micro weighted global local client\d* before after fp\d+ bf16 int[48] quantized pruned
  head tail many few hasans noans yes number other fake domain image text audio single multi ensemble support query
  intent slot energy forces? stress age gender date gpe liver kidney spleen tumou?r lesion`);

export const CLASS_NAME = anyOf(String.raw`
  (class(?!if)|cls|label|category)\w+ [bi]?(per|loc|org|misc) pos neg positive negative neutral entailment contradiction`);
/** Classes of CIFAR, COCO, Cityscapes, CheXpert and sets of emotions. One alone may name a domain. */
export const COMMON_CLASS = anyOf(`
  airplane automobile bird cat deer dog frog horse ship truck person car bicycle bus motorcycle pedestrian cyclist rider
  road sidewalk building wall fence pole vegetation sky background atelectasis cardiomegaly consolidation edema effusion
  pneumonia anger joy sadness fear surprise disgust`);
/** The kinds of metric that are often given for each class. */
export const CLASSWISE_KIND = /\b(ap|iou|f1|m?dice|precision|recall|auc)\b/;
export const CLASS_FOLDER = /(^|\/)(classes|(per|by)_(class|label))\/[^/]+\//i;
/** What follows a whole's name in the names of its parts. */
export const PARTS_FOLDER = /^\/(domains|subsets|splits)\//;
export const PER_CLASS = /^(?!.*(mean|avg)).*per.?class/i;
