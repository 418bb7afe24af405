// Which sets are worth running.
import { bucketsOf } from '../../buckets';
import type { Block } from '../../page/blocks';
import { controlRow, remarks, table as tableOf, type TableColumn } from '../../page/build';
import { foremost } from '../../stats/vectors';
import { digitsFor, fixed, percent } from '../../text/numbers';
import { count, qualified, sentences } from '../../text/phrases';
import type { Analysis } from '../analysis';
import type { PairTable } from '../shared/pairs/pairTable';
import { chosenTable, runsControl, type TableChoice } from '../shared/pairs/tables';
import { obstacleBlocks } from './page';
import { layoutOf, signalOf, signalOn, whereGuessed, type Signal } from './sets';

interface SetWorth {
  key: string;
  label: string;
  worth: Signal['worth'] | 'repeats';
  /** The key that can stand in for it. */
  repeats: string | null;
  signal: Signal | null;
}

/** Another logged metric must have this many times the signal to noise to be named. */
const CLEARLY_BETTER = 1.5;

const keysIn = (sets: readonly SetWorth[]): string[] => sets.map(({ key }) => key);

/** Those that are worth running first, by their signal to noise. */
function worthOf(table: PairTable): SetWorth[] {
  const { order, standIns } = layoutOf(table);
  const signals = new Map(order.map((key) => [key, signalOf(table, key)]));
  const sets = [...signals].map(([key, signal]): SetWorth => {
    const other = standIns.get(key);
    // A set that can't rank anything is no reason to drop one that can.
    const repeats = other && (!signal || signals.get(other)?.worth === signal.worth) ? other : null;
    const worth = repeats && signal?.worth !== 'at-chance' ? 'repeats' : (signal?.worth ?? 'unknown');
    return { key, label: table.labelOf(key), worth, repeats, signal };
  });
  const rank = ({ worth, signal }: SetWorth): number =>
    (worth === 'informative' ? 1e6 : 0) + (signal?.ratio ?? 0);
  return sets.sort((a, b) => rank(b) - rank(a));
}

function bestMetric(table: PairTable, { key, signal }: SetWorth) {
  const others = table.runs[0].keys
    .filter((info) => info.set === table.sets.get(key)?.set && info.role === 'ood' && info.key !== key)
    .map((info) => ({ key: info.key, metric: info.metric, ratio: signalOn(table, key, info)?.ratio ?? 0 }))
    .filter(({ ratio }) => ratio >= Math.max(1, CLEARLY_BETTER * (signal?.ratio ?? Infinity)));
  return others.length > 0 ? foremost(others, ({ ratio }) => ratio) : null;
}

/** Why a set adds nothing, said of one and of several. */
const IDLE = new Map([
  ['chance', ['is at chance', 'are at chance']],
  ['majority class', ['does not beat the majority class', 'do not beat the majority class']],
  ['noisy', ['moves less than its noise', 'move less than their noise']],
]);

/** The sets that add nothing, and why. */
function idleSets(table: PairTable, sets = worthOf(table)): string | false {
  const said = (some: SetWorth[] = [], [one, several]: string[]): string[] =>
    some.length > 0
      ? [
          `${table.named(keysIn(some), 4)} ${some.length > 1 ? several : one}${some[0].signal?.guessing ? whereGuessed(table, keysIn(some)) : ''}`,
        ]
      : [];
  const kinds = bucketsOf(sets, ({ worth, signal }): string => signal?.guessing?.kind ?? worth);
  const repeated = [...bucketsOf(kinds.get('repeats') ?? [], ({ repeats }) => table.labelOf(repeats ?? ''))];
  const clauses = [
    ...[...IDLE].flatMap(([kind, verbs]) => said(kinds.get(kind), verbs)),
    ...repeated.slice(0, 3).flatMap(([other, some]) => said(some, [`repeats ${other}`, `repeat ${other}`])),
  ];
  return clauses.length > 0 && `${clauses.join('; ')}.`;
}

/** Worth running despite its signal to noise. */
const hasSharedJitter = ({ worth, signal }: SetWorth): boolean =>
  worth === 'informative' && (signal?.ratio ?? 0) < 1;

function answerOf(table: PairTable) {
  const sets = worthOf(table).map((set) => ({ ...set, bestMetric: bestMetric(table, set) }));
  const [useful, unknown] = ['informative', 'unknown'].map((kind) =>
    sets.filter(({ worth }) => worth === kind),
  );
  const named = (some: SetWorth[]): string => table.named(keysIn(some), 4);
  const shared = useful.filter(hasSharedJitter);
  const [share, which] =
    useful.length === sets.length ? ['All', ''] : [`${useful.length} of`, `: ${named(useful)}`];
  const better = [...bucketsOf(sets, (set) => set.bestMetric?.metric)].filter(([metric]) => metric);
  const summary = sentences(
    useful.length > 0 &&
      `${share} ${count(sets.length, 'set')} ${useful.length > 1 ? 'are' : 'is'} worth running${which}.`,
    shared.length > 0 &&
      `The scores on ${named(shared)} jump between checkpoints by more than they rise or fall overall. Other sets jump with them, so the jumps are real changes in the model.`,
    idleSets(table, sets),
    unknown.length > 0 &&
      `The noise of ${named(unknown)} can't be measured: that takes checkpoints, seeds or a set's size.`,
    ...better
      .slice(0, 2)
      .map(([metric, some]) => `The signal of ${named(some)} is clearer with ${metric} as the metric.`),
  );
  return { name: table.name, summary, provisional: table.provisional, sets };
}

const SIZES = [
  ['Signal', 'signal', 'How far the score truly moves'],
  ['Jitter', 'jitter', 'From one checkpoint to the next'],
  ['Seed spread', 'seedSpread', 'Between seeds'],
  ['Sampling', 'samplingError', "From the set's size"],
] as const;

function worthBlocks(table: PairTable, most: number): Block[] {
  const { sets, summary, provisional } = answerOf(table);
  if (table.pairs.length === 0 && !sets.some(({ signal }) => signal)) return obstacleBlocks(table);
  type Row = (typeof sets)[number];
  const why = (set: Row): string => {
    const { worth, signal, repeats } = set;
    if (signal?.guessing)
      return `no: not above ${signal.guessing.kind} (${percent(signal.guessing.level, 1)})`;
    if (worth === 'repeats') return `no: repeats ${table.labelOf(repeats ?? '')}`;
    if (worth === 'informative') return hasSharedJitter(set) ? 'yes: other sets share its jitter' : 'yes';
    return worth === 'noisy' ? 'no: too noisy' : "can't tell";
  };
  const columns: TableColumn<Row>[] = [
    ['Set', 'text', ({ label }) => label],
    ['Worth running', 'text', why],
    ['Signal / noise', 'number', ({ signal }) => fixed(signal?.ratio, 1), 'Over the largest noise'],
  ];
  const largest = Math.max(...sets.flatMap(({ signal }) => [signal?.signal ?? 0, signal?.jitter ?? 0]));
  const digits = digitsFor({ ci: [0, largest / 10] });
  for (const [title, field, hint] of SIZES)
    if (sets.some(({ signal }) => typeof signal?.[field] === 'number'))
      columns.push([title, 'number', ({ signal }) => fixed(signal?.[field], digits), hint]);
  const clearer = ({ bestMetric: best }: Row): string =>
    best ? `${best.metric}: signal / noise ${fixed(best.ratio, 1)}` : '';
  if (sets.some(clearer)) columns.push(['Clearer metric', 'text', clearer]);
  const caption = `How far each set's score moves for ${table.name}, beside its noise. Both are standard deviations, in percentage points where the score is a percentage.`;
  const pooled = `Figures are means over the ${table.memberNoun}s.`;
  const skips = idleSets(table, sets) && sets.some(({ worth }) => worth === 'informative');
  const nextStep = `Report every set that you have scored${skips ? '. To save time, score those marked "no" only at the end of a run' : ', and keep running them'}.`;
  return [
    { kind: 'answer', text: qualified(summary, provisional), nextStep },
    tableOf(caption, sets, columns, { most }),
    ...remarks([table.isPool && pooled]),
  ];
}

export const WORTH: Analysis<TableChoice, PairTable | undefined> = {
  id: 'worth',
  tab: 'Correlations',
  title: 'Sets worth running',
  question: 'Which sets are worth running?',
  command: {
    name: 'worth',
    description:
      'see which OOD sets are at chance, too noisy or repeat another, and which metric is clearest',
    settings: 'correlation',
  },
  compute: chosenTable,
  hasNews: (table) => Boolean(table && idleSets(table)),
  present: (table, { study, mostRows }) =>
    table ? [...controlRow(runsControl(study, table)), ...worthBlocks(table, mostRows)] : obstacleBlocks(),
  json: (table) => (table ? answerOf(table) : { name: null, summary: null, provisional: false, sets: [] }),
  estimates(table) {
    const common = { analysis: 'worth', group: table?.name, statistic: 'signal_to_noise' };
    return (table ? worthOf(table) : []).map(({ key: set, worth: verdict, signal, repeats }) => {
      return { ...common, set, otherSet: repeats ?? undefined, estimate: signal?.ratio, verdict };
    });
  },
  method: () =>
    'A set’s signal is the standard deviation of its scores, less their jitter. It is too noisy when that is under the largest of its jitter, its spread between seeds and its sampling error, unless another set clearly shares that jitter. It repeats a set that can stand in for it.',
};
