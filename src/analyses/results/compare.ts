import { risingRows } from '../../stats/risingRows';
import { bucketsOf } from '../../buckets';
import { mean } from '../../stats/vectors';
import { guessBaseline, labelsInTable } from '../../study/groups';
import type { Group, Study } from '../../study/study';
import { count, listOf } from '../../text/phrases';
import { attempt, Refusal } from '../../refusal';
import { type CheckpointRule, type Model, ruleFor, RuleTable } from '../shared/checkpointRule';
import { needExamples } from '../shared/pairing';
import { findSide } from '../shared/sides';
import { type TableModels, tablesOf } from '../shared/tables';
import {
  type Column,
  entrantsOf,
  isDirected,
  judgedSets,
  meritOn,
  type ResultsTable,
  type Row,
  withRole,
} from './result';
import { scoresOf } from './scores';
import { closeCallOf, judgeRows } from './verdicts';

export interface Asked {
  baseline?: string;
  model?: readonly string[];
  at?: string;
  /** The name of the one table to give. */
  table?: string;
}

/** The baseline that ranks the models instead. A model of that name comes first. */
export const NO_BASELINE = 'none';
const MOST_CHECKPOINTS = 12;

/** With one model that a harness scored example by example, the question is which checkpoint is better. */
function checkpointsOf([group, ...others]: readonly Group[]): string[] {
  const scored = others.length > 0 ? [] : group.runs[0].log.examples?.filter((set) => !set.holdsClasses);
  const steps = [...new Set(scored?.flatMap(({ step }) => step ?? []))].sort((a, b) => a - b);
  const shown = steps.length > MOST_CHECKPOINTS ? [steps[0], steps[steps.length - 1]] : steps;
  return shown.length > 1 ? shown.map((step) => `${group.name}@${step}`) : [];
}

/** A model for each group that a name fits. One that is a checkpoint, or part of its group, is added to `all`. */
function modelsNamed(text: string, groups: readonly Group[], all: Model[], rule: CheckpointRule): Model[] {
  const exact = all.find(({ name }) => name === text);
  if (exact) return [exact];
  const side = findSide(text, groups);
  const own = side.rule ?? rule;
  const usual = all.filter((model) => model.rule === rule);
  const modelOf = new Map(usual.flatMap((model) => model.runs.map((run) => [run, model])));
  return [...bucketsOf(side.runs, (run) => modelOf.get(run))].map(([whole, runs]) => {
    const isWhole = whole?.runs.length === runs.length;
    if (isWhole && own === rule) return whole;
    // A seed that is a side of its own must not be in its group's mean too.
    if (whole && own === rule) whole.runs = whole.runs.filter((run) => !runs.includes(run));
    const stem = isWhole ? whole.name : runs.length === 1 && runs[0].id;
    const name = !stem ? side.name : side.rule === undefined ? stem : `${stem}@${own}`;
    all.push({ name, runs, rule: own });
    return all[all.length - 1];
  });
}

/** By the mean over the OOD sets. Models that have none follow, by the mean share of the others that each one beats. */
function ranked(rows: readonly Row[], columns: readonly Column[]): Row[] {
  if (!isDirected(columns)) return [...rows];
  const bestFirst = (column: Column): Row[] =>
    [...risingRows(rows.map((row) => 0 - meritOn(column, row)))].map((at) => rows[at]);
  const byMean = new Set(withRole(columns, 'ood-mean').flatMap(bestFirst));
  const shares = new Map(rows.filter((row) => !byMean.has(row)).map((row): [Row, number[]] => [row, []]));
  for (const set of shares.size > 0 ? judgedSets(columns) : [])
    bestFirst(set).forEach((row, rank, { length }) => shares.get(row)?.push(1 - rank / length));
  const rest = [...shares].map(([row, own]) => ({ row, standing: mean(own) || 0 }));
  return [...byMean, ...rest.sort((a, b) => b.standing - a.standing).map(({ row }) => row)];
}

function resultsTable(models: TableModels, asked: Asked, given?: CheckpointRule): ResultsTable {
  const { groups, ...heading } = models;
  const rule = given ?? (models.isDomainBed ? 'best' : 'last');
  const checkpoints = rule === 'last' ? checkpointsOf(groups) : [];
  const { baseline: baselineName = checkpoints.at(0), model: wanted = checkpoints } = asked;
  const names = labelsInTable(groups);
  const all: Model[] = groups.map(({ runs }, at) => ({ name: names[at], runs, rule }));
  const isNamed = baselineName !== undefined && (baselineName !== NO_BASELINE || names.includes(NO_BASELINE));
  const named = isNamed ? modelsNamed(baselineName, groups, all, rule) : [];
  if (named.length > 1) {
    const some = listOf(named.map((model) => `"${model.name}"`));
    throw new Refusal(`The baseline "${baselineName}" matches ${count(named.length, 'model')}: ${some}.`);
  }
  const chosen = baselineName === undefined ? all[guessBaseline(names)] : named[0];
  const shown = new Set(
    wanted.length > 0 ? wanted.flatMap((text) => modelsNamed(text, groups, all, rule)) : all,
  );

  // Every model is scored, so that an interval is the same whichever rows are shown.
  const scores = new RuleTable(all);
  const { rows: scored, columns } = scoresOf(scores, models.isDomainBed);
  const baseline: Row | undefined = scored[all.indexOf(chosen)];
  const others = scored.filter((row, at) => row !== baseline && shown.has(all[at]));
  const rows = ranked(others, columns).sort((a, b) => Number(a.isYardstick) - Number(b.isYardstick));
  if (baseline) rows.unshift(baseline);
  for (const column of columns.filter(({ higherIsBetter }) => higherIsBetter !== null))
    for (const row of entrantsOf(rows.filter((each) => column.samples[each.index])))
      if (!column.best || meritOn(column, row) > meritOn(column, column.best)) column.best = row;
  if (scores.runs.some(({ log }) => log.examples))
    needExamples(columns.map(({ samples }) => rows.flatMap((row) => samples[row.index] ?? [])));
  const { differences, flip } = judgeRows(rows, columns, baseline);
  return {
    ...heading,
    scores,
    rule,
    columns,
    rows,
    baseline,
    isBaselineGuessed: baselineName === undefined,
    differences,
    flip,
    closeCall: flip ? undefined : closeCallOf(rows, columns),
    provisional: rows.some(({ runs }) => runs.some((run) => run.growing && run.checkpoints > 1)),
  };
}

/** The main one first. A name is refused only if no table has it. */
export function resultsTables(study: Study, asked: Asked): ResultsTable[] {
  const all = tablesOf(study).filter(({ groups }) => groups.length > 0);
  const chosen = all.filter(({ name }) => name === asked.table);
  const lineups = chosen.length > 0 ? chosen : all;
  const runs = lineups.flatMap(({ groups }) => groups.flatMap((group) => group.runs));
  const rule = asked.at === undefined ? undefined : ruleFor(asked.at, runs);
  const tried = lineups.map((models) => attempt(() => resultsTable(models, asked, rule)));
  const tables = tried.flatMap((table) => (table instanceof Refusal ? [] : table));
  const lacking = lineups.filter((_, at) => tried[at] instanceof Refusal);
  // A table that lacks the named baseline is still whole, with its own.
  if (tables.length > 0 || lacking.length === 0)
    return asked.model ? tables : [...tables, ...lacking.map((models) => resultsTable(models, {}, rule))];
  if (!asked.model || lineups.length === 1) throw tried[0];
  // Sides that the user names belong together, whichever files they are in.
  const together = { name: 'results', title: 'Results', groups: study.groups, isDomainBed: false };
  return [resultsTable(together, asked, rule)];
}
