import { ALPHA } from '../../stats/distributions';
import { differenceOverSeeds, meanOverSeeds } from '../../stats/domains/seedMeans';
import { holm } from '../../stats/multiplicity';
import { testSizeTrend } from '../../stats/trend';
import { bucketsOf } from '../../study/buckets';
import { sizeLabel } from '../../text/numbers';
import { domainOf } from './matrix';
import type { Slope, Trend, TrendPoint } from './result';
import type { Samples } from './samples';
import { seriesAlong, type Axis, type Series } from './series';
import { PRETRAINING, SIZE, type Traits } from './traits';

/** One trained row of one model. */
export interface TrendMember {
  model: string;
  row: Samples;
  traits: Traits;
}

export type BareTrend = Omit<Trend, 'summary'>;

export function trendsOf(members: readonly TrendMember[]): BareTrend[] {
  const domains = [...bucketsOf(members, ({ row }) => domainOf(row))].sort(([a], [b]) => a.localeCompare(b));
  const trends = ([SIZE, PRETRAINING] as const).flatMap((axis) =>
    domains.flatMap(([, some]) => seriesAlong(axis, some).flatMap((series) => trendOf(axis, series) ?? [])),
  );
  const tested = trends.filter(({ drop }) => drop);
  holm(tested.map(({ drop }) => drop?.p ?? 1)).forEach((p, at) => {
    const isFalling = (tested[at].drop?.slope ?? 0) < 0;
    tested[at].verdict = p >= ALPHA ? 'unclear' : isFalling ? 'narrows' : 'widens';
  });
  return trends;
}

/**
 * A model is one point, however many seeds it has: they all start from the same pre-trained weights. Only the sets
 * that every model has are averaged, so that a change of sets can't pass for a trend.
 */
function trendOf(axis: Axis, { members, name, alongside }: Series<TrendMember>): BareTrend | null {
  const scored = members.map((member) => ({ ...member, sets: member.row.shifted() }));
  const usable = scored.filter(({ sets }) => sets.length > 0);
  const testedOn = (usable[0]?.sets ?? [])
    .map((set) => set.name)
    .filter((shared) => usable.every(({ sets }) => sets.some((set) => set.name === shared)));
  const samples = usable.flatMap(({ model, row, traits, sets }) => {
    const shared = sets.filter((set) => testedOn.includes(set.name));
    const drops = row.drops(shared);
    return drops.length > 0
      ? { model, x: Number(traits.get(axis)), drops, scores: row.meanScores(shared) }
      : [];
  });
  if (samples.length < 2) return null;
  const points = samples.map(({ model, x, drops, scores }): TrendPoint => {
    return { model, x, label: sizeLabel(x, 3), drop: meanOverSeeds(drops), score: meanOverSeeds(scores) };
  });
  const [drop, score] = (['drop', 'score'] as const).map((field) => {
    const trend = testSizeTrend(points.map((point) => ({ size: point.x, value: point[field].mean })));
    return 'reason' in trend ? null : trend;
  });
  const ends = [samples[0], samples[samples.length - 1]];
  const slopeOf = (trend: Slope | null): Slope | null =>
    trend && { slope: trend.slope, ci: trend.ci, p: trend.p };
  return {
    against: axis === SIZE ? 'size' : 'pretraining-steps',
    trainedOn: domainOf(members[0].row),
    testedOn,
    series: name,
    alongside,
    points,
    drop: slopeOf(drop),
    score: slopeOf(score),
    line: drop ? ends.map(({ x }) => ({ x, y: drop.intercept + drop.slope * Math.log10(x) })) : [],
    ends: differenceOverSeeds(ends[1].drops, ends[0].drops),
    verdict: 'untested',
  };
}
