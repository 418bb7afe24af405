import type { Destination } from '../../analyses/finding';
import type { Queries } from '../queries';
import { pickOne } from './picks';

export async function chooseClaim(queries: Queries): Promise<Destination | undefined> {
  const { sides } = await queries.ask('claimChoices', {});
  if (sides.length < 2) return { view: 'claims' };
  const choices = sides.map(({ name, seeds }) => ({
    value: name,
    label: name,
    description: seeds > 1 ? `${seeds} seeds` : 'one run',
  }));
  const better = await pickOne('Which do you claim is more robust?', choices);
  if (better === undefined) return undefined;
  const than = await pickOne(
    `${better} is more robust than…`,
    choices.filter(({ value }) => value !== better),
  );
  if (than === undefined) return undefined;
  const { keys } = await queries.ask('claimChoices', { better });
  const on = await pickOne(
    'Going by which OOD set?',
    keys.map((key) => ({ value: key, label: key })),
  );
  return on === undefined ? undefined : { view: 'claims', selection: { better, than, on } };
}
