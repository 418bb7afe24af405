import type { Run, Scalar, SetFacts } from '../logs/run';
import { lastValue, pointCount, seriesOf } from '../logs/seriesTable';
import type { Layer } from './roles/draft';
import type { Roles } from './roles/resolveRoles';
import { compileGlob } from './glob';
import { selectKeys } from './selectKeys';
import type { KeyInfo } from './study';

/** The run's own, and the columns that hold one value. A learning rate that changes is a series, not a setting. */
export function hparamsOf(run: Run, { hparamKeys }: Roles): ReadonlyMap<string, Scalar> {
  let hparams: Map<string, Scalar> | undefined;
  for (const { key, isChosen } of hparamKeys) {
    const last = lastValue(run.series, key) ?? NaN;
    if (run.hparams.has(key) || !Number.isFinite(last)) continue;
    const isSettled = isChosen || pointCount(run.series, key) === 1;
    if (isSettled || seriesOf(run.series, key).values.every((value) => value === last))
      (hparams ??= new Map(run.hparams)).set(key, last);
  }
  return hparams ?? run.hparams;
}

const TRAINING_DATA =
  /^(\w+\.)?(dataset(_name)?|task_name|train(ed|ing)?_(on|set|data|dataset|domain)|source(_domain)?)$/;

/** The values of the hyperparameters that name the training data. */
export function trainedOn(run: Run): string[] {
  const names: string[] = [];
  for (const [name, value] of run.hparams)
    if (typeof value === 'string' && TRAINING_DATA.test(name)) names.push(value);
  return names;
}

export function countCheckpoints({ series }: Run, keys: readonly KeyInfo[]): number {
  const tested = keys.filter(({ role }) => role === 'in-domain' || role === 'ood');
  const columns = (tested.length > 0 ? tested : keys).map(({ key }) => seriesOf(series, key).steps);
  const longest = columns.reduce(
    (most, steps) => (steps.length > most.length ? steps : most),
    new Float64Array(),
  );
  const others = columns.filter((steps) => steps.some((step, index) => step !== longest[index]));
  if (others.length === 0) return longest.length;
  const all = new Set(longest);
  for (const steps of others) for (const step of steps) all.add(step);
  return all.size;
}

/** The log's facts under the sets' present names, then the study file's: globs first, so that exact names win. */
export function setFactsOf(
  logged: Run['hints'],
  keys: readonly KeyInfo[],
  layers: readonly Layer[],
): ReadonlyMap<string, SetFacts> {
  const facts = new Map(logged.sets);
  for (const { scope } of layers) {
    for (const [name, alias] of Object.entries(scope.aliases ?? {})) {
      const known = logged.sets?.get(name);
      if (known) facts.set(alias, known);
    }
  }
  const isExact = ([name]: [string, unknown]): number => Number(compileGlob(name).literal !== null);
  for (const { scope } of layers) {
    for (const [name, given] of Object.entries(scope.sets ?? {}).sort((a, b) => isExact(a) - isExact(b))) {
      for (const { set } of selectKeys(name, keys).items) facts.set(set, { ...facts.get(set), ...given });
    }
  }
  return facts;
}
