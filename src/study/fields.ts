/** The Reading of some runs, as it is shown: each field once, whichever of their files it is in. */

import { commonFolder } from '../logs/paths';
import { testedIn, type StudyEdit, type StudyRun } from './study';
import { bucketsOf } from '../buckets';
import { LINED_UP, pathDecisions } from '../reading/names/fields';
import type { Decision, Meaning } from '../reading/reading';
import { restated } from '../reading/template';
import { count, listOf } from '../text/phrases';
import { isRow } from './facts/steps';
import { escapeGlob } from './glob';

export interface Field extends Decision {
  /** A column's name, or a template with this field alone in braces. */
  name: string;
  /** The logs that have it. */
  files: string[];
}

function nameOf({ column, text, slot }: Decision): string {
  if (slot === undefined) return column ?? text;
  let at = 0;
  const template = text.replace(/\{[^{}]+\}|\*\*?/g, (field) => (at++ === slot ? field : '*'));
  return column === undefined ? template : `${column}: ${template}`;
}

export function fieldsOf(runs: readonly StudyRun[]): Field[] {
  const fields = new Map<string, Field>();
  const add = (decision: Decision, files: readonly string[]): void => {
    const name = nameOf(decision);
    const id = [decision.place, name, decision.meaning].join('\0');
    fields.set(id, { ...decision, name, files: [...(fields.get(id)?.files ?? []), ...files] });
  };
  const byReading = [...bucketsOf(runs, ({ log }) => log.reading)].map(([reading = [], alike]) => {
    const isInPaths = reading.some(({ place }) => place === 'path');
    const files = new Set(alike.flatMap(({ log }) => (isInPaths ? log.files : log.files[0])));
    return { reading, isInPaths, files: [...files] };
  });
  const unread = byReading.flatMap(({ isInPaths, files }) => (isInPaths ? [] : files));
  for (const decision of unread.length > 1 ? pathDecisions(unread) : []) add(decision, unread);
  for (const { reading, files } of byReading) for (const decision of reading) add(decision, files);
  const isScore = ({ meaning }: Field): number => Number(meaning === 'score' || meaning === 'spread');
  return [...fields.values()].sort((a, b) => isScore(a) - isScore(b));
}

/** A glob for these files and their like. */
export function globFor(files: readonly string[]): string {
  if (files.every((file) => file === files[0])) return escapeGlob(files[0]);
  const ending = /\.\w+$/.exec(files[0])?.[0] ?? '';
  return `${escapeGlob(commonFolder(files))}*${files.every((file) => file.endsWith(ending)) ? ending : ''}`;
}

/** Without a meaning, the field goes back to the guess. */
export function editFor(field: Field, meaning?: Meaning): StudyEdit {
  const { place, column, text } = field;
  const statement = meaning && restated(field, meaning);
  return { kind: 'read', files: globFor(field.files), statement, replaces: { place, column, text } };
}

export function whereOf({ place, name }: Field): string {
  if (place !== 'path') return { column: 'columns', key: 'keys', line: 'printed lines' }[place];
  return /\}.*\//.test(name) ? 'folder names' : 'file names';
}

const DECIDERS = {
  flag: 'a flag',
  file: 'your choice',
  format: 'the format',
  evidence: 'guess',
  assumption: 'assumed',
};
export const whoDecided = ({ by }: Field): string => DECIDERS[by];

const labelOf = (field: Field): string => (field.slot === undefined ? field.name : field.meaning);

function clause(title: string, fields: readonly Field[]): string[] {
  const sources = [...new Set(fields.map(whereOf))];
  const from = sources.join() === 'columns' ? '' : `, from ${listOf(sources)}`;
  return fields.length > 0 ? [`${title}: ${listOf([...new Set(fields.map(labelOf))])}${from}`] : [];
}

/** "Rows: method and seed. Sets: 6 columns. Metric: accuracy." */
export function readingLine(runs: readonly StudyRun[]): string {
  const fields = fieldsOf(runs);
  const meaning = (...meanings: Meaning[]): Field[] =>
    fields.filter((field) => meanings.includes(field.meaning));
  const comparisons = [...new Set(runs.map(({ comparison }) => comparison))];
  const tested = comparisons.flatMap(testedIn);
  const sets = new Set(tested.map(({ set }) => set)).size;
  const ood = new Set(comparisons.flatMap((each) => each.ood.map(({ set }) => set))).size;
  // The Overview counts only the OOD ones, just before.
  const split = ood > 0 && ood < sets ? ` (${sets - ood} in-domain, ${ood} OOD)` : '';
  const [ofSets] = meaning('set');
  const isTable = runs.every(isRow);
  const where = ofSets && (ofSets.slot === undefined ? `the column ${ofSets.name}` : whereOf(ofSets));
  const noun = runs.every(({ log }) => /csv|table|parquet|xlsx/.test(log.format)) ? 'column' : 'key';
  const metrics = [...new Set(comparisons.flatMap(({ metric }) => metric || []))];
  const hasModelColumn = isTable && meaning('model').some(({ place }) => place !== 'path');
  const naming = fields
    .filter((field) => field.tellsRuns || ['model', 'seed', 'trained-on'].includes(field.meaning))
    .filter((field) => !(hasModelColumn && field.meaning === 'model' && field.why === LINED_UP));
  const clauses = [
    ...clause(isTable ? 'Rows' : 'Runs', naming),
    ...clause('Checkpoints', meaning('step')),
    ...clause('Means over', meaning('example')),
    ...(sets > 0 ? [`Sets: ${where ? `${sets}, from ${where}` : count(sets, noun)}${split}`] : []),
    ...(metrics.length > 0 ? [`Metric: ${listOf(metrics)}`] : []),
  ];
  return clauses.map((each) => `${each}.`).join(' ');
}
