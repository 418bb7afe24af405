// The page of one table of pairs.
import { bucketsOf } from '../../buckets';
import type { Block, Table } from '../../page/blocks';
import { choice, controlRow, details, remarks, table as tableOf, type TableColumn } from '../../page/build';
import type { Action, Control } from '../../page/controls';
import { mean } from '../../stats/vectors';
import type { AnalysisSettings } from '../../study/study';
import { fixed, interval, percent, probability, signed } from '../../text/numbers';
import { namesOf, count, qualified, sentences } from '../../text/phrases';
import type { Pair, PairTable } from '../shared/pairs/pairTable';
import { pairName, pairSummary, percentRange } from '../shared/pairs/wording';
import { mainFigure, pairFigure } from './figures';
import { emptyCellReasons, pairNotes, obstacleOf } from './notes';
import { pairRecord, summaryOf, type PairRecord } from './records';
import { briefHeadline, coverAdvice, dependence, headline, meaning } from './summary';

const MOST_REMARKS = 6;
const CHOOSE_SETS: Action = { label: 'Choose the sets', command: 'chooseSets' };
export const ADD_SETS: Action = { label: 'Add OOD sets', command: 'addOodSets' };

/** Why there is no answer: no table at all, or one with no tested pair. */
export function obstacleBlocks(table?: PairTable): Block[] {
  const [kind] = table ? obstacleOf(table) : ['single-ood'];
  const actions =
    kind === 'few-checkpoints' ? [] : [...(kind === 'single-ood' ? [ADD_SETS] : []), CHOOSE_SETS];
  const text = table
    ? summaryOf(table)
    : 'No run has an OOD set, so there is nothing to compare. If one is logged, mark it as OOD or name it with --ood.';
  return [{ kind: 'answer', text, actions }, ...remarks(table ? pairNotes(table) : [])];
}

/** The answer for a table that has a tested pair, its picture, and the chosen pair. `noun` names a pool's members. */
export function answerBlocks(table: PairTable, [a, b]: string[], mostRows: number, noun?: string): Block[] {
  const { keys, labelOf } = table;
  // That no pair differs between models is no news, so it waits until after the picture.
  const [differs, byModel] = [table.compared.some((pair) => pair.differs), dependence(table, noun)];
  const text = qualified(sentences(headline(table), differs && byModel), table.provisional);
  const answer: Block[] = [
    { kind: 'answer', text, nextStep: coverAdvice(table) },
    { kind: 'paragraph', text: meaning(table) },
    mainFigure(table, mostRows, table.pair(a, b)),
    ...remarks([!differs && byModel]),
  ];
  if (keys.length === 2) return table.isPool ? answer : [...answer, pairFigure(table, table.pairs[0])];
  const options = [
    { value: '', label: 'Choose a set' },
    ...keys.map((key) => ({ value: key, label: labelOf(key) })),
  ];
  const menu = (label: string, param: string, key: string): Control[] =>
    choice(label, param, keys.includes(key) ? key : '', options);
  return [
    ...answer,
    ...controlRow(menu('Ahead on', 'a', a), menu('Also on', 'b', b)),
    ...pairBlocks(table, a, b),
  ];
}

function pairBlocks(table: PairTable, a: string, b: string): Block[] {
  if (a === b || !table.sets.has(a) || !table.sets.has(b)) return [];
  const [pair, record] = [table.pair(a, b), pairRecord(table, a, b)];
  const heading: Block = { kind: 'heading', text: pairName(table, { a, b }), focus: `${a} ${b}` };
  if (!pair) return [heading, { kind: 'paragraph', text: record?.reason ?? 'No run has scores on both.' }];
  const notes = remarks([record?.reason, record?.fragile, record?.carryOver?.toSettle?.advice]);
  return [heading, { kind: 'paragraph', text: pairSummary(table, pair) }, pairFigure(table, pair), ...notes];
}

export function detailBlocks(table: PairTable, mostRows: number): Block[] {
  const { members } = table;
  const gaps = members.map((member) => emptyCellReasons(member).map((why) => `${member.name}: ${why}`)[0]);
  return [
    ...remarks([...pairNotes(table), ...gaps], MOST_REMARKS),
    ...details('All pairs', pairsBlocks(table, mostRows)),
    ...details(`By ${table.memberNoun}`, groupsTable(members, mostRows)),
    ...details('Settings', controlRow(settingControls(table))),
  ];
}

const READINGS: Record<string, string> = {
  agree: 'move together',
  conflict: 'pull apart',
  unrelated: 'unrelated',
};

/** Pairs with a clear sign first, and the strongest of each kind. */
export function pairsBlocks(table: PairTable, most: number): Block[] {
  const weight = ({ verdict, partial, flip }: Pair): number =>
    Number(Boolean(flip) || verdict === 'agree' || verdict === 'conflict') + Math.abs(partial);
  const pairs = table.pairs.toSorted((a, b) => Math.round(1e6 * weight(b)) - Math.round(1e6 * weight(a)));
  const rows = pairs.slice(0, most).flatMap(({ a, b }) => pairRecord(table, a, b) ?? []);
  const chance = ({ carryOver }: PairRecord): string =>
    carryOver ? `${percent(carryOver.chance)} (${percentRange(carryOver.ci)})` : '';
  const alike = 'How often they order two points alike, with nothing controlled for';
  const columns: TableColumn<PairRecord>[] = [
    ['Set', 'text', ({ a }) => table.labelOf(a)],
    ['Other set', 'text', ({ b }) => table.labelOf(b)],
    ['Partial', 'number', ({ partial }) => signed(partial), 'The partial correlation'],
    ['95% interval', 'number', ({ ci }) => interval(ci)],
    ['q', 'number', ({ q }) => probability(q), 'Its p-value, allowing for the number of pairs'],
    ['Reading', 'text', (row) => (READINGS[row.verdict] ?? "can't tell") + (row.fragile ? ', fragile' : '')],
    ['Carry-over', 'number', chance, 'How often a lead on one holds on the other'],
    ['Stands in', 'text', ({ carryOver }) => carryOver?.answer ?? fixed(null)],
    ['As logged', 'number', ({ asLogged }) => percent(asLogged), alike],
  ];
  const made = tableOf(`Pairs of OOD sets for ${table.name}.`, rows, columns, {
    choose: ({ a, b }) => ({ a, b }),
  });
  const explained = rows.flatMap((row) =>
    [row.reason, row.fragile].flatMap((note) => (note ? { name: pairName(table, row), note } : [])),
  );
  const notes = [...bucketsOf(explained, ({ note }) => note)].map(
    ([note, like]) =>
      `${like.length > 2 ? count(like.length, 'pair') : like.map(({ name }) => name).join('; ')}: ${note}`,
  );
  return [{ ...made, total: rows.length < pairs.length ? pairs.length : undefined }, ...remarks(notes)];
}

/** Where not all are shown, those with a conflict come first. */
function groupsTable(tables: readonly PairTable[], most: number): Table[] {
  const hasConflict = ({ pairs }: PairTable): number =>
    Number(pairs.some(({ verdict }) => verdict === 'conflict'));
  const rows = tables.length > most ? tables.toSorted((a, b) => hasConflict(b) - hasConflict(a)) : tables;
  const columns: TableColumn<PairTable>[] = [
    ['Runs of', 'text', ({ name, provisional }) => (provisional ? `${name} (provisional)` : name)],
    ['Runs', 'number', ({ runs }) => String(runs.length)],
    ['n', 'number', ({ n }) => String(n)],
    ['Mean', 'number', ({ pairs }) => signed(mean(pairs.map(({ partial }) => partial)))],
    ['Answer', 'text', briefHeadline],
  ];
  const caption = 'The mean partial correlation of each, and its plainest pairs.';
  return rows.length > 0
    ? [tableOf(caption, rows, columns, { most, choose: ({ name }) => ({ of: name }) })]
    : [];
}

/** The tables that the main answer does not cover, with why for those that have no answer. */
export function otherBlocks(others: readonly PairTable[], mostRows: number): Block[] {
  if (others.length === 0) return [];
  const answered = others.filter(({ pairs }) => pairs.length > 0);
  const stuck = others.filter(({ pairs }) => pairs.length === 0);
  const why = [...bucketsOf(stuck, summaryOf)].map(([summary, like]) => `${namesOf(like, 2)}: ${summary}`);
  const notes = remarks(why, mostRows === Infinity ? Infinity : MOST_REMARKS);
  return [{ kind: 'heading', text: 'Other models' }, ...groupsTable(answered, mostRows), ...notes];
}

function settingControls({ runs: [{ id, settings }], pilot }: PairTable): Control[] {
  const setting = <Name extends keyof AnalysisSettings>(
    label: string,
    name: Name,
    value: AnalysisSettings[Name],
    values: readonly AnalysisSettings[Name][],
  ): Control => ({
    kind: 'setting',
    label,
    value: String(value),
    run: id,
    options: [...new Set([...values, value])].map((each) => ({
      value: String(each),
      label: typeof each === 'number' ? percent(each) : String(each),
      edit: { kind: 'settings', settings: { [name]: each } },
    })),
  });
  return [
    setting('Bar', 'bar', pilot.bar, [0.7, 0.75, 0.8, 0.85, 0.9]),
    setting('Regressor', 'regressor', settings.regressor, ['gam', 'linear', 'ridge']),
    setting('Correlation', 'method', settings.method, ['pearson', 'spearman', 'kendall']),
  ];
}
