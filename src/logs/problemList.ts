import { count } from '../text/phrases';
import type { LogProblem } from './format';
import { LIMITS } from './limits';

/** Keeps the first few problems and counts the others, so that a ruined file costs no memory. */
export class ProblemList {
  private readonly first: LogProblem[] = [];
  private others = 0;

  /** `predicate` continues a sentence that begins "Line 12". */
  add(line: number, predicate: string): void {
    if (this.first.length < LIMITS.problemsInFile) this.first.push(problemAt(line, predicate));
    else this.others++;
  }

  list(): LogProblem[] {
    if (this.others === 0) return [...this.first];
    return [...this.first, { message: `Later lines have ${count(this.others, 'more problem')}.` }];
  }
}

export function problemAt(line: number, predicate: string): LogProblem {
  return { line, message: `Line ${line} ${predicate}.` };
}

/** Text from a log, short enough for a message. */
export function quoted(text: string): string {
  return JSON.stringify(text.length > 60 ? `${text.slice(0, 60)}…` : text);
}
