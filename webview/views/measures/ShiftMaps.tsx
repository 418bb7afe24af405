import type { ComponentChildren, VNode } from 'preact';
import type { MeasureInfo, TargetResult } from '../../../src/analyses/measures/result';
import { fixed } from '../../../src/text/numbers';
import { Heatmap } from '../../charts/Heatmap';
import { FAMILY_NAMES, isUncertain, scoreText, TAU_HINT } from './labels';

const SCALE = { low: 'τ = −1', high: '+1', uncertain: 'interval includes 0 · ⇄ reverses · × lost' };
const MARKS = { holds: '', unclear: '', reverses: ' ⇄', lost: ' ×' };

/** Tau for each measure and target: one map a family, side by side. */
export function ShiftMaps(props: {
  measures: readonly MeasureInfo[];
  targets: readonly TargetResult[];
  selected: { measure?: string; target?: string };
  onSelect: (measure: string, target: string) => void;
  /** Shown right under the map that holds the selected cell. */
  children?: ComponentChildren;
}): VNode {
  const { measures, targets, selected } = props;
  const rankOf = (row: number): number => targets[0].measures[row].rank ?? measures.length + 1;
  const scored = [...measures.keys()]
    .filter((row) => targets.some((target) => target.measures[row].tau !== null))
    .sort((a, b) => rankOf(a) - rankOf(b));
  const maps = Object.entries(FAMILY_NAMES).flatMap(([family, title]) => {
    const rows = scored.filter((row) => measures[row].family === family);
    if (rows.length === 0) return [];
    const at = rows.findIndex((row) => measures[row].key === selected.measure);
    const map = (
      <Heatmap
        key={family}
        title={title}
        hint={TAU_HINT}
        scale={SCALE}
        rows={rows.map((row) => measures[row].label)}
        columns={targets.map(({ label }) => label)}
        selected={at < 0 ? undefined : [at, targets.findIndex(({ name }) => name === selected.target)]}
        onSelect={(row, column) => props.onSelect(measures[rows[row]].key, targets[column].name)}
        cell={(row, column) => {
          const score = targets[column].measures[rows[row]];
          return {
            value: score.tau,
            text: fixed(score.tau) + MARKS[score.stability ?? 'unclear'],
            uncertain: score.tau !== null && isUncertain(score),
            hint: [measures[rows[row]].label, targets[column].label, scoreText(score)],
          };
        }}
      />
    );
    const details = (
      <div key="details" style={{ gridColumn: '1 / -1' }}>
        {props.children}
      </div>
    );
    return at >= 0 && props.children ? [map, details] : [map];
  });
  return (
    <div class={targets.length > 9 ? 'figures one' : 'figures'} style={{ gridAutoFlow: 'dense' }}>
      {maps}
    </div>
  );
}
