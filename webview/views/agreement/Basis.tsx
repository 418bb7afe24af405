import type { VNode } from 'preact';
import type { GroupResult } from '../../../src/analyses/agreement/result';
import { count, listOf } from '../../../src/text/phrases';
import { Link } from '../../components/controls';
import { show } from '../../state/navigation';
import { useResult } from '../../state/queries';

/** What a result rests on, and above all which key it took as in-domain. */
export function Basis({ group }: { group: GroupResult }): VNode | null {
  const [run] = group.runs;
  const roles = useResult('sets', { run, filter: 'in-domain' });
  if (group.inDomain.length === 0) return null;
  const guessed = roles?.keys.some(({ key, source }) => source === 'guess' && group.inDomain.includes(key));
  const data =
    group.across === 'models'
      ? count(group.n, 'model')
      : `${count(group.n, 'checkpoint')} of ${count(group.runs.length, 'run')}`;
  return (
    <p class="muted basis">
      {data}. In-domain: {listOf(group.inDomain)}
      {guessed && ' (a guess)'}.{' '}
      <Link onClick={() => show({ view: 'sets', selection: { run } })}>Change sets</Link>
    </p>
  );
}
