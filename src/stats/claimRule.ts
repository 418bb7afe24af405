import { ALPHA, holm } from './distributions';

/** A set leans against a claim when its interval is below zero, but not once all the sets are allowed for. */
type Stance = 'backs' | 'opposes' | 'leans-against' | 'unclear' | 'undefined';

export interface ClaimJudgement {
  verdict: 'supported' | 'contradicted' | 'unsupported';
  /** In the order given. */
  sets: { stance: Stance; adjustedP: number | null }[];
  /** How many other sets could be compared, and how many back the claim. Near-copies count once. */
  votes: { others: number; backing: number };
  /** What an unsupported claim lacks. */
  missing?: 'not-shown-on-set' | 'no-other-sets' | 'set-leans-against' | 'too-little-backing';
}

/** Null for a set on which the sides can't be compared. */
type SetDifference = { difference: number; p: number } | null;

/**
 * Judges "A is more robust than B, going by the first set". Any one set can contradict, so that side is
 * corrected for the number of sets. Support needs several tests to pass at once, and so needs no correction.
 * Sets with the same entry in `originals` are near-copies of one another.
 */
export function judgeClaim(
  perSet: readonly SetDifference[],
  originals: readonly unknown[] = [...perSet.keys()],
): ClaimJudgement {
  const adjusted = holm(perSet.flatMap((set) => set?.p ?? []));
  let next = 0;
  const sets = perSet.map((set): ClaimJudgement['sets'][number] => {
    if (!set) return { stance: 'undefined', adjustedP: null };
    const adjustedP = adjusted[next++];
    if (set.p >= ALPHA) return { stance: 'unclear', adjustedP };
    if (set.difference > 0) return { stance: 'backs', adjustedP };
    return { stance: adjustedP < ALPHA ? 'opposes' : 'leans-against', adjustedP };
  });
  const has = (wanted: Stance): boolean => sets.some(({ stance }) => stance === wanted);
  // Near-copies have one vote, which most of them must cast. Those of the claimed set have none.
  const leads = new Map<unknown, number>();
  for (const [at, { stance }] of sets.entries())
    if (stance !== 'undefined' && originals[at] !== originals[0])
      leads.set(originals[at], (leads.get(originals[at]) ?? 0) + (stance === 'backs' ? 1 : -1));
  const votes = { others: leads.size, backing: [...leads.values()].filter((lead) => lead > 0).length };
  if (has('opposes')) return { verdict: 'contradicted', sets, votes };
  const unsupported = { verdict: 'unsupported', sets, votes } as const;
  if (sets[0].stance !== 'backs') return { ...unsupported, missing: 'not-shown-on-set' };
  if (votes.others === 0) return { ...unsupported, missing: 'no-other-sets' };
  if (has('leans-against')) return { ...unsupported, missing: 'set-leans-against' };
  if (votes.backing <= votes.others / 2) return { ...unsupported, missing: 'too-little-backing' };
  return { verdict: 'supported', sets, votes };
}
