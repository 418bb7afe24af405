import { seriesOf, valueAt } from '../../logs/seriesTable';
import { countsSeeds, type SpreadKey } from '../../reading/keys/spreads';
import { mean, sum } from '../../stats/vectors';
import type { KeyInfo, StudyRun } from '../study';

/** What a log says of a score's uncertainty, in the score's own unit. */
export interface LoggedSpread {
  kind: SpreadKey['kind'];
  value: number;
  /** How many seeds the score is the mean of, where the log says. */
  seeds: number | null;
}

function loggedAt(run: StudyRun, key: string, step: number): number {
  const series = seriesOf(run.series, key);
  return series.steps.length === 1 ? series.values[0] : (valueAt(series, step) ?? NaN);
}

/** The standard error of the mean of these scores, or NaN unless each has logged its own. */
function errorOfMean(run: StudyRun, parts: readonly KeyInfo[], step: number): number {
  const errors = parts.map(({ spread }) => (spread?.kind === 'se' ? loggedAt(run, spread.key, step) : NaN));
  // Parts that were made from the same examples may all err the same way.
  const areTied = parts.some(({ copyOf, set }) => copyOf ?? run.sets.get(set)?.madeFrom);
  return (areTied ? sum(errors) : Math.hypot(...errors)) / errors.length;
}

/** `score` is the key's value at that step as it is shown, which may be in percent where the log has a fraction. */
export function loggedSpread(run: StudyRun, info: KeyInfo, step: number, score: number): LoggedSpread | null {
  const family = info.isAveraged
    ? run.comparison.ood.find(({ key }) => key === info.key)?.members
    : undefined;
  if (!family && !info.spread) return null;
  const logged = (key: string): number => loggedAt(run, key, step);
  const size = Math.abs(mean((family ?? [info]).map(({ key }) => logged(key))));
  const factor = Math.abs(score) > 50 * size ? 100 : 1;
  const value = factor * (info.spread ? logged(info.spread.key) : errorOfMean(run, family ?? [], step));
  if (!(value >= 0)) return null;
  const name = [...run.hparams.keys(), ...run.series.keys].find(countsSeeds);
  const seeds = name === undefined ? NaN : Number(run.hparams.get(name) ?? logged(name));
  return {
    kind: info.spread?.kind ?? 'se',
    value,
    seeds: Number.isInteger(seeds) && seeds > 1 ? seeds : null,
  };
}
