import type { VNode } from 'preact';
import type { SelectionOverview } from '../../../src/analyses/selection/queries';
import { Await } from '../../components/Await';
import { Link, Select } from '../../components/controls';
import { Findings } from '../../components/Findings';
import { Headline, Section } from '../../components/text';
import { goTo, useSelection } from '../../state/navigation';
import { GroupRules } from './GroupRules';
import { SweepTable } from './SweepTable';

function ChosenGroup({ names }: { names: string[] }): VNode {
  const [{ group }, select] = useSelection('selection');
  const name = names.find((candidate) => candidate === group) ?? names[0];
  return (
    <>
      {names.length > 1 && (
        <div class="toolbar">
          <Select
            wide
            label="Runs"
            value={name}
            options={names}
            onChange={(value) => select({ group: value })}
          />
        </div>
      )}
      <Await query="selectionOfGroup" params={{ name }}>
        {(result) => result && <GroupRules {...result} />}
      </Await>
    </>
  );
}

function Overview({ names, sweeps, findings }: SelectionOverview): VNode {
  if (names.length + sweeps.length === 0) {
    return (
      <>
        <Headline>No run has checkpoints to choose between.</Headline>
        <p>
          Score a test set at two checkpoints or more. If you have,{' '}
          <Link onClick={() => goTo({ view: 'sets' })}>check that its key has a role</Link>.
        </p>
        <Findings findings={findings} />
      </>
    );
  }
  const group = names.length > 0 && <ChosenGroup names={names} />;
  return (
    <>
      <Findings findings={findings} atFirst={2} />
      {sweeps.map((sweep) => (
        <SweepTable key={sweep.name} {...sweep} />
      ))}
      {sweeps.length > 0 && group ? <Section title="Checkpoints within a run">{group}</Section> : group}
    </>
  );
}

export function SelectionView(): VNode {
  return (
    <Await query="selectionOverview" params={{}}>
      {(overview) => <Overview {...overview} />}
    </Await>
  );
}
