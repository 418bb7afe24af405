import { bucketsOf } from '../../buckets';
import { mean } from '../../stats/vectors';
import { bestRow, signOf } from '../../study/scores/columns';
import { distinctRuns } from '../../study/scores/copies';
import { finalStep } from '../../study/scores/scoredSeries';
import { trialsOf } from '../../study/searches';
import type { KeyInfo, StudyRun } from '../../study/study';
import { significant } from '../../text/numbers';
import { factsOf } from '../../study/facts/runFacts';
import { type RuleTable, stepText } from './checkpointRule';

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

  const isTraining = ({ growing, run }: StudyRun): boolean =>
    growing && trained.length > 0 && run.modifiedAt > longest.run.modifiedAt + NEWER_MS;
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
      if (original) return { kind: 'copy', text: `repeats the scores of ${original.run.id} exactly` };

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
      fault ? { ...fault, run: runs[seed].run.id, isLeftOut: !rows.includes(all[seed]) } : [],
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
