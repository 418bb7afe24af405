import type { KeyInfo, StudyRun } from '../../study/study';
import { listOf } from '../../text/phrases';
import { fullScaleOf, isRate, peakOf, runsInFractions } from '../scales';
import { scoresOf } from './finalScores';
import { placementOf } from './placement';

/** How to bring an experiment's scores to percent, where they are rates. */
export interface Scale {
  unit: 'points' | 'logged';
  factor: number;
  notes: string[];
  /** NaN for a key that has no place among percentages, such as a loss. */
  factorOf(run: StudyRun, info: KeyInfo): number;
}

interface Column {
  info: KeyInfo;
  values: number[];
  inDomain: boolean;
}

function columnsOf(runs: readonly StudyRun[]): Column[] {
  const columns = new Map<string, Column>();
  for (const run of runs) {
    const { final } = scoresOf(run);
    for (const { name, info, inDomain } of placementOf(run).sets) {
      let column = columns.get(info.key);
      if (!column) columns.set(info.key, (column = { info, values: [], inDomain }));
      column.inDomain ||= inDomain;
      column.values.push(final.get(name) ?? 0);
    }
  }
  return [...columns.values()];
}

export function scaleOf(runs: readonly StudyRun[]): Scale {
  const columns = columnsOf(runs);
  const rates = columns.filter(({ info }) => isRate(info));
  const fulls = rates.map(({ info, values }) => fullScaleOf(info, values));
  if (fulls.includes(null) || !rates.some(({ inDomain }) => !inDomain || rates.length === columns.length))
    return { unit: 'logged', factor: 1, notes: [], factorOf: () => 1 };

  const factor = fulls.includes(100) ? 1 : 100;
  const small = factor === 1 ? rates.filter(({ values }) => peakOf(values) > 0 && peakOf(values) <= 1) : [];
  // No model is 0.9% right at home and 60% right abroad, but it may well be the other way round.
  const fractions = small.filter(({ info, inDomain }) => inDomain && info.direction === 'higher');
  const doubtful = small.filter((column) => !fractions.includes(column));
  const runsToRaise = new Map(
    rates.map((column): [string, ReadonlySet<StudyRun>] => [
      column.info.key,
      factor === 100
        ? new Set()
        : fractions.includes(column)
          ? new Set(runs)
          : runsInFractions(runs, column.info),
    ]),
  );
  const keysOf = (some: readonly Column[]): string => listOf(some.map(({ info }) => info.key));
  const others = columns.filter((column) => !rates.includes(column));
  const notes = [
    [...runsToRaise.values()].some(({ size }) => size > 0) &&
      'Some scores are logged as fractions and others as percentages. All are shown in percent.',
    doubtful.length > 0 &&
      `The other sets are in percent, and so is ${keysOf(doubtful)} taken to be, though it never passes 1. If it is a fraction, its drop is wrong.`,
    others.length > 0 && `Left out, as not a percentage like the other sets: ${keysOf(others)}.`,
  ].filter((note) => note !== false);
  const factorOf = (run: StudyRun, { key }: KeyInfo): number => {
    const raised = runsToRaise.get(key);
    return !raised ? NaN : raised.has(run) ? 100 : factor;
  };
  return { unit: 'points', factor, notes, factorOf };
}
