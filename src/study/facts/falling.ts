import { fallOf, FEWEST_FOR_A_FALL } from '../../stats/jitter';
import { asAccuracy, oriented, rowsWith, signOf, type ScoreColumn } from '../scores/columns';
import { checkpointTable } from '../scores/scoreTable';
import type { StudyRun } from '../study';
import type { RunFacts } from './runFacts';
import { chanceCeiling, majorityOf } from './untrained';

/** A set on which a run has got worse. Scores are on their logged scale. */
export interface FallingSet {
  column: ScoreColumn;
  peakStep: number;
  /** The means of `window` checkpoints, around the peak and at the end. */
  peak: number;
  latest: number;
  window: number;
  /** Above zero, in whichever direction is worse. */
  fall: number;
}

/** A smaller fall is not worth a warning: two points of a rate, or this share of any other score. */
const LEAST = { ofARate: 0.02, ofItself: 0.05 };

/** `rows` are those of the column once the run has learned something: an untrained model's luck is no peak. */
function fallIn(run: StudyRun, column: ScoreColumn, rows: number[]): FallingSet | null {
  const found = fallOf(oriented(column, rows));
  if (!found?.isClear) return null;
  const { peakAt, peak, latest, window } = found;
  const least = column.fullScale ? LEAST.ofARate * column.fullScale : LEAST.ofItself * Math.abs(peak);
  if (peak - latest < least) return null;
  const sign = signOf(column.info);
  // A peak that guessing would reach is no reason to keep its checkpoint.
  const ceiling = majorityOf(run, column.info) ?? chanceCeiling(run, column.info);
  if (ceiling !== null && asAccuracy(column, sign * peak) <= ceiling) return null;
  const peakStep = checkpointTable(run).steps[rows[peakAt]];
  return { column, peakStep, peak: sign * peak, latest: sign * latest, window, fall: peak - latest };
}

/** Where a run has got worse. */
export interface Falls {
  /** The OOD sets that have fallen from their peak while the in-domain score has not, the furthest first. */
  sets: readonly FallingSet[];
  inDomain: FallingSet | null;
  /** Whether some OOD set was scored often enough for a fall to show. */
  canShow: boolean;
}

const NO_FALLS: Falls = { sets: [], inDomain: null, canShow: false };

export function findFalls(run: StudyRun, facts: RunFacts): Falls {
  if (run.checkpoints < FEWEST_FOR_A_FALL) return NO_FALLS;
  const table = checkpointTable(run);
  const first = facts.untrainedCheckpoints;
  const trained = (column: ScoreColumn): number[] => rowsWith(column).filter((row) => row >= first);
  const inDomain = table.inDomain && fallIn(run, table.inDomain, trained(table.inDomain));
  const ood = [...table.sets.values()].map((column) => ({ column, rows: trained(column) }));
  const falls = inDomain ? [] : ood.flatMap(({ column, rows }) => fallIn(run, column, rows) ?? []);
  const share = ({ fall, peak, column }: FallingSet): number => fall / (column.fullScale ?? Math.abs(peak));
  return {
    sets: falls.length > 0 && facts.divergence ? [] : falls.sort((a, b) => share(b) - share(a)),
    inDomain,
    canShow: ood.some(({ rows }) => rows.length >= FEWEST_FOR_A_FALL),
  };
}
