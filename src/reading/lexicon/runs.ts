/** The words in the names of runs, of their folders and of models. */

import { anyOf } from '../../text/words';

/** "seed3", "seed=3", "(Seed 3)". A lone "s3" could be anything, as in the model "xception_s3", so rows never use it. */
export const SEED =
  /(?:^|[_\-./, ])(?:(?:trial_|random_)?seed|rep|fold)[_\-= ]?\d+(?![a-z\d])| ?\(seed[ =]?\d+\)/gi;
export const SHORT_SEED = /[_\-/]s\d+(?=$|\/)/g;

const TIME = String.raw`\d\d[-:_]?\d\d(?:[-:_]?\d\d(?:\.\d+)?)?`;
const SERIALS = [
  String.raw`(?:offline-)?run-\d{8}_\d{6}-[a-z\d]{8}`,
  String.raw`20\d\d[-_.]?(?:0[1-9]|1[0-2])[-_.]?[0-3]\d(?:[_T/ -]?${TIME})?`,
  String.raw`[A-Z][a-z]{2}\d\d_\d\d-\d\d-\d\d(?:_[^_/]+)?`,
  String.raw`\d\d-\d\d-20\d\d(?:[_ -]?${TIME})?|\d\d[-:]\d\d[-:]\d\d|\d{4}[-_]\d{6}`,
  String.raw`[a-f\d]{8}(?:-[a-f\d]{4}){3}-[a-f\d]{12}|(?<!mlruns/)(?!\d+0000(?!\d))[a-f\d]{8,}`,
  String.raw`[a-f\d]{5}_\d{5}_\d+|version_\d+`,
];
/** What only a tool writes: timestamps, hashes, and Lightning's and Ray's counters. */
export const SERIAL = new RegExp(String.raw`[_\-. ]?(?<![a-z\d])(?:${SERIALS.join('|')})(?![a-z\d])`, 'g');
/** The number in `results_run2.csv` or `trial_2/results.csv`. */
export const NUMBERED_RUN = /(?<=[-_./](?:run|trial|repeat)[-_]?)\d\d?(?=(?:\/[^/]+|\.\w+)$)/i;

/** "run3", "job_81723", a folder "0", "#2". */
export const COUNTER =
  /(?:^|[_\-/ ])(?:(?:run|row|exp(?:eriment)?|trial|try|job|slurm|train)[_\-= ]?\d+|(?<![^/])(?:r?\d+|exp|train)(?![^/])|(?!\d+000)\d{6,})(?![a-z\d.])|(?:#\d+| \(\d+\))$/gi;
export const ROW_NUMBER = /(?<![^/])(m|model|run|row|exp|trial)[_ -]?\d+$/i;
/** The shape of W&B's and MLflow's names, such as "fiery-dawn-12". */
export const RANDOM_NAME = /(?<![^/])[a-z]{3,}-[a-z]{2,}-\d+$/;
/** After these words a number is a size, a version or a setting, and never counts runs. */
export const NUMBERED_THING =
  /(lora|net|bert|gpt|llama|qwen|gemma|phi|vit|mlp|(?<![a-z])([dknv]|rank|depth|width|layers?|heads?|dim|top|shots?|beams?|epochs?|stage|level|alpha|beta|eps))[_\-/ ]r?\d+$/i;

/** The number in `gpt2` or `dreamerv3` is part of the name, even in the run that has it for its seed. */
export const VERSIONED = /(v|gpt|llama|qwen|gemma|phi|(?<![a-z])t)\d$/i;

/** Words that people name methods and models with, and trackers never draw. */
export const METHOD_WORD =
  /(?<![a-z])(base(line)?s?|vanilla|ours|proposed|erm|irm|dro|coral|dann|s[aw][am]d?|lora|mixup|cut(out|mix)|dropout|smoothing|decay|distill\w*|adversarial|aug(ment\w*)?|loss|norm|(pre|fine)[-_]?t[ru]\w+)(?![a-z])/i;
export const MODEL_WORD = /\b(net|\w*bert\w*|gpt|vit|cnn|mlp|model|rank|shot|tiny|small|large)\b/;
export const ARCHITECTURE = /net|bert|gpt|former|llama|pythia|qwen|t5|(?<![a-z])(vit|cnn|mlp|lstm)(?![a-z])/i;
/** "lr0.1", "k=8", "small", "zero-shot", "log_50k". */
export const DETAIL =
  /^[a-z_]{0,7}-?\d[\d.e-]*[a-z]?($|[_,])|=|^(tiny|small|medium|large|best|last|final|\w+-?shot)$|^(train|log|metrics|summary|results?)[-_]/i;
/** Where runs are kept, and a folder that only adds a word to that. */
export const STORE =
  /^((lightning|tb|csv|exp|train|eval|saved)[_-]?)?(run|log|out(put)?|result|exp(eriment)?|train(ing)?|eval|metric|checkpoint|ckpt|model|saved?|sweep|work_dir)s?$|^(multirun|wandb|mlruns|tb|tensorboard|csv)$/i;
export const NAMED_STORE = /^outputs?[_-]|[_-](runs|results|tests)$/;

/** "410m", "1.4b", "1b7". Counts of tokens, mixtures such as "8x7b" and the ambiguous "1_5b" don't match. */
export const SIZE_IN_NAME =
  /(?<![a-z\d.])(?<![_-]\d_)(\d{1,3}(?:\.\d+)?)([mb])(\d(?![\d.]))?(?![a-z\d])(?![_ -]?(?:tok|step|sample|example))/i;
/** A size or a number of steps within a model's name. */
export const AMOUNT = /(?<![a-z\d.])\d+(\.\d+)?[mb]\d?(?![a-z\d])|step[_-]?\d+/gi;
export const SIZE_WORD = anyOf(
  'atto femto pico nano tiny mini x*small base medium x*large huge giant gigantic x*[sl] [tbmhg]',
);
/** Where weights were ported from says nothing of the model. */
export const PORTED = /^(tf|tv|gluon|legacy)_/;

/** What people call the model that the others are to beat, the surest first. */
export const BASELINES = [
  'baseline',
  'erm',
  'vanilla control',
  'base pretrained',
  'sourceonly noaug noaugmentation nodefense none plain standard default original',
].map(anyOf);
/** These are baselines of another sort: a floor or a ceiling. */
export const YARDSTICK = anyOf(String.raw`\w*only random majority chance human`);
export const PARTIAL_INPUT = anyOf('(hypothesis|hyp|premise|question)only partialinput');
export const PART_OF_INPUT = /(hyp|premise|question)\w*?[-_ ]?only/i;
export const UNTRAINED = anyOf('zeroshot none nothing untrained');
