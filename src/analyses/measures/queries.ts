import { bucketsOf } from '../../study/buckets';
import type { QueryContext } from '../queries/context';
import { thinned } from '../thinning';
import { analyseMeasures, withModels, type Refusal } from './analyseMeasures';
import { cmiNotes } from './pairScores';
import { regimesOf } from './regimes';
import type { MeasureScore, MeasuresResult, Regime, SelectionResult, SweepOptions } from './result';
import { scoreTargets } from './scoreTargets';
import { selectModel } from './selection';
import { sweepsOf } from './sweeps';

const MOST_COLOURS = 8;

interface Choice {
  sweep?: string;
  /** Conditions, separated by semicolons. */
  where?: string;
}

interface PointSeries {
  name: string;
  points: { x: number; y: number; label: string }[];
}

/** A sweep that the panel remembers may be gone, and the default then takes its place. */
function optionsOf({ study }: QueryContext, { sweep, where = '' }: Choice): SweepOptions {
  return {
    sweep: sweepsOf(study).find(({ name }) => name === sweep)?.name,
    where: where.split(';').filter((condition) => condition.trim() !== ''),
  };
}

export const MEASURE_QUERIES = {
  measureRanking: (context: QueryContext, choice: Choice): MeasuresResult =>
    analyseMeasures(context.study, { ...optionsOf(context, choice), scores: ['psi'] }, context.task),

  /** The costlier scores, for the one target on show. */
  measureScores: (
    context: QueryContext,
    { target, ...choice }: Choice & { target: string },
  ): Refusal | { measures: MeasureScore[]; notes: string[] } =>
    withModels(context.study, optionsOf(context, choice), (models) => {
      const only = models.targets.filter(({ info }) => info.name === target);
      const [scored] = scoreTargets(models, ['controlled', 'sign-error', 'cmi'], context.task, only);
      return { measures: scored?.measures ?? [], notes: cmiNotes(models) };
    }),

  measureSelection: (context: QueryContext, choice: Choice): Refusal | SelectionResult =>
    withModels(context.study, optionsOf(context, choice), (models) => selectModel(models, context.task)),

  measureRegimes: (
    context: QueryContext,
    { by, ...choice }: Choice & { by: string },
  ): Refusal | { regimes: Regime[] } => {
    const options = optionsOf(context, choice);
    return withModels(context.study, options, (models, sweep) => ({
      regimes: regimesOf(sweep, models, by, options, context.task),
    }));
  },

  measurePoints: (
    context: QueryContext,
    params: Choice & { measure: string; target: string; by?: string },
  ): Refusal | { series: PointSeries[] } =>
    withModels(context.study, optionsOf(context, params), ({ runs, measures, targets, axes }) => {
      const x = measures.find(({ info }) => info.key === params.measure)?.values ?? [];
      const y = targets.find(({ info }) => info.name === params.target)?.values ?? [];
      const axis = axes.find(({ name, count }) => name === params.by && count <= MOST_COLOURS);
      const rows = [...runs.keys()].filter((row) => Number.isFinite(x[row]) && Number.isFinite(y[row]));
      const levels = [...bucketsOf(rows, (row) => (axis ? `${axis.name}=${axis.values[row]}` : 'Models'))];
      const series = levels.map(([name, some]) => ({
        name,
        points: thinned(some, levels.length).map((row) => ({
          x: x[row],
          y: y[row],
          label: runs[row].run.id,
        })),
      }));
      return { series };
    }),
};
