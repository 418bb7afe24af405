import { memo } from '../../../memo';
import {
  type CarryEvidence,
  type CarryOver,
  carryOver,
  DEFAULT_BAR,
  priorOf,
  shrunk,
} from '../../../stats/carryOver';
import { ALPHA, benjaminiHochberg, type Test } from '../../../stats/distributions';
import type { Pilot } from '../../../stats/forecast';
import {
  clearSigns,
  type Evidence,
  type NoEvidence,
  poolEvidence,
  testHeterogeneity,
  testPair,
  type Verdict,
  verdictOf,
} from '../../../stats/partial/pair';
import { extent, mean, meanOrNull, sum } from '../../../stats/vectors';
import { factsOf } from '../../../study/facts/runFacts';
import { copiedSets, distinctRuns } from '../../../study/scores/copies';
import { checkpointTable, keysOf, modelTable } from '../../../study/scores/scoreTable';
import { labelsOf } from '../../../study/setLabels';
import type { ControlKind, Group, KeyInfo, StudyRun } from '../../../study/study';
import { count, listOf } from '../../../text/phrases';
import type { Task } from '../../analysis';
import { evenSample } from '../../thinning';
import { type Fit, type FinishFit, startFit, orderedAlike, PairMap } from './fit';

/** What one point is: a checkpoint of a run, or a finished model. */
export type Across = 'checkpoints' | 'models';

/** Two OOD sets, turned so that a positive number means "better together". */
export interface Pair extends Test {
  a: string;
  b: string;
  evidence: Evidence;
  partial: number;
  q: number;
  verdict: Verdict;
  carryOver: CarryOver;
  /** In a pool, where two or more members have the pair: Cochran's test that they share one correlation. */
  heterogeneity?: { statistic: number; df: number; p: number; q: number };
  differs?: boolean;
  /** Its sign in each member in which that is clear, where they differ and there are both signs. */
  flip?: ReadonlyMap<PairTable, number>;
}

export type Untested = NoEvidence & Pick<Pair, 'a' | 'b'>;

/** Every pair of OOD sets for one group of runs, for one table of models, or for a pool of those. */
export class PairTable {
  readonly sets: ReadonlyMap<string, KeyInfo>;
  /** The sets that repeat another's scores in every run, each with the key that it repeats. */
  readonly copies: ReadonlyMap<string, string>;
  /** The keys of the sets, sorted and without the copies. */
  readonly keys: string[];
  readonly control: ControlKind | null;
  readonly provisional: boolean;
  readonly isPool: boolean;
  /** The points that were scored. */
  readonly rows: number;
  /** The pairs that have a test, and those of them whose carry-over is unknown. */
  readonly pairs: Pair[];
  readonly open: Pair[];
  /** The pairs that two or more members have: flips of sign first, then by the evidence of a difference. */
  readonly compared: Pair[];
  readonly pilot: Pilot;
  readonly labelOf: (key: string) => string;
  private readonly tested: PairMap<Pair>;

  /** `leftOut` says why, of each run that has no part in a fit. */
  constructor(
    readonly name: string,
    readonly across: Across,
    readonly runs: readonly StudyRun[],
    readonly fits: readonly Fit[],
    readonly members: readonly PairTable[] = [],
    readonly leftOut: ReadonlyMap<StudyRun, string | StudyRun> = new Map(),
  ) {
    const [ood, inDomain] = [keysOf(runs, 'ood'), keysOf(runs, 'inDomain')];
    const labels = [...labelsOf(ood), ...labelsOf(inDomain)];
    const byKey = new Map([...ood, ...inDomain].map(({ key }, at) => [key, labels[at]]));
    this.labelOf = (key) => byKey.get(key) ?? key;
    this.sets = new Map(ood.map((info) => [info.key, info]));
    const copies = [...copiedSets(fits[0].scores)];
    this.copies = new Map(copies.filter(([key]) => fits.every((fit) => !fit.sets.has(key))));
    this.keys = [...this.sets.keys()].filter((key) => !this.copies.has(key)).sort();
    this.control = fits.find(({ controls }) => controls)?.controls?.kind ?? null;
    this.provisional = runs.some(({ growing }) => growing);
    this.isPool = members.length > 0;
    this.rows = sum(fits.map(({ scores }) => scores.rows));

    this.tested = new PairMap(this.sets.keys(), (a, b) => this.test(a, b));
    this.pairs = this.tested.values();
    this.pilot = pilotOf(this);
    benjaminiHochberg(this.pairs.map(({ p }) => p)).forEach((q, at) => {
      const pair = this.pairs[at];
      pair.q = q;
      pair.verdict = verdictOf(pair.partial, pair.ci, q);
      pair.carryOver = carryOver(shrunk(pair.evidence.carry, this.pilot.prior), this.pilot.bar);
    });
    this.compared = this.isPool ? this.compareMembers() : [];
    this.open = this.pairs.filter((pair) => pair.carryOver.answer === 'unknown');
  }

  /** The most points that a pair used. */
  get n(): number {
    const used = this.pairs.length > 0 ? this.pairs.map(({ evidence }) => evidence) : this.untested();
    return used.length > 0 ? extent(used.map(({ n }) => n))[1] : this.rows;
  }

  /** A pool's members, or else the table itself. */
  get groups(): readonly PairTable[] {
    return this.isPool ? this.members : [this];
  }

  /** What a pool of such tables is made of: one model's seeds, or a group of finished models. */
  get memberNoun(): string {
    return this.across === 'models' ? 'group' : 'model';
  }

  /** "blur, fog and 3 more". */
  named(keys: readonly string[], most?: number): string {
    return listOf(keys.map(this.labelOf), most);
  }

  pair(a: string, b: string): Pair | undefined {
    return this.tested.get(a, b);
  }

  /** Whether these are surely test sets' scores, with a known direction. Only then can they raise a warning. */
  isSure(...keys: string[]): boolean {
    const infos = keys.flatMap((key) => this.sets.get(key) ?? []);
    return !infos.some(({ isUndirected, isAssumed, isUnsure }) => isUndirected || isAssumed || isUnsure);
  }

  /** A pair in each member that has it. */
  byMember({ a, b }: Pair): { member: PairTable; own: Pair }[] {
    const each = this.members.map((member) => ({ member, own: member.pair(a, b) }));
    return each.filter((one): one is { member: PairTable; own: Pair } => one.own !== undefined);
  }

  /** Why a pair has no test: the longest run speaks for it. Undefined where it has one, or no run has both sets. */
  whyUntested(first: string, second: string): Untested | undefined {
    if (this.pair(first, second)) return undefined;
    const [a, b] = [first, second].sort();
    const found = this.fits.flatMap(({ pairs }) => pairs.get(a, b) ?? []).filter((each) => 'problem' in each);
    const [longest] = found.sort((p, q) => q.n - p.n);
    const pooled = found.length > 1 && { raw: null, partial: null, n: sum(found.map(({ n }) => n)) };
    return longest && { ...longest, ...pooled, a, b };
  }

  untested(): Untested[] {
    return new PairMap(this.sets.keys(), (a, b) => this.whyUntested(a, b)).values();
  }

  /** How often the two order two points alike with nothing controlled for, over the runs. */
  asLogged(a: string, b: string): number | null {
    const shares = this.fits.flatMap(({ scores: { sets } }) => {
      const [first, second] = [sets.get(a), sets.get(b)];
      return (first && second && orderedAlike(first, second)) ?? [];
    });
    return meanOrNull(shares);
  }

  /** The verdict and the carry-over wait for the table's other pairs. */
  private test(a: string, b: string): Pair | undefined {
    const each = this.isPool
      ? this.members.map((member) => member.pair(a, b)?.evidence)
      : this.fits.map(({ pairs }) => pairs.get(a, b));
    const found = each.filter((one): one is Evidence => one !== undefined && !('problem' in one));
    if (found.length === 0) return undefined;
    const evidence = poolEvidence(found);
    const [{ ci, p }, { partial }] = [testPair(evidence), evidence];
    return { a, b, evidence, partial, ci, p, q: 1, verdict: 'inconclusive', carryOver: NOT_YET };
  }

  /** A pooled answer that a member contradicts can't stand for them all. */
  private compareMembers(): Pair[] {
    const shared = this.pairs.flatMap((pair) => {
      const each = this.byMember(pair);
      const evidence = each.map(({ own }) => own.evidence);
      return each.length > 1 ? { pair, each, evidence, test: testHeterogeneity(evidence) } : [];
    });
    benjaminiHochberg(shared.map(({ test }) => test.p)).forEach((q, at) => {
      const { pair, each, evidence, test } = shared[at];
      pair.heterogeneity = { ...test, q };
      pair.differs = q < ALPHA;
      const opposite = pair.carryOver.answer === 'yes' ? 'no' : 'yes';
      if (each.some(({ own }) => own.carryOver.answer === opposite)) pair.carryOver.answer = 'unknown';
      const signs = pair.differs ? clearSigns(evidence) : [];
      if (!signs.includes(1) || !signs.includes(-1)) return;
      pair.flip = new Map(each.flatMap(({ member }, i) => (signs[i] ? [[member, signs[i]]] : [])));
      pair.verdict = 'inconclusive';
    });
    const flips = ({ flip }: Pair): number => Number(flip !== undefined);
    shared.sort(
      (p, q) => flips(q.pair) - flips(p.pair) || p.test.p - q.test.p || q.test.statistic - p.test.statistic,
    );
    return shared.map(({ pair }) => pair);
  }
}

const NOT_YET: CarryOver = { chance: 0.5, ci: [0, 1], answer: 'unknown' };

/** The runs that have a test, and their mean length. */
function pilotOf({ fits, across, runs, pairs }: PairTable): Pilot {
  const tested = fits.map((fit) => fit.tested).filter(({ length }) => length > 1);
  const [rows, df] = (['rows', 'df'] as const).map((field) =>
    mean(tested.map((sets) => mean(sets.map((set) => set[field])))),
  );
  const checkpoints = Math.round(rows) || 0;
  return {
    seeds: tested.length,
    checkpoints,
    spent: checkpoints - df,
    serial: across === 'checkpoints',
    bar: runs[0].settings.bar ?? DEFAULT_BAR,
    prior: priorOf(pairs.map(({ evidence }) => evidence.carry)),
  };
}

/** Kept for each run, so that an append refits only the run that grew. */
const fitOfRun = memo((run: StudyRun) => startFit(run.id, checkpointTable(run))());

/** A large table takes seconds, so its work outlasts an interruption. */
const workOn = memo<[readonly StudyRun[], string], { finish?: FinishFit }>(
  () => ({}),
  (runs, name) => ({ owner: runs[0], name: `${runs.length} ${name}`, inputs: runs }),
);

function fitOfModels(name: string, runs: readonly StudyRun[], progress: (done: number) => void): Fit {
  const work = workOn(runs, name);
  const fit = (work.finish ??= startFit(name, modelTable(runs)))((share) => progress(share * runs.length));
  // It holds the regressions, which are far larger than the fit.
  work.finish = undefined;
  return fit;
}

/** The same object while the part's runs are. A run is also pooled by size and by setting, hence the name. */
export const pairTableOf = memo(
  ({ name, runs }: Group, across: Across, task: Task): PairTable => {
    const faults = runs.flatMap((run) => {
      const why = across === 'models' && factsOf(run).whyNoModel;
      return why ? [[run, why] as const] : [];
    });
    const unfit = new Map(faults.length < runs.length ? faults : []);
    const fit = runs.filter((run) => !unfit.has(run));
    const { runs: distinct, copies } = distinctRuns(fit);
    const progress = (done: number): void => task.progress('Correlating OOD sets', done, distinct.length);
    const fits =
      across === 'models'
        ? [fitOfModels(name, distinct, progress)]
        : distinct.map((run, done) => {
            progress(done);
            return fitOfRun(run);
          });
    const leftOut = new Map<StudyRun, string | StudyRun>([...unfit, ...copies]);
    return new PairTable(name, across, fit, fits, [], leftOut);
  },
  ({ name, runs }, across) => ({ owner: runs[0], name: `${across} ${runs.length} ${name}`, inputs: runs }),
);

/** One estimate for each pair over several tables, each of which counts as one model. A mere copy is no member. */
export const pooledTable = memo(
  (tables: readonly PairTable[]): PairTable => {
    const [{ name, across }] = tables;
    const runs = tables.flatMap((table) => table.runs);
    const { copies } = distinctRuns(runs);
    const members = tables.filter((table) => !table.runs.every((run) => copies.has(run)));
    const fits = members.flatMap((member) => member.fits);
    const pooled = `${name} and ${count(tables.length - 1, `more ${tables[0].memberNoun}`)}`;
    return new PairTable(pooled, across, runs, fits, members, copies);
  },
  (tables) => ({ owner: tables[0], name: String(tables.length), inputs: tables }),
);

/** A forecast over more pairs than this is no better. */
const MOST_FORECAST = 120;

/** For a forecast: an even sample of the pairs, or of the open ones, from the lowest chance to the highest. */
export function carrySample({ pairs, open }: PairTable, which: 'all' | 'open'): CarryEvidence[] {
  const rising = (which === 'all' ? pairs : open).toSorted((a, b) => a.carryOver.chance - b.carryOver.chance);
  return evenSample(rising, MOST_FORECAST).map(({ evidence }) => evidence.carry);
}
