import { bucketsOf } from '../../buckets';
import { lazy } from '../../memo';
import type { Control } from '../../page/controls';
import { endWindow, type SeedCurves } from '../../stats/jitter';
import { extent, mean, median, sum } from '../../stats/vectors';
import { factsOf } from '../../study/facts/runFacts';
import { bestRowOn, bestRow, signOf } from '../../study/scores/columns';
import { distinctRuns } from '../../study/scores/copies';
import {
  type CheckpointTable,
  checkpointTables,
  keysOf,
  type ModelTable,
  modelTable,
  ScoreTable,
} from '../../study/scores/scoreTable';
import { finalStep } from '../../study/scores/scoredSeries';
import { trialsOf } from '../../study/searches';
import type { Group, KeyInfo, StudyRun } from '../../study/study';
import { parseStep, significant } from '../../text/numbers';
import { Refusal } from '../../refusal';

/** Which checkpoint stands for a run: the last, the mean of the last few, the best in-domain, or that of a step. */
export type CheckpointRule = 'last' | 'end' | 'best' | number;

export const RULE_FLAG = {
  usage: '--at <rule>',
  description:
    'the checkpoint that stands for a run: "last", "end" (the mean of the last few), "best" (in-domain) or a step',
};

/** At most this share of a run counts as its end. */
const END_SHARE = 1 / 4;

/** Undefined for text that is no rule. */
export function parseRule(text: string): CheckpointRule | undefined {
  const name = text.trim().toLowerCase();
  return name === 'last' || name === 'end' || name === 'best' ? name : parseStep(name);
}

/** The runs of one model, and the rule for their checkpoints. */
export interface Model extends Group {
  rule: CheckpointRule;
}

/** A row for each run of each model in turn, at the checkpoint that its rule gives. */
export class RuleTable extends ScoreTable {
  readonly rows = this.runs.length;
  /** For each model, the rows of its runs. */
  readonly modelRows: readonly number[][];
  readonly rules: readonly CheckpointRule[];
  private readonly final: ModelTable;
  private readonly curves = lazy(() => checkpointTables(this.runs));
  private endLength?: number;
  private readonly chosen: number[][] = [];

  constructor(readonly models: readonly Model[]) {
    const final = modelTable(models.flatMap(({ runs }) => runs));
    super(final.runs, final.units);
    this.final = final;
    this.rules = models.flatMap(({ runs, rule }) => runs.map(() => rule));
    let row = 0;
    this.modelRows = models.map(({ runs }) => runs.map(() => row++));
  }

  override filledIn(): string[] {
    return this.final.filledIn();
  }

  /** The step of the row's checkpoint, or the last of those that are averaged. NaN if the run has none that fits. */
  stepOf(row: number): number {
    if (this.isFinal(row)) return finalStep(this.runs[row]);
    return this.curves()[row].steps[this.checkpointsOf(row).at(-1) ?? -1] ?? NaN;
  }

  /** How many last checkpoints the rule "end" averages. */
  get window(): number {
    if (this.endLength !== undefined) return this.endLength;
    const lengths = this.runs.map(({ checkpoints }) => checkpoints).filter((length) => length > 1);
    const most = Math.floor(END_SHARE * median(lengths));
    return (this.endLength = most > 1 ? endWindow(this.seedCurves(), most) : 1);
  }

  /** For each test set, the curves of each model that has some. */
  seedCurves(): SeedCurves[][] {
    const infos = [this.final.inDomain ?? [], ...this.final.sets.values()].flat();
    return infos.map(({ info }) =>
      this.modelRows
        .map((rows) => rows.map((row) => this.upToFinal(row, info)).filter(({ length }) => length > 1))
        .filter(({ length }) => length > 0),
    );
  }

  protected read(info: KeyInfo): Float64Array {
    const { values } = this.final.column(info);
    if (this.rules.every((rule) => rule === 'last')) return values;
    return values.map((last, row) => {
      if (this.isFinal(row)) return last;
      const curve = this.curves()[row].column(info).values;
      const scores = this.checkpointsOf(row).map((at) => curve[at]);
      // A set that was scored only now and then has no window to average.
      if (this.rules[row] === 'end' && !scores.every(Number.isFinite)) return last;
      return mean(scores);
    });
  }

  /** A model with one checkpoint, such as the one that training began from, has it under every rule. */
  private isFinal(row: number): boolean {
    return this.rules[row] === 'last' || this.runs[row].checkpoints <= 1;
  }

  private upToFinal(row: number, info: KeyInfo): Float64Array {
    if (this.runs[row].checkpoints <= 1) return new Float64Array();
    const curve = this.curves()[row];
    const { values } = curve.column(info);
    const end = finalStep(this.runs[row]);
    const scores = values.subarray(0, curve.steps.findLastIndex((step) => step <= end) + 1);
    return Number.isFinite(sum(scores)) ? scores : scores.filter(Number.isFinite);
  }

  /** The rows of the run's own table that its rule takes. */
  private checkpointsOf(row: number): number[] {
    return (this.chosen[row] ??= this.choose(this.curves()[row], this.rules[row]));
  }

  private choose(curve: CheckpointTable, rule: CheckpointRule): number[] {
    if (typeof rule === 'number') return curve.steps.includes(rule) ? [curve.steps.indexOf(rule)] : [];
    const { inDomain, sets, steps, run } = curve;
    const tested = sets.size > 0 ? [...sets.values()] : inDomain ? [inDomain] : [];
    const scored = [...steps.keys()].filter((at) => tested.some(({ values }) => Number.isFinite(values[at])));
    if (rule !== 'best') {
      const upToFinal = scored.filter((at) => steps[at] <= finalStep(run));
      const share = Math.max(1, Math.floor(END_SHARE * upToFinal.length));
      return upToFinal.slice(-Math.min(this.window, share));
    }
    return [(inDomain && bestRowOn(inDomain, scored)) ?? []].flat();
  }
}

/** The rule in words, to follow "Scores are". Some of these rows may follow a rule that their name gave them. */
export function describeRule(table: RuleTable, rule: CheckpointRule, rows: readonly number[]): string {
  const ruled = rows.filter((row) => table.rules[row] === rule);
  if (ruled.length === 0) return 'those of the checkpoint that each name gives';
  const trained = ruled.filter((row) => table.runs[row].checkpoints > 1);
  if (trained.length === 0) return 'as logged';
  const ends = [...new Set(extent(trained.map((row) => table.stepOf(row))))].filter(Number.isFinite);
  const where = stepText(table.runs[trained[0]], ...(typeof rule === 'number' ? [rule] : ends));
  const unless = ruled.length < rows.length ? ', unless a name gives another' : '';
  if (typeof rule === 'number') return `those at ${where}${unless}`;
  if (rule === 'best') return `those of each run's best checkpoint in-domain (${where})${unless}`;
  if (rule === 'end' && table.window > 1)
    return `the mean of each run's last ${table.window} checkpoints (ending at ${where})${unless}`;
  const why = rule === 'end' ? '; the runs are too short, or still moving, to average more' : '';
  return `those of each run's last checkpoint (${where}${why})${unless}`;
}

/** "step 500", or for a range "epoch 3 to 5". */
export function stepText(run: StudyRun, ...steps: number[]): string {
  return `${factsOf(run).stepName} ${steps.map((step) => significant(step, 12)).join(' to ')}`;
}

export function ruleControl(value: string): Control {
  const options = [
    { value: 'last', label: 'The last' },
    { value: 'end', label: 'The mean of the last few' },
    { value: 'best', label: 'The best in-domain' },
  ];
  const hint = 'One rule for every run. Type a number for the checkpoint at that step.';
  return { kind: 'choice', label: 'Checkpoint', hint, param: 'at', free: true, value, options };
}

/** The rule that a text names. It is refused if it fits none of these runs. */
export function ruleFor(text: string, runs: readonly StudyRun[]): CheckpointRule {
  const rule = parseRule(text);
  if (rule === undefined)
    throw new Refusal(`The checkpoint "${text}" is none of last, end, best or a step's number.`);
  const trained = runs.filter(({ checkpoints }) => checkpoints > 1);
  if (rule === 'best' && trained.length > 0 && keysOf(trained, 'inDomain').length === 0)
    throw new Refusal(
      'The best checkpoint is picked in-domain, and there is no in-domain set. Choose one, or another rule.',
    );
  if (typeof rule !== 'number') return rule;
  const steps = new Set(runs.flatMap((run) => [...factsOf(run).steps]));
  if (steps.has(rule)) return rule;
  const nearest = [...steps].sort((a, b) => Math.abs(a - rule) - Math.abs(b - rule)).slice(0, 2);
  const others = steps.size > 0 ? `The nearest: ${nearest.join(' and ')}.` : 'These scores have no steps.';
  throw new Refusal(`No run has scores at step ${rule}. ${others}`);
}

/** One piece of advice for every answer that has too few, whatever its own least. */
export function moreCheckpoints(isGrowing: boolean): string {
  return isGrowing ? 'Wait for more checkpoints.' : 'Evaluate more often: aim for 20 times a run.';
}

/** Why a run's checkpoint is not a finished model like the others. */
export interface Mark {
  run: string;
  kind: 'diverged' | 'unfinished' | 'unscored' | 'copy';
  /** To follow the run's name: "diverged at step 500". */
  text: string;
  /** False where the model has no better run, so that its scores are shown all the same. */
  isLeftOut: boolean;
}

/** The rows of a table that stand for one model. */
export interface Seeds {
  rows: number[];
  marks: Mark[];
  /** It has only unfinished runs, so nothing is said of it yet. */
  isUnfinished: boolean;
}

/** A run that ends before this share of the usual length has stopped short. */
const NEARLY_ALL = 0.95;
/** A copied folder's logs were all written just now, so only a log that is newer by this much shows training. */
const NEWER_MS = 60_000;

/** The last step that more than half of these runs share, or else undefined. With early stopping there is none. */
function usualEnd(runs: readonly StudyRun[]): number | undefined {
  return [...bucketsOf(runs, finalStep)].find(([, some]) => some.length > runs.length / 2)?.[0];
}

/** For each model, the runs that may be averaged, and the reasons against the others. */
export function seedsOf(table: RuleTable): Seeds[] {
  const trained = table.runs.filter(({ checkpoints }) => checkpoints > 1);
  const usual = usualEnd(trained);
  const longest = trained.reduce((a, b) => (finalStep(b) > finalStep(a) ? b : a), trained[0]);

  const isTraining = ({ growing, log }: StudyRun): boolean =>
    growing && trained.length > 0 && log.modifiedAt > longest.log.modifiedAt + NEWER_MS;
  const plannedEnd = (run: StudyRun, seeds: readonly StudyRun[]): number => {
    if (factsOf(run).isFinished) return 0;
    if (isTraining(run)) return finalStep(longest);
    // Seeds that all end together were meant to, even if other methods train for longer.
    const own = seeds.length > 1 ? usualEnd(seeds) : undefined;
    const furthest = Math.max(...seeds.map(finalStep));
    return own === furthest ? own : usual !== undefined ? Math.max(usual, own ?? 0) : 0;
  };

  const [anySet = table.inDomain] = table.sets.values();
  return table.models.map(({ runs, rule }, model) => {
    const all = table.modelRows[model];
    // Seeds that differ on one set are no copies, which spares reading all their scores.
    const mayRepeat = new Set(all.map((row) => anySet?.values[row])).size < all.length;
    const { copies } = distinctRuns(mayRepeat ? runs : []);
    const faultOf = (row: number): Pick<Mark, 'kind' | 'text'> | undefined => {
      const run = table.runs[row];
      const original = copies.get(run);
      if (original) return { kind: 'copy', text: `repeats the scores of ${original.id} exactly` };

      const step = table.stepOf(row);
      if (Number.isNaN(step)) {
        const score =
          typeof rule === 'number' ? `score at ${stepText(run, rule)}` : 'in-domain score to pick by';
        return { kind: 'unscored', text: `has no ${score}` };
      }
      const { divergence } = factsOf(run);
      if (divergence && (rule === 'last' || rule === 'end' || divergence.step <= step))
        return { kind: 'diverged', text: `diverged at ${stepText(run, divergence.step)}` };
      const isBesideLonger = isTraining(run) || runs.some(({ checkpoints }) => checkpoints > 1);
      const planned = typeof rule === 'number' || !isBesideLonger ? 0 : plannedEnd(run, runs);
      if (finalStep(run) >= NEARLY_ALL * planned) return undefined;
      const text = `is unfinished, at ${stepText(run, finalStep(run))} of ${significant(planned, 12)}`;
      return { kind: 'unfinished', text };
    };
    const faults = all.map(faultOf);
    if (!faults.some(Boolean)) return { rows: all, marks: [], isUnfinished: false };
    const ofKind = (kind?: Mark['kind']): number[] => all.filter((_, seed) => faults[seed]?.kind === kind);
    const choices = [ofKind(undefined), ofKind('unfinished'), ofKind('diverged')];
    const rows = choices.find(({ length }) => length > 0) ?? [];
    const marks = faults.flatMap((fault, seed) =>
      fault ? { ...fault, run: runs[seed].id, isLeftOut: !rows.includes(all[seed]) } : [],
    );
    return { rows, marks, isUnfinished: rows === choices[1] };
  });
}

export function describeMark({ run, text, isLeftOut }: Mark): string {
  return `${run} ${text}${isLeftOut ? ', and is left out' : ''}.`;
}

/** For each trial of a model, the table's row that is best on its training domains, of those that hold out this set alone. */
export function searchWinners(table: RuleTable, model: number, tested: KeyInfo): number[] {
  const { runs } = table.models[model];
  const rowOf = new Map(runs.map((run, at) => [run, table.modelRows[model][at]]));
  const meritOf = (row: number): number =>
    mean(table.runs[row].comparison.inDomain.map((info) => signOf(info) * table.column(info).values[row]));
  return trialsOf(runs).flatMap((trial) => {
    const offers = trial
      .filter(
        ({ heldOut, source }) =>
          heldOut.length === 1 && source.comparison.ood.some(({ key }) => key === tested.key),
      )
      .flatMap(({ source }) => rowOf.get(source) ?? [])
      .filter((row) => Number.isFinite(table.column(tested).values[row]));
    return bestRow(offers, meritOf) ?? [];
  });
}
