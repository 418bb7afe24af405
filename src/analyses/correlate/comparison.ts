// Whether pairs of OOD sets relate in the same way for different models: the groups, or the levels of a size or setting.
import { bucketsOf } from '../../buckets';
import type { Block, Table } from '../../page/blocks';
import { choice, controlRow, remarks, table, type TableColumn } from '../../page/build';
import type { Estimate } from '../../page/report';
import { ALPHA } from '../../stats/distributions';
import { MIN_POINTS } from '../../stats/partial/fit';
import { testSizeTrend } from '../../stats/trend';
import { extent, foremost, mean } from '../../stats/vectors';
import { hparamNamed, settingNamed } from '../../study/hparams';
import { partition } from '../../study/partition';
import { inDomainKeys } from '../../study/setLabels';
import type { Group, Study, StudyRun } from '../../study/study';
import { fixed, interval, probability, signed } from '../../text/numbers';
import { namesOf, count, listOf, qualified, sentences } from '../../text/phrases';
import type { Analysis, PageRequest, Task } from '../analysis';
import { pairTableOf, pooledTable, type Pair, type PairTable } from '../shared/pairs/pairTable';
import { allTables, isLong, tablesBy } from '../shared/pairs/tables';
import { pairName } from '../shared/pairs/wording';
import { pairFigure } from './figures';
import { HETEROGENEITY } from './method';
import { pairEstimates, pairRecord } from './records';
import { dependence, flipClause } from './summary';

/** A handful of models with one parameter count are near-copies of one network, and say nothing of size. */
const FEWEST_OF_A_SIZE = 30;

/** The tables of each experiment, the most first. Checkpoints and models answer different questions, so it is one kind. */
export function comparableTables(study: Study, task: Task): PairTable[][] {
  const alike = tablesBy(study, ['experiment'], allTables(study, task)).map((tables) => {
    const kinds = bucketsOf(tables, ({ across }) => across);
    const long = kinds.get('checkpoints') ?? [];
    return long.length > 1 ? long : (kinds.get('models') ?? long);
  });
  return alike.sort((a, b) => b.length - a.length);
}

/** A level's value, where it is a number. */
function valueOf({ runs: [run] }: Group, by: string): number | null {
  const value = by === 'group' ? undefined : by === 'size' ? run.size : hparamNamed(run, by);
  const isNumber = typeof value !== 'boolean' && value !== '' && Number.isFinite(Number(value ?? NaN));
  return isNumber ? Number(value) : null;
}

/** The runs of each value that has enough behind it for a correlation: of all long runs, or of the largest table. */
function partsBy(study: Study, groups: readonly PairTable[], by: string): readonly Group[] {
  if (groups.length === 0 || by === 'group') return groups;
  const areModels = groups[0].across === 'models';
  const all = areModels ? foremost(groups, ({ n }) => n).runs : groups.flatMap(({ runs }) => runs);
  const split = (runs: readonly StudyRun[], name = by): Group[] =>
    partition(study, [name === 'size' ? name : { setting: name }], runs);

  // Five-shot scores are not seeds of zero-shot ones, nor a size's doing: only the commonest number of shots is kept.
  const isShots = (name: string): boolean => settingNamed(name).isShots;
  const shots = isShots(by) ? undefined : [...all[0].hparams.keys()].find(isShots);
  const wouldMix = shots && (by === 'size' || split(all).some(({ runs }) => split(runs, shots).length > 1));
  const kept = wouldMix ? foremost(split(all, shots), ({ runs }) => runs.length).runs : all;
  const fewest = by === 'size' ? FEWEST_OF_A_SIZE : MIN_POINTS;
  return split(kept).filter(
    ({ name, runs }) => name && (areModels ? runs.length >= fewest : runs.some(isLong)),
  );
}

/** Pools the runs of each value as seeds are pooled. Numbers go in order of value, and words by the alphabet. */
function levelsOf(study: Study, groups: PairTable[], by: string, task: Task): PairTable[] {
  if (by === 'group') return groups;
  const order = (part: Group): number => valueOf(part, by) ?? Number.MAX_VALUE;
  return partsBy(study, groups, by)
    .toSorted((a, b) => order(a) - order(b) || a.name.localeCompare(b.name, 'en', { numeric: true }))
    .map((part) => pairTableOf(part, groups[0].across, task))
    .filter(({ pairs }) => pairs.length > 0);
}

interface Comparison {
  /** "group", "size", or a setting's name. */
  by: string;
  /** Whatever takes two or more values, bar seeds. */
  choices: { by: string; label: string; levels: number }[];
  /** Its members are the levels. Undefined when there is nothing to compare. */
  pool?: PairTable;
  summary: string;
  notes: string[];
  bySize: ReturnType<typeof meanBySize>;
}

export function comparisonOf(study: Study, asked: string | undefined, task: Task): Comparison {
  const [groups = []] = comparableTables(study, task);
  const names = new Set(groups.flatMap(({ runs }) => runs.flatMap(({ hparams }) => [...hparams.keys()])));
  const settings = [...names].filter((name) => !settingNamed(name).isSeed && !settingNamed(name).isAnySeed);
  const choices = [...new Set(['group', 'size', ...settings.sort()])]
    .map((by) => ({
      by,
      label: by === 'size' ? 'model size' : by,
      levels: partsBy(study, groups, by).length,
    }))
    .filter(({ levels }) => levels > 1);
  // Never a setting unasked: among many, one will always split a table in a way that looks like news. Sizes only
  // where nothing else splits the groups, or size would get the credit for, say, the architecture.
  const sizes = choices.find(({ by }) => by === 'size')?.levels;
  const by =
    asked ?? (groups.length > 1 && choices.every(({ levels }) => levels === sizes) ? 'size' : 'group');
  const levels = levelsOf(study, groups, by, task);
  const pool = levels.length > 1 ? pooledTable(levels) : undefined;
  if (!pool?.compared.length) {
    const others = choices.map((each) => each.by).filter((other) => other !== by);
    const summary = sentences(
      `A comparison needs two ${levelNoun(by)} with a result for the same pair of OOD sets.`,
      others.length > 0 && `These can be compared: ${listOf(others, 8)}.`,
    );
    return { by, choices, summary, notes: [], bySize: [] };
  }

  const [first] = pool.compared;
  const lone = levels.filter(({ runs }) => runs.length === 1).length;
  const shown = new Set(pool.runs);
  const absent = allTables(study, task).filter(({ runs }) => !runs.some((run) => shown.has(run)));
  const notes = [
    lone > 0 &&
      `${lone === levels.length ? 'Each one compared is' : `${lone} of the ${levels.length} compared ${lone === 1 ? 'is' : 'are'}`} a single run, so a difference may be one between runs and not between kinds of model.`,
    new Set(levels.map(({ runs }) => inDomainKeys(runs[0]))).size > 1 &&
      'Those compared are controlled for different in-domain sets.',
    absent.length > 0 && `Left out, for lack of a comparable result: ${namesOf(absent)}.`,
  ].filter((note) => note !== false);
  // Sizes of long runs are followed unasked. A table's are not, as anything may change with them.
  const sized = by === 'size' || pool.across === 'checkpoints' ? levelsOf(study, groups, 'size', task) : [];
  const summary = sentences(
    dependence(pool, levelNoun(by, pool.memberNoun)),
    first.flip && `${flipClause(pool, first)}.`,
  );
  return { by, choices, pool, summary, notes, bySize: sized.length > 1 ? meanBySize(sized) : [] };
}

export function levelNoun(by: string, groupNoun = 'model'): string {
  return by === 'group' ? `${groupNoun}s` : by === 'size' ? 'sizes' : `values of ${by}`;
}

/** Only the pairs that every size has are averaged, so that a change of sets can't pass for a trend. */
function meanBySize(levels: readonly PairTable[]) {
  const shared = levels[0].pairs.filter(({ a, b }) => levels.every((level) => level.pair(a, b)));
  return (shared.length > 0 ? levels : []).map((level) => {
    const partials = shared.flatMap(({ a, b }) => level.pair(a, b)?.partial ?? []);
    const [size, range] = [valueOf(level, 'size') ?? 0, extent(partials)];
    const { name: label, runs } = level;
    return { size, label, runs, meanPartial: mean(partials), range, pairs: shared.length };
  });
}

function sizeSummary({ bySize }: Comparison): string | null {
  if (bySize.length === 0) return null;
  const ends = [bySize[0], bySize[bySize.length - 1]].map(
    (end) => `${signed(end.meanPartial)} at ${end.label}`,
  );
  const start = `The mean partial correlation is ${ends.join(' and ')} parameters`;
  const trend = testSizeTrend(bySize.map(({ size, meanPartial }) => ({ size, value: meanPartial })));
  if (!trend) return `${start}; a test of the trend needs three sizes.`;
  const course = trend.p >= ALPHA ? 'shows no clear trend' : trend.slope > 0 ? 'rises' : 'falls';
  return `${start}; over ${count(bySize.length, 'size')} it ${course} (${signed(trend.slope)} for each tenfold in size, 95% interval ${interval(trend.ci)}).`;
}

export function comparisonJson(comparison: Comparison, groups: readonly PairTable[]): object {
  const { by, choices, summary, notes, pool } = comparison;
  const { members = [], compared = [], provisional = false } = pool ?? {};
  const groupOf = new Map(groups.flatMap(({ name, runs }) => runs.map((run) => [run, name])));
  const groupsIn = (runs: readonly StudyRun[]): string[] => [
    ...new Set(runs.flatMap((run) => groupOf.get(run) ?? [])),
  ];
  const levels = members.map((level) => ({
    name: level.name,
    value: valueOf(level, by),
    groups: groupsIn(level.runs),
  }));
  const bySize = comparison.bySize.map(({ runs, ...point }) => ({ ...point, groups: groupsIn(runs) }));
  const pairs = compared.map(({ a, b, heterogeneity, differs, flip }) => {
    const { carryOver, spread } = (pool && pairRecord(pool, a, b)) ?? {};
    const cells = members.map((level) => {
      const own = level.pair(a, b);
      return own
        ? { carryOver: own.carryOver, partial: own.partial, ci: own.ci, verdict: own.verdict }
        : null;
    });
    const [agree, conflict] = [1, -1].map((sign) =>
      members.filter((level) => flip?.get(level) === sign).map(({ name }) => name),
    );
    const [labelA, labelB] = [a, b].map((key) => pool?.labelOf(key));
    const signFlip = flip ? { agree, conflict } : null;
    return { a, b, labelA, labelB, carryOver, spread, heterogeneity, cells, differs, signFlip };
  });
  const trend = sizeSummary(comparison);
  return { by, choices, summary, notes, provisional, levels, pairs, bySize, sizeSummary: trend };
}

function estimatesOf({ by, pool, bySize }: Comparison): Estimate[] {
  const ofPairs = (pool?.compared ?? []).flatMap(({ a, b, heterogeneity, flip, differs }) => {
    const { statistic: estimate, df = 0, p, q } = heterogeneity ?? {};
    const verdict = flip ? 'flips' : differs ? 'differs' : 'unclear';
    const own = (pool?.members ?? []).flatMap((level) => {
      const record = pairRecord(level, a, b);
      return record ? pairEstimates(record).map((row) => ({ ...row, group: level.name })) : [];
    });
    return [...own, { set: a, otherSet: b, statistic: 'cochran_q', estimate, p, q, n: df + 1, verdict }];
  });
  const ofSizes = bySize.map(({ label: group, meanPartial: estimate, pairs: n }) => {
    return { group, item: 'size', statistic: 'mean_partial', estimate, n };
  });
  return [...ofPairs, ...ofSizes].map((row) => ({ analysis: 'comparison', item: by, ...row }));
}

export function differencesTable(pool: PairTable, most: number): Table {
  const columns: TableColumn<Pair>[] = [
    ['Pair', 'text', (pair) => pairName(pool, pair)],
    ['Pooled', 'number', ({ partial }) => signed(partial)],
    ['Range', 'number', (pair) => interval(extent(pool.byMember(pair).map(({ own }) => own.partial)))],
    ['Q', 'number', ({ heterogeneity }) => fixed(heterogeneity?.statistic, 1)],
    ['df', 'number', ({ heterogeneity }) => fixed(heterogeneity?.df, 0)],
    ['q', 'number', ({ heterogeneity }) => probability(heterogeneity?.q)],
    ['Reading', 'text', ({ flip, differs }) => (flip ? 'flips sign' : differs ? 'differs' : "can't tell")],
  ];
  const caption =
    "Each pair's partial correlation, pooled and at its extremes. Cochran's Q tests whether it differs, and q allows for the number of pairs.";
  return table(caption, pool.compared, columns, { most, choose: ({ a, b }) => ({ a, b }) });
}

/** `a` and `b` are the keys of the chosen pair. */
export type ComparisonParams = Record<'compareBy' | 'a' | 'b', string>;

function present(comparison: Comparison, { params, mostRows }: PageRequest<ComparisonParams>): Block[] {
  const { by, choices, pool, summary, notes } = comparison;
  const labels = new Map([[by, by], ...choices.map((each) => [each.by, each.label] as const)]);
  const options = [...labels].map(([value, label]) => ({ value, label }));
  const nextStep = pool?.compared.some(({ differs }) => differs)
    ? 'Don’t carry one model’s correlations over to another.'
    : pool && 'Go by the pooled correlations until more seeds show a difference.';
  const top: Block[] = [
    { kind: 'answer', text: qualified(summary, pool?.provisional ?? false), nextStep },
    ...controlRow(choice('Compare by', 'compareBy', by, options)),
  ];
  if (!pool) return top;
  const figure = pairFigure(pool, pool.pair(params.a ?? '', params.b ?? '') ?? pool.compared[0]);
  return [...top, figure, ...remarks([sizeSummary(comparison), ...notes]), differencesTable(pool, mostRows)];
}

/** A flip of sign is among the findings of `correlate`. */
export const COMPARISON: Analysis<ComparisonParams, Comparison> = {
  id: 'compare',
  tab: 'Correlations',
  title: 'Across models',
  question: 'Do the correlations depend on the model?',
  compute: ({ study, params, task }) => comparisonOf(study, params.compareBy, task),
  refusal: ({ pool, summary }, { params }) => (params.compareBy !== undefined && !pool ? summary : null),
  hasNews: ({ pool }, { params }) =>
    pool?.compared.some(({ differs }) => differs || params.compareBy !== undefined) ?? false,
  present,
  estimates: estimatesOf,
  method: ({ by }) => `Models were compared by ${by}. ${HETEROGENEITY}`,
};
