import type { Task } from '../analyses/analysis';
import type { Assumption } from '../study/assumptions';
import { printable } from '../text/printable';

/** Where a command writes. Tests collect the text; `main.ts` connects it to the process. */
export interface Output {
  /** To standard output, as given. Await it between the pieces of a long output, so that memory stays flat. */
  out(text: string): void | Promise<void>;
  /** To standard error, as given. */
  err(text: string): void;
  /** Shows the progress of long work. Absent unless standard error is a terminal. */
  task?: Task;
  /** A command sets this to 1 when it ran well but found faults. */
  exitCode?: number;
}

/** Prints lines that may quote a log, whose control characters must not reach the terminal. */
export function printLines(output: Output, lines: readonly string[]): void {
  void output.out(lines.map((line) => `${printable(line)}\n`).join(''));
}

/** NaN and the infinities become null. */
export function printJson(output: Output, document: unknown): void {
  void output.out(`${JSON.stringify(document)}\n`);
}

export function assumptionLines(assumptions: readonly Assumption[]): string[] {
  return assumptions.map(({ text, flag }) => (flag ? `${text} [${flag}]` : text));
}

/** A command that is done by then shows nothing. */
const QUIET_MS = 1000;
const REDRAW_MS = 100;
const ERASE_LINE = '\r\x1b[K';

/** One line on a terminal that says how far the work is. */
export class ProgressLine implements Task {
  private nextDraw = performance.now() + QUIET_MS;
  private isShown = false;

  constructor(private readonly write: (text: string) => void) {}

  progress(label: string, done: number, total: number): void {
    const now = performance.now();
    if (now < this.nextDraw) return;
    this.nextDraw = now + REDRAW_MS;
    this.isShown = true;
    this.write(`${ERASE_LINE}${label}: ${Math.floor((100 * done) / Math.max(1, total))}%`);
  }

  /** Call it before anything else is written. */
  erase(): void {
    if (this.isShown) this.write(ERASE_LINE);
    this.isShown = false;
  }
}
