import type { VNode } from 'preact';
import type { GroupResult, PairResult } from '../../../src/analyses/agreement/result';
import { fixed, interval, signed } from '../../../src/text/numbers';
import { isUncertain } from '../../../src/text/pairs';
import { Heatmap } from '../../charts/Heatmap';
import type { HeatmapCell } from '../../charts/heatmapDrawing';
import { PARTIAL_HINT, PARTIAL_SCALE } from './verdicts';

const RAW = {
  title: 'Raw correlation',
  hint: 'How the scores move together. It is high whenever both sets simply improve with training.',
  scale: { low: '−1', high: '+1' },
};
const PARTIAL = {
  title: 'With in-domain performance controlled for',
  hint: PARTIAL_HINT,
  scale: PARTIAL_SCALE,
};

export function PairHeatmap(props: {
  group: GroupResult;
  kind: 'raw' | 'partial';
  selected?: { a: string; b: string };
  onSelect: (pair: { a: string; b: string }) => void;
  compact?: boolean;
}): VNode {
  const { group, kind, selected } = props;
  const keys = group.sets.map(({ key }) => key);
  const labels = group.sets.map(({ label }) => label);
  const positions = new Map(keys.map((key, at) => [key, at]));
  const pairs = keys.map((): (PairResult | undefined)[] => []);
  for (const pair of group.pairs) {
    const [first, second] = [positions.get(pair.a) ?? 0, positions.get(pair.b) ?? 0];
    pairs[first][second] = pairs[second][first] = pair;
  }
  const cell = (row: number, column: number): HeatmapCell | null => {
    const pair = pairs[row][column];
    if (!pair) return null;
    const hint = [
      `${labels[row]} and ${labels[column]}`,
      `Raw ${signed(pair.raw)}`,
      `Partial ${signed(pair.partial)} (${interval(pair.ci)})`,
      `Verdict: ${pair.verdict}${pair.fragile ? ', fragile' : ''}`,
    ];
    const uncertain = kind === 'partial' && isUncertain(pair.verdict);
    return { value: pair[kind], text: fixed(pair[kind]), uncertain, hint };
  };
  return (
    <Heatmap
      {...(kind === 'raw' ? RAW : PARTIAL)}
      rows={labels}
      columns={labels}
      cell={cell}
      numbered={props.compact}
      selected={selected && [keys.indexOf(selected.a), keys.indexOf(selected.b)]}
      onSelect={(row, column) => props.onSelect({ a: keys[row], b: keys[column] })}
    />
  );
}
