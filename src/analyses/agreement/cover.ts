/** The search gives up proving that a cover is the smallest after this many steps. */
const MOST_STEPS = 50_000;

/**
 * The fewest sets such that each set is chosen or agrees with a chosen one; `agreeing[i]` lists those that
 * agree with set i. Branch and bound, greediest choice first. Ties go by position.
 */
export function smallestCover(agreeing: readonly (readonly number[])[]): number[] {
  const reach = agreeing.map((others, index) => [index, ...others]);
  const widest = Math.max(1, ...reach.map((sets) => sets.length));
  const coveredBy = new Int32Array(reach.length);
  const gainOf = (set: number): number => reach[set].filter((other) => coveredBy[other] === 0).length;
  const mark = (set: number, change: number): void =>
    reach[set].forEach((other) => (coveredBy[other] += change));
  const hardestFirst = reach.map((_, set) => set).sort((a, b) => reach[a].length - reach[b].length);
  let best = hardestFirst;
  let steps = 0;

  const extend = (chosen: number[]): void => {
    const bare = hardestFirst.filter((set) => coveredBy[set] === 0);
    if (chosen.length + Math.ceil(bare.length / widest) >= best.length) return;
    if (bare.length === 0) return void (best = chosen);
    // Whatever the cover, it holds the set with the fewest partners or one of those partners.
    const options = reach[bare[0]].map((set) => ({ set, gain: gainOf(set) }));
    steps += options.length;
    for (const { set } of options.sort((a, b) => b.gain - a.gain || a.set - b.set)) {
      mark(set, 1);
      extend([...chosen, set]);
      mark(set, -1);
      if (steps > MOST_STEPS) return;
    }
  };
  extend([]);
  return best.toSorted((a, b) => a - b);
}
