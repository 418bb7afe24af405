import type { LogContent } from '../../logs/format';
import { quoted } from '../../text/phrases';
import type { Layout } from '../apply/layout';
import * as words from '../lexicon/columns';
import { exceedsItsScale, isOnlyNumbered, namesMetric, surelyNamesMetric } from '../lexicon/metrics';
import { namesBenchmark, namesSplit } from '../lexicon/sets';
import { asFlag, type Meaning } from '../reading';
import { areMostlyBare } from './outline';
import { isModelName } from './siblings';
import type { SheetProfile } from './table';

const RESEARCH_WORD = /(?<![a-z])(ood|gap|lr|learning_rate|grad_norm|sketch|ys)(?![a-z])/;

export type Skip = Pick<LogContent, 'skipped' | 'suggestion'>;

function refusal(why: string, table: SheetProfile, at: number | undefined, text: Meaning): Skip {
  const suggestion = { place: 'column', column: at === undefined ? 'NAME' : table.nameOf(at), text } as const;
  const turned =
    text === 'model' ? `, or ${asFlag({ ...suggestion, text: 'set' })} if its rows are test sets` : '';
  return {
    skipped: `${why}, say ${asFlag(suggestion)}${turned}.`,
    suggestion: at === undefined ? undefined : suggestion,
  };
}

/** Suggests the first of a report's sections that holds the scores of several things. */
export function whyNoTable(table: SheetProfile, sections: readonly string[]): Skip {
  const paths = table.scores().map((at) => table.nameOf(at).split('/'));
  const path = paths.find((each) => each.length > 2 && namesMetric(each[each.length - 1]));
  const names = paths.filter(([first]) => first === path?.[0]).map((each) => each[each.length - 2]);
  const field = names.some((name) => isModelName(name ?? '')) ? '{model}' : '{set}';
  const text = `${path?.slice(0, -2).join('/') ?? sections[0]}/${field}/{score}`;
  const suggestion = { place: 'key', text } as const;
  return {
    skipped: `Its members hold different things. To read one of them, say ${asFlag(suggestion)}.`,
    suggestion,
  };
}

/** The column that shows each row to be about one example, as in a data set or a file of predictions. */
function exampleColumn(table: SheetProfile, layout: Layout, isDoubtful: boolean): number | undefined {
  const holdsContent = (at: number): boolean =>
    words.CONTENT.test(table.names[at]) &&
    !layout.sets.includes(at) &&
    (isDoubtful ||
      (table.valuesOf(at).length > 10 && table.valuesOf(at).every((cell) => /\s/.test(String(cell)))));
  const { all, names } = table;
  // `patient_id` beside scores on no named set.
  const isId = (at: number): boolean =>
    layout.identity.length === 0 &&
    layout.listsModels &&
    words.ANY_ID.test(names[at]) &&
    !table.valuesOf(at).map(String).some(isModelName) &&
    areMostlyBare(layout.meaning('score').map(table.nameOf));
  const graded = all.some(
    (at) => words.OUTCOME.test(names[at]) && !table.valuesOf(at).some((cell) => Number(cell) > 1),
  )
    ? table.named(words.NAMES_OF_A_QUESTION, all)
    : [];
  return (
    all.find((at) => words.EXAMPLE_ID.test(names[at]) || isId(at)) ??
    graded.at(0) ??
    all.find((at) => words.PER_EXAMPLE.test(names[at]) || holdsContent(at))
  );
}

/** Why the sheet is no log, or undefined if it is one. The less it looks like runs, the more its columns must say. */
export function whyNotALog(table: SheetProfile, layout: Layout): Skip | undefined {
  const { names, sheet } = table;
  if (names[0] === 'ood_lens_report') return { skipped: 'It is a report that OOD Lens wrote.' };
  const numeric = layout.where(({ at, isCounter }) => layout.holdsValues(at) && !isCounter);
  if (numeric.length === 0) return { skipped: 'It has no column of scores.' };
  if (layout.examples.length > 0) return undefined;
  if (
    table.all.every(
      (at) =>
        words.CURVE_AXIS.test(names[at]) ||
        (at === 0 && table.isNumeric(at) && !words.isLeadingName(names[at]) && !namesMetric(names[at])),
    ) &&
    sheet.rowCount > 10
  )
    return { skipped: 'It holds the points of a ROC or precision-recall curve.' };
  const scores = layout.meaning('score', 'spread').filter((at) => !/(^|_)id$/.test(names[at]));
  const numbersOf = (at: number): number[] =>
    table.valuesOf(at).filter((cell): cell is number => Number.isFinite(cell));
  const isFractional = (at: number): boolean => !numbersOf(at).every(Number.isInteger);
  // Among many percentages, those of a set of 50 or 100 examples are whole numbers.
  const arePercentages = scores.length > 5 && 3 * scores.filter(isFractional).length > scores.length;
  const shareWithin = (most: number): number =>
    scores.filter(
      (at) =>
        (arePercentages || isFractional(at)) && numbersOf(at).every((value) => value >= 0 && value <= most),
    ).length / scores.length;
  const hasStep = layout.step !== undefined;
  const hasRuns =
    hasStep || layout.identity.some((at) => names[at] !== 'name') || names.includes(words.ROW_LABEL);
  const isMisnamed = (at: number): boolean =>
    isOnlyNumbered(names[at], names) || exceedsItsScale(names[at], numbersOf(at));
  // Whole numbers are counts or labels, unless they are a run's or the only value of a metric.
  const named = (test: (name: string) => boolean): number[] =>
    numeric.filter(
      (at) =>
        test(names[at]) &&
        !isMisnamed(at) &&
        (hasRuns || isFractional(at) || (sheet.rowCount === 1 && words.isScoreName(names[at]))),
    );
  const metrics = named((name) => namesMetric(name) || namesBenchmark(name) || RESEARCH_WORD.test(name));

  // As in `metric,value`.
  if (table.meaning('metric').some((at) => table.valuesOf(at).map(String).some(surelyNamesMetric)))
    return undefined;

  // A run's name that is the same in every row does not say what the rows are.
  const namesNoRow =
    !hasStep &&
    layout.sets.every((at) => words.SPLIT_COLUMN.test(names[at])) &&
    sheet.rowCount > 10 &&
    layout.meaning('model').every((at) => table.valuesOf(at).length === 1);
  const example = exampleColumn(table, layout, !hasRuns || namesNoRow);
  if (example !== undefined)
    return refusal(
      `Its column ${quoted(table.nameOf(example))} suggests a row for each example. To average its scores over them`,
      table,
      example,
      'example',
    );
  const speaking = new Set([...metrics, ...named(namesSplit)]);
  const label = table.all.find((at) => layout.isLabel(at) && !/(^|_)id$/.test(names[at]));
  const isLog = hasRuns
    ? speaking.size > 0 ||
      named((name) => (layout.isLong ? words.ANY_SCORE : /score|metric|return/).test(name || 'score'))
        .length > 0 ||
      (hasStep ? shareWithin(100) >= 1 / 2 : scores.length > 1 && shareWithin(100) >= 2 / 3)
    : named(surelyNamesMetric).length > 0 ||
      metrics.some((at) => namesSplit(names[at])) ||
      (speaking.size > 1 && speaking.size * 2 >= scores.length) ||
      (label !== undefined && scores.length > 1 && (sheet.spreads.size > 0 || shareWithin(1) >= 2 / 3));
  if (isLog) return undefined;
  return hasRuns
    ? refusal(
        'None of its columns looks like a score. If one is',
        table,
        scores.find(isFractional) ?? scores.at(0),
        'score',
      )
    : refusal(
        'It has no step or model column, and its columns do not name scores. If it holds results',
        table,
        label,
        'model',
      );
}
