import { namesCheckpoint } from '../../reading/guess/outline';
import { refusal } from '../format';
import { fileName, folderName, runNameOfFile } from '../paths';
import type { RunHints } from '../run';
import { KNOWN } from '../sheet/sheet';
import { jsonFormat, readRecords } from './document';
import { flatten, objectOf, type JsonObject } from './parseJson';

/** The Trainer records its best score and checkpoint, but not which metric that is. */
function bestOf(state: JsonObject): RunHints['best'] {
  const { best_metric: value, best_model_checkpoint: saved } = state;
  if (typeof saved !== 'string' || typeof value !== 'number') return undefined;
  const step = Number(/checkpoint-(\d+)[\\/]?$/.exec(saved)?.[1] ?? state.best_global_step ?? NaN);
  return Number.isFinite(step) ? { step, value } : undefined;
}

/** Hugging Face's trainer_state.json. Each `checkpoint-N/` holds a copy of the history so far. */
export const trainerState = jsonFormat('hf-trainer', {
  usualNames: ['trainer_state.json'],
  traits: { provesTraining: true },
  isWrittenSo: (head, path) =>
    fileName(path).toLowerCase() === 'trainer_state.json' || /"log_history"\s*:\s*\[/.test(head),
  read(document, file, format) {
    const state = objectOf(document);
    const { log_history, global_step, max_steps, num_train_epochs, train_batch_size } = state;
    if (!Array.isArray(log_history)) return refusal(format, 'The file has no "log_history" list.');
    const inCheckpoint = /^(tmp-)?checkpoint-\d+$/.test(folderName(file.path));
    const hparams = flatten({ num_train_epochs, train_batch_size, ...objectOf(state.trial_params) });
    // Early stopping ends a run short of max_steps, with a closing record of the time that it took.
    const isClosed = 'train_runtime' in objectOf(log_history.at(-1));
    const finished = isClosed || (Number(max_steps) > 0 && Number(global_step) >= Number(max_steps));
    const best = bestOf(state);
    const hints = finished || best ? { ...(finished && { finished }), ...(best && { best }) } : undefined;
    const place = { folder: inCheckpoint ? '..' : undefined, name: runNameOfFile(file.path) };
    const facts = new Map([['', { hparams, hints }]]);
    return readRecords(log_history, file, { ...KNOWN, format, steps: ['step'], place, facts });
  },
});

const TRAINED = new Map([['', { hparams: new Map(), hints: { finished: true } }]]);
const namesSummary = (path: string): boolean =>
  /\/(all|train|eval|test|predict)_results\.json$/.test(path) && !namesCheckpoint(path);

/** The Trainer's final scores, as one model. They give way to the run's history where the folder has one. */
export const trainerSummary = jsonFormat('hf-results', {
  mayHold: namesSummary,
  isWrittenSo: (head, path) => namesSummary(path) && /_runtime"\s*:/.test(head),
  read(summary, file, format) {
    const scores = [...flatten(summary)].filter(
      ([key, value]) => key !== 'epoch' && typeof value === 'number',
    );
    // Only a script that has trained knows an epoch.
    const facts = 'epoch' in objectOf(summary) ? TRAINED : undefined;
    return readRecords([Object.fromEntries(scores)], file, {
      ...KNOWN,
      format,
      place: {},
      isFinal: true,
      facts,
    });
  },
});

/** Sacred's metrics.json: for each key, its steps, times and values. */
export const sacredMetrics = jsonFormat('sacred', {
  traits: { provesTraining: true },
  mayHold: (path) => path.endsWith('/metrics.json'),
  isWrittenSo: (head) =>
    /^\s*\{\s*"[^"]+"\s*:\s*\{\s*"steps"\s*:\s*\[[^\]]*(\]\s*,\s*"(timestamps|values)"|$)/.test(head),
  read(metrics, file, format) {
    const records = Object.entries(objectOf(metrics)).flatMap(([key, series]) => {
      const { steps, values } = objectOf(series);
      if (!Array.isArray(steps) || !Array.isArray(values)) return [];
      return values.map((value, at) => ({ step: steps[at], [key]: value }));
    });
    return readRecords(records, file, { ...KNOWN, format, steps: ['step'] });
  },
});
