import type { ComponentChildren, VNode } from 'preact';
import type { CellDetail, Table } from '../../src/page/blocks';
import { styledCaption } from '../../src/page/build';
import { Link } from '../components/controls';
import { DataTable, type DataColumn } from '../components/DataTable';
import { choices, choose, subject } from '../state/navigation';
import { links } from './controls';

function cellOf(text: string, detail?: CellDetail): ComponentChildren {
  if (!detail) return text;
  const { choose: chosen, action } = detail;
  const content = (
    <span class={detail.tone} title={detail.hint}>
      {detail.strong ? <strong>{text}</strong> : text}
      {detail.below && <small class="below">Δ {detail.below}</small>}
      {action && <small class="below">{links([action])}</small>}
    </span>
  );
  return chosen ? <Link onClick={() => choose(chosen)}>{content}</Link> : content;
}

/** A chart has said already what its table holds. */
export function PageTable(table: Table & { isOfAChart?: boolean }): VNode {
  const { rows, details } = table;
  const linked = table.columns.find(({ numeric }) => !numeric) ?? table.columns[0];
  const columns = table.columns.map((column, at): DataColumn<number> => ({
    ...column,
    sortBy: (row) => rows[row][at],
    cell: (row) => {
      const chosen = column === linked && table.choices?.[row];
      return cellOf(rows[row][at], chosen ? { choose: chosen, hint: table.choiceHint } : details?.[row][at]);
    },
  }));
  const current: Partial<Record<string, string>> = { ...choices.value, ...subject.value };
  const isSelected = (row: number): boolean => {
    const chosen = Object.entries(table.choices?.[row] ?? {});
    return chosen.length > 0 && chosen.every(([name, text]) => (current[name] ?? '') === text);
  };
  return (
    <div class={table.quotesLogs ? 'captioned quotes' : details ? 'captioned results' : 'captioned'}>
      {!table.isOfAChart && <p class="muted">{styledCaption(table)}</p>}
      <DataTable
        label={table.caption}
        rows={[...rows.keys()]}
        total={table.total}
        columns={columns}
        isSelected={isSelected}
      />
    </div>
  );
}
