/** The one thing that has to be asked of some runs before there can be a verdict. */

import { bucketsOf } from '../buckets';
import { lastValue } from '../logs/seriesTable';
import { areUnknown, fieldInDoubt, holdsFields } from '../reading/names/fields';
import { setInNames } from '../reading/names/grid';
import { isStated } from '../reading/reading';
import { factsOf } from './facts/runFacts';
import { isRow } from './facts/steps';
import { fieldsOf, type Field } from './fields';
import { testedIn, type Comparison, type KeyInfo, type StudyRun } from './study';

/** The rows' own names, if each comes again in three tables or more. */
function recurringNames(runs: readonly StudyRun[]): string[] {
  if (new Set(runs.map(({ log }) => log.files[0])).size < 3) return [];
  const names = bucketsOf(runs, (run) => factsOf(run).ownName);
  const tablesOf = (some: readonly StudyRun[]): number => new Set(some.map(({ log }) => log.folder)).size;
  return [...names.values()].every((some) => tablesOf(some) > 2) ? [...names.keys()] : [];
}

const areSetsChosen = (comparisons: readonly Comparison[]): boolean =>
  comparisons.flatMap(testedIn).some(({ source }) => source === 'flag' || source === 'file');

/** The field that was taken for models, and whose values may be test sets. */
export function fieldInQuestion(runs: readonly StudyRun[], fields?: Field[]): Field | undefined {
  const comparisons = [...new Set(runs.map(({ comparison }) => comparison))];
  const sets = [...new Set(comparisons.flatMap(({ ood }) => ood.map(({ set }) => set)))];
  const isPlaced = runs.some(({ log }) => log.reading?.some(({ place }) => place === 'path'));
  if (sets.length === 0 && !isPlaced) {
    const scores = runs.map(({ log, series, comparison: { inDomain } }) => ({
      file: log.files[0],
      score: (inDomain.length > 0 ? lastValue(series, inDomain[0].key) : undefined) ?? NaN,
    }));
    const part = setInNames(scores);
    if (part) return { ...part, name: part.text, files: scores.map(({ file }) => file) };
  }
  if (areSetsChosen(comparisons) || !runs.every(isRow)) return undefined;
  return fieldInDoubt(fields ?? fieldsOf(runs), {
    rows: runs.map(({ id }) => id),
    sets,
    recurring: recurringNames(runs),
    inDomain: comparisons.flatMap(({ inDomain }) => inDomain.map(({ key }) => key)),
  });
}

const FEWEST_SETS = 4;
/** More are a suite, whose tasks may well have metrics of their own. */
const MOST_SECTIONS = 8;
const RUNS_LOOKED_AT = 200;

/** `{"face_level": {...}, "timing": {...}}` are the sections of a report. Sets would be scored alike. */
function areUnlike({ keys, comparison: { ood, inDomain } }: StudyRun): boolean {
  const metricsOn = ({ set }: KeyInfo): string =>
    keys
      .flatMap((info) => (info.set === set && info.role === 'ood' ? info.kind : []))
      .sort()
      .join();
  return (
    ood.length <= MOST_SECTIONS &&
    ood.every(({ key }) => key.includes('/')) &&
    areUnknown(ood.map(({ set }) => set)) &&
    (new Set(ood.map(metricsOn)).size > 1 || inDomain.some(({ kind }) => kind !== ood[0].kind))
  );
}

/**
 * A sign that a guessed table was put together wrongly, though no one field is in doubt: its models mostly lack each
 * other's sets, most rows repeat another's names, or its sets' names are whole paths, or unknown and with unlike scores.
 */
export function layoutInQuestion(
  runs: readonly StudyRun[],
): { sign: 'sparse' | 'nested' | 'unlike' | 'repeated'; keys: string[] } | undefined {
  const comparisons = [...new Set(runs.map(({ comparison }) => comparison))];
  const keys = [...new Set(comparisons.flatMap(({ ood }) => ood.map(({ key }) => key)))];
  if (keys.length === 0 || areSetsChosen(comparisons)) return undefined;
  const readings = [...new Set(runs.map(({ log }) => log.reading))];
  const isGuessed = readings.every(
    (reading) => reading?.some(({ by }) => by === 'evidence') && !reading.some(isStated),
  );
  if (!isGuessed || runs.some(({ growing }) => growing)) return undefined;
  const sets = comparisons.flatMap(({ ood }) => ood.map(({ set }) => set));
  const isPlaced = readings.some((reading) => reading?.some(({ meaning }) => meaning === 'set'));
  if (!isPlaced && runs[0].log.format.startsWith('json') && areUnlike(runs[0]))
    return { sign: 'unlike', keys };
  if (runs.every(isRow) && 2 * runs.filter(({ idParts }) => idParts.repeat).length > runs.length)
    return { sign: 'repeated', keys };
  if (keys.length < FEWEST_SETS) return undefined;
  if (!isPlaced && runs.every(isRow) && holdsFields(sets)) return { sign: 'nested', keys };
  const sample = runs.filter((_, at) => at % Math.ceil(runs.length / RUNS_LOOKED_AT) === 0);
  const filled = sample.flatMap(({ series, comparison }) =>
    comparison.ood.filter(({ key, members }) => Number.isFinite(lastValue(series, members?.[0].key ?? key))),
  );
  return 2 * filled.length < sample.length * new Set(sets).size ? { sign: 'sparse', keys } : undefined;
}

export const isInQuestion = (runs: readonly StudyRun[]): boolean =>
  (fieldInQuestion(runs) ?? layoutInQuestion(runs)) !== undefined;
