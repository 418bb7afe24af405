import { correlateScores, fisherZ, type Scores, Z_VARIANCE } from './correlation';
import { type Evidence, holding, infer, type PairEstimate } from './estimate';
import { findFragility } from './fragility';
import { serialInflation, spreadInflation } from './noise';
import type { PreparedSet, SetDetails, SetProblem } from './preparedSet';
import { clamp, dot } from './vectors';

export interface UndefinedPair {
  reason: SetProblem;
  side: 'a' | 'b' | 'both';
  n: number;
  raw: number | null;
  /** A few points give a correlation, though no interval. */
  partial: number | null;
}

/** The correlation of two sets that were prepared against one control. It takes O(n), or O(n log n) for tau. */
export function correlatePair(a: PreparedSet, b: PreparedSet): PairEstimate | UndefinedPair {
  const { n, options } = a.control;
  const raw = correlateIfDefined(a.rawScores, b.rawScores);
  const partial = correlateIfDefined(a.residualScores, b.residualScores);
  if (raw === null || partial === null || !a.details || !b.details) {
    return { ...blame(a.problem, b.problem), n, raw, partial };
  }

  const variance = Z_VARIANCE[options.method];
  const lost = options.method === 'kendall' ? 3 : 2;
  const errorAt = (size: number): number => Math.sqrt(variance / Math.max(size - lost, 0.5));
  const innovationPartial = correlateScores(a.details.innovationScores, b.details.innovationScores);
  const size =
    (n - Math.max(a.edf, b.edf)) /
    memory(a.details, b.details) /
    spreadInflation(a.details.noise, b.details.noise, partial);
  const [first, second] = [a.details.innovationNoise, b.details.innovationNoise];
  const testSize =
    a.details.innovationDf /
    serialInflation(first, second) /
    spreadInflation(first, second, innovationPartial);

  const testZ = fisherZ(innovationPartial);
  const evidence: Evidence = {
    z: fisherZ(partial),
    error: errorAt(size),
    testZ,
    testError: errorAt(testSize),
    leak: testZ - fisherZ(lessLeak(innovationPartial, a.details, b.details, options.method === 'kendall')),
    // Fisher's z is close to normal. Mild tails allow for its error being an estimate too.
    df: clamp(Math.round(4 * testSize), 2, 200),
  };
  const inference = infer(evidence);
  const ci = holding(inference.ci, partial);
  const fragile = findFragility(a.control, a.details, b.details, partial, errorAt(a.details.innovationDf));
  const nEff = Math.min(n, size + 1);
  return { n, raw, partial, nEff, ...inference, ci, ...(fragile && { fragile }), evidence };
}

function correlateIfDefined(a: Scores | null, b: Scores | null): number | null {
  return a && b && correlateScores(a, b);
}

function blame(a: SetProblem | null, b: SetProblem | null): Pick<UndefinedPair, 'reason' | 'side'> {
  const reason =
    (['constant', 'wholly-explained'] as const).find((each) => each === a || each === b) ?? 'too-few-points';
  return { reason, side: a === b ? 'both' : a === reason ? 'a' : 'b' };
}

/** The number of checkpoints that are worth one independent one to the plain correlation. */
function memory(a: SetDetails, b: SetDetails): number {
  const product = Math.max(0, a.phi * b.phi);
  // The fit takes out the slowest noise, which the AR(1) formula still counts: hence the cap.
  const modelled = Math.min((1 + product) / (1 - product), a.unitResiduals.length / 10);
  return Math.max(modelled, serialInflation(a.noise, b.noise));
}

/** The correlation less what a noisy in-domain score may have put there. */
function lessLeak(r: number, a: SetDetails, b: SetDetails, isTau: boolean): number {
  if (!a.leak || !b.leak) return r;
  const leak = clamp(dot(a.leak, b.leak), -1, 1);
  return r - (isTau ? (2 / Math.PI) * Math.asin(leak) : leak);
}
