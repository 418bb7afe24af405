import { count } from '../../text/phrases';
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
  const total = (verdict: string): number => pairs.filter((pair) => pair.verdict === verdict).length;
  return `of ${count(pairs.length, 'pair')}, ${total('agree')} agree, ${total('conflict')} conflict and ${total('unrelated')} are unrelated`;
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
