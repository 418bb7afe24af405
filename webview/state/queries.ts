import { signal, type Signal } from '@preact/signals';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Answer, QueryKey, QueryName, QueryParams, QueryResult } from '../../src/protocol';
import { selectedKey } from '../../src/protocol';
import { onMessage, send } from './host';
import { selection } from './navigation';

const watched = new Map<QueryKey, { users: number; answer: Signal<Answer | undefined> }>();
let sending: number | undefined;

/** The editor tests wait on this mark, since a part that is absent until its answer comes leaves no other sign. */
function markWaiting(): void {
  const isWaiting = [...watched.values()].some(({ users, answer }) => users > 0 && !answer.peek());
  document.body.toggleAttribute('data-waiting', isWaiting);
}

onMessage('answer', ({ key, answer }) => {
  const query = watched.get(key);
  if (query) query.answer.value = answer;
  markWaiting();
});

function countUser(query: { users: number }, change: 1 | -1): void {
  query.users += change;
  markWaiting();
  sending ??= window.setTimeout(() => {
    sending = undefined;
    for (const [key, { users }] of watched) if (users === 0) watched.delete(key);
    send({ kind: 'watch', keys: [...watched.keys()] });
  });
}

/**
 * Keeps a query answered while the component is shown. After the parameters change, the last answer stays,
 * marked as outdated, until the new one arrives.
 */
export function useAnswer<Name extends QueryName>(
  name: Name,
  params: QueryParams<Name>,
): { answer: Answer<QueryResult<Name>> | undefined; outdated: boolean } {
  const key = selectedKey(name, params, selection.value);
  const query = watched.get(key) ?? { users: 0, answer: signal<Answer>() };
  watched.set(key, query);
  useLayoutEffect(() => {
    countUser(query, 1);
    return () => countUser(query, -1);
  }, [query]);
  const last = useRef<Answer>();
  last.current = query.answer.value ?? last.current;
  return { answer: last.current as Answer<QueryResult<Name>> | undefined, outdated: !query.answer.value };
}

/** For lists of choices and other parts that can simply be absent until they arrive. */
export function useResult<Name extends QueryName>(
  name: Name,
  params: QueryParams<Name>,
): QueryResult<Name> | undefined {
  const { answer } = useAnswer(name, params);
  return answer?.state === 'ready' ? answer.result : undefined;
}
