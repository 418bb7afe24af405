import { bucketsOf } from '../../buckets';
import { memo } from '../../memo';
import { fragilityOf, UNRELATED_WITHIN } from '../../stats/partial/pair';
import { foremost } from '../../stats/vectors';
import { partitionGroups } from '../../study/partition';
import type { Study } from '../../study/study';
import { percent, signed } from '../../text/numbers';
import { count, listOf } from '../../text/phrases';
import { backedBy, type Destination, type Finding } from '../finding';
import type { Pair, PairTable } from '../shared/pairs/pairTable';
import { isConflictClear, poolsOf } from '../shared/pairs/tables';
import { controlName, labelsIn, pairName, percentRange, pointNoun } from '../shared/pairs/wording';
import { fragility, obstacleOf } from './notes';
import { guessesOf } from './sets';
import { coverAdvice, flipClause, informativePairs, guessedSets } from './summary';

/** One short sentence without its full stop, and the next step. */
type Words = [statement: string, nextStep: string];

/** A finding in one table. Of the tables that have it, only the one with the most weight is put into words. */
interface Observation {
  table: PairTable;
  code: Finding['code'];
  /** Only a conclusion at risk is a warning. */
  isWarning?: boolean;
  weight: number;
  keys: readonly string[];
  view: string;
  selection: Destination['selection'];
  words(): Words;
}

/** A finding that single pairs show. The plainest of them is quoted. */
interface PairCheck {
  code: Finding['code'];
  /** It counts even for sets at chance. */
  ofAnySet?: true;
  shows(pair: Pair): boolean;
  plainness(pair: Pair, table: PairTable): number;
  words(pair: Pair, table: PairTable): Words;
}

/** Sets that correlate this much look alike on a plot. */
const LOOK_ALIKE = 0.7;

const keysIn = (pairs: readonly Pair[]): string[] => [...new Set(pairs.flatMap(({ a, b }) => [a, b]))];
const likewise = ({ length }: readonly Pair[]): string =>
  length > 1 ? `, and likewise for ${count(length - 1, 'more pair')}` : '';
const figuresOf = ({ partial, carryOver, evidence }: Pair): string =>
  `partial correlation ${signed(partial)}, carry-over ${percent(carryOver.chance)}${fragilityOf(evidence) ? '; fragile' : ''}`;
const reportBoth = (table: PairTable): string => `Don't let one set speak for another. ${coverAdvice(table)}`;
const matters = ({ a, b }: Pair, table: PairTable): boolean =>
  table.isSure(a, b) && !guessesOf(table).has(a) && !guessesOf(table).has(b);

const CONFLICT: PairCheck = {
  code: 'ood-conflict',
  ofAnySet: true,
  shows: ({ verdict }) => verdict === 'conflict',
  plainness: (pair, table) =>
    4 * Number(matters(pair, table)) - Number(Boolean(fragilityOf(pair.evidence))) - pair.ci[1],
  words: (pair, table) => [
    `${pairName(table, pair)} pull apart (${figuresOf(pair)}${guessedSets(table, [pair.a, pair.b]) ? '; on scores no better than a guess' : ''})`,
    `Report both sets, and don't pick a ${pointNoun(table)} by either alone.`,
  ],
};

const PAIR_CHECKS: PairCheck[] = [
  CONFLICT,
  {
    code: 'no-carry-over',
    // Pairs that conflict or are unrelated have a finding of their own.
    shows: ({ carryOver, verdict }) =>
      carryOver.answer === 'no' && verdict !== 'conflict' && verdict !== 'unrelated',
    plainness: ({ carryOver }) => -carryOver.ci[1],
    words(pair, table) {
      const [[a, b], { chance, ci }] = [labelsIn(table, pair), pair.carryOver];
      const level = table.control === 'level' ? 'At the same mean score on the other sets, a' : 'A';
      const figures = `${percent(chance)} of the time (${percentRange(ci)}), short of ${percent(table.pilot.bar)}`;
      return [`${level} lead on ${a} holds on ${b} only ${figures}`, reportBoth(table)];
    },
  },
  {
    code: 'ood-unrelated',
    shows: ({ verdict }) => verdict === 'unrelated',
    plainness: ({ ci }) => -Math.max(-ci[0], ci[1]),
    words: (pair, table) => [
      `${pairName(table, pair)} are unrelated (${figuresOf(pair)})`,
      reportBoth(table),
    ],
  },
  {
    code: 'explained-by-in-domain',
    shows: ({ verdict, evidence, partial, ci }) =>
      verdict !== 'agree' && evidence.raw >= LOOK_ALIKE && partial < UNRELATED_WITHIN && ci[1] < LOOK_ALIKE,
    plainness: ({ evidence, partial }) => evidence.raw - Math.abs(partial),
    words: (pair, table) => [
      `${pairName(table, pair)} look alike mainly by following ${controlName(table)} (correlation ${signed(pair.evidence.raw)} raw, ${signed(pair.partial)} partial)`,
      "Don't count sets that rise together as separate evidence of robustness.",
    ],
  },
  {
    code: 'fragile',
    ofAnySet: true,
    shows: ({ evidence }) => fragilityOf(evidence) !== undefined,
    plainness: ({ verdict, partial }) => Number(verdict !== 'inconclusive') + Math.abs(partial),
    words: (pair, table) => [
      `${fragility(table, pair)?.without} the partial correlation of ${pairName(table, pair)} goes from ${signed(pair.partial)} to ${signed(fragility(table, pair)?.partial)}`,
      'Look at the fit and the residuals of this pair before you quote its correlation.',
    ],
  },
];

function ofPairs(table: PairTable, check: PairCheck): Observation[] {
  const found = (check.ofAnySet ? table.pairs : informativePairs(table)).filter((pair) => check.shows(pair));
  if (found.length === 0) return [];
  const lead = foremost(found, (pair) => check.plainness(pair, table));
  const selection = { [table.isPool ? 'of' : 'group']: table.name, a: lead.a, b: lead.b };
  const words = (): Words => {
    const [statement, nextStep] = check.words(lead, table);
    return [statement + likewise(found), nextStep];
  };
  const [{ code }, isWarning] = [check, check === CONFLICT && matters(lead, table)];
  const [weight, keys] = [check.plainness(lead, table), keysIn([lead, ...found])];
  return [{ table, code, isWarning, weight, keys, view: 'agreement', selection, words }];
}

/** The findings about a table as a whole. */
function ofTable(table: PairTable): Observation[] {
  const { pairs, runs, name, n } = table;
  const seen: Observation[] = [];
  const add = (code: Finding['code'], view: string, words: Words, more: Partial<Observation> = {}): void => {
    const selection: Observation['selection'] =
      view === 'sets' || view === 'curves' ? { run: runs[0].id } : { group: name };
    seen.push({ table, code, weight: n, keys: table.keys, view, selection, words: () => words, ...more });
  };

  const { control } = runs[0].comparison;
  if (pairs.length === 0) {
    const [code, ...words] = obstacleOf(table);
    if (code === 'few-checkpoints') add(code, 'agreement', words);
    if (code === 'no-in-domain') add(code, 'sets', words);
    if (code === 'single-ood') add(code, 'sets', words, { isWarning: table.isSure(...table.keys) });
  } else if (table.control !== 'in-domain' && (control.kind === 'in-domain' || control.isAssumed)) {
    const remedy = 'If a set matches the training data, mark it as in-domain, or name it with --id.';
    add('no-in-domain', 'sets', [`No set is in-domain, so ${controlName(table)} is controlled for`, remedy]);
  }
  const unsettled = table.open.filter(({ verdict }) => verdict === 'inconclusive');
  if (pairs.length > 0 && unsettled.length === pairs.length) {
    const statement = `${count(n, pointNoun(table))} settle no pair`;
    add('few-checkpoints', 'plan', [statement, 'See the plan for how many more would.'], { weight: -n });
  }
  const guesses = guessesOf(table);
  if (guesses.size > 0) {
    const names = [...guesses].map(
      ([key, { score, kind, level }]) =>
        `${table.labelOf(key)} (${percent(score, 1)} right, ${kind} ${percent(level, 1)})`,
    );
    const statement = `${listOf(names.sort(), 1)} ${names.length === 1 ? 'stays' : 'stay'} at the level of guessing`;
    const remedy =
      'Check the labels and the preprocessing, and draw no conclusion from changes in such a score.';
    add('at-chance', 'curves', [statement, remedy], { weight: names.length, keys: [...guesses.keys()] });
  }
  return seen;
}

const observationsOf = memo((table: PairTable): Observation[] => [
  ...ofTable(table),
  ...PAIR_CHECKS.flatMap((check) => ofPairs(table, check)),
]);

/** One finding of each code for each study file, however many groups and pairs show it. */
export function pairFindings(study: Study, all: readonly PairTable[]): Finding[] {
  return partitionGroups(study, ['study-file'], all).flatMap((tables) => {
    const pools = poolsOf(study, tables);
    const seen = tables.flatMap(observationsOf);
    // A pool is only asked for a conflict that its members are too short to show.
    if (!seen.some(({ code }) => code === CONFLICT.code))
      seen.push(...pools.flatMap((pool) => ofPairs(pool, CONFLICT)));
    return [...bucketsOf(seen, ({ code }) => code)].map(([code, like]) => {
      const finding = fold(like, all.length > 1);
      if (code !== CONFLICT.code || isConflictClear(tables) || isConflictClear(pools)) return finding;
      const groups = count(tables.filter(({ pairs }) => pairs.length > 0).length, tables[0].memberNoun);
      const message = `${finding.message.slice(0, -1)}, but among ${groups} chance alone could do this.`;
      return { ...finding, severity: 'info', message, nextStep: 'See whether another seed shows it too.' };
    });
  });
}

function fold(seen: Observation[], isNamed: boolean): Finding {
  seen.sort((a, b) => Number(b.isWarning ?? false) - Number(a.isWarning ?? false) || b.weight - a.weight);
  const [{ table, code, isWarning, keys, view, selection }] = seen;
  const [statement, nextStep] = seen[0].words();
  const others = seen.length > 1 ? ` (and ${count(seen.length - 1, `other ${table.memberNoun}`)})` : '';
  const pair = selection?.a && table.named(keys.slice(0, 2));
  const runs = seen.flatMap((each) => each.table.runs);
  const groups = seen.flatMap((each) => each.table.groups).map(({ name }) => name);
  return {
    code,
    severity: isWarning ? 'warning' : 'info',
    about: code === 'at-chance' ? `${table.name} on ${table.named(keys, 2)}` : pair,
    message: `${isNamed ? `${table.name}${others}: ` : ''}${statement}.`,
    nextStep,
    ...backedBy(runs, view, { groups, keys: seen.flatMap(({ keys }) => keys), selection }),
    provisional: table.provisional,
  };
}

/** One finding for all the pairs whose sign depends on the member of a pool. `groups` hold the members' runs. */
export function flipFindings(pool: PairTable, groups: readonly PairTable[]): Finding[] {
  const flips = pool.compared.filter(({ flip }) => flip);
  if (flips.length === 0) return [];
  const lead = flips.find(({ a, b }) => pool.isSure(a, b)) ?? flips[0];
  const members = pool.members.filter((member) => flips.some(({ flip }) => flip?.has(member)));
  const runs = new Set(members.flatMap((member) => member.runs));
  const finding: Finding = {
    code: 'sign-flips-across-models',
    severity: pool.isSure(lead.a, lead.b) ? 'warning' : 'info',
    message: `${flipClause(pool, lead)}${flips.length > 1 ? `, and ${count(flips.length - 1, 'more pair flips', 'more pairs flip')} too` : ''}.`,
    nextStep: "Don't carry what one model shows about these sets over to another: score every model on both.",
    ...backedBy([...runs], 'compare', {
      groups: groups.filter((group) => group.runs.some((run) => runs.has(run))).map(({ name }) => name),
      keys: keysIn(flips),
      selection: { a: lead.a, b: lead.b },
    }),
  };
  return [finding];
}
