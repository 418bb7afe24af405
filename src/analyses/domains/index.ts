import type { Block } from '../../page/blocks';
import type { Estimate } from '../../page/report';
import type { SeedMean } from '../../stats/meanDifference';
import type { Study } from '../../study/study';
import type { Analysis, Request } from '../analysis';
import { dropsIn, experimentsWithShifts, type Drops } from './drops';
import { domainFindings } from './findings';
import type { MatrixCell, Matrix } from './matrix';
import { domainsCard, dropsBlocks, type DomainsParams } from './present';
import type { Trend } from './trends';
import { summaryOf, trendText } from './wording';

const NEEDS_SEEDS = 'An interval needs two seeds or more, and scores that differ.';

const allCellsOf = ({ zeroShotCells, cells }: Matrix): MatrixCell[] => [...zeroShotCells, ...cells];

function whyNone({ runs }: Study): string {
  const remedy = 'Log a hyperparameter trained_on that names one of the test sets';
  return runs.some(({ comparison }) => comparison.inDomainCandidates.length > 0)
    ? `Nothing says which domain these runs were trained on. ${remedy}, or choose the in-domain set.`
    : `No run has scores on two domains. Score a second test set. ${remedy} to compare training domains too.`;
}

/** Scores go back to their logged scale. Drops, and whatever is made of them, stay in points. */
function cellJson(cell: MatrixCell, { factor }: Drops): object {
  const { row, name, info, inDomain, score, drop, shortfall } = cell;
  // Twelve digits undo the rounding of the trip to percent and back.
  const tidy = (value: number): number => Number(value.toPrecision(12));
  const logged = (value: number): number => tidy(value / factor);
  const baselines = Object.entries(cell.baselines).filter(([, value]) => value !== null);
  return {
    ...{ trainedOn: row.trainedOn, testedOn: name, key: info.key, inDomain, seeds: score.seeds },
    score: logged(score.mean),
    scoreCi: score.ci?.map(logged) ?? null,
    drop: drop && tidy(drop.mean),
    dropCi: drop?.ci ?? null,
    shortfall: shortfall && tidy(shortfall),
    baselines: Object.fromEntries(baselines.map(([kind, value]) => [kind, logged(Number(value))])),
    reason: cell.reason ?? (score.ci ? undefined : NEEDS_SEEDS),
  };
}

function trendJson(trend: Trend, drops: Drops): object {
  const { against, trainedOn, testedOn, fit, verdict } = trend;
  const { slope = null, ci = null, p = null } = fit ?? {};
  return {
    ...{ experiment: drops.name, against, trainedOn, testedOn, slope, ci, p, verdict },
    points: trend.points.map(({ group, x, drop }) => ({ group, x, drop })),
    reason: fit ? undefined : 'A test of the trend needs three models.',
    summary: trendText(trend, drops),
  };
}

function domainsJson(experiments: Drops[], { study, task }: Request<DomainsParams>): object {
  const ofModels = (itemsOf: (model: Matrix, drops: Drops) => object[]): object[] =>
    experiments.flatMap((drops) =>
      drops.models.flatMap((model) =>
        itemsOf(model, drops).map((item) => ({ experiment: drops.name, group: model.name, ...item })),
      ),
    );
  return {
    cells: ofModels((model, drops) => allCellsOf(model).map((cell) => cellJson(cell, drops))),
    asymmetries: ofModels(({ asymmetries }) =>
      asymmetries.map((each) => ({ ...each, reason: each.ci ? undefined : NEEDS_SEEDS })),
    ),
    kinds: ofModels(({ kinds }) =>
      kinds.map((each) => ({ ...each, drop: each.drop.mean, dropCi: each.drop.ci })),
    ),
    trends: experiments.flatMap((drops) => drops.trends.map((trend) => trendJson(trend, drops))),
    experiments: experiments.map((drops) => {
      const { name, metric, unit, notes, provisional } = drops;
      return { name, metric, unit, summary: summaryOf(drops.models, drops), notes, provisional };
    }),
    reason: experiments.length > 0 ? undefined : whyNone(study),
    findings: domainFindings(study, task),
  };
}

function estimatesOf(drops: Drops): Estimate[] {
  const suffix = drops.unit === 'points' ? '_points' : '';
  const cells = drops.models.flatMap(allCellsOf);
  const ofCells = cells.flatMap(({ model, row, info, score, drop, inDomain, reason }) => {
    const about = { item: model, set: info.key, otherSet: row.trainedOn ?? undefined };
    const figures = (of: SeedMean | null) => ({ ...about, estimate: of?.mean, ci: of?.ci, n: of?.seeds });
    const ofScore = { statistic: `score${suffix}`, ...figures(score) };
    const ofDrop = { statistic: `drop${suffix}`, ...figures(drop), note: reason ?? undefined };
    return inDomain ? [ofScore] : [ofScore, ofDrop];
  });
  const ofTrends = drops.trends.map((trend) => ({
    ...{ item: trend.series, otherSet: trend.trainedOn ?? undefined, verdict: trend.verdict },
    statistic: trend.against === 'size' ? 'drop_by_size' : 'drop_by_pretraining',
    ...{ estimate: trend.fit?.slope, ci: trend.fit?.ci, p: trend.fit?.p, n: trend.points.length },
    note: trendText(trend, drops),
  }));
  return [...ofCells, ...ofTrends].map((row) => ({ analysis: 'domains', group: drops.name, ...row }));
}

function methodOf({ models, trends, checkpoint }: Drops): string[] {
  const cells = models.flatMap((model) => model.cells);
  return [
    `A drop is a run’s in-domain score less its score on another set at ${checkpoint}, with the sign turned for a metric where lower is better.`,
    cells.some(({ score }) => score.seeds > 1) &&
      'Scores and drops are means over seeds, with Student’s 95% intervals.',
    cells.some(({ atChance }) => atChance) &&
      'A score counts as guessing from two binomial standard errors under chance to two over the majority class.',
    trends.some(({ fit }) => fit) &&
      'Trends are lines on the logarithm of model size or pretraining steps, with Holm’s correction.',
  ].filter((sentence) => sentence !== false);
}

export const DOMAINS: Analysis<DomainsParams, Drops[]> = {
  id: 'domains',
  tab: 'Shifts',
  title: 'Drops',
  question: 'What does each shift cost?',
  command: {
    name: 'domains',
    description: 'show what each model loses when it is trained on one domain and tested on another',
  },
  compute: ({ study, task }) =>
    experimentsWithShifts(study)
      .map((experiment) => dropsIn(study, experiment, task))
      .filter(({ models }) => models.length > 0),
  findings: ({ study, task }) => domainFindings(study, task),
  card: (experiments, { params }) => domainsCard(experiments.at(0), params),
  present(experiments, { study, params, mostRows }) {
    const actions = [{ label: 'Choose the sets', command: 'chooseSets' as const }];
    if (experiments.length === 0) return [{ kind: 'answer', text: whyNone(study), actions }];
    return experiments.flatMap((drops): Block[] => [
      ...(experiments.length > 1 ? [{ kind: 'heading', text: drops.name } as const] : []),
      ...dropsBlocks(drops, params, mostRows),
    ]);
  },
  json: domainsJson,
  estimates: (experiments) => experiments.flatMap(estimatesOf),
  method: (experiments) => [...new Set(experiments.flatMap(methodOf))].join(' '),
};
