import { ALPHA } from '../../stats/distributions';
import { EvidenceByGroup } from '../../stats/heterogeneity';
import { benjaminiHochberg } from '../../stats/multiplicity';
import type { CohortAnalysis } from '../agreement/analyseCohort';
import { pairId } from '../agreement/fit';
import type { Verdict } from '../agreement/result';
import type { ComparisonCell, PairComparison } from './result';

/** A run's checkpoints and a sweep's models answer different questions, so only the commoner kind is kept. */
export function comparable(analyses: readonly CohortAnalysis[]): CohortAnalysis[] {
  const usable = analyses.filter(({ estimates }) => estimates.size > 0);
  const runs = usable.filter(({ cohort }) => cohort.across === 'checkpoints');
  return runs.length >= 2 || runs.length === usable.length
    ? runs
    : usable.filter((each) => !runs.includes(each));
}

/** The levels that share a pair with another level. */
export function overlapping<Item extends { analysis: CohortAnalysis }>(levels: readonly Item[]): Item[] {
  const holders = new Map<string, number>();
  for (const { analysis } of levels) {
    for (const id of analysis.estimates.keys()) holders.set(id, (holders.get(id) ?? 0) + 1);
  }
  return levels.filter(({ analysis }) => [...analysis.estimates.keys()].some((id) => holders.get(id) !== 1));
}

interface Row extends Pick<PairComparison, 'a' | 'b' | 'labelA' | 'labelB' | 'cells'> {
  evidence: EvidenceByGroup;
}

/** Pairs by levels. One that is kept between appends refills only the levels that changed. */
export class PairGrid {
  private levels: readonly CohortAnalysis[] = [];
  private readonly rows = new Map<string, Row>();

  /** Every pair that two or more levels have: sign flips first, then by the evidence of a difference. */
  compare(levels: readonly CohortAnalysis[]): PairComparison[] {
    const before = this.levels;
    const keepsRows =
      before.length === levels.length && levels.every((level, at) => hasSamePairs(level, before[at]));
    if (!keepsRows) this.rows.clear();
    this.levels = levels;
    levels.forEach((level, at) => {
      if (!keepsRows || level !== before[at]) this.fill(level, at);
    });
    return judged(this.rows, levels);
  }

  private fill({ result, terms, estimates }: CohortAnalysis, level: number): void {
    for (const { a, b, partial, ci, verdict, reason } of result.pairs) {
      const id = pairId(a, b);
      let row = this.rows.get(id);
      if (!row) {
        const cells = new Array<ComparisonCell | null>(this.levels.length).fill(null);
        const labels = { labelA: terms.labelOf(a), labelB: terms.labelOf(b) };
        this.rows.set(id, (row = { a, b, ...labels, cells, evidence: new EvidenceByGroup(cells.length) }));
      }
      row.cells[level] = { partial, ci, verdict, ...(reason && { reason }) };
      row.evidence.set(level, estimates.get(id)?.evidence);
    }
  }
}

function hasSamePairs(first: CohortAnalysis, second: CohortAnalysis): boolean {
  const outline = ({ result, terms }: CohortAnalysis): string =>
    JSON.stringify(result.pairs.map(({ a, b }) => [a, b, terms.labelOf(a), terms.labelOf(b)]));
  return first === second || outline(first) === outline(second);
}

function judged(rows: ReadonlyMap<string, Row>, levels: readonly CohortAnalysis[]): PairComparison[] {
  const tested = [...rows].flatMap(([id, { cells, evidence, ...names }]) => {
    const test = evidence.test();
    const row: PairComparison = {
      ...names,
      cells: [...cells],
      heterogeneity: null,
      differs: false,
      signFlip: null,
    };
    return 'reason' in test ? [] : { id, row, test };
  });
  const qs = benjaminiHochberg(tested.map(({ test }) => test.p));
  tested.forEach(({ row, test }, index) => {
    row.heterogeneity = { statistic: test.q, df: test.df, p: test.p, q: qs[index] };
    row.differs = qs[index] < ALPHA;
    // Among many levels one verdict of each sign can turn up by chance, so the test must bear the flip out.
    if (!row.differs) return;
    const [agree, conflict] = (['agree', 'conflict'] satisfies Verdict[]).map((verdict) =>
      levels.filter((_, level) => row.cells[level]?.verdict === verdict).map(({ result }) => result.name),
    );
    if (agree.length > 0 && conflict.length > 0) row.signFlip = { agree, conflict };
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
