import { attempt, Refusal } from '../../refusal';
import { lazy } from '../../memo';
import { nearestNames } from '../../study/nearestNames';
import { logsMeasures } from '../../study/sweepKeys';
import { partition } from '../../study/partition';
import { listOf, sentences } from '../../text/phrases';
import type { Analysis, Flag, Request } from '../analysis';
import { findingsOn, measureFindings } from './findings';
import { measuresCard, NO_SWEEP, presentMeasures } from './present';
import { rankingOf, regimesOf, scoresAskedBy, type MeasuresAnswer, type MeasureParams } from './ranking';
import { measuresEstimates, measuresJson } from './records';
import { SCORE_NAMES } from './scores';
import { FEWEST_MODELS, sweepsOf } from './sweep';

const FLAGS: readonly Flag[] = [
  {
    usage: '--where <condition>',
    description: 'keep models with KEY=VALUE; also !=, <, <=, > and >=',
    type: 'list',
  },
  { usage: '--measure <key>', description: 'a measure, by key or glob; repeat it for more', type: 'list' },
  {
    usage: '--hparam <key>',
    description: 'an axis of the grid, by name or glob; repeat it for more',
    type: 'list',
  },
  {
    usage: '--target <key>',
    description: 'a logged gap, by key or glob; without it, gaps are derived',
    type: 'list',
  },
  { usage: '--test-size <n>', description: 'the number of test examples, for the sign error', type: 'count' },
  { usage: '--score <names>', description: `some of ${SCORE_NAMES.join(',')} (default: all)`, type: 'list' },
  { usage: '--sweep <name>', description: 'the sweep to rank (default: that of the main experiment)' },
  { usage: '--by <hparam>', description: 'also rank within each value of this hyperparameter' },
  { usage: '--keep-unconverged', description: 'keep runs that diverged, stayed at chance or are unfinished' },
];

/** It never throws for bad input. A sweep that the panel remembers may be gone, and the first then takes its place. */
function answerTo({ study, params, task }: Request<MeasureParams>): MeasuresAnswer {
  const none = (reason: string): MeasuresAnswer => ({
    whole: { name: '', leftOut: [], models: null, reason },
  });
  const sweep = sweepsOf(study).find(({ name }) => name === params.sweep) ?? sweepsOf(study).at(0);
  if (!sweep) {
    const most = Math.max(...partition(study, ['experiment', 'in-domain']).map(({ runs }) => runs.length));
    const isSplit = most < FEWEST_MODELS && study.runs.length >= FEWEST_MODELS;
    return none(
      sentences(
        `Ranking measures needs a sweep: ${FEWEST_MODELS} or more runs that are scored on the same sets.`,
        isSplit &&
          `Of these ${study.runs.length} runs, at most ${most} have the same in-domain and OOD sets.`,
      ),
    );
  }
  const answer = attempt((): MeasuresAnswer => {
    const whole = rankingOf(sweep, params, task);
    if (!whole.models || params.by === undefined) return { whole };
    const regimes = regimesOf(whole.models, params.by).map((own) => {
      const where = [...(params.where ?? []), ...own];
      return { ...rankingOf(sweep, { ...params, where }, task), name: own.join(', ') };
    });
    return { whole, regimes };
  });
  return answer instanceof Refusal ? { ...none(answer.message), refusal: answer.message } : answer;
}

function refusal(
  answer: () => MeasuresAnswer,
  { study, params }: Request<MeasureParams>,
): string | undefined {
  const unknown = scoresAskedBy(params).find((name) => !SCORE_NAMES.includes(name));
  if (unknown !== undefined) return `--score: "${unknown}" is none of ${SCORE_NAMES.join(', ')}.`;
  if (params.sweep !== undefined && !sweepsOf(study).some(({ name }) => name === params.sweep)) {
    const names = sweepsOf(study.whole ?? study).map(({ name }) => name);
    const nearest = nearestNames(params.sweep, names).map((name) => `"${name}"`);
    return `No sweep is called "${params.sweep}".${nearest.length > 0 ? ` The nearest: ${listOf(nearest)}.` : ''}`;
  }
  return answer().refusal;
}

function method(answer: () => MeasuresAnswer): string {
  const { whole } = answer();
  if (!whole.models) return '';
  const { decision, choice, leading } = whole;
  return sentences(
    'Measures were ranked by Kendall’s τ-b over the models, with 95% intervals from a jackknife over whole configurations, since seeds of one configuration are not independent.',
    leading.length > 1 &&
      'A measure reverses if its τ is at least 0.1 in size and significant after Holm’s correction both in-domain and under a shift, with opposite signs.',
    decision &&
      `To see what a measure adds, its ranks and the models’ mean rank over the shifts were each regressed on ${decision.controls} by a broken line, and τ was taken of the residuals, with the false discovery rate over the measures held to 5%.`,
    !!choice?.rules.length &&
      'To test a way of picking a model, each shift was held out in turn: measures and their directions were chosen on the other shifts, and the pick’s regret, (best − picked) / (best − worst), was compared with the baseline’s by a paired t test over the shifts.',
    choice?.recommendation?.beatsBaseline &&
      'The model was then picked using all the shifts, so its own scores on them are optimistic.',
  );
}

/** The answer waits until it is asked for: a study with no measures has no card, and needs no ranking. */
export const MEASURES: Analysis<MeasureParams, () => MeasuresAnswer> = {
  id: 'measures',
  tab: 'What to keep',
  title: 'Measures',
  question: 'Can a measure pick the best model, and does it hold under shift?',
  command: {
    name: 'measures',
    description: 'see whether a generalization measure can pick a model, and which reverse under shift',
    flags: FLAGS,
  },
  compute: (request) => lazy(() => answerTo(request)),
  refusal,
  findings(request) {
    const { study, task, params } = request;
    return params.sweep === undefined
      ? measureFindings(study, task, params)
      : findingsOn(answerTo(request).whole);
  },
  // Measures that are derived from ordinary logs were not asked for, so they get no card.
  card: (answer, { study }) =>
    study.runs.some((run) => logsMeasures(run.keys) || run.studyFile?.content.measures)
      ? measuresCard(answer())
      : NO_SWEEP,
  present: (answer, request) => presentMeasures(answer(), request),
  json: (answer, request) => measuresJson(answer(), request),
  estimates(answer) {
    const { whole } = answer();
    return whole.models ? measuresEstimates(whole) : [];
  },
  method,
};
