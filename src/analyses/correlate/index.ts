// `correlate`. Each part is worked out when it is asked for, so that a page about one group fits no other.
import type { Block } from '../../page/blocks';
import { controlRow, details } from '../../page/build';
import { sum } from '../../stats/vectors';
import { assumptionsOf } from '../../study/assumptions';
import { selectKeys } from '../../study/glob';
import type { Study } from '../../study/study';
import { namesOf, count, sentences } from '../../text/phrases';
import type { Analysis, Card, Lack, PageRequest, Request } from '../analysis';
import { rankFindings, type Finding } from '../finding';
import { pooledTable, type Pair, type PairTable } from '../shared/pairs/pairTable';
import { evenSample } from '../thinning';
import { overallChart } from './figures';
import { flipFindings, pairFindings } from './findings';
import { methodOf } from './method';
import { obstacleOf } from './notes';
import { ADD_SETS, answerBlocks, detailBlocks, obstacleBlocks, otherBlocks, pairsBlocks } from './page';
import { tableEstimates, pairsJson } from './records';
import { briefHeadline, coverAdvice, guessedSets } from './summary';
import * as tables from '../shared/pairs/tables';
import { runNoun } from '../shared/runNoun';
import * as comparison from './comparison';

export { COMPARISON } from './comparison';
export { PLAN } from './plan';
export { WORTH } from './worth';

type Params = tables.TableChoice & comparison.ComparisonParams & { ood: string[]; pair: string[] };

const isChosen = ({ group, run, of }: Partial<Params>): boolean => Boolean(group ?? run ?? of);

/** The levels that were asked to be compared, pooled. */
function comparedOf({ study, params: { compareBy }, task }: Request<Params>): PairTable | undefined {
  return compareBy === undefined ? undefined : comparison.comparisonOf(study, compareBy, task).pool;
}

/** The table that the answer is about, the tested pair that `--pair` names, and the main tables that it leaves. */
function answerOf(request: Request<Params>): { shown?: PairTable; pair?: Pair; others: PairTable[] } {
  const { study, params, task } = request;
  const shown = (isChosen(params) ? undefined : comparedOf(request)) ?? tables.chosenTable(request);
  if (!shown) return { others: [] };
  const [sets, runs] = [[...shown.sets.values()], new Set(shown.runs)];
  const keys = params.pair?.flatMap((name) => {
    const labelled = sets.filter(({ key }) => shown.labelOf(key) === name);
    return (labelled.length > 0 ? labelled : selectKeys(name, sets).items).map(({ key }) => key);
  });
  const main = isChosen(params) ? [] : tables.mainTables(study, tables.allTables(study, task));
  const others = main.filter((table) => !table.runs.some((run) => runs.has(run)));
  return { shown, pair: keys?.length === 2 ? shown.pair(keys[0], keys[1]) : undefined, others };
}

/** A flip between the levels that were asked for takes the place of one between groups. */
function findingsOf(request: Request<Params>): Finding[] {
  const { study, task } = request;
  const [groups, compared] = [tables.allTables(study, task), comparedOf(request)];
  const flips = compared ? flipFindings(compared, groups) : [];
  for (const alike of flips.length > 0 ? [] : comparison.comparableTables(study, task))
    if (alike.length > 1) flips.push(...flipFindings(pooledTable(alike), alike));
  return rankFindings([...pairFindings(study, groups), ...flips]);
}

function present(request: PageRequest<Params>): Block[] {
  const { study, task, params, mostRows, withDetails } = request;
  const { shown, pair, others } = answerOf(request);
  const top = controlRow(tables.runsControl(study, shown));
  if (!shown?.pairs.length) return [...top, ...obstacleBlocks(shown), ...otherBlocks(others, mostRows)];

  const noun =
    shown === comparedOf(request)
      ? comparison.levelNoun(params.compareBy ?? '', shown?.memberNoun)
      : undefined;
  const { a = '', b = '' } = pair ?? params;
  const groups = withDetails && !isChosen(params) ? tables.allTables(study, task) : [];
  const rest = groups.filter((group) => group !== shown && group.pairs.length > 0).slice(0, mostRows);
  const theirPairs = rest.flatMap((group) => pairsBlocks(group, mostRows));
  return [
    ...top,
    ...answerBlocks(shown, [a, b], mostRows, noun),
    ...detailBlocks(shown, mostRows),
    ...details('Differences', noun ? [comparison.differencesTable(shown, mostRows)] : []),
    ...otherBlocks(others, mostRows),
    ...details('Pairs of each model', theirPairs),
  ];
}

/** Beyond these, a first answer rests on a sample of the groups, or of a table's models. */
const MOST_AT_ONCE = { runs: 200, pairFits: 100_000, pairRows: 1_000_000 };
const FEWEST_SAMPLED = 500;
const SAMPLE_SHARE = 0.2;
const MOST_SETS_ON_A_CARD = 7;

function withFewerModels(part: tables.PartAcross): tables.PartAcross {
  const pairs = part.runs[0].comparison.ood.length ** 2 / 2;
  const most = Math.max(FEWEST_SAMPLED, Math.round(MOST_AT_ONCE.pairRows / pairs));
  // A sample must save more than it adds to the whole table, which the warnings will need.
  const isLarge = part.across === 'models' && part.runs.length > 4 * most;
  return isLarge ? { ...part, runs: evenSample(part.runs, most) } : part;
}

/** All the parts; or of a large study, some in training and an even sample, so that the overview comes soon. */
function firstParts(study: Study): readonly tables.PartAcross[] {
  const parts = tables.partsOf(study).map(withFewerModels);
  const shareOf = ({ across, runs }: tables.PartAcross): number =>
    (across === 'models' ? 1 : runs.length) *
    Math.max(1 / MOST_AT_ONCE.runs, runs[0].comparison.ood.length ** 2 / 2 / MOST_AT_ONCE.pairFits);
  const work = sum(parts.map(shareOf));
  if (work <= 1) return parts;
  const most = Math.ceil((parts.length * SAMPLE_SHARE) / work);
  const growing = parts.filter(({ runs }) => runs.some((run) => run.growing));
  return [...new Set([...growing, ...evenSample(parts, most)])].slice(0, most);
}

function cardOf(request: Request<Params>): Card | Lack {
  const [parts, first] = [tables.partsOf(request.study), firstParts(request.study)];
  const table = tables.chosenTable(request, first);
  const [obstacle, problem, remedy = ''] = table?.pairs.length === 0 ? obstacleOf(table) : [];
  if (!table || obstacle === 'no-ood') return { needs: 'two OOD sets', action: ADD_SETS };

  const { name, members, isPool, provisional } = table;
  const seen = table.runs.length + (isPool ? 0 : table.leftOut.size);
  const isAll = seen >= sum(parts.map(({ runs }) => runs.length));
  const share = isAll ? '' : `${first.length < parts.length ? 'a sample: ' : ''}${members.length} of `;
  const pooled = `${share}${count(parts.length, table.memberNoun)}: ${namesOf(members, 2)}`;
  const { run, group } = request.params;
  const selection: Record<string, string> = run ? { run } : group ? { group } : { of: name };
  const isSample =
    table.across === 'models' && parts.some((part) => part.name === name && part.runs.length > seen);
  const alone = isSample ? `${name}, a sample of ${count(table.runs.length, runNoun(table.runs))}` : name;
  const common = { about: isPool ? pooled : isAll ? undefined : alone, selection, provisional };
  if (obstacle) return { summary: `${problem}.`, nextStep: remedy, ...common };
  return {
    summary: sentences(briefHeadline(table), guessedSets(table)),
    chart: overallChart(table, MOST_SETS_ON_A_CARD),
    nextStep: coverAdvice(table),
    ...common,
  };
}

function refusalOf(request: Request<Params>): string | null {
  const { study, params, task } = request;
  if (params.compareBy !== undefined && !comparedOf(request))
    return comparison.comparisonOf(study, params.compareBy, task).summary;
  if (!params.pair?.length) return null;
  const { shown, pair } = answerOf(request);
  const sets = shown?.named(shown.keys, 12) ?? 'none';
  return pair ? null : `Give --pair twice, for two OOD sets that have a correlation. The sets: ${sets}.`;
}

export const CORRELATE: Analysis<Params, Request<Params>> = {
  // Released links and CSV rows have this name.
  id: 'agreement',
  tab: 'Correlations',
  title: 'Correlations',
  question: 'Which OOD sets move together?',
  command: {
    name: 'correlate',
    description:
      'see which OOD sets move together at equal in-domain performance, and whether one can stand in for another',
    flags: [
      {
        usage: '--compare-by <hparam>',
        description: 'compare models by "group", "size" or a hyperparameter',
      },
      { usage: '--pair <set>', description: 'given twice, show or export this pair of sets', type: 'list' },
    ],
    settings: 'correlation',
  },
  compute: (request) => request,
  refusal: refusalOf,
  findings: findingsOf,
  card: cardOf,
  present: (_, request) => present(request),
  json(request) {
    const { study, params, task } = request;
    const groups = tables.allTables(study, task);
    return {
      groups: groups.map((group) => pairsJson(group, params.ood)),
      assumptions: assumptionsOf(study).map(({ text }) => text),
      pooled: tables.poolsOf(study, groups).map((pool) => pairsJson(pool, params.ood)),
      findings: findingsOf(request),
      comparison: comparison.comparisonJson(comparison.comparisonOf(study, params.compareBy, task), groups),
    };
  },
  estimates({ study, task }) {
    const groups = tables.allTables(study, task);
    return [...groups, ...tables.poolsOf(study, groups)].flatMap(tableEstimates);
  },
  method(request) {
    const { shown, others } = answerOf(request);
    return methodOf([...(shown ? [shown] : []), ...others]);
  },
};
