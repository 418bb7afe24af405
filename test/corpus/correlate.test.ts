import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { cliJson } from '../support/cli';
import { sharedPath } from '../support/shared';

/** From pyGAM 0.12, pingouin 0.7 and SciPy. */
const CASES = JSON.parse(readFileSync(sharedPath('reference', 'correlate.json'), 'utf8'));
const TOLERANCE = 1e-5;

describe.each<any>(CASES)('$path', ({ path, id, ood, n, pairs }) => {
  it.each([
    ['gam', []],
    ['linear', ['--regressor', 'linear']],
    ['gamSpearman', ['--method', 'spearman']],
  ])('matches the reference: %s', async (field, flags) => {
    const roles = ['--id', id, ...ood.flatMap((key) => ['--ood', key])];
    const { groups } = await cliJson('correlate', sharedPath('corpus', path), ...roles, ...flags);
    expect(groups).toMatchObject([{ n, pairs: pairs.map(({ a, b }) => ({ a, b })) }]);
    pairs.forEach((expected, index) => {
      const { raw, partial } = groups[0].pairs[index];
      expect(Math.abs(partial - expected[field])).toBeLessThan(TOLERANCE);
      if (field !== 'gamSpearman') expect(Math.abs(raw - expected.raw)).toBeLessThan(TOLERANCE);
    });
  });
});
