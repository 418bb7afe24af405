import { MIN_POINTS } from '../../stats/control';
import { ALPHA } from '../../stats/distributions';
import type { PairEstimate, Widening } from '../../stats/estimate';
import { benjaminiHochberg } from '../../stats/multiplicity';
import type { UndefinedPair } from '../../stats/pair';
import { poolPairs } from '../../stats/pooling';
import { sum } from '../../stats/vectors';
import { pairVerdict, UNRELATED_WITHIN } from '../../stats/verdict';
import { signed } from '../../text/numbers';
import { count, listOf } from '../../text/phrases';
import { hasInterval, pairId, type Fit, type PairFit } from './fit';
import type { PairResult } from './result';
import { countRows, type Terms } from './wording';

const WIDENINGS: Record<Widening, string> = {
  'second-fit': 'The interval reaches zero because the correlation fades under a stricter fit',
  'noisy-in-domain': 'The interval reaches zero because noise in the in-domain score could cause this much',
  'seeds-disagree': 'The interval reaches zero because the runs disagree',
};

export interface JudgedPairs {
  /** In the order of the keys. */
  pairs: PairResult[];
  /** By `pairId`, for the pairs that have an interval. */
  estimates: Map<string, PairEstimate>;
}

/** Pools each pair over the runs that have it, then judges the pairs together. */
export function judgePairs(keys: readonly string[], fits: readonly Fit[], terms: Terms): JudgedPairs {
  const pairs: PairResult[] = [];
  const estimates = new Map<string, PairEstimate>();
  const tested: [PairResult, PairEstimate][] = [];
  const rows = sum(fits.map(({ scores }) => scores.rows));
  keys.forEach((a, i) => {
    for (const b of keys.slice(i + 1)) {
      const id = pairId(a, b);
      const holders = fits.filter((fit) => fit.pairs.has(id));
      const found = holders.flatMap((fit) => fit.pairs.get(id) ?? []);
      const usable = found.map(({ estimate }) => estimate).filter(hasInterval);
      if (usable.length === 0) {
        if (found.length > 0) pairs.push(undefinedPair(a, b, found, rows, terms));
        continue;
      }
      const estimate = poolPairs(usable);
      const { raw, partial, ci, n, nEff, p } = estimate;
      const leftOut = rows - n;
      const pair: PairResult = { a, b, raw, partial, ci, n, leftOut, nEff, p, q: p, verdict: 'inconclusive' };
      if (estimate.fragile) pair.fragile = fragility(estimate, id, holders, fits.length > 1);
      pairs.push(pair);
      tested.push([pair, estimate]);
      estimates.set(id, estimate);
    }
  });
  benjaminiHochberg(tested.map(([, { p }]) => p)).forEach((q, index) => {
    const [pair, estimate] = tested[index];
    pair.q = q;
    pair.verdict = pairVerdict(estimate, q);
    const reason = apparentContradiction(estimate, pair, tested.length, terms);
    if (reason) pair.reason = reason;
  });
  return { pairs, estimates };
}

/** A reason wherever a reader who looks at the correlation or its interval would expect another verdict. */
function apparentContradiction(
  { p, ci, widenedBy }: PairEstimate,
  { verdict }: PairResult,
  tests: number,
  { across }: Terms,
): string | null {
  if (verdict === 'agree' || verdict === 'conflict') {
    const weak = Math.max(-ci[0], ci[1]) < UNRELATED_WITHIN;
    return weak ? `The link is real but weak: the whole interval lies within ±${UNRELATED_WITHIN}.` : null;
  }
  if (p < ALPHA) {
    return `The interval excludes zero, but among ${count(tests, 'pair')} that can happen by chance.`;
  }
  if (!widenedBy) return null;
  const allowsForTime = widenedBy === 'second-fit' && across === 'checkpoints';
  return `${WIDENINGS[widenedBy]}${allowsForTime ? ' that also takes out drift over training' : ''}.`;
}

function fragility({ fragile }: PairEstimate, id: string, holders: readonly Fit[], pooled: boolean): string {
  const partial = signed(fragile?.partial);
  if (fragile?.on !== 'point') return `With a curve of another kind the partial correlation is ${partial}.`;
  const pairIn = (fit: Fit): PairFit | undefined => fit.pairs.get(id);
  const used = holders.filter((fit) => [pairIn(fit)].some((pair) => pair && hasInterval(pair.estimate)));
  const point = pairIn(used[fragile.run])?.point;
  return pooled
    ? `Without at most one checkpoint a run, chiefly ${point} of ${used[fragile.run].name}, the partial correlation is ${partial}.`
    : `Without ${point} the partial correlation is ${partial}.`;
}

/** The longest run speaks for the group. */
function undefinedPair(a: string, b: string, found: PairFit[], rows: number, terms: Terms): PairResult {
  const longest = found.reduce((best, fit) => (fit.estimate.n > best.estimate.n ? fit : best));
  const estimate = longest.estimate as UndefinedPair;
  const alone = found.length === 1;
  const n = sum(found.map((fit) => fit.estimate.n));
  return {
    ...{ a, b, raw: alone ? estimate.raw : null, partial: alone ? estimate.partial : null, ci: null },
    ...{ n, leftOut: rows - n, nEff: null, p: null, q: null, verdict: 'undefined' },
    reason: whyUndefined(estimate, (longest.blamed ?? []).map(terms.labelOf), alone, terms),
  };
}

function whyUndefined({ reason, n }: UndefinedPair, blamed: string[], alone: boolean, terms: Terms): string {
  if (terms.inDomain === '') return 'There is no in-domain score to control for.';
  const names = listOf(blamed.sort());
  const are = blamed.length > 1 ? 'are' : 'is';
  if (reason === 'constant') return `${names} ${are} constant, so there is nothing to correlate.`;
  if (reason === 'wholly-explained') {
    return `${names} ${are} wholly explained by ${terms.inDomain}, so nothing is left to correlate.`;
  }
  const most = alone ? `only ${countRows(n, terms)}` : `at most ${countRows(n, terms)} of a run`;
  return `Too few ${terms.across}: both sets and ${terms.inDomain} are scored at ${most}, and a verdict needs ${MIN_POINTS}.`;
}
