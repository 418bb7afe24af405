import type { Figure } from '../../page/blocks';
import { heatmapCells } from '../../page/build';
import type { Chart, Heatmap, HeatmapCell, IntervalPlot, Scatter } from '../../page/charts';
import { fragilityOf } from '../../stats/partial/pair';
import { prepareSmoother } from '../../stats/smoother';
import { affine, atRows } from '../../stats/vectors';
import { rowsWith, signOf } from '../../study/scores/columns';
import { fixed, interval, percent, signed } from '../../text/numbers';
import { count, sentences } from '../../text/phrases';
import { scoreAxis, toPercent } from '../shared/axes';
import type { Fit } from '../shared/pairs/fit';
import type { Pair, PairTable } from '../shared/pairs/pairTable';
import {
  controlName,
  linkWords,
  pairFigures,
  pairName,
  percentRange,
  pointNoun,
} from '../shared/pairs/wording';
import { evenSample, thinned } from '../thinning';
import { layoutOf } from './sets';
import { guessedSets, newsOf } from './summary';

/** With more sets than this, matrices side by side can't be read. */
const MOST_SETS_BESIDE = 12;
const MOST_INTERVALS = 24;

/** A pair in a member of a pool, or in the pool itself. A flip of sign settles it in the members that show it. */
function pairIn(member: PairTable, pool: PairTable, a: string, b: string): Pair | undefined {
  const [own, sign] = [member.pair(a, b), pool.pair(a, b)?.flip?.get(member)];
  return own && sign ? { ...own, verdict: sign > 0 ? 'agree' : 'conflict' } : own;
}

/** The one set of marks. Each follows the sign that the colour shows, so that the two can't disagree. */
function marksOf({ verdict, carryOver, partial }: Pair): Pick<HeatmapCell, 'mark' | 'uncertain'> {
  if (verdict === 'conflict') return { mark: 'no' };
  if (carryOver.answer === 'yes' && partial > 0) return { mark: 'yes' };
  return verdict === 'inconclusive' ? { uncertain: true } : {};
}

function matrix(member: PairTable, pool: PairTable, title: string, keys: string[], chosen?: Pair): Heatmap {
  const cellOf = (a: string, b: string): HeatmapCell => {
    const pair = pairIn(member, pool, a, b);
    if (!pair) return { value: null, text: fixed(null), choose: { a, b } };
    const { partial, ci, carryOver } = pair;
    const hint = [
      `${pairName(member, pair)} ${linkWords(pair)}`,
      `${signed(partial)} (${interval(ci)})`,
      `A lead carries over ${percent(carryOver.chance)} of the time (${percentRange(carryOver.ci)})`,
    ];
    const guessed = guessedSets(member, [a, b]);
    const cell = { text: signed(partial), hint, choose: { a, b } };
    if (guessed) return { ...cell, value: 0, uncertain: true, hint: [...hint, guessed] };
    return { ...cell, value: partial, ...marksOf(pair) };
  };
  const [rows, columns] = [keys.slice(1), keys.slice(0, -1)];
  const [left, right] = chosen ? [keys.indexOf(chosen.a), keys.indexOf(chosen.b)].sort((i, j) => i - j) : [];
  return {
    kind: 'heatmap',
    title,
    rows: rows.map(pool.labelOf),
    columns: columns.map(pool.labelOf),
    cells: heatmapCells(rows, columns, (b, a, row, column) => (column > row ? null : cellOf(a, b))),
    scale: {
      quantity: 'Partial correlation',
      low: '−1',
      high: '+1',
      yes: 'can stand in',
      no: 'pull apart',
      uncertain: guessedSets(member, keys) ? "can't tell, or like guessing" : "can't tell",
    },
    chosen: chosen && [right - 1, left],
  };
}

/** Of too many members, an even sample from the one in which this pair is lowest to the one in which it is highest. */
function drawnMembers(table: PairTable, pair: Pair, most: number): PairTable[] {
  const rising = table.byMember(pair).sort((p, q) => p.own.partial - q.own.partial);
  const drawn = new Set(evenSample(rising, most).map(({ member }) => member));
  return table.members.filter((member) => table.members.length <= most || drawn.has(member));
}

/** Like sets lie side by side, so an even sample keeps the pattern. The sets that the answer names are always in it. */
function drawnKeys(table: PairTable, most: number, chosen?: Pair): string[] {
  const keys = layoutOf(table).order.filter((key) => !table.copies.has(key));
  const { named, closest } = newsOf(table);
  const ofPairs = [...(chosen ? [chosen] : []), ...named].flatMap(({ a, b }) => [a, b]);
  const first = [...new Set([...ofPairs, ...closest.slice(0, 5)])].slice(0, most);
  const others = keys.filter((key) => !first.includes(key));
  const drawn = [...first, ...evenSample(others, most - first.length)];
  return keys.filter((key) => drawn.includes(key));
}

/** One pair in each member of a pool, and pooled. */
function pairIntervals(table: PairTable, pair: Pair, most: number): IntervalPlot {
  const estimates = [...drawnMembers(table, pair, most), table].flatMap((member) => {
    const own = pairIn(member, table, pair.a, pair.b);
    if (!own) return [];
    const label = member === table && table.isPool ? 'Pooled' : member.name;
    const note = own.flip ? 'changes sign' : linkWords(own).replace(/^(are|show) /, '');
    const choose = member === table ? undefined : { of: member.name };
    return { label, value: own.partial, ci: own.ci, note, choose, ...marksOf(own) };
  });
  return { kind: 'intervals', title: pairName(table, pair), quantity: 'Partial correlation', estimates };
}

/** The table's own pairs, of at most `most` sets. */
export function overallChart(table: PairTable, most: number, chosen?: Pair): Chart {
  if (table.keys.length === 2) return pairIntervals(table, table.pairs[0], most);
  const keys = drawnKeys(table, most, chosen);
  const cut = keys.length < table.keys.length ? `, ${keys.length} of ${table.keys.length} sets` : '';
  return matrix(table, table, `Partial correlation${table.isPool ? ', pooled' : ''}${cut}`, keys, chosen);
}

/** The matrix of each member side by side, after the pooled one that the answer quotes, all in one order. */
export function mainFigure(table: PairTable, mostRows: number, chosen?: Pair): Figure {
  const { members, keys, fits, isPool } = table;
  const { named, differing } = newsOf(table);
  const isBeside = isPool && keys.length > 2 && (keys.length <= MOST_SETS_BESIDE || differing.length > 0);
  // A surface that has room for few rows has room for few sets and matrices too.
  const mostSets = Math.min(isBeside ? MOST_SETS_BESIDE : MOST_INTERVALS, Math.round(0.6 * mostRows));
  const mostMembers = Math.min(keys.length > 7 ? 5 : 8, Math.round(mostRows / 5));
  const drawn = isBeside ? drawnMembers(table, differing[0] ?? named[0], mostMembers) : [];
  const shown = drawnKeys(table, mostSets, chosen);
  const pooled = isBeside || keys.length === 2 ? 'for each model and pooled' : 'pooled over the models';
  const basis = `${count(table.n, pointNoun(table))}${table.across === 'checkpoints' && fits.length > 1 ? ` of ${count(fits.length, 'run')}` : ''}`;
  const caption = sentences(
    `Partial correlations between OOD sets, controlled for ${controlName(table)},`,
    isPool
      ? `${pooled} (${basis} in ${count(members.length, table.memberNoun)}).`
      : `for ${table.name} (${basis}).`,
    keys.length === 2
      ? 'Bars are 95% intervals.'
      : `Like sets are neighbours. A solid cell has a clear sign (q < 0.05) or lies within ±0.3, and a hatched one can't be told from zero${[table, ...drawn].some((each) => guessedSets(each, shown)) ? ', or has no colour if a set does no better than a guess' : ''}. A cross marks sets that pull apart, and a tick sets of which one can stand in for the other: a lead on one holds on the other over ${percent(table.pilot.bar)} of the time.`,
    isBeside &&
      drawn.length < members.length &&
      `${drawn.length} of the ${members.length} ${table.memberNoun}s are drawn, with the two that differ most.`,
    shown.length < keys.length && `${shown.length} of the ${keys.length} sets are drawn.`,
    table.pairs.some(({ evidence }) => fragilityOf(evidence) === 'cleaned') &&
      'Some values rest on untrained or outlying points, which the marks leave out.',
    table.control === 'level' && 'Noise in that mean raises every value a little, which the marks allow for.',
    guessedSets(table, shown),
  );
  const beside = drawn.map((member) => matrix(member, table, member.name, shown, chosen));
  const own = isBeside
    ? matrix(table, table, 'Pooled', shown, chosen)
    : overallChart(table, mostSets, chosen);
  return { kind: 'figure', name: 'partial-correlations', caption, charts: [own, ...beside] };
}

/** The evidence behind one cell: a pool's members, or a group's points. */
export function pairFigure(table: PairTable, pair: Pair): Figure {
  if (!table.isPool) return residualFigure(table, pair);
  const { length } = table.members;
  const caption = sentences(
    `The partial correlation of ${pairName(table, pair)} in each ${table.memberNoun} and pooled, with 95% intervals.`,
    length > MOST_INTERVALS && `${MOST_INTERVALS} of the ${length} ${table.memberNoun}s are drawn.`,
  );
  const charts = [pairIntervals(table, pair, MOST_INTERVALS)];
  return { kind: 'figure', name: 'pair-by-model', caption, charts };
}

/** For each of the two sets: a run's scores as logged and, where they are not set aside, the curve and the lead. */
function fittedPoints({ scores, sets, controls }: Fit, keys: readonly string[], fitsInPlot: number) {
  const columns = keys.flatMap((key) => (sets.has(key) && scores.sets.get(key)) || []);
  if (!controls || columns.length < 2) return [[], []];
  const control = controls.of(columns[0], columns[1]);
  const rows = rowsWith(control, ...columns);
  const kept = rows.filter((row) => !keys.some((key) => sets.get(key)?.setAside.has(row)));
  const smoother = prepareSmoother(atRows(control.values, kept), scores.runs[0].settings);
  const across = controls.kind === 'in-domain' ? toPercent(scores.inDomain) : 1;
  return columns.map((column) => {
    const values = affine(column.values, toPercent(column));
    const fitted = smoother(atRows(values, kept)).fitted();
    const curve = new Map(kept.map((row, at) => [row, fitted[at]]));
    return thinned(rows, fitsInPlot).map((row) => {
      const [y, onCurve] = [values[row], curve.get(row) ?? NaN];
      const point = {
        x: across * control.shown[row],
        y,
        label: scores.rowName(row),
        hollow: !curve.has(row),
      };
      return { point, onCurve, lead: signOf(column.info) * (y - onCurve) };
    });
  });
}

/** The mean of other sets is drawn as its departure from the average, in standard deviations unless all are rates. */
function controlTitle(table: PairTable): string {
  const [{ inDomain, sets }, name] = [table.fits[0].scores, controlName(table)];
  if (table.control === 'in-domain' && inDomain) return scoreAxis(inDomain, name).title;
  const unit = [...sets.values()].every(({ fullScale }) => fullScale) ? 'points' : 'sd';
  return table.control === 'level' ? `${name} (${unit} above average)` : name;
}

/** The two fits behind a pair, and what they leave over. */
function residualFigure(table: PairTable, pair: Pair): Figure {
  const { fits } = table;
  const [a, b] = [pair.a, pair.b].map(table.labelOf);
  const runs = fits.map((fit) => fittedPoints(fit, [pair.a, pair.b], fits.length));
  const columns = [pair.a, pair.b].map((key) => fits.flatMap(({ scores }) => scores.sets.get(key) ?? [])[0]);
  const curves = [a, b].map((title, side): Scatter => {
    const series = runs.map(({ [side]: own }) => {
      const line = own.flatMap(({ point: { x, hollow }, onCurve }) => (hollow ? [] : { x, y: onCurve }));
      return { points: own.map(({ point }) => point), line: line.sort((p, q) => p.x - q.x) };
    });
    return {
      kind: 'scatter',
      title,
      xTitle: controlTitle(table),
      yTitle: scoreAxis(columns[side], title).title,
      series,
    };
  });
  const series = runs.map(([ofA, ofB], at) => ({
    name: fits.length > 1 && fits.length <= 8 ? fits[at].name : undefined,
    points: ofA.flatMap(({ point, lead }, i) => (point.hollow ? [] : { ...point, x: lead, y: ofB[i].lead })),
  }));
  const [xTitle, yTitle] = [a, b].map(
    (set, side) => `Lead over the curve on ${set}${columns[side].fullScale ? ' (points)' : ''}`,
  );
  const leads: Scatter = { kind: 'scatter', title: 'Leads', xTitle, yTitle, signed: true, series };
  const drawn = runs.flatMap(([ofA]) => ofA);
  const caption = sentences(
    `${a} and ${b} against ${controlName(table)} for ${table.name}, with the fitted curves, and each ${pointNoun(table)}'s lead over them (${pairFigures(pair)}).`,
    drawn.some(({ point }) => point.hollow) &&
      'Hollow points are untrained, diverged or outlying, and are left out.',
    fits.length > 1 && 'Colours tell the runs apart.',
    drawn.length < pair.evidence.n && `${drawn.length} of the ${count(pair.evidence.n, 'point')} are drawn.`,
  );
  return { kind: 'figure', name: 'residuals', caption, charts: [...curves, leads] };
}
