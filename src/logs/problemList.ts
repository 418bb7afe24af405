import { bucketsOf } from '../buckets';
import { count, listOf } from '../text/phrases';
import { refusal, type Found, type LogContent, type LogProblem } from './format';

const MEBIBYTE = 2 ** 20;

/** Set well above real use. docs/formats.md states them. */
export const LIMITS = {
  lineBytes: 16 * MEBIBYTE,
  /** For a file that is parsed whole at each change. */
  documentBytes: 256 * MEBIBYTE,
  /** A workbook is unpacked whole, to some thirty times its size. */
  workbookBytes: 8 * MEBIBYTE,
  nesting: 64,
  keys: 100_000,
  /** A longer key is data, not a name. Its values are left out. */
  keyLength: 1000,
  runsInFile: 100_000,
  valuesInFile: 30_000_000,
  predictedSets: 1000,
  predictions: 5_000_000,
  problemsInFile: 20,
} as const;

const AMOUNTS = {
  lineBytes: `${LIMITS.lineBytes / MEBIBYTE} MiB a line`,
  documentBytes: `${LIMITS.documentBytes / MEBIBYTE} MiB a JSON document`,
  workbookBytes: `${LIMITS.workbookBytes / MEBIBYTE} MiB a workbook`,
  nesting: `${LIMITS.nesting} levels of nesting`,
  keys: `${count(LIMITS.keys, 'key')} a file`,
  keyLength: count(LIMITS.keyLength, 'character'),
  runsInFile: `${count(LIMITS.runsInFile, 'run')} a file`,
  valuesInFile: `${count(LIMITS.valuesInFile, 'value')} a file`,
  predictions: `${count(LIMITS.predictedSets, 'set')} or ${count(LIMITS.predictions, 'prediction')}`,
};

/** Ends a sentence whose subject is a file or a line. */
export function pastLimit(limit: keyof typeof AMOUNTS): string {
  return `is past the limit of ${AMOUNTS[limit]}`;
}

/** The content of a file that is refused whole. */
export function refusedFor(format: string, limit: keyof typeof AMOUNTS): LogContent {
  return refusal(format, `The file ${pastLimit(limit)}, so it was not read.`);
}

const LINES_NAMED = 3;

interface Cause {
  first: LogProblem;
  /** The first few of the later lines. */
  lines: number[];
  others: number;
  leftOut: number;
}

/** Tells each cause once, with its first lines and their number, so that a ruined file costs no memory. */
export class ProblemList {
  private readonly causes = new Map<string, Cause>();
  private untold = 0;

  /** `predicate` continues a sentence that begins "Line 12". Its numbers and quoted text are no part of its cause. */
  add(line: number, predicate: string, leftOut = 0, cause = causeOf(predicate)): void {
    const known = this.causes.get(cause);
    if (known) {
      known.leftOut += leftOut;
      if (known.others++ < LINES_NAMED) known.lines.push(line);
    } else if (this.causes.size < LIMITS.problemsInFile)
      this.causes.set(cause, { first: problemAt(line, predicate), lines: [], others: 0, leftOut });
    else this.untold++;
  }

  leaveOut(line: number, predicate: string): void {
    this.add(line, `${predicate}, so it was left out`, 1);
  }

  list(): LogProblem[] {
    const told = [...this.causes.values()].map(({ first, lines, others, leftOut }) => {
      const places = others > lines.length ? `${lines.join(', ')}…` : `${listOf(lines.map(String))}.`;
      const more = others > 0 ? ` The same goes for ${count(others, 'more line')}: ${places}` : '';
      return { ...first, message: first.message + more, ...(leftOut > 0 && { leftOut }) };
    });
    if (this.untold === 0) return told;
    return [...told, { message: `Later lines have ${count(this.untold, 'more problem')}.` }];
  }
}

function causeOf(predicate: string): string {
  return predicate.replace(/"(?:[^"\\]|\\.)*"|[\d,]+( cells?)?/g, '');
}

export function problemAt(line: number, predicate: string): LogProblem {
  return { line, message: `Line ${line} ${predicate}.` };
}

/** The same problems for a file with no lines. `place`, such as "Record", stands for "Line". */
export function countedIn(place: string, problems: readonly LogProblem[]): LogProblem[] {
  const unit = place.toLowerCase().replace(/.* /, '');
  return problems.map(({ message, cause, leftOut }) => ({
    message: message.replace(/^Line(?= )/, () => place).replace(/(?<=goes for [\d,]+ more )line/, unit),
    cause,
    leftOut,
  }));
}

/** Where the runs of a file have problems of one cause, tells the first and counts the others. */
export function oneForEachCause(problems: readonly LogProblem[]): LogProblem[] {
  const byCause = bucketsOf(problems, ({ cause, message }) => cause ?? message);
  return [...byCause.values()].map(([first, ...others]) => {
    if (others.length === 0) return first;
    const values = others.reduce((total, { leftOut = 0 }) => total + leftOut, 0);
    const cost = values > 0 ? `, which leaves out ${count(values, 'more value')}` : '';
    const message = `${first.message} The same goes for ${count(others.length, 'more run')}${cost}.`;
    return { ...first, message, leftOut: (first.leftOut ?? 0) + values };
  });
}

/** All that was found in a file. The counts of each cause are added up. */
export function contentOf(format: string, found: readonly Found[]): LogContent {
  const totals = new Map<string, number>();
  for (const { omitted = [] } of found)
    for (const [cause, values] of omitted)
      if (values > 0) totals.set(cause, (totals.get(cause) ?? 0) + values);
  return {
    format,
    parts: found.flatMap(({ parts = [] }) => parts),
    problems: oneForEachCause(found.flatMap(({ problems = [] }) => problems)),
    omitted: totals.size > 0 ? totals : undefined,
  };
}
