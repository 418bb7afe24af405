import type { ComponentChildren, VNode } from 'preact';
import { count } from '../../src/text/phrases';
import { send } from '../state/host';
import { show } from '../state/navigation';
import { useResult } from '../state/queries';
import { Button, Link } from './controls';

const MOST_BUTTONS = 8;

/** Asks, where the logs don't say which set is in-domain. Otherwise it draws its children. */
export function InDomainQuestion({ run, children }: { run?: string; children?: ComponentChildren }): VNode {
  const question = useResult('inDomainQuestion', { run });
  if (!question) return <>{children}</>;
  const { candidates, alike, scope } = question;
  // A set's name outlasts a change of metric, or of the log that a run is read from; its key does not.
  const choose = (name: string): void =>
    send({ kind: 'edit', run: question.run, edit: { kind: 'in-domain', keys: [name], runs: scope } });
  return (
    <div class="notice question" role="group" aria-label="Which set is in-domain?">
      <p>
        <strong>Which set is in-domain?</strong> Pick the one most like the training data of {question.run}
        {alike > 1 && ` and ${count(alike - 1, 'run')} like it`}.
      </p>
      <p class="actions">
        {candidates.slice(0, MOST_BUTTONS).map(({ key, set }) => (
          <Button key={key} secondary hint={key} onClick={() => choose(set || key)}>
            {set || key}
          </Button>
        ))}
        {candidates.length > MOST_BUTTONS && (
          <Link onClick={() => show({ view: 'sets', selection: { run: question.run } })}>Another set…</Link>
        )}
      </p>
    </div>
  );
}
