import type { VNode } from 'preact';
import type { GroupSelection, RuleResult } from '../../../src/analyses/selection/result';
import { significant, scoreText } from '../../../src/text/numbers';
import { count, listOf } from '../../../src/text/phrases';
import { Heatmap } from '../../charts/Heatmap';
import type { HeatmapCell } from '../../charts/heatmapDrawing';
import { DataTable, type Column } from '../../components/DataTable';
import { Chip, Headline, Notes, Section } from '../../components/text';

/** The colour is full at the largest regret, but not below this many points, so that trifles stay pale. */
const LEAST_FULL_COLOUR = 2;

function stepsOf({ picks }: RuleResult): string {
  const steps = picks.map(({ step }) => significant(step, 12));
  return new Set(steps).size === 1 ? steps[0] : listOf(steps);
}

function RegretMap({ sets, rules, stepName }: GroupSelection): VNode {
  const sizeOf = ({ cells }: RuleResult, column: number): number =>
    (cells[column].regret ?? 0) * (sets[column].toPoints ?? 1);
  const inPoints = sets.every(({ toPoints }) => toPoints !== null);
  const largest = Math.max(
    inPoints ? LEAST_FULL_COLOUR : Number.MIN_VALUE,
    ...rules.flatMap((rule) => sets.map((_set, column) => sizeOf(rule, column))),
  );
  const cell = (row: number, column: number): HeatmapCell => {
    const [rule, { label, toPoints }] = [rules[row], sets[column]];
    const { mean, se, regret, regretSe } = rule.cells[column];
    return {
      value: regret === null ? null : -sizeOf(rule, column) / largest,
      text: scoreText(regret, toPoints),
      hint: [
        `${rule.label}: ${stepName} ${stepsOf(rule)}`,
        `Score on ${label}: ${scoreText(mean, toPoints, se)}`,
        `Regret: ${scoreText(regret, toPoints, regretSe)}`,
      ],
    };
  };
  return (
    <Heatmap
      title={inPoints ? 'Regret in points' : 'Regret'}
      hint="How far each rule's checkpoint falls short of the best checkpoint for each set. The stronger the colour, the more is lost."
      scale={{ low: 'most lost', high: 'nothing', oneSided: 'negative' }}
      rows={rules.map(({ label }) => label)}
      columns={sets.map(({ label }) => label)}
      cell={cell}
    />
  );
}

export function GroupRules(group: GroupSelection): VNode {
  const { summary, provisional, notes, sets, rules, stepName, seeds, checkpoints } = group;
  const scores = sets.map(({ label, role, toPoints }, column): Column<RuleResult> => {
    const name = role === 'in-domain' ? `${label} (in-domain)` : label;
    return {
      title: name,
      hint: `The score on ${label} at the picked checkpoint${seeds > 1 ? ': the mean over seeds, and its standard error' : ''}.`,
      numeric: true,
      sortBy: ({ cells }) => cells[column].mean,
      cell: ({ cells }) => (
        <span class="unbroken">{scoreText(cells[column].mean, toPoints, cells[column].se)}</span>
      ),
    };
  });
  return (
    <>
      <Headline provisional={provisional}>{summary}</Headline>
      <p class="muted">
        {count(seeds, 'run')}, with {[...new Set(checkpoints)].join(' to ')} checkpoints to choose from.
      </p>
      <div class="figures one">
        <RegretMap {...group} />
      </div>
      <Section title="What each rule keeps">
        <DataTable
          label="Scores at the picked checkpoints"
          rows={rules}
          columns={[
            {
              title: 'Rule',
              cell: ({ label, usesOod }) => (
                <span class="unbroken">
                  {label}{' '}
                  {usesOod && (
                    <Chip hint="It looks at OOD scores, so those are no longer held out.">sees OOD</Chip>
                  )}
                </span>
              ),
            },
            {
              title: `Picked ${stepName}`,
              cell: (rule) => (
                <span title={rule.picks.map(({ run, step }) => `${run}: ${step}`).join('\n')}>
                  {stepsOf(rule)}
                </span>
              ),
            },
            ...scores,
          ]}
        />
      </Section>
      <Notes notes={notes} />
    </>
  );
}
