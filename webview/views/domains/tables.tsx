import type { VNode } from 'preact';
import type { DomainsPage } from '../../../src/analyses/domains/queries';
import type { Baselines, Cell } from '../../../src/analyses/domains/result';
import { fixed, interval, percent, probability } from '../../../src/text/numbers';
import { DataTable, type Column } from '../../components/DataTable';
import { Chip, Section } from '../../components/text';
import { DROP_HINT, dropTitle, scoreTitle, withInterval } from './Matrix';

type Line = Cell & { trainedOn: string };

const BASELINES: readonly [keyof Baselines, string, string][] = [
  ['chance', 'Chance', 'The score of a random guess.'],
  ['majority', 'Majority', 'The score of always naming the commonest class.'],
  ['zeroShot', 'Zero-shot', 'The same model before it was trained on any of these domains.'],
  [
    'partialInput',
    'Partial input',
    'The same model, trained on part of each input, such as the hypothesis alone.',
  ],
];

function Reading({ inDomain, atChance, belowZeroShot, partialShare, reason }: Cell): VNode {
  return (
    <>
      {inDomain ? <Chip>in-domain</Chip> : reason} {atChance && <Chip tone="negative">like guessing</Chip>}{' '}
      {belowZeroShot && (
        <Chip tone="negative" hint="Training made the model worse on this set, by more than seeds differ.">
          worse than zero-shot
        </Chip>
      )}{' '}
      {partialShare?.most && (
        <Chip tone="negative" hint="The partial-input baseline's share of the gain over guessing.">
          partial input: {partialShare.share >= 1 ? 'all' : percent(partialShare.share)} of the gain
        </Chip>
      )}
    </>
  );
}

export function Scores(page: DomainsPage): VNode {
  const { digits, crossDomain } = page.experiment;
  const lines = page.model.rows.flatMap(({ trainedOn, cells }) =>
    trainedOn === null ? [] : cells.map((cell): Line => ({ ...cell, trainedOn })),
  );
  /** A column of numbers, if any line has one. */
  const numbers = (title: string, hint: string, valueOf: (line: Line) => number | null): Column<Line>[] =>
    lines.some((line) => valueOf(line) !== null)
      ? [{ title, hint, numeric: true, sortBy: valueOf, cell: (line) => fixed(valueOf(line), digits) }]
      : [];
  const intervals: Column<Line> = {
    title: '95% interval',
    hint: 'Of the drop, over seeds.',
    numeric: true,
    cell: ({ drop }) => interval(drop?.ci, digits),
  };
  const domain: Column<Line> = {
    title: 'Trained on',
    cell: (line) => line.trainedOn,
    sortBy: (line) => line.trainedOn,
  };
  const columns: Column<Line>[] = [
    ...(crossDomain ? [domain] : []),
    {
      title: 'Tested on',
      cell: (line) => <span title={line.key}>{line.testedOn}</span>,
      sortBy: (line) => line.testedOn,
    },
    {
      title: 'Score',
      hint: `The last checkpoint's ${scoreTitle(page)}, averaged over seeds.`,
      numeric: true,
      sortBy: ({ score }) => score.mean,
      cell: ({ score }) => (
        <span title={score.ci ? `95% interval over seeds: ${withInterval(score, digits)}` : undefined}>
          {fixed(score.mean, digits)}
        </span>
      ),
    },
    ...numbers('Drop', DROP_HINT, ({ drop, inDomain }) => (drop && !inDomain ? drop.mean : null)),
    ...(lines.some(({ drop }) => drop?.ci) ? [intervals] : []),
    ...numbers(
      'Shortfall',
      'How far it is behind the same model trained on this domain. Unlike the drop, it is not swayed by one set being harder.',
      ({ shortfall }) => shortfall?.difference ?? null,
    ),
    ...BASELINES.flatMap(([field, title, hint]) => numbers(title, hint, ({ baselines }) => baselines[field])),
    { title: 'Seeds', hint: 'The runs that are averaged.', numeric: true, cell: ({ score }) => score.seeds },
    { title: 'Reading', cell: (line) => <Reading {...line} /> },
  ];
  return (
    <Section title="Scores beside their baselines">
      <DataTable label="Scores and baselines" rows={lines} columns={columns} />
      {lines.every(({ baselines }) => baselines.chance === null) && (
        <p class="muted">
          For the chance level of an accuracy, give each set's <code>classes</code> under <code>sets</code> in
          ood-lens.yaml.
        </p>
      )}
    </Section>
  );
}

/** One pair is told in full by the model's summary. */
export function Asymmetries(page: DomainsPage): VNode | null {
  const { digits } = page.experiment;
  if (page.model.asymmetries.length < 2) return null;
  return (
    <Section title="Does the direction matter?">
      <DataTable
        label="Asymmetries"
        rows={page.model.asymmetries}
        columns={[
          { title: 'Costlier direction', cell: ({ from, to }) => `${from} → ${to}` },
          { title: dropTitle(page), hint: DROP_HINT, numeric: true, cell: ({ drop }) => fixed(drop, digits) },
          {
            title: 'The other way',
            hint: 'The drop with the two domains swapped.',
            numeric: true,
            cell: ({ dropBack }) => fixed(dropBack, digits),
          },
          {
            title: '95% interval',
            hint: "Of the difference between the two drops, by Welch's test over seeds.",
            numeric: true,
            cell: ({ ci }) => interval(ci, digits),
          },
          {
            title: 'p',
            hint: 'Not adjusted for the number of pairs.',
            numeric: true,
            cell: ({ p }) => probability(p),
          },
          {
            title: 'Reading',
            cell: ({ clear, ci }) => (clear ? 'Asymmetric' : ci ? 'Not settled' : 'Needs seeds'),
          },
        ]}
      />
    </Section>
  );
}
