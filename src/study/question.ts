/** The one thing that has to be asked of some runs before there can be a verdict. */

import { bucketsOf } from '../buckets';
import { memo } from '../memo';
import { areUnknown, fieldInDoubt, holdsFields } from '../reading/names/fields';
import { setInNames } from '../reading/names/grid';
import { asFlag, isStated } from '../reading/reading';
import { listOf } from '../text/phrases';
import { factsOf } from './facts/runFacts';
import { isRow } from './facts/steps';
import { fieldsOf, globFor, type Field } from './fields';
import { meaningChoice, otherReading, roleChoices, type Choice } from './otherChoices';
import { keysOf } from './scores/scoreTable';
import { testedIn, type Comparison, type KeyInfo, type Study, type StudyEdit, type StudyRun } from './study';
import { lastLogged } from './studyRun';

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
export function fieldInQuestion(runs: readonly StudyRun[]): Field | undefined {
  const comparisons = [...new Set(runs.map(({ comparison }) => comparison))];
  const sets = [...new Set(comparisons.flatMap(({ ood }) => ood.map(({ set }) => set)))];
  const isPlaced = runs.some(({ log }) => log.reading?.some(({ place }) => place === 'path'));
  if (sets.length === 0 && !isPlaced) {
    const scores = runs.map((run) => ({
      file: run.log.files[0],
      score: lastLogged(run, run.comparison.inDomain.at(0)?.key ?? '') ?? NaN,
    }));
    const part = setInNames(scores);
    if (part) return { ...part, name: part.text, files: scores.map(({ file }) => file) };
  }
  if (areSetsChosen(comparisons) || !runs.every(isRow)) return undefined;
  return fieldInDoubt(fieldsOf(runs), {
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
function aboutLayout(runs: readonly StudyRun[]): Question | undefined {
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
  const ask = (text: string, flag: string, choice = roleChoices('ood', keys)[0]): Question => ({
    text,
    awaited: 'what its rows and columns are',
    flag,
    choices: [choice],
  });
  if (!isPlaced && runs[0].log.format.startsWith('json') && areUnlike(runs[0]))
    return ask(`Which of ${listOf(keys)} are test sets? They may be sections of a report.`, '--ood GLOB');
  if (runs.every(isRow) && 2 * runs.filter(({ idParts }) => idParts.repeat).length > runs.length) {
    const statement = { place: 'column', column: 'row', text: 'seed' } as const;
    const edit: StudyEdit = { kind: 'read', files: globFor(runs.map(({ log }) => log.files[0])), statement };
    const text = 'Are the rows that repeat a model its seeds? No column tells them apart.';
    return ask(text, asFlag(statement), { label: 'They are seeds', edit });
  }
  if (keys.length < FEWEST_SETS) return undefined;
  if (!isPlaced && runs.every(isRow) && holdsFields(sets))
    return ask(`Which part of ${keys[0]} names the test set?`, '--key TEMPLATE');
  const sample = runs.filter((_, at) => at % Math.ceil(runs.length / RUNS_LOOKED_AT) === 0);
  const filled = sample.flatMap((run) =>
    run.comparison.ood.filter(({ key, members }) =>
      Number.isFinite(lastLogged(run, members?.[0].key ?? key)),
    ),
  );
  if (2 * filled.length >= sample.length * new Set(sets).size) return undefined;
  return ask('Which sets were the models all tested on? Over half of the cells are empty.', '--ood GLOB');
}

export interface Question {
  text: string;
  /** It follows "no verdict until it is known". */
  awaited: string;
  flag: string;
  choices: Choice[];
  /** The name of the field that it is about. */
  field?: string;
}

const WHICH_EXPERIMENT: Question = {
  text: 'Which experiment holds your main results? Nothing shows that this one does.',
  awaited: 'that this is the experiment that you mean',
  flag: '--experiment NAME',
  choices: [],
};

function aboutField(runs: readonly StudyRun[]): Question | undefined {
  const field = fieldInQuestion(runs);
  if (!field) return undefined;
  const { meaning, otherwise = 'set' } = field;
  const { subject, is, or, flag } = otherReading(field, otherwise, runs);
  const choices = [meaningChoice(field, otherwise), meaningChoice(field, meaning)];
  const awaited = 'whether its rows are models or test sets';
  return { text: `Are ${subject} ${or}, or ${is}?`, awaited, flag, choices, field: field.name };
}

function aboutScores(runs: readonly StudyRun[]): Question | undefined {
  const keys = keysOf(runs, 'unread').map(({ key }) => key);
  if (keys.length === 0) return undefined;
  const text = `Which columns are scores on test sets? Nothing shows what ${listOf(keys)} ${keys.length === 1 ? 'is' : 'are'}.`;
  return { text, awaited: 'which columns are scores', flag: '--ood KEY', choices: roleChoices('ood', keys) };
}

/** Only the first is asked, as its answer often settles the others. */
const aboutRuns = memo(
  (runs: readonly StudyRun[]) => aboutField(runs) ?? aboutScores(runs) ?? aboutLayout(runs),
);

/** While there is one, the table is shown as read, with no verdict on the models and no warning. */
export const questionOf = ({ runs, isUnchosen }: Pick<Study, 'runs' | 'isUnchosen'>): Question | undefined =>
  isUnchosen ? WHICH_EXPERIMENT : aboutRuns(runs);
