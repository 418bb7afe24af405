import { pastLimit } from '../limits';
import { fieldOf, putCell, type Field } from '../sheet/cells';
import { Sheet } from '../sheet/sheet';
import { CONFIGURATION } from '../sheet/vocabulary';
import { visitLeaves } from './flatten';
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
    const isWhole = visitLeaves(record, separator, (key, value) => {
      if (value === null || value === undefined) return;
      if (Array.isArray(value) && !CONFIGURATION.test(key)) return void this.field(key);
      const field = this.field(key);
      if (typeof value === 'number' && !field.keepsText) sheet.putNumber(field.column, value);
      else putCell(sheet, field, typeof value === 'string' ? value : JSON.stringify(value));
    });
    sheet.endRow(line);
    return isWhole ? undefined : `has a key that ${pastLimit('keyLength')}, so its value was left out`;
  }

  private field(key: string): Field {
    let field = this.fields.get(key);
    // The column is gone if it came with a row that was rolled back.
    if (!field || this.sheet.columns.at(field.column)?.name !== key)
      this.fields.set(key, (field = fieldOf(this.sheet, key)));
    return field;
  }
}
