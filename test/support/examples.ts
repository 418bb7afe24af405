import { need } from '../../src/study/examples';
import { withLogs } from '../../src/workspace/readLogs';
import { withRuns } from './readLogs';

/** As `readLogs`, with every file of examples read. */
export const readWithExamples = (paths: string[]) =>
  withLogs(paths, (snapshot) => {
    need(snapshot.logs.flatMap(({ examples }) => examples ?? []));
    return withRuns(snapshot);
  });

const TIME = '2025-01-01T10-00-00.000001';

/** Made-up files of one lm-eval run. Each task has its samples' scores, or records to add to theirs. */
export function lmEvalRun(model: string, tasks: Record<string, (number | object)[]>, metric = 'acc') {
  const [files, results, sizes] = [{}, {}, {}] as Record<string, any>[];
  for (const [task, scores] of Object.entries(tasks)) {
    const records: any[] = scores.map((score, doc_id) => ({
      doc_id,
      doc: { question: `What is ${doc_id} squared?`, subject: doc_id % 2 ? 'odd' : 'even' },
      target: String(doc_id ** 2),
      resps: [[`${model} says <b>${score === 1 ? doc_id ** 2 : 'no idea'}</b>`]],
      filter: 'none',
      metrics: [metric],
      doc_hash: `hash${doc_id}`,
      ...(typeof score === 'number' ? { [metric]: score } : score),
    }));
    files[`${model}/samples_${task}_${TIME}.jsonl`] = records
      .map((each) => `${JSON.stringify(each)}\n`)
      .join('');
    results[task] = {
      [`${metric},none`]: records.reduce((sum, each) => sum + each[metric], 0) / records.length,
    };
    sizes[task] = { effective: records.length };
  }
  const config = { model_args: `pretrained=${model}` };
  return {
    ...files,
    [`${model}/results_${TIME}.json`]: JSON.stringify({ results, 'n-samples': sizes, config }),
  };
}

export const scoresOf = (length: number, score: (at: number) => number | boolean) =>
  Array.from({ length }, (_, at) => Number(score(at)));
