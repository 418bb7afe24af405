import { BENCHMARKS } from '../../benchmarks/catalogue';
import { homeTable, type TableOfRuns } from '../../logs/rows';
import type { Run } from '../../logs/run';
import { memo } from '../../memo';
import type { TrainingData } from '../../reading/keys/inDomain';
import { loggedOrigin, placeOfTraining, tellsOrigin, type LoggedOrigin } from '../../reading/names/model';
import { asList, type DomainEntry } from '../file/content';
import { isMatched } from '../rules';
import type { StudyFile, StudyRun } from '../study';
import { isRow } from './steps';

export type { BaselineKind } from '../../reading/names/model';

/** What a run's hyperparameters and `ood-lens.yaml` say of how it was made. */
export interface Origin extends LoggedOrigin {
  /** True when the domain comes from `ood-lens.yaml`, so that the hyperparameters may say little of the run. */
  isGiven: boolean;
  model: string | null;
}

export function findOrigin(run: Pick<StudyRun, 'run' | 'hparams' | 'studyFile'>): Origin {
  const logged = loggedOrigin(run);
  const rules = run.studyFile?.content.domains?.runs?.filter(({ match }) =>
    isMatched(run.run, match, run.studyFile),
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
function leavesDomainBlank({ run, hparams }: Pick<StudyRun, 'run' | 'hparams'>): boolean {
  const field =
    isRow({ run }) &&
    run.reading?.find(({ place, meaning }) => place === 'column' && meaning === 'trained-on');
  return !!field && !hparams.has(field.column ?? field.text);
}

/** Roles depend on this, so it goes by the run's own hyperparameters alone. */
export function trainedOn(run: Run, studyFile: StudyFile | null): TrainingData {
  const table = studyFile?.content.domains ? undefined : homeTable(run);
  return (table && trainingOfAll(table, run)) ?? findTraining(run, studyFile);
}

/** Null if the table's models may differ in it. */
const trainingOfAll = memo(({ rows }: TableOfRuns, first: Run): TrainingData | null =>
  rows.labels.some(({ name }) => tellsOrigin(name)) ? null : findTraining(first, null),
);

function findTraining(run: Run, studyFile: StudyFile | null): TrainingData {
  const { domains, data } = findOrigin({ run, hparams: run.hparams, studyFile });
  const inPath = BENCHMARKS.mentionedIn(placeOfTraining(run)).map(({ name }) => name);
  return { stated: domains.length > 0 ? domains : data, inPath };
}
