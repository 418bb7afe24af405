import { expect, test } from 'vitest';
import { benjaminiHochberg, holm } from '../../src/stats/distributions';

const ps = [0.04, 0.001, 0.03, 0.5, 0.03];
const near = (values) => values.map((value) => expect.closeTo(value, 12));

test("both corrections match statsmodels' multipletests", () => {
  expect(benjaminiHochberg(ps)).toEqual(near([0.05, 0.005, 0.05, 0.5, 0.05]));
  expect(holm(ps)).toEqual(near([0.12, 0.005, 0.12, 0.5, 0.12]));
});
