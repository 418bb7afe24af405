/** A run's sets and baselines, under the names by which they line up with those of runs from other domains. */

import { memo } from '../memo';
import * as names from '../reading/names/domains';
import { testedKeys } from './shapes';
import type { BaselineKind } from './facts/origin';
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
export function partialInputName({ id, keys, hparams }: StudyRun): string {
  return names.partialInputIn([id, ...hparams, ...baselineKeysOf(keys).map(({ key }) => key)].join(' '));
}
