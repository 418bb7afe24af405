import { tTest } from '../../stats/distributions';
import {
  binomialVariance,
  LARGE_DF,
  lenderOf,
  moderatedVariance,
  summarise,
  sumOfVariances,
  type MeanDifference,
  type Summary,
  type Variance,
} from '../../stats/meanDifference';
import type { ExampleSet } from '../../study/examples';
import type { ScoreColumn } from '../../study/scores/columns';
import { loggedSpread } from '../../study/scores/spreads';
import type { StudyRun } from '../../study/study';
import type { RuleTable } from './checkpointRule';
import { pairOn, sourcesOf, type Pairing } from './pairing';

/** One model's scores on one set, with all that is known of their noise. */
export interface Sample extends Summary {
  /** A score for each of the runs. */
  values: readonly number[];
  runs: readonly StudyRun[];
  /** Null for a figure over several sets. */
  column: ScoreColumn | null;
  /** For each run, the files of examples behind its score, which may be unread. */
  sources?: readonly ExampleSet[][];
  /** For a figure over several sets, the samples that it is the mean of. */
  parts?: readonly Sample[];
  /** For a model with one score: the variance of that score, and where it comes from. */
  noise?: Variance & { source: Exclude<IntervalSource, 'seeds' | 'examples' | 'none'> };
}

/** Where an interval comes from, and so what it covers. */
export type IntervalSource = 'seeds' | 'spread' | 'examples' | 'standard-error' | 'set-size' | 'none';

export const COVERAGE: Record<IntervalSource, string> = {
  seeds: 'Intervals come from the seeds, and cover another training run on these same test sets.',
  spread:
    "Intervals come from the logged spreads. The number of seeds isn't logged, so each spread is taken as a standard error, which errs on the wide side.",
  examples:
    'Intervals are paired by example, and cover another sample of questions; with seeds, another training run too. With one seed they can show that a checkpoint is better, never that a method is.',
  'standard-error':
    'Intervals come from the logged standard errors. They cover another sample of questions for these checkpoints, not another training run.',
  'set-size':
    "Intervals come from the sets' sizes. They cover another sample of questions for these checkpoints, not another training run.",
  none: 'With one run a model and no known set size there is no interval, so a difference may be chance.',
};

/** One mean less another, on the logged scale. */
export interface Contrast extends MeanDifference {
  source: IntervalSource;
  /** The standard error and its degrees of freedom. */
  error: Variance | null;
  /** How the two sides' examples pair up, or why they don't. */
  pairing?: Pairing | string;
}

/** A spread with no count of seeds is trusted as far as three seeds would be. */
const UNKNOWN_DF = 2;

export function sampleOf(table: RuleTable, rows: readonly number[], column: ScoreColumn): Sample | null {
  const scored = rows.filter((row) => Number.isFinite(column.values[row]));
  if (scored.length === 0) return null;
  const values = scored.map((row) => column.values[row]);
  const runs = scored.map((row) => table.runs[row]);
  const { n, mean, sd } = summarise(values);
  const sample: Sample = { n, mean, sd, values, runs, column };
  if (runs.some(({ log }) => log.examples))
    sample.sources = scored.map((row) => sourcesOf(table.runs[row], column.info, table.stepOf(row)));
  if (sd) return sample;

  const spread = n === 1 ? loggedSpread(runs[0], column.info, table.stepOf(scored[0]), mean) : null;
  const { kind, value = 0, seeds } = spread ?? {};
  const [size, { fullScale, info }] = [runs[0].sets.get(column.info.set)?.size, column];
  if (seeds) return { ...sample, n: seeds, sd: kind === 'sd' ? value : value * Math.sqrt(seeds) };
  if (kind === 'sd')
    return { ...sample, sd: value, noise: { variance: value ** 2, df: UNKNOWN_DF, source: 'spread' } };
  if (value) sample.noise = { variance: value ** 2, df: LARGE_DF, source: 'standard-error' };
  else if (size && fullScale && info.isShare) {
    const variance = binomialVariance(mean / fullScale, size) * fullScale ** 2;
    sample.noise = { variance, df: LARGE_DF, source: 'set-size' };
  }
  return sample;
}

/** Compares any two of one set's samples, each time borrowing the seed variance of the rest. */
export function contrasterOf(samples: readonly Sample[]): (a: Sample, b: Sample) => Contrast {
  const lend = lenderOf(samples.filter(({ n }) => n > 1));
  return (a, b) => {
    const pairing = pairOn(a, b);
    const paired = typeof pairing === 'object' ? pairing : null;
    const difference = paired?.difference ?? a.mean - b.mean;
    const { source, error } = errorOf(a, b, lend(a, b), paired);
    const { ci, p } = error ? tTest(difference, Math.sqrt(error.variance), error.df) : { ci: null, p: null };
    return { difference, ci, p, source, error, pairing };
  };
}

/** The design of the data decides, never the width of the interval. */
function errorOf(
  a: Sample,
  b: Sample,
  lent: Variance,
  paired: Variance | null,
): Pick<Contrast, 'source' | 'error'> {
  if (!paired && (a.noise?.source === 'spread' || b.noise?.source === 'spread')) {
    // A score with no spread beside one that has one is taken to scatter as much.
    const spreads = [a, b].flatMap(({ noise }) => (noise?.source === 'spread' ? noise : []));
    const error = sumOfVariances([spreads[0], spreads[1] ?? spreads[0]]);
    if (error.variance > 0) return { source: 'spread', error };
  }
  const areSameRuns = a.runs.length === b.runs.length && a.runs.every((run, at) => run === b.runs[at]);
  const ofSeeds = areSameRuns
    ? (withinRuns(a, b) ?? moderatedVariance(a, b, { variance: 0, df: 0 }))
    : moderatedVariance(a, b, lent);
  if (paired) return { source: 'examples', error: ofSeeds ? sumOfVariances([ofSeeds, paired]) : paired };
  if (ofSeeds) return { source: 'seeds', error: ofSeeds };
  const error = a.noise && b.noise && sumOfVariances([a.noise, b.noise]);
  return a.noise && error?.variance ? { source: a.noise.source, error } : { source: 'none', error: null };
}

/** Two checkpoints of the same seeds are paired by run. Seeds that happen to move alike show no scatter to go by. */
function withinRuns(a: Sample, b: Sample): Variance | null {
  const gaps = a.values.map((value, at) => value - b.values[at]);
  const { n, sd } = summarise(gaps, Math.abs(a.mean) + Math.abs(b.mean));
  return sd ? { variance: sd ** 2 / n, df: n - 1 } : null;
}
