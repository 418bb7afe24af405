import { meanOrNull, varianceOfMean } from '../../stats/vectors';
import { memo } from '../../memo';
import { factsOf } from '../../study/facts/runFacts';
import { bestRowOn, rowsWith, signOf, type ScoreColumn } from '../../study/scores/columns';
import { copiedSets } from '../../study/scores/copies';
import { checkpointTable, checkpointTables, type CheckpointTable } from '../../study/scores/scoreTable';
import { inDomainLabelOf, keysOf, labelsOf } from '../../study/setLabels';
import { testedIn, type KeyInfo, type StudyRun } from '../../study/study';
import { fixed, significant } from '../../text/numbers';
import { pointsIn } from './axes';

/** The checkpoints of a run that a selection rule may pick. */
export interface Candidates {
  run: StudyRun;
  table: CheckpointTable;
  /** Those at which the in-domain set and all of `ood` were scored, once it had learned and before it diverged. */
  rows: number[];
  inDomain: ScoreColumn | null;
  /** The sets that were scored often enough to choose by. */
  ood: ScoreColumn[];
  /** Those that one mean can hold: the rates, or else all if they are of one direction, and no copy. */
  pooled: ScoreColumn[];
}

/** No checkpoint is best on a score that could run either way. */
export function lacksDirection({ comparison }: StudyRun): boolean {
  return testedIn(comparison).some(({ isUndirected }) => isUndirected);
}

/** Null when there is nothing to choose between. */
export const candidatesOf = memo((run: StudyRun): Candidates | null => {
  if (run.checkpoints < 2 || lacksDirection(run)) return null;
  const table = checkpointTable(run);

  const inDomain = table.inDomain && rowsWith(table.inDomain).length > 1 ? table.inDomain : null;
  const coverage = new Map([...table.sets.values()].map((column) => [column, rowsWith(column).length]));
  let scored = inDomain && rowsWith(inDomain);
  const usable = new Set<ScoreColumn>();
  for (const [column] of [...coverage].sort(([, a], [, b]) => b - a)) {
    const shared = scored?.filter((row) => Number.isFinite(column.values[row])) ?? rowsWith(column);
    // The first OOD set may thin out the rows as it likes; a later one must not cost the others half of theirs.
    if (shared.length < 2 || (scored && usable.size > 0 && 2 * shared.length < scored.length)) continue;
    usable.add(column);
    scored = shared;
  }
  const { untrainedCheckpoints, divergence } = factsOf(run);
  const end = divergence?.step ?? Infinity;
  const rows = scored?.filter((row) => row >= untrainedCheckpoints && table.steps[row] < end) ?? [];
  if (rows.length === 0) return null;

  const ood = [...table.sets.values()].filter((column) => usable.has(column));
  const copies = copiedSets(table);
  const distinct = ood.filter(({ info }) => !copies.has(info.key));
  const rates = distinct.filter(({ fullScale }) => fullScale);
  const areAlike = new Set(distinct.map(({ info }) => info.direction)).size === 1;
  return { run, table, rows, inDomain, ood, pooled: rates.length > 0 || !areAlike ? rates : distinct };
});

/** A test set in some runs, with all of them in one unit. */
export interface TestSet {
  info: KeyInfo;
  label: string;
  /** What turns a logged difference into percentage points. Null for a metric that is no rate. */
  toPoints: number | null;
  /** By run: its scores, and the best of them among its candidates. That is NaN where it is scored too seldom. */
  curves: ({ values: Float64Array; best: number } | undefined)[];
}

/** The in-domain set comes first. */
export function testSetsOf(candidates: readonly Candidates[]): TestSet[] {
  const runs = candidates.map(({ run }) => run);
  const tables = checkpointTables(runs);
  const setOf = (info: KeyInfo, label: string): TestSet => {
    const isOod = info.role === 'ood';
    const columns = tables.map((table, at) =>
      isOod ? table.sets.get(info.key) : candidates[at].inDomain && table.inDomain,
    );
    const curves = columns.map((column, at) => {
      if (!column) return undefined;
      const { ood, rows } = candidates[at];
      const isSparse = isOod && !ood.some((each) => each.info.key === info.key);
      return { values: column.values, best: isSparse ? NaN : column.values[bestRowOn(column, rows) ?? -1] };
    });
    return { info, label, toPoints: pointsIn(columns.find(Boolean) || null), curves };
  };
  const [inDomain] = keysOf(runs, 'inDomain');
  const ood = keysOf(runs, 'ood');
  return [
    ...(inDomain ? [setOf(inDomain, inDomainLabelOf(runs))] : []),
    ...labelsOf(ood).map((label, at) => setOf(ood[at], label)),
  ];
}

/** What some picks score on one set: means and standard errors over the runs, on the logged scale. */
export interface PickScore {
  mean: number | null;
  se: number | null;
  /** How far a pick falls short of its run's best checkpoint on this set. */
  regret: number | null;
  regretSe: number | null;
  seeds: number;
}

/** `picks` has a row for each run, or none where the rule does not apply. */
export function scorePicks({ info, curves }: TestSet, picks: readonly (number | undefined)[]): PickScore {
  const picked = picks.map((row, at) => curves[at]?.values[row ?? -1] ?? NaN);
  // A checkpoint that the trainer kept may lie outside the candidates, and beat them all.
  const shortfalls = picked.map((score, at) =>
    Math.max(0, signOf(info) * ((curves[at]?.best ?? NaN) - score)),
  );
  const [scores, regrets] = [picked, shortfalls].map((values) => values.filter(Number.isFinite));

  const errorOf = (values: number[]): number | null =>
    values.length > 1 ? Math.sqrt(varianceOfMean(values)) : null;
  return {
    mean: meanOrNull(scores),
    se: errorOf(scores),
    regret: meanOrNull(regrets),
    regretSe: errorOf(regrets),
    seeds: scores.length,
  };
}

/** A difference on a set: "2.3 points", or as logged for a metric that is no rate. */
export function amountOf(difference: number, toPoints: number | null): string {
  if (toPoints === null) return significant(difference, 3);
  const points = difference * toPoints;
  return `${fixed(points, points !== 0 && Math.abs(points) < 0.1 ? 2 : 1)} points`;
}

/** What keeping the checkpoint that is best on any logged key costs on each other set, the costliest first. */
export function costOfPicking(
  runs: readonly StudyRun[],
  key: string,
): { runs: number; costs: { key: string; label: string; regret: number; text: string }[] } | null {
  const picks = runs.flatMap((run) => {
    const [candidates, info] = [candidatesOf(run), run.keys.find((each) => each.key === key)];
    if (!candidates || !info) return [];
    const column = candidates.table.column(info);
    const scored = candidates.rows.filter((row) => Number.isFinite(column.values[row]));
    return scored.length < 2 ? [] : { candidates, row: bestRowOn(column, scored) };
  });
  if (picks.length === 0) return null;
  const rows = picks.map(({ row }) => row);
  const costs = testSetsOf(picks.map(({ candidates }) => candidates)).flatMap((set) => {
    const { info, label, toPoints } = set;
    const { regret } = scorePicks(set, rows);
    if (regret === null || info.key === key) return [];
    return { key: info.key, label, regret, text: amountOf(regret, toPoints), size: regret * (toPoints ?? 1) };
  });
  return { runs: picks.length, costs: costs.sort((a, b) => b.size - a.size) };
}
