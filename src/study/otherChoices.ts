/** What the user can choose in place of a guess. */
import { asFlag, type Meaning } from '../reading/reading';
import { firstMatch, restated } from '../reading/template';
import { listOf } from '../text/phrases';
import { editFor, type Field } from './fields';
import { type StudyEdit, type StudyRun } from './study';

export type Choice = { label: string; edit: StudyEdit };

const PLURALS: Partial<Record<Meaning, string>> = {
  example: 'examples',
  model: 'models',
  seed: 'seeds',
  set: 'test sets',
  setting: 'settings',
  step: 'checkpoints',
};

export function roleChoices(role: 'ood' | 'ignored', keys: string[]): Choice[] {
  return [...(keys.length > 1 ? [keys] : []), ...keys.map((key) => [key])].map((some) => ({
    label: `${role === 'ood' ? 'Compare' : 'Ignore'} ${some.length > 1 ? 'them all' : some[0]}`,
    edit: { kind: 'role', keys: some, role },
  }));
}

export const meaningChoice = (field: Field, meaning: Meaning): Choice => ({
  label: `They are ${PLURALS[meaning]}`,
  edit: editFor(field, meaning),
});

/** The words for a field's values, for what they were taken as and for what else they could be, with the flag. */
export function otherReading(
  field: Field,
  meaning: Meaning,
  runs: readonly StudyRun[],
): { subject: string; is?: string; or?: string; flag: string } {
  const flag = asFlag(restated(field, meaning));
  return { subject: subjectOf(field, runs), is: PLURALS[field.meaning], or: PLURALS[meaning], flag };
}

function subjectOf(field: Field, [{ comparison }]: readonly StudyRun[]): string {
  const sets = comparison.ood.map(({ set }) => set);
  if (field.place === 'path' && field.meaning === 'set') return listOf(sets, 2);
  if (field.place === 'key') return `the names in ${field.name}`;
  if (field.place !== 'path') return field.meaning === 'step' ? 'the rows' : `the cells of ${field.name}`;
  const values = field.files.slice(0, 100).flatMap((file) => {
    const slot = firstMatch([field], file)?.slots[field.slot ?? 0];
    return slot ? file.slice(slot.start, slot.end) : [];
  });
  return listOf([...new Set(values)], 2);
}
