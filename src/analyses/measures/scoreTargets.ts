import { judgeStability, type Stability } from '../../stats/measures/stability';
import { referenceAmong } from '../../text/referenceTarget';
import type { Task } from '../task';
import type { Models } from './models';
import { cmiParts, signErrorParts } from './pairScores';
import { controlledParts, obstacle, psiParts, tauParts, type Part } from './rankScores';
import type { MeasureScore, ScoreName, TargetResult } from './result';
import type { Target } from './targets';

/** Tau for every target, and the other scores for those of `only`. Each is cached as soon as it is done. */
export function scoreTargets(
  models: Models,
  scores: readonly ScoreName[],
  task: Task,
  only: readonly Target[] = models.targets,
): TargetResult[] {
  const { targets, measures } = models;
  const taus = targets.map((target, at) => {
    task.progress('Ranking measures', at, targets.length);
    return tauParts(models, target);
  });
  const stability = stabilityOf(models, taus);
  return only.map((target, done) => {
    const at = targets.indexOf(target);
    const scorers: [ScoreName, () => Part[]][] = [
      ['psi', () => psiParts(models, target)],
      ['controlled', () => controlledParts(models, target)],
      ['sign-error', () => signErrorParts(models, target)],
      [
        'cmi',
        () =>
          cmiParts(models, target, (share) => task.progress('Working out CMI', done + share, only.length)),
      ],
    ];
    const others = scorers.flatMap(([name, score]) => {
      if (!scores.includes(name)) return [];
      task.progress('Scoring measures', done, only.length);
      return [score()];
    });
    const sizes = taus[at].map(({ tau }) => (typeof tau === 'number' ? Math.abs(tau) : NaN));
    const scored = measures.map((measure, row): MeasureScore => {
      const parts = [taus[at][row], ...others.map((column) => column[row])];
      const reasons = [obstacle(models, measure, target), ...parts.map(({ reason }) => reason)];
      const { key, family } = measure.info;
      const rank = Number.isNaN(sizes[row]) ? null : 1 + sizes.filter((size) => size > sizes[row]).length;
      return Object.assign({ key, family, rank }, ...parts, {
        stability: stability.get(target)?.[row] ?? undefined,
        circular: measure.circular.has(target) || undefined,
        reason: reasons.filter(Boolean).join(' ') || undefined,
      });
    });
    return { ...target.info, measures: scored };
  });
}

/** Gaps are compared with the IID gap, and scores with the in-domain score. */
function stabilityOf(
  { targets, measures }: Models,
  taus: readonly Part[][],
): Map<Target, (Stability | null)[]> {
  const stability = new Map<Target, (Stability | null)[]>();
  for (const kind of ['gap', 'score']) {
    const alike = targets.filter(({ info }) => info.kind === kind);
    const referenceInfo = referenceAmong(alike.map(({ info }) => info));
    const reference = alike.find(({ info }) => info === referenceInfo);
    if (!reference) continue;
    const shifts = alike.filter((target) => target !== reference);
    const evidence = (target: Target, row: number): Pick<MeasureScore, 'tau' | 'ci' | 'p'> => {
      const { tau = null, ci = null, p = null } = taus[targets.indexOf(target)][row];
      if (target.info.higherIs === reference.info.higherIs) return { tau, ci, p };
      return { tau: tau && -tau, ci: ci && [-ci[1], -ci[0]], p };
    };
    const judged = judgeStability(
      measures.map((_, row) => ({
        inDomain: evidence(reference, row),
        shifts: shifts.map((shift) => evidence(shift, row)),
      })),
    );
    shifts.forEach((shift, at) =>
      stability.set(
        shift,
        judged.map((verdicts) => verdicts[at]),
      ),
    );
  }
  return stability;
}
