/** Where a result is kept, and for how long it holds. */
interface Slot {
  /** The result is dropped when this object is. */
  owner: object;
  /** Tells apart the results of one owner. */
  name?: string;
  /** The result holds while these are the very same items. */
  inputs?: readonly unknown[];
}

/** Enough for an owner's findings, views and a few choices in each. The oldest goes first. */
const MOST_NAMES = 64;

/**
 * Remembers a function by the identity of its first argument; further ones, such as a task, are only passed on.
 * Runs, groups and studies never change in place, so identity is enough. `slotOf` is for a result that depends on
 * more: `memo(rank, (runs, by) => ({ owner: runs[0], name: by, inputs: runs }))`. A call that throws keeps nothing.
 */
export function memo<Args extends [object, ...unknown[]], Result>(
  compute: (...args: Args) => Result,
  slotOf?: NoInfer<(...args: Args) => Slot>,
): (...args: Args) => Result {
  if (slotOf) return memoInSlots(compute, slotOf);
  const results = new WeakMap<object, Result>();
  return (...args) => {
    let result = results.get(args[0]);
    if (result === undefined && !results.has(args[0])) results.set(args[0], (result = compute(...args)));
    return result as Result;
  };
}

function memoInSlots<Args extends unknown[], Result>(
  compute: (...args: Args) => Result,
  slotOf: (...args: Args) => Slot,
): (...args: Args) => Result {
  // A list, as most owners have one result, and there may be an owner for each row of a large table.
  const keptBy = new WeakMap<object, { name?: string; inputs: readonly unknown[]; result: Result }[]>();
  return (...args) => {
    const { owner, name, inputs = [] } = slotOf(...args);
    const last = keptBy.get(owner)?.find((each) => each.name === name);
    if (last?.inputs.length === inputs.length && inputs.every((item, at) => item === last.inputs[at]))
      return last.result;
    const result = compute(...args);
    const others = keptBy
      .get(owner)
      ?.filter((each) => each.name !== name)
      .slice(1 - MOST_NAMES);
    keptBy.set(owner, others ? [...others, { name, inputs, result }] : [{ name, inputs, result }]);
    return result;
  };
}

const MOST_REMEMBERED = 50_000;

/** Remembers a pure function of a name. It starts afresh when full, so a long-lived server stays bounded. */
export function memoByName<Result extends object | boolean | number | string>(
  compute: (name: string) => Result,
): (name: string) => Result {
  const results = new Map<string, Result>();
  return (name) => {
    let result = results.get(name);
    if (result === undefined) {
      if (results.size >= MOST_REMEMBERED) results.clear();
      results.set(name, (result = compute(name)));
    }
    return result;
  };
}

/** A value that is worked out when first asked for, and then kept with whatever holds this function. */
export function lazy<Value extends object>(compute: () => Value): () => Value {
  let value: Value | undefined;
  return () => (value ??= compute());
}

const MOST_INTERNED = 256;

/** Gives the first of all values with the same JSON, so that what is cached by its identity serves them all. */
export function interned<Value>(): (value: Value) => Value {
  const known = new Map<string, Value>();
  return (value) => {
    const text = JSON.stringify(value);
    if (known.size >= MOST_INTERNED && !known.has(text)) known.clear();
    if (!known.has(text)) known.set(text, value);
    return known.get(text) ?? value;
  };
}
