import type { IdParts } from '../../src/logs/names';
import type { Log } from '../../src/logs/rows';
import type { Run, RunHints, Scalar } from '../../src/logs/run';
import { packSeries } from '../../src/logs/seriesTable';
import type { Study, StudyOverrides } from '../../src/study/study';
import { StudyBuilder } from '../../src/study/studyBuilder';

export const STUDY_FILE = '/logs/ood-lens.yaml';
/** A day after runs are last modified by default, so that they are not growing. */
export const NOW = 86_400_000;

interface RunOptions extends Partial<Omit<Run, 'id' | 'idParts' | 'hparams' | 'series' | 'hints'>> {
  hparams?: Record<string, Scalar>;
  hints?: RunHints;
  /** The default is 1, 2, 3... */
  steps?: readonly number[];
}

/** What a reader would have spelt this id from. */
function partsOf(id: string, folder: string, hparams: Record<string, Scalar>): IdParts {
  const steps = id.split('/');
  const depth = steps.findLastIndex((_, at) => folder.endsWith(`/${steps.slice(0, at + 1).join('/')}`)) + 1;
  const [, name, hash = '', repeat] = /^(.*?)( \(\w{8}\))?(?:#(\d+))?$/s.exec(steps.slice(depth).join('/'))!;
  const settingOf = (word: string) =>
    Object.keys(hparams).find((key) => word === hparams[key] || word === `${key}=${hparams[key]}`) ?? '';
  const [own, ...others] = name.split(',');
  const spelt = others.map((word) => [settingOf(word), word] as const);
  return {
    folders: steps.slice(0, depth).join('/'),
    own,
    spelt,
    repeat: Number(repeat) || undefined,
    hash,
    mark: '',
  };
}

/** A run in `/logs/ID`. A null is a step at which that key was not logged. */
export function makeRun(
  id: string,
  columns: Record<string, ArrayLike<number | null>>,
  { hparams = {}, steps, ...rest }: RunOptions = {},
): Run {
  const series = Object.entries(columns).map(([key, column]) => {
    const points = Array.from(column, (value, index) => ({ step: steps?.[index] ?? index + 1, value }));
    const logged = points.filter(({ value }) => value !== null);
    return [
      key,
      { steps: logged.map(({ step }) => step), values: logged.map(({ value }) => value!) },
    ] as const;
  });
  return {
    id,
    idParts: partsOf(id, rest.folder ?? `/logs/${id}`, hparams),
    format: 'csv',
    files: [`/logs/${id}/metrics.csv`],
    folder: `/logs/${id}`,
    hparams: new Map(Object.entries(hparams)),
    stepName: 'step',
    series: packSeries(new Map(series)),
    hints: {},
    modifiedAt: 0,
    ...rest,
  };
}

/** One row of the results table `/logs/results.csv`. */
export function makeModel(id: string, scores: Record<string, number>, options: RunOptions = {}): Run {
  const columns = Object.fromEntries(Object.entries(scores).map(([key, score]) => [key, [score]]));
  const row = { files: ['/logs/results.csv'], folder: '/logs', stepName: null, steps: [0] };
  return makeRun(id, columns, { ...row, ...options });
}

/** `yaml` is the text of an `ood-lens.yaml` above the runs; the other options act as flags. */
export function makeStudy(
  runs: readonly Log[],
  { yaml, now = NOW, ...overrides }: StudyOverrides & { yaml?: string; now?: number } = {},
): Study {
  const studyFiles = yaml === undefined ? [] : [{ path: STUDY_FILE, text: yaml }];
  return new StudyBuilder(overrides).build(runs, studyFiles, now);
}
