import type { VNode } from 'preact';
import type { MeasureInfo, TargetResult } from '../../../src/analyses/measures/result';
import { signed } from '../../../src/text/numbers';
import { IntervalChart } from '../../charts/IntervalChart';
import { ScatterChart } from '../../charts/ScatterChart';
import { useResult } from '../../state/queries';
import { isUncertain, TAU_HINT, type SweepChoice } from './labels';

/** One measure: its models against one target, and its tau on each. */
export function MeasureEvidence(props: {
  choice: SweepChoice;
  measure: MeasureInfo;
  row: number;
  target: TargetResult;
  targets: readonly TargetResult[];
  by?: string;
  onTarget: (name: string) => void;
}): VNode {
  const { choice, measure, row, target, targets, by } = props;
  const points = useResult('measurePoints', { ...choice, measure: measure.key, target: target.name, by });
  const { psiBy = {}, tau, reason } = target.measures[row];
  const byAxis = Object.entries(psiBy).map(([name, psi]) => `${name} ${signed(psi)}`);
  return (
    <>
      <div class="figures">
        <ScatterChart
          title={`${measure.label} against ${target.label}`}
          hint="One point a model. A large sweep is thinned for drawing only."
          xTitle={measure.label}
          yTitle={target.kind === 'gap' ? target.label : target.definition}
          series={points && 'series' in points ? points.series : []}
        />
        <IntervalChart
          title={`${measure.label} on each target`}
          hint={`${TAU_HINT} The 95% interval counts the seeds of one configuration together.`}
          quantity="Kendall's τ"
          onSelect={(at) => props.onTarget(targets[at].name)}
          estimates={targets.map(({ label, measures }) => {
            const score = measures[row];
            const place = [`rank ${score.rank}`, score.stability].filter(Boolean).join(', ');
            const note = score.tau === null ? (score.reason ?? '') : place;
            return { label, value: score.tau, ci: score.ci, note, uncertain: isUncertain(score) };
          })}
        />
      </div>
      <p class="muted">
        {measure.definition && `${measure.label}: ${measure.definition} `}
        {tau === null && reason}
        {byAxis.length > 0 && `Ψ when only one hyperparameter changes: ${byAxis.join(', ')}.`}
      </p>
    </>
  );
}
