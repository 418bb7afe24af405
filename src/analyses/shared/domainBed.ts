import { mean } from '../../stats/vectors';
import { bestRow, signOf } from '../../study/scores/columns';
import { trialsOf } from '../../study/searches';
import type { KeyInfo } from '../../study/study';
import type { RuleTable } from './checkpointRule';

/** For each trial of a model, the table's row that is best on its training domains, of those that hold out this set alone. */
export function searchWinners(table: RuleTable, model: number, tested: KeyInfo): number[] {
  const { runs } = table.models[model];
  const rowOf = new Map(runs.map((run, at) => [run, table.modelRows[model][at]]));
  const meritOf = (row: number): number =>
    mean(table.runs[row].comparison.inDomain.map((info) => signOf(info) * table.column(info).values[row]));
  return trialsOf(runs).flatMap((trial) => {
    const offers = trial
      .filter(
        ({ heldOut, source }) =>
          heldOut.length === 1 && source.comparison.ood.some(({ key }) => key === tested.key),
      )
      .flatMap(({ source }) => rowOf.get(source) ?? [])
      .filter((row) => Number.isFinite(table.column(tested).values[row]));
    return bestRow(offers, meritOf) ?? [];
  });
}
