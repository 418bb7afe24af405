// What a table of pairs found, in sentences that name its own sets.
import { memo } from '../../memo';
import { fragilityOf, UNRELATED_WITHIN } from '../../stats/partial/pair';
import { extent, foremost, mean, median } from '../../stats/vectors';
import { fixed, interval, percent, signed } from '../../text/numbers';
import { count, listOf, sentences } from '../../text/phrases';
import type { Pair, PairTable } from '../shared/pairs/pairTable';
import { controlName, leadHolds, opening, pairName } from '../shared/pairs/wording';
import { evenSample } from '../thinning';
import { guessesOf, layoutOf, whereGuessed } from './sets';

/** That a set at chance is unrelated to the others is no news. */
export function informativePairs(table: PairTable): Pair[] {
  const guesses = guessesOf(table);
  return table.pairs.filter(({ a, b }) => !guesses.has(a) && !guesses.has(b));
}

/** The pairs that an answer names, each kind with the plainest first. The table must have a tested pair. */
export const newsOf = memo((table: PairTable) => {
  const informative = informativePairs(table);
  const pairs = informative.length > 0 ? informative : table.pairs;
  const strength = ({ evidence, partial }: Pair): number =>
    Math.round(1e6 * (Math.abs(partial) - Number(fragilityOf(evidence) !== undefined))) / 1e6;
  const [together, apart] = ['agree', 'conflict'].map((wanted) =>
    pairs.filter(({ verdict }) => verdict === wanted).sort((a, b) => strength(b) - strength(a)),
  );
  const differing = table.compared.filter(({ differs }) => differs);
  const flips = differing.filter(({ flip }) => flip);
  const nearest = foremost(pairs, (pair) => strength(pair) - (pair.ci[1] - pair.ci[0]) / 2);
  // The reader looks for the darkest cell, and must learn why it is passed over.
  const darkest = foremost(pairs, ({ partial }) => Math.abs(partial));
  const cited = Math.abs(darkest.partial) > Math.abs(nearest.partial) + 0.1 ? darkest : nearest;
  const named = [flips, together, apart, differing].flatMap((kind) => kind.slice(0, 1));

  // The sets that move with the strongest pair and with each other.
  const closest = together.slice(0, 1).flatMap(({ a, b }) => [a, b]);
  for (const { a, b } of together) {
    const next = closest.includes(a) ? b : a;
    if (closest.every((key) => table.pair(key, next)?.verdict === 'agree')) closest.push(next);
  }
  return {
    ...{ pairs, flips, together, apart, differing, nearest, cited },
    named: named.length > 0 ? named : [cited],
    closest: layoutOf(table).order.filter((key) => closest.includes(key)),
  };
});

/** The members in which a pair is most positive and most negative: of those that show its flip, if it has one. */
function extremesOf(table: PairTable, pair: Pair): { name: string; own: Pair }[] {
  const each = table.byMember(pair);
  return [1, -1].map((side) => {
    const showing = each.filter(({ member }) => !pair.flip || pair.flip.get(member) === side);
    const { member, own } = foremost(showing, (one) => side * one.own.partial);
    return { name: member.name, own };
  });
}

/** "a and b move together for X (+0.61) but pull apart for Y (−0.48)". */
export function flipClause(table: PairTable, pair: Pair): string {
  const [agree, conflict] = extremesOf(table, pair).map(
    ({ name, own }) => `${name} (${signed(own.partial)})`,
  );
  return `${pairName(table, pair)} move together for ${agree} but pull apart for ${conflict}`;
}

/** "a and b move slightly together (+0.21)". */
function linkClause(table: PairTable, pair: Pair, term = ''): string {
  const words = pair.partial > 0 ? ['move', 'together'] : ['pull', 'apart'];
  const link = words.join(Math.abs(pair.partial) < UNRELATED_WITHIN ? ' slightly ' : ' ');
  return `${pairName(table, pair)} ${link} (${term}${signed(pair.partial)})`;
}

function asDo(others: number): string {
  return others > 0 ? `, as ${others === 1 ? 'does' : 'do'} ${count(others, 'more pair')}` : '';
}

/** Which sets move together and which pull apart. */
function links(table: PairTable): string {
  const { flips, together, apart, closest } = newsOf(table);
  const term = 'partial correlation ';
  const within = together.filter(({ a, b }) => closest.includes(a) && closest.includes(b));
  const range = interval(extent(within.map(({ partial }) => partial)));
  const joined =
    within.length > 1
      ? `${table.named(closest, 4)} move together (partial correlations ${range})`
      : within.length > 0 && linkClause(table, within[0], term);
  const clauses = [
    flips.length > 0 && flipClause(table, flips[0]) + asDo(flips.length - 1),
    joined && joined + asDo(together.length - within.length),
    apart.length > 0 && linkClause(table, apart[0], joined ? '' : term) + asDo(apart.length - 1),
  ];
  return clauses.filter(Boolean).join('; ') || noLink(table, false);
}

function noLink(table: PairTable, isBrief: boolean): string {
  const { pairs, nearest, cited } = newsOf(table);
  const value = signed(nearest.partial);
  const figures = isBrief ? value : `partial correlation ${value}, 95% interval ${interval(nearest.ci)}`;
  const areUnrelated = pairs.every(({ verdict }) => verdict === 'unrelated');
  if (pairs.length === 1)
    return `${pairName(table, nearest)} ${areUnrelated ? 'are unrelated' : 'show no clear link'} (${figures})`;
  const none = areUnrelated ? 'the sets are unrelated' : 'no pair clearly moves together or pulls apart';
  const closest = `${pairName(table, nearest)} come closest (${figures})`;
  const start = isBrief ? none[0].toUpperCase() + none.slice(1) : none;
  if (cited === nearest) return `${start}; ${closest}`;
  const doubt =
    fragilityOf(cited.evidence) === 'cleaned'
      ? `is ${signed(cited.evidence.cleaned)} without the untrained or outlying ${table.across}`
      : 'could be noise';
  return `${start}: even the ${signed(cited.partial)} between ${pairName(table, cited)} ${doubt}`;
}

/** A mean over more pairs than this is no better. */
const MOST_AVERAGED = 200;

/** The general level is made of the sets themselves, so what it takes out is their agreement too. */
function agreementAsLogged(table: PairTable): string {
  const { pairs } = newsOf(table);
  const share = mean(evenSample(pairs, MOST_AVERAGED).flatMap(({ a, b }) => table.asLogged(a, b) ?? []));
  const names = pairs.length === 1 ? pairName(table, pairs[0]) : 'two sets typically';
  return `As logged, ${names} agree ${percent(share)} of the time on which of two ${table.across} is better`;
}

/** Why an answer passes over these sets' cells. */
export function guessedSets(table: PairTable, among = table.keys): string | false {
  const keys = among.filter((key) => guessesOf(table).has(key));
  const [verb, whose] = keys.length > 1 ? ['score', 'their'] : ['scores', 'its'];
  return (
    keys.length > 0 &&
    `${table.named(keys)} ${verb} no better than a guess${whereGuessed(table, keys)}, so read little into ${whose} links, however strong.`
  );
}

export function headline(table: PairTable): string {
  const asLogged =
    table.control !== 'in-domain' && `${agreementAsLogged(table)}, counting any gain that lifts every set.`;
  return sentences(asLogged, `${opening(table)}, ${links(table)}.`, guessedSets(table));
}

/** Only the plainest pairs, in about 18 words. */
export function briefHeadline(table: PairTable): string {
  if (informativePairs(table).length === 0) return 'No two sets score better than a guess.';
  const { flips, together, apart } = newsOf(table);
  const plainest = [...together.slice(0, 1), ...apart.slice(0, 1)];
  const clauses =
    flips.length > 0 ? [flipClause(table, flips[0])] : plainest.map((pair) => linkClause(table, pair));
  return table.control === 'in-domain'
    ? `${clauses.join('; ') || noLink(table, true)}.`
    : `${agreementAsLogged(table)}; beyond that, ${clauses.at(0) ?? 'no link is clear'}.`;
}

/** The gap between two members that is found four times in five, in errors of their difference. */
const DETECTABLE = 2.8;

/** Whether the links depend on the model, if the table is a pool. `noun` names its members. */
export function dependence(table: PairTable, noun = `${table.memberNoun}s`): string | false {
  const { compared } = table;
  if (compared.length === 0) return false;
  const { differing, flips } = newsOf(table);
  const among = `the ${table.members.length} ${noun}`;
  if (differing.length === 0) {
    const each = evenSample(compared, MOST_AVERAGED).flatMap((pair) => table.byMember(pair));
    const error = median(each.map(({ own }) => own.evidence.testError));
    const gap = 2 * Math.tanh((DETECTABLE * Math.SQRT2 * error) / 2);
    return gap <= UNRELATED_WITHIN
      ? `No pair differs between ${among}, where a gap of ${fixed(gap)} would have shown.`
      : `These data can't tell whether the links depend on the model: no pair clearly differs between ${among}, but a correlation of ${signed(gap / 2, 1)} in one and ${signed(-gap / 2, 1)} in another could go unnoticed.`;
  }
  const tally = `The links depend on the model: ${differing.length} of ${count(compared.length, 'pair')} ${differing.length === 1 ? 'differs' : 'differ'} between ${among}`;
  if (flips.length > 0) return `${tally}, and ${count(flips.length, 'flips', 'flip')} sign.`;
  const [high, low] = extremesOf(table, differing[0]).map(
    ({ name, own }) => `${signed(own.partial)} for ${name}`,
  );
  return `${tally}, most of all ${pairName(table, differing[0])} (${low}, ${high}). No flip of sign is clear.`;
}

/** The figure's meaning in plain words, and which sets can stand in. */
export function meaning(table: PairTable): string {
  const [first, second] = newsOf(table).named;
  const often = ({ carryOver }: Pair): string => `${percent(carryOver.chance)} of the time`;
  const holds = first.flip
    ? listOf(extremesOf(table, first).map(({ name, own }) => `${often(own)} for ${name}`))
    : often(first);
  const other =
    second?.verdict === 'conflict'
      ? `; for ${pairName(table, second)} it is ${percent(second.carryOver.chance)}`
      : '';
  return `Of two ${table.across} that tie on ${controlName(table)}, the one ${leadHolds(table, first)} ${holds}${other}. A coin gets 50%. ${standInSentence(table)}`;
}

/** Near the bar, the answer for one model often fails for another. */
const scopeOf = ({ across, isPool }: PairTable): string =>
  across === 'models' ? 'models like these' : isPool ? 'these models' : 'this model';

function standInSentence(table: PairTable): string {
  const bar = percent(table.pilot.bar);
  const { cover, standIns } = layoutOf(table);
  const spoken = cover.flatMap((key) => {
    const spared = table.keys.filter((other) => standIns.get(other) === key);
    return spared.length > 0 ? `${table.labelOf(key)} can stand in for ${table.named(spared)}` : [];
  });
  if (spoken.length > 0) return `For ${scopeOf(table)}, at a bar of ${bar}, ${listOf(spoken, 2)}.`;
  const beyond = table.control === 'level' ? ' beyond the gains that lift every set' : '';
  return `No set ${table.open.length === 0 ? 'can' : 'is shown to'} stand in for another${beyond}: that would take ${bar}.`;
}

/** Every score that is there belongs in a report. A stand-in only saves the cost of later runs. */
export function coverAdvice(table: PairTable): string {
  const { cover } = layoutOf(table);
  const spared = table.keys.filter((key) => !cover.includes(key));
  const report = `Report ${table.keys.length === 2 ? 'both' : `all ${table.keys.length}`} sets`;
  if (spared.length === 0)
    return `${report}${guessesOf(table).size > 0 ? ', and say which are no better than a guess' : ''}.`;
  return `${report}. To save time, later runs of ${scopeOf(table)} can ${spared.length < cover.length ? `skip ${table.named(spared, 4)}` : `score only ${table.named(cover, 4)}`}.`;
}
