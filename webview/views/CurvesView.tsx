import type { VNode } from 'preact';
import { CurveChart } from '../charts/CurveChart';
import { MultiSelect, Select } from '../components/Select';
import { Await } from '../components/status';
import { useSubjectOptions } from '../components/Toolbar';
import { field } from '../page/controls';
import { choices, choose, subject } from '../state/navigation';
import { useResult } from '../state/queries';

const MOST_SMALL_CURVES = 4;
const SMOOTHING = {
  kind: 'choice',
  label: 'Smoothing',
  hint: 'For drawing only.',
  param: 'smoothing',
} as const;
const SMOOTHINGS = [
  { value: '0', label: 'None' },
  { value: '0.6', label: 'Light' },
  { value: '0.85', label: 'Medium' },
  { value: '0.97', label: 'Heavy' },
];

export function SmallCurves({ run }: { run: string }): VNode | null {
  const curves = useResult('curves', { subjects: [{ run }], mostKeys: MOST_SMALL_CURVES });
  return curves ? <CurveChart small result={curves} /> : null;
}

export function CurvesView(): VNode {
  const { metric, smoothing = '0', logX, logY, ...lists } = choices.value;
  const [beside, keys] = [lists.beside, lists.keys].map((list = '[]'): string[] => JSON.parse(list));
  const subjects = [subject.value, ...beside.map((value) => JSON.parse(value))];
  const others = useSubjectOptions();
  return (
    <Await query="curves" params={{ subjects, metric, keys, smoothing: Number(smoothing) }}>
      {(result) =>
        !result ? (
          <p class="headline">A curve needs a run with two or more checkpoints, and these logs have none.</p>
        ) : (
          <>
            <div class="toolbar">
              <Select
                label="Metric"
                value={result.metric}
                options={result.metrics.map((name) => ({ value: name, label: name || 'score' }))}
                onChange={(name) => choose({ metric: name, keys: '' })}
              />
              {field({ ...SMOOTHING, value: smoothing, options: SMOOTHINGS })}
              {field({ kind: 'toggle', label: 'Logarithmic steps', param: 'logX', value: '' })}
              {field({ kind: 'toggle', label: 'Logarithmic values', param: 'logY', value: '' })}
            </div>
            <div class="toolbar">
              <MultiSelect
                label="Compare with"
                value={beside}
                options={others.filter(({ value }) => value !== JSON.stringify(result.subject))}
                onChange={(values) => choose({ beside: JSON.stringify(values) })}
              />
              {result.keys.length > 1 && (
                <MultiSelect
                  label="Curves drawn"
                  value={result.drawn}
                  options={result.keys}
                  onChange={(values) => choose({ keys: JSON.stringify(values) })}
                />
              )}
            </div>
            <CurveChart result={result} logX={Boolean(logX)} logY={Boolean(logY)} />
          </>
        )
      }
    </Await>
  );
}
