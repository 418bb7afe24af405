import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { LIMITS } from '../../src/logs/problemList';
import { SeriesBuilder } from '../../src/logs/seriesBuilder';
import { lastValue, seriesAt } from '../../src/logs/seriesTable';
import { range } from '../workspace/following';
import { pointsOf } from './binary/feed';

type Point = [key: string, step: number, value: number];

/** Each value is the number of its attempt, so the result shows which attempt survived where. */
const rows = (steps: number[], attempt: number, keys = ['a', 'b']) =>
  steps.flatMap((step) => keys.map((key): Point => [key, step, attempt]));
const from = (attempt: number, steps: number[]) => Object.fromEntries(steps.map((step) => [step, attempt]));

const PART = { hparams: new Map(), stepName: 'step' };

function built(...points: Point[][]) {
  const builder = new SeriesBuilder();
  for (const point of points.flat()) builder.add(...point);
  const { parts, problems } = builder.build(PART);
  const { series } = parts[0];
  const runs = parts.map((part) => pointsOf(part.series));
  return { series, points: runs[0], runs, messages: problems.map(({ message }) => message) };
}

describe('a resume', () => {
  const resumed = { ...from(1, range(10, 100, 10)), ...from(2, range(110, 200, 10)) };

  it('lets the later attempt win, and reports the drop', () => {
    const { points, messages } = built(rows(range(10, 150, 10), 1), rows(range(110, 200, 10), 2));
    expect(points).toEqual({ a: resumed, b: resumed });
    expect(messages).toEqual([expect.stringContaining('drops 10 earlier values at steps 110 to 150')]);
  });

  it('drops the abandoned values of a key that the later attempt has not logged yet', () => {
    const { points } = built(
      rows(range(10, 150, 10), 1, ['a']),
      rows([50, 100, 150], 1, ['b']),
      rows([110, 120], 2, ['a']),
    );
    expect(points.b).toEqual(from(1, [50, 100]));
    expect(points.a).toEqual({ ...from(1, range(10, 100, 10)), ...from(2, [110, 120]) });
  });

  it('may happen twice from one checkpoint', () => {
    const { points } = built(rows(range(1, 9), 1), rows(range(5, 8), 2), rows([5, 6], 3, ['a']));
    expect(points).toEqual({ a: { ...from(1, range(1, 4)), 5: 3, 6: 3 }, b: from(1, range(1, 4)) });
  });

  it('is the same when a table lists one key after another', () => {
    const attempts = (key: string) => [
      ...rows(range(10, 150, 10), 1, [key]),
      ...rows(range(110, 160, 10), 2, [key]),
    ];
    const { points } = built(attempts('a'), attempts('b'));
    expect(points.a).toEqual({ ...from(1, range(10, 100, 10)), ...from(2, range(110, 160, 10)) });
    expect(points.b).toEqual(points.a);
  });

  it('cuts each step scale at its own place', () => {
    const attempt = (epochs: number[], number: number) =>
      epochs.flatMap((epoch) => [
        ...rows([epoch * 100 - 50, epoch * 100], number, ['loss']),
        ...rows([epoch], number, ['acc']),
      ]);
    const { points } = built(attempt(range(1, 8), 1), attempt(range(6, 9), 2));
    expect(points.loss).toEqual({ ...from(1, range(50, 500, 50)), ...from(2, range(550, 900, 50)) });
    expect(points.acc).toEqual({ ...from(1, range(1, 5)), ...from(2, range(6, 9)) });
  });
});

describe('a restart from the first step', () => {
  const both = (attempt: number, steps: number[]) => ({ a: from(attempt, steps), b: from(attempt, steps) });

  it('is a run of its own, however short', () => {
    const { runs, messages } = built(rows(range(1, 9), 1), rows(range(1, 9), 2), rows([1], 3));
    expect(runs).toEqual([both(1, range(1, 9)), both(2, range(1, 9)), both(3, [1])]);
    expect(messages).toEqual([expect.stringContaining('read as 3 runs')]);
  });

  it('may itself resume', () => {
    const { runs } = built(rows(range(1, 4), 1), rows(range(1, 4), 2), rows(range(3, 5), 3));
    expect(runs.map(({ a }) => a)).toEqual([from(1, range(1, 4)), { 1: 2, 2: 2, 3: 3, 4: 3, 5: 3 }]);
  });

  it('is seen though both runs start from one model', () => {
    const attempt = (number: number) => [...rows([0], 0), ...rows([1, 2], number)];
    expect(built(attempt(1), attempt(2)).runs.map(({ a }) => a[2])).toEqual([1, 2]);
  });

  it('erases nothing if it dies before its first evaluation', () => {
    const first = range(1, 4).flatMap((step) => rows([step], 1, step % 2 ? ['loss'] : ['loss', 'val_acc']));
    const { runs } = built(first, rows([1], 2, ['loss']));
    expect(runs).toEqual([{ loss: from(1, range(1, 4)), val_acc: from(1, [2, 4]) }, { loss: { 1: 2 } }]);
  });

  it('pairs the runs of a table that lists one key after another', () => {
    const { runs } = built(
      ...['a', 'b'].flatMap((key) => [1, 2].map((run) => rows(range(1, 3), run, [key]))),
    );
    expect(runs).toEqual([both(1, range(1, 3)), both(2, range(1, 3))]);
  });

  it('is told from a batch counter, even one that restarts before the first evaluation', () => {
    const attempt = (number: number) =>
      range(1, 6).flatMap((epoch) => [
        ...rows(range(0, 50), 10 * number + epoch, ['loss']),
        ...rows(epoch % 3 ? [] : [epoch], number, ['val_acc']),
      ]);
    expect(built(attempt(1)).runs.map(({ val_acc }) => val_acc)).toEqual([from(1, [3, 6])]);
  });
});

describe('scores after the end of training', () => {
  const history: Point[] = [
    ['acc', 1, 0.9],
    ['acc', 2, 0.8],
    ['train_runtime', 2, 60],
  ];

  it('go to the checkpoint that scored the same', () => {
    const { points, messages } = built(history, [
      ['acc', 2, 0.9],
      ['test_acc', 2, 0.5],
    ]);
    expect([points.acc, points.test_acc, messages]).toEqual([{ 1: 0.9, 2: 0.8 }, { 1: 0.5 }, []]);
  });

  it('never replace a logged one', () => {
    const { points, messages } = built(history, [['acc', 2, 0.7]]);
    expect([points.acc, messages]).toEqual([
      { 1: 0.9, 2: 0.8 },
      [expect.stringContaining('matches no checkpoint')],
    ]);
  });
});

describe('is not taken for a resume', () => {
  it('any order of rows', () => {
    const steps = range(1, 30);
    const expected = Object.fromEntries(steps.map((step) => [step, step]));
    const check = (order: number[]) => {
      const { points, messages } = built(order.flatMap((step) => rows([step], step)));
      expect([points, messages]).toEqual([{ a: expected, b: expected }, []]);
    };
    check(steps.toReversed());
    fc.assert(fc.property(fc.shuffledSubarray(steps, { minLength: 30 }), check), { seed: 1, numRuns: 50 });
  });

  it('a batch counter that restarts each epoch', () => {
    const { points } = built(
      range(1, 5).flatMap((epoch) => [
        ...rows(range(0, 50), epoch, ['loss']),
        ...rows([epoch], epoch, ['acc']),
      ]),
    );
    expect(points.acc).toEqual({ 1: 1, 2: 2, 3: 3, 4: 4, 5: 5 });
  });

  it('a second look at an earlier checkpoint, though its values do not pair with the old ones', () => {
    const { points, messages } = built(rows(range(1, 5), 1), rows([2], 2, ['a']));
    expect(points).toEqual({ a: { ...from(1, range(1, 5)), 2: 2 }, b: from(1, [1, 3, 4, 5]) });
    expect(messages).toHaveLength(1);
  });

  it('rows that are repeated as they were', () => {
    expect(built(rows(range(1, 5), 1), rows([2, 3], 1), rows([3], 1))).toEqual(built(rows(range(1, 5), 1)));
  });
});

it('uses a second value at one step, and reports it unless it is only a timing', () => {
  const { points, messages } = built(
    rows([1, 2], 1, ['eval_runtime', 'a', 'b']),
    rows([2], 2, ['eval_runtime', 'a']),
  );
  expect(points).toMatchObject({ a: { 1: 1, 2: 2 }, b: { 1: 1, 2: 1 } });
  expect(messages).toEqual(['"a" is logged twice at step 2, as 1 and then 2. The later value is used.']);
});

it('keeps NaN values and any name, but no point without a step', () => {
  const { series, messages } = built([
    ['__proto__', 1, NaN],
    ['__proto__', 1, NaN],
    ['b', NaN, 1],
  ]);
  expect([series.keys, [...series.values]]).toEqual([['__proto__'], [NaN]]);
  expect(messages).toEqual(['Left out 1 value with no finite step.']);
});

it('always gives rising steps, and never loses the last point written', () => {
  const point = fc.tuple(fc.constantFrom('a', 'b', 'c'), fc.nat(12), fc.nat(3));
  const check = (written: Point[]) => {
    const { series, points, runs } = built(written);
    series.keys.forEach((key, at) => {
      const steps = [...seriesAt(series, at).steps];
      expect(steps).toEqual(Object.keys(points[key]).map(Number));
    });
    const [key, step, value] = written.at(-1)!;
    expect(runs.findLast((run) => key in run)![key][step]).toBe(value);
  };
  fc.assert(fc.property(fc.array(point, { minLength: 1, maxLength: 60, size: 'max' }), check), {
    seed: 1,
    numRuns: 200,
  });
});

it('keys past the limit are refused with a message, and the others carry on', () => {
  const builder = new SeriesBuilder();
  for (let key = 0; key <= LIMITS.keys; key++) builder.add(`k${key}`, 0, 1);
  builder.add('k0', 1, 2);
  const { parts, problems } = builder.build(PART);
  const { series } = parts[0];
  expect(series.keys).toHaveLength(LIMITS.keys);
  expect(lastValue(series, 'k0')).toBe(2);
  expect(problems).toEqual([{ message: expect.stringContaining('past the limit of 100,000 keys') }]);
});
