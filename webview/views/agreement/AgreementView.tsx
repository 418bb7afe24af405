import type { VNode } from 'preact';
import type { GroupResult } from '../../../src/analyses/agreement/result';
import { labeller, weightiestFirst } from '../../../src/text/pairs';
import { Await } from '../../components/Await';
import { Select } from '../../components/controls';
import { Findings } from '../../components/Findings';
import { InDomainQuestion } from '../../components/InDomainQuestion';
import { NoOodSets } from '../../components/NoLogs';
import { Headline, Notes, Section } from '../../components/text';
import { useSelection } from '../../state/navigation';
import { useResult } from '../../state/queries';
import { Basis } from './Basis';
import { PairEvidence } from './PairEvidence';
import { PairHeatmap } from './PairHeatmap';
import { Settings } from './Settings';
import { Cover, PairTable, StandInTable } from './tables';

const SIDE_BY_SIDE_SETS = 16;

function Pairs({ group }: { group: GroupResult }): VNode {
  const [{ a, b }, select] = useSelection('agreement');
  const labelOf = labeller(group);
  const pairs = weightiestFirst(group.pairs);
  const chosen = pairs.find((pair) => (pair.a === a && pair.b === b) || (pair.a === b && pair.b === a));
  const pair = chosen ?? pairs[0];
  const selected = chosen && a && b ? { a, b } : pair;
  const onSelect = (clicked: { a: string; b: string }): void => select({ a: clicked.a, b: clicked.b });
  const isLarge = group.sets.length > SIDE_BY_SIDE_SETS;
  const heatmap = (kind: 'raw' | 'partial'): VNode => (
    <PairHeatmap key={kind} group={group} kind={kind} selected={selected} onSelect={onSelect} />
  );
  return (
    <>
      <Cover group={group} labelOf={labelOf} />
      {isLarge ? heatmap('partial') : <div class="figures">{[heatmap('raw'), heatmap('partial')]}</div>}
      <Section title={`${labelOf(pair.a)} and ${labelOf(pair.b)}`}>
        <Await query="pair" params={{ group: group.name, a: pair.a, b: pair.b }}>
          {(detail) => detail && <PairEvidence detail={detail} labelOf={labelOf} />}
        </Await>
      </Section>
      {isLarge && heatmap('raw')}
      <GroupFindings group={group} />
      <Section title="All pairs">
        <PairTable pairs={pairs} labelOf={labelOf} selected={pair} onSelect={onSelect} />
      </Section>
      <Section title="Can one set stand in for the rest?">
        <StandInTable group={group} />
      </Section>
    </>
  );
}

function GroupFindings({ group }: { group: GroupResult }): VNode | null {
  const findings = useResult('findings', {})?.filter(({ evidence }) => evidence.groups.includes(group.name));
  if (!findings?.length) return null;
  return (
    <Section title="Findings">
      <Findings findings={findings} />
    </Section>
  );
}

export function AgreementView(): VNode {
  const [{ group, run }, select] = useSelection('agreement');
  const names = useResult('groupNames', {}) ?? [];
  return (
    <Await query="agreement" params={{ group, run }}>
      {(answer) => {
        if (!answer) return <NoOodSets />;
        const { result } = answer;
        return (
          <>
            <div class="toolbar">
              <Select
                wide
                label="Group"
                value={result.name}
                options={[...new Set([...names, result.name])]}
                onChange={(name) => select({ group: name, run: undefined })}
              />
              <Settings {...answer} />
            </div>
            <InDomainQuestion run={result.runs[0]}>
              <Headline provisional={result.provisional}>{result.summary}</Headline>
            </InDomainQuestion>
            <Basis group={result} />
            <Notes notes={result.notes} />
            {result.pairs.some(({ partial }) => partial !== null) ? (
              <Pairs group={result} />
            ) : (
              <GroupFindings group={result} />
            )}
          </>
        );
      }}
    </Await>
  );
}
