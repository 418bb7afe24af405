import { bucketsOf } from '../../buckets';
import { ALPHA } from '../../stats/distributions';
import { extent, median } from '../../stats/vectors';
import { isOfKey } from '../../study/examples';
import { copiedSets } from '../../study/scores/copies';
import { readingNotes } from '../../study/scores/scoreTable';
import { finalStep } from '../../study/scores/scoredSeries';
import { fixed, signed, significant } from '../../text/numbers';
import { namesOf, count, listOf, sentences } from '../../text/phrases';
import { describeRule, stepText } from '../shared/checkpointRule';
import { pairingNote } from '../shared/pairing';
import { COVERAGE, type IntervalSource } from '../shared/samples';
import { isDirected, withRole, type Column, type Difference, type ResultsTable, type Row } from './result';
import { marginOfQuestions } from './verdicts';

export const MARKS = { ahead: '▲', behind: '▼', flagged: '†' };

export function scoreOn({ toPoints, digits }: Column, value: number, write = fixed): string {
  return write(value * (toPoints ?? 1), digits);
}

export const gainOn = (column: Column, value: number): string => scoreOn(column, value, signed);

export function gainWithMargin({ column, difference, ci }: Difference): string {
  return gainOn(column, difference) + (ci ? ` ± ${scoreOn(column, ci[1] - difference)}` : '');
}

export function roughly({ toPoints }: Column, difference: number): string {
  const size = difference * (toPoints ?? 1);
  const text = significant(size, size < 10 ? 1 : 2);
  return `about ${text}${toPoints ? ` point${text === '1' ? '' : 's'}` : ''}`;
}

export const rowLabel = ({ name }: Row): string => (name === 'baseline' ? 'the baseline' : name);

function metricsText(sets: readonly Column[]): string {
  const metricOf = ({ metric, toPoints, higherIsBetter }: Column): string =>
    `${metric}${toPoints ? ' in percent' : ''}${higherIsBetter === null ? '' : `, ${higherIsBetter ? 'higher' : 'lower'} is better`}`;
  const metrics = [...bucketsOf(sets, metricOf)];
  if (metrics.length === 1)
    return `The metric is ${metrics[0][0].replace(/^score(?=,|$)/, 'as logged').replace(/^score /, '')}.`;
  return sentences(
    ...metrics.slice(0, 4).map(([metric, own]) => `On ${namesOf(own, 2)} the metric is ${metric}.`),
  );
}

/** Complete, as for a paper. */
export function captionOf(table: ResultsTable): string {
  const { columns, rows, baseline, differences, scores, rule, isDomainBed } = table;
  const sets = columns.filter(({ key }) => key);
  const inDomain = withRole(sets, 'in-domain');
  const used = rows.flatMap((row) => row.rows);
  const ruleText = describeRule(scores, rule, used);
  const search = isDomainBed ? ', with hyperparameters chosen on the training domains in each trial' : '';
  const samples = sets.flatMap((set) => rows.map((row) => set.samples[row.index]));
  const [fewest, most] = extent(samples.map((sample) => sample?.n ?? NaN));
  const tests = differences.filter(({ column }) => column.key);
  const bySource = bucketsOf(tests, ({ source }) => source);
  if (rows.some(({ isUnfinished }) => isUnfinished)) bySource.delete('none');
  const isTested = [...bySource.keys()].some((source) => source !== 'none');
  const isMarked = isTested && isDirected(columns);
  const coverageOf = ([source, some]: [IntervalSource, Difference[]]): string => {
    if (source === 'none' && isTested) {
      const untested = differences.filter((test) => test.source === source).map(({ column }) => column);
      return `On ${namesOf([...new Set(untested)])}, a score with no mark or Δ is untested, not tied: a test takes seeds, a standard error or the set's size.`;
    }
    const own = [...new Set(some.map(({ column }) => column))];
    return own.length < sets.length && bySource.size > 1
      ? COVERAGE[source].replace(/^Intervals/, () => `On ${namesOf(own, 2)}, intervals`)
      : COVERAGE[source];
  };
  return sentences(
    metricsText(sets),
    inDomain.length > 0 &&
      inDomain.length < sets.length &&
      `${namesOf(inDomain)} ${inDomain.length > 1 ? 'are' : 'is'} in-domain.`,
    ruleText !== 'as logged' && `Scores are ${ruleText}${search}.`,
    most > 1 && `Cells give the mean ± sd over ${fewest < most ? `${fewest} to ` : ''}${most} seeds.`,
    most === 1 && samples.some((sample) => sample?.sd) && 'Cells give the logged mean ± sd.',
    sets.length < columns.length && "OOD worst is each model's worst OOD set.",
    baseline &&
      rows.length > 1 &&
      `Δ is the difference from ${rowLabel(baseline)}${isTested ? ', ± its 95% interval' : ''}.`,
    isMarked &&
      (baseline
        ? `${MARKS.ahead} is clearly better and ${MARKS.behind} clearly worse, at a false discovery rate of 5% over the table.`
        : `${MARKS.behind} is clearly worse than the best on that set, at a false discovery rate of 5% over all pairs of models. Where that is not clear, Δ gives the difference from the best, ± its 95% interval.`),
    isMarked &&
      differences.some(({ p, outcome }) => outcome === 'unclear' && (p ?? 1) < ALPHA) &&
      'A Δ can exceed its ± and still have no mark: among so many comparisons, some do by chance.',
    fewest === 2 &&
      tests.some(({ error }) => error && error.df <= 2) &&
      'With only 2 seeds, an interval is several times the sd.',
    ...[...bySource].map(coverageOf),
  );
}

/** What a set can show, going by its typical cell: so many questions, and no smaller difference than this. */
export function resolutionOf(set: Column): { questions: number; difference: number } | null {
  const tests = set.differences.filter((test) => test !== undefined);
  const cells = tests.filter(marginOfQuestions).flatMap((test) => {
    const { runs, column } = set.samples[test.row.index] ?? {};
    const size = column && runs?.[0].sets.get(column.info.set)?.size;
    const questions = typeof test.pairing === 'object' ? test.pairing.examples : size;
    return questions ? { questions, margin: marginOfQuestions(test) } : [];
  });
  if (cells.length === 0) return null;
  const questions = Math.round(median(cells.map((cell) => cell.questions)));
  return { questions, difference: median(cells.map(({ margin }) => margin)) };
}

/** Names the three coarsest sets. */
function resolutionNote(sets: readonly Column[]): string | undefined {
  const [first, ...others] = sets
    .flatMap((set) => [resolutionOf(set) ?? []].flat().map((resolution) => ({ set, ...resolution })))
    .sort((a, b) => b.difference * (b.set.toPoints ?? 0) - a.difference * (a.set.toPoints ?? 0));
  if (!first) return undefined;
  const rest = others.slice(0, 2).map(({ set, difference }) => `${roughly(set, difference)} on ${set.name}`);
  return sentences(
    `On ${first.set.name}, ${count(first.questions, 'question')} can't show a difference under ${roughly(first.set, first.difference)}.`,
    rest.length > 0 && `The limit is ${listOf(rest)}.`,
  );
}

/** A model that has trained for longer may lead for that reason alone. Early stopping is no such case. */
function lengthNote({ rows, scores, rule }: ResultsTable): string | undefined {
  const ends = rows.flatMap(({ name, rows: own, runs, isUnfinished }) => {
    const [run, ...others] = runs.filter(({ checkpoints }) => checkpoints > 1);
    const isFixed = others.length > 0 && others.every((other) => finalStep(other) === finalStep(run));
    return isFixed && !isUnfinished && scores.rules[own[0]] === rule
      ? { name, run, step: finalStep(run) }
      : [];
  });
  ends.sort((a, b) => a.step - b.step);
  const [short, long] = [ends[0], ends[ends.length - 1]];
  if (typeof rule === 'number' || !short || short.step >= 0.9 * long.step) return undefined;
  return `${long.name} trained to ${stepText(long.run, long.step)}, and ${short.name} to ${short.step}. Give a step as the checkpoint to compare them at one length.`;
}

/** Two scores are the fewest that could show a set to repeat another. */
function copyNotes({ columns, scores }: ResultsTable): string[] {
  const alike = copiedSets(scores, 2);
  const pairOf = ({ name, key }: Column): string =>
    `${name} equals ${columns.find((column) => column.key === alike.get(key))?.name}`;
  const repeating = columns.filter(({ key }) => alike.has(key));
  return [...bucketsOf(repeating, ({ copyOf }) => copyOf !== undefined)].map(([isSure, some]) =>
    isSure
      ? `In every row, ${listOf(some.map(pairOf))}. A copy is no second set, and is left out of the OOD mean.`
      : `In every row, ${listOf(some.map(pairOf))}. So few scores can be equal by chance, so each counts as a set. Leave out a copy with --ood.`,
  );
}

/** What a reader must know beside the caption. */
export function notesOf(table: ResultsTable): string[] {
  const { rows, columns, differences, scores, isDomainBed } = table;
  const sets = columns.filter(({ key }) => key);
  const [oodMean] = withRole(columns, 'ood-mean');
  const fewer = rows.filter((row) =>
    sets.some(({ samples }) => (samples[row.index]?.values.length ?? Infinity) < row.runs.length),
  );
  const meanless = rows.filter(
    (row) => oodMean && !oodMean.samples[row.index] && sets.some(({ samples }) => samples[row.index]),
  );
  const sizesOf = ({ name }: Column): Set<number> =>
    new Set(rows.flatMap(({ runs }) => runs.at(0)?.sets.get(name)?.size ?? []));
  const resized = sets.filter((column) => sizesOf(column).size > 1);
  const ofSeeds = [
    fewer.length > 0 &&
      `Some seeds of ${namesOf(fewer)} have no score on a set, which then has the mean of the others.`,
    meanless.length > 0 &&
      `The OOD mean needs every set, which ${count(meanless.length, 'model lacks', 'models lack')}.`,
    lengthNote(table),
  ];
  const unpaired = differences
    .filter(({ pairing }) => pairing)
    .map(({ row, column, pairing }) => {
      const note = column.key && pairingNote(column.name, pairing);
      return note && rows.length > 2 ? `${row.name}: ${note}` : note;
    });
  // The columns come from the logs, so predictions on any other set would go unseen.
  const unlogged = rows
    .flatMap(({ runs }) => runs)
    .flatMap(({ log, keys }) => {
      const own = new Set(log.examples?.flatMap(({ set, holdsClasses }) => (holdsClasses && set) || []));
      return [...own].filter((set) => !keys.some((info) => isOfKey({ set }, info)));
    });
  return [
    ...(isDomainBed ? [] : ofSeeds),
    resized.length > 0 && `The models were scored on different numbers of examples of ${namesOf(resized)}.`,
    ...copyNotes(table),
    resolutionNote(sets),
    ...unpaired,
    unlogged.length > 0 &&
      `The predictions on ${listOf([...new Set(unlogged)])} match no logged score, so only Classes (ood-lens predictions) shows them.`,
    ...readingNotes([scores]),
  ].filter((note): note is string => Boolean(note));
}
