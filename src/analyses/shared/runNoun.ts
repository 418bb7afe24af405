import { factsOf } from '../../study/facts/runFacts';
import type { StudyRun } from '../../study/study';

/** What to count these in. A model is all its seeds, so runs are models only where no two differ by seed alone. */
export function runNoun(runs: readonly StudyRun[]): 'run' | 'model' {
  return new Set(runs.map((run) => factsOf(run).configuration || run)).size < runs.length ? 'run' : 'model';
}
