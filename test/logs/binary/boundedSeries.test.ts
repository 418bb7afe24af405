import { expect, test } from 'vitest';
import { BoundedSeries } from '../../../src/logs/binary/boundedSeries';
import { LIMITS } from '../../../src/logs/limits';
import { lastValue } from '../../../src/logs/seriesTable';

test('keys past the limit are refused with a message, and the others carry on', () => {
  const builder = new BoundedSeries();
  for (let key = 0; key <= LIMITS.keys; key++) builder.add(`k${key}`, 0, 1);
  builder.add('k0', 1, 2);
  const { series, problems } = builder.build();
  expect(series.keys).toHaveLength(LIMITS.keys);
  expect(lastValue(series, 'k0')).toBe(2);
  expect(problems).toEqual([{ message: expect.stringContaining('past the limit of 100,000 keys') }]);
});
