import type { Command } from 'commander';
import { analyseDomains } from '../../analyses/domains/domains';
import type { Cell, DomainsResult, Experiment } from '../../analyses/domains/result';
import { UNWATCHED } from '../../analyses/task';
import { domainsLines } from '../domainsLines';
import { addSetFlags, loadStudy, type StudyFlags } from '../loadStudy';
import { printJson, printLines, type Output } from '../output';

export function registerDomains(program: Command, output: Output): void {
  const command = program
    .command('domains')
    .description('show what each model loses when it is trained on one domain and tested on another')
    .argument('<path...>', 'log files or folders');
  addSetFlags(command)
    .option('--json', 'print one JSON document')
    .action(async (paths: string[], flags: StudyFlags & { json?: boolean }) => {
      const result = analyseDomains(await loadStudy(paths, flags, output), UNWATCHED);
      if (flags.json) printJson(output, documentOf(result));
      else printLines(output, domainsLines(result));
    });
}

/** Scores go back to their logged scale. Drops, and whatever is made of them, stay in points. */
function documentOf({ experiments, reason, findings }: DomainsResult): object {
  const ofModels = <Item>(
    itemsOf: (model: Experiment['models'][number], of: Experiment) => Item[],
  ): object[] =>
    experiments.flatMap((experiment) =>
      experiment.models.flatMap((model) =>
        itemsOf(model, experiment).map((item) => ({
          experiment: experiment.name,
          group: model.name,
          ...item,
        })),
      ),
    );
  return {
    cells: ofModels(({ rows }, experiment) =>
      rows.flatMap(({ trainedOn, cells }) =>
        cells.map((cell) => ({ trainedOn, ...cellOf(cell, experiment) })),
      ),
    ),
    asymmetries: ofModels(({ asymmetries }) =>
      asymmetries.map((each) => ({ ...each, ...(each.ci ? {} : { reason: NEEDS_SEEDS }) })),
    ),
    kinds: ofModels(({ rows }) =>
      rows.flatMap(({ trainedOn, kinds }) =>
        kinds.map(({ kind, sets, drop }) => ({ trainedOn, kind, sets, drop: drop.mean, dropCi: drop.ci })),
      ),
    ),
    trends: experiments.flatMap(({ name, trends }) =>
      trends.map(({ against, trainedOn, testedOn, points, drop, verdict, summary }) => ({
        experiment: name,
        against,
        trainedOn,
        testedOn,
        points: points.map(({ model, x, drop }) => ({ group: model, x, drop: drop.mean })),
        ...(drop ?? { slope: null, ci: null, p: null, reason: 'A test of the trend needs three models.' }),
        verdict,
        summary,
      })),
    ),
    experiments: experiments.map(({ name, metric, unit, summary, notes, provisional }) => {
      return { name, metric, unit, summary, notes, provisional };
    }),
    ...(reason && { reason }),
    findings,
  };
}

const NEEDS_SEEDS = 'An interval needs two seeds or more, and scores that differ.';

function cellOf(cell: Cell, { factor }: Experiment): object {
  const { testedOn, key, inDomain, score, drop, shortfall, baselines } = cell;
  // Twelve digits undo the rounding of the trip to percent and back.
  const tidy = (value: number): number => Number(value.toPrecision(12));
  const logged = (value: number | null): number | null => (value === null ? null : tidy(value / factor));
  const reason = cell.reason ?? (score.ci ? null : NEEDS_SEEDS);
  return {
    testedOn,
    score: logged(score.mean),
    drop: drop && tidy(drop.mean),
    key,
    inDomain,
    seeds: score.seeds,
    scoreCi: score.ci?.map(logged) ?? null,
    dropCi: drop?.ci ?? null,
    shortfall: shortfall && tidy(shortfall.difference),
    baselines: Object.fromEntries(
      Object.entries(baselines).flatMap(([name, value]) => (value === null ? [] : [[name, logged(value)]])),
    ),
    ...(reason && { reason }),
  };
}
