import { mean, varianceOfMean } from '../../stats/vectors';
import type { KeyInfo } from '../../study/study';
import { fullScaleOf, runsInFractions } from '../scales';
import { signOf, type Column } from '../scores';
import { inDomainLabelOf, keysOf, labelsOf } from '../setLabels';
import { bestRowOn, type Candidates } from './candidates';
import type { PickCell, SelectionSet } from './result';

/** One set in one run. */
interface Track {
  column: Column;
  /** 100 where this run logs fractions and the others percentages. */
  factor: number;
  best: number;
}

/** The sets of some runs, ready to price any pick. */
interface Ledger {
  sets: SelectionSet[];
  /** For each set, a track for each run that has it. */
  tracks: Map<Candidates, Track>[];
}

export function ledgerOf(runs: readonly Candidates[]): Ledger {
  const sources = runs.map(({ source }) => source);
  const ledger: Ledger = { sets: [], tracks: [] };
  const add = (info: KeyInfo, label: string, role: SelectionSet['role']): void => {
    const inFractions = runsInFractions(sources, info);
    const tracks = new Map<Candidates, Track>();
    const scales: (number | null)[] = [];
    for (const run of runs) {
      const column =
        role === 'ood' ? [...run.ood, ...run.sparse].find((set) => set.info.key === info.key) : run.inDomain;
      if (!column) continue;
      const factor = inFractions.has(run.source) ? 100 : 1;
      const isSparse = run.sparse.includes(column);
      tracks.set(run, {
        column,
        factor,
        best: isSparse ? NaN : column.values[bestRowOn(column, run.rows) ?? -1],
      });
      scales.push(fullScaleOf(info, column.values));
    }
    const toPoints = scales.includes(null) ? null : scales.includes(100) ? 1 : 100;
    ledger.sets.push({ key: info.key, label, role, toPoints });
    ledger.tracks.push(tracks);
  };
  const [inDomain] = keysOf(sources, 'inDomain');
  if (inDomain) add(inDomain, inDomainLabelOf(sources), 'in-domain');
  const ood = keysOf(sources, 'ood');
  labelsOf(ood).forEach((label, index) => add(ood[index], label, 'ood'));
  return ledger;
}

/** What the picked rows, one a run, score on each set of the ledger. */
export function cellsOf({ tracks }: Ledger, picks: ReadonlyMap<Candidates, number>): PickCell[] {
  return tracks.map((byRun) => {
    const scores: number[] = [];
    const regrets: number[] = [];
    for (const [run, row] of picks) {
      const track = byRun.get(run);
      const score = track?.column.values[row] ?? NaN;
      if (!track || !Number.isFinite(score)) continue;
      scores.push(track.factor * score);
      // A checkpoint that the trainer kept may lie outside the candidates, and beat them all.
      if (Number.isFinite(track.best))
        regrets.push(track.factor * Math.max(0, signOf(track.column.info) * (track.best - score)));
    }
    const [score, regret] = [overSeeds(scores), overSeeds(regrets)];
    return { ...score, regret: regret.mean, regretSe: regret.se, seeds: scores.length };
  });
}

function overSeeds(values: readonly number[]): { mean: number | null; se: number | null } {
  const n = values.length;
  return {
    mean: n > 0 ? mean(values) : null,
    se: n > 1 ? Math.sqrt(varianceOfMean(values)) : null,
  };
}

/** The row that a rule picks in each run where it picks one. */
export function picksOf(
  runs: readonly Candidates[],
  pick: (run: Candidates) => number | undefined,
): Map<Candidates, number> {
  const picks = new Map<Candidates, number>();
  for (const run of runs) {
    const row = pick(run);
    if (row !== undefined) picks.set(run, row);
  }
  return picks;
}
