import { seriesOf } from '../../logs/seriesTable';
import { pickingSettings } from '../../reading/names/checkpoints';
import { selectKeys } from '../glob';
import { bestRow, signOf } from '../scores/columns';
import { scoredSeries } from '../scores/scoredSeries';
import { testedIn, type KeyInfo, type StudyRun } from '../study';

/** The checkpoint that a run is known to have kept. */
export interface Kept {
  step: number | undefined;
  /** The key that picked it, where that is certain. */
  by: KeyInfo | undefined;
  /** What says so, to follow "stated by". */
  source: string;
}

/** TensorBoard keeps a score in single precision. */
const SINGLE_PRECISION = 2e-7;

/** The key that `selection.picked-by` names. A set stands for the key that it is compared on. */
export function statedKey(run: StudyRun, name: string): KeyInfo | undefined {
  const { items } = selectKeys(name, run.keys);
  const compared = testedIn(run.comparison).map(({ key }) => key);
  const chosen = items.length === 1 ? items : items.filter(({ key }) => compared.includes(key));
  return chosen.length === 1 ? chosen[0] : undefined;
}

/** Null unless the study file or the run itself says how the checkpoint was chosen. */
export function keptCheckpoint(run: StudyRun): Kept | null {
  const name = run.studyFile?.content.selection?.['picked-by'];
  const stated = name && statedKey(run, name);
  if (stated) return bestOn(run, stated, 'ood-lens.yaml');
  const settings = pickingSettings(run.hparams, run.series.keys);
  const active = settings.filter(({ isIdle }) => !isIdle);
  if (settings.length > 0 && active.length === 0) return null;
  // Several callbacks keep several checkpoints, and nothing says which is reported.
  const by = run.keys.find(({ key }) => active[0] && active.every((setting) => setting.key === key));
  const { best } = run.log.hints;
  if (!best) return by ? bestOn(run, by, active[0].name) : null;

  // The keys that have the Trainer's best score at its best checkpoint. Two sets that do leave it open.
  const matches = run.keys.filter(({ key }) => {
    const { steps, values } = seriesOf(run.series, key);
    return Math.abs(values[steps.indexOf(best.step)] - best.value) <= SINGLE_PRECISION * Math.abs(best.value);
  });
  const only = matches.every(({ set }) => set === matches[0].set) ? matches[0] : undefined;
  return {
    step: best.step,
    by: matches.find((info) => info === by) ?? only,
    source: "the Trainer's best_metric",
  };
}

function bestOn(run: StudyRun, by: KeyInfo, source: string): Kept {
  const { steps, values } = scoredSeries(run, by.key);
  return { step: steps[bestRow([...steps.keys()], (row) => signOf(by) * values[row]) ?? -1], by, source };
}
