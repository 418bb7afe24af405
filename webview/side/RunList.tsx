import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { RunRow } from '../../src/analyses/queries/runQueries';
import { count } from '../../src/text/phrases';
import { Link, TextField } from '../components/controls';
import { Chip, Section } from '../components/text';
import { show, useSelection } from '../state/navigation';
import { useResult } from '../state/queries';

const AT_FIRST = 8;

function RunItem({ id, format, checkpoints, oodSets, growing }: RunRow): VNode {
  return (
    <li>
      <Link
        hint={`Read as ${format}`}
        onClick={() => show({ view: oodSets > 0 ? 'agreement' : 'curves', selection: { run: id } })}
      >
        {id}
      </Link>
      <div class="muted">
        {count(checkpoints, 'checkpoint')}, {count(oodSets, 'OOD set')}{' '}
        {growing && <Chip hint="Its log was written to in the last few minutes.">growing</Chip>}
      </div>
    </li>
  );
}

export function RunList(): VNode | null {
  const [{ filter }, select] = useSelection('side');
  const [shown, setShown] = useState(AT_FIRST);
  const runs = useResult('runs', { filter });
  if (!runs) return null;
  return (
    <Section title={`Runs (${runs.total})`}>
      {(filter || runs.total > AT_FIRST) && (
        <TextField
          label="Filter runs"
          placeholder="name or lr=0.1"
          value={filter}
          onInput={(text) => select({ filter: text })}
        />
      )}
      <ul class="runs">
        {runs.rows.slice(0, shown).map((run) => (
          <RunItem key={run.id} {...run} />
        ))}
      </ul>
      {runs.rows.length > shown && <Link onClick={() => setShown(shown * 4)}>Show more</Link>}
    </Section>
  );
}
