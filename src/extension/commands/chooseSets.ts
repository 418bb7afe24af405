import type { Destination } from '../../analyses/finding';
import { count } from '../../text/phrases';
import type { Services } from '../services';
import { pickMany, pickOne } from './picks';

/** Asks for the in-domain key and then the OOD keys, and saves both. */
export async function chooseSets({ queries, studyFile }: Services): Promise<Destination | undefined> {
  const first = await queries.ask('sets', {});
  if (!first) return { view: 'agreement' };
  const run =
    first.examples.length === 1
      ? first.run
      : await pickOne(
          'Choose sets for which runs?',
          first.examples.map(({ run: id, alike }) => ({
            value: id,
            label: id,
            description: alike > 1 ? `and ${count(alike - 1, 'run')} like it` : '',
          })),
        );
  const sets = run === undefined ? null : await queries.ask('sets', { run });
  if (!sets) return undefined;

  const inDomain = await pickOne(
    'Which key is the in-domain score?',
    sets.keys.map((info) => ({
      value: info,
      label: info.key,
      description: `now ${info.role}${info.source === 'guess' ? ' (a guess)' : ''}`,
    })),
  );
  if (!inDomain) return undefined;
  const others = sets.keys.filter(
    ({ key, metric, role, used }) =>
      key !== inDomain.key && (metric === inDomain.metric || (role === 'ood' && used)),
  );
  const isOod = ({ role }: { role: string }): boolean => role === 'ood' || role === 'in-domain';
  const ood = await pickMany(
    'Which keys are OOD scores?',
    others.map((info) => ({ value: info.key, label: info.key, picked: isOod(info) })),
  );
  if (!ood) return undefined;

  const runs = sets.scope;
  const added = others.filter((info) => !isOod(info) && ood.includes(info.key)).map(({ key }) => key);
  const dropped = others.filter((info) => isOod(info) && !ood.includes(info.key)).map(({ key }) => key);
  await studyFile.save({ kind: 'in-domain', keys: [inDomain.key], runs }, sets.run);
  if (added.length > 0) await studyFile.save({ kind: 'role', keys: added, role: 'ood', runs }, sets.run);
  if (dropped.length > 0)
    await studyFile.save({ kind: 'role', keys: dropped, role: 'ignored', runs }, sets.run);
  return { view: 'sets', selection: { run: sets.run } };
}
