import type { ClaimJudgement } from '../../stats/claimRule';
import { digitsFor, interval, signed, significant } from '../../text/numbers';
import { count, listOf } from '../../text/phrases';
import type { SetComparison } from './compareSet';
import type { ClaimResult, ClaimSet } from './result';

export interface SideNames {
  better: string;
  than: string;
}

function figures(set: ClaimSet): string {
  const digits = digitsFor(set);
  const unit = set.unit === 'points' ? ' points' : '';
  return `${signed(set.difference, digits)}${unit}, 95% interval ${interval(set.ci, digits)}`;
}

export function whyNoDifference({ outcome, spans }: SetComparison, names: SideNames): string {
  const unscored = (['better', 'than'] as const).filter((side) => !spans[side]).map((side) => names[side]);
  if (unscored.length > 0) {
    return `${listOf(unscored)} ${unscored.length > 1 ? 'have' : 'has'} no score on this set beside an in-domain one.`;
  }
  const span = (side: keyof SideNames): string =>
    `${names[side]} ${[...new Set(spans[side]?.map((end) => significant(end, 3)))].join(' to ')}`;
  const covered = `(${span('better')}, ${span('than')})`;
  switch ('reason' in outcome && outcome.reason) {
    case 'no-overlap':
      return `The in-domain scores are too far apart to be matched ${covered}.`;
    case 'too-few-models':
      return 'Single checkpoints are judged against a line through other models, and there are too few of those.';
    case 'constant':
      return 'The score on this set is constant.';
    default:
      return `Too few checkpoints lie in the in-domain range that both cover ${covered}.`;
  }
}

/** `sets` has the claimed set first. */
export function describeClaim(
  { verdict, missing }: ClaimJudgement,
  sets: readonly ClaimSet[],
  { better, than }: SideNames,
  ofModels: boolean,
): Pick<ClaimResult, 'summary' | 'nextStep'> {
  const [claimed, ...rest] = sets;
  const others = rest.filter(({ outcome }) => outcome !== 'undefined');
  const backing = others.filter(({ outcome }) => outcome === 'backs').length;
  const behind = (found: readonly ClaimSet[]): string => {
    const [worst, ...more] = found.toSorted((a, b) => (a.p ?? 0) - (b.p ?? 0) || (a.key < b.key ? -1 : 1));
    const also = more.length > 0 ? ` and on ${listOf(more.map(({ label }) => label).sort(), 2)}` : '';
    return `${worst.label} (${figures(worst)})${also}`;
  };
  const matched = 'at equal in-domain performance,';
  const leads = `${matched} ${better} is ahead of ${than} on ${claimed.label} (${figures(claimed)})`;
  const narrow = `Say "better on ${claimed.label}" and not "more robust"`;
  const more = ofModels ? 'Score more seeds or checkpoints of both' : 'Add seeds on both sides';

  if (verdict === 'contradicted') {
    const opposing = behind(sets.filter(({ outcome }) => outcome === 'opposes'));
    return claimed.outcome === 'backs'
      ? {
          summary: `Contradicted: ${leads} but behind on ${opposing}.`,
          nextStep: `${narrow}, and report every set.`,
        }
      : {
          summary: `Contradicted: ${matched} ${better} is behind ${than} on ${opposing}.`,
          nextStep: 'Drop the claim, and report every set.',
        };
  }
  const ofOthers = `of the ${count(others.length, 'other set')}`;
  if (verdict === 'supported') {
    const where =
      others.length === 1 ? others[0].label : `${backing === others.length ? 'each' : backing} ${ofOthers}`;
    return {
      summary: `Supported: ${leads} and on ${where}.`,
      nextStep: 'Report the difference on every set, with its interval.',
    };
  }
  if (claimed.outcome === 'undefined') {
    return {
      summary: `Unsupported: ${better} and ${than} can't be compared on ${claimed.label}. ${claimed.reason}`,
      nextStep: `Score both on ${claimed.label} at many checkpoints, over a range of in-domain scores that they share.`,
    };
  }
  switch (missing) {
    case 'no-other-sets':
      return {
        summary: `Unsupported: ${leads}, but there is no other OOD set to check it on.`,
        nextStep: `Score both on at least one more OOD set. Until then, ${narrow.replace('S', 's')}.`,
      };
    case 'set-leans-against':
      return {
        summary: `Unsupported: ${leads}, but may be behind on ${behind(others.filter(({ ci }) => ci && ci[1] < 0))}.`,
        nextStep: `${more} to settle it. Until then, ${narrow.replace('S', 's')}.`,
      };
    case 'too-little-backing':
      return {
        summary: `Unsupported: ${leads}, but ${others.length === 1 ? `not clearly on ${others[0].label}` : `on ${backing === 0 ? 'none' : `only ${backing}`} ${ofOthers}`}.`,
        nextStep: `${narrow}. ${more} to see whether most of the other sets follow.`,
      };
    default:
      return {
        summary: `Unsupported: ${matched} ${better} is not clearly ahead of ${than} on ${claimed.label} (${figures(claimed)}).`,
        nextStep: `${more} to narrow the interval, or drop the claim.`,
      };
  }
}
