import type { Estimate, CsvRows } from '../../page/report';
import { describeMark } from '../shared/checkpointRule';
import type { IntervalSource } from '../shared/samples';
import { headlineOf } from './headline';
import type { Column, ResultsTable, Row } from './result';
import { captionOf, notesOf, resolutionOf } from './wording';

const BASES: Partial<Record<IntervalSource, string>> = { spread: 'seeds', 'standard-error': 'set-size' };

type Cell = ReturnType<typeof cellOf>;

/** One cell's figures, as the JSON, a report's CSV and the table's own CSV all give them. */
function cellOf({ name, samples, differences }: Column, row: Row) {
  const { n = 0, mean = null, sd = null } = samples[row.index] ?? {};
  const test = differences[row.index];
  const { difference = null, ci = null, p = null, q = null, outcome = null, source = 'none' } = test ?? {};
  const { examples: matched, unmatched } = typeof test?.pairing === 'object' ? test.pairing : {};
  const basis = BASES[source] ?? source;
  return { set: name, n, mean, sd, difference, ci, p, q, outcome, basis, matched, unmatched };
}

export function tableJson(table: ResultsTable): object {
  const { baseline, columns, rows, rule } = table;
  const sets = columns.filter(({ key }) => key);
  return {
    name: table.name,
    baseline: baseline?.name ?? null,
    summary: headlineOf(table),
    caption: captionOf(table),
    at: rule,
    notes: notesOf(table),
    sets: sets.map((set) => {
      const { name, key, role, copyOf, metric, higherIsBetter } = set;
      return { name, key, role, copyOf, metric, higherIsBetter, resolution: resolutionOf(set) };
    }),
    rows: rows.map((row) => {
      const cells = columns.map((column) => cellOf(column, row));
      const [oodMean = null, oodWorst = null] = cells.splice(sets.length);
      const marks = row.marks.map((mark) => {
        return { run: mark.run, kind: mark.kind, leftOut: mark.isLeftOut, message: describeMark(mark) };
      });
      return { name: row.name, runs: row.runs.map(({ id }) => id), marks, cells, oodMean, oodWorst };
    }),
  };
}

export function estimatesOf({ name, columns, rows, baseline }: ResultsTable): Estimate[] {
  const estimates = rows.flatMap((row) =>
    columns.flatMap((column): Estimate[] => {
      const { set, n, mean, sd, difference, ci, p, q, outcome } = cellOf(column, row);
      const about = { analysis: 'results', group: name, item: row.name, set, n };
      const test = { ci, p, q, verdict: outcome ?? '', note: (baseline ?? column.best)?.name };
      return [
        { ...about, statistic: 'mean', estimate: mean },
        { ...about, statistic: 'sd', estimate: sd },
        { ...about, statistic: 'difference', estimate: difference, ...test },
      ];
    }),
  );
  return estimates.filter(({ estimate }) => estimate !== null);
}

const FIGURES: [suffix: string, (cell: Cell) => string | number | null][] = [
  ['', ({ mean }) => mean],
  [' sd', ({ sd }) => sd],
  [' difference', ({ difference }) => difference],
  [' ci low', ({ ci }) => ci && ci[0]],
  [' ci high', ({ ci }) => ci && ci[1]],
  [' outcome', ({ ci, outcome }) => ci && outcome],
];

/** The table's own shape, at full precision. Several stand one under another, each row with its table's name. */
export function sheetOf(tables: readonly ResultsTable[]): CsvRows {
  const lines = tables.flatMap(({ name, rows, columns }) =>
    rows.map((row) => ({ name, row, cells: new Map(columns.map((set) => [set.name, cellOf(set, row)])) })),
  );
  const sets = [...new Set(tables.flatMap(({ columns }) => columns.map(({ name }) => name)))];
  const figures = FIGURES.filter(([, figure]) =>
    lines.some(({ cells }) => [...cells.values()].some((cell) => figure(cell) !== null)),
  );
  return [
    ['table', 'model', 'runs', ...figures.flatMap(([suffix]) => sets.map((set) => set + suffix)), 'note'],
    ...lines.map(({ name, row, cells }) => [
      ...[name, row.name, row.runs.length],
      ...figures.flatMap(([, figure]) =>
        sets.map((set) => cells.get(set)).map((cell) => cell && figure(cell)),
      ),
      row.marks.map(describeMark).join(' '),
    ]),
  ].map((line) => (tables.length > 1 ? line : line.slice(1)));
}
