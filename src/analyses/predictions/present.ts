import type { Block } from '../../page/blocks';
import { choice, controlRow, heatmapCells, remarks, table, type TableColumn } from '../../page/build';
import type { Chart } from '../../page/charts';
import { BLANK } from '../../study/examples';
import type { StudyRun } from '../../study/study';
import { percent } from '../../text/numbers';
import { count, qualified, quoted, sentences } from '../../text/phrases';
import type { Card, Lack, PageRequest, Request } from '../analysis';
import { setsOf, type ClassResult, type SetPredictions } from './scores';
import { lowestOf, notesOn, summaryOf } from './wording';

export type PredictionsParams = Record<'run' | 'group' | 'set', string> & { classes: boolean };

export const NO_PREDICTIONS =
  "No predictions were found. Put predictions_<set>.csv, with the columns label and prediction, in a run's folder.";

const ADD_PROBE = { label: 'Add the logging script', command: 'addProbe' } as const;
const MOST_IN_MATRIX = 20;
const MOST_IN_A_CARD = 4;

/** The set with the lowest accuracy is shown until the reader picks one. */
function chosenIn(
  runs: StudyRun[],
  { study, params }: Request<PredictionsParams>,
): [StudyRun, SetPredictions] {
  const seeds = params.group ? study.groups.find(({ name }) => name === params.group)?.runs : [];
  const run =
    runs.find((each) => each.id === params.run) ?? runs.find((each) => seeds?.includes(each)) ?? runs[0];
  return [run, setsOf(run).find(({ set }) => set === params.set) ?? lowestOf(run) ?? setsOf(run)[0]];
}

function weakestFirst({ classes }: SetPredictions): ClassResult[] {
  return classes.toSorted((a, b) => Number(a.support === 0) - Number(b.support === 0) || a.recall - b.recall);
}

function describeClasses({ id }: StudyRun, scores: SetPredictions): string {
  const [weakest] = weakestFirst(scores);
  if (scores.accuracy === null) return '';
  const blanks = scores.blanks > 0 ? ` (${count(scores.blanks, 'blank')} counted wrong)` : '';
  return `On ${scores.set}, ${id} gets ${percent(scores.accuracy, 1)} right${blanks}; class ${quoted(weakest.name)} gets ${percent(weakest.recall)}.`;
}

export function predictionsCard(runs: StudyRun[], request: Request<PredictionsParams>): Card | Lack {
  if (runs.length === 0) return { needs: 'saved predictions', action: ADD_PROBE };
  const [run, scores] = chosenIn(runs, request);
  const common = { selection: { run: run.id, set: scores.set }, provisional: run.growing };
  if (scores.accuracy === null)
    return { ...common, summary: summaryOf(run), nextStep: "Check the set's labels." };
  const weakest = weakestFirst(scores).filter(({ support }, at) => support > 0 && at < MOST_IN_A_CARD);
  const chart: Chart = {
    ...{ kind: 'intervals', title: `The weakest classes of ${scores.set}`, quantity: 'Recall, %', digits: 0 },
    references: [{ value: 100 * scores.accuracy, label: 'accuracy' }],
    estimates: weakest.map(({ name, recall }) => ({ label: name, value: 100 * recall, ci: null })),
  };
  return { ...common, summary: describeClasses(run, scores), chart, nextStep: 'Report macro recall too.' };
}

const SHARES = [
  ['Macro recall', 'macroRecall', "The mean of the classes' recalls, so that each class counts alike."],
  ['Largest class', 'majority', 'The accuracy of always predicting the commonest label.'],
  ['Calibration error', 'calibrationError', 'The mean gap between confidence and accuracy, over 15 bins.'],
  ['If calibrated', 'calibrationFloor', 'The calibration error that sampling alone would give.'],
  ['ATC', 'atc', 'The accuracy to expect from the confidences alone, without labels.'],
] as const;

function setsTable(runs: readonly StudyRun[], most: number): Block {
  const rows = runs.flatMap((run) => setsOf(run).map((set) => ({ ...set, run: run.id })));
  const columns: TableColumn<(typeof rows)[number]>[] = [
    ['Run', 'text', ({ run }) => (runs.length > 1 ? run : '')],
    ['Set', 'text', ({ set, role }) => (role === 'in-domain' ? `${set} (ID)` : set)],
    ['Step', 'number', ({ step }) => String(step ?? '')],
    ['Examples', 'number', ({ examples }) => String(examples), 'With any that have no label.'],
    ['Blank', 'number', ({ blanks }) => String(blanks || ''), 'Counted as wrong.'],
    ['Accuracy', 'number', ({ accuracy }) => percent(accuracy, 1)],
    ['95% interval', 'number', ({ accuracyCi: ci }) => ci?.map((end) => percent(end, 1)).join(' to ') ?? ''],
  ];
  for (const [title, figure, hint] of SHARES)
    columns.push([title, 'number', (row) => percent(row[figure], 1), hint]);
  const filled = columns.filter(([, , cell]) => rows.some((row) => !['', percent(null)].includes(cell(row))));
  const caption = 'Scores worked out from saved predictions.';
  return table(caption, rows, filled, { most, choose: ({ run, set }) => ({ run, set }) });
}

function classTable({ id }: StudyRun, scores: SetPredictions, most = Infinity): Block[] {
  const columns: TableColumn<ClassResult>[] = [
    [`Class of ${scores.set}`, 'text', ({ name }) => name],
    ['Examples', 'number', ({ support }) => String(support)],
    ['Recall', 'number', (each) => percent(each.recall, 1), 'The share of its examples that were right.'],
    ['Precision', 'number', (each) => percent(each.precision, 1), 'The share of its predictions that were.'],
    ['F1', 'number', ({ f1 }) => percent(f1, 1)],
  ];
  const caption = `The classes of ${scores.set} for ${id}, the weakest first.`;
  return scores.classes.length > 0 ? [table(caption, weakestFirst(scores), columns, { most })] : [];
}

function confusionChart(scores: SetPredictions): Chart {
  const { set, classes, blanks, tally } = scores;
  const weakest = new Set(weakestFirst(scores).slice(0, MOST_IN_MATRIX));
  const rows = classes.filter((each) => weakest.has(each));
  const columns = [...rows.map(({ name }) => name), ...(blanks > 0 ? [BLANK] : [])];
  const counts = new Map(rows.map(({ name }) => [name, new Map<string, number>()]));
  const [names, { labels, predicted }] = [tally.classes, tally.confusion];
  tally.confusion.counts.forEach((n, cell) =>
    counts.get(names[labels[cell]])?.set(names[predicted[cell]], n),
  );
  const part =
    classes.length > rows.length ? `, the ${rows.length} weakest of ${classes.length} classes` : '';
  return {
    kind: 'heatmap',
    title: `Labels (rows) and predictions on ${set}${part}`,
    rows: rows.map(({ name }) => name),
    columns: columns.map((name) => name || '(blank)'),
    scale: { quantity: 'Examples, by label (rows) and prediction (columns)', low: 'wrong', high: 'right' },
    cells: heatmapCells(rows, columns, ({ name, support }, answer) => {
      const examples = counts.get(name)?.get(answer) ?? 0;
      const share = examples / Math.max(1, support);
      const hint = [`${examples} of ${support} (${percent(share, 1)})`];
      return { value: name === answer ? share : -share, text: String(examples || ''), hint };
    }),
  };
}

function figureOf(scores: SetPredictions): Block {
  const charts = [confusionChart(scores)];
  const points = (scores.tally.confidence?.bins ?? []).map(({ examples, correct, confidence }) => {
    return {
      x: (100 * confidence) / examples,
      y: (100 * correct) / examples,
      label: count(examples, 'example'),
    };
  });
  const series = [{ points, line: [0, 100].map((end) => ({ x: end, y: end })) }];
  const title = `Calibration on ${scores.set}`;
  if (points.length > 0)
    charts.push({ kind: 'scatter', title, xTitle: 'Confidence (%)', yTitle: 'Accuracy (%)', series });
  const caption = sentences(
    'How many examples of each label got each prediction; the colour is their share of the label.',
    points.length > 0 && 'A point under the line is a bin where the model is too sure of itself.',
  );
  return { kind: 'figure', name: 'classes', caption, charts };
}

export function presentPredictions(runs: StudyRun[], request: PageRequest<PredictionsParams>): Block[] {
  const { params, mostRows } = request;
  if (runs.length === 0) return [{ kind: 'answer', text: NO_PREDICTIONS, actions: [ADD_PROBE] }];
  const [chosen, scores] = chosenIn(runs, request);
  const all = [...new Set([chosen, ...runs])];
  const [ids, sets] = [runs.map(({ id }) => id), setsOf(chosen).map(({ set }) => set)];
  const isBroader = sets.length > 1 || scores.accuracy === null;
  const answer = sentences(describeClasses(chosen, scores), isBroader && summaryOf(chosen));
  const estimated = all.find((run) => setsOf(run).some(({ atc }) => atc !== null));
  const notes = all.flatMap((run) => {
    const lacks = setsOf(run).filter(({ labelled, atc }) => labelled === 0 && atc === null);
    const own = [...lacks.map(({ set, reason }) => `${set}: ${reason}`), ...notesOn(run, run === estimated)];
    return own.map((note) => (all.length > 1 ? `${run.id}: ${note}` : note));
  });
  const others = params.classes ? all.slice(0, mostRows) : [];
  const actions = [{ label: 'Open the file', file: scores.file }];
  return [
    ...controlRow(choice('Run', 'run', chosen.id, ids), choice('Set', 'set', scores.set, sets)),
    { kind: 'answer', text: qualified(answer, chosen.growing), actions },
    ...classTable(chosen, scores, params.classes ? Infinity : mostRows),
    ...(scores.classes.length > 0 ? [figureOf(scores)] : []),
    setsTable(all, mostRows),
    ...remarks(notes),
    ...others.flatMap((run) => setsOf(run).flatMap((set) => (set === scores ? [] : classTable(run, set)))),
  ];
}
