import type { Block, CellDetail, Table } from '../../page/blocks';
import { choice, controlRow, remarks } from '../../page/build';
import type { Control, Option } from '../../page/controls';
import { robustJitter } from '../../stats/jitter';
import { summarise } from '../../stats/meanDifference';
import { extent, median, sum } from '../../stats/vectors';
import { probability } from '../../text/numbers';
import { count, qualified, sentences } from '../../text/phrases';
import { ruleControl, RuleTable, describeMark } from '../shared/checkpointRule';
import { NO_BASELINE } from './compare';
import { headlineOf, nextStepOf } from './headline';
import { type Column, type ResultsTable, type Row, withRole } from './result';
import { captionOf, gainOn, gainWithMargin, MARKS, notesOf, scoreOn } from './wording';

/** In characters. Past this width columns are off the screen, so the OOD mean and the sets cited go first. */
const A_SCREEN = 130;
const A_CELL = 12;
/** With more columns than this and few models, the sets run down the page. */
const MOST_SETS_ACROSS = 14;
const MOST_MODELS_ACROSS = 8;
const MOST_MARKS = 4;

const COPIES = [
  { label: 'Copy as LaTeX', copy: 'tex' },
  { label: 'Copy as Markdown', copy: 'md' },
  { label: 'Copy as CSV', copy: 'csv' },
  { label: 'Copy as HTML', copy: 'html' },
] as const;

function cellOf(
  { name, rows, baseline }: ResultsTable,
  row: Row,
  column: Column,
): [text: string, CellDetail] {
  const [sample, test] = [column.samples[row.index], column.differences[row.index]];
  if (!sample) return ['–', {}];
  const isBest = rows.length > 1 && column.best && column.samples[column.best.index]?.mean === sample.mean;
  const outcome = test?.outcome === 'unclear' ? undefined : test?.outcome;
  const isUnclear = !isBest && test?.ci && test.outcome === 'unclear';
  const score = [sample.mean, sample.sd ?? []].flat().map((value) => scoreOn(column, value));
  // Most of a long ranking is behind the best, and would be all red.
  const detail: CellDetail = { strong: isBest || undefined, tone: baseline && outcome };
  if (test) {
    const { difference, ci, p, q, rival, pairing } = test;
    const ends = ci?.map((end) => gainOn(column, end)).join(' to ');
    const figures = ends ? `, 95% interval ${ends}, p ${probability(p)}, q ${probability(q)}` : '';
    detail.hint = `${gainOn(column, difference)} against ${rival.name}${figures}`;
    if (baseline || isUnclear) detail.below = gainWithMargin(test);
    if (column.key && typeof pairing === 'object')
      detail.choose = { table: name, examples: column.name, row: row.name };
  }
  return [sentences(outcome && MARKS[outcome], score.join(' ± ')), detail];
}

/** The paper's table. `most` bounds its rows, and `mostAcross` its columns. */
export function tableOf(table: ResultsTable, most: number, mostAcross: number): Table {
  const { rows, flip } = table;
  const cited = [flip?.won, flip?.behind[0]].flatMap((test) => test?.column ?? []);
  const last = [...cited, ...withRole(table.columns, 'ood', 'unknown')];
  const [, longest] = extent(rows.slice(0, most).map(({ name }) => name.length));
  const width = longest + sum(table.columns.map(({ name }) => Math.max(A_CELL, name.length)));
  const columns =
    width > A_SCREEN
      ? [...new Set([...withRole(table.columns, 'in-domain', 'ood-mean', 'ood-worst'), ...last])]
      : table.columns;
  const isTurned = columns.length > MOST_SETS_ACROSS && rows.length <= MOST_MODELS_ACROSS;
  const [models, sets] = isTurned
    ? [rows, columns.slice(0, most)]
    : [rows.slice(0, most), columns.slice(0, mostAcross)];
  const grid = isTurned
    ? sets.map((column) => models.map((row) => cellOf(table, row, column)))
    : models.map((row) => sets.map((column) => cellOf(table, row, column)));
  const labels = [
    models.map(({ name, marks }) => (marks.length > 0 ? `${name} ${MARKS.flagged}` : name)),
    sets.map(({ name }) => name),
  ];
  const [down, across] = isTurned ? labels.reverse() : labels;
  const total = isTurned ? columns.length : rows.length;
  const marks = models.flatMap((row) => row.marks.map(describeMark));
  const winners = rows.length > 1 ? columns.flatMap(({ best }) => best ?? []) : [];
  const isPassedOver = rows.some((row) => row.isUnfinished) && !winners.some((row) => row.isUnfinished);
  return {
    kind: 'table',
    caption: sentences(
      captionOf(table),
      marks.length > 0 && `${MARKS.flagged} ${marks.slice(0, MOST_MARKS).join(' ')}`,
      marks.length > MOST_MARKS &&
        `${count(marks.length - MOST_MARKS, 'more run is', 'more runs are')} marked.`,
      !isTurned &&
        sets.length < columns.length &&
        `${count(columns.length - sets.length, 'more set is', 'more sets are')} not shown.`,
    ),
    boldNote: winners[0] && `Bold is the best ${isPassedOver ? 'finished model' : 'mean'} on each set.`,
    columns: [isTurned ? 'Set' : 'Model', ...across].map((title, at) => ({ title, numeric: at > 0 })),
    rows: grid.map((cells, at) => [down[at], ...cells.map(([text]) => text)]),
    details: grid.map((cells) => [{}, ...cells.map(([, detail]) => detail)]),
    total: grid.length < total ? total : undefined,
    choices: isTurned ? undefined : models.map(({ name }) => ({ baseline: name })),
    choiceHint: 'Make this the baseline',
  };
}

export function controlsOf({ name, baseline, scores, rule }: ResultsTable, all: readonly Option[]): Block[] {
  const models = scores.models.flatMap(({ name: value }) =>
    value === NO_BASELINE ? [] : { value, label: value },
  );
  const baselines: Control = {
    kind: 'choice',
    label: 'Baseline',
    hint: 'A model, or one of its checkpoints, as in baseline@2000. A click on a row’s name chooses it too.',
    param: 'baseline',
    free: true,
    value: baseline?.name ?? NO_BASELINE,
    options: [{ value: NO_BASELINE, label: 'None: rank the models' }, ...models],
  };
  const rules = scores.runs.some(({ checkpoints }) => checkpoints > 1) ? [ruleControl(String(rule))] : [];
  return controlRow(choice('Table', 'table', name, all, ['baseline', 'at']), [baselines], rules);
}

/** Averaging pays where a run moves between checkpoints by half as much as its seeds differ. */
const JITTERY = 0.5;
const FEWEST_AVERAGED = 3;
/** A few models tell, and a large sweep is looked at again on every append. */
const MOST_SAMPLED = 8;

function isJittery({ rule, isDomainBed, rows, scores }: ResultsTable): boolean {
  if (rule !== 'last' || isDomainBed || !rows.some((row) => scores.rules[row.rows[0]] === rule)) return false;
  const table = new RuleTable(scores.models.filter(({ runs }) => runs.length > 1).slice(0, MOST_SAMPLED));
  if (table.window < FEWEST_AVERAGED) return false;
  const ratios = table
    .seedCurves()
    .flat()
    .flatMap((curves) => {
      const { sd } = summarise(curves.map((curve) => curve[curve.length - 1]));
      return sd ? robustJitter(curves) / sd : [];
    });
  return median(ratios) > JITTERY;
}

/** The headline, the table, its notes, and what to try next. Only the main table can be copied. */
export function answerOf(table: ResultsTable, most: number, isMain: boolean): Block[] {
  const { baseline, isBaselineGuessed, differences, provisional } = table;
  const isGuess = baseline && isBaselineGuessed && baseline.name !== 'baseline';
  const blocks: Block[] = [
    { kind: 'answer', text: qualified(headlineOf(table), provisional), nextStep: nextStepOf(table) },
    tableOf(table, most, most),
    { kind: 'paragraph', text: '', actions: isMain ? [...COPIES] : [] },
    ...remarks([isGuess && `${baseline.name} is taken as the baseline, by its name.`, ...notesOf(table)]),
  ];
  if (isJittery(table)) {
    const text =
      'Scores jitter from one checkpoint to the next. The mean of the last few would give a steadier table.';
    blocks.push({ kind: 'paragraph', text, actions: [{ label: 'Use the mean', choose: { at: 'end' } }] });
  }
  const [paired] = differences
    .filter(({ column, source }) => column.key && source === 'examples')
    .sort(
      (a, b) => Number(b.outcome === 'behind') - Number(a.outcome === 'behind') || (a.p ?? 1) - (b.p ?? 1),
    );
  if (paired) {
    const choose = { table: table.name, examples: paired.column.name, row: paired.row.name };
    const text = `You can see which examples changed, on ${paired.column.name} or another set.`;
    blocks.push({ kind: 'paragraph', text, actions: [{ label: 'Show them', choose }] });
  }
  return blocks;
}
