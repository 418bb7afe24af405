/** The one thing that has to be asked of some runs before there can be a verdict. */

import { bucketsOf } from '../buckets';
import { lastValue } from '../logs/seriesTable';
import { fieldInDoubt } from '../reading/names/fields';
import { setInNames } from '../reading/names/grid';
import { factsOf } from './facts/runFacts';
import { isRow } from './facts/steps';
import { fieldsOf, type Field } from './fields';
import type { StudyRun } from './study';

/** The rows' own names, if each comes again in three tables or more. */
function recurringNames(runs: readonly StudyRun[]): string[] {
  if (new Set(runs.map(({ run }) => run.files[0])).size < 3) return [];
  const names = bucketsOf(runs, (run) => factsOf(run).ownName);
  const tablesOf = (some: readonly StudyRun[]): number => new Set(some.map(({ run }) => run.folder)).size;
  return [...names.values()].every((some) => tablesOf(some) > 2) ? [...names.keys()] : [];
}

/** The field that was taken for models, and whose values may be test sets. */
export function fieldInQuestion(runs: readonly StudyRun[], fields?: Field[]): Field | undefined {
  const comparisons = [...new Set(runs.map(({ comparison }) => comparison))];
  const sets = [...new Set(comparisons.flatMap(({ ood }) => ood.map(({ set }) => set)))];
  const isPlaced = runs.some(({ run }) => run.reading?.some(({ place }) => place === 'path'));
  if (sets.length === 0 && !isPlaced) {
    const scores = runs.map(({ run, comparison: { inDomain } }) => ({
      file: run.files[0],
      score: (inDomain.length > 0 ? lastValue(run.series, inDomain[0].key) : undefined) ?? NaN,
    }));
    const part = setInNames(scores);
    if (part) return { ...part, name: part.text, files: scores.map(({ file }) => file) };
  }
  const isAnswered = comparisons.some(({ inDomain, ood }) =>
    [...inDomain, ...ood].some(({ source }) => source === 'flag' || source === 'file'),
  );
  if (isAnswered || !runs.every(isRow)) return undefined;
  return fieldInDoubt(fields ?? fieldsOf(runs), {
    rows: runs.map(({ run }) => run.id),
    sets,
    recurring: recurringNames(runs),
    inDomain: comparisons.flatMap(({ inDomain }) => inDomain.map(({ key }) => key)),
  });
}
