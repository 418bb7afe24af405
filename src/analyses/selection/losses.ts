import { ALPHA } from '../../stats/distributions';
import { factsOf } from '../../study/facts/runFacts';
import { bestRowOn, signOf } from '../../study/scores/columns';
import { checkpointTable } from '../../study/scores/scoreTable';
import { labelsOf } from '../../study/setLabels';
import { significant } from '../../text/numbers';
import { listOf } from '../../text/phrases';
import { amountOf } from '../shared/candidates';
import { RuleTable } from '../shared/checkpointRule';
import { needExamples } from '../shared/pairing';
import { contrasterOf, sampleOf } from '../shared/samples';
import type { Keep } from './keep';

/** A set on which the checkpoint to keep is clearly behind another of its run, example by example. */
export interface Loss {
  set: string;
  /** The set's best step. */
  behind: number;
  amount: number;
  unit: 'points' | 'logged';
  p: number;
}

/** The largest first. Each set's rival is the best of many, so the level is shared among all sets and steps. */
export function lossesOf({ run, step, bestSaved }: Keep): Loss[] {
  const kept = bestSaved?.step ?? step;
  if (kept === null || !run.run.examples) return [];
  const table = checkpointTable(run);
  // A classifier's predictions are many files, which would slow every answer.
  const withExamples = new Set(run.run.examples.flatMap((each) => (each.holdsClasses ? [] : each.step)));
  const rows = [...table.steps.keys()].filter((row) => withExamples.has(table.steps[row]));
  const columns = [table.inDomain ?? [], ...table.sets.values()].flat();
  const labels = labelsOf(columns.map(({ info }) => info));
  const pairs = columns.flatMap((column, at) => {
    const scored = rows.filter((row) => Number.isFinite(column.values[row]));
    const behind = table.steps[bestRowOn(column, scored) ?? -1] ?? kept;
    if (behind === kept) return [];
    const both = new RuleTable([behind, kept].map((rule) => ({ name: '', runs: [run], rule })));
    const samples = [0, 1].flatMap((row) => sampleOf(both, [row], both.column(column.info)) ?? []);
    return samples.length < 2 ? [] : { set: labels[at], behind, column, samples };
  });
  needExamples(pairs.map(({ samples }) => samples));
  const level = ALPHA / (columns.length * Math.max(1, rows.length - 1));
  return pairs
    .flatMap(({ set, behind, column: { info, fullScale }, samples }): Loss[] => {
      const { difference, p, source } = contrasterOf(samples)(samples[0], samples[1]);
      const amount = signOf(info) * difference * (100 / (fullScale ?? 100));
      if (source !== 'examples' || p === null || p >= level || amount <= 0) return [];
      return [{ set, behind, amount, unit: fullScale ? 'points' : 'logged', p }];
    })
    .sort((a, b) => b.amount - a.amount);
}

/** To follow the advice. It speaks of the first seed that has a loss, and is empty with none. */
export function lossText(keep: readonly Keep[]): string {
  for (const each of keep) {
    const losses = lossesOf(each).map(
      ({ set, behind, amount, unit }) =>
        `${set} (${amountOf(amount, unit === 'points' ? 1 : null)} behind ${factsOf(each.run).stepName} ${significant(behind, 12)})`,
    );
    const whose = keep.length > 1 ? `that of ${each.run.run.id}` : 'it';
    if (losses.length > 0) return `But paired by example, ${whose} is clearly worse on ${listOf(losses)}.`;
  }
  return '';
}
