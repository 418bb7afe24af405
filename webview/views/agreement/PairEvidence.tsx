import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import type { PairDetail } from '../../../src/analyses/agreement/result';
import { ScatterChart } from '../../charts/ScatterChart';
import { Notes } from '../../components/text';
import { VerdictChip } from './verdicts';

type Names = Record<'a' | 'b', string>;

/** Both fits against the in-domain score, and the residuals whose correlation is the result. */
export function PairEvidence(props: { detail: PairDetail; labelOf: (key: string) => string }): VNode {
  const { detail, labelOf } = props;
  const [a, b] = [labelOf(detail.pair.a), labelOf(detail.pair.b)];
  // The group's answer comes apart from the pair's, and should not redraw thousands of unchanged points.
  return useMemo(() => evidenceOf(detail, { a, b }), [detail, a, b]);
}

function evidenceOf({ pair, fits, inDomainLabel, summary }: PairDetail, names: Names): VNode {
  const fit = (side: 'a' | 'b'): VNode => (
    <ScatterChart
      title={`${names[side]} against in-domain`}
      hint="The line is what the in-domain score predicts. A point's distance from it is its residual."
      xTitle={inDomainLabel}
      yTitle={names[side]}
      series={fits.map(({ run, points, inDomain, [side]: { values, fitted } }) => ({
        name: run,
        points: inDomain.map((x, at) => ({ x, y: values[at], label: points[at] })),
        line: fitted.map((y, at) => ({ x: inDomain[at], y })),
      }))}
    />
  );
  return (
    <>
      <p class="pair-summary">
        <VerdictChip verdict={pair.verdict} /> {summary}
      </p>
      <Notes
        notes={[pair.reason, pair.fragile].flatMap((note) => (note && !summary.includes(note) ? note : []))}
      />
      {fits.length > 0 && (
        <div class="figures three" key={`${fits[0].run} ${pair.a} ${pair.b}`}>
          {fit('a')}
          {fit('b')}
          <ScatterChart
            title="What is left of each"
            hint="Residuals, with better than predicted to the right and upwards. Their correlation is the result."
            xTitle={`${names.a} residual`}
            yTitle={`${names.b} residual`}
            signed
            series={fits.map(({ run, points, a, b }) => ({
              name: run,
              points: a.residuals.map((x, at) => ({ x, y: b.residuals[at], label: points[at] })),
            }))}
          />
        </div>
      )}
    </>
  );
}
