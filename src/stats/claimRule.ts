import type { Difference, NoDifference } from './difference';
import { ALPHA } from './distributions';
import { holm } from './multiplicity';

/** A set leans against a claim when its interval is below zero, but not once all the sets are allowed for. */
type Stance = 'backs' | 'opposes' | 'leans-against' | 'unclear' | 'undefined';

export interface ClaimJudgement {
  verdict: 'supported' | 'contradicted' | 'unsupported';
  /** In the order given. */
  sets: { stance: Stance; adjustedP: number | null }[];
  /** What an unsupported claim lacks. */
  missing?: 'not-shown-on-set' | 'no-other-sets' | 'set-leans-against' | 'too-little-backing';
}

type SetDifference = Pick<Difference, 'difference' | 'p'> | NoDifference;

/**
 * Judges "A is more robust than B, going by set `on`". Any one set can contradict, so that side is
 * corrected for the number of sets. Support needs several tests to pass at once, and so needs no correction.
 */
export function judgeClaim(perSet: readonly SetDifference[], on: number): ClaimJudgement {
  const adjusted = holm(perSet.flatMap((set) => ('reason' in set ? [] : [set.p])));
  let next = 0;
  const sets = perSet.map((set): ClaimJudgement['sets'][number] => {
    if ('reason' in set) return { stance: 'undefined', adjustedP: null };
    const adjustedP = adjusted[next++];
    if (set.p >= ALPHA) return { stance: 'unclear', adjustedP };
    if (set.difference > 0) return { stance: 'backs', adjustedP };
    return { stance: adjustedP < ALPHA ? 'opposes' : 'leans-against', adjustedP };
  });
  const stances = sets.map(({ stance }) => stance);
  if (stances.includes('opposes')) return { verdict: 'contradicted', sets };
  const missing = whatIsMissing(stances, on);
  return missing ? { verdict: 'unsupported', sets, missing } : { verdict: 'supported', sets };
}

function whatIsMissing(stances: Stance[], on: number): ClaimJudgement['missing'] {
  if (stances[on] !== 'backs') return 'not-shown-on-set';
  const others = stances.filter((stance, i) => i !== on && stance !== 'undefined');
  if (others.length === 0) return 'no-other-sets';
  if (others.includes('leans-against')) return 'set-leans-against';
  const backing = others.filter((stance) => stance === 'backs').length;
  return backing > others.length / 2 ? undefined : 'too-little-backing';
}
