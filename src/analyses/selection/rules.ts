import { affine, extent, foremost, mean, varianceOfMean } from '../../stats/vectors';
import { oriented, asAccuracy, bestRow, bestRowOn, type ScoreColumn } from '../../study/scores/columns';
import { memo } from '../../memo';
import { tTest } from '../../stats/distributions';
import { picksWithout } from '../../stats/heldOut';
import { bucketsOf } from '../../buckets';
import { factsOf } from '../../study/facts/runFacts';
import { copiedSets } from '../../study/scores/copies';
import type { Group } from '../../study/study';
import { toPercent } from '../shared/axes';
import { candidatesOf, scorePicks, testSetsOf } from '../shared/candidates';
import type { Candidates, PickScore, TestSet } from '../shared/candidates';

/** A way to pick one checkpoint of a run. */
export interface SelectionRule {
  name: string;
  label: string;
  /** The sets that it goes by, where those are fixed. It can't be scored on them. */
  looksAt?: readonly string[];
  /** The row that it picks, if it applies to the run. */
  pick(run: Candidates): number | undefined;
}

/** The scores of one checkpoint as shares of full marks, so that higher is better. */
export function sharesAt(columns: readonly ScoreColumn[], row: number): number[] {
  return columns.map((column) =>
    asAccuracy({ ...column, fullScale: column.fullScale ?? 1 }, column.values[row]),
  );
}

function byAllSets(combine: (shares: number[]) => number): SelectionRule['pick'] {
  return ({ pooled, rows }) =>
    pooled.length < 2 ? undefined : bestRow(rows, (row) => combine(sharesAt(pooled, row)));
}

export const LAST: SelectionRule = { name: 'last', label: 'Last', pick: ({ rows }) => rows.at(-1) };

export const BEST_IN_DOMAIN: SelectionRule = {
  name: 'best-in-domain',
  label: 'Best in-domain',
  pick: ({ inDomain, rows }) => (inDomain ? bestRowOn(inDomain, rows) : undefined),
};

export const BEST_MEAN: SelectionRule = { name: 'best-mean', label: 'Best mean', pick: byAllSets(mean) };

const BEST_WORST_CASE: SelectionRule = {
  name: 'best-worst-case',
  label: 'Best worst-case',
  pick: byAllSets((shares) => Math.min(...shares)),
};

export function keptRow({ run, table }: Candidates): number | undefined {
  const row = table.steps.indexOf(factsOf(run).kept?.step ?? NaN);
  return row < 0 ? undefined : row;
}

/** The rules that treat all the sets alike. Those that need no OOD score come first. */
export function generalRules(runs: readonly Candidates[]): SelectionRule[] {
  const keptBy = runs.flatMap(({ run }) => factsOf(run).kept ?? []).map(({ by }) => by);
  const [key, ...others] = new Set(keptBy.map((by) => by?.key));
  const label = key === undefined || others.length > 0 ? 'Kept' : `Kept (by ${key})`;
  const kept = { name: 'kept', label, looksAt: keptBy.flatMap((by) => by?.set ?? []), pick: keptRow };
  return [LAST, BEST_IN_DOMAIN, kept, BEST_MEAN, BEST_WORST_CASE];
}

function bestOn({ info: { key, set }, label }: TestSet): SelectionRule {
  const pick = ({ ood, rows }: Candidates): number | undefined => {
    const column = ood.find(({ info }) => info.key === key);
    return column && bestRowOn(column, rows);
  };
  return { name: `best-on:${key}`, label: `Best on ${label}`, looksAt: [set], pick };
}

/** Each OOD set with its near-copies: every candidate's regret on them, and the picks that the other sets make. */
const heldOutSetsOf = memo(({ rows, ood, pooled, table }: Candidates) => {
  const copies = copiedSets(table);
  const families = [...bucketsOf(pooled, ({ info }) => info.copyOf ?? info.key)];
  const inPoints = (column: ScoreColumn): Float64Array => affine(oriented(column, rows), toPercent(column));
  const scores = families.map(([, columns]) => columns.map(inPoints));
  const picks = families.length > 1 ? picksWithout(scores) : [];
  return families.map(([name, columns], family) => {
    const best = scores[family].map((each) => extent(each)[1]);
    const regretAt = (at: number): number => mean(scores[family].map((each, set) => best[set] - each[at]));
    const sets = [...columns, ...ood.filter(({ info }) => copies.get(info.key) === name)];
    return { name, sets: sets.map(({ info }) => info.set), regretAt, without: picks.at(family) };
  });
});

/** Regrets are in points if any of the runs has rates, and else as logged. */
export function areInPoints(runs: readonly Candidates[]): boolean {
  return runs.some(({ pooled }) => pooled[0]?.fullScale);
}

/** A rule's mean regret on OOD sets that it did not see, with a 95% interval over those sets. */
export interface HeldOut {
  regret: number;
  ci: [number, number] | null;
  sets: number;
}

/** Holds out each set in turn, lets the rule pick without it, and averages its regret there over the runs. */
export function heldOutOf(runs: readonly Candidates[], rule: SelectionRule): HeldOut | null {
  const inPoints = areInPoints(runs);
  const byAll = rule === BEST_MEAN ? 'mean' : rule === BEST_WORST_CASE ? 'worst' : null;
  const found = runs.flatMap((run) => {
    const own = byAll ? -1 : run.rows.indexOf(rule.pick(run) ?? -1);
    return heldOutSetsOf(run).flatMap(({ name, sets, regretAt, without }) => {
      const at = byAll && without ? without[byAll] : own;
      const isSeen = sets.some((set) => rule.looksAt?.includes(set));
      return at < 0 || isSeen || areInPoints([run]) !== inPoints ? [] : { name, regret: regretAt(at) };
    });
  });
  const bySet = [...bucketsOf(found, ({ name }) => name).values()];
  const regrets = bySet.map((some) => mean(some.map(({ regret }) => regret)));
  const [sets, regret] = [regrets.length, mean(regrets)];
  const ci = sets > 2 ? tTest(regret, Math.sqrt(varianceOfMean(regrets)), sets - 1).ci : null;
  return sets === 0 ? null : { regret, ci: ci && [Math.max(0, ci[0]), ci[1]], sets };
}

/** What each rule picks in some runs of one model, and what that scores on each set. */
export interface RuleScores extends Group {
  /** `toPoints` is null for a metric that is no rate. */
  sets: { label: string; toPoints: number | null }[];
  rules: { name: string; label: string; cells: RuleCell[]; heldOut: HeldOut | null }[];
}

/** As in the JSON. DomainBed's rules give no regret. */
export interface RuleCell extends Partial<PickScore> {
  set: string;
  key?: string;
  role?: string;
  mean: number | null;
  se: number | null;
  reason?: string;
  picks: { run: string; step: number; score?: number; path?: string | null }[];
}

export function ruleScoresOf(group: Group): RuleScores {
  const runs = group.runs.flatMap((run) => candidatesOf(run) ?? []);
  const sets = testSetsOf(runs);
  const offered = [...generalRules(runs), ...sets.filter(({ info }) => info.role === 'ood').map(bestOn)];
  const rules = offered.flatMap((rule) => {
    const rows = runs.map(rule.pick);
    const picks = runs.flatMap(({ run, table }, at) =>
      rows[at] === undefined ? [] : { run: run.id, step: table.steps[rows[at]] },
    );
    const cells = sets.map((set) => {
      const score = scorePicks(set, rows);
      const [, reason] = NO_FIGURE.find(([figure]) => score[figure] === null) ?? [];
      return { set: set.label, key: set.info.key, role: set.info.role, ...score, reason, picks };
    });
    return picks.length > 0
      ? { name: rule.name, label: rule.label, cells, heldOut: heldOutOf(runs, rule) }
      : [];
  });
  return { ...group, sets, rules };
}

const NO_FIGURE = [
  ['mean', 'The set has no score at the picked checkpoint.'],
  ['regret', 'The set is scored too seldom to have a regret.'],
  ['se', 'One seed has no standard error.'],
] as const;

/** Picking on the OOD sets spoils them as tests, so it must leave less than this share of the regret. */
const MOST_LEFT = 0.9;

/** The rule with the least regret on held-out sets. One OOD set is never picked on. */
export function chooseRule(runs: readonly Candidates[]): SelectionRule {
  const plain = runs.some(({ inDomain }) => inDomain) ? [BEST_IN_DOMAIN, LAST] : [LAST];
  if ((heldOutOf(runs, BEST_MEAN)?.sets ?? 0) < 2) return plain[0];
  const costOf = (rule: SelectionRule): number =>
    Number(heldOutOf(runs, rule)?.regret) / (rule === BEST_MEAN ? MOST_LEFT : 1);
  return foremost([...plain, BEST_MEAN], (rule) => -costOf(rule));
}
