const MOST_REMEMBERED = 50_000;

/** Remembers a pure function of a name. It starts afresh when full, so a long-lived server stays bounded. */
export function memoised<Result extends object | boolean>(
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
