/** Returns a function that gives each name back, with "(2)", "(3)" and so on when it has seen it before. */
export function uniqueNames(): (name: string) => string {
  const seen = new Map<string, number>();
  return (name) => {
    const ordinal = (seen.get(name) ?? 0) + 1;
    seen.set(name, ordinal);
    return ordinal > 1 ? `${name} (${ordinal})` : name;
  };
}
