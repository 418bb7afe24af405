import type { VNode } from 'preact';
import { Await } from './components/Await';
import { Link } from './components/controls';
import { NoLogs } from './components/NoLogs';
import { send } from './state/host';
import { goTo, useView } from './state/navigation';
import { VIEWS, type View } from './views/views';

function Tabs({ current }: { current: View }): VNode {
  const onKeyDown = ({ key }: KeyboardEvent): void => {
    const move = key === 'ArrowRight' ? 1 : key === 'ArrowLeft' ? -1 : 0;
    const next = VIEWS.at((VIEWS.indexOf(current) + move) % VIEWS.length);
    if (!next || next === current) return;
    goTo({ view: next.id });
    document.getElementById(`tab-${next.id}`)?.focus();
  };
  return (
    <div role="tablist" aria-label="Views" onKeyDown={onKeyDown}>
      {VIEWS.map((view) => (
        <button
          type="button"
          role="tab"
          id={`tab-${view.id}`}
          title={view.hint}
          aria-selected={view === current}
          tabIndex={view === current ? 0 : -1}
          onClick={() => goTo({ view: view.id })}
        >
          {view.title}
        </button>
      ))}
    </div>
  );
}

export function EditorPage(): VNode {
  const id = useView();
  const view = VIEWS.find((candidate) => candidate.id === id) ?? VIEWS[0];
  return (
    <>
      <header>
        <h1 class="unseen">OOD Lens</h1>
        <Tabs current={view} />
        <Link onClick={() => send({ kind: 'command', command: 'exportReport' })}>Export a report</Link>
      </header>
      <main>
        <div role="tabpanel" aria-labelledby={`tab-${view.id}`}>
          <Await query="hasRuns" params={{}}>
            {(hasRuns) => (hasRuns || view.id === 'files' ? <view.component /> : <NoLogs />)}
          </Await>
        </div>
      </main>
    </>
  );
}
