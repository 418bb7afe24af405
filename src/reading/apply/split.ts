/** Gives the fields within columns' names, and within cells, columns of their own. Then all fields are alike. */

import { ProblemList } from '../../logs/problemList';
import type { KeyHint } from '../../logs/run';
import { notANumber, putCell } from '../../logs/sheet/cells';
import { Sheet, Spelling } from '../../logs/sheet/sheet';
import { isStated, type Statement } from '../reading';
import { fieldsIn, firstMatch, meaningOf, slotNames } from '../template';

type Fields = ReadonlyMap<string, string>;
const OF_THE_KEY = ['set', 'metric', 'score'];

/** A sheet that is made from another. */
export class SplitSheet {
  readonly sheet = new Sheet();
  readonly problems = new ProblemList();
  /** The meanings of the new columns. */
  readonly given: Statement[] = [];
  /** By the new names of columns. */
  readonly hints = new Map<string, KeyHint>();
  private readonly names = new Map<string, string>();

  /** `used` are the statements that fitted. A field's column is named as in its template, unless one that stays has that name. */
  constructor(
    readonly used: ReadonlySet<Statement>,
    staying: readonly string[],
  ) {
    for (const statement of used)
      for (const slot of slotNames(statement.text)) {
        const text = meaningOf(slot, statement.place);
        const isOfKey = statement.place === 'key' && OF_THE_KEY.includes(text);
        if (slot[0] === '*' || isOfKey || this.names.has(slot)) continue;
        const name = slot.replace('-', '_');
        const column = !staying.includes(name) ? name : text === 'model' ? 'variant' : `${name} (2)`;
        this.names.set(slot, column);
        this.given.push({ place: 'column', column, text, by: isStated(statement) ? statement.by : 'format' });
      }
  }

  putFields(fields: Fields): void {
    for (const [slot, text] of fields) {
      const name = this.names.get(slot);
      if (name !== undefined) putCell(this.sheet, this.sheet.column(name), text);
    }
  }
}

/** A row becomes one for each run, step or example that the names of its columns hold. */
export function splitByKeys(
  from: Sheet,
  statements: readonly Statement[],
  splits: ReadonlySet<number>,
  leftOut: ReadonlySet<number>,
): SplitSheet {
  const matches = from.columns.map(({ name, numbers, texts }, at) => {
    const match = splits.has(at) ? firstMatch(statements, name) : undefined;
    // A template that takes the whole name, as `{model}` does, is meant for scores only.
    return match?.slots.length === 1 && texts > numbers ? undefined : match;
  });
  const staying = from.columns.flatMap(({ name }, at) => (matches[at] || leftOut.has(at) ? [] : name));
  const split = new SplitSheet(new Set(matches.flatMap((match) => match?.statement ?? [])), staying);
  const shared = new Map<string, Fields>();
  // For each column: its new name, and what its name said of the run. Undefined for one that is left out.
  const columns = from.columns.map(({ name: whole }, at) => {
    const match = matches[at];
    if (!match) return leftOut.has(at) ? undefined : { name: whole };
    const fields = fieldsIn(whole, match.slots);
    const [set, metric, score] = OF_THE_KEY.map((slot) => fields.get(slot));
    for (const slot of OF_THE_KEY) fields.delete(slot);
    const name =
      fields.size === 0 && set !== undefined ? whole : [set, metric ?? score].filter(Boolean).join('/');
    if (set !== undefined) split.hints.set(name, { set, metric: metric ?? score, isScore: true });
    else if (metric !== undefined || (name === '' && isStated(match.statement)))
      split.hints.set(name, { isScore: true });
    if (fields.size === 0) return { name };
    const text = JSON.stringify([...fields]);
    if (!shared.has(text)) shared.set(text, fields);
    return split.given.some(({ column }) => column === name) ? undefined : { name, fields: shared.get(text) };
  });

  for (const [row, line] of from.lines.entries()) {
    const common: number[] = [];
    const own = new Map<Fields, number[]>();
    for (let entry = from.starts[row]; entry < from.starts[row + 1]; entry++) {
      const column = columns[from.entryColumns[entry]];
      if (!column) continue;
      if (column.name === '' && from.entrySpellings[entry] === Spelling.text)
        split.problems.add(line, notANumber(from, entry), 1);
      else if (!column.fields) common.push(entry);
      else if (!own.get(column.fields)?.push(entry)) own.set(column.fields, [entry]);
    }
    for (const [fields, entries] of own.size > 0 ? own : [[new Map(), []] as const]) {
      split.putFields(fields);
      for (const entry of [...common, ...entries])
        from.copyEntry(entry, split.sheet, columns[from.entryColumns[entry]]?.name);
      split.sheet.endRow(line);
    }
  }
  return split;
}

/** The cells of some columns give way to the fields within them. A cell that no template fits names its run or set. */
export function splitByCells(from: Sheet, templates: ReadonlyMap<number, readonly Statement[]>): SplitSheet {
  const staying = from.columns.flatMap(({ name }, at) => (templates.has(at) ? [] : name));
  const split = new SplitSheet(new Set([...templates.values()].flat()), staying);
  const { sheet, given } = split;
  for (const [row, line] of from.lines.entries()) {
    for (let entry = from.starts[row]; entry < from.starts[row + 1]; entry++) {
      const statements = templates.get(from.entryColumns[entry]);
      const text = statements ? String(from.cellAt(entry)) : '';
      const match = statements && firstMatch(statements, text);
      if (!statements) from.copyEntry(entry, sheet);
      else if (match) split.putFields(fieldsIn(text, match.slots));
      else sheet.putText(sheet.column(given.find((field) => field.text !== 'step')?.column ?? 'run'), text);
    }
    sheet.endRow(line);
  }
  return split;
}
