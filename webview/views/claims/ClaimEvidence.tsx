import type { VNode } from 'preact';
import type { ClaimResult, ClaimSeries, ClaimSet } from '../../../src/analyses/claims/result';
import { digitsFor, interval, probability, signed } from '../../../src/text/numbers';
import { IntervalChart } from '../../charts/IntervalChart';
import { ScatterChart, type ScatterSeries } from '../../charts/ScatterChart';
import { Link } from '../../components/controls';
import { DataTable } from '../../components/DataTable';
import { useSelection } from '../../state/navigation';

const DIFFERENCE_HINT = 'The difference at matched in-domain performance. Positive favours the claim.';

function seriesOf(name: string, { points, line }: ClaimSeries): ScatterSeries {
  return {
    name,
    points: points.map(({ inDomain, ood, label, matched }) => ({
      x: inDomain,
      y: ood,
      label,
      hollow: !matched,
    })),
    line: line.map(({ inDomain, ood }) => ({ x: inDomain, y: ood })),
  };
}

export function ClaimEvidence({ claim, sets, inDomainLabel }: ClaimResult): VNode {
  const [{ plotted }, select] = useSelection('claims');
  const shown = sets.find(({ key }) => key === plotted) ?? sets[0];
  const inPoints = sets.every(({ unit }) => unit === 'points');
  const quantity = inPoints ? 'Difference in points' : 'Difference';
  const nameOf = ({ label, claimed }: ClaimSet): string => (claimed ? `${label} (claimed)` : label);
  return (
    <>
      <div class="figures">
        <IntervalChart
          title="On each OOD set"
          hint={`${DIFFERENCE_HINT} Click a row for its plot.`}
          quantity={quantity}
          digits={Math.max(...sets.map(digitsFor))}
          onSelect={(at) => select({ plotted: sets[at].key })}
          estimates={sets.map((set) => ({
            label: nameOf(set),
            value: set.difference,
            ci: set.ci,
            note: set.outcome,
            uncertain: set.outcome !== 'backs' && set.outcome !== 'opposes',
          }))}
        />
        <ScatterChart
          key={`${claim.better} ${claim.than} ${shown.key}`}
          title={`${shown.label} against in-domain`}
          hint="Lines are fitted over the in-domain range that both sides cover. Hollow points lie outside it."
          xTitle={inDomainLabel}
          yTitle={shown.label}
          series={[
            seriesOf(claim.better, shown.plot.better),
            seriesOf(claim.than, shown.plot.than),
            ...(shown.plot.others ? [seriesOf('Other models', shown.plot.others)] : []),
          ]}
        />
      </div>
      <DataTable
        label="The claim on each set"
        rows={sets}
        isSelected={(set) => set === shown}
        columns={[
          {
            title: 'Set',
            cell: (set) => <Link onClick={() => select({ plotted: set.key })}>{nameOf(set)}</Link>,
          },
          {
            title: quantity,
            hint: DIFFERENCE_HINT,
            numeric: true,
            cell: (set) => signed(set.difference, digitsFor(set)),
          },
          {
            title: '95% interval',
            hint: 'Where the difference plausibly lies.',
            numeric: true,
            cell: (set) => interval(set.ci, digitsFor(set)),
          },
          {
            title: 'q',
            hint: 'The p-value, adjusted for the number of sets.',
            numeric: true,
            cell: ({ q }) => probability(q),
          },
          { title: 'Outcome', cell: ({ outcome, reason }) => (reason ? `${outcome}. ${reason}` : outcome) },
        ]}
      />
    </>
  );
}
