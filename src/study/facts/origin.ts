import { BENCHMARKS } from '../../benchmarks/catalogue';
import type { TrainingData } from '../../reading/keys/inDomain';
import { loggedOrigin, placeOfTraining, type LoggedOrigin } from '../../reading/names/model';
import { asList, type DomainEntry } from '../file/content';
import { isMatched } from '../rules';
import type { StudyRun } from '../study';
import { isRow } from './steps';

export type { BaselineKind } from '../../reading/names/model';

/** What a run's hyperparameters and `ood-lens.yaml` say of how it was made. */
export interface Origin extends LoggedOrigin {
  /** True when the domain comes from `ood-lens.yaml`, so that the hyperparameters may say little of the run. */
  isGiven: boolean;
  model: string | null;
}

type Logged = Pick<StudyRun, 'id' | 'idParts' | 'log' | 'hparams' | 'studyFile'>;

export function findOrigin(run: Logged): Origin {
  const logged = loggedOrigin(run);
  const rules = run.studyFile?.content.domains?.runs?.filter(({ match }) =>
    isMatched(run, match, run.studyFile),
  );
  const given: Partial<DomainEntry> = Object.assign({}, ...(rules ?? []));
  const domains = asList(given['trained-on']);
  const isGiven = domains.length > 0;
  const own = logged.baseline ?? (logged.domains.length === 0 && leavesDomainBlank(run) ? 'zero-shot' : null);
  const inferred = isGiven && own === 'zero-shot' ? null : own;
  const baseline = given.baseline === 'none' ? null : (given.baseline ?? inferred);
  return {
    domains: baseline === 'zero-shot' ? [] : isGiven ? domains : logged.domains,
    isGiven,
    data: logged.data,
    baseline,
    model: given.model ?? null,
    pretrainingSteps: given['pretraining-steps'] ?? logged.pretrainingSteps,
  };
}

/** In a table with a `trained_on` column, a row that has none was not trained. */
function leavesDomainBlank({ log, hparams }: Logged): boolean {
  const field =
    isRow({ log }) &&
    log.reading?.find(({ place, meaning }) => place === 'column' && meaning === 'trained-on');
  return !!field && !hparams.has(field.column ?? field.text);
}

/** Roles depend on this, so it goes by the run's own hyperparameters alone. */
export function trainedOn(run: Logged, keys: readonly string[]): TrainingData {
  const { domains, data } = findOrigin(run);
  const inPath = BENCHMARKS.mentionedIn(placeOfTraining(run, keys)).map(({ name }) => name);
  return { stated: domains.length > 0 ? domains : data, inPath };
}
