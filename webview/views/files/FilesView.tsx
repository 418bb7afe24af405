import type { VNode } from 'preact';
import { count, listOf } from '../../../src/text/phrases';
import { Await } from '../../components/Await';
import { Button, TextField } from '../../components/controls';
import { DataTable } from '../../components/DataTable';
import { Problems } from '../../components/Problems';
import { Chip, FileLink, Headline } from '../../components/text';
import { send } from '../../state/host';
import { useSelection } from '../../state/navigation';

export function FilesView(): VNode {
  const [{ filter }, select] = useSelection('files');
  return (
    <>
      <div class="toolbar">
        <TextField label="Filter files" value={filter} onInput={(text) => select({ filter: text })} />
        <Button secondary onClick={() => send({ kind: 'command', command: 'refresh' })}>
          Look again
        </Button>
        <Button secondary onClick={() => send({ kind: 'command', command: 'addLogFolder' })}>
          Add a log folder
        </Button>
      </div>
      <Await query="files" params={{ filter }}>
        {({ rows, total }) =>
          total === 0 ? (
            <Headline>
              No file {filter ? 'that matches the filter' : 'here'} looks like a training log.
            </Headline>
          ) : (
            <>
              <Headline>
                How {count(total, 'file was', 'files were')} read, or why not.
                {total > rows.length && ` The first ${rows.length} are listed; filter for others.`}
              </Headline>
              <DataTable
                label="Files"
                rows={rows}
                columns={[
                  { title: 'File', sortBy: ({ file }) => file, cell: ({ file }) => <FileLink file={file} /> },
                  {
                    title: 'Status',
                    sortBy: ({ status }) => status,
                    cell: ({ status }) => (
                      <Chip tone={status === 'failed' ? 'negative' : undefined}>{status}</Chip>
                    ),
                  },
                  { title: 'How, or why not', cell: ({ detail }) => detail },
                  {
                    title: 'Run',
                    cell: ({ runIds }) => (runIds.length > 2 ? `${runIds[0]} and others` : listOf(runIds)),
                  },
                ]}
              />
            </>
          )
        }
      </Await>
      <Problems />
    </>
  );
}
