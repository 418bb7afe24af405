import type { VNode } from 'preact';
import type { DomainsPage } from '../../../src/analyses/domains/queries';
import type { Trend } from '../../../src/analyses/domains/result';
import { ScatterChart } from '../../charts/ScatterChart';
import { Section } from '../../components/text';
import { dropTitle, scoreTitle } from './Matrix';

const AXES = {
  size: { title: 'Does size help?', axis: 'Parameters' },
  'pretraining-steps': { title: 'Does more pre-training help?', axis: 'Pre-training steps' },
};

/** More lines than this can't be told apart, so only those through the chosen model are kept. */
const MOST_LINES = 4;

export function Trends({ page, against }: { page: DomainsPage; against: Trend['against'] }): VNode | null {
  const all = page.experiment.trends.filter((trend) => trend.against === against);
  const ofModel = all.filter(({ points }) => points.some(({ model }) => model === page.model.name));
  const trends = all.length > MOST_LINES && ofModel.length > 0 ? ofModel : all;
  if (trends.length === 0) return null;
  const { title, axis } = AXES[against];
  const seriesOf = (field: 'drop' | 'score'): Parameters<typeof ScatterChart>[0]['series'] =>
    trends.map(({ trainedOn, series, points, line }) => ({
      name: page.experiment.crossDomain
        ? `Trained on ${trainedOn}${series && `, ${series}`}`
        : series || trainedOn,
      points: points.map((point) => ({ x: point.x, y: point[field].mean, label: point.model })),
      line: field === 'drop' ? line : undefined,
    }));
  return (
    <Section title={title}>
      {trends.map(({ summary }) => (
        <p key={summary}>{summary}</p>
      ))}
      {/* Two points on an axis of their own would look like a trend. */}
      {trends.some(({ drop }) => drop) && (
        <div class="figures">
          <ScatterChart
            title={`The drop against ${axis.toLowerCase()}`}
            hint="Each point is a model, averaged over its seeds. The line is the least-squares fit."
            xTitle={axis}
            yTitle={dropTitle(page)}
            logX
            series={seriesOf('drop')}
          />
          <ScatterChart
            title={`The score outside the domain against ${axis.toLowerCase()}`}
            hint="A drop can narrow because the in-domain score falls, so look at the score too."
            xTitle={axis}
            yTitle={scoreTitle(page)}
            logX
            series={seriesOf('score')}
          />
        </div>
      )}
    </Section>
  );
}
