/** q-values, in the order given. Keeping those under a level holds the false discovery rate to it. */
export function benjaminiHochberg(ps: readonly number[]): number[] {
  const order = ascending(ps);
  const adjusted = new Array<number>(ps.length);
  let least = 1;
  for (let rank = ps.length; rank >= 1; rank--) {
    const index = order[rank - 1];
    adjusted[index] = least = Math.min(least, ps[index] * (ps.length / rank));
  }
  return adjusted;
}

/** Holm's adjusted p-values, in the order given. They bound the chance of even one false rejection. */
export function holm(ps: readonly number[]): number[] {
  const adjusted = new Array<number>(ps.length);
  let most = 0;
  ascending(ps).forEach((index, before) => {
    adjusted[index] = most = Math.min(1, Math.max(most, ps[index] * (ps.length - before)));
  });
  return adjusted;
}

function ascending(ps: readonly number[]): number[] {
  return ps.map((_, i) => i).sort((i, j) => ps[i] - ps[j]);
}
