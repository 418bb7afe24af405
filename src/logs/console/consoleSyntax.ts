import type { LogProblem } from '../format';
import { RecordSheet } from '../json/records';
import { INCOMPLETE, type LineSyntax } from '../lines/lineReader';
import { problemAt, ProblemList } from '../problemList';
import type { Dialect } from '../sheet/dialect';
import type { Sheet } from '../sheet/sheet';
import { consoleRecord } from './consoleRecord';

/** What a training script printed. Most lines are no records, and that is no problem. */
export class ConsoleSyntax implements LineSyntax {
  readonly problems = new ProblemList();
  /** Settings, warnings and the frames of progress bars come before the first score. */
  readonly patience = 50_000;
  private readonly records = new RecordSheet();

  get sheet(): Sheet {
    return this.records.sheet;
  }

  take(text: string, line: number): void {
    const record = consoleRecord(text);
    if (record) this.records.add(record, line);
  }

  takeTail(text: string, line: number): LogProblem | undefined {
    if (!consoleRecord(text)) return undefined;
    if (!/[}\]]\s*$/.test(text)) return problemAt(line, INCOMPLETE);
    this.take(text, line);
    return undefined;
  }

  dialect(): Dialect {
    return { format: 'console', certain: true, plainRecords: true };
  }

  whyNoRecords(): string {
    return 'No line gives both a score and a step or an epoch.';
  }
}
