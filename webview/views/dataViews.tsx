/** How the logs were read, from keys down to files, each with the way to correct it. */
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { QueryResult } from '../../src/protocol';
import type { StudyEdit } from '../../src/study/study';
import { count, listOf } from '../../src/text/phrases';
import { Chip, FileLink, Link } from '../components/controls';
import { DataTable, type DataColumn } from '../components/DataTable';
import { Assumptions, NextStep } from '../components/remarks';
import { Select } from '../components/Select';
import { Await } from '../components/status';
import { field, links } from '../page/controls';
import { send } from '../state/host';
import { choices, goTo, mostRows, subject } from '../state/navigation';
import { useResult } from '../state/queries';

type Sets = NonNullable<QueryResult<'sets'>>;
type Key = Sets['keys'][number];
type Field = QueryResult<'reading'>['fields'][number];
type File = QueryResult<'files'>['rows'][number];

const FIRST_ROWS = 50;
const ROLES: [Key['role'], string][] = [
  ['in-domain', 'In-domain'],
  ['ood', 'OOD'],
  ['train', 'Train'],
  ['baseline', 'Baseline'],
  ['measure', 'Measure'],
  ['ignored', 'Ignore'],
];
const SOURCES = { guess: 'guess', log: 'the log', file: 'your choice', flag: 'a flag' };

/** The rows that the view asks for. */
const asked = () => ({ filter: choices.value.filter, most: mostRows.value ?? FIRST_ROWS });
const finder = (label: string): VNode =>
  field({ kind: 'text', label, param: 'filter', value: choices.value.filter ?? '' });
const saveForAll = (edit: StudyEdit): void => send({ kind: 'edit', edits: [edit] });
const breakable = (text: string): VNode => <span class="breaks">{text}</span>;
const reset = (onClick: () => void): VNode => (
  <Link hint="Go back to the guess." onClick={onClick}>
    Reset
  </Link>
);

function keyColumns(save: (edit: StudyEdit) => void): DataColumn<Key>[] {
  const name = ({ key, set, metric, points, used }: Key): VNode => (
    <span class="breaks" title={`Set ${set}, metric ${metric}, ${count(points, 'value')}`}>
      {used ? <strong>{key}</strong> : key}
    </span>
  );
  const roles = ({ key, role: current }: Key): VNode => (
    <span class="segments" role="group" aria-label={`Role of ${key}`}>
      {ROLES.map(([role, label]) => {
        const edit: StudyEdit =
          role === 'in-domain' ? { kind: role, keys: [key] } : { kind: 'role', keys: [key], role };
        return (
          <button
            type="button"
            aria-pressed={role === current}
            onClick={() => role === current || save(edit)}
          >
            {label}
          </button>
        );
      })}
    </span>
  );
  const better = ({ key, direction, isUndirected, isTurned }: Key): VNode => {
    const shown = isUndirected ? 'unknown' : direction;
    const turn = (): void =>
      save({ kind: 'describe', key, direction: shown === 'higher' ? 'lower' : 'higher' });
    return (
      <>
        <Link hint="Click to turn it round." onClick={turn}>
          {shown}
        </Link>{' '}
        {isTurned && reset(() => save({ kind: 'describe', key, direction: null }))}
      </>
    );
  };
  const from = ({ key, source, reason }: Key): VNode => (
    <>
      <Chip title={reason}>{SOURCES[source]}</Chip>{' '}
      {source === 'file' && reset(() => save({ kind: 'role', keys: [key], role: null }))}
    </>
  );
  return [
    { title: 'Key', hint: 'The analyses use the keys in bold.', cell: name },
    { title: 'Set', cell: ({ key, set }) => set !== key && breakable(set) },
    { title: 'Role', cell: roles },
    { title: 'Better', hint: 'Whether a higher or a lower value is better.', cell: better },
    { title: 'From', cell: from },
  ];
}

function Keys({ run, alike, group, metric, otherMetrics, kinds, kindAt, keys, total }: Sets): VNode {
  const [reach, setReach] = useState<'group' | 'run'>();
  const save = (edit: StudyEdit): void => send({ kind: 'edit', edits: [edit], run, reach });
  const reaches = [
    { value: '', label: alike > 1 ? `All ${alike.toLocaleString('en-US')} with these roles` : 'This run' },
    ...(group.size > 1 ? [{ value: 'group', label: `Only ${group.name}` }] : []),
    ...(alike > 1 || reach ? [{ value: 'run', label: `Only ${run}` }] : []),
  ];
  const nextKind = (): void =>
    goTo({ view: 'sets', selection: { run: kinds[(kindAt + 1) % kinds.length].run } });
  return (
    <>
      <div class="toolbar">
        {reaches.length > 1 && (
          <Select
            label="Save changes for"
            value={reach ?? ''}
            options={reaches}
            onChange={(value) => setReach((value || undefined) as typeof reach)}
          />
        )}
        {metric !== null && otherMetrics.length > 0 && (
          <Select
            label="Compare sets on"
            value={metric}
            options={[metric, ...otherMetrics].sort().map((name) => ({ value: name, label: name }))}
            onChange={(chosen) => save({ kind: 'metric', metric: chosen })}
          />
        )}
        {finder('Find a key')}
      </div>
      <p>
        These are the keys of {run}. The analyses use those in bold. Click a role to change it.{' '}
        {kinds.length > 1 && (
          <Link onClick={nextKind}>{`Next kind of run (${kindAt + 1} of ${kinds.length})`}</Link>
        )}
      </p>
      <Assumptions about={{ run }} />
      <DataTable
        key={run}
        label="Logged keys and their roles"
        columns={keyColumns(save)}
        rows={keys}
        total={total}
        keyOf={({ key }) => key}
        pageSize={FIRST_ROWS}
      />
    </>
  );
}

export function SetsView(): VNode {
  return (
    <Await query="sets" params={{ ...subject.value, ...asked() }}>
      {(sets) => sets && <Keys {...sets} />}
    </Await>
  );
}

/** A native menu, because ours would be cut off by the table that scrolls around it. */
const meaningMenu = ({ name, meaning, choices }: Field): VNode => (
  <select
    aria-label={`Meaning of ${name}`}
    value={meaning}
    onChange={({ currentTarget }) => saveForAll(choices[currentTarget.selectedIndex].edit)}
  >
    {choices.map((choice) => (
      <option value={choice.meaning}>{choice.meaning}</option>
    ))}
  </select>
);
const decider = ({ by, why, reset: edit }: Field): VNode => (
  <>
    <Chip alarming={by === 'assumed'}>{by}</Chip> <span class="muted">{why}</span>
    {edit && reset(() => saveForAll(edit))}
  </>
);
const FIELD_COLUMNS: DataColumn<Field>[] = [
  { title: 'Field', cell: ({ name }) => breakable(name) },
  { title: 'In', cell: ({ where }) => where },
  { title: 'Meaning', cell: meaningMenu },
  { title: 'From', cell: decider },
];

export function ReadingView(): VNode {
  return (
    <Await query="reading" params={{ most: asked().most }}>
      {({ line, fields, total, preview: { header, rows } }) => {
        const keyOf = ({ name, meaning }: Field): string =>
          fields.filter((other) => other.name === name).length > 1 ? name + meaning : name;
        const columns = header.map((title, at) => ({
          title,
          numeric: at > 0,
          cell: (row: string[]) => row[at],
        }));
        return (
          <>
            <p class="headline">{line || 'These logs say themselves what they hold.'}</p>
            {total > 0 && <NextStep text="If that is wrong, change a field's meaning below." />}
            {total > 0 && (
              <DataTable
                label="Fields and their meanings"
                columns={FIELD_COLUMNS}
                rows={fields}
                total={total}
                keyOf={keyOf}
              />
            )}
            <h2>The table as it was read</h2>
            <DataTable label="The first rows as they were read" columns={columns} rows={rows} />
          </>
        );
      }}
    </Await>
  );
}

const PROBLEM_COLUMNS: DataColumn<QueryResult<'problems'>['rows'][number]>[] = [
  { title: 'File', cell: FileLink },
  { title: 'Problem', cell: ({ message }) => message },
];
const detail = ({ detail, mend }: File): VNode => (
  <>
    {detail} {mend && <Link onClick={() => saveForAll(mend)}>Read it so</Link>}
  </>
);
const FILE_COLUMNS: DataColumn<File>[] = [
  { title: 'File', sortBy: ({ name }) => name, cell: FileLink },
  {
    title: 'Status',
    sortBy: ({ status }) => status,
    cell: ({ status }) => <Chip alarming={status === 'failed'}>{status}</Chip>,
  },
  { title: 'How, or why not', cell: detail },
  {
    title: 'Run',
    cell: ({ runIds }) => breakable(runIds.length > 2 ? `${runIds[0]} and others` : listOf(runIds)),
  },
];

export function FilesView(): VNode {
  const problems = useResult('problems', asked());
  return (
    <>
      <div class="toolbar">
        {finder('Find a file')}
        {links([
          { label: 'Look again', command: 'refresh' },
          { label: 'Add a log folder', command: 'addLogFolder' },
        ])}
      </div>
      {problems?.total ? (
        <DataTable label="Problems in files" columns={PROBLEM_COLUMNS} {...problems} pageSize={5} />
      ) : null}
      <Await query="files" params={asked()}>
        {(files) =>
          files.total === 0 ? (
            <p class="headline">
              No file {asked().filter ? 'that matches' : 'here'} looks like a training log.
            </p>
          ) : (
            <>
              <h2>{count(files.total, 'file')}</h2>
              <DataTable label="Files" columns={FILE_COLUMNS} {...files} pageSize={FIRST_ROWS} />
            </>
          )
        }
      </Await>
    </>
  );
}
