import { pastLimit } from '../limits';
import { quoted } from '../problemList';
import { fieldOf, putCell, type Field } from '../sheet/cells';
import { Sheet } from '../sheet/sheet';
import { CONFIGURATION } from '../sheet/vocabulary';
import { visitLeaves } from './flatten';
import { scoresBySet, seemsToHoldScores } from './lists';
import type { JsonObject } from './parseJson';

/** Puts JSON objects into a sheet, one a row. */
export class RecordSheet {
  readonly sheet = new Sheet();
  private readonly fields = new Map<string, Field>();

  /**
   * Nested keys are joined as their writer's other logs join them: W&B with dots, most others with slashes.
   * Returns what was left out, as the end of a sentence about the line.
   */
  add(record: JsonObject, line: number, separator = '/'): string | undefined {
    const { sheet } = this;
    const missed: string[] = [];
    const put = (key: string, value: unknown): void => {
      if (value === null || value === undefined) return;
      const known = sheet.columns.length;
      const field = this.field(key);
      if (Array.isArray(value) && !CONFIGURATION.test(key)) {
        // Said once, at the line that brings the key.
        if (field.column >= known && seemsToHoldScores(key, value)) missed.push(key);
      } else if (typeof value === 'number' && !field.keepsText) sheet.putNumber(field.column, value);
      else putCell(sheet, field, typeof value === 'string' ? value : JSON.stringify(value));
    };
    const isWhole = visitLeaves(record, separator, put, (key, list) =>
      CONFIGURATION.test(key) ? undefined : scoresBySet(list),
    );
    sheet.endRow(line);
    if (!isWhole) return `has a key that ${pastLimit('keyLength')}, so its value was left out`;
    return missed.length > 0
      ? `has a list under ${quoted(missed[0])} that does not name a set for each score, so such lists were left out`
      : undefined;
  }

  private field(key: string): Field {
    let field = this.fields.get(key);
    // The column is gone if it came with a row that was rolled back.
    if (!field || this.sheet.columns.at(field.column)?.name !== key)
      this.fields.set(key, (field = fieldOf(this.sheet, key)));
    return field;
  }
}
