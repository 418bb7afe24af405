import { judgeClaim } from '../../stats/claimRule';
import type { KeyInfo } from '../../study/study';
import { probability } from '../../text/numbers';
import { count, listOf } from '../../text/phrases';
import { inDomainLabelOf, keysOf, labelsOf } from '../setLabels';
import type { Task } from '../task';
import { describeClaim, whyNoDifference, type SideNames } from './claimWording';
import { compareSet, type SetComparison } from './compareSet';
import { weighEvidence } from './pairedEvidence';
import type { ClaimResult, ClaimSet } from './result';
import { traceReader, type Lineup } from './sideScores';

export type Judgement = Pick<
  ClaimResult,
  'verdict' | 'summary' | 'nextStep' | 'notes' | 'matchedRange' | 'sets'
>;

export function unsupported(summary: string, nextStep: string): Judgement {
  return { verdict: 'unsupported', summary, nextStep, notes: [], matchedRange: null, sets: [] };
}

/** Compares the two sides on the claimed set and on every other OOD set. */
export function judge(lineup: Lineup, names: SideNames, on: KeyInfo, task: Task): Judgement {
  const runs = [...lineup.better, ...lineup.than];
  const inDomain = keysOf(runs, 'inDomain');
  if (runs.some(({ comparison }) => comparison.inDomain.length === 0)) {
    return unsupported(
      "Unsupported: without an in-domain score on both sides, a more robust model can't be told from one that is simply better.",
      'Log an in-domain score, or choose one: in the panel, in ood-lens.yaml or with --id.',
    );
  }
  if (runs.some(({ comparison }) => comparison.inDomain.length !== inDomain.length)) {
    const [better, than] = [lineup.better, lineup.than].map(inDomainLabelOf);
    return unsupported(
      `Unsupported: the runs have different in-domain sets (${better} against ${than}), so they can't be matched.`,
      'Choose one in-domain set that all these runs are scored on.',
    );
  }

  // Another metric of the claimed set is no second opinion.
  const ood = keysOf(runs, 'ood');
  const isOod = ood.some(({ key }) => key === on.key);
  const infos = [on, ...ood.filter(({ key, set }) => key !== on.key && (isOod || set !== on.set))];
  const read = traceReader(lineup, infos);
  const compared = infos.map((info, index) => {
    task.progress('Checking a claim', index, infos.length);
    return compareSet(read(info), inDomain[0], info, lineup.others !== null);
  });
  const labels = labelsOf(infos);
  const { evidence, notes } = weighEvidence(lineup, inDomain, infos, labels, compared);
  const judgement = judgeClaim(
    evidence.map(({ outcome }) => outcome),
    0,
  );
  const sets = labels.map((label, index): ClaimSet => {
    const { stance, adjustedP: q } = judgement.sets[index];
    const { plot, ...figures } = { ...compared[index].shown, ...evidence[index].figures };
    const reason =
      stance === 'undefined'
        ? whyNoDifference(compared[index], names)
        : stance === 'leans-against' &&
          `The interval lies below zero, but among ${count(infos.length, 'set')} that can happen by chance (q ${probability(q)}).`;
    const outcome = stance === 'leans-against' ? 'unclear' : stance;
    const claimed = index === 0;
    return { key: infos[index].key, label, claimed, ...figures, q, outcome, ...(reason && { reason }), plot };
  });
  return {
    verdict: judgement.verdict,
    ...describeClaim(judgement, sets, names, lineup.others !== null),
    notes: [...limitsOf(lineup, names, compared[0], sets), ...notes],
    matchedRange: compared[0].range,
    sets,
  };
}

function limitsOf(
  lineup: Lineup,
  names: SideNames,
  claimed: SetComparison,
  sets: readonly ClaimSet[],
): string[] {
  const { outcome, checkpoints } = claimed;
  if (sets[0].difference === null) return [];
  const fit = 'reason' in outcome ? undefined : outcome;
  const notes: string[] = [];
  const lone = (['better', 'than'] as const).filter((side) => lineup[side].length === 1);
  if (lone.length === 2) {
    notes.push('With one seed a side, this is about these two runs and not about the methods behind them.');
  } else if (lone.length === 1) {
    notes.push(
      `${names[lone[0]]} has one seed, so this is about that run and not about the method behind it.`,
    );
  } else if (fit?.scope === 'these-runs') {
    notes.push('Only one seed of a side reaches the matched range, so this is about these runs alone.');
  }
  if (fit?.scope === 'models') {
    notes.push(
      "Each side is measured from a line fitted across the models; the intervals come from the models' scatter about it.",
    );
  } else if (fit) {
    notes.push(...beyondTheMatch(checkpoints, names, fit.points));
  }
  const missing = sets.filter((set) => set.outcome === 'undefined').map(({ label }) => label);
  if (missing.length > 0)
    notes.push(`Left out, as the sides can't be compared there: ${listOf(missing.sort())}.`);
  return notes;
}

/** The finished model is what gets reported, so say when much of a side's training lies outside the match. */
function beyondTheMatch(
  checkpoints: SetComparison['checkpoints'],
  names: SideNames,
  points: [number, number],
): string[] {
  return (['better', 'than'] as const).flatMap((side, index) => {
    if (2 * points[index] >= checkpoints[side]) return [];
    return `The match covers only ${points[index]} of the ${count(checkpoints[side], 'checkpoint')} of ${names[side]}, and says nothing of the rest.`;
  });
}
