import type { VNode } from 'preact';
import type { SetDetail } from '../../../src/analyses/predictions/queries';
import { percent } from '../../../src/text/numbers';
import { count } from '../../../src/text/phrases';
import { Heatmap } from '../../charts/Heatmap';
import { ScatterChart } from '../../charts/ScatterChart';
import { DataTable } from '../../components/DataTable';
import { Section } from '../../components/text';

const DIAGONAL = [
  { x: 0, y: 0 },
  { x: 1, y: 1 },
];

function Confusion({ set, matrix: { classes, counts }, classCount }: SetDetail): VNode {
  const names = classes.map(({ name }) => name);
  const part = classCount > classes.length ? `, the ${classes.length} weakest of ${classCount} classes` : '';
  return (
    <Heatmap
      title={`Labels (rows) and predictions on ${set}${part}`}
      hint="How many examples of each label got each prediction. The colour is their share of the label: one colour for right, the other for wrong."
      scale={{ low: 'wrong', high: 'right' }}
      rows={names}
      columns={names}
      cell={(row, column) => {
        const [examples, { support }] = [counts[row][column], classes[row]];
        const share = examples / Math.max(1, support);
        const hint = [
          `Label ${names[row]}, predicted ${names[column]}`,
          `${examples} of ${support} (${percent(share, 1)})`,
        ];
        return { value: row === column ? share : -share, text: examples > 0 ? String(examples) : '', hint };
      }}
    />
  );
}

function Reliability({ set, reliability }: SetDetail): VNode {
  const points = reliability.map(({ confidence, accuracy, examples }) => ({
    x: confidence,
    y: accuracy,
    label: count(examples, 'example'),
  }));
  return (
    <ScatterChart
      title={`Calibration on ${set}`}
      hint="Examples are binned by confidence. A point under the line is a bin where the model is too sure of itself."
      xTitle="Confidence"
      yTitle="Accuracy"
      series={[{ name: set, points, line: DIAGONAL }]}
    />
  );
}

export function SetFigures(detail: SetDetail): VNode | null {
  if (detail.classCount === 0) return null;
  return (
    <>
      <div class="figures">
        <Confusion {...detail} />
        {detail.reliability.length > 0 && <Reliability key={detail.set} {...detail} />}
      </div>
      <Section title={`Classes of ${detail.set}, the weakest first`}>
        <DataTable
          label="Figures for each class"
          rows={detail.classes}
          pageSize={12}
          columns={[
            { title: 'Class', cell: ({ name }) => name, sortBy: ({ name }) => name },
            {
              title: 'Examples',
              hint: 'How many have this label.',
              numeric: true,
              cell: ({ support }) => support,
              sortBy: ({ support }) => support,
            },
            ...(
              [
                [
                  'Recall',
                  'recall',
                  "The share of the class's examples that were recognised. 0 if it has none.",
                ],
                ['Precision', 'precision', 'The share of its predictions that were right. 0 if it has none.'],
                ['F1', 'f1', 'The harmonic mean of recall and precision.'],
              ] as const
            ).map(([title, figure, hint]) => ({
              title,
              hint,
              numeric: true,
              cell: (row: SetDetail['classes'][number]) => percent(row[figure], 1),
              sortBy: (row: SetDetail['classes'][number]) => row[figure],
            })),
          ]}
        />
      </Section>
    </>
  );
}
