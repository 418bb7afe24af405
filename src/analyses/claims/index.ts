import type { Estimate } from '../../page/report';
import type { SavedClaim, Study } from '../../study/study';
import { sentences } from '../../text/phrases';
import type { Analysis, Flag, Task } from '../analysis';
import { RULE_FLAG } from '../shared/checkpointRule';
import { checkClaim, checkSavedClaims, choicesFor } from './checkClaim';
import { fullClaim } from './lineup';
import { claimPage, intervalCharts } from './present';
import type { ClaimResult, ClaimSet } from './result';
import { VERDICT_WORDS } from './wording';

interface Params extends SavedClaim {
  /** The key of the set to draw, if not the claimed one. */
  plotted: string;
}

interface Claims {
  /** The claim in the parameters, if they make one. */
  asked: ClaimResult | null;
  /** The study files' claims. */
  saved: readonly ClaimResult[];
}

const SETS_ON_A_CARD = 4;
const SIDE_FLAGS: Flag[] = [
  {
    usage: '--better <side>',
    description: 'what is said to be more robust: a run, a group, a glob or COLUMN=VALUE',
  },
  { usage: '--than <side>', description: 'what it is compared with: the same, or "rest"' },
  { usage: '--on <key>', description: 'the OOD set that the claim goes by' },
];

const claimsIn = ({ asked, saved }: Claims): readonly ClaimResult[] => (asked ? [asked] : saved);

function weightiest(claims: readonly ClaimResult[]): ClaimResult | undefined {
  return Object.keys(VERDICT_WORDS).flatMap((verdict) =>
    claims.filter((claim) => claim.verdict === verdict),
  )[0];
}

/** With no set chosen, it goes by one that backs it, as its author would. Otherwise a set at chance could sink a plain lead. */
function suggestedClaim(study: Study, begun: Partial<SavedClaim>, task: Task): ClaimResult | undefined {
  const claim = fullClaim(study, begun);
  if (!claim) return undefined;
  const result = checkClaim(study, claim, task);
  const backer = begun.on ? undefined : result.sets.find(({ outcome }) => outcome === 'backs');
  return backer && !backer.claimed ? checkClaim(study, { ...claim, on: backer.key }, task) : result;
}

function setJson(set: ClaimSet): object {
  const { key, label, claimed, plain, matched, slope, difference, ci, unit, p, q, outcome, pairing } = set;
  const paired =
    plain?.ci && typeof pairing === 'object' ? { ...plain, examples: pairing.examples } : undefined;
  const figures = { plain, matched, slope, difference, ci, unit, p, paired, q };
  return { key, label, claimed, ...figures, outcome, reason: set.reason, copyOf: set.copyOf };
}

function claimJson(result: ClaimResult): object {
  const { verdict, summary, nextStep, notes, provisional, inDomain, sets, findings } = result;
  const [better, than] = [result.better, result.than].map(
    (side) => side && { name: side.name, runs: side.runs },
  );
  const checked = verdict !== 'unchecked' && verdict !== 'unresolved';
  const models = (sets.at(0)?.points() ?? []).flatMap(({ side, run, inDomain: x, ood, distance }) =>
    side === 'others' || distance === undefined ? [] : { run, inDomain: x, ood, distance },
  );
  return {
    // Scripts know three verdicts.
    ...{ verdict: checked ? verdict : 'unsupported', checked, summary, nextStep, notes, provisional },
    ...{ better, than, matchedRange: sets.at(0)?.range ?? null, inDomain },
    ...{ sets: sets.map(setJson), models, findings },
  };
}

function claimEstimates({ claim, verdict, sets, summary }: ClaimResult): Estimate[] {
  const ofSets = sets.flatMap(
    ({ key: set, unit, plain, difference: estimate, ci, p, q, outcome, reason }) => {
      const statistic = unit === 'points' ? 'difference_points' : 'difference';
      return [
        { set, statistic, estimate, ci, p, q, verdict: outcome, note: reason },
        { set, statistic: `plain_${statistic}`, estimate: plain?.difference, ci: plain?.ci, p: plain?.p },
      ];
    },
  );
  const about = { analysis: 'claim', group: claim.better, item: claim.than, otherSet: claim.on };
  return [{ statistic: 'verdict', verdict, note: summary }, ...ofSets].map((row) => ({ ...about, ...row }));
}

function methodOf(claims: readonly ClaimResult[]): string {
  const matching = claims.filter(({ inDomain }) => inDomain);
  const sets = matching.flatMap((claim) => claim.sets);
  return sentences(
    matching.length > 0 &&
      '"A is more robust than B" was read as: at the same in-domain score, A scores higher out of domain.',
    matching.length < claims.length &&
      'With no in-domain set, the plain differences of the means were tested.',
    sets.some(({ curve }) => curve) &&
      'Each side’s distance above a natural spline through the models was taken, in the in-domain range that both cover, with errors that allow for uneven scatter and for variants of one model.',
    sets.some(({ curve, ci }) => ci && !curve) &&
      'The interval of the plain difference was widened by what the in-domain lead would bring at a slope of up to 2 on probit axes.',
    'A claim is contradicted when some set favours B after Holm’s correction. It is supported when the named set and more than half of the others favour A (p < 0.05) and none favours B; near-copies of a set count once.',
  );
}

export const CLAIMS: Analysis<Params, Claims> = {
  id: 'claims',
  tab: 'Claims',
  title: 'Claims',
  question: 'Is one model more robust than another?',
  command: {
    name: 'claim',
    description: 'check "this is more robust than that, going by this set" on every OOD set',
    flags: [...SIDE_FLAGS.map((flag) => ({ ...flag, required: true })), RULE_FLAG],
    settings: 'grouping',
  },

  compute({ study, task, params: { better, than, on, at } }) {
    const isAsked = better !== undefined && than !== undefined && on !== undefined;
    const asked = isAsked ? checkClaim(study, { better, than, on, at }, task) : null;
    return { asked, saved: checkSavedClaims(study, task) };
  },

  refusal: ({ asked }) => (asked?.verdict === 'unresolved' ? asked.summary : null),
  // The page of a claim that was asked about says all that its finding would.
  findings: ({ study, task, params }) =>
    params.on === undefined ? checkSavedClaims(study, task).flatMap(({ findings }) => findings) : [],

  card(claims) {
    const result = weightiest(claimsIn(claims));
    if (!result)
      return { needs: 'a saved claim', action: { label: 'Check a claim', show: { view: 'claims' } } };
    const { verdict, gist, nextStep, claim, provisional } = result;
    const [summary, [chart]] = [`${VERDICT_WORDS[verdict]}. ${gist}`, intervalCharts(result, SETS_ON_A_CARD)];
    return { summary, chart, nextStep, selection: choicesFor(claim), provisional };
  },

  present({ asked, saved }, { study, task, params }) {
    const begun = { ...weightiest(saved)?.claim, ...params };
    const shown = asked ?? suggestedClaim(study, begun, task) ?? weightiest(saved);
    const text = 'A claim compares two runs or groups that have OOD scores, and there are not yet two.';
    return shown ? claimPage(study, shown, saved, params.plotted) : [{ kind: 'answer', text }];
  },

  json: ({ asked, saved }) => (asked ? claimJson(asked) : { claims: saved.map(claimJson) }),
  estimates: (claims) => claimsIn(claims).flatMap(claimEstimates),
  method: (claims) => methodOf(claimsIn(claims)),
};
