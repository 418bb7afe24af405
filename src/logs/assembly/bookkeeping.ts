const BOOKKEEPING =
  /(^|[^a-z])(epochs?|steps?|iter(ation)?s?|lr\d*|learning.rate|(run)?time(stamp)?|seconds?|tokens|flos|mem(ory)?)$|(^|\/)lr[^a-z]/i;

/** Counters, schedules and timings, which distinct runs share and one run's logs may not. */
export function isBookkeeping(key: string): boolean {
  return BOOKKEEPING.test(key);
}
