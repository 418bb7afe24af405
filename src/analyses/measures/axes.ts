import type { Scalar } from '../../logs/run';
import { dependentAxes } from '../../stats/measures/dependence';
import { gridOf, partitionOf, type Grid, type Partition } from '../../stats/measures/grid';
import { FEWEST_CONFIGURATIONS } from '../../stats/measures/tau';
import { compileGlob } from '../../study/glob';
import { isIncidental, isSeed } from '../../study/groups/hparamNames';
import { seedFactsOf } from '../../study/groups/seeds';
import type { StudyRun } from '../../study/study';
import { listOf } from '../../text/phrases';

/** A hyperparameter that varies in the sweep. */
export interface Axis extends Partition {
  name: string;
  values: (Scalar | undefined)[];
}

const FEW_VALUES = 12;

/** The grid's axes: those chosen, or else all that vary but seeds, names and consequences of others. */
export function layOutGrid(
  runs: readonly StudyRun[],
  chosen: readonly string[],
): { axes: Axis[]; grid: Grid; notes: string[] } {
  const all = new Set<string>();
  for (const { hparams } of runs) for (const name of hparams.keys()) all.add(name);
  const isChosen = (name: string): boolean =>
    chosen.some((each) => name.endsWith(`.${each}`) || compileGlob(each).matches(name));
  const varying = [...all]
    .filter((name) => (chosen.length > 0 ? isChosen(name) : !isIncidental(name)))
    .filter((name) => chosen.includes(name) || !isSeed(name))
    .map((name): Axis => {
      const values = runs.map(({ hparams }) => hparams.get(name));
      return { name, values, ...partitionOf(values) };
    })
    .filter(({ count }) => count > 1);
  const candidates = chosen.length > 0 ? varying : withoutNames(varying, runs.length);
  const dependent = chosen.length > 0 ? new Map<number, number[]>() : dependentAxes(candidates, runs.length);
  const axes = candidates.filter((_, at) => !dependent.has(at));
  const notes = [...dependent].map(([at, causes]) => {
    const names = listOf(causes.map((cause) => candidates[cause].name));
    return `${candidates[at].name} follows from ${names}, so it is not an axis of the grid.`;
  });
  return { axes, grid: axes.length > 0 ? gridOf(axes, runs.length) : gridByName(runs), notes };
}

/** Text that is different for most models, or for every configuration of the rest, only names it. */
function withoutNames(axes: readonly Axis[], models: number): Axis[] {
  const isText = ({ values }: Axis): boolean => values.every((value) => typeof value !== 'number');
  const isCounter = ({ name }: Axis): boolean => /(^|[._/])(id|index|idx|model|run)$/i.test(name);
  const isRare = ({ count }: Axis): boolean => count === models || (count > FEW_VALUES && 2 * count > models);
  const shared = axes.filter((axis) => !isRare(axis) || !(isText(axis) || isCounter(axis)));
  return shared.filter((axis) => {
    if (!isText(axis) || shared.length === 1 || shared.some(({ count }) => count > axis.count)) return true;
    const rest = shared.filter((other) => other !== axis);
    return [shared, rest].some((some) => gridOf(some, models).seeds.length !== axis.count);
  });
}

/** With no hyperparameters, names such as `big-seed1` still tell which runs are seeds of one configuration. */
function gridByName(runs: readonly StudyRun[]): Grid {
  const named = partitionOf(runs.map((run) => seedFactsOf(run).configuration || run.run.id));
  if (named.count < FEWEST_CONFIGURATIONS) return gridOf([], runs.length);
  return { ...gridOf([named], runs.length), axes: [], cells: [] };
}
