import type { Scalar } from '../../logs/run';
import type { StudyRun } from '../study';
import { isIncidental, isSeed } from './hparamNames';
import { withoutSeed } from './seeds';

export interface Pool {
  runs: readonly StudyRun[];
  hparams: ReadonlyMap<string, Scalar>;
  /** Set when the settings chose the grouping. */
  label?: string;
  /** From `sharedName`. */
  ownName: string;
}

const MOST_HPARAMS_IN_NAME = 4;
const LONGEST_VALUE_IN_NAME = 40;
/** What people call a run by. */
const HEADLINE = /(^|\.)(algorithm|method|model|arch|architecture|dataset|test_envs)$/;

/** Short names, since they stand in sentences and on axes. */
export function nameGroups(pools: readonly Pool[]): string[] {
  const names = fullNames(pools);
  // lm-evaluation-harness names a run after its model, which the folder has usually said already.
  const brief = names.map((name, index) =>
    pools[index].runs[0].run.format === 'lm-eval' ? name.replace(/\/[^/]*$/, '') : name,
  );
  return withoutSharedFolders(new Set(brief).size === names.length ? brief : names);
}

function withoutSharedFolders(names: string[]): string[] {
  let shared = names.length > 1 ? names[0].slice(0, names[0].lastIndexOf('/') + 1) : '';
  for (const name of names) while (!name.startsWith(shared)) shared = shared.replace(/[^/]*\/$/, '');
  // A slash in "model=org/name" is no folder.
  return shared && !shared.includes('=') ? names.map((name) => name.slice(shared.length)) : names;
}

/** A lone run keeps its id. Seeds take the name that they share, or else the hyperparameters that set them apart. */
function fullNames(pools: readonly Pool[]): string[] {
  const names = pools.map(({ label, ownName }) => label ?? ownName);
  const telling = tellingHparams(
    pools,
    pools.filter((_, index) => !names[index]),
  );
  const isLone = ({ runs, label }: Pool): boolean => runs.length === 1 && label === undefined;
  const taken = new Set(pools.filter(isLone).map(({ runs }) => runs[0].run.id));
  return pools.map((pool, index) => {
    if (isLone(pool)) return names[index];
    const base = names[index] || describe(pool, telling) || commonStart(pool.runs);
    let name = base;
    for (let ordinal = 2; taken.has(name); ordinal++) name = `${base} (${ordinal})`;
    taken.add(name);
    return name;
  });
}

/** Empty when the runs' names differ by more than a seed. */
export function sharedName(runs: readonly StudyRun[]): string {
  if (runs.length === 1) return runs[0].run.id;
  const name = withoutSeed(runs[0]);
  return runs.every((run) => withoutSeed(run) === name) ? name : '';
}

function describe({ hparams }: Pool, names: readonly string[]): string {
  return names
    .flatMap((name) => (hparams.has(name) ? [`${name}=${shortValue(hparams.get(name))}`] : []))
    .join(', ');
}

function shortValue(value: Scalar | undefined): string {
  return typeof value === 'number' && !Number.isInteger(value)
    ? String(Number(value.toPrecision(4)))
    : String(value);
}

/** A few hyperparameters that tell the unnamed groups from all others. */
function tellingHparams(pools: readonly Pool[], unnamed: readonly Pool[]): string[] {
  const logged = new Set<string>();
  const tooLong = new Set<string>();
  for (const { hparams } of unnamed) {
    hparams.forEach((value, name) => {
      logged.add(name);
      if (typeof value === 'string' && value.length > LONGEST_VALUE_IN_NAME) tooLong.add(name);
    });
  }

  const options = [...logged].sort((a, b) => Number(HEADLINE.test(b)) - Number(HEADLINE.test(a)));
  const chosen: string[] = [];
  let labels = pools.map(() => '');
  let distinct = 1;
  for (const name of options) {
    if (chosen.length === MOST_HPARAMS_IN_NAME || distinct === pools.length) break;
    if (tooLong.has(name) || isSeed(name) || isIncidental(name)) continue;
    const extended = pools.map(({ hparams }, index) => `${labels[index]}\n${hparams.get(name)}`);
    const count = new Set(extended).size;
    if (count === distinct) continue;
    [labels, distinct] = [extended, count];
    chosen.push(name);
  }
  return chosen;
}

/** The whole words that the ids start with, or else the name of their file or folder. */
function commonStart(runs: readonly StudyRun[]): string {
  const ids = runs.map(({ run }) => run.id);
  const words = ids[0].split(/(?=[_\-/ ])|(?<=[a-z])(?=\d+$)/i);
  while (words.length > 0 && !ids.every((id) => id.startsWith(words.join('')))) words.pop();
  const folders = runs[0].run.files[0].split(/[\\/]/);
  const parting = folders.findIndex((part, depth) =>
    runs.some(({ run }) => run.files[0].split(/[\\/]/)[depth] !== part),
  );
  const shared = parting < 0 ? folders.at(-1)?.replace(/\.\w+$/, '') : folders[parting - 1];
  return words.join('') || shared || 'runs';
}
