import { seriesOf, sameSteps, valueAt } from '../../logs/seriesTable';
import { memo } from '../../memo';
import { significant } from '../../text/numbers';
import { listOf } from '../../text/phrases';
import { bucketsOf } from '../../buckets';
import { runNameOf } from '../../reading/names/runName';
import { allSteps, isRow, stepNameOf } from '../facts/steps';
import type { KeyInfo, StudyRun } from '../study';
import { lastLogged } from '../studyRun';
import { averaged, type ScoreColumn } from './columns';
import { finalPosition, finalStep, isScore, overRuns, runScores, scoredSeries } from './scoredSeries';
import { unitsOf, type Units } from './units';

/** Scores side by side, as every analysis reads them. docs/scores.md has the rules. */
export abstract class ScoreTable {
  abstract readonly rows: number;
  private readonly columns = new Map<string, ScoreColumn>();
  private home?: ScoreColumn[];
  private abroad?: ReadonlyMap<string, ScoreColumn>;

  constructor(
    readonly runs: readonly StudyRun[],
    readonly units: Units,
  ) {}

  rowName(row: number): string {
    return this.runs[row].id;
  }

  protected abstract read(info: KeyInfo): Float64Array;

  /** Several keys are averaged, in the first one's unit. Null when there is none. */
  get inDomain(): ScoreColumn | null {
    this.home ??= keysOf(this.runs, 'inDomain').map((info) => this.column(info));
    if (this.home.length > 1) this.home = [averaged(this.home)];
    return this.home[0] ?? null;
  }

  /** The OOD sets, by key. */
  get sets(): ReadonlyMap<string, ScoreColumn> {
    return (this.abroad ??= new Map(keysOf(this.runs, 'ood').map((info) => [info.key, this.column(info)])));
  }

  /** Any logged key, on the same rows. */
  column(info: KeyInfo): ScoreColumn {
    let column = this.columns.get(info.key);
    column ??= { info, values: this.read(info), fullScale: this.units.of(info).fullScale };
    this.columns.set(info.key, column);
    return column;
  }

  /** The keys in which 0 or -1 was taken to mean "not scored". */
  filledIn(): string[] {
    return this.runs.flatMap((run) => runScores(run)?.filledIn ?? []);
  }
}

/** A row for each step at which a test set was logged. Values meet only at the very same step. */
export class CheckpointTable extends ScoreTable {
  readonly steps: Float64Array;
  readonly rows: number;

  /** `position` is the run's among those that `units` was made for. */
  constructor(
    readonly run: StudyRun,
    units: Units,
    private readonly position: number,
  ) {
    super([run], units);
    const stepsOf = ({ key, isAveraged }: KeyInfo): Float64Array =>
      (isAveraged ? scoredSeries(run, key) : seriesOf(run.series, key)).steps;
    this.steps = allSteps(testedKeys([run]).map(stepsOf));
    this.rows = this.steps.length;
  }

  override rowName(row: number): string {
    const { id, log } = this.run;
    return isRow(this.run) ? id : `${stepNameOf(log)} ${significant(this.steps[row], 12)}`;
  }

  protected read(info: KeyInfo): Float64Array {
    const series = scoredSeries(this.run, info.key);
    const values = sameSteps(this.steps, series.steps)
      ? series.values
      : this.steps.map((step) => valueAt(series, step) ?? NaN);
    return this.units.of(info).raised?.has(this.position) ? values.map((value) => 100 * value) : values;
  }
}

/** A row for each run, in the order given: its final checkpoint. */
export class ModelTable extends ScoreTable {
  readonly rows = this.runs.length;
  private readonly fillers = new Set<string>();

  /** Rows with the same entry differ only by seed. Seeds of a lone configuration are simply independent draws. */
  configurations(): unknown[] | undefined {
    const configurations = this.runs.map((run) => runNameOf(run).configuration || run);
    const distinct = new Set(configurations).size;
    return distinct > 1 && distinct < this.rows ? configurations : undefined;
  }

  override filledIn(): string[] {
    return [...super.filledIn(), ...this.fillers];
  }

  protected read(info: KeyInfo): Float64Array {
    const { raised } = this.units.of(info);
    const final = finalValues(this.runs, info);
    const logged = info.isAveraged ? overSameParts(final, this.runs, info.key) : final;
    const values = raised ? logged.map((value, row) => (raised.has(row) ? 100 * value : value)) : logged;
    if (!isScore(info) || !values.includes(-1) || values.some((value) => value < 0 && value !== -1))
      return values;
    this.fillers.add(info.key);
    return values.map((value) => (value === -1 ? NaN : value));
  }
}

/** A mean over ten of MMLU's subjects is no match for one over all. Only the commonest choice of parts keeps its scores. */
function overSameParts(values: Float64Array, runs: readonly StudyRun[], key: string): Float64Array {
  const parts = runs.map(({ comparison: { ood } }) => {
    const members = ood.find((info) => info.key === key)?.members?.map((member) => member.key);
    return members?.sort().join('\n') ?? '';
  });
  const choices = [...bucketsOf(parts.filter(Boolean).sort(), String).values()];
  const [commonest] = choices.sort((a, b) => b.length - a.length || b[0].length - a[0].length);
  return values.map((value, row) => (parts[row] === commonest?.[0] ? value : NaN));
}

/** One run's checkpoints, in its own units. */
export const checkpointTable = memo((run: StudyRun): CheckpointTable => checkpointTables([run])[0]);

/** A table for each run, with every key in one unit across them all. */
export function checkpointTables(runs: readonly StudyRun[]): CheckpointTable[] {
  const units = unitsOf(runs, testedKeys(runs));
  return runs.map((run, position) => new CheckpointTable(run, units, position));
}

export function modelTable(runs: readonly StudyRun[]): ModelTable {
  return new ModelTable(runs, unitsOf(runs, testedKeys(runs)));
}

/** A key's value at the run's final checkpoint, in the run's own unit; NaN if it has none. */
export function finalValue(run: StudyRun, info: Pick<KeyInfo, 'key' | 'role'>): number {
  if (isRow(run) && !runScores(run)) return lastLogged(run, info.key) ?? NaN;
  const series = scoredSeries(run, info.key);
  if (run.log.hints.isTrainedPerSet) return series.values.at(-1) ?? NaN;
  return series.values[finalPosition(series, finalStep(run), info)] ?? NaN;
}

/** `finalValue` of each run. Never write to it. */
export function finalValues(runs: readonly StudyRun[], info: Pick<KeyInfo, 'key' | 'role'>): Float64Array {
  return overRuns(runs, info.key, (run) => finalValue(run, info));
}

/** The keys that any of these runs has in a role, each once, in the order of the flags or the logs. */
export function keysOf(runs: readonly StudyRun[], role: 'inDomain' | 'ood' | 'unread'): KeyInfo[] {
  const keys = new Map<string, KeyInfo>();
  for (const comparison of new Set(runs.map((run) => run.comparison))) {
    for (const info of comparison[role]) if (!keys.has(info.key)) keys.set(info.key, info);
  }
  return [...keys.values()];
}

function testedKeys(runs: readonly StudyRun[]): KeyInfo[] {
  return [...keysOf(runs, 'inDomain'), ...keysOf(runs, 'ood')];
}

/** What was done to the logged values of these tables, as sentences for an analysis's notes. */
export function readingNotes(tables: readonly ScoreTable[]): string[] {
  const guesses = { 1: new Set<string>(), 100: new Set<string>() };
  const strays = new Set<string>();
  let isRaised = false;
  for (const table of tables) {
    isRaised ||= table.runs.some((run) => runScores(run)?.changesUnit);
    for (const info of testedKeys(table.runs).filter(({ isRate }) => isRate)) {
      const { raised, isGuess, hasStrays, fullScale } = table.units.of(info);
      isRaised ||= Boolean(raised?.size);
      if (hasStrays) strays.add(info.key);
      if (isGuess && fullScale) guesses[fullScale].add(info.key);
    }
  }
  const filledIn = new Set(tables.flatMap((table) => table.filledIn()));
  const named = (keys: Set<string>): string => listOf([...keys].sort());
  return [
    filledIn.size > 0 && `A 0 or −1 under ${named(filledIn)} was taken to mean "not scored", and left out.`,
    isRaised && 'Some scores are logged as fractions and others in percent; all were read as percent.',
    strays.size > 0 &&
      `A score under 1 in ${named(strays)} is read as percent, like the rest. If it is a fraction, correct it.`,
    guesses[100].size > 0 &&
      `The other sets are in percent, and so is ${named(guesses[100])} taken to be, though it never passes 1.`,
    guesses[1].size > 0 &&
      `Other sets are in percent, but ${named(guesses[1])} never passes 1 and is read as a fraction.`,
  ].filter((note) => note !== false);
}
