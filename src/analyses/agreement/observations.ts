import { mean } from '../../stats/vectors';
import { UNRELATED_WITHIN } from '../../stats/verdict';
import { fixed, percent, signed } from '../../text/numbers';
import { count, listOf } from '../../text/phrases';
import type { Destination, Finding } from '../finding';
import type { CohortAnalysis } from './analyseCohort';
import { setsAtChance, type ChanceScore } from './atChance';
import type { PairResult } from './result';
import {
  countRows,
  foremost,
  pairFigures,
  pairName,
  isLimitedByInDomainNoise,
  whatWouldSettle,
} from './wording';

/** A finding in one group, already folded over its pairs. */
export interface Observation extends Pick<Finding, 'code' | 'severity' | 'nextStep'> {
  /** Only observations of one kind are folded together. */
  kind: string;
  /** A sentence, without its full stop. */
  statement: string;
  /** Of the groups with this observation, the one with the most weight is quoted. */
  weight: number;
  /** Set where the observation is a discovery that chance could make in one of many groups. */
  q?: number;
  keys: string[];
  destination: Destination;
}

/** Sets that correlate this much look alike on a plot. */
const LOOK_ALIKE = 0.7;
/** With intervals this wide, only very strong links could show. */
const WIDE_INTERVAL = 0.9;
/** A longer cover is no shortcut. */
const MOST_IN_A_COVER = 4;

export function observe(analysis: CohortAnalysis): Observation[] {
  const chance = setsAtChance(analysis);
  const guessed = new Set(chance.map(({ key }) => key));
  const pairs = analysis.result.pairs.filter(({ ci }) => ci);
  // That a set at chance is unrelated to the others is no news.
  const informative = pairs.filter(({ a, b }) => !guessed.has(a) && !guessed.has(b));
  return [
    blocked(analysis),
    conflict(analysis, pairs),
    atChance(analysis, chance),
    unrelated(analysis, informative),
    explained(analysis, informative),
    underpowered(analysis, pairs),
    fragile(analysis, pairs),
  ].filter((observation) => observation !== null);
}

function pointingAt(
  { result }: CohortAnalysis,
  lead: PairResult | null,
  pairs: readonly PairResult[],
): Pick<Observation, 'keys' | 'destination'> {
  const keys = [...(lead ? [lead] : []), ...pairs].flatMap(({ a, b }) => [a, b]);
  const selection = { group: result.name, ...(lead && { a: lead.a, b: lead.b }) };
  return { keys: [...new Set(keys)], destination: { view: 'agreement', selection } };
}

/** The verb is given for one pair and for several. */
function andOthers(
  found: readonly PairResult[],
  { result }: CohortAnalysis,
  one: string,
  several: string,
): string {
  if (found.length === 1) return '';
  const verb = found.length === 2 ? one : several;
  return `, as ${verb} ${count(found.length - 1, 'more', 'more')} of the ${count(result.pairs.length, 'pair')}`;
}

function blocked(analysis: CohortAnalysis): Observation | null {
  const { obstacle, result } = analysis;
  if (!obstacle || obstacle.kind === 'no-ood' || obstacle.kind === 'no-variation') return null;
  const { kind, problem, remedy } = obstacle;
  const common = { kind, statement: problem, nextStep: remedy, weight: result.n };
  const keys = result.sets.map(({ key }) => key);
  if (kind === 'too-few') {
    // Every run starts out short, and that is no fault.
    const severity = result.provisional ? 'info' : 'warning';
    return { ...common, code: 'few-checkpoints', severity, ...pointingAt(analysis, null, []), keys };
  }
  return {
    ...common,
    code: kind === 'single-ood' ? kind : 'no-in-domain',
    severity: kind === 'choose-in-domain' || obstacle.isUnsure ? 'info' : 'warning',
    keys,
    destination: { view: 'sets', selection: { run: result.runs[0] } },
  };
}

function conflict(analysis: CohortAnalysis, pairs: readonly PairResult[]): Observation | null {
  const found = pairs.filter(({ verdict }) => verdict === 'conflict');
  if (found.length === 0) return null;
  const certainty = ({ ci, fragile }: PairResult): number => -(ci?.[1] ?? 0) - (fragile ? 1 : 0);
  const lead = foremost(found, certainty);
  const { terms } = analysis;
  return {
    code: 'ood-conflict',
    kind: 'conflict',
    severity: 'warning',
    statement: `${pairName(lead, terms)} pull against each other at equal in-domain performance (${pairFigures(lead)}${lead.fragile ? '; fragile' : ''})${andOthers(found, analysis, 'does', 'do')}`,
    nextStep: `Report both sets, and don't pick a ${terms.across === 'models' ? 'model' : 'checkpoint'} by either alone: a gain on one tends to cost on the other.`,
    weight: certainty(lead),
    q: found.reduce((least, { q }) => Math.min(least, q ?? 1), 1),
    ...pointingAt(analysis, lead, found),
  };
}

function unrelated(analysis: CohortAnalysis, pairs: readonly PairResult[]): Observation | null {
  const found = pairs.filter(({ verdict }) => verdict === 'unrelated');
  if (found.length === 0) return null;
  const lead = foremost(found, ({ ci }) => -Math.max(-(ci?.[0] ?? 0), ci?.[1] ?? 0));
  const { terms, result } = analysis;
  const isShort = result.cover.length < result.sets.length && result.cover.length <= MOST_IN_A_COVER;
  const cover = isShort && listOf(result.cover.map(terms.labelOf), MOST_IN_A_COVER);
  return {
    code: 'ood-unrelated',
    kind: 'unrelated',
    severity: 'warning',
    statement: `${pairName(lead, terms)} are unrelated at equal in-domain performance (${pairFigures(lead)})${andOthers(found, analysis, 'is', 'are')}`,
    nextStep: `Don't let one of them speak for the other. ${cover ? `To cover all the sets, report ${cover}.` : 'Report each set on its own.'}`,
    weight: found.length / result.pairs.length,
    ...pointingAt(analysis, lead, found),
  };
}

function explained(analysis: CohortAnalysis, pairs: readonly PairResult[]): Observation | null {
  const found = pairs.filter(
    ({ raw, partial, ci, verdict }) =>
      verdict !== 'agree' &&
      (raw ?? 0) >= LOOK_ALIKE &&
      (partial ?? 0) < UNRELATED_WITHIN &&
      (ci?.[1] ?? 1) < LOOK_ALIKE,
  );
  if (found.length === 0) return null;
  const lead = foremost(found, ({ raw, partial }) => (raw ?? 0) - Math.abs(partial ?? 0));
  const [raw, partial] = (['raw', 'partial'] as const).map((name) =>
    mean(found.map((pair) => pair[name] ?? 0)),
  );
  const { terms, result } = analysis;
  const total = count(result.pairs.length, 'pair');
  const share = found.length === result.pairs.length ? `All ${total}` : `${found.length} of the ${total}`;
  const subject =
    found.length === 1
      ? `${pairName(lead, terms)} look alike mainly because both follow ${terms.inDomain}: their correlation`
      : `${share} look alike mainly because the sets follow ${terms.inDomain}: their mean correlation`;
  return {
    code: 'explained-by-in-domain',
    kind: 'explained',
    severity: 'info',
    statement: `${subject} falls from ${signed(raw)} to ${signed(partial)} once that is controlled for`,
    nextStep:
      "Don't count sets that rise together as separate evidence of robustness. Compare models at equal in-domain performance.",
    weight: found.length / result.pairs.length,
    ...pointingAt(analysis, lead, found),
  };
}

function underpowered(analysis: CohortAnalysis, pairs: readonly PairResult[]): Observation | null {
  if (pairs.length === 0 || pairs.some(({ verdict }) => verdict !== 'inconclusive')) return null;
  const margin = mean(pairs.map(({ ci }) => (ci ? ci[1] - ci[0] : 0))) / 2;
  if (2 * margin < WIDE_INTERVAL || isLimitedByInDomainNoise(analysis.estimates.values())) return null;
  const { terms, result } = analysis;
  const worth = fixed(mean(pairs.map(({ nEff }) => nEff ?? 0)), 0);
  return {
    code: 'few-checkpoints',
    kind: 'underpowered',
    severity: 'info',
    statement: `No pair is settled: ${countRows(result.n, terms)} count as about ${worth} independent ones, which leaves intervals of about ±${fixed(margin)}`,
    nextStep: whatWouldSettle(analysis.estimates.values(), terms),
    weight: margin,
    ...pointingAt(analysis, null, pairs),
  };
}

function fragile(analysis: CohortAnalysis, pairs: readonly PairResult[]): Observation | null {
  const found = pairs.filter((pair) => pair.fragile);
  if (found.length === 0) return null;
  const stake = ({ verdict, partial }: PairResult): number =>
    (verdict === 'inconclusive' ? 0 : 1) + Math.abs(partial ?? 0);
  const lead = foremost(found, stake);
  const others =
    found.length > 1 ? `. ${count(found.length - 1, 'other pair is', 'other pairs are')} fragile too` : '';
  return {
    code: 'fragile',
    kind: 'fragile',
    severity: lead.verdict === 'inconclusive' ? 'info' : 'warning',
    statement: `The result for ${pairName(lead, analysis.terms)} (${signed(lead.partial)}) is fragile. ${lead.fragile?.slice(0, -1)}${others}`,
    nextStep: 'Look at the fit and the residuals of this pair before you quote it.',
    weight: stake(lead),
    ...pointingAt(analysis, lead, found),
  };
}

function atChance({ terms, result }: CohortAnalysis, sets: readonly ChanceScore[]): Observation | null {
  if (sets.length === 0) return null;
  const names = sets.map(
    ({ key, score, chance }) =>
      `${terms.labelOf(key)} (${percent(score, 1)} right, chance ${percent(chance, 1)})`,
  );
  return {
    code: 'at-chance',
    kind: 'at-chance',
    severity: 'warning',
    statement: `${listOf(names.sort(), 2)} ${sets.length === 1 ? 'stays' : 'stay'} at the level of guessing`,
    nextStep:
      'Check the labels and the preprocessing. If they are right, draw no conclusion from changes in such a score.',
    weight: sets.length,
    keys: sets.map(({ key }) => key),
    destination: { view: 'curves', selection: { run: result.runs[0] } },
  };
}
