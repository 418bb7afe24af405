import type { VNode } from 'preact';
import type { SweepSelection } from '../../../src/analyses/selection/result';
import { scoreText } from '../../../src/text/numbers';
import { DataTable, type Column } from '../../components/DataTable';
import { Headline, Notes } from '../../components/text';

type SweepRule = SweepSelection['rules'][number];

export function SweepTable({ name, summary, provisional, rules, toPoints }: SweepSelection): VNode {
  const domains = rules[0].cells.map(({ set }, column): Column<SweepRule> => ({
    title: set,
    hint: `Accuracy on ${set} when it is held out: the mean over trials, and its standard error as DomainBed gives it.`,
    numeric: true,
    cell: ({ cells }) => {
      const { mean, se, reason, picks } = cells[column];
      const picked = picks.map(
        ({ run, step, score }) => `${run}, step ${step}: ${scoreText(score, toPoints)}`,
      );
      return <span title={[...picked, reason ?? ''].join('\n').trim()}>{scoreText(mean, toPoints, se)}</span>;
    },
  }));
  const notes = rules.flatMap(({ label, cells }) => {
    const empty = cells.find(({ mean }) => mean === null);
    return empty ? `${label} has empty cells. ${empty.reason}` : [];
  });
  return (
    <>
      <Headline provisional={provisional}>{summary}</Headline>
      <DataTable
        label={`DomainBed's rules for ${name}`}
        rows={rules}
        columns={[
          { title: 'Rule', cell: ({ label }) => label },
          ...domains,
          {
            title: 'Average',
            hint: 'The mean over the test domains.',
            numeric: true,
            cell: ({ average }) => scoreText(average, toPoints),
          },
        ]}
      />
      <Notes notes={notes} />
    </>
  );
}
