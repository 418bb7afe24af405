import { bucketsOf } from '../../buckets';
import type { Block } from '../../page/blocks';
import { choice, controlRow, details, heatmapCells, remarks, table } from '../../page/build';
import type { TableColumn } from '../../page/build';
import type { Heatmap, HeatmapCell, Interval, IntervalPlot, Scatter } from '../../page/charts';
import type { SeedMean } from '../../stats/meanDifference';
import { extent, mean } from '../../stats/vectors';
import { partialInputName } from '../../study/crossDomain';
import { fixed, interval, probability } from '../../text/numbers';
import { count, qualified, sentences } from '../../text/phrases';
import type { Card, Lack } from '../analysis';
import { byName, type Drops } from './drops';
import type { MatrixCell, Matrix } from './matrix';
import type { DomainRow } from './rows';
import { costliestText, labelOf, shareText, shiftsIn, summaryOf, trendText } from './wording';

export type DomainsParams = Partial<Record<'model' | 'group' | 'run', string>>;

const MOST_DRAWN = 30;
const MOST_IN_A_CARD = 5;
const MOST_MATRICES = 6;
/** More lines than this can't be told apart. */
const MOST_TRENDS = 4;
const NEXT_STEP = 'Report the drop on each shift, not only their mean.';
const ALL_MODELS = { value: '*', label: 'All models' };

const dropTitle = ({ unit, metric }: Drops): string =>
  unit === 'points' ? 'Drop from in-domain, in points' : `Drop in ${metric}`;
const scoreTitle = ({ unit, metric }: Drops): string => (unit === 'points' ? `${metric}, %` : metric);

/** The one that was asked for, by its name or by one of its runs; or else all. */
function shownModels({ models }: Drops, { model, group, run }: DomainsParams): Matrix[] {
  const holds = (row?: DomainRow): unknown =>
    row && (row.name === group || row.runs.some((each) => each.id === run));
  const chosen = models.find((each) =>
    model ? each.name === model : [each.zeroShot, ...each.trained].some(holds),
  );
  return chosen ? [chosen] : models;
}

function dropsChart(title: string, all: Interval[], drops: Drops, most = MOST_DRAWN): IntervalPlot {
  return {
    kind: 'intervals',
    title: all.length > most ? `${title}: the ${most} largest of ${all.length}` : title,
    quantity: dropTitle(drops),
    digits: drops.digits,
    isLoss: true,
    estimates: all.sort((a, b) => Number(b.value) - Number(a.value)).slice(0, most),
  };
}

function intervalOf(label: string, { mean: value, ci }: SeedMean): Interval {
  return { label, value, ci, uncertain: !ci || (ci[0] <= 0 && ci[1] >= 0) };
}

function shiftsChart(models: readonly Matrix[], drops: Drops, most?: number): IntervalPlot {
  const estimates = shiftsIn(models, drops).map(({ drop, cells: [cell] }) => {
    const label = labelOf(cell, drops);
    return models.length === 1 && cell.drop ? intervalOf(label, cell.drop) : { label, value: drop, ci: null };
  });
  const title = models.length > 1 ? 'Median drop over the models' : 'Drop from the in-domain score';
  return dropsChart(title, estimates, drops, most);
}

export function domainsCard(drops: Drops | undefined, params: DomainsParams): Card | Lack {
  const shown =
    drops && [shownModels(drops, params), drops.models].find((some) => shiftsIn(some, drops).length > 0);
  if (!shown) return { needs: 'an in-domain and a shifted set' };
  const others = shown.flatMap(({ cells }) => cells.filter(({ inDomain, isShift }) => !inDomain && !isShift));
  const sets = new Set(others.map(({ name }) => name)).size;
  const broken = shown.filter(({ trained }) => trained.some(({ isBroken }) => isBroken)).length;
  const summary = sentences(
    costliestText(shown, drops).replace(/ \(95%[^)]*\)/, ''),
    sets > 0 && `This leaves out ${count(sets, 'set')} with another task or no known direction.`,
    broken > 0 && `${count(broken, 'model')} had diverged by then.`,
  );
  return {
    summary,
    chart: shiftsChart(shown, drops, MOST_IN_A_CARD),
    nextStep: NEXT_STEP,
    selection: { experiment: drops.name },
    provisional: drops.provisional,
  };
}

/** A row of a drawn matrix: its label, and its cells by set. */
type Line = [string, Map<string, HeatmapCell>];

/** The zero-shot scores, then those after each training domain, each above its partial-input baseline's. */
function linesOf(model: Matrix, largest: number, { digits }: Drops): Line[] {
  const drawn = ({ score, drop, inDomain, reason, atChance }: MatrixCell): HeatmapCell => ({
    value: -(drop?.mean ?? 0) / largest,
    text: fixed(score.mean, digits),
    uncertain: atChance,
    hint: [
      count(score.seeds, 'seed'),
      inDomain
        ? 'In-domain'
        : (reason ?? `Drop ${fixed(drop?.mean, digits)} (${interval(drop?.ci, digits)})`),
    ],
  });
  const baseline = (
    label: string,
    cells: MatrixCell[],
    scoreOf: (cell: MatrixCell) => number | null,
  ): Line => {
    const scored = cells.filter((cell) => scoreOf(cell) !== null);
    const hint = ['A baseline'];
    return [
      label,
      new Map(scored.map((cell) => [cell.name, { value: 0, text: fixed(scoreOf(cell), digits), hint }])),
    ];
  };
  const trained = [...bucketsOf(model.cells, ({ row }) => row)].flatMap(([row, cells]): Line[] => {
    const partial = partialInputName((model.partialInput.get(row) ?? row).runs[0]);
    return [
      [String(row.trainedOn), new Map(cells.map((cell) => [cell.name, drawn(cell)]))],
      baseline(`${row.trainedOn}, ${partial}`, cells, ({ baselines }) => baselines.partialInput),
    ];
  });
  const all = [...model.zeroShotCells, ...model.cells];
  const zeroShot = model.zeroShot
    ? baseline('zero-shot', model.zeroShotCells, ({ score }) => score.mean)
    : baseline('zero-shot', all, ({ baselines }) => baselines.zeroShot);
  const guess = baseline('best guess', all, ({ baselines }) => baselines.majority ?? baselines.chance);
  return [zeroShot, ...trained, guess].filter(([, cells]) => cells.size > 0);
}

/** A matrix for each model, all on one colour scale. One row of scores is no matrix. */
function matrixFigure(models: readonly Matrix[], drops: Drops): Block[] {
  const cells = models.flatMap((model) => model.cells);
  const hasBaseline = cells.some(({ baselines }) => (baselines.zeroShot ?? baselines.partialInput) !== null);
  if (models.length > MOST_MATRICES || cells.length === 0 || !(drops.crossDomain || hasBaseline)) return [];
  const largest = extent(cells.map(({ drop }) => Math.abs(drop?.mean ?? 0)))[1] || 1;
  const own = cells.flatMap(({ name, inDomain }) => (inDomain ? name : [])).sort(byName);
  const columns = [...new Set([...own, ...cells.map(({ name }) => name)])].slice(0, MOST_DRAWN);
  const hasGuessing = cells.some(({ atChance }) => atChance);
  const quantity = `Trained on (rows), tested on (columns): ${scoreTitle(drops)}`;
  const charts = models.map((model): Heatmap => {
    const lines = linesOf(model, largest, drops);
    return {
      ...{ kind: 'heatmap', title: model.name, rows: lines.map(([label]) => label), columns },
      scale: {
        quantity,
        low: 'below in-domain',
        high: 'above',
        uncertain: hasGuessing ? 'like guessing' : undefined,
      },
      cells: heatmapCells(lines, columns, ([, line], set) => line.get(set) ?? null),
    };
  });
  const caption = sentences(
    `Scores (${scoreTitle(drops)}) at ${drops.checkpoint}, by the domain that a model was trained on (rows) and tested on (columns), as means over seeds.`,
    `The colour is the drop from the row's in-domain score, up to ${fixed(largest, drops.digits)}; in-domain scores and baselines are grey.`,
    cells.some(({ baselines }) => (baselines.majority ?? baselines.chance) !== null) &&
      'The best guess is the majority class, or chance where that is not known.',
    hasGuessing && 'Hatched scores are within sampling error of guessing.',
  );
  const known = cells.filter(({ baselines }) => baselines.majority);
  const majorities = new Map(known.map(({ name, baselines }) => [name, baselines.majority]));
  const differs = known.some(({ name, baselines }) => baselines.majority !== majorities.get(name));
  const note = differs && 'The best guess differs between models, so they were scored on different examples.';
  return [{ kind: 'figure', name: 'domains', caption, charts }, ...remarks([note])];
}

function dropsFigure(models: readonly Matrix[], drops: Drops): Block[] {
  const [{ name, kinds }] = models;
  const charts = [shiftsChart(models, drops)];
  if (models.length === 1 && kinds.length > 1 && kinds.some(({ sets }) => sets.length > 1)) {
    const estimates = kinds.map(({ trainedOn, kind, sets, drop }) => {
      const label = `${kind ?? 'no kind'} (${count(sets.length, 'set')})`;
      return intervalOf(drops.crossDomain ? `${trainedOn} → ${label}` : label, drop);
    });
    charts.push(dropsChart('By kind of shift', estimates, drops));
  }
  const caption =
    models.length > 1
      ? `What each shift costs the typical model of ${drops.name}: the median drop from the in-domain score.`
      : `What ${name} loses against its in-domain score, with 95% intervals over seeds. A hollow point has none, or one that reaches zero.`;
  return charts[0].estimates.length > 0 ? [{ kind: 'figure', name: 'drops', caption, charts }] : [];
}

function modelsTable(drops: Drops, most: number): Block[] {
  const { digits, models, crossDomain } = drops;
  const shifts = models.flatMap(({ cells }) => cells.filter(({ isShift, drop }) => isShift && drop));
  const dropIn = ({ drop }: MatrixCell): number => drop?.mean ?? NaN;
  const lines = [...bucketsOf(shifts, ({ row }) => row)].map(([row, cells]) => {
    const [worst] = cells.sort((a, b) => dropIn(b) - dropIn(a));
    const label = `${worst.model}${crossDomain ? `, on ${row.trainedOn}` : ''}${row.isBroken ? ' (diverged)' : ''}`;
    return { row, label, worst, drop: mean(cells.map(dropIn)) };
  });
  if (models.length < 2 || lines.length === 0) return [];
  lines.sort((a, b) => Number(a.row.isBroken) - Number(b.row.isBroken) || a.drop - b.drop);
  const columns: TableColumn<(typeof lines)[number]>[] = [
    ['Model', 'text', ({ label }) => label],
    ['Seeds', 'number', ({ row }) => String(row.runs.length)],
    ['In-domain', 'number', ({ row }) => fixed(row.inDomain, digits)],
    ['Mean drop', 'number', ({ drop }) => fixed(drop, digits)],
    ['Largest drop', 'text', ({ worst }) => `${worst.name}, ${fixed(dropIn(worst), digits)}`],
  ];
  const caption = `Each model's mean drop, smallest first (${scoreTitle(drops)}). A weak model has less to lose.`;
  return [table(caption, lines, columns, { most, choose: ({ worst }) => ({ model: worst.model }) })];
}

function readingOf(cell: MatrixCell): string {
  const { inDomain, reason, atChance, partialShare } = cell;
  const partial = partialShare && `partial input: ${shareText(cell)}`;
  return [inDomain ? 'in-domain' : reason, atChance && 'like guessing', partial].filter(Boolean).join('; ');
}

/** Each is shown where some cell has it. */
const BESIDE_A_SCORE: [string, (cell: MatrixCell) => number | null, string][] = [
  ['Shortfall', (cell) => cell.shortfall, 'How far it is behind the same model trained on this domain.'],
  ['Chance', (cell) => cell.baselines.chance, 'The score of a random guess.'],
  ['Majority', (cell) => cell.baselines.majority, 'The score of always naming the commonest class.'],
  ['Zero-shot', (cell) => cell.baselines.zeroShot, 'The same model before this training.'],
  ['Partial input', (cell) => cell.baselines.partialInput, 'The same model, trained on part of each input.'],
];

function scoreTables({ name, cells, asymmetries }: Matrix, drops: Drops): Block[] {
  const { digits, crossDomain } = drops;
  const beside = BESIDE_A_SCORE.filter(([, valueOf]) => cells.some((cell) => valueOf(cell) !== null)).map(
    ([title, valueOf, hint]): TableColumn<MatrixCell> => [
      title,
      'number',
      (cell) => fixed(valueOf(cell), digits),
      hint,
    ],
  );
  const scores = table(`The final scores of ${name} (${scoreTitle(drops)}), as means over seeds.`, cells, [
    [crossDomain ? 'Trained → tested' : 'Set', 'text', (cell) => labelOf(cell, drops)],
    ['Seeds', 'number', ({ score }) => String(score.seeds)],
    ['Score', 'number', ({ score }) => fixed(score.mean, digits)],
    ['Drop', 'number', ({ drop, inDomain }) => fixed(inDomain ? null : drop?.mean, digits)],
    ['95% interval', 'number', ({ drop }) => interval(drop?.ci, digits), 'Of the drop, over seeds.'],
    ...beside,
    ['Reading', 'text', readingOf],
  ]);
  const caption = `Whether the direction of a shift matters to ${name}, by Welch's test over seeds.`;
  const directions = table(caption, asymmetries, [
    ['Costlier direction', 'text', ({ from, to }) => `${from} → ${to}`],
    ['Drop', 'number', ({ drop }) => fixed(drop, digits)],
    ['The other way', 'number', ({ dropBack }) => fixed(dropBack, digits)],
    ['95% interval', 'number', ({ ci }) => interval(ci, digits), 'Of the difference between the drops.'],
    ['p', 'number', ({ p }) => probability(p), 'Not adjusted for the number of pairs.'],
    ['Reading', 'text', ({ clear, ci }) => (clear ? 'asymmetric' : ci ? 'not settled' : 'needs seeds')],
  ]);
  return asymmetries.length > 0 ? [scores, directions] : [scores];
}

function trendBlocks(drops: Drops): Block[] {
  return [...bucketsOf(drops.trends, ({ against }) => against)].flatMap(([against, trends]) => {
    // Two points on an axis of their own would look like a trend.
    const drawn = trends.filter(({ fit }) => fit).slice(0, MOST_TRENDS);
    const xTitle = against === 'size' ? 'Parameters' : 'Pre-training steps';
    const chartOf = (field: 'drop' | 'score', title: string, yTitle: string): Scatter => ({
      ...{ kind: 'scatter', title, xTitle, yTitle, logX: true },
      series: drawn.map(({ trainedOn, series, points, fit }) => ({
        name: [drops.crossDomain && `Trained on ${trainedOn}`, series].filter(Boolean).join(', '),
        points: points.map((point) => ({ x: point.x, y: point[field], label: point.group })),
        line:
          fit && field === 'drop'
            ? points.map(({ x }) => ({ x, y: fit.intercept + fit.slope * Math.log10(x) }))
            : undefined,
      })),
    });
    const caption = `The drop and the shifted score against ${xTitle.toLowerCase()}. Each point is a model, averaged over seeds. A drop can narrow because the in-domain score falls.`;
    const charts = [
      chartOf('drop', 'The drop', dropTitle(drops)),
      chartOf('score', 'The score outside the domain', scoreTitle(drops)),
    ];
    const texts = trends.map((trend) => trendText(trend, drops));
    const figure = { kind: 'figure', name: 'trend', caption, charts } as const;
    return [...remarks(texts, MOST_TRENDS), ...(drawn.length > 0 ? [figure] : [])];
  });
}

export function dropsBlocks(drops: Drops, params: DomainsParams, mostRows: number): Block[] {
  const shown = shownModels(drops, params);
  const names = drops.models.map(({ name }) => name);
  const chosen = shown.length === 1 ? shown[0].name : ALL_MODELS.value;
  const tabled = shown.length <= MOST_MATRICES || mostRows === Infinity ? shown : [];
  const nextStep = shiftsIn(shown, drops).length > 1 ? NEXT_STEP : undefined;
  const scores = tabled.flatMap((model) => scoreTables(model, drops));
  return [
    ...controlRow(names.length > 1 ? choice('Model', 'model', chosen, [ALL_MODELS, ...names]) : []),
    { kind: 'answer', text: qualified(summaryOf(shown, drops), drops.provisional), nextStep },
    ...matrixFigure(shown, drops),
    ...dropsFigure(shown, drops),
    ...modelsTable(drops, mostRows),
    ...details('Scores and baselines', scores),
    ...trendBlocks(drops),
    ...remarks(drops.notes),
  ];
}
