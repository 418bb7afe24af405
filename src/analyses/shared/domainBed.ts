import { bucketsOf } from '../../buckets';
import { mean } from '../../stats/vectors';
import { factsOf } from '../../study/facts/runFacts';
import type { SearchRun } from '../../study/facts/search';
import { bestRow, signOf } from '../../study/scores/columns';
import type { KeyInfo } from '../../study/study';
import type { RuleTable } from './checkpointRule';

/** Runs that one search chooses among. Those with the same `configuration` differ only in what they hold out. */
export type Trial = (SearchRun & { configuration: string })[];

/** These set how a domain is split, so runs that differ in one were scored on other examples. With their defaults. */
const SPLITS = { holdout_fraction: '0.2', uda_holdout_fraction: '0' };

/** The rows of DomainBed's table: the runs that one search chooses among, named by the settings in `namedBy`. */
export function algorithmsOf(
  runs: readonly SearchRun[],
  namedBy: readonly string[],
): Map<string, SearchRun[]> {
  const varied = Object.entries(SPLITS).filter(([key]) =>
    runs.some((run) => hparam(run, key) !== hparam(runs[0], key)),
  );
  return bucketsOf(runs, (run) => {
    const { hparams, settings } = run.source;
    const name = namedBy.flatMap((key) => hparams.get(key) ?? []).join(' on ') || 'DomainBed';
    const unusual = varied.flatMap(([key, usual]) => (hparam(run, key) === usual ? [] : key));
    const split = [...new Set([...settings.groupBy, ...unusual])].filter(
      (key) => hparams.has(key) && key !== 'algorithm' && key !== 'dataset',
    );
    return [name, ...split.map((key) => `${key}=${hparams.get(key)}`)].join(', ');
  });
}

function hparam({ source }: SearchRun, name: string): string {
  return String(source.hparams.get(name));
}

function hasTwins(runs: readonly SearchRun[], identity: (run: SearchRun) => string): boolean {
  return bucketsOf(runs, (run) => `${run.heldOut} ${identity(run)}`).size < runs.length;
}

/** One trial for each `trial_seed`. Runs that differ only by `seed` are trials too, or the luckiest would be picked. */
export function trialsOf(runs: readonly SearchRun[]): Trial[] {
  return [...bucketsOf(runs, (run) => hparam(run, 'trial_seed')).values()]
    .flatMap((trial) => {
      const repeats = bucketsOf(trial, ({ heldOut, settings }) => `${heldOut} ${settings}`);
      const turns = new Map<SearchRun, number>();
      for (const twins of repeats.values()) {
        const seeds = [...new Set(twins.map((run) => hparam(run, 'seed')))].sort();
        for (const run of twins) turns.set(run, seeds.indexOf(hparam(run, 'seed')));
      }
      return [...bucketsOf(trial, (run) => turns.get(run)).values()];
    })
    .map((trial) => {
      // A hand-made sweep leaves `hparams_seed` alone, and changes the hyperparameters themselves.
      const bySettings = hasTwins(trial, (run) => hparam(run, 'hparams_seed'));
      return trial.map((run) => ({
        ...run,
        configuration: bySettings ? run.settings : hparam(run, 'hparams_seed'),
      }));
    });
}

/** For each trial of a model, the table's row that is best on its training domains, of those that hold out this set alone. */
export function searchWinners(table: RuleTable, model: number, tested: KeyInfo): number[] {
  const { runs } = table.models[model];
  const rowOf = new Map(runs.map((run, at) => [run, table.modelRows[model][at]]));
  const meritOf = (row: number): number =>
    mean(table.runs[row].comparison.inDomain.map((info) => signOf(info) * table.column(info).values[row]));
  return trialsOf(runs.flatMap((run) => factsOf(run).search ?? [])).flatMap((trial) => {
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
