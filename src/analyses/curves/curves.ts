import type { Role } from '../../logs/run';
import { pointCount, seriesOf } from '../../logs/seriesTable';
import type { KeyInfo, Study, StudyRun } from '../../study/study';
import { acrossSeeds, smooth, thinCurve, type CurvePoint } from './curveShape';

const MOST_POINTS = 400;
const MOST_CURVES = 16;

export interface CurveRequest {
  run?: string;
  /** Draw this run alone, not with the other seeds of its group. */
  alone?: boolean;
  metric?: string;
  /** Only keys that hold this text. */
  filter?: string;
  /** The moving average's weight on the past, from 0 (none) to below 1. */
  smoothing?: number;
}

export interface Curves {
  run: string;
  file: string;
  seeds: number;
  seedsInGroup: number;
  stepName: string;
  metric: string;
  metrics: string[];
  /** How many keys match, of which only the first are drawn. */
  total: number;
  curves: { key: string; label: string; role: Role; points: CurvePoint[] }[];
}

function defaultRun(study: Study): StudyRun | undefined {
  const long = study.runs.filter((run) => run.checkpoints > 1);
  return long.find((run) => run.growing) ?? long.find((run) => run.comparison.ood.length > 0) ?? long[0];
}

export function trainingCurves(study: Study, request: CurveRequest): Curves | null {
  const chosen = study.runs.find(({ run }) => run.id === request.run) ?? defaultRun(study);
  if (!chosen) return null;
  const { run, comparison } = chosen;
  const group = study.groups.find(({ runs }) => runs.includes(chosen))?.runs ?? [chosen];
  const seeds = request.alone ? [chosen] : group;

  const drawable = chosen.keys.filter(({ key }) => pointCount(run.series, key) > 1);
  const scoresFirst = (info: KeyInfo): number => ['in-domain', 'ood', 'train'].indexOf(info.role) >>> 0;
  drawable.sort((first, second) => scoresFirst(first) - scoresFirst(second));
  const metrics = [...new Set(drawable.map((info) => info.metric))];
  const metric =
    [request.metric, comparison.metric, metrics[0]].find((name) => metrics.includes(name ?? '\0')) ?? '';
  const filter = request.filter?.toLowerCase() ?? '';
  const keys = drawable.filter((info) => info.metric === metric && info.key.toLowerCase().includes(filter));
  const setsAreDistinct = new Set(keys.map(({ set }) => set)).size === keys.length;

  return {
    run: run.id,
    file: run.files[0],
    seeds: seeds.length,
    seedsInGroup: group.length,
    stepName: run.stepName ?? 'step',
    metric,
    metrics,
    total: keys.length,
    curves: keys.slice(0, MOST_CURVES).map(({ key, set, role }) => {
      const series = seeds.map((seed) => smooth(seriesOf(seed.run.series, key), request.smoothing ?? 0));
      const label = setsAreDistinct && set ? set : key;
      return { key, label, role, points: thinCurve(acrossSeeds(series), MOST_POINTS) };
    }),
  };
}
