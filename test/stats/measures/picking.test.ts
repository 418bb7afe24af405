import { expect, it } from 'vitest';
import { pickJudge, regretSaved } from '../../../src/stats/measures/picking';

const judge = pickJudge(Float64Array.of(0.9, 0.8, 0.7, 0.6, 0.5, 0.4, NaN));

it('averages regret and hits over tied picks', () => {
  // The best fifth of six models is two. The picks 0.8 and 0.5 fall short by 0.1 and 0.4, of a range of 0.5.
  expect(judge(Float64Array.of(0, 1, 0, NaN, 1, 0, 2))).toEqual({ regret: expect.closeTo(0.5), hit: 0.5 });
});

it('scores no preference as a random pick', () => {
  expect(judge(new Float64Array(7))).toEqual({ regret: expect.closeTo(0.5), hit: expect.closeTo(1 / 3) });
});

it('tests the regret saved, from three shifts on', () => {
  // Savings of 0.1, 0.2 and 0.3 give t = sqrt(12) on 2 degrees of freedom, where p = 1 - t / sqrt(2 + t^2).
  expect(regretSaved([0, 0, 0], [0.1, 0.2, 0.3])!.p).toBeCloseTo(1 - Math.sqrt(12 / 14), 6);
  expect(regretSaved([0, 0], [0.1, 0.2])).toBeNull();
});
