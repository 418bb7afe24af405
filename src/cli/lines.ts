import { count } from '../text/phrases';

/** Says how many were not shown, if any. */
export function leftOut(total: number, most: number, noun: string): string[] {
  return total > most ? [`--json has the ${count(total - most, `other ${noun}`)}.`] : [];
}

/** The blocks that have lines, with a blank line between them. */
export function paragraphs(blocks: readonly string[][]): string[] {
  return blocks.filter(({ length }) => length > 0).flatMap((block, at) => (at > 0 ? ['', ...block] : block));
}
