import { bucketsOf } from '../../buckets';
import { packSeries, unpackSeries } from '../../logs/seriesTable';
import { memo } from '../../memo';
import { plainSpelling } from '../../reading/keys/setNames';
import { sum } from '../../stats/vectors';
import { scoredSeries } from '../scores/scoredSeries';
import { testedIn, type Comparison, type KeyInfo, type StudyRun } from '../study';
import { withValues } from '../studyRun';

/** The same for `eval/sketch_acc` and `eval_sketch_accuracy`, and for `sketch_error`, which is one minus them. */
function scoreOf({ set, role, kind, isShare, direction }: KeyInfo): string {
  return [plainSpelling(set), role, kind, isShare || direction].join('\n');
}

/** A comparison under the keys of `model`. */
type Respelling = Record<'comparison' | 'model', Comparison>;

/** The runs that have one comparison, with what it scores and how it spells that. */
function shapeOf([comparison, { length: runs }]: [Comparison, StudyRun[]]) {
  const [scores, keys] = [testedIn(comparison).map(scoreOf), testedIn(comparison).map(({ key }) => key)];
  const isOneToOne = new Set(scores).size === scores.length;
  return { comparison, runs, scores: scores.sort().join('\n'), keys: keys.sort().join('\n'), isOneToOne };
}

/** Runs that log the same scores under other keys get them under the commonest ones too, and so meet in one table. */
export function withSharedKeys(runs: readonly StudyRun[]): StudyRun[] {
  const shapes = [...bucketsOf(runs, ({ comparison }) => comparison)]
    .filter(([{ ood }]) => ood.length > 0)
    .map(shapeOf);
  const weight = (some: typeof shapes): number =>
    sum(some.map((shape) => shape.runs)) + (some[0].comparison.ood[0].direction === 'higher' ? 0.5 : 0);
  const changes = new Map<Comparison, Respelling>();
  for (const alike of bucketsOf(shapes, ({ scores }) => scores).values()) {
    const spellings = [...bucketsOf(alike, ({ keys }) => keys).values()];
    const [[model], ...others] = spellings.sort((a, b) => weight(b) - weight(a));
    for (const { comparison } of model.isOneToOne ? others.flat() : [])
      changes.set(comparison, {
        comparison: comparisonAs(comparison, model.comparison),
        model: model.comparison,
      });
  }
  return runs.map((run) => {
    const change = changes.get(run.comparison);
    return change ? respelled(run, change) : run;
  });
}

function comparisonAs(own: Comparison, model: Comparison): Comparison {
  const shared = new Map(testedIn(model).map((info) => [scoreOf(info), info]));
  const respell = (info: KeyInfo): KeyInfo => {
    const { key, set, metric, direction } = shared.get(scoreOf(info)) ?? info;
    // Its series is made here, also for a family.
    return key === info.key
      ? info
      : { ...info, key, set, metric, direction, isAveraged: undefined, loggedAs: info };
  };
  return { ...own, metric: model.metric, inDomain: own.inDomain.map(respell), ood: own.ood.map(respell) };
}

const respelled = memo(
  (own: StudyRun, { comparison }: Respelling): StudyRun => {
    const added = testedIn(comparison).filter(({ loggedAs }) => loggedAs);
    const [series, sets] = [unpackSeries(own.series), new Map(own.sets)];
    const shares = testedIn(own.comparison).filter(({ isShare }) => isShare);
    const full = shares.some(({ key }) => scoredSeries(own, key).values.some((value) => value > 1)) ? 100 : 1;
    const turned = (value: number): number => (value < 0 ? NaN : full - value);
    for (const { key, set, direction, loggedAs } of added as Required<KeyInfo>[]) {
      const { steps, values } = scoredSeries(own, loggedAs.key);
      series.set(key, { steps, values: direction === loggedAs.direction ? values : values.map(turned) });
      sets.set(set, own.sets.get(loggedAs.set) ?? {});
    }
    const keys = [...added, ...own.keys.filter(({ key }) => !added.some((info) => info.key === key))];
    return withValues(own, { series: packSeries(series), comparison, keys, sets });
  },
  (owner, { model }) => ({ owner, inputs: [model] }),
);
