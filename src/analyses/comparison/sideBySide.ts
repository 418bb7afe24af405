import { ALPHA } from '../../stats/distributions';
import { testHeterogeneity } from '../../stats/heterogeneity';
import { benjaminiHochberg } from '../../stats/multiplicity';
import type { CohortAnalysis } from '../agreement/analyseCohort';
import { pairId } from '../agreement/fit';
import type { Verdict } from '../agreement/result';
import type { ComparisonCell, PairComparison } from './result';

/** A run's checkpoints and a sweep's models answer different questions, so only the commoner kind is kept. */
export function comparable(analyses: readonly CohortAnalysis[]): CohortAnalysis[] {
  const judged = analyses.filter(({ estimates }) => estimates.size > 0);
  const runs = judged.filter(({ cohort }) => cohort.across === 'checkpoints');
  return runs.length >= 2 || runs.length === judged.length
    ? runs
    : judged.filter((each) => !runs.includes(each));
}

/** The levels that share a pair with another level. */
export function overlapping<Item extends { analysis: CohortAnalysis }>(levels: readonly Item[]): Item[] {
  const holders = new Map<string, number>();
  for (const { analysis } of levels) {
    for (const id of analysis.estimates.keys()) holders.set(id, (holders.get(id) ?? 0) + 1);
  }
  return levels.filter(({ analysis }) => [...analysis.estimates.keys()].some((id) => holders.get(id) !== 1));
}

/** Every pair that two or more levels have: sign flips first, then by the evidence of a difference. */
export function sideBySide(levels: readonly CohortAnalysis[]): PairComparison[] {
  const rows = new Map<string, PairComparison>();
  levels.forEach(({ result, terms }, level) => {
    for (const { a, b, partial, ci, verdict, reason } of result.pairs) {
      const id = pairId(a, b);
      let row = rows.get(id);
      if (!row) {
        const cells = new Array<ComparisonCell | null>(levels.length).fill(null);
        const labels = { labelA: terms.labelOf(a), labelB: terms.labelOf(b) };
        rows.set(id, (row = { a, b, ...labels, cells, heterogeneity: null, differs: false, signFlip: null }));
      }
      row.cells[level] = { partial, ci, verdict, ...(reason && { reason }) };
    }
  });
  const tested = [...rows].flatMap(([id, row]) => {
    const test = testHeterogeneity(levels.flatMap(({ estimates }) => estimates.get(id) ?? []));
    return 'reason' in test ? [] : { id, row, test };
  });
  const qs = benjaminiHochberg(tested.map(({ test }) => test.p));
  tested.forEach(({ row, test }, index) => {
    row.heterogeneity = { statistic: test.q, df: test.df, p: test.p, q: qs[index] };
    row.differs = qs[index] < ALPHA;
    const [agree, conflict] = (['agree', 'conflict'] satisfies Verdict[]).map((verdict) =>
      levels.filter((_, level) => row.cells[level]?.verdict === verdict).map(({ result }) => result.name),
    );
    // Among many levels one verdict of each sign can turn up by chance, so the test must bear the flip out.
    if (row.differs && agree.length > 0 && conflict.length > 0) row.signFlip = { agree, conflict };
  });
  return tested
    .sort(
      (x, y) =>
        Number(y.row.signFlip !== null) - Number(x.row.signFlip !== null) ||
        x.test.p - y.test.p ||
        y.test.q - x.test.q ||
        (x.id < y.id ? -1 : 1),
    )
    .map(({ row }) => row);
}
