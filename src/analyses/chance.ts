import { metricTraits } from '../study/keys/metrics';
import type { KeyInfo, StudyRun } from '../study/study';

const TOP_ONE = ['acc', 'acc norm', 'acc balanced', 'len norm', 'lennorm'];
const CLASS_COUNT = /(^|[._/])(num|n|nb)_?(classes|labels)$/i;
/** Where a set's size is not logged, scores get the leeway that a set of this size would. */
const ASSUMED_SIZE = 2_000;

/** One over the number of classes is the chance level of these metrics, but not of top-5 accuracy or F1. */
export function isTopOne({ metric }: KeyInfo): boolean {
  return TOP_ONE.includes(metricTraits(metric).kind);
}

/** The accuracy of a random guess, as a fraction. It is never guessed. */
export function chanceOf({ sets, hparams }: StudyRun, set: string): number | null {
  const facts = sets.get(set);
  if (facts?.chance !== undefined) return facts.chance;
  const stated = new Set([...hparams].filter(([name]) => CLASS_COUNT.test(name)).map(([, value]) => value));
  const classes = facts?.classes ?? (stated.size === 1 ? Number([...stated][0]) : NaN);
  return Number.isInteger(classes) && classes >= 2 ? 1 / classes : null;
}

/** Two standard errors of an accuracy on this set. */
export function leewayAround(accuracy: number, { sets }: StudyRun, set: string): number {
  return 2 * Math.sqrt((accuracy * (1 - accuracy)) / (sets.get(set)?.size ?? ASSUMED_SIZE));
}
