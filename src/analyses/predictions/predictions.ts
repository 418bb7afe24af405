import type { Study } from '../../study/study';
import type { Task } from '../task';
import { predictionFindings } from './findings';
import type { PredictionsResult } from './result';
import { predictionsOfRun } from './runPredictions';

/** What the per-example predictions and confusion matrices show, for each run that has any. */
export function analysePredictions(study: Study, task: Task): PredictionsResult {
  const runs = study.runs.flatMap((run, index) => {
    if (run.run.predictions) task.progress('Scoring predictions', index, study.runs.length);
    return predictionsOfRun(run) ?? [];
  });
  return { runs, findings: predictionFindings(study).findings };
}
