import { bucketsOf } from '../../buckets';
import type { Block, Table } from '../../page/blocks';
import { choice, controlRow, remarks, table, type TableColumn } from '../../page/build';
import { mean } from '../../stats/vectors';
import { type ExampleText, idsOf, Unread } from '../../study/examples';
import { count, listOf } from '../../text/phrases';
import { Refusal } from '../../refusal';
import { type Matched, matchedSets, pairingNote } from '../shared/pairing';
import { type Column, type Difference, largestFirst, type ResultsTable, signOfColumn } from './result';
import { gainOn, gainWithMargin, rowLabel, scoreOn } from './wording';

interface Change extends Omit<ExampleText, 'answer'> {
  id: string;
  subject: string;
  outcome: 'fixed' | 'broken';
  before: { score: number; answer: string; file: string; line: number | null };
  after: Change['before'];
}

type Counts = Record<'examples' | 'fixed' | 'broken', number>;

/** What changed on one set, from the baseline to one model. */
export interface Changes extends Counts {
  test: Difference;
  /** The models whose examples on that set can be shown. */
  models: string[];
  /** Whether each score is plainly right or wrong. */
  isBinary: boolean;
  /** The worst hit first. */
  subjects: (Counts & { subject: string; difference: number })[];
  /** The broken ones first, and the largest changes first. */
  changes: Change[];
}

/** Text is fetched for this many of the largest changes each way. */
const MOST_LISTED = 5000;

const isPaired = ({ pairing }: Difference): boolean => typeof pairing === 'object';

function changesIn(matched: readonly Matched[], test: Difference, models: string[]): Changes {
  const sign = signOfColumn(test.column);
  const all = matched.flatMap(({ sides }) => {
    const [own, other] = sides;
    const ids = idsOf(own.set.examples);
    return Array.from(own.positions, (position, at) => ({
      sides,
      at,
      id: ids[position],
      subject: matched.length > 1 ? own.set.source.set : own.set.examples.subjects[position] || '',
      gap: own.scores[at] - other.scores[at],
    }));
  });
  const moved = (some: typeof all, way: number): typeof all =>
    some.filter(({ gap }) => way * sign * gap > 1e-12);
  const countsOf = (some: typeof all): Counts => ({
    examples: some.length,
    fixed: moved(some, 1).length,
    broken: moved(some, -1).length,
  });
  const listed = [-1, 1].flatMap((way) =>
    moved(all, way)
      .sort((a, b) => Math.abs(b.gap) - Math.abs(a.gap))
      .slice(0, MOST_LISTED),
  );

  const wanted = [...bucketsOf(listed, ({ sides }) => sides)].flatMap(([sides, own]) => {
    const shown = own.map(({ id }) => id);
    const unread = sides.filter(({ set }) => !shown.every((id) => set.examples.texts.has(id)));
    return unread.map(({ set: { source } }) => ({ file: source.file, step: source.step, shown }));
  });
  if (wanted.length > 0) throw new Unread(wanted);

  const changes = listed.map(({ sides, at, id, subject, gap }): Change => {
    const [after, before] = sides.map(({ set: { source, examples }, positions, scores }) => ({
      score: scores[at],
      answer: examples.texts.get(id)?.answer ?? '',
      file: source.file,
      line: examples.lines[positions[at]] || null,
    }));
    const { question = '', target = '' } = sides[0].set.examples.texts.get(id) ?? {};
    return { id, subject, outcome: sign * gap > 0 ? 'fixed' : 'broken', question, target, before, after };
  });
  const subjects = [...bucketsOf(all, ({ subject }) => subject)]
    .map(([subject, own]) => ({ subject, ...countsOf(own), difference: mean(own.map(({ gap }) => gap)) }))
    .sort((a, b) => sign * (a.difference * a.examples - b.difference * b.examples));
  const right = 100 / (test.column.toPoints ?? 100);
  const isBinary = matched.every(({ sides }) =>
    sides.every(({ scores }) => scores.every((score) => score === 0 || score === right)),
  );
  return { test, models, ...countsOf(all), isBinary, subjects: subjects.length > 1 ? subjects : [], changes };
}

/** For the named model, or else the one that differs most. */
export function changesOn(tables: readonly ResultsTable[], set: string, model?: string): Changes {
  const sets = tables.flatMap(({ columns }) => columns.filter(({ key }) => key));
  const column = sets.find(({ name, key }) => name === set || key === set);
  if (!column) {
    const names = sets.map(({ name }) => name);
    throw new Refusal(
      `"${set}" is none of the table's sets: ${listOf(names, 10)}. Another metric may have it.`,
    );
  }
  const tests = tables.flatMap(({ differences }) => differences.filter((test) => test.column === column));
  const models = tests.filter(isPaired).map(({ row }) => row.name);
  tests.sort((a, b) => Number(isPaired(b)) - Number(isPaired(a)) || largestFirst(a, b));
  const test = tests.find(({ row }) => row.name === model) ?? tests.at(0);
  const [own, other] = [test?.row, test?.rival].map((row) => row && column.samples[row.index]);
  if (!test || !own || !other)
    throw new Refusal(
      `Two models need a score on ${column.name}. To compare two checkpoints of one, give NAME@STEP as the baseline.`,
    );
  const matched = matchedSets(own, other);
  if (Array.isArray(matched)) return changesIn(matched, test, models);
  const none = `No per-example results were found for the ${column.metric} on ${column.name}.`;
  throw new Refusal(pairingNote(column.name, matched) ?? none);
}

function examplesTable({ test: { column, row, rival }, isBinary, changes }: Changes, most: number): Table {
  const wordFor = ({ outcome, before, after }: Change): string =>
    isBinary ? outcome : `${scoreOn(column, before.score)} → ${scoreOn(column, after.score)}`;
  const fields: TableColumn<Change>[] = [
    ['Subject', 'text', ({ subject, target }) => (subject === target ? '' : subject)],
    ['Question', 'text', ({ question }) => question],
    ['Target', 'text', ({ target }) => target],
  ];
  const described = fields.filter(([, , text]) => changes.some(text));
  const columns: TableColumn<Change>[] = [
    ['Example', 'text', ({ id }) => id],
    ['Change', 'text', wordFor],
    ...described,
    [rival.name, 'text', ({ before }) => before.answer],
    [row.name, 'text', ({ after }) => after.answer],
  ];
  const details = changes.slice(0, most).map(({ outcome, before, after }) => [
    {},
    { tone: outcome === 'fixed' ? ('ahead' as const) : ('behind' as const) },
    ...described.map(() => ({})),
    ...[before, after].map(({ file, line }) => ({
      action: { label: line ? `Open line ${line}` : 'Open the file', file, line: line ?? undefined },
    })),
  ]);
  const caption = 'The examples that changed, those that got worse first.';
  return { ...table(caption, changes, columns, { most }), details, quotesLogs: true };
}

function subjectsTable(column: Column, { subjects, isBinary }: Changes): Table {
  return table('By subject or class, the worst hit first. These counts are not tested.', subjects, [
    ['Subject', 'text', ({ subject }) => subject || '(none)'],
    ['Examples', 'number', ({ examples }) => String(examples)],
    [isBinary ? 'Fixed' : 'Better', 'number', ({ fixed }) => String(fixed)],
    [isBinary ? 'Broken' : 'Worse', 'number', ({ broken }) => String(broken)],
    ['Δ', 'number', ({ difference }) => gainOn(column, difference)],
  ]);
}

export function presentChanges(found: Changes, mostRows: number): Block[] {
  const { test, models, examples, fixed, broken, isBinary, subjects, changes } = found;
  const { column, row, rival } = test;
  const [fixes, breaks] = isBinary ? ['fixes', 'breaks'] : ['improves', 'worsens'];
  const doubt = test.outcome === 'unclear' ? ', which may be chance' : '';
  return [
    ...controlRow(choice('Model', 'row', row.name, models)),
    {
      kind: 'answer',
      text: `On ${column.name}, ${row.name} ${fixes} ${fixed} and ${breaks} ${broken} of ${count(examples, 'example')} against ${rowLabel(rival)}: ${gainWithMargin(test)}${doubt}.`,
      actions: [{ label: 'Back to the table', choose: { examples: '', row: '' } }],
    },
    ...remarks([
      pairingNote(column.name, test.pairing),
      row.runs.length + rival.runs.length > 2 &&
        "Scores are means over the seeds, and answers are those of each model's first seed.",
      changes.length < fixed + broken && `The ${MOST_LISTED} largest changes each way are listed.`,
      models.length > 1 &&
        `Choose another model to see its examples: ${listOf(models.filter((name) => name !== row.name))}.`,
    ]),
    ...(subjects.length > 0 ? [subjectsTable(column, found)] : []),
    ...(changes.length > 0 ? [examplesTable(found, mostRows)] : []),
  ];
}

export function changesJson({ test, examples: matched, fixed, broken, subjects, changes }: Changes): object {
  const { column, row, rival, pairing } = test;
  const unmatched = typeof pairing === 'object' ? pairing.unmatched : 0;
  const about = { set: column.name, model: row.name, against: rival.name };
  return { ...about, matched, unmatched, fixed, broken, subjects, changes };
}
