/** What a person called a run, apart from what a tool or a loop over seeds added. */

import { bucketsOf } from '../../buckets';
import { type IdParts, type Spelt } from '../../logs/names';
import type { Scalar } from '../../logs/run';
import { type LogFacts } from '../../logs/run';
import { memo } from '../../memo';
import * as lexicon from '../lexicon/runs';
import { settingNamed } from '../lexicon/settings';

export type Hparams = ReadonlyMap<string, Scalar>;

/** All that a run's names depend on. */
export interface Named {
  id: string;
  idParts: IdParts;
  log: LogFacts;
  hparams: Hparams;
  size: number | null;
}

/** One name of a run, from its fullest form to its barest. Other runs show which form is the method's. */
interface GivenName {
  /** Without seeds and serial numbers. */
  whole: string;
  /** Also without what probably only counts runs. */
  stem: string;
  /** The number that `stem` lacks, where it may as well be a setting. */
  count?: number;
  /** What is left if the name is a tracker's random one. */
  folder?: string;
}

export interface RunName {
  /** Its id's folders, its own name in a file or folder of several, and the hyperparameters that the id spells. */
  folders: string;
  own: string;
  spelt: readonly Spelt[];
  /** From its hyperparameters, or else its names. A run with none has no `configuration` and no `given` names. */
  seeds: readonly Scalar[];
  /** The same for runs that may differ only by seed: equal settings, under equal names. */
  configuration: string;
  /** By the hyperparameter that holds each, after its `ID`. */
  given: ReadonlyMap<string, GivenName>;
}

export const ID = '';

const SMALL_NUMBER = /[_\- ]r?(\d|10)$/;
/** "erm_42_long", "erm-sd42", "erm42". */
const NUMBER = /(?:(?:^|[_\-/ #])(?:sd?|run[_\- ]?)?|(?<=[a-z])(?=\d+$))(\d+)(?![a-z\d.]|.*\/)/gi;

/** Drops the separators that a removal leaves. */
const tidy = (name: string): string => name.replace(/(?<![^/])[_\-./, ]+/g, '').replace(/[_\-/]+$/, '');
const folderOf = (name: string): string => name.replace(/\/?[^/]*$/, '');
export const lastPartOf = (name: string): string => name.slice(name.lastIndexOf('/') + 1);
export const withoutSerials = (name: string): string => tidy(name.replace(lexicon.SERIAL, ''));

export function withoutSeed({ id, log }: Pick<Named, 'id' | 'log'>, name = id): string {
  const rest = name.replace(lexicon.SEED, '');
  return tidy(log.stepName === null ? rest : rest.replace(lexicon.SHORT_SEED, ''));
}

export function isRandomName(name: string): boolean {
  const [random] = lexicon.RANDOM_NAME.exec(name) ?? [];
  return random !== undefined && !lexicon.METHOD_WORD.test(random) && !lexicon.MODEL_WORD.test(random);
}

export const runNameOf = memo((named: Named): RunName => {
  const { log, id, hparams, size } = named;
  const { folders, own, spelt } = partsOfId(named);
  const seeds: Scalar[] = [];
  const settings: [string, Scalar][] = [];
  const labels = new Map<string, string>();
  const outputs = new Map<string, string>();
  for (const [name, value] of [...hparams].sort(([a], [b]) => (a < b ? -1 : 1))) {
    const { isSeed, isRunName, isOutput, isIncidental, isModel } = settingNamed(name);
    const text = typeof value === 'string' ? value : undefined;
    // A row whose model is "m12" is only being counted.
    const isCounted = isModel && log.stepName === null && lexicon.ROW_NUMBER.exec(text ?? '')?.index === 0;
    if (isSeed) seeds.push(value);
    else if (text !== undefined && (isRunName || isCounted)) labels.set(name, text);
    else if (text !== undefined && isOutput) outputs.set(name, text);
    else if (!isIncidental) settings.push([name, text?.replace(lexicon.SEED, '') ?? value]);
  }
  for (const label of seeds.length > 0 ? [] : [id, ...labels.values()])
    if (withoutSeed(named, label) !== tidy(label)) seeds.push(label.match(lexicon.SEED)?.join() ?? label);
  const given = new Map<string, GivenName>();
  if (seeds.length === 0) return { folders, own, spelt, seeds, configuration: '', given };

  // In "gpt2,seed=2" the name's own number is no seed.
  const unspelt = spelt.some(([name]) => settingNamed(name).isSeed) ? [] : seeds;
  const read = (text: string): GivenName =>
    readName(named, text.replaceAll('\\', '/'), unspelt, settings.length > 0);
  // A tracker's own id stands in for a name.
  const trackerId = /run-(\w+)\.wandb$/.exec(log.files[0])?.[1];
  const path = [folders, own].filter((part) => part && part !== trackerId).join('/');
  const inId = read(path);
  const barest = inId.folder ?? inId.stem;
  const endsUnnamed = barest === '' || barest.split('/').length < id.split('/').length;
  given.set(ID, inId);
  for (const [name, text] of [...labels, ...(endsUnnamed ? outputs : [])]) given.set(name, read(text));
  // Rows of different tables stay apart, unless each seed has a file of its own.
  const table =
    log.stepName === null && !isSeedInPath(log)
      ? withoutSerials(log.files[0].replace(lexicon.SEED, ''))
      : null;
  const names = [...given].map(([source, { stem, folder = stem }]) => [source, folder]);
  return { folders, own, spelt, seeds, configuration: JSON.stringify([settings, size, table, names]), given };
});

const isSeedInPath = ({ reading = [] }: LogFacts): boolean =>
  reading.some(({ place, meaning }) => place === 'path' && meaning === 'seed');

/** Only words that stand for a hyperparameter count as spelt. A model's file may be named for one too. */
function partsOfId({ idParts, hparams }: Named): Pick<RunName, 'folders' | 'own' | 'spelt'> {
  const { within, own, mark } = idParts;
  const isValue = ([name, word]: Spelt): boolean =>
    word === hparams.get(name) || word === `${name}=${hparams.get(name)}`;
  const first = own && ([...hparams.keys()].find((name) => isValue([name, own])) ?? '');
  const words: readonly Spelt[] = own ? [[first, own], ...idParts.spelt] : idParts.spelt;
  const spelt = words.filter(isValue);
  const rest = words.flatMap((word) => (isValue(word) ? [] : word[1])).join(',');
  const folders = [idParts.folders, within].filter(Boolean).join('/');
  const ending = spelt.length > 0 ? '' : mark;
  return rest ? { folders, own: rest + ending, spelt } : { folders: folders + ending, own: '', spelt };
}

const isSeedOf = (seeds: readonly Scalar[], number: unknown): boolean =>
  seeds.some((seed) => Number(seed) === Number(number));

/** With no settings to vouch that runs are alike, a stem drops no more than the run's own seed. */
function readName(named: Named, text: string, seeds: readonly Scalar[], hasSettings: boolean): GivenName {
  // As in "model@seed-default".
  const words = seeds.filter((seed) => Number.isNaN(Number(seed)));
  const bare = words.reduce<string>(
    (rest, seed) => rest.replace(`@seed-${seed}`, '').replace(`seed=${seed}`, ''),
    text,
  );
  const unseeded = withoutSeed(named, bare);
  const whole = withoutSerials(unseeded);
  // Beside "seed3", any other number tells models apart.
  if (unseeded !== tidy(text)) return { whole, stem: whole };
  if (hasSettings && isRandomName(text)) {
    const [, stem = whole, count] = /^(.*)-(\d+)$/.exec(whole) ?? [];
    return { whole, stem, count: Number(count), folder: folderOf(whole) };
  }
  if (named.log.stepName === null && lexicon.ROW_NUMBER.test(whole)) return { whole, stem: folderOf(whole) };
  const mayCount = hasSettings && !lexicon.NUMBERED_THING.test(whole);
  const stem = mayCount ? tidy(whole.replace(lexicon.COUNTER, '')) : whole;
  if (stem !== whole || withoutSerials(lastPartOf(text)) === '') return { whole, stem };
  const small = mayCount && SMALL_NUMBER.exec(whole);
  if (small) return { whole, stem: whole.slice(0, small.index), count: Number(small[1]) };
  if (lexicon.VERSIONED.test(whole)) return { whole, stem: whole };
  const own = [...whole.matchAll(NUMBER)].findLast(([, number]) => isSeedOf(seeds, number));
  return {
    whole,
    stem: own ? tidy(whole.slice(0, own.index) + whole.slice(own.index + own[0].length)) : whole,
  };
}

/** Splits runs of one configuration into those that differ only by seed. */
export function splitBySeed<Each extends Named>(runs: readonly Each[]): Each[][] {
  let pools = [[...runs]];
  const split = (isSound: (pool: Each[]) => boolean, by: (run: Each) => unknown): void => {
    pools = pools.flatMap((pool) => (isSound(pool) ? [pool] : [...bucketsOf(pool, by).values()]));
  };
  for (const source of runNameOf(runs[0]).given.keys()) {
    const nameOf = (run: Each): GivenName => runNameOf(run).given.get(source) as GivenName;
    // Neither a counter nor a random name comes twice, so "exp2" or "strong-prior" on two runs is a method.
    const uses = bucketsOf(
      runs.flatMap((run) => [...new Set([nameOf(run).whole, nameOf(run).stem])]),
      String,
    );
    const formOf = (run: Each): string | undefined => {
      const { whole, stem, folder = stem } = nameOf(run);
      return [whole, stem].find((form) => uses.get(form)?.[1] !== undefined) ?? folder;
    };
    split(() => false, formOf);
    // "erm-1" and "erm-2" are counted, but "wide-4" and "wide-8" differ in something that was not logged.
    const isCounted = (pool: Each[]): boolean => {
      const counted = pool.filter(
        (run) => nameOf(run).count !== undefined && formOf(run) === nameOf(run).stem,
      );
      const counts = counted.map((run) => Number(nameOf(run).count));
      const areSeeds = counted.every((run, at) => isSeedOf(runNameOf(run).seeds, counts[at]));
      return areSeeds || Math.max(...counts) - Math.min(...counts) < counts.length;
    };
    split(isCounted, (run) => nameOf(run).whole);
  }
  // So do runs with the same seed. Then only equal ids belong together.
  split(haveOwnSeeds, (run) => withoutSeed(run));
  split(haveOwnSeeds, (run) => run);
  return pools;
}

export const haveOwnSeeds = (runs: readonly Named[]): boolean =>
  new Set(runs.map((run) => runNameOf(run).seeds.join('\n'))).size === runs.length;
