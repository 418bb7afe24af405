import { Refusal, attempt } from '../../refusal';
import type { Study } from '../../study/study';
import { isLoggedGap, logsMeasures } from '../../study/sweepKeys';
import { signed } from '../../text/numbers';
import { count, listOf } from '../../text/phrases';
import type { Task } from '../analysis';
import { backedBy, type Finding } from '../finding';
import { rankingOf, type MeasureParams, type NoRanking, type Ranking } from './ranking';
import type { Profile } from './scores';
import { rowNoun } from './scores';
import { sweepsOf } from './sweep';
import { targetName } from './targets';
import { tauText } from './wording';

/** The strongest few get a finding each, and the rest share one. */
const MOST_APART = 2;

export function measureFindings(study: Study, task: Task, params: MeasureParams = {}): Finding[] {
  if (!study.runs.some(({ keys }) => logsMeasures(keys))) return [];
  return sweepsOf(study).flatMap((sweep) => {
    const { runs, keys, section } = sweep;
    const hasShift =
      runs[0].comparison.ood.length > 0 ||
      section.targets ||
      Array.isArray(params.target) ||
      keys.some(isLoggedGap);
    if (!hasShift || !logsMeasures(keys)) return [];
    const ranking = attempt(() => rankingOf(sweep, { ...params, score: [] }, task));
    // The page says what is wrong with a choice in the study file. It must not stop other findings.
    return ranking instanceof Refusal ? [] : findingsOn(ranking);
  });
}

/** Only logged measures raise findings: nobody relies on one that OOD Lens derived. */
export function findingsOn(ranking: Ranking | NoRanking): Finding[] {
  if (!ranking.models) return [];
  const { name: sweep, models, leading, profiles } = ranking;
  const reference = targetName(leading[0]);
  const logged = profiles.filter(({ measure }) => !measure.info.derived);
  const keyOf = ({ measure }: Profile): string => measure.info.key;
  /** The shift that a finding speaks of: where it reverses most, or else where its τ is largest. */
  const shiftOf = ({ scores, reversals }: Profile): number =>
    reversals.at(0) ??
    [...scores.keys()]
      .slice(1)
      .sort((a, b) => Math.abs(scores[b].tau ?? 0) - Math.abs(scores[a].tau ?? 0))[0];

  const folded = (
    about: Pick<Finding, 'code' | 'severity' | 'nextStep'>,
    all: Profile[],
    describe: (profile: Profile, shift: number) => string,
    ofTheRest: string,
  ): Finding[] => {
    const apart = all.length > MOST_APART + 1 ? MOST_APART : all.length;
    const parts = [...all.slice(0, apart).map((profile) => [profile]), all.slice(apart)];
    return parts
      .filter(({ length }) => length > 0)
      .map((some) => {
        const [keys, shift] = [some.map(keyOf), shiftOf(some[0])];
        const selection = { sweep, measure: keys[0], target: leading[shift].info.name };
        return {
          ...about,
          message:
            some.length === 1
              ? `${keys[0]} ${describe(some[0], shift)}.`
              : `${count(some.length, 'more measure')} of ${sweep} ${ofTheRest}: ${listOf(keys)}.`,
          ...backedBy(models.runs, 'measures', { groups: [sweep], keys, selection }),
        };
      });
  };

  const isLost = ({ scores: [, ...shifts] }: Profile): boolean =>
    leading[0].info.inDomain && shifts.length > 0 && shifts.every(({ stability }) => stability === 'lost');
  return [
    ...folded(
      {
        code: 'measure-reverses',
        severity: 'warning',
        nextStep:
          'Do not pick models by such a measure for shifted data. The Measures view shows which ones hold.',
      },
      logged.filter(({ reversals }) => reversals.length > 0),
      ({ scores, reversals }, at) =>
        `orders ${count(scores[0].n, rowNoun(models))} one way on ${reference} (${tauText(scores[0])}) and the opposite way on ${targetName(leading[at])} (${tauText(scores[at])})` +
        (reversals.length > 1
          ? `, as on ${listOf(reversals.slice(1).map((other) => targetName(leading[other])))}`
          : ''),
      `order its models one way on ${reference} and the opposite way under a shift`,
    ),
    ...folded(
      {
        code: 'measure-iid-only',
        severity: 'info',
        nextStep:
          'Use such a measure for in-domain choices only. The Measures view shows which ones hold under shift.',
      },
      logged.filter(isLost),
      ({ scores }, at) =>
        `tracks ${reference} (${tauText(scores[0])}) but no shift: its largest τ there is ${signed(scores[at].tau)}, on ${targetName(leading[at])}`,
      `track ${reference} but no shift`,
    ),
  ];
}
