// Every pair of sets over one run's checkpoints, or over one table's models.
import { memo } from '../../../memo';
import { correlation, tauB } from '../../../stats/correlation';
import { partitionOf } from '../../../stats/measures/grid';
import { rankColumn, sharedWith } from '../../../stats/measures/ranked';
import {
  fitSet,
  prepareControl,
  type ControlOptions,
  type Covariate,
  type FittedSet,
} from '../../../stats/partial/fit';
import { correlatePair, type Evidence, type NoEvidence } from '../../../stats/partial/pair';
import { affine, atRows, extent, isConstant, mean, squaresAboutMean, sum } from '../../../stats/vectors';
import { factsOf } from '../../../study/facts/runFacts';
import { oriented, rowsWith, signOf, asAccuracy, type ScoreColumn } from '../../../study/scores/columns';
import { copiedSets } from '../../../study/scores/copies';
import { CheckpointTable, ModelTable, keysOf, type ScoreTable } from '../../../study/scores/scoreTable';
import type { ControlKind } from '../../../study/study';

/** What a pair is controlled for, in each row of a table. */
interface ControlScore extends Pick<ControlOptions, 'mostNoise' | 'guide'> {
  /** As it is fitted, and as it is drawn. Not finite where a row has none. */
  values: Float64Array;
  shown: Float64Array;
  /** The sets that a general level is the mean of. */
  parts?: readonly Float64Array[];
}

interface Controls {
  kind: ControlKind;
  /** No two pairs share a control. */
  isPerPair?: boolean;
  /** The same object for pairs that share a control. */
  of(a: ScoreColumn, b: ScoreColumn): ControlScore;
}

/** A level needs a set besides the pair. */
const FEWEST_FOR_A_LEVEL = 3;
/** With more sets they are left out of the level in blocks, as a level for each pair would take too long. */
const MOST_LEFT_OUT_SINGLY = 16;
const BLOCKS = 8;

/** `sets` are in a fixed order, and hold no copies. Null when nothing can be controlled for. */
function controlsOf(table: ScoreTable, sets: readonly ScoreColumn[]): Controls | null {
  const wanted = table.runs[0].comparison.control.kind;
  const { inDomain } = table;
  if (wanted === 'in-domain' && inDomain) {
    const values = affine(inDomain.values, signOf(inDomain.info));
    const score = { values, shown: inDomain.values, mostNoise: inDomainNoise(table) };
    return { kind: 'in-domain', of: () => score };
  }
  const departures = departuresOf(sets);
  const guide = levelOf(departures, table.rows);
  const allowsLevel = sets.length >= FEWEST_FOR_A_LEVEL;
  if (table instanceof CheckpointTable && (wanted === 'step' || !allowsLevel)) {
    // Scores move fastest at the start, and a curve with even knots would miss that on the plain step.
    const values = table.steps.map((step) => Math.sqrt(step - Math.min(0, table.steps[0])));
    const score = { values, shown: table.steps, mostNoise: 0, guide };
    return { kind: 'step', of: () => score };
  }
  if (!allowsLevel) return null;

  const blocks = blocksOf(sets);
  const levels = new Map<string, ControlScore>();
  return {
    kind: 'level',
    isPerPair: new Set(blocks.values()).size === sets.length,
    of(a, b) {
      const without = [blocks.get(a), blocks.get(b)].sort();
      let level = levels.get(without.join());
      if (!level) {
        const parts = departures.filter((_, at) => !without.includes(blocks.get(sets[at])));
        const values = levelOf(parts, table.rows);
        levels.set(without.join(), (level = { values, shown: values, parts, guide }));
      }
      return level;
    },
  };
}

/** The variance that drawing the test set gives a rate, on its logged scale. Null if its size is not known. */
export function samplingVariance(
  { runs }: ScoreTable,
  column: ScoreColumn,
  onlyIfStated = false,
): number | null {
  const { size, isUsualSize } = runs[0].sets.get(column.info.set) ?? {};
  if (!size || column.fullScale === null || (onlyIfStated && isUsualSize)) return null;
  const shares = rowsWith(column).map((row) => asAccuracy(column, column.values[row]));
  if (shares.length === 0) return null;
  return (mean(shares.map((share) => share * (1 - share))) * column.fullScale ** 2) / size;
}

/** A benchmark's usual size is no bound, as a run may have scored only a part of it. */
function inDomainNoise(table: ScoreTable): number | undefined {
  const columns = keysOf(table.runs, 'inDomain').map((info) => table.column(info));
  const shares = columns.map(
    (column) => (samplingVariance(table, column, true) ?? NaN) / (column.fullScale ?? NaN) ** 2,
  );
  const noise = (mean(shares) * (columns[0].fullScale ?? NaN) ** 2) / columns.length;
  return Number.isNaN(noise) ? undefined : noise;
}

/** Each set less its mean, with better upwards: in points if all are rates, and else in standard deviations. */
function departuresOf(sets: readonly ScoreColumn[]): Float64Array[] {
  const areRates = sets.every(({ fullScale }) => fullScale !== null);
  return sets.map(({ info, values, fullScale }) => {
    const present = values.filter(Number.isFinite);
    const unit = areRates
      ? (fullScale ?? 1) / 100
      : Math.sqrt(squaresAboutMean(present) / present.length) || 1;
    const centre = mean(present);
    return values.map((value) => (signOf(info) * (value - centre)) / unit);
  });
}

/** A row has a level if it has half of the parts. */
function levelOf(parts: readonly Float64Array[], rows: number): Float64Array {
  const values = new Float64Array(rows);
  const counts = new Float64Array(rows);
  for (const part of parts) {
    for (let row = 0; row < rows; row++) {
      if (!Number.isFinite(part[row])) continue;
      values[row] += part[row];
      counts[row]++;
    }
  }
  const [, fullest] = extent(counts);
  for (let row = 0; row < rows; row++)
    values[row] = 2 * counts[row] >= fullest ? values[row] / counts[row] : NaN;
  return values;
}

/** The sets that leave the level together. Near-copies and parts of one family would carry a pair's own noise into it. */
function blocksOf(sets: readonly ScoreColumn[]): Map<ScoreColumn, number> {
  const kin = sets.map(({ info }) => info.copyOf ?? info.families?.[0] ?? info.key);
  const names = new Set(kin).size > FEWEST_FOR_A_LEVEL ? kin : sets.map(({ info }) => info.key);
  const distinct = [...new Set(names)];
  const blocks = distinct.length > MOST_LEFT_OUT_SINGLY ? BLOCKS : distinct.length;
  return new Map(sets.map((set, at) => [set, distinct.indexOf(names[at]) % blocks]));
}

/** One set against what is controlled for. */
interface SetFit {
  explained?: number;
  /** The rows that it was fitted at, and what they are worth to a carry-over chance once the curve is paid for. */
  rows: number;
  df: number;
  /** The standard deviation of its residuals, where it has a test. */
  scatter?: number;
  /** The table's rows that take no part in its test or its carry-over. */
  setAside: Map<number, 'untrained' | 'diverged' | 'outlying' | 'spike'>;
}

export interface Fit {
  name: string;
  scores: ScoreTable;
  /** Null when nothing can be controlled for. */
  controls: Controls | null;
  isControlConstant: boolean;
  /** By key, without the copies, and those of them that have a test. */
  sets: Map<string, SetFit>;
  tested: SetFit[];
  pairs: PairMap<Evidence | NoEvidence>;
}

/** A value for each unordered pair of some keys. */
export class PairMap<Value> {
  /** Sorted, so that not even rounding depends on the order of the flags. */
  readonly keys: readonly string[];
  private readonly places: ReadonlyMap<string, number>;
  private readonly slots: (Value | undefined)[] = [];

  constructor(keys: Iterable<string>, valueOf: (a: string, b: string) => Value | undefined) {
    this.keys = [...new Set(keys)].sort();
    this.places = new Map(this.keys.map((key, place) => [key, place]));
    for (const [at, a] of this.keys.entries())
      for (const b of this.keys.slice(at + 1)) this.slots.push(valueOf(a, b));
  }

  get(a: string, b: string): Value | undefined {
    const i = this.places.get(a < b ? a : b) ?? -1;
    const j = this.places.get(a < b ? b : a) ?? -1;
    return i < 0 || j <= i ? undefined : this.slots[(i * (2 * this.keys.length - i - 1)) / 2 + j - i - 1];
  }

  values(): Value[] {
    return this.slots.filter((value) => value !== undefined);
  }
}

/** `onShare` is told what share of the pairs is done. If it throws, the next call goes on from there. */
export type FinishFit = (onShare?: (share: number) => void) => Fit;

/** Fits each set, and leaves the pairs to the function that it returns. */
export function startFit(name: string, scores: ScoreTable): FinishFit {
  const copies = copiedSets(scores);
  const columnOf = (key: string): ScoreColumn => scores.sets.get(key) as ScoreColumn;
  const keys = [...scores.sets.keys()].sort().filter((key) => !copies.has(key));
  const controls = controlsOf(scores, keys.map(columnOf));
  const regressionOf = controls && regressionsOn(scores, controls);
  const own = regressionOf ? keys.map(columnOf).map((set) => ({ set, on: regressionOf(set, set) })) : [];
  const sets = new Map(own.map(({ set, on }) => [set.info.key, describeSet(on, set)]));
  const isControlConstant = own.some(({ on }) => on.rows.length > 2 && isConstant(on.control.x));

  const evidenceOf = (first: string, second: string): Evidence | NoEvidence => {
    const [a, b] = [columnOf(first), columnOf(second)];
    if (regressionOf && !copies.has(first) && !copies.has(second)) {
      const { fitted } = regressionOf(a, b);
      return correlatePair(fitted(a), fitted(b));
    }
    const [rows, { method }] = [rowsWith(a, b), scores.runs[0].settings];
    const side = copies.has(first) === copies.has(second) ? 'both' : copies.has(first) ? 'a' : 'b';
    const raw = rows.length < 3 ? null : correlation(method, oriented(a, rows), oriented(b, rows));
    return { problem: controls ? 'copy' : 'no-control', side, n: rows.length, raw, partial: null };
  };
  const tested = [...sets.values()].filter(({ df }) => df > 0);
  const found: (Evidence | NoEvidence)[] = [];
  return (onShare) => {
    let done = 0;
    const pairs = new PairMap(scores.sets.keys(), (first, second) => {
      if (done === found.length) onShare?.((2 * done) / scores.sets.size ** 2);
      return (found[done++] ??= evidenceOf(first, second));
    });
    return { name, scores, controls, isControlConstant, sets, tested, pairs };
  };
}

/** The score that is controlled for at some rows, and the sets fitted against it. */
interface Regression {
  rows: readonly number[];
  control: Covariate;
  fitted(set: ScoreColumn): FittedSet;
}

/** Pairs that have the same control and rows share one factorisation; usually that is all of them. */
function regressionsOn(
  scores: ScoreTable,
  controls: Controls,
): (a: ScoreColumn, b: ScoreColumn) => Regression {
  const kinship = scores instanceof ModelTable ? kinshipOf(scores) : {};
  const gapsOf = (set: ScoreColumn): string => (Number.isFinite(sum(set.values)) ? '' : `${rowsWith(set)};`);
  const gaps = new Map([...scores.sets.values()].map((set) => [set, gapsOf(set)]));
  const kept = new Map<ControlScore, Map<string | undefined, Regression>>();
  return (a, b) => {
    const score = controls.of(a, b);
    const [first, second] = [gaps.get(a), gaps.get(b)];
    const known = kept.get(score) ?? new Map<string | undefined, Regression>();
    // Two sets with unlike gaps have rows of their own. Keeping what no other pair needs would only fill memory.
    const isShared = !controls.isPerPair && (first === second || !first || !second);
    const regression =
      (isShared && known.get(first || second)) || regress(scores, score, rowsWith(score, a, b), kinship);
    if (isShared) kept.set(score, known.set(first || second, regression));
    return regression;
  };
}

type Kinship = Partial<Record<'clusters' | 'families', Float64Array>>;

/** Each model's configuration and architecture as a number, which is quicker to compare than a name. */
function kinshipOf(scores: ModelTable): Kinship {
  const numbered = (labels?: unknown[]): Float64Array | undefined =>
    labels && new Float64Array(partitionOf(labels).codes);
  const families = scores.runs.map((run) => factsOf(run).family[2]);
  return { clusters: numbered(scores.configurations()), families: numbered(families) };
}

function regress(scores: ScoreTable, score: ControlScore, rows: number[], kinship: Kinship): Regression {
  const [clusters, families, guide] = [kinship.clusters, kinship.families, score.guide].map(
    (values) => values && atRows(values, rows),
  );
  const { regressor, lambda, method } = scores.runs[0].settings;
  const control = prepareControl(atRows(score.values, rows), {
    ...{ regressor, lambda, method, mostNoise: score.mostNoise },
    ...(scores instanceof CheckpointTable
      ? { rows: 'checkpoints', healthy: healthyAmong(scores, rows) }
      : { rows: 'models', families, clusters }),
    parts: score.parts && { sets: score.parts, rows },
    guide: guide && Number.isFinite(sum(guide)) ? guide : undefined,
  });
  return { rows, control, fitted: memo((set: ScoreColumn) => fitSet(control, oriented(set, rows))) };
}

function healthyAmong({ run, steps }: CheckpointTable, rows: readonly number[]): [number, number] {
  const { untrainedCheckpoints, divergence } = factsOf(run);
  return [
    rows.filter((row) => row < untrainedCheckpoints).length,
    rows.filter((row) => steps[row] < (divergence?.step ?? Infinity)).length,
  ];
}

function describeSet({ rows, control, fitted }: Regression, set: ScoreColumn): SetFit {
  const { explained, test } = fitted(set);
  const tested = typeof test === 'string' ? undefined : test;
  const [from, to] = control.options.healthy ?? [0, rows.length];
  const setAside: SetFit['setAside'] = new Map();
  for (let at = 0, next = 0; at < rows.length; at++) {
    if (control.kept[next] === at) next++;
    else setAside.set(rows[at], at < from ? 'untrained' : at >= to ? 'diverged' : 'outlying');
  }
  for (const at of tested?.spikes ?? []) setAside.set(rows[at], 'spike');
  return { explained, rows: rows.length, df: tested?.df ?? 0, scatter: tested?.scatter, setAside };
}

/** A group and its pools all ask, so each tau is kept by the other set. */
const ranksOf = memo(({ values }: ScoreColumn) => ({
  ranked: rankColumn(values),
  taus: new Map<object, number | null>(),
}));

/** How often two sets order two points of a run or table alike, with nothing controlled for: (1 + τ)/2. */
export function orderedAlike(a: ScoreColumn, b: ScoreColumn): number | null {
  const [{ ranked, taus }, other] = [ranksOf(a), ranksOf(b)];
  const shared = sharedWith(ranked, other.ranked);
  const tau = shared.order.length < 3 ? null : (taus.get(b) ?? tauB(shared, other.ranked));
  taus.set(b, tau);
  return tau === null ? null : (1 + signOf(a.info) * signOf(b.info) * tau) / 2;
}
