// What more seeds, checkpoints or test examples would settle.
import type { Block } from '../../page/blocks';
import { controlRow, details, remarks, table as tableOf, type TableColumn } from '../../page/build';
import type { Control } from '../../page/controls';
import { DEFAULT_BAR, SEED_SPREAD } from '../../stats/carryOver';
import {
  checkpointsToSettle,
  costOf,
  designsToSettle,
  examplesToSettle,
  forecast,
  RUN_COST,
  seedsToSettle,
  typicalPilot,
  USUAL_DESIGN,
  type Design,
  type Forecast,
  type Pilot,
} from '../../stats/forecast';
import { MIN_POINTS } from '../../stats/partial/fit';
import { mean } from '../../stats/vectors';
import { fixed, percent } from '../../text/numbers';
import { count, qualified, sentences } from '../../text/phrases';
import type { Analysis } from '../analysis';
import { samplingVariance } from '../shared/pairs/fit';
import { carrySample, type Pair, type PairTable } from '../shared/pairs/pairTable';
import { allTables, chosenTable, poolsOf, runsControl, type TableChoice } from '../shared/pairs/tables';
import { percentRange } from '../shared/pairs/wording';
import { runNoun } from '../shared/runNoun';
import { coverAdvice, informativePairs } from './summary';

type Params = Design & TableChoice & { bar: number };

/** Each would settle a pair alone, and is null where no amount would. docs/cli.md has their units. */
export type Needs = Record<'seeds' | 'checkpoints' | 'examples', number | null> & { advice: string };

/** "2 more seeds", "80 checkpoints a run" or "40 more models". */
function moreThan({ pilot, isPool, runs }: PairTable, { seeds, checkpoints }: Design): string {
  if (!pilot.serial) return count(checkpoints - pilot.checkpoints, `more ${runNoun(runs)}`);
  const more = [
    seeds > pilot.seeds && count(seeds - pilot.seeds, isPool ? 'more run' : 'more seed'),
    checkpoints > pilot.checkpoints && `${count(checkpoints, 'checkpoint')} a run`,
  ];
  return more.filter(Boolean).join(' and ');
}

/** Undefined for a pair that has an answer. */
export function needsOf(table: PairTable, { a, b, carryOver, evidence }: Pair): Needs | undefined {
  const { pilot } = table;
  if (carryOver.answer !== 'unknown') return undefined;
  if (carryOver.ci[0] >= pilot.bar || carryOver.ci[1] < pilot.bar) {
    const advice = "It depends on the model, so more runs won't settle it.";
    return { seeds: null, checkpoints: null, examples: null, advice };
  }
  const seeds = seedsToSettle([evidence.carry], pilot);
  const checkpoints = checkpointsToSettle([evidence.carry], pilot);
  const shares = [a, b].map((key) => samplingShare(table, key));
  const examples = examplesToSettle(evidence.carry, pilot, shares);
  const ways = [
    seeds && moreThan(table, { ...pilot, seeds }),
    checkpoints && moreThan(table, { ...pilot, checkpoints }),
  ];
  const more = pilot.serial ? `So near ${percent(pilot.bar)}, more runs` : 'More models like these';
  const advice = ways.some(Boolean)
    ? `About ${ways.filter(Boolean).join(' or ')} should settle it.`
    : `${more} are unlikely to settle it${examples ? `; at best, ${examples} times the test examples might` : ''}.`;
  return { seeds, checkpoints, examples, advice };
}

/** Checkpoints share one test set, so this is a bound: much of its sampling error is the same for them all. */
function samplingShare({ fits }: PairTable, key: string): number {
  const shares = fits.flatMap(({ scores, sets }) => {
    const [column, scatter] = [scores.sets.get(key), sets.get(key)?.scatter];
    const variance = column && samplingVariance(scores, column);
    return variance && scatter ? Math.min(1, variance / scatter ** 2) : [];
  });
  return mean(shares) || 0;
}

interface Plan {
  name: string;
  /** For the design that was asked about, or else for the cheapest option. */
  forecast: Forecast;
  advice: string;
  /** Null when there are no runs to go by. */
  now: Forecast | null;
  /** Ways to settle most of what is open, the cheapest first. The extra cost is in evaluations of all the sets. */
  options: (Forecast & { cost: number })[];
  provisional: boolean;
}

const MOST_CHECKED_FOR_EXAMPLES = 200;

export function planFor(table: PairTable | undefined, asked: Partial<Params>): Plan {
  if (!table?.pairs.length) return assumedPlan(table?.name, asked, table?.pilot.bar ?? asked.bar);
  const { name, pilot, pairs, open, provisional } = table;
  const all = carrySample(table, 'all');
  const answered = 1 - open.length / pairs.length;
  const now: Forecast = { ...forecast(all, pilot, pilot), answered, answeredRange: [answered, answered] };
  const options = designsToSettle(carrySample(table, 'open'), pilot).map((design) => ({
    ...forecast(all, pilot, design),
    cost: costOf(design, pilot) - costOf(pilot, pilot),
  }));
  const isAsked = asked.seeds !== undefined || asked.checkpoints !== undefined;
  const seeds = (pilot.serial && asked.seeds) || pilot.seeds;
  const design = { seeds, checkpoints: asked.checkpoints ?? pilot.checkpoints };
  const wanted = isAsked ? forecast(all, pilot, design) : (options[0] ?? now);
  const advice = sentences(isAsked && forecastText(wanted, pilot), statusOf(table, options[0]));
  return { name, forecast: wanted, now, options, provisional, advice };
}

function assumedPlan(name: string | undefined, asked: Partial<Design>, bar = DEFAULT_BAR): Plan {
  const { pilot, pairs } = typicalPilot(bar);
  const { seeds, checkpoints } = USUAL_DESIGN;
  const options = [1, seeds]
    .flatMap((amount) => [1, 4].map((factor) => ({ seeds: amount, checkpoints: factor * checkpoints })))
    .map((design) => ({ ...forecast(pairs, pilot, design), cost: costOf(design, pilot) }));
  const design = { seeds: asked.seeds ?? seeds, checkpoints: asked.checkpoints ?? checkpoints };
  const wanted = forecast(pairs, pilot, design);
  const lack = name === undefined ? 'With no runs to go by' : 'As no pair can be tested on these runs yet';
  const advice = `${lack}, this assumes typical runs: ${forecastText(wanted, pilot)}`;
  return { name: name ?? 'assumed', forecast: wanted, now: null, options, provisional: false, advice };
}

function forecastText({ seeds, checkpoints, answered }: Forecast, { serial }: Pilot): string {
  const design = serial
    ? `${count(seeds, 'seed')} of ${count(checkpoints, 'checkpoint')}`
    : count(checkpoints, 'model');
  if (checkpoints < MIN_POINTS) return `${design} would answer nothing: an interval needs ${MIN_POINTS}.`;
  return `${design} would answer a pair of sets about ${percent(answered)} of the time.`;
}

function statusOf(table: PairTable, cheapest?: Design): string {
  const { pairs, open, pilot } = table;
  const [all, isOne] = [count(pairs.length, 'pair'), pairs.length === 1];
  if (open.length === 0) {
    const able = pairs.filter(({ carryOver }) => carryOver.answer === 'yes').length;
    const answer = isOne
      ? `${able ? 'either' : 'neither'} set can stand in for the other`
      : able === 0
        ? `in none of the ${all} can one set stand in for the other`
        : `one set can stand in for the other in ${able === pairs.length ? `all ${all}` : `${able} of the ${all}, and not in the rest`}`;
    return `Nothing more is needed to settle this: ${answer}.`;
  }
  const { a, b, carryOver, evidence } =
    informativePairs(table).find((pair) => open.includes(pair)) ?? open[0];
  const status = `${isOne ? 'The pair' : `${open.length} of ${all}`} ${open.length === 1 ? 'is' : 'are'} unknown: ${open.length > 1 ? 'for example, ' : ''}a lead on ${table.labelOf(a)} may hold on ${table.labelOf(b)} anywhere from ${percentRange(carryOver.ci)} of the time.`;
  if (cheapest)
    return `${status} The cheapest way to settle ${open.length === 1 ? 'it' : 'most of them'} is ${moreThan(table, cheapest)}.`;
  if (open.every(({ differs }) => differs))
    return `${status} That depends on the model, which more runs won't change: go by each model's own answer.`;
  if (!pilot.serial && evidence.carry.seedVariance > 2 * SEED_SPREAD ** 2)
    return `${status} These models are of too few families, so more like them won't settle that: add other architectures.`;
  const factors = open
    .slice(0, MOST_CHECKED_FOR_EXAMPLES)
    .flatMap((pair) => needsOf(table, pair)?.examples ?? []);
  return sentences(
    `${status} That is too near ${percent(pilot.bar)} for more ${pilot.serial ? 'runs' : 'models'} to help.`,
    factors.length > 0 &&
      `At best, ${Math.max(...factors)} times the test examples could settle ${count(factors.length, 'pair')}.`,
  );
}

function designsTable({ now, forecast: wanted, options }: Plan, serial: boolean, runs: string): Block {
  type Row = Forecast & { what: string; cost?: number };
  const isSame = (a: Design, b: Design): boolean => a.seeds === b.seeds && a.checkpoints === b.checkpoints;
  const [advised, what] = now ? [options[0], 'Cheapest'] : [USUAL_DESIGN, 'Usual'];
  const rows: Row[] = options.map((row) => ({ ...row, what: isSame(row, advised) ? what : 'Other' }));
  if (now) rows.unshift({ ...now, what: 'So far' });
  if (!rows.some((row) => isSame(row, wanted))) rows.push({ ...wanted, what: 'Asked' });
  const seeds: TableColumn<Row> = [runs, 'number', (row) => String(row.seeds)];
  const caption = `What each design should give, on average. The cost counts evaluation too, ${RUN_COST} checkpoints as one run.`;
  return tableOf<Row>(caption, rows, [
    ['Design', 'text', ({ what }) => what],
    ...(serial ? [seeds] : []),
    [serial ? 'Checkpoints' : 'Models', 'number', ({ checkpoints }) => String(checkpoints)],
    ['Pairs answered', 'number', ({ answered }) => percent(answered), 'With a yes or a no'],
    ['Carry-over known to', 'number', ({ width }) => `±${percent(width / 2)}`, 'The median over the pairs'],
    ['Extra cost (training runs)', 'number', ({ cost }) => fixed(cost && cost / RUN_COST, 1)],
  ]);
}

const UNTIL_SETTLED = 'Until a pair is answered, keep scoring both of its sets.';
const EACH_ALONE = 'One alone has less data, but need not cover how they differ: it may need more, or less.';
const FIRST_RUNS = `Aim for ${USUAL_DESIGN.seeds} seeds, each scored at ${USUAL_DESIGN.checkpoints} checkpoints.`;
const ASSUMPTIONS = [
  'Typical runs have nearly independent checkpoints, and carry-over chances around 60% (most from 40% to 80%).',
  'More checkpoints are spread over a run of the same length. If they were not saved, they cost a new run.',
  'A design settles a pair when it has two chances in three of giving a yes or a no.',
];

export const PLAN: Analysis<Params, PairTable | undefined> = {
  id: 'plan',
  tab: 'Correlations',
  title: 'Plan',
  question: 'What would settle whether one set can stand in for another?',
  command: {
    name: 'plan',
    description: 'see how many more seeds, checkpoints or test examples would settle the carry-over',
    flags: [
      { usage: '--seeds <n>', description: 'forecast for this many seeds in all', type: 'count' },
      {
        usage: '--checkpoints <n>',
        description: 'forecast for this many checkpoints a run, or models in a table',
        type: 'count',
      },
    ],
    settings: 'correlation',
    worksWithoutLogs: true,
  },
  compute: chosenTable,
  hasNews: (table) => Boolean(table?.open.length),
  present(table, { study, params, mostRows }) {
    const [plan, members] = [planFor(table, params), table?.members ?? []];
    const serial = !plan.now || table?.across === 'checkpoints';
    const field = (label: string, param: keyof Design): Control[] => {
      const [value, placeholder] = [params[param] ?? '', plan.forecast[param]].map(String);
      return [{ kind: 'text', label, param, value, placeholder }];
    };
    const checkpoints = field(serial ? 'Checkpoints a run' : 'Models, counting each seed', 'checkpoints');
    const byGroup: TableColumn<PairTable>[] = [
      ['Runs of', 'text', ({ name }) => name],
      ['Plan', 'text', (member) => planFor(member, params).advice],
    ];
    const choose = ({ name }: PairTable) => ({ of: name });
    const alone = tableOf(EACH_ALONE, members, byGroup, { most: mostRows, choose });
    const [runs, noun] = table?.isPool ? ['Runs in all', table.memberNoun] : ['Seeds'];
    const text = sentences(plan.advice, noun && `This pools ${members.length} ${noun}s.`);
    const bar = percent(table?.pilot.bar ?? params.bar ?? DEFAULT_BAR);
    const terms = `The carry-over chance is how often a lead on one set holds on another. A pair is answered once that is clearly above ${bar}, so that one set can stand in for the other, or clearly below. Whether they move together at all is another question.`;
    const nextStep =
      table && plan.now?.answered === 1 ? coverAdvice(table) : plan.now ? UNTIL_SETTLED : FIRST_RUNS;
    return [
      { kind: 'answer', text: qualified(text, plan.provisional), nextStep },
      { kind: 'paragraph', text: terms },
      ...controlRow(runsControl(study, table), serial ? field(runs, 'seeds') : [], checkpoints),
      ...(plan.forecast === plan.now ? [] : [designsTable(plan, serial, runs)]),
      ...details(`Each ${noun} alone`, noun ? [alone] : []),
      ...details('Assumptions', plan.options.length > 0 ? remarks(ASSUMPTIONS) : []),
    ];
  },
  json(_, { study, params, task }) {
    const tables = allTables(study, task);
    const plans = (some: readonly (PairTable | undefined)[]): Plan[] =>
      some.map((table) => planFor(table, params));
    return { groups: plans(tables.length > 0 ? tables : [undefined]), pooled: plans(poolsOf(study, tables)) };
  },
  method: () =>
    'Forecasts scale each pair’s sampling variance to the new design, and count a pair as settled when a yes or a no has a probability of two in three.',
};
