import type { Study } from '../../study/study';
import type { Task } from '../task';
import { analyseExperiment } from './experiment';
import { materialsOf } from './experiments';
import { findingsOf } from './findings';
import type { DomainsResult } from './result';

/** What is lost from one domain to another, beside the baselines, by scale and by kind of shift. */
export function analyseDomains(study: Study, task: Task): DomainsResult {
  const experiments = materialsOf(study).map((material) => analyseExperiment(material, task));
  return {
    experiments,
    reason: experiments.length > 0 ? null : whyNone(study),
    findings: findingsOf(materialsOf(study), task),
  };
}

export function whyNone({ runs }: Study): string {
  const remedy = 'Log a hyperparameter trained_on that names one of the test sets';
  return runs.some(({ comparison }) => comparison.inDomainCandidates.length > 0)
    ? `Nothing says which domain these runs were trained on. ${remedy}, or choose the in-domain set.`
    : `No run has scores on two domains. Score a second test set. ${remedy} to compare training domains too.`;
}
