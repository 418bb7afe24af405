import type { VNode } from 'preact';
import { Await } from '../../components/Await';
import { Checkbox, Select, TextField } from '../../components/controls';
import { FileLink, Headline } from '../../components/text';
import { useSelection } from '../../state/navigation';
import { useResult } from '../../state/queries';
import { CurveChart } from './CurveChart';

const SMOOTHINGS = [
  { value: '0', label: 'None' },
  { value: '0.6', label: 'Light' },
  { value: '0.85', label: 'Medium' },
  { value: '0.97', label: 'Heavy' },
];

export function CurvesView(): VNode {
  const [selection, select] = useSelection('curves');
  const { run, metric, filter, runFilter, smoothing = '0' } = selection;
  const [alone, logX, logY] = ['alone', 'logX', 'logY'].map((name) => selection[name] === 'yes');
  const runs =
    useResult('runs', { filter: runFilter })?.rows.filter(({ checkpoints }) => checkpoints > 1) ?? [];
  const toggle = (label: string, name: string): VNode => (
    <Checkbox
      label={label}
      checked={selection[name] === 'yes'}
      onChange={(checked) => select({ [name]: checked ? 'yes' : undefined })}
    />
  );
  return (
    <Await query="curves" params={{ run, alone, metric, filter, smoothing: Number(smoothing) }}>
      {(result) =>
        !result ? (
          <Headline>No run has two or more checkpoints yet, so there is no curve to draw.</Headline>
        ) : (
          <>
            <div class="toolbar">
              <TextField
                label="Filter runs"
                placeholder="name or lr=0.1"
                value={runFilter}
                onInput={(text) => select({ runFilter: text })}
              />
              <Select
                wide
                label="Run"
                value={result.run}
                options={[...new Set([...runs.map(({ id }) => id), result.run])]}
                onChange={(id) => select({ run: id })}
              />
              <Select
                label="Metric"
                value={result.metric}
                options={result.metrics.map((name) => ({ value: name, label: name || 'score' }))}
                onChange={(name) => select({ metric: name })}
              />
              <TextField label="Filter keys" value={filter} onInput={(text) => select({ filter: text })} />
              <Select
                label="Smoothing"
                hint="For drawing only."
                value={smoothing}
                options={SMOOTHINGS}
                onChange={(weight) => select({ smoothing: weight })}
              />
            </div>
            <div class="toolbar">
              {toggle('Log steps', 'logX')}
              {toggle('Log values', 'logY')}
              {result.seedsInGroup > 1 && toggle('This run alone', 'alone')}
            </div>
            {result.curves.length > 0 ? (
              <CurveChart
                key={[result.run, result.metric, logX, logY].join()}
                result={result}
                logX={logX}
                logY={logY}
              />
            ) : (
              <Headline>
                No key of this run has two or more points{filter && ' and matches the filter'}.
              </Headline>
            )}
            <p class="muted">
              {result.total > result.curves.length &&
                `The first ${result.curves.length} of ${result.total} keys; filter for others. `}
              From <FileLink file={result.file} />
            </p>
          </>
        )
      }
    </Await>
  );
}
