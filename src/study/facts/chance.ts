import { classCount } from '../../reading/names/model';
import { asAccuracy } from '../scores/columns';
import { modelTable } from '../scores/scoreTable';
import type { KeyInfo, StudyRun } from '../study';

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
