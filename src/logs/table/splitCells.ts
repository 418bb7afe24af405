const DELIMITERS = ['\t', ';', ',', '|'];
/** Blank lines, Excel's `sep=`, a Markdown fence or rule. */
export const DECORATION = /^(?:[\s,;|:-]*|"?sep=.?"?|```\w*)$/;
export const NOTE = /^(#|\/\/)/;

/** The cells of a record, or undefined while a quoted cell is still open. Padding may precede a quote. */
export function splitCells(record: string, delimiter: string): string[] | undefined {
  const cells: string[] = [];
  for (let start = 0; start <= record.length;) {
    let opening = start;
    while (record[opening] === ' ') opening++;
    let inner = '';
    if (record[opening] === '"') {
      let closing = record.indexOf('"', opening + 1);
      while (closing >= 0 && record[closing + 1] === '"') closing = record.indexOf('"', closing + 2);
      if (closing < 0) return undefined;
      inner = record.slice(opening + 1, closing).replaceAll('""', '"');
      start = closing + 1;
    }
    const found = record.indexOf(delimiter, start);
    const end = found < 0 ? record.length : found;
    cells.push(inner + record.slice(start, end));
    start = end + 1;
  }
  return cells;
}

/** Splits a possible header at whichever delimiter gives the most cells. */
export function splitUnknown(record: string): { delimiter: string; cells: string[] } {
  return DELIMITERS.map((delimiter) => ({ delimiter, cells: splitCells(record, delimiter) ?? [] })).reduce(
    (best, next) => (next.cells.length > best.cells.length ? next : best),
  );
}
