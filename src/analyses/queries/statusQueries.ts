import { count, listOf } from '../../text/phrases';
import { analyseAgreement } from '../agreement/agreement';
import type { GroupResult } from '../agreement/result';
import { allFindings } from '../allFindings';
import { leadingGroup } from './agreementQueries';
import type { QueryContext } from './context';

export interface Status {
  groups: number;
  warnings: number;
  headline: string;
  /** The groups still in training, each with a tally of its verdicts. */
  growing: { name: string; verdicts: string }[];
}

function tally({ pairs }: GroupResult): string {
  const settled = (['conflict', 'unrelated', 'agree'] as const).flatMap((verdict) => {
    const amount = pairs.filter((pair) => pair.verdict === verdict).length;
    return amount > 0 ? `${count(amount, 'pair')} "${verdict}"` : [];
  });
  return listOf(settled) || 'no pair is settled';
}

export function status({ study, task }: QueryContext): Status {
  const { groups } = analyseAgreement(study, task);
  return {
    groups: groups.length,
    warnings: allFindings(study, task).filter((finding) => finding.severity !== 'info').length,
    headline: leadingGroup(groups)?.summary ?? 'No run has an OOD set.',
    growing: groups
      .filter((group) => group.provisional)
      .map((group) => ({ name: group.name, verdicts: tally(group) })),
  };
}
