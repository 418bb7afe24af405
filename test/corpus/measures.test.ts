import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { cliJson } from '../support/cli';
import { sharedPath } from '../support/shared';

const EXPECTED = JSON.parse(readFileSync(sharedPath('reference', 'measures.json'), 'utf8'));
/** The reference does not state it. Of the round sizes, only this one gives its counts of environments. */
const TEST_SIZE = '10000';

/** The same document, with each number matched to within 5e-7. */
function roughly(value) {
  if (typeof value === 'number') return expect.closeTo(value, 6);
  if (Array.isArray(value)) return value.map(roughly);
  if (typeof value !== 'object') return value;
  return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, roughly(each)]));
}

it.each([
  ['named columns', ['--measure', 'measure.*', '--hparam', 'hp.*', '--target', 'gap.*']],
  ['guessed columns', []],
])('matches the reference, with %s', async (_, flags) => {
  const sweep = sharedPath('reference', 'synthetic-sweep.csv');
  const { targets } = await cliJson('measures', sweep, '--test-size', TEST_SIZE, ...flags);
  expect(targets).toMatchObject(roughly(EXPECTED));
});
