/** What stands in for an answer, and what the server and the last edit have to say. */
import { signal } from '@preact/signals';
import type { ComponentChildren, RenderableProps, VNode } from 'preact';
import type { Activity, EditOutcome, QueryName, QueryParams, QueryResult } from '../../src/protocol';
import { describeFilters, type ServerState } from '../../src/protocol';
import { buttons } from '../page/controls';
import { execute, onMessage, send } from '../state/host';
import { NO_FILTERS, select, selection, show } from '../state/navigation';
import { useAnswer } from '../state/queries';
import { FileLink, Link } from './controls';

const server = signal<ServerState>('idle');
const activity = signal<Activity | null>(null);
const edited = signal<EditOutcome>();
onMessage('server', ({ state }) => (server.value = state));
onMessage('activity', (message) => (activity.value = message.activity));
onMessage('edited', ({ outcome }) => (edited.value = outcome));

/** Draws a query's result and keeps it current, or says why there is none. */
export function Await<Name extends QueryName>(props: {
  query: Name;
  params: QueryParams<Name>;
  children: (result: QueryResult<Name>) => ComponentChildren;
}): VNode {
  const { answer, outdated } = useAnswer(props.query, props.params);
  if (!answer)
    return (
      <div class="waiting" role="status">
        <vscode-progress-ring aria-hidden="true" /> Working…
      </div>
    );
  if (answer.state === 'ready')
    return (
      <div class={outdated ? 'answer outdated' : 'answer'} aria-busy={outdated}>
        {props.children(answer.result)}
      </div>
    );
  return (
    <p class="notice" role="alert">
      {answer.state === 'failed' ? `${answer.message} ` : 'Cancelled. '}
      {answer.state === 'failed' && describeFilters(selection.value) ? (
        <Link onClick={() => select(NO_FILTERS)}>Clear the filters</Link>
      ) : (
        <Link onClick={() => execute('refresh')}>Try again</Link>
      )}
    </p>
  );
}

const NO_LOGS = (
  <>
    <p class="headline">No training logs here yet.</p>
    <p>
      OOD Lens reads CSV, JSON Lines, Hugging Face Trainer, Lightning, TensorBoard, W&amp;B, MLflow and other
      logs as soon as they appear in this workspace.{' '}
      <Link onClick={() => show({ view: 'files' })}>See what it looked at.</Link>
    </p>
    {buttons([
      { label: 'Open the example', command: 'openExample' },
      { label: 'Add a log folder', command: 'addLogFolder' },
    ])}
  </>
);

export function WithLogs({ children, orWithout }: RenderableProps<{ orWithout?: boolean }>): VNode {
  return (
    <Await query="hasRuns" params={{}}>
      {(hasRuns) => (hasRuns || orWithout ? children : NO_LOGS)}
    </Await>
  );
}

/** Says where the last choice went, and takes it back. The cause of a refusal comes as a notification. */
function EditStatus({ state, file, canUndo }: EditOutcome): VNode {
  const link = file && <FileLink file={file} name="ood-lens.yaml" />;
  return (
    <div class="status" role="status">
      <span>
        {state === 'saved' && <>Saved in {link}.</>}
        {state === 'unsaved' && <>Added to your unsaved text in {link}.</>}
        {state === 'undone' && 'Undone.'}
        {state === 'refused' && 'Nothing was changed.'}
      </span>
      {canUndo && <Link onClick={() => send({ kind: 'undo' })}>Undo</Link>}
      <Link onClick={() => (edited.value = undefined)}>Close</Link>
    </div>
  );
}

export function Footer(): VNode {
  const [state, work] = [server.value, activity.value];
  return (
    <footer>
      {edited.value && <EditStatus {...edited.value} />}
      {state === 'restarting' ? (
        <div class="status" role="status">
          The analysis server stopped and is restarting…
        </div>
      ) : state === 'failed' ? (
        <div class="status" role="alert">
          The analysis server keeps stopping, so these results are not current. The Output panel has the
          cause.
          <Link onClick={() => execute('refresh')}>Start it again</Link>
        </div>
      ) : (
        work && (
          <div class="status">
            {work.label}
            <progress aria-label={work.label} value={work.done} max={work.total} />
            {work.cancellable && <Link onClick={() => send({ kind: 'cancel' })}>Cancel</Link>}
          </div>
        )
      )}
    </footer>
  );
}
