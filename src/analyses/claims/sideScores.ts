import type { KeyInfo, StudyRun } from '../../study/study';
import { runsInFractions } from '../scales';
import { checkpointScores, modelScores, rowsWith, type Column, type Scores } from '../scores';

/** Who is compared. `others` is null when the sides are compared along their checkpoints. */
export interface Lineup {
  better: readonly StudyRun[];
  than: readonly StudyRun[];
  others: readonly StudyRun[] | null;
}

/** One run's checkpoints, or one side's models, on the logged scale. */
export interface Trace {
  inDomain: number[];
  ood: number[];
  labelAt(index: number): string;
}

export type Traces = Record<keyof Lineup, Trace[]>;

/** Aligns the runs once, and returns a way to read any of these sets from them. */
export function traceReader(lineup: Lineup, sets: readonly KeyInfo[]): (set: KeyInfo) => Traces {
  const withSets = (run: StudyRun): StudyRun => ({ ...run, comparison: { ...run.comparison, ood: sets } });
  const { better, than, others } = lineup;
  const runs = [...better, ...than, ...(others ?? [])];
  const [firstThan, firstOther] = [better.length, better.length + than.length];

  if (others) {
    const scores = modelScores(runs.map(withSets));
    return (set) => {
      const between = (from: number, to: number): Trace[] => [
        traceOf(scores, set, { keep: (row) => row >= from && row < to }),
      ];
      return {
        better: between(0, firstThan),
        than: between(firstThan, firstOther),
        others: between(firstOther, runs.length),
      };
    };
  }

  const scores = runs.map((run) => checkpointScores(withSets(run)));
  const inDomainFractions = runsInFractions(runs, runs[0].comparison.inDomain[0]);
  return (set) => {
    const fractions = runsInFractions(runs, set);
    const traces = runs.map((run, index) =>
      traceOf(scores[index], set, {
        prefix: `${run.run.id}, `,
        inDomainFactor: inDomainFractions.has(run) ? 100 : 1,
        oodFactor: fractions.has(run) ? 100 : 1,
      }),
    );
    return { better: traces.slice(0, firstThan), than: traces.slice(firstThan), others: [] };
  };
}

interface TraceOptions {
  keep?: (row: number) => boolean;
  prefix?: string;
  inDomainFactor?: number;
  oodFactor?: number;
}

function traceOf(scores: Scores, { key }: KeyInfo, options: TraceOptions): Trace {
  const { keep = (): boolean => true, prefix = '', inDomainFactor = 1, oodFactor = 1 } = options;
  const [inDomain, ood] = [scores.inDomain, scores.sets.get(key)];
  const rows = inDomain && ood ? rowsWith(inDomain, ood).filter(keep) : [];
  const read = (column: Column | null | undefined, factor: number): number[] =>
    column ? rows.map((row) => factor * column.values[row]) : [];
  return {
    inDomain: read(inDomain, inDomainFactor),
    ood: read(ood, oodFactor),
    labelAt: (index) => prefix + scores.rowName(rows[index]),
  };
}
