import type { Grid } from '../../stats/measures/grid';
import { namesOf } from '../../study/file/content';
import { sameItems } from '../../study/sameItems';
import type { StudyRun } from '../../study/study';
import { layOutGrid, type Axis } from './axes';
import { keptRuns } from './filters';
import { measuresOf, type Measure } from './measureColumns';
import type { MeasuresResult, SweepOptions } from './result';
import { FEWEST_MODELS, type Sweep } from './sweeps';
import { targetsOf, type Target } from './targets';

/** A sweep as a table, one row a model. Scores are cached by its identity, which lasts while its runs do. */
export interface Models {
  runs: readonly StudyRun[];
  axes: Axis[];
  grid: Grid;
  measures: Measure[];
  targets: Target[];
  /** The in-domain score, turned so that higher is better. */
  validation: Float64Array | null;
  notes: string[];
}

/** Enough for the findings, the panel's choices and a few regimes. */
const MOST_REMEMBERED = 12;

const known = new WeakMap<StudyRun, Map<string, Models>>();

/** `models` is null when too few are left. */
export function modelsOf(
  sweep: Sweep,
  options: SweepOptions,
): { models: Models | null; leftOut: MeasuresResult['leftOut'] } {
  const { section } = sweep;
  const { measures = [], hparams = [], testSize = section['test-size'] } = options;
  const targets = options.targets?.length ? options.targets : namesOf(section.targets);
  const where = [...namesOf(section.where), ...(options.where ?? [])];
  const { runs, leftOut } = keptRuns(
    sweep,
    where,
    options.keepUnconverged ?? section['keep-unconverged'] ?? false,
  );
  if (runs.length < FEWEST_MODELS) return { models: null, leftOut };

  const remembered = known.get(runs[0]) ?? new Map<string, Models>();
  known.set(runs[0], remembered);
  const choices = JSON.stringify([measures, hparams, targets, where, testSize, options.keepUnconverged]);
  const last = remembered.get(choices);
  if (last && sameItems(last.runs, runs)) {
    return { models: last, leftOut };
  }
  const layout = layOutGrid(runs, hparams);
  const found = targetsOf(runs, sweep.keys, targets);
  const sized = found.targets.map((target) => ({ ...target, testSize: testSize ?? target.testSize }));
  const models = {
    ...layout,
    runs,
    measures: measuresOf(sweep, runs, sized, measures),
    targets: sized,
    validation: found.validation,
    notes: [...found.notes, ...layout.notes],
  };
  if (remembered.size >= MOST_REMEMBERED) remembered.clear();
  remembered.set(choices, models);
  return { models, leftOut };
}

/** Caches a function by the identity of its last argument, which must belong to the one `Models`. */
export function cachedBy<Key extends object, Result>(
  compute: (models: Models, key: Key) => Result,
): (models: Models, key: Key) => Result {
  const results = new WeakMap<Key, { result: Result }>();
  return (models, key) => {
    let found = results.get(key);
    if (!found) results.set(key, (found = { result: compute(models, key) }));
    return found.result;
  };
}
