/** What the names of columns, keys and files say of a layout. Names of columns are matched as `plainName` spells them. */

import { BENCHMARKS } from '../../benchmarks/catalogue';
import { anyOf, plainWordsOf } from '../../text/words';
import { isMetricWord, surelyNamesMetric } from './metrics';
import { BENCHMARK_WORD, isSplitWord } from './sets';

export const plainName = (name: string): string => name.trim().toLowerCase().replace(/[ -]/g, '_');

function names(list: string): readonly string[] {
  return list.trim().split(/\s+/);
}

/** Matches a name that holds one of the words, set off from other letters. */
function anyWord(list: string): RegExp {
  return new RegExp(`(?<![a-z])(${names(list).join('|')})(?![a-z])`, 'i');
}

// Steps

/** Best first. A trainer's own count comes before W&B's `_step`, which counts calls to log. */
export const STEP_NAMES = names(`
  train/global_step trainer/global_step global_step step current_steps train_step training_step train/step
  num_updates training_iteration iteration iter _step checkpoint ckpt epoch current_epoch round`);
/** Some scripts print one count under two of these names, on different lines. */
export const SAME_STEP_NAMES = names('global_step step iteration iter');
export const LIKELY_STEP_NAMES = names(`
  steps epochs iterations iters updates update timestep timesteps total_timesteps time/total_timesteps tokens frame frames
  t it itr ep n_iter step_num step_id step_idx epoch_num epoch_id epoch_idx eval_step ckpt_step checkpoint_step
  ckpt_id ckpt_idx checkpoint_id checkpoint_idx tokens_seen samples_seen`);
/** `env_step` and `misc/total_timesteps` may count training too, but `warmup_steps` is a setting. */
export const holdsCount = (name: string): boolean => COUNT.test(name) && !OF_A_SCHEDULE.test(name);
const COUNT = anyWord('(time)?steps? iterations? epochs?');
const OF_A_SCHEDULE = anyWord(String.raw`warmup max num n per pre\w* decay accum\w* best time acc\w* loss`);
/** A table of nothing else holds the points of a ROC or precision-recall curve. */
export const CURVE_AXIS = anyOf('precisions? recalls? [ft]pr thresholds?');
/** The word before the number in a checkpoint's name, as the source of a pattern. */
export const COUNT_WORD = 'checkpoint|ckpt|(?:global_?)?step|iter(?:ation)?|epoch';
/** A column that may name checkpoints. */
export const WEIGHTS = /^((model|checkpoint|ckpt)_?)?(path|file|dir)?$|^(revision|weights|index)$/;
export const HISTORY_FILE = anyWord('hist(ory)? progress curves? logs?');

// Runs

/** Stands for the missing name of a first column that holds names, as pandas writes its index. */
export const ROW_LABEL = 'index';
/** Columns that name a run or a model, best first. */
export const RUN_NAMES = names(`
  run run_name run_id model model_name model_id name experiment exp_name exp trial_id subj classifier classifier_name`);
export const METHOD_NAMES = names(`
  algorithm algo method methods method_name model_type estimator approach technique detector
  agent policy arch architecture backbone variant config group pretrained`);
export const TRAINED_ON_NAMES = names('trained_on train_set train_domain source_domain train_dataset');
export const SEED_NAMES = names(
  'seed random_seed trial_seed hparams_seed fold trial replicate rep repeat repetition run_idx',
);
/** Columns whose values always belong to different runs. */
export const VARIANT_NAMES = [...METHOD_NAMES, ...TRAINED_ON_NAMES, 'img_size', ...SEED_NAMES];
export const RUN_COLUMNS = [...RUN_NAMES, ...VARIANT_NAMES];
/** A script may give each row that it writes a new one of these. */
export const SERIAL_NAMES = names('run run_id trial_id trial run_idx');
export const USUAL_SEEDS = [42, 123, 1234, 1337];
/** One model is also scored in several ways, on the same set. */
export const WAY_OF_SCORING = anyWord(
  String.raw`\w*seed\w* ema swa raw final best last run rank shard fp\d+ bf16 int\d`,
);

// Sets and metrics

/** Columns that name the test set of a row, in the order that they join in a key. */
export const SET_NAMES = names(`
  tested_on test_set testset eval_set evalset test_domain target_domain test_dataset eval_dataset test_env shift corruption
  set split phase`);
/** Of those, these may only say which split of a set it is. */
export const SPLIT_COLUMN = anyOf('set split phase');
/** These may as well name what was trained on. The first that varies counts. */
export const LIKELY_SET_NAMES = names(`
  ood_set ood_dataset set_name eval_name test_name val_data eval_data test_data downstream_dataset dataset dataset_name benchmark
  benchmark_id task task_name domain env environment distribution eval loader dataloader data subset mode target test
  perturbation scenario language lang source`);
/** These name the set by a number, if one step has several. */
export const NUMBERED_SET_NAMES = names('env environment test_env domain dataloader_idx shift severity');
/** Under these, the rows of a table whose other columns are models are surely sets. */
export const SETS_HEADER =
  /^((ood|test|eval)_?)?(dataset|benchmark)s?($|,|_name$)|^(ood|test|eval)_?set$|^tested_on$/;
export const LIKELY_SETS_HEADER = anyOf(
  'tasks? task_name set split domain corruption shift metrics? key tag',
);
/** These describe a set, and are no model's scores. */
export const OF_THE_SET =
  /^(#|n_|num(ber)?_)|_(len|length|count|size|ratio)$|^(n|size|count|rows|classes|examples|samples|shots?|version)$|std|^sem?$/;
export const METRIC_COLUMN_NAMES = names('tag key metric metric_name variable measure series name');
export const VALUE_COLUMN_NAMES = names('value metric_value score result val');
export const ANY_SCORE = /score|value|result/;
/** A JSON member that only holds the scores, and a word of a file's name that only says so. */
export const WRAPPER = /^(metrics|results|scores)\//;
export const GENERIC_WORD =
  /^(eval(uation)?|results?|metrics|scores?|logs?|history|progress|summary|stats|on)$/i;
/** `2024-05-01T10-30` or `20240501_1030`, in a file's or folder's name. */
export const TIME_STAMP = /(?<!\d)20\d\d-?[01]\d-?[0-3]\d([-_T.:]\d+)*/;
/** Trainers write this before every score, whatever set they are given. */
export const TRAINERS_PREFIX = /^(eval|predict|test)[_ ]/i;
export const SUMMARY = anyOf(
  '(mean|avg|average|overall|median|min(imum)?|max(imum)?|totals?|sum|standard_(deviation|error)|variance)[.:]? (mean|avg|average)_(across|over)_[a-z_]+',
);

// Settings

export const SETTING = anyOf(String.raw`
  lr learning_rate wd weight_decay batch_size bs dropout momentum epochs num_epochs steps max_steps
  depth width layers hidden(_size|_dim|_units)? size crop_pct param_count (n_|num_)?param(eter)?s(_\(.\))? n_train train_size
  horizon alpha beta gamma lambda temperature rank (n_|num_)?(few)?shots? pre_?train(ing)?_steps?`);
/** Where these vary, the rows are trainings of a sweep. */
export const SWEPT_NAMES = names('lr learning_rate wd weight_decay batch_size dropout');
/** Beside these, `epsilon` is a privacy budget and no attack's. */
export const PRIVACY_NAMES = names('delta noise_multiplier max_grad_norm');
/** Ray's `config/lr`, or the members of a logged `args` object. */
export const CONFIGURATION = /^(config|args|hparams?|hp|hyperparameters)[./]/;
/** Whole words only, since `Meta-Llama-3` and `metaclip` are models. */
export const SETTINGS_FILE =
  /(?<![a-z])(config(uration)?s?|args|arguments|(h|hyper)?param(eter)?s?|options?|settings?|metadata|meta$)(?![a-z])(?!.*(result|metric|score))/i;
const SCORE_SETTING = /weight(?!ed)|coef|lambda|scale|threshold|goal|expected|toler|^(target|min|stop)_acc/;
export const CLOCK = anyWord('time timestamp date datetime runtime created elapsed duration pid');
/** These may hold still through an attempt and differ in the next, without making it another run. */
export const OF_THE_ATTEMPT = anyWord('attempt restarts? resumed? job mem memory gpus? scale');
/** These count the rows of one step, so rows that differ in them are no separate runs. */
export const WITHIN_A_STEP = anyWord(
  'batch(es)? minibatch steps? iters? iterations? its? itr i n idx index rank episode samples? shard worker progress',
);

// Cells

export const UNCERTAINTY = /^(std(err|ev)?|sd|sem?|n|count|ci(_\w+)?)$/;
/** What people and spreadsheets write where a score is missing. */
export const FAILURE =
  /^(oom|out.of.memory|fail(ed|ure)?|error|diverged?|time(d.)?out|crash(ed)?|tb[ad]|todo|pending|running|dnf|x|\?+|#\S+[!?])$/i;
/** "33.5/40.1" or "~41.2", but not the size "1.3B" or the version "1.0.1". */
export const NEARLY_A_SCORE = /^[~≈<>]? ?\d+[.,]\d+(?![\w.])/;
/** Settings whose values look like that. */
export const LISTS_NUMBERS = anyWord('betas? ratios? splits? range weights? scales? mix version mean std');

// Examples

export const EXAMPLE_ID = anyOf(
  '(example|sample|doc|image|question|instance|problem)_(id|idx|index) (image|img)_?name',
);
export const ANY_ID = /^(?!(exp\w*|config|method|arch|algo\w*|job|ckpt|checkpoint|sweep)_)(\w+_|[qu])id$/;
/** These number the examples of a table, but may count anything in a log. */
export const LIKELY_EXAMPLE_NAMES = names('sample example utterance');

/** Best first. */
export const NAMES_OF_A_QUESTION = names('id qid uid unique_id task_id idx question problem prompt');

/** Only a file with a row for each example has these. */
export const PER_EXAMPLE = anyOf(String.raw`
  y_true y_pred pred predictions? predicted(_\w+)? pred_(label|class) true_(label|class) gold(_label)? ground_truth logits
  ${EXAMPLE_ID.source}`);
/** A data set has these, though a log may too. */
export const CONTENT = anyOf(String.raw`
  labels? class target text sentence\d? premise hypothesis question answers? prompt response completion generation
  instruction input output context caption content image img file_?name (image|img|file)_?path`);
/** Whether an example was got right, as 1 and 0 or as true and false. */
export const OUTCOME = anyOf('(is_)?correct pass(ed|1) solved');

export const isStepName = (name: string): boolean => STEP_NAMES.includes(plainName(name));
export const holdsNames = (name: string): boolean => RUN_NAMES.includes(plainName(name));

/** What a number counts, by the word before it in a checkpoint's name. */
export const stepNameFor = (word: string): 'epoch' | 'step' => (/epoch/i.test(word) ? 'epoch' : 'step');

/** Whether a line with this cell is surely a table's header. */
export const isLeadingName = (name: string): boolean =>
  isStepName(name) || holdsNames(name) || VARIANT_NAMES.includes(plainName(name));

/** `name` is spelt as by `plainName`. */
export const isSettingName = (name: string): boolean =>
  SETTING.test(name) || CONFIGURATION.test(name) || VARIANT_NAMES.includes(name);

/** `mse_weight` and `min_accuracy` are settings. */
export const isScoreName = (name: string): boolean => surelyNamesMetric(name) && !SCORE_SETTING.test(name);

/** `target_acc` is a score on the target domain, or the accuracy to stop at. */
export const mayBeGoal = (name: string): boolean =>
  SCORE_SETTING.test(plainName(name)) && surelyNamesMetric(name);

/** Nothing but a set is called so, unlike "id" or "clean". */
export const saysInDomain = (name: string): boolean =>
  plainWordsOf(name).some((word) => /^ind(omain|ist)/.test(word));

/** Whether the whole name is a benchmark's. */
export const isKnownSet = (name: string): boolean => BENCHMARKS.match(name)?.part.length === 0;

/** `val_acc` and `imagenet-r` hold nothing but a set and a metric. `resnet_imagenet` and `test2` may be models. */
export function isPlainlySet(name: string): boolean {
  const words = plainWordsOf(name);
  const isSetWord = (word: string): boolean => isSplitWord(word) || BENCHMARK_WORD.test(word);
  const isPlain = (word: string): boolean =>
    isSetWord(word) || isMetricWord(word) || /^([a-z]|v\d+|\d+k)$/.test(word);
  return (words.some(isSetWord) && words.every(isPlain)) || isKnownSet(name);
}
