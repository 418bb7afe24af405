import { ALPHA, criticalT, benjaminiHochberg } from '../../stats/distributions';
import type { Contrast } from '../shared/samples';
import {
  type Column,
  decidingColumn,
  type Difference,
  type Flip,
  largestFirst,
  meritOn,
  type ResultsTable,
  type Row,
  signOfColumn,
  withRole,
} from './result';

/** In a longer table nobody would pick from the bottom, so only its top quarter, up to this many, can flip. */
const MOST_CONTENDERS = 12;
const OPPOSITES = { ahead: 'behind', behind: 'ahead', unclear: 'unclear' } as const;

function differenceOn(column: Column, row: Row, rival: Row): Difference | undefined {
  const a = column.samples[row.index];
  const b = column.samples[rival.index];
  if (!a || !b || row === rival || column.role === 'unknown') return undefined;
  const { difference, ci, p, source, error, pairing }: Contrast =
    row.isUnfinished || rival.isUnfinished
      ? { difference: a.mean - b.mean, ci: null, p: null, source: 'none', error: null }
      : column.contrast(a, b);
  return { row, rival, column, difference, ci, p, source, error, pairing, q: null, outcome: 'unclear' };
}

/** The same test, seen from the rival. */
function reversed(test: Difference): Difference {
  const { row, rival, difference, ci, outcome } = test;
  const turned = { difference: -difference, outcome: OPPOSITES[outcome] };
  return { ...test, ...turned, row: rival, rival: row, ci: ci && [-ci[1], -ci[0]] };
}

/** Gives tests that share one false discovery rate their q and outcome. `size` counts those not worth running too. */
function judge(family: readonly Difference[], size = 0): void {
  const tested = family.filter(({ p }) => p !== null);
  const ps = tested.map(({ p }) => p ?? 1);
  benjaminiHochberg(ps, Math.max(ps.length, size)).forEach((q, at) => {
    const test = tested[at];
    test.q = q;
    if (q < ALPHA && test.column.higherIsBetter !== null)
      test.outcome = signOfColumn(test.column) * test.difference > 0 ? 'ahead' : 'behind';
  });
}

/** Of pairs of models, each with its tests: one that wins a set outright, then the one behind on the most sets. */
function mostMisleading(pairs: readonly Difference[][]): Flip | undefined {
  const flips = pairs.flatMap((tests): Flip | [] => {
    const [ahead, behind] = ['ahead', 'behind'].map((side) =>
      tests.filter(({ outcome }) => outcome === side).sort(largestFirst),
    );
    const won = ahead.find(({ column, row }) => column.best === row);
    return ahead.length > 0 && behind.length > 0 ? { ahead, behind, won } : [];
  });
  return flips.sort((a, b) => Number(!a.won) - Number(!b.won) || b.behind.length - a.behind.length).at(0);
}

/** Fills in each column's differences, and finds the flip that would mislead most. */
export function judgeRows(
  rows: readonly Row[],
  columns: readonly Column[],
  baseline?: Row,
): Pick<ResultsTable, 'differences' | 'flip'> {
  const differences: Difference[] = [];
  for (const row of rows) {
    for (const column of columns) {
      const test = differenceOn(column, row, baseline ?? column.best ?? row);
      if (!test) continue;
      column.differences[row.index] = test;
      differences.push(test);
    }
  }
  const ood = withRole(columns, 'ood');
  const others = rows.filter((row) => row !== baseline);
  const isLong = others.length > MOST_CONTENDERS;
  const contenders = isLong
    ? others.slice(0, Math.min(MOST_CONTENDERS, Math.ceil(others.length / 4)))
    : others;
  if (baseline) {
    judge(differences);
    const flip = mostMisleading(
      contenders.map((row) => ood.flatMap((set) => set.differences[row.index] ?? [])),
    );
    if (flip) return { differences, flip };
  }

  const between = (set: Column, a: Row, b: Row): Difference | undefined =>
    // A cell has tested its row against the column's best already.
    !baseline && (set.best === a || set.best === b)
      ? set.differences[(set.best === a ? b : a).index]
      : differenceOn(set, a, b);
  const pairs = contenders.flatMap((a, place) =>
    contenders.slice(place + 1).map((b) => ({ a, b, tests: ood.flatMap((set) => between(set, a, b) ?? []) })),
  );
  // The best of a column was picked from all the models, so every pair of them counts as a test.
  const isCell = (test: Difference): boolean => test.column.differences[test.row.index] === test;
  const further = pairs.flatMap(({ tests }) => tests).filter((test) => !isCell(test));
  const size = ((rows.length * (rows.length - 1)) / 2) * columns.length;
  judge(baseline ? further : differences.concat(further), size);
  const flip = mostMisleading(
    pairs.flatMap(({ a, b, tests }) =>
      [a, b].map((row) => tests.map((test) => (test.row === row ? test : reversed(test)))),
    ),
  );
  // Among many models, or below one that wins every set, some two always cross. That misleads only if one wins a set.
  const isSwept = ood.every(({ best }) => best === ood[0].best);
  return { differences, flip: isSwept || (isLong && !flip?.won) ? undefined : flip };
}

/** The half-width of the interval that drawing the questions alone gives. Zero where nothing shows it. */
export function marginOfQuestions({ source, pairing, error }: Contrast): number {
  const isOfQuestions = source === 'set-size' || source === 'standard-error';
  const noise = typeof pairing === 'object' ? pairing : isOfQuestions ? error : null;
  return noise ? criticalT(noise.df) * Math.sqrt(noise.variance) : 0;
}

export function closeCallOf(rows: readonly Row[], columns: readonly Column[]): Difference | undefined {
  const column = decidingColumn(columns);
  if (!column) return undefined;
  const [winner, runnerUp] = rows
    .filter((row) => column.samples[row.index] && !row.isUnfinished && !row.isYardstick)
    .sort((a, b) => meritOn(column, b) - meritOn(column, a));
  const lead = runnerUp && differenceOn(column, winner, runnerUp);
  if (!lead || (lead.p ?? 0) < ALPHA || Math.abs(lead.difference) >= marginOfQuestions(lead))
    return undefined;
  // On the examples that match, the order of the means may not hold.
  return signOfColumn(column) * lead.difference < 0 ? reversed(lead) : lead;
}
