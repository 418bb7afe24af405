/** What lines a run up with those that were trained on other domains, or at other sizes. */

import type { Scalar } from '../logs/run';
import { memo } from '../memo';
import * as names from '../reading/names/domains';
import { testedKeys } from './experiments';
import type { BaselineKind } from './facts/origin';
import { isIncidental, isSeed, settingNamed, tellsOrigin } from './hparams';
import { factsOf } from './facts/runFacts';
import { labelsOf } from './setLabels';
import type { KeyInfo, StudyRun } from './study';

export interface TestedSet {
  name: string;
  info: KeyInfo;
  inDomain: boolean;
}

/** A plain validation set takes the name of the training domain, so that it lines up with other runs' scores on that. */
export const testedSetsOf = memo(
  (run: StudyRun): TestedSet[] => {
    const keys = testedKeys(run.comparison);
    const own = run.comparison.inDomain;
    const stated = own.length === 1 ? factsOf(run).origin.domains.toSorted().join('+') : '';
    return labelsOf(keys).map((label, at) => {
      const inDomain = own.includes(keys[at]);
      return {
        name: inDomain && stated && names.isAnonymous(label) ? stated : label,
        info: keys[at],
        inDomain,
      };
    });
  },
  (run) => ({ owner: run.comparison, name: factsOf(run).origin.domains.join() }),
);

/** Spelt as its test sets are, and several joined with "+". Null when neither the run nor its roles tell. */
export function trainingDomainOf(run: StudyRun): string | null {
  const { domains } = factsOf(run).origin;
  const own = testedSetsOf(run).flatMap(({ name, inDomain }) => (inDomain ? name : []));
  return (own.length < domains.length ? domains : own).toSorted().join('+') || null;
}

const baselineKeysOf = (keys: readonly KeyInfo[]): KeyInfo[] =>
  keys.filter(({ role }) => role === 'baseline');

/** The key in which a run logs a baseline beside its own score, as `snli/hypothesis_only_accuracy`. */
export function baselineKeyOf(
  { keys }: StudyRun,
  tested: TestedSet,
  kind: BaselineKind,
): KeyInfo | undefined {
  return baselineKeysOf(keys).findLast(
    ({ set, metric }) =>
      metric === tested.info.metric &&
      names.baselineIn(set) === kind &&
      (names.domainIn(set) ? names.domainIn(set) === names.domainIn(tested.name) : tested.inDomain),
  );
}

/** "hypothesis-only", where that is what the log calls its partial-input baseline. */
export function partialInputName({ run, keys, hparams }: StudyRun): string {
  return names.partialInputIn([run.id, ...hparams, ...baselineKeysOf(keys).map(({ key }) => key)].join(' '));
}

/** What a model is like, apart from its seed and its training domain: its settings, and the entries below. */
export type Traits = ReadonlyMap<string, Scalar>;

// The brackets keep these apart from hyperparameters.
export const MODEL = '(model)';
export const SIZE = '(size)';
export const PRETRAINING = '(pre-training steps)';
export const RUN_NAME = '(name)';
/** "pythia-" of "pythia-410m". Only `withoutAmounts` gives it. */
const FAMILY = '(family)';

const namesModel = (trait: string): boolean => trait === MODEL || settingNamed(trait).namesModel;

/** Models that differ in such a trait are of different series, whichever of size and pre-training is followed. */
export function splitsSeries(trait: string): boolean {
  return [FAMILY, SIZE, PRETRAINING].includes(trait) || settingNamed(trait).namesMethod;
}

/** Runs that differ in such a trait are different models, even if it changes only with the training domain. */
export function identifies(trait: string): boolean {
  return namesModel(trait) || splitsSeries(trait) || trait === 'name';
}

/** The traits that these seeds share. Names lose the words of `domains`: "bert-snli-hypothesis-only" is "bert". */
export function traitsOf(runs: readonly StudyRun[], domains: readonly string[]): Traits {
  const stripped = (name: string): string => names.withoutDomains(name, domains);
  const [first] = runs;
  const { origin, hasSteps } = factsOf(first);
  const size = runs.every((run) => run.size === first.size) ? first.size : null;
  const traits = new Map<string, Scalar>(origin.model === null ? [] : [[MODEL, origin.model]]);
  for (const [name, value] of first.hparams) {
    const isName = namesModel(name) || (name === 'name' && !hasSteps);
    const isSetting = !isSeed(name) && !isIncidental(name) && !tellsOrigin(name);
    const isRestated = isName ? origin.model !== null : size !== null && settingNamed(name).statesSize;
    if (!(isName || isSetting) || isRestated || settingNamed(name).statesHeldOut) continue;
    const shown = isName ? stripped(String(value)) : value;
    if (shown !== '' && runs.every(({ hparams }) => hparams.get(name) === value)) traits.set(name, shown);
  }
  // Heads of different sizes must not make one model two.
  if (size !== null) traits.set(SIZE, Number(size.toPrecision(3)));
  if (origin.pretrainingSteps !== null) traits.set(PRETRAINING, origin.pretrainingSteps);
  return traits.set(RUN_NAME, stripped(factsOf(first).idWithoutSeed));
}

/** "pythia-410m" becomes "pythia-*", since the size or the steps in a name would make every model a series of its own. */
export function withoutAmounts(traits: Traits): Traits {
  const result = new Map(traits);
  for (const [name, value] of traits) {
    const found = (namesModel(name) || name === RUN_NAME) && names.seriesIn(String(value));
    if (!found) continue;
    result.set(name, found.series);
    if (name !== RUN_NAME || !result.has(FAMILY)) result.set(FAMILY, found.family);
  }
  return result;
}
