import type { VNode } from 'preact';
import type { GroupResult } from '../../src/analyses/agreement/result';
import { Await } from '../components/Await';
import { Select } from '../components/controls';
import { Findings } from '../components/Findings';
import { InDomainQuestion } from '../components/InDomainQuestion';
import { NoLogs, NoOodSets } from '../components/NoLogs';
import { Problems } from '../components/Problems';
import { Headline, Section } from '../components/text';
import { show, useSelection } from '../state/navigation';
import { useResult } from '../state/queries';
import { Basis } from '../views/agreement/Basis';
import { PairHeatmap } from '../views/agreement/PairHeatmap';
import { RunList } from './RunList';

function Verdict({ group }: { group: GroupResult }): VNode {
  const [, select] = useSelection('side');
  const names = useResult('groupNames', {}) ?? [];
  return (
    <>
      {names.length > 1 && (
        <Select
          wide
          label="Group"
          value={group.name}
          options={names}
          onChange={(name) => select({ group: name })}
        />
      )}
      <InDomainQuestion run={group.runs[0]}>
        <Headline provisional={group.provisional}>{group.summary}</Headline>
      </InDomainQuestion>
      <Basis group={group} />
      {group.pairs.some(({ partial }) => partial !== null) && (
        <PairHeatmap
          compact
          group={group}
          kind="partial"
          onSelect={(pair) => show({ view: 'agreement', selection: { group: group.name, ...pair } })}
        />
      )}
    </>
  );
}

function Warnings(): VNode | null {
  const findings = useResult('findings', {});
  if (!findings?.length) return null;
  return (
    <Section title={`Findings (${findings.length})`}>
      <Findings findings={findings} atFirst={3} />
    </Section>
  );
}

export function SidePage(): VNode {
  const [{ group }] = useSelection('side');
  const content = (
    <>
      <Await query="agreement" params={{ group }}>
        {(answer) => (answer ? <Verdict group={answer.result} /> : <NoOodSets />)}
      </Await>
      <Warnings />
      <RunList />
    </>
  );
  return (
    <main>
      <h1 class="unseen">OOD Lens</h1>
      <Await query="hasRuns" params={{}}>
        {(hasRuns) => (hasRuns ? content : <NoLogs />)}
      </Await>
      <Problems most={4} />
    </main>
  );
}
