import type { VNode } from 'preact';
import type { RuleResult, SelectionResult } from '../../../src/analyses/measures/result';
import { fixed, percent, significant } from '../../../src/text/numbers';
import { Heatmap } from '../../charts/Heatmap';
import { DataTable } from '../../components/DataTable';
import { FileLink, Headline, Notes, Section } from '../../components/text';

const REGRET_HINT = 'How far the pick falls short of the best model: 0 is the best, 1 the worst.';
const KINDS: Record<RuleResult['kind'], string> = {
  baseline: 'Baseline',
  'best-measure': 'Chosen on the other shifts',
  combination: 'Chosen on the other shifts',
  family: 'Family',
  measure: 'Measure',
};

function Recommendation(props: NonNullable<SelectionResult['recommendation']>): VNode {
  const { run, file, rule, hparams, standing } = props;
  return (
    <div>
      <Section title="The model to keep">
        <p>
          <strong>{run}</strong>, picked by {rule}, from <FileLink file={file} />
        </p>
        <p class="muted">{hparams.map(({ name, value }) => `${name}=${value}`).join(', ')}</p>
        <DataTable
          label="The recommended model on each set"
          rows={standing}
          columns={[
            { title: 'Set', cell: ({ target }) => target },
            { title: 'Value', hint: 'As logged.', numeric: true, cell: ({ value }) => significant(value) },
            {
              title: 'Place',
              hint: 'Among all models; 1 is the best. These sets also set up the final rule, so go by the held-out regret.',
              numeric: true,
              cell: ({ place, of }) => (place === null ? fixed(null) : `${place} of ${of}`),
            },
          ]}
        />
      </Section>
    </div>
  );
}

export function ModelPick(props: SelectionResult & { provisional: boolean }): VNode {
  const { summary, notes, shifts, rules, recommendation, provisional } = props;
  if (rules.length === 0) return <Headline>{summary}</Headline>;
  const drawn = rules.filter(({ kind }) => kind !== 'measure');
  return (
    <>
      <Headline provisional={provisional}>{summary}</Headline>
      <div class={shifts.length > 9 ? 'figures one' : 'figures'}>
        <Heatmap
          title="Regret on each held-out shift"
          hint={`${REGRET_HINT} Each rule is set up without the shift that it is scored on.`}
          scale={{ low: 'worst model', high: 'best model' }}
          rows={drawn.map(({ name }) => name)}
          columns={shifts}
          cell={(row, column) => {
            const { regret, uses } = drawn[row].shifts[column];
            const members = uses.slice(0, 5).map(({ key, prefers }) => `${prefers} ${key}`);
            const hint = [`${drawn[row].name} on ${shifts[column]}: regret ${fixed(regret)}`, ...members];
            return { value: 1 - 2 * regret, text: fixed(regret), hint };
          }}
        />
        {recommendation && <Recommendation {...recommendation} />}
      </div>
      <Section title="Every way to pick">
        <DataTable
          label="Ways to pick a model"
          rows={rules}
          pageSize={15}
          isSelected={({ name, kind }) => kind !== 'measure' && name === recommendation?.rule}
          columns={[
            { title: 'Pick by', sortBy: ({ name }) => name, cell: ({ name }) => name },
            { title: 'Kind', sortBy: ({ kind }) => kind, cell: ({ kind }) => KINDS[kind] },
            {
              title: 'Mean regret',
              hint: REGRET_HINT,
              numeric: true,
              sortBy: ({ regret }) => regret,
              cell: ({ regret }) => fixed(regret),
            },
            {
              title: 'In the top 20%',
              hint: 'The share of held-out shifts on which the pick is among the best fifth of the models.',
              numeric: true,
              sortBy: ({ hitRate }) => hitRate,
              cell: ({ hitRate }) => percent(hitRate),
            },
          ]}
        />
      </Section>
      <Notes notes={notes} />
    </>
  );
}
