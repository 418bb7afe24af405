import { bucketsOf } from '../../buckets';
import {
  crossed,
  dependentAxes,
  gridOf,
  partitionOf,
  type Grid,
  type Partition,
} from '../../stats/measures/grid';
import { FEWEST_CONFIGURATIONS } from '../../stats/measures/tau';
import { factsOf } from '../../study/facts/runFacts';
import type { MeasuresSection } from '../../study/file/content';
import { compileGlob } from '../../study/glob';
import { isIncidental, isSeed } from '../../study/hparams';
import { partition } from '../../study/partition';
import { meetCondition } from '../../study/scores/filters';
import type { Group, KeyInfo, Study, StudyRun } from '../../study/study';
import { countsRuns, isLoggedGap, logsMeasures, measureKeysOf } from '../../study/sweepKeys';
import { listOf } from '../../text/phrases';
import { RuleTable, seedsOf } from '../shared/checkpointRule';

/** The runs of one experiment that have the same in-domain set, and so can be ranked against each other. */
export interface Sweep extends Group {
  study: Study;
  /** Every key that any of them logs, and the measures among those. */
  keys: readonly KeyInfo[];
  logged: KeyInfo[];
  section: MeasuresSection;
}

/** A hyperparameter that varies in the sweep. */
export interface SweptSetting extends Partition {
  name: string;
  values: unknown[];
}

export const FEWEST_MODELS = 5;
const FEW_VALUES = 12;

/** Those with the most logged measures come first. */
export const sweepsOf = (study: Study): readonly Sweep[] =>
  partition(study, ['experiment', 'in-domain'])
    .flatMap(({ name, runs }) => {
      if (runs.length < FEWEST_MODELS) return [];
      const [first, ...others] = new Set(runs.map((run) => run.keys));
      const byKey = others.length > 0 && bucketsOf([first, ...others].flat(), ({ key }) => key);
      const keys = byKey ? [...byKey.values()].map(([info]) => info) : first;
      const [{ comparison, studyFile }] = runs;
      const section = studyFile?.content.measures ?? {};
      const logged = measureKeysOf(keys, section);
      const columns = comparison.inDomain.length + comparison.ood.length + logged.length;
      return columns > 0 || section.targets || keys.some(isLoggedGap)
        ? { name, runs, study, keys, logged, section }
        : [];
    })
    .sort((a, b) => b.logged.length - a.logged.length || b.runs.length - a.runs.length);

/** As the results table marks them. A short run that has stopped may be meant to be short, unless its seeds went further. */
function unfinishedIn({ study, runs }: Sweep): Set<string> {
  if (runs.every(({ checkpoints }) => checkpoints < 2)) return new Set();
  const table = new RuleTable(partition(study, ['group'], runs).map((group) => ({ ...group, rule: 'last' })));
  const growing = new Set(runs.flatMap((each) => (each.growing ? each.id : [])));
  const marks = seedsOf(table).flatMap((seeds) => seeds.marks.filter(({ kind }) => kind === 'unfinished'));
  return new Set(marks.flatMap(({ run, isLeftOut }) => (isLeftOut || growing.has(run) ? run : [])));
}

/** The runs by why they are left out, to follow a count: "3 models diverged". Those that are ranked are under null. */
export function sortRuns(
  sweep: Sweep,
  conditions: string[],
  keepsAll = false,
): Map<string | null, StudyRun[]> {
  const met = conditions.map((condition) => meetCondition(sweep.runs, condition));
  const hasMeasures = sweep.runs.filter(({ keys }) => logsMeasures(keys)).length >= FEWEST_MODELS;
  const unfinished = unfinishedIn(sweep);
  let row = -1;
  return bucketsOf(sweep.runs, (run) => {
    row++;
    const failed = conditions.find((_, at) => !met[at][row]);
    if (failed !== undefined) return `not meeting ${failed}`;
    if (hasMeasures && !logsMeasures(run.keys)) return 'with no measure logged';
    const facts = factsOf(run);
    if (keepsAll && !facts.origin.baseline) return null;
    return facts.whyNoModel ?? (unfinished.has(run.id) ? 'unfinished' : null);
  });
}

/** The grid's axes: those chosen, or else all that vary but seeds, names and consequences of others. */
export function layOutGrid(
  runs: readonly StudyRun[],
  chosen: string[],
): { axes: SweptSetting[]; grid: Grid; notes: string[] } {
  const all = new Set<string>();
  for (const { hparams } of runs) for (const name of hparams.keys()) all.add(name);
  const isChosen = (name: string): boolean =>
    chosen.some((each) => name.endsWith(`.${each}`) || compileGlob(each).matches(name));
  const varying = [...all]
    .filter((name) => (chosen.length > 0 ? isChosen(name) : !isIncidental(name)))
    .filter((name) => chosen.includes(name) || !isSeed(name))
    .map((name): SweptSetting => {
      const values = runs.map(({ hparams }) => hparams.get(name));
      return { name, values, ...partitionOf(values) };
    })
    .filter((axis) => axis.count > 1);
  const candidates = chosen.length > 0 ? varying : withoutNames(varying, runs.length);
  const dependent = chosen.length > 0 ? new Map<number, number[]>() : dependentAxes(candidates, runs.length);
  const axes = candidates.filter((_, at) => !dependent.has(at));
  const notes = [...dependent].map(([at, causes]) => {
    const names = listOf(causes.map((cause) => candidates[cause].name));
    return `${candidates[at].name} follows from ${names}, so it is not an axis of the grid.`;
  });
  if (axes.length > 0) return { axes, grid: gridOf(axes, runs.length), notes };
  // With no hyperparameters, names such as `big-seed1` still tell which runs are seeds of one configuration.
  const named = partitionOf(runs.map((run) => factsOf(run).configuration || run));
  const grid = gridOf(named.count < FEWEST_CONFIGURATIONS ? [] : [named], runs.length);
  return { axes, grid: { ...grid, axes: [], cells: [] }, notes };
}

/** Text that is different for most models, or for every configuration of the rest, only names it. */
function withoutNames(axes: readonly SweptSetting[], models: number): SweptSetting[] {
  const isText = ({ values }: SweptSetting): boolean => values.every((value) => typeof value !== 'number');
  const isRare = ({ count }: SweptSetting): boolean =>
    count === models || (count > FEW_VALUES && 2 * count > models);
  const shared = axes.filter((axis) => !isRare(axis) || !(isText(axis) || countsRuns(axis.name)));
  return shared.filter((axis) => {
    if (!isText(axis) || shared.length === 1 || shared.some((other) => other.count > axis.count)) return true;
    const rest = shared.filter((other) => other !== axis);
    return [shared, rest].some((some) => crossed(some, models).count !== axis.count);
  });
}
