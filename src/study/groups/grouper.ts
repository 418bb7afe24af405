import { bucketsOf } from '../buckets';
import type { Group, StudyRun } from '../study';
import { nameGroups, sharedName, type Pool } from './groupNames';
import { hparamNamed } from './hparamNames';
import { seedFactsOf, splitBySeed } from './seeds';

/** Pools runs into groups. A group whose runs and name have not changed stays the same object. */
export class Grouper {
  /** By their first run. */
  private readonly pools = new WeakMap<StudyRun, Pool>();
  private readonly groups = new WeakMap<Pool, Group>();

  group(runs: readonly StudyRun[]): Group[] {
    const labels = new Map<StudyRun, string>();
    const buckets = bucketsOf(runs, (run): string | StudyRun => {
      if (run.settings.perRun) return run;
      const label = labelOf(run);
      if (label !== null) labels.set(run, label);
      return label ?? (seedFactsOf(run).configuration || run);
    });
    const pools = [...buckets.values()]
      .flatMap((alike) => (alike.length === 1 || labels.has(alike[0]) ? [alike] : splitBySeed(alike)))
      .map((members) => this.poolOf(members, labels.get(members[0])));
    const names = nameGroups(pools);
    return pools.map((pool, index) => {
      let group = this.groups.get(pool);
      if (group?.name !== names[index]) {
        this.groups.set(pool, (group = { name: names[index], runs: pool.runs, hparams: pool.hparams }));
      }
      return group;
    });
  }

  private poolOf(runs: readonly StudyRun[], label: string | undefined): Pool {
    const [first] = runs;
    const last = this.pools.get(first);
    if (last?.runs.length === runs.length && runs.every((run, index) => run === last.runs[index]))
      return last;
    const shared = (): Pool['hparams'] =>
      new Map(
        [...first.hparams].filter(([name, value]) =>
          runs.every(({ hparams }) => hparams.get(name) === value),
        ),
      );
    const pool = {
      runs,
      label,
      ownName: sharedName(runs),
      hparams: runs.length === 1 ? first.hparams : shared(),
    };
    this.pools.set(first, pool);
    return pool;
  }
}

/** Null for a run that has none of the hyperparameters: lacking them is no reason to be pooled. */
function labelOf(run: StudyRun): string | null {
  const values = run.settings.groupBy.flatMap((name) => {
    const value = hparamNamed(run, name);
    return value === undefined ? [] : [`${name}=${value}`];
  });
  return values.length > 0 ? values.join(', ') : null;
}
