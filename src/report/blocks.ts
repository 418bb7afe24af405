import { qualified } from '../text/phrases';
import type { Block, Item, Table } from './document';

export type Column<Row> = readonly [title: string, kind: 'text' | 'number', cell: (row: Row) => string];

/** About a page. */
const MOST_ROWS = 40;

/** Shows the first rows only, and says so. Pass the weightiest first. */
export function table<Row>(
  caption: string,
  rows: readonly Row[],
  columns: readonly Column<Row>[],
  most = MOST_ROWS,
): Table {
  const total = rows.length.toLocaleString('en-US');
  const cut = ` The first ${most} of ${total} rows are shown; the CSV report has them all.`;
  return {
    kind: 'table',
    caption: rows.length > most ? caption + cut : caption,
    columns: columns.map(([title, kind]) => ({ title, numeric: kind === 'number' })),
    rows: rows.slice(0, most).map((row) => columns.map(([, , cell]) => cell(row))),
  };
}

/** Each remark once, or nothing when there are none. */
export function remarks(notes: readonly (string | undefined)[], most = 8): Block[] {
  const distinct = [...new Set(notes)].flatMap((note) => note || []);
  const rest = distinct.length > most ? [`${distinct.length - most} more remarks are left out here.`] : [];
  const items = [...distinct.slice(0, most), ...rest].map((text) => ({ text }));
  return items.length > 0 ? [{ kind: 'list', items }] : [];
}

/** Says how many were left without details, if any were. */
export function leftOut(shown: number, total: number, plural: string): Block[] {
  const text = `Details follow for ${shown} of the ${total} ${plural}. The CSV report has them all.`;
  return total > shown ? [{ kind: 'paragraph', text }] : [];
}

/** For the first page: both of two answers, but of more only the first, marked as one of many. */
export function leadingAnswers(
  topic: string,
  results: readonly { name: string; summary: string; provisional: boolean }[],
): Item[] {
  const many = results.length > 2;
  return results.slice(0, many ? 1 : 2).map(({ name, summary, provisional }) => {
    const which = many
      ? ` (${name}, the first of ${results.length})`
      : results.length > 1
        ? ` (${name})`
        : '';
    return { lead: topic + which, text: qualified(summary, provisional) };
  });
}
