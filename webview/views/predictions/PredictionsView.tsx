import type { VNode } from 'preact';
import type { PredictionsPage } from '../../../src/analyses/predictions/queries';
import type { SetPredictions } from '../../../src/analyses/predictions/result';
import { percent } from '../../../src/text/numbers';
import { Await } from '../../components/Await';
import { Link, Select } from '../../components/controls';
import { DataTable, type Column } from '../../components/DataTable';
import { Findings } from '../../components/Findings';
import { Chip, FileLink, Headline, Notes } from '../../components/text';
import { useSelection } from '../../state/navigation';
import { SetFigures } from './SetFigures';

const SHARES = [
  ['Accuracy', 'accuracy', 'The share of labelled examples that were right.'],
  ['Macro recall', 'macroRecall', "The mean of the classes' recalls, so that each class counts alike."],
  ['Largest class', 'majority', 'The accuracy of always predicting the commonest label.'],
  ['Calibration error', 'calibrationError', 'The mean gap between confidence and accuracy, over 15 bins.'],
  ['ATC estimate', 'atc', 'The accuracy to expect from the confidences alone, without labels.'],
] as const;

const SHARE_COLUMNS = SHARES.map(([title, figure, hint]): Column<SetPredictions> => ({
  title,
  hint,
  numeric: true,
  sortBy: (set) => set[figure],
  cell: (set) => {
    const range = figure === 'accuracy' && set.accuracyCi?.map((end) => percent(end, 1)).join(' to ');
    const more = set[figure] === null ? set.reason : range ? `${hint} 95% interval: ${range}.` : undefined;
    return <span title={more}>{percent(set[figure], 1)}</span>;
  },
}));

function Page({ runs, chosen, detail, findings }: PredictionsPage): VNode {
  const [, select] = useSelection('predictions');
  const shown = chosen.sets.find(({ set }) => set === detail.set);
  return (
    <>
      {runs.length > 1 && (
        <div class="toolbar">
          <Select wide label="Run" value={chosen.run} options={runs} onChange={(run) => select({ run })} />
        </div>
      )}
      <Headline provisional={chosen.provisional}>{chosen.summary}</Headline>
      <Findings findings={findings} atFirst={2} />
      <DataTable
        label="Scores on each set"
        rows={chosen.sets}
        isSelected={(set) => set === shown}
        columns={[
          {
            title: 'Set',
            cell: ({ set, role }) => (
              <span class="unbroken">
                <Link hint="Show its classes" onClick={() => select({ set })}>
                  {set}
                </Link>{' '}
                {role === 'in-domain' && <Chip>in-domain</Chip>}
              </span>
            ),
          },
          {
            title: 'Examples',
            hint: 'With any that have no label.',
            numeric: true,
            cell: ({ examples }) => examples,
          },
          ...SHARE_COLUMNS,
          { title: 'File', cell: ({ file }) => <FileLink file={file} /> },
        ]}
      />
      <Notes notes={chosen.notes} />
      {shown?.labelled === 0 && <p class="muted">{shown.reason}</p>}
      <SetFigures {...detail} />
    </>
  );
}

export function PredictionsView(): VNode {
  const [{ run, set }] = useSelection('predictions');
  return (
    <Await query="predictionsPage" params={{ run, set }}>
      {(page) =>
        page ? (
          <Page {...page} />
        ) : (
          <>
            <Headline>No run has per-example predictions.</Headline>
            <p>
              Put <code>predictions_SET.csv</code> beside a run's log, with the columns <code>id</code>,{' '}
              <code>label</code>, <code>prediction</code> and <code>confidence</code>, or a matrix of counts
              in <code>confusion_SET.csv</code>. The probe writes them if you pass{' '}
              <code>predictions=True</code>.
            </p>
          </>
        )
      }
    </Await>
  );
}
