import { chanceOf, leewayAround } from '../../study/facts/untrained';
import type { KeyInfo, StudyRun } from '../../study/study';

/** The accuracies, from 0 to 1, of a random guess and of always naming the commonest class. Null where unknown. */
export function guessesOn(run: StudyRun, info: KeyInfo): Record<'chance' | 'majority', number | null> {
  if (!info.isTopOne || info.isUndirected) return { chance: null, majority: null };
  // Always naming one class scores no better than chance on a balanced metric.
  const majority = info.isBalanced ? null : (run.sets.get(info.set)?.majority ?? null);
  return { chance: chanceOf(run, info.set), majority };
}

/** Whether an accuracy is within two standard errors of a guess, or between the two. Far below is no guess, but a shortcut. */
export function isLikeGuessing(accuracy: number, run: StudyRun, info: KeyInfo): boolean {
  const { chance, majority } = guessesOn(run, info);
  // A set of one class is made to catch a shortcut, and any score on it says something.
  const levels = [chance, majority].filter((level) => level !== null && level < 1) as number[];
  const reach = (side: number): number[] =>
    levels.map((level) => level + side * leewayAround(level, run, info.set));
  return accuracy >= Math.min(...reach(-1)) && accuracy <= Math.max(...reach(1));
}
