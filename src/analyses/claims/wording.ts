import { ALPHA } from '../../stats/distributions';
import type { ClaimJudgement } from '../../stats/claimRule';
import { digitsFor, interval, signed, significant } from '../../text/numbers';
import { count, listOf, sentences } from '../../text/phrases';
import type { ClaimSet, ClaimVerdict, Judgement, Unit } from './result';

export type SideNames = Record<'better' | 'than', string>;

/** The weightiest first. */
export const VERDICT_WORDS: Record<ClaimVerdict, string> = {
  contradicted: 'Contradicted',
  unsupported: 'Unsupported',
  supported: 'Supported',
  unchecked: "Can't be checked",
  unresolved: "Can't be checked",
};

type Figures = Pick<ClaimSet, 'difference' | 'ci'>;

/** Enough decimals for its interval, or with none for two figures of the difference. */
export function digitsOf({ difference, ci }: Figures): number {
  return digitsFor({ ci: ci ?? (difference ? [0, Math.abs(difference)] : null) });
}

function amount(lead: Figures, unit: Unit): string {
  return `${signed(lead.difference, digitsOf(lead))}${unit === 'points' ? ' points' : ''}`;
}

/** "fog (+4.0 points, 95% interval +2.1 to +5.9)". */
function figures({ label, unit }: ClaimSet, lead: Figures): string {
  return `${label} (${amount(lead, unit)}${lead.ci ? `, 95% interval ${interval(lead.ci, digitsOf(lead))}` : ''})`;
}

/** The plain difference beside the matched one, or what the in-domain lead could explain of it. */
function inContext(sets: readonly ClaimSet[], better: string, inDomain: Judgement['inDomain']): string {
  const [set] = sets;
  if (!set.plain) return '';
  if (!inDomain) return 'To judge "more robust" takes an in-domain set that both share.';
  const [plain, apart] = [amount(set.plain, set.unit), amount(inDomain, inDomain.unit)];
  if (set.curve) return `The plain difference on ${set.label} is ${plain}.`;
  if (set.matched) {
    // The results table may mark these sets, and the reader must learn why they don't count here.
    const blurred = sets.filter(
      ({ outcome, plain: lead, p }) => outcome === 'unclear' && (lead?.p ?? 1) < ALPHA && (p ?? 1) >= ALPHA,
    );
    return sentences(
      `In-domain, ${better} is ${apart.replace(/^[+−]/, '')} ${Number(inDomain.difference) < 0 ? 'behind' : 'ahead'}, and the intervals allow for that.`,
      blurred.length > 0 &&
        `It could explain the difference that the results table shows on ${listOf(blurred.map(({ label }) => label))}, which is therefore unclear here.`,
    );
  }
  const lead = `In-domain, the lead of ${better} is ${apart}`;
  if (set.slope === null) return `${lead}, which doesn't explain the ${plain} on ${set.label}.`;
  const usual =
    set.steepest === undefined ? '' : `; up to ${significant(set.steepest, 2)} is plausible at these scores`;
  return `${lead}. It would take a slope of ${significant(set.slope, 2)} for that to explain the ${plain} on ${set.label}${usual}.`;
}

const originalOf = ({ key, copyOf }: ClaimSet): string => copyOf ?? key;

/** Names the clearest of these sets, and counts the others. */
function clearestOf(sets: readonly ClaimSet[]): string {
  const [first] = sets.toSorted(
    (a, b) => Number(b.claimed) - Number(a.claimed) || (a.p ?? 0) - (b.p ?? 0) || (a.key < b.key ? -1 : 1),
  );
  const more = new Set(sets.map(originalOf)).size - 1;
  return `${figures(first, first)}${more > 0 ? ` and ${count(more, 'other set')}` : ''}`;
}

/** How the better side stands, to follow "A is", and the next step. */
function standingOf(
  { verdict, missing, votes: { others, backing } }: ClaimJudgement,
  sets: readonly ClaimSet[],
  than: string,
  word: string,
): [standing: string, nextStep: string] {
  const [claimed, ...rest] = sets;
  const ahead = `ahead of ${than} on ${figures(claimed, claimed)}`;
  const narrow = `"better on ${claimed.label}" and not "${word}"`;
  const more = 'Add seeds or models on both sides';
  const onlyOther = rest.find((set) => set.outcome !== 'undefined' && originalOf(set) !== claimed.key)?.label;
  const share = `${backing === others ? 'each' : backing || 'none'} of the ${count(others, 'other set')}`;

  if (verdict === 'supported')
    return [
      `${ahead} and on ${others === 1 ? onlyOther : share}`,
      'Report the difference on every set, with its interval.',
    ];
  if (verdict === 'contradicted') {
    const opposing = clearestOf(sets.filter(({ outcome }) => outcome === 'opposes'));
    return claimed.outcome === 'backs'
      ? [`${ahead} but behind on ${opposing}`, `Say ${narrow}, and report every set.`]
      : [`behind ${than} on ${opposing}`, 'Drop the claim, and report every set.'];
  }
  if (missing === 'no-other-sets')
    return [
      `${ahead}, but no other OOD set confirms it`,
      `Score both on at least one more OOD set. Until then, say ${narrow}.`,
    ];
  if (missing === 'set-leans-against') {
    const leaning = clearestOf(rest.filter(({ ci }) => ci && ci[1] < 0));
    return [`${ahead}, but may be behind on ${leaning}`, `${more} to settle it. Until then, say ${narrow}.`];
  }
  if (missing === 'too-little-backing') {
    const backers = others === 1 ? `not clearly on ${onlyOther}` : `on ${backing > 0 ? 'only ' : ''}${share}`;
    return [
      `${ahead}, but ${backers}`,
      `Say ${narrow}. ${more} to see whether most of the other sets follow.`,
    ];
  }
  const elsewhere = backing > 0 ? `, though it is ahead on ${others === 1 ? onlyOther : share}` : '';
  if (!claimed.ci)
    return [
      `not clearly ${ahead}${elsewhere}: without that set's size, one run a side can't settle it`,
      `${more}.`,
    ];
  if (claimed.steepest === undefined || !claimed.plain?.ci || claimed.plain.ci[0] <= 0)
    return [`not clearly ${ahead}${elsewhere}`, `${more} to narrow the interval, or drop the claim.`];
  return [
    `ahead of ${than} on ${figures(claimed, claimed.plain)}, but its in-domain lead could explain that`,
    `Say ${narrow}. To test "more robust", compare checkpoints or models with equal in-domain scores.`,
  ];
}

/** `sets` has the claimed set first. */
export function describeClaim(
  judgement: ClaimJudgement,
  sets: readonly ClaimSet[],
  { better, than }: SideNames,
  inDomain: Judgement['inDomain'],
): Pick<Judgement, 'verdict' | 'summary' | 'gist' | 'nextStep'> {
  const [{ verdict }, [claimed]] = [judgement, sets];
  const { label, reason, plain, unit, matched, curve, isTrainedOn } = claimed;
  const context = inContext(sets, better, inDomain);
  if (verdict === 'unsupported' && claimed.outcome === 'undefined') {
    const gist = sentences(
      `On ${label}: ${reason}`,
      plain && `The plain difference is ${amount(plain, unit)}.`,
    );
    const nextStep = isTrainedOn
      ? 'Go by a set that neither side was trained on.'
      : `Score more finished models of both on ${label}, at in-domain scores that they share.`;
    const summary = sentences("Can't be checked.", gist, !matched && context);
    return { verdict: 'unchecked', summary, gist, nextStep };
  }
  const [standing, nextStep] = standingOf(judgement, sets, than, inDomain ? 'more robust' : 'better overall');
  const where = curve ? 'at equal in-domain scores, ' : matched ? 'allowing for in-domain scores, ' : '';
  const sentence = `${better} is ${standing}.`;
  const only = verdict === 'supported' && !inDomain ? ' as "better" only' : '';
  const summary = sentences(`${VERDICT_WORDS[verdict]}${only}: ${where}${sentence}`, context);
  return { verdict, summary, gist: where.replace(/^a/, 'A') + sentence, nextStep };
}
