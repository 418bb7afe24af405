import type { VNode } from 'preact';
import type { Verdict } from '../../../src/analyses/agreement/result';
import type { ScaleKey } from '../../charts/Heatmap';
import { Chip } from '../../components/text';

const MEANINGS: Record<Verdict, string> = {
  agree: 'At equal in-domain performance, doing better on one set goes with doing better on the other.',
  conflict: 'At equal in-domain performance, doing better on one set goes with doing worse on the other.',
  unrelated: 'The whole interval lies within ±0.3: one set says little about the other.',
  inconclusive: 'The data so far cannot tell. More checkpoints or seeds would narrow the interval.',
  undefined: 'No correlation can be computed for this pair.',
};

export const PARTIAL_SCALE: ScaleKey = { low: 'conflict', high: 'agree', uncertain: 'inconclusive' };
export const PARTIAL_HINT = 'The correlation of two sets after the in-domain score is regressed out of each.';

export function VerdictChip({ verdict }: { verdict: Verdict }): VNode {
  const tone = verdict === 'agree' ? 'positive' : verdict === 'conflict' ? 'negative' : undefined;
  return (
    <Chip tone={tone} hint={MEANINGS[verdict]}>
      {verdict}
    </Chip>
  );
}
