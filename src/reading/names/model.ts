/** What a run's names and hyperparameters say of its model, and of how that was made. */

import type { Scalar } from '../../logs/run';
import { plainWordsOf } from '../../text/words';
import * as lexicon from '../lexicon/runs';
import { NAMING, PARAMETER_COUNT, settingNamed } from '../lexicon/settings';
import { lastPartOf, withoutSeed, type Hparams, type Named } from './runName';

export { settingNamed };

type Logged = Omit<Named, 'size'>;

const UNITS: Record<string, number> = { k: 1e3, m: 1e6, b: 1e9 };
/** In a longer list, a name that merely holds a baseline's word is one model among many. */
const MOST_FOR_A_MENTION = 30;

/** The number of parameters, from a hyperparameter that counts them, or else from a name. */
export function modelSize({ log, id, hparams }: Logged): number | null {
  const names: string[] = [];
  for (const [name, value] of hparams) {
    const { mayBeSize, isWeights } = settingNamed(name);
    const count = mayBeSize && parametersIn(name, value);
    if (count) return count;
    if (isWeights && typeof value === 'string') names.push(...value.split('/').reverse());
  }
  // A row of a table has a name of its own, and the folder says nothing about it.
  const folders = log.stepName === null ? [] : log.folder.split(/[\\/]/).slice(-2).reverse();
  return [...names, ...id.split('/').reverse(), ...folders].map(sizeInName).find(Boolean) ?? null;
}

function parametersIn(name: string, value: Scalar): number {
  const plainName = name.toLowerCase().replace(/^(hp|hparams?|config|args)\.|[^a-z]/g, '');
  const match = PARAMETER_COUNT.exec(plainName);
  if (match && typeof value === 'string') return sizeInName(value);
  if (!match || typeof value !== 'number' || plainName.endsWith('size')) return 0;
  // timm's tables, and those modelled on them, give `param_count` in millions without saying so.
  const unit = match[1] ?? (plainName === 'paramcount' && value < 10_000 ? 'm' : null);
  if (unit) return Math.round(value * UNITS[unit]);
  return Number.isInteger(value) && value >= 1000 ? value : 0;
}

function sizeInName(name: string): number {
  const [, amount, unit, tenths] = lexicon.SIZE_IN_NAME.exec(name) ?? [];
  return amount ? Math.round(Number(tenths ? `${amount}.${tenths}` : amount) * UNITS[unit.toLowerCase()]) : 0;
}

/** What a model is called, without the folders or the file that its id begins with. */
export function ownNameOf(named: Logged): string {
  const stated = NAMING.map((name) => named.hparams.get(name)).find((value) => typeof value === 'string');
  return lastPartOf(stated ?? withoutSeed(named));
}

/** The same for a model in any table that lists it, whatever its seed and its lesser settings. */
export function modelOf(named: Logged): string {
  const names = [...named.hparams].flatMap(([name, value]) =>
    settingNamed(name).namesModel || settingNamed(name).namesMethod ? value : [],
  );
  return names.sort().join('\n') || ownNameOf(named);
}

/** A name gives the architecture, then the size, then the variant: "vit", "vit base", "vit_base_patch16_384". */
export function lineageOf(name: string): [baseModel: string, architecture: string] {
  const plain = name.toLowerCase().replace(lexicon.PORTED, '');
  const words = plain.split(/[^\p{L}\d]+/u);
  const size = words.findIndex((word, at) => /\d/.test(word) || (at > 0 && lexicon.SIZE_WORD.test(word)));
  return [words.slice(0, size < 0 ? undefined : size + 1).join(' '), words[0].replace(/\d.*/, '')];
}

/** The place of the baseline among models' names, or -1 where none stands out. */
export function guessBaseline(names: readonly string[]): number {
  if (names.length < 2) return -1;
  const all = names.map((name) => plainWordsOf(name.replace(/[\w.]+=/g, '')));
  const shared = all[0].filter((word) => all.every((words) => words.includes(word)));
  const telling = all.map((words) => words.filter((word) => !shared.includes(word)));
  // Beside "large", "base" is a size.
  const isSize = (word: string): boolean =>
    word.length > 1 && word !== 'base' && lexicon.SIZE_WORD.test(word);
  const hasSizes = telling.some((words) => words.some(isSize));
  const only = (test: (words: readonly string[]) => boolean): number =>
    telling.filter(test).length === 1 ? telling.findIndex(test) : -1;
  const places = lexicon.BASELINES.flatMap((spellings, tier) => {
    const fits = (text: string): boolean => spellings.test(text) && !(text === 'base' && hasSizes);
    const mentions = (words: readonly string[]): boolean =>
      words.some(fits) && !words.some((word) => lexicon.YARDSTICK.test(word));
    const isSure = tier < 3 && names.length <= MOST_FOR_A_MENTION;
    return [only((words) => fits(words.join(''))), isSure ? only(mentions) : -1];
  });
  return places.find((place) => place >= 0) ?? -1;
}

export type BaselineKind = 'zero-shot' | 'partial-input';

export interface LoggedOrigin {
  /** Empty when nothing names the training domain. */
  domains: readonly string[];
  /** Values of `dataset` and the like. They are a training domain only if a test set has that name. */
  data: string[];
  baseline: BaselineKind | null;
  pretrainingSteps: number | null;
}

export function baselineNamedBy(word: string): BaselineKind | null {
  return lexicon.PARTIAL_INPUT.test(word) ? 'partial-input' : word === 'zeroshot' ? 'zero-shot' : null;
}

export function tellsOrigin(name: string): boolean {
  const { isDomain, isData, isBaseline, isPretraining } = settingNamed(name);
  return isDomain || isData || isBaseline || isPretraining;
}

/** A name alone never makes a run zero-shot: in a language model's, the words mean "with no examples in the prompt". */
export function loggedOrigin({ id, hparams }: Logged): LoggedOrigin {
  const origin: LoggedOrigin = { domains: [], data: [], baseline: null, pretrainingSteps: null };
  const kinds = kindsInPath(id);
  for (const [name, value] of hparams) {
    const { isDomain, isData, isBaseline, isPretraining } = settingNamed(name);
    const isOfTraining = isDomain || (isData && /train/i.test(name));
    if (isOfTraining && lexicon.UNTRAINED.test(plainWordsOf(String(value)).join(''))) kinds.push('zero-shot');
    else if (isDomain) origin.domains = listIn(value);
    else if (isData && typeof value === 'string') origin.data.push(value);
    else if (isPretraining) origin.pretrainingSteps ??= stepsIn(name, value);
    if (isBaseline)
      kinds.push(...plainWordsOf(value === true || value === 1 ? name : String(value)).map(baselineNamedBy));
    if (typeof value === 'string' && !/dir|path|file/i.test(name)) kinds.push(...kindsInPath(value));
  }
  origin.baseline = kinds.find(Boolean) ?? null;
  return origin;
}

/** Only the last part of a path counts, as a project's folder may be named for the baseline that it studies. */
function kindsInPath(path: string): (BaselineKind | null)[] {
  const words = /only|partial/i.test(path) ? plainWordsOf(lastPartOf(path)) : [];
  return words.map(baselineNamedBy).filter((kind) => kind === 'partial-input');
}

/** "snli", "snli+mnli", or a list, which arrives as JSON text. */
function listIn(value: Scalar): string[] {
  const parts = String(value).split(/,|(?<=\w) ?\+ ?(?=\w)/);
  return parts.map((part) => part.replace(/^[\s["']+|[\s\]"']+$/g, '')).filter(Boolean);
}

/** A revision is a count only when it reads "step3000". */
function stepsIn(name: string, value: Scalar): number | null {
  const pattern = /revision$/i.test(name) ? /^step[_-]?(\d+)(?:$|-)/i : /^(?:step[_-]?)?(\d+)$/i;
  const digits = pattern.exec(String(value))?.[1];
  return digits === undefined ? null : Number(digits);
}

/** The place whose name may say what a run was trained on. A row's own name says more of the model's pre-training. */
export function placeOfTraining(
  { id, log: { folder, files, stepName } }: Logged,
  keys: readonly string[],
): string {
  const nameOf = (path: string): string => lastPartOf(path.replaceAll('\\', '/'));
  if (stepName !== null) return `${nameOf(folder)}/${id}`;
  // With a file a set, each file's name is a test set's.
  return files.length === 1 && !keys.some((key) => key.includes('/')) ? nameOf(files[0]) : '';
}

/** NaN unless the hyperparameters agree on one. */
export function classCount(hparams: Hparams): number {
  const stated = new Set(
    [...hparams].flatMap(([name, value]) => (settingNamed(name).isClassCount ? value : [])),
  );
  return stated.size === 1 ? Number([...stated][0]) : NaN;
}
