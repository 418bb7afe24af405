import { expect, test } from 'vitest';
import { fixed, interval, probability, signed } from '../../src/text/numbers';
import { count, listOf } from '../../src/text/phrases';

test('numbers never show a signed zero, and a missing one is a dash', () => {
  expect([fixed(-0.001), signed(0.001), signed(-0.5), signed(0.5), fixed(null), fixed(NaN)]).toEqual([
    '0.00',
    '0.00',
    '−0.50',
    '+0.50',
    '–',
    '–',
  ]);
  expect(interval([-0.1, 0.25])).toBe('−0.10 to +0.25');
  expect([probability(0.0004), probability(0.04)]).toEqual(['<0.001', '0.040']);
});

test('lists and counts read as English', () => {
  expect([count(1, 'run'), count(12000, 'run')]).toEqual(['1 run', '12,000 runs']);
  expect(['a', 'ab', 'abcd', 'abcde'].map((letters) => listOf([...letters]))).toEqual([
    'a',
    'a and b',
    'a, b, c and d',
    'a, b, c and 2 more',
  ]);
});
