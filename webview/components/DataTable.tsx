import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import { Link } from './controls';

export interface Column<Row> {
  title: string;
  /** What the column's numbers mean, shown on hover. */
  hint?: string;
  cell: (row: Row) => ComponentChildren;
  /** Makes the column sortable. Nulls go last either way. */
  sortBy?: (row: Row) => number | string | null;
  numeric?: boolean;
}

interface Order {
  title: string;
  descending: boolean;
}

function sorted<Row>(rows: readonly Row[], columns: readonly Column<Row>[], order?: Order): readonly Row[] {
  const sortBy = columns.find(({ title }) => title === order?.title)?.sortBy;
  if (!order || !sortBy) return rows;
  return [...rows].sort((first, second) => {
    const [a, b] = [sortBy(first), sortBy(second)];
    if (a === null || b === null) return Number(a === null) - Number(b === null);
    const ascending =
      typeof a === 'number' ? a - Number(b) : a.localeCompare(String(b), undefined, { numeric: true });
    return order.descending ? -ascending : ascending;
  });
}

export function DataTable<Row>(props: {
  /** Read out by screen readers. */
  label: string;
  columns: readonly Column<Row>[];
  rows: readonly Row[];
  isSelected?: (row: Row) => boolean;
  pageSize?: number;
}): VNode {
  const { columns, rows, pageSize = 30 } = props;
  const [order, setOrder] = useState<Order>();
  const [shown, setShown] = useState(pageSize);
  const header = ({ title, hint, sortBy, numeric }: Column<Row>): VNode => {
    const active = order?.title === title ? order : undefined;
    const toggle = (): void =>
      setOrder({ title, descending: active ? !active.descending : Boolean(numeric) });
    return (
      <th
        scope="col"
        class={numeric ? 'numeric' : undefined}
        title={hint}
        aria-sort={active && (active.descending ? 'descending' : 'ascending')}
      >
        {sortBy ? (
          <button type="button" onClick={toggle}>
            {title}
          </button>
        ) : (
          title
        )}
      </th>
    );
  };
  return (
    <>
      <div class="scrolls" tabIndex={0} role="group" aria-label={props.label}>
        <table aria-label={props.label}>
          <thead>
            <tr>{columns.map(header)}</tr>
          </thead>
          <tbody>
            {sorted(rows, columns, order)
              .slice(0, shown)
              .map((row) => (
                <tr class={props.isSelected?.(row) ? 'selected' : undefined}>
                  {columns.map(({ cell, numeric, hint }) => (
                    <td class={numeric ? 'numeric' : undefined} title={hint}>
                      {cell(row)}
                    </td>
                  ))}
                </tr>
              ))}
          </tbody>
        </table>
      </div>
      {rows.length > shown && (
        <p>
          <Link onClick={() => setShown(shown * 4)}>Show more ({rows.length - shown} left)</Link>
        </p>
      )}
    </>
  );
}
