import type { Source, Statement } from '../../reading/reading';
import { about, decisionsOf, fieldsIn, firstMatch, meaningOf, slotNames } from '../../reading/template';
import type { LogProblem } from '../format';
import { problemAt, ProblemList } from '../problemList';
import { putCell, tidyText } from '../sheet/cells';
import { Sheet, type Dialect } from '../sheet/sheet';
import { INCOMPLETE, type LineSyntax } from './lineReader';

const LONGEST_LINE = 2000;
const spaced = (text: string): string => tidyText(text).replace(/\s+/g, ' ');

/** Printed lines, as the user's templates describe them. A field holds for the lines below, until it comes again. */
export class TemplateSyntax implements LineSyntax {
  readonly sheet = new Sheet();
  readonly problems = new ProblemList();
  readonly patience = Infinity;
  private readonly templates: Statement[];
  private readonly used = new Set<Statement>();
  private readonly labels = new Map<string, string>();

  constructor({ stated }: Source) {
    this.templates = about('line', stated).map((each) => ({ ...each, text: spaced(each.text) }));
  }

  take(text: string, line: number, labels = this.labels): void {
    const match = text.length > LONGEST_LINE ? undefined : firstMatch(this.templates, spaced(text));
    if (!match) return;
    this.used.add(match.statement);
    const fields = [...fieldsIn(spaced(text), match.slots)];
    const scores = fields.filter(([name]) => meaningOf(name, 'line') === 'score');
    for (const field of fields) if (!scores.includes(field)) labels.set(...field);
    if (scores.length === 0) return;
    for (const [name, cell] of [...labels, ...scores]) putCell(this.sheet, this.sheet.column(name), cell);
    this.sheet.endRow(line);
  }

  takeTail(text: string, line: number): LogProblem | undefined {
    // A program ends each line that it prints, so a number at the very end may be cut short.
    const last = firstMatch(this.templates, spaced(text))?.slots.at(-2);
    if (last && /^[.e+-]*$/.test(spaced(text).slice(last.end))) return problemAt(line, INCOMPLETE);
    return void this.take(text, line, new Map(this.labels));
  }

  dialect(): Dialect {
    const slots = this.templates.flatMap(({ text }) => slotNames(text));
    const names = new Set(slots.filter((name) => name[0] !== '*'));
    const { by } = this.templates[0];
    return {
      format: 'console',
      certain: true,
      stated: [...names].map((column) => ({ place: 'column', column, text: meaningOf(column, 'line'), by })),
      decisions: [...this.used].flatMap(decisionsOf),
    };
  }

  whyNoRecords(): string {
    return 'No line fits a template that holds a score.';
  }
}
