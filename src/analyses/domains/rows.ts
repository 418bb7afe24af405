import { mean } from '../../stats/vectors';
import { baselineKeyOf, testedSetsOf, trainingDomainOf, type TestedSet } from '../../study/crossDomain';
import type { BaselineKind } from '../../study/facts/origin';
import { factsOf } from '../../study/facts/runFacts';
import { signOf, type ScoreColumn } from '../../study/scores/columns';
import { copiedSets } from '../../study/scores/copies';
import { checkpointTable, keysOf, readingNotes } from '../../study/scores/scoreTable';
import { UNNAMED_METRIC } from '../../study/setLabels';
import type { Group, KeyInfo } from '../../study/study';
import { listOf } from '../../text/phrases';
import { RuleTable, describeMark, searchWinners, seedsOf } from '../shared/checkpointRule';

/** A row of the results table, with the seeds that it has for one training domain. */
export interface DomainRow extends Group {
  /** Null for a zero-shot model. */
  trainedOn: string | null;
  baseline: BaselineKind | null;
  /** Every seed diverged, so that its drops mean little. */
  isBroken: boolean;
  /** The mean over its in-domain sets and its seeds. */
  inDomain: number;
  sets: RowSet[];
}

/** Numbers are by seed, in the experiment's unit, and NaN where a seed has none. */
export interface RowSet extends TestedSet {
  scores: number[];
  /** The seed's in-domain score less this one. Positive is a loss, also for an error rate. */
  drops: number[];
  /** Why it has no drop. */
  reason: string | null;
  /** The baseline's scores, where the runs logged those themselves. */
  ownBaseline(kind: BaselineKind): number[];
}

export interface DomainRows {
  rows: DomainRow[];
  /** With "points", scores are in percent and differences in percentage points. */
  unit: 'points' | 'logged';
  /** What logged scores were multiplied by: 100 if all are fractions. */
  factor: number;
  notes: (string | false)[];
}

export const finite = (values: readonly number[]): number[] => values.filter(Number.isFinite);

export function areComparable(a: KeyInfo, b: KeyInfo): boolean {
  const isUnnamed = [a, b].some(({ metric }) => metric === UNNAMED_METRIC);
  return a.direction === b.direction && (a.metric === b.metric || a.kind === b.kind || isUnnamed);
}

/** The sets outside its domain that have a drop. */
export function shiftedSetsOf({ sets }: DomainRow): RowSet[] {
  return sets.filter(({ inDomain, reason }) => !inDomain && reason === null);
}

/** Each seed's mean drop over these sets. */
export function dropsOn(sets: readonly RowSet[]): number[] {
  return finite(sets.at(0)?.drops.map((_, seed) => mean(sets.map(({ drops }) => drops[seed]))) ?? []);
}

function whyNoDrop(set: TestedSet, own: readonly TestedSet[], original?: string): string | null {
  if (original && !set.inDomain) return `It is an exact copy of ${original}.`;
  if (set.inDomain && own.length > 1) return 'It is one of several sets in the in-domain score.';
  const unlike = own.find(({ info }) => !areComparable(info, set.info));
  if (unlike) return `It is scored by ${set.info.metric}, and ${unlike.name} by ${unlike.info.metric}.`;
  return set.info.isUndirected ? 'Nothing shows whether higher or lower is better.' : null;
}

/** `places` are the seeds' rows in the table. */
function setsOf(
  table: RuleTable,
  places: number[],
  trainedOn: string | null,
  unit: DomainRows['unit'],
  copies: ReadonlyMap<string, string>,
): RowSet[] {
  const runs = places.map((place) => table.runs[place]);
  const valueIn = ({ values, fullScale }: ScoreColumn, row: number): number =>
    unit === 'logged' ? values[row] : (100 / (fullScale ?? NaN)) * values[row];
  const fullest = runs.map(testedSetsOf).reduce((most, each) => (each.length > most.length ? each : most));
  // Seeds may log one set under different keys.
  const scoresOn = (set: TestedSet): number[] =>
    runs.map(testedSetsOf).map((sets, seed) => {
      const info = (sets === fullest ? set : sets.find(({ name }) => name === set.name))?.info;
      return info ? valueIn(table.column(info), places[seed]) : NaN;
    });
  const own = fullest.filter(({ inDomain }) => inDomain && trainedOn !== null);
  const ownScores = own.map(scoresOn);
  const atHome = runs.map((_, seed) => mean(ownScores.map((scores) => scores[seed])));
  const unscored =
    trainedOn === null
      ? 'A zero-shot model has no in-domain score.'
      : `The model has no score on ${trainedOn}, which it was trained on.`;
  return fullest.map((set) => {
    const scores = scoresOn(set);
    const drops = scores.map((score, seed) => signOf(set.info) * (atHome[seed] - score));
    const reason =
      whyNoDrop(set, own, copies.get(set.info.key)) ?? (drops.some(Number.isFinite) ? null : unscored);
    const ownBaseline = (kind: BaselineKind): number[] => {
      const key = baselineKeyOf(runs[0], set, kind);
      if (key) return places.map((place) => valueIn(table.column(key), place));
      const starts = kind === 'zero-shot' ? runs.filter((run) => factsOf(run).startsUntrained) : [];
      return starts.map((run) => valueIn(checkpointTable(run).column(set.info), 0));
    };
    return { ...set, inDomain: own.includes(set), scores, drops, reason, ownBaseline };
  });
}

/** The scores of the results table. DomainBed's algorithms have other runs for each test domain, and so a row for each. */
export function rowsOf(groups: readonly Group[], isDomainBed: boolean): DomainRows {
  const table = new RuleTable(groups.map((group) => ({ ...group, rule: isDomainBed ? 'best' : 'last' })));
  const [seeds, copies] = [seedsOf(table), copiedSets(table)];
  const tested = [...new Set(table.runs.map(testedSetsOf))].flat();
  const rates = tested.filter(({ info }) => info.isRate);
  const scales = rates.map(({ info }) => table.column(info).fullScale);
  const isOfRates = rates.some(({ inDomain }) => !inDomain || rates.length === tested.length);
  const unit = isOfRates && !scales.includes(null) ? 'points' : 'logged';
  const rowOf = (name: string, places: number[], isBroken: boolean): DomainRow | [] => {
    const runs = places.map((place) => table.runs[place]);
    if (runs.length === 0) return [];
    const { baseline } = factsOf(runs[0]).origin;
    const trainedOn = baseline === 'zero-shot' ? null : trainingDomainOf(runs[0]);
    if (trainedOn === null && baseline !== 'zero-shot') return [];
    const sets = setsOf(table, places, trainedOn, unit, copies);
    const inDomain = mean(sets.flatMap((set) => (set.inDomain ? mean(finite(set.scores)) : [])));
    return { name, runs, trainedOn, baseline, isBroken, inDomain, sets };
  };
  const rows = groups.flatMap(({ name, runs }, at) => {
    if (isDomainBed)
      return keysOf(runs, 'ood').flatMap((info) => rowOf(name, searchWinners(table, at, info), false));
    const isBroken = seeds[at].marks.some(({ kind, isLeftOut }) => kind === 'diverged' && !isLeftOut);
    return rowOf(name, seeds[at].rows, isBroken);
  });

  const used = new Set(rows.flatMap(({ runs }) => runs.map(({ id }) => id)));
  const marks = seeds.flatMap((each) => each.marks).filter(({ run }) => !isDomainBed || used.has(run));
  const unlike = unit === 'points' ? tested.flatMap(({ info }) => (info.isRate ? [] : info.key)) : [];
  const notes = [
    isDomainBed
      ? 'Scores are those of the run and checkpoint that are best on the training domains in each trial. No other split of those domains is held out, so the in-domain scores include the luck of that pick, and the drops do too.'
      : table.runs.some(({ checkpoints }) => checkpoints > 1) &&
        'Scores are those of the last checkpoint, not of the best.',
    ...marks.map((mark) => describeMark({ ...mark, isLeftOut: !used.has(mark.run) })),
    ...readingNotes([table]),
    unlike.length > 0 &&
      `Left out, as not a percentage like the other sets: ${listOf([...new Set(unlike)])}.`,
    rows.every(({ runs }) => runs.length === 1) && 'Intervals need two seeds or more of a model.',
  ];
  return { rows, unit, factor: unit === 'points' && !scales.includes(100) ? 100 : 1, notes };
}
