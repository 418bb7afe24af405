import type { VNode } from 'preact';
import type { KeyRow, SetsAnswer } from '../../../src/analyses/queries/setQueries';
import type { Role } from '../../../src/logs/run';
import type { StudyEdit } from '../../../src/study/study';
import { count } from '../../../src/text/phrases';
import { Await } from '../../components/Await';
import { Link, Select, TextField } from '../../components/controls';
import { DataTable } from '../../components/DataTable';
import { InDomainQuestion } from '../../components/InDomainQuestion';
import { Chip, Headline } from '../../components/text';
import { send } from '../../state/host';
import { useSelection } from '../../state/navigation';

const ROLES: [Role, string][] = [
  ['in-domain', 'In-domain'],
  ['ood', 'OOD'],
  ['train', 'Train'],
  ['baseline', 'Baseline'],
  ['measure', 'Measure'],
  ['ignored', 'Ignore'],
];
const SOURCES = { guess: 'guess', log: 'the log', file: 'your choice', flag: 'a flag' };

function KeyTable({ run, scope, keys }: SetsAnswer): VNode {
  const save = (edit: StudyEdit): void => send({ kind: 'edit', edit, run });
  const setRole = (key: string, role: Role | null): void =>
    save(
      role === 'in-domain'
        ? { kind: role, keys: [key], runs: scope }
        : { kind: 'role', keys: [key], role, runs: scope },
    );
  const roles = ({ key, role: current }: KeyRow): VNode => (
    <span class="segments" role="group" aria-label={`Role of ${key}`}>
      {ROLES.map(([role, label]) => (
        <button type="button" aria-pressed={role === current} onClick={() => setRole(key, role)}>
          {label}
        </button>
      ))}
    </span>
  );
  const direction = ({ key, direction: better }: KeyRow): VNode => (
    <Link
      hint="Click to turn it round."
      onClick={() => save({ kind: 'describe', key, direction: better === 'higher' ? 'lower' : 'higher' })}
    >
      {better}
    </Link>
  );
  const source = ({ key, source: from, reason }: KeyRow): VNode => (
    <span class="unbroken">
      <Chip hint={reason}>{SOURCES[from]}</Chip>{' '}
      {from === 'file' && <Link onClick={() => setRole(key, null)}>Undo</Link>}
    </span>
  );
  return (
    <DataTable
      label="Logged keys and their roles"
      rows={keys}
      pageSize={50}
      columns={[
        {
          title: 'Key',
          sortBy: ({ key }) => key,
          cell: ({ key, used }) => (used ? <strong>{key}</strong> : key),
        },
        { title: 'Set', sortBy: ({ set }) => set, cell: ({ set }) => set },
        { title: 'Metric', sortBy: ({ metric }) => metric, cell: ({ metric }) => metric },
        {
          title: 'Points',
          hint: 'How many values were logged.',
          numeric: true,
          cell: ({ points }) => points,
        },
        { title: 'Better', hint: 'Whether a higher or a lower value is better.', cell: direction },
        { title: 'Role', cell: roles },
        { title: 'From', cell: source },
      ]}
    />
  );
}

export function SetsView(): VNode {
  const [{ run, filter }, select] = useSelection('sets');
  return (
    <Await query="sets" params={{ run, filter }}>
      {(sets) =>
        sets && (
          <>
            <div class="toolbar">
              <Select
                wide
                label="Runs"
                value={sets.run}
                options={sets.examples.map(({ run: id, alike }) => ({
                  value: id,
                  label: alike > 1 ? `${id} and ${alike - 1} like it` : id,
                }))}
                onChange={(id) => select({ run: id })}
              />
              {sets.metric !== null && sets.otherMetrics.length > 0 && (
                <Select
                  label="Compare sets on"
                  value={sets.metric}
                  options={[sets.metric, ...sets.otherMetrics].sort()}
                  onChange={(metric) =>
                    send({ kind: 'edit', run: sets.run, edit: { kind: 'metric', metric } })
                  }
                />
              )}
              <TextField label="Filter keys" value={filter} onInput={(text) => select({ filter: text })} />
            </div>
            <Headline>Roles are guessed from the keys' names. Click one to change it.</Headline>
            <p class="muted">
              The analyses use the keys in bold. Choices are saved in ood-lens.yaml.
              {sets.total > sets.keys.length &&
                ` The first ${sets.keys.length} of ${count(sets.total, 'key')} are listed; filter for others.`}
            </p>
            <InDomainQuestion run={sets.run} />
            <KeyTable {...sets} />
          </>
        )
      }
    </Await>
  );
}
