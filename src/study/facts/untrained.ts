import { countsEpochs } from '../../reading/names/checkpoints';
import { classCount } from '../../reading/names/model';
import { extent, median } from '../../stats/vectors';
import { asAccuracy, averaged, oriented, rowsWith, signOf, type ScoreColumn } from '../scores/columns';
import { checkpointTable, modelTable, type CheckpointTable } from '../scores/scoreTable';
import type { StudyRun, KeyInfo } from '../study';

/** Where a set's size is not logged, scores get the leeway that a set of this size would. */
const ASSUMED_SIZE = 2_000;

/** The accuracy of a random guess, as a fraction. It is never guessed. */
export function chanceOf({ sets, hparams }: StudyRun, set: string): number | null {
  const facts = sets.get(set);
  if (facts?.chance !== undefined) return facts.chance;
  const classes = facts?.classes ?? classCount(hparams);
  return Number.isInteger(classes) && classes >= 2 ? 1 / classes : null;
}

/** Two standard errors of an accuracy on this set. */
export function leewayAround(accuracy: number, { sets }: StudyRun, set: string): number {
  return 2 * Math.sqrt((accuracy * (1 - accuracy)) / (sets.get(set)?.size ?? ASSUMED_SIZE));
}

/** The highest accuracy that guessing would plausibly reach. Null where chance is unknown, or is not this metric's. */
export function chanceCeiling(run: StudyRun, { set, isTopOne }: KeyInfo): number | null {
  const chance = isTopOne ? chanceOf(run, set) : null;
  return chance === null ? null : chance + leewayAround(chance, run, set);
}

/** The accuracy of always naming the commonest class, where that is a better guess than chance. */
export function majorityOf(run: StudyRun, { set, isTopOne, isBalanced }: KeyInfo): number | null {
  const [chance, majority = 0] = [chanceOf(run, set), run.sets.get(set)?.majority];
  if (chance === null || !isTopOne || isBalanced) return null;
  // A set of one class is made to catch a shortcut, and any score on it says something.
  return majority > chance + leewayAround(chance, run, set) && majority < 1 ? majority : null;
}

/** Its final in-domain accuracy is no better than a guess. */
export function isAtChance(run: StudyRun): boolean {
  const [info] = run.comparison.inDomain;
  const ceiling = info ? chanceCeiling(run, info) : null;
  if (ceiling === null) return false;
  const column = modelTable([run]).column(info);
  return asAccuracy(column, column.values[0]) <= ceiling;
}

/** After a checkpoint from before training, those that have made less than this share of the climb are no different. */
const STILL_AT_START = 0.05;
/** An untrained model's accuracy is under this share of a trained one's, and the reverse holds for a loss. */
const LEAP = 0.7;
/** A mean of several sets leaps less, as some of them stay near chance. */
const LEAP_OF_A_MEAN = 0.85;

/** The share of the climb under which a checkpoint has not left the start. */
const START = 0.15;
const FEWEST_UNTRAINED = 3;

/** What shows how far a run has learned: its in-domain score, or else the mean of its OOD scores of one kind. */
export function progressOf({ inDomain, sets }: CheckpointTable): ScoreColumn | null {
  if (inDomain && rowsWith(inDomain).length > 1) return inDomain;
  const rates = [...sets.values()].filter(({ fullScale }) => fullScale);
  const columns = rates.length > 0 ? rates : [...sets.values()];
  return columns.length > 0 ? averaged(columns) : null;
}

/** How many of the first rows of a run's checkpoint table come before it has learned anything. All, if it never does. */
export function untrainedRows(run: StudyRun): number {
  const table = checkpointTable(run);
  const column = progressOf(table);
  const rows = column ? rowsWith(column) : [];
  if (!column || rows.length < 2) return 0;
  const scores = oriented(column, rows);
  const climb = scores.reduce((a, b) => Math.max(a, b)) - scores[0];
  const leading = (test: (score: number, at: number) => boolean): number => {
    const first = scores.findIndex((score, at) => !test(score, at));
    return first < 0 ? rows.length : first;
  };

  const size = (score: number): number =>
    column.fullScale ? asAccuracy(column, signOf(column.info) * score) : Math.abs(score);
  const [start, leap] = [size(scores[0]), column === table.inDomain ? LEAP : LEAP_OF_A_MEAN];
  const leapsTo = (score: number): boolean =>
    score > scores[0] && Math.min(size(score), start) < leap * Math.max(size(score), start);

  const [first, second] = rows.map((row) => table.steps[row]);
  // A counter that goes up by one may count finished epochs from 0. Then only a leap shows that 0 came before them.
  const isCount = countsEpochs(run.log) || second - first <= 1;
  const isBeforeTraining =
    first <= 0 ? !isCount || leapsTo(scores[1]) : !isCount && first === 1 && second >= 10;
  const isUnmoved = (score: number): boolean => Math.abs(score - scores[0]) < STILL_AT_START * climb;
  const atStart = isBeforeTraining ? Math.max(1, leading(isUnmoved)) : 0;

  const bar = (column === table.inDomain ? chanceCeiling(run, column.info) : null) ?? -Infinity;
  const atChance = leading((_, at) => asAccuracy(column, column.values[rows[at]]) <= bar);

  // A trained model has plateaus too, as before a drop in the learning rate.
  const flat = leapsTo(scores[0] + climb) ? flatStart(scores) : 0;

  const count = Math.max(atStart, atChance, flat);
  return count === 0 ? 0 : (rows[count] ?? table.rows);
}

/**
 * How many opening checkpoints have not left the start, where higher is better. A start is flat when leaving it
 * takes twice as many checkpoints as then getting halfway.
 */
export function flatStart(logged: Float64Array): number {
  const n = logged.length;
  // An untrained perplexity wanders by millions.
  const spansMagnitudes = logged[0] / logged[n - 1] > 1000 && logged.every((value) => value / logged[0] > 0);
  const score = spansMagnitudes ? logged.map((value) => Math.log(Math.abs(value))) : logged;
  const startOf = (values: Float64Array): number => median(values.slice(0, FEWEST_UNTRAINED));
  const endOf = (values: Float64Array): number => median(values.slice(-Math.ceil(n / 4)));
  const start = startOf(score);
  const climb = endOf(score) - start;
  const [low, high] = extent(score);
  // A run that collapses also leaves its start all at once.
  const endsBetter = endOf(logged) > startOf(logged);
  if (!endsBetter || !(Math.abs(climb) > 0.6 * (high - low))) return 0;
  const reached = (share: number): number => score.findIndex((value) => (value - start) / climb >= share);
  const flat = reached(START);
  return flat >= FEWEST_UNTRAINED && flat >= 2 * (reached(0.5) - flat) ? flat : 0;
}
