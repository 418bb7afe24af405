/** Words by which a list of folders, JSON members or cells is known to hold models, or test sets. */

import { anyOf } from '../../text/words';

/** Methods and families of models, without the size or version that follows in `resnet50`. */
export const MODEL_WORD = anyOf(String.raw`
  erm irm (group)?dro jtt coral dann mixup cutmix augmix rex swad tent baseline ours proposed vanilla ensemble
  sft dpo ppo grpo q?lora sac td3 d?dqn rainbow ddpg a2c dreamer(v\d)?
  (res|alex|google|dense|efficient|mobile|u|wideres|reg|squeeze|shuffle|le)net(v\d)? (conv|res)next vgg wrn inception
  vit deit swin dino(v\d)? siglip yolo(v\d+)?[nsmlx]? detr
  (distil|ro|de|al|m|xlmro)?berta? xlmr? electra m?t5 m?bart whisper wav2vec hubert
  (chat)?gpt llama qwen mistral mixtral gemma gemini claude falcon pythia olmo deepseek vicuna zephyr llava
  cnn mlp ffn rnn (bi)?lstm (bi)?gru tcn gnn gcn gat transformer
  svm svc knn rf xgb(oost)? lightgbm lgbm catboost adaboost boosting logistic logreg ridge lasso
  bayes (s|auto)?arima(x)? prophet (decision)?tree perceptron autoencoder vae gan wavenet ngram txl xlnet
  (patch)?tst (d|n)linear (in|auto|fed|long|con|seg|i?trans)former timesnet chronos timesfm moirai nbeats
  (mini|multi)?rocket lof ocsvm mamba xception nasnet maxvit beit simclr moco byol
  esm phi grok glm baichuan internlm bloomz? mpt starcoder codellama palm minilm mpnet labse bge gte fasttext
  wavlm tfidf word2vec glove (random|isolation|i|cut|deep|causal|rotation|quantile|survival)forest`);

/** With a corruption's or a shift's own word, these still name nothing but a set: `gaussian_noise`, `jpeg_q30`. */
export const OF_A_SHIFT = anyOf(String.raw`
  gaussian shot impulse speckle salt pepper motion defocus glass zoom compression transform white random char word
  low medium high mild moderate severe light heavy level severity db only data set shift domain [a-z]?\d+(db|pct)?`);

/** Words for how a model was trained or scored. */
export const OF_A_VARIANT = anyOf(`
  seed run fold trial exp rep version v lr wd bs epochs? steps? shots? zeroshot fewshot cot prompt
  finetuned? ft linear probe frozen scratch pretrained full tiny small base medium large xl
  with without wo no only alpha beta gamma aug adam sgd ema raw final best last old new before after ablation fp int bf`);

/** Columns of text that say how a model was made. */
export const SETTING_HEADING = anyOf(`
  optimi[sz]er loss scheduler strategy prompt augmentation aug features? pooling activation init precision quantization
  setting size encoder embedding tokenizer sampler policy family version notes? comments? author team`);

/** The domains of PACS, Office-Home, DomainNet and Office-31, without their punctuation. */
export const DOMAIN_NAME = anyOf(
  'art(painting)? cartoon photo sketch clipart realworld infograph quickdraw painting webcam dslr',
);

/** Data sets that the catalogue of benchmarks lacks, without their punctuation. */
export const DATA_NAME = anyOf(String.raw`
  agnews dbpedia trec tweeteval sentiment140 rottentomatoes 20newsgroups? xsum cnndm cnndailymail samsum wmt\d* flores\d*
  hotpotqa newsqa naturalquestions nq bioasq pubmedqa medqa medmcqa msmarco scifact fiqa nfcorpus arguana
  aqua svamp addsub multiarith singleeq asdiv strategyqa commonsensqa math500 aime\d* amc\d* gpqa bbh mbpp ifeval
  liar isot fakenewsnet coaid politifact gossipcop commonvoice fleurs voxceleb\d? tedlium timit asvspoof\d*
  flowers\d* oxfordpets stanfordcars dtd ucf101 hmdb51 resisc45 cub\d* aircraft lsun isun inaturalist textures
  kinetics\d* ade20k nuscenes waymo bdd100k lfw cfp agedb celebdf\w* dfdc faceforensics\w* genimage fer2013 affectnet rafdb
  set5 set14 b100 bsd\d+ urban100 manga109 div2k kodak\d* csiq tid20\d\d koniq\w* kadid\w*
  chexpert mimic\w* padchest isic\d* ham10000 brats\d* kvasir\w* physionet\d* ptbxl mitbih
  adult covtype higgs cora citeseer pubmed ogbn ogbg nslkdd unsw cicids\d* swat wadi smap smd
  electricity traffic weather ili exchangerate`);

/** Tasks of reinforcement learning go by their first word: `cheetah-run`, `Hopper-v4`. */
export const CONTROL_TASK = anyOf(String.raw`
  dmc atari mw acrobot cartpole cheetah halfcheetah walker(2d)? hopper humanoid ant swimmer reacher quadruped pendulum
  finger lunarlander breakout pong seaquest qbert asterix coinrun
  alien amidar assault boxing enduro freeway frostbite mspacman spaceinvaders bigfish starpilot bossfight caveflyer
  fruitbot dodgeball minigrid antmaze`);

/** A column's name says what its cells are by one of these, beside words that say nothing more: `corruption_type`. */
export const SET_HEADING = anyOf(`
  datasets? benchmark corpus suite task domain game env environment language site hospital cohort subject
  corruption noise attack perturbation distortion degradation shift`);
export const IN_A_HEADING = anyOf('type name kind condition id test eval evaluation target ood external');

/** A column of numbers that says how far the data was shifted. Its name is spelt as by `plainName`. */
export const SHIFT_LEVEL = anyOf(String.raw`
  ((noise|corruption|blur|shift|attack|perturbation)_)?(severity(_level)?|intensity|strength|sigma|epsilon|eps)
  (noise|corruption|blur|shift|perturbation)(_(level|std|pct))? snr(_\(?db\)?)? jpeg_quality
  pred(iction)?_len(gth)? lead_time(_\w+)? forecast_horizon`);

/** Columns of true and false. */
export const IN_DOMAIN_FLAG = anyOf('(is_)?in_?(domain|dist|distribution) is_id');
export const OOD_FLAG = anyOf('(is_)?(ood|out_of_(domain|distribution))');

/** Words in a file's or folder's name that tell the main results from what stands beside them. */
export const ABOUT_SHIFT = anyOf(`
  ood robust(ness)? cross(domain|datasets?|lingual|corpus) transfer generali[sz]ation shifts? corruptions?`);
export const MAIN_TABLE = /^main[-_](results|table)\./i;
export const ONE_REPEAT = /(?<![a-z])(seed|fold|resample)[-_]?\d/i;
export const ASIDE = anyOf(`
  ablations? appendix supplementary debug tmp temp old(er)? deprecated legacy archived? std backups? smoke dummy demo failed preprint
  calibration sensitivity efficiency latency timings? (run)?times? speed scalability search tuning`);
export const VENDORED = anyOf(
  'vendor(ed)? (third|3rd)party extern(al)? deps submodules sitepackages tests testdata fixtures?',
);
