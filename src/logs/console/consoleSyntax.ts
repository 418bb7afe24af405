import type { LogProblem } from '../format';
import type { JsonObject } from '../json/parseJson';
import { RecordSheet } from '../json/records';
import { INCOMPLETE, type LineSyntax } from '../lines/lineReader';
import { problemAt, ProblemList } from '../problemList';
import type { Dialect } from '../sheet/dialect';
import type { Sheet } from '../sheet/sheet';
import { EVALUATION_KEY, readPrinted, type PrintedLine } from './consoleRecord';

/** "Epoch 3/10" or "--- epoch 3 ---" on a line of its own. */
const HEADING = /^\W*epoch[ :]+(\d+)(?: ?\/ ?\d+)?\W*$/i;
/** The step of evaluations that print none: the first is 1, the next 2. */
const COUNT = 'evaluation';

/** What a training script printed. Most lines are no records, and that is no problem. */
export class ConsoleSyntax implements LineSyntax {
  readonly problems = new ProblemList();
  /** Settings, warnings and the frames of progress bars come before the first score. */
  readonly patience = 50_000;
  private readonly records = new RecordSheet();
  private readonly evaluations = new Map<string, number>();
  private epoch?: number;
  private sawStep = false;

  get sheet(): Sheet {
    return this.records.sheet;
  }

  take(text: string, line: number): void {
    const heading = text.length < 200 ? HEADING.exec(text) : null;
    if (heading) return void (this.epoch = Number(heading[1]));
    const printed = readPrinted(text);
    const row = printed && this.rowOf(printed);
    if (!row) return;
    this.records.add(row, line);
    this.sawStep ||= printed.hasStep;
    const key = evaluationKey(printed);
    if (key !== undefined) this.evaluations.set(key, (this.evaluations.get(key) ?? 0) + 1);
  }

  takeTail(text: string, line: number): LogProblem | undefined {
    const printed = readPrinted(text);
    const row = printed && this.rowOf(printed);
    if (!row) return undefined;
    if (!printed.isDictionary) return problemAt(line, INCOMPLETE);
    this.records.add(row, line);
    return undefined;
  }

  dialect(): Dialect {
    const counts = !this.sawStep && this.epoch === undefined;
    return {
      format: 'console',
      certain: true,
      plainRecords: true,
      steps: counts ? [COUNT] : [],
      ignored: /^(evaluation|v_num)$/,
    };
  }

  whyNoRecords(): string {
    return 'No line gives both a score and a step or an epoch.';
  }

  private rowOf(printed: PrintedLine): JsonObject | undefined {
    const { record, hasScore, hasStep } = printed;
    if (!hasScore) return undefined;
    if (this.epoch !== undefined) return { epoch: this.epoch, ...record };
    if (hasStep) return record;
    const key = this.sawStep ? undefined : evaluationKey(printed);
    return key === undefined ? undefined : { ...record, [COUNT]: (this.evaluations.get(key) ?? 0) + 1 };
  }
}

/** Tells one set's printed dictionaries from another's. */
function evaluationKey({ record, isDictionary }: PrintedLine): string | undefined {
  return isDictionary ? Object.keys(record).find((key) => EVALUATION_KEY.test(key)) : undefined;
}
