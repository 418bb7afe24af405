import { bucketsOf } from '../../buckets';
import { memo } from '../../memo';
import { trainingDomainOf } from '../../study/crossDomain';
import { experimentsOf, studyOf, type Experiment } from '../../study/experiments';
import { factsOf } from '../../study/facts/runFacts';
import {
  closestTo,
  identifies,
  linesAlong,
  MODEL,
  namesOfLines,
  PRETRAINING,
  RUN_NAME,
  SIZE,
  traitNamesOf,
  modelTraits,
  type Traits,
} from '../../study/lines';
import { partition } from '../../study/partition';
import type { Group, Study } from '../../study/study';
import { listOf } from '../../text/phrases';
import type { Task } from '../analysis';
import { tablesOf } from '../shared/tables';
import { matrixOf, type Matrix, type ModelMatrix } from './matrix';
import { rowsOf, type DomainRow, type DomainRows } from './rows';
import { trendsOf, type Trend } from './trends';

/** What the shifts cost in one experiment. */
export interface Drops extends Pick<DomainRows, 'unit' | 'factor'> {
  name: string;
  /** True when its runs name their training domains, or differ in them. Otherwise the in-domain set stands for it. */
  crossDomain: boolean;
  metric: string;
  /** Which checkpoint was scored, to follow "at". */
  checkpoint: string;
  /** The decimal places that its numbers are shown with. */
  digits: number;
  provisional: boolean;
  /** The smallest first. */
  models: Matrix[];
  trends: Trend[];
  notes: string[];
}

type Described = DomainRow & { traits: Traits };

export const byName = new Intl.Collator('en', { numeric: true }).compare;

/** An ordinary train-and-validate run claims nothing about other domains. */
export function experimentsWithShifts(study: Study): Experiment[] {
  return experimentsOf(study).filter(({ runs }) =>
    runs.some(
      (run) => run.comparison.ood.length > 0 && !factsOf(run).origin.baseline && trainingDomainOf(run),
    ),
  );
}

/** Joins the rows that differ only in their training domain, and gives each the baselines that are most like it. */
function modelsOf(rows: readonly Described[], crossDomain: boolean): ModelMatrix<Described>[] {
  const byKind = bucketsOf(rows, ({ baseline }) => baseline);
  const trained = byKind.get(null) ?? [];
  const held = traitNamesOf(trained).filter(identifies);
  // Where the study file had to give the domains, the logs may say nothing else of the models either.
  if (held.length === 0 && trained.every(({ runs }) => factsOf(runs[0]).origin.isGiven)) held.push(RUN_NAME);
  const amount = ([{ traits }]: Described[], name: string): number => Number(traits.get(name) ?? 0);
  const lines = (
    crossDomain ? linesAlong(trained, (row) => row.trainedOn, held) : trained.map((row) => [row])
  ).sort((a, b) => amount(a, SIZE) - amount(b, SIZE) || amount(a, PRETRAINING) - amount(b, PRETRAINING));
  const names = crossDomain ? namesOfLines(lines) : lines.map(([{ name }]) => name);
  const partial = bucketsOf(byKind.get('partial-input') ?? [], ({ trainedOn }) => trainedOn);
  return lines.map((line, at) => ({
    name: names[at],
    zeroShot: closestTo(line[0], byKind.get('zero-shot') ?? [], held),
    trained: line.toSorted((a, b) => byName(String(a.trainedOn), String(b.trainedOn))),
    partialInput: new Map(line.map((row) => [row, closestTo(row, partial.get(row.trainedOn) ?? [], held)])),
  }));
}

function findDrops(groups: readonly Group[], name: string, isDomainBed: boolean, task: Task): Drops {
  const { rows, unit, factor, notes } = rowsOf(groups, isDomainBed);
  const runs = rows.flatMap((row) => row.runs);
  const domains = [...new Set(rows.flatMap(({ trainedOn }) => trainedOn ?? []))];
  const crossDomain = domains.length > 1 || runs.some((run) => factsOf(run).origin.domains.length > 0);
  const described = rows.map((row) => ({
    ...row,
    // An algorithm is one model, whichever hyperparameters its search found for each domain.
    traits: isDomainBed ? new Map([[MODEL, row.name]]) : modelTraits(row.runs, crossDomain ? domains : []),
  }));
  const models = modelsOf(described, crossDomain);
  const matrices = models.map((model, done) => {
    task.progress('Comparing domains', done, models.length);
    return matrixOf(model, unit === 'points');
  });

  const used = new Set(models.flatMap(({ zeroShot, partialInput }) => [zeroShot, ...partialInput.values()]));
  const strays = described.filter((row) => row.baseline && !used.has(row)).map((row) => row.name);
  const others = matrices.flatMap(({ cells }) =>
    cells.filter(({ inDomain, isShift }) => !inDomain && !isShift),
  );
  const remarks = [
    others.length > 0 &&
      `Other sets pose other tasks, or have no known direction, so their drops are no cost of a shift: ${listOf([...new Set(others.map((cell) => cell.name))])}.`,
    strays.length > 0 &&
      `No one model fits the baseline ${listOf(strays)}. Name its model under "domains" in ood-lens.yaml.`,
  ];
  return {
    ...{ name, crossDomain, unit, factor, models: matrices },
    metric: (models.at(0)?.trained[0] ?? groups[0]).runs[0].comparison.metric ?? 'score',
    checkpoint: isDomainBed ? 'the checkpoint that is best on the training domains' : 'the last checkpoint',
    digits: unit === 'points' ? 1 : 3,
    notes: [...remarks, ...notes].filter((note) => note !== false),
    provisional: runs.some(({ growing }) => growing),
    trends: trendsOf(models.flatMap(({ name: group, trained }) => trained.map((row) => ({ ...row, group })))),
  };
}

const dropsOver = memo(findDrops, (groups, name) => ({ owner: groups[0], name, inputs: groups }));

export function dropsIn(study: Study, experiment: Experiment, task: Task): Drops {
  const [{ isDomainBed, groups }] = tablesOf(studyOf(experiment, study));
  // A group that the settings made may mix domains and baselines, which must never be averaged.
  const parts = partition(study, ['group', 'trained-on', 'in-domain', 'baseline'], experiment.runs);
  return dropsOver(isDomainBed ? groups : parts, experiment.name, isDomainBed, task);
}
