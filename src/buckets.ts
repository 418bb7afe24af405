/** `Map.groupBy`, which Node 20 lacks. */
export function bucketsOf<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const buckets = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    const bucket = buckets.get(key);
    if (bucket) bucket.push(item);
    else buckets.set(key, [item]);
  }
  return buckets;
}

/** Splits each list into its buckets. */
export function splitBy<Item>(lists: readonly Iterable<Item>[], keyOf: (item: Item) => unknown): Item[][] {
  return lists.flatMap((items) => [...bucketsOf(items, keyOf).values()]);
}
