import { meanOrNull, mean } from '../../stats/vectors';
import { BENCHMARKS } from '../../benchmarks/catalogue';
import { bucketsOf } from '../../buckets';
import { ALPHA, holm } from '../../stats/distributions';
import { differenceOverSeeds, meanOverSeeds, type SeedMean } from '../../stats/meanDifference';
import { leewayAround } from '../../study/facts/untrained';
import { signOf } from '../../study/scores/columns';
import { guessesOn, isLikeGuessing } from '../shared/guessing';
import { areComparable, dropsOn, finite, shiftedSetsOf, type DomainRow, type RowSet } from './rows';

/** One model's rows: at most one for each training domain, and its baselines. */
export interface ModelMatrix<Trained extends DomainRow = DomainRow> {
  name: string;
  zeroShot?: DomainRow;
  trained: Trained[];
  partialInput: Map<DomainRow, DomainRow | undefined>;
}

/** One row's score on one set. */
export interface MatrixCell extends RowSet {
  model: string;
  row: DomainRow;
  /** False in-domain, and for a set that poses another task or has no known direction: its drop is no cost of a shift. */
  isShift: boolean;
  score: SeedMean;
  drop: SeedMean | null;
  /** How far it is behind the same model trained on this domain. Unlike the drop, it compares on one set. */
  shortfall: number | null;
  baselines: Record<'chance' | 'majority' | 'zeroShot' | 'partialInput', number | null>;
  /** Within sampling error of guessing, or of always naming the commonest class. */
  atChance: boolean;
  /** The partial-input baseline's share of the gain over guessing, where that is clearly over half. */
  partialShare: number | null;
}

/** `from` to `to` is the direction with the larger drop. `clear` is after Holm's correction over the model's pairs. */
export type Asymmetry = ReturnType<typeof differenceOverSeeds> &
  Record<'from' | 'to', string | null> & { drop: number; dropBack: number; clear: boolean };

export interface Matrix extends ModelMatrix {
  /** Those of the trained rows. */
  cells: MatrixCell[];
  zeroShotCells: MatrixCell[];
  /** By kind of shift, each row's costliest first. Empty when no set has a kind. */
  kinds: { trainedOn: string | null; kind: string | null; sets: string[]; drop: SeedMean }[];
  /** The largest first. */
  asymmetries: Asymmetry[];
}

function scoresOn(row: DomainRow | undefined, { name, info }: RowSet): number[] | undefined {
  const same = row?.sets.find((set) => set.name === name);
  return same && areComparable(same.info, info) ? finite(same.scores) : undefined;
}

/**
 * A transfer suite scores ImageNet beside its own shifts and beside other tasks. Where the sets are known to be such a
 * mix, only the known shifts count. A set of new classes tests detection, so it never does.
 */
function shiftsOf({ runs: [run], sets }: DomainRow): RowSet[] {
  const benchmarkOf = ({ info }: RowSet): ReturnType<typeof BENCHMARKS.find> =>
    BENCHMARKS.find(run.sets.get(info.set)?.benchmark ?? '');
  const abroad = sets.filter(
    ({ inDomain, info }) => !inDomain && !info.isUndirected && run.sets.get(info.set)?.kind !== 'new classes',
  );
  const [home] = sets.flatMap((set) => (set.inDomain && benchmarkOf(set)) || []);
  if (!home) return abroad;
  const known = abroad.flatMap((set) => benchmarkOf(set) ?? []);
  const isMix = known.some(({ of, classes = home.classes }) => !of && classes !== home.classes);
  const shifts = known.filter((benchmark) => BENCHMARKS.isShiftOf(benchmark, home));
  return isMix && shifts.length > 0
    ? abroad.filter((set) => shifts.some((each) => each === benchmarkOf(set)))
    : abroad;
}

/** All the arguments are shares that are right, from 0 to 1. `floor` is the best guess's. */
function partialShareOf(
  shares: number[],
  partial: number[],
  floor: number,
  leeway: (share: number) => number,
): number | null {
  const score = mean(shares);
  if (!(score > floor + leeway(floor))) return null;
  // The baseline must be past halfway by more than the set's sampling error, and than the seeds' spread.
  const halfway = shares.map((share) => (share + floor) / 2);
  const { difference, ci } = differenceOverSeeds(partial, halfway);
  const isMost = difference > leeway(mean(halfway)) && (ci === null || ci[0] > 0);
  return isMost ? (mean(partial) - floor) / (score - floor) : null;
}

/** Scores on an unknown scale can't be held against a chance level, so `inPercent` must be true for that. */
function cellsOf(row: DomainRow, model: ModelMatrix, inPercent: boolean): MatrixCell[] {
  const [run] = row.runs;
  const shifts = new Set(shiftsOf(row));
  return row.sets.flatMap((set) => {
    const [scores, sign] = [finite(set.scores), signOf(set.info)];
    if (scores.length === 0) return [];
    const native = model.trained.find((other) => other !== row && other.trainedOn === set.name);
    const atHome = set.info.isUndirected ? null : meanOrNull(scoresOn(native, set) ?? []);
    const zeroShot = scoresOn(model.zeroShot, set) ?? finite(set.ownBaseline('zero-shot'));
    const partial = scoresOn(model.partialInput.get(row), set) ?? finite(set.ownBaseline('partial-input'));
    const guesses = inPercent ? Object.values(guessesOn(run, set.info)) : [];
    const asShare = (score: number): number => (sign > 0 ? score / 100 : 1 - score / 100);
    const [chance = null, majority = null] = guesses.map(
      (share) => share && 100 * (sign > 0 ? share : 1 - share),
    );
    const floor = Math.max(...guesses.filter((share) => share !== null));
    const leeway = (share: number): number => leewayAround(share, run, set.info.set);
    return {
      model: model.name,
      row,
      isShift: shifts.has(set),
      score: meanOverSeeds(scores),
      drop: set.reason ? null : meanOverSeeds(finite(set.drops).map((drop) => drop || 0)),
      shortfall: atHome === null ? null : sign * (atHome - mean(scores)),
      baselines: {
        chance,
        majority,
        zeroShot: row.baseline ? null : meanOrNull(zeroShot),
        partialInput: row.baseline ? null : meanOrNull(partial),
      },
      atChance: inPercent && isLikeGuessing(asShare(mean(scores)), run, set.info),
      partialShare: partialShareOf(scores.map(asShare), partial.map(asShare), floor, leeway),
      ...set,
    };
  });
}

function kindsOf(row: DomainRow): Matrix['kinds'] {
  const byKind = [
    ...bucketsOf(shiftedSetsOf(row), ({ info }) => row.runs[0].sets.get(info.set)?.kind ?? null),
  ];
  if (byKind.every(([kind]) => !kind)) return [];
  return byKind
    .filter(([, sets]) => dropsOn(sets).length > 0)
    .map(([kind, sets]) => {
      const drop = meanOverSeeds(dropsOn(sets));
      return { trainedOn: row.trainedOn, kind, sets: sets.map(({ name }) => name), drop };
    })
    .sort((a, b) => b.drop.mean - a.drop.mean);
}

/** For each two domains that were both trained on and tested on. */
function asymmetriesOf(rows: readonly DomainRow[]): Asymmetry[] {
  const dropsBetween = (from: DomainRow, to: DomainRow): number[] =>
    dropsOn(shiftedSetsOf(from).filter(({ name }) => name === to.trainedOn));
  const pairs = rows.flatMap((a, at) =>
    rows.slice(at + 1).flatMap((b) => {
      const [from, to] = mean(dropsBetween(b, a)) > mean(dropsBetween(a, b)) ? [b, a] : [a, b];
      const [there, back] = [dropsBetween(from, to), dropsBetween(to, from)];
      if (there.length === 0 || back.length === 0) return [];
      const test = differenceOverSeeds(there, back);
      return { from: from.trainedOn, to: to.trainedOn, drop: mean(there), dropBack: mean(back), ...test };
    }),
  );
  const adjusted = holm(pairs.map(({ p }) => p ?? 1));
  return pairs
    .map((pair, at) => ({ ...pair, clear: adjusted[at] < ALPHA }))
    .sort((a, b) => b.difference - a.difference);
}

export function matrixOf(model: ModelMatrix, inPercent: boolean): Matrix {
  const { zeroShot, trained } = model;
  return {
    ...model,
    cells: trained.flatMap((row) => cellsOf(row, model, inPercent)),
    zeroShotCells: zeroShot ? cellsOf(zeroShot, model, inPercent) : [],
    kinds: trained.flatMap(kindsOf),
    asymmetries: asymmetriesOf(trained),
  };
}
