import type { VNode } from 'preact';
import type { MeasureInfo, MeasureScore, TargetResult } from '../../../src/analyses/measures/result';
import { fixed, interval, signed } from '../../../src/text/numbers';
import { Link, Spinner } from '../../components/controls';
import { DataTable, type Column } from '../../components/DataTable';
import { Chip, Notes } from '../../components/text';
import { send } from '../../state/host';
import { useAnswer } from '../../state/queries';
import { FAMILY_NAMES, measureHint, STABILITY_HINTS, TAU_HINT, type SweepChoice } from './labels';

interface Row {
  info: MeasureInfo;
  score: MeasureScore;
  /** The costlier scores, once they have arrived. */
  late?: MeasureScore;
  inDomainRank: number | null;
  verdicts: { shift: string; stability: MeasureScore['stability'] }[];
}

/** `read` gives the number, and the reason to show on hover when there is none. */
function numberColumn(
  title: string,
  hint: string,
  format: (value: number | null | undefined) => string,
  read: (row: Row) => [value: number | null | undefined, detail?: string],
): Column<Row> {
  const cell = (row: Row): VNode => {
    const [value, detail] = read(row);
    return <span title={detail}>{value === undefined ? '…' : format(value)}</span>;
  };
  return { title, hint, numeric: true, cell, sortBy: (row) => read(row)[0] ?? null };
}

function signErrorOf({ late }: Row, field: 'mean' | 'max'): [number | null | undefined, string?] {
  const found = late?.signError;
  if (!found) return [undefined];
  if (found.mean === null) return [null, found.reason];
  const read = (late.tau ?? 0) < 0 ? found.negated : found;
  return [read[field], `Over ${found.environments} environments; the 90th percentile is ${fixed(read.p90)}.`];
}

const why = (
  value: number | null | undefined,
  score?: MeasureScore,
): [number | null | undefined, string?] => [value, value === null ? score?.reason : undefined];

const SCORE_COLUMNS: readonly Column<Row>[] = [
  numberColumn(
    'CMI',
    'The share of the order that the measure explains once any two hyperparameters are known, from 0 to 1.',
    fixed,
    ({ late }) => why(late?.cmi, late),
  ),
  numberColumn(
    'Sign error',
    'How often it misorders two models that differ in one hyperparameter, read in the direction of its τ. 0.5 is a coin toss.',
    fixed,
    (row) => signErrorOf(row, 'mean'),
  ),
  numberColumn('Worst', 'The sign error between the two configurations where it is largest.', fixed, (row) =>
    signErrorOf(row, 'max'),
  ),
];

const SHIFT_COLUMNS: readonly Column<Row>[] = [
  numberColumn(
    'τ controlled',
    'τ once in-domain performance is regressed out of both.',
    signed,
    ({ late }) =>
      late?.ciControlled
        ? [late.tauControlled, `95% interval: ${interval(late.ciControlled)}`]
        : why(late?.tauControlled, late),
  ),
  {
    title: 'Moved',
    hint: 'Places gained or lost beside its in-domain rank.',
    numeric: true,
    sortBy: ({ score, inDomainRank }) => (inDomainRank && score.rank ? inDomainRank - score.rank : null),
    cell: ({ score: { rank }, inDomainRank: before }) => (
      <span title={before ? `Rank ${before} in domain` : undefined}>
        {before && rank
          ? `${before > rank ? '↑ ' : before < rank ? '↓ ' : ''}${Math.abs(before - rank)}`
          : fixed(null)}
      </span>
    ),
  },
  {
    title: 'Under shift',
    sortBy: ({ score }) => score.stability ?? null,
    cell: ({ score: { stability } }) =>
      stability && (
        <Chip
          tone={stability === 'holds' ? 'positive' : stability === 'reverses' ? 'negative' : undefined}
          hint={STABILITY_HINTS[stability]}
        >
          {stability}
        </Chip>
      ),
  },
];

const where = ({ verdicts }: Row, wanted: MeasureScore['stability']): string[] =>
  verdicts.filter(({ stability }) => stability === wanted).map(({ shift }) => shift);

const ALL_SHIFTS: Column<Row> = {
  title: 'Under shift',
  hint: 'On how many shifts it clearly keeps, or reverses, its in-domain order.',
  sortBy: (row) => where(row, 'holds').length - row.verdicts.length * where(row, 'reverses').length,
  cell: (row) => {
    const [holds, reverses] = [where(row, 'holds'), where(row, 'reverses')];
    if (row.verdicts.every(({ stability }) => !stability))
      return <span title="It has no clear in-domain order.">–</span>;
    const [word, shifts] = reverses.length > 0 ? ['reverses', reverses] : ['holds', holds];
    const tone =
      reverses.length > 0 ? 'negative' : holds.length === row.verdicts.length ? 'positive' : undefined;
    return (
      <Chip tone={tone} hint={shifts.join(', ')}>
        {word} on {shifts.length} of {row.verdicts.length}
      </Chip>
    );
  },
};

export function RankingTable(props: {
  choice: SweepChoice;
  measures: readonly MeasureInfo[];
  target: TargetResult;
  /** The in-domain target, when `target` is a shift. */
  reference?: TargetResult;
  shifts: readonly TargetResult[];
  selected: string;
  onSelect: (key: string) => void;
}): VNode {
  const { choice, measures, target, reference, shifts } = props;
  const { answer, outdated } = useAnswer('measureScores', { ...choice, target: target.name });
  const costly = !outdated && answer?.state === 'ready' && 'measures' in answer.result ? answer.result : null;
  const all = measures.map((info, at): Row => {
    const late = costly?.measures.find(({ key }) => key === info.key);
    const verdicts = shifts.map(({ label, measures }) => ({
      shift: label,
      stability: measures[at].stability,
    }));
    return {
      info,
      score: target.measures[at],
      late,
      verdicts,
      inDomainRank: reference?.measures[at].rank ?? null,
    };
  });
  const rows = all
    .filter(({ score }) => score.rank)
    .sort((a, b) => Number(a.score.rank) - Number(b.score.rank));
  const unranked = all
    .filter(({ score }) => !score.rank)
    .map(({ info, score }) => `${info.label} is not ranked. ${score.reason}`);
  const signError = rows[0]?.late?.signError;
  const noSignError = signError?.mean === null && rows.every(({ late }) => late?.signError?.mean === null);
  const columns: Column<Row>[] = [
    numberColumn('Rank', 'By the size of τ, whatever its sign.', String, ({ score }) => [score.rank]),
    {
      title: 'Measure',
      sortBy: ({ info }) => info.label,
      cell: ({ info }) => (
        <Link hint={measureHint(info)} onClick={() => props.onSelect(info.key)}>
          {info.label}
        </Link>
      ),
    },
    { title: 'Family', sortBy: ({ info }) => info.family, cell: ({ info }) => FAMILY_NAMES[info.family] },
    numberColumn('τ', TAU_HINT, signed, ({ score }) => [score.tau]),
    {
      title: '95% interval',
      hint: 'Seeds of one configuration count together.',
      numeric: true,
      cell: ({ score }) => interval(score.ci),
    },
    rows.some(({ score }) => score.tauAdjusted !== undefined)
      ? numberColumn('τ adjusted', 'τ with the hyperparameters regressed out.', signed, ({ score }) =>
          why(score.tauAdjusted, score),
        )
      : numberColumn(
          'Ψ',
          'The mean τ when one hyperparameter changes and the rest stay.',
          signed,
          ({ score }) => why(score.psi, score),
        ),
    ...SCORE_COLUMNS,
    ...(reference ? SHIFT_COLUMNS : shifts.length > 0 ? [ALL_SHIFTS] : []),
  ];
  return (
    <>
      {(outdated || !answer) && <Spinner label="Working out CMI and sign error…" />}
      {!outdated && answer && answer.state !== 'ready' && (
        <p class="notice" role="alert">
          {answer.state === 'failed'
            ? `CMI and sign error failed: ${answer.message} `
            : 'CMI and sign error were cancelled. '}
          <Link onClick={() => send({ kind: 'command', command: 'refresh' })}>Try again</Link>
        </p>
      )}
      <DataTable
        label="Measures, ranked"
        rows={rows}
        columns={columns}
        pageSize={15}
        isSelected={({ info }) => info.key === props.selected}
      />
      <Notes notes={[...unranked, ...(noSignError ? [signError.reason] : []), ...(costly?.notes ?? [])]} />
    </>
  );
}
