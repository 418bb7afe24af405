// The estimates as plain records. The JSON, the CSV and the page's tables are all made from these.
import type { Estimate } from '../../page/report';
import { type CarryAnswer, chanceOfZ, spreadBetween } from '../../stats/carryOver';
import { extent, mean } from '../../stats/vectors';
import { compileGlob } from '../../study/glob';
import { keysOf } from '../../study/scores/scoreTable';
import { signed } from '../../text/numbers';
import { sentences } from '../../text/phrases';
import type { Pair, PairTable } from '../shared/pairs/pairTable';
import { fragility, pairNotes, obstacleOf, untestedReason, verdictReason } from './notes';
import { type Needs, needsOf } from './plan';
import { layoutOf, signalOf } from './sets';
import { dependence, headline, meaning } from './summary';

/** docs/cli.md explains the fields. A pair with no test has nulls. */
export interface PairRecord extends Record<
  'asLogged' | 'raw' | 'partial' | 'nEff' | 'p' | 'q',
  number | null
> {
  a: string;
  b: string;
  carryOver: (Pair['carryOver'] & { toSettle?: Needs }) | null;
  ci: Pair['ci'] | null;
  /** The checkpoints or models used, and those left out for lack of a value. */
  n: number;
  leftOut: number;
  verdict: Pair['verdict'] | 'undefined';
  /** Why a number is null, or why the verdict is not what the interval suggests. */
  reason?: string;
  fragile?: string;
  /** These three are of a pool's groups. */
  spread?: number;
  range?: [number, number];
  groups?: number;
}

/** With its keys in the order given. Undefined when no run has both. */
export function pairRecord(table: PairTable, a: string, b: string): PairRecord | undefined {
  const [pair, untested] = [table.pair(a, b), table.whyUntested(a, b)];
  const found = pair?.evidence ?? untested;
  if (!found) return undefined;
  const fragile = pair && fragility(table, pair);
  const own = pair ? table.byMember(pair).map((each) => each.own) : [];
  return {
    a,
    b,
    carryOver: pair ? { ...pair.carryOver, toSettle: needsOf(table, pair) } : null,
    asLogged: table.asLogged(a, b),
    raw: found.raw,
    partial: found.partial,
    ci: pair?.ci ?? null,
    n: found.n,
    leftOut: table.rows - found.n,
    nEff: pair?.evidence.nEff ?? null,
    p: pair?.p ?? null,
    q: pair?.q ?? null,
    verdict: pair?.verdict ?? 'undefined',
    reason: pair ? verdictReason(table, pair) : untested && untestedReason(table, untested),
    fragile: fragile && `${fragile.without} the partial correlation is ${signed(fragile.partial)}.`,
    spread: pair && table.isPool ? spreadOf(pair, own) : undefined,
    range: own.length > 0 ? extent(own.map(({ carryOver }) => carryOver.chance)) : undefined,
    groups: own.length || undefined,
  };
}

/** How far the true chance differs between a pool's members, as a standard deviation. */
function spreadOf(pooled: Pair, own: readonly Pair[]): number {
  const [{ z }, spread] = [pooled.evidence.carry, spreadBetween(own.map(({ evidence }) => evidence.carry))];
  return (chanceOfZ(z + spread) - chanceOfZ(z - spread)) / 2;
}

/** Scripts pick pairs by position, so they come in the order of `--ood`. Keys of one glob keep the order of the log. */
function pairRecords(table: PairTable, flags: readonly string[] = []): PairRecord[] {
  const globs = flags.map(compileGlob);
  const flagOf = (key: string): number =>
    flags.includes(key) ? flags.indexOf(key) : globs.findIndex((glob) => glob.matches(key));
  const keys = [...table.sets.keys()].sort((a, b) => flagOf(a) - flagOf(b));
  const all = keys.flatMap((a, at) => keys.slice(at + 1).flatMap((b) => pairRecord(table, a, b) ?? []));
  return table.isPool ? all.filter(({ carryOver }) => carryOver) : all;
}

/** Whether a lead on this set carries over to all the others. */
function standsIn(table: PairTable, key: string): CarryAnswer {
  const others = table.keys.filter((other) => other !== key);
  const answers = others.map((other) => table.pair(key, other)?.carryOver.answer);
  if (answers.includes('no')) return 'no';
  return answers.length > 0 && answers.every((answer) => answer === 'yes') ? 'yes' : 'unknown';
}

function setRecords(table: PairTable) {
  const { order, standIns } = layoutOf(table);
  const isKnown = table.pairs.length > 0 || obstacleOf(table)[0] !== 'few-checkpoints';
  return order.map((key) => {
    const shares = isKnown ? table.fits.flatMap(({ sets }) => sets.get(key)?.explained ?? []) : [];
    const [label, repeats] = [table.labelOf(key), standIns.get(key) ?? null];
    const explained = shares.length > 0 ? mean(shares) : null;
    return { key, label, explained, standsIn: standsIn(table, key), repeats, signal: signalOf(table, key) };
  });
}

export function summaryOf(table: PairTable): string {
  if (table.pairs.length > 0) return sentences(headline(table), meaning(table), dependence(table));
  const [, problem, remedy] = obstacleOf(table);
  return `${problem}. ${remedy}`;
}

export function pairsJson(table: PairTable, oodFlags?: readonly string[]): object {
  const { name, across, n, control, provisional, runs, members } = table;
  const { regressor, method } = runs[0].settings;
  const answers = { yes: 0, no: 0, unknown: 0 };
  for (const { carryOver } of table.pairs) answers[carryOver.answer]++;
  return {
    name,
    groups: table.isPool ? members.map((member) => member.name) : undefined,
    runs: runs.map(({ id }) => id),
    inDomain: keysOf(runs, 'inDomain').map(({ key }) => key),
    ...{ across, n, control, bar: table.pilot.bar, regressor, method, provisional, answers },
    summary: summaryOf(table),
    notes: pairNotes(table),
    sets: setRecords(table),
    cover: layoutOf(table).cover,
    pairs: pairRecords(table, oodFlags),
  };
}

/** A pair's rows of a CSV report. */
export function pairEstimates(record: PairRecord): Omit<Estimate, 'analysis'>[] {
  const { a: set, b: otherSet, carryOver, partial, ci, p, q, nEff, verdict, groups } = record;
  const [pair, pooled] = [{ set, otherSet, n: groups ?? record.n }, groups ? 'pooled_' : ''];
  const note = sentences(record.reason, record.fragile);
  const { chance, answer, toSettle } = carryOver ?? {};
  const carried = { estimate: chance, ci: carryOver?.ci, verdict: answer, note: toSettle?.advice };
  const more = groups
    ? { carry_over_spread: record.spread }
    : { raw: record.raw, as_logged: record.asLogged };
  return [
    ...(carryOver ? [{ statistic: `${pooled}carry_over`, ...carried }] : []),
    { statistic: `${pooled}partial`, estimate: partial, ci, p, q, nEff, verdict, note },
    ...Object.entries(more).map(([statistic, estimate]) => ({ statistic, estimate })),
  ].map((row) => ({ ...pair, ...row }));
}

export function tableEstimates(table: PairTable): Estimate[] {
  const pairs = pairRecords(table).flatMap(pairEstimates);
  const sets = (table.isPool ? [] : setRecords(table)).flatMap(({ key: set, signal, ...record }) => [
    { set, statistic: 'explained', estimate: record.explained },
    { set, statistic: 'stands_in', verdict: record.standsIn },
    { set, statistic: 'signal_to_noise', estimate: signal?.ratio, verdict: signal?.worth },
  ]);
  const none =
    pairs.length > 0 ? [] : [{ statistic: 'partial', verdict: 'undefined', note: summaryOf(table) }];
  // The released name of these rows.
  return [...none, ...pairs, ...sets].map((row) => ({ analysis: 'agreement', group: table.name, ...row }));
}
