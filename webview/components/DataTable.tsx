import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { hasWords } from '../../src/text/search';
import { mostRows } from '../state/navigation';
import { Link, TextField } from './controls';

export interface DataColumn<Row> {
  title: string;
  /** What the column's cells mean, shown on hover. */
  hint?: string;
  numeric?: boolean;
  cell: (row: Row) => ComponentChildren;
  /** The cell as text. A table that has it for every column can be searched too. */
  sortBy?: (row: Row) => string;
}

interface Props<Row> {
  /** Read out by screen readers. */
  label: string;
  columns: readonly DataColumn<Row>[];
  rows: readonly Row[];
  /** Where these are only the first rows. The view is asked for more when they are needed. */
  total?: number;
  /** For rows that are edited in place: each keeps its focus, and does not move from under the pointer. */
  keyOf?: (row: Row) => string;
  isSelected?: (row: Row) => boolean;
  pageSize?: number;
}

const ALPHABET = new Intl.Collator(undefined, { numeric: true });

/** The number that a cell starts with, as in "−0.21 ± 0.03" or "<0.001". */
function numberIn(cell: string): number {
  return parseFloat(cell.replace('−', '-').replace(/[<>,▲▼]/g, ''));
}

/** Cells with no number go last either way. */
function sorted<Row>(
  rows: readonly Row[],
  { sortBy = String, numeric }: DataColumn<Row>,
  sign: number,
): Row[] {
  if (!numeric) return rows.toSorted((a, b) => sign * ALPHABET.compare(sortBy(a), sortBy(b)));
  return rows
    .map((row) => ({ row, number: sign * numberIn(sortBy(row)) }))
    .sort((a, b) => Number(isNaN(a.number)) - Number(isNaN(b.number)) || a.number - b.number)
    .map(({ row }) => row);
}

export function DataTable<Row>(props: Props<Row>): VNode {
  const { label, columns, total = props.rows.length, keyOf, pageSize = 15 } = props;
  const [order, setOrder] = useState<{ title: string; sign: number }>();
  const [shown, setShown] = useState(pageSize);
  const [sought, setSought] = useState('');
  const places = useRef(new Map<string, number>()).current;

  let { rows } = props;
  if (keyOf) {
    for (const key of rows.map(keyOf)) if (!places.has(key)) places.set(key, places.size);
    rows = rows.toSorted((a, b) => (places.get(keyOf(a)) ?? 0) - (places.get(keyOf(b)) ?? 0));
  }
  if (sought)
    rows = rows.filter((row) => hasWords(columns.map(({ sortBy }) => sortBy?.(row)).join(' '), sought));
  const sortedBy = columns.find(({ title }) => title === order?.title);
  if (order && sortedBy) rows = sorted(rows, sortedBy, order.sign);

  const unfetched = total - props.rows.length;
  const left = Math.max(0, rows.length - shown) + unfetched;
  // Searching or sorting the first rows alone would mislead.
  const wanted = sought || order ? total : shown;
  useEffect(() => {
    if (unfetched > 0 && wanted > props.rows.length) mostRows.value = Math.max(wanted, mostRows.value ?? 0);
  }, [wanted, unfetched]);

  const canSearch = total > pageSize && columns.every(({ sortBy }) => sortBy);
  const header = ({ title, hint, numeric, sortBy }: DataColumn<Row>): VNode => {
    const sign = order?.title === title ? order.sign : 0;
    const sorter = (
      <button type="button" onClick={() => setOrder({ title, sign: -sign || (numeric ? -1 : 1) })}>
        {title}
      </button>
    );
    const direction = sign < 0 ? 'descending' : sign > 0 ? 'ascending' : undefined;
    return (
      <th scope="col" class={numeric ? 'numeric' : undefined} title={hint} aria-sort={direction}>
        {sortBy ? sorter : title}
      </th>
    );
  };
  const line = (row: Row): VNode => (
    <tr key={keyOf?.(row)} class={props.isSelected?.(row) ? 'selected' : undefined}>
      {columns.map(({ cell, numeric }) => (
        <td class={numeric ? 'numeric' : undefined}>{cell(row)}</td>
      ))}
    </tr>
  );
  return (
    <>
      {canSearch && <TextField label="Find a row" value={sought} onChange={setSought} />}
      <div class="scrolls" tabIndex={0} role="group" aria-label={label}>
        <table aria-label={label}>
          <thead>
            <tr>{columns.map(header)}</tr>
          </thead>
          <tbody>{rows.slice(0, shown).map(line)}</tbody>
        </table>
      </div>
      {left > 0 && (
        <p>
          <Link onClick={() => setShown(shown * 4)}>Show more ({left.toLocaleString('en-US')} left)</Link>
        </p>
      )}
    </>
  );
}
