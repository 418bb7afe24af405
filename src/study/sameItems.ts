/** Whether two lists hold the very same objects in the same order, so that a result cached for one serves the other. */
export function sameItems<Item>(first: readonly Item[], second: readonly Item[]): boolean {
  return first.length === second.length && second.every((item, at) => item === first[at]);
}
