import { ALPHA } from '../../stats/distributions';
import { questionOf } from '../../study/question';
import { namesOf, count, listOf, sentences } from '../../text/phrases';
import {
  decidingColumn,
  entrantsOf,
  isDirected,
  judgedSets,
  largestFirst,
  withRole,
  type Column,
  type Difference,
  type ResultsTable,
  type Row,
} from './result';
import { marginOfQuestions } from './verdicts';
import { gainOn, gainWithMargin, rowLabel, roughly, scoreOn } from './wording';

const shareOf = (some: number, all: number): string => (some === all ? 'each' : String(some || 'none'));
const having = (tests: readonly Difference[], outcome: Difference['outcome']): Difference[] =>
  tests.filter((test) => test.outcome === outcome);

function setsIn(tests: readonly Difference[]): string {
  const sets = tests.map(({ column, difference }) => `${column.name} (${gainOn(column, difference)})`);
  return listOf(sets, 2);
}

function meanText(column: Column, row: Row): string {
  return scoreOn(column, column.samples[row.index]?.mean ?? NaN);
}

/** Empty where the table has none. */
export function describeFlip({ flip, columns, rows, baseline }: ResultsTable): string {
  if (!flip) return '';
  const { ahead, behind, won } = flip;
  const [{ row, rival }] = ahead;
  if (!won)
    return `${row.name} is ahead of ${rowLabel(rival)} on ${setsIn(ahead)}, but behind on ${setsIn(behind)}.`;
  const others = withRole(columns, 'ood').length - 1;
  const where =
    behind.length > 1 ? `${shareOf(behind.length, others)} of the other ${others} sets, most on ` : '';
  // Long names look alike, and the rival would be taken for the winner.
  const place =
    baseline || rival === rows[0] || rows.length < 3 ? '' : ` (number ${rows.indexOf(rival) + 1} overall)`;
  return `Judged on ${won.column.name} alone you would pick ${row.name}: it leads ${rowLabel(rival)}${place} by ${scoreOn(won.column, Math.abs(won.difference))} there, but is clearly behind it on ${where}${setsIn(behind.slice(0, 1))}.`;
}

export function describeCloseCall(lead: Difference): string {
  const { row, rival, column, difference } = lead;
  const set = column.key ? column.name : 'the OOD mean';
  const standing =
    difference === 0
      ? `ties with ${rival.name} on ${set}, and`
      : `is first on ${set}, by ${scoreOn(column, Math.abs(difference))} over ${rival.name}, but`;
  return `${row.name} ${standing} these questions can't show a difference under ${roughly(column, marginOfQuestions(lead))}.`;
}

/** For each row that has some, its differences on the sets that count, the largest first. */
function differencesByRow({ rows, columns }: ResultsTable): Difference[][] {
  const sets = judgedSets(columns);
  return rows
    .map((row) => sets.flatMap(({ differences }) => differences[row.index] ?? []).sort(largestFirst))
    .filter(({ length }) => length > 0);
}

/** Why a difference is not called clear, where its own interval would seem to say that it is. */
function doubtOf({ differences }: ResultsTable, { p, outcome }: Difference): string {
  if (outcome !== 'unclear') return '';
  if (p === null || p >= ALPHA) return ', which may be chance';
  const tests = differences.filter((test) => test.p !== null).length;
  return `, which may be chance among the table's ${count(tests, 'comparison')}`;
}

function whyUntested(rows: readonly Row[]): string {
  return rows.some(({ isUnfinished }) => isUnfinished)
    ? 'Training is unfinished, so this is no verdict on the finished models.'
    : "One run a model can't show whether that is more than chance.";
}

function againstBaseline(table: ResultsTable, baseline: Row): string {
  const base = rowLabel(baseline);
  const [{ best, differences } = {}]: Partial<Column>[] = withRole(table.columns, 'ood-mean');
  const onMean = best && differences?.[best.index];
  const bestMean =
    onMean &&
    `${table.rows.length > 2 ? `${best.name} has the best OOD mean,` : `The OOD mean of ${best.name} is`} ${gainWithMargin(onMean)} against ${base}${doubtOf(table, onMean)}.`;
  if (table.flip?.ahead[0].rival === baseline) return sentences(describeFlip(table), bestMean);

  const all = differencesByRow(table);
  if (all.length === 0) return `No other model has a score on a set that ${base} was scored on.`;
  const [first] = all;
  const { row } = first[0];
  if (all.every((own) => own.every(({ p }) => p === null))) {
    const lead = all.length > 1 ? `Of the ${all.length} other models, ${row.name} ranks first. It` : row.name;
    return `${lead} differs from ${base} on ${setsIn(first)}. ${whyUntested([baseline, row])}`;
  }

  const onSets = (own: readonly Difference[], outcome: 'ahead' | 'behind'): string => {
    const clear = having(own, outcome);
    const share = own.length > 1 ? `${shareOf(clear.length, own.length)} of the ${own.length} sets: ` : '';
    return `${own[0].row.name} is ${outcome === 'ahead' ? 'ahead of' : 'behind'} ${base} on ${share}${setsIn(clear)}.`;
  };
  const leader = all.find((own) => having(own, 'ahead').length > 0);
  const loser = all.findLast((own) => having(own, 'behind').length > 0);
  if (leader || loser)
    return sentences(
      leader ? onSets(leader, 'ahead') : all.length > 1 && `No model is clearly ahead of ${base} on any set.`,
      leader && bestMean,
      loser && onSets(loser, 'behind'),
      describeFlip(table),
    );
  if (onMean?.outcome === 'ahead') return `${bestMean} No one set shows it clearly.`;

  const [largest] = all.map(([own]) => own).sort(largestFirst);
  const who = all.length > 1 ? `None of the ${all.length} other models is` : `${row.name} is not`;
  const where = first.length > 1 ? `any of the ${first.length} sets` : largest.column.name;
  const which = `${all.length > 1 ? `, for ${largest.row.name}` : ''}${first.length > 1 ? ` on ${largest.column.name}` : ''}`;
  return sentences(
    `${who} clearly ahead of ${base} or behind it on ${where}.`,
    `The ${which ? 'largest ' : ''}difference is ${gainWithMargin(largest)}${which}${doubtOf(table, largest)}.`,
    describeFlip(table),
  );
}

function ranking(table: ResultsTable): string {
  const models = table.rows.filter(({ isYardstick }) => !isYardstick);
  const sets = judgedSets(table.columns);
  const by = decidingColumn(table.columns);
  // Two models that each have most of the sets share some, so their ranks can be compared.
  const hasMost = (row: Row): boolean =>
    sets.filter(({ samples }) => samples[row.index]).length > sets.length / 2;
  const scored = models.filter((row) => (by ? by.samples[row.index] : hasMost(row)));
  if (scored.length < (by && models.length < 2 ? 1 : 2)) {
    const few = `The ${count(table.rows.length, 'model')} share too few of the ${sets.length} sets to be ranked.`;
    return sentences(few, describeFlip(table));
  }
  const entrants = entrantsOf(scored);
  const top = by?.best ?? entrants[0];

  const scores = by ? `${sets.length > 1 ? 'every' : 'a'} score` : 'most scores';
  const among = count(entrants.length, entrants.length < scored.length ? 'finished model' : 'model');
  const yardsticks = table.rows.length - models.length;
  const aside = yardsticks > 0 ? ` (leaving aside ${count(yardsticks, 'partial-input baseline')})` : '';
  const measure =
    sets.length === 1
      ? `score on ${sets[0].name}`
      : `mean ${by ? `over the ${sets.length} OOD sets` : `rank over the ${sets.length} sets`}`;
  const isTied = ({ samples }: (typeof sets)[number]): boolean =>
    entrants.some((row) => row !== top && samples[row.index]?.mean === samples[top.index]?.mean);
  const wins = sets.filter(({ best }) => best === top);
  const ties = wins.some(isTied) ? ` (tied on ${wins.filter(isTied).length})` : '';
  const firsts =
    sets.length > 1 ? `, and is first on ${shareOf(wins.length, sets.length)} of them${ties}` : '';

  const tests = entrants.flatMap((row) => by?.differences[row.index] ?? []).filter(({ ci }) => ci);
  const unclear = tests.filter(({ outcome }) => outcome !== 'behind');
  const close = unclear.map(({ row }) => row);
  const widest = unclear.reduce((most, { ci }) => Math.max(most, ...(ci ?? []).map(Math.abs)), 0);
  const isUntested = sets.every(({ differences }) => differences.every((test) => !test?.ci));
  const lost = isUntested && sets.find(({ best = top }) => best !== top);
  return sentences(
    `Of ${among}${scored.length < models.length ? ` with ${scores}` : ''}${aside}, ${top.name} has the best ${measure}${by ? ` (${meanText(by, top)})` : ''}${firsts}.`,
    by && unclear.length > 0
      ? `${namesOf(close, 2)} can't be told from it, but may be up to ${scoreOn(by, widest)}${by.toPoints ? ' points' : ''} behind.`
      : tests.length > 0 &&
          tests.length === entrants.length - 1 &&
          `The ${tests.length > 1 ? 'others are' : 'other is'} clearly behind it${sets.length > 1 ? ' on that mean' : ''}.`,
    describeFlip(table),
    lost && `On ${lost.name}, ${lost.best?.name} is first.`,
    isUntested && whyUntested(entrants),
  );
}

/** With no better direction, a model is only higher or lower. */
function withoutDirection(table: ResultsTable): string {
  const { rows, columns, baseline } = table;
  const [own] = differencesByRow(table).sort(([a], [b]) => largestFirst(a, b));
  if (baseline && own) {
    const clear = own.filter(({ q }) => q !== null && q < ALPHA);
    const [higher, lower] = [true, false].map((isHigher) =>
      setsIn((clear.length > 0 ? clear : own).filter(({ difference }) => difference > 0 === isHigher)),
    );
    return sentences(
      `${own[0].row.name} is ${higher ? 'higher' : 'lower'} than ${rowLabel(baseline)} on ${higher || lower}${higher && lower && `, and lower on ${lower}`}.`,
      clear.length === 0 && 'That may be chance.',
    );
  }
  const spans = columns.slice(0, 2).map((column) => {
    const [low, ...others] = rows
      .filter((row) => column.samples[row.index])
      .sort((a, b) => (column.samples[a.index]?.mean ?? 0) - (column.samples[b.index]?.mean ?? 0))
      .map((row) => `${row.name} (${meanText(column, row)})`);
    return others.length > 0 && `On ${column.name}, ${others.at(-1)} is highest and ${low} lowest.`;
  });
  return sentences(...spans) || 'No two models have a score on one set.';
}

/** What has to be known before there can be a verdict, if anything. */
export const awaitedBy = ({ scores: { runs }, isUnchosen }: ResultsTable): string | undefined =>
  questionOf({ runs, isUnchosen })?.awaited;

export function headlineOf(table: ResultsTable): string {
  const { rows, columns, baseline } = table;
  const awaited = awaitedBy(table);
  if (awaited) return `The table is shown as read, with no verdict until it is known ${awaited}.`;
  if (rows.length > 1 && !isDirected(columns)) return withoutDirection(table);
  if (rows.length > 1) return baseline ? againstBaseline(table, baseline) : ranking(table);
  const [row] = rows;
  const sets = columns.filter(({ key, samples }) => key && samples[row.index]);
  return sentences(
    `${row.name} scores ${listOf(sets.map((set) => `${meanText(set, row)} on ${set.name}`)) || 'nothing here'}.`,
    `There is no second ${table.isDomainBed ? 'algorithm' : 'model'} to compare it with.`,
    table.isDomainBed && 'Its hyperparameter settings count as one model here.',
    !table.isDomainBed &&
      row.runs.some(({ checkpoints }) => checkpoints > 1) &&
      `To compare it with one of its own checkpoints, type ${row.name}@ and that step as the baseline.`,
  );
}

/** Empty where the table has no verdict to act on. */
export function nextStepOf(table: ResultsTable): string {
  const { rows, columns, differences, baseline, flip } = table;
  if (table.isUnchosen) return 'Choose an experiment by its name, even if it is this one.';
  if (awaitedBy(table)) return '';
  if (flip) return 'Report every set, not one.';
  if (rows.some(({ isUnfinished }) => isUnfinished) || !isDirected(columns)) return '';
  if (differences.length === 0) return rows.length > 1 ? '' : 'Add a second model with the same sets.';
  const by = baseline ? undefined : decidingColumn(columns);
  const deciding = differences.filter(({ column }) => !by || column === by);
  const unclear = having(deciding, 'unclear').length;
  // With no mean to go by, a model wins if it is first on every set, and each other one is clearly behind on some.
  const [top, ...rest] = rows;
  const beaten = new Set(having(differences, 'behind').map(({ row }) => row));
  const hasSwept =
    !by && judgedSets(columns).every(({ best }) => best === top) && rest.every((row) => beaten.has(row));
  // One clear difference from a baseline is a result, but a ranking's winner must beat every other model.
  return (baseline ? unclear === deciding.length : unclear > 0 && !hasSwept)
    ? 'Before you name a winner, compare the leading models on more seeds or test examples.'
    : 'Report the whole table.';
}
