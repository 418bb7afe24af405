import { bucketsOf } from '../../buckets';
import { ALPHA, holm } from '../../stats/distributions';
import { testSizeTrend } from '../../stats/trend';
import { mean } from '../../stats/vectors';
import {
  linesAlong,
  namesOfLines,
  PRETRAINING,
  SIZE,
  splitsSeries,
  traitNamesOf,
  varyingIn,
  withoutAmounts,
  type Traits,
} from '../../study/lines';
import { signOf } from '../../study/scores/columns';
import { dropsOn, finite, shiftedSetsOf, type DomainRow } from './rows';

/** The mean drop from one training domain, over models that are otherwise alike. */
export interface Trend {
  against: 'size' | 'pretraining-steps';
  trainedOn: string | null;
  /** The cross-domain sets that all its models have. */
  testedOn: string[];
  /** What its models share, where the experiment has several such series. */
  series: string;
  /** Hyperparameters that change in step with `x`, and so could be the cause instead. */
  alongside: string[];
  /** In order of `x`, which is parameters or steps. */
  points: { group: string; x: number; drop: number; score: number }[];
  /** The drop's line on log10 of `x`. Null with fewer than three points. */
  fit: { slope: number; intercept: number; ci: [number, number]; p: number } | null;
  /** Whether the score outside the domain gets better along `x`. */
  improves: boolean;
  /** After Holm's correction over the experiment's trends. */
  verdict: 'narrows' | 'widens' | 'unclear' | 'untested';
}

/** A trained row, with the name of its matrix. */
type Member = DomainRow & { group: string; traits: Traits };

/**
 * A model is one point, however many seeds it has: they all start from the same pre-trained weights. Only the sets
 * that every model has are averaged, so that a change of sets can't pass for a trend.
 */
function trendOf(against: Trend['against'], members: (Member & { x: number })[], series: string): Trend[] {
  const shifted = members.map(shiftedSetsOf);
  const shared = shifted[0].filter(({ name }) =>
    shifted.every((sets) => sets.some((set) => set.name === name)),
  );
  const testedOn = shared.map(({ name }) => name);
  const points = members
    .map(({ group, x }, at) => {
      const sets = shifted[at].filter(({ name }) => testedOn.includes(name));
      return {
        group,
        x,
        drop: mean(dropsOn(sets)),
        score: mean(sets.map(({ scores }) => mean(finite(scores)))),
      };
    })
    .filter(({ drop }) => Number.isFinite(drop))
    .sort((a, b) => a.x - b.x);
  if (points.length < 2) return [];
  const [fit, ofScore] = (['drop', 'score'] as const).map((field) =>
    testSizeTrend(points.map((point) => ({ size: point.x, value: point[field] }))),
  );
  const { trainedOn } = members[0];
  const alongside = varyingIn(members).filter((name) => !name.startsWith('('));
  const improves = signOf(shared[0].info) * (ofScore?.slope ?? 0) > 0;
  return [{ against, trainedOn, testedOn, series, alongside, points, fit, improves, verdict: 'untested' }];
}

/** A word that several sizes share, such as an architecture, was chosen, where a number may have grown with the size. */
function isChoice(name: string, members: readonly (Member & { x: number })[]): boolean {
  return [...bucketsOf(members, ({ traits }) => traits.get(name))].some(
    ([value, some]) =>
      typeof value !== 'number' && !String(value).includes('*') && some.some(({ x }) => x !== some[0].x),
  );
}

export function trendsOf(all: readonly Member[]): Trend[] {
  const trends = [SIZE, PRETRAINING].flatMap((axis) => {
    const members = all
      .map((member) => ({ ...member, x: Number(member.traits.get(axis)) }))
      .filter((member) => member.x > 0 && !member.isBroken && shiftedSetsOf(member).length > 0)
      .map((member) => ({ ...member, traits: withoutAmounts(member.traits) }));
    return [...bucketsOf(members, ({ trainedOn }) => trainedOn).values()].flatMap((some) => {
      const held = traitNamesOf(some).filter(
        (name) => name !== axis && (splitsSeries(name) || isChoice(name, some)),
      );
      const lines = linesAlong(some, ({ x }) => x, held).filter(({ length }) => length > 1);
      const names = lines.length > 1 ? namesOfLines(lines) : [''];
      return lines.flatMap((line, at) =>
        trendOf(axis === SIZE ? 'size' : 'pretraining-steps', line, names[at]),
      );
    });
  });
  const tested = trends.filter(({ fit }) => fit);
  holm(tested.map(({ fit }) => fit?.p ?? 1)).forEach((p, at) => {
    tested[at].verdict = p >= ALPHA ? 'unclear' : (tested[at].fit?.slope ?? 0) < 0 ? 'narrows' : 'widens';
  });
  return trends;
}
