import type { Figure, PrintedBlock, Table } from '../page/blocks';
import type { Section } from '../page/report';

/** Near the top of every file of a report, so that a later report knows that it may replace the file. */
export const SIGNATURE = 'ood_lens_report';

/** How a format writes each part of a report. Every text that it is given has been through its `escape`. */
export interface Markup {
  escape(text: string): string;
  section(title: string, number: number): string;
  heading(text: string): string;
  answer(text: string): string;
  paragraph(text: string): string;
  /** The words that begin an item of a list. */
  lead(text: string): string;
  list(items: string[]): string;
  /** These two escape their own texts. */
  table(table: Table, number: number): string;
  figure(figure: Figure, number: number): string;
}

/** The sections' titles and blocks, with tables and figures numbered through the report. */
export function markedUp(sections: readonly Section[], markup: Markup): string[] {
  const { escape } = markup;
  let [tables, figures] = [0, 0];
  const write = (block: PrintedBlock): string => {
    if (block.kind === 'table') return markup.table(block, ++tables);
    if (block.kind === 'figure') return markup.figure(block, ++figures);
    if (block.kind !== 'list') return markup[block.kind](escape(block.text));
    return markup.list(
      block.items.map(({ lead, text }) => (lead ? markup.lead(escape(lead)) : '') + escape(text)),
    );
  };
  return sections.flatMap(({ title, blocks }, at) => [
    markup.section(escape(title), at + 1),
    ...blocks.map(write),
  ]);
}
