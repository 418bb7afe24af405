// The partial correlation of two sets and its test. docs/methods.md has the formulas.
import { type CarryEvidence, carryEvidence, INDUCED_ERROR, poolCarry } from '../carryOver';
import { correlateScores, fisherZ, zError } from '../correlation';
import { ALPHA, chiSquareTail, criticalT, twoSidedP, holm } from '../distributions';
import { clamp, dot, weightedSquares } from '../vectors';
import { clusteredSize } from './clusters';
import { type FittedSet, type Residuals, SET_PROBLEMS, type SetProblem, type SetTest } from './fit';

/** What one run, one table or a pool of them says of a pair. Errors, `testZ` and `leak` are on Fisher's z scale. */
export interface Evidence {
  n: number;
  nEff: number;
  raw: number;
  partial: number;
  error: number;
  /** The correlation of the second fit's innovations, its error, and a whole number of degrees of freedom. */
  testZ: number;
  testError: number;
  df: number;
  /** How much of `testZ` noise in the score controlled for may account for. */
  leak: number;
  /** `partial` without the rows set aside and the spikes, and with a curve of another kind. */
  cleaned: number;
  otherCurve: number;
  carry: CarryEvidence;
}

/** A pair with no test. A few points still give a correlation. */
export interface NoEvidence {
  problem: SetProblem | 'copy' | 'no-control';
  /** The set at fault. */
  side: 'a' | 'b' | 'both';
  n: number;
  raw: number | null;
  partial: number | null;
}

/** Both sets must have been fitted against one control. */
export function correlatePair(first: FittedSet, second: FittedSet): Evidence | NoEvidence {
  const { x, clusters, families, options } = first.control;
  const n = x.length;
  const raw = first.raw && second.raw ? correlateScores(first.raw, second.raw) : null;
  const partial =
    first.residuals && second.residuals ? correlateScores(first.residuals, second.residuals) : null;
  const [a, b] = [first.test, second.test];
  if (raw === null || partial === null || typeof a === 'string' || typeof b === 'string') {
    const problem = SET_PROBLEMS.find((each) => each === a || each === b) ?? 'too-few-points';
    return { problem, side: a === b ? 'both' : a === problem ? 'a' : 'b', n, raw, partial };
  }

  const worth = (ofA: number, ofB: number): number =>
    clusters ? clusteredSize(clusters, Math.min(ofA, ofB), a.intraclass, b.intraclass) : Math.min(ofA, ofB);
  const size = worth(a.plain.df, b.plain.df) / memory(a, b, n) / spreadInflation(a.plain, b.plain, partial);
  const r = correlateScores(a.innovations.scores, b.innovations.scores);
  const testSize =
    worth(a.innovations.df, b.innovations.df) /
    serialInflation(a.innovations, b.innovations) /
    spreadInflation(a.innovations, b.innovations, r);
  const leak = leakBetween(a, b);
  return {
    n,
    nEff: Math.min(n, size + 1),
    raw,
    partial,
    error: zError(options.method, size),
    testZ: fisherZ(r),
    testError: zError(options.method, testSize),
    // Fisher's z is close to normal. Mild tails allow for its error being an estimate too.
    df: clamp(Math.round(4 * testSize), 2, 200),
    leak: fisherZ(r) - fisherZ(r - (options.method === 'kendall' ? (2 / Math.PI) * Math.asin(leak) : leak)),
    cleaned: correlateScores(a.cleaned, b.cleaned),
    otherCurve: correlateScores(a.otherCurve, b.otherCurve),
    carry: carryEvidence([a.ranks, b.ranks], worth(a.df, b.df), fisherZ(a.loading * b.loading), families),
  };
}

/** How much serial correlation raises the variance of a correlation (Bartlett 1935). */
function serialInflation(a: Residuals, b: Residuals): number {
  const shared = a.autocorrelations.reduce((total, each, lag) => total + each * b.autocorrelations[lag], 0);
  return Math.max(1, 1 + 2 * shared);
}

/**
 * How much it raises that variance when both series are noisy at the same points. A correlation of r
 * alone makes the squares of normal noise go together by 1 + 2r².
 */
function spreadInflation(a: Residuals, b: Residuals, r: number): number {
  return Math.max(1, dot(a.squares, b.squares) / a.squares.length / (1 + 2 * r * r));
}

/** The number of checkpoints that are worth one independent one to the plain correlation. */
function memory(a: SetTest, b: SetTest, n: number): number {
  const product = Math.max(0, a.phi * b.phi);
  // The fit takes out the slowest noise, which the AR(1) formula still counts: hence the cap.
  const modelled = Math.min((1 + product) / (1 - product), n / 10);
  return Math.max(modelled, serialInflation(a.plain, b.plain));
}

/** The correlation that a noisy in-domain score or general level may have given the two sets. */
function leakBetween(a: SetTest, b: SetTest): number {
  const followed = a.leak && b.leak ? clamp(dot(a.leak, b.leak), -1, 1) : 0;
  const induced = (1 + INDUCED_ERROR) * a.loading * b.loading;
  return Math.abs(induced) > Math.abs(followed) ? induced : followed;
}

/** The three readings of a pair: as reported, by the second fit, and that less the leak. */
function readingsOf({ partial, testZ, leak }: Evidence): number[] {
  return [fisherZ(partial), testZ, testZ - leak];
}

/** The t of the reading nearest zero. So a bias that any one reading escapes can't produce a verdict. */
function statisticOf(evidence: Evidence): number {
  const readings = readingsOf(evidence);
  return Math.max(0, Math.min(...readings), -Math.max(...readings)) / evidence.testError;
}

/** The multiple of the gap between two readings that kept coverage where sets share only slow noise. */
const SLOW_ALLOWANCE = 1.5;

/** The interval spans the three readings, and excludes zero exactly when p is under 0.05. */
export function testPair(evidence: Evidence): { ci: [number, number]; p: number } {
  const { partial, error, testZ, testError, df } = evidence;
  const readings = readingsOf(evidence);
  const [z] = readings;
  const p = twoSidedP(statisticOf(evidence), df);
  const margin = criticalT(df) * testError;
  // The reported correlation is less sure than its sign. Its own margin counts wherever that leaves
  // the test's answer alone: on the side away from zero, and on both if the sign is not known.
  const own = criticalT(df) * error;
  const outwards = z < 0 ? -1 : 1;
  // The fit takes out slow noise. If that is where the sets go together, even the reported value is too weak.
  const beyond = z + outwards * (own + SLOW_ALLOWANCE * Math.max(0, Math.abs(z) - Math.abs(testZ)));
  const short = p < ALPHA ? z : z - outwards * own;
  const lower = Math.tanh(Math.min(Math.min(...readings) - margin, short, beyond));
  const upper = Math.tanh(Math.max(Math.max(...readings) + margin, short, beyond));
  // Near ±1, Fisher's z was capped.
  return { ci: [Math.min(lower, partial), Math.max(upper, partial)], p };
}

export type Verdict = 'agree' | 'conflict' | 'unrelated' | 'inconclusive';

/** Two sets are unrelated when the whole interval lies this near zero. */
export const UNRELATED_WITHIN = 0.3;

/** `q` is the pair's p after Benjamini-Hochberg over the pairs of its table. */
export function verdictOf(partial: number, ci: readonly [number, number], q: number): Verdict {
  if (q < ALPHA) return partial > 0 ? 'agree' : 'conflict';
  return ci[0] > -UNRELATED_WITHIN && ci[1] < UNRELATED_WITHIN ? 'unrelated' : 'inconclusive';
}

/** A change counts when it is this large, and also more than this many standard errors. */
const MATERIAL = { change: 0.25, errors: 1.5 };

/** Which other way of working out the correlation changes it by more than chance would, if any. */
export function fragilityOf(evidence: Evidence): 'cleaned' | 'otherCurve' | undefined {
  const { partial, testError } = evidence;
  return (['cleaned', 'otherCurve'] as const).find(
    (way) =>
      Math.abs(evidence[way] - partial) >= MATERIAL.change &&
      Math.abs(fisherZ(evidence[way]) - fisherZ(partial)) > MATERIAL.errors * testError,
  );
}

/** Three seeds say little of their own scatter, so the error that like seeds would give counts as this many more. */
const BORROWED_DF = 4;

/** Pools seeds, or models, on Fisher's z scale. Each reading is pooled apart, so a bias that they share stays. */
export function poolEvidence(runs: readonly Evidence[]): Evidence {
  if (runs.length === 1) return runs[0];
  const total = (of: (run: Evidence) => number): number => runs.reduce((sum, run) => sum + of(run), 0);
  const nEff = total((run) => run.nEff);
  const precision = total((run) => 1 / run.testError ** 2);
  const bySize = (of: (run: Evidence) => number): number => total((run) => run.nEff * of(run)) / nEff;
  const byPrecision = (of: (run: Evidence) => number): number =>
    total((run) => of(run) / run.testError ** 2) / precision;
  const z = bySize((run) => fisherZ(run.partial));
  const testZ = byPrecision((run) => run.testZ);

  // The variance of each mean if the runs are alike, and the one that their scatter shows.
  const scatterDf = runs.length - 1;
  const variance = Math.max(
    bySize((run) => (run.nEff / nEff) * run.error ** 2),
    bySize((run) => (fisherZ(run.partial) - z) ** 2) / scatterDf,
  );
  const [alike, alikeDf] = [1 / precision, total((run) => run.df)];
  const seen = byPrecision((run) => (run.testZ - testZ) ** 2) / scatterDf;
  const moderated = (BORROWED_DF * alike + scatterDf * seen) / (BORROWED_DF + scatterDf);
  // Runs that each find the link differ only in how strong it is, which widens the far end alone.
  const isUnanimous = runs.every((run) => run.partial * z > 0 && statisticOf(run) > criticalT(run.df));
  const testVariance = isUnanimous ? alike : Math.max(alike, moderated);
  // Satterthwaite: the share of the variance that comes from disagreement rests on few degrees of freedom.
  const share = 1 - alike / testVariance;
  const df = 1 / (share ** 2 / (BORROWED_DF + scatterDf) + (1 - share) ** 2 / alikeDf);
  return {
    n: total((run) => run.n),
    nEff,
    raw: Math.tanh(bySize((run) => fisherZ(run.raw))),
    partial: Math.tanh(z),
    error: Math.sqrt(variance),
    testZ,
    testError: Math.sqrt(testVariance),
    df: Math.round(clamp(df, 2, alikeDf)),
    leak: byPrecision((run) => run.leak),
    cleaned: Math.tanh(bySize((run) => fisherZ(run.cleaned))),
    otherCurve: Math.tanh(bySize((run) => fisherZ(run.otherCurve))),
    carry: poolCarry(runs.map((run) => run.carry)),
  };
}

/**
 * Cochran's test that two or more groups share one correlation. They must differ by every reading: otherwise a curve
 * that fits one group badly would pass for a difference.
 */
export function testHeterogeneity(groups: readonly Evidence[]): { statistic: number; df: number; p: number } {
  const weights = groups.map(({ testError }) => 1 / testError ** 2);
  const readings = groups.map(readingsOf);
  const byReading = readings[0].map((_, reading) => readings.map((own) => own[reading]));
  const statistics = byReading.map((values) => weightedSquares(values, weights));
  const [statistic, df] = [Math.min(...statistics), groups.length - 1];
  return { statistic, df, p: chiSquareTail(statistic, df) };
}

/**
 * Each group's sign, or 0 where it is not clear. A flip needs both signs, so each test is one-sided, as in Gail and
 * Simon's test. Holm's rule keeps one of many groups from showing a sign by chance.
 */
export function clearSigns(groups: readonly Evidence[]): number[] {
  const ps = holm(groups.map((group) => twoSidedP(statisticOf(group), group.df) / 2));
  return groups.map(({ partial }, at) => (ps[at] < ALPHA ? Math.sign(partial) : 0));
}
