import type { VNode } from 'preact';
import type { GroupResult, PairResult } from '../../../src/analyses/agreement/result';
import { fixed, interval, percent, probability, signed } from '../../../src/text/numbers';
import { listOf } from '../../../src/text/phrases';
import { Link } from '../../components/controls';
import { DataTable, type Column } from '../../components/DataTable';
import { Chip } from '../../components/text';
import { PARTIAL_HINT, VerdictChip } from './verdicts';

function numberColumn(
  title: string,
  field: 'raw' | 'partial' | 'n' | 'nEff' | 'p' | 'q',
  format: (value: number | null) => string,
  hint: string,
): Column<PairResult> {
  return { title, hint, numeric: true, cell: (pair) => format(pair[field]), sortBy: (pair) => pair[field] };
}

const whole = (value: number | null): string => fixed(value, 0);

const PAIR_COLUMNS: Column<PairResult>[] = [
  numberColumn('Raw', 'raw', signed, 'The correlation of the scores themselves.'),
  numberColumn('Partial', 'partial', signed, PARTIAL_HINT),
  {
    title: '95% interval',
    hint: 'Where the partial correlation plausibly lies.',
    numeric: true,
    cell: ({ ci }) => interval(ci),
  },
  numberColumn('n', 'n', whole, 'The checkpoints or models that have all three scores.'),
  numberColumn('Effective n', 'nEff', whole, 'How many independent points they are worth.'),
  numberColumn('p', 'p', probability, 'The chance of a result this strong if the sets were unrelated.'),
  numberColumn('q', 'q', probability, 'p, adjusted for the number of pairs. A verdict needs q under 0.05.'),
  {
    title: 'Verdict',
    sortBy: ({ verdict }) => verdict,
    cell: ({ verdict, fragile, reason }) => (
      <>
        <VerdictChip verdict={verdict} /> {fragile && <Chip hint={fragile}>fragile</Chip>}
        {reason && <div class="muted reason">{reason}</div>}
      </>
    ),
  },
];

export function PairTable(props: {
  pairs: readonly PairResult[];
  labelOf: (key: string) => string;
  selected: PairResult | undefined;
  onSelect: (pair: PairResult) => void;
}): VNode {
  const name = ({ a, b }: PairResult): string => `${props.labelOf(a)} and ${props.labelOf(b)}`;
  const names: Column<PairResult> = {
    title: 'Pair',
    sortBy: name,
    cell: (pair) => <Link onClick={() => props.onSelect(pair)}>{name(pair)}</Link>,
  };
  return (
    <DataTable
      label="Pairs of OOD sets"
      rows={props.pairs}
      columns={[names, ...PAIR_COLUMNS]}
      isSelected={(pair) => pair === props.selected}
      pageSize={15}
    />
  );
}

export function Cover({
  group,
  labelOf,
}: {
  group: GroupResult;
  labelOf: (key: string) => string;
}): VNode | null {
  const { cover, sets } = group;
  if (cover.length === 0) return null;
  if (cover.length === sets.length)
    return <p>No set is shown to stand in for another, so report them all.</p>;
  const covered = sets.filter(({ key }) => !cover.includes(key)).map(({ label }) => label);
  const needed =
    covered.length < cover.length ? `all but ${listOf(covered, 12)}` : listOf(cover.map(labelOf), 12);
  return <p>To cover every set, report {needed}.</p>;
}

export function StandInTable({ group }: { group: GroupResult }): VNode {
  return (
    <DataTable
      label="Whether each set can stand in for the others"
      rows={group.sets}
      pageSize={15}
      columns={[
        { title: 'Set', cell: ({ label }) => label, sortBy: ({ label }) => label },
        {
          title: 'Explained',
          hint: 'The share of its variance that the in-domain score accounts for.',
          numeric: true,
          cell: ({ explained }) => percent(explained, 1),
          sortBy: ({ explained }) => explained,
        },
        { title: 'Stands in', cell: ({ standsIn }) => standsIn, sortBy: ({ standsIn }) => standsIn },
        { title: 'Why', cell: ({ standsInReason }) => standsInReason },
      ]}
    />
  );
}
