import type { VNode } from 'preact';
import type { ComparisonResult, PairComparison } from '../../../src/analyses/comparison/result';
import { fixed, interval, probability, signed } from '../../../src/text/numbers';
import { isUncertain } from '../../../src/text/pairs';
import { listOf } from '../../../src/text/phrases';
import { Heatmap } from '../../charts/Heatmap';
import { IntervalChart } from '../../charts/IntervalChart';
import { shortened } from '../../charts/options';
import { ScatterChart } from '../../charts/ScatterChart';
import { Await } from '../../components/Await';
import { Link, Select } from '../../components/controls';
import { DataTable } from '../../components/DataTable';
import { Chip, Headline, Notes, Section } from '../../components/text';
import { useSelection } from '../../state/navigation';
import { PARTIAL_HINT, PARTIAL_SCALE } from '../agreement/verdicts';

const MOST_ROWS = 30;

const nameOf = ({ labelA, labelB }: PairComparison): string => `${labelA} and ${labelB}`;

function Difference({ signFlip, differs }: PairComparison): VNode {
  if (!signFlip) return <>{differs ? 'Differs in strength' : 'No clear difference'}</>;
  return (
    <>
      <Chip tone="negative">sign flip</Chip> Agrees for {listOf(signFlip.agree)}; conflicts for{' '}
      {listOf(signFlip.conflict)}
    </>
  );
}

function Pairs({ pairs, levels }: ComparisonResult): VNode {
  const [{ a, b }, select] = useSelection('compare');
  const pair = pairs.find((candidate) => candidate.a === a && candidate.b === b) ?? pairs[0];
  const choose = (chosen: PairComparison): void => select({ a: chosen.a, b: chosen.b });
  const drawn = pairs.slice(0, MOST_ROWS);
  return (
    <>
      <div class={levels.length > 10 ? 'figures one' : 'figures'}>
        <Heatmap
          title={
            pairs.length > MOST_ROWS ? `The ${MOST_ROWS} pairs that differ most` : 'Each pair, model by model'
          }
          hint={PARTIAL_HINT}
          scale={PARTIAL_SCALE}
          rows={drawn.map(({ labelA, labelB }) => `${shortened(labelA, 11)}, ${shortened(labelB, 11)}`)}
          columns={levels.map(({ name }) => name)}
          onSelect={(row) => choose(drawn[row])}
          selected={[drawn.indexOf(pair), 0]}
          cell={(row, column) => {
            const cell = drawn[row].cells[column];
            if (!cell) return null;
            const { partial, ci, verdict } = cell;
            const hint = [
              nameOf(drawn[row]),
              levels[column].name,
              `${signed(partial)} (${interval(ci)}), ${verdict}`,
            ];
            return { value: partial, text: fixed(partial), uncertain: isUncertain(verdict), hint };
          }}
        />
        <IntervalChart
          title={nameOf(pair)}
          hint="The pair's partial correlation for each model, with its 95% interval. Hollow points are inconclusive."
          quantity="Partial correlation"
          estimates={levels.flatMap(({ name }, at) => {
            const cell = pair.cells[at];
            if (!cell) return [];
            const note = cell.reason ? `${cell.verdict}. ${cell.reason}` : cell.verdict;
            return {
              label: name,
              value: cell.partial,
              ci: cell.ci,
              note,
              uncertain: isUncertain(cell.verdict),
            };
          })}
        />
      </div>
      <Section title="Do the models differ?">
        <DataTable
          label="Tests of heterogeneity"
          rows={pairs}
          pageSize={15}
          isSelected={(row) => row === pair}
          columns={[
            {
              title: 'Pair',
              sortBy: nameOf,
              cell: (row) => <Link onClick={() => choose(row)}>{nameOf(row)}</Link>,
            },
            {
              title: 'Q (df)',
              hint: "Cochran's statistic for all models sharing one correlation, with its degrees of freedom.",
              numeric: true,
              cell: ({ heterogeneity: test }) =>
                test ? `${fixed(test.statistic, 1)} (${test.df})` : fixed(null),
            },
            {
              title: 'q',
              hint: 'Its p-value, adjusted for the number of pairs.',
              numeric: true,
              sortBy: ({ heterogeneity }) => heterogeneity?.q ?? null,
              cell: ({ heterogeneity }) => probability(heterogeneity?.q),
            },
            { title: 'Reading', cell: (row) => <Difference {...row} /> },
          ]}
        />
      </Section>
    </>
  );
}

function BySize({ bySize, sizeSummary }: ComparisonResult): VNode {
  const points = bySize.map(({ size, meanPartial, label }) => ({ x: size, y: meanPartial, label }));
  return (
    <Section title="Against model size">
      <p>{sizeSummary}</p>
      <div class="figures">
        <ScatterChart
          title="Mean partial correlation"
          hint="The mean over the pairs that all sizes have."
          xTitle="Parameters"
          yTitle="Mean partial correlation"
          logX
          series={[{ name: 'Mean', points, line: points }]}
        />
      </div>
    </Section>
  );
}

export function CompareView(): VNode {
  const [{ by }, select] = useSelection('compare');
  return (
    <Await query="comparison" params={{ by }}>
      {(result) => (
        <>
          {result.choices.length > 0 && (
            <div class="toolbar">
              <Select
                wide
                label="Compare by"
                value={result.by}
                options={result.choices.map((choice) => ({
                  value: choice.by,
                  label: `${choice.label} (${choice.levels})`,
                }))}
                onChange={(value) => select({ by: value })}
              />
            </div>
          )}
          <Headline provisional={result.provisional}>{result.summary}</Headline>
          <Notes notes={result.notes} />
          {result.pairs.length > 0 && <Pairs {...result} />}
          {result.bySize.length > 0 && <BySize {...result} />}
        </>
      )}
    </Await>
  );
}
