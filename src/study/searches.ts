/** Partitions a DomainBed sweep into its algorithms, and each of those into its trials. */

import { bucketsOf, splitBy } from '../buckets';
import { factsOf } from './facts/runFacts';
import type { SearchRun } from './facts/search';
import { groupOf } from './groups';
import type { Group, StudyRun } from './study';

/** Runs that one search chooses among. Those with the same `configuration` differ only in what they hold out. */
export type Trial = (SearchRun & { configuration: string })[];

/** These set how a domain is split, so runs that differ in one were scored on other examples. With their defaults. */
const SPLITS = { holdout_fraction: '0.2', uda_holdout_fraction: '0' };

/** The rows of DomainBed's table: the runs that one search chooses among, named by the settings in `namedBy`. */
export function algorithmsOf(all: readonly StudyRun[], namedBy: readonly string[]): Group[] {
  const runs = all.filter((run) => factsOf(run).search);
  const varied = Object.entries(SPLITS).filter(([key]) =>
    runs.some((run) => hparam(run, key) !== hparam(runs[0], key)),
  );
  const nameOf = (run: StudyRun): string => {
    const { hparams, settings } = run;
    const name = namedBy.flatMap((key) => hparams.get(key) ?? []).join(' on ') || 'DomainBed';
    const unusual = varied.flatMap(([key, usual]) => (hparam(run, key) === usual ? [] : key));
    const split = [...new Set([...settings.groupBy, ...unusual])].filter(
      (key) => hparams.has(key) && key !== 'algorithm' && key !== 'dataset',
    );
    return [name, ...split.map((key) => `${key}=${hparams.get(key)}`)].join(', ');
  };
  return [...bucketsOf(runs, nameOf)].map(([name, some]) => groupOf(some, name));
}

const hparam = ({ hparams }: StudyRun, name: string): string => String(hparams.get(name));

/** One trial for each `trial_seed`. Runs that differ only by `seed` are trials too, or the luckiest would be picked. */
export function trialsOf(runs: readonly StudyRun[]): Trial[] {
  return splitBy([searchRunsIn(runs)], (run) => hparam(run.source, 'trial_seed'))
    .flatMap((trial) => {
      const turns = new Map<SearchRun, number>();
      for (const twins of splitBy([trial], ({ heldOut, settings }) => `${heldOut} ${settings}`)) {
        const seeds = [...new Set(twins.map((run) => hparam(run.source, 'seed')))].sort();
        for (const run of twins) turns.set(run, seeds.indexOf(hparam(run.source, 'seed')));
      }
      return splitBy([trial], (run) => turns.get(run));
    })
    .map((trial) => {
      // A hand-made sweep leaves `hparams_seed` alone, and changes the hyperparameters themselves.
      const drawOf = (run: SearchRun): string => hparam(run.source, 'hparams_seed');
      const bySettings = bucketsOf(trial, (run) => `${run.heldOut} ${drawOf(run)}`).size < trial.length;
      return trial.map((run) => ({ ...run, configuration: bySettings ? run.settings : drawOf(run) }));
    });
}

export const searchRunsIn = (runs: readonly StudyRun[]): SearchRun[] =>
  runs.flatMap((run) => factsOf(run).search ?? []);
