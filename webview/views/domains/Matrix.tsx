import type { VNode } from 'preact';
import type { DomainsPage } from '../../../src/analyses/domains/queries';
import type { Cell, MatrixRow } from '../../../src/analyses/domains/result';
import { fixed } from '../../../src/text/numbers';
import { count } from '../../../src/text/phrases';
import { Heatmap } from '../../charts/Heatmap';
import { IntervalChart, type Estimate } from '../../charts/IntervalChart';

const MOST_DRAWN = 30;

export const DROP_HINT =
  "The model's in-domain score less its score on this set, with a 95% interval over seeds.";

export function dropTitle({ experiment: { unit, metric } }: DomainsPage): string {
  return unit === 'points' ? 'Drop, in points' : `Drop in ${metric}`;
}

export function scoreTitle({ experiment: { unit, metric } }: DomainsPage): string {
  return unit === 'points' ? `${metric}, %` : metric;
}

export function withInterval({ mean, ci }: Cell['score'], digits: number): string {
  return `${fixed(mean, digits)}${ci ? ` (${ci.map((end) => fixed(end, digits)).join(' to ')})` : ''}`;
}

function hoverOf(row: MatrixRow, cell: Cell, digits: number): string[] {
  const { testedOn, score, drop, inDomain, reason, atChance } = cell;
  return [
    `${row.trainedOn === null ? 'Zero-shot' : `Trained on ${row.trainedOn}`}, tested on ${testedOn}`,
    `Score ${withInterval(score, digits)}, ${count(score.seeds, 'seed')}`,
    inDomain ? 'In-domain' : drop ? `Drop ${withInterval(drop, digits)}` : (reason ?? ''),
    ...(atChance ? ["It can't be told from guessing."] : []),
  ];
}

export function Matrix(page: DomainsPage): VNode {
  const { experiment, model } = page;
  const { rows } = model;
  const columns = experiment.sets.filter((set) =>
    rows.some(({ cells }) => cells.some(({ testedOn }) => testedOn === set)),
  );
  const largest = Math.max(
    ...rows.flatMap(({ cells }) => cells.map(({ drop }) => Math.abs(drop?.mean ?? 0))),
  );
  return (
    <Heatmap
      title={`Trained on (rows), tested on (columns): ${scoreTitle(page)}`}
      hint="Each cell is a score, averaged over seeds. Its colour is the drop from the in-domain score of its row."
      scale={{ low: 'Worse than in-domain', high: 'better', uncertain: 'Like guessing' }}
      rows={rows.map(({ trainedOn }) => trainedOn ?? 'zero-shot')}
      columns={columns}
      cell={(row, column) => {
        const cell = rows[row].cells.find(({ testedOn }) => testedOn === columns[column]);
        if (!cell) return null;
        return {
          value: cell.drop ? -cell.drop.mean / (largest || 1) : null,
          text: fixed(cell.score.mean, experiment.digits),
          uncertain: cell.atChance,
          hint: hoverOf(rows[row], cell, experiment.digits),
        };
      }}
    />
  );
}

/** The chart's zero line is the in-domain score, so a loss points left, in the matrix's colour. */
function changeOf(label: string, { mean, ci, seeds }: Cell['score'], note = ''): Estimate {
  return {
    label,
    value: -mean,
    ci: ci && [-ci[1], -ci[0]],
    note: `${count(seeds, 'seed')}${note}`,
    uncertain: !ci || (ci[0] <= 0 && ci[1] >= 0),
  };
}

function Changes(props: {
  page: DomainsPage;
  title: string;
  hint: string;
  estimates: Estimate[];
}): VNode | null {
  const { unit, metric, digits } = props.page.experiment;
  const worstFirst = [...props.estimates].sort((a, b) => (a.value ?? 0) - (b.value ?? 0));
  if (worstFirst.length === 0) return null;
  return (
    <IntervalChart
      title={worstFirst.length > MOST_DRAWN ? `${props.title}: the ${MOST_DRAWN} worst` : props.title}
      hint={`${props.hint} Bars are 95% intervals over seeds. A hollow point has none, or one that reaches zero.`}
      quantity={`Against in-domain, in ${unit === 'points' ? unit : metric} (left is worse)`}
      digits={digits}
      estimates={worstFirst.slice(0, MOST_DRAWN)}
    />
  );
}

function labelOf({ experiment }: DomainsPage, { trainedOn }: MatrixRow, target: string): string {
  return experiment.crossDomain ? `${trainedOn} → ${target}` : target;
}

export function Drops(page: DomainsPage): VNode {
  const estimates = page.model.rows.flatMap((row) =>
    row.cells.flatMap(({ testedOn, drop, inDomain }) =>
      drop && !inDomain ? changeOf(labelOf(page, row, testedOn), drop) : [],
    ),
  );
  const hint = "Each score against the same model's in-domain score.";
  return <Changes page={page} title="What each shift costs" hint={hint} estimates={estimates} />;
}

export function Kinds(page: DomainsPage): VNode {
  const { digits } = page.experiment;
  const estimates = page.model.rows.flatMap((row) =>
    row.kinds.map(({ kind, sets, drop, worst }) =>
      changeOf(
        `${labelOf(page, row, kind ?? 'no kind')} (${sets.length})`,
        drop,
        `; worst on ${worst.set}, a drop of ${fixed(worst.drop, digits)}`,
      ),
    ),
  );
  const hint = 'The mean over the sets of each kind; their number is in brackets.';
  return <Changes page={page} title="By kind of shift" hint={hint} estimates={estimates} />;
}
